"""Tiny commands that between them read and write every kind of file, and the files that they read."""
import dataclasses
import json
import math
import subprocess

import numpy as np


@dataclasses.dataclass
class Case:
    command: str
    length: str = ""  # the option whose lower values give what an interrupt leaves
    piecemeal: bool = False  # its files take their names one by one
    named_temp_files: bool = False
    growing: tuple = ()  # its files that grow in place
    inputs: dict = dataclasses.field(default_factory=dict)  # old files that it reads, and their sources
    environment: dict = dataclasses.field(default_factory=dict)


TINY = "--count 12 --threads 1"
SMALL = "--size 48x32"
CURVES = "--correlation c.csv --anisotropy a.csv --turn-delay t.csv"
OPTIONAL = "--measure correlation_length,flock_diameter,anisotropy,collisions,motion"
GROWING = "--measures m.csv --tracks k.npy"
PLAIN_DISK = {"FAULT_PLAIN_DISK": "1"}

CASES = {
    "measures": Case(f"run {TINY} --steps 4 --measures m.csv --tracks k.csv --save s.volery --json",
                     "--steps"),
    "plain_disk": Case(f"run {TINY} --steps 4 --tracks k.glb --save s.volery", "--steps",
                       named_temp_files=True, environment=PLAIN_DISK),
    "curves": Case(f"run --count 30 --threads 1 --set dimensions=3 --warmup 0 --steps 4 {CURVES} {OPTIONAL}",
                   "--steps"),
    **{ending: Case(f"run ../in/scene.json --threads 1 --steps 4 --tracks k.{ending}", "--steps")
       for ending in ("npy", "xyz", "glb", "usda")},
    "crowd": Case("run --count 4100 --set vision.radius=2 --set separation.radius=1 --threads 3 --steps 1 "
                  "--set speed.max=3 --set steering.strength=0.12"),
    "checkpoints": Case(f"run {TINY} --steps 4 --save s.volery --checkpoint-every 1 {GROWING}", "--steps",
                        piecemeal=True, growing=("m.csv", "k.npy")),
    "resume": Case(f"run s.volery --threads 1 --steps 2 --set count=15 --save s.volery {GROWING}", "--steps",
                   inputs={"s.volery": "flight.volery", "m.csv": "flight.csv", "k.npy": "flight.npy"}),
    "start": Case("run --start ../in/start.csv --threads 1 --steps 1 --set model=couzin "
                  "--set dimensions=2 --tracks k.csv", "--steps"),
    "start_from_tracks": Case("run --start ../in/fish.csv --threads 1 --steps 1 --set model=drone "
                              "--set world.edges=open"),
    "link": Case("run {link} --threads 1 --tracks k.csv"),
    "png": Case(f"render ../in/scene.json --threads 1 --steps 2 {SMALL} -o p.png"),
    "sequence": Case(f"render --count 12 --threads 3 --set dimensions=3 --frames 4 {SMALL} -o f-%02d.png",
                     "--frames", piecemeal=True),
    "svg": Case(f"render ../in/scene.json --threads 1 --set dimensions=3 --steps 2 {SMALL} -o p.svg"),
    "gif": Case(f"render {TINY} --frames 3 {SMALL} -o f.gif", "--frames"),
    "film": Case(f"render --count 12 --threads 2 --frames 3 {SMALL} -o f.mp4", "--frames",
                 named_temp_files=True),
    "playback": Case(f"render ../in/fish.csv --threads 1 {SMALL} -o p.png"),
    "sweep": Case("sweep --count 8 --threads 2 --steps 2 --vary alignment.weight=0:1:2 --repeats 2 "
                  "-o d --json", piecemeal=True, named_temp_files=True),
    "sweep_of_models": Case("sweep --start ../in/start.csv --threads 1 --steps 2 --vary model=vicsek,unit "
                            "--vary speed.max=3,4 -o d", piecemeal=True, named_temp_files=True),
    "report": Case(f"analyze ../in/fish.csv --threads 1 --fill 2 --smooth 3 --measures m.csv {CURVES} "
                   "--animals n.csv --walls round -o d/e"),
    "analyze": Case("analyze ../in/tracks.npy ../in/tracks.xyz ../in/trex ../in/deeplabcut.csv "
                    "--threads 2 --json"),
    "analyze_animals": Case("analyze --threads 1 ../in/trex/fish0.csv ../in/trex/fish1.csv "
                            "../in/trex/fish2.csv"),
    "analyze_scene": Case("analyze ../in/tracks.csv --scene ../in/scene.json --threads 1 --ids 0-7 "
                          + OPTIONAL),
    "scenes": Case("scenes --json"),
    "scene": Case("scenes ../in/scene.json --set obstacles.list=[]"),
    "params": Case("params ../in/flight.volery"),
    "params_json": Case("params --set model=vicsek --json"),
    "schema": Case("params --schema"),
    "markdown": Case("params --markdown"),
    "explore": Case("explore ../in/scene.json"),
    "explore_copy": Case("explore hunting", environment={"DISPLAY": "none"}),
}

