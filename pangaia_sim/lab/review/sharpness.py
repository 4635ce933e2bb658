"""The mean of a network's forecasts is too cautious. A power of each mends that."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.game import Game

# By game and players, from `python experiments/calibration.py --fit GAME --games 1500`.
FITTED = {
    "forests": {1: 1.31, 2: 1.31, 3: 1.17, 4: 1.25},
    "gods": {2: 1.03, 3: 1.06, 4: 1.20},
    "sprout": {1: 1.45, 2: 1.41, 3: 1.23, 4: 1.28, 5: 1.36, 6: 1.17},
}


def sharpness_of(game: Game) -> float:
    return FITTED.get(game.name, {}).get(game.players, 1.0)


def sharpened(chances: NDArray[np.float64], power: float, party: bool) -> NDArray[np.float64]:
    """The seats are the last axis. A result that is settled stays as it is."""
    raised = chances**power
    return raised / (raised + (1 - chances) ** power if party else raised.sum(-1, keepdims=True))
