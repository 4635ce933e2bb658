"""Laying a random map, and working out what is adjacent on any map."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.chance import below, key_of, weighted
from pangaia_sim.core.compiled.bits import bit, count
from pangaia_sim.core.compiled.jit import entry, inline_kernel, kernel
from pangaia_sim.core.compiled.memory import clear, local
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.forests.names import CELLS, LAKE, NONE, TILES, Source
from pangaia_sim.games.forests.rules.board import tile_spaces
from pangaia_sim.games.forests.state import Table

# Tiles are laid on a grid of axial coordinates, whose spot `WIDTH * row + q` has these neighbours,
# in order round it.
WIDTH = 32
MIDDLE = WIDTH * WIDTH // 2 + WIDTH // 2
STEPS = (1, WIDTH, WIDTH - 1, -1, -WIDTH, 1 - WIDTH)
RING = 10  # Spots round a tile.
CHOICES = 48  # A tile covers one of so many free spots nearest the middle; the first few if it can.
SNUG = 7  # So many shared edges are taken at once; each legal place tried lowers the bar by one.
PATIENCE = 2000


def _rotation(turn: int) -> tuple[list[int], list[int], list[int], int]:
    """A tile's spots from its Lake (spaces, then Lake), its ring in order, and how they touch."""
    a, b = STEPS[turn], STEPS[(turn + 1) % 6]
    spots = [*sorted((a, b)), a + b, 0]
    ring = [-a, -b, a - b, 2 * a - b, 2 * a, 2 * a + b, a + 2 * b, 2 * b, 2 * b - a, b - a]
    edges = [sum(spot - own in STEPS for own in spots) for spot in ring]
    by_land = sum(any(spot - own in STEPS for own in spots[:3]) << i for i, spot in enumerate(ring))
    return spots, ring, edges, by_land


def _from_middle(spot: int) -> int:
    row, q = spot // WIDTH - WIDTH // 2, spot % WIDTH - WIDTH // 2
    return (2 * q + row) ** 2 + 3 * row**2


SPOTS, RINGS, EDGES, BY_LAND = (
    np.array(part, np.int64) for part in zip(*map(_rotation, range(6)), strict=True)
)
SPIRAL = np.array(sorted(range(WIDTH * WIDTH), key=_from_middle)[: CELLS + CHOICES], np.int64)


class Bench(Record):
    covered: Array = field(np.int8, WIDTH * WIDTH)
    free: Array = field(np.int64, len(SPIRAL))
    lake: Array = field(np.int64, TILES)  # Each tile's spot and rotation, in the order laid.
    turn: Array = field(np.int64, TILES)
    order: Array = field(np.int64, TILES)
    unlaid: Array = field(np.int8, 4)
    stream: Array = field(np.int64, 1)


class Lines(Record):
    """The cells in each row and on each diagonal, by its number modulo 64."""

    rows: Array = field(np.int64, 64)
    diagonals: Array = field(np.int64, 64)


@inline_kernel
def shared_edges(covered: Array, lake: int, turn: int) -> int:
    """The edges that a tile would share with those already down; 0 if it may not lie there."""
    overlap = 0
    for i in range(4):
        overlap |= covered[lake + SPOTS[turn, i]]
    if overlap:
        return 0
    touched = edges = 0
    for i in range(RING):
        there = covered[lake + RINGS[turn, i]]
        touched |= there << i
        edges += there * EDGES[turn, i]
    # Touching the map in two separate stretches would close a hole between them.
    stretches = count(touched & ~((touched << 1) | (touched >> (RING - 1))))
    return edges if (edges >= 3) & (stretches == 1) & (touched & BY_LAND[turn] != 0) else 0


