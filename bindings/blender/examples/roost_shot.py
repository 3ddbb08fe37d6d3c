"""Builds the guide's shot: birds leave a roof, round a tower, pass under an arch, form a word, and land.

With the add-on enabled, open this in Blender's Text Editor in an empty file, and press Run Script.
"""

import math
from typing import Any

import bpy
from mathutils import Vector, noise

scene = bpy.context.scene


def add(name: str, data: Any, location: tuple[float, float, float] = (0, 0, 0)) -> Any:
    obj = bpy.data.objects.new(name, data)
    obj.location = location
    scene.collection.objects.link(obj)
    return obj


def finish(name: str, color: tuple[float, float, float], smooth: bool = False) -> Any:
    """Names and colours the object that was just added."""
    obj, material = bpy.context.object, bpy.data.materials.new(name)
    obj.name, material.diffuse_color, material.roughness = name, (*color, 1), 0.9
    material.specular_intensity = 0
    obj.data.materials.append(material)
    obj.data.polygons.foreach_set("use_smooth", [smooth] * len(obj.data.polygons))
    return obj


def keyframe(struct: Any, name: str, values: dict[int, float]) -> None:
    for frame, value in values.items():
        setattr(struct, name, value)
        struct.keyframe_insert(name, frame=frame)


def give_role(kind: str, obj: Any) -> Any:
    bpy.ops.volery.add_role(kind=kind, object=obj.name)
    return flock.volery.roles[-1]


# The set: any meshes, curve and text will do.
bpy.ops.mesh.primitive_grid_add(x_subdivisions=90, y_subdivisions=90, size=1400, location=(0, 600, 0))
hills = finish("Hills", (0.2, 0.19, 0.05), smooth=True)
for vertex in hills.data.vertices:
    vertex.co.z = max(vertex.co.y + 540, 0) * 0.09 * (0.4 + noise.noise(vertex.co / 170)) ** 2
bpy.ops.mesh.primitive_cube_add(location=(-17, 0, 2), scale=(7.5, 3.7, 2))
barn = finish("Barn", (0.55, 0.45, 0.35))
bpy.ops.mesh.primitive_cylinder_add(vertices=3, radius=1, depth=1, location=(-17, 0, 4.9),
                                    rotation=(math.pi / 2, 0, math.pi / 2))
roof = finish("Roof", (0.42, 0.13, 0.07))
roof.scale = (5.2, 2, 16.5)
bpy.ops.mesh.primitive_cylinder_add(vertices=8, radius=2.4, depth=15, location=(22, 8, 7.5))
tower = finish("Tower", (0.5, 0.42, 0.34))
bpy.ops.mesh.primitive_cone_add(vertices=8, radius1=3, depth=6, location=(22, 8, 18))
spire = finish("Spire", (0.42, 0.13, 0.07))
bpy.ops.mesh.primitive_torus_add(major_radius=7, minor_radius=0.8, location=(4, -6, 1),
                                 rotation=(math.pi / 2, 0, 0.9))
arch = finish("Arch", (0.5, 0.42, 0.34), smooth=True)

route = add("Route", bpy.data.curves.new("Route", "CURVE"))
route.data.dimensions = "3D"
corners = [(-17, 0, 9), (-8, 17, 13), (19, 20, 13), (31, 8, 11), (24, -6, 7), (11, -10, 4), (4, -6, 4),
           (-1, -1, 5), (0, 3, 16)]
spline = route.data.splines.new("BEZIER")
spline.bezier_points.add(len(corners) - 1)
for point, corner in zip(spline.bezier_points, corners):
    point.co, point.handle_left_type, point.handle_right_type = corner, "AUTO", "AUTO"

logo = add("Logo", bpy.data.curves.new("Logo", "FONT"), (-5, 4, 15.5))
logo.data.body, logo.data.size, logo.data.align_x = "Volery", 13, "CENTER"
logo.rotation_euler.x, logo.hide_render, logo.display_type = math.pi / 2, True, "WIRE"

# The flock, and its direction.
scene.frame_end = 840
scene.cursor.location = (-17, 0, 9)
bpy.ops.volery.add_flock(preset="PIGEONS")
flock = bpy.context.object
flock.volery.count, flock.volery.start_perched, flock.volery.species[0].length = 700, True, 0.45
flock.volery.perch_spacing = 0.3
give_role("PERCH", roof)
for solid in (hills, barn, tower, spire, arch):
    give_role("OBSTACLE", solid)
keyframe(flock.volery, "perch_share", {12: 1, 13: 0, 610: 0, 611: 1})
keyframe(give_role("PATH", route), "weight", {420: 1, 450: 0})
keyframe(give_role("SHAPE", logo), "weight", {420: 0, 450: 1, 600: 1, 620: 0})

# The picture.
scene.camera = add("Camera", bpy.data.cameras.new("Camera"), (-1, -50, 2.2))
view = Vector((1.5, 0, 10.5)) - scene.camera.location
scene.camera.rotation_euler = view.to_track_quat("-Z", "Y").to_euler()
scene.camera.data.lens, scene.camera.data.clip_end = 29, 2000
sun = add("Sun", bpy.data.lights.new("Sun", "SUN"))
sun.data.energy, sun.data.color = 4, (1, 0.72, 0.48)
sun.rotation_euler = (math.radians(72), 0, math.radians(-62))
scene.world = bpy.data.worlds.new("Dusk")
scene.world.use_nodes = True
tree = scene.world.node_tree
direction, height, sky = map(tree.nodes.new,
                             ("ShaderNodeTexCoord", "ShaderNodeSeparateXYZ", "ShaderNodeValToRGB"))
tree.links.new(direction.outputs["Generated"], height.inputs[0])
tree.links.new(height.outputs["Z"], sky.inputs[0])
tree.links.new(sky.outputs[0], tree.nodes["Background"].inputs[0])
low, high = sky.color_ramp.elements
low.color, high.color, high.position = (1, 0.58, 0.27, 1), (0.22, 0.36, 0.7, 1), 0.42
ground = hills.data.materials[0]
ground.use_nodes = True
nodes, links = ground.node_tree.nodes, ground.node_tree.links
eye, depth, haze, mix = map(nodes.new, ("ShaderNodeCameraData", "ShaderNodeMapRange", "ShaderNodeEmission",
                                        "ShaderNodeMixShader"))
grass = nodes.new("ShaderNodeBsdfDiffuse")
grass.inputs["Color"].default_value = ground.diffuse_color
haze.inputs["Color"].default_value = (0.6, 0.38, 0.36, 1)
depth.inputs["From Min"].default_value, depth.inputs["From Max"].default_value = 40, 1100
links.new(eye.outputs["View Distance"], depth.inputs["Value"])
for node, socket in zip((depth, grass, haze), mix.inputs):
    links.new(node.outputs[0], socket)
links.new(mix.outputs[0], nodes["Material Output"].inputs["Surface"])
scene.view_settings.view_transform, scene.render.use_motion_blur = "Standard", True
