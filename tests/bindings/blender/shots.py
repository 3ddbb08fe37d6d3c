"""Builds small scenes as a user would, and reads what Blender draws. It needs no add-on to do the latter."""
import json
import os
import subprocess
import sys
from pathlib import Path

import bpy
from mathutils import Vector
from run import profile


def module(name):
    """One of the add-on's modules, whose package is named differently as an extension."""
    return next(found for key, found in sys.modules.items()
                if key in (f"volery_blender.{name}", f"bl_ext.user_default.volery.{name}"))


def add_flock(preset="PIGEONS", location=(0, 0, 0), **settings):
    bpy.context.scene.cursor.location = location
    bpy.ops.volery.add_flock(preset=preset)
    bpy.context.scene.cursor.location = (0, 0, 0)
    flock = bpy.context.object
    for name, value in {"count": 40, **settings}.items():
        setattr(flock.volery, name, value)
    return flock


def add_box(name, location, half_size):
    bpy.ops.mesh.primitive_cube_add(location=location)
    box = bpy.context.object
    box.name, box.scale = name, half_size
    return box


def add_object(name, data=None, location=(0, 0, 0)):
    obj = bpy.data.objects.new(name, data)
    obj.location = location
    bpy.context.collection.objects.link(obj)
    return obj


def add_path(points, closed=False):
    curve = bpy.data.curves.new("Path", "CURVE")
    curve.dimensions, curve.bevel_depth = "3D", 0.3
    spline = curve.splines.new("POLY")
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", [value for point in points for value in (*point, 1)])
    spline.use_cyclic_u = closed
    return add_object("Path", curve)


def add_role(flock, kind, obj, **settings):
    bpy.context.view_layer.objects.active = flock
    bpy.ops.volery.add_role(kind=kind, object=obj.name)
    role = flock.volery.roles[-1]
    for name, value in settings.items():
        setattr(role, name, value)
    return role


def animate(struct, name, values):
    """Keyframes a property at an even pace, from a value for each frame."""
    for frame, value in values.items():
        setattr(struct, name, value)
        struct.keyframe_insert(name, frame=frame)
    for curve in struct.id_data.animation_data.action.fcurves:
        for key in curve.keyframe_points:
            key.interpolation = "LINEAR"


def go_to(frame):
    bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)


def instances(flock):
    """Each drawn boid. Blender's record of one lasts only until the next."""
    return (instance for instance in bpy.context.evaluated_depsgraph_get().object_instances
            if instance.is_instance and instance.parent.original == flock)


def matrices(flock, frame):
    go_to(frame)
    return [instance.matrix_world.copy() for instance in instances(flock)]


def positions(flock, frame):
    return [matrix.translation for matrix in matrices(flock, frame)]


def centre(flock, frame):
    points = positions(flock, frame)
    return sum(points, Vector()) / len(points)


def attributes(flock, frame):
    """The attributes of the points that the boids are put on."""
    flock.modifiers["Volery Instances"].show_viewport = False
    go_to(frame)
    found = flock.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.attributes
    values = {
        name: [item.vector.copy() if hasattr(item, "vector") else item.value for item in found[name].data]
        for name in ("id", "velocity", "rotation", "phase", "behavior", "species", "fold")}
    flock.modifiers["Volery Instances"].show_viewport = True
    return values


def drawn_sizes(flock, frame):
    """The least and greatest coordinates of each boid's mesh, along its own axes."""
    go_to(frame)
    return [[(min(axis), max(axis)) for axis in zip(*(vertex.co for vertex in instance.object.data.vertices))]
            for instance in instances(flock)]


def without_the_add_on(blend, expression, folder):
    """The value of an expression in another Blender, with a profile of its own and no scripts allowed."""
    script = ("import sys, json, bpy\n"
              f"sys.dont_write_bytecode = True; sys.path.append({str(Path(__file__).parent)!r})\n"
              "from shots import *\n"
              "assert not hasattr(bpy.types.Object, 'volery')\n"
              f"print('RESULT', json.dumps({expression}, default=list))")
    command = [os.environ["VOLERY_BLENDER"], "-b", "-Y", str(blend), "--python-exit-code", "1",
               "--python-expr", script]
    done = subprocess.run(command, env=profile(folder), capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(next(line for line in done.stdout.splitlines() if line.startswith("RESULT"))[7:])


def render(path, frame):
    """How much of each pixel is covered in a Cycles frame, row by row from the bottom."""
    scene = bpy.context.scene
    go_to(frame)
    scene.render.engine, scene.render.film_transparent, scene.render.filepath = "CYCLES", True, str(path)
    scene.cycles.use_denoising = False
    bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(str(path))
    alpha, width = image.pixels[:][3::4], image.size[0]
    bpy.data.images.remove(image)
    return [alpha[start:start + width] for start in range(0, len(alpha), width)]
