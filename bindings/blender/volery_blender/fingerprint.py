"""Digests of what a flight and its poses depend on, to tell when they must be made again.

Blender reports no edit that a script makes just before it changes the frame, so the data are compared.
Names and animated values stay out of a digest, so it is the same at every frame and in a reopened file.
"""

import functools
import hashlib
from array import array
from collections.abc import Iterator
from typing import Any

import bpy

from .properties import Flock, Role, Species, frame_rate, metres_in_a_unit

TRANSFORM = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale",
             "rotation_mode", "delta_location", "delta_rotation_euler", "delta_scale", "parent_bone")
BODY = ("body", "length", "forward", "use_cycle", "cycle", "sit", "sit_frame", "sit_shape_key")
IGNORED = {"rna_type", "name", "active_role", "active_species", "message", "perch_gap", "baked_setup",
           "baked_steps", "baked_hash", "show_expanded", "is_active", "active", "select", "is_valid"}
SCALARS = (float, int, str)

# The digests of meshes and curves, which are too costly to take in every frame.
geometry_digests: dict[tuple[str, str], bytes] = {}


def curves_of(action: bpy.types.Action | None) -> list[Any]:
    """The collections of an action's F-curves."""
    if action is None:
        return []
    bags = [
        bag for layer in getattr(action, "layers", ()) for strip in layer.strips for bag in strip.channelbags]
    return [bag.fcurves for bag in bags] if hasattr(action, "layers") else [action.fcurves]


def actions_of(block: bpy.types.ID | None) -> list[bpy.types.Action]:
    animation = getattr(block, "animation_data", None)
    if not animation:
        return []
    strips = [strip for track in animation.nla_tracks for strip in track.strips]
    return [owner.action for owner in (animation, *strips) if owner.action]


def settings_of(struct: Any) -> tuple[list[str], list[str]]:
    return names_in(struct.__class__)


@functools.cache
def names_in(cls: Any) -> tuple[list[str], list[str]]:
    """A structure's editable properties: the plain ones, and the pointers."""
    editable = [row for row in cls.bl_rna.properties if not row.is_readonly and row.identifier not in IGNORED
                and not hasattr(bpy.types.ID.bl_rna.properties.get(row.identifier), "type")]
    return ([row.identifier for row in editable if row.type not in ("POINTER", "COLLECTION")],
            [row.identifier for row in editable if row.type == "POINTER"])


def floats_of(collection: Any, name: str, width: int) -> bytes:
    numbers = array("f", [0]) * (width * len(collection))
    collection.foreach_get(name, numbers)
    return numbers.tobytes()


def geometry_key(data: bpy.types.ID) -> tuple[str, str]:
    return type(data).__name__, data.name_full


def forget_edited_geometry(depsgraph: bpy.types.Depsgraph, new_frame: bool) -> bool:
    """Returns whether a mesh or a curve that a flock uses may have changed."""
    known = len(geometry_digests)
    if any(depsgraph.id_type_updated(kind) for kind in ("MESH", "CURVE")):
        for update in depsgraph.updates:
            data = update.id.original
            if not (new_frame and (actions_of(data) or getattr(data, "shape_keys", None))):
                geometry_digests.pop(geometry_key(data), None)
    return len(geometry_digests) < known


