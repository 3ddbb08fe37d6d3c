"""Each noise of the papers' models has its distribution, by checks at a level of about 1 in 10,000."""
import math

import numpy as np
import pytest
from equations import Drone, dot, mean_heading, neighbors, size, unit
from tracks import fly

pytestmark = pytest.mark.parametrize("dimensions", (2, 3))

ALONE = {"count": 2000, "vision.radius": 0, "world.edges": "open", "start.layout": "random"}
ALONG_X = {**ALONE, "start.heading": "aligned"}


def expect_even(shares):
    """Kolmogorov's test that these are drawn evenly from 0 to 1."""
    shares = np.sort(shares, axis=None)
    assert np.abs(shares - (np.arange(len(shares)) + 0.5) / len(shares)).max() < 2.23 / math.sqrt(len(shares))


def expect_normal(draws):
    expect_even(np.vectorize(math.erfc)(-draws / math.sqrt(2)) / 2)
    assert draws.var() == pytest.approx(1, abs=4 * math.sqrt(2 / draws.size))


def expect_unrelated(first, second):
    assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 4 / math.sqrt(first.size)


def angle(first, second):
    return np.arctan2(size(np.cross(first, second)), dot(first, second))[..., 0]


def expect_no_favored_side(v, dimensions):
    """Of velocities that were along x."""
    if dimensions == 2:
        assert abs(np.sign(v[:, 1]).mean()) < 4 / math.sqrt(len(v))
    else:
        expect_even(np.arctan2(v[:, 2], v[:, 1]) / (2 * np.pi) + 0.5)


@pytest.mark.parametrize("width", (0.3, 4, 6.283))
def test_angular_noise_fills_a_fan_or_cone_evenly(dimensions, width):
    _, _, v = fly("vicsek", dimensions, 2, {**ALONG_X, "noise.amount": width})
    turns = angle(v[:-1], v[1:])
    expect_even(turns / (width / 2) if dimensions == 2 else (1 - np.cos(turns)) / (1 - np.cos(width / 2)))
    expect_no_favored_side(v[1], dimensions)
    expect_unrelated(*turns)


@pytest.mark.parametrize("model, settings", (("vicsek", {"noise.kind": "vectorial"}),
                                             ("strombom", {"vision.radius": 0})))
def test_vectorial_noise_adds_an_even_unit_vector_to_the_mean_heading(dimensions, model, settings):
    keys, x, v = fly(model, dimensions, 1, {"count": 800, "noise.amount": 1.1, **settings})
    # With more noise than any mean is long, one unit vector alone can have given the new heading.
    mean, h = mean_heading(keys, x[0], v[0]), unit(v[1])
    reach = dot(mean, h) + np.sqrt(dot(mean, h)**2 + 1.1**2 - dot(mean, mean))
    drawn = (reach * h - mean) / 1.1
    for turn in (angle(drawn, mean), angle(drawn, np.eye(3)[0]), angle(drawn, np.eye(3)[1])):
        expect_even(turn / np.pi if dimensions == 2 else (1 - np.cos(turn)) / 2)


def test_couzin_tilts_by_a_normal_angle_before_the_turn_limit(dimensions):
    lonely = {**ALONG_X, "separation.radius": 0, "alignment.radius": 0, "noise.amount": 0.2}
    _, _, v = fly("couzin", dimensions, 1, {**lonely, "steering.max_turn": 0})
    expect_normal(angle(*v) * np.sign(v[1, :, 1]) / 0.2)
    expect_no_favored_side(v[1], dimensions)
    _, _, held = fly("couzin", dimensions, 1, lonely)
    assert angle(*held) == pytest.approx(np.minimum(angle(*v), np.radians(4)), abs=1e-5)


def test_each_part_of_a_spin_comes_to_hold_half_the_temperature(dimensions):
    settings = {**ALONE, "count": 300, "neighbors.rule": "metric",
                "spin.friction": 5, "spin.temperature": 0.02}
    keys, _, v = fly("spin", dimensions, 100, settings)
    inertia, dt = keys["spin"]["inertia"], keys["dt"]
    spins = np.tan(angle(v[19::10], v[20::10])) * inertia / dt
    # A step of finite length keeps a little more.
    expected = (dimensions - 1) * 0.02 / 2 / (1 - 5 * dt / inertia / 2)
    assert np.mean(spins**2 / (2 * inertia)) == pytest.approx(expected, rel=4 * math.sqrt(2 / spins.size))


def test_wind_kicks_each_axis_of_a_drone_by_its_own_normal_number(dimensions):
    _, _, v = fly("drone", dimensions, 2, {**ALONE, "drone.acceleration": 0})
    kicks = np.diff(v, axis=0)[..., :dimensions] / math.sqrt(2 * 0.2 * 0.01)
    expect_normal(kicks)
    expect_unrelated(*kicks)
    expect_unrelated(kicks[..., 0], kicks[..., -1])


