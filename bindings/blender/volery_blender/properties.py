"""The settings that a flock keeps in the .blend file, as `object.volery`."""

from typing import Any, TypeVar

import bpy
from bpy.props import (BoolProperty, CollectionProperty, EnumProperty, FloatProperty, FloatVectorProperty,
                       IntProperty, PointerProperty, StringProperty)

from . import library, presets, table
from .status import status_of

Class = TypeVar("Class", bound=type)
MOST_BOIDS, LARGEST_INTEGER = 1_000_000, 2**31 - 1
FIXED: set[str] = set()  # the options of a property that cannot be keyframed

# A role's name, icon and help.
ROLES = {
    "OBSTACLE": ("Obstacle", "MESH_CUBE", "A mesh that boids fly round and never enter"),
    "CONTAINER": ("Container", "CUBE", "A closed mesh that boids stay inside, such as a tank or a cave"),
    "PERCH": ("Perch", "TRIA_DOWN_BAR", "An obstacle that boids sit on as Perching rises"),
    "START": ("Start Area", "PLAY", "A mesh that boids start in, or on if it is not closed"),
    "SHAPE": ("Shape", "OUTLINER_DATA_FONT", "A mesh or text on which each boid takes a place"),
    "PATH": ("Path", "CURVE_PATH", "A curve that boids stream along"),
    "ATTRACTOR": ("Attractor", "FULLSCREEN_EXIT", "An object that draws in the boids near it"),
    "REPULSOR": ("Repulsor", "FULLSCREEN_ENTER", "An object that drives off the boids near it"),
    "LEADER": ("Leader", "TRACKING", "An object that the flock follows, wherever it is"),
    "PREDATOR": ("Predator", "GHOST_ENABLED", "An object that boids flee, or that lets a hunter loose"),
    "WIND": ("Wind", "FORCE_WIND", "An object that blows the boids near it along its Z axis"),
}
ROLE_ITEMS = [
    (kind, name, text, icon, index) for index, (kind, (name, icon, text)) in enumerate(ROLES.items())]


def with_properties(cls: Class) -> Class:
    """Blender wants a property as an annotation. This lets it be a value, with a real type beside it."""
    declared = {name: value for name, value in vars(cls).items()
                if isinstance(value, bpy.props._PropertyDeferred)}
    for name in declared:
        delattr(cls, name)
    cls.__annotations__ = declared
    return cls


def metres_in_a_unit(scene: bpy.types.Scene) -> float:
    return 1.0 if scene.unit_settings.system == "NONE" else float(f"{scene.unit_settings.scale_length:.6g}")


def frame_rate(scene: bpy.types.Scene) -> float:
    return float(scene.render.fps / float(f"{scene.render.fps_base:.6g}"))


def is_flock(obj: bpy.types.Object | None) -> bool:
    """Reads no property of the add-on, since that would add its settings to every object."""
    return obj is not None and "volery_flock" in obj and obj.type == "MESH"


def on_model_change(settings: "Flock", context: bpy.types.Context) -> None:
    presets.apply_model(settings, metres_in_a_unit(context.scene))


