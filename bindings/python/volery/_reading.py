"""The keywords that say how to read tracks, as the program's options."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ._library import InputError
from ._program import listed, options
from ._scenes import option_text
from ._tracks import save_tracks

READING_KEYWORDS = (
    "axes", "fps", "scale", "smooth", "fill", "torus", "ids", "frames", "layout", "columns", "body_part",
    "arena", "min_confidence", "time_step", "date_order", "sensor")


def take_reading(settings: dict[str, Any]) -> dict[str, Any]:
    """Removes those keywords from the settings, and returns them."""
    return {name: settings.pop(name) for name in READING_KEYWORDS if name in settings}


def frames_option(frames: object) -> str | None:
    """A pair is refused, since it could mean two frames or all between them."""
    if frames is None or isinstance(frames, str):
        return frames
    if isinstance(frames, range) and frames and frames.step == 1:
        return f"{frames[0]}-{frames[-1]}"
    raise InputError(f'frames must be like range(100, 201) or "100-200", not {frames!r}')


def track_arguments(tracks: Iterable[Any], scratch: str, *, axes: str | Iterable[str] | None = None,
                    columns: Mapping[str, str | int] | None = None, layout: str | None = None,
                    ids: str | Iterable[int | str] | None = None, frames: str | range | None = None,
                    torus: str | Iterable[float] | None = None,
                    **plain: object) -> tuple[list[str], list[str]]:
    """A file for each of the tracks, and the options for reading them."""
    axes, columns = listed(axes), columns or {}
    files = [save_tracks(each, axes, columns, Path(scratch, f"array-{place}"))
             for place, each in enumerate(tracks, 1)]
    if axes and all(file.endswith(".npy") for file in files):
        layout = layout or "npy"  # the order was stated, so the program need not doubt it
    return files, options(
        {}, layout=layout, ids=listed(ids), frames=frames_option(frames),
        torus=torus if torus is None or isinstance(torus, str) else "x".join(map(option_text, torus)),
        columns=listed(f"{role}={name}" for role, name in columns.items()) or None, **plain)
