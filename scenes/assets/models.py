"""The meshes, height maps and pictures of the built-in scenes, as files."""

import struct
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

Point = Sequence[float]


@dataclass
class Mesh:
    """Whole coordinates, and faces in the order of a grid, make a scene's copy of it smallest."""

    faces: list[Sequence[Point]] = field(default_factory=list)

    def add_grid(self, rows: Sequence[Sequence[Point]]) -> None:
        """Joins each row of points to the next. Repeat a point to close a ring, or to end in a tip."""
        for row, above in zip(rows, rows[1:]):
            for i in range(len(row) - 1):
                self.faces += [(row[i], row[i + 1], above[i]), (above[i], row[i + 1], above[i + 1])]

    def encode(self) -> bytes:
        """As OBJ."""
        numbers: dict[tuple[float, ...], int] = {}
        faces = [[numbers.setdefault(tuple(point), len(numbers) + 1) for point in face]
                 for face in self.faces]
        lines = [f"v {x:g} {y:g} {z:g}\n" for x, y, z in numbers]
        lines += [f"f {' '.join(map(str, face))}\n" for face in faces if len(set(face)) == len(face)]
        return "".join(lines).encode()


@dataclass
class HeightMap:
    """Rows of heights from 0 to 255."""

    rows: Sequence[Iterable[int]]

    def encode(self) -> bytes:
        """As a grey PNG."""
        rows = [bytes(row) for row in self.rows]
        chunks = [b"IHDR" + struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 0, 0, 0, 0),
                  b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows)), b"IEND"]
        return b"\x89PNG\r\n\x1a\n" + b"".join(
            struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
            for chunk in chunks)


class Picture(HeightMap):
    """Rows of greys from the top, whose dark pixels are a shape."""


Model = Mesh | HeightMap
