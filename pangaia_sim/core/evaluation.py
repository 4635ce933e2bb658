"""What a search, or a review, asks of an evaluator.

An evaluator is an entry (memory, game, position, table, out) that fills an `Evaluation` from what
the seat to move knows. It is also asked about finished games, for which it writes no priors.
"""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.contract import MAX_ACTIONS, MAX_SEATS
from pangaia_sim.core.records import Array, Record, field


class Evaluation(Record):
    wins: Array = field(np.float32, MAX_SEATS)  # By seat: the likely share of the win,
    values: Array = field(np.float32, MAX_SEATS)  # and what the seat maximises, on a like scale.
    priors: Array = field(np.float32, MAX_ACTIONS)  # Those of the legal actions add up to 1.
