"""Writes a flock as a scene file that `volery run` flies to the same hash."""

import json
import os
from pathlib import Path
from typing import Any

import bpy

from . import fingerprint, library
from .bake import last_frame
from .flight import Flight
from .library import Problem


def json_value(text: str | None, kind: int) -> Any:
    if kind == library.LIST:
        return [{} for _ in range(int(text or 0))]
    is_literal = kind in (library.NUMBER, library.INTEGER, library.BOOLEAN, library.POINTS)
    return json.loads(text) if text is not None and is_literal else text


def nested(entries: list[tuple[str, int, str | None]]) -> dict[str, Any]:
    """Keys that are null are left out, which means the same."""
    root: dict[str, Any] = {}
    for key, kind, text in entries:
        if text is not None:
            *groups, name = key.split(".")
            parent: Any = root
            for group in groups:
                parent = parent[int(group)] if isinstance(parent, list) else parent.setdefault(group, {})
            parent[name] = json_value(text, kind)
    return root


def export_scene(scene: bpy.types.Scene, flock: bpy.types.Object, path: Path) -> str:
    """Flies to the scene's last frame, to record the animation as a timeline. Returns how to repeat that."""
    last = last_frame(scene, flock)
    flight = Flight(scene, flock, fingerprint.of_flight(scene, flock).moves)
    flight.sheet.read_until(scene, flock, last)
    flight.restart(record=True)
    while flight.frame < last:
        flight.advance()
    warmup = flight.preroll * flight.substeps
    options = f"--warmup {warmup} --steps {flight.world.steps - warmup} --every {flight.substeps}"
    result = f"With {options} it gives frames {flight.first} to {last}, and the hash {flight.world.hash}."
    origin = ", ".join(f"{value:.9g}" for value in flight.sheet.origin)
    description = f"Exported from Blender, in metres and seconds. The flock's origin is at ({origin})."
    content = nested(flight.world.replay()) | {"title": flock.name, "description": f"{description} {result}"}
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        unfinished.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")
        unfinished.replace(path)
    except OSError as error:
        if unfinished.is_file():
            unfinished.unlink()
        raise Problem(f"Cannot write {path}: {error.strerror}.") from None
    return result