def test_sensor_error_is_a_damped_spring(dimensions):
    # A drone that obeys within one step is slower than its desired speed by its error along the heading.
    _, _, v = fly("drone", dimensions, 250, {**ALONG_X, "noise.amount": 0, "dt": 0.2, "drone.response": 0.2,
                                             "drone.acceleration": 1000}, every=25)
    errors = 4 - size(v)[..., 0]
    t = 0.2
    to_w = np.array([1 - 0.1 * t, -0.01054 * t])
    drift, kick = np.array([to_w, [0, 1] + t * to_w]), math.sqrt(0.2 * 0.005 * t) * np.array([1, t])
    answers = np.array([(np.linalg.matrix_power(drift, age) @ kick)[0] for age in range(249)])
    for frame in (1, 10):
        expect_normal(errors[frame] / np.linalg.norm(answers[:25 * frame - 1]))
    # After 25 s the spring has swung the error back.
    swing = answers[:124] @ answers[125:] / np.linalg.norm(answers[:124]) / np.linalg.norm(answers)
    assert swing < -0.2
    assert np.corrcoef(errors[5], errors[10])[0, 1] == pytest.approx(swing, abs=4 / math.sqrt(2000))


def test_each_message_is_lost_by_its_own_chance(dimensions):
    keys, x, v = fly("drone", dimensions, 1,
                     {"count": 500, "world.edges": "wrap", "start.layout": "random", "noise.amount": 0,
                      "dt": 0.2, "neighbors.rule": "nearest", "neighbors.k": 2,
                      "drone.repulsion.radius": 100, "drone.loss": 0.3})
    rank = np.cumsum(neighbors(keys, x[0]), axis=1)
    outcomes = [Drone(np.isin(rank, lost))(keys, x[0], v[0]) for lost in ([], [1], [2], [1, 2])]
    misses = size(np.array(outcomes) - v[1])[..., 0]
    assert misses.min(axis=0).max() < 1e-4
    shares = np.bincount(misses.argmin(axis=0), minlength=4) / 500
    assert shares == pytest.approx([0.49, 0.21, 0.21, 0.09], abs=4 * 0.5 / math.sqrt(500))


def kicks_of(dimensions, steps, settings):
    """Velocities, and each step's factor of speed over that of a glide."""
    keys, _, v = fly("burst_coast", dimensions, steps, {**ALONG_X, **settings})
    return keys, v, (size(v[1:]) / size(v[:-1]))[..., 0] / np.exp(-keys["dt"] / keys["burst"]["decay"])


def gamma_shares(values, terms):
    """The distribution function of the mean of `terms` exponential variates."""
    return 1 - np.exp(-terms * values) * sum((terms * values)**k / math.factorial(k) for k in range(terms))


EVERY_STEP = {"burst.duration": 1e-6, "burst.copy_speed": 0}


def test_a_kick_turns_by_a_normal_angle_and_has_a_gamma_speed(dimensions):
    keys, v, _ = kicks_of(dimensions, 2, {**EVERY_STEP, "burst.keep_speed": 0, "burst.speed_spread": 0.3})
    turns = angle(v[1], v[2])
    expect_even(np.vectorize(math.erf)(turns / keys["noise"]["amount"] / math.sqrt(2)))
    peaks = size(v[2]) / keys["speed"]["max"] / np.exp(-keys["dt"] / keys["burst"]["decay"] / 2)
    expect_even(gamma_shares((peaks - 0.7) / 0.3, 3))
    expect_unrelated(turns, peaks)


def test_kicks_are_a_gamma_time_apart(dimensions):
    keys, _, gains = kicks_of(dimensions, 150, {"count": 300, "burst.duration": 1, "burst.speed_spread": 0,
                                                "burst.keep_speed": 0})
    waits = np.array([np.diff(np.flatnonzero(fish > 1.01)[:2])[0] for fish in gains.T]) * keys["dt"]
    spread = keys["burst"]["duration_spread"]
    expect_even(gamma_shares(np.maximum(waits - (1 - spread), 0) / spread, 2))


def test_a_kick_keeps_the_last_speed_or_copies_a_neighbors_by_chance(dimensions):
    _, v, _ = kicks_of(dimensions, 3, {**EVERY_STEP, "count": 600, "start.heading": "random",
                                       "vision.radius": 60, "burst.speed_spread": 0.3,
                                       "burst.copy_speed": 0.3, "burst.keep_speed": 0.5})
    before, after = size(v[2:])[..., 0]
    kept = np.abs(after - before) < 1e-5
    copied = ~kept & (np.abs(after[:, None] - before).min(axis=1) < 1e-5)
    assert (copied.mean(), kept.mean()) == pytest.approx((0.3, 0.7 * 0.5), abs=0.08)


def test_a_fish_that_keeps_its_kicks_goes_on_at_its_starting_speed_on_average(dimensions):
    _, v, _ = kicks_of(dimensions, 52, {"count": 20, "burst.keep_speed": 1, "burst.duration_spread": 0})
    assert size(v[14:]).mean(axis=0) == pytest.approx(size(v[0]), rel=0.01)
