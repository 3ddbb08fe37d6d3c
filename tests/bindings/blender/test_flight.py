"""Live flocks: units, roles, keyframes and scrubbing."""
import math
import statistics

import bpy
import pytest
from mathutils import Vector
from shots import (add_box, add_flock, add_object, add_path, add_role, animate, attributes, centre, go_to,
                   matrices, module, positions)


def inside(box, point, margin=0.0):
    return max(map(abs, box.matrix_world.inverted() @ point)) < 1 + margin


@pytest.mark.parametrize("preset", ["STARLINGS", "PIGEONS", "GEESE", "FISH", "GNATS"])
def test_a_preset_flies_about_its_object(preset):
    flock = add_flock(preset, (30, -20, 10))
    assert len(positions(flock, 24)) == 40 and flock.volery.message == ""
    assert (centre(flock, 1) - flock.location).length < flock.volery.start_radius
    assert positions(flock, 24) != positions(flock, 23)


@pytest.mark.parametrize("model", ["reynolds", "blend"])
def test_another_model_flies(model):
    flock = add_flock()
    before = positions(flock, 5)
    flock.volery.model = model
    assert positions(flock, 5) != before and flock.volery.message == ""


@pytest.mark.parametrize("fps, base, unit", [(24, 1, 1), (60, 1, 1), (30, 1.001, 0.01)])
def test_speeds_are_in_metres_a_second_along_blenders_axes(fps, base, unit):
    scene = bpy.context.scene
    scene.render.fps, scene.render.fps_base, scene.unit_settings.scale_length = fps, base, unit
    flock = add_flock(count=1, use_home=False, steering_wander=0, variation_speed=0, speed_max=7 / unit,
                      use_speed_min=True, speed_min=7 / unit, informed_share=1, informed_direction=(2, 3, 1))
    second = (positions(flock, 61)[0] - positions(flock, 60)[0]) * fps / base * unit
    assert (second - 7 * Vector((2, 3, 1)).normalized()).length < 0.01
    assert (attributes(flock, 61)["velocity"][0] * unit - second).length < 0.01


def test_a_boid_points_where_it_flies_and_leans_into_its_turn():
    flock = add_flock(home_radius=2, home_weight=4)
    now, later = attributes(flock, 40), attributes(flock, 41)
    leans = []
    for matrix, velocity, next_velocity in zip(matrices(flock, 40), now["velocity"], later["velocity"]):
        nose, _, back = matrix.to_3x3().normalized().col
        assert (nose - velocity.normalized()).length < 1e-3 and back.z > 0
        left = Vector((0, 0, 1)).cross(nose)
        leans.append(back.dot(left) * (next_velocity - velocity).dot(left))
    assert sum(lean > 0 for lean in leans) > 30
    assert now["id"] == list(range(40)) and len({round(phase, 1) for phase in now["phase"]}) > 6


def test_between_frames_boids_move_along_their_velocities():
    flock = add_flock()
    velocities, places = attributes(flock, 10)["velocity"], positions(flock, 10)
    for offset in (-0.25, 0.4):
        for place, velocity, between in zip(places, velocities, positions(flock, 10 + offset), strict=True):
            assert (between - place - velocity * offset / 24).length < 1e-4


def test_scrubbing_gives_the_frames_of_playing(monkeypatch):
    flock = add_flock()
    lure = add_object("Lure")
    animate(lure, "location", {1: (0, 0, 0), 20: (9, 3, 1)})
    add_role(flock, "ATTRACTOR", lure)
    played = {frame: matrices(flock, frame) for frame in range(1, 31)}
    monkeypatch.setattr(module("flight"), "MEMORY_FOR_FRAMES", 10_000)
    bpy.ops.volery.repair()
    for frame in (17, 30, 2, 29, 28, 1, 12):
        assert matrices(flock, frame) == played[frame]
    assert len(module("player").sessions[flock.name].flight.frames) < 5
    assert matrices(flock, -5) == played[1]


def move_keyframe(flock, box):
    flock.animation_data.action.fcurves[0].keyframe_points[0].co.y = 6


def edit_mesh(flock, box):
    box.data.vertices[0].co.x -= 1
    box.data.update()


