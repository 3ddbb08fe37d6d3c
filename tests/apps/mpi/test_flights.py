"""A divided flock has the hash, the measures and the files of one process."""
import base64
import json
import random
import zlib

import pytest
from assets import obj
from program import FULL, ROOT

OUTPUTS = ["--measures", "m.csv", "--tracks", "t.npy", "--save", "end.volery", "--every", 7,
           "--measure", "collisions"]

# The one-hash flights have every model and feature, in boxes that make slabs narrower than the vision.
LINES = (ROOT / "tests/determinism/flights.txt").read_text().splitlines()
FLIGHTS = {line.split()[0]: line.split()[3:] for line in LINES if line and line[0] != "#"}
QUICK = ("timeline_2d", "timeline_3d", "hunt_3d", "leaders_2d", "nearest_3d", "v_2d", "living_crowd_briefly",
         "terrain_3d", "shape_2d", "perch_3d")
CROWDED = "world.width=200 world.height=150 world.depth=90 count=60".split()

SCENES = {
    "vicsek": ["vicsek-bands", "--steps", 30],
    "couzin": ["couzin-torus", "--steps", 60],
    "spin": ["spin-turn", "--steps", 30],
    "drone": ["drones", "--steps", 60],
    "eaten": ["hunting", "--steps", 70, "--set", "predators.catch_radius=30", "--set", "predators.count=20"],
    "long in x": ["hunting", "--set", "world.width=3000", "--set", "world.edges=wrap", "--steps", 40],
    "empty ranks": ["--count", 2, "--steps", 40],
    "nobody": ["--count", 0, "--steps", 3],
    "one spot": ["--set", "start.layout=disk", "--set", "start.radius=0", "--count", 50, "--steps", 20],
    "far in open space": ["--set", "world.edges=open", "--set", "start.heading=aligned", "--count", 40,
                          "--set", "speed.max=300", "--steps", 140, "--set",
                          'timeline=[{"step": 50, "key": "speed.max", "value": 1}]'],
    "narrow view": ["--set", "neighbors.rule=nearest", "--set", "vision.angle=20", "--steps", 20],
}


def rank_counts(name):
    return (1, 2, 3, 4) if FULL else (2 + len(name) % 3,)


def compare(mpi, name, *arguments):
    whole = mpi.flight(0, *arguments)
    for ranks in rank_counts(name):
        assert mpi.flight(ranks, *arguments) == whole, f"on {ranks} ranks"
        mpi.same_files(ranks)
    return whole


@pytest.mark.parametrize("name", FLIGHTS if FULL else QUICK)
def test_every_feature_divides(mpi, name):
    settings = dict(setting.split("=", 1) for setting in CROWDED + FLIGHTS[name])
    words = [word for pair in settings.items() for word in ("--set", "=".join(pair))]
    compare(mpi, name, *words, "--steps", 10 if "crowd" in name else 200, *OUTPUTS)


@pytest.mark.parametrize("name", SCENES)
def test_scene_divides(mpi, name):
    compare(mpi, name, *SCENES[name], *OUTPUTS)


def test_a_mesh_from_a_file_divides_and_stays_in_the_checkpoint(mpi):
    mesh = mpi.folder / "box.obj"
    mesh.write_text(obj())
    obstacles = json.dumps([{"shape": "mesh", "file": str(mesh), "scale": 150, "hollow": True}])
    compare(mpi, "mesh", "--set", "dimensions=3", "--set", f"obstacles.list={obstacles}", "--count", 80,
            "--steps", 40, "--save", "half.volery")
    mesh.unlink()
    compare(mpi, "mesh", "half.volery", "--steps", 40)


@pytest.mark.parametrize("ending", ["csv", "xyz"])
def test_text_tracks_and_statistics_are_the_same(mpi, ending):
    whole = compare(mpi, ending, "hunting", "--set", "species=2", "--warmup", 5, "--steps", 30,
                    "--tracks", f"t.{ending}", "--threads", 2)
    assert whole["statistics"]["samples"] == 30


def test_start_file_with_scattered_ids_and_a_stray(mpi):
    dice = random.Random(1)
    rows = [f"{dice.randrange(4_000_000_000)},{dice.uniform(0, 300)},{dice.uniform(9e6, 9e6 + 300)},1,2"
            for _ in range(60)]
    (mpi.folder / "start.csv").write_text("\n".join(["id,x,y,vx,vy", *rows, "7,100,1e7,1,0"]))
    compare(mpi, "ids", "--start", "../start.csv", "--set", "world.edges=open", "--steps", 10, *OUTPUTS)


def test_many_pieces_and_migrants(mpi):
    compare(mpi, "many", "--count", 300_000, "--set", "world.width=20000", "--set", "world.height=15000",
            "--steps", 1, "--tracks", "t.npy", "--save", "end.volery")


def test_checkpoint_resumes_on_any_number_of_ranks(mpi):
    scene = mpi.folder / "scene.json"
    scene.write_text(json.dumps({"model": "drone", "count": 50, "predators": {"count": 1},
                                 "timeline": [{"step": 40, "key": "count", "value": 80, "over": 40}]}))
    unbroken = mpi.flight(0, scene, "--steps", 130)
    source = scene
    for ranks in (3, 0, 4, 1, 2):
        ending = mpi.flight(ranks, source, "--steps", 26, "--save", "on.volery")
        source = mpi.place(ranks) / "on.volery"
    assert ending == unbroken


def test_checkpoint_takes_settings(mpi):
    mpi.flight(0, "hunting", "--steps", 5, "--save", "../on.volery")
    compare(mpi, "set", "../on.volery", "--count", 300, "--set", "vision.radius=70", "--steps", 9, *OUTPUTS)


def test_link_is_flown_to_its_step(mpi):
    packer = zlib.compressobj(wbits=-15)
    letters = base64.urlsafe_b64encode(packer.compress(b'{"count": 90}') + packer.flush()).decode()
    assert compare(mpi, "link", f"volery.html#scene={letters}&step=7", "--steps", 3, *OUTPUTS)["step"] == 10


def test_long_narrow_world_is_cut_across(mpi):
    report = mpi.report(4, "run", "--count", 4000, "--set", "world.width=40000", "--set",
                        "world.height=100", "--steps", 2)
    assert 0 < report["halo_bytes"] < 0.1 * 4000 * 20


def test_boundaries_leave_each_rank_a_thin_halo(mpi):
    report = mpi.report(4, "run", "--count", 40_000, "--set", "world.width=20000", "--set",
                        "world.height=20000", "--set", "start.layout=disk", "--set", "start.radius=2500",
                        "--steps", 2)
    assert 0 < report["halo_bytes"] < 0.1 * 40_000 * 20
