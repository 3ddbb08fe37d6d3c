"""The bird and the fish that come with the add-on: 1 long, with the nose to +X and the back to +Z."""

import math
from collections.abc import Sequence

import bpy
from mathutils import Matrix

Point = tuple[float, float, float]

# Cross-sections from the nose to the tail: x, the height of the centre, half the width and half the height.
BIRD_BODY = [(0.5, 0.012, 0.001, 0.001), (0.415, 0.02, 0.017, 0.019), (0.385, 0.027, 0.043, 0.046),
             (0.33, 0.027, 0.056, 0.061), (0.26, 0.012, 0.063, 0.07), (0.16, -0.005, 0.088, 0.096),
             (0.04, -0.01, 0.094, 0.101), (-0.1, -0.002, 0.07, 0.072), (-0.23, 0.008, 0.038, 0.031),
             (-0.33, 0.012, 0.012, 0.004)]
FISH_BODY = [(0.5, 0, 0.003, 0.004), (0.46, 0, 0.022, 0.033), (0.38, 0, 0.042, 0.07), (0.26, 0, 0.055, 0.099),
             (0.12, 0, 0.058, 0.11), (-0.02, 0, 0.05, 0.097), (-0.15, 0, 0.035, 0.068),
             (-0.26, 0, 0.018, 0.036), (-0.33, 0, 0.006, 0.021)]

# From the shoulder to the tip: the distance along the wing, and the x of its leading and trailing edges.
WING = [(0, 0.22, -0.1), (0.14, 0.25, -0.11), (0.28, 0.28, -0.09), (0.42, 0.25, -0.09), (0.56, 0.17, -0.11),
        (0.68, 0.05, -0.14), (0.78, -0.15, -0.17)]

# Upright fins, as strips of an x and two heights.
FISH_FINS = [[(-0.31, 0.02, -0.02), (-0.37, 0.065, -0.065), (-0.41, 0.1, -0.1)],
             [(-0.41, 0.1, 0), (-0.5, 0.15, 0.135)], [(-0.41, 0, -0.1), (-0.5, -0.135, -0.15)],
             [(0.17, 0.1, 0.09), (0.08, 0.19, 0.09), (-0.02, 0.125, 0.08), (-0.08, 0.085, 0.07)],
             [(-0.1, -0.06, -0.075), (-0.16, -0.05, -0.115), (-0.24, -0.03, -0.045)]]

COLORS = {"BIRD": ((0.025, 0.025, 0.035, 1), 0.0, 0.55), "FISH": ((0.5, 0.62, 0.7, 1), 0.8, 0.35)}


class Surface:
    def __init__(self) -> None:
        self.points: list[Point] = []
        self.faces: list[tuple[int, int, int, int]] = []

    def add_grid(self, rows: Sequence[Sequence[Point]], closed: bool = False) -> None:
        first, width = len(self.points), len(rows[0])
        self.points += [point for row in rows for point in row]
        for start in range(first, len(self.points) - width, width):
            for column in range(width if closed else width - 1):
                here, beside = start + column, start + (column + 1) % width
                self.faces.append((here, here + width, beside + width, beside))

    def add_body(self, sections: Sequence[tuple[float, float, float, float]]) -> None:
        angles = [math.tau * side / 8 for side in range(8)]
        self.add_grid([[(x, width * math.cos(angle), z + height * math.sin(angle)) for angle in angles]
                       for x, z, width, height in sections], closed=True)

    def mesh(self) -> bpy.types.Mesh:
        mesh = bpy.data.meshes.new(".volery pose")
        mesh.from_pydata(self.points, [], self.faces)
        mesh.polygons.foreach_set("use_smooth", [True] * len(self.faces))
        return mesh


def beating_wing(phase: float, side: int) -> list[list[Point]]:
    """The hand trails the arm, and is swept back on the upstroke."""
    rows, y, z, done = [], 0.05, 0.04, 0.0
    for span, lead, trail in WING:
        beat = math.tau * phase - 1.5 * span
        angle = 0.12 + (0.75 + 0.4 * span) * math.sin(beat)
        y, z, done = y + (span - done) * math.cos(angle), z + (span - done) * math.sin(angle), span
        sweep = 0.3 * span**2 * max(0, math.cos(beat))
        rows.append([(lead - sweep, side * y, z), (0.65 * lead + 0.35 * trail - sweep, side * y,
                                                   z + 0.07 * (lead - trail)), (trail - sweep, side * y, z)])
    return rows


def folded_wing(side: int) -> list[list[Point]]:
    rows = []
    for span, _, _ in WING:
        along = span / WING[-1][0]
        x, girth = 0.22 - 0.6 * along, math.sin(math.pi * (0.27 + 0.69 * along))
        rows.append([
            (x, side * 0.108 * girth * math.cos(angle), 0.025 * along + 0.112 * girth * math.sin(angle))
            for angle in (-0.3, 0.4, 1.1)])
    return rows


def bird(phase: float | None) -> bpy.types.Mesh:
    """In flight, or sitting if there is no phase."""
    surface = Surface()
    surface.add_body(BIRD_BODY)
    fan = 0.04 if phase is None else 0.12
    surface.add_grid([[(-0.2, -0.035, 0.015), (-0.2, 0, 0.03), (-0.2, 0.035, 0.015)],
                      [(-0.48, -fan, 0), (-0.5, 0, 0.01), (-0.48, fan, 0)]])
    for side in (-1, 1):
        surface.add_grid(folded_wing(side) if phase is None else beating_wing(phase, side))
        foot = (-0.09, -0.2) if phase is None else (-0.1, -0.05)
        surface.add_grid([[(x + 0.01 * math.cos(angle), side * 0.035 + 0.01 * math.sin(angle), z)
                           for angle in (0, 2.1, 4.2)] for x, z in ((-0.03, -0.06), foot)], closed=True)
    mesh = surface.mesh()
    if phase is None:
        mesh.transform(Matrix.Rotation(math.radians(-28), 4, "Y"))
    return mesh


def fish(phase: float | None) -> bpy.types.Mesh:
    """A wave runs down the body, and grows towards the tail."""
    surface = Surface()
    surface.add_body(FISH_BODY)
    for fin in FISH_FINS:
        surface.add_grid([[(x, 0, top), (x, 0, bottom)] for x, top, bottom in fin])
    for side in (-1, 1):
        surface.add_grid([[(0.28, side * 0.045, -0.02), (0.26, side * 0.045, -0.045)],
                          [(0.15, side * 0.11, -0.04), (0.19, side * 0.09, -0.075)]])
    if phase is not None:
        surface.points = [(x, y + (0.01 + 0.11 * (0.5 - x) ** 2) * math.sin(math.tau * (phase + 0.9 * x)), z)
                          for x, y, z in surface.points]
    return surface.mesh()


def material_of(body: str) -> bpy.types.Material:
    name = f"Volery {body.capitalize()}"
    if name not in bpy.data.materials:
        material = bpy.data.materials.new(name)
        material.diffuse_color, material.metallic, material.roughness = COLORS[body]
        material.use_nodes = True
        shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
        for socket, value in zip(("Base Color", "Metallic", "Roughness"), COLORS[body]):
            shader.inputs[socket].default_value = value
    return bpy.data.materials[name]