@pytest.mark.parametrize("edit", [
    lambda flock, box: setattr(flock.volery, "seed", 5),
    lambda flock, box: setattr(box.parent, "location", (1, 0, 0)),
    lambda flock, box: setattr(flock.volery.roles[0], "enabled", False),
    lambda flock, box: box.modifiers.new("Round", "SUBSURF"),
    lambda flock, box: setattr(bpy.context.scene.render, "fps", 30),
    move_keyframe, edit_mesh])
def test_an_edit_is_flown_again_from_the_start(edit):
    flock, box = add_flock(), add_box("Box", (3, 0, 0), (2, 2, 2))
    box.parent = add_object("Parent")
    add_role(flock, "OBSTACLE", box)
    animate(flock.volery, "speed_max", {1: 9, 5: 8})
    before = positions(flock, 12)
    edit(flock, box)
    after = positions(flock, 12)
    bpy.ops.volery.repair()
    assert before != after == positions(flock, 12)


def test_playing_and_unrelated_edits_do_not_restart_the_flight():
    flock, box = add_flock(), add_box("Box", (3, 0, 0), (2, 2, 2))
    animate(box, "location", {1: (3, 0, 0), 9: (5, 1, 0)})
    role = add_role(flock, "REPULSOR", box)
    animate(role, "weight", {1: 0, 9: 3})
    animate(flock.volery, "informed_direction", {1: (1, 0, 0), 9: (0, 1, 0)})
    go_to(1)
    flight = module("player").sessions[flock.name].flight
    for frame in range(2, 12):
        go_to(frame)
    add_object("Camera").location.x = 4
    flock.volery.species[0].length = 1
    go_to(3)
    assert module("player").sessions[flock.name].flight is flight


def test_keyframed_parameters_act_at_their_frames():
    flock = add_flock(variation_speed=0)
    animate(flock.volery, "speed_max", {10: 9, 14: 2})
    animate(flock.volery, "count", {5: 40, 6: 55})
    assert [len(positions(flock, frame)) for frame in (5, 6)] == [40, 55]
    fastest = [
        max(velocity.length for velocity in attributes(flock, frame)["velocity"]) for frame in (10, 16)]
    assert fastest[0] > 7 and fastest[1] < 2.001


def test_the_panels_parameters_have_help_and_only_live_ones_take_keyframes():
    rows = add_flock().volery.bl_rna.properties
    assert all(rows[parameter.name].description for parameter in module("table").parameters())
    assert rows["perch_share"].is_animatable and not rows["seed"].is_animatable
    assert (rows["speed_max"].unit, rows["vision_radius"].unit) == ("VELOCITY", "LENGTH")
    assert rows["obstacles_look_ahead"].unit == "TIME_ABSOLUTE"
    assert "Perching" in rows["start_perched"].description


def test_boids_stay_out_of_a_hidden_obstacle_that_moves_and_turns():
    flock = add_flock(count=150, home_radius=1, home_weight=5, location=(5, -7, 3))
    box = add_box("Box", (6, -7, 3), (3, -1.5, 0.8))
    animate(box, "rotation_euler", {1: (0.3, 0, 0.5), 40: (1.4, 0.9, 4)})
    animate(box, "location", {1: (6, -7, 3), 40: (4, -6, 4)})
    frames, places = range(1, 41, 3), {}
    for frame in frames:
        go_to(frame)
        places[frame] = box.matrix_world.inverted()

    def intruders():
        return sum(
            max(map(abs, places[frame] @ point)) < 0.999 for frame in frames
            for point in positions(flock, frame))

    assert intruders() > 50
    box.hide_viewport = True
    add_role(flock, "OBSTACLE", box)
    assert intruders() == 0 and flock.volery.message == ""


def test_an_obstacle_that_deforms_is_read_in_every_frame():
    flock, box = add_flock(count=150, home_radius=1, home_weight=5), add_box("Box", (0, 0, 0), (1, 1, 1))
    box.shape_key_add()
    swollen = box.shape_key_add()
    for point in swollen.data:
        point.co *= 3
    animate(swollen, "value", {1: 0, 30: 1})
    role = add_role(flock, "OBSTACLE", box)
    assert sum(inside(box, point, 1.99) for point in positions(flock, 40)) > 10
    role.deforms = True
    assert not any(inside(box, point, 1.99) for point in positions(flock, 40))


