"""Runs the volery program that comes with the package, and reads its tables."""

import contextlib
import csv
import json
import os
import re
import subprocess
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import FOLDER, Error, InputError, c_text
from ._scenes import Scene, flattened, json_of, option_text, scene_name, with_absolute_paths

Table = dict[str, NDArray[Any]]

BAD_INPUT = 2
TEXT_COLUMNS = ("drifting_measures", "file", "hash", "state")


def scene_argument(scene: Scene, scratch: str, stem: str = "scene") -> str:
    if not isinstance(scene, Mapping):
        return scene_name(scene)
    path = Path(scratch, f"{stem}.json")
    path.write_text(json_of(with_absolute_paths(scene)), encoding="utf-8")
    return str(path)


def listed(values: str | Iterable[object] | None) -> str | None:
    """Values with commas between them. Text is taken to be in the command line's form already."""
    return values if values is None or isinstance(values, str) else ",".join(map(option_text, values))


def options(settings: Mapping[str, Any], **given: object) -> list[str]:
    """Parameters as --set, and steps_per_frame=2 as --steps-per-frame 2. None and False are left out."""
    words = []
    for key, value in flattened(settings).items():
        words += ["--set", f"{key}={option_text(value)}"]
    for name, value in given.items():
        if value is not None and value is not False:
            words.append("--" + name.replace("_", "-"))
            if value is not True:
                words.append(scene_name(value) if isinstance(value, os.PathLike) else option_text(value))
    return words


def run_with_notices(*words: str) -> tuple[Any, list[str]]:
    """The program's JSON, and the lines of its standard error. Its failure becomes an exception."""
    command = [c_text(word) for word in (str(FOLDER / "volery"), *words, "--json")]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe) as program:
        try:
            stdout, stderr = program.communicate()
        except BaseException:
            # On SIGTERM, the program finishes its files cleanly.
            program.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                program.communicate(timeout=10)
            program.kill()
            raise
    notices = [line.removeprefix("volery: ") for line in stderr.decode(errors="replace").splitlines()]
    if program.returncode != 0:
        kind = InputError if program.returncode == BAD_INPUT else Error
        raise kind("\n".join(notices) or f"volery {words[0]} ended with status {program.returncode}")
    return json.loads(stdout), notices


def run(*words: str) -> Any:
    """The same, with the notices as warnings."""
    result, notices = run_with_notices(*words)
    for notice in notices:
        warnings.warn(notice, stacklevel=3)
    return result


def is_plain_integer(cell: str) -> bool:
    return re.fullmatch(r"0|-?[1-9][0-9]*", cell) is not None


def column(name: str, cells: list[str]) -> NDArray[Any]:
    """An animal's name such as 007 or 1e3 stays text. Text loses the apostrophe that guards spreadsheets."""
    if name not in TEXT_COLUMNS and (name != "id" or all(map(is_plain_integer, cells))):
        with contextlib.suppress(ValueError, OverflowError):
            return np.array([int(cell) for cell in cells], np.int64)
        with contextlib.suppress(ValueError):
            if name != "id":
                return np.array([float(cell or "nan") for cell in cells])
    return np.array([re.sub(r"^'(?=[-=+@\t\r\n])", "", cell) for cell in cells], str)


def read_table(path: Path) -> Table:
    with open(path, newline="", encoding="utf-8") as file:
        names, *rows = csv.reader(file)
    return {name: column(name, [row[place] for row in rows]) for place, name in enumerate(names)}
