"""Achievements, scores and the winner."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, but_lowest, count, has, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import Outcome
from pangaia_sim.games.forests.names import HERO, Achievement, Ending
from pangaia_sim.games.forests.rules.board import around, connected, empty_slots
from pangaia_sim.games.forests.rules.patterns import best_score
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


@inline_kernel
def slot_points(s: Position, t: Table, seat: int) -> int:
    return t.slot_life[empty_slots(s, seat)]


@kernel
def outcome(s: Position, t: Table, out: Outcome) -> None:
    for seat in range(s.players):
        out.scores[seat] = s.life[seat] + slot_points(s, t, seat)
    achievements = s.achievements
    while achievements != 0:
        seats = leaders(s, t, lowest(achievements))
        achievements = but_lowest(achievements)
        for seat in range(s.players):
            out.scores[seat] += award(seats, seat)
    if not s.over:
        return
    winners = best = 0
    for seat in range(s.players):
        secret = best_score(s, t, seat, s.secret[seat])
        out.scores[seat] += secret
        rank = 64 * out.scores[seat] + secret  # No Ritual scores 64.
        if rank >= best:
            winners, best = bit(seat) | (winners if rank == best else 0), rank
    if t.solo:
        out.wins[HERO] = s.ending == Ending.HEALED
    else:
        for seat in range(s.players):
            out.wins[seat] = has(winners, seat) / count(winners)
