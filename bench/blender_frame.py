"""What the Blender add-on costs in a frame, against the engine's step, and the time to go to a baked frame.

`scripts/benchmark blender` runs this inside Blender. It prints a line of JSON for each flock,
with times in milliseconds.
"""

import argparse
import importlib
import json
import os
import random
import statistics
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from typing import Any
from unittest import mock

import bpy


def timed(function: Callable[..., Any], clock: Callable[[], float], times: list[float]) -> Callable[..., Any]:
    def wrapper(*arguments: object, **keywords: object) -> Any:
        began = clock()
        result = function(*arguments, **keywords)
        times.append(1e3 * (clock() - began))
        return result

    return wrapper


def add_shot(preset: str, count: int, frames: int) -> Any:
    """A flock at its preset's density, with a moving predator and a keyframed parameter."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.frame_end = frames
    bpy.ops.object.empty_add()
    hawk = bpy.context.object
    bpy.ops.volery.add_flock(preset=preset)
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


def measure(preset: str, count: int, frames: int, baked_frames: int,
            clock: Callable[[], float]) -> dict[str, object]:
    player, world = (sys.modules[f"volery_blender.{name}"] for name in ("player", "world"))
    settings = add_shot(preset, count, frames)
    steps: list[float] = []
    handlers: list[float] = []
    whole: list[float] = []
    seeks: list[float] = []
    with (mock.patch.object(world.World, "step", timed(world.World.step, clock, steps)),
          mock.patch.object(player, "update_scene", timed(player.update_scene, clock, handlers))):
        for frame in range(2, frames + 1):
            timed(bpy.context.scene.frame_set, clock, whole)(frame)
    step, engine = statistics.mean(steps), sum(steps) / len(whole)
    own, nodes = sum(handlers) / len(whole) - engine, (sum(whole) - sum(handlers)) / len(whole)
    if settings.message:
        raise SystemExit(settings.message)

    frames = bpy.context.scene.frame_end = baked_frames
    bpy.ops.volery.bake()
    bpy.context.scene.frame_set(frames)
    for frame in random.Random(1).choices(range(1, frames + 1), k=100):
        timed(bpy.context.scene.frame_set, clock, seeks)(frame)
    drawn = sum(instance.is_instance for instance in bpy.context.evaluated_depsgraph_get().object_instances)
    if drawn != count + 1:
        raise SystemExit(f"{drawn} instances were drawn")
    with tempfile.TemporaryDirectory() as folder:
        bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/baked.blend", compress=False)
        stored = os.path.getsize(f"{folder}/baked.blend")
    return {"version": bpy.app.version_string, "name": preset.capitalize(), "count": count, "step": step,
            "own": own, "nodes": nodes, "seek": statistics.median(seeks), "worst_seek": max(seeks),
            "frame_megabytes": stored / frames / 1e6}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zip")
    parser.add_argument("--count", type=int, default=30_000)
    parser.add_argument("--frames", type=int, default=48)
    parser.add_argument("--baked-frames", type=int, default=240)
    parser.add_argument("--cpu-time", action="store_true", help="of all threads, for a machine that is busy")
    given = parser.parse_args(sys.argv[sys.argv.index("--") + 1:] if "--" in sys.argv else [])
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(given.zip) as archive:
        archive.extractall(folder)
        sys.path.insert(0, folder)
        importlib.import_module("volery_blender").register()
        clock = time.process_time if given.cpu_time else time.perf_counter
        for preset in ("STARLINGS", "PIGEONS"):
            print(json.dumps(measure(preset, given.count, given.frames, given.baked_frames, clock)))


if __name__ == "__main__":
    main()
