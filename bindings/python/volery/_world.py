"""The World class: a running simulation, guarded by a lock."""

import operator
import os
import threading
import warnings
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _program
from ._assets import Asset
from ._library import (FilePath, Floats, InputError, Integers, c_text, call, call_for_json, exception, ffi,
                       labels, lib, text_of, vectors, view)
from ._neighbors import Neighbors, list_neighbors
from ._scenes import Scene, c_value, flattened, json_of, names_file, scene_name, value_in

MAX_STEPS = 10**15


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Writing into a copy would change nothing in the world, so make it fail."""
    array.flags.writeable = False
    return array


class World:
    """A simulated flock, from a built-in scene's name, a scene file, a dict, a link or a checkpoint.

    Keywords set parameters: World("ring", count=500, vision_radius=40). Arrays are read-only copies, with a
    row for each boid in the order of the ids. Assigning a whole array changes nothing else.
    """

    __slots__ = ("_world", "_lock", "_error", "__weakref__")

    def __init__(self, scene: Scene = "flocking", *, threads: int = 0, **settings: Any) -> None:
        settings = flattened(settings)
        if isinstance(scene, Mapping):
            name, described = ffi.NULL, c_text(json_of(scene))
        else:
            name, described = c_text(scene_name(scene)), ffi.NULL
        opened = ffi.new("bridge_opened *")
        call(lib.bridge_open, name, described, c_text(json_of(settings)), opened)
        self._adopt(opened.world, threads)
        if warning := text_of(opened.warning):
            warnings.warn(warning, stacklevel=2)
        if opened.resumed:
            for key, value in settings.items():
                self[key] = value
        self.step(opened.steps)

    def _adopt(self, world: Any, threads: int) -> None:
        self._lock = threading.RLock()
        self._error = ffi.new("volery_error *")
        self._world = ffi.gc(world, lib.volery_destroy)
        call(lib.bridge_use_threads, self._world, threads)

    def step(self, steps: int = 1) -> None:
        """Advances the world. Other Python threads run meanwhile, and Ctrl-C stops it between steps."""
        if not 0 <= steps <= MAX_STEPS:
            raise InputError(f"steps must be from 0 to 1e15, not {steps}")
        while steps:
            with self._lock:
                steps = lib.bridge_step(self._world, steps, self._error)
                if steps < 0:
                    raise exception(-steps, self._error, f"at step {self.steps}: ")

    @property
    def steps(self) -> int:
        """The number of steps taken."""
        with self._lock:
            return int(lib.volery_step_count(self._world))

    @property
    def time(self) -> float:
        with self._lock:
            return float(lib.volery_time(self._world))

    @property
    def count(self) -> int:
        with self._lock:
            return int(lib.volery_boids(self._world).count)

    @property
    def hash(self) -> str:
        """A digest of the state, as the command line prints it."""
        with self._lock:
            return f"{lib.volery_hash(self._world):016x}"

    def _rows(self) -> Integers:
        boids = lib.volery_boids(self._world)
        return np.argsort(view(boids.id, boids.count, np.uint32)).astype(np.int64)

    def _labels(self, column: str) -> Integers:
        with self._lock:
            boids = lib.volery_boids(self._world)
            values = view(getattr(boids, column), boids.count, np.uint32)
            return read_only(values[self._rows()].astype(np.int64))

    def _vectors(self, column: str) -> Floats:
        with self._lock:
            boids, rows = lib.volery_boids(self._world), self._rows()
            array = np.empty((boids.count, boids.dimensions))
            for axis in range(boids.dimensions):
                array[:, axis] = view(getattr(boids, column)[axis], boids.count, np.float32)[rows]
                if column == "position":
                    array[:, axis] += boids.origin[axis]
            return read_only(array)

    @property
    def ids(self) -> Integers:
        return self._labels("id")

    @property
    def species(self) -> Integers:
        return self._labels("species")

    @property
    def positions(self) -> Floats:
        return self._vectors("position")

    @positions.setter
    def positions(self, positions: ArrayLike) -> None:
        self._move("positions", positions)

    @property
    def velocities(self) -> Floats:
        return self._vectors("velocity")

    @velocities.setter
    def velocities(self, velocities: ArrayLike) -> None:
        self._move("velocities", velocities)

    def _move(self, name: str, values: ArrayLike) -> None:
        culprit = ffi.new("size_t *")
        with self._lock:
            given, rows = vectors(name, values, self.count, self["dimensions"]), self._rows()
            by_row = np.empty_like(given)
            by_row[rows] = given
            array = ffi.from_buffer("double[]", by_row)
            arrays = (array, ffi.NULL) if name == "positions" else (ffi.NULL, array)
            if status := lib.volery_move_boids(self._world, *arrays, culprit, self._error):
                raise exception(status, self._error, f"row {np.argmax(rows == culprit[0])}: ")

    def place(self, positions: ArrayLike, velocities: ArrayLike, *, ids: ArrayLike | None = None,
              species: ArrayLike | None = None) -> None:
        """Replaces all the boids, by any number. Ids count from 0 unless they are given."""
        places = vectors("positions", positions, None, self["dimensions"])
        count = len(places)
        arrays = (ffi.from_buffer("double[]", places),
                  ffi.from_buffer("double[]", vectors("velocities", velocities, count, places.shape[1])),
                  ffi.from_buffer("uint32_t[]", labels("ids", range(count) if ids is None else ids, count)),
                  ffi.from_buffer("uint32_t[]",
                                  labels("species", np.zeros(count) if species is None else species, count)))
        culprit = ffi.new("size_t *")
        with self._lock:
            if status := lib.bridge_place(self._world, count, *arrays, culprit, self._error):
                raise exception(status, self._error, f"row {culprit[0]}: " if culprit[0] < count else "")

    def neighbors(self, radius: float | None = None) -> Neighbors:
        """All pairs closer than `radius`, or than vision.radius, whichever way they face."""
        with self._lock:
            reach = self["vision.radius"] if radius is None else radius
            return list_neighbors(self._world, self._rows(), reach)

    def add_forces(self, forces: ArrayLike) -> None:
        """Adds a force to each boid for the next step, on the scale of a rule's weight."""
        with self._lock, np.errstate(over="ignore"):
            given = vectors("forces", forces, self.count, self["dimensions"])
            columns = np.zeros((3, len(given)), np.float32)
            columns[:given.shape[1], self._rows()] = given.T
            call(lib.volery_add_forces, self._world, *(ffi.from_buffer("float[]", axis) for axis in columns))

    def __getitem__(self, key: str) -> Any:
        """A parameter's value in force. For a list, its length."""
        row = lib.volery_parameter_find(c_text(key))
        if not row:
            call(lib.bridge_check_key, c_text(key))
        with self._lock:
            value = value_in(lib.volery_world_scene(self._world), key, row)
        if value is None:
            raise InputError(f'"{key}" has no value in this {self["model"]} world')
        return value

    def __setitem__(self, key: str, value: object) -> None:
        """Changes a live parameter. None gives it its default again."""
        row = lib.volery_parameter_find(c_text(key))
        if row and row.type == lib.VOLERY_TYPE_LIST and isinstance(value, (list, tuple)):
            raise InputError(f'in flight, "{key}" takes a length; set each of "{key}.0.FIELD" and so on')
        with self._lock:
            call(lib.volery_set, self._world, c_text(key), c_value(self._loaded(key, value)))

    def _loaded(self, key: object, value: object) -> object:
        """The value as the core takes it: a file or an Asset becomes the name of one of the world's."""
        if not isinstance(value, Asset) and not names_file(key, value):
            return value
        name = ffi.new("char **")
        call(lib.bridge_add_asset, self._world, c_text(json_of({str(key): value})), name)
        return text_of(name[0])

    __iter__ = None  # or Python would try the keys 0, 1, 2...

    @property
    def scene(self) -> dict[str, Any]:
        """The current value of every parameter, as in a scene file."""
        with self._lock:
            return call_for_json(lib.bridge_scene, self._world)

    def command(self, action: str, **arguments: object) -> None:
        """Executes a timeline action immediately: world.command("add_boids", x=400, y=300, count=20)."""
        with self._lock:
            if action == "set" and "value" in arguments:
                arguments["value"] = self._loaded(arguments.get("key"), arguments["value"])
            texts = [(ffi.new("char[]", c_text(name)), ffi.new("char[]", c_value(value)))
                     for name, value in arguments.items() if value is not None]
            given = ffi.new("volery_argument[]", [{"name": name, "text": text} for name, text in texts])
            call(lib.volery_command, self._world, c_text(action), given, len(texts))

    def measure(self, *optional: str) -> dict[str, Any]:
        """The measures by name, with None for the undefined, and any optional ones that are named."""
        keys = [ffi.new("char[]", c_text(key)) for key in optional]
        with self._lock:
            for key in keys:  # so that an unknown one is refused
                call(lib.volery_measure, self._world, key, ffi.new("double *"))
            return call_for_json(lib.bridge_measures, self._world, [*keys, ffi.NULL])

    def save(self, path: FilePath) -> None:
        """Writes a checkpoint, which World(path) and the command line resume."""
        with self._lock:
            call(lib.bridge_save, self._world, c_text(path))

    def __getstate__(self) -> bytes:
        size = ffi.new("size_t *")
        with self._lock:
            call(lib.bridge_dump, self._world, ffi.NULL, size)
            checkpoint = ffi.new("char[]", size[0])
            call(lib.bridge_dump, self._world, checkpoint, size)
        return bytes(ffi.buffer(checkpoint))

    def __setstate__(self, checkpoint: bytes) -> None:
        world = ffi.new("volery_world **")
        call(lib.bridge_load, checkpoint, len(checkpoint), world)
        self._adopt(world[0], 0)

    def render(self, path: FilePath, *, size: tuple[int, int] | None = None, steps: int = 0,
               frames: int | None = None, steps_per_frame: int | None = None, fps: float | None = None,
               **settings: Any) -> None:
        """Draws a picture or a film, by the file's extension. It steps a copy, so the world is unchanged.

        The first frame is `steps` from now. Keywords set live parameters for the copy: look_trails=0.
        """
        pixels = None if size is None else "x".join(str(operator.index(side)) for side in size)
        with TemporaryDirectory() as scratch:
            checkpoint = os.path.join(scratch, "world")
            self.save(checkpoint)
            _program.run("render", checkpoint,
                         *_program.options(settings, output=Path(path), size=pixels, steps=steps,
                                           frames=frames, steps_per_frame=steps_per_frame, fps=fps))

    def _repr_png_(self) -> bytes:
        with TemporaryDirectory() as scratch:
            picture = Path(scratch, "world.png")
            self.render(picture)
            return picture.read_bytes()

    def __repr__(self) -> str:
        return f"<volery.World: {self.count} boids, {self['model']}, at step {self.steps}>"
