"""volery fit, on small flocks whose parameters are known."""
import json
import re
import shutil
import signal
import time

import numpy as np
import pytest
from program import FULL, Program

SCENE = {"format": 2, "model": "couzin", "dimensions": 2, "count": 10, "alignment.radius": 4}
TRUTH = {"speed.max": 2.5, "steering.max_turn": 60}
FREE = ["--free", "speed.max=1:4", "--free", "steering.max_turn=20:150"]
FIT = ["fit", "t.csv", "--fps", 10, "--flights", 500, "--walls", "none"]
USUAL = [*FIT, "--scene", "s.json", *FREE]
RESULTS = ("fit.json", "scene.json", "report.html")


def write_tracks(volery, places, name="t.csv"):
    rows = [f"{frame},{animal},{','.join(map(str, places[frame, animal]))}"
            for frame, animal in np.argwhere(~np.isnan(places[..., 0]))]
    volery.write(name, "\n".join(["frame,id," + ",".join("xyz"[:places.shape[2]]), *rows]))


def record(volery, steps=50, **settings):
    volery.write("s.json", json.dumps(SCENE))
    volery.text("run", "s.json", *(f"--set={key}={value}" for key, value in {**TRUTH, **settings}.items()),
                "--seed", 9, "--steps", steps, "--tracks", "t.npy")
    places = np.load(volery.folder / "t.npy").astype(float)
    write_tracks(volery, places)
    return places


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    volery = Program(tmp_path_factory.mktemp("fitted"))
    record(volery)
    return volery, volery.json(*USUAL, "--threads", 2, "-o", "fit")


def expect_truth(fit):
    """Within twice the interval's reach, which a right fit misses once in a thousand."""
    for key, truth in TRUTH.items():
        estimate = fit["parameters"][key]
        assert estimate["low"] <= estimate["value"] <= estimate["high"]
        assert abs(estimate["value"] - truth) <= estimate["high"] - estimate["low"] < 0.5 * truth, key
        assert (estimate["determined"], estimate["edge"]) == (True, None)
    assert fit["misfits"] == []


def test_hidden_parameters_are_found_and_checked_on_statistics_that_were_not_fitted(fitted):
    volery, fit = fitted
    expect_truth(fit)
    assert json.loads(volery.read("fit/fit.json")) == fit
    assert not fit["statistics"]["elongation"]["fitted"] and fit["statistics"]["turning_rate"]["fitted"]
    analyzed = volery.json("analyze", "t.csv", "--fps", 10)
    for key in "speed_cv", "turning_rate", "persistence_16", "mean_speed":
        assert fit["statistics"][key]["observed"] == pytest.approx(analyzed[key])


def test_the_fitted_scene_flies_and_the_report_shows_it_beside_the_animals(fitted):
    volery, fit = fitted
    speed = volery.json("run", "fit/scene.json", "--steps", 5)["mean_speed"]
    assert speed == pytest.approx(fit["parameters"]["speed.max"]["value"], rel=1e-5)
    page = volery.read("fit/report.html")
    assert "couzin matches all" in page and "<script" not in page
    for title in "Turning", "Speeding", "Spacing":
        card = page.split(f"<h3>{title}</h3>")[1].split("</section>")[0]
        assert re.findall(r"</i>(.*?)</figcaption>", card) == ["t.csv", "couzin"]


def test_a_killed_fit_goes_on_to_the_same_files_on_other_threads_and_instructions(fitted):
    volery, _ = fitted
    with volery.start(*USUAL, "--threads", 1, "--simd", "scalar", "-o", "killed") as process:
        while process.poll() is None and len(list(volery.folder.glob("killed/flights/*"))) < 2:
            time.sleep(0.002)
        process.send_signal(signal.SIGKILL)
    again = volery.call(*USUAL, "--threads", 3, "-o", "killed")
    assert again.returncode == 0 and "flights had been flown before" in again.stderr
    for name in RESULTS:
        assert volery.read(f"killed/{name}") == volery.read(f"fit/{name}")


def test_another_recording_does_not_take_the_flights_of_the_last(fitted, volery):
    shutil.copytree(fitted[0].folder / "fit", volery.folder / "fit")
    record(volery, **{"speed.max": 3.2})
    assert volery.json(*USUAL, "-o", "fit")["parameters"]["speed.max"]["value"] == pytest.approx(3.2, 0.01)


def test_noise_gaps_and_smoothing_are_imitated(volery):
    places, random = record(volery, 80), np.random.default_rng(1)
    places += random.normal(0, 0.02, places.shape)
    places[random.random(places.shape[:2]) < 0.08] = np.nan
    write_tracks(volery, places)
    fit = volery.json(*FIT, "--scene", "s.json", "--set", "steering.max_turn=60", *FREE[:2], "--fill", 2,
                      "--smooth", 3, "-o", "fit")
    assert fit["tracking_noise"]["value"] == pytest.approx(0.02, rel=0.2)
    assert fit["parameters"]["speed.max"]["value"] == pytest.approx(2.5, rel=0.02)
    assert fit["misfits"] == []


