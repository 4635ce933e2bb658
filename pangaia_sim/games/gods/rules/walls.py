"""Walls: building them and breaking them."""

from __future__ import annotations

from pangaia_sim.core.jit import inline_kernel
from pangaia_sim.games.gods.rules.board import NEIGHBOUR, ONLY, WALL_SITES, WORDS, when
from pangaia_sim.games.gods.rules.territory import fill
from pangaia_sim.games.gods.state import FREE, WALLED, Position, Table


@inline_kernel
def wall_sites(s: Position, t: Table, seat: int, word: int) -> int:
    """One word of the set of spaces on which the seat to move may build."""
    may_build = (s.walls < t.walls_per_turn) & (s.resources[seat] >= t.wall_cost)
    return when(may_build, WALL_SITES[t.wall_range, s.pawn[seat], word] & s.free[word])


@inline_kernel
def build_wall(s: Position, t: Table, seat: int, space: int) -> None:
    fill(s, space, WALLED)
    s.resources[seat] -= t.wall_cost
    s.walls += 1
    s.walls_built[seat] += 1


@inline_kernel
def remove_wall(s: Position, seat: int, direction: int) -> None:
    space = NEIGHBOUR[s.pawn[seat], direction]
    s.spaces[space] = FREE
    for word in range(WORDS):
        s.free[word] |= ONLY[space, word]
    s.walls_broken[seat] += 1


@inline_kernel
def can_break(s: Position, t: Table, seat: int) -> bool:
    return s.resources[seat] >= t.break_cost


@inline_kernel
def break_wall(s: Position, t: Table, seat: int, direction: int) -> None:
    """Breaking a wall takes the place of a claim: it costs the move, and the pawn stays."""
    s.moves -= 1
    s.resources[seat] -= t.break_cost
    remove_wall(s, seat, direction)
