"""How a campaign ends, and its score."""

from __future__ import annotations

from enum import IntEnum

from pangaia_sim.core.contract import Outcome
from pangaia_sim.core.jit import inline_kernel, kernel
from pangaia_sim.games.sprout.state import Position, Table


class Ending(IntEnum):
    WON = 0
    TOO_FEW_WINS = 1
    PERISHED = 2


@inline_kernel
def ending_of(s: Position, t: Table) -> int:
    if s.perished != 0:
        return Ending.PERISHED
    return Ending.WON if s.won >= t.wins_needed else Ending.TOO_FEW_WINS


@kernel
def outcome(s: Position, t: Table, out: Outcome) -> None:
    won = s.over != 0 and ending_of(s, t) == Ending.WON
    for seat in range(s.players):
        out.scores[seat], out.wins[seat] = s.won, won
