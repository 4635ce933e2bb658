"""Achievements: what each counts, and who is awarded it."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, has, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.games.forests.names import Achievement
from pangaia_sim.games.forests.rules.board import around, connected
from pangaia_sim.games.forests.state import Position, Table

ALONE, TIED = 3, 1  # The Life of an Achievement.


@kernel
def measure(s: Position, t: Table, seat: int, achievement: int) -> int:
    """What an Achievement counts for a seat."""
    trees = s.trees[seat]
    if achievement >= Achievement.MOST_SUN_TREES:
        return count(trees & t.lands[achievement - Achievement.MOST_SUN_TREES])
    if achievement == Achievement.MOST_TREES:
        return count(trees)
    if achievement == Achievement.MOST_RITUALS:
        return s.prayers[seat]
    if achievement == Achievement.MOST_LAKES:
        return count(around(t, trees) & t.lakes)
    found = 0
    while trees != 0:
        group = bit(lowest(trees))
        if achievement == Achievement.MOST_CONNECTED_TREES:
            group = connected(t, group, trees)
            found = max(found, count(group))
        elif achievement == Achievement.TALLEST_TREE:
            found = max(found, s.level[lowest(trees)])
        else:
            found += s.level[lowest(trees)] >= 2
        trees &= ~group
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
