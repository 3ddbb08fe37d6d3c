"""Times fish in caves of many triangles, with meshes.c."""
from .program import FOLDER, Row, call, call_json

TRIANGLES = (100_000, 1_000_000)


def measure() -> list[Row]:
    call("cmake", "--build", FOLDER, "--target", "meshes")
    return [call_json(FOLDER / "bench/meshes", triangles) for triangles in TRIANGLES]
