"""Mesh files: each format gives the same triangles, and a bad file is refused."""
import base64
import json
import os
import pathlib
import struct

import numpy as np
import pytest
from assets import CUBE_POINTS, CUBE_QUADS, CUBE_TRIANGLES, obj, read

SAMPLES = pathlib.Path(__file__).parent / "meshes"
POINTS = CUBE_POINTS * [1, 2.5, 0.25] + [10, 0, -3]
CORNERS = POINTS[np.array(CUBE_TRIANGLES)].astype("<f4")


def binary_stl(header=b"", corners=CORNERS):
    return header.ljust(80) + struct.pack("<I", 12) + b"".join(bytes(12) + face.tobytes() + bytes(2)
                                                               for face in corners)


def text_stl():
    facets = ("facet normal 0 0 0\nouter loop\n" + "".join(f"vertex {x} {y} {z}\n" for x, y, z in face)
              + "endloop\nendfacet\n" for face in CORNERS)
    return f"solid box\n{''.join(facets)}endsolid box\n"


def ply(encoding, faces=CUBE_TRIANGLES):
    header = (f"ply\nformat {encoding} 1.0\ncomment a box\nelement vertex 8\n"
              + "".join(f"property float {axis}\n" for axis in "xyz")
              + f"element face {len(faces)}\nproperty list uchar int vertex_indices\n" * bool(faces)
              + "end_header\n")
    if encoding == "ascii":
        return header + "".join(f"{a} {b} {c}\n" for a, b, c in POINTS) + "".join(
            f"3 {a} {b} {c}\n" for a, b, c in faces)
    order = "<" if "little" in encoding else ">"
    return header.encode() + POINTS.astype(order + "f4").tobytes() + b"".join(
        struct.pack(order + "B3i", 3, *face) for face in faces)


def gltf(uri, nodes=({"mesh": 0},)):
    return json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": CORNERS.nbytes}],
        "buffers": [{"byteLength": CORNERS.nbytes, **({"uri": uri} if uri else {})}]})


def glb():
    text = gltf(None).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", CORNERS.nbytes, b"BIN")
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body) + CORNERS.nbytes) + body + CORNERS.tobytes()


INLINE = "data:application/octet-stream;base64," + base64.b64encode(CORNERS.tobytes()).decode()
FORMATS = {"box.obj": obj(POINTS), "binary.stl": binary_stl(), "text.stl": text_stl(),
           "text.ply": ply("ascii"), "little.ply": ply("binary_little_endian"),
           "big.ply": ply("binary_big_endian"), "box.gltf": gltf(INLINE), "box.glb": glb()}
AS_SAVED = {
    "BOX.OBJ": obj(POINTS).replace("\n", "\r\n"),
    "marked.obj": obj(POINTS).encode("utf-8-sig"),
    "utf16.obj": obj(POINTS).encode("utf-16"),
    "unended.obj": obj(POINTS).rstrip(),
    "bare_points.obj": obj(POINTS).replace("v 9.0", "v .9e1"),
    "folder.obj": "# from C:\\models\\\n" + obj(POINTS),
    "continued.obj": obj(POINTS).replace("f 1 ", "f 1 \\\n"),
    "dressed.obj": "# caf\xe9\nmtllib absent.mtl\no box\nvt 0 0\nusemtl red\nl 1 2\n".encode("latin-1")
                   + obj(POINTS).replace("f 1 ", "f 1/1/9\t").replace("\nf", " # note\n  f").encode(),
    "solid.stl": binary_stl(b"solid, though binary"), "padded.stl": binary_stl() + bytes(7),
    "capitals.stl": text_stl().upper(), "windows.ply": ply("ascii").replace("\n", "\r\n"),
    "marked.gltf": gltf(INLINE).encode("utf-8-sig")}


@pytest.mark.parametrize("name", {**FORMATS, **AS_SAVED})
def test_every_form_of_a_box_gives_its_triangles(volery, name):
    assert np.array_equal(read(volery, volery.write(name, {**FORMATS, **AS_SAVED}[name])), CORNERS)


def area(triangles):
    sides = triangles[:, 1:] - triangles[:, :1]
    return np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1).sum() / 2


def test_polygons_are_cut_into_triangles_even_if_concave(volery):
    assert area(read(volery, volery.write("quads.obj", obj(faces=CUBE_QUADS)))) == 24
    corner = [(2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0), (2, 0, 0)]
    assert area(read(volery, volery.write("l.obj", obj(corner, [range(6)])))) == 3