@pytest.mark.parametrize("first, last", [((1, 1, 1), (5, 0.5, 3)), ((2, 0, 2), (2, 3, 2)),
                                         ((1, 1, 1), (-4, 2, 2))])
def test_an_obstacle_that_is_stretched_along_one_axis_has_its_true_shape(first, last):
    flock, box = add_flock(count=200, home_radius=1, home_weight=5), add_box("Box", (0, 0, 0), first)
    flock.volery.use_obstacles_margin, flock.volery.obstacles_margin = True, 0.05
    box.rotation_euler = (0.4, 0.2, 1)
    animate(box, "scale", {1: first, 20: last})
    add_role(flock, "OBSTACLE", box)
    for frame in (30, 45):
        points = positions(flock, frame)
        assert not any(inside(box, point, -1e-3) for point in points) and flock.volery.message == ""
    assert any(inside(box, point, 0.15) for point in points)


def test_boids_follow_a_shape_that_deforms():
    flock, box = add_flock(), add_box("Box", (0, 0, 0), (2, 2, 2))
    box.shape_key_add()
    leaning = box.shape_key_add()
    for point in leaning.data:
        point.co.x += 3 * (point.co.z + 1)
    animate(leaning, "value", {60: 0, 100: 1})
    add_role(flock, "SHAPE", box, deforms=True)
    points = positions(flock, 190)
    assert all(abs(max(abs(x - 3 * (z + 2)), abs(y), abs(z)) - 2) < 0.4 for x, y, z in points)
    assert max(x for x, _, _ in points) > 10


def test_fish_start_and_stay_in_a_tank_that_is_far_from_their_object():
    flock, tank = add_flock("FISH"), add_box("Tank", (40, 25, -9), (0.9, 0.5, 0.3))
    tank.rotation_euler.z = 0.6
    add_role(flock, "CONTAINER", tank)
    for frame in (1, 20, 60):
        points = positions(flock, frame)
        assert len(points) == 40 and all(inside(tank, point, 1e-3) for point in points)


def test_boids_start_in_their_start_area():
    flock, area = add_flock(location=(1, 2, 3)), add_box("Area", (-20, 9, 14), (3, 1, 0.5))
    add_role(flock, "START", area)
    points = positions(flock, 1)
    assert len(points) == 40 and all(inside(area, point, 1e-3) for point in points)


def test_boids_land_on_a_perch_and_not_on_an_obstacle_and_leave_when_asked():
    flock = add_flock(use_perch_stagger=True, perch_stagger=0.3)
    roof = add_box("Roof", (7, 4, -6), (4, 3, 0.5))
    add_role(flock, "PERCH", roof)
    add_role(flock, "OBSTACLE", add_box("Wall", (-3, -4, -6), (4, 3, 0.5)))
    animate(flock.volery, "perch_share", {200: 1, 201: 0})
    sitting = attributes(flock, 200)
    assert sitting["behavior"] == [2] * 40 and sitting["fold"] == [1] * 40
    assert all(abs(x - 7) < 4.1 and abs(y - 4) < 3.1 and -5.5 < z < -5.3 for x, y, z in positions(flock, 200))
    assert attributes(flock, 240)["fold"] == [0] * 40


@pytest.mark.parametrize("points", [[(0, 0, 0), (10, 25, 5), (-40, 60, 9)],
                                    [(0, 0, 0), (-25, -10, -5), (-70, 0, 0)]])
def test_boids_stream_along_a_curve_wherever_its_object_is(points):
    flock, path = add_flock(), add_path([Vector(point) / 2 - Vector((1, 2, 3)) for point in points])
    path.scale, path.location = (2, 2, 2), (2, 4, 6)
    add_role(flock, "PATH", path)
    start, end = Vector(points[1]), Vector(points[2])
    offset, along = centre(flock, 150) - start, (end - start).normalized()
    assert offset.dot(along) > 5 and (offset - offset.project(along)).length < 2.5


