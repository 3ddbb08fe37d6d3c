"""What the pictures of `volery render` show."""
import numpy as np
import pytest

from drawing import SKY, inked, render, render_boids


def test_boid_is_drawn_where_it_is_with_y_up_and_nose_first(tmp_path):
    ink = inked(render_boids(tmp_path, [(200, 100, 0, 3)], "--steps 0"))
    rows, columns = np.nonzero(ink)
    assert abs(columns.mean() - 199.5) < 1 and abs(rows.mean() - 499.5) < 1.5
    assert ink[rows.min()].sum() < ink[rows.max()].sum()


def test_boid_at_rest_is_drawn(tmp_path):
    picture = render_boids(tmp_path, [(400, 300, 0, 0)], "--steps 0")
    assert picture[300, 400].min() > 150


def test_opposite_headings_differ_in_colour(tmp_path):
    picture = render_boids(tmp_path, [(200, 300, 3, 0), (600, 300, -3, 0)],
                           "--steps 0")
    assert np.abs(picture[300, 200] - picture[300, 599]).max() > 100


def test_size_scales_the_boid(tmp_path):
    widths = [inked(render_boids(tmp_path, [(400, 300, 3, 0)],
                                 f"--steps 0 look.size={size}")).any(0).sum()
              for size in (4, 8)]
    assert widths[1] / widths[0] == pytest.approx(2, abs=0.1)


def test_boid_in_the_corner_of_a_torus_shows_in_all_four(tmp_path):
    ink = inked(render_boids(tmp_path, [(0, 0, 3, 0)],
                             "--steps 0 world.edges=wrap"))
    assert ink[0, 0] and ink[0, -1] and ink[-1, 0] and ink[-1, -1]


def test_trail_crosses_a_seam_as_it_crosses_the_middle(tmp_path):
    options = "--steps 41 world.edges=wrap look.trails=0.95"
    middle = render_boids(tmp_path, [(350, 270, 2.4, 1.8)], options)
    corner = render_boids(tmp_path, [(750, 570, 2.4, 1.8)], options)
    assert inked(middle).any(0).sum() > 90
    assert np.abs(np.roll(corner, (300, 400), (0, 1)) - middle).max() <= 6


def test_longest_trail_fades_smoothly_to_the_exact_background(tmp_path):
    picture = render_boids(
        tmp_path, [(10, 300.5, 3, 0)],
        "--steps 250 world.edges=wrap look.trails=0.99")
    assert (np.diff(picture[299, 20:750, 1]) >= 0).all()
    assert np.diff(picture[299, 20:750, 1]).max() <= 2
    picture = render_boids(
        tmp_path, [(10, 300, 3, 0)], "--steps 600 world.edges=wrap "
        "look.trails=0.99 --size 2000x600", width=2000)
    assert inked(picture[299, 1000:1800]).all()
    assert (picture[:, :1810 - 3 * 321] == SKY).all()


def test_no_trails_leaves_the_boid_alone(tmp_path):
    ink = inked(render_boids(tmp_path, [(200, 300, 3, 0)],
                             "--steps 30 look.trails=0"))
    assert 8 <= ink.any(0).sum() <= 13


def test_no_boids_is_an_empty_sky_of_the_chosen_colour(tmp_path):
    picture = render(tmp_path / "a.png", "--count 0 --steps 3 "
                     "world.edges=open look.background=#dde6f0")
    assert (picture == (0xDD, 0xE6, 0xF0)).all()


def test_boids_smaller_than_a_pixel_keep_their_weight(tmp_path):
    def light(size):
        value = render(tmp_path / "a.png", "--count 50000 --steps 0 "
                       f"look.background=#000000 --size {size}") / 255
        return np.where(value <= 0.04045, value / 12.92,
                        ((value + 0.055) / 1.055) ** 2.4).mean()
    assert light("80x60") == pytest.approx(light("1600x1200"), rel=0.03)


