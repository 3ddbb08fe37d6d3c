"""Boids, neighbours and forces as arrays, held against plain NumPy."""

import gc
import pickle

import numpy as np
import pytest
import volery


@pytest.mark.parametrize("edges", ["turn", "open"])
def test_arrays_are_the_tracks_of_the_command_line(program, edges):
    world = volery.World(count=70, dimensions=3, world_edges=edges)
    world.step(10)
    program("run", "--count", 70, "--set", "dimensions=3", "--set", f"world.edges={edges}", "--steps", 10,
            "--tracks", "tracks.csv")
    rows = np.loadtxt("tracks.csv", delimiter=",", skiprows=1)[-70:]
    np.testing.assert_allclose(np.c_[world.ids, world.species, world.positions, world.velocities],
                               rows[:, 2:], rtol=1e-6, atol=1e-4)


def test_arrays_outlive_their_world_and_refuse_writes():
    world = volery.World(count=100)
    positions = world.positions
    kept = positions.copy()
    world["count"] = 5000
    world.step()
    del world
    gc.collect()
    assert positions.flags.owndata and np.array_equal(positions, kept)
    with pytest.raises(ValueError, match="read-only"):
        positions[0] = 1


def test_writing_keeps_ids_and_species():
    world, untouched = volery.World("two-species"), volery.World("two-species")
    for each in (world, untouched):
        each.command("erase_boids", id=3)
        each.step(5)
    world.positions = np.asfortranarray(world.positions)
    world.velocities = -world.velocities
    assert np.array_equal(world.velocities, -untouched.velocities)
    world.velocities = -world.velocities
    world.step(5)
    untouched.step(5)
    assert world.hash == untouched.hash and world.species.any()


MODELS = ["proportional", "reynolds", "unit", "blend", "vicsek", "couzin", "spin", "strombom", "drone",
          "burst_coast"]
WORLDS = [{"model": model} for model in MODELS] + [
    {"scene": name} for name in ("hunting", "two-species", "spin-turn")] + [
    {"steering.reaction_time": 5, "obstacles.count": 9}, {"world.edges": "open", "dimensions": 3}]


def pushed_twins(**settings):
    twins = volery.World(**settings), volery.World(**settings)
    for world in twins:
        world.step(12)
        world.add_forces(np.random.default_rng(1).normal(size=world.positions.shape))
    return twins


def assert_same_flight(one, other):
    assert one.hash == other.hash and pickle.dumps(one) == pickle.dumps(other)
    one.step(10)
    other.step(10)
    assert one.hash == other.hash


def test_every_model_is_tried():
    assert sorted(volery.parameters()["model"]["choices"]) == sorted(MODELS)


@pytest.mark.parametrize("settings", WORLDS, ids=str)
def test_assigning_an_array_to_itself_changes_nothing(settings):
    world, untouched = pushed_twins(**settings)
    world.positions = world.positions
    world.velocities = world.velocities
    assert_same_flight(world, untouched)


@pytest.mark.parametrize("settings", [each for each in WORLDS if "obstacles.count" not in each], ids=str)
def test_assigning_and_assigning_back_keeps_all_else(settings):
    world, untouched = pushed_twins(**settings)
    positions, velocities = world.positions, world.velocities
    world.positions = positions[::-1]
    assert np.array_equal(world.positions, positions[::-1]) and np.array_equal(world.velocities, velocities)
    world.velocities = -velocities
    assert np.array_equal(world.positions, positions[::-1]) and np.array_equal(world.velocities, -velocities)
    assert world.hash != untouched.hash
    world.positions, world.velocities = positions, velocities
    assert_same_flight(world, untouched)


def test_assigned_positions_are_wrapped_followed_or_refused():
    torus = volery.World(count=2, world_edges="wrap", world_width=100)
    torus.positions = [[-1, 5], [103, 5]]
    assert torus.positions.tolist() == [[99, 5], [3, 5]]
    assert torus.measure()["nearest_neighbor"] == 4

    far = volery.World(count=2, world_edges="open")
    far.positions = [[1e12 + 0.25, 0], [1e12 + 1, 0]]
    assert far.positions.tolist() == [[1e12 + 0.25, 0], [1e12 + 1, 0]]
    far.step(3)
    before = far.hash
    far.positions = far.positions
    assert far.hash == before

    walled, untouched = pushed_twins(count=50)
    positions = walled.positions[::-1].copy()
    positions[17, 1] = -1
    with pytest.raises(volery.InputError, match="row 17: y is -1, outside the walls"):
        walled.positions = positions
    assert_same_flight(walled, untouched)


def test_far_boids_keep_their_place_in_open_space():
    world = volery.World(world_edges="open")
    world.place([[1e9 + 0.25, 0], [1e9 + 1, 0]], [[1, 0], [0, 1]], ids=[8, 2])
    assert world.positions.tolist() == [[1e9 + 1, 0], [1e9 + 0.25, 0]]
    assert world.neighbors(1).offset.tolist() == [[-0.75, 0], [0.75, 0]]


@pytest.mark.parametrize("count, dimensions, radius", [(0, 2, 9), (1, 2, 9), (200, 2, 15), (200, 3, 30),
                                                       (600, 2, 1000)])
