"""Evolving: the penalty for suits not achieved, the heir's stats, and perishing."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, each, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import allow, allow_all, emit
from pangaia_sim.core.hooks import ask, changes, happen, housed, use
from pangaia_sim.games.sprout.hooks import Moment, Number
from pangaia_sim.games.sprout.rules.cards import (
    ALL_CARDS,
    MAX_STAT,
    SUITS,
    suit_of,
)
from pangaia_sim.games.sprout.rules.challenges import draw_resource
from pangaia_sim.games.sprout.rules.characters import ALL_FOUR, build_piles
from pangaia_sim.games.sprout.state import (
    Action,
    Happening,
    Position,
    Table,
)


@inline_kernel
def is_spent(s: Position, t: Table, seat: int) -> bool:
    """Assumed: a plant that has run out of cards cannot live on."""
    return (s.piles[seat] == 0) | (count(s.resources[seat]) < t.evolve_below)


@inline_kernel
def must_evolve(s: Position, t: Table, seat: int) -> bool:
    must = is_spent(s, t, seat)
    if housed(t):  # Whatever they say, a host needs two cards to deal.
        must = ask(s, t, Number.MUST_EVOLVE, int(must), seat, 0, 0) != 0
        must |= count(s.resources[seat]) < 2
    return must


@inline_kernel
def offer_evolving(s: Position, t: Table) -> None:
    allow(s, Action.EVOLVE)
    allow_all(s, Action.LIVE_ON, not must_evolve(s, t, s.player))


@inline_kernel
def draw_penalties(s: Position, t: Table, seat: int) -> None:
    """Each suit not achieved costs the heir 1 in the suit of a resource card, or else its own."""
    for missing in each(ALL_FOUR & ~s.achieved[seat]):
        for _ in range(use(s, t, Number.PENALTIES, 1, seat, missing, 0)):
            if s.resources[seat] != 0:
                card = draw_resource(s, seat)
                emit(s, Happening.PENALTY, seat, card, 0, 0)
                s.memory[seat, suit_of(card)] -= 1
            else:
                emit(s, Happening.WEAKENED, seat, missing, 0, 0)
                s.memory[seat, missing] -= 1


@kernel
def evolve(s: Position, t: Table, seat: int) -> bool:
    """Give the heir the plant's stats plus its memory. False if one is 0: the species perishes."""
    if changes(t, Number.MUST_EVOLVE):
        use(s, t, Number.MUST_EVOLVE, int(is_spent(s, t, seat)), seat, 0, 0)
    draw_penalties(s, t, seat)
    withered = 0
    stat_bytes = 0
    for suit in range(SUITS):
        stat = min(max(s.stats[seat, suit] + s.memory[seat, suit], 0), MAX_STAT)
        stat = use(s, t, Number.HEIR_STAT, stat, seat, suit, 0)
        s.stats[seat, suit] = stat
        s.memory[seat, suit] = 0
        withered |= (stat == 0) << suit
        stat_bytes |= stat << 8 * suit
    s.achieved[seat] = 0
    if withered != 0:
        s.perished = bit(seat)
        s.piles[seat], s.resources[seat], s.discards[seat] = 0, 0, ALL_CARDS
        emit(s, Happening.PERISHED, seat, lowest(withered), 0, 0)
        return False
    s.generation[seat] += 1
    build_piles(s, seat)
    emit(s, Happening.EVOLVED, seat, s.generation[seat], stat_bytes, 0)
    happen(s, t, Moment.EVOLVE, seat, 0, 0, 0)
    return True
