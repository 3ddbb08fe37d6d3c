"""Samples each animal's wingbeat and sitting pose as meshes, from which every boid picks one."""

import math
from array import array

import bmesh
import bpy
from mathutils import Matrix

from . import animals, fingerprint, nodes
from .library import Problem
from .nodes import FLAP_POSES, FOLD_POSES
from .probe import MESH_TYPES, Probe, probing, require
from .properties import Species

TURNS = {"X": 0, "Y": -90, "-X": 180, "-Y": 90}


def coordinates(mesh: bpy.types.Mesh) -> "array[float]":
    return array("f", fingerprint.floats_of(mesh.vertices, "co", 3))


def extent(mesh: bpy.types.Mesh, axis: int) -> tuple[float, float]:
    values = coordinates(mesh)[axis::3]
    return min(values), max(values)


def joined(probe: Probe, parts: list[bpy.types.Object], root: bpy.types.Object) -> bpy.types.Mesh:
    """The parts as one mesh, turned as they are in the scene, about the root's origin."""
    centering = Matrix.Translation(-probe.evaluated(root).matrix_world.translation)
    meshes = [probe.mesh(part) for part in parts]
    for part, mesh in zip(parts, meshes):
        matrix = centering @ probe.evaluated(part).matrix_world
        mesh.transform(matrix)
        if matrix.is_negative:
            mesh.flip_normals()
    whole = meshes[0]
    if len(meshes) > 1:
        combined = bmesh.new()
        materials: list[bpy.types.Material | None] = []
        for mesh in meshes:
            indices = [polygon.material_index + len(materials) for polygon in mesh.polygons]
            mesh.polygons.foreach_set("material_index", indices)
            materials += list(mesh.materials) or [None]
            combined.from_mesh(mesh)
        whole.materials.clear()
        for material in materials:
            whole.materials.append(material)
        combined.to_mesh(whole)
        combined.free()
    return whole


def cycle_of(animal: Species, family: list[bpy.types.Object]) -> tuple[float, float]:
    if animal.use_cycle:
        return animal.cycle[0], animal.cycle[1]
    rigs = [rig for obj in family if obj.type == "MESH" and (rig := obj.find_armature())]
    blocks = [*family, *rigs, *(getattr(obj.data, "shape_keys", None) for obj in family)]
    ranges = [action.frame_range for block in blocks for action in fingerprint.actions_of(block)[:1]]
    return min((first for first, _ in ranges), default=1), max((last for _, last in ranges), default=1)


def with_folded_wings(mesh: bpy.types.Mesh) -> bpy.types.Mesh:
    """Lays everything that is further out than a body's flank back along that flank."""
    points = coordinates(mesh)
    (tail, nose), (right, left) = extent(mesh, 0), extent(mesh, 1)
    middle, reach = (left + right) / 2, (left - right) / 2
    flank = min(0.12 * (nose - tail), reach / 2)
    for index in range(0, len(points), 3):
        x, y, z = points[index:index + 3]
        if abs(y - middle) > flank:
            along = (abs(y - middle) - flank) / (reach - flank)
            points[index] = x + 0.8 * along * (tail - x)
            points[index + 1] = middle + math.copysign(flank * (1 + along - 1.5 * along**2), y - middle)
            points[index + 2] = z * (1 - 0.7 * along)
    folded = mesh.copy()
    folded.vertices.foreach_set("co", points)
    return folded


def sample_model(probe: Probe, animal: Species) -> list[bpy.types.Mesh]:
    """A wingbeat of the user's model, and then its sitting pose."""
    model = require(animal.object, f'The body of "{animal.name or "Predators"}"')
    family = [model, *model.children_recursive]
    sources = [obj for obj in family if obj.type in MESH_TYPES and (obj == model or obj.users_collection)]
    root, parts = probe.add(model, geometry=False), [probe.add(obj, own_data=True) for obj in sources]
    first, last = cycle_of(animal, family)
    meshes = []
    for pose in range(FLAP_POSES if parts else 0):
        probe.go_to(first + (last - first) * pose / FLAP_POSES)
        meshes.append(joined(probe, parts, root))
    if not meshes or not all(mesh.polygons for mesh in meshes):
        raise Problem(f'The model "{model.name}" has no faces. Choose a mesh, or the parent of some.')
    if animal.sit == "SHAPE_KEY":
        keys = [part.data.shape_keys for part in parts if getattr(part.data, "shape_keys", None)]
        if not any(animal.sit_shape_key in key.key_blocks for key in keys):
            raise Problem(f'The model "{model.name}" has no shape key "{animal.sit_shape_key}" to sit with.')
        for key in keys:
            key.animation_data_clear()
            for block in key.key_blocks:
                block.value = float(block.name == animal.sit_shape_key)
    if animal.sit != "FOLD":
        probe.go_to(animal.sit_frame if animal.sit == "FRAME" else first)
        meshes.append(joined(probe, parts, root))
    for mesh in meshes:
        mesh.transform(Matrix.Rotation(math.radians(TURNS[animal.forward]), 4, "Z"))
    if animal.sit == "FOLD":
        meshes.append(with_folded_wings(widest(meshes)))
        probe.scratch.append(meshes[-1])
    tail, nose = extent(meshes[0], 0)
    if not nose > tail:
        raise Problem(f'The model "{model.name}" has no length along {animal.forward}. Change Forward.')
    for mesh in meshes:
        mesh.transform(Matrix.Scale(1 / (nose - tail), 4))
    return meshes


