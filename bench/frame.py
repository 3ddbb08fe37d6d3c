"""What a game does in a frame besides the step: instances, snapshots and finding boids by id."""
from .builds import THIS, settings
from .program import Row, call_json, standard_scene

SMALL_FLOCK, LEVEL = 500, 5876


def measure(count: int) -> list[Row]:
    def row(name: str, boids: int, balls: int = 0, wasm: bool = False) -> Row:
        command = [*THIS.driver("frame", wasm), balls, "moving" if "moves" in name else "still"]
        edges = ["world.edges", "bounce"] if balls else []
        return {"name": name, "count": boids,
                **call_json(*command, *settings(standard_scene(boids)), *edges)}

    return [row("standard", count), row("standard", count, wasm=True),
            row("standard", SMALL_FLOCK), row(f"{LEVEL:,} balls", SMALL_FLOCK, balls=LEVEL),
            row(f"{LEVEL:,} balls; one moves", SMALL_FLOCK, balls=LEVEL)]
