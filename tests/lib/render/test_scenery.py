"""Meshes, terrain, polygons, the ground and the light. Outlines are judged against points projected here."""
import json

import numpy as np
import pytest
from PIL import Image, ImageDraw

from assets import CUBE_POINTS, CUBE_TRIANGLES, obj
from drawing import SKY, attempt, decode, inked

WIDTH, HEIGHT = 240, 180
FRONT = {"yaw": 0, "pitch": 0, "haze": 0, "distance": 1000}
TURN = {"x": 25, "y": 40, "z": 10}
CUBE = {"shape": "mesh", "file": "cube.obj", "scale": 120}
BOX = {"shape": "box", "width": 240, "height": 240, "depth": 240}


@pytest.fixture
def draw(tmp_path):
    """Draws obstacles in a box of 800 x 600 (x 600), with green boids at the given places."""
    (tmp_path / "cube.obj").write_text(obj())

    def picture(obstacles, boids=(), look=None, camera=None, name="a.png", options="--steps 0", **keys):
        scene = {"format": 2, "dimensions": 3, "count": 0,
                 "world": {"width": 800, "height": 600, "depth": 600},
                 "obstacles": {"list": obstacles}, "camera": FRONT | (camera or {}),
                 "look": {"box": False, "obstacle_color": "#ff00ff", "color_by": "single", "color": "#00ff00",
                          "size": 8, "trails": 0} | (look or {})} | keys
        if boids:
            rows = "".join(f"{x},{y},{z},3,0,0\n" for x, y, z in boids)
            (tmp_path / "start.csv").write_text("x,y,z,vx,vy,vz\n" + rows)
            del scene["count"]
        (tmp_path / "scene.json").write_text(json.dumps(scene))
        start = ["--start", tmp_path / "start.csv"] if boids else []
        options += f" --size {WIDTH}x{HEIGHT}"
        result = attempt(tmp_path / name, options, tmp_path / "scene.json", *start)
        assert result.returncode == 0, result.stderr
        return decode(max(tmp_path.glob(name.replace("%d", "?"))))[0]
    return picture


def green(picture):
    return picture[..., 1] > 200


def covered(picture):
    """Magenta has no green, so the sky's shows how much of a pixel is left."""
    return picture[..., 1] < 0.6 * SKY[1]


def filled(polygons):
    image = Image.new("L", (8 * WIDTH, 8 * HEIGHT))
    for polygon in polygons:
        ImageDraw.Draw(image).polygon([(8 * x - 0.5, 8 * y - 0.5) for x, y in polygon], 255)
    return np.asarray(image).reshape(HEIGHT, 8, WIDTH, 8).mean(axis=(1, 3)) / 255


def rotation(x=0, y=0, z=0):
    matrix = np.eye(3)
    for axis, degrees in enumerate((x, y, z)):
        first, second = (axis + 1) % 3, (axis + 2) % 3
        turn = np.eye(3)
        turn[first, first] = turn[second, second] = np.cos(np.radians(degrees))
        turn[second, first] = np.sin(np.radians(degrees))
        turn[first, second] = -turn[second, first]
        matrix = turn @ matrix
    return matrix


def test_random_triangles_cover_what_they_project_to(draw, tmp_path):
    scale = covered(draw([{"shape": "box", "width": 600, "height": 100, "depth": 0.01}])).any(0).sum() / 600
    points = np.random.default_rng(1).uniform(-1, 1, (24, 3))
    faces = np.arange(24).reshape(8, 3)
    (tmp_path / "shards.obj").write_text(obj(points, faces))
    picture = draw([{"shape": "mesh", "file": "shards.obj", "scale": 200, "rotation": TURN, "x": 450}])
    x, y, z = (200 * points @ rotation(**TURN).T + (50, 0, 0)).T
    pixels = np.stack([x, -y], axis=1) * (scale * 1000 / (1000 - z))[:, None] + (WIDTH / 2, HEIGHT / 2)
    wanted = filled(pixels[faces])
    assert (wanted == 1).sum() > 2000
    assert covered(picture)[wanted > 0.99].all() and not covered(picture)[wanted < 0.01].any()


