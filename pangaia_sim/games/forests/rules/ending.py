"""End of the Game: what triggers it. rounds.py then plays out the round and the final growth."""

from __future__ import annotations

from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import emit
from pangaia_sim.games.forests.names import NONE, Ending, Happening, Phase
from pangaia_sim.games.forests.state import Position


@kernel
def trigger_end(s: Position, cause: int) -> None:
    if s.ending == Ending.NONE:
        s.ending = cause
        emit(s, Happening.END_TRIGGERED, s.player, cause, 0, 0)


@kernel
def end_game(s: Position, cause: int) -> None:
    s.over, s.phase, s.ending = 1, Phase.OVER, cause
    s.truncated = cause == Ending.MAX_ROUNDS
    s.vacated = s.fallen = s.stage = s.peak = s.has_bound = 0


@inline_kernel
def row_is_empty(s: Position) -> bool:
    return max(s.open[0], s.open[1], s.open[2]) == NONE
