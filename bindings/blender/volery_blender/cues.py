"""Translates a flock's settings and its roles' objects into the engine's keys, frame by frame.

The engine works in metres and seconds, with y up, in the space of the flock's object.
"""

import math
import re
from array import array
from dataclasses import dataclass, field

import bpy
from mathutils import Euler, Matrix, Vector

from . import library, table
from .fingerprint import floats_of
from .library import Problem
from .probe import MESH_TYPES, Probe, probing, require
from .properties import ROLES, Flock, Role, frame_rate, metres_in_a_unit
from .world import Triangles, Value

Y_UP = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))
SOLIDS = ("OBSTACLE", "CONTAINER", "PERCH")
SURFACES = (*SOLIDS, "SHAPE")
INFLUENCES = {"SHAPE": "shape", "PATH": "path", "ATTRACTOR": "attractor", "REPULSOR": "repulsor",
              "LEADER": "tether", "WIND": "wind"}
FRAMES_AT_ONCE, DEFORMED_FRAMES_AT_ONCE = 250, 12

# The engine's advice is for scene files.
REWORDINGS = {r"(nowhere to perch: )(add|set) .*": r"\1give a mesh the role Perch.",
              r'is hollow, but (.*?)(, or leave out "hollow")?$': r"\1",
              r"species\.\d+\.name": "a species' name"}


@dataclass
class Cue:
    """What the scene asks of the flock at one frame."""

    keys: dict[str, Value] = field(default_factory=dict)
    meshes: dict[str, Triangles] = field(default_factory=dict)  # of the objects that deform, or are stretched
    predators: list[Vector | None] = field(default_factory=list)  # where each is held; None while it hunts


@dataclass
class Part:
    """A role, with what was taken from its object at the start."""

    index: int
    record: str  # the prefix of its keys
    label: str
    shape: Matrix  # its first rotation and scale, which are built into its mesh
    angles: Euler = field(default_factory=Euler)  # the latest, so that the next do not jump by a turn
    path: list[Vector] = field(default_factory=list)
    matrix: Matrix | None = None
    keys: dict[str, Value] = field(default_factory=dict)  # those that follow from that matrix
    stretch: Matrix | None = None  # replaces `shape` where a rotation and one scale cannot give that matrix


def rounded(number: float) -> float:
    return float(f"{number:.7g}")


def vector_keys(prefix: str, vector: Vector) -> dict[str, Value]:
    return {f"{prefix}.{axis}": rounded(value) for axis, value in zip("xyz", vector)}


def parameter_keys(settings: Flock, model: str, metres: float, prefix: str = "") -> dict[str, Value]:
    keys: dict[str, Value] = {}
    for parameter in table.parameters():
        if model not in parameter.defaults or (prefix and not parameter.flags & library.PER_SPECIES):
            continue
        if (prefix or parameter.is_optional) and not getattr(settings, f"use_{parameter.name}"):
            continue
        value = getattr(settings, parameter.name)
        if parameter.is_vector:
            keys |= vector_keys(prefix + parameter.key, Y_UP @ value)
        else:
            keys[prefix + parameter.key] = parameter.to_engine(value, metres)
    return keys


def triangles_of(mesh: bpy.types.Mesh) -> Triangles:
    mesh.calc_loop_triangles()
    corners = array("i", [0]) * (3 * len(mesh.loop_triangles))
    mesh.loop_triangles.foreach_get("vertices", corners)
    return Triangles(array("f", floats_of(mesh.vertices, "co", 3)), corners)


def deforms(role: Role) -> bool:
    return role.deforms and role.kind in (*SURFACES, "PATH")


def add_copy(probe: Probe, role: Role, geometry: bool) -> bpy.types.Object:
    """Of a path, only the first spline is kept, without its thickness."""
    if role.kind != "PATH" or not geometry:
        return probe.add(role.object, geometry)
    copy = probe.add(role.object, own_data=True)
    data = copy.data
    data.dimensions, data.bevel_depth, data.extrude, data.offset, data.bevel_object = "3D", 0, 0, 0, None
    for spline in list(data.splines)[1:]:
        data.splines.remove(spline)
    return copy


