"""Resetting, snapshots, instances, and reading and setting single agents."""

import copy
import pickle

import numpy as np
import pytest
import volery

HUNT = {"count": 40, "predators_count": 2}


def flown(world, steps):
    world.step(steps)
    return world


def test_reset_starts_the_first_scene_again_with_any_seed(program):
    world = flown(volery.World("ring", count=40, seed=3), 10)
    world["vision.radius"] = 5
    world.command("add_boids", x=1, y=1)
    world.add_forces(np.ones((41, 2)))
    for given, seed in [(None, 3), (np.int64(8), 8), (None, 8)]:
        world.reset(given)
        expected = program("run", "ring", "--count", 40, "--seed", seed, "--steps", 5)["hash"]
        assert flown(world, 5).hash == expected
    resumed = pickle.loads(pickle.dumps(world))
    resumed.reset()
    assert (resumed.steps, flown(resumed, 5).hash) == (0, world.hash)


def test_setting_agents_flies_as_the_timeline():
    world = flown(volery.World(**HUNT), 3)
    first, second = world.predator_ids.tolist()
    world.set_boid(7, position=(10, 20))
    world.set_boid(np.int64(8), velocity=np.array([0.5, -1]))
    world.predator_velocities = [[1, 0], [0, -2]]
    world.set_predator(second, position=[300, 200])
    assert world.positions[7].tolist() == [10, 20] and world.velocities[8].tolist() == [0.5, -1]
    assert world.predator_positions[1].tolist() == [300, 200]
    timeline = [{"step": 3, "action": action, **arguments} for action, arguments in [
        ("set_boid", {"id": 7, "x": 10, "y": 20}), ("set_boid", {"id": 8, "vx": 0.5, "vy": -1}),
        ("set_predator", {"id": first, "vx": 1, "vy": 0}),
        ("set_predator", {"id": second, "x": 300, "y": 200, "vx": 0, "vy": -2})]]
    assert flown(world, 5).hash == flown(volery.World(**HUNT, timeline=timeline), 8).hash


def test_a_blind_predator_goes_where_it_is_sent():
    world = volery.World(**HUNT, dimensions=3, world_edges="open", predators_vision=0, predators_speed=2)
    world.predator_positions = [[0, 0, 0], [5, 5, 5]]
    world.predator_velocities = [[0, 0, 9], [-0.3, 0.4, 0]]
    assert flown(world, 10).predator_positions == pytest.approx(np.array([[0, 0, 20], [-7, 21, 5]]), abs=1e-3)


def test_snapshots_restore_in_any_order_while_others_are_reused():
    world, kept = volery.World(**HUNT), []
    for _ in range(4):
        world.snapshot()  # dropped at once, so the next one takes its memory
        kept.append((world.snapshot(), world.hash, flown(copy.copy(world), 3).hash))
        world.command("add_boids", x=9, y=9, count=30)
        world["vision.radius"] += 1
        world.step(2)
    for snapshot, then, later in (kept[1], kept[3], kept[0], kept[1]):
        world.restore(snapshot)
        assert (world.hash, flown(world, 3).hash) == (then, later)


def test_a_snapshot_belongs_to_one_flight_of_one_world():
    world = volery.World(count=5)
    snapshot = world.snapshot()
    with pytest.raises(volery.InputError, match="this same world"):
        copy.copy(world).restore(snapshot)
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(snapshot)
    world.reset()
    with pytest.raises(volery.InputError, match="last reset"):
        world.restore(snapshot)
    del snapshot
    world.restore(world.snapshot())
    assert world.steps == 0


def test_instances_put_the_nose_along_the_velocity_in_id_order():
    world = flown(volery.World(**HUNT, dimensions=3, world_edges="open"), 5)
    before, phases = world.positions, world.instances().phases
    now = flown(world, 1).instances(scale=2)
    headings = world.velocities / np.linalg.norm(world.velocities, axis=1, keepdims=True)
    assert (now.matrices @ [1, 0, 0, 1])[:, :3] == pytest.approx(world.positions + 2 * headings, abs=2e-3)
    assert np.linalg.norm(now.rotations, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.all((0 < (now.phases - phases) % 1) & ((now.phases - phases) % 1 < 0.2))
    assert world.instances(0.5).positions == pytest.approx((before + world.positions) / 2, abs=1e-3)
    assert world.instances(of="predators").positions == pytest.approx(world.predator_positions, abs=1e-3)
    assert volery.World(count=0).instances().matrices.shape == (0, 4, 4)


def test_behaviors_say_who_is_perched():
    ledge = {"shape": "box", "x": 400, "y": 100, "width": 600, "height": 20}
    world = volery.World(count=20, obstacles_list=[ledge], perch_share=0.5, start_perched=True)
    at_rest = ~world.velocities.any(axis=1)
    assert 0 < at_rest.sum() < 20 and np.array_equal(world.behaviors == 2, at_rest)
    assert np.array_equal(world.instances().behaviors, world.behaviors)


@pytest.mark.parametrize("act, message", [
    (lambda world: world.reset(-1), "seed"),
    (lambda world: world.reset(1.5), "seed"),
    (lambda world: world.restore(b"checkpoint"), "snapshot"),
    (lambda world: world.set_boid(99, position=(1, 1)), "no boid with the id 99"),
    (lambda world: world.set_predator(0, position=(1, 1)), "no predator with the id 0"),
    (lambda world: world.set_boid(1, position=(1, 1, 1)), r"position must have the shape \(2,\)"),
    (lambda world: world.set_boid(1, position=(1, 1), velocity=(np.nan, 0)), "vx"),
    (lambda world: setattr(world, "predator_velocities", [[1, 0]]), r"\(2, 2\), not \(1, 2\)"),
    (lambda world: setattr(world, "predator_positions", [[1, 0], [0, np.inf]]), "row 1: .* predator 41"),
    (lambda world: world.instances(np.nan), "fraction"),
    (lambda world: world.instances(of="fish"), "boids, predators, leaders"),
])
def test_bad_input_raises_and_changes_nothing(act, message):
    world = flown(volery.World(**HUNT), 1)
    with pytest.raises(volery.InputError, match=message):
        act(world)
    assert flown(world, 2).hash == flown(volery.World(**HUNT), 3).hash
