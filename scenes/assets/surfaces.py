"""Noise, splines and tubes, of which the built-in scenes' meshes are made."""

import functools
import itertools
import math
import random
from collections.abc import Callable, Sequence

from models import Mesh, Point

Surface = Callable[[float, float], Point]


@functools.cache
def lattice_value(corner: tuple[int, ...]) -> float:
    return 2 * random.Random(str(corner)).random() - 1


def noise(x: float, y: float, z: float) -> float:
    """Smooth value noise from -1 to 1, with features about 1 apart."""
    total = 0.0
    for corner in itertools.product(*((math.floor(c), math.floor(c) + 1) for c in (x, y, z))):
        nearness = [1 - abs(c - whole) for c, whole in zip((x, y, z), corner)]
        weight = math.prod(near * near * (3 - 2 * near) for near in nearness)
        total += weight * lattice_value(corner)
    return total


def rough(point: Point, size: float, octaves: int = 3) -> float:
    return float(sum(noise(*(c / size * 2**k + 7 * k for c in point)) / 1.9**k for k in range(octaves)))


def spline(knots: Sequence[tuple[float, float]], share: float) -> tuple[float, float]:
    """A point of the Catmull-Rom curve through the knots."""
    index = min(int(share * (len(knots) - 1)), len(knots) - 2)
    t = share * (len(knots) - 1) - index
    near = [knots[min(max(index + k, 0), len(knots) - 1)] for k in (-1, 0, 1, 2)]
    first, second = (b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
                     for a, b, c, d in zip(*near))
    return first, second


def sample(surface: Surface, sides: int, rings: int) -> list[list[list[int]]]:
    """Closed rings of surface(angle, share of its length), at whole coordinates."""
    return [[[round(c) for c in surface(math.tau * (side % sides) / sides, ring / rings)]
             for side in range(sides + 1)] for ring in range(rings + 1)]


def add_tube(mesh: Mesh, surface: Surface, sides: int, rings: int) -> Mesh:
    rows = sample(surface, sides, rings)
    tips = [[[round(sum(c) / sides) for c in zip(*row[1:])]] * (sides + 1) for row in (rows[0], rows[-1])]
    mesh.add_grid([tips[0], *rows, tips[1]])
    return mesh