def check_role(role: Role, label: str) -> None:
    obj = require(role.object, ROLES[role.kind][0])
    if obj.rigid_body and obj.rigid_body.type == "ACTIVE" and not obj.rigid_body.kinematic:
        raise Problem(f"{label} is moved by physics. Use Object > Rigid Body > Bake to Keyframes.")
    if obj.type == "EMPTY" and obj.instance_collection and role.kind in (*SURFACES, "START"):
        raise Problem(
            f"{label} is an instance. Use Object > Apply > Make Instances Real, and choose its meshes.")
    if role.kind == "PATH" and obj.type != "CURVE":
        raise Problem(f"{label} is not a curve. Choose a curve, or use Object > Convert > Curve.")
    if role.kind in (*SURFACES, "START") and obj.type not in MESH_TYPES:
        raise Problem(f"{label} has no surface. Choose a mesh, a text, or a curve with a fill or a bevel.")


class CueSheet:
    """It keeps nothing of Blender's, which an undo would free."""

    def __init__(self, scene: bpy.types.Scene, flock: bpy.types.Object, moves: bool) -> None:
        settings = flock.volery
        self.first, self.moves, self.metres = int(settings.frame_start), moves, metres_in_a_unit(scene)
        self.origin = Vector((round(1000 * settings.pixel, 3),) * 3)
        self.parts: list[Part] = []
        self.meshes: dict[str, Triangles] = {}
        self.predators: list[Vector] = []
        self.home = ""
        self.fixed: dict[str, Value] = {
            "dimensions": 3, "dt": 1 / (frame_rate(scene) * settings.substeps), "world.edges": "open",
            "reference_dt": table.REFERENCE_STEP, "start.layout": "disk", "look.box": False, "look.trails": 0,
            "look.shape": "bird", "predators.count": 0}
        with probing(scene) as probe:
            self.read_geometry(probe, flock)
        self.cues: list[Cue] = []
        self.read_until(scene, flock, self.first)

    def matrix_of(self, probe: Probe, flock: bpy.types.Object, copy: bpy.types.Object, label: str) -> Matrix:
        """From an object's own space to the engine's, but for the origin."""
        flock_matrix = probe.evaluated(flock).matrix_world
        if not abs(flock_matrix.determinant()) > 1e-30:
            raise Problem("The flock's object has a scale of 0. To hide the boids, animate the Scale of its "
                          "Volery Instances modifier.")
        to_engine = Matrix.Scale(self.metres, 4) @ Y_UP @ flock_matrix.inverted()
        matrix = to_engine @ probe.evaluated(copy).matrix_world
        if not all(abs(value) < 1e9 for row in matrix for value in row):
            raise Problem(f"{label} has a transform that is not a number, or is over 1e9.")
        return matrix

    def read_geometry(self, probe: Probe, flock: bpy.types.Object) -> None:
        roles = [(index, role) for index, role in enumerate(flock.volery.roles) if role.enabled]
        labels = [f'{ROLES[role.kind][0]} "{role.object and role.object.name}"' for _, role in roles]
        for (_, role), label in zip(roles, labels):
            check_role(role, label)
        if sum(role.kind == "START" for _, role in roles) > 1:
            raise Problem("A flock has one start area. Join the meshes, or remove the other roles.")
        flock_copy = probe.add(flock, geometry=False)
        copies = [add_copy(probe, role, geometry=True) for _, role in roles]
        probe.go_to(self.first)
        counts = {"obstacles.list": 0, "influences": 0}
        size = 2 * self.origin
        for (index, role), label, copy in zip(roles, labels, copies):
            group = ("obstacles.list" if role.kind in SOLIDS
                     else "influences" if role.kind in INFLUENCES else "")
            record = f"{group}.{counts[group]}" if group else role.kind.lower()
            counts[group] = counts.get(group, 0) + 1
            matrix = self.matrix_of(probe, flock_copy, copy, label)
            self.parts.append(Part(index, record, label, invertible(matrix).to_3x3().to_4x4()))
            self.read_role(probe, role, copy, matrix)
            if role.kind == "CONTAINER":  # the engine looks for room in its box, so that goes round this
                corners = [matrix @ Vector(corner) for corner in probe.evaluated(copy).bound_box]
                self.origin = -Vector([min(axis) for axis in zip(*corners)])
                size = Vector([max(axis) for axis in zip(*corners)]) + self.origin
                self.fixed["start.layout"] = "random"
        self.fixed |= {f"world.{side}": max(rounded(length), 1e-3)
                       for side, length in zip(("width", "height", "depth"), size)}
        if "start.file" in self.meshes:
            self.fixed |= vector_keys("start", self.origin) | {"start.layout": "mesh"}
        self.home = f"influences.{counts['influences']}"

    def read_role(self, probe: Probe, role: Role, copy: bpy.types.Object, matrix: Matrix) -> None:
        part = self.parts[-1]
        if role.kind in SOLIDS:
            self.fixed |= {f"{part.record}.shape": "mesh", f"{part.record}.hollow": role.kind == "CONTAINER",
                           f"{part.record}.perch": role.kind == "PERCH"}
        if role.kind in INFLUENCES:
            self.fixed[f"{part.record}.kind"] = INFLUENCES[role.kind]
        if role.kind == "PREDATOR":
            self.predators.append(matrix.translation)
        if role.kind == "START":
            part.shape = matrix
        if role.kind in (*SURFACES, "START", "PATH"):
            if mesh := self.read_shape(probe, part, role.kind, copy):
                self.meshes[f"{part.record}.file"] = mesh
        if role.kind == "PATH":
            self.fixed[f"{part.record}.closed"] = copy.data.splines[0].use_cyclic_u

    def read_shape(self, probe: Probe, part: Part, kind: str, copy: bpy.types.Object) -> Triangles | None:
        """Returns a mesh's triangles, or keeps a path's points in its part."""
        with probe.temporary_mesh(copy) as mesh:
            if kind == "PATH":
                part.path, part.matrix = [vertex.co.copy() for vertex in mesh.vertices] if mesh else [], None
                if len(part.path) < 2:
                    raise Problem(f"{part.label} has fewer than two points.")
                return None
            if not mesh or not (mesh.vertices if kind == "SHAPE" else mesh.polygons):
                raise Problem(f"{part.label} has no faces. Give it some, or remove the role.")
            mesh.transform(part.stretch or part.shape)
            return triangles_of(mesh)

    def read_until(self, scene: bpy.types.Scene, flock: bpy.types.Object, frame: int) -> None:
        """Reads the cues up to this frame, and some more, since each probe has a cost of its own."""
        unread = self.first + len(self.cues)
        if frame < unread or (self.cues and not self.moves):
            return
        roles = [flock.volery.roles[part.index] for part in self.parts]
        last = frame + (DEFORMED_FRAMES_AT_ONCE if any(map(deforms, roles)) else FRAMES_AT_ONCE)
        if not self.moves:
            last = self.first
        elif frame <= scene.frame_end:
            last = min(last, scene.frame_end)
        with probing(scene) as probe:
            flock_copy = probe.add(flock, geometry=False)
            copies = [add_copy(probe, role, deforms(role)) for role in roles]
            shaped = {part.index: copy for part, role, copy in zip(self.parts, roles, copies)
                      if deforms(role)}
            for next_frame in range(unread, last + 1):
                try:
                    self.cues.append(self.read_cue(probe, next_frame, flock_copy, copies, shaped))
                except Problem as problem:
                    if next_frame > frame:  # it is reported when the flight gets there
                        return
                    raise Problem(f"Frame {next_frame}: {problem}" if self.cues else str(problem)) from None

    def read_cue(self, probe: Probe, frame: int, flock: bpy.types.Object, copies: list[bpy.types.Object],
                 shaped: dict[int, bpy.types.Object]) -> Cue:
        """`shaped` has the copies that have geometry, by role, and gains those that are stretched."""
        probe.go_to(frame)
        roles = [(part, flock.volery.roles[part.index]) for part in self.parts]
        for part, role in roles:
            if role.kind == "PATH" and role.deforms:
                self.read_shape(probe, part, role.kind, shaped[part.index])
        matrices = [self.matrix_of(probe, flock, copy, part.label) for part, copy in zip(self.parts, copies)]
        cue = self.cue_of(probe.evaluated(flock).volery, matrices)
        for part, role in roles:
            if part.stretch and part.index not in shaped:
                shaped[part.index] = add_copy(probe, role, geometry=True)
                probe.go_to(frame)
            if role.kind in SURFACES and (part.stretch or role.deforms):
                self.add_mesh(cue, part, self.read_shape(probe, part, role.kind, shaped[part.index]))
        return cue

    def add_mesh(self, cue: Cue, part: Part, mesh: Triangles | None) -> None:
        """Frames in which a mesh stays the same share one copy."""
        key = f"{part.record}.file"
        before = (self.cues[-1].meshes if self.cues else {}).get(key, self.meshes[key])
        cue.meshes[key] = mesh if mesh and mesh != before else before

    def cue_at(self, frame: int) -> Cue:
        return self.cues[min(max(frame - self.first, 0), len(self.cues) - 1)]

    def cue_of(self, settings: Flock, matrices: list[Matrix]) -> Cue:
        cue = Cue(parameter_keys(settings, settings.model, self.metres))
        names = [species.name for species in settings.species]
        for index, species in enumerate(settings.species):
            prefix = f"species.{index}."
            cue.keys |= {prefix + "name": species.name or None, prefix + "share": rounded(species.share),
                         **parameter_keys(species, settings.model, self.metres, prefix)}
        for index, species in enumerate(species for species in settings.species if species.avoids):
            if species.avoids not in names:
                raise Problem(
                    f'"{species.name}" avoids the species "{species.avoids}", which the flock lacks.')
            cue.keys |= {
                f"relations.{index}.species": species.name, f"relations.{index}.other": species.avoids,
                f"relations.{index}.avoid": True}
        for part, matrix in zip(self.parts, matrices):
            role = settings.roles[part.index]
            if matrix != part.matrix:
                part.matrix, part.keys = matrix, self.placement(part, role.kind, matrix)
            cue.keys |= part.keys
            if role.kind == "PREDATOR":
                cue.predators.append(None if role.hunts else self.origin + matrix.translation)
            if role.kind in INFLUENCES:
                if role.species and role.species not in names:
                    raise Problem(
                        f'{part.label} acts on the species "{role.species}", which the flock lacks.')
                cue.keys |= {f"{part.record}.weight": rounded(role.weight),
                             f"{part.record}.species": role.species or None}
            if role.kind in INFLUENCES and role.kind != "SHAPE":
                cue.keys[f"{part.record}.radius"] = rounded(role.radius * self.metres)
        if settings.use_home:
            cue.keys |= {f"{self.home}.kind": "tether", f"{self.home}.weight": rounded(settings.home_weight),
                         f"{self.home}.radius": rounded(settings.home_radius * self.metres),
                         **vector_keys(self.home, self.origin)}
        return cue

    def placement(self, part: Part, kind: str, matrix: Matrix) -> dict[str, Value]:
        if kind in ("START", "PREDATOR"):
            return {}
        keys = vector_keys(part.record, self.origin + matrix.translation)
        linear = matrix.to_3x3()
        if kind == "PATH":
            points = ("[{:.7g},{:.7g},{:.7g}]".format(*(linear @ point)) for point in part.path)
            keys[f"{part.record}.path"] = f"[{','.join(points)}]"
        elif kind == "WIND":
            keys |= vector_keys(f"{part.record}.direction", linear.col[2])
        elif kind in SURFACES:
            linear = invertible(matrix).to_3x3()
            change = linear @ part.shape.to_3x3().inverted()
            scale = abs(linear.determinant() / part.shape.determinant()) ** (1 / 3)
            part.angles = change.to_quaternion().to_euler("XYZ", part.angles)
            keys |= vector_keys(f"{part.record}.rotation", [round(math.degrees(a), 4) for a in part.angles])
            keys[f"{part.record}.scale"] = float(f"{scale:.5g}")
            rest = part.angles.to_matrix().transposed() @ linear * (1 / scale)
            errors = (rest - part.shape.to_3x3()).col
            is_stretched = any(error.length > 1e-3 * axis.length for error, axis in zip(errors, rest.col))
            part.stretch = rest.to_4x4() if is_stretched else None
        return keys

    def in_blenders_words(self, problem: Problem) -> Problem:
        """The engine's message, with the panel's names for records and keys."""
        names = {part.record: part.label for part in self.parts if "." in part.record}
        names |= {key: names.get(key[:-5], "the start area") for key in self.meshes}
        text = str(problem)
        for pattern, replacement in REWORDINGS.items():
            text = re.sub(pattern, replacement, text)
        text = table.with_labels(text, names)
        return Problem(text[:1].upper() + text[1:])


def invertible(matrix: Matrix) -> Matrix:
    """An object that is scaled to nothing, along one axis or all, keeps a trace of its size."""
    if abs(matrix.determinant()) > 1e-24:
        return matrix
    largest = max(matrix.to_scale())
    if largest == 0:
        return Matrix.Translation(matrix.translation) @ Y_UP @ Matrix.Scale(1e-4, 4)
    axes = [column.copy() for column in matrix.to_3x3().col]
    for index, axis in enumerate(axes):
        if axis.length == 0:
            first, second = axes[index - 2], axes[index - 1]
            normal = first.cross(second) if first.length and second.length else (first + second).orthogonal()
            axes[index] = 1e-6 * largest * normal.normalized()
    return Matrix.Translation(matrix.translation) @ Matrix(axes).transposed().to_4x4()
