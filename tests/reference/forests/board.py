"""The map, as hexes. A hex is (x, y): y counts rows down, and x counts half hexes to the right."""

import functools
from collections import Counter
from fractions import Fraction

from tests.reference.compare import require

ELEMENTS = ("sun", "wind", "rain", "snow")
STEPS = ((2, 0), (-2, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))
ROWS_TO_THE_SPIRITS_BOARD = 4


def around(cell):
    return [(cell[0] + dx, cell[1] + dy) for dx, dy in STEPS]


def steps_between(a, b):
    across, down = abs(a[0] - b[0]), abs(a[1] - b[1])
    return down + max(0, across - down) // 2


def centre(cells):
    return tuple(Fraction(sum(axis), len(cells)) for axis in zip(*cells, strict=True))


def straight_line(a, b):
    """The square of the distance, exactly. Rows are the root of 3 half hexes apart."""
    return (a[0] - b[0]) ** 2 + 3 * (a[1] - b[1]) ** 2


def connected(start, neighbours):
    """All that can be reached from `start`, with the fewest steps to each."""
    steps, queue = {start: 0}, [start]
    for here in queue:
        for there in neighbours(here):
            if there not in steps:
                steps[there] = steps[here] + 1
                queue.append(there)
    return steps


class Board:
    """Tiles are letters, and a Lake goes by its tile's. Spaces are names like "c2"."""

    def __init__(self, lines):
        self.lines = list(lines)
        self.cells, self.element, self.hex = {}, {}, {}
        for y, line in enumerate(lines):
            for column, word in enumerate(line.split()):
                if word != ".":
                    self._add(word, (2 * column + y % 2, y))
        self.tiles = sorted(self.cells)
        for tile in self.tiles:
            self._name_spaces(tile)
        self.spaces = [tile + number for tile in self.tiles for number in "123"]
        space_at = {self.hex[space]: space for space in self.spaces}
        # The Land spaces next to each space and to each Lake.
        self.beside = {
            place: [space_at[cell] for cell in around(here) if cell in space_at]
            for place, here in self.hex.items()
        }

    def _add(self, word, cell):
        tile, kind = word.split(":")
        self.cells.setdefault(tile, []).append(cell)
        if kind == "lake":
            require(tile not in self.hex, f"tile {tile} has two Lakes")
            self.hex[tile] = cell
        else:
            require(self.element.setdefault(tile, kind) == kind, f"tile {tile} has two elements")

    def _name_spaces(self, tile):
        lake = self.hex[tile]
        lands = [cell for cell in self.cells[tile] if cell != lake]
        near = [cell for cell in lands if cell in around(lake)]
        far = [cell for cell in lands if cell not in near]
        require(len(near) == 2 and len(far) == 1, f"tile {tile} has no Lake at its tip")
        rhombus = near[0] in around(near[1]) and all(cell in around(far[0]) for cell in near)
        require(rhombus, f"tile {tile} is no rhombus")
        self.hex[tile + "1"], self.hex[tile + "2"], self.hex[tile + "3"] = *near, *far

    def spaces_of(self, tile):
        return [tile + number for number in "123"]

    def distance(self, a, b):
        return steps_between(self.hex[a], self.hex[b])

    @functools.cached_property
    def middle(self):
        return centre(list(self.hex.values()))

    @functools.cached_property
    def from_spirits_board(self):
        """How far each space, and the centre of each tile, is from the Corrupted Spirit's board."""
        top = min(y for _, y in self.hex.values())
        point = (self.middle[0], top - ROWS_TO_THE_SPIRITS_BOARD)
        spaces = {space: straight_line(self.hex[space], point) for space in self.spaces}
        return spaces | {
            tile: straight_line(centre(self.cells[tile]), point) for tile in self.tiles
        }

    @functools.cached_property
    def tiebreaker(self):
        """The General Tiebreaker's rank of each space and tile: the lowest wins."""
        order = sorted(self.from_spirits_board, key=lambda it: (self.from_spirits_board[it], it))
        return {place: rank for rank, place in enumerate(order)}


def check_legal(board, players):
    """The rulebook's three guidelines for laying a map, and its count of tiles."""
    each = max(players, 2)
    mix = Counter(board.element.values())
    require(mix == dict.fromkeys(ELEMENTS, each), f"the map has the tiles {mix}")
    require(any(_can_be_laid(board, first) for first in board.tiles), "a tile has too few edges")
    require(not _holes(board), "the map has a hole")
    tile_at = {cell: tile for tile, cells in board.cells.items() for cell in cells}
    for tile in board.tiles:
        touched = {
            tile_at.get(cell)
            for space in board.spaces_of(tile)
            for cell in around(board.hex[space])
        }
        require(touched - {tile, None}, f"tile {tile} touches the map only with its Lake")


def _can_be_laid(board, first):
    down, waiting = set(board.cells[first]), set(board.tiles) - {first}
    while waiting:
        fitting = [
            tile
            for tile in waiting
            if sum(other in down for cell in board.cells[tile] for other in around(cell)) >= 3
        ]
        if not fitting:
            return False
        for tile in fitting:
            down.update(board.cells[tile])
            waiting.remove(tile)
    return True


def _holes(board):
    cells = set(board.hex.values())
    xs, ys = zip(*cells, strict=True)
    gaps = {
        (x, y)
        for y in range(min(ys) - 1, max(ys) + 2)
        for x in range(min(xs) - 3, max(xs) + 4)
        if (x + y) % 2 == 0 and (x, y) not in cells
    }
    outside = connected(min(gaps), lambda here: [cell for cell in around(here) if cell in gaps])
    return gaps - set(outside)
