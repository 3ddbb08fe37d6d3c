"""Loads the engine that the add-on carries, and declares its functions to ctypes."""

import ctypes
import functools
import platform
from ctypes import POINTER, c_bool, c_char_p, c_double, c_float, c_int, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path
from typing import Any


class Problem(Exception):
    """Something that the user can put right. The panel shows its text."""


class Row(ctypes.Structure):
    """volery_parameter"""

    _fields_ = [("key", c_char_p), ("label", c_char_p), ("unit", c_char_p), ("help", c_char_p),
                ("type", c_int), ("flags", c_uint), ("minimum", c_double), ("maximum", c_double),
                ("slider_minimum", c_double), ("slider_maximum", c_double), ("choices", c_char_p),
                ("follows", c_char_p)]


class Argument(ctypes.Structure):
    """volery_argument"""

    _fields_ = [("name", c_char_p), ("number", c_double), ("text", c_char_p)]


class Asset(ctypes.Structure):
    """volery_asset"""

    _fields_ = [("kind", c_int), ("points", c_void_p), ("point_count", c_size_t), ("triangles", c_void_p),
                ("triangle_count", c_size_t), ("heights", c_void_p), ("columns", c_size_t),
                ("rows", c_size_t), ("name", c_char_p), ("bounds", c_float * 6)]


class Space(ctypes.Structure):
    """bridge_space"""

    _fields_ = [("origin", c_double * 3), ("metres", c_double)]


class Columns(ctypes.Structure):
    """bridge_points"""

    _fields_ = [("count", c_size_t), ("position", c_void_p), ("velocity", c_void_p), ("rotation", c_void_p),
                ("phase", c_void_p), ("fold", c_void_p), ("id", c_void_p), ("species", c_void_p),
                ("behavior", c_void_p)]


NUMBER, INTEGER, BOOLEAN, CHOICE, COLOR, TEXT, POINTS, LIST = range(8)
LIVE, BASIC, PER_SPECIES = 1, 2, 4
MESH, POINT_SET = 0, 2
ERROR_SIZE = 512

Visitor = ctypes.CFUNCTYPE(c_bool, c_void_p, c_char_p, POINTER(Row), c_char_p)

# Each function's result, and then its arguments.
FUNCTIONS: dict[str, list[Any]] = {
    "volery_parameter_at": [POINTER(Row), c_size_t],
    "volery_parameter_find": [POINTER(Row), c_char_p],
    "volery_parameter_applies": [c_bool, POINTER(Row), c_char_p],
    "volery_parameter_default": [c_char_p, POINTER(Row), c_char_p],
    "volery_scene_create": [c_void_p, c_void_p],
    "volery_scene_destroy": [None, c_void_p],
    "volery_scene_set": [c_int, c_void_p, c_char_p, c_char_p, c_char_p],
    "volery_scene_number": [c_double, c_void_p, c_char_p],
    "volery_scene_visit": [c_int, c_void_p, Visitor, c_void_p],
    "volery_scene_add_asset": [c_int, c_void_p, POINTER(Asset), POINTER(c_char_p), c_char_p],
    "volery_add_asset": [c_int, c_void_p, POINTER(Asset), POINTER(c_char_p), c_char_p],
    "volery_drop_unused_assets": [None, c_void_p],
    "volery_create": [c_int, c_void_p, POINTER(c_void_p), c_char_p],
    "volery_destroy": [None, c_void_p],
    "volery_step": [c_int, c_void_p, c_char_p],
    "volery_step_count": [c_uint64, c_void_p],
    "volery_world_scene": [c_void_p, c_void_p],
    "volery_hash": [c_uint64, c_void_p],
    "volery_command": [c_int, c_void_p, c_char_p, POINTER(Argument), c_size_t, c_char_p],
    "volery_record": [None, c_void_p, c_bool],
    "volery_replay": [c_void_p, c_void_p],
    "volery_instancer_create": [c_void_p, c_void_p],
    "volery_instancer_destroy": [None, c_void_p],
    "volery_instancer_set_beat": [c_int, c_void_p, c_float, c_char_p],
    "bridge_count": [c_size_t, c_void_p],
    "bridge_fill_points": [c_int, c_void_p, POINTER(c_void_p), POINTER(Space), POINTER(Columns), c_float,
                           POINTER(Columns), c_char_p],
}


@functools.cache
def engine() -> ctypes.CDLL:
    system = platform.system().lower().replace("darwin", "macos")
    processor = platform.machine().lower()
    processor = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}.get(processor, processor)
    path = Path(__file__).with_name(f"volery-{system}-{processor}.{'dll' if system == 'windows' else 'so'}")
    try:
        library = ctypes.CDLL(str(path))
    except OSError as error:
        cause = str(error) if path.exists() else f"this copy of the add-on has no {path.name}"
        raise Problem(f"The engine cannot be loaded: {cause}. Baked flocks still play. To get an add-on for "
                      "this computer, run Volery's scripts/make-blender on it.") from None
    for name, (result, *arguments) in FUNCTIONS.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


def call(name: str, *arguments: object) -> None:
    """Calls a function that returns a status and takes an error last."""
    error = ctypes.create_string_buffer(ERROR_SIZE)
    if getattr(engine(), name)(*arguments, error) != 0:
        raise Problem(error.value.decode(errors="replace"))
