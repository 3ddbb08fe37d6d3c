"""Sweeps, analyses and fits as functions, and the worked examples."""

import inspect
import json
import re
import runpy
from pathlib import Path

import numpy as np
import pandas
import pytest
import volery
from program import ROOT, Program
from volery._reading import READING_KEYWORDS


def example(name):
    return runpy.run_path(str(ROOT / "bindings/python/examples" / name), run_name="__main__")


def test_sweep_rows_fly_again():
    found = volery.sweep({"count": 30}, vary={"vision_radius": [20, 40.5], "world.edges": ["wrap", "turn"]},
                         repeats=2, steps=10, cohesion_weight=2, output="-results")
    assert found.summary["vision.radius"].tolist() == [20, 20, 40.5, 40.5]
    assert len(found.runs["hash"]) == 8 and Path("-results/state.svg").exists()
    world = volery.World(count=30, cohesion_weight=2,
                         **{key: found.runs[key][-1] for key in ("vision.radius", "world.edges", "seed")})
    world.step(1000 + 10)  # the default warm-up comes first
    assert world.hash == found.runs["hash"][-1]


def test_sweep_raises_the_message_of_the_program():
    with pytest.raises(volery.InputError, match='did you mean "vision.radius"'):
        volery.sweep(vary={"vision.radus": "1:2:3"})


def test_own_rule_orders_a_flock_that_has_no_alignment():
    without = volery.World(count=300, alignment_weight=0, world_edges="wrap")
    without.step(300)
    assert without.measure()["polarization"] < 0.4
    assert example("own_rule.py")["world"].measure()["polarization"] > 0.8


def test_manual_shows_the_rule_that_is_tested():
    code = (ROOT / "bindings/python/examples/own_rule.py").read_text().split('"""')[2].strip()
    assert code in (ROOT / "docs/reference/python.md").read_text()


