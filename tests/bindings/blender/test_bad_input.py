"""Each mistake puts a message into the panel, leaves the file whole, and can be put right."""
import math

import bpy
import pytest
from shots import (add_box, add_flock, add_object, add_path, add_role, animate, drawn_sizes, go_to, matrices,
                   module, positions)


def delete(obj):
    for other in bpy.context.scene.objects:
        other.select_set(other == obj)
    bpy.ops.object.delete()


def add_rigid_body(obj):
    bpy.context.view_layer.objects.active = obj
    bpy.ops.rigidbody.object_add()


def add_empty_text():
    text = add_object("Text", bpy.data.curves.new("Text", "FONT"))
    text.data.body = ""
    return text


def set_all(struct, **values):
    for name, value in values.items():
        setattr(struct, name, value)


MISTAKES = {
    'Obstacle "Box" was deleted': lambda flock, box: delete(box),
    "Obstacle has no object": lambda flock, box: bpy.data.objects.remove(box),
    'Obstacle "Box" has no faces': lambda flock, box: box.data.clear_geometry(),
    'Obstacle "Box" has a transform that is not': lambda flock, box: set_all(box, scale=(math.nan, 1, 1)),
    'Obstacle "Box": ': lambda flock, box: setattr(box.data.vertices[0], "co", (math.nan, 0, 0)),
    'Path "Box" is not a curve': lambda flock, box: add_role(flock, "PATH", box),
    'Path "Path" has fewer than two': lambda flock, box: add_role(flock, "PATH", add_path([(0, 0, 0)])),
    'Perch "Empty" has no surface': lambda flock, box: add_role(flock, "PERCH", add_object("Empty")),
    'Shape "Text" has no faces': lambda flock, box: add_role(flock, "SHAPE", add_empty_text()),
    "one start area": lambda flock, box: [
        add_role(flock, "START", obj) for obj in (box, add_path([(0, 0, 0)]))],
    'the species "Owls"': lambda flock, box: add_role(flock, "LEADER", box, species="Owls"),
    "Lowest speed": lambda flock, box: set_all(flock.volery, use_speed_min=True, speed_min=50),
    "give a mesh the role Perch": lambda flock, box: set_all(flock.volery, perch_share=0.5),
    'Frame 3: Obstacle "Box" has a transform': lambda flock, box: animate(
        box, "scale", {2: (1, 1, 1), 3: (1e30, 1, 1)}),
    "Bake to Keyframes": lambda flock, box: add_rigid_body(box),
    'Container "Box" has no room inside': lambda flock, box: (
        set_all(flock.volery.roles[0], kind="CONTAINER"), set_all(box, scale=(1, 1, 0))),
    'avoids the species "Owls"': lambda flock, box: set_all(flock.volery.species[0], avoids="Owls"),
    "A species' name must": lambda flock, box: set_all(flock.volery.species[0], name="1,2"),
    "scale of 0": lambda flock, box: setattr(flock, "scale", (1, 0, 1)),
    '"Volery Points" was removed': lambda flock, box: flock.modifiers.remove(flock.modifiers[0]),
    'body of "Pigeons" has no object': lambda flock, box: set_all(flock.volery.species[0], body="OBJECT"),
    'model "Empty" has no faces': lambda flock, box: set_all(
        flock.volery.species[0], body="OBJECT", object=add_object("Empty")),
    'no shape key "Fold"': lambda flock, box: set_all(
        flock.volery.species[0], body="OBJECT", object=box, sit="SHAPE_KEY", sit_shape_key="Fold"),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_shows_a_message_until_it_is_undone(message):
    flock, box = add_flock(), add_box("Box", (9, 0, 0), (1, 1, 1))
    add_role(flock, "OBSTACLE", box)
    before = positions(flock, 4)
    bpy.ops.ed.undo_push()
    MISTAKES[message](flock, box)
    bpy.ops.ed.undo_push()
    go_to(5)
    assert message in flock.volery.message
    bpy.ops.ed.undo()
    flock = bpy.data.objects["Flock"]
    assert positions(flock, 4) == before and flock.volery.message == ""


def test_a_value_that_is_refused_later_names_its_frame_and_keeps_the_bake():
    flock = add_flock(use_speed_min=True, speed_min=5)
    bpy.ops.volery.bake()
    baked = positions(flock, 20)
    animate(flock.volery, "speed_max", {9: 9, 10: 1})
    with pytest.raises(RuntimeError, match="Frame 10: .*Lowest speed"):
        bpy.ops.volery.bake()
    assert positions(flock, 20) == baked
    bpy.ops.volery.free_bake()
    assert flock.volery.message.startswith("Frame 10: ")
    assert len(positions(flock, 9)) == 40 and flock.volery.message == ""


@pytest.mark.parametrize("whole", [True, False])
def test_a_missing_bake_is_reported_and_can_be_made_again(whole):
    flock = add_flock()
    bpy.ops.volery.bake()
    before, bake = positions(flock, 9), bpy.data.collections[".volery bake"]
    bpy.data.batch_remove([bake] if whole else bake.objects[:1])
    assert positions(flock, 9) == [] and "The bake is missing" in flock.volery.message
    bpy.ops.volery.bake()
    assert positions(flock, 9) == before and flock.volery.message == ""


@pytest.mark.parametrize("index", [0, 1])
def test_repair_puts_back_a_modifier(index):
    flock = add_flock()
    before = positions(flock, 3.25)
    flock.modifiers.remove(flock.modifiers[index])
    bpy.ops.volery.repair()
    assert positions(flock, 3.25) == before and flock.volery.message == ""


def test_repair_keeps_the_scale_of_the_instances():
    flock, nodes = add_flock(), module("nodes")
    nodes.find_modifier(flock, nodes.INSTANCES)["Scale"] = 3.0
    before = matrices(flock, 3)
    flock.modifiers.remove(flock.modifiers[0])
    bpy.ops.volery.repair()
    assert matrices(flock, 3) == before and before[0].median_scale > 2


def test_deleted_points_and_poses_come_back():
    flock = add_flock()
    before = drawn_sizes(flock, 3)
    flock.data.clear_geometry()
    bpy.data.objects.remove(
        next(obj for obj in bpy.data.objects if obj.name.startswith(".volery pose 000030")))
    assert drawn_sizes(flock, 3) == before


def test_a_flock_of_none_is_empty_live_and_baked():
    flock = add_flock(count=0)
    assert positions(flock, 3) == []
    bpy.ops.volery.bake()
    assert positions(flock, 4) == [] and flock.volery.message == ""


def test_an_obstacle_may_be_flat_or_grow_from_nothing():
    flock, box = add_flock(), add_box("Box", (9, 0, 0), (1, 1, 1))
    animate(box, "scale", {1: (0, 0, 0), 9: (2, 2, 2)})
    add_role(flock, "OBSTACLE", box)
    add_role(flock, "OBSTACLE", add_box("Sheet", (0, 0, -8), (5, 5, 0)))
    assert len(positions(flock, 12)) == 40 and flock.volery.message == ""


def test_a_bake_that_is_too_large_or_has_no_frames_is_refused():
    flock = add_flock(count=2000)
    bpy.context.scene.frame_end = 100_000
    with pytest.raises(RuntimeError, match="Bake fewer frames"):
        bpy.ops.volery.bake()
    flock.volery.frame_start = 100_001
    with pytest.raises(RuntimeError, match="Lower its Start"):
        bpy.ops.volery.bake()


def test_a_failed_export_leaves_no_file(tmp_path):
    add_flock()
    (tmp_path / "folder.json").mkdir()
    for path in (tmp_path / "missing/shot.json", tmp_path / "folder.json"):
        with pytest.raises(RuntimeError, match="Cannot write"):
            bpy.ops.volery.export_scene(filepath=str(path))
    assert [path.name for path in tmp_path.iterdir()] == ["folder.json"]


def test_a_computer_without_an_engine_says_so_and_plays_its_bakes(monkeypatch):
    baked = add_flock()
    bpy.ops.volery.bake()
    live, before = add_flock(), positions(baked, 7)
    monkeypatch.setattr("platform.machine", lambda: "riscv64")
    module("library").engine.cache_clear()
    live.volery.seed = 2
    assert positions(baked, 7) == before and baked.volery.message == ""
    assert "has no volery-linux-riscv64.so" in live.volery.message
