"""Each allocation, read and write of each case goes wrong in turn, and a signal comes at each write."""
import collections
import errno
import math
import os
import signal

import pytest

from cases import CASES
from trials import Family
from program import FULL

PLACES_TRIED = collections.defaultdict(set)
MOST_AT_A_PLACE = math.inf if os.environ.get("VOLERY_FULL") == "all" else 30
ONLY_IN_FULL = pytest.mark.skipif(not FULL, reason="a variant of the one before")


def chosen_points(trial, sort, family):
    """The sample has the first point at each place in the code that no case has yet tried. The full choice
    thins only the places that are met very often, as where JSON is made."""
    places = collections.defaultdict(list)
    for point, place in enumerate(trial.points(family), 1):
        places[place].append(point)
    tried = PLACES_TRIED[sort, str(trial.case.environment)]
    for place, points in places.items():
        if FULL:
            yield from points[::max(1, math.ceil(len(points) / MOST_AT_A_PLACE))]
        elif place not in tried:
            yield points[0]
        tried.add(place)


def try_each(trial, tally, sort, family, effect, judge):
    complaints = collections.defaultdict(list)
    for point in chosen_points(trial, sort, family):
        outcome = trial.run(family, point, effect)
        tally[sort] += len(outcome.calls)
        # Peaks, and the work of several threads, are not quite the same in each run.
        assert outcome.calls or family == Family.PEAKS or "--threads 1" not in trial.case.command
        find_problem = outcome.calls and judge(outcome)
        if find_problem:
            complaints[f"{find_problem}: {outcome.errors[-200:]!r}"].append(point)
    lines = [f"FAULT='{family:d} {points[0]} {effect:d}' and {len(points) - 1} more: {find_problem}"
             for find_problem, points in complaints.items()]
    if lines:
        pytest.fail("\n".join([f"volery {trial.case.command}", *lines]), pytrace=False)


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("sort, family, error, cause", [
    ("allocation", Family.ALLOCATIONS, errno.ENOMEM, "memory|thread"),
    ("shortage", Family.PEAKS, errno.ENOMEM, "memory|thread"),
    ("ENOSPC", Family.WRITING, errno.ENOSPC, os.strerror(errno.ENOSPC)),
    pytest.param("EIO", Family.WRITING, errno.EIO, os.strerror(errno.EIO), marks=ONLY_IN_FULL),
    ("read", Family.READING, errno.EIO, os.strerror(errno.EIO) + "|journal"),
], ids=["allocation", "shortage", "ENOSPC", "EIO", "read"])
def test_failure_is_reported_or_overcome(trials, tally, name, sort, family, error, cause):
    trial = trials(name)
    try_each(trial, tally, sort, family, error, lambda outcome: trial.find_problem(outcome, cause))


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("stop", [signal.SIGTERM, pytest.param(signal.SIGINT, marks=ONLY_IN_FULL)],
                         ids=["SIGTERM", "SIGINT"])
def test_interrupt_leaves_whole_files_and_no_temp_file(trials, tally, name, stop):
    trial = trials(name)

    def judge(outcome):
        if outcome.status not in (-stop, 128 + stop):
            return f"status {outcome.status}"
        return trial.broken(outcome)

    try_each(trial, tally, stop.name, Family.WRITING, -stop, judge)


@pytest.mark.parametrize("name", CASES)
def test_kill_leaves_whole_files_and_the_same_command_finishes_the_rest(trials, tally, name):
    trial = trials(name)

    def judge(outcome):
        if outcome.status != -signal.SIGKILL:
            return f"status {outcome.status}"
        # A file has a hidden name between its link and its rename. A sequence's other threads may be there.
        may_stay = trial.case.named_temp_files or outcome.calls[0][0] == "link" or name == "sequence"
        broken = [path for path in trial.broken(outcome) if not (may_stay and path.endswith(".part"))]
        if broken or name in ("explore_copy", "resume"):  # these do something new each time
            return broken
        again = trial.run(reset=False)
        return again.files != trial.clean.files and f"the next run leaves {sorted(again.files)}"

    try_each(trial, tally, "SIGKILL", Family.WRITING, -signal.SIGKILL, judge)
