"""A world on an OpenCL device, which is PoCL where there is no card."""

import copy

import numpy as np
import pytest
import volery


def test_a_device_flies_the_cpus_flight_through_changes_rollback_and_reset():
    worlds = [volery.World(device="opencl"), volery.World()]
    names = [world.device for world in worlds]
    assert names[0] in [device["name"] for device in volery.devices()] and names[1] == "cpu"
    flights = []
    for world in worlds:
        world.step(3)
        snapshot = world.snapshot()
        world.step(2)
        world.restore(snapshot)
        world.set_boid(4, position=(50, 60))
        world.step(2)
        seen = [world.count, world.hash, world.positions, world.instances().matrices]
        world.reset(9)
        world.step(2)
        flights.append([*seen, world.hash])
    np.testing.assert_equal(*flights)
    assert [world.device for world in worlds] == names and copy.copy(worlds[0]).device == "cpu"


def test_an_unknown_device_is_refused():
    with pytest.raises(volery.InputError, match="abacus"):
        volery.World(device="abacus")
    with pytest.raises(volery.InputError, match="abacus"):
        volery.sweep(vary={"count": [5]}, device="abacus")
