"""The engine's world, as an object."""

import weakref
from array import array
from ctypes import byref, c_char_p, c_void_p
from dataclasses import dataclass
from typing import Any

from .library import MESH, POINT_SET, Argument, Asset, Columns, Problem, Space, Visitor, call, engine
from .points import Points

Value = float | int | bool | str | None


@dataclass
class Triangles:
    points: "array[float]"
    corners: "array[int]"


def text_of(value: Value) -> bytes | None:
    if isinstance(value, bool):
        return b"true" if value else b"false"
    return None if value is None else str(value).encode()


def created(handle: int | None) -> int:
    if not handle:
        raise MemoryError
    return handle


def add_mesh(function: str, owner: object, key: str, mesh: Triangles) -> bytes:
    """Hands a mesh, or its points if it has no triangles, to a scene or a world. Returns its name."""
    asset = Asset(MESH if mesh.corners else POINT_SET, mesh.points.buffer_info()[0], len(mesh.points) // 3,
                  mesh.corners.buffer_info()[0], len(mesh.corners) // 3)
    name = c_char_p()
    try:
        call(function, owner, asset, byref(name))
    except Problem as problem:
        raise Problem(f"{key}: {problem}") from None
    return name.value or b""


class World:
    def __init__(self, keys: dict[str, Value], meshes: dict[str, Triangles], beats: float) -> None:
        """`beats` are the wingbeats in a reference step."""
        self.handle = c_void_p()
        self.instancers = (c_void_p * 2)(*(created(engine().volery_instancer_create(None)) for _ in range(2)))
        weakref.finalize(self, engine().volery_destroy, self.handle)
        for instancer, share in zip(self.instancers, (1, 0.5)):
            weakref.finalize(self, engine().volery_instancer_destroy, instancer)
            call("volery_instancer_set_beat", instancer, share * beats)
        scene = created(engine().volery_scene_create(None))
        try:
            for key, value in keys.items():
                call("volery_scene_set", scene, key.encode(), text_of(value))
            for key, mesh in meshes.items():
                call("volery_scene_set", scene, key.encode(),
                     add_mesh("volery_scene_add_asset", scene, key, mesh))
            call("volery_create", scene, byref(self.handle))
        finally:
            engine().volery_scene_destroy(scene)

    def step(self) -> None:
        call("volery_step", self.handle)

    def command(self, action: str, **arguments: float | bytes) -> None:
        given = [
            Argument(name.encode(), 0, value) if isinstance(value, bytes) else Argument(name.encode(), value)
            for name, value in arguments.items()]
        call("volery_command", self.handle, action.encode(), (Argument * len(given))(*given), len(given))

    def set(self, key: str, value: Value, over: int = 0) -> None:
        text = text_of(value)
        self.command("set", key=key.encode(), **({} if text is None else {"value": text}),
                     **({"over": over} if over else {}))

    def replace_mesh(self, key: str, mesh: Triangles) -> None:
        self.command("set", key=key.encode(), value=add_mesh("volery_add_asset", self.handle, key, mesh))
        engine().volery_drop_unused_assets(self.handle)

    def number(self, key: str) -> float:
        return float(engine().volery_scene_number(engine().volery_world_scene(self.handle), key.encode()))

    @property
    def steps(self) -> int:
        return int(engine().volery_step_count(self.handle))

    @property
    def hash(self) -> str:
        return f"{engine().volery_hash(self.handle):016x}"

    def points(self, frame: int, space: Space, before: Points | None, seconds: float) -> Points:
        points = Points.blank(engine().bridge_count(self.handle), frame)
        call("bridge_fill_points", self.handle, self.instancers, space,
             columns_of(before) if before else None, seconds, columns_of(points))
        return points

    def record(self) -> None:
        engine().volery_record(self.handle, True)

    def replay(self) -> list[tuple[str, int, str | None]]:
        """The key, type and value of everything in the scene that flies the same as this world has."""
        scene = engine().volery_replay(self.handle)
        if not scene:
            raise Problem("The animation needs more commands than a scene's timeline holds. Export fewer "
                          "frames, or animate fewer objects.")
        entries = []

        def visit(_: object, key: bytes, row: Any, value: bytes | None) -> bool:
            entries.append((key.decode(), row.contents.type, None if value is None else value.decode()))
            return True

        if engine().volery_scene_visit(scene, Visitor(visit), None) != 0:
            raise MemoryError
        return entries


def columns_of(points: Points) -> Columns:
    return Columns(len(points), **{name: column.buffer_info()[0] for name, column in points.columns.items()
                                   if name != "frame"})
