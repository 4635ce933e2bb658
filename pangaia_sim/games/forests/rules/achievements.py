"""Achievements: what each counts, and who is awarded it."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, each, has, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.games.forests.names import Achievement
from pangaia_sim.games.forests.rules.board import around, connected
from pangaia_sim.games.forests.state import Position, Table

ALONE, TIED = 3, 1  # The Life of an Achievement.


@inline_kernel
def largest_grove(t: Table, trees: int) -> int:
    """The most of some Trees that are connected."""
    most = 0
    while trees != 0:
        grove = connected(t, bit(lowest(trees)), trees)
        most, trees = max(most, count(grove)), trees & ~grove
    return most


@kernel
def measure(s: Position, t: Table, seat: int, achievement: int) -> int:
    """What an Achievement counts for a seat."""
    trees, found = s.trees[seat], 0
    if achievement == Achievement.TALLEST_TREE:
        for space in each(trees):
            found = max(found, s.level[space])
    elif achievement == Achievement.MOST_TALL_TREES:
        for space in each(trees):
            found += s.level[space] >= 2
    elif achievement == Achievement.MOST_TREES:
        found = count(trees)
    elif achievement == Achievement.MOST_CONNECTED_TREES:
        found = largest_grove(t, trees)
    elif achievement == Achievement.MOST_RITUALS:
        found = s.prayers[seat]
    elif achievement == Achievement.MOST_LAKES:
        found = count(around(t, trees) & t.lakes)
    else:  # Most Trees on the Lands of one element.
        found = count(trees & t.lands[achievement - Achievement.MOST_SUN_TREES])
    return found


@kernel
def leaders(s: Position, t: Table, achievement: int) -> int:
    """The seats that would be awarded an Achievement now."""
    seats, most = 0, 1
    for seat in range(s.players):
        amount = measure(s, t, seat, achievement)
        if amount >= most:
            seats, most = bit(seat) | (seats if amount == most else 0), amount
    return seats


@inline_kernel
def award(seats: int, seat: int) -> int:
    return has(seats, seat) * (ALONE if count(seats) == 1 else TIED)
