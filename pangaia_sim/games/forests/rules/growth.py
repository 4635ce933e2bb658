"""The Rules of Growth."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, but_lowest, count, has, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.games.forests.names import SEATS, Phase
from pangaia_sim.games.forests.rules.board import (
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


@kernel
def price_of_growth(s: Position, t: Table, seat: int, space: int) -> int:
    """The Life that a seat with a Seed on a space must pay to grow there."""
    # Seeds count first and support second, so one number ranks the rivals.
    strongest = 0
    for rival in range(SEATS):
        claim = 8 * s.seeds[space, rival] + support(s, t, rival, space)
        strongest = max(strongest, 0 if rival == seat else claim)
    short = (strongest >> 3) - s.seeds[space, seat]
    return 0 if short < 0 else short + (support(s, t, seat, space) <= strongest & 7)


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
    disputes = spaces & contested(s, seat)
    while disputes != 0:
        space = lowest(disputes)
        disputes = but_lowest(disputes)
        spaces &= ~((price_of_growth(s, t, seat, space) > life) << space)
    return spaces


@inline_kernel
def grow_tree(s: Position, t: Table, seat: int, space: int) -> None:
    """Place a Tree, and send every player's Seeds there home. Seeds of Evil stay for now."""
    put_tree(s, t, seat, space)
    sowers = 0
    for other in range(SEATS):
        sowers |= has(s.seeded[other], space) << other
    sowers &= bit(s.players) - 1
    while sowers != 0:
        sower = lowest(sowers)
        sowers = but_lowest(sowers)
        recall_seeds(s, sower, space)
        if s.phase != Phase.FINAL_GROWTH:
            gain(s, sower, element_of(t, space), 1)


@inline_kernel
def grow(s: Position, t: Table, space: int) -> None:
    """Grow one of the mover's Seeds, as part of the phase's simultaneous growth."""
    if has(contested(s, s.player), space):
        s.life[s.player] -= price_of_growth(s, t, s.player, space)
    grow_tree(s, t, s.player, space)
    s.fresh |= bit(space)
