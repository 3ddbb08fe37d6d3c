"""Meshes and pictures for tests, and a reader of an asset's text that follows docs/reference/assets.md."""
import base64
import functools
import itertools
import json
import string
import struct
import zlib

import numpy as np

ALPHABET = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"

CUBE_POINTS = np.array(list(itertools.product((-1, 1), repeat=3)), np.float32)
CUBE_QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
CUBE_TRIANGLES = [face for a, b, c, d in CUBE_QUADS for face in ((a, b, c), (a, c, d))]


def obj(points=CUBE_POINTS, faces=CUBE_TRIANGLES):
    return "".join([*(f"v {x} {y} {z}\n" for x, y, z in points),
                    *(f"f {' '.join(str(i + 1) for i in face)}\n" for face in faces)])


def link(scene):
    return "#scene=" + base64.urlsafe_b64encode(zlib.compress(json.dumps(scene).encode(), wbits=-15)).decode()


def text_of(numbers):
    return "".join(ALPHABET[number >> shift & 31 | 32 * (number >> shift >= 32)]
                   for number in numbers for shift in range(0, number.bit_length() or 1, 5))


def mixed(digest, word):
    """SplitMix64's step."""
    digest = ((digest ^ word) + 0x9e3779b97f4a7c15) % 2**64
    for shift, factor in (30, 0xbf58476d1ce4e5b9), (27, 0x94d049bb133111eb):
        digest = (digest ^ digest >> shift) * factor % 2**64
    return digest ^ digest >> 31


def point_set(x):
    """The name and the text of the one point (x, 0, 0)."""
    words = [3, 0, *struct.unpack("<3Q", struct.pack("<3d", x, 0, 0))]
    return f"points-{functools.reduce(mixed, words, 2):016x}", text_of([0, 2, 1, 0, 1, 2 * x + 1, 1, 1])


def numbers_of(text):
    number = shift = 0
    for digit in map(ALPHABET.index, text):
        number, shift = number | digit % 32 << shift, shift + 5
        if digit < 32:
            yield number
            number = shift = 0


def differences_of(numbers):
    last = 0
    for code in numbers:
        if code:
            last = -(code // 2) if code % 2 == 0 else code // 2
        yield from [last] * (1 if code else next(numbers))


def decode(text):
    """A height map's rows, a set's points, or a mesh's triangles as three points each."""
    numbers = numbers_of(text)
    version, kind, first, second, divisor = itertools.islice(numbers, 5)
    assert version == 0
    differences = np.array(list(differences_of(numbers)), np.int64)
    count = first * second if kind == 1 else 3 * first
    words = differences[:count].reshape(1 if kind == 1 else 3, -1).cumsum(axis=1).astype(np.int32)
    values = (words / divisor).astype(np.float32) if divisor else words.view(np.float32)
    if kind:
        return values.reshape(second, first) if kind == 1 else values.T
    indices = differences[count:]
    for i in range(6, len(indices)):
        indices[i] += indices[i - 6]
    return values.T[indices].reshape(second, 3, 3)


def read(volery, path, key="obstacles.list.0.file"):
    """What the program makes of a file. The shape and kind are those that accept any."""
    unused = ["--set", "obstacles.list.0.shape=ball", "--set", "influences.0.kind=attractor"]
    text, = json.loads(volery.text("scenes", *unused, "--set", f"{key}={path}"))["assets"].values()
    return decode(text)


def png_header(width, height):
    """A picture that ends where its pixels would begin."""
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0), b"IDAT"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
