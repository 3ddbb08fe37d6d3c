"""Khronos's validator accepts the .glb, and playing it as glTF prescribes gives the CSV's flight."""
import json
import struct
import subprocess

import numpy as np
import pytest

from flights import FPS, HERE, SIDE, run, same_floats


class Animation:
    def __init__(self, path):
        data = path.read_bytes()
        length, = struct.unpack_from("<I", data, 12)
        self.gltf = json.loads(data[20:20 + length])
        self.buffer = data[28 + length:]
        self.birds = {node["extras"]["id"]: node for node in self.gltf["nodes"] if "mesh" in node}
        for animation in self.gltf.get("animations", []):
            for channel in animation["channels"]:
                sampler, target = animation["samplers"][channel["sampler"]], channel["target"]
                assert sampler["interpolation"] == ("STEP" if target["path"] == "scale" else "LINEAR")
                times = self.floats(sampler["input"])[:, 0]
                self.gltf["nodes"][target["node"]][target["path"] + " keys"] = (
                    times, self.floats(sampler["output"]).reshape(len(times), -1))

    def floats(self, index):
        accessor = self.gltf["accessors"][index]
        width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        start = self.gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor["byteOffset"]
        return np.frombuffer(self.buffer, "<f4", accessor["count"] * width, start).reshape(-1, width)

    def play(self, id, channel, frames):
        bird, times = self.birds[id], np.float32(np.asarray(frames) / FPS)
        keys, values = bird.get(channel + " keys", ([0], np.array([bird[channel]])))
        if channel == "scale":
            return values[np.searchsorted(keys, times, side="right") - 1]
        return np.stack([np.interp(times, keys, part) for part in values.T], axis=-1)


def turn(rotations, vector):
    across = 2 * np.cross(rotations[..., :3], vector)
    return vector + rotations[..., 3:] * across + np.cross(rotations[..., :3], across)


def test_the_validator_finds_nothing_but_a_planted_fault(flights, tmp_path):
    paths = [flight.write(".glb") for flight in flights.values()]
    spoiled = tmp_path / "spoiled.glb"
    spoiled.write_bytes(paths[0].read_bytes()[:-4] + struct.pack("<f", float("nan")))
    printed = subprocess.run(["node", f"{HERE}/validate.mjs", *paths, spoiled], check=True,
                             stdout=subprocess.PIPE)
    *reports, planted = json.loads(printed.stdout)
    assert [note for report in reports for note in report if note["code"] != "NODE_EMPTY"] == []
    assert "ACCESSOR_INVALID_FLOAT" in [note["code"] for note in planted]


def test_each_frame_shows_the_living_where_they_are(flight):
    animation = Animation(flight.write(".glb"))
    assert set(animation.birds) == {id for frame in flight.frames for id in frame.ids}
    for id, bird in animation.birds.items():
        positions, rotations, scales = (animation.play(id, channel, range(len(flight.frames)))
                                        for channel in ("translation", "rotation", "scale"))
        headings = turn(rotations, [1, 0, 0])
        assert (scales[:, 0] > 0).tolist() == [id in frame.ids for frame in flight.frames]
        for index in np.flatnonzero(scales[:, 0]):
            frame = flight.frames[index]
            row = frame.ids.index(id)
            same_floats(positions[index], frame.positions[row])
            assert np.abs(headings[index] - frame.headings[row]).max() < 1e-5
            assert bird["extras"]["species"] == frame.species[row]
            assert animation.gltf["meshes"][bird["mesh"]]["name"] == frame.species[row]


@pytest.mark.parametrize("name", ["flat", "deep"])
def test_between_frames_no_bird_streaks_or_spins(flights, name):
    flight = flights[name]
    animation = Animation(flight.write(".glb"))
    instants = np.arange(0, len(flight.frames) - 1, 0.03)
    for id, bird in animation.birds.items():
        shown = animation.play(id, "scale", instants)[:, 0] > 0
        moves = np.linalg.norm(np.diff(animation.play(id, "translation", instants), axis=0), axis=1)
        assert moves[shown[1:] & shown[:-1]].max() < 0.03 * SIDE / 8
        _, rotations = bird.get("rotation keys", (None, np.ones((1, 4))))
        assert (np.sum(rotations[1:] * rotations[:-1], axis=1) >= 0).all()