class Fingerprint:
    def __init__(self) -> None:
        self.digest = hashlib.sha1()
        self.seen: dict[bpy.types.ID, int] = {}
        self.animated: dict[bpy.types.ID, dict[str, set[int]]] = {}  # the indices of each data path
        self.moves = False

    def add(self, *values: object) -> None:
        self.digest.update(repr(values).encode())

    def add_values(self, struct: Any, names: Any) -> None:
        animated = self.animated.get(struct.id_data, {})
        prefix = f"{struct.path_from_id()}." if animated and struct != struct.id_data else ""
        values: list[object] = []
        for name in names:
            value, indices = getattr(struct, name), animated.get(prefix + name, ())
            if isinstance(value, SCALARS):
                values.append(None if indices else value)
            elif isinstance(value, set):
                values.append(sorted(value))
            else:
                values.append([None if index in indices else part
                               for index, part in enumerate(value[:]) if isinstance(part, SCALARS)])
        self.add(values)

    def add_struct(self, struct: Any) -> None:
        plain, pointers = settings_of(struct)
        self.add_values(struct, plain)
        for name in pointers:
            if isinstance(getattr(struct, name), bpy.types.Object):
                self.add_object(getattr(struct, name))

    def add_curve(self, block: bpy.types.ID, curve: bpy.types.FCurve) -> None:
        if not curve.mute:
            self.animated.setdefault(block, {}).setdefault(curve.data_path, set()).add(curve.array_index)
            self.moves = True
        keys = curve.keyframe_points
        # Longer curves are baked motion, and enumerations are slow to read.
        interpolations = [key.interpolation + key.easing for key in keys] if len(keys) < 100 else []
        self.add(curve.data_path, curve.array_index, curve.mute, curve.extrapolation, interpolations)
        for name in ("co", "handle_left", "handle_right"):
            self.digest.update(floats_of(keys, name, 2))
        for modifier in curve.modifiers:
            values = (getattr(modifier, name) for name in settings_of(modifier)[0])
            self.add([value for value in values if isinstance(value, SCALARS)])

    def add_animation(self, block: bpy.types.ID | None) -> None:
        animation = getattr(block, "animation_data", None)
        if not animation:
            return
        for action in actions_of(block):
            for curves in curves_of(action):
                for curve in curves:
                    self.add_curve(block, curve)
        self.add([(track.mute, strip.mute, strip.frame_start, strip.frame_end, strip.repeat, strip.blend_type)
                  for track in animation.nla_tracks for strip in track.strips])
        for curve in animation.drivers:
            self.add_curve(block, curve)
            self.add(curve.driver.expression)
            for target in (target for variable in curve.driver.variables for target in variable.targets):
                self.add(target.data_path, target.transform_type)
                if isinstance(target.id, bpy.types.Object):
                    self.add_object(target.id)

    def add_geometry(self, data: bpy.types.ID) -> None:
        key = geometry_key(data)
        if key not in geometry_digests:
            geometry_digests[key] = hashlib.sha1(b"".join(geometry_of(data))).digest()
        self.digest.update(geometry_digests[key])

    def add_object(self, obj: bpy.types.Object | None) -> None:
        self.add(obj and self.seen.get(obj, -1))
        if obj is None or obj in self.seen:
            return
        self.seen[obj] = len(self.seen)
        self.add_animation(obj)
        self.add_values(obj, TRANSFORM)
        self.add([tuple(row) for row in obj.matrix_parent_inverse])
        self.add_object(obj.parent)
        self.add(obj.rigid_body and (obj.rigid_body.type, obj.rigid_body.kinematic))
        for constraint in obj.constraints:
            self.add_struct(constraint)
        if "volery_flock" in obj:  # its geometry is what is being made
            return
        for modifier in obj.modifiers:
            self.add_struct(modifier)
            if modifier.type == "NODES":
                self.add([value for value in modifier.values() if isinstance(value, float | int)])
        self.add_animation(obj.data)
        self.add_animation(getattr(obj.data, "shape_keys", None))
        if isinstance(obj.data, bpy.types.Curve):
            self.add_struct(obj.data)
        if isinstance(obj.data, bpy.types.Mesh | bpy.types.Curve):
            self.add_geometry(obj.data)


def geometry_of(data: bpy.types.ID) -> Iterator[bytes]:
    if isinstance(data, bpy.types.Mesh):
        yield repr((len(data.polygons), len(data.loops))).encode()
        yield floats_of(data.vertices, "co", 3)
        for block in data.shape_keys.key_blocks if data.shape_keys else ():
            yield floats_of(block.data, "co", 3)
        return
    for spline in data.splines:
        yield repr((spline.type, spline.use_cyclic_u, spline.use_endpoint_u, spline.order_u,
                    spline.resolution_u)).encode()
        yield floats_of(spline.points, "co", 4)
        for name in ("co", "handle_left", "handle_right"):
            yield floats_of(spline.bezier_points, name, 3)


def of_flight(scene: bpy.types.Scene, flock: bpy.types.Object) -> Fingerprint:
    fingerprint = Fingerprint()
    fingerprint.add(frame_rate(scene), metres_in_a_unit(scene))
    fingerprint.add_object(flock)
    fingerprint.add_values(flock.volery, names_in(Flock)[0])
    for species in flock.volery.species:
        fingerprint.add(species.name)
        fingerprint.add_values(species, [
            name for name in names_in(Species)[0]
            if name not in BODY and getattr(species, f"use_{name}", True) and getattr(species, name)])
    for role in flock.volery.roles:
        fingerprint.add_values(role, names_in(Role)[0])
        if role.enabled:
            fingerprint.moves |= role.deforms
            fingerprint.add_object(role.object)
            fingerprint.add(role.object and role.object.name in scene.objects)
    return fingerprint


def of_poses(flock: bpy.types.Object) -> str:
    fingerprint = Fingerprint()
    fingerprint.add(flock.volery.beats, flock.volery.perch_gap)
    for animal in (flock.volery.predator, *flock.volery.species):
        fingerprint.add_values(animal, BODY)
        fingerprint.add(animal.material and animal.material.name_full)
        if animal.body == "OBJECT" and animal.object:
            for part in (animal.object, *animal.object.children_recursive):
                fingerprint.add_object(part)
                fingerprint.add([slot.name for slot in part.material_slots])
    return fingerprint.digest.hexdigest()
