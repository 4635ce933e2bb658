"""What a search, or a review, asks of an evaluator.

An evaluator is an entry (memory, game, position, table, out) that fills an `Evaluation` from what
the seat to move knows. It is also asked about finished games, for which it writes no priors.
"""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.bits import each
from pangaia_sim.core.compiled.jit import inline_kernel
from pangaia_sim.core.contract import MAX_ACTIONS, MAX_SEATS, Header
from pangaia_sim.core.engine import Calls
from pangaia_sim.core.records import Array, Record, field


class Evaluation(Record):
    wins: Array = field(np.float32, MAX_SEATS)  # By seat: the likely share of the win,
    values: Array = field(np.float32, MAX_SEATS)  # and what the seat maximises, on a like scale.
    leads: Array = field(np.float32, MAX_SEATS)  # The likely final lead, if it has a view of that.
    # How far off the mover's chance is likely to be, where 1 is usual; 0 if it has no view of that.
    doubt: float = field(np.float32)
    priors: Array = field(np.float32, MAX_ACTIONS)  # Those of the legal actions add up to 1.


@inline_kernel
def sampled(game: Calls, s: Header, priors: Array, ticket: float) -> int:
    """The legal action on whose share of the priors a ticket from 0 to 1 falls."""
    action = 0
    for part in range(game.words):
        for member in each(s.legal[part]):
            if ticket >= 0:
                action = 64 * part + member
                ticket -= priors[action]
    return action
