"""The names that scripts use are those of tests/interface/promised.txt."""
import bpy
from program import ROOT
from shots import add_flock


def offered():
    for name in dir(bpy.ops.volery):
        yield f"blender bpy.ops.volery.{name}()"
        for argument in getattr(bpy.ops.volery, name).get_rna_type().properties.keys():
            yield f"blender bpy.ops.volery.{name}(): {argument}"
    for name in add_flock().volery.bl_rna.properties.keys():
        yield f"blender object.volery.{name}"


def test_no_promised_name_is_gone():
    lines = (ROOT / "tests/interface/promised.txt").read_text().splitlines()
    promised = {line for line in lines if line.startswith("blender ")}
    assert promised and promised <= set(offered())
