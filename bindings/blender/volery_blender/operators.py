"""The operators, `bpy.ops.volery.*`. Each acts on the flock that the panel shows."""

import re
import time
from collections.abc import Generator
from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from . import bake, export, fingerprint, nodes, player, poses, presets, table
from .library import Problem, engine
from .properties import ROLE_ITEMS, ROLES, is_flock, metres_in_a_unit, with_properties
from .status import redraw, status_of

PRESET_ITEMS = [(name, preset.label, preset.description) for name, preset in presets.PRESETS.items()]

# A role's first weight, and its first radius in lengths of the table.
ROLE_DEFAULTS = {
    "PATH": (1, 50), "ATTRACTOR": (4, 400), "REPULSOR": (8, 120), "LEADER": (4, 60), "WIND": (2, 400)}

last_flock = ""


def current_flock(context: bpy.types.Context) -> bpy.types.Object | None:
    """The active or a selected flock, or else the latest, so that the panel stays while roles are picked."""
    global last_flock
    objects = context.view_layer.objects
    flock = next(filter(is_flock, (objects.active, *objects.selected, context.scene.objects.get(last_flock))),
                 None)
    flock = flock or next(iter(player.flocks_in(context.scene)), None)
    last_flock = flock.name if flock else ""
    return flock


def remove_item(flock: bpy.types.Object, name: str, index: int) -> None:
    """Keyframes and drivers address a list's items by index, so those of the later items move up."""
    items = getattr(flock.volery, name)
    if not 0 <= index < len(items):
        raise Problem(f"The flock has no item {index} in its {name}.")
    items.remove(index)
    setattr(flock.volery, "active_role" if name == "roles" else "active_species", max(index - 1, 0))
    animation = flock.animation_data
    if not animation:
        return
    for user in (animation, *(strip for track in animation.nla_tracks for strip in track.strips)):
        if user.action and user.action.users > 1:
            user.action = user.action.copy()
    actions = fingerprint.actions_of(flock)
    keyframed = [curves for action in actions for curves in fingerprint.curves_of(action)]
    for curves in (animation.drivers, *keyframed):
        for curve in list(curves):
            match = re.fullmatch(rf"volery\.{name}\[(\d+)\](.*)", curve.data_path)
            if match and int(match[1]) == index:
                curves.remove(curve)
            elif match and int(match[1]) > index:
                curve.data_path = f"volery.{name}[{int(match[1]) - 1}]{match[2]}"


class FlockOperator(bpy.types.Operator):
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        flock = current_flock(context)
        return flock is not None and not flock.library and not player.busy.locked()

    def run(self, context: bpy.types.Context, flock: bpy.types.Object) -> None:
        raise NotImplementedError

    def refuse(self, problem: BaseException) -> set[str]:
        self.report({"ERROR"}, str(problem) or "There is not enough memory.")
        return {"CANCELLED"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            with player.busy:
                self.run(context, current_flock(context))
        except (Problem, MemoryError) as problem:
            return self.refuse(problem)
        finally:
            player.update_scene(context.scene)
        return {"FINISHED"}


@with_properties
class AddFlock(FlockOperator):
    """Add a flock at the 3D cursor"""

    bl_idname, bl_label = "volery.add_flock", "Add Flock"
    preset: str = EnumProperty(name="Preset", items=PRESET_ITEMS)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.mode == "OBJECT" and not player.busy.locked())

    def run(self, context: bpy.types.Context, _: bpy.types.Object | None) -> None:
        engine()
        flock = bpy.data.objects.new("Flock", bpy.data.meshes.new("Flock"))
        flock["volery_flock"], flock.location = 1, context.scene.cursor.location
        flock.volery.frame_start = context.scene.frame_start
        presets.apply_preset(flock.volery, presets.PRESETS[self.preset], metres_in_a_unit(context.scene))
        for kind in (nodes.POINTS, nodes.INSTANCES):
            nodes.add_modifier(flock, kind)
        context.collection.objects.link(flock)
        for obj in list(context.view_layer.objects.selected):
            obj.select_set(False)
        flock.select_set(True)
        context.view_layer.objects.active = flock
        # A live flock changes its mesh during a render, which the viewport must not read meanwhile.
        context.scene.render.use_lock_interface = True