def widest(meshes: list[bpy.types.Mesh]) -> bpy.types.Mesh:
    return max(meshes, key=lambda mesh: extent(mesh, 1)[1])


def sample_body(probe: Probe, animal: Species) -> list[bpy.types.Mesh]:
    if animal.body == "OBJECT":
        return sample_model(probe, animal)
    make = animals.bird if animal.body == "BIRD" else animals.fish
    meshes = [*(make(pose / FLAP_POSES) for pose in range(FLAP_POSES)), make(None)]
    probe.scratch += meshes
    for mesh in meshes:
        mesh.materials.append(animals.material_of(animal.body))
    return meshes


def add_velocity(mesh: bpy.types.Mesh, before: "array[float]", after: "array[float]", seconds: float) -> None:
    """Cycles blurs the wings by this attribute."""
    attribute = mesh.attributes.get("velocity") or mesh.attributes.new("velocity", "FLOAT_VECTOR", "POINT")
    if len(before) == len(after) == 3 * len(mesh.vertices) and attribute.data_type == "FLOAT_VECTOR":
        attribute.data.foreach_set("vector", [(end - start) / seconds for start, end in zip(before, after)])


def poses_of(probe: Probe, animal: Species, beats: float, perch_gap: float) -> list[bpy.types.Mesh]:
    """The wingbeat, and then the stages of folding."""
    if animal.body == "NONE":
        return [bpy.data.meshes.new(".volery pose") for _ in range(nodes.POSES)]
    *flaps, sitting = sample_body(probe, animal)
    for mesh in (*flaps, sitting):
        mesh.transform(Matrix.Scale(animal.length, 4))
    sitting.transform(Matrix.Translation((0, 0, -perch_gap - extent(sitting, 2)[0])))
    spread, folded, beat = coordinates(widest(flaps)), coordinates(sitting), list(map(coordinates, flaps))
    poses = [mesh.copy() for mesh in (*flaps, *[sitting] * FOLD_POSES)]
    for index, mesh in enumerate(poses):
        if index < FLAP_POSES and beats > 0:
            add_velocity(mesh, beat[index - 1], beat[(index + 1) % FLAP_POSES], 2 / (beats * FLAP_POSES))
        else:
            add_velocity(mesh, folded, folded, 1)
        if index >= FLAP_POSES and len(spread) == len(folded):
            share = (index + 1 - FLAP_POSES) / FOLD_POSES
            mesh.vertices.foreach_set("co",
                                      [start + share * (end - start) for start, end in zip(spread, folded)])
        for slot in range(len(mesh.materials) if animal.material else 0):
            mesh.materials[slot] = animal.material
        if animal.material and not mesh.materials:
            mesh.materials.append(animal.material)
        mesh.update()
    return poses


def update_poses(scene: bpy.types.Scene, flock: bpy.types.Object, force: bool = False) -> None:
    """Makes the flock's poses again if they are missing or outdated. If that fails, it keeps the old ones."""
    settings, instances = flock.volery, nodes.modifier_of(flock, nodes.INSTANCES)
    digest, old = fingerprint.of_poses(flock), instances["Poses"]
    listing = nodes.find_modifier(old, nodes.POSE_LIST) if old else None
    old_collection = listing["Poses"] if listing else None
    is_whole = old_collection and len(old_collection.objects) == nodes.POSES * (len(settings.species) + 1)
    if is_whole and old.get("volery_poses") == digest and not force:
        return
    collection = bpy.data.collections.new(".volery poses")
    try:
        for animal, beats in [(settings.predator, settings.beats / 2),
                              *((species, settings.beats) for species in settings.species)]:
            with probing(scene) as probe:
                for mesh in poses_of(probe, animal, beats, settings.perch_gap):
                    nodes.hidden_object("pose", mesh, collection)
        holder = bpy.data.objects.new(".volery poses", bpy.data.meshes.new(".volery poses"))
        holder["volery_poses"] = digest
        nodes.add_modifier(holder, nodes.POSE_LIST)["Poses"] = collection
        instances["Poses"] = holder
    finally:
        nodes.remove_collection(collection)
    if old and old.users == 0 and "volery_poses" in old and not old.library:
        bpy.data.batch_remove([old, old.data])
        nodes.remove_collection(old_collection)
