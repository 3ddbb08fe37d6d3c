"""volery analyze, against NumPy and against the flights that it measures."""
import json
import re

import numpy as np
import pytest
from school import as_csv, measure, swim

KEYS = ["count", "polarization", "rotation", "mean_speed", "nearest_neighbor"]


def assert_means(summary, places, keys=KEYS):
    frames = measure(places).values()
    assert summary["frames_used"] == len(frames)
    for key in keys:
        mean = np.nanmean([frame[key] for frame in frames])
        assert summary[key] == pytest.approx(mean, rel=1e-5), key


@pytest.mark.parametrize("dimensions", [2, 3])
def test_each_frame_matches_numpy(volery, dimensions):
    places = swim(dimensions)
    places[:, 0] = 5  # at rest throughout
    places[8:13, 1:] = places[8, 1:]  # all rest for a while
    places[::2, 3] = np.nan  # isolated detections, which have no velocity
    places[20, 2:] = places[30] = places[35, 1:] = np.nan  # a pair, nobody, and one alone
    summary = volery.json(
        "analyze", volery.write("t.csv", as_csv(places)),
        "--set", "vision.radius=15", "--measures", "m.csv")
    expected, rows = measure(places, 15), volery.rows("m.csv")
    assert [int(row["frame"]) for row in rows] == list(expected)
    for row in rows:
        for key, value in expected[int(row["frame"])].items():
            assert float(row[key] or "nan") == pytest.approx(value, abs=2e-5, nan_ok=True), key
    assert_means(summary, places)
    assert summary["frames_skipped"] == len(places) - len(expected)
    used = [frame for frame in expected if 0 < frame < len(places) - 1]
    strides = np.linalg.norm(places[2:] - places[:-2] + 0 * places[1:-1], axis=2)[np.array(used) - 1]
    assert summary["skipped"]["still"] == (strides == 0).sum()
    assert summary["skipped"]["no_velocity"] == sum(
        frame["count"] for frame in expected.values()) - (strides >= 0).sum()


@pytest.mark.parametrize("with_velocities", [False, True])
def test_resting_animals_count_for_speed_and_spacing(volery, with_velocities):
    rows = [(frame, animal, frame * (animal < 2), 10 * animal, int(animal < 2), 0)
            for frame in range(5) for animal in range(4)]
    lines = [("frame", "id", "x", "y", "vx", "vy"), *rows]
    volery.write("t.csv", "".join(",".join(map(str, line[:6 if with_velocities else 4])) + "\n"
                                  for line in lines))
    summary = volery.json("analyze", "t.csv")
    assert [summary[key] for key in ("count", "polarization", "mean_speed", "nearest_neighbor")] == (
        pytest.approx([4, 1, 0.5, 10]))


def test_a_pair_is_measured(volery):
    places = swim(animals=2, lost=0)
    assert_means(volery.json("analyze", volery.write("t.csv", as_csv(places))), places)


def test_an_animal_without_a_velocity_is_no_part_of_the_correlation(volery):
    places = swim(animals=30, lost=0)
    places[::2, 0] = np.nan
    places[:, 0] += 500
    asked = ["--measure", "correlation_length,flock_diameter"]
    volery.write("t.csv", as_csv(places))
    with_it = volery.json("analyze", "t.csv", *asked, "--correlation", "with.csv")
    without = volery.json("analyze", "t.csv", *asked, "--correlation", "without.csv", "--ids", "1-29")
    assert volery.read("with.csv") == volery.read("without.csv")
    assert with_it["correlation_length"] == without["correlation_length"] > 0
    assert with_it["flock_diameter"] > without["flock_diameter"] + 200


def test_no_radius_is_guessed(volery):
    volery.write("t.csv", as_csv(swim()))
    bare = volery.json("analyze", "t.csv", "--measure", "collisions")
    for key in "groups", "alone", "mean_neighbors", "collisions":
        assert bare[key] is bare[key + "_error"] is None
    linked = volery.json("analyze", "t.csv", "--set", "groups.link=1e4")
    assert (linked["groups"], linked["mean_neighbors"]) == (1, None)


def test_units_map_coordinates_and_huge_frame_numbers(volery):
    places = swim()
    volery.write("t.csv", as_csv(places + 5e6, first=10**15, stride=4))
    summary = volery.json("analyze", "t.csv", "--fps", 4, "--scale", 3,
                          "--measures", "m.csv")
    assert_means(summary, 3 * places)
    assert volery.rows("m.csv")[0]["frame"] == str(10**15)


