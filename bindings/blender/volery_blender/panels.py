"""The Volery tab of the 3D viewport's sidebar."""

import textwrap
from typing import Any

import bpy

from . import bake, fingerprint, library, nodes, table
from .cues import INFLUENCES, SURFACES
from .library import Problem, engine
from .operators import current_flock
from .properties import ROLES, Flock, Role, Species
from .status import status_of

Layout = Any

# The parameters that an animator wants first.
MAIN_SETTINGS = ("count", "seed", "speed_max", "vision_radius", "separation_weight", "alignment_weight",
                 "cohesion_weight", "perch_share", "start_perched", "use_home")


def draw_text(layout: Layout, context: bpy.types.Context, text: str, icon: str, alert: bool = False) -> None:
    column = layout.box().column(align=True)
    column.alert = alert
    width = max(int(context.region.width / context.preferences.system.ui_scale / 6.4) - 11, 16)
    for index, line in enumerate(textwrap.wrap(text, width)):
        column.label(text=line, icon="BLANK1" if index else icon)


def draw_optional(layout: Layout, settings: Any, name: str) -> None:
    """A value behind its tick box."""
    row = layout.row(align=True)
    row.use_property_split = False
    row.prop(settings, f"use_{name}", text="")
    value = row.row(align=True)
    if getattr(settings, f"use_{name}"):
        value.prop(settings, name)
    else:
        value.active = False
        value.label(text=settings.bl_rna.properties[name].name)


def draw_parameters(layout: Layout, settings: Any, parameters: list[table.Parameter],
                    overriding: bool) -> None:
    """With their labels inside, since many are too long for half a sidebar."""
    column = layout.column()
    column.use_property_split = False
    for parameter in parameters:
        if overriding or parameter.is_optional:
            draw_optional(column, settings, parameter.name)
        else:
            column.prop(settings, parameter.name)


def draw_body(layout: Layout, animal: Species) -> None:
    layout.prop(animal, "body")
    if animal.body == "OBJECT":
        layout.prop(animal, "object")
        layout.prop(animal, "forward")
        draw_optional(layout, animal, "cycle")
        layout.prop(animal, "sit")
        keys = getattr(animal.object and animal.object.data, "shape_keys", None)
        if animal.sit == "SHAPE_KEY" and keys:
            layout.prop_search(animal, "sit_shape_key", keys, "key_blocks")
        elif animal.sit != "FOLD":
            layout.prop(animal, "sit_frame" if animal.sit == "FRAME" else "sit_shape_key")
    if animal.body != "NONE":
        layout.prop(animal, "length")
        layout.prop(animal, "material")


def active(items: Any, index: int) -> Any:
    return items[index] if 0 <= index < len(items) else None


class Tab(bpy.types.Panel):
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "Volery"


class VOLERY_PT_flock(Tab):
    bl_label = "Flock"

    def draw(self, context: bpy.types.Context) -> None:
        layout, flock = self.layout, current_flock(context)
        try:
            engine()
        except Problem as problem:
            draw_text(layout, context, str(problem), "ERROR", alert=True)
            return
        row = layout.row(align=True)
        row.operator_menu_enum("volery.add_flock", "preset", text="Add" if flock else "Add Flock", icon="ADD")
        if not flock:
            return
        row.operator_menu_enum("volery.apply_preset", "preset", text="Preset", icon="PRESET")
        row = layout.row(align=True)
        if status_of(flock).progress:  # in the name's place, so that no slider moves from under the pointer
            row.label(text=status_of(flock).progress, icon="TIME")
        else:
            row.prop(flock, "name", text="", icon="OUTLINER_OB_POINTCLOUD")
        row.operator("volery.repair", text="Repair" if flock.volery.message else "", icon="FILE_REFRESH")
        for text in dict.fromkeys(status_of(flock).problems.values()):
            draw_text(layout, context, text, "ERROR", alert=True)
        layout.use_property_split = True
        column = layout.column()
        for name in MAIN_SETTINGS:
            column.prop(flock.volery, name)
        if flock.volery.use_home:
            column.prop(flock.volery, "home_radius")
            column.prop(flock.volery, "home_weight")