def test_boids_take_the_shape_of_a_text():
    flock, text = add_flock(count=80), add_object("Text", bpy.data.curves.new("Text", "FONT"), (2, 5, 1))
    text.data.body, text.data.size, text.rotation_euler.x = "L", 12, math.pi / 2
    add_role(flock, "SHAPE", text)
    points = [point - text.location for point in positions(flock, 220)]
    # The stem is on the left, and the foot at the bottom.
    assert all(abs(y) < 0.4 and (x < 2.6 or z < 1.6) for x, y, z in points)
    assert max(x for x, _, _ in points) > 4 and max(z for _, _, z in points) > 7


@pytest.mark.parametrize("kind, sign", [("ATTRACTOR", 1), ("LEADER", 1), ("REPULSOR", -1), ("PREDATOR", -1)])
def test_an_empty_draws_or_drives_the_flock(kind, sign):
    flock = add_flock(use_home=False, alignment_weight=0, use_fear_radius=True, fear_radius=30)
    place = Vector((4, -7, 3))
    add_role(flock, kind, add_object("Empty", location=place), radius=1 if kind == "LEADER" else 30, weight=6)
    assert sign * centre(flock, 24).normalized().dot(place.normalized()) > 0.8


def test_wind_blows_along_its_objects_z_axis():
    flock, wind = add_flock(use_home=False, alignment_weight=0), add_object("Wind")
    wind.rotation_euler.x = math.pi / 2
    add_role(flock, "WIND", wind, weight=5, radius=100)
    assert centre(flock, 24).normalized().y < -0.9


def test_a_predator_follows_its_object_until_it_hunts():
    flock, hawk = add_flock(), add_object("Hawk")
    animate(hawk, "location", {1: (5, 0, 4), 25: (5, 12, 4)})
    animate(add_role(flock, "PREDATOR", hawk), "hunts", {1: False, 14: True})
    assert (positions(flock, 13)[-1] - Vector((5, 6, 4))).length < 1e-3
    held = attributes(flock, 13)
    assert held["species"][-1] == -1 and (held["velocity"][-1] - Vector((0, 12, 0))).length < 1e-2
    assert (positions(flock, 40)[-1] - Vector((5, 12, 4))).length > 2


def test_species_have_their_own_shares_and_parameters():
    flock = add_flock(variation_speed=0)
    bpy.ops.volery.add_species()
    slow = flock.volery.species[1]
    slow.share, slow.use_speed_max, slow.speed_max = 3, True, 2
    found = attributes(flock, 20)
    boids = list(zip(found["velocity"], found["species"]))
    speeds = [[velocity.length for velocity, kind in boids if kind == wanted] for wanted in (0, 1)]
    assert list(map(len, speeds)) == [10, 30] and statistics.mean(speeds[0]) > 6 and max(speeds[1]) < 2.001


def test_a_species_flees_the_one_that_it_avoids():
    def gap():
        found = positions(flock, 30)
        return statistics.mean(min((one - other).length for other in found[:20]) for one in found[20:])

    flock = add_flock(home_radius=1, avoid_weight=20, use_avoid_radius=True, avoid_radius=8)
    bpy.ops.volery.add_species()
    before = gap()
    flock.volery.species[1].avoids = "Pigeons"
    assert gap() > 1.5 * before


def test_removing_a_role_keeps_the_keyframes_of_the_others():
    flock = add_flock()
    for name, weight in (("First", 1), ("Second", 5)):
        animate(add_role(flock, "ATTRACTOR", add_object(name)), "weight", {1: 0, 10: weight})
    bpy.ops.volery.remove_role(index=0)
    go_to(10)
    assert [(role.object.name, role.weight) for role in flock.volery.roles] == [("Second", 5)]
    assert len(flock.animation_data.action.fcurves) == 1


def test_removing_a_role_leaves_the_strip_that_a_duplicate_shares():
    flock = add_flock()
    animate(add_role(flock, "ATTRACTOR", add_object("Goal")), "weight", {1: 0, 10: 5})
    animation = flock.animation_data
    animation.nla_tracks.new().strips.new("Weights", 1, animation.action)
    animation.action = None
    duplicate = flock.copy()
    bpy.context.collection.objects.link(duplicate)
    bpy.ops.volery.remove_role(index=0)
    curves = [len(obj.animation_data.nla_tracks[0].strips[0].action.fcurves) for obj in (flock, duplicate)]
    assert curves == [0, 1]
