"""Builds the Blender add-on, and times it in headless Blender."""
import json

from .program import CORES, FOLDER, ROOT, Row, call


def measure(count: int) -> list[Row]:
    call("cmake", FOLDER, "-DVOLERY_BLENDER=ON")
    call("cmake", "--build", FOLDER, "--parallel", CORES, "--target", "volery_blender")
    printed = call("blender", "-b", "--factory-startup", "--python-exit-code", 1, "--python",
                   ROOT / "bench/blender_frame.py", "--", FOLDER / "volery-blender.zip", "--count", count)
    return [json.loads(line) for line in printed.splitlines() if line.startswith("{")]
