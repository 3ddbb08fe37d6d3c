"""Each key of the look and the camera has its effect on the pixels."""
import json

import numpy as np
import pytest

from drawing import SKY, decode, inked, render, render_boids

LARGE = "--steps 0 look.size=4 "
PAIR = [(200, 300, 3, 0), (600, 300, -3, 0)]
MAGENTA = (255, 0, 255)
DEEP = "dimensions=3 world.depth=600 "
SOLID = DEEP + "camera.yaw=0 camera.pitch=0 "


def showing(picture, color):
    return (picture == color).all(axis=-1)


def centre(mask):
    return tuple(axis.mean() + 0.5 for axis in np.nonzero(mask)[::-1])


def test_single_colour_is_exact_for_every_heading(tmp_path):
    picture = render_boids(tmp_path, PAIR, LARGE + "look.color_by=single look.color=#ff00ff")
    assert tuple(picture[300, 200]) == tuple(picture[300, 600]) == MAGENTA


def test_faster_boid_is_lighter(tmp_path):
    picture = render_boids(tmp_path, [(200, 300, 1.6, 0), (400, 300, 0, 3), (600, 300, 3, 0)],
                           LARGE + "look.color_by=speed")
    assert picture[300, 600].sum() > picture[300, 200].sum() + 100
    assert (picture[300, 400] == picture[300, 600]).all()


def test_neighbour_colours_stop_rising_at_thirty(tmp_path):
    def color(neighbors):
        boids = [(400 + index / 100, 300, 3, 0) for index in range(neighbors + 1)]
        picture = render_boids(tmp_path, boids, LARGE + "look.color_by=neighbors vision.angle=360")
        return picture[300, 400] @ (0.21, 0.72, 0.07)
    assert color(0) < color(15) < color(30) == color(40)


def test_flocks_have_a_colour_each_and_a_loner_is_grey(tmp_path):
    boids = [(x, y, 3, 0) for x in (200, 400) for y in (300, 320, 340, 360, 380)] + [(600, 300, 3, 0)]
    picture = render_boids(tmp_path, boids, LARGE + "look.color_by=group")
    assert (picture[300, 200] == picture[280, 200]).all()
    assert np.abs(picture[300, 200] - picture[300, 400]).max() > 60
    assert np.ptp(picture[300, 600]) <= 1


def test_species_have_their_own_colour_size_and_shape_or_the_palettes(tmp_path):
    base = ("--count 30 species=3 look.color_by=species look.color=#00ff00 "
            "species.1.look.color=#ff00ff --steps 0 look.size=2 ")
    picture = render(tmp_path / "a.png", base)[0]
    colors, counts = np.unique(picture[inked(picture)], axis=0, return_counts=True)
    assert (counts > 300).sum() == 3 and not showing(picture, (0, 255, 0)).any()
    for own in ("species.1.look.size=4", "species.1.look.shape=dot"):
        changed = render(tmp_path / "a.png", base + own)[0]
        assert showing(changed, MAGENTA).sum() > 1.1 * showing(picture, MAGENTA).sum()
        for color in colors[counts > 300]:
            assert tuple(color) == MAGENTA or showing(changed, color).sum() <= showing(picture, color).sum()


def test_palettes_differ(tmp_path):
    colors = {tuple(render_boids(tmp_path, PAIR, LARGE + f"look.palette={name}")[300, 200])
              for name in ("spectrum", "sunset", "ocean", "twilight")}
    assert len(colors) == 4


def test_dot_is_round_and_an_arrow_is_notched(tmp_path):
    dot, arrow = (inked(render_boids(tmp_path, PAIR[:1], LARGE + f"look.shape={shape}"))
                  for shape in ("dot", "arrow"))
    assert dot.sum() == pytest.approx(np.pi / 4 * dot.any(0).sum() * dot.any(1).sum(), rel=0.08)
    assert arrow[:, 185].any() and not arrow[300, 185]


def test_transparent_png_has_no_sky_but_a_gif_keeps_it(tmp_path):
    options = "--steps 20 look.size=4 look.color_by=single look.color=#ff00ff "
    render_boids(tmp_path, PAIR[:1], options + "look.transparent=true")
    picture = decode(tmp_path / "a.png", 4)[0]
    assert picture[0, 0, 3] == 0 and tuple(picture[300, 260]) == (*MAGENTA, 255)
    assert 0 < picture[300, 230, 3] < 200 and tuple(picture[300, 230, :3]) == MAGENTA
    films = [render(tmp_path / "a.gif", f"--frames 3 look.transparent={value}")
             for value in ("true", "false")]
    assert (films[0] == films[1]).all()


def test_predator_is_twice_as_long_and_has_a_trail(tmp_path):
    def length(options):
        return np.sqrt(inked(render(tmp_path / "a.png", "look.size=5 world.edges=wrap " + options)).sum())
    hunter = "--count 0 predators.count=1 look.predator_color=#ff00ff "
    still = length(hunter + "--steps 0")
    assert showing(decode(tmp_path / "a.png"), MAGENTA).any()
    assert still / length("--count 1 --steps 0") == pytest.approx(2, abs=0.15)
    assert length(hunter + "--steps 60") > 1.05 * still


@pytest.mark.parametrize("keys, area", [
    ("radius=50", np.pi * 2500), ("shape=pillar radius=50", np.pi * 2500),
    ("shape=box width=200 height=100", 20000), ("shape=plane y=100 direction.y=1", 80000)])
def test_flat_obstacle_has_its_area_and_colour(tmp_path, keys, area):
    record = " ".join("obstacles.list.0." + key for key in keys.split())
    picture = render_boids(tmp_path, PAIR, f"--steps 0 look.size=0.1 look.obstacle_color=#ff00ff {record}")
    assert (picture[..., 0] > 188).sum() == pytest.approx(area, rel=0.01)
    assert showing(picture, MAGENTA).sum() > 0.9 * area


