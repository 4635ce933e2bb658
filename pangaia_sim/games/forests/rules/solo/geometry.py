"""Near and far, as the Corrupted Spirit judges them. All of it is in whole numbers, so exact."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import each, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.games.forests.names import EVIL, LAKE, NONE
from pangaia_sim.games.forests.state import Position, Table

BOARD_ROW = -4
FAR = 1 << 32  # More than any tiebreak, which can so be added to a distance times this.


@inline_kernel
def distance(t: Table, a: int, b: int) -> int:
    """In hexes, whatever lies between."""
    rows, columns = abs(t.row[a] - t.row[b]), abs(t.column[a] - t.column[b])
    return rows + (max(columns - rows, 0) >> 1)


@inline_kernel
def squared(across: int, down: int) -> int:
    """Four times the square of a straight line, given in half hexes and in rows."""
    return across * across + 3 * down * down


@inline_kernel
def tiebreak(t: Table, cell: int) -> int:
    """A cell's rank under the General Tiebreaker: the lower wins."""
    cells = 4 * t.tiles
    across, down = cells * t.column[cell] - t.column_sum, cells * (t.row[cell] - BOARD_ROW)
    return 64 * squared(across, down) + cell


@kernel
def from_board(t: Table, tile: int) -> int:
    """A measure of how far a tile's centre, midway between its tips, is from the board."""
    lake, tip, cells = LAKE + tile, 3 * tile + 2, 4 * t.tiles
    across = cells * (t.column[lake] + t.column[tip]) - 2 * t.column_sum
    return squared(across, cells * (t.row[lake] + t.row[tip] - 2 * BOARD_ROW))


@kernel
def from_centre(t: Table, cell: int) -> int:
    cells = 4 * t.tiles
    return squared(cells * t.column[cell] - t.column_sum, cells * t.row[cell] - t.row_sum)


@kernel
def ranked(t: Table, spaces: int, first: int, second: int, sign: int) -> int:
    """The space nearest to `first`, then to `second`, then by the tiebreaker, or NONE.

    Either cell may be NONE, to be skipped. A `sign` of -1 asks for the furthest instead.
    """
    best, least = NONE, 0
    for space in each(spaces):
        hexes = 0 if first == NONE else 128 * distance(t, first, space)
        hexes += 0 if second == NONE else distance(t, second, space)
        rank = sign * hexes * FAR + tiebreak(t, space)
        if best == NONE or rank < least:
            best, least = space, rank
    return best


@inline_kernel
def evil_lake(s: Position) -> int:
    return lowest(s.spirits[EVIL]) if s.spirits[EVIL] != 0 else NONE


@kernel
def closest(s: Position, t: Table, spaces: int) -> int:
    """The space closest to the Corrupted Spirit, or NONE."""
    return ranked(t, spaces, evil_lake(s), NONE, 1)


@kernel
def furthest(s: Position, t: Table, spaces: int) -> int:
    return ranked(t, spaces, evil_lake(s), NONE, -1)


@kernel
def next_space(s: Position, t: Table, space: int) -> int:
    """Where Seeds of Evil go from a space on which a Tree has grown, or NONE."""
    empty = t.spaces & ~s.forest
    beside = empty & t.near[space]
    return ranked(t, beside if beside != 0 else empty, space, evil_lake(s), 1)
