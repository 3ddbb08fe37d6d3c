"""Keeps each flock in step with the scene, through Blender's handlers."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import bpy
from bpy.app.handlers import persistent

from . import bake, fingerprint, nodes, poses
from .flight import Flight
from .library import Problem, engine
from .properties import is_flock
from .status import redraw, status_of, statuses

TIME_SLICE = 0.1  # the seconds for which a flock may keep the interface waiting
REST = 0.15  # the seconds after an edit until it is flown


@dataclass
class Session:
    """A live flock."""

    setup: bytes
    flight: Flight | Problem
    shown: int | None = None


# By the names of the objects, which an undo replaces.
sessions: dict[str, Session] = {}
busy = threading.Lock()
rendering = threading.Event()


def flocks_in(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [obj for obj in scene.objects if is_flock(obj)]


@contextmanager
def reporting(flock: bpy.types.Object, part: str) -> Iterator[None]:
    """Puts a problem into the panel, or takes the last one out."""
    problems = status_of(flock).problems
    try:
        yield
        problems.pop(part, None)
    except (Problem, MemoryError) as problem:
        text = str(problem) or "There is not enough memory. Use fewer boids."
        if bpy.app.background and problems.get(part) != text:
            print(f"Volery: {flock.name}: {text}")
        problems[part] = text


def session_of(scene: bpy.types.Scene, flock: bpy.types.Object) -> Session:
    setup = fingerprint.of_flight(scene, flock)
    session = sessions.get(flock.name_full)
    if not session or session.setup != setup.digest.digest():
        sessions.pop(flock.name_full, None)  # to free its frames first
        try:
            engine()
            session = Session(setup.digest.digest(), Flight(scene, flock, setup.moves))
        except Problem as problem:
            session = Session(setup.digest.digest(), Problem(*problem.args))
        sessions[flock.name_full] = session
    return session


def play(scene: bpy.types.Scene, flock: bpy.types.Object, deadline: float) -> None:
    modifier, session = nodes.modifier_of(flock, nodes.POINTS), session_of(scene, flock)
    flight = session.flight
    if isinstance(flight, Problem):
        raise Problem(*flight.args)
    if flock.data.users > 1 or flock.data.library:  # a linked duplicate needs points of its own
        flock.data, session.shown = bpy.data.meshes.new(flock.name), None
    frame = max(math.floor(scene.frame_current_final + 0.5), flight.first)
    flight.sheet.read_until(scene, flock, frame)
    points = flight.points_at(frame, deadline)
    if points is None:
        status_of(flock).progress = f"Flying: {flight.frame} of {frame}"
    elif flock.data.is_editmode:
        session.shown = None
    elif session.shown != frame or len(flock.data.vertices) != len(points):
        points.write(flock.data)
        session.shown, modifier["Frame Rate"] = frame, flight.rate
    if not math.isclose(flock.volery.perch_gap, flight.perch_gap, rel_tol=1e-6):
        flock.volery.perch_gap = flight.perch_gap


def update_flock(scene: bpy.types.Scene, flock: bpy.types.Object, deadline: float = math.inf) -> None:
    with reporting(flock, "flight"):
        if bake.is_baked(flock):
            sessions.pop(flock.name_full, None)
            bake.check_bake(flock)
        elif flock.library:
            raise Problem("A flock that is linked from another file must be baked there.")
        else:
            play(scene, flock, deadline)
    if not flock.library:
        with reporting(flock, "poses"):
            poses.update_poses(scene, flock)


def is_interactive() -> bool:
    """A render, which has a thread of its own or blocks the interface, must wait for its frame."""
    return (not bpy.app.background and threading.current_thread() is threading.main_thread()
            and not rendering.is_set())


def update_scene(scene: bpy.types.Scene, may_lag: bool = True) -> None:
    """A flock that may lag catches up in the background, and a hidden one waits until it is shown."""
    # A probe's scene calls the handlers too, as does the writing of points.
    if scene.name.startswith(".volery") or not busy.acquire(blocking=False):
        return
    try:
        deadline = time.monotonic() + TIME_SLICE if may_lag and is_interactive() else math.inf
        flocks = flocks_in(scene)
        if flocks and any(name.startswith(".volery ") for name in scene.objects.keys()):
            nodes.unlink_hidden(scene)
        for flock in flocks:
            status_of(flock).progress = ""
            if flock.visible_get() or not is_interactive():
                update_flock(scene, flock, deadline)
        for name in sessions.keys() - {flock.name_full for flock in flocks}:
            del sessions[name]
        if is_interactive() and any(status_of(flock).progress for flock in flocks):
            update_later(0)
    finally:
        busy.release()


def on_timer() -> float | None:
    if rendering.is_set() or busy.locked():
        return REST
    update_scene(bpy.context.scene)
    redraw()
    return 0.001 if any(status_of(flock).progress for flock in flocks_in(bpy.context.scene)) else None


def update_later(seconds: float) -> None:
    if bpy.app.timers.is_registered(on_timer):
        if seconds == 0:
            return
        bpy.app.timers.unregister(on_timer)
    bpy.app.timers.register(on_timer, first_interval=seconds)


@persistent
def on_render_start(*_: object) -> None:
    rendering.set()


@persistent
def on_render_end(*_: object) -> None:
    rendering.clear()


@persistent
def before_frame(scene: bpy.types.Scene, *_: object) -> None:
    """An exporter or a script that sets the frame reads it next, so only playing and scrubbing may lag."""
    screen = bpy.context.screen if is_interactive() else None
    update_scene(scene, may_lag=bool(screen and (screen.is_animation_playing or screen.is_scrubbing)))


@persistent
def after_frame(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    if not busy.locked() and fingerprint.forget_edited_geometry(depsgraph, new_frame=True):
        before_frame(scene)


@persistent
def after_edit(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    fingerprint.forget_edited_geometry(depsgraph, new_frame=False)
    if is_interactive():
        update_later(REST)
    else:
        update_scene(scene)


@persistent
def after_undo(*_: object) -> None:
    fingerprint.geometry_digests.clear()
    for session in sessions.values():
        session.shown = None
    if is_interactive():
        update_later(0)
    else:
        update_scene(bpy.context.scene)


@persistent
def after_load(*_: object) -> None:
    sessions.clear()
    statuses.clear()
    after_undo()


HANDLERS = {
    "frame_change_pre": before_frame, "frame_change_post": after_frame, "depsgraph_update_post": after_edit,
    "undo_post": after_undo, "redo_post": after_undo, "load_post": after_load, "render_init": on_render_start,
    "render_complete": on_render_end, "render_cancel": on_render_end}


def register() -> None:
    for event, handler in HANDLERS.items():
        getattr(bpy.app.handlers, event).append(handler)


def unregister() -> None:
    for event, handler in HANDLERS.items():
        getattr(bpy.app.handlers, event).remove(handler)
    if bpy.app.timers.is_registered(on_timer):
        bpy.app.timers.unregister(on_timer)
    sessions.clear()
