"""Agents' columns as arrays in the order of the ids, for one world or many. The caller holds their locks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import InputError, call, ffi, lib, numbers

NAMES = {lib.BRIDGE_POSITIONS: "predator_positions", lib.BRIDGE_VELOCITIES: "predator_velocities"}


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Writing into a copy would change nothing in the world, so make it fail."""
    array.flags.writeable = False
    return array


def shape_of(worlds: Sequence[Any], predators: bool) -> tuple[int, int, int]:
    """Worlds, rows and dimensions."""
    rows = lib.bridge_most_rows(worlds, len(worlds), predators)
    return len(worlds), rows, lib.volery_predators(worlds[0]).dimensions  # a device keeps the boids


def read(worlds: Sequence[Any], column: int, predators: bool, batched: bool = True) -> NDArray[Any]:
    shape = shape_of(worlds, predators)
    own = shape if batched else shape[1:]
    array: NDArray[Any] = np.empty(own[:-1], np.int64) if column >= lib.BRIDGE_IDS else np.empty(own)
    call(lib.bridge_read, worlds, shape[0], predators, column, shape[1], ffi.from_buffer(array))
    return read_only(array)


def doubles(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Any:
    array = numbers(name, values)
    if array.shape != shape:
        raise InputError(f"{name} must have the shape {shape}, not {array.shape}")
    return ffi.from_buffer("double[]", array)


def add_forces(worlds: Sequence[Any], forces: ArrayLike, batched: bool) -> None:
    shape = shape_of(worlds, False)
    given = doubles("forces", forces, shape if batched else shape[1:])
    call(lib.bridge_add_forces, worlds, shape[0], shape[1], given)


def set_predators(worlds: Sequence[Any], column: int, values: ArrayLike, batched: bool) -> None:
    shape = shape_of(worlds, True)
    given = doubles(NAMES[column], values, shape if batched else shape[1:])
    call(lib.bridge_set_predators, worlds, shape[0], column, shape[1], given)
