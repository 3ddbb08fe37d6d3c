"""The program's commands as functions."""

import csv
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ._library import FilePath, InputError
from ._program import Table, listed, options, read_table, run, run_with_notices, scene_argument
from ._reading import take_reading, track_arguments
from ._scenes import Scene, flattened, option_text, scene_name


def parameters(scene: Scene = "flocking", **settings: Any) -> dict[str, dict[str, Any]]:
    """Each key of the scene's model, with its type, unit, range, default, value and help."""
    with TemporaryDirectory() as scratch:
        return {row["key"]: row for row in run("params", scene_argument(scene, scratch), *options(settings))}


def devices() -> list[dict[str, Any]]:
    """The OpenCL devices, as `volery devices --json` lists them. If there is none, a warning says why."""
    return list(run("devices"))


@dataclass(frozen=True, eq=False)
class Sweep:
    """An array for each column: `runs` has a row for each run, and `summary` one for each point.

    `info` is what `volery sweep --json` prints.
    """

    runs: Table
    summary: Table
    info: dict[str, Any] = field(default_factory=dict)


def point_columns(points: Any) -> dict[str, list[Any]]:
    if hasattr(points, "columns"):
        points = {name: points[name] for name in points.columns}
    if isinstance(points, Mapping):
        columns = flattened(points)
    else:
        rows = [flattened(row) if isinstance(row, Mapping) else {} for row in points]
        if not all(row and row.keys() == rows[0].keys() for row in rows):
            raise InputError("a list of points must hold dicts that all have the same keys")
        columns = {key: [row[key] for row in rows] for row in rows[:1] for key in row}
    for key, values in columns.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise InputError(f'points["{key}"] must have a value for each point, not {values!r}')
    listed_columns = {key: list(values) for key, values in columns.items()}
    if len(lengths := {len(values) for values in listed_columns.values()}) != 1:
        raise InputError(f"points needs columns of one length, and has the lengths {sorted(lengths)}")
    return listed_columns


def points_file(points: Any, scratch: str) -> str:
    if isinstance(points, (str, os.PathLike)):
        return scene_name(points)
    columns, path = point_columns(points), os.path.join(scratch, "points.csv")
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(columns)
        writer.writerows(map(option_text, row) for row in zip(*columns.values()))
    return path


def sweep(
    scene: Scene = "flocking",
    *,
    vary: Mapping[str, str | Iterable[object]] | None = None,
    points: Any = None,
    repeats: int | None = None,
    warmup: int | None = None,
    steps: int | None = None,
    every: int | None = None,
    ramp: bool = False,
    measure: str | Iterable[str] | None = None,
    start: Any = None,
    start_frame: int | None = None,
    start_fps: float | None = None,
    output: FilePath | None = None,
    threads: int | None = None,
    simd: str | None = None,
    device: str | int | None = None,
    **settings: Any,
) -> Sweep:
    """Runs the scene at each of the `points`, and over the grid of `vary`, as `volery sweep` does.

    `points` is a file, a DataFrame, a dict of columns or a list of dicts. `start` and the keywords for
    reading it are those of analyze(). The folder `output` keeps the tables and plots, and lets a stopped
    sweep resume.
    """
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "sweep") if output is None else Path(output)
        starts, words = track_arguments([] if start is None else [start], scratch, **take_reading(settings))
        words += options(settings, points=None if points is None else points_file(points, scratch),
                         repeats=repeats, warmup=warmup, steps=steps, every=every, ramp=ramp,
                         measure=listed(measure) or None, start=next(iter(starts), None),
                         start_frame=start_frame, start_fps=start_fps, output=folder, threads=threads,
                         simd=simd, device=device)
        for key, values in flattened(vary or {}).items():
            words += ["--vary", f"{key}={listed(values)}"]
        info = run("sweep", scene_argument(scene, scratch), *words)
        return Sweep(read_table(folder / "runs.csv"), read_table(folder / "summary.csv"), info)


@dataclass(frozen=True, eq=False)
class Analysis:
    """`summary` is what `volery analyze --json` prints, and `measures` has a row for each frame used.

    `notes` describe how the tracks were read, and what was left out. The other tables are None unless they
    were asked for.
    """

    summary: dict[str, Any]
    measures: Table
    notes: list[str]
    correlation: Table | None = None
    anisotropy: Table | None = None
    turn_delay: Table | None = None
    animals: Table | None = None


def analyze(
    *tracks: Any,
    axes: str | Iterable[str] | None = None,
    fps: float | None = None,
    scale: float | None = None,
    smooth: int | None = None,
    fill: int | None = None,
    torus: str | Iterable[float] | None = None,
    ids: str | Iterable[int | str] | None = None,
    frames: str | range | None = None,
    layout: str | None = None,
    columns: Mapping[str, str | int] | None = None,
    body_part: str | None = None,
    arena: str | int | None = None,
    min_confidence: float | None = None,
    time_step: float | None = None,
    date_order: str | None = None,
    sensor: str | None = None,
    walls: str | None = None,
    scene: Scene | None = None,
    measure: str | Iterable[str] | None = None,
    correlation: bool | FilePath = False,
    anisotropy: bool | FilePath = False,
    turn_delay: bool | FilePath = False,
    animals: bool | FilePath = False,
    output: FilePath | None = None,
    threads: int | None = None,
    **settings: Any,
) -> Analysis:
    """Measures tracked animals, as `volery analyze` does: files, DataFrames or arrays.

    An array is frames x animals x space, unless it names its axes, as xarray's do, or `axes` names them.
    `correlation` and the next three ask for a table, which a path also saves. The folder `output` gets a
    report, with several recordings side by side.
    """
    asked = {"measures": True, "correlation": correlation, "anisotropy": anisotropy, "turn_delay": turn_delay,
             "animals": animals}
    with TemporaryDirectory() as scratch:
        files, words = track_arguments(
            tracks, scratch, axes=axes, fps=fps, scale=scale, smooth=smooth, fill=fill, torus=torus, ids=ids,
            frames=frames, layout=layout, columns=columns, body_part=body_part, arena=arena,
            min_confidence=min_confidence, time_step=time_step, date_order=date_order, sensor=sensor)
        paths = {name: Path(path) if isinstance(path, (str, os.PathLike)) else Path(scratch, f"{name}.csv")
                 for name, path in asked.items() if path}
        summary, notes = run_with_notices("analyze", *files, *words, *options(
            settings, walls=walls, measure=listed(measure) or None, threads=threads,
            scene=None if scene is None else scene_argument(scene, scratch),
            output=None if output is None else Path(output), **paths))
        return Analysis(summary, notes=notes, **{name: read_table(path) for name, path in paths.items()})
