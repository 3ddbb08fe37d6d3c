"""The boids of a frame as arrays, and as the vertices and attributes of a mesh."""

from array import array
from dataclasses import dataclass
from typing import Any

import bpy

ATTRIBUTES = {"position": "FLOAT_VECTOR", "velocity": "FLOAT_VECTOR", "rotation": "FLOAT_VECTOR",
              "phase": "FLOAT", "fold": "FLOAT", "id": "INT", "species": "INT", "behavior": "INT",
              "frame": "INT"}
ZEROS: dict[str, "array[Any]"] = {"FLOAT_VECTOR": array("f", [0, 0, 0]), "FLOAT": array("f", [0]),
                                  "INT": array("i", [0])}
BYTES_A_POINT = 4 * sum(len(ZEROS[kind]) for kind in ATTRIBUTES.values())

# Realizing instances renumbers `id`, so a bake keeps it under this name.
BAKED_ID = "boid"


@dataclass
class Points:
    columns: dict[str, "array[Any]"]

    @staticmethod
    def blank(count: int, frame: int) -> "Points":
        zeros = {name: ZEROS[kind] * count for name, kind in ATTRIBUTES.items() if name != "frame"}
        return Points({**zeros, "frame": array("i", [frame]) * count})

    def __len__(self) -> int:
        return len(self.columns["id"])

    def extend(self, other: "Points") -> None:
        for name, column in self.columns.items():
            column.extend(other.columns[name])

    def write(self, mesh: bpy.types.Mesh, id_name: str = "id") -> None:
        if len(mesh.vertices) != len(self) or mesh.edges:
            mesh.clear_geometry()
            mesh.vertices.add(len(self))
        for name, kind in ATTRIBUTES.items() if len(self) else ():
            stored_name = id_name if name == "id" else name
            attribute = mesh.attributes.get(stored_name)
            if name == "position" and not attribute:  # before Blender 3.5
                mesh.vertices.foreach_set("co", self.columns[name])
                continue
            if attribute and (attribute.data_type, attribute.domain) != (kind, "POINT"):
                mesh.attributes.remove(attribute)
                attribute = None
            attribute = attribute or mesh.attributes.new(stored_name, kind, "POINT")
            attribute.data.foreach_set("vector" if kind == "FLOAT_VECTOR" else "value", self.columns[name])
        mesh.update()
