"""An agent as a function. From the repository's root:

pangaia simulate gods -a agents.examples.greedy.greedy -a random
"""

import numpy as np

import pangaia_sim as ps


def greedy(state: ps.State, rng: np.random.Generator) -> int:
    """Play the action that leaves the highest score. The state is the agent's own to change."""

    def score_after(action: int) -> int:
        future = state.copy()
        future.apply(action)
        return future.scores()[state.player]

    return max(rng.permutation(state.legal_actions()).tolist(), key=score_after)