def test_phase_diagram_loses_order_with_noise(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    order = example("phase_diagram.py")["order"]
    assert (order[:, 0] > 0.8).all() and (order[:, -1] < 0.3).all() and order[-1, 2] > order[0, 2]
    assert Path("phase_diagram.png").exists()


def test_analysis_is_that_of_the_command_line(program):
    program("run", "--count", 30, "--steps", 20, "--tracks", "tracks.csv")
    found = volery.analyze("tracks.csv", ids=range(20), frames="5-15", fps=10, scale=2, vision_radius=80,
                           measure=["flock_diameter"], output="report")
    assert found.summary == program("analyze", "tracks.csv", "--ids", "0-19", "--frames", "5-15", "--fps", 10,
                                    "--scale", 2, "--set", "vision.radius=80", "--measure", "flock_diameter")
    assert found.measures["frame"].tolist() == list(range(5, 16))
    assert found.measures["polarization"].mean() == pytest.approx(found.summary["polarization"])
    assert list(Path("report").glob("*.html"))


def test_arrays_are_analyzed_alone_and_side_by_side():
    marching = np.array([[[(97 + frame) % 100, 3 * animal] for animal in range(5)] for frame in range(9)])
    summary = volery.analyze(marching, torus=(100, 100), fps=4, smooth=3, fill=1).summary
    assert [summary[name] for name in ("polarization", "mean_speed", "nearest_neighbor")] == pytest.approx(
        [1, 4, 3])
    with pytest.raises(volery.InputError, match="--torus none"):
        volery.analyze(marching)
    assert volery.analyze(marching, torus="none").summary["mean_speed"] == pytest.approx((5 + 2 * 49) / 7)
    assert len(set(volery.analyze(marching, marching[:5], torus=(100, 100)).measures["file"])) == 2
    with pytest.raises(volery.InputError):
        volery.analyze(marching[0, 0])


def test_columns_are_named_and_skipped_rows_counted():
    rows = [f"{frame},{animal},{frame},{animal}" for frame in range(5) for animal in range(4)]
    Path("odd.csv").write_text("\n".join(["frame,id,foo,bar", *rows, "5,0,NA,NA"]))
    found = volery.analyze(Path("odd.csv"), columns={"x": "foo", "y": 4}, layout="tidy")
    assert found.summary["frames_used"] == 5 and sum(found.summary["skipped"].values()) == 1 + 8
    assert 'x from "foo"' in found.notes[0]


def test_model_is_fitted_to_tracks(program, monkeypatch):
    program("run", "--count", 30, "--steps", 60, "--tracks", "tracks.csv")
    monkeypatch.setenv("MPLBACKEND", "Agg")
    monkeypatch.setattr("sys.argv", ["tracks_and_model.py", "tracks.csv"])
    names = example("tracks_and_model.py")
    real, model = names["real"].summary, names["model"].summary
    assert model["count"] == 30 and model["mean_speed"] == pytest.approx(real["mean_speed"], rel=1e-3)
    assert Path("tracks_and_model.png").exists()


def test_frames_are_chosen_by_a_range():
    marching = np.array([[[frame, 3 * animal] for animal in range(5)] for frame in range(9)])
    assert volery.analyze(marching, frames=range(2, 7)).measures["frame"].tolist() == [2, 3, 4, 5, 6]
    for unclear in ((2, 7), range(2, 7, 2), range(0), slice(2, 7)):
        with pytest.raises(volery.InputError, match="frames must be like range"):
            volery.analyze(marching, frames=unclear)


def test_a_model_is_told_from_a_scene():
    with pytest.raises(volery.InputError, match='give model="vicsek"'):
        volery.World("vicsek")


@pytest.mark.parametrize("command", ["sweep", "analyze", "fit"])
def test_every_option_of_the_program_has_a_keyword(command):
    options = re.findall(r"^  (?:-\w, )?--([\w-]+)", Program().text(command, "--help"), re.M)
    keywords = {*inspect.signature(getattr(volery, command)).parameters, *READING_KEYWORDS}
    implied = {"set", "seed", "count", "measures", "json", "help", "version"}
    assert len(options) > 15 and {name.replace("-", "_") for name in options} - keywords - implied == set()


def test_points_come_as_columns_rows_a_data_frame_or_a_file():
    columns = {"count": np.array([10, 20]), "vision_radius": [30.5, 40], "world.edges": ["wrap", "turn"]}
    frame = pandas.DataFrame(columns)
    frame.rename(columns={"vision_radius": "vision.radius"}).to_csv("points.csv")
    expected = []
    for row in frame.to_dict("records"):
        world = volery.World(**row)
        world.step(5)
        expected.append(world.hash)
    for points in (columns, frame, frame.to_dict("records"), Path("points.csv")):
        found = volery.sweep(points=points, warmup=0, steps=5, simd="scalar")
        assert found.runs["hash"].tolist() == expected and found.info["points"] == 2


@pytest.mark.parametrize("points, message", [
    ({"count": [1, 2], "dt": [1]}, "one length"), ({"count": 5}, "a value for each point"),
    ([{"count": 1}, {"dt": 1}], "same keys"), ([], "one length"), ({"count": [1, -1]}, "line 3, column 1")])
def test_bad_points_are_refused(points, message):
    with pytest.raises(volery.InputError, match=message):
        volery.sweep(points=points)


def test_a_sweep_starts_from_a_frame_of_an_array(program):
    program("run", "--count", 12, "--steps", 20, "--tracks", "tracks.npy")
    with pytest.warns(UserWarning, match="starting from frame 7"):
        found = volery.sweep(vary={"cohesion_weight": [2]}, warmup=0, steps=5, start=np.load("tracks.npy"),
                             start_frame=7, start_fps=2, scale=0.5, ids=range(9))
    assert found.runs["hash"][0] == program(
        "run", "--set", "cohesion.weight=2", "--steps", 5, "--start", "tracks.npy", "--start-frame", 7,
        "--start-fps", 2, "--scale", 0.5, "--ids", "0-8")["hash"]


def test_curves_and_animals_are_the_programs_tables(program):
    program("run", ROOT / "papers/scenes/spin-turn.json", "--count", 60, "--steps", 300, "--every", 5,
            "--tracks", "turn.csv")
    names = ("correlation", "anisotropy", "turn_delay", "animals")
    found = volery.analyze("turn.csv", correlation="kept.csv", anisotropy=True, turn_delay=True, animals=True)
    program("analyze", "turn.csv", *(word for name in names
                                     for word in ("--" + name.replace("_", "-"), f"{name}.csv")))
    for name in names:
        expected = pandas.read_csv(f"{name}.csv")
        assert len(expected) >= 60
        pandas.testing.assert_frame_equal(pandas.DataFrame(getattr(found, name)), expected)
    assert Path("kept.csv").read_bytes() == Path("correlation.csv").read_bytes()
    assert volery.analyze("turn.csv", frames="0-5").correlation is None


@pytest.mark.parametrize("names", [["=bob", "ann", "cy"], ["1e3", "inf", "x"]])
def test_animals_keep_their_names(names):
    rows = [(frame, name, frame + place, place * place)
            for frame in range(9) for place, name in enumerate(names)]
    found = volery.analyze(pandas.DataFrame(rows, columns=["frame", "id", "x", "y"]), animals=True)
    assert sorted(found.animals["id"]) == sorted(names)


def test_fit_recovers_a_hidden_parameter_from_an_array(program):
    scene = {"format": 2, "model": "vicsek", "count": 20, "world": {"width": 4, "height": 4}}
    world = volery.World(scene, noise_amount=1.5, seed=5)
    world.step(100)
    np.save("tracks.npy", [world.step() or world.positions for _ in range(60)])
    found = volery.fit(np.load("tracks.npy"), scene=scene, free={"noise_amount": (0.2, 4)}, noise=0,
                       flights=500, torus=(4, 4), seed=2, output="fit")
    estimate = found.parameters["noise.amount"]
    assert 1 < estimate["low"] < estimate["value"] < estimate["high"] < 2
    assert volery.World(found.scene)["noise.amount"] == pytest.approx(estimate["value"])
    assert (found.model, found.summary["seed"], found.scenes) == ("vicsek", 2, {"vicsek": found.scene})
    assert found.summary == json.loads(Path("fit/fit.json").read_text())
    with pytest.raises(volery.InputError, match=r"a pair \(low, high\)"):
        volery.fit("tracks.npy", free={"noise_amount": 3})


def test_the_herding_example_is_repeatable_and_can_be_won():
    herding = runpy.run_path(str(ROOT / "bindings/python/examples/herding.py"))
    environment = herding["Herding"]()

    def play(policy, seed):
        observation, _ = environment.reset(seed=seed)
        total, terminated, truncated = 0, False, False
        while not (terminated or truncated):
            observation, reward, terminated, truncated, _ = environment.step(policy(observation))
            assert observation.dtype == np.float32 and np.abs(observation).max() <= 1
            total += reward
        return terminated, total
    herded, idle = ([play(policy, seed) for seed in range(16)]
                    for policy in (herding["shepherd"], lambda observation: [-1, -1]))
    assert sum(won for won, _ in herded) >= 10 and sum(won for won, _ in idle) <= 6  # sheep also stray in
    assert all((total > 1) == won for won, total in herded)
    assert play(herding["shepherd"], 0) == herded[0] != herded[1]
