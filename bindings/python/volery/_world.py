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

from . import _columns, _program
from ._assets import Asset
from ._instances import FLOCKS, Instances, fill_instances, new_instancer
from ._library import (FilePath, Floats, InputError, Integers, c_text, call, call_for_json, exception, ffi,
                       labels, lib, text_of, vectors, view)
from ._neighbors import Neighbors, list_neighbors
from ._scenes import Scene, c_value, flattened, json_of, names_file, option_text, scene_name, value_in
from ._snapshot import Snapshot, take_snapshot

MAX_STEPS = 10**15


def check_steps(steps: int) -> None:
    if not 0 <= steps <= MAX_STEPS:
        raise InputError(f"steps must be from 0 to 1e15, not {steps}")


class World:
    """A simulated flock, from a built-in scene's name, a scene file, a dict, a link or a checkpoint.

    Keywords set parameters: World("ring", count=500, vision_radius=40). Arrays are read-only copies, with a
    row for each boid in the order of the ids. Assigning a whole array changes nothing else.
    """

    __slots__ = ("_world", "_device", "_lock", "_error", "_instancers", "_spare_snapshots", "__weakref__")

    def __init__(self, scene: Scene = "flocking", *, threads: int = 0, device: str | int = "cpu",
                 **settings: Any) -> None:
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
        self._open_device(device)
        self.step(opened.steps)

    def _adopt(self, world: Any, threads: int) -> None:
        self._lock = threading.RLock()
        self._error = ffi.new("volery_error *")
        self._device = ffi.NULL
        self._use(ffi.gc(world, lib.volery_destroy), threads)

    def _open_device(self, choice: str | int) -> None:
        """Each world opens its own, since an open device serves one thread at a time."""
        device = ffi.new("volery_device **")
        call(lib.volery_device_open, c_text(option_text(choice)), ffi.NULL, device)
        if device[0]:
            self._device = ffi.gc(device[0], lib.volery_device_close)
            call(lib.volery_use_device, self._world, self._device)

    @property
    def device(self) -> str:
        """The name of the device that takes the steps, or "cpu"."""
        with self._lock:
            return text_of(lib.volery_world_device(self._world))

    def _use(self, world: Any, threads: int) -> None:
        self._instancers: dict[str, Any] = {}
        self._spare_snapshots: list[Any] = []
        self._world = world
        call(lib.bridge_use_threads, world, threads)

    def _restarted(self, seed: int | None) -> Any:
        fresh = ffi.new("volery_world **")
        call(lib.bridge_restart, self._world, c_value(seed), fresh)
        return ffi.gc(fresh[0], lib.volery_destroy)

    def _replace(self, world: Any) -> None:
        old = self._world
        self._use(world, lib.volery_threads(old))
        ffi.release(old)
        if self._device:
            call(lib.volery_use_device, world, self._device)

    def reset(self, seed: int | None = None) -> None:
        """Starts again at step 0 of the scene that the world was made from, with a new seed or the last."""
        with self._lock:
            self._replace(self._restarted(seed))

    def snapshot(self) -> Snapshot:
        """The present state, for restore(). It takes less time than a step."""
        with self._lock:
            return take_snapshot(self, self._world, self._spare_snapshots)

    def restore(self, snapshot: Snapshot) -> None:
        """Goes back, or forward, to a snapshot of this world."""
        with self._lock:
            if not isinstance(snapshot, Snapshot) or snapshot._spares is not self._spare_snapshots:
                raise InputError("restore() takes a snapshot() of this same world, from after its last reset")
            call(lib.volery_snapshot_restore, snapshot._handle)

    def step(self, steps: int = 1) -> None:
        """Advances the world. Other Python threads run meanwhile, and Ctrl-C stops it between steps."""
        check_steps(steps)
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
            return int(lib.volery_boid_count(self._world))

    @property
    def hash(self) -> str:
        """A digest of the state, as the command line prints it."""
        with self._lock:
            return f"{lib.volery_hash(self._world):016x}"

    def _rows(self) -> Integers:
        boids = lib.volery_boids(self._world)
        return np.argsort(view(boids.id, boids.count, np.uint32)).astype(np.int64)

    def _read(self, column: int, predators: bool = False) -> NDArray[Any]:
        with self._lock:
            return _columns.read([self._world], column, predators, False)

    @property
    def ids(self) -> Integers:
        return self._read(lib.BRIDGE_IDS)

    @property
    def species(self) -> Integers:
        return self._read(lib.BRIDGE_SPECIES)

    @property
    def behaviors(self) -> Integers:
        """0 is flying, 1 landing, 2 perched and 3 taking off."""
        return self._read(lib.BRIDGE_BEHAVIORS)

    @property
    def positions(self) -> Floats:
        return self._read(lib.BRIDGE_POSITIONS)

    @positions.setter
    def positions(self, positions: ArrayLike) -> None:
        self._move("positions", positions)

    @property
    def velocities(self) -> Floats:
        return self._read(lib.BRIDGE_VELOCITIES)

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

    @property
    def predator_ids(self) -> Integers:
        return self._read(lib.BRIDGE_IDS, True)

    @property
    def predator_positions(self) -> Floats:
        return self._read(lib.BRIDGE_POSITIONS, True)

    @predator_positions.setter
    def predator_positions(self, positions: ArrayLike) -> None:
        with self._lock:
            _columns.set_predators([self._world], lib.BRIDGE_POSITIONS, positions, False)

    @property
    def predator_velocities(self) -> Floats:
        """A predator keeps to predators.speed, so assigning these only turns it."""
        return self._read(lib.BRIDGE_VELOCITIES, True)

    @predator_velocities.setter
    def predator_velocities(self, velocities: ArrayLike) -> None:
        with self._lock:
            _columns.set_predators([self._world], lib.BRIDGE_VELOCITIES, velocities, False)

    def set_boid(self, id: int, *, position: ArrayLike | None = None,
                 velocity: ArrayLike | None = None) -> None:
        """Moves or turns one boid, in a time that does not grow with the flock."""
        self._set_agent("set_boid", id, position, velocity)

    def set_predator(self, id: int, *, position: ArrayLike | None = None,
                     velocity: ArrayLike | None = None) -> None:
        self._set_agent("set_predator", id, position, velocity)

    def _set_agent(self, action: str, id: int, position: ArrayLike | None,
                   velocity: ArrayLike | None) -> None:
        arguments: dict[str, float] = {}
        for name, prefix, vector in (("position", "", position), ("velocity", "v", velocity)):
            if vector is not None:
                parts = _columns.doubles(name, vector, (self["dimensions"],))
                arguments |= {prefix + axis: part for axis, part in zip("xyz", parts)}
        self.command(action, id=id, **arguments)

    def instances(self, fraction: float = 1, *, of: str = "boids", scale: float = 1,
                  beat: float = 1 / 16) -> Instances:
        """Transforms and wingbeats, `fraction` of the way through the last step.

        Banks and phases build up from call to call, so call it for every frame. `beat` is the beats in a
        reference step at full speed.
        """
        if of not in FLOCKS:
            raise InputError(f'of must be {", ".join(FLOCKS)}, not {of!r}')
        with self._lock:
            if of not in self._instancers:
                self._instancers[of] = new_instancer()
            instancer = self._instancers[of]
            call(lib.volery_instancer_set_scale, instancer, scale)
            call(lib.volery_instancer_set_beat, instancer, beat)
            return fill_instances(instancer, self._world, FLOCKS[of](self._world), fraction)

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
        with self._lock:
            _columns.add_forces([self._world], forces, False)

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
               device: str | int | None = None, **settings: Any) -> None:
        """Draws a picture or a film, by the file's extension. It steps a copy, so the world is unchanged.

        The first frame is `steps` from now. Keywords set live parameters for the copy: look_trails=0.
        """
        pixels = None if size is None else "x".join(str(operator.index(side)) for side in size)
        with TemporaryDirectory() as scratch:
            checkpoint = os.path.join(scratch, "world")
            self.save(checkpoint)
            _program.run("render", checkpoint,
                         *_program.options(settings, output=Path(path), size=pixels, steps=steps,
                                           frames=frames, steps_per_frame=steps_per_frame, fps=fps,
                                           device=device))

    def _repr_png_(self) -> bytes:
        with TemporaryDirectory() as scratch:
            picture = Path(scratch, "world.png")
            self.render(picture)
            return picture.read_bytes()

    def __repr__(self) -> str:
        return f"<volery.World: {self.count} boids, {self['model']}, at step {self.steps}>"
