"""The rock of the scene `cave`: a closed chamber with a shaft, and what stands and hangs in it."""

import json
import math
from pathlib import Path

from models import Mesh, Model, Point
from surfaces import add_tube, noise, rough, sample, spline


def chamber() -> Mesh:
    """Turned about y from the middle of the floor to the top of the shaft, which leans to one side."""
    profile = [(12, 24), (110, 20), (210, 24), (300, 38), (368, 80), (392, 152), (356, 224), (288, 276),
               (206, 308), (134, 330), (112, 384), (124, 452)]

    def surface(angle: float, share: float) -> Point:
        radius, y = spline(profile, share)
        x, z = radius * math.cos(angle), radius * math.sin(angle)
        steep = math.sin(math.pi * min(max(share - 0.2, 0) / 0.85, 1))
        ledges = math.sin(y / 9 + 4 * rough((x, 0, z), 160, 1))
        flutes = abs(rough((x, y / 6, z), 50, 2))
        swell = 1 + steep * (0.12 * rough((x, y / 2, z), 120) + 0.018 * ledges + 0.1 * flutes - 0.02)
        lean = max(share - 0.55, 0) / 0.45
        return (1.12 * x * swell - 10 * lean, y + (8 + 14 * steep) * rough((x, y + 198, z), 84),
                0.9 * z * swell - 60 * lean)

    return add_tube(Mesh(), surface, 120, 52)


def ground() -> Mesh:
    """The land above. A hollow shape casts no shadow, so this does, and its hole lets in a pool of sun."""
    def surface(angle: float, share: float) -> Point:
        radius = 1000 if share else 350 + 90 * rough((math.cos(angle), 3, math.sin(angle)), 0.35)
        return radius * math.cos(angle), 0, 0.85 * radius * math.sin(angle)

    mesh = Mesh()
    mesh.add_grid(sample(surface, 80, 1))
    return mesh


def column() -> Mesh:
    """Where a stalactite has met its stalagmite."""
    def surface(angle: float, share: float) -> Point:
        y, way = 520 * share, (math.cos(angle), math.sin(angle))
        flutes = rough((way[0] * 2.2, share * 2.5, way[1] * 2.2), 1, 2)
        tiers = 3.5 * math.sin(y / 9 + 3 * flutes)
        radius = (27 + 380 * abs(share - 0.5)**2.4 + tiers) * (1 + 0.22 * flutes)
        return radius * way[0] + 14 * noise(share * 3, 4, 0), y, radius * way[1] + 14 * noise(share * 3, 9, 0)

    return add_tube(Mesh(), surface, 26, 44)


def arch() -> Mesh:
    def surface(angle: float, share: float) -> Point:
        turn = math.pi * (1.2 * share - 0.1)
        thick = 24 + 150 * abs(share - 0.55)**2.2
        across, z = thick * math.cos(angle), 1.35 * thick * math.sin(angle)
        lump = 1 + 0.45 * rough(((180 + across) * math.cos(turn), (180 + across) * math.sin(turn), z), 46)
        return (184 + across * lump) * math.cos(turn), (220 + across * lump) * math.sin(turn), z * lump

    return add_tube(Mesh(), surface, 20, 48)


def stalactites() -> Mesh:
    """They hang from y = 0. Upside down, they are stalagmites."""
    mesh = Mesh()
    for x, z, length in (0, 0, 300), (68, 24, 200), (-52, 44, 230), (-16, -68, 170), (-104, -24, 140):
        def surface(angle: float, share: float, x: int = x, z: int = z, length: int = length) -> Point:
            radius = 2.5 + length / 5.5 * (1 - share)**1.6
            radius *= 1 + 0.35 * noise(x + math.cos(angle), share * 7, z + math.sin(angle))
            return x + radius * math.cos(angle), -length * share, z + radius * math.sin(angle)

        add_tube(mesh, surface, 10, 10)
    return mesh


def boulder() -> Mesh:
    def surface(angle: float, share: float) -> Point:
        up = math.pi * (0.06 + 0.88 * share)
        way = math.sin(up) * math.cos(angle), -math.cos(up), math.sin(up) * math.sin(angle)
        radius = 100 * (1 + 0.3 * rough(way, 0.7))
        return 1.2 * radius * way[0], 0.75 * radius * way[1], radius * way[2]

    return add_tube(Mesh(), surface, 22, 12)


def sponges() -> Mesh:
    """A clump of tubes that splay from the origin."""
    mesh = Mesh()
    profile = [(10.0, 0.0), (17, 0.3), (21, 0.65), (21, 0.93), (16, 1), (11, 0.82)]
    for index, length in enumerate((200, 144, 168, 110, 128, 88)):
        def surface(angle: float, share: float, index: int = index, length: int = length) -> Point:
            radius, along = spline(profile, share)
            splay = (18 + 60 * math.sqrt(along)) * min(index, 1)
            return (splay * math.cos(1.26 * index) + radius * math.cos(angle), length * along,
                    splay * math.sin(1.26 * index) + radius * math.sin(angle))

        add_tube(mesh, surface, 10, 8)
    return mesh


def coral() -> Mesh:
    """A fan of branches, each of which forks in two."""
    mesh = Mesh()

    def grow(root: Point, lean: float, length: float, forks: int) -> None:
        def surface(angle: float, share: float) -> Point:
            radius, along = 4.5 + 1.7 * (forks - share), 1.08 * length * share
            return (root[0] + along * math.sin(lean) + radius * math.cos(angle) * math.cos(lean),
                    root[1] + along * math.cos(lean) - radius * math.cos(angle) * math.sin(lean),
                    root[2] + radius * math.sin(angle) + share * (tip[2] - root[2]))

        tip = (root[0] + length * math.sin(lean), root[1] + length * math.cos(lean),
               root[2] + 0.6 * length * noise(lean * 5, forks, 0.5))
        add_tube(mesh, surface, 5, 1)
        for side in (-1, 1) if forks else ():
            luck = noise(tip[0], tip[1], side)
            grow(tip, 0.9 * lean + side * (0.45 + 0.15 * luck), length * (0.84 + 0.25 * luck), forks - 1)

    grow((0, 0, 0), 0, 75, 5)
    return mesh


def school() -> Mesh:
    """A ring round the scene's path. The fish start in it, so that a film does not open on confetti."""
    path = json.loads(Path(__file__).parent.with_name("cave.json").read_bytes())["influences"][0]["path"]

    def surface(angle: float, share: float) -> Point:
        before, (x, y, z), after = (path[(round(share * len(path)) + k) % len(path)] for k in (-1, 0, 1))
        heading, across = math.atan2(after[2] - before[2], after[0] - before[0]), 60 * math.cos(angle)
        return x - across * math.sin(heading), y + 55 * math.sin(angle), z + across * math.cos(heading)

    mesh = Mesh()
    mesh.add_grid(sample(surface, 8, len(path)))
    return mesh


def models() -> dict[str, Model]:
    makers = chamber, ground, column, arch, stalactites, boulder, sponges, coral, school
    return {f"{make.__name__}.obj": make() for make in makers}
