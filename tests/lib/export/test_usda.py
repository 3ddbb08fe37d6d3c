"""OpenUSD reads the .usda, and places its instances where the CSV has them."""
import json
import os
import subprocess

import numpy as np
import pytest

from flights import FPS, HERE, same_floats
from test_glb import Animation


@pytest.fixture(scope="module")
def stages(flights):
    python = os.environ.get("VOLERY_USD_PYTHON") or pytest.skip("VOLERY_USD_PYTHON is not set")
    paths = [flight.write(".usda") for flight in flights.values()]
    printed = subprocess.run([python, f"{HERE}/read_usd.py", *paths], check=True, stdout=subprocess.PIPE)
    return dict(zip(flights, json.loads(printed.stdout)))


def test_usda_has_every_boid_and_predator(flight, stages):
    stage = stages[flight.name]
    assert (stage["faults"], stage["fps"], len(stage["frames"])) == ([], FPS, len(flight.frames))
    assert min(stage["faces"]) > 0
    for found, frame in zip(stage["frames"], flight.frames):
        assert found["ids"] == frame.ids
        assert [stage["species"][kind] for kind in found["kinds"]] == frame.species
        same_floats(found["positions"], frame.positions)
        move = frame.velocities * flight.dt * flight.every
        for name, wanted in [("velocities", move * FPS), ("halfway", frame.positions + move / 2)]:
            np.testing.assert_allclose(np.reshape(found[name], (-1, 3)), wanted, rtol=1e-6, atol=1e-4)
        np.testing.assert_allclose(np.reshape(found["headings"], (-1, 3)), frame.headings, atol=3e-3)


def test_usda_has_the_phases_and_behaviours_of_the_glb(flight, stages):
    animation = Animation(flight.write(".glb"))
    for index, found in enumerate(stages[flight.name]["frames"]):
        weights = np.reshape([animation.play(id, "weights", [index]) for id in found["ids"]], (-1, 6))
        np.testing.assert_allclose(found["phases"], weights[:, 2], atol=1.1e-3)
        assert found["behaviors"] == (weights[:, 3:] @ [1, 2, 3]).tolist()
