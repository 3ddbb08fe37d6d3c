"""What a renderer needs for each boid."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._columns import read_only
from ._library import call, ffi, lib, view

FLOCKS = {"boids": lib.volery_boids, "predators": lib.volery_predators, "leaders": lib.volery_leaders}


@dataclass(frozen=True, eq=False)
class Instances:
    """Arrays in the order of the ids, for a model whose nose points along +x and its back along +y.

    `matrices[i] @ [x, y, z, 1]` places a point of the model. `rotations` are quaternions x, y, z, w, and
    `phases` go from 0 to 1 in each beat of wing or tail.
    """

    matrices: NDArray[np.float32]
    positions: NDArray[np.float32]
    rotations: NDArray[np.float32]
    phases: NDArray[np.float32]
    behaviors: NDArray[np.uint8]


def new_instancer() -> Any:
    instancer = lib.volery_instancer_create(ffi.NULL)
    if not instancer:
        raise MemoryError("out of memory for instances")
    return ffi.gc(instancer, lib.volery_instancer_destroy)


def fill_instances(instancer: Any, world: Any, flock: Any, fraction: float) -> Instances:
    arrays: list[NDArray[Any]] = [np.empty((flock.count, *shape), np.float32)
                                  for shape in ((4, 4), (3,), (4,), ())]
    buffers = [ffi.from_buffer("float[]", array) for array in arrays]
    arrays.append(np.empty(flock.count, np.uint8))
    buffers.append(ffi.from_buffer("uint8_t[]", arrays[-1]))
    call(lib.volery_fill_instances, instancer, world, flock, fraction, ffi.new("volery_instances *", buffers))
    rows = np.argsort(view(flock.id, flock.count, np.uint32))
    matrices, *others = (read_only(array[rows]) for array in arrays)
    return Instances(matrices.transpose(0, 2, 1), *others)