@with_properties
class ApplyPreset(FlockOperator):
    """Set every parameter of the flock from a preset. Its roles and species stay"""

    bl_idname, bl_label = "volery.apply_preset", "Apply Preset"
    preset: str = EnumProperty(name="Preset", items=PRESET_ITEMS)

    def run(self, context: bpy.types.Context, flock: bpy.types.Object) -> None:
        engine()
        presets.apply_preset(flock.volery, presets.PRESETS[self.preset], metres_in_a_unit(context.scene))


@with_properties
class AddRole(FlockOperator):
    """Give the selected objects a role in the flock's flight"""

    bl_idname, bl_label = "volery.add_role", "Add Role"
    kind: str = EnumProperty(name="Role", items=ROLE_ITEMS)
    object: str = StringProperty(name="Object", options={"SKIP_SAVE", "HIDDEN"},
                                 description="The name of an object to use in place of the selection")

    def run(self, context: bpy.types.Context, flock: bpy.types.Object) -> None:
        chosen = [bpy.data.objects.get(self.object)] if self.object else context.view_layer.objects.selected
        objects = [obj for obj in chosen if obj and not is_flock(obj)]
        if not objects:
            raise Problem(f'There is no object "{self.object}" other than a flock.' if self.object else
                          f"Select the objects that are to have the role {ROLES[self.kind][0]} first.")
        settings = flock.volery
        weight, radius = ROLE_DEFAULTS.get(self.kind, (1, 100))
        for obj in objects:
            if not any(role.object == obj and role.kind == self.kind for role in settings.roles):
                role = settings.roles.add()
                role.kind, role.object, role.weight = self.kind, obj, weight
                role.radius = radius * settings.pixel / metres_in_a_unit(context.scene)
                settings.active_role = len(settings.roles) - 1
        if self.kind in ("PATH", "LEADER", "CONTAINER") and settings.use_home:
            settings.use_home = False
            self.report({"INFO"}, "Stay Near is now off, so that it does not hold the flock back")


@with_properties
class RemoveRole(FlockOperator):
    """Remove the role and its keyframes. The object stays in the scene"""

    bl_idname, bl_label = "volery.remove_role", "Remove Role"
    index: int = IntProperty(name="Index", default=-1, options={"SKIP_SAVE", "HIDDEN"})

    def run(self, context: bpy.types.Context, flock: bpy.types.Object) -> None:
        remove_item(flock, "roles", flock.volery.active_role if self.index < 0 else self.index)


class AddSpecies(FlockOperator):
    """Add a kind of boid, with a body and parameters of its own"""

    bl_idname, bl_label = "volery.add_species", "Add Species"

    def run(self, context: bpy.types.Context, flock: bpy.types.Object) -> None:
        kinds = flock.volery.species
        name = next(name for number in range(2, len(kinds) + 3) if (name := f"Species {number}") not in kinds)
        species = kinds.add()
        species.name, species.length = name, kinds[0].length
        species.body = "FISH" if kinds[0].body == "FISH" else "BIRD"
        for parameter in table.parameters():
            if hasattr(species, parameter.name):
                setattr(species, parameter.name, getattr(flock.volery, parameter.name))
        flock.volery.active_species = len(kinds) - 1


@with_properties
class RemoveSpecies(FlockOperator):
    """Remove the species and its keyframes"""

    bl_idname, bl_label = "volery.remove_species", "Remove Species"
    index: int = IntProperty(name="Index", default=-1, options={"SKIP_SAVE", "HIDDEN"})

    def run(self, context: bpy.types.Context, flock: bpy.types.Object) -> None:
        if len(flock.volery.species) == 1:
            raise Problem("A flock needs one species.")
        remove_item(flock, "species", flock.volery.active_species if self.index < 0 else self.index)
        for species in flock.volery.species:
            if species.avoids not in flock.volery.species:
                species.avoids = ""


