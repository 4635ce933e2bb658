"""The agent that pyproject.toml registers as `first`."""

import numpy as np

import pangaia_sim as ps


def first(state: ps.State, rng: np.random.Generator, last: bool = False) -> int:
    """Play the first legal action. A function's further arguments are its options."""
    return state.legal_actions()[-1 if last else 0]
