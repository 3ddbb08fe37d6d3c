"""Flies flocks with hidden parameters, spoils their tracks as a tracker would, and fits them."""
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional, Sequence

import numpy as np
from numpy.typing import NDArray

COUNT, FRAMES, WARMUP = 24, 120, 100
NOISE = 0.1  # of the mean step
LOST, LONGEST_GAP = 0.05, 9

Fit = dict[str, Any]


@dataclass(frozen=True)
class Model:
    """Each range is under a factor of 10, so the fit's prior is even, as the hidden values are."""
    name: str
    fps: float
    settings: dict[str, object]
    ranges: dict[str, tuple[float, float]]


MODELS = [
    Model("couzin", 10, {"dimensions": 2},
          {"speed.max": (2, 4), "separation.radius": (0.5, 1.5), "alignment.radius": (2, 8),
           "steering.max_turn": (30, 120), "noise.amount": (0.02, 0.18)}),
    Model("proportional", 1, {"world.edges": "open", "start.layout": "disk", "start.radius": 50,
                              "vision.radius": 100},
          {"speed.max": (2, 4), "separation.weight": (0.5, 3), "alignment.weight": (0.3, 2.5),
           "cohesion.weight": (0.3, 2.5), "steering.wander": (2, 10)}),
    Model("burst_coast", 25, {"world.edges": "open"},
          {"speed.max": (8, 20), "burst.duration": (0.2, 0.8), "burst.decay": (0.3, 1.5),
           "burst.attraction": (0.05, 0.45), "noise.amount": (0.1, 0.6)}),
]


def volery(*words: object) -> str:
    command = [os.environ["VOLERY"], *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(command)}\n{done.stderr}")
    return done.stdout


def settings(values: dict[str, Any]) -> list[str]:
    return [f"--set={key}={value}" for key, value in values.items()]


def spoil(places: NDArray[np.float64], random: np.random.Generator) -> NDArray[np.float64]:
    step = np.linalg.norm(np.diff(places, axis=0), axis=2).mean()
    places = places + random.normal(0, NOISE * step, places.shape)
    for frame, animal in np.argwhere(random.random(places.shape[:2]) < LOST / ((1 + LONGEST_GAP) / 2)):
        places[frame:frame + random.integers(1, LONGEST_GAP + 1), animal] = np.nan
    return places


def write_scene(model: Model, folder: Path) -> Path:
    path = folder / f"{model.name}.json"
    path.write_text(json.dumps({"format": 2, "model": model.name, "count": COUNT, **model.settings}))
    return path


def record(model: Model, index: int, spoiled: bool, folder: Path) -> tuple[dict[str, float], Path]:
    """The hidden values, and a table of positions alone. Each recording has values and a seed of its own."""
    random = np.random.default_rng([MODELS.index(model), index, spoiled])
    truth = {key: float(f"{random.uniform(*ends):.5g}") for key, ends in model.ranges.items()}
    flight, tracks = folder / "flight.npy", folder / "tracks.csv"
    volery("run", write_scene(model, folder), *settings(truth), "--seed", random.integers(1, 10**6),
           "--warmup", WARMUP, "--steps", FRAMES, "--tracks", flight)
    places = np.load(flight)[-FRAMES:, :, :2].astype(float)
    if spoiled:
        places = spoil(places, random)
    rows = [f"{frame},{animal},{places[frame, animal, 0]},{places[frame, animal, 1]}"
            for frame, animal in np.argwhere(~np.isnan(places[..., 0]))]
    tracks.write_text("\n".join(["frame,id,x,y", *rows, ""]))
    return truth, tracks


def fit_hidden(model: Model, index: int, spoiled: bool, flights: Optional[int] = None,
               rivals: Sequence[Model] = ()) -> Fit:
    """The fit's JSON, with `truth`. Rivals are scaled to the tracks, and have their usual parameters."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        truth, tracks = record(model, index, spoiled, folder)
        own = ["--scene", str(write_scene(model, folder)),
               *(f"--free={key}={low}:{high}" for key, (low, high) in model.ranges.items())]
        candidates = ["--model", ",".join(rival.name for rival in rivals)] if rivals else own
        text = volery("fit", tracks, "--fps", model.fps, "--walls", "none", *candidates, "--seed", index + 1,
                      *(["--flights", flights] if flights else []), "--threads", 1, "-o", folder / "fit",
                      "--json")
        return {**json.loads(text), "truth": truth}
