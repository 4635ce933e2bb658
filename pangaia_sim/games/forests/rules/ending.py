"""End of the Game: what triggers it. rounds.py then plays out the round and the final growth."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import count
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import emit
from pangaia_sim.games.forests.names import HERO, NONE, SEATS, TREES, Ending, Happening, Phase
from pangaia_sim.games.forests.rules.patterns import playable
from pangaia_sim.games.forests.state import Position, Table


@kernel
def trigger_end(s: Position, cause: int) -> None:
    """Make this round the last. The first cause stands."""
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


@inline_kernel
def end_by_cards(s: Position, t: Table) -> None:
    """The last open Ritual has been taken."""
    if row_is_empty(s) and not t.solo:
        trigger_end(s, Ending.CARDS)


@inline_kernel
def end_by_trees(s: Position, t: Table) -> None:
    """A player has all ten Trees on the map, and can fulfil no Ritual."""
    for seat in range(SEATS):
        if count(s.trees[seat]) == TREES and not t.solo and playable(s, t, seat) == 0:
            trigger_end(s, Ending.TREES)


@inline_kernel
def is_out_of_rituals(s: Position, t: Table) -> bool:
    """Whether the solo player has played the last Ritual, which loses the game at once."""
    return t.solo != 0 and row_is_empty(s) and s.secret[HERO] == NONE
