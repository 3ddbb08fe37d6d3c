"""The island of the scene `roost`: hills, an abbey, a tower, an aqueduct and cypresses; and the logo."""

import itertools
import math
import random
from collections.abc import Sequence

from models import HeightMap, Mesh, Model, Picture, Point
from surfaces import add_tube, rough

# As the scene places the terrain. Its lowest part is under the sea.
WIDTH, DEPTH, HEIGHT, BASE = 2400, 1800, 340, -20
TERRACE = 70

# Each hill's x, z, radii along those, and height.
HILLS = [(720, 1130, 520, 330, 105), (1830, 1030, 330, 330, 190), (620, 560, 400, 330, 270),
         (1150, 380, 330, 230, 170), (1850, 480, 340, 280, 290), (1150, 1010, 200, 200, 90)]

# Each hall's x, z, length, width and height to the eaves, and whether it lies along z.
HALLS = [(0, 0, 300, 100, 76, False), (60, 0, 210, 84, 76, True), (-120, 100, 150, 64, 36, False),
         (-190, 50, 164, 60, 36, True)]


def smooth_step(share: float) -> float:
    share = min(max(share, 0), 1)
    return share * share * (3 - 2 * share)


def ground(x: float, z: float) -> float:
    bent_x, bent_z = x + 70 * rough((x, 0, z), 300, 2), z + 70 * rough((x, 900, z), 300, 2)
    heights = [top * math.exp(-math.hypot((bent_x - at_x) / wide, (bent_z - at_z) / deep)**2.4)
               for at_x, at_z, wide, deep, top in HILLS]
    y = math.hypot(*heights) * (1 + 0.16 * rough((x, 400, z), 170))
    y *= smooth_step((abs(x - 1430 - 60 * math.sin((z - 1000) / 170)) - 40) / 190 + max(700 - z, 0) / 500)
    y *= smooth_step(min(x, WIDTH - x, z, DEPTH - z) / 200)
    level = smooth_step(3.2 - 2.2 * math.hypot((x - 770) / 390, (z - 1160) / 180))
    return BASE + y + level * (TERRACE - BASE - y)


def hills() -> HeightMap:
    return HeightMap([[round(255 * (ground(x, z) - BASE) / HEIGHT) for x in range(0, WIDTH + 1, 20)]
                      for z in range(0, DEPTH + 1, 20)])


def add_prism(mesh: Mesh, outline: Sequence[tuple[float, float]], thickness: float, at: Point,
              turned: bool = False) -> None:
    """Extrudes a convex outline in x and y along z; or, turned, one in z and y along x."""
    def ring(corners: Sequence[tuple[float, float]], side: float) -> list[Point]:
        points = [(side, y, -x) if turned else (x, y, side) for x, y in corners]
        return [[round(c + shift) for c, shift in zip(point, at)] for point in points]

    rim, corner = [*outline, outline[0]], [outline[0]] * (len(outline) + 1)
    half = thickness / 2
    mesh.add_grid([ring(corner, -half), ring(rim, -half), ring(rim, half), ring(corner, half)])


def rectangle(width: float, bottom: float, top: float) -> list[tuple[float, float]]:
    return [(-width / 2, bottom), (width / 2, bottom), (width / 2, top), (-width / 2, top)]


def add_turned(mesh: Mesh, profile: Sequence[tuple[float, float]], sides: int, at: Point = (0, 0, 0)) -> Mesh:
    """Turns a profile of radii and heights about y."""
    def surface(angle: float, share: float) -> Point:
        radius, y = profile[round(share * (len(profile) - 1))]
        return at[0] + radius * math.cos(angle), at[1] + y, at[2] + radius * math.sin(angle)

    return add_tube(mesh, surface, sides, len(profile) - 1)


def walls() -> Mesh:
    mesh = Mesh()
    for x, z, length, width, eaves, along_z in HALLS:
        gable = rectangle(width, -10, eaves)
        gable.insert(3, (0, eaves + 0.36 * width))
        add_prism(mesh, gable, length, (x, 0, z), not along_z)
    for x, side in itertools.product((-146, -106, -66, -26, 146), (-1, 1)):
        add_prism(mesh, [(0, -10), (16 * side, -10), (16 * side, 40), (0, 66)], 8, (x, 0, -49 * side), True)
    return mesh


def roofs() -> Mesh:
    mesh = Mesh()
    for (x, z, length, width, eaves, along_z), side in itertools.product(HALLS, (-1, 1)):
        edge, ridge, low = side * (width / 2 + 7), eaves + 0.36 * width, eaves - 5
        add_prism(mesh, [(0, ridge), (edge, low), (edge, low + 4), (0, ridge + 4)], length + 10, (x, 0, z),
                  not along_z)
    return mesh


