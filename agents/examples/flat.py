"""An agent as a class, whose arguments are its options. From the repository's root:

pangaia simulate gods -a agents.examples.flat.FlatMonteCarlo:playouts=20 -a random --games 20
"""

import numpy as np

import pangaia_sim as ps


class FlatMonteCarlo:
    """Plays the action after which random play wins most often."""

    def __init__(self, playouts: int = 50) -> None:
        self.playouts = playouts

    def act(self, state: ps.State, rng: np.random.Generator) -> int:
        def win_rate(action: int) -> float:
            future = state.copy()
            future.apply(action)
            wins, _ = state.game.rollouts(future, self.playouts, seed=int(rng.integers(2**62)))
            return wins[:, state.player].mean()

        return max(state.legal_actions(), key=win_rate)