class Bake(FlockOperator):
    """Store the flight up to the scene's last frame in this file, so that it renders without the add-on"""

    bl_idname, bl_label = "volery.bake", "Bake"
    steps: Generator[float, None, None]
    timer: Any

    def run(self, context: bpy.types.Context, flock: bpy.types.Object) -> None:
        for _ in bake.bake(context.scene, flock):
            pass

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if bpy.app.background:
            return self.execute(context)
        flock = current_flock(context)
        self.steps, self.status = bake.bake(context.scene, flock), status_of(flock)
        player.busy.acquire()
        self.timer = context.window_manager.event_timer_add(0.01, window=context.window)
        context.window_manager.modal_handler_add(self)
        context.window_manager.progress_begin(0, 100)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        """No other event is passed on, so nothing can be edited or undone during the bake."""
        result = {"CANCELLED"}
        try:
            if event.type not in ("ESC", "RIGHTMOUSE"):
                result = {"RUNNING_MODAL"} if event.type != "TIMER" or self.work(context) else {"FINISHED"}
        except (Problem, MemoryError) as problem:
            self.refuse(problem)
        finally:
            if result != {"RUNNING_MODAL"}:
                self.cancel(context)
        return result

    def work(self, context: bpy.types.Context) -> bool:
        """Returns whether there is more to do."""
        deadline = time.monotonic() + player.TIME_SLICE
        for done in self.steps:
            if time.monotonic() > deadline:
                self.status.progress = f"{done:.0%} baked. Esc cancels"
                context.workspace.status_text_set(self.status.progress)
                context.window_manager.progress_update(100 * done)
                redraw()
                return True
        return False

    def cancel(self, context: bpy.types.Context) -> None:
        self.steps.close()
        player.busy.release()
        self.status.progress = ""
        context.window_manager.event_timer_remove(self.timer)
        context.window_manager.progress_end()
        if context.workspace:
            context.workspace.status_text_set(None)
        player.update_later(0)


class FreeBake(FlockOperator):
    """Delete the bake, and play the flock live again"""

    bl_idname, bl_label = "volery.free_bake", "Free Bake"

    def run(self, context: bpy.types.Context, flock: bpy.types.Object) -> None:
        bake.replace_bake(flock, None)


class Repair(FlockOperator):
    """Put back the flock's modifiers, and read its objects and models again"""

    bl_idname, bl_label = "volery.repair", "Repair"

    def run(self, context: bpy.types.Context, flock: bpy.types.Object) -> None:
        if not nodes.find_modifier(flock, nodes.POINTS):
            instances = nodes.find_modifier(flock, nodes.INSTANCES)
            nodes.add_modifier(flock, nodes.POINTS)
            if instances:  # it must come second, and moving a modifier takes an operator
                kept = {name: instances[name] for name in ("Scale", "Size Variation")}
                flock.modifiers.remove(instances.modifier)
                instances = nodes.add_modifier(flock, nodes.INSTANCES)
                for name, value in kept.items():
                    instances[name] = value
        if not nodes.find_modifier(flock, nodes.INSTANCES):
            nodes.add_modifier(flock, nodes.INSTANCES)
        player.sessions.pop(flock.name_full, None)
        fingerprint.geometry_digests.clear()
        poses.update_poses(context.scene, flock, force=True)


@with_properties
class ExportScene(FlockOperator, ExportHelper):
    """Write the flock, its objects and their animation as a scene for the volery program"""

    bl_idname, bl_label, bl_options = "volery.export_scene", "Export Scene", {"REGISTER"}
    filename_ext = ".json"
    filter_glob: str = StringProperty(default="*.json", options={"HIDDEN"})

    def run(self, context: bpy.types.Context, flock: bpy.types.Object) -> None:
        path = Path(bpy.path.abspath(self.filepath))
        if not path.name:
            raise Problem("Give the scene file a name.")
        self.report({"INFO"}, f"Wrote {path.name}. {export.export_scene(context.scene, flock, path)}")


register, unregister = bpy.utils.register_classes_factory(
    (AddFlock, ApplyPreset, AddRole, RemoveRole, AddSpecies, RemoveSpecies, Bake, FreeBake, Repair,
     ExportScene))