def property_of(parameter: table.Parameter) -> Any:
    follows = f" Unless it is ticked, it follows {parameter.follows}" if parameter.follows else ""
    common = {"name": parameter.label + (" a second" if parameter.unit == "degrees/time" else ""),
              "description": table.with_labels(parameter.help + follows).rstrip("."),
              "options": {"ANIMATABLE"} if parameter.flags & library.LIVE else FIXED}
    pixel = presets.PRESETS["STARLINGS"].pixel
    default: Any = parameter.default(table.MODELS[0], pixel)
    if parameter.is_vector:
        return FloatVectorProperty(default=(1, 0, 0), subtype="XYZ", **common)
    if parameter.type == library.BOOLEAN:
        return BoolProperty(default=bool(default), **common)
    if parameter.type == library.CHOICE:
        return EnumProperty(items=[(choice, choice.capitalize(), "") for choice in parameter.choices],
                            default=default or parameter.choices[0], **common,
                            **({"update": on_model_change} if parameter.key == "model" else {}))
    if parameter.type == library.INTEGER:
        most = MOST_BOIDS if parameter.key == "count" else min(int(parameter.limits[1]), LARGEST_INTEGER)
        return IntProperty(default=default or 0, min=int(parameter.limits[0]), max=most,
                           soft_max=min(int(parameter.slider[1]), 30_000), **common)
    low, high = (parameter.to_blender(limit, 1) for limit in parameter.limits)
    soft_low, soft_high = (parameter.to_blender(end, 1) * parameter.scaled(pixel, table.REFERENCE_STEP)
                           for end in parameter.slider)
    if "length" in parameter.unit:  # its scale is the scene's
        soft_low, soft_high = (0 if low >= 0 else low), high
    return FloatProperty(default=soft_low if default is None else parameter.to_blender(default, 1), min=low,
                         max=high, soft_min=soft_low, soft_max=soft_high,
                         unit=table.UNITS.get(parameter.unit, "NONE"),
                         subtype="FACTOR" if parameter.limits == (0, 1) else "NONE", **common)


def add_parameters(cls: type, overriding: bool) -> None:
    """Gives a group a property for each row of the table, and a tick box where it may be left unset."""
    for parameter in table.parameters():
        if overriding and not parameter.flags & library.PER_SPECIES:
            continue
        cls.__annotations__[parameter.name] = property_of(parameter)
        if overriding or parameter.is_optional:
            source = "the flock's" if overriding else table.with_labels(parameter.follows) or "the default"
            cls.__annotations__[f"use_{parameter.name}"] = BoolProperty(
                name=f"Set {parameter.label}", description=f"Use this value, and not {source}", options=FIXED)


@with_properties
class Role(bpy.types.PropertyGroup):
    kind: str = EnumProperty(name="Role", items=ROLE_ITEMS, options=FIXED)
    object: bpy.types.Object | None = PointerProperty(
        name="Object", type=bpy.types.Object, poll=lambda role, obj: not is_flock(obj))
    enabled: bool = BoolProperty(name="Enabled", default=True, options=FIXED,
                                 description="Whether the object takes part in the flight")
    weight: float = FloatProperty(
        name="Weight", default=1, min=-1e4, max=1e4, soft_min=0, soft_max=10,
        description="How strongly it acts. A path or a shape takes over from flocking between 0 and 1")
    radius: float = FloatProperty(
        name="Radius", default=5, min=0, max=1e9, unit="LENGTH",
        description="How far it reaches; how far boids stray from a path; how much space they leave a leader")
    deforms: bool = BoolProperty(
        name="Deforms", options=FIXED,
        description="Read its shape in every frame, as an armature or shape keys need. This is slower")
    hunts: bool = BoolProperty(
        name="Hunts", description="The predator leaves the object, and chases the nearest boid")
    species: str = StringProperty(name="Species", description="The species that it acts on; empty for all")


