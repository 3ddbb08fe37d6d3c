"""What the Blender add-on costs in a frame, against the engine's step, and the time to go to a baked frame.

Run it in Blender: blender -b --factory-startup --python bench/blender_frame.py -- build/volery-blender.zip
"""

import argparse
import importlib
import random
import statistics
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from typing import Any

import bpy

MOST_RATIO, MOST_MILLISECONDS = 2, 20


def timed(function: Callable[..., Any], clock: Callable[[], float], times: list[float]) -> Callable[..., Any]:
    def wrapper(*arguments: object, **keywords: object) -> Any:
        began = clock()
        result = function(*arguments, **keywords)
        times.append(1e3 * (clock() - began))
        return result

    return wrapper


def add_shot(count: int, frames: int) -> Any:
    """Starlings at their preset's density, with a moving predator and a keyframed parameter."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.frame_end = frames
    bpy.ops.object.empty_add()
    hawk = bpy.context.object
    bpy.ops.volery.add_flock(preset="STARLINGS")
    settings = bpy.context.object.volery
    growth = (count / settings.count) ** (1 / 3)
    settings.count, settings.start_radius = count, growth * settings.start_radius
    settings.home_radius *= growth
    bpy.ops.volery.add_role(kind="PREDATOR", object=hawk.name)
    for frame, place, weight in ((1, (-30, 0, 0), 2.5), (frames, (30, 0, 0), 3)):
        hawk.location, settings.cohesion_weight = place, weight
        hawk.keyframe_insert("location", frame=frame)
        settings.keyframe_insert("cohesion_weight", frame=frame)
    bpy.context.scene.frame_set(1)
    return settings


def measure(count: int, frames: int, clock: Callable[[], float]) -> int:
    player, world = (sys.modules[f"volery_blender.{name}"] for name in ("player", "world"))
    settings = add_shot(count, frames)
    steps: list[float] = []
    handlers: list[float] = []
    whole: list[float] = []
    seeks: list[float] = []
    world.World.step = timed(world.World.step, clock, steps)
    setattr(player, "update_scene", timed(player.update_scene, clock, handlers))
    for frame in range(2, frames + 1):
        timed(bpy.context.scene.frame_set, clock, whole)(frame)
    step, engine = statistics.mean(steps), sum(steps) / len(whole)
    own, nodes = sum(handlers) / len(whole) - engine, (sum(whole) - sum(handlers)) / len(whole)
    if settings.message:
        raise SystemExit(settings.message)

    bpy.ops.volery.bake()
    bpy.context.scene.frame_set(frames)
    for frame in random.Random(1).choices(range(1, frames + 1), k=200):
        timed(bpy.context.scene.frame_set, clock, seeks)(frame)
    drawn = sum(instance.is_instance for instance in bpy.context.evaluated_depsgraph_get().object_instances)
    if drawn != count + 1:
        raise SystemExit(f"{drawn} instances were drawn")
    print(f"the engine's step         {step:.2f} ms")
    print(f"the add-on's own work     {own:.2f} ms a frame, {own / step:.2f} steps (the aim is under {MOST_RATIO})")
    print(f"Blender's Geometry Nodes  {nodes:.2f} ms a frame, {nodes / step:.2f} steps")
    print(f"going to a baked frame    {statistics.median(seeks):.2f} ms, and at worst {max(seeks):.2f} ms "
          f"(the aim is under {MOST_MILLISECONDS})")
    return int(own / step >= MOST_RATIO or max(seeks) >= MOST_MILLISECONDS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zip")
    parser.add_argument("--count", type=int, default=30_000)
    parser.add_argument("--frames", type=int, default=100)
    parser.add_argument("--cpu-time", action="store_true", help="of all threads, for a machine that is busy")
    given = parser.parse_args(sys.argv[sys.argv.index("--") + 1:] if "--" in sys.argv else [])
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(given.zip) as archive:
        archive.extractall(folder)
        sys.path.insert(0, folder)
        importlib.import_module("volery_blender").register()
        return measure(given.count, given.frames, time.process_time if given.cpu_time else time.perf_counter)


if __name__ == "__main__":
    raise SystemExit(main())
