"""Meshes, height maps and point sets made from arrays, as values for the keys that take a file."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import InputError, call, call_for_json, ffi, lib, numbers


def table(name: str, values: ArrayLike, widths: tuple[int, ...], shape: str) -> NDArray[Any]:
    """A two-dimensional array of numbers, with one of these numbers of columns if any are given."""
    array = numbers(name, values)
    if array.ndim != 2 or (widths and array.shape[1] not in widths):
        raise InputError(f"{name} must have the shape {shape}, not {array.shape}")
    return array


def floats(array: NDArray[Any]) -> Any:
    with np.errstate(over="ignore"):
        return ffi.from_buffer("float[]", np.ascontiguousarray(array, np.float32))


def in_space(name: str, points: ArrayLike) -> NDArray[Any]:
    array = table(name, points, (2, 3), "(n, 3) or (n, 2)")
    return np.pad(array, ((0, 0), (0, 3 - array.shape[1])))


class Asset:
    """What Mesh, HeightMap and PointSet share. It holds a copy of the arrays, and never changes."""

    __slots__ = ("_name", "_text")

    def _hold(self, **fields: object) -> None:
        scene = ffi.gc(lib.volery_scene_create(ffi.NULL), lib.volery_scene_destroy)
        if not scene:
            raise MemoryError
        call(lib.volery_scene_add_asset, scene, ffi.new("volery_asset *", fields), ffi.NULL)
        (self._name, self._text), = call_for_json(lib.bridge_assets, scene).items()

    @property
    def name(self) -> str:
        """What a key holds once it is given this asset. It comes from the content."""
        return str(self._name)

    def __repr__(self) -> str:
        return f"<volery.{type(self).__name__}: {self._name}>"


class Mesh(Asset):
    """A row of x, y and z for each vertex, and a row of three indices, from 0, for each triangle."""

    __slots__ = ()

    def __init__(self, vertices: ArrayLike, triangles: ArrayLike) -> None:
        points, corners = in_space("vertices", vertices), table("triangles", triangles, (3,), "(n, 3)")
        if not np.all((corners >= 0) & (corners < len(points)) & (corners == np.floor(corners))):
            raise InputError(f"triangles must hold whole numbers from 0 to {len(points) - 1}")
        self._hold(kind=lib.VOLERY_ASSET_MESH, points=floats(points), point_count=len(points),
                   triangles=ffi.from_buffer("uint32_t[]", np.ascontiguousarray(corners, np.uint32)),
                   triangle_count=len(corners))


class HeightMap(Asset):
    """Heights with a column for each x and a row for each z. A picture's run from 0 to 1."""

    __slots__ = ()

    def __init__(self, heights: ArrayLike) -> None:
        array = table("heights", heights, (), "(rows, columns)")
        self._hold(kind=lib.VOLERY_ASSET_HEIGHT_MAP, heights=floats(array), rows=array.shape[0],
                   columns=array.shape[1])


class PointSet(Asset):
    """A row for each point."""

    __slots__ = ()

    def __init__(self, points: ArrayLike) -> None:
        array = in_space("points", points)
        self._hold(kind=lib.VOLERY_ASSET_POINTS, points=floats(array), point_count=len(array))
