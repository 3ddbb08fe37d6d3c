"""Evaluates objects at other frames, in a scratch scene, so that the user's scene stays as it is.

That takes only the time that these objects need, and works for those that are hidden or excluded.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from math import floor

import bpy

from .library import Problem

MESH_TYPES = ("MESH", "CURVE", "SURFACE", "FONT")


class Probe:
    def __init__(self, scene: bpy.types.Scene) -> None:
        self.scene = bpy.data.scenes.new(".volery probe")
        self.scene.render.fps, self.scene.render.fps_base = scene.render.fps, scene.render.fps_base
        self.scratch = [self.scene]

    def add(self, obj: bpy.types.Object, geometry: bool = True, own_data: bool = False) -> bpy.types.Object:
        """A copy of the object, which may be changed. It keeps the original's parent and animation."""
        copy = obj.copy()
        self.scratch.append(copy)
        copy.hide_viewport = False
        if not geometry:
            copy.modifiers.clear()
        if own_data:
            copy.data = obj.data.copy()
            self.scratch.append(copy.data)
        self.scene.collection.objects.link(copy)
        return copy

    def go_to(self, frame: float) -> None:
        self.scene.frame_set(floor(frame), subframe=frame % 1)

    def evaluated(self, copy: bpy.types.Object) -> bpy.types.Object:
        return copy.evaluated_get(self.scene.view_layers[0].depsgraph)

    def mesh(self, copy: bpy.types.Object) -> bpy.types.Mesh:
        """A mesh of the copy as it is now, with its modifiers applied. It lasts as long as the probe."""
        try:
            mesh = bpy.data.meshes.new_from_object(self.evaluated(copy))
        except RuntimeError:  # a curve or a text with nothing in it
            mesh = bpy.data.meshes.new(".volery empty")
        self.scratch.append(mesh)
        return mesh

    @contextmanager
    def temporary_mesh(self, copy: bpy.types.Object) -> Iterator[bpy.types.Mesh | None]:
        """The same, for a moment, and without a data-block."""
        evaluated = self.evaluated(copy)
        try:
            yield evaluated.to_mesh()
        finally:
            evaluated.to_mesh_clear()


@contextmanager
def probing(scene: bpy.types.Scene) -> Iterator[Probe]:
    probe = Probe(scene)
    try:
        yield probe
    finally:
        bpy.data.batch_remove(probe.scratch)


def require(obj: bpy.types.Object | None, use: str) -> bpy.types.Object:
    """Deleting an object that a flock refers to only takes it out of its collections."""
    if obj is None:
        raise Problem(f"{use} has no object, or its object was deleted. Choose one, or remove it.")
    if not obj.users_collection:
        raise Problem(f'{use} "{obj.name}" was deleted. Undo that, choose another object, or remove it.')
    return obj
