"""The rock of the scene `cave`: a chamber with a shaft to the surface, and what stands and hangs in it."""

import itertools
import math
import random
from collections.abc import Callable

from models import Mesh, Model, Point

Surface = Callable[[float, float], Point]


def noise(x: float, y: float, z: float) -> float:
    """Smooth value noise from -1 to 1, with features about 1 apart."""
    total = 0.0
    for corner in itertools.product(*((math.floor(c), math.floor(c) + 1) for c in (x, y, z))):
        nearness = [1 - abs(c - whole) for c, whole in zip((x, y, z), corner)]
        weight = math.prod(near * near * (3 - 2 * near) for near in nearness)
        total += weight * (2 * random.Random(str(corner)).random() - 1)
    return total


def rough(point: Point, size: float, octaves: int = 3) -> float:
    return float(sum(noise(*(c / size * 2**k + 7 * k for c in point)) / 1.9**k for k in range(octaves)))


def spline(knots: list[tuple[float, float]], share: float) -> tuple[float, float]:
    """A point of the Catmull-Rom curve through the knots."""
    index = min(int(share * (len(knots) - 1)), len(knots) - 2)
    t = share * (len(knots) - 1) - index
    near = [knots[min(max(index + k, 0), len(knots) - 1)] for k in (-1, 0, 1, 2)]
    first, second = (b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
                     for a, b, c, d in zip(*near))
    return first, second


def add_tube(mesh: Mesh, surface: Surface, sides: int, rings: int, capped: bool = True) -> Mesh:
    """Samples surface(angle, share of its length), at whole coordinates."""
    rows = [[[round(c) for c in surface(math.tau * (side % sides) / sides, ring / rings)]
             for side in range(sides + 1)] for ring in range(rings + 1)]
    tips = [[[round(sum(c) / sides) for c in zip(*row[1:])]] * (sides + 1) for row in (rows[0], rows[-1])]
    mesh.add_grid([tips[0], *rows, *tips[1:] * capped])
    return mesh


def chamber() -> Mesh:
    """Turned about y from the middle of the floor to the top of the shaft, which leans to one side."""
    profile = [(6, 12), (55, 10), (105, 12), (150, 20), (186, 42), (196, 78), (176, 112), (140, 138),
               (98, 156), (58, 170), (46, 196), (52, 226)]

    def surface(angle: float, share: float) -> Point:
        radius, y = spline(profile, share)
        x, z = radius * math.cos(angle), radius * math.sin(angle)
        steep = math.sin(math.pi * min(max(share - 0.2, 0) / 0.85, 1))
        ledges = math.sin(y / 5.5 + 3 * rough((x, 0, z), 90, 1))
        swell = 1 + steep * (0.13 * rough((x, y / 2, z), 60) + 0.02 * ledges)
        lean = max(share - 0.55, 0) / 0.45
        return (1.12 * x * swell - 20 * lean, y + (5 + 6 * steep) * rough((x, y + 99, z), 42),
                0.85 * z * swell - 25 * lean)

    return add_tube(Mesh(), surface, 84, 44, capped=False)


def column() -> Mesh:
    """Where a stalactite has met its stalagmite."""
    def surface(angle: float, share: float) -> Point:
        y, way = 260 * share, (math.cos(angle), math.sin(angle))
        flutes = rough((way[0] * 2.2, share * 2.5, way[1] * 2.2), 1, 2)
        radius = (13 + 150 * abs(share - 0.52)**2.4 + 1.6 * math.sin(y / 5.5)) * (1 + 0.26 * flutes)
        return radius * way[0] + 7 * noise(share * 3, 4, 0), y, radius * way[1] + 7 * noise(share * 3, 9, 0)

    return add_tube(Mesh(), surface, 18, 26)


def arch() -> Mesh:
    def surface(angle: float, share: float) -> Point:
        turn = math.pi * (1.2 * share - 0.1)
        thick = 13 + 70 * abs(share - 0.55)**2.2
        across, z = thick * math.cos(angle), 1.35 * thick * math.sin(angle)
        lump = 1 + 0.4 * rough(((90 + across) * math.cos(turn), (90 + across) * math.sin(turn), z), 26, 2)
        return (92 + across * lump) * math.cos(turn), (100 + across * lump) * math.sin(turn), z * lump

    return add_tube(Mesh(), surface, 14, 30)


def stalactites() -> Mesh:
    """They hang from y = 0. Upside down, they are stalagmites."""
    mesh = Mesh()
    for x, z, length in (0, 0, 150), (34, 12, 95), (-26, 22, 110), (-8, -34, 80), (-52, -12, 62):
        def surface(angle: float, share: float, x: int = x, z: int = z, length: int = length) -> Point:
            radius = 2 + length / 6.5 * (1 - share)**1.7
            radius *= 1 + 0.3 * noise(x + math.cos(angle), share * 6, z + math.sin(angle))
            return x + radius * math.cos(angle), -length * share, z + radius * math.sin(angle)

        add_tube(mesh, surface, 7, 7)
    return mesh


def boulder() -> Mesh:
    def surface(angle: float, share: float) -> Point:
        up = math.pi * (0.08 + 0.84 * share)
        way = math.sin(up) * math.cos(angle), -math.cos(up), math.sin(up) * math.sin(angle)
        radius = 34 * (1 + 0.33 * rough(way, 0.8, 2))
        return 1.2 * radius * way[0], 0.8 * radius * way[1], radius * way[2]

    return add_tube(Mesh(), surface, 14, 8)


def sponges() -> Mesh:
    """A clump of tubes that splay from the origin."""
    mesh = Mesh()
    profile = [(5.0, 0.0), (8, 0.3), (10, 0.65), (11, 0.95), (7, 1), (5, 0.8)]
    for index, length in enumerate((100, 72, 84, 55, 64, 44)):
        def surface(angle: float, share: float, index: int = index, length: int = length) -> Point:
            radius, along = spline(profile, share)
            splay = (12 + 30 * math.sqrt(along)) * min(index, 1)
            return (splay * math.cos(1.26 * index) + radius * math.cos(angle), length * along,
                    splay * math.sin(1.26 * index) + radius * math.sin(angle))

        add_tube(mesh, surface, 7, 5)
    return mesh


def models() -> dict[str, Model]:
    return {f"{make.__name__}.obj": make() for make in (chamber, column, arch, stalactites, boulder, sponges)}
