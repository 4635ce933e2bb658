"""An agent as a network, which gets all its pending decisions at once. From the repository's root:

pangaia simulate gods -a agents.examples.network.Linear:seed=3 -a random
"""

import numpy as np
from numpy.typing import NDArray


class Linear:
    """One untrained layer. Put your model's forward pass in its place."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed
        self.layer = np.zeros((0, 0))

    def act_batch(self, observations: NDArray[np.float32], masks: NDArray[np.int8]) -> NDArray:
        shape = (observations.shape[1], masks.shape[1])
        if self.layer.shape != shape:
            self.layer = np.random.default_rng(self.seed).normal(size=shape)
        return np.where(masks, observations @ self.layer, -np.inf).argmax(axis=1)