def test_neighbors_are_all_pairs_on_a_torus(count, dimensions, radius):
    world = volery.World(count=count, dimensions=dimensions, world_edges="wrap",
                         world={"width": 256, "height": 256, "depth": 256})
    world.step(3)
    offsets = (world.positions[None] - world.positions[:, None] + 128) % 256 - 128
    distances = np.linalg.norm(offsets, axis=2)
    linked = (distances < radius) & ~np.eye(count, dtype=bool)
    near = world.neighbors(radius)
    assert np.array_equal([near.boid, near.other], np.nonzero(linked))
    np.testing.assert_allclose(near.offset, offsets[linked], atol=1e-4)
    np.testing.assert_allclose(near.sum(near.distance), (distances * linked).sum(1), rtol=1e-5)
    means = (offsets * linked[..., None]).sum(1) / np.maximum(linked.sum(1), 1)[:, None]
    np.testing.assert_allclose(near.mean(near.offset), means, atol=1e-4)


def test_force_reaches_its_own_boid_only():
    pushed, left = volery.World(count=100), volery.World(count=100)
    forces = np.zeros((100, 2))
    forces[17] = 1, -1
    for world in (pushed, left):
        world.step(5)
    pushed.add_forces(forces)
    for world in (pushed, left):
        world.step()
    change = pushed.velocities - left.velocities
    assert np.flatnonzero(change.any(1)).tolist() == [17] and change[17] @ forces[17] > 0


def test_any_array_is_measured():
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    ring = np.c_[np.cos(angles), np.sin(angles)]
    mill = volery.measure(1000 * ring - 5000, ring[:, ::-1] * [-1, 1])
    assert (mill["count"], mill["state"]) == (40, "milling")
    assert mill["nearest_neighbor"] == pytest.approx(2000 * np.sin(np.pi / 40), rel=1e-4)
    assert volery.measure([[0, 0, 0], [0, 0, 2]], [[0, 0, 1]] * 2)["polarization"] == pytest.approx(1)
    assert volery.measure(np.empty((0, 2)), np.empty((0, 2)))["polarization"] is None
    torus = volery.measure([[1, 5], [99, 5]], [[1, 0]] * 2, world_edges="wrap", world_width=100)
    assert torus["nearest_neighbor"] == pytest.approx(2)


def test_arrays_with_their_scene_measure_as_their_world():
    world = volery.World("vicsek-order")
    world.step(10)
    measures = volery.measure(world.positions, world.velocities, scene=world.scene)
    assert measures.items() < world.measure().items()


OPTIONAL = ("collisions", "flock_diameter", "correlation_length", "anisotropy")


@pytest.mark.parametrize("dimensions, offset, given, for_analyze", [
    (2, 0, {}, None),
    (2, 0, {"vision_radius": 300}, None),
    (3, 0, {"vision_radius": 300, "vision_angle": 200, "collisions_radius": 90}, None),
    (2, 5e6, {"groups_link": 80, "groups_min_size": 4}, None),
    (2, -2000, {"scene": "flocking"}, None),
    (2, 0, {"scene": {"obstacles.count": 30, "variation.vision_radius": 0.3}, "vision_radius": 200}, None),
    (2, 0, {"world_edges": "wrap", "world_width": 1000, "world_height": 1000}, {"torus": (1000, 1000)}),
    (2, 0, {"world": {"edges": "wrap", "width": 1000, "height": 1000}, "vision_radius": 300},
     {"torus": (1000, 1000), "vision_radius": 300}),
], ids=str)
def test_measure_agrees_with_analyze(dimensions, offset, given, for_analyze):
    dice = np.random.default_rng(2)
    positions = offset + dice.uniform(0, 1000, (40, dimensions))
    velocities = dice.normal(1, 3, (40, dimensions))
    positions[3, 1] = velocities[8, 1] = np.nan
    axes = "xyz"[:dimensions]
    np.savetxt("frame.csv", np.c_[np.zeros(40), np.arange(40), positions, velocities], "%.17g", ",",
               header=",".join(["frame", "id", *axes, *("v" + axis for axis in axes)]), comments="")
    analysis = volery.analyze("frame.csv", measure=OPTIONAL, **(for_analyze or given))
    expected = {name: None if column[0] != column[0] else column[0]
                for name, column in analysis.measures.items() if name not in ("frame", "time")}
    assert volery.measure(positions, velocities, *OPTIONAL, **given) == expected
    assert expected["count"] == 39
    known = np.delete(velocities, [3, 8], axis=0)
    assert expected["mean_speed"] == pytest.approx(np.linalg.norm(known, axis=1).mean())


def test_measure_counts_neighbors_all_round_and_guesses_no_radius():
    positions = np.random.default_rng(3).uniform(0, 1000, (50, 2))
    pairs = np.linalg.norm(positions[None] - positions[:, None], axis=2) < 300
    measures = volery.measure(positions, np.ones((50, 2)), vision_radius=300)
    assert measures["mean_neighbors"] == pytest.approx((pairs.sum() - 50) / 50)
    assert volery.measure(positions, np.ones((50, 2)))["mean_neighbors"] is None


@pytest.mark.parametrize("animals, frames", [(5, 200), (200, 12), (30, 30)])
def test_array_of_animals_by_frames_is_refused_with_advice_that_works(animals, frames):
    world = volery.World(count=animals)
    tracks = np.array([(world.step(), world.positions)[1] for _ in range(frames)])
    tracks[3, 2] = np.nan
    with pytest.raises(volery.InputError, match=f"looks like {animals} animals x {frames} frames"):
        volery.analyze(tracks.transpose(1, 0, 2))
    assert volery.analyze(tracks).summary["animals"] == animals
    assert volery.analyze(tracks.transpose(1, 0, 2), layout="npy").summary["animals"] == frames
