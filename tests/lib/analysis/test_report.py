"""What the report of volery analyze shows, read back from its HTML and SVG."""
import re

import numpy as np
import pytest
from school import as_csv, swim


def report(volery, recordings, *options):
    for name, places in recordings.items():
        (volery.folder / name).parent.mkdir(parents=True, exist_ok=True)
        volery.write(name, as_csv(places))
    volery.text("analyze", *recordings, *options, "-o", "out")
    return volery.read("out/report.html")


def card(page, title):
    return page.split(f"<h3>{title}</h3>")[1].split("</section>")[0]


def panels(page, title):
    return card(page, title).split("<figure>")[1:]


def cells_of(panel):
    found = re.findall(r'<rect x="(.*?)" y="(.*?)".*fill="(#\w+)"', panel.split("<g ")[1].split("</g>")[0])
    return [(float(x), float(y), fill) for x, y, fill in found]


def filled_bins(panel):
    outline = re.search(r'<path d="M([^"]*)" fill-opacity', panel)[1]
    heights = [float(corner.split()[1]) for corner in outline.split("L")]
    return sum(height < heights[0] for height in heights[1:-1:2])


def ticks_below(panel):
    return re.findall(r'text-anchor="middle">([-\d.e+]+)<', panel)


def test_recordings_of_different_sizes_have_their_own_scales(volery):
    places = swim(frames=100, animals=30)
    herd = places / 200
    herd[:, :3] += [[50, 0], [0, 50], [-50, 0]]  # its dogs
    page = report(volery, {"fish.csv": places, "herd.csv": herd})
    for title in "Speed", "Spacing":
        assert "Each has its own scale" in card(page, title)
        assert all(filled_bins(panel) >= 20 for panel in panels(page, title))
    assert int(re.search(r"(\d+) % lie beyond", panels(page, "Spacing")[1])[1]) >= 10
    for panel in panels(page, "Where the neighbours are"):
        assert len({fill for _, _, fill in cells_of(panel)}) > 50


def test_like_recordings_share_their_scales_and_keep_the_folders_that_tell_them_apart(volery):
    names = [f"a long experiment/{group}/trajectories.csv" for group in ("control", "treated")]
    page = report(volery, {names[0]: swim(), names[1]: 1.8 * swim(), "a long experiment/model.csv": swim()})
    assert re.findall(r"</i>(.*?)</figcaption>", card(page, "Speed")) == [
        "control/trajectories.csv", "treated/trajectories.csv", "model.csv"]
    for title in "Speed", "Spacing":
        control, treated, _ = panels(page, title)
        assert ticks_below(control) == ticks_below(treated) != []


@pytest.mark.parametrize("options, speed, time", [
    ([], "units/frame", "Frame"),
    (["--fps", 2], "units/s", "Time (s)"),
    (["--fps", 0.001, "--scale", 2], "scaled units/s", "Time (h)")])
def test_tables_and_axes_have_units(volery, options, speed, time):
    page = report(volery, {"t.csv": swim()}, *options)
    length = speed.split("/")[0]
    assert f"Speed <small>{speed}</small>" in page and f"neighbour <small>{length}</small>" in page
    for label in f"Speed ({speed})", f"Nearest neighbour ({length})", f"Left to right ({length})", time:
        assert f">{label}</text>" in page


def test_polarization_runs_across_and_rotation_up(volery):
    angles = np.arange(20)[:, None] / 10 + np.arange(8) * np.pi / 4
    mill = 10 * np.stack([np.cos(angles), np.sin(angles)], 2)
    march = mill[0] + np.arange(20)[:, None, None]
    page = report(volery, {"mill.csv": mill, "march.csv": march})
    (mill_x, mill_y), (march_x, march_y) = [
        np.mean([cell[:2] for cell in cells_of(panel)], axis=0)
        for panel in panels(page, "Polarization and rotation")]
    assert march_x > mill_x + 200 and march_y > mill_y + 200  # y runs down the page


def test_figures_are_drawn_for_a_phone(volery):
    """A 320 px screen leaves a figure 298 px, at which its letters of 13 must stay 11 px high."""
    widths = re.findall(r'viewBox="0 0 (\d+)', report(volery, {"t.csv": swim()}))
    assert len(widths) == 11 and all(13 * 298 / int(width) >= 11 for width in widths)


@pytest.mark.parametrize("places", [swim(frames=1, lost=0), np.ones((5, 3, 2))],
                         ids=["one frame", "one spot"])
def test_undefined_measures_make_a_report_that_can_be_written_again(volery, places):
    report(volery, {"t.csv": places})
    page = report(volery, {"t.csv": places})
    assert "undefined" in page and not re.search(r"\b(nan|inf)\b", page)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("in_file", [True, False])
def test_the_map_tells_a_file_from_a_rank(volery, dimensions, in_file):
    heading, side = np.array([[3, 4, 0], [-4, 3, 0]])[:, :dimensions]
    places = (np.arange(5)[:, None, None] * heading
              + np.arange(9)[:, None] * (heading if in_file else side))
    cells = cells_of(panels(report(volery, {"t.csv": places.astype(float)}), "Where the neighbours are")[0])
    empty = cells[0][2]
    width, height = np.ptp([(float(x), float(y)) for x, y, fill in cells
                            if fill != empty], axis=0)
    assert height > 4 * width if in_file else width > 4 * height


def test_animals_that_circle_each_other_turn_towards_their_neighbor(volery):
    """One pair goes clockwise, with the partner on the right, and a distant pair the other way."""
    angles = 0.1 * np.arange(100)[:, None] * [1, 1, -1, -1] + [0, np.pi] * 2
    places = np.stack([np.cos(angles) + [0, 0, 50, 50], np.sin(angles)], axis=2)
    panel = panels(report(volery, {"t.csv": places}), "Turning")[0]
    cells = sorted(cells_of(panel))
    (_, _, left), (_, _, right) = cells[0], cells[-1]
    assert len(cells) <= 8 and "Left to right" in panel
    assert left[1:3] < left[5:7] and right[1:3] > right[5:7], "blue on the left, and red on the right"