def test_obstacle_crosses_the_seams_of_a_torus(tmp_path):
    middle, corner = (render(
        tmp_path / "a.png", "--count 0 --steps 0 world.width=800 world.height=600 world.edges=wrap "
        f"obstacles.list.0.radius=60 obstacles.list.0.x={x} obstacles.list.0.y={y}")[0]
        for x, y in ((390, 310), (790, 10)))
    assert inked(middle).any() and np.abs(np.roll(corner, (300, 400), (0, 1)) - middle).max() <= 2


@pytest.mark.parametrize("shape", ["ball", "box", "pillar"])
def test_solid_hides_the_boid_behind_it_and_not_the_one_before_it(tmp_path, shape):
    near, far = (showing(render_boids(
        tmp_path, [(400, 300, z, 3, 0, 0)], LARGE + SOLID + "look.color_by=single look.color=#00ff00 "
        f"obstacles.list.0.shape={shape} obstacles.list.0.radius=100")[..., 1:2] > 130, True)
        for z in (420, 180))
    assert near.any() and not far.any()


def test_ball_is_lit_from_above(tmp_path):
    picture = render_boids(tmp_path, [(5, 5, 5, 3, 0, 0)], LARGE + SOLID + "obstacles.list.0.radius=150")
    assert picture[240, 370].sum() > picture[360, 430].sum() + 40 and inked(picture[360, 430])


@pytest.mark.parametrize("thing", ["leaders=1", "leaders.0.boid=0", "influences.0.radius=100",
                                   "influences.0.kind=wind influences.0.direction.x=1"])
def test_marks_show_until_they_are_turned_off(tmp_path, thing):
    plain, marked, unmarked = (render(tmp_path / "a.png", "--count 2 --steps 0 " + options)
                               for options in ("", thing, thing + " look.marks=false"))
    assert (marked != plain).any() and (unmarked == plain).all()


@pytest.mark.parametrize("closed", [False, True])
def test_a_path_is_marked_along_its_points(tmp_path, closed):
    picture = render_boids(tmp_path, [(700, 50, 3, 0)],
                           "--steps 0 influences.0.kind=path influences.0.y=100 "
                           "influences.0.path=[[100,100],[500,100],[500,400]] "
                           f"influences.0.closed={closed:d}")
    near = [inked(picture[597 - y:603 - y, x - 3:x + 3]).any()
            for x, y in ((300, 200), (500, 350), (300, 350), (3, 100))]
    assert near == [True, True, closed, False]


def test_focus_shows_zones_neighbours_by_zone_and_forces(tmp_path):
    boids = [(400, 300, 3, 0), (400, 330, 3, 0), (400, 220, 0, -3), (540, 300, 3, 0), (700, 100, 3, 0)]
    options = ("--steps 0 look.size=2 vision.radius=160 vision.angle=270 alignment.radius=100 "
               "separation.radius=50 ")
    plain, focused, absent = (render_boids(tmp_path, boids, options + focus)
                              for focus in ("", "look.focus=0", "look.focus=99"))
    assert (absent == plain).all()
    assert [focused[place].argmax() for place in ((270, 400), (380, 400), (300, 540))] == [0, 1, 2]
    assert inked(focused[190, 500]) and not inked(focused[180, 520])
    assert not inked(focused[300, 260]), "the blind spot is behind"
    assert focused[500, 700].sum() < 0.6 * plain[500, 700].sum()
    assert showing(focused[304:, 396:404], (0xFF, 0x7A, 0x66)).any(), "separation points away"


def test_camera_looks_at_its_point_and_zooms_about_it(tmp_path):
    plain, zoomed = (inked(render_boids(tmp_path, [(250, 125, 3, 0)],
                                        LARGE + "look.box=false "
                                        f"camera.x=200 camera.y=100 camera.zoom={zoom}"))
                     for zoom in (1, 2))
    assert centre(plain) == pytest.approx((450, 275), abs=1.5)
    assert centre(zoomed) == pytest.approx((500, 250), abs=1.5)
    assert zoomed.sum() / plain.sum() == pytest.approx(4, abs=0.5)


@pytest.mark.parametrize("yaw, pitch, z, across, down", [
    (0, 0, 300, 0, 0), (90, 0, 300, -1, 0), (0, 60, 300, 0, 1), (90, 0, 500, 0, 0)])
def test_camera_turns_round_its_point(tmp_path, yaw, pitch, z, across, down):
    picture = render_boids(tmp_path, [(400, 300, 500, 3, 0, 0)],
                           LARGE + DEEP + f"camera.yaw={yaw} camera.pitch={pitch} camera.z={z}")
    x, y = centre(picture.max(axis=-1) > 120)
    assert np.clip(np.trunc([(x - 400) / 30, (y - 300) / 30]), -1, 1).tolist() == [across, down]


def test_film_follows_a_timeline_of_counts_and_looks(tmp_path):
    scene = tmp_path / "scene.json"
    timeline = [{"step": 2, "key": "count", "value": 200}, {"step": 4, "key": "count", "value": 0},
                {"step": 6, "key": "look.background", "value": "#ff3b30"}]
    scene.write_text(json.dumps({"count": 5, "look": {"trails": 0}, "timeline": timeline}))
    frames = render(tmp_path / "a.gif", "--frames 4 --steps-per-frame 2", scene)
    ink = inked(frames).sum(axis=(1, 2))
    assert ink[1] > 10 * ink[0] > 0 and ink[2] == 0 and (frames[2] == SKY).all()
    assert np.abs(frames[3] - (0xFF, 0x3B, 0x30)).max() < 30
