"""Scenes and settings converted from Python values to the text that the library parses."""

import itertools
import json
import math
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from ._assets import Asset
from ._library import FilePath, InputError, c_text, ffi, lib, text_of

Scene = FilePath | Mapping[str, Any]


def rows_of(row_at: Callable[[int], Any]) -> Iterator[Any]:
    """The rows of one of the library's tables."""
    return itertools.takewhile(bool, map(row_at, itertools.count()))


def scenes() -> list[str]:
    """The names of the built-in scenes."""
    return [text_of(name) for name in rows_of(lib.bridge_scene_name)]


KEYS = [text_of(row.key) for row in rows_of(lib.volery_parameter_at)]
KEY_OF_KEYWORD = {key.replace(".", "_"): key for key in KEYS}


def plain(value: object, assets: dict[str, str] | None = None) -> Any:
    """The value in JSON's types. NaN and infinity become strings, so the error can name their key. An asset
    becomes its name, and its data goes into `assets`."""
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(member, assets) for key, member in value.items()}
    if isinstance(value, (list, tuple, range)):
        return [plain(member, assets) for member in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Asset):
        if assets is None:
            raise InputError(f"{value} cannot be given here; put it into a World, and pass world.scene")
        assets[value.name] = value._text
        return value.name
    return value


def json_of(settings: Mapping[str, Any]) -> str:
    assets: dict[str, str] = {}
    described = plain(settings, assets)
    if assets:
        described["assets"] = {**described.get("assets", {}), **assets}
    return json.dumps(described)


def names_file(key: object, value: object) -> bool:
    """Whether this is a path for a key that takes one."""
    row = lib.volery_parameter_find(c_text(str(key)))
    return (bool(row) and row.type == lib.VOLERY_TYPE_FILE and isinstance(value, (str, os.PathLike))
            and not lib.volery_is_asset_name(c_text(value)))


def with_absolute_paths(value: Any, key: str = "") -> Any:
    """The settings, for a scene file in another folder than the working one."""
    if isinstance(value, Mapping):
        if key.startswith("timeline.") and names_file(value.get("key"), value.get("value")):
            return {**value, "value": os.path.abspath(value["value"])}
        return {name: with_absolute_paths(member, f"{key}.{name}".lstrip("."))
                for name, member in value.items()}
    if isinstance(value, (list, tuple)) and any(isinstance(member, Mapping) for member in value):
        return [with_absolute_paths(member, f"{key}.{index}") for index, member in enumerate(value)]
    return os.path.abspath(value) if names_file(key, value) else value


def option_text(value: object) -> str:
    """The value as the command line takes it."""
    value = plain(value)
    return value if isinstance(value, str) else json.dumps(value)


def flattened(settings: Mapping[str, Any], group: str = "") -> dict[str, Any]:
    """Settings under their dotted keys, from vision_radius=40 and vision={"radius": 40} alike."""
    flat: dict[str, Any] = {}
    for name, value in settings.items():
        key = KEY_OF_KEYWORD.get(f"{group}{name}", f"{group}{name}")
        found = flattened(value, key + ".") if isinstance(value, Mapping) else {key: value}
        for twice in found.keys() & flat.keys():
            raise TypeError(f'the key "{twice}" is given twice')
        flat |= found
    return flat


def scene_name(scene: FilePath) -> str:
    """A Path is always a file, even one with a built-in scene's name. No name can be taken for an option."""
    if isinstance(scene, str) and not scene.startswith("-"):
        return scene
    return os.path.join(os.curdir, scene)


def c_value(value: object) -> Any:
    return ffi.NULL if value is None else c_text(option_text(value))


def value_in(scene: Any, key: str, row: Any) -> Any:
    """The value in force as its Python type, or None if the scene lacks it. For a list, its length."""
    if row.type in (lib.VOLERY_TYPE_TEXT, lib.VOLERY_TYPE_CHOICE, lib.VOLERY_TYPE_POINTS,
                    lib.VOLERY_TYPE_FILE):
        text = lib.volery_scene_text(scene, c_text(key))
        if not text:
            return None
        return json.loads(text_of(text)) if row.type == lib.VOLERY_TYPE_POINTS else text_of(text)
    number = lib.volery_scene_number(scene, c_text(key))
    if math.isnan(number):
        return None
    if row.type == lib.VOLERY_TYPE_COLOR:
        return f"#{int(number):06x}"
    return {lib.VOLERY_TYPE_NUMBER: float, lib.VOLERY_TYPE_BOOLEAN: bool}.get(row.type, int)(number)
