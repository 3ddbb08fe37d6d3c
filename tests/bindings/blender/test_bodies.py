"""What is drawn: the bodies, the user's own model, and Cycles frames."""
import math

import bpy
import pytest
from shots import (add_box, add_flock, add_object, add_role, animate, attributes, drawn_sizes, go_to,
                   instances, render, without_the_add_on)


def add_model():
    """2 long and 4 wide, with its nose to -Y and its wing tips last."""
    mesh = bpy.data.meshes.new("Gull")
    mesh.from_pydata([(0, -1.5, 0), (0, 0.5, 0), (2, 0, 0), (-2, 0, 0)], [], [(0, 1, 2), (1, 0, 3)])
    mesh.materials.append(bpy.data.materials.new("Feathers"))
    return add_object("Gull", mesh, (30, 5, 2))


def with_shape_keys():
    model = add_model()
    model.shape_key_add(name="Basis")
    up, folded = model.shape_key_add(name="Up"), model.shape_key_add(name="Folded")
    for tip in (2, 3):
        up.data[tip].co.z = 2
        folded.data[tip].co.x *= 0.05
    animate(up, "value", {101: 0, 106: 1, 111: 0})
    return model, {"sit": "SHAPE_KEY", "sit_shape_key": "Folded"}


def with_an_armature():
    model, rig = add_model(), add_object("Rig", bpy.data.armatures.new("Rig"), (30, 5, 2))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("Wings").tail = (0, 1, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    model.parent, model.location = rig, (0, 0, 0)
    model.vertex_groups.new(name="Wings").add([2, 3], 1, "REPLACE")
    model.modifiers.new("Rig", "ARMATURE").object = rig
    add_box("Eye", (0, 0, 0), (0.01, 0.01, 0.01)).parent = rig
    animate(rig.pose.bones[0], "location", {1: (0, 0, 0), 5: (0, 0, 2), 9: (0, 0, 0)})
    animate(rig.pose.bones[0], "scale", {9: (1, 1, 1), 20: (0.05, 1, 1)})
    return rig, {"use_cycle": True, "cycle": (1, 9), "sit": "FRAME", "sit_frame": 20}


def without_a_sitting_pose():
    return with_shape_keys()[0], {}


def half_perched_flock():
    flock = add_flock(perch_share=0.5, start_perched=True)
    add_role(flock, "PERCH", add_box("Roof", (0, 0, -7), (6, 6, 1)))
    return flock


@pytest.mark.parametrize("make", [with_shape_keys, with_an_armature, without_a_sitting_pose])
def test_a_model_flaps_out_of_step_and_folds_its_wings_when_it_sits(make):
    model, settings = make()
    model.hide_viewport = model.hide_render = True
    flock = half_perched_flock()
    for name, value in {"body": "OBJECT", "object": model, "forward": "-Y", "length": 1, **settings}.items():
        setattr(flock.volery.species[0], name, value)
    found, heights = attributes(flock, 3), set()
    assert flock.volery.message == "" and 10 < found["behavior"].count(2) < 30
    for (x, y, z), behavior, phase in zip(drawn_sizes(flock, 3), found["behavior"], found["phase"],
                                          strict=True):
        assert x == pytest.approx((-0.25, 0.75), abs=1e-3)
        if behavior == 2:
            assert y[1] < 0.15 and z[0] == pytest.approx(-flock.volery.perch_spacing / 4, abs=1e-4)
        else:
            assert y[1] == pytest.approx(1, abs=1e-3)
            assert z[1] == pytest.approx(1 - abs(2 * phase - 1), abs=0.11)
            heights.add(round(z[1], 2))
    assert len(heights) > 5
    for mesh in (instance.object.data for instance in instances(flock)):
        wing = next(face for face in mesh.polygons if face.loop_total == 3)
        assert mesh.materials[wing.material_index].name == "Feathers"


def test_each_species_has_its_body_and_the_bird_folds_its_wings():
    flock = half_perched_flock()
    bpy.ops.volery.add_species()
    birds, fish = flock.volery.species
    birds.length, fish.length, fish.body = 1, 2, "FISH"
    found = attributes(flock, 3)
    assert len(set(zip(found["species"], found["behavior"]))) == 4
    for (x, y, _), behavior, species in zip(drawn_sizes(flock, 3), found["behavior"], found["species"],
                                            strict=True):
        assert x[1] - x[0] == pytest.approx(1 + species, rel=0.15)
        assert (y[1] - y[0] > 0.8) == (species == 0 and behavior != 2)


def look_down(width, size):
    scene = bpy.context.scene
    scene.camera = add_object("Camera", bpy.data.cameras.new("Camera"), (0, 0, 30))
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", width
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.cycles.samples = 16


def spread_along_x(alpha):
    """The mean and the variance of what is covered, in pixels."""
    columns = [sum(column) for column in zip(*alpha)]
    mean = sum(x * cover for x, cover in enumerate(columns)) / sum(columns)
    return mean, sum((x - mean) ** 2 * cover for x, cover in enumerate(columns)) / sum(columns)


@pytest.mark.parametrize("baked, shutter", [(False, 0.5), (True, 0.5), (True, 1)])
def test_cycles_blurs_a_boid_over_the_distance_that_it_flies(tmp_path, baked, shutter):
    flock = add_flock(count=1, start_radius=0, start_heading="aligned", steering_wander=0, variation_speed=0,
                      speed_max=48, use_speed_min=True, speed_min=48, use_home=False, location=(-4, 0, 0))
    species = flock.volery.species[0]
    species.body, species.object, species.length = "OBJECT", add_box("Cube", (0, 50, 0), (1, 1, 1)), 0.5
    look_down(4, (80, 20))
    if baked:
        bpy.ops.volery.bake()
    sharp = spread_along_x(render(tmp_path / "sharp.png", 3))
    bpy.context.scene.render.use_motion_blur, bpy.context.scene.render.motion_blur_shutter = True, shutter
    blurred = spread_along_x(render(tmp_path / "blurred.png", 3))
    # 2 m a frame at 20 pixels a metre, and an even smear adds a twelfth of its length squared.
    assert sharp[0] == pytest.approx(39.5, abs=0.3) and blurred[0] == pytest.approx(39.5, abs=0.7)
    assert math.sqrt(12 * (blurred[1] - sharp[1])) == pytest.approx(40 * shutter, rel=0.1)


@pytest.mark.slow
def test_a_bake_renders_as_it_played_in_a_blender_without_the_add_on(tmp_path):
    flock = half_perched_flock()
    flock.volery.species[0].length = 1
    look_down(16, (64, 64))
    bpy.context.scene.render.use_motion_blur = True
    live = render(tmp_path / "live.png", 8)
    bpy.ops.volery.bake()
    go_to(1)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"), copy=True)
    farm = without_the_add_on(tmp_path / "shot.blend", f"render({str(tmp_path / 'farm.png')!r}, 8)", tmp_path)
    assert sum(map(sum, live)) > 50 and farm == list(map(list, live))
