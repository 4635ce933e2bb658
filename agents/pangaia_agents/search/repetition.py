"""How `net` notices that a game has stalled, and leaves the repetition.

A turn repeats an earlier one if its first position has the same features, but for the round. So
seats that only pile up what they cannot use are caught too.
"""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.chance import STEP, mix
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import address_of, array_at, call, clear, local
from pangaia_sim.core.contract import Header
from pangaia_sim.core.features import Inputs
from pangaia_sim.core.seats import TURNS_KEPT, Past


@inline_kernel
def _key(describe: int, s: Header, table: int) -> int:
    inputs, played, s.round = local(Inputs), s.round, 1
    call(describe, s, table, inputs)
    s.round = played
    amounts, key = array_at(np.int32, address_of(inputs.amount), inputs.notes), 0
    for i in range(inputs.notes):
        key = key * STEP + (np.int64(amounts[i]) << 16) + inputs.input[i]
    return np.int32(mix(key))  # type: ignore[return-value]


@kernel
def begins_turn(past: Past, describe: int, s: Header, table: int) -> bool:
    """Whether this is the seat's first decision in a round. If so, count the turns like it."""
    if s.round < max(past.round, 2):  # A new game. In its first round no turn can repeat.
        clear(past)
    if s.round < 2 or s.round == past.round:
        return False
    key, past.round, past.repeats = _key(describe, s, table), s.round, 0
    for earlier in past.turns:
        past.repeats += earlier == key
    past.turns[s.round % TURNS_KEPT] = key
    return True
