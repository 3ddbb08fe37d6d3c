"""Each step of the papers' models, without noise, is the one that their equations give."""
import numpy as np
import pytest
from equations import Drone, Spin, box_of, burst_coast, couzin, pairs, size, strombom, surfaces, vicsek
from tracks import fly

pytestmark = pytest.mark.parametrize("dimensions", (2, 3))

WIND = {"influences.0.kind": "wind", "influences.0.curve": "constant", "influences.0.weight": 0.3}
NEAREST = {"neighbors.rule": "nearest", "neighbors.k": 4}


def cube(side):
    return {f"world.{name}": side for name in ("width", "height", "depth")}


def expect_flight(model, moves_along_old, keys, x, v):
    """Every boid, at every step, is within 0.01 % of the top speed and 2 ppm of the box."""
    box = box_of(keys)
    for step in range(len(x) - 1):
        velocity = model(keys, x[step], v[step])
        carrier = v[step] if moves_along_old else velocity
        place = x[step] + keys["dt"] * carrier
        if keys["world"]["edges"] == "bounce":
            outside = (place < 0) | (place > box)
            place = np.where(outside, box - np.abs(box - np.abs(place)), place)
            mirrored = np.where(outside, -carrier, carrier)
            velocity = np.where(outside.any(axis=1, keepdims=True), mirrored, velocity)
        miss = place - x[step + 1]
        if keys["world"]["edges"] == "wrap":
            miss -= box * np.round(miss / box)
        assert size(velocity - v[step + 1]).max() < 1e-4 * keys["speed"]["max"], step
        assert size(miss).max() < 2e-6 * box.max() + 1e-4 * keys["speed"]["max"] * keys["dt"], step


@pytest.mark.parametrize("move", ("old", "new"))
@pytest.mark.parametrize("settings",
                         ({}, {"noise.kind": "vectorial", **WIND}, NEAREST, {"world.edges": "bounce"}))
def test_vicsek(dimensions, move, settings):
    flight = fly("vicsek", dimensions, 8,
                 {"count": 120, **cube(5), "speed.max": 0.4, "dt": 0.7, "noise.amount": 0,
                  "vicsek.move": move, **settings})
    expect_flight(vicsek, move == "old", *flight)


@pytest.mark.parametrize("sums", ("unit", "plain"))
@pytest.mark.parametrize("settings",
                         ({}, {"steering.max_turn": 1500, "world.edges": "wrap", **cube(25), **WIND}))
def test_couzin(dimensions, sums, settings):
    keys, x, v = fly("couzin", dimensions, 10,
                     {"start.radius": 12 if dimensions == 2 else 7, "alignment.radius": 3, "vision.radius": 7,
                      "noise.amount": 0, "couzin.sums": sums, **settings})
    assert 0.1 < (pairs(keys, x[0])[1] < 1).any(axis=1).mean() < 0.9
    expect_flight(couzin, False, keys, x, v)


@pytest.mark.parametrize("settings", ({}, {"spin.friction": 15, **WIND},
                                      {"neighbors.rule": "metric", "vision.radius": 2, "world.edges": "wrap",
                                       **cube(12), "spin.inertia": 2, "spin.coupling": 0.4}))
def test_spin(dimensions, settings):
    flight = fly("spin", dimensions, 30,
                 {"count": 80, "start.heading": "random", "spin.temperature": 0, **settings})
    expect_flight(Spin(), False, *flight)


BALL = {f"obstacles.list.0.{key}": value for key, value in {"x": 0, "y": 0, "z": 40, "radius": 14}.items()}


@pytest.mark.parametrize("settings", ({}, {"drone.delay": 0, **WIND},
                                      {"drone.delay": 0.9, "drone.renewal": 0.3},
                                      {"world.edges": "wrap", "start.layout": "random", "vision.radius": 30},
                                      {"drone.friction.offset": 20, "drone.repulsion.max_speed": 1,
                                       "drone.acceleration": 2}, NEAREST, BALL))
def test_drone(dimensions, settings):
    keys, x, v = fly("drone", dimensions, 60,
                     {**cube(100), "start.radius": 38, "vision.radius": 60, "dt": 0.05, "noise.amount": 0,
                      "drone.sensor_noise": 0, "drone.wall.offset": 16, **settings})
    gaps = [gap.min() for places in x for gap, _ in surfaces(keys, places)]
    assert keys["world"]["edges"] == "wrap" or min(gaps) < 16, "a surface must act"
    expect_flight(Drone(), True, keys, x, v)


@pytest.mark.parametrize("settings", ({}, {"vision.angle": 360, "dt": 0.7, **WIND},
                                      {"vision.angle": 100, "cohesion.weight": -0.6,
                                       "world.edges": "bounce"}))
def test_strombom(dimensions, settings):
    expect_flight(strombom, False, *fly("strombom", dimensions, 8, {"count": 60, **cube(16), **settings}))


@pytest.mark.parametrize("settings", ({}, {"burst.influential": 3, "vision.angle": 200, **WIND}, NEAREST,
                                      {"world.edges": "wrap", "vision.radius": 20, "burst.comfort": 8}))
def test_burst_coast(dimensions, settings):
    keys, x, v = fly("burst_coast", dimensions, 12,
                     {"count": 40, **cube(60), "start.radius": 24, "noise.amount": 0, "burst.duration": 0.16,
                      "burst.duration_spread": 0, "burst.speed_spread": 0, "burst.keep_speed": 0,
                      "burst.copy_speed": 0, **settings})
    kicks = size(v[1:]) > 0.97 * keys["speed"]["max"]
    assert (kicks[1:-4] == kicks[5:]).all() and (kicks[1:5].sum(axis=0) == 1).all(), "a beat of four steps"
    assert 0 < kicks[1].mean() < 0.5, "not in unison"
    each_step = iter(kicks)
    expect_flight(lambda *state: burst_coast(*state, next(each_step)), False, keys, x, v)