@kernel
def lay_tile(bench: Bench, tile: int) -> bool:
    """Try some places near the middle, and take the snuggest of the first few that are legal."""
    found = 0
    for i in range(4 * tile + CHOICES):
        bench.free[found] = SPIRAL[i]
        found += 1 - bench.covered[SPIRAL[i]]
    best = legal = 0
    for attempt in range(PATIENCE):
        pick = below(bench.stream, 0, 24 * min(6 + attempt // 4, CHOICES))
        turn = (pick >> 2) % 6
        lake = bench.free[pick // 24] - SPOTS[turn, pick & 3]
        edges = SNUG if tile == 0 else shared_edges(bench.covered, lake, turn)
        legal += edges > 0
        if edges > best:
            best, bench.lake[tile], bench.turn[tile] = edges, lake, turn
        if best + legal > SNUG:
            for i in range(4):
                bench.covered[bench.lake[tile] + SPOTS[bench.turn[tile], i]] = 1
            return True
    return False


@kernel
def lay_map(t: Table, key: int) -> None:
    """Lay shuffled tiles, and letter them in the reading order of their centres."""
    bench = local(Bench)
    bench.stream[0] = key
    tile = 0
    while tile < t.tiles:
        if tile == 0:
            clear(bench.covered)
        tile = tile + 1 if lay_tile(bench, tile) else 0
    for tile in range(t.tiles):
        lake = bench.lake[tile]
        tip = lake + SPOTS[bench.turn[tile], 2]
        bench.order[tile] = (lake // WIDTH + tip // WIDTH) * 64 + lake % WIDTH + tip % WIDTH
    for element in range(4):
        bench.unlaid[element] = t.tiles // 4
    for tile in range(t.tiles):
        letter = 0
        for other in range(t.tiles):
            letter += bench.order[other] < bench.order[tile]
        t.element[letter] = weighted(bench.stream, 0, bench.unlaid)
        bench.unlaid[t.element[letter]] -= 1
        for i in range(4):
            spot = bench.lake[tile] + SPOTS[bench.turn[tile], i]
            cell = 3 * letter + i if i < 3 else LAKE + letter
            t.row[cell], t.column[cell] = spot // WIDTH, 2 * (spot % WIDTH) + spot // WIDTH
    survey(t)


@kernel
def cell_number(t: Table, n: int) -> int:
    """The map's cell number `n`, counting first its spaces and then its Lakes."""
    return n if n < 3 * t.tiles else LAKE + n - 3 * t.tiles


@kernel
def survey(t: Table) -> None:
    """Move the cells to the top left corner, and fill in all that follows from where they lie."""
    cells = 4 * t.tiles
    top = left = 127
    for n in range(cells):
        top = min(top, t.row[cell_number(t, n)])
    for n in range(cells):
        cell = cell_number(t, n)
        t.row[cell] -= top
        left = min(left, t.column[cell] - (t.row[cell] & 1))
    lines = local(Lines)
    clear(lines)
    clear(t.near)
    t.row_sum = t.column_sum = 0
    for n in range(cells):
        cell = cell_number(t, n)
        t.column[cell] -= left
        t.row_sum += t.row[cell]
        t.column_sum += t.column[cell]
        lines.rows[t.row[cell] & 63] |= bit(cell)
        lines.diagonals[((t.column[cell] - t.row[cell]) >> 1) & 63] |= bit(cell)
    for n in range(cells):
        cell = cell_number(t, n)
        row, q = t.row[cell], (t.column[cell] - t.row[cell]) >> 1
        before, same = lines.diagonals[(q - 1) & 63], lines.diagonals[q & 63]
        after = lines.diagonals[(q + 1) & 63]
        t.near[cell] = (
            (lines.rows[(row - 1) & 63] & (same | after))
            | (lines.rows[row & 63] & (before | after))
            | (lines.rows[(row + 1) & 63] & (before | same))
        )
    clear(t.lands)
    for tile in range(t.tiles):
        t.lands[t.element[tile]] |= tile_spaces(tile)
    t.spaces, t.lakes = bit(3 * t.tiles) - 1, (bit(t.tiles) - 1) << LAKE


@entry
def finish_map(t: Table) -> int:
    """Lay the map that a setup names by number, or survey the one that was drawn."""
    if t.laid or t.map_seed == NONE:
        survey(t)
    else:
        lay_map(t, key_of(t.map_seed, Source.MAP))
    return 0
