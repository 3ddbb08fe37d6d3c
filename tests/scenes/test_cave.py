"""The scene `cave` shows what its description says, with a fifth of its fish."""
import functools

import numpy as np
import pytest

from assets import decode
from scene_runs import distances, frames, spelled_out, unit, vectors

EVERY = 20
CHAMBER, COLUMN, ARCH = 0, 2, 4


@functools.cache
def flight():
    return frames("cave", 1, 1800, every=EVERY, settings={"count": 1000})


def sardines(first, last):
    return [frame[frame["species"] == "sardine"] for frame in flight()[first // EVERY:last // EVERY]]


@functools.cache
def level():
    return spelled_out("cave")


def in_frame_of(index, points):
    """As the obstacle's file has them. These obstacles are turned about y alone."""
    obstacle = level()["obstacles"]["list"][index]
    x, y, z = (points - [obstacle[axis] for axis in "xyz"]).T
    turn = np.radians(obstacle["rotation"]["y"])
    turned = [x * np.cos(turn) - z * np.sin(turn), y, x * np.sin(turn) + z * np.cos(turn)]
    return np.transpose(turned) / obstacle["scale"]


def inside(index, points):
    """Whether the ray straight up from each point crosses an odd number of the obstacle's triangles."""
    corners = decode(level()["assets"][level()["obstacles"]["list"][index]["file"]]).astype(float)
    low, high = corners.min(axis=1).T, corners.max(axis=1).T
    found = []
    for x, y, z in in_frame_of(index, points):
        near = corners[(low[0] <= x) & (x <= high[0]) & (low[2] <= z) & (z <= high[2])] - (x, y, z)
        weights = np.cross(near[:, :, 0], near[:, :, 2])
        over = (weights > 0).all(axis=1) | (weights < 0).all(axis=1)
        above = (weights * near[:, :, 1]).sum(axis=1) * weights.sum(axis=1) > 0
        found.append((over & above).sum() % 2 == 1)
    return np.array(found)


def test_all_are_in_the_cave_and_none_in_its_rock():
    points = np.concatenate([vectors(frame) for frame in flight()[::30]])
    assert inside(CHAMBER, points).all()
    assert inside(COLUMN, np.array([[540, 100, 540]])).all()
    assert not inside(COLUMN, points).any() and not inside(ARCH, points).any()


def test_fish_swim_nearly_level():
    headings = unit(vectors(np.concatenate(sardines(100, 1800)), "v"))
    assert np.quantile(abs(headings[:, 1]), 0.99) <= np.sin(np.radians(25.1))


@pytest.mark.parametrize("first", [100, 1400])
def test_the_river_winds_round_the_column_and_through_the_arch(first):
    stretch = sardines(first, first + 400)
    x, _, z = in_frame_of(COLUMN, vectors(np.concatenate(stretch))).T
    assert np.histogram(np.arctan2(z, x)[np.hypot(x, z) < 220], bins=12)[0].min() > 100
    places = np.array([in_frame_of(ARCH, vectors(frame)) for frame in stretch])
    x, y, z = np.moveaxis(places, 2, 0)
    under = (z[:-1] > 0) & (z[1:] <= 0) & (np.hypot(x[1:] / 184, y[1:] / 220) < 1)
    assert under.any(axis=0).mean() > 0.25


def test_the_school_whirls_in_a_ball():
    """A tuna bursts it now and then, so this holds for most of the time."""
    radii, turns = [], []
    for frame in sardines(800, 1200):
        offsets = vectors(frame) - np.median(vectors(frame), axis=0)
        radii.append(np.quantile(np.linalg.norm(offsets, axis=1), 0.9))
        turns.append(np.cross(unit(offsets), unit(vectors(frame, "v")))[:, 1].mean())
    assert np.median(radii) < 250 and np.median(turns) > 0.5


def test_the_school_parts_before_the_tuna():
    gaps = np.concatenate([
        distances(*(vectors(frame[frame["species"] == kind]) for kind in ("predator", "sardine"))).ravel()
        for frame in flight()[5:]])
    near, far = (gaps < 30).sum() / 30**3, ((90 < gaps) & (gaps < 120)).sum() / (120**3 - 90**3)
    assert near < far / 4
