"""Compares fits with the hidden values, as tables for the manual."""
from dataclasses import dataclass, field
from statistics import fmean
from typing import Iterable, Optional, Sequence

from .flocks import Fit, Model

COVERAGE, LEAST_R2 = (85, 95), 0.8
FEWEST_FOR_R2 = 10


@dataclass
class Fits:
    """Of one model's hidden flocks. Rivals are the other models, fitted to the first few of them."""
    model: Model
    clean: list[Fit]
    spoiled: list[Fit]
    rivals: list[tuple[Fit, Fit]]  # the true model's fit, and theirs


@dataclass
class Tables:
    texts: dict[str, str] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def coverage(fits: list[Fit], keys: Iterable[str]) -> float:
    return 100 * fmean(fit["parameters"][key]["low"] <= fit["truth"][key] <= fit["parameters"][key]["high"]
                       for key in keys for fit in fits)


def determined(fits: list[Fit], key: str) -> list[Fit]:
    return [fit for fit in fits if fit["parameters"][key]["determined"]]


def r_squared(fits: list[Fit], key: str) -> Optional[float]:
    """About the line of equality, over the fits that call the parameter determined."""
    pairs = [(fit["truth"][key], fit["parameters"][key]["value"]) for fit in determined(fits, key)]
    if len(pairs) < FEWEST_FOR_R2:
        return None
    mean = fmean(truth for truth, _ in pairs)
    return float(1 - sum((truth - value) ** 2 for truth, value in pairs)
                 / sum((truth - mean) ** 2 for truth, _ in pairs))


def summary_row(model: Model, tracks: str, fits: list[Fit], failures: list[str]) -> list[object]:
    covered = coverage(fits, model.ranges)
    lowest = min((r2 for key in model.ranges if (r2 := r_squared(fits, key)) is not None), default=0)
    if not COVERAGE[0] <= covered <= COVERAGE[1]:
        failures.append(f"{model.name}, {tracks}: the intervals cover {covered:.1f} %")
    if lowest < LEAST_R2:
        failures.append(f"{model.name}, {tracks}: a determined parameter has an R² of {lowest:.2f}")
    called = sum(len(determined(fits, key)) for key in model.ranges)
    return [f"`{model.name}`", tracks, len(fits), f"{covered:.1f} %",
            f"{called} of {len(fits) * len(model.ranges)}", f"{lowest:.2f}",
            sum(bool(fit["misfits"]) for fit in fits)]


def parameter_row(each: Fits, key: str) -> list[object]:
    row: list[object] = [f"`{each.model.name}`", f"`{key}`", "{} to {}".format(*each.model.ranges[key])]
    for fits in (each.clean, each.spoiled):
        r2 = r_squared(fits, key)
        row += [f"{coverage(fits, [key]):.0f} %", len(determined(fits, key)),
                "" if r2 is None else f"{r2:.2f}"]
    return row


def rival_rows(each: Fits, failures: list[str]) -> Iterable[list[object]]:
    for name in sorted({rival["model"] for _, theirs in each.rivals for rival in theirs["models"]}):
        pairs = [(own, rival) for own, theirs in each.rivals for rival in theirs["models"]
                 if rival["model"] == name]
        misfits = [len(rival["misfits"]) for _, rival in pairs]
        if not all(misfits):
            failures.append(f"{name} passes for a flock of {each.model.name}")
        yield [f"`{each.model.name}`", f"`{name}`", len(pairs), sum(map(bool, misfits)),
               f"{min(misfits)} to {max(misfits)}",
               sum(own["score"] < rival["score"] for own, rival in pairs)]


def make(everything: list[Fits]) -> Tables:
    tables = Tables()
    tables.texts["calibration"] = table(
        ["model", "tracks", "flocks", "intervals that hold the truth", "estimates called determined",
         "lowest R² of a determined parameter", "flocks with a false misfit"],
        [summary_row(each.model, tracks, fits, tables.failures) for each in everything
         for tracks, fits in (("clean", each.clean), ("noise and gaps", each.spoiled))])
    tables.texts["calibration/parameters"] = table(
        ["model", "parameter", "range", "clean: covered", "determined", "R²",
         "noise and gaps: covered", "determined", "R²"],
        [parameter_row(each, key) for each in everything for key in each.model.ranges])
    tables.texts["calibration/wrong"] = table(
        ["the flock's model", "the model fitted", "flocks", "reported as wrong", "misfits",
         "ranked below the true model"],
        [row for each in everything for row in rival_rows(each, tables.failures)])
    return tables
