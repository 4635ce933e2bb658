"""How a campaign ends, and its score."""

from __future__ import annotations

from enum import IntEnum

from pangaia_sim.core.contract import Outcome
from pangaia_sim.core.hooks import NOBODY, ask, house_of, housed
from pangaia_sim.core.jit import inline_kernel, kernel
from pangaia_sim.games.sprout.hooks import Number
from pangaia_sim.games.sprout.state import Position, Table


class Ending(IntEnum):
    WON = 0
    TOO_FEW_WINS = 1
    PERISHED = 2
    HOUSE_RULE = 3


@inline_kernel
def has_won(s: Position, t: Table) -> bool:
    return s.perished == 0 and s.won >= ask(s, t, Number.WINS_NEEDED, t.wins_needed, NOBODY, 0, 0)


@inline_kernel
def ending_of(s: Position, t: Table) -> int:
    if s.perished != 0:
        return Ending.PERISHED
    if housed(t) and house_of(s, t).ended:
        return Ending.HOUSE_RULE
    return Ending.WON if has_won(s, t) else Ending.TOO_FEW_WINS


@kernel
def outcome(s: Position, t: Table, out: Outcome) -> None:
    won = s.over != 0 and has_won(s, t)
    for seat in range(s.players):
        out.scores[seat], out.wins[seat] = s.won, won