@pytest.mark.parametrize("name", ["blender.obj", "blender.glb", "blender.fbx"])
def test_blenders_exports_are_in_metres_with_each_object_in_its_place(volery, name):
    """A box of 2 x 4 x 1 at (1, 2, 3) and a pyramid at (-3, 0, 1), where z was up."""
    points = read(volery, SAMPLES / name).reshape(-1, 3)
    assert len(points) == 3 * 18
    assert np.allclose([points.min(0), points.max(0)], [[-4, 0, -4], [2, 3.5, 1]], atol=1e-5)


def test_instances_take_their_parents_transforms(volery):
    nodes = [{"mesh": 0, "scale": [2, 2, 2], "children": [1]}, {"mesh": 0, "translation": [0, 5, 0]}]
    found = read(volery, volery.write("two.gltf", gltf(INLINE, nodes)))
    assert np.array_equal(found, [*(2 * CORNERS), *(2 * (CORNERS + [0, 5, 0]))])


def test_a_point_cloud_is_a_shape_but_no_obstacle(volery):
    volery.write("cloud.ply", ply("ascii", []))
    assert np.array_equal(read(volery, "cloud.ply", "influences.0.file"), POINTS)
    assert "no faces" in refusal(volery, "cloud.ply")


def refusal(volery, name):
    message = volery.refusal("run", "--steps", 0, "--set", f"obstacles.list.0.file={name}")
    assert f"obstacles.list.0.file: {name}: " in message
    return message


@pytest.mark.parametrize("name", [*FORMATS, "box.fbx"])
def test_a_cut_file_is_refused(volery, name):
    whole = FORMATS.get(name) or (SAMPLES / "blender.fbx").read_bytes()
    # OBJ counts nothing, so only a cut within a line shows.
    for kept in (5, len(whole) // 3, len(whole) - 3 if name == "box.obj" else len(whole) * 9 // 10):
        assert "cut short" in refusal(volery, volery.write(name, whole[:kept]))


@pytest.mark.parametrize("name, content, cause", [
    ("empty.obj", "", "is empty"), ("notes.obj", "# nothing\n", "no vertices"),
    ("nan.obj", obj(POINTS).replace("9.0", "nan", 1), 'line 1: "nan"'),
    ("zeros.obj", obj(POINTS).replace("f 1 ", "\0f 1 ", 1), "export"),
    ("comma.obj", obj(POINTS).replace(".", ","), "decimal point"),
    ("far.obj", obj(POINTS * 1e12), "within 1e9"), ("index.obj", obj(POINTS[:7]), "damaged"),
    ("nan.stl", binary_stl(corners=CORNERS * np.float32("nan")), "nan"),
    ("lying.ply", ply("ascii").replace("vertex 8", "vertex 2000000000"), "cut short"),
    ("index.ply", ply("ascii", [(0, 1, 99)]), "export it again"),
    ("loop.gltf", gltf(INLINE, [{"children": [0]}]), "export it again"),
    ("text.fbx", "not a mesh\n" * 9, "not FBX"), ("model.blend", "BLENDER", ".obj, .gltf"),
    ("lfs.glb", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
], ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "")
def test_a_bad_file_is_refused_with_its_cause(volery, name, content, cause):
    assert cause in refusal(volery, volery.write(name, content))


def test_a_pipe_is_refused_without_waiting(volery):
    os.mkfifo(volery.folder / "pipe.obj")
    assert "a pipe" in refusal(volery, "pipe.obj")


def test_a_gltf_reads_its_own_buffers(volery):
    (volery.folder / "models/data").mkdir(parents=True)
    for uri, name in [("my%20box.bin", "my box.bin"), ("data/box.bin", "data/box.bin")]:
        volery.write(f"models/{name}", CORNERS.tobytes())
        assert np.array_equal(read(volery, volery.write("models/box.gltf", gltf(uri))), CORNERS)
    assert '"absent.bin"' in refusal(volery, volery.write("models/box.gltf", gltf("absent.bin")))


def test_a_gltf_reads_no_other_file(volery):
    (volery.folder / "models").mkdir()
    for name in ("private.bin", "models/notes.txt"):
        volery.write(name, CORNERS.tobytes())
    (volery.folder / "models/link.bin").symlink_to("../private.bin")
    for uri in ("../private.bin", "%2e%2e/private.bin", str(volery.folder / "private.bin"), "notes.txt",
                "link.bin"):
        assert "buffer" in refusal(volery, volery.write("models/box.gltf", gltf(uri)))


def test_materials_are_never_opened(volery):
    os.mkfifo(volery.folder / "box.mtl")  # to open it would block
    assert np.array_equal(read(volery, volery.write("box.obj", "mtllib box.mtl\n" + obj(POINTS))), CORNERS)
