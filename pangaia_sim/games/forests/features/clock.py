"""How near the end is, by whichever of the setup's triggers will come first."""

from __future__ import annotations

from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.games.forests.names import CHOOSING_TREES, PEAK, STAR, TRAIL, TREES, Ending, Stage
from pangaia_sim.games.forests.rules.ending import cards_in_row, is_stuck, limit_reached
from pangaia_sim.games.forests.rules.patterns import ritual_life
from pangaia_sim.games.forests.state import NEVER, Position, Table


@inline_kernel
def _next_to_pray(s: Position) -> int:
    """The seat whose Spirit Action comes next. It is `players` for seat 0 of the next round."""
    return s.players if s.round == 0 else s.player + (s.stage > Stage.SPIRIT)


@kernel
def _is_due(s: Position, t: Table) -> bool:
    """Whether a house rule will make this round the last, as things stand."""
    if s.round == 0:
        return False
    due = s.round >= t.end_round or limit_reached(s, t) != Ending.NONE
    for seat in range(s.players if t.end_trees < TREES else 0):
        due |= is_stuck(s, t, seat)
    return due


@inline_kernel
def is_ending(s: Position, t: Table) -> bool:
    """Whether the end has been triggered, or is about to be."""
    return s.ending != Ending.NONE or (t.ends_early != 0 and _is_due(s, t))


@inline_kernel
def is_last_turn(s: Position, t: Table) -> bool:
    return is_ending(s, t) | (s.round >= t.max_rounds)


@inline_kernel
def rounds_left(s: Position, t: Table) -> int:
    """The most that can follow this one."""
    return min(t.max_rounds, t.end_round) - s.round


@kernel
def _prayers_to_a_limit(s: Position, t: Table) -> int:
    """The Rituals until a seat has played or won enough, if all pray in turn for the usual Life."""
    three = ritual_life(t, TRAIL, 3) + ritual_life(t, STAR, 3) + ritual_life(t, PEAK, 2)
    first, fewest = _next_to_pray(s), NEVER
    for seat in range(s.players):
        needed = min(t.end_rituals - s.prayers[seat], -(3 * (s.life[seat] - t.end_life) // three))
        needed -= seat == s.player and s.phase in CHOOSING_TREES
        wait = (seat - first) % s.players
        fewest = min(fewest, (needed - 1) * s.players + wait + 1 if needed > 0 else 0)
    return fewest


@inline_kernel
def cards_left(s: Position, t: Table) -> int:
    """The Rituals that can be played until one of them triggers the end."""
    left = max(s.deck + cards_in_row(s) - t.end_cards, 0)
    return min(left, _prayers_to_a_limit(s, t)) if t.ends_early else left


@inline_kernel
def prayers_left(s: Position, t: Table) -> int:
    """`cards_left`, but no more than the Spirit Actions up to the end of the setup's last round."""
    turns = (t.end_round - s.round + 1) * s.players - _next_to_pray(s)
    return min(cards_left(s, t), turns)
