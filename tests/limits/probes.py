"""For each row of docs/reference/limits.md, a function from a size to the arguments for such an input."""
import base64
import json
import pathlib
import struct
import zlib

from assets import png_header, point_set, text_of

MEASURE = ["--steps", 0, "--count", 1]
ROOMY = ["--set", "world.width=20000", "--set", "world.height=20000"]
TRACKS = "".join(f"{frame},{fish},{frame},{fish}\n" for frame in range(3) for fish in range(3))


def file(ending, content):
    path = pathlib.Path("input" + ending)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def scene(content):
    return ["run", file(".json", content if isinstance(content, str) else json.dumps(content)), *MEASURE]


def link(text):
    packed = zlib.compress(text.encode(), wbits=-15)
    return ["run", "#scene=" + base64.urlsafe_b64encode(packed).decode(), *MEASURE]


def records(key, record):
    return lambda size: scene(f'{{"{key}": [{",".join([record] * size)}]}}')


def setting(key):
    return lambda size: ["scenes", "flocking", "--set", f"{key}={size}"]


def option(command, name):
    """With --help, the options are read and nothing is flown."""
    return lambda size: [command, name, size, "--help"]


def start(text):
    return ["run", "--steps", 0, "--start", file(".csv", text)]


def tracks(rows):
    return ["analyze", file(".csv", "frame,id,x,y\n" + TRACKS + rows)]


