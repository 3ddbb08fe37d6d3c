"""The statistics of motion, the table of animals and the walls, against NumPy and SciPy."""
import numpy as np
import pytest
from school import as_csv, swim, unit
from scipy.spatial import ConvexHull

pytestmark = pytest.mark.filterwarnings("ignore:invalid value")


def velocities_of(places):
    velocities = np.full_like(places, np.nan)
    velocities[1:-1] = (places[2:] - places[:-2]) / 2
    return np.where(np.isnan(places), np.nan, velocities)


def dot(first, second):
    return np.sum(first * second, axis=-1)


def size(vectors):
    return np.linalg.norm(vectors, axis=-1)


def variation(values):
    return np.nanstd(values) / np.nanmean(values)


def correlation(first, second):
    known = ~np.isnan(first + second)
    return np.corrcoef(first[known], second[known])[0, 1]


def ratio_of_sums(terms, weights):
    return np.nansum(terms) / np.sum(weights[~np.isnan(terms)])


def shape_of(group):
    moments = np.linalg.eigvalsh(np.cov(group.T, bias=True))
    corner, sides = group.min(0), np.ptp(group, axis=0)
    counts = np.histogramdd((group - corner) / sides, 2, [(0, 1)] * len(sides))[0]
    return (np.sqrt(moments.sum()), moments.std(ddof=1) / moments.mean() / np.sqrt(len(sides)),
            counts.var(ddof=1) / counts.mean())


def statistics_of(x, fps):
    """From the definitions in docs/reference/measures.md."""
    speed, h = size(velocities_of(x)), unit(velocities_of(x))
    turn = np.concatenate([h[:1] * np.nan, h[1:] - h[:-1]])
    rate = np.degrees(np.arccos(dot(h[1:], h[:-1]))) * fps
    offsets = x[:, None] - x[:, :, None]
    order = np.argsort(np.nan_to_num(size(offsets), nan=np.inf), axis=2)[:, :, 1:7]
    frame = np.arange(len(x))[:, None, None]
    d, headings = x[frame, order] - x[:, :, None], h[frame, order]
    ahead = dot(h, unit(d[:, :, 0]))
    shapes = np.mean([shape_of(group[~np.isnan(group[:, 0])]) for group in x], axis=0)
    return {
        "speed_cv": variation(speed),
        **{f"speed_autocorrelation_{lag}": correlation(speed[lag:], speed[:-lag]) for lag in (1, 4, 16)},
        "turning_rate": np.nanmean(rate), "turning_cv": variation(rate),
        "turning_autocorrelation_2":
            ratio_of_sums(dot(turn[2:], turn[:-2]), (size(turn[2:])**2 + size(turn[:-2])**2) / 2),
        **{f"persistence_{lag}": np.nanmean(dot(h[lag:], h[:-lag])) for lag in (4, 16)},
        "alignment_1": np.nanmean(dot(h, headings[:, :, 0])),
        "alignment_6": np.nanmean(dot(h[:, :, None], headings)),
        "speed_matching": correlation(speed, speed[frame, order][:, :, 0]),
        "spacing_cv": variation(size(d[:, :, 0])), "sixth_neighbor": np.nanmean(size(d[:, :, 5])),
        "bearing_ahead": np.nanmean(ahead), "bearing_abreast": np.nanmean(1 - x.shape[2] * ahead**2),
        **{f"turn_to_{name}": ratio_of_sums(dot(turn, unit(towards)), size(turn)) for name, towards in
           (("nearest", d[:, :, 0]), ("group", d.sum(axis=2)), ("heading", np.nansum(headings, axis=2)))},
        **dict(zip(("gyration_radius", "elongation", "number_fluctuations"), shapes))}


@pytest.mark.parametrize("dimensions", (2, 3))
def test_the_statistics_of_tracks_with_gaps_are_as_defined(volery, dimensions):
    places = swim(dimensions, frames=60, animals=16)
    summary = volery.json("analyze", volery.write("t.csv", as_csv(places)), "--fps", 5)
    expected = statistics_of(places, 5)
    assert {key: summary[key] for key in expected} == pytest.approx(expected, abs=1e-5)
    assert (summary["walls"], summary["wall_distance"]) == ("none", None)