SCENE = {
    "count": 12, "world": {"width": 200, "height": 150}, "predators": {"count": 1},
    "species": [{"name": "sardine"}, {"name": "jack", "speed": {"max": 4}}],
    "obstacles": {"list": [{"x": 50, "y": 50, "radius": 8}]},
    "timeline": [{"step": 1, "key": "cohesion.weight", "value": 0.5}],
}

# Keeps the frames as they come, where ffmpeg would encode them.
FFMPEG = """#!/bin/sh
for last; do :; done
[ "$last" = -encoders ] && echo " libx264 libvpx-vp9 " && exit
[ "$last" = pipe:1 ] || exec >"${last#file:}"
printf 'sizeftyp Volery video' | cat || exit
exec cat
"""


def place(animal, frame):
    return f"{20 * animal + 9 * math.cos(frame / 4 + animal):.2f},{9 * math.sin(frame / 4 + animal):.2f}"


def table(header, rows):
    return "\n".join([header, *rows]) + "\n"


def make_inputs(root, program):
    """Fills root/in, and root/bin with stand-ins. Returns a link."""
    frames, animals = range(12), range(4)
    texts = {
        "in/scene.json": json.dumps(SCENE),
        "in/start.csv": table("x,y,vx,vy", (f"{10 + 9 * row},{50 + row % 3},1,2" for row in range(8))),
        "in/fish.csv": table("frame,id,x,y", (
            f"{frame},fish{animal},{place(animal, frame)}"
            for frame in frames for animal in animals if (frame, animal) != (5, 1))),
        "in/deeplabcut.csv": table(
            f"scorer{',s' * 6}\nindividuals,a,a,b,b,c,c\nbodyparts{',head' * 6}\ncoords{',x,y' * 3}",
            (f"{frame},{place(0, frame)},{place(1, frame)},{place(2, frame)}" for frame in frames)),
        **{f"in/trex/fish{animal}.csv": table(
            "frame,X#wcentroid (cm),Y#wcentroid (cm)",
            (f"{frame},{place(animal, frame)}" for frame in frames))
           for animal in range(3)},
        "bin/volery.html": "<!doctype html><title>Volery</title>" + "page " * 4000,
        "bin/ffmpeg": FFMPEG,
        "bin/browser": "#!/bin/sh\n",
        "bin/xdg-open": "#!/bin/sh\n",
    }
    for name, text in texts.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
        (root / name).chmod(0o755)
    np.save(root / "in/tracks.npy", np.arange(48.0).reshape(6, 4, 2) ** 1.5)
    for output in ("--tracks=tracks.xyz", "--tracks=tracks.csv", "--save=flight.volery",
                   "--measures=flight.csv", "--tracks=flight.npy"):
        subprocess.run([program, "run", "scene.json", "--steps=4", output], cwd=root / "in", check=True,
                       stdout=subprocess.DEVNULL)
    address = subprocess.check_output([program, "explore", "--count=9"], text=True,
                                      env={"BROWSER": str(root / "bin/browser")})
    return address.strip() + "&step=2"