def test_an_estimate_at_an_edge_and_one_that_the_data_cannot_determine_are_named(volery):
    record(volery)
    text = volery.text(*FIT, "--scene", "s.json", "--set", "steering.max_turn=60",
                       "--free", "speed.max=2.6:4", "--free", "vision.radius=100:200", "-o", "fit")
    assert re.search("speed.max .* at the low edge of its range", text)
    assert re.search("vision.radius .* undetermined", text)
    parameters = json.loads(volery.read("fit/fit.json"))["parameters"]
    assert (parameters["speed.max"]["edge"], parameters["vision.radius"]["determined"]) == ("low", False)


def test_models_are_scaled_to_the_recording_and_ranked_and_the_wrong_one_is_reported(volery):
    volery.text("run", "--set=model=burst_coast", "--set=world.edges=open", "--count", 10, "--steps", 80,
                "--tracks", "t.npy")
    write_tracks(volery, 40 * np.load(volery.folder / "t.npy").astype(float) + 1000)
    fit = volery.json(*FIT, "--model", "vicsek,burst_coast", "-o", "fit")
    right, wrong = fit["models"]
    assert (fit["model"], right["model"], wrong["model"]) == ("burst_coast", "burst_coast", "vicsek")
    assert "speed_cv" in wrong["misfits"] and "speed_cv" not in right["misfits"]
    assert "vicsek does not move like these animals" in volery.read("fit/report.html")
    assert json.loads(volery.read("fit/scene-vicsek.json"))["model"] == "vicsek"


@pytest.mark.parametrize("options, cause", [
    ("--frames 0-20", "at least 30 frames, and there are 21"),
    ("--ids 3", "2 animals"),
    ("--free speed.max=3:3", "the range is empty"),
    ("--free speed.max=3:2", "the range is empty"),
    ("--free speed.max=3", "expected KEY=LOW:HIGH"),
    ("--free speed.max=1:nan", "HIGH must be a number"),
    ("--free speed.max=-2:3", "speed.max"),
    ("--free sped.max=1:3", "speed.max"),
    ("--free world.edges=0:1", "only a number"),
    ("--free count=3:9", "cannot be fitted"),
    ("--free spin.friction=1:2", "has no effect"),
    ("--free fear.weight=1:2", "no effect"),
    ("--free groups.link=1:2", "no effect"),
    ("--free render.size=1:2", "--free"),
    ("--free speed.max=1:2 --free speed.max=2:3", "given twice"),
    ("--free speed.max=1:2 --set speed.max=2", "both --set and --free"),
    ("--free separation.radius=20:30", "hardly any scene in these ranges is valid"),
    ("--model cousin", "couzin"),
    ("--set count=5", "as many boids as there are animals")])
def test_bad_input_is_refused_before_the_first_flight(fitted, options, cause):
    volery, _ = fitted
    assert cause in volery.refusal(*FIT, "--scene", "s.json", *options.split(), "-o", "refused")
    assert "refused" not in volery.files()


def test_a_users_files_are_not_replaced(volery):
    record(volery)
    (volery.folder / "mine").mkdir()
    volery.write("mine/scene.json", "{}")
    assert "is not from a fit" in volery.refusal(*USUAL, "-o", "mine")
    assert "is a file" in volery.refusal(*USUAL, "-o", "t.csv")
    assert volery.read("mine/scene.json") == "{}"


def test_a_users_scene_beside_an_earlier_fit_is_not_replaced(fitted, volery):
    record(volery)
    (volery.folder / "mine").mkdir()
    volery.write("mine/fit.json", json.dumps(fitted[1], indent=2))
    volery.write("mine/scene-vicsek.json", "{}")
    message = volery.refusal(*FIT, "--model", "couzin,vicsek", "-o", "mine")
    assert "scene-vicsek.json is not from a fit" in message


def test_walls_that_would_displace_an_obstacle_are_refused(volery):
    record(volery)
    message = volery.refusal("fit", "t.csv", "--fps", 10, "--scene", "s.json", "--walls", "box",
                             "--set", "obstacles.list.0.radius=1", "-o", "refused")
    assert "obstacles.list would be displaced" in message


@pytest.mark.skipif(not FULL, reason="slow")
@pytest.mark.parametrize("settings", ({"dimensions": 3}, {"world.edges": "wrap", "world.width": 12,
                                                          "world.height": 12, "world.depth": 12}))
def test_space_and_a_torus_are_fitted(volery, settings):
    record(volery, 100, **settings)
    options = [f"--set={key}={value}" for key, value in settings.items()]
    expect_truth(volery.json(*USUAL, *options, "-o", "fit"))
