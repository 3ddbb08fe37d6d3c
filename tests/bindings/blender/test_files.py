"""Baking, saving, undoing, duplicating and exporting."""
import json
import re
import runpy

import bpy
import pytest
from mathutils import Vector
from program import ROOT
from shots import (add_box, add_flock, add_object, add_path, add_role, animate, attributes, go_to, matrices,
                   module, positions, without_the_add_on)


def asymmetric_shot():
    """Every kind of role, nothing on an axis, in centimetres at 29.97 frames a second."""
    scene = bpy.context.scene
    scene.render.fps, scene.render.fps_base, scene.unit_settings.scale_length = 30, 1.001, 0.01
    scene.frame_start, scene.frame_end = 11, 40
    flock = add_flock(location=(100, -300, 700), count=60, preroll=0.2, substeps=3)
    tower, hawk = add_box("Tower", (500, -100, 600), (100, 200, 400)), add_object("Hawk")
    animate(tower, "rotation_euler", {11: (0, 0.1, 0.2), 40: (0.3, 0.1, 1)})
    animate(hawk, "location", {11: (900, 0, 900), 40: (-300, 200, 600)})
    add_role(flock, "PERCH", tower)
    animate(tower, "scale", {20: (100, 200, 400), 24: (150, 200, 300)})
    sail = add_box("Sail", (-300, 100, 700), (100, 150, 100))
    sail.modifiers.new("Wave", "WAVE")
    add_role(flock, "OBSTACLE", sail, deforms=True)
    add_role(flock, "START", add_box("Area", (-100, -200, 800), (300, 200, 100)))
    add_role(flock, "PATH", add_path([(0, 0, 700), (900, 1500, 900), (-2000, 3000, 1200)]))
    add_role(flock, "REPULSOR", add_object("Smoke", location=(0, 400, 800)))
    animate(add_role(flock, "SHAPE", add_box("Logo", (0, 900, 1500), (300, 10, 200))), "weight",
            {25: 0, 35: 0.6})
    animate(add_role(flock, "PREDATOR", hawk), "hunts", {11: False, 30: True})
    animate(flock.volery, "perch_share", {15: 0, 20: 0.4})
    return flock


def fly_exported(volery):
    """Runs the exported scene as its description says. Returns its hash, and the metres from the flock's
    origin along Blender's axes, for each frame."""
    bpy.ops.volery.export_scene(filepath=str(volery.folder / "shot.json"))
    description = json.loads(volery.read("shot.json"))["description"]
    origin = Vector(json.loads("[" + re.search(r"origin is at \((.*?)\)", description)[1] + "]"))
    options = re.search(r"With (.*?) it gives", description)[1].split()
    result = volery.json("run", "shot.json", *options, "--tracks", "shot.csv")
    assert result["hash"] in description
    frames = {}
    for row in volery.rows("shot.csv"):
        x, y, z = Vector([float(row[axis]) for axis in "xyz"]) - origin
        frames.setdefault(row["frame"], []).append(Vector((x, -z, y)))
    return result["hash"], list(frames.values())


def compare_with_the_program(volery, flock, frames):
    scene = bpy.context.scene
    bpy.ops.volery.bake()
    flown_hash, tracks = fly_exported(volery)
    assert flock.volery.message == "" and flown_hash == flock.volery.baked_hash
    assert len(tracks) == scene.frame_end - scene.frame_start + 1
    bpy.ops.wm.save_as_mainfile(filepath=str(volery.folder / "shot.blend"), copy=True)
    farm = volery.folder / "farm"
    farm.mkdir()
    blend = (volery.folder / "shot.blend").rename(farm / "moved.blend")
    drawn = without_the_add_on(blend, f"[matrices(bpy.data.objects['Flock'], frame) for frame in {frames}]",
                               farm)
    for frame, farm_matrices in zip(frames, drawn, strict=True):
        assert farm_matrices == [list(map(list, matrix)) for matrix in matrices(flock, frame)]
        for place, track in zip(positions(flock, frame), tracks[frame - scene.frame_start], strict=True):
            assert ((place - flock.location) * scene.unit_settings.scale_length - track).length < 1e-4


def test_a_bake_is_the_programs_flight_in_a_blender_without_the_add_on(volery):
    compare_with_the_program(volery, asymmetric_shot(), [40, 11, 26, 12])


@pytest.mark.slow
def test_the_guides_shot_leaves_the_roof_passes_the_arch_forms_its_text_and_lands(volery):
    runpy.run_path(str(ROOT / "bindings/blender/examples/roost_shot.py"), run_name="__main__")
    flock, scene = bpy.data.objects["Flock"], bpy.context.scene
    compare_with_the_program(volery, flock, [1, 200, scene.frame_end])
    sitting = [attributes(flock, frame)["behavior"].count(2) / flock.volery.count
               for frame in (1, 250, scene.frame_end)]
    assert sitting[0] == 1 and sitting[1] == 0 and sitting[2] > 0.9
    text = bpy.data.objects["Logo"]
    assert sum(abs(point.y - text.location.y) < 0.5
               for point in positions(flock, 595)) > 0.95 * flock.volery.count
    to_arch = bpy.data.objects["Arch"].matrix_world.inverted()
    tracks = zip(*([to_arch @ point for point in positions(flock, frame)] for frame in range(200, 480, 4)))
    under = sum(
        any(a.z * b.z < 0 and b.xy.length < 6.2 for a, b in zip(track, track[1:])) for track in tracks)
    assert under > 0.8 * flock.volery.count


