"""Walls: building them and breaking them."""

from __future__ import annotations

from pangaia_sim.core.hooks import ask, use
from pangaia_sim.core.jit import inline_kernel
from pangaia_sim.games.gods.hooks import Number
from pangaia_sim.games.gods.rules.board import NEIGHBOUR, ONLY, WALL_SITES, WORDS, when
from pangaia_sim.games.gods.rules.territory import fill
from pangaia_sim.games.gods.state import FREE, WALLED, Position, Table


@inline_kernel
def wall_sites(s: Position, t: Table, seat: int) -> tuple[int, int]:
    """The set of spaces on which the seat to move may build."""
    most = ask(s, t, Number.WALLS_PER_TURN, t.walls_per_turn, seat, 0, 0)
    cost = ask(s, t, Number.WALL_COST, t.wall_cost, seat, 0, 0)
    steps = ask(s, t, Number.WALL_RANGE, t.wall_range, seat, 0, 0)
    may_build = (s.walls < most) & (s.resources[seat] >= cost)
    sites = WALL_SITES[steps, s.pawn[seat]]
    return when(may_build, sites[0] & s.free[0]), when(may_build, sites[1] & s.free[1])


@inline_kernel
def build_wall(s: Position, t: Table, seat: int, space: int) -> None:
    use(s, t, Number.WALLS_PER_TURN, t.walls_per_turn, seat, 0, 0)
    use(s, t, Number.WALL_RANGE, t.wall_range, seat, 0, 0)
    s.resources[seat] -= use(s, t, Number.WALL_COST, t.wall_cost, seat, 0, 0)
    fill(s, space, WALLED)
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
    return s.resources[seat] >= ask(s, t, Number.BREAK_COST, t.break_cost, seat, 0, 0)


@inline_kernel
def break_wall(s: Position, t: Table, seat: int, direction: int) -> None:
    """Breaking a wall takes the place of a claim: it costs the move, and the pawn stays."""
    s.resources[seat] -= use(s, t, Number.BREAK_COST, t.break_cost, seat, 0, 0)
    s.moves -= 1
    remove_wall(s, seat, direction)
