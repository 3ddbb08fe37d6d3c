"""Looks for costs that grow faster than the job: each kind of input at one size and at ten times that,
and each search of long range beside a control."""
import base64
import json
import math
import pathlib
import random
import resource
import tempfile
import zlib
from typing import Callable, Iterable

from .program import VOLERY, Row, call

Arguments = list[object]
SIDE = 20_000


def written(path: pathlib.Path, lines: Iterable[str]) -> pathlib.Path:
    with path.open("w") as file:
        file.writelines(lines)
    return path


def places(count: int) -> list[dict[str, float]]:
    rng = random.Random(1)
    return [{axis: round(rng.uniform(0, SIDE), 1) for axis in "xy"} for _ in range(count)]


def wide(scene: Row) -> Row:
    return {"world": {"width": SIDE, "height": SIDE}, **scene}


def flight(folder: pathlib.Path, steps: int, **scene: object) -> Arguments:
    return ["run", written(folder / "scene.json", [json.dumps(wide(scene))]), "--steps", steps]


def drags(count: int) -> list[Row]:
    return [{"step": index // 100, "action": "scare", **place} for index, place in enumerate(places(count))]


def rocks(count: int) -> Row:
    return {"list": [{**place, "radius": 5} for place in places(count)]}


def commands(size: int, folder: pathlib.Path) -> Arguments:
    return flight(folder, size // 100, timeline=drags(size))


def obstacles(size: int, folder: pathlib.Path) -> Arguments:
    return flight(folder, 10, obstacles=rocks(size))


def added_obstacles(size: int, folder: pathlib.Path) -> Arguments:
    return flight(folder, 10, count=40, timeline=[{"action": "add_obstacle", **rock}
                                                  for rock in rocks(size)["list"]])


def eases(size: int, folder: pathlib.Path) -> Arguments:
    return flight(folder, 4, obstacles=rocks(size),
                  timeline=[{"key": f"obstacles.list.{index}.radius", "value": 6, "over": 3}
                            for index in range(size)])


def influences(size: int, folder: pathlib.Path) -> Arguments:
    return flight(folder, 50, influences=places(size))


def leaders(size: int, folder: pathlib.Path) -> Arguments:
    return flight(folder, 500, leaders=places(size))


def path_points(size: int, folder: pathlib.Path) -> Arguments:
    return flight(folder, size, count=40, leaders=[{"path": [[index, 100] for index in range(size)]}])


def stream_points(size: int, folder: pathlib.Path) -> Arguments:
    path = [[SIDE * index / size, SIDE * (0.5 + 0.3 * math.sin(20 * index / size))] for index in range(size)]
    return flight(folder, 100, count=2000, influences=[{"kind": "path", "path": path}])


def seated(size: int, folder: pathlib.Path) -> Arguments:
    """They start on a floor, a scare puts them up, and they begin to land again."""
    side = round(math.sqrt(200 * size))
    floor = {"shape": "plane", "y": 20, "direction": {"y": 1}}
    return flight(folder, 40, count=size, dimensions=3, world={"width": side, "height": 200, "depth": side},
                  vision={"radius": 25}, obstacles={"list": [floor]}, start={"perched": True},
                  perch={"share": 1, "stagger": 5}, pointer={"radius": side},
                  timeline=[{"action": "scare", "x": 0, "y": 20, "z": 0}, {"step": 1, "action": "release"}])


def shaped(size: int, folder: pathlib.Path) -> Arguments:
    """From all over the box to a ring of as many targets. The speed grows with the box, so that all are in
    place after the same steps."""
    side, rng = round(math.sqrt(400 * size)), random.Random(1)
    polar = [(side * math.sqrt(rng.uniform(0.04, 0.2)), rng.uniform(0, math.tau)) for _ in range(size)]
    targets = [[round(side / 2 + radius * wave(angle), 1) for wave in (math.cos, math.sin)]
               for radius, angle in polar]
    return flight(folder, 150, count=size, world={"width": side, "height": side}, vision={"radius": 25},
                  speed={"max": side / 200}, influences=[{"kind": "shape", "targets": targets}])


def species(size: int, folder: pathlib.Path) -> Arguments:
    return flight(folder, 100, count=4000, species=[{"speed": {"max": 3 + index / 10}}
                                                    for index in range(size)])


def curve_points(size: int, folder: pathlib.Path) -> Arguments:
    points = [[index / size, 1 - index / size] for index in range(size)]
    return flight(folder, 100, count=4000, model="blend", separation={"points": points})


def link(size: int, _: pathlib.Path) -> Arguments:
    """A command takes about ten letters."""
    packed = zlib.compress(json.dumps(wide({"timeline": drags(size // 10)})).encode(), wbits=-15)
    return ["run", "#scene=" + base64.urlsafe_b64encode(packed).decode()]


def settings(size: int, _: pathlib.Path) -> Arguments:
    return ["run", "--steps=0", *(f"--set=timeline.{index}.action=release" for index in range(size))]


def even_box(count: int) -> Arguments:
    side = round(math.sqrt(120 * count))
    return ["--set", f"world.width={side}", "--set", f"world.height={side}"]


def start_rows(size: int, folder: pathlib.Path) -> Arguments:
    flock: Arguments = ["run", "--steps=0", *even_box(size)]
    call(VOLERY, *flock, "--count", size, "--tracks", folder / "start.csv")
    return [*flock, "--start", folder / "start.csv"]


def checkpoint(size: int, folder: pathlib.Path) -> Arguments:
    call(VOLERY, "run", "--steps=0", *even_box(size), "--count", size, "--save", folder / "saved")
    return ["run", folder / "saved", "--steps=0"]


def tidy(folder: pathlib.Path, frames: int, animals: int) -> Arguments:
    starts = [(round(place["x"]), round(place["y"])) for place in places(animals)]
    rows = (f"{frame},{animal},{x + frame},{y}\n"
            for frame in range(frames) for animal, (x, y) in enumerate(starts))
    return ["analyze", written(folder / "tracks.csv", ["frame,id,x,y\n", *rows])]


def track_frames(size: int, folder: pathlib.Path) -> Arguments:
    return tidy(folder, size, 20)


def track_animals(size: int, folder: pathlib.Path) -> Arguments:
    return tidy(folder, 5, size)


def track_columns(size: int, folder: pathlib.Path) -> Arguments:
    starts = places(size // 2)
    header = ",".join(f"x{animal},y{animal}" for animal in range(size // 2))
    rows = (",".join(f"{place['x'] + frame:.1f},{place['y']}" for place in starts) for frame in range(5))
    return ["analyze", written(folder / "tracks.csv", (line + "\n" for line in (header, *rows)))]


def chosen_ids(size: int, folder: pathlib.Path) -> Arguments:
    return [*tidy(folder, 3, 2 * size), "--ids", ",".join(str(2 * index) for index in range(size))]


def sweep_runs(size: int, folder: pathlib.Path) -> Arguments:
    return ["sweep", "--count=5", "--warmup=0", "--steps=1", f"--vary=alignment.weight=0:1:{size // 100}",
            "--vary=cohesion.weight=0:1:100", "-o", folder / "sweep"]


# Each with its smaller size.
KINDS: dict[str, tuple[int, Callable[[int, pathlib.Path], Arguments]]] = {
    "commands in a timeline": (25_000, commands),
    "obstacles in a list": (10_000, obstacles),
    "obstacles added by commands in one step": (10_000, added_obstacles),
    "eases at once": (10_000, eases),
    "influences": (400, influences),
    "leaders": (25, leaders),
    "points of a path, flown to its end": (1_000, path_points),
    "points of a path that a flock streams along": (5_000, stream_points),
    "boids that take their places in a shape": (10_000, shaped),
    "boids that perch, and are scared": (10_000, seated),
    "species": (1, species),
    "points of a curve": (1, curve_points),
    "letters of a link, roughly": (10_000, link),
    "`--set` options": (3_000, settings),
    "rows of a start file": (50_000, start_rows),
    "boids in a checkpoint": (50_000, checkpoint),
    "frames of tracks": (2_000, track_frames),
    "animals in tracks": (10_000, track_animals),
    "columns of tracks": (10_000, track_columns),
    "items of `--ids`": (2_000, chosen_ids),
    "runs of a sweep": (1_000, sweep_runs),
}


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_and_memory(size: int, make: Callable[[int, pathlib.Path], Arguments]) -> tuple[float, float]:
    """Seconds and megabytes. A child of Python would inherit Python's peak, so GNU time runs it."""
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        words = make(size, folder)
        before = processor_seconds()
        call("time", "--format=%M", "--output", folder / "peak", VOLERY, *words, "--threads=1")
        return processor_seconds() - before, int((folder / "peak").read_text()) * 1024 / 1e6


def measure(_count: int) -> list[Row]:
    rows = []
    for name, (size, make) in KINDS.items():
        short, light = time_and_memory(size, make)
        long, heavy = time_and_memory(10 * size, make)
        rows.append({"name": name, "size": 10 * size, "seconds": long, "time_ratio": long / short,
                     "megabytes": heavy, "memory_ratio": heavy / light})
    return rows


def hawks(vision: float) -> Row:
    return {"count": 100_000, "world": {"width": 3464, "height": 3464, "edges": "wrap"},
            "vision": {"radius": 25}, "predators": {"count": 1000, "vision": vision}}


def narrow_cone(edges: str) -> Row:
    return {"count": 200_000, "world": {"width": 4899, "height": 4899, "edges": edges},
            "neighbors": {"rule": "nearest"}, "vision": {"angle": 90, "radius": 25}}


MILLION: Row = {"count": 1_000_000, "world": {"width": 10_954, "height": 10_954}, "vision": {"radius": 25}}

# Searches that could read most of the flock: the steps, the scene, and its control with a name.
LONG_RANGES: dict[str, tuple[int, Row, str, Row]] = {
    "the nearest boids in a cone of 90°, between walls": (20, narrow_cone("turn"), "on a torus",
                                                          narrow_cone("wrap")),
    "1,000 predators that see the whole world": (50, hawks(1e6), "`predators.vision=75`", hawks(75)),
    "groups with a link of a tenth of the box": (0, {**MILLION, "groups": {"link": 1095}}, "the default link",
                                                 MILLION),
}


def seconds_of(scene: Row, steps: int) -> float:
    return time_and_memory(steps, lambda size, folder: flight(folder, size, **scene))[0]


def measure_ranges() -> list[Row]:
    rows = []
    for name, (steps, scene, control_name, control) in LONG_RANGES.items():
        seconds = seconds_of(scene, steps)
        rows.append({"name": name, "count": scene["count"], "steps": steps, "seconds": seconds,
                     "control": control_name, "time_ratio": seconds / seconds_of(control, steps)})
    return rows
