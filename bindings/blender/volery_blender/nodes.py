"""The Geometry Nodes that turn points into birds. They are saved in the file, and need no add-on."""

from collections.abc import Callable
from typing import Any

import bpy

from .library import Problem
from .points import BAKED_ID

FLAP_POSES, FOLD_POSES = 20, 4
POSES = FLAP_POSES + FOLD_POSES

Socket = Any


class Tree:
    """Builds a node group from left to right, in both Blender 3 and 4."""

    def __init__(self, name: str) -> None:
        self.group = bpy.data.node_groups.new(name, "GeometryNodeTree")
        self.columns: dict[str, int] = {}
        self.inputs = self.node("NodeGroupInput")

    def declare(self, name: str, kind: str, direction: str) -> Any:
        if hasattr(self.group, "interface"):
            return self.group.interface.new_socket(name, in_out=direction, socket_type=f"NodeSocket{kind}")
        sockets = self.group.inputs if direction == "INPUT" else self.group.outputs
        return sockets.new(f"NodeSocket{kind}", name)

    def input(self, name: str, kind: str, **settings: object) -> Socket:
        socket = self.declare(name, kind, "INPUT")
        for setting, value in settings.items():
            setattr(socket, setting, value)
        return self.inputs.outputs[name]

    def node(self, kind: str, inputs: dict[str | int, Any] | None = None, **settings: object) -> Any:
        node = self.group.nodes.new(kind)
        for setting, value in settings.items():
            setattr(node, setting, value)
        column = 0
        for key, value in (inputs or {}).items():
            sockets = [socket for socket in node.inputs if socket.enabled]
            socket = sockets[key] if isinstance(key, int) else next(s for s in sockets if s.name == key)
            if isinstance(value, bpy.types.NodeSocket):
                self.group.links.new(value, socket)
                column = max(column, self.columns[value.node.name] + 1)
            else:
                socket.default_value = value
        node.location = (220 * column, -200 * list(self.columns.values()).count(column))
        self.columns[node.name] = column
        return node

    def add(self, kind: str, inputs: dict[str | int, Any] | None = None, **settings: object) -> Socket:
        """Adds a node, and returns its first output."""
        return next(socket for socket in self.node(kind, inputs, **settings).outputs if socket.enabled)

    def math(self, operation: str, *values: Any) -> Socket:
        return self.add("ShaderNodeMath", dict(enumerate(values)), operation=operation)

    def attribute(self, name: str, kind: str = "FLOAT") -> Socket:
        return self.add("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=kind)

    def switch(self, kind: str, condition: Socket, off: Socket, on: Socket) -> Socket:
        """Only the side that is chosen is evaluated."""
        inputs: dict[str | int, Any] = {"Switch": condition, "False": off, "True": on}
        return self.add("GeometryNodeSwitch", inputs, input_type=kind)

    def keep(self, geometry: Socket, domain: str, field: Socket, value: Socket) -> Socket:
        return self.add("GeometryNodeSeparateGeometry",
                        {"Geometry": geometry, "Selection": self.math("COMPARE", field, value, 0.1)},
                        domain=domain)

    def finish(self, geometry: Socket) -> None:
        self.declare("Geometry", "Geometry", "OUTPUT")
        self.node("NodeGroupOutput", {0: geometry})


def build_points(tree: Tree) -> None:
    """The points of this frame, live or from the bake, moved along their velocities between frames."""
    live, baked = tree.input("Geometry", "Geometry"), tree.input("Baked", "Bool")
    bake = tree.input("Bake", "Collection")
    first, last = tree.input("First Frame", "Int"), tree.input("Last Frame", "Int")
    chunk_frames = tree.input("Frames a Chunk", "Int", default_value=1)
    rate = tree.input("Frame Rate", "Float")
    now = tree.node("GeometryNodeInputSceneTime").outputs["Frame"]
    frame = tree.math("MINIMUM", tree.math("MAXIMUM", tree.math("ROUND", now), first), last)

    chunks = tree.add("GeometryNodeCollectionInfo",
                      {"Collection": bake, "Separate Children": True, "Reset Children": True})
    index = tree.math("FLOOR", tree.math("DIVIDE", tree.math("SUBTRACT", frame, first), chunk_frames))
    chunk = tree.keep(chunks, "INSTANCE", tree.add("GeometryNodeInputIndex"), index)
    points = tree.add("GeometryNodeRealizeInstances", {0: chunk})
    points = tree.switch("GEOMETRY", tree.math("GREATER_THAN", chunk_frames, 1), points,
                         tree.keep(points, "POINT", tree.attribute("frame"), frame))
    points = tree.add("GeometryNodeSetID", {"Geometry": points, "ID": tree.attribute(BAKED_ID, "INT")})
    points = tree.switch("GEOMETRY", baked, live, points)

    # Outside the flight's frames the boids stand still.
    ahead = tree.math("SUBTRACT", now, tree.attribute("frame"))
    seconds = tree.math("DIVIDE", tree.math("MULTIPLY", ahead, tree.math("COMPARE", ahead, 0, 0.501)), rate)
    move = tree.add("ShaderNodeVectorMath", {0: tree.attribute("velocity", "FLOAT_VECTOR"), "Scale": seconds},
                    operation="SCALE")
    moved = tree.add("GeometryNodeSetPosition", {"Geometry": points, "Offset": move})
    tree.finish(tree.switch("GEOMETRY", tree.math("FRACT", now), points, moved))


def build_instances(tree: Tree) -> None:
    """Puts a pose on each point. The poses are the predator's, and then each species'."""
    points, poses = tree.input("Geometry", "Geometry"), tree.input("Poses", "Object")
    scale = tree.input("Scale", "Float", default_value=1, min_value=0)
    variation = tree.input("Size Variation", "Float", default_value=0.1, min_value=0, max_value=1)
    flap = tree.math("FLOOR", tree.math("MULTIPLY", tree.attribute("phase"), FLAP_POSES))
    flap = tree.math("MINIMUM", flap, FLAP_POSES - 1)
    fold = tree.math("CEIL", tree.math("MULTIPLY", tree.attribute("fold"), FOLD_POSES))
    pose = tree.switch("FLOAT", fold, flap, tree.math("ADD", fold, FLAP_POSES - 1))
    index = tree.math("MULTIPLY_ADD", tree.math("ADD", tree.attribute("species"), 1), POSES, pose)
    size = tree.add("FunctionNodeRandomValue", {"Min": tree.math("SUBTRACT", 1, variation),
                                                "Max": tree.math("ADD", 1, variation)}, data_type="FLOAT")
    meshes = tree.node("GeometryNodeObjectInfo", {"Object": poses}).outputs["Geometry"]
    tree.finish(tree.add("GeometryNodeInstanceOnPoints", {
        "Points": points, "Instance": meshes, "Pick Instance": True, "Instance Index": index,
        "Rotation": tree.attribute("rotation", "FLOAT_VECTOR"), "Scale": tree.math("MULTIPLY", size, scale)}))


def build_poses(tree: Tree) -> None:
    """A collection's meshes as instances of geometry, which a node that edits them makes them.

    With instances of objects, Cycles would take a bird for another one when its pose changes during the
    exposure, and would not blur it.
    """
    tree.input("Geometry", "Geometry")
    objects = tree.add("GeometryNodeCollectionInfo", {"Collection": tree.input("Poses", "Collection"),
                                                      "Separate Children": True, "Reset Children": True})
    tree.finish(tree.add("GeometryNodeSetMaterialIndex", {"Geometry": objects, "Selection": False}))


POINTS, INSTANCES, POSE_LIST = "Volery Points", "Volery Instances", "Volery Poses"
BUILDERS: dict[str, Callable[[Tree], None]] = {POINTS: build_points, INSTANCES: build_instances,
                                               POSE_LIST: build_poses}


class Modifier:
    """One of these groups on an object, with its inputs by name."""

    def __init__(self, obj: bpy.types.Object, modifier: bpy.types.NodesModifier) -> None:
        self.object, self.modifier = obj, modifier

    def identifier(self, name: str) -> str:
        group = self.modifier.node_group
        sockets = group.interface.items_tree if hasattr(group, "interface") else group.inputs
        if name not in sockets:
            raise Problem(
                f'The node group "{group.name}" has lost its input "{name}". Undo that, or delete the '
                "group and press Repair.")
        return str(sockets[name].identifier)

    def __getitem__(self, name: str) -> Any:
        return self.modifier.get(self.identifier(name))

    def __setitem__(self, name: str, value: object) -> None:
        if self[name] != value:
            self.modifier[self.identifier(name)] = value
            self.object.update_tag()


def find_modifier(obj: bpy.types.Object, kind: str) -> Modifier | None:
    found = (
        modifier for modifier in obj.modifiers
        if modifier.type == "NODES" and modifier.node_group and modifier.node_group.get("volery") == kind)
    return next((Modifier(obj, modifier) for modifier in found), None)


def modifier_of(obj: bpy.types.Object, kind: str) -> Modifier:
    modifier = find_modifier(obj, kind)
    if not modifier:
        raise Problem(f'The modifier "{kind}" was removed. Undo that, or press Repair.')
    return modifier


def add_modifier(obj: bpy.types.Object, kind: str) -> Modifier:
    group = next((group for group in bpy.data.node_groups if group.get("volery") == kind), None)
    if not group:
        tree = Tree(kind)
        BUILDERS[kind](tree)
        group = tree.group
        group["volery"] = kind
    modifier = obj.modifiers.new(kind, "NODES")
    modifier.node_group = group
    return Modifier(obj, modifier)


def hidden_object(name: str, mesh: bpy.types.Mesh, collection: bpy.types.Collection) -> None:
    """Adds a mesh to a collection that only nodes read. They list its objects in the order of their names."""
    mesh.name = f".volery {name} {len(collection.objects):06d}"
    collection.objects.link(bpy.data.objects.new(mesh.name, mesh))


def unlink_hidden(scene: bpy.types.Scene) -> None:
    """Appending or pasting a flock puts its poses and its bake into the scene, where they would be drawn."""
    for collection in (scene.collection, *scene.collection.children_recursive):
        if not collection.library and not collection.name.startswith(".volery "):
            for members in (collection.objects, collection.children):
                for member in [member for member in members if member.name.startswith(".volery ")]:
                    members.unlink(member)


def remove_collection(collection: bpy.types.Collection | None) -> None:
    """Removes such a collection and its meshes, unless another flock still uses it."""
    if collection and collection.users == 0 and not collection.library:
        objects = list(collection.objects)
        bpy.data.batch_remove([collection, *objects, *(obj.data for obj in objects)])