@pytest.mark.parametrize("edges", ("turn", "wrap"))
def test_a_flight_has_the_statistics_of_its_tracks(volery, edges):
    scene = volery.write("s.json", f'{{"model": "burst_coast", "world.edges": "{edges}"}}')
    flown = volery.json("run", scene, "--warmup", 0, "--steps", 200, "--measure", "motion",
                        "--tracks", "t.csv")["statistics"]
    tracked = volery.json("analyze", "t.csv", "--scene", scene, "--frames", "1-")
    keys = [*statistics_of(swim(lost=0), 1), "wall_distance"]
    assert [flown[key] for key in keys] == pytest.approx([tracked[key] for key in keys], rel=1e-4, abs=1e-7)
    assert (flown["wall_distance"] is None, flown["elongation"] is None) == (edges == "wrap",) * 2


def in_a_tank():
    """Animals that circle in a round tank at 100, 50, of radius 20."""
    radii = np.array([20, 15, 10, 5])
    angles = 0.05 * np.arange(130)[:, None] + radii
    return np.stack([100 + radii * np.cos(angles), 50 + radii * np.sin(angles)], axis=2)


@pytest.mark.parametrize("walls, distance", (("auto", 7.5), ("round", 7.5), ("round:100,50,22", 9.5)))
def test_round_walls_are_found_or_given(volery, walls, distance):
    summary = volery.json("analyze", volery.write("t.csv", as_csv(in_a_tank())), "--walls", walls)
    assert summary["wall_distance"] == pytest.approx(distance, abs=0.05)
    assert summary["walls"].startswith("round:")


def test_the_distance_to_a_box_is_to_its_nearest_side(volery):
    places = in_a_tank()
    summary = volery.json("analyze", volery.write("t.csv", as_csv(places)), "--walls", "box:70,0,125,80")
    assert summary["wall_distance"] == pytest.approx(
        np.minimum(places - [70, 0], [125, 80] - places).min(axis=2).mean())


@pytest.mark.parametrize("walls, cause", (("oval", "must be auto"), ("box:1,2,3", "must be auto"),
                                          ("round:100,50,-1", "must be auto"), ("round:0,0,5", "outside")))
def test_wrong_walls_are_refused(volery, walls, cause):
    assert cause in volery.refusal("analyze", volery.write("t.csv", as_csv(in_a_tank())), "--walls", walls)


def table_of_animals(volery, places, *options, names=None):
    volery.text("analyze", volery.write("t.csv", as_csv(places, names)), "--animals", "a.csv", *options)
    return volery.rows("a.csv")


def column(rows, name):
    return [float(row[name]) for row in rows]


def test_each_animal_has_its_speed_and_its_place(volery):
    places = swim(frames=50, animals=12, lost=0.05)
    rows = sorted(table_of_animals(volery, places), key=lambda row: int(row["id"]))
    velocities, offsets = velocities_of(places), places - np.nanmean(places, axis=1, keepdims=True)
    course = unit(np.nansum(unit(velocities[1:-1]), axis=1, keepdims=True))
    border = np.where(np.isnan(places[..., 0]), np.nan, 0)
    for frame, group in enumerate(places):
        present = np.flatnonzero(~np.isnan(group[:, 0]))
        border[frame, present[ConvexHull(group[present]).vertices]] = 1
    assert column(rows, "frames") == list(np.sum(~np.isnan(border), axis=0))
    for name, values in {"mean_speed": size(velocities), "ahead": dot(offsets[1:-1], course),
                         "from_centre": size(offsets), "border_share": border}.items():
        assert column(rows, name) == pytest.approx(np.nanmean(values, axis=0), abs=1e-4), name


def test_leadership_is_the_mean_time_by_which_an_animal_turns_before_the_others(volery):
    delays = np.array([0, 2, 5, 9])
    time = np.arange(400)[:, None] - delays
    headings = np.sin(time / 11) + np.sin(time / 17)
    places = np.stack([np.cos(headings), np.sin(headings)], axis=2).cumsum(axis=0) + 3 * delays[:, None]
    rows = table_of_animals(volery, places, "--fps", 10, names=["=first", "b", "c", "d"])
    assert column(rows, "leadership") == pytest.approx((delays.sum() - 4 * delays) / 3 / 10, abs=0.03)
    assert column(rows, "pairs") == [3] * 4 and rows[0]["id"] == "'=first"


def test_animals_that_ignore_each_other_have_no_leader(volery):
    headings = np.random.default_rng(1).normal(0, 0.5, (600, 3)).cumsum(axis=0)
    rows = table_of_animals(volery, np.stack([np.cos(headings), np.sin(headings)], axis=2).cumsum(axis=0))
    assert [(row["leadership"], row["pairs"]) for row in rows] == [("", "0")] * 3