def test_a_long_way_between_frames_is_not_taken_for_a_wrap(tmp_path):
    (tmp_path / "start.csv").write_text("x,y,vx,vy\n10,300,3,0\n")
    run("--start", "start.csv", "--set", "world.edges=wrap", "--set", "steering.wander=0", "--steps", 400,
        "--every", 200, "--fps", FPS, "--tracks", "a.glb", cwd=tmp_path, check=True)
    animation = Animation(tmp_path / "a.glb")
    assert (animation.play(0, "scale", [0.5, 1.5])[:, 0] > 0).tolist() == [True, False]
    np.testing.assert_allclose(animation.play(0, "translation", [0.5, 1.2])[:, 0], [310, 730], atol=0.1)


def test_a_bird_does_not_flip_in_a_vertical_loop(tmp_path):
    (tmp_path / "start.csv").write_text("x,y,z,vx,vy,vz\n400,240,300,3,0,0\n")
    run("--start", "start.csv", "--set", "dimensions=3", "--set", "steering.wander=0", "--steps", 400,
        "--set", 'influences=[{"x": 400, "y": 300, "z": 300, "radius": 1000}]', "--fps", FPS,
        "--tracks", "a.glb", cwd=tmp_path, check=True)
    rotations = Animation(tmp_path / "a.glb").play(0, "rotation", range(401))
    headings, backs = turn(rotations, [1, 0, 0]), turn(rotations, [0, 1, 0])
    assert np.abs(headings[:, 2]).max() < 1e-3
    assert headings[:, 1].max() > 0.99 and headings[:, 0].min() < -0.99
    assert backs[0, 1] > 0.99 and np.sum(backs[1:] * backs[:-1], axis=1).min() > np.cos(np.radians(20))


def test_a_perched_bird_does_not_flap(tmp_path):
    run("roost", "--count", 3, "--steps", 1, "--fps", FPS, "--tracks", "a.glb", cwd=tmp_path, check=True)
    animation = Animation(tmp_path / "a.glb")
    names = animation.gltf["meshes"][0]["extras"]["targetNames"]
    weights = dict(zip(names, animation.play(0, "weights", [0])[0]))
    assert (weights["perched"], weights["wings_up"], weights["wings_down"]) == (1, 0, 0)


def test_wings_beat_with_the_phase_that_the_file_carries(tmp_path):
    (tmp_path / "start.csv").write_text("x,y,vx,vy\n10,300,3,0\n10,100,3,0\n")
    run("--start", "start.csv", "--set", "world.edges=wrap", "--steps", 48, "--fps", FPS, "--tracks", "a.glb",
        cwd=tmp_path, check=True)
    animation = Animation(tmp_path / "a.glb")
    mesh, = animation.gltf["meshes"]
    names = mesh["extras"]["targetNames"]
    first, second = (dict(zip(names, animation.play(id, "weights", range(49)).T)) for id in (0, 1))
    np.testing.assert_allclose(np.diff(first["phase"]) % 1, 1 / 16, rtol=0.11)
    np.testing.assert_allclose(first["wings_up"] - first["wings_down"], np.sin(2 * np.pi * first["phase"]),
                               atol=1e-5)
    assert abs(first["phase"][0] - second["phase"][0]) > 0.2
    assert not any(first[name].any() for name in ("landing", "perched", "taking_off"))
    lifts = {name: animation.floats(target["POSITION"])[:, 1].sum()
             for name, target in zip(names, mesh["primitives"][0]["targets"])}
    assert lifts["wings_down"] < lifts["phase"] == 0 < lifts["wings_up"]