@with_properties
class Species(bpy.types.PropertyGroup):
    share: float = FloatProperty(name="Share", default=1, min=0, max=1e9, soft_max=10, options=FIXED,
                                 description="Its share of the boids, relative to the other species' shares")
    avoids: str = StringProperty(name="Avoids", description="Another species that this one flees")
    body: str = EnumProperty(name="Body", options=FIXED, items=[
        ("BIRD", "Bird", "The bird that comes with Volery"),
        ("FISH", "Fish", "The fish that comes with Volery"),
        ("OBJECT", "Object", "Your own model, animated by shape keys or an armature"),
        ("NONE", "None", "Draw nothing")])
    object: bpy.types.Object | None = PointerProperty(
        name="Object", type=bpy.types.Object, poll=lambda species, obj: not is_flock(obj),
        description="A mesh, or the armature or empty that the model's meshes are parented to")
    length: float = FloatProperty(name="Length", default=0.3, min=1e-6, max=1e6, unit="LENGTH", options=FIXED,
                                  description="From the nose to the tail")
    material: bpy.types.Material | None = PointerProperty(
        name="Material", type=bpy.types.Material, description="Replaces the body's own materials")
    forward: str = EnumProperty(name="Forward", options=FIXED, description="Where the model's nose points",
                                items=[(axis, axis, "") for axis in ("X", "Y", "-X", "-Y")])
    use_cycle: bool = BoolProperty(name="Set Cycle", options=FIXED,
                                   description="Use these frames, and not those of the model's keyframes")
    cycle: tuple[float, float] = FloatVectorProperty(
        name="Cycle", size=2, default=(1, 25), precision=0, step=100, options=FIXED,
        description="The frames at which one wingbeat begins and the next begins")
    sit: str = EnumProperty(name="Sitting", options=FIXED, items=[
        ("FOLD", "Fold Wings", "Sweep back whatever sticks out to the sides"),
        ("FRAME", "Frame", "Take the pose of one frame of the model's animation"),
        ("SHAPE_KEY", "Shape Key", "Turn one shape key fully on, and the others off")])
    sit_frame: int = IntProperty(name="Frame", options=FIXED, description="The frame in which the model sits")
    sit_shape_key: str = StringProperty(name="Shape Key", description="The shape key that folds the wings")


@with_properties
class Flock(bpy.types.PropertyGroup):
    roles: Any = CollectionProperty(type=Role)
    active_role: int = IntProperty(name="Active Role", options=FIXED)
    species: Any = CollectionProperty(type=Species)
    active_species: int = IntProperty(name="Active Species", options=FIXED)
    predator: Species = PointerProperty(type=Species)

    frame_start: int = IntProperty(name="Start", default=1, options=FIXED,
                                   description="The frame at which the flight begins")
    preroll: float = FloatProperty(
        name="Pre-roll", min=0, max=600, soft_max=20, unit="TIME_ABSOLUTE", options=FIXED,
        description="How long the flock has already flown at its start frame")
    substeps: int = IntProperty(
        name="Substeps", default=2, min=1, max=64, soft_max=8, options=FIXED,
        description="The steps in a frame. More fly the same kind of flight, more finely")
    beats: float = FloatProperty(name="Beats", default=5, min=0, max=60, soft_max=12, options=FIXED,
                                 description="The beats of wings or tail in a second, at top speed")
    use_home: bool = BoolProperty(name="Stay Near", default=True, options=FIXED,
                                  description="Draw boids back when they stray from the flock's origin")
    home_radius: float = FloatProperty(name="Range", default=14, min=0, max=1e9, unit="LENGTH",
                                       description="How far from the flock's origin boids roam freely")
    home_weight: float = FloatProperty(name="Pull", default=1, min=0, max=1e4, soft_max=10,
                                       description="How strongly boids beyond the range are drawn back")

    pixel: float = FloatProperty(default=0.05, options={"HIDDEN"})
    perch_gap: float = FloatProperty(options={"HIDDEN"}, description="How far above its perch a boid sits")
    baked_setup: str = StringProperty(options={"HIDDEN"}, description="The fingerprint of what was baked")
    baked_steps: int = IntProperty(options={"HIDDEN"}, description="The steps flown by the last baked frame")
    baked_hash: str = StringProperty(options={"HIDDEN"}, description="The hash of the last baked frame")
    message: str = StringProperty(name="Message", description="What the panel reports; empty if all is well",
                                  get=lambda self: "\n".join(status_of(self.id_data).problems.values()))


CLASSES = (Role, Species, Flock)


def register() -> None:
    add_parameters(Species, overriding=True)
    add_parameters(Flock, overriding=False)
    for cls in CLASSES:
        bpy.utils.register_class(cls)
    bpy.types.Object.volery = PointerProperty(type=Flock)


def unregister() -> None:
    del bpy.types.Object.volery
    for cls in reversed(CLASSES):
        bpy.utils.unregister_class(cls)
