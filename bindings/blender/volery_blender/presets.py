"""Flocks to start from, in metres and seconds."""

from dataclasses import dataclass

import bpy

from . import table
from .world import Value


@dataclass(frozen=True)
class Preset:
    label: str
    description: str
    body: str
    length: float  # of an animal
    beats: float  # in a second
    home: float  # the radius that it roams in
    pixel: float  # the metres in one length of the table's defaults
    keys: dict[str, Value]


PRESETS = {
    "STARLINGS": Preset(
        "Starlings", "A murmuration: each bird follows its nearest few, and the cloud stretches and folds",
        "BIRD", 0.3, 5, 14, 0.05,
        {"count": 2000, "neighbors.rule": "nearest", "vision.angle": 330, "separation.radius": 1.5,
         "separation.weight": 1, "alignment.weight": 10, "cohesion.weight": 2.5, "steering.wander": 1,
         "steering.max_pitch": 50, "start.heading": "aligned", "start.radius": 7, "fear.radius": 6}),
    "PIGEONS": Preset(
        "Pigeons", "A loose flock that takes direction well: for paths, shapes and perches",
        "BIRD", 0.35, 5, 12, 0.05,
        {"count": 600, "vision.radius": 2.5, "separation.radius": 1, "alignment.weight": 3,
         "steering.wander": 2, "steering.max_pitch": 55, "variation.speed": 0.1, "start.radius": 5,
         "perch.spacing": 0.35, "fear.radius": 6}),
    "GEESE": Preset(
        "Geese", "A few large birds in a V, which set off along X",
        "BIRD", 0.9, 3, 400, 0.08,
        {"count": 15, "formation.shape": "v", "steering.wander": 0.3, "steering.max_pitch": 12,
         "formation.radius": 20, "formation.angle": 75, "start.heading": "aligned", "start.radius": 3}),
    "FISH": Preset(
        "Fish", "A school that keeps nearly level, and opens before a predator",
        "FISH", 0.15, 3, 1.6, 0.01,
        {"count": 1200, "speed.max": 1, "steering.strength": 2.5, "separation.radius": 0.2,
         "alignment.weight": 4, "steering.wander": 1.5, "steering.max_pitch": 25, "variation.speed": 0.1,
         "start.radius": 1.2, "fear.radius": 1}),
    "GNATS": Preset(
        "Gnats", "A swarm that hovers about one place, with no common heading",
        "BIRD", 0.015, 11, 0.3, 0.004,
        {"count": 300, "alignment.weight": 0, "steering.wander": 18, "start.radius": 0.4}),
}


def set_parameter(settings: bpy.types.PropertyGroup, parameter: table.Parameter, value: Value,
                  metres: float) -> None:
    if parameter.is_optional:
        setattr(settings, f"use_{parameter.name}", value is not None)
    if parameter.is_vector:
        setattr(settings, parameter.name, (1, 0, 0))
    elif isinstance(value, int | float) and isinstance(getattr(settings, parameter.name), float):
        setattr(settings, parameter.name, parameter.to_blender(value, metres))
    elif value is not None:
        setattr(settings, parameter.name, value)


def apply_preset(settings: bpy.types.PropertyGroup, preset: Preset, metres: float) -> None:
    settings.pixel, settings.model = preset.pixel, table.MODELS[0]
    for parameter in table.parameters():
        value = preset.keys.get(parameter.key, parameter.default(settings.model, preset.pixel))
        set_parameter(settings, parameter, value, metres)
    settings.beats, settings.home_radius = preset.beats, preset.home / metres
    if not settings.species:
        settings.species.add().name = preset.label
    for animal, size in [*((species, 1) for species in settings.species), (settings.predator, 3)]:
        animal.length = size * preset.length / metres
        if animal.body in ("BIRD", "FISH"):
            animal.body = preset.body


def apply_model(settings: bpy.types.PropertyGroup, metres: float) -> None:
    """Each model has weights on a scale of its own, so what differs between models takes its default."""
    for parameter in table.parameters():
        if len(set(parameter.defaults.values())) > 1 and parameter.unit == "" and parameter.key != "model":
            set_parameter(settings, parameter, parameter.default(settings.model, settings.pixel), metres)