@pytest.mark.parametrize("more", [{}, {"hollow": True}], ids=["solid", "hollow"])
def test_a_turned_mesh_of_a_cube_looks_like_a_turned_box(draw, more):
    mesh, box = (draw([shape | more | {"rotation": TURN}]) for shape in (CUBE, BOX))
    assert (covered(mesh) != covered(box)).sum() < 10 < 0.01 * covered(box).sum()
    assert len(np.unique(box[covered(box)][:, 0] // 16)) >= 3
    assert np.corrcoef(mesh[covered(box)][:, 0], box[covered(box)][:, 0])[0, 1] > 0.8


@pytest.mark.parametrize("faces", [[face[::-1] for face in CUBE_TRIANGLES], CUBE_TRIANGLES * 2,
                                   [face[::(-1) ** index] for index, face in enumerate(CUBE_TRIANGLES)]],
                         ids=["inside out", "doubled", "mixed"])
def test_a_cave_looks_the_same_however_it_is_wound(draw, tmp_path, faces):
    (tmp_path / "other.obj").write_text(obj(CUBE_POINTS, faces))
    plain, other = (draw([CUBE | {"file": file, "hollow": True, "rotation": TURN}])
                    for file in ("cube.obj", "other.obj"))
    assert np.abs(plain - other).mean() < 0.1


@pytest.mark.parametrize("name", ["a.png", "a.svg"])
def test_a_mesh_hides_what_is_behind_it(draw, name):
    near, far = (green(draw([CUBE], [(400, 300, z)], name=name)) for z in (500, 100))
    assert near.sum() > 20 and not far.any()


@pytest.mark.parametrize("shape", [CUBE, BOX, {"shape": "ball", "radius": 150}], ids=["mesh", "box", "ball"])
@pytest.mark.parametrize("distance", [1000, 80], ids=["from outside", "from inside"])
def test_a_hollow_shape_shows_its_boids_before_its_far_wall(draw, shape, distance):
    picture = draw([shape | {"hollow": True}], [(400, 300, 300)], camera={"distance": distance})
    assert green(picture)[HEIGHT // 2, WIDTH // 2] and covered(picture).sum() > 1000


def test_terrain_rises_where_its_map_is_bright_and_hides_the_valley_behind(draw, tmp_path):
    heights = np.array([[0, 0, 0, 0], [255, 255, 0, 0], [0, 0, 0, 0]], np.uint8)
    Image.fromarray(heights).save(tmp_path / "map.png")
    picture = draw([{"shape": "terrain", "file": "map.png", "height": 400}], [(200, 250, 20), (700, 250, 20)])
    assert covered(picture)[HEIGHT // 2, 70] and not covered(picture)[HEIGHT // 2, 170]
    assert green(picture)[:, WIDTH // 2:].any() and not green(picture)[:, :WIDTH // 2].any()


@pytest.mark.parametrize("hollow", [False, True])
@pytest.mark.parametrize("name", ["a.png", "a.svg"])
def test_a_concave_polygon_is_scaled_turned_and_moved(draw, hollow, name):
    points = np.array([(0, 0), (100, 0), (100, 30), (30, 30), (30, 100), (0, 100)])
    record = {"shape": "polygon", "points": points.tolist(), "scale": 3, "rotation": {"z": 30},
              "x": 300, "y": 100, "hollow": hollow}
    picture = draw([record], dimensions=2, name=name)
    x, y = (3 * points @ rotation(z=30)[:2, :2].T + (300, 100)).T
    wanted = filled([np.stack([x, 600 - y], axis=1) * WIDTH / 800])
    wrong = (picture[..., 0] > 170) != ((wanted > 0.5) != hollow)
    assert wrong.sum() < (0.1 if name == "a.svg" else 0.02) * wanted.sum()


def test_each_obstacle_has_its_own_colour_or_the_looks(draw):
    picture = draw([CUBE | {"x": 200, "color": "#00ff00"}, CUBE | {"x": 600}])
    assert picture[90, 80].argmax() == 1 and picture[90, 160].argmin() == 1


def test_a_mesh_that_is_moved_and_replaced_in_flight_is_drawn_as_if_it_began_so(draw, tmp_path):
    (tmp_path / "wedge.obj").write_text(obj(CUBE_POINTS, CUBE_TRIANGLES[:5]))
    changes = {"file": "wedge.obj", "x": 250}
    timeline = [{"step": 1, "key": f"obstacles.list.0.{key}", "value": to} for key, to in changes.items()]
    other = CUBE | {"x": 650, "scale": 50}
    keys = {"look": {"sun": {"pitch": 50}, "ground": "#808080"}, "camera": {"pitch": 30},
            "options": "--frames 3"}
    changed = draw([CUBE, other], name="a%d.png", timeline=timeline, **keys)
    begun = draw([CUBE | changes, other], name="b%d.png", **keys)
    assert (changed == begun).all() and (decode(tmp_path / "a0.png")[0] != changed).any()


@pytest.mark.parametrize("shape", [CUBE, BOX], ids=["mesh", "box"])
@pytest.mark.parametrize("yaw, shaded, lit", [(-90, 175, 65), (90, 65, 175)])
def test_a_shadow_falls_on_the_ground_away_from_the_sun(draw, shape, yaw, shaded, lit):
    picture = draw([shape | {"y": 120}], look={"ground": "#808080", "sun": {"yaw": yaw, "pitch": 30}},
                   camera={"pitch": 90})
    assert picture[90, shaded].sum() < 0.7 * picture[90, lit].sum()
    assert np.abs(picture[10, shaded] - picture[90, lit]).max() <= 1


def test_a_boid_casts_a_shadow(draw):
    keys = {"look": {"ground": "#808080", "sun": {"yaw": -90, "pitch": 45}}, "camera": {"pitch": 90}}
    darker = (draw([], **keys) - draw([], [(200, 200, 300)], **keys))[..., 0] > 10
    assert darker[88:92, 118:122].any() and not darker[:, 130:].any()


@pytest.mark.parametrize("shape", ["bird", "fish"])
def test_a_boid_dims_in_an_obstacles_shadow(draw, shape):
    look = {"shape": shape, "sun": {"pitch": 90}, "color": "#00c000"}
    lit, shaded = (draw([BOX | {"x": x, "y": 480}], [(400, 200, 300)], look)[..., 1].max()
                   for x in (120, 400))
    assert lit > shaded + 20 > 100


def test_shafts_show_only_where_the_sun_passes(draw):
    wall = {"shape": "plane", "z": 10, "direction": {"x": 0, "y": 0, "z": 1}}
    roof = {"shape": "box", "x": 200, "y": 590, "width": 400, "height": 20, "depth": 600}
    plain, shafts = (draw([wall, roof], look={"sun": {"pitch": 90, "yaw": 0, "shafts": strength}},
                          camera={"distance": 300}) for strength in (0, 1))
    added = (shafts - plain)[60:120, :, 1]
    assert added[:, 75:115].max() == 0 and added[:, 125:165].mean() > 30


def test_the_ground_ends_at_the_horizon_and_only_in_3d(draw):
    ground = covered(draw([], look={"ground": "#ff00ff"}))
    assert ground[HEIGHT // 2 + 2:].all() and not ground[:HEIGHT // 2].any()
    assert not inked(draw([], look={"ground": "#ff00ff"}, dimensions=2)).any()


def test_caustics_only_add_light_and_move(draw):
    plain, first, later = (draw([], look={"ground": "#404040", "caustics": strength}, camera={"pitch": 90},
                                options=f"--steps {steps}") for strength, steps in [(0, 0), (1, 0), (1, 30)])
    assert (first >= plain).all() and 0.02 < (first > plain + 10).mean() < 0.5
    assert (np.abs(first - later) > 10).mean() > 0.02


def test_svg_of_lit_meshes_looks_like_the_png(draw):
    obstacles = [CUBE | {"rotation": TURN, "x": 250}, BOX | {"rotation": TURN, "x": 600, "color": "#ffff00"}]
    png, svg = (draw(obstacles, [(250, 300, 590)], name=name) for name in ("a.png", "a.svg"))
    assert np.abs(svg - png).sum() < 0.1 * np.abs(png - SKY).sum()


def test_svg_shows_each_of_two_crossing_meshes_where_it_is_nearer(draw):
    obstacles = [CUBE | {"scale": 200}, CUBE | {"scale": 180, "rotation": TURN, "color": "#00ff00"}]
    png, svg = (picture[..., 1] > picture[..., 0] + 40
                for picture in (draw(obstacles, name=name) for name in ("a.png", "a.svg")))
    assert (png != svg).sum() < 0.1 * png.sum()


def test_threads_do_not_change_lit_scenery(draw):
    look = {"ground": "#808080", "sun": {"pitch": 30, "shafts": 1}}
    one, three = (draw([CUBE | {"rotation": TURN}], [(100, 300, 300)], look,
                       options=f"--steps 0 --threads {threads}") for threads in (1, 3))
    assert (one == three).all()


def test_a_perched_bird_folds_its_wings_and_keeps_still(draw):
    def bird(steps):
        return green(draw([BOX | {"y": 120}], [(380, 260, 300)], {"shape": "bird", "size": 12}, {"pitch": 90},
                          options=f"--steps {steps}", perch={"share": 1}))
    flying, perched, later = map(bird, (0, 1500, 1504))
    assert 0 < perched.sum() < 0.7 * flying.sum() and (perched == later).all()
