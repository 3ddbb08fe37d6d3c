"""What Python adds for each world of a Batch: a step alone, and with reading and steering around it.

The same worlds, from the same snapshots, take many steps in one call, whose overhead is negligible.
"""

import time
from collections.abc import Callable

import numpy as np
import volery

WORLDS, BOIDS, STEPS, TURNS, MOST_MICROSECONDS = 64, 50, 20, 30, 10


def main() -> int:
    batch = volery.Batch((volery.World(count=BOIDS, predators_count=1, seed=seed) for seed in range(WORLDS)),
                         threads=1)
    batch.step(100)
    snapshots = [world.snapshot() for world in batch]
    forces, turns = np.zeros((WORLDS, BOIDS, 2)), np.ones((WORLDS, 1, 2))

    def interact(target: volery.Batch | volery.World, index: slice | int) -> object:
        target.add_forces(forces[index])
        target.predator_velocities = turns[index]
        target.step()
        return target.positions, target.velocities, target.predator_positions

    def microseconds(work: Callable[[], object], calls: int) -> float:
        for world, snapshot in zip(batch, snapshots):
            world.restore(snapshot)
        began = time.process_time()
        for _ in range(calls):
            work()
        return 1e6 * (time.process_time() - began) / (STEPS * WORLDS)

    ways: dict[str, Callable[[], object]] = {
        "batch.step()": batch.step,
        "the same, with forces, steering and three arrays": lambda: interact(batch, slice(None)),
        "all that in a loop over the worlds": lambda: [interact(world, i) for i, world in enumerate(batch)]}
    times = np.array([[microseconds(lambda: batch.step(STEPS), 1),
                       *(microseconds(work, STEPS) for work in ways.values())] for _ in range(TURNS)])
    added = np.median(times[:, 1:] - times[:, :1], axis=0)
    print(f"a step of {BOIDS} boids takes {np.median(times[:, 0]):.1f} us; for each world, Python adds")
    for name, overhead in zip(ways, added):
        print(f"{overhead:7.2f} us  {name}")
    return int(max(added[:2]) >= MOST_MICROSECONDS)


if __name__ == "__main__":
    raise SystemExit(main())