def windows() -> Mesh:
    """Each goes right through its hall, and shows on both sides."""
    mesh = Mesh()

    def add(width: int, sill: int, top: int, thickness: int, at: Point, turned: bool = False) -> None:
        outline = rectangle(width, sill, top - width * 0.7)
        outline[3:3] = [(0.3 * width, top - 0.25 * width), (0, top), (-0.3 * width, top - 0.25 * width)]
        add_prism(mesh, outline, thickness, at, turned)

    for x in -126, -86, -46, -6, 124:
        add(12, 28, 62, 102, (x, 0, 0))
    for x, top in (38, 66), (60, 82), (82, 66):
        add(14, 26, top, 212, (x, 0, 0))
    for x in -140, -115, -90, -65:
        add(10, 8, 26, 66, (x, 0, 100))
    add(12, 0, 34, 166, (-190, 0, 50))
    add(28, 26, 88, 302, (0, 0, 0), True)
    return mesh


def tower() -> Mesh:
    """A shaft, and an open belfry of eight columns."""
    mesh = add_turned(Mesh(), [(46, -10), (46, 16), (39, 22), (36, 120), (40, 122), (40, 128), (35, 130),
                               (32, 226), (43, 238), (43, 248)], 16)
    for column in range(8):
        angle = math.tau * column / 8
        add_turned(mesh, [(5, 246), (5, 292)], 4, (28 * math.cos(angle), 0, 28 * math.sin(angle)))
    return add_turned(mesh, [(34, 290), (34, 300), (39, 304)], 16)


def spire() -> Mesh:
    return add_turned(Mesh(), [(45, 304), (27, 326), (12, 362), (1, 410)], 8)


def aqueduct() -> Mesh:
    """Three great arches, and a row of small ones on top."""
    mesh = Mesh()

    def add_arch(x: int, span: int, pier: int, foot: int, spring: int, top: int, thickness: int) -> None:
        turns = [math.pi * part / (6 if span < 50 else 14) for part in range(7 if span < 50 else 15)]
        inner = [(x + span / 2 * math.cos(turn), spring + span / 2 * math.sin(turn)) for turn in turns]
        rows = [[(at, y, -thickness / 2), (at, y, thickness / 2), (at, top, thickness / 2),
                 (at, top, -thickness / 2), (at, y, -thickness / 2)] for at, y in inner]
        rows = [[rows[0][0]] * 5, *rows, [rows[-1][0]] * 5]
        mesh.add_grid([[[round(c) for c in point] for point in row] for row in rows])
        add_prism(mesh, rectangle(pier, foot, top), thickness, (x + (span + pier) / 2, 0, 0))

    for x in -200, 0, 200:
        add_arch(x, 164, 36, -10, 70, 168, 36)
    add_prism(mesh, rectangle(36, -10, 168), 36, (-300, 0, 0))
    add_prism(mesh, rectangle(700, 168, 174), 44, (26, 0, 0))
    for x in range(-275, 376, 50):
        add_arch(x, 36, 14, 174, 192, 218, 22)
    add_prism(mesh, rectangle(14, 174, 218), 22, (-300, 0, 0))
    add_prism(mesh, rectangle(720, 218, 224), 28, (50, 0, 0))
    return mesh


def cypresses() -> Mesh:
    """In groves, where they stand in the world."""
    mesh, dice = Mesh(), random.Random(3)
    groves = [(380, 1130, 6), (520, 930, 7), (900, 880, 6), (600, 1370, 4), (1790, 1200, 7), (1980, 1000, 6),
              (760, 700, 7), (1130, 560, 5), (1720, 720, 6), (420, 720, 5)]
    for middle_x, middle_z, count in groves:
        for tree in range(count):
            reach, size = 30 * math.sqrt(tree + dice.random()), dice.uniform(0.7, 1.3)
            x, z = middle_x + 1.4 * reach * math.cos(2.4 * tree), middle_z + reach * math.sin(2.4 * tree)
            profile = [(size * radius, size * y) for radius, y in ((6, -8), (11, 18), (8, 44), (1, 76))]
            add_turned(mesh, profile, 6, (x, ground(x, z), z))
    return mesh


def logo() -> Picture:
    """The name in black on white, drawn with a round pen."""
    def arc(x: float, y: float, radius: float, start: int, end: int) -> list[complex]:
        return [complex(x, y) + radius * 1j**(degrees / 90) for degrees in range(start, end + 1, 15)]

    strokes: list[Sequence[complex]] = [
        [30j, 13, 26 + 30j], arc(47, 15, 15, 0, 360), [74 + 30j, 74, 91],
        [119 + 30j, 102 + 30j, 102, 119], [102 + 15j, 116 + 15j],
        [131 + 14j, *arc(141, 22, 8, -90, 90), 131 + 30j, 131], [140 + 14j, 150],
        [158 + 30j, 170 + 14j, 182 + 30j], [170 + 14j, 170]]
    lines = [line for stroke in strokes for line in itertools.pairwise(stroke)]

    def is_inked(pixel: complex) -> bool:
        return any(abs(pixel - start - (end - start) * min(max(((pixel - start) / (end - start)).real, 0), 1))
                   < 1.6 for start, end in lines)

    return Picture([[0 if is_inked(complex(x, y)) else 255 for x in range(-3, 186)]
                    for y in range(33, -4, -1)])


def models() -> dict[str, Model]:
    meshes = {f"{make.__name__}.obj": make()
              for make in (roofs, walls, windows, tower, spire, aqueduct, cypresses)}
    return {"hills.png": hills(), **meshes, "logo.png": logo()}
