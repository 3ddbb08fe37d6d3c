"""The engine's parameter table, as far as the panel shows it, and its units."""

import functools
import math
import re
from dataclasses import dataclass
from itertools import count, takewhile
from typing import Any

from . import library
from .library import Problem, engine
from .world import Value

# The models whose every amount is converted by its unit alone.
MODELS = ("proportional", "reynolds", "blend")

# The table's defaults are in pixels and steps. Here such a step lasts this long, in seconds.
REFERENCE_STEP = 1 / 60

# Blender's objects, camera and frame rate stand in for these keys and groups of keys.
LEFT_OUT = re.compile(r"(format|dimensions|dt|reference_dt|predators\.count|start\.file"
                      r"|obstacles\.(layout|count|radius)|start\.(layout|[xyz]|scale|rotation\..)"
                      r"|(world|pointer|groups|collisions|look|camera)\..*)$")

# Phrases of the table's help about axes, units and a pointer that Blender does not share.
UNTRUE_HERE = re.compile(
    r", in reference steps( at top speed)?|: from x towards y[^.]*|, in 3D|, or the pointer[^.]*")

# Blender's unit for each of the table's.
UNITS = {"length": "LENGTH", "length/time": "VELOCITY", "length/time^2": "ACCELERATION",
         "time": "TIME_ABSOLUTE", "steps": "TIME_ABSOLUTE", "degrees": "ROTATION", "degrees/time": "ROTATION"}


@dataclass(frozen=True)
class Parameter:
    key: str
    label: str
    help: str
    unit: str
    type: int
    flags: int
    limits: tuple[float, float]
    slider: tuple[float, float]
    choices: list[str]
    follows: str
    defaults: dict[str, str | None]  # for each model that has it
    name: str  # of its property
    is_vector: bool  # stands for the keys KEY.x, KEY.y and KEY.z

    @property
    def is_optional(self) -> bool:
        return None in self.defaults.values()

    def scaled(self, length: float, time: float) -> float:
        """What a value is multiplied by when lengths and times are."""
        above, _, below = self.unit.partition("/")
        numerator = {"length": length, "time": time}.get(above, 1)
        return numerator / {"time": time, "time^2": time**2}.get(below, 1)

    def to_blender(self, value: float, metres: float) -> float:
        if self.unit == "steps":
            return value * REFERENCE_STEP
        return math.radians(value) if self.unit.startswith("degrees") else value / self.scaled(metres, 1)

    def to_engine(self, value: Any, metres: float) -> Value:
        if self.type != library.NUMBER:
            return value if isinstance(value, str | int) else None
        return float(f"{value / self.to_blender(1, metres):.6g}")

    def default(self, model: str, pixel: float) -> Value:
        """In metres and seconds, where one of the table's lengths is `pixel` metres."""
        text = self.defaults.get(model, next(iter(self.defaults.values())))
        if text is None or self.type == library.CHOICE:
            return text
        if self.type == library.BOOLEAN:
            return text == "true"
        return int(text) if self.type == library.INTEGER else float(text) * self.scaled(pixel, REFERENCE_STEP)


def parameter_of(pointer: Any) -> Parameter | None:
    row = pointer.contents
    key = row.key.decode()
    models = [model for model in MODELS if engine().volery_parameter_applies(pointer, model.encode())]
    is_plain = row.type <= library.CHOICE and "#" not in key
    if not is_plain or not models or LEFT_OUT.match(key) or key.endswith((".y", ".z")):
        return None
    texts = {model: engine().volery_parameter_default(pointer, model.encode()) for model in models}
    label, help_text, is_vector = row.label.decode(), row.help.decode(), key.endswith(".x")
    help_text = UNTRUE_HERE.sub("", help_text)
    if is_vector:
        key, label, help_text = key[:-2], label.rpartition(",")[0] or label, help_text.partition(":")[0]
    choices = list(MODELS) if key == "model" else (row.choices or b"").decode().split("|")
    defaults = {model: None if text is None else text.decode() for model, text in texts.items()}
    return Parameter(key, label, help_text, row.unit.decode(), row.type, row.flags,
                     (row.minimum, row.maximum), (row.slider_minimum, row.slider_maximum), choices,
                     (row.follows or b"").decode(), defaults, key.replace(".", "_"), is_vector)


@functools.cache
def parameters() -> list[Parameter]:
    """Empty if the engine cannot be loaded, so that the panel can still say why."""
    try:
        rows = takewhile(bool, map(engine().volery_parameter_at, count()))
    except Problem:
        return []
    return [parameter for parameter in map(parameter_of, rows) if parameter]


def with_labels(text: str, more: dict[str, str] | None = None) -> str:
    """The engine's text, with the panel's names in place of keys."""
    names = {parameter.key: parameter.label for parameter in parameters() if "." in parameter.key}
    names |= more or {}
    known = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"\b({known})\b", lambda match: names[match[1]], text)


@functools.cache
def is_live(key: str) -> bool:
    return bool(engine().volery_parameter_find(key.encode()).contents.flags & library.LIVE)
