"""The Batch class: many worlds that are stepped, read and steered in one call each."""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _columns
from ._library import Floats, InputError, Integers, c_text, exception, ffi, lib, text_of
from ._scenes import rows_of
from ._world import World, check_steps

Result = TypeVar("Result")

CHOICES = {text_of(row.key): text_of(row.choices).split("|") for row in rows_of(lib.volery_measure_at)
           if row.type == lib.VOLERY_TYPE_CHOICE}


class Batch:
    """Worlds of the same dimensions: Batch(World("ring", seed=seed) for seed in range(64)).

    An array has a first axis for the worlds, and is otherwise like a World's. Where their counts differ, the
    shorter are padded with NaN or -1, and those rows are ignored when an array is assigned.
    """

    __slots__ = ("_worlds", "_locks", "_pool", "_batch", "_outcomes")

    def __init__(self, worlds: Iterable[World], *, threads: int = 0) -> None:
        self._worlds = tuple(worlds)
        if not self._worlds or not all(isinstance(world, World) for world in self._worlds):
            raise InputError("a batch takes one or more Worlds, as in Batch([World(seed=1), World(seed=2)])")
        if len(set(self._worlds)) < len(self._worlds):
            raise InputError("a world is in the batch twice; make each with its own World() or copy.copy()")
        if len({world["dimensions"] for world in self._worlds}) > 1:
            raise InputError("the worlds of a batch must all be in 2D, or all in 3D")
        # Every batch locks in the same order, so two that share worlds cannot deadlock.
        self._locks = sorted((world._lock for world in self._worlds), key=id)
        self._pool = World({"count": 0}, threads=threads)
        self._outcomes = ffi.new("volery_status[]", len(self)), ffi.new("volery_error[]", len(self))
        self._batch = ffi.new("bridge_batch *", {"pool": self._pool._world, "count": len(self),
                                                 "statuses": self._outcomes[0], "errors": self._outcomes[1]})

    def __len__(self) -> int:
        return len(self._worlds)

    def __getitem__(self, index: int) -> World:
        return self._worlds[operator.index(index)]

    def __iter__(self) -> Iterator[World]:
        return iter(self._worlds)

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch, (self._worlds,)

    def __repr__(self) -> str:
        return f"<volery.Batch of {len(self)} worlds>"

    def _locked(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Calls it with the worlds' handles. An ExitStack would take longer than the work."""
        held = 0
        try:
            for lock in self._locks:
                lock.acquire()
                held += 1
            return function(ffi.new("volery_world *[]", [world._world for world in self._worlds]), *arguments)
        finally:
            for lock in self._locks[:held]:
                lock.release()

    def _step(self, handles: Any, steps: int) -> int:
        self._batch.worlds = handles
        left: int = lib.bridge_step_batch(self._batch, steps)
        if left < 0:
            index = self._batch.culprit
            raise exception(-left, self._batch.errors[index], f"world {index}, at step {self[index].steps}: ")
        return left

    def step(self, steps: int = 1) -> None:
        """Advances every world, on all the batch's threads. Ctrl-C stops them after equally many steps."""
        check_steps(steps)
        while steps:
            steps = self._locked(self._step, steps)

    def reset(self, seed: int | Iterable[int] | None = None, *, where: ArrayLike | None = None) -> None:
        """Resets the worlds for which `where` is true, or all. World i gets seed + i, or seed[i]."""
        if isinstance(seed, Iterable):
            seeds: list[Any] = list(seed)
        else:
            seeds = [None if seed is None else operator.index(seed) + index for index in range(len(self))]
        chosen = np.ones(len(self), bool) if where is None else np.asarray(where)
        if len(seeds) != len(self):
            raise InputError(f"there are {len(seeds)} seeds for {len(self)} worlds")
        if chosen.shape != (len(self),) or chosen.dtype != bool:
            raise InputError(f"where must be {len(self)} booleans, one for each world")

        def restart(_: object) -> None:
            fresh = [(self[index], self[index]._restarted(seeds[index])) for index in np.flatnonzero(chosen)]
            for world, handle in fresh:
                world._replace(handle)
        self._locked(restart)

    def _measure(self, handles: Any, key: str) -> Floats:
        self._batch.worlds, values = handles, np.empty(len(self))
        if status := lib.bridge_measure_batch(self._batch, c_text(key), ffi.from_buffer("double[]", values)):
            raise exception(status, self._batch.errors[self._batch.culprit])
        return values

    def measure(self, key: str) -> NDArray[Any]:
        """One measure of each world. Where it is undefined it is NaN, or "" for a name such as `state`."""
        values = self._locked(self._measure, key)
        if key not in CHOICES:
            return values
        return np.array(["" if np.isnan(value) else CHOICES[key][int(value)] for value in values])

    def add_forces(self, forces: ArrayLike) -> None:
        self._locked(_columns.add_forces, forces, True)

    @property
    def ids(self) -> Integers:
        return self._locked(_columns.read, lib.BRIDGE_IDS, False)

    @property
    def species(self) -> Integers:
        return self._locked(_columns.read, lib.BRIDGE_SPECIES, False)

    @property
    def positions(self) -> Floats:
        return self._locked(_columns.read, lib.BRIDGE_POSITIONS, False)

    @property
    def velocities(self) -> Floats:
        return self._locked(_columns.read, lib.BRIDGE_VELOCITIES, False)

    @property
    def predator_positions(self) -> Floats:
        return self._locked(_columns.read, lib.BRIDGE_POSITIONS, True)

    @predator_positions.setter
    def predator_positions(self, positions: ArrayLike) -> None:
        self._locked(_columns.set_predators, lib.BRIDGE_POSITIONS, positions, True)

    @property
    def predator_velocities(self) -> Floats:
        return self._locked(_columns.read, lib.BRIDGE_VELOCITIES, True)

    @predator_velocities.setter
    def predator_velocities(self, velocities: ArrayLike) -> None:
        self._locked(_columns.set_predators, lib.BRIDGE_VELOCITIES, velocities, True)
