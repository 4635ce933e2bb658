"""A network that remembers and samples, and still repeats itself. From the repository's root:

pangaia simulate gods -a agents.examples.recurrent.Recurrent -a random
"""

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.agents import Context

UNITS = 8


class Recurrent:
    """One untrained recurrent layer. Put your model's forward pass in its place."""

    def __init__(self) -> None:
        self.memory: dict[tuple[int, int], NDArray[np.float64]] = {}

    def act_batch(self, observations: NDArray, masks: NDArray, context: Context) -> NDArray:
        rng = np.random.default_rng(0)
        inward = rng.normal(0, 0.1, (observations.shape[1], UNITS))
        outward = rng.normal(0, 1, (UNITS, masks.shape[1]))
        places = list(zip(context.games.tolist(), context.seats.tolist(), strict=True))
        known = zip(places, context.starts, strict=True)
        before = np.array([np.zeros(UNITS) if start else self.memory[at] for at, start in known])
        units = np.tanh(observations @ inward + before)
        self.memory.update(zip(places, units, strict=True))
        noise = [np.random.default_rng(key).gumbel(size=masks.shape[1]) for key in context.keys]
        return np.where(masks, units @ outward + noise, -np.inf).argmax(axis=1)

    def __getstate__(self) -> dict:
        return {"memory": {}}  # So that a study does not take its memory for another version.