class Section(Tab):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(table.parameters()) and current_flock(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        flock: Any = current_flock(context)
        self.layout.use_property_split = True
        self.draw_flock(context, flock, flock.volery)

    def draw_flock(self, context: bpy.types.Context, flock: bpy.types.Object, settings: Flock) -> None:
        pass


class VOLERY_UL_roles(bpy.types.UIList):
    def draw_item(self, context: object, layout: Layout, settings: object, role: Role, icon: int,
                  active_data: object, active_name: str) -> None:
        layout.alert = not (role.object and role.object.users_collection)
        layout.label(text=role.object.name if role.object else "(no object)", icon=ROLES[role.kind][1])
        layout.prop(role, "enabled", text="")


class VOLERY_PT_roles(Section):
    bl_label = "Roles"

    def draw_flock(self, context: bpy.types.Context, flock: bpy.types.Object, settings: Flock) -> None:
        layout, role = self.layout, active(settings.roles, settings.active_role)
        layout.operator_menu_enum("volery.add_role", "kind", text="Use Selected Objects As", icon="ADD")
        if not settings.roles:
            return
        row = layout.row()
        row.template_list("VOLERY_UL_roles", "", settings, "roles", settings, "active_role", rows=4)
        row.operator("volery.remove_role", text="", icon="REMOVE")
        if not role:
            return
        column = layout.column()
        column.prop(role, "kind")
        column.prop(role, "object")
        if role.kind in (*SURFACES, "PATH"):
            column.prop(role, "deforms")
        if role.kind == "PREDATOR":
            column.prop(role, "hunts")
        if role.kind in INFLUENCES:
            column.prop(role, "weight")
        if role.kind in INFLUENCES and role.kind != "SHAPE":
            column.prop(role, "radius")
        if role.kind in INFLUENCES and (len(settings.species) > 1 or role.species):
            column.prop_search(role, "species", settings, "species")


class VOLERY_PT_bake(Section):
    bl_label = "Bake and Export"

    def draw_flock(self, context: bpy.types.Context, flock: bpy.types.Object, settings: Flock) -> None:
        column = self.layout.column()
        for name in ("frame_start", "preroll", "substeps"):
            column.prop(settings, name)
        row = self.layout.row(align=True)
        row.operator("volery.bake", icon="PHYSICS")
        if bake.is_baked(flock):
            row.operator("volery.free_bake", icon="TRASH")
            modifier = nodes.modifier_of(flock, nodes.POINTS)
            outdated = fingerprint.of_flight(context.scene, flock).digest.hexdigest() != settings.baked_setup
            draw_text(
                self.layout, context,
                f"Frames {modifier['First Frame']} to {modifier['Last Frame']} are baked."
                + outdated * " The set-up has changed since.", "ERROR" if outdated else "CHECKMARK")
        self.layout.operator("volery.export_scene", icon="EXPORT")


class VOLERY_PT_species(Section):
    bl_label, bl_options = "Species", {"DEFAULT_CLOSED"}

    def draw_flock(self, context: bpy.types.Context, flock: bpy.types.Object, settings: Flock) -> None:
        row = self.layout.row()
        row.template_list("UI_UL_list", "volery_species", settings, "species", settings, "active_species",
                          rows=2)
        buttons = row.column(align=True)
        buttons.operator("volery.add_species", text="", icon="ADD")
        buttons.operator("volery.remove_species", text="", icon="REMOVE")
        column, species = self.layout.column(), active(settings.species, settings.active_species)
        if species and len(settings.species) > 1:
            column.prop(species, "share")
            column.prop_search(species, "avoids", settings, "species")
        if species:
            draw_body(column, species)
        column.prop(settings, "beats")


class VOLERY_PT_overrides(Section):
    bl_label, bl_options, bl_parent_id = "Own Parameters", {"DEFAULT_CLOSED"}, "VOLERY_PT_species"

    def draw_flock(self, context: bpy.types.Context, flock: bpy.types.Object, settings: Flock) -> None:
        species = active(settings.species, settings.active_species)
        if species:
            draw_parameters(self.layout, species, [
                row for row in table.parameters()
                if settings.model in row.defaults and row.flags & library.PER_SPECIES], True)


class VOLERY_PT_predators(Section):
    bl_label, bl_options, bl_parent_id = "Predators' Body", {"DEFAULT_CLOSED"}, "VOLERY_PT_species"

    def draw_flock(self, context: bpy.types.Context, flock: bpy.types.Object, settings: Flock) -> None:
        draw_body(self.layout.column(), settings.predator)


class VOLERY_PT_parameters(Section):
    bl_label, bl_options = "All Parameters", {"DEFAULT_CLOSED"}

    def draw_flock(self, context: bpy.types.Context, flock: bpy.types.Object, settings: Flock) -> None:
        self.layout.prop(settings, "model")


class Group(Section):
    """The parameters whose keys begin with one word."""

    bl_options, bl_parent_id = {"DEFAULT_CLOSED"}, "VOLERY_PT_parameters"
    parameters: list[table.Parameter]

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        flock = current_flock(context)
        return flock is not None and any(flock.volery.model in row.defaults for row in cls.parameters)

    def draw_flock(self, context: bpy.types.Context, flock: bpy.types.Object, settings: Flock) -> None:
        draw_parameters(self.layout, settings,
                        [row for row in self.parameters if settings.model in row.defaults], False)


def group_panels() -> list[type]:
    groups: dict[str, list[table.Parameter]] = {}
    for parameter in table.parameters():
        if "." in parameter.key:
            groups.setdefault(parameter.key.partition(".")[0], []).append(parameter)
    return [type(f"VOLERY_PT_group_{word}", (Group,), {"bl_label": word.capitalize(), "parameters": rows})
            for word, rows in groups.items()]


def draw_add_menu(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.operator_menu_enum("volery.add_flock", "preset", text="Flock", icon="OUTLINER_OB_POINTCLOUD")


registered: list[type] = []


def register() -> None:
    registered[:] = [
        VOLERY_UL_roles, VOLERY_PT_flock, VOLERY_PT_roles, VOLERY_PT_species, VOLERY_PT_overrides,
        VOLERY_PT_predators, VOLERY_PT_parameters, *group_panels(), VOLERY_PT_bake]
    for cls in registered:
        bpy.utils.register_class(cls)
    bpy.types.VIEW3D_MT_add.append(draw_add_menu)


def unregister() -> None:
    bpy.types.VIEW3D_MT_add.remove(draw_add_menu)
    for cls in reversed(registered):
        bpy.utils.unregister_class(cls)
