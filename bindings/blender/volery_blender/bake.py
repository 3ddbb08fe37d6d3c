"""Stores a flight in the .blend file, as meshes that the flock's nodes read without the add-on."""

import math
from collections.abc import Generator

import bpy

from . import fingerprint, nodes
from .flight import Flight
from .library import Problem
from .points import BAKED_ID, BYTES_A_POINT, Points

# A mesh holds several frames of a small flock, so that a long bake does not take thousands of objects.
POINTS_IN_A_CHUNK = 30_000
LARGEST_BAKE = 4 * 2**30


def is_baked(flock: bpy.types.Object) -> bool:
    modifier = nodes.find_modifier(flock, nodes.POINTS)
    return bool(modifier and modifier["Baked"])


def check_bake(flock: bpy.types.Object) -> None:
    modifier = nodes.modifier_of(flock, nodes.POINTS)
    chunks = (modifier["Last Frame"] - modifier["First Frame"]) // max(modifier["Frames a Chunk"], 1) + 1
    if not modifier["Bake"] or len(modifier["Bake"].objects) != chunks:
        raise Problem("The bake is missing, in whole or in part. Bake again, or free it to play live.")


def replace_bake(flock: bpy.types.Object, collection: bpy.types.Collection | None) -> None:
    modifier = nodes.modifier_of(flock, nodes.POINTS)
    old = modifier["Bake"]
    modifier["Bake"], modifier["Baked"] = collection, collection is not None
    nodes.remove_collection(old)


def last_frame(scene: bpy.types.Scene, flock: bpy.types.Object) -> int:
    """The scene's end, after its time stretching."""
    last = math.ceil(scene.frame_end * scene.render.frame_map_old / scene.render.frame_map_new)
    if flock.volery.frame_start > last:
        raise Problem(f"The flock starts at frame {flock.volery.frame_start}, after the scene's end at "
                      f"{last}. Lower its Start.")
    return int(last)


def bake(scene: bpy.types.Scene, flock: bpy.types.Object) -> Generator[float, None, None]:
    """Yields the share that is done. If it is closed early, or fails, the flock stays as it was."""
    modifier, last = nodes.modifier_of(flock, nodes.POINTS), last_frame(scene, flock)
    setup = fingerprint.of_flight(scene, flock)
    flight = Flight(scene, flock, setup.moves)
    flight.sheet.read_until(scene, flock, last)
    counts = [int(flight.sheet.cue_at(frame).keys["count"] or 0) for frame in range(flight.first, last + 1)]
    if BYTES_A_POINT * sum(counts) > LARGEST_BAKE:
        raise Problem(f"This bake would take {BYTES_A_POINT * sum(counts) / 2**30:.1f} GiB, and the most is "
                      f"{LARGEST_BAKE >> 30}. Bake fewer frames or fewer boids.")
    chunk_frames = max(POINTS_IN_A_CHUNK // max(*counts, 1), 1)
    collection = bpy.data.collections.new(".volery bake")
    try:
        for start in range(flight.first, last + 1, chunk_frames):
            chunk = Points.blank(0, start)
            for frame in range(start, min(start + chunk_frames, last + 1)):
                while flight.frame < frame:
                    flight.advance()
                    yield 1 - (last - flight.frame) / (last - flight.first + flight.preroll)
                chunk.extend(flight.latest)
            mesh = bpy.data.meshes.new(".volery bake")
            nodes.hidden_object("bake", mesh, collection)
            chunk.write(mesh, BAKED_ID)
        replace_bake(flock, collection)
    finally:
        nodes.remove_collection(collection)
    modifier["First Frame"], modifier["Last Frame"] = flight.first, last
    modifier["Frames a Chunk"], modifier["Frame Rate"] = chunk_frames, flight.rate
    settings = flock.volery
    settings.baked_setup, settings.perch_gap = setup.digest.hexdigest(), flight.perch_gap
    settings.baked_steps, settings.baked_hash = flight.world.steps, flight.world.hash
    if flock.data.users == 1:
        flock.data.clear_geometry()
