"""The doves of `roost` do each thing that its description says, in order."""
import importlib

import numpy as np
import pytest
from program import FULL, ROOT, Program

from scene_runs import SEEDS, distances, spelled_out

EVERY, LOGO_STEP = 10, 1550


@pytest.fixture(scope="module", params=SEEDS[:3] if FULL else SEEDS[:1])
def flight(request, tmp_path_factory):
    """Positions, by frame and dove."""
    tracks = tmp_path_factory.mktemp("roost") / "tracks.npy"
    Program().text("run", "roost", "--seed", request.param, "--steps", 2300, "--every", EVERY, "--threads", 1,
                   "--tracks", tracks)
    return np.load(tracks)


def test_all_sit_apart_on_the_roof_at_the_start_and_at_the_end(flight):
    for before, after in flight[:2], flight[-2:]:
        assert (before == after).all()
        assert (after.min(axis=0) > (440, 100, 1020)).all() and (after.max(axis=0) < (840, 190, 1290)).all()
        assert np.partition(distances(after, after), 1)[:, 1].min() > 0.999 * 5.2


def test_they_leave_one_by_one(flight):
    departures = (flight != flight[0]).any(axis=2).argmax(axis=0)
    assert departures.min() > 0 and np.bincount(departures).max() < len(departures) / 10


def test_most_wind_round_the_tower_and_pass_under_the_middle_arch(flight):
    x, y, z = flight[:100].T
    bearing = np.unwrap(np.arctan2(x - 1010, z - 1180))
    assert (bearing.max(axis=1) - bearing[:, 0] > 2 * np.pi).mean() > 0.9
    in_opening = np.hypot(x - 1430, np.maximum(y - 70, 0)) < 82
    assert ((z[:, :-1] > 1000) & (z[:, 1:] <= 1000) & in_opening[:, 1:]).any(axis=1).mean() > 0.98


def test_they_cover_the_ink_of_the_logo_and_nothing_else(flight, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scenes/assets")
    picture = np.array(importlib.import_module("roost").logo().rows)
    shape = spelled_out("roost")["influences"][1]
    pixels = (np.argwhere(picture == 0) - (np.array(picture.shape) - 1) / 2)[:, ::-1] * (1, -1)
    ink = np.pad(pixels * shape["scale"], ((0, 0), (0, 1))) + [shape[axis] for axis in "xyz"]
    apart = distances(flight[LOGO_STEP // EVERY], ink) / shape["scale"]
    assert (apart.min(axis=1) < 1).mean() > 0.99
    assert apart.min(axis=0).max() < 3