@pytest.mark.parametrize("z", [(), (0,)], ids=["2D", "3D"])
def test_camera_keeps_parting_boids_in_view_in_open_space(tmp_path, z):
    boids = [(200, 300, *z, -3, 0, *z), (400, 400, *z, 0, 3, *z),
             (600, 300, *z, 3, 0, *z)]
    ink = inked(render_boids(
        tmp_path, boids, "--steps 5000 world.edges=open look.trails=0 "
        f"dimensions={2 + len(z)}"))
    starts = np.nonzero(np.diff(ink.any(0).astype(int)) == 1)[0]
    assert len(starts) == 3 and np.ptp(starts) > 300


def test_near_boid_is_larger_and_brighter_than_a_far_one(tmp_path):
    near, far = (render_boids(
        tmp_path, [(400, 300, z, 0, 3, 0)],
        "--steps 0 dimensions=3 world.depth=600 look.size=4").max(axis=-1)
        for z in (590, 10))
    assert (near > 90).sum() > 1.5 * (far > 90).sum() > 0
    assert near.max() > far.max() + 30


def test_near_boid_hides_a_far_one_whatever_their_ids(tmp_path):
    boids = [(400, 300, 310, 3, 0, 0), (400, 300, 290, -3, 0, 0)]
    options = "--steps 0 dimensions=3 world.depth=600 look.size=8"
    alone = render_boids(tmp_path, boids[:1], options)
    colors, counts = np.unique(alone[inked(alone)], axis=0, return_counts=True)
    body = (alone == colors[counts.argmax()]).all(axis=-1)
    # An edge pixel that is all but covered can round to the same colour.
    body &= np.all([np.roll(body, by, axis) for by in (-1, 1)
                    for axis in (0, 1)], axis=0)
    assert body.sum() > 500
    for order in (boids, boids[::-1]):
        both = render_boids(tmp_path, order, options)
        assert (both != alone).any() and (both[body] == alone[body]).all()


@pytest.mark.parametrize("world, shape", [
    ("world.width=8 world.height=4 speed.max=1 speed.min=0 vision.radius=1 separation.radius=1", (400, 800)),
    ("world.width=600 world.height=1200", (800, 400)),
    ("world.width=20000 world.height=100", (64, 800))])
def test_default_size_follows_the_world(tmp_path, world, shape):
    frames = render(tmp_path / "a.png", f"--steps 0 world.edges=wrap {world}")
    assert frames.shape[1:3] == shape


@pytest.mark.parametrize("scene", ["world.edges=wrap", "world.edges=open",
                                   "dimensions=3"])
def test_threads_do_not_change_the_pixels(tmp_path, scene):
    one, three = (render(
        tmp_path / "a.png", f"--count 20000 --steps 8 vision.radius=10 "
        f"{scene} --threads {threads}") for threads in (1, 3))
    assert inked(one).any() and (one == three).all()


def test_fish_is_slender_and_beats_its_tail(tmp_path):
    shapes = [inked(render_boids(tmp_path, [(400 - 3 * steps, 300, 3, 0)],
                                 f"--steps {steps} look.shape=fish look.size=12 look.trails=0"))
              for steps in (0, 4, 7, 14)]
    assert shapes[0].any(0).sum() > 3 * shapes[0].any(1).sum()
    head, tail = ([np.nonzero(shape[:, column])[0].mean() for shape in shapes] for column in (445, 350))
    assert np.ptp(tail) > 8 > 2 * np.ptp(head) and tail[3] == pytest.approx(tail[0], abs=1)


@pytest.mark.parametrize("name", ["a.png", "a.svg"])
@pytest.mark.parametrize("edges", ["wrap", "turn"])
def test_world_that_does_not_fill_the_picture_has_a_border(tmp_path, name, edges):
    def line(options):
        picture = render(tmp_path / name, f"--count 0 --steps 0 world.edges={edges} {options}")[0]
        return np.nonzero(picture[len(picture) // 2].sum(axis=-1) > sum(SKY) + 100)[0].tolist()
    assert line("--size 960x540") == [120, 839]
    assert line("--size 720x540") == line("--size 960x540 look.box=false") == []