def comments(size):
    line = "# " + "a" * 65533 + "\n"
    return line * (size // len(line)) + "\n" * (size % len(line))


def array(header_size):
    header = "{'descr': '<f8', 'fortran_order': False, 'shape': (3, 3, 2), }".ljust(header_size).encode()
    numbers = struct.pack("<18d", *range(18))
    return ["analyze", file(".npy", b"\x93NUMPY\1\0" + struct.pack("<H", header_size) + header + numbers)]


def asset_file(path):
    return ["run", "--set", f"influences.0.file={path}", *MEASURE]


def sparse_file(size):
    with open("input.bin", "wb") as stream:
        stream.truncate(size)
    return "input.bin"


def asset_counts(kind, points, triangles):
    """Data that is long enough for these counts, and turns out to be damaged."""
    return scene({"assets.mesh-" + "0" * 16: text_of([0, kind, points, triangles]) + "A" * 200000})


def sweep(*words):
    return ["sweep", *MEASURE, "-o", "sweep", *words]


BURST = ("duration duration_spread speed_spread keep_speed copy_speed decay attraction attraction_range "
         "comfort alignment alignment_range wall wall_range").split()


def fit(*words):
    """The output is a file, which is refused last."""
    rows = (f"{frame},{fish},{frame},{3 * fish + frame % 3}\n" for frame in range(30) for fish in range(3))
    path = file(".csv", "frame,id,x,y\n" + "".join(rows))
    return ["fit", path, "--walls", "box", "-o", path, *words]


def glb(birds, frames):
    return ["run", *ROOMY, "--count", birds, "--steps", frames - 1, "--tracks", "input.glb"]


PROBES = {
    "a scene file": lambda size: scene("{}".ljust(size)),
    "a link, unpacked": lambda size: link("{}".ljust(size)),
    "values in a scene": lambda size: scene('{"$schema": [0' + ",0" * (size - 2) + "]}"),
    "depth of nesting": lambda size: scene('{"a":' * size + "1" + "}" * size),
    "bytes of a key": lambda size: scene({"a" * size: 1}),
    "`count`": setting("count"),
    "a boid's id": lambda size: start(f"id,x,y,vx,vy\n{size},1,1,1,1\n"),
    "`predators.count`": setting("predators.count"),
    "`neighbors.k`": setting("neighbors.k"),
    "`species`": records("species", "{}"),
    "`relations`": records("relations", '{"avoid": true}'),
    "`obstacles.list`": records("obstacles.list", '{"x": 10.5, "y": 20.5, "radius": 1}'),
    "`obstacles.count`": setting("obstacles.count"),
    "`influences`": records("influences", '{"x": 10.5, "y": 20.5}'),
    "`leaders`": lambda size: ["run", file(".json", json.dumps({"leaders": [{}] * size})), "--steps", 2],
    "`timeline`": records("timeline", '{"step": 1, "action": "scare", "x": 10.5, "y": 20.5}'),
    "points of a path": lambda size: scene({"leaders.0.path": [[1, 2]] * size}),
    "points of an influence's `path`": lambda size: scene({"influences.0.kind": "path",
                                                           "influences.0.path": [[1, 2]] * size}),
    "points of `targets`": lambda size: scene({"influences.0.kind": "shape",
                                               "influences.0.targets": [[1, 2]] * size}),
    "points of a curve": lambda size: scene({"pointer.points": [[i / size, 1] for i in range(size)]}),
    "bytes of `title`": lambda size: scene({"title": "a" * size}),
    "bytes of `description`": lambda size: scene({"description": "a" * size}),
    "bytes of a species' name": lambda size: scene({"species.0.name": "a" * size}),
    "bytes of a list of species": lambda size: scene({"leaders.0.species": "0".ljust(size)}),
    "bytes of a command's `value`":
        lambda size: scene({"timeline": [{"key": "vision.radius", "value": "9".ljust(size)}]}),
    "a mesh or picture file": lambda size: asset_file(sparse_file(size)),
    "triangles of a mesh": lambda size: asset_counts(0, 3, size),
    "vertices, points or heights of an asset": lambda size: asset_counts(2, size, 0),
    "pixels of a picture": lambda size: asset_file(file(".png", png_header(1, size))),
    "assets in a scene": lambda size: scene({"assets": dict(map(point_set, range(size)))}),
    "a row": lambda size: start("x,y,vx,vy\n" + "1,1,1,1".ljust(size) + "\n"),
    "the line of the header": lambda size: start("\n" * (size - 1) + "x,y,vx,vy\n1,1,1,1\n"),
    "text above the header": lambda size: start(comments(size) + "x,y,vx,vy\n1,1,1,1\n"),
    "lines in a row without data": lambda size: start("x,y,vx,vy\n1,1,1,1\n" + ",,,\n" * size + "2,2,1,1\n"),
    "digits of a number": lambda size: start("x,y,vx,vy\n1,1,1,1." + "5" * (size - 1) + "\n"),
    "a frame's number": lambda size: tracks(f"{size},0,1,1\n"),
    "a coordinate in tracks": lambda size: tracks(f"9,0,1,{size}\n"),
    "bytes of an `.npy` file's header": array,
    "`--fill`": lambda size: [*tracks(""), "--fill", size],
    "`--smooth`": lambda size: [*tracks(""), "--smooth", size],
    "`--steps`": option("run", "--steps"),
    "a link's step": lambda size: ["scenes", f"#scene=flocking&step={size}"],
    "`--threads`": lambda size: ["run", "--count", 5000, *ROOMY, "--steps", 1, "--threads", size],
    "runs of a sweep": lambda size: sweep("--vary", "dt=1", "--set", "dt=1", "--repeats", size),
    "keys that a sweep varies": lambda size: sweep(*(f"--vary=influences.{i}.x=1" for i in range(size))),
    "`--flights` of a fit": option("fit", "--flights"),
    "keys that a fit frees":
        lambda size: fit("--model", "burst_coast", *(f"--free=burst.{key}=0.5:1" for key in BURST[:size])),
    "models and scenes that a fit ranks": lambda size: fit("--model", ",".join(["vicsek"] * size)),
    "`--steps` of `bench`": option("bench", "--steps"),
    "`--repeats` of `bench`": option("bench", "--repeats"),
    "a side of `--size`": lambda size: ["render", *MEASURE, "--size", f"{size}x2", "-o", "input.png"],
    "`--frames`": option("render", "--frames"),
    "`--steps-per-frame`": option("render", "--steps-per-frame"),
    "`--fps` of a film": option("render", "--fps"),
    "`--fps` of a GIF":
        lambda size: ["render", "--frames", 2, "--size", "8x8", "--fps", size, "-o", "input.gif"],
    "boids in an SVG": lambda size: ["render", *ROOMY, "--steps", 0, "--count", size, "-o", "input.svg"],
    "birds in a `.glb`": lambda size: glb(size, 1),
    "frames in a `.glb`": lambda size: glb(1, size),
    "birds times frames in a `.glb`": lambda size: glb(1000, -(-size // 1000)),
}

# The next size up, where one more makes no other double.
STRIDES = {"a coordinate in tracks": 128}

# Where the message spells the limit otherwise.
SPELLINGS = {"a frame's number": lambda size: f"below 2^{size.bit_length()}"}

# At the limit, these get as far as another fault, which keeps them cheap or is in their nature.
NEXT_FAULTS = {"a mesh or picture file": "must be an .obj", "pixels of a picture": "cut short",
               "triangles of a mesh": "damaged", "vertices, points or heights of an asset": "damaged",
               "depth of nesting": "unknown key", "bytes of a key": "unknown key",
               "keys that a fit frees": "is a file", "models and scenes that a fit ranks": "is a file",
               "runs of a sweep": "both --set and --vary"}

COSTLY = {"triangles of a mesh", "vertices, points or heights of an asset",
          "a scene file", "a link, unpacked", "values in a scene", "`obstacles.list`", "`timeline`",
          "points of `targets`", "boids in an SVG", "birds in a `.glb`", "frames in a `.glb`"}

# It would take most of the cap, and write as much.
TOO_COSTLY = {"birds times frames in a `.glb`"}

# Where the source has each limit that the size of an input does not set exactly.
IN_THE_HDF5_READER = {
    "names in an HDF5 dataset or attribute": ("hdf5_file.c", "MAX_TEXT_BYTES ="),
    "an HDF5 dataset, unpacked": ("hdf5_file.c", "MAX_PACKING_RATIO ="),
    "processor time for an HDF5 file's metadata": ("hdf5_file.c", "TRIAL_SECONDS ="),
}

# Where the explorer has each limit that is its own, or that it must repeat to read JSON itself.
IN_THE_EXPLORER = {
    "a scene file": ("bindings/js/src/scene/scene-json.ts", "MAX_SCENE_BYTES ="),
    "values in a scene": ("bindings/js/src/scene/scene-json.ts", "MAX_VALUES ="),
    "depth of nesting": ("bindings/js/src/scene/scene-json.ts", "MAX_DEPTH ="),
    "bytes of a key": ("bindings/js/src/scene/scene-json.ts", "MAX_KEY_LENGTH ="),
    "a link's step": ("bindings/js/src/scene/link.ts", "MAX_STEP ="),
    "boids on the page": ("apps/web/src/setup/editor.ts", "MAX_BOIDS ="),
    "a link that is copied": ("apps/web/src/share/link.ts", "MAX_LINK_LENGTH ="),
    "a copied link that holds meshes or pictures": ("apps/web/src/share/link.ts", "MAX_LINK_WITH_ASSETS ="),
    "steps of undo": ("apps/web/src/undo.ts", "MAX_STEPS ="),
    "memory for undo": ("apps/web/src/undo.ts", "MAX_BYTES ="),
    "a flock that undo returns to exactly": (
        "apps/web/src/engine/simulation.ts", "MAX_UNDO_CHECKPOINT_BYTES ="),
    "a flock that reload and Back return to exactly": (
        "apps/web/src/share/address.ts", "MAX_CHECKPOINT_BYTES ="),
    "the set-up in the address": ("apps/web/src/share/address.ts", "MAX_ADDRESS_LENGTH ="),
    "`controls` in a link": ("apps/web/src/share/link.ts", "MAX_CONTROLS ="),
    "rows of measures": ("apps/web/src/measures/history.ts", "MAX_SAMPLES ="),
    "frames of a film": ("apps/web/src/share/downloads.ts", '"Frames", default: 200, max:'),
    "steps from frame to frame": ("apps/web/src/share/downloads.ts", '"Steps per frame", default: 2, max:'),
    "frames a second": ("apps/web/src/share/downloads.ts", '"Frames a second", default: 25, max:'),
    "megabytes of a film": ("apps/web/src/share/film.ts", "MAX_MEGABYTES ="),
}
