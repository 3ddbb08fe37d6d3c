"""`volery fit` as a function."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ._library import FilePath, InputError
from ._program import listed, options, run_with_notices, scene_argument
from ._reading import take_reading, track_arguments
from ._scenes import Scene, flattened, option_text


@dataclass(frozen=True, eq=False)
class Fit:
    """The best model. Under each key, `parameters` has its `value`, and a 90 % interval from `low` to `high`.

    `misfits` are the statistics that it fails to match, and World takes its `scene`. `summary` is what
    `volery fit --json` prints; its `models` are ranked, like `scenes`.
    """

    model: str
    parameters: dict[str, dict[str, Any]]
    misfits: list[str]
    scene: dict[str, Any]
    scenes: dict[str, dict[str, Any]]
    summary: dict[str, Any]
    notes: list[str]


def range_option(key: str, ends: object) -> str:
    if isinstance(ends, str):
        return f"{key}={ends}"
    texts = [option_text(end) for end in ends] if isinstance(ends, Iterable) else []
    if len(texts) != 2:
        raise InputError(f'free["{key}"] must be a pair (low, high), not {ends!r}')
    return f"{key}={texts[0]}:{texts[1]}"


def fit(
    *tracks: Any,
    scene: Scene | Sequence[Scene] | None = None,
    model: str | Iterable[str] | None = None,
    free: Mapping[str, str | Iterable[float]] | None = None,
    noise: float | Mapping[str, Any] | None = None,
    flights: int | None = None,
    walls: str | None = None,
    output: FilePath | None = None,
    threads: int | None = None,
    simd: str | None = None,
    **settings: Any,
) -> Fit:
    """Finds the model and parameters that move like the tracks, as `volery fit` does.

    The tracks, and the keywords for reading them, are those of analyze(). `free` maps keys to (low, high).
    The folder `output` keeps the report, and lets a stopped fit resume.
    """
    if isinstance(noise, Mapping):  # the model's noise.* keys, and not the tracker's error
        settings["noise"], noise = noise, None
    scenes = [] if scene is None else [scene] if isinstance(scene, (str, os.PathLike, Mapping)) else scene
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "fit") if output is None else Path(output)
        files, words = track_arguments(tracks, scratch, **take_reading(settings))
        words += options(settings, model=listed(model), noise=noise, flights=flights, walls=walls,
                         output=folder, threads=threads, simd=simd)
        for place, each in enumerate(scenes, 1):
            words += ["--scene", scene_argument(each, scratch, f"scene-{place}")]
        for key, ends in flattened(free or {}).items():
            words += ["--free", range_option(key, ends)]
        summary, notes = run_with_notices("fit", *files, *words)
        names = [each["model"] for each in summary["models"]]
        paths = [folder / (f"scene-{name}.json" if len(names) > 1 else "scene.json") for name in names]
        fitted = {name: json.loads(path.read_text(encoding="utf-8")) for name, path in zip(names, paths)}
    return Fit(names[0], summary["parameters"], summary["misfits"], fitted[names[0]], fitted, summary, notes)
