"""A dog herds sheep into a pen, as an environment in Gymnasium's conventions. Gymnasium is optional."""

from typing import Any

import numpy as np
import volery
from numpy.typing import ArrayLike, NDArray

try:
    from gymnasium import Env, spaces
except ImportError:
    Env, spaces = object, None

FIELD, SHEEP = 600, 30
PEN, PEN_RADIUS = np.array([430.0, 430.0]), 60
STEPS_PER_ACTION, MAX_ACTIONS = 4, 300
SCENE = {
    "format": 2,
    "count": SHEEP,
    "world": {"width": FIELD, "height": FIELD, "edges": "bounce"},
    "start": {"layout": "disk", "radius": 70, "x": 200, "y": 220},
    "speed": {"min": 0, "max": 1},
    "vision": {"radius": 150, "angle": 360},
    "separation": {"radius": 10},
    "alignment": {"weight": 0.2},
    "fear": {"radius": 110},
    # Without vision the dog chases nothing, and goes where it is sent.
    "predators": {"count": 1, "vision": 0, "speed": 4},
}

Observation = NDArray[np.float32]


class Herding(Env):  # type: ignore[misc]
    """The action is the dog's direction. The observation has the dog's place and then each sheep's, from the
    pen and in fields. The reward is how much nearer the sheep have come, and 1 more once all are in."""

    def __init__(self) -> None:
        self.world = volery.World(SCENE, threads=1)
        self.np_random = np.random.default_rng()
        self.distances = self.observe()[1]
        if spaces:
            self.action_space = spaces.Box(-1, 1, (2,))
            self.observation_space = spaces.Box(-1, 1, (2 * (1 + SHEEP),))

    def observe(self) -> tuple[Observation, NDArray[Any]]:
        places = np.vstack([self.world.predator_positions, self.world.positions]) - PEN
        return (places / FIELD).astype(np.float32).ravel(), np.linalg.norm(places[1:], axis=1)

    def reset(self, *, seed: int | None = None, options: object = None) -> tuple[Observation, dict[str, Any]]:
        if seed is not None:
            self.np_random = np.random.default_rng(seed)
        self.world.reset(int(self.np_random.integers(2**32)))
        observation, self.distances = self.observe()
        return observation, {}

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        self.world.predator_velocities = np.array([action], np.float64)  # the dog keeps its speed
        self.world.step(STEPS_PER_ACTION)
        before = self.distances
        observation, self.distances = self.observe()
        penned = int(np.sum(self.distances < PEN_RADIUS))
        terminated = penned == SHEEP
        truncated = not terminated and self.world.steps >= STEPS_PER_ACTION * MAX_ACTIONS
        reward = float(np.mean(before - self.distances)) / FIELD + terminated
        return observation, reward, terminated, truncated, {"penned": penned}


def shepherd(observation: Observation) -> list[float]:
    """A policy to beat: circle round the flock to the side away from the pen, and close in."""
    places = FIELD * (observation[0::2] + 1j * observation[1::2])
    centre = places[1:].mean()
    dog = places[0] - centre
    turn = np.angle(centre / dog)
    distance = 100 + 30 * min(abs(turn), 1)
    way = distance * np.exp(1j * (np.angle(dog) + np.clip(turn, -0.6, 0.6))) - dog
    way /= max(abs(way), 1)
    return [way.real, way.imag]


if __name__ == "__main__":
    environment = Herding()
    for episode in range(5):
        seen, info = environment.reset(seed=episode)
        total, ended, cut_off = 0.0, False, False
        while not (ended or cut_off):
            seen, earned, ended, cut_off, info = environment.step(shepherd(seen))
            total += earned
        print(f"{info['penned']} of {SHEEP} penned after {environment.world.steps} steps; return {total:.2f}")
