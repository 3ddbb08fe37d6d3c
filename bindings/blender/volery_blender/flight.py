"""Flies a flock from frame to frame as its cues ask, and remembers the frames for scrubbing."""

import time

import bpy
from mathutils import Vector

from . import table
from .cues import Cue, CueSheet
from .library import Problem, Space
from .points import BYTES_A_POINT, Points
from .properties import frame_rate
from .world import World

MEMORY_FOR_FRAMES = 2**30


class Flight:
    def __init__(self, scene: bpy.types.Scene, flock: bpy.types.Object, moves: bool) -> None:
        """`moves` says whether anything that directs the flock is animated."""
        self.sheet = CueSheet(scene, flock, moves)
        self.first, self.rate, self.substeps = self.sheet.first, frame_rate(scene), int(flock.volery.substeps)
        self.preroll = round(flock.volery.preroll * self.rate)
        self.beats = flock.volery.beats * table.REFERENCE_STEP
        self.space = Space(tuple(self.sheet.origin), self.sheet.metres)
        self.frames: dict[int, Points] = {}
        self.memory = 0
        self.restart()
        self.perch_gap = self.world.number("perch.spacing") / 4 / self.sheet.metres

    def restart(self, record: bool = False) -> None:
        cue = self.sheet.cue_at(self.first)
        self.frame = self.first - self.preroll
        self.failure: Problem | None = None
        try:
            self.world = World(self.sheet.fixed | cue.keys, self.sheet.meshes, self.beats)
            if record:
                self.world.record()
            self.first_predator = int(self.world.number("count"))
            for place in self.sheet.predators:
                self.world.command("add_predator", **dict(zip("xyz", self.sheet.origin + place)))
            self.hold_predators(cue, cue, 1)
        except Problem as problem:
            raise self.sheet.in_blenders_words(problem) from None
        self.latest = self.world.points(self.frame, self.space, None, 0)

    def hold_predators(self, before: Cue, after: Cue, share: float) -> None:
        for index, (start, end) in enumerate(zip(before.predators, after.predators)):
            if end is not None:
                move = Vector() if start is None else end - start
                place, velocity = end - (1 - share) * move, self.rate * move
                arguments = zip(("x", "y", "z", "vx", "vy", "vz"), (*place, *velocity))
                self.world.command("set_predator", id=self.first_predator + index, **dict(arguments))

    def advance(self) -> None:
        """Flies to the next frame, while the numbers that it changes are eased to their new values."""
        before, after = self.sheet.cue_at(self.frame), self.sheet.cue_at(self.frame + 1)
        try:
            for key, first_mesh in self.sheet.meshes.items():
                mesh = after.meshes.get(key, first_mesh)
                if mesh is not before.meshes.get(key, first_mesh):
                    self.world.replace_mesh(key, mesh)
            for key, value in after.keys.items() if after.keys != before.keys else ():
                if value != before.keys.get(key) and table.is_live(key):
                    eased = isinstance(value, float) and key in before.keys
                    self.world.set(key, value, self.substeps if eased else 0)
            for step in range(1, self.substeps + 1):
                self.world.step()
                self.hold_predators(before, after, step / self.substeps)
        except Problem as problem:
            self.failure = Problem(f"Frame {self.frame + 1}: {self.sheet.in_blenders_words(problem)}")
            raise self.failure from None
        self.frame += 1
        self.latest = self.world.points(self.frame, self.space, self.latest, 1 / self.rate)

    def remember(self, wanted: int) -> None:
        """Once memory is short, the frames that are furthest from the wanted one make way."""
        if self.frame >= self.first and self.frame not in self.frames:
            self.frames[self.frame] = self.latest
            self.memory += BYTES_A_POINT * len(self.latest)
        while self.memory > MEMORY_FOR_FRAMES and len(self.frames) > 1:
            furthest = max(self.frames, key=lambda frame: abs(frame - wanted))
            self.memory -= BYTES_A_POINT * len(self.frames.pop(furthest))

    def points_at(self, frame: int, deadline: float) -> Points | None:
        """None if the deadline passes first. The sheet must have been read up to this frame."""
        if frame not in self.frames:
            if frame < self.frame:
                self.restart()
            if self.failure and frame > self.frame:
                raise self.failure
            self.remember(frame)
        while frame not in self.frames:
            self.advance()
            self.remember(frame)
            if time.monotonic() > deadline:
                break
        return self.frames.get(frame)