@pytest.mark.parametrize("torus", [[], ["--torus", "2000x3000"]])
def test_short_gaps_are_filled_and_then_smoothed(volery, torus):
    places = swim(lost=0) - 20
    filled = places.copy()
    for step in 1, 2:
        filled[9 + step] = places[9] + (places[12] - places[9]) * step / 3
    places[10:12] = places[20:23, 4] = filled[20:23, 4] = np.nan
    smooth = filled.copy()
    for reach in 1, 2:
        for frame in range(reach, len(filled) - reach):
            mean = filled[frame - reach:frame + reach + 1].mean(0)
            smooth[frame] = np.where(np.isnan(mean), smooth[frame], mean)
    volery.write("t.csv", as_csv(places % [2000, 3000] if torus else places))
    summary = volery.json("analyze", "t.csv", "--fill", 2, "--smooth", 5,
                          *torus)
    assert summary["filled"] == 18
    assert_means(summary, smooth, [
        key for key in KEYS if not (torus and key == "rotation")])


FAR = {"dimensions": 3, "speed": {"max": 3.9}, "world": {"edges": "open"},
       "influences": [{"kind": "wind", "weight": 5}]}
SCENES = {
    "walls": {"obstacles": {"layout": "rocks"}},
    "torus": {"dimensions": 3, "world": {"edges": "wrap", "depth": 90}},
    "couzin": {"model": "couzin"},
    "vicsek": {"model": "vicsek"},
    "species": {"seed": 5, "variation": {"vision_radius": 0.5}, "species": [
        {"name": "a", "vision": {"radius": 150, "angle": 100}},
        {"name": "b"}]},
    "eaten": {"count": 6, "world": {"width": 90, "height": 90}, "predators": {
        "count": 3, "eat": True, "rest": 0, "catch_radius": 20}},
    "timeline": {"timeline": [
        {"step": 9, "action": "add_boids", "x": 99, "y": 99, "count": 9},
        {"step": 20, "key": "vision.radius", "value": "140", "over": 30},
        {"step": 70, "key": "world.edges", "value": "wrap"}]},
    "far": FAR,
}


@pytest.mark.parametrize("name", SCENES)
def test_a_flight_is_measured_as_it_measured_itself(volery, name):
    volery.write("s.json", json.dumps({"count": 40, **SCENES[name]}))
    extra = ["--measure", "correlation_length,anisotropy,collisions"]
    tables = ["measures", "correlation", "anisotropy"]
    volery.text("run", "s.json", "--steps", 2800 if name == "far" else 100,
                "--every", 7, "--tracks", "t.csv", *extra,
                *[f"--{table}=run-{table}.csv" for table in tables])
    volery.text("analyze", "t.csv", "--scene", "s.json", *extra,
                *[f"--{table}={table}.csv" for table in tables])
    for table in tables:
        flown = volery.read(f"run-{table}.csv").replace("step", "frame", 1)
        assert volery.read(f"{table}.csv").split() == flown.split()
    if name == "far":
        assert float(volery.rows("t.csv")[-1]["x"]) > 8192
    if name == "eaten":
        assert volery.rows("measures.csv")[-1]["count"] == "0"


def test_a_turn_is_ranked_as_in_the_flight(volery):
    volery.text("run", "spin-turn", "--steps", 3001, "--every", 50,
                "--tracks", "t.csv", "--turn-delay", "run.csv")
    volery.text("analyze", "t.csv", "--scene", "spin-turn",
                "--turn-delay", "turn.csv")
    assert volery.read("turn.csv") == volery.read("run.csv")
    assert len(volery.rows("turn.csv")) == 512


def test_names_stay_text(volery):
    names = ["=1+1", *"bcdefghi"]
    angles = np.tanh(np.arange(40)[:, None] / 2 - 8 - np.arange(9) / 2)
    places = np.stack([np.cos(angles), np.sin(angles)], 2).cumsum(0) + np.arange(18).reshape(9, 2)
    files = [volery.write(name, as_csv(places, names))
             for name in ("<script>&.csv", "=a,b.csv")]
    summary = volery.json("analyze", *files, "--turn-delay", "turn.csv",
                          "-o", "deep/report")
    assert [entry["file"] for entry in summary["files"]] == files
    rows = volery.rows("turn.csv")
    assert {row["file"] for row in rows} == {files[0], "'=a,b.csv"}
    assert {row["id"] for row in rows} == {"'=1+1", *names[1:]}
    page = volery.read("deep/report/report.html")
    assert "<script" not in page and "&#60;script&#62;&#38;.csv" in page
    assert page.count("<svg") == 22 and "nan" not in page