@pytest.mark.parametrize("chunk", [100, 30_000])
def test_a_bake_shows_what_played_live(monkeypatch, chunk):
    monkeypatch.setattr(module("bake"), "POINTS_IN_A_CHUNK", chunk)
    flock = add_flock(count=30)
    animate(flock.volery, "count", {5: 30, 9: 12})
    frames = (1, 3, 4, 7.25, 8.6, 24, -3)
    live = [(matrices(flock, frame), attributes(flock, frame)) for frame in frames]
    bpy.ops.volery.bake()
    flock.volery.seed = 9
    assert [(matrices(flock, frame), attributes(flock, frame)) for frame in frames] == live
    assert matrices(flock, 60) == matrices(flock, 24)
    bpy.ops.volery.free_bake()
    assert matrices(flock, 24) != live[5][0] and not any("bake" in mesh.name for mesh in bpy.data.meshes)


def test_a_bake_lasts_to_the_end_of_stretched_time():
    flock = add_flock()
    live = positions(flock, 48)
    bpy.context.scene.render.frame_map_old = 200
    assert positions(flock, 24) == live
    bpy.ops.volery.bake()
    assert positions(flock, 24) == live


def test_a_cancelled_bake_leaves_the_earlier_one():
    flock = add_flock()
    bpy.ops.volery.bake()
    before, objects = positions(flock, 9), len(bpy.data.objects)
    flock.volery.count = 8000
    steps = module("bake").bake(bpy.context.scene, flock)
    progress = [next(steps) for _ in range(4)]
    assert progress == sorted(progress) and 0 < progress[0] < progress[-1] < 1
    assert len(bpy.data.objects) > objects
    steps.close()
    assert positions(flock, 9) == before and len(bpy.data.objects) == objects


def test_a_live_flock_is_the_same_after_reopening(tmp_path):
    before = matrices(asymmetric_shot(), 30)
    poses = sorted(obj.name for obj in bpy.data.objects if obj.name.startswith("."))
    go_to(15)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "live.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "live.blend"))
    assert matrices(bpy.data.objects["Flock"], 30) == before
    assert sorted(obj.name for obj in bpy.data.objects if obj.name.startswith(".")) == poses


def test_a_bake_is_outdated_by_an_edit_and_not_by_reopening(tmp_path):
    def is_current():
        flock = bpy.data.objects["Flock"]
        setup = module("fingerprint").of_flight(bpy.context.scene, flock)
        return setup.digest.hexdigest() == flock.volery.baked_setup

    asymmetric_shot()
    bpy.ops.volery.bake()
    go_to(33)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "baked.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "baked.blend"))
    assert is_current()
    bpy.data.objects["Smoke"].location.x += 1
    assert not is_current()


def test_undo_and_redo_bring_back_settings_and_bakes():
    def shown():
        return positions(bpy.data.objects["Flock"], 10), module("bake").is_baked(bpy.data.objects["Flock"])

    add_flock()
    states = []
    for change in (lambda: None, lambda: setattr(bpy.data.objects["Flock"].volery, "seed", 2),
                   bpy.ops.volery.bake, bpy.ops.volery.free_bake):
        change()
        states.append(shown())
        bpy.ops.ed.undo_push()
    assert states[0] != states[1] != states[2]
    for state in states[-2::-1]:
        bpy.ops.ed.undo()
        assert shown() == state
    for state in states[1:]:
        bpy.ops.ed.redo()
        assert shown() == state


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("baked", [False, True])
def test_a_duplicate_is_a_flock_of_its_own(linked, baked):
    flock = add_flock()
    if baked:
        bpy.ops.volery.bake()
    before = matrices(flock, 10)
    bpy.ops.object.duplicate(linked=linked)
    copy = bpy.context.object
    assert copy != flock and matrices(copy, 10) == before
    bpy.ops.volery.free_bake()
    copy.volery.count, copy.volery.species[0].body = 7, "FISH"
    assert len(matrices(copy, 11)) == 7 and matrices(flock, 10) == before


def test_an_appended_flock_brings_its_bake_and_no_stray_objects(tmp_path):
    flock = add_flock()
    add_role(flock, "OBSTACLE", add_box("Box", (4, 0, 0), (1, 1, 1)))
    bpy.ops.volery.bake()
    before = matrices(flock, 6)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "other.blend"), copy=True)
    bpy.data.objects["Flock"].name = "First"
    bpy.ops.wm.append(directory=str(tmp_path / "other.blend/Object"), filename="Flock")
    assert matrices(bpy.data.objects["Flock"], 6) == before
    assert sorted(bpy.context.scene.objects.keys()) == ["Box", "Box.001", "First", "Flock"]


def test_the_zip_names_one_version_and_its_platforms():
    package = module("library").Path(module("library").__file__).parent
    version = re.search(r'VOLERY_VERSION "(.*)"', (ROOT / "include/volery/base.h").read_text())[1]
    manifest = (package / "blender_manifest.toml").read_text()
    assert f'\nversion = "{version}"' in manifest
    assert f'"version": ({version.replace(".", ", ")})' in (package / "__init__.py").read_text()
    platforms = json.loads(re.search(r"platforms = (.*)", manifest)[1])
    assert sorted(platforms) == sorted(path.stem.removeprefix("volery-") for path in package.glob("volery-*"))
