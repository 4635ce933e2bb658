"""Grow Seeds: the Rules of Growth, growing against the odds, and the Resources gained."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, each, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import allow, allow_all
from pangaia_sim.core.hooks import ask, changes, happen, use
from pangaia_sim.games.forests.hooks import Moment, Number
from pangaia_sim.games.forests.names import SEATS, TREES, Act, Phase
from pangaia_sim.games.forests.rules.board import (
    can_add_tree,
    element_of,
    gain,
    put_tree,
    recall_seeds,
    trees_left,
)
from pangaia_sim.games.forests.state import Position, Table


@inline_kernel
def support(s: Position, t: Table, seat: int, space: int) -> int:
    """The Trees, and the Spirit, that count for a seat in a tie on a space."""
    return count(t.near[space] & ((s.trees[seat] & ~s.fresh) | s.spirits[seat]))


@inline_kernel
def is_favourable_tie(s: Position, t: Table, seat: int, space: int, seeds: int) -> bool:
    """Whether a seat has more support on a space than each rival with so many Seeds there."""
    own = support(s, t, seat, space)
    for rival in range(SEATS):
        if rival != seat and s.seeds[space, rival] == seeds and support(s, t, rival, space) >= own:
            return False
    return True


@kernel
def price_of_growth(s: Position, t: Table, seat: int, space: int) -> int:
    """The Life that a seat with a Seed on a space must pay to grow there.

    It is 1 for each Seed that the seat is short of a majority or a favourable tie.
    """
    most = 0
    for rival in range(SEATS):
        most = max(most, 0 if rival == seat else s.seeds[space, rival])
    short = most - s.seeds[space, seat]
    if short < 0:
        return 0
    return short if is_favourable_tie(s, t, seat, space, most) else short + 1


@inline_kernel
def contested(s: Position, seat: int) -> int:
    """The spaces with a Seed of any other seat's."""
    spaces = 0
    for rival in range(SEATS):
        spaces |= 0 if rival == seat else s.seeded[rival]
    return spaces


@inline_kernel
def growable(s: Position, t: Table, seat: int, ripe: int, life: int) -> int:
    """The spaces of `ripe` on which a seat can grow for so much Life."""
    spaces = ripe & s.seeded[seat] & ~s.forest if trees_left(s, seat) > 0 else 0
    for space in each(spaces & contested(s, seat)):
        if price_of_growth(s, t, seat, space) > life:
            spaces &= ~bit(space)
    return spaces


@kernel
def growable_in_house(s: Position, t: Table, life: int) -> int:
    """`growable` for the mover, where house rules can put a price on any space."""
    seat, spaces = s.player, 0
    if can_add_tree(s, t, seat):
        for space in each(s.ripe & s.seeded[seat] & ~s.forest):
            usual = price_of_growth(s, t, seat, space)
            spaces |= (ask(s, t, Number.GROWTH_PRICE, usual, seat, space, 0) <= life) << space
    return spaces


@inline_kernel
def offer_growth(s: Position, t: Table, life: int) -> None:
    """Only Seeds of earlier turns grow, and none has to."""
    if changes(t, Number.GROWTH_PRICE) or changes(t, Number.TREE_LIMIT):
        allow_all(s, Act.GROW, growable_in_house(s, t, life))
    else:
        allow_all(s, Act.GROW, growable(s, t, s.player, s.ripe, life))
    allow(s, Act.DONE)


@inline_kernel
def harvest(s: Position, t: Table, seat: int, space: int) -> None:
    """Take back a seat's Seeds from under a new Tree, for 1 Resource but in the final growth."""
    recall_seeds(s, seat, space)
    if s.phase != Phase.FINAL_GROWTH:
        gain(s, seat, element_of(t, space), use(s, t, Number.HARVEST, 1, seat, space, 0))


@kernel
def grow_tree(s: Position, t: Table, seat: int, space: int) -> None:
    """Place a Tree, and let every player with Seeds there harvest. Seeds of Evil stay for now."""
    put_tree(s, t, seat, space)
    for sower in range(s.players):
        if has(s.seeded[sower], space):
            harvest(s, t, sower, space)
    happen(s, t, Moment.GROWTH, seat, space, 0, 0)


@inline_kernel
def grow(s: Position, t: Table, space: int) -> None:
    """Grow one of the mover's Seeds, as part of the phase's simultaneous growth."""
    seat = s.player
    use(s, t, Number.TREE_LIMIT, TREES, seat, 0, 0)
    if has(contested(s, seat), space) or changes(t, Number.GROWTH_PRICE):
        usual = price_of_growth(s, t, seat, space)
        s.life[seat] -= use(s, t, Number.GROWTH_PRICE, usual, seat, space, 0)
        grow_tree(s, t, seat, space)
    else:  # With no rival's Seed on its space, a Seed always grows.
        put_tree(s, t, seat, space)
        harvest(s, t, seat, space)
        happen(s, t, Moment.GROWTH, seat, space, 0, 0)
    s.fresh |= bit(space)
