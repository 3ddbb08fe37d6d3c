"""A batch does to its worlds what a loop over them would."""

import copy
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import volery


def worlds(counts=(20, 20, 20), **settings):
    return [volery.World(count=count, seed=seed, predators_count=1, **settings)
            for seed, count in enumerate(counts)]


def hashes(some):
    return [world.hash for world in some]


@pytest.mark.parametrize("threads, dimensions", [(1, 2), (4, 3)])
def test_steering_a_batch_equals_steering_each_world(threads, dimensions):
    counts, random = (20, 0, 35, 7), np.random.default_rng(1)
    alone = worlds(counts, dimensions=dimensions)
    batch = volery.Batch(worlds(counts, dimensions=dimensions), threads=threads)
    for steps in (1, 0, 12):
        forces = random.normal(size=(4, 35, dimensions))
        places, turns = 50 * random.random((2, 4, 1, dimensions))
        forces[batch.ids < 0] = np.nan
        batch.add_forces(forces)
        batch.predator_positions, batch.predator_velocities = places, turns
        batch.step(steps)
        for world, force, place, turn in zip(alone, forces, places, turns):
            world.add_forces(force[:world.count])
            world.set_predator(world.predator_ids[0], position=place[0], velocity=turn[0])
            world.step(steps)
    assert hashes(batch) == hashes(alone)
    for name in ("positions", "velocities", "ids", "species", "predator_positions", "predator_velocities"):
        for rows, world in zip(getattr(batch, name), alone):
            own = getattr(world, name)
            np.testing.assert_equal(rows[:len(own)], own)
            np.testing.assert_equal(rows[len(own):], np.nan if own.dtype == float else -1)
    measures = [world.measure() for world in alone]
    rotations = np.array([each["rotation"] for each in measures], float)
    np.testing.assert_equal(batch.measure("rotation"), rotations)
    assert batch.measure("state").tolist() == [each["state"] or "" for each in measures]


def test_reset_counts_seeds_and_spares_the_worlds_that_go_on():
    batch = volery.Batch(worlds())
    batch.step(4)
    batch.reset(10, where=np.array([True, False, True]))
    assert [(world["seed"], world.steps) for world in batch] == [(10, 0), (1, 4), (12, 0)]
    batch.reset([5, 1, 5])
    batch.step(2)
    assert batch[0].hash == batch[-1].hash != batch[1].hash
    assert hashes(copy.deepcopy(batch)) == hashes(batch)


@pytest.mark.parametrize("act, message", [
    (lambda batch: volery.Batch([]), "one or more Worlds"),
    (lambda batch: volery.Batch("ring"), "one or more Worlds"),
    (lambda batch: volery.Batch([batch[0]] * 2), "twice"),
    (lambda batch: volery.Batch([batch[0], volery.World(dimensions=3)]), "all be in 2D"),
    (lambda batch: batch.step(-1), "steps"),
    (lambda batch: batch.reset([1, 2]), "2 seeds for 3 worlds"),
    (lambda batch: batch.reset([7, 8, -1]), "seed"),
    (lambda batch: batch.reset(where=[0, 1, 2]), "booleans"),
    (lambda batch: batch.measure("beauty"), "beauty"),
    (lambda batch: batch.add_forces(np.ones((20, 2))), r"\(3, 20, 2\), not \(20, 2\)"),
    (lambda batch: batch.add_forces(np.ones((3, 20, 2)) * [[[1]], [[1]], [[1e30]]]), "world 2, row 0"),
    (lambda batch: setattr(batch, "predator_velocities", [[[1, 0]], [[np.nan, 0]], [[1, 0]]]), "world 1"),
])
def test_bad_input_raises_and_changes_no_world(act, message):
    batch, untouched = volery.Batch(worlds()), volery.Batch(worlds())
    with pytest.raises(volery.InputError, match=message):
        act(batch)
    batch.step(2)
    untouched.step(2)
    assert hashes(batch) == hashes(untouched)


def test_a_failed_step_names_its_world():
    doomed = volery.World(count=5, timeline=[{"step": 4, "action": "erase_boids", "id": 99}])
    with pytest.raises(volery.InputError, match="world 3, at step 4: .*99"):
        volery.Batch([*worlds(), doomed]).step(10)


def test_threads_may_share_worlds_between_batches():
    shared, alone = worlds(), volery.Batch(worlds())
    steppers = [volery.Batch(shared), volery.Batch(shared[::-1]), *shared]
    with ThreadPoolExecutor(len(steppers)) as pool:
        list(pool.map(lambda stepper: [stepper.step() for _ in range(100)], steppers))
    alone.step(300)
    assert hashes(shared) == hashes(alone)


def test_ctrl_c_leaves_all_worlds_at_one_step():
    batch = volery.Batch(worlds())
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        batch.step(10**12)
    signal.signal(signal.SIGINT, before)
    batch.step()
    assert len({world.steps for world in batch}) == 1