@pytest.mark.parametrize("arguments, words", [
    (["--smooth", 4], "odd"),
    (["--torus", "5x5x5"], "needs 2 sides"),
    (["--torus", "5"], "800x600"),
    (["--ids", "0"], "no frame has 2 animals"),
    (["--set", "dt=2"], "without --scene"),
    (["--scene", "flocking", "--set", "dimensions=3"], "in 2D"),
    (["--correlation", "t.csv"], "overwrite"),
    (["--scale", "1e12"], "frame 1: animal"),
])
def test_a_refusal_names_its_cause_and_writes_nothing(
        volery, arguments, words):
    volery.write("t.csv", as_csv(swim()))
    assert words in volery.refusal(
        "analyze", "t.csv", "--measures", "m.csv", "-o", "out", *arguments)
    assert volery.files() == ["t.csv"]


def test_empty_velocities_are_refused_with_the_way_round_them(volery):
    header, *rows = as_csv(swim()).splitlines()
    volery.write("t.csv", f"{header},vx,vy\n" + "".join(f"{row},NA,NA\n" for row in rows))
    assert "--columns vx=none" in volery.refusal("analyze", "t.csv")
    assert "polarization" in volery.text("analyze", "t.csv", "--columns", "vx=none")


@pytest.mark.parametrize("choice, frame, factor", [
    ([], 38, 1), (["--start-frame", 7, "--start-fps", 2], 7, 2)])
def test_a_flight_starts_from_a_frame(volery, choice, frame, factor):
    places = swim(lost=0)
    np.save(volery.folder / "t.npy", places)
    for name in volery.write("t.csv", as_csv(places)), "t.npy":
        volery.text("run", "--start", name, *choice, "--steps", 0,
                    "--set", "world.edges=open", "--tracks", "s.csv")
        state = [[float(row[key]) for key in ("x", "y", "vx", "vy")]
                 for row in volery.rows("s.csv")]
        velocity = factor * (places[frame + 1] - places[frame - 1]) / 2
        assert np.allclose(state, np.hstack([places[frame], velocity]))
    assert "from 0 to 39" in volery.refusal(
        "run", "--start", "t.csv", "--start-frame", 40)
    assert "--start" in volery.refusal("run", "--scale", 2)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_render_plays_every_frame(volery, dimensions):
    places = swim(dimensions, frames=7, lost=0)
    volery.write("t.csv", as_csv(places))
    volery.text("render", "t.csv", "-o", "f%d.svg", "--size", "80x60")
    pictures = {volery.read(name) for name in volery.files()[:-1]}
    assert len(pictures) == 7
    middle = volery.json("render", "t.csv", "-o", "a.png", "--size", "80x60")
    for key in KEYS:
        assert middle[key] == pytest.approx(measure(places)[3][key], abs=2e-5)


def test_the_notice_says_that_fps_leaves_given_speeds(volery):
    volery.write("t.csv", "frame,id,x,y,vx,vy\n" + "".join(
        f"{f},{a},{2 * f},{a},2,0\n" for f in range(3) for a in range(3)))
    result = volery.call("analyze", "t.csv", "--fps", 10, "--json")
    assert json.loads(result.stdout)["mean_speed"] == 2
    assert "speeds keep its unit" in result.stderr
    assert "time is in seconds" not in result.stderr


@pytest.mark.parametrize("name", ["report.html", "out.CSV"])
def test_no_folder_is_named_like_a_file(volery, name):
    volery.write("t.csv", as_csv(swim()))
    assert "name a folder" in volery.refusal("analyze", "t.csv", "-o", name)
    assert volery.files() == ["t.csv"]


@pytest.mark.parametrize("fps, told", [(32, True), (10, False)])
def test_a_frame_rate_that_overrules_the_files_times_is_told(volery, fps, told):
    volery.text("run", "--set", "dt=0.1", "--count", 5, "--steps", 4, "--tracks", "t.csv")
    notes = volery.call("analyze", "t.csv", "--fps", fps).stderr
    assert f"at {fps} frames a second" in notes
    assert ("not the 10 to a unit of the file's own times" in notes) == told


def test_a_long_list_of_columns_is_cut_between_names(volery):
    table = ",".join(f"measure_{i}" for i in range(40)) + "\n" + "1," * 39 + "1\n"
    refusal = volery.refusal("analyze", volery.write("t.csv", table))
    assert re.search(r'"measure_\d+", \.\.\.; name them', refusal)
