"""Times a fit of six parameters to 100 animals in 300 frames, beside flights that measure nothing."""
import pathlib
import tempfile
import time

from .program import VOLERY, Row, call, call_json

ANIMALS, FRAMES, THREADS, BARE_FLIGHTS = 100, 300, 2, 200
FREE = ("speed.max=2:4", "vision.radius=30:80", "separation.weight=0.5:3", "alignment.weight=0.3:2.5",
        "cohesion.weight=0.3:2.5", "steering.wander=1:9")


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder, flock = pathlib.Path(name), ("flocking", "--count", ANIMALS, "--steps", FRAMES - 1)
        call(VOLERY, "run", *flock, "--warmup", 300, "--tracks", folder / "tracks.csv")
        began = time.monotonic()
        fit = call_json(VOLERY, "fit", folder / "tracks.csv", "--frames", "300-", "--scene", "flocking",
                        *(f"--free={text}" for text in FREE), "--threads", THREADS, "-o", folder / "fit",
                        "--json")
        fitted = time.monotonic()
        call(VOLERY, "sweep", *flock, "--warmup", 0, "--every", FRAMES, "--repeats", BARE_FLIGHTS,
             "--threads", THREADS, "-o", folder / "sweep")
        bare = (time.monotonic() - fitted) / BARE_FLIGHTS
    return [{"name": "fit", "flights": fit["flights"], "frames": fit["frames"], "seconds": fitted - began,
             "time_ratio": (fitted - began) / fit["flights"] / bare}]
