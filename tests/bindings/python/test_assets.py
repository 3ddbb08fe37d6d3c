"""Meshes, height maps and point sets, from files and from arrays."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import volery
from assets import CUBE_POINTS, CUBE_TRIANGLES, decode, obj

FILE = "obstacles.list.0.file"
BOX = volery.Mesh(CUBE_POINTS, CUBE_TRIANGLES)


def scene(file, **more):
    return {"format": 2, "dimensions": 3, "count": 60, "world": {"width": 200, "height": 200, "depth": 200},
            "obstacles": {"list": [{"shape": "mesh", "file": file, "scale": 30, **more}]}}


def flown(world):
    world.step(20)
    return world.hash


@pytest.fixture
def box_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("box.obj").write_text(obj())
    return "box.obj"


def test_arrays_fly_as_their_file_does(box_file):
    flights = {flown(volery.World(scene(given))) for given in (BOX, box_file, Path(box_file))}
    assert flights == {flown(volery.World(scene(None), **{FILE: BOX}))}
    assert flights != {flown(volery.World(scene(BOX, scale=10)))}


def test_a_worlds_scene_and_its_pickle_hold_the_arrays():
    heights = np.random.default_rng(1).random((3, 4)).astype(np.float32)
    world = volery.World(scene(volery.HeightMap(heights), shape="terrain", scale=1, height=40))
    assert np.array_equal(decode(world.scene["assets"][world[FILE]]), heights)
    assert flown(volery.World(world.scene)) == flown(pickle.loads(pickle.dumps(world))) == flown(world)


def test_points_in_a_plane_get_a_z():
    world = volery.World(influences=[{"kind": "shape", "file": volery.PointSet([[1, 2], [3, 4.5]])}], count=2)
    assert decode(*world.scene["assets"].values()).tolist() == [[1, 2, 0], [3, 4.5, 0]]


def test_a_mesh_changes_in_flight_and_old_ones_are_let_go(box_file):
    world = volery.World(scene(box_file))
    world[FILE] = volery.Mesh(CUBE_POINTS / 2, CUBE_TRIANGLES)
    sizes = []
    for scale in (3, 4, 5, 6):
        mesh = volery.Mesh(CUBE_POINTS * scale / 8, CUBE_TRIANGLES)
        world.command("set", key=FILE, value=mesh)
        assert world[FILE] == mesh.name
        sizes.append(pickle.dumps(world).count(b"assets.mesh-"))
    assert max(sizes) == 3  # the first, the present one and the one before
    before = pickle.dumps(world)
    with pytest.raises(volery.InputError, match="absent.obj: cannot read"):
        world[FILE] = "absent.obj"
    assert pickle.dumps(world) == before


@pytest.mark.filterwarnings("ignore:.*still drifts")
def test_a_sweep_of_a_dict_finds_its_files_and_arrays(box_file):
    for given in (box_file, BOX):
        sweep = volery.sweep(scene(given), vary={"vision.radius": [50]}, warmup=0, steps=20, repeats=1)
        assert sweep.runs["hash"][0] == flown(volery.World(scene(BOX)))


@pytest.mark.parametrize("make, cause", [
    (lambda: volery.Mesh(CUBE_POINTS * np.nan, CUBE_TRIANGLES), "NaN"),
    (lambda: volery.Mesh(CUBE_POINTS, [[0, 1, -1]]), "from 0 to 7"),
    (lambda: volery.Mesh(CUBE_POINTS, [[0, 1, 2, 3]]), r"\(n, 3\)"),
    (lambda: volery.Mesh(CUBE_POINTS, np.zeros((0, 3))), "triangles, not 0"),
    (lambda: volery.HeightMap([1, 2, 3]), "rows, columns"),
    (lambda: volery.PointSet([["a", "b"]]), "real numbers")])
def test_bad_arrays_are_refused(make, cause):
    with pytest.raises(volery.InputError, match=cause):
        make()
