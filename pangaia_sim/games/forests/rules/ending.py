"""End of the Game: what triggers it. rounds.py then plays out the round and the final growth."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import count
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import emit
from pangaia_sim.core.hooks import happen
from pangaia_sim.games.forests.hooks import Moment
from pangaia_sim.games.forests.names import HERO, NONE, SEATS, Ending, Happening, Phase
from pangaia_sim.games.forests.rules.patterns import playable
from pangaia_sim.games.forests.state import Position, Table


@kernel
def trigger_end(s: Position, t: Table, cause: int) -> None:
    """Make this round the last. The first cause stands."""
    if s.ending == Ending.NONE:
        s.ending = cause
        emit(s, Happening.END_TRIGGERED, s.player, cause, 0, 0)
        happen(s, t, Moment.LAST_ROUND, s.player, 0, 0, 0)


@kernel
def end_game(s: Position, cause: int) -> None:
    s.over, s.phase, s.ending = 1, Phase.OVER, cause
    s.truncated = cause == Ending.MAX_ROUNDS
    s.vacated = s.fallen = s.stage = s.peak = s.has_bound = 0


@inline_kernel
def row_is_empty(s: Position) -> bool:
    return max(s.open[0], s.open[1], s.open[2]) == NONE


@inline_kernel
def cards_in_row(s: Position) -> int:
    return (s.open[0] != NONE) + (s.open[1] != NONE) + (s.open[2] != NONE)


@inline_kernel
def end_by_cards(s: Position, t: Table) -> None:
    """The last open Ritual has been taken, or by a house rule all but one or two."""
    if cards_in_row(s) <= t.end_cards and not t.solo:
        trigger_end(s, t, Ending.CARDS)


@inline_kernel
def is_stuck(s: Position, t: Table, seat: int) -> bool:
    """Whether a player has ten Trees on the map, or a house rule's, and can fulfil no Ritual."""
    return count(s.trees[seat]) >= t.end_trees and playable(s, t, seat) == 0


@kernel
def limit_reached(s: Position, t: Table) -> int:
    """The house rules' ending that holds now, if any. That by the round waits for its last seat."""
    prayers = life = 0
    for seat in range(s.players):
        prayers, life = max(prayers, s.prayers[seat]), max(life, s.life[seat])
    if prayers >= t.end_rituals:
        return Ending.RITUALS_PLAYED
    if life >= t.end_life:
        return Ending.LIFE
    if s.round >= t.end_round and s.player + 1 == s.players:
        return Ending.ROUND
    return Ending.NONE


@kernel
def end_by_trees(s: Position, t: Table) -> None:
    for seat in range(SEATS):
        if is_stuck(s, t, seat):
            trigger_end(s, t, Ending.TREES)


@inline_kernel
def end_after_turn(s: Position, t: Table) -> None:
    most = 0
    for seat in range(SEATS):
        most = max(most, count(s.trees[seat]))
    if most >= t.end_trees:
        end_by_trees(s, t)
    if t.ends_early and limit_reached(s, t) != Ending.NONE:
        trigger_end(s, t, limit_reached(s, t))


@inline_kernel
def is_out_of_rituals(s: Position, t: Table) -> bool:
    """Whether the solo player has played the last Ritual, which loses the game at once."""
    return t.solo != 0 and row_is_empty(s) and s.secret[HERO] == NONE
