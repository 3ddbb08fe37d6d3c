"""Volery for Blender: flocks that the scene's own objects direct."""

from . import operators, panels, player, properties

bl_info = {
    "name": "Volery",
    "description": "Direct flocks of birds and fish with your scene's objects",
    "author": "The Volery project",
    "version": (1, 0, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Volery",
    "category": "Animation",
}


def register() -> None:
    properties.register()
    operators.register()
    panels.register()
    player.register()


def unregister() -> None:
    player.unregister()
    panels.unregister()
    operators.unregister()
    properties.unregister()
