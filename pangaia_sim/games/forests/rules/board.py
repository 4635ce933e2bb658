"""The small moves and questions that all the rules are made of."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, meeting
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import address_of
from pangaia_sim.core.contract import emit
from pangaia_sim.core.hooks import ask
from pangaia_sim.games.forests.hooks import Number
from pangaia_sim.games.forests.names import (
    ALL_SLOTS,
    ALL_SPACES,
    EVIL,
    HERO,
    LAKE,
    TREES,
    Happening,
)
from pangaia_sim.games.forests.state import Position, Table


@inline_kernel
def tile_spaces(tile: int) -> int:
    return 7 << (3 * tile)


@inline_kernel
def element_of(t: Table, space: int) -> int:
    return t.element[(space * 43) >> 7]  # The same as `space // 3`, up to 127.


@inline_kernel
def eight_around(t: Table, first: int, cells: int) -> int:
    """Those of eight cells from `first` that are adjacent to any of `cells`."""
    return meeting(address_of(t.near) + 8 * first, 8, cells) << first


@inline_kernel
def spaces_around(t: Table, cells: int) -> int:
    """Every Land space that is adjacent to one of these. It takes as long for many as for one."""
    found = eight_around(t, 0, cells) | eight_around(t, 8, cells) | eight_around(t, 16, cells)
    if t.tiles > 8:
        found |= eight_around(t, 24, cells) | eight_around(t, 32, cells)
        found |= eight_around(t, 40, cells)
    return found


@inline_kernel
def around(t: Table, cells: int) -> int:
    """Likewise with the Lakes."""
    return spaces_around(t, cells) | eight_around(t, LAKE, cells) | eight_around(t, LAKE + 8, cells)


@kernel
def connected(t: Table, start: int, through: int) -> int:
    """The spaces of `through` that a path within it joins to `start`, and `start` itself."""
    reached, before = start, 0
    while reached != before:
        reached, before = reached | (spaces_around(t, reached) & through), reached
    return reached


@inline_kernel
def plantable(s: Position, t: Table) -> int:
    """The spaces that may take a player's Seed."""
    return t.spaces & ~s.corrupted & (ALL_SPACES if t.plant_under_trees else ~s.forest)


@inline_kernel
def trees_left(s: Position, seat: int) -> int:
    """Trees in supply. A captive one is the player's, though it stands among the Corrupted."""
    return TREES - count(s.trees[seat] ^ s.captive)


@inline_kernel
def can_add_tree(s: Position, t: Table, seat: int) -> bool:
    limit = ask(s, t, Number.TREE_LIMIT, TREES, seat, 0, 0) if seat < s.players else TREES
    return TREES - trees_left(s, seat) < limit


@inline_kernel
def empty_slots(s: Position, seat: int) -> int:
    return ALL_SLOTS & ~s.treetops[seat]


@inline_kernel
def elements_held(s: Position, seat: int, at_least: int) -> int:
    """The set of elements of which a seat has so many Resources."""
    held = 0
    for element in range(4):
        held |= (s.resources[seat, element] >= at_least) << element
    return held


@inline_kernel
def gain(s: Position, seat: int, element: int, amount: int) -> None:
    s.resources[seat, element] += amount
    emit(s, Happening.GAINED, seat, element, amount, 0)


@inline_kernel
def put_seeds(s: Position, seat: int, space: int, amount: int) -> None:
    s.seeds[space, seat] += amount
    s.seeded[seat] |= bit(space)


@inline_kernel
def take_seeds(s: Position, seat: int, space: int, amount: int) -> None:
    s.seeds[space, seat] -= amount
    s.seeded[seat] &= ~((s.seeds[space, seat] == 0) << space)


@inline_kernel
def recall_seeds(s: Position, seat: int, space: int) -> None:
    """Return a seat's Seeds on a space to its supply."""
    s.supply[seat] += s.seeds[space, seat]
    s.seeds[space, seat] = 0
    s.seeded[seat] &= ~bit(space)


@inline_kernel
def put_tree(s: Position, t: Table, seat: int, space: int) -> None:
    s.trees[seat] |= bit(space)
    s.forest |= bit(space)
    s.beside_trees |= t.near[space]
    s.level[space] = 1


@inline_kernel
def change_sides(s: Position, space: int) -> None:
    """Make a Healthy Tree a captive, or free a captive one."""
    s.trees[HERO] ^= bit(space)
    s.trees[EVIL] ^= bit(space)
    s.captive ^= bit(space)
