"""What the panel reports about each flock. None of it is saved, or undone."""

from collections import defaultdict
from dataclasses import dataclass, field

import bpy


@dataclass
class Status:
    problems: dict[str, str] = field(default_factory=dict)  # by the part of the add-on that has them
    progress: str = ""


statuses: defaultdict[str, Status] = defaultdict(Status)


def status_of(flock: bpy.types.Object) -> Status:
    return statuses[flock.name_full]


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions if area.type == "VIEW_3D" else ():
                if region.type == "UI":
                    region.tag_redraw()
