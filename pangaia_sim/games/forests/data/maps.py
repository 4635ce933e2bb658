"""Maps as text."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

from pangaia_sim.core.errors import InputError, lookup, shown
from pangaia_sim.games.forests.names import ELEMENTS, LAKE, TILE_NAMES
from pangaia_sim.games.forests.state import Table

MAX_CHARACTERS = 20_000
Hex = tuple[int, int]  # A row, and a column in half hexes.


class Tile(NamedTuple):
    element: int
    hexes: tuple[Hex, ...]  # Spaces 1, 2 and 3, then the Lake.


def neighbours(at: Hex) -> set[Hex]:
    row, column = at
    steps = ((0, 2), (0, -2), (1, 1), (1, -1), (-1, 1), (-1, -1))
    return {(row + down, column + right) for down, right in steps}


def parse(drawing: Any) -> list[Tile]:
    """Read a drawing, as one string or as its lines, and check that its map is legal."""
    if isinstance(drawing, list | tuple) and all(isinstance(line, str) for line in drawing):
        drawing = "\n".join(drawing)
    if not isinstance(drawing, str):
        raise InputError(f"a drawn map is text, not {shown(drawing)}")
    if len(drawing) > MAX_CHARACTERS:
        raise InputError(f"a drawn map may have {MAX_CHARACTERS:,} characters at most")
    drawn: dict[str, dict[Hex, str]] = {}
    for row, line in enumerate(filter(str.strip, drawing.splitlines())):
        for index, word in enumerate(line.split()):
            if word != ".":
                letter, colon, kind = word.casefold().partition(":")
                if not colon or letter not in TILE_NAMES:
                    raise InputError(
                        f"line {row + 1} of the map has {shown(word)}; a hex is written "
                        "like a:sun or a:lake, with a letter from a to p, and a gap as a dot"
                    )
                kind = lookup(kind, (*ELEMENTS, "lake"), "kind of hex")
                drawn.setdefault(letter, {})[row, 2 * index + row % 2] = kind
    for letter in TILE_NAMES[: max(len(drawn), 1)]:
        if letter not in drawn:
            raise InputError(f"the map has no tile {letter}; letter the tiles from a, with no gap")
    tiles = [_tile(letter, drawn[letter]) for letter in sorted(drawn)]
    _check_laying(tiles)
    return tiles


def _tile(letter: str, hexes: dict[Hex, str]) -> Tile:
    lakes = [at for at, kind in hexes.items() if kind == "lake"]
    elements = set(hexes.values()) - {"lake"}
    if len(hexes) != 4 or len(lakes) != 1 or len(elements) != 1:
        raise InputError(f"tile {letter} must have one Lake and three spaces of one element")
    beside = sorted(hexes.keys() & neighbours(lakes[0]))
    tips = hexes.keys() - {*beside, *lakes}
    if len(beside) != 2 or neighbours(beside[0]) & neighbours(beside[1]) != {*tips, *lakes}:
        raise InputError(f"tile {letter} must be a rhombus with its Lake at a tip")
    return Tile(ELEMENTS.index(elements.pop()), (*beside, *tips, *lakes))


def _check_laying(tiles: list[Tile]) -> None:
    covered = {at for tile in tiles for at in tile.hexes}
    for letter, tile in zip(TILE_NAMES, tiles, strict=False):
        if not any(neighbours(at) & covered - set(tile.hexes) for at in tile.hexes[:3]):
            raise InputError(f"tile {letter} touches no other tile with a Land space")
    if not any(_can_lay_from(first, tiles) for first in tiles):
        raise InputError("the tiles cannot be laid so that each shares 3 edges with those before")
    # By Euler's formula, hexes - shared edges + shared corners is 1 less the number of holes.
    pairs = [(at, other) for at in covered for other in neighbours(at) & covered]
    corners = sum(len(neighbours(at) & neighbours(other) & covered) for at, other in pairs)
    if len(covered) - len(pairs) // 2 + corners // 6 != 1:
        raise InputError("the map has a hole")


def _can_lay_from(first: Tile, tiles: list[Tile]) -> bool:
    down, left = set(first.hexes), [tile for tile in tiles if tile != first]
    while ready := [t for t in left if sum(len(neighbours(at) & down) for at in t.hexes) >= 3]:
        down.update(at for tile in ready for at in tile.hexes)
        left = [tile for tile in left if tile not in ready]
    return not left


def check_size(tiles: list[Tile], players: int) -> None:
    counts, each = Counter(tile.element for tile in tiles), max(players, 2)
    for element, name in enumerate(ELEMENTS):
        if counts[element] != each:
            raise InputError(
                f"the map has {counts[element]} {name} tiles; with players = {players} "
                f"it needs {each} of each element"
            )


def place(tiles: list[Tile], table: Table) -> None:
    """Put the tiles on a table, which `tiles.finish_map` then completes."""
    top = min(row for tile in tiles for row, _ in tile.hexes)
    left = min(column for tile in tiles for _, column in tile.hexes)
    for index, tile in enumerate(tiles):
        table.element[index] = tile.element
        for cell, (row, column) in zip(cells_of(index), tile.hexes, strict=True):
            table.row[cell], table.column[cell] = row - top, column - left
    table.laid = 1


def cells_of(tile: int) -> tuple[int, ...]:
    return 3 * tile, 3 * tile + 1, 3 * tile + 2, LAKE + tile


def grid(table: Table) -> list[list[int | None]]:
    """The map's cells in rows, with None for a gap. Odd rows lie half a hex to the right."""
    cells = [cell for tile in range(table.tiles) for cell in cells_of(tile)]
    rows: list[list[int | None]] = [[] for _ in range(max(table.row) + 1)]
    for cell in cells:
        row, index = rows[table.row[cell]], table.column[cell] // 2
        row.extend([None] * (index + 1 - len(row)))
        row[index] = cell
    return rows


def draw(table: Table) -> list[str]:
    def word(cell: int | None) -> str:
        if cell is None:
            return "."
        if cell >= LAKE:
            return f"{TILE_NAMES[cell - LAKE]}:lake"
        return f"{TILE_NAMES[cell // 3]}:{ELEMENTS[table.element[cell // 3]]}"

    return [
        ("    " * (index % 2) + "".join(word(cell).ljust(8) for cell in row)).rstrip()
        for index, row in enumerate(grid(table))
    ]
