"""The map, with all that stands on it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from pangaia_sim.core.compiled.bits import members
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.wording import counted, listed
from pangaia_sim.games.forests.data.maps import cells_of
from pangaia_sim.games.forests.names import ELEMENTS, LAKE, SPACE_NAMES, TILE_NAMES, Phase
from pangaia_sim.games.forests.picture import pieces
from pangaia_sim.games.forests.picture.pieces import EVIL, GROUNDS, INKS
from pangaia_sim.games.pictures import Picture, parts
from pangaia_sim.games.pictures.palette import INK, PAPER, RED, WHITE, blend
from pangaia_sim.games.pictures.panes import Pane
from pangaia_sim.games.pictures.parts import Area

if TYPE_CHECKING:
    from pangaia_sim.core.state import State

WATER, WASTE, EDGE = "#86c0e4", "#8d8294", "#5d5646"
LARGEST = 60
UNDER_TREE = ((0.64, 0.26), (-0.64, 0.26), (0.64, -0.2), (-0.64, -0.2))  # Where Seeds lie.
HALF = math.sqrt(3) / 2  # Half a hex's width, in radii.
# From a hex to its neighbours, in rows and half hexes, clockwise from the upper right.
STEPS = ((-1, 1), (0, 2), (1, 1), (1, -1), (0, -2), (-1, -1))


class Land:
    """Draws a map as large as its area allows. `size` is a hex's radius."""

    def __init__(self, p: Picture, area: Area, state: State, data: dict[str, Any]) -> None:
        self.p, self.state, self.data, table = p, state, data, state.table
        self.tiles = range(table.tiles)
        cells = [cell for tile in self.tiles for cell in cells_of(tile)]
        self.hexes = {cell: (table.row[cell], table.column[cell]) for cell in cells}
        rows, columns = zip(*self.hexes.values(), strict=True)
        wide, high = (max(columns) - min(columns) + 2) * HALF, (max(rows) - min(rows)) * 1.5 + 2
        self.size = min(area.width / wide, area.height / high, LARGEST)
        self.x = area.x + area.width / 2 - (max(columns) + min(columns)) / 2 * HALF * self.size
        self.y = area.y + area.height / 2 - (max(rows) + min(rows)) / 2 * 1.5 * self.size
        wide, high = wide * self.size, high * self.size
        left, top = area.x + (area.width - wide) / 2, area.y + (area.height - high) / 2
        self.area = Area(left, top, wide, high).grown(6)

    def centre(self, cell: int) -> tuple[float, float]:
        row, column = self.hexes[cell]
        return self.x + column * HALF * self.size, self.y + row * 1.5 * self.size

    def draw(self) -> None:
        self.p.panes.append(Pane())
        with self.p.figure(self.area):
            self._map()

    def _map(self) -> None:
        for cell in self.hexes:
            x, y = self.centre(cell)
            self.p.polygon(parts.regular(x + 2, y + 4, self.size + 2, 6), blend(PAPER, EDGE, 0.35))
        for tile in self.tiles:
            self._ground(tile)
        for tile in self.tiles:
            self._border(tile)
        self._marks()
        for cell in sorted(self.hexes, key=self.hexes.__getitem__):
            if cell >= LAKE:
                self._lake(cell - LAKE)
            else:
                self._space(cell)
            outline = parts.regular(*self.centre(cell), self.size - 3, 6)
            self.p.spot(outline, _actions_on(cell), on_map=True, meaning=self._meaning(cell))

    def _meaning(self, cell: int) -> str:
        tile = cell - LAKE if cell >= LAKE else cell // 3
        energy = self._energy(tile)
        land = "corrupted" if energy == 0 else self._element(tile).title()
        if cell >= LAKE:
            stock = f", {energy} Land Energy" if energy else ""
            return f"The Lake of tile {TILE_NAMES[tile]} ({land}{stock})."
        name = SPACE_NAMES[cell]
        owner, tiers = self._tree(name)
        things = [f"a level {len(tiers)} Tree of {_side(owner)}"] if tiers else []
        things += [f"{counted(n, 'Seed')} of {_side(whose)}" for whose, n in self._seeds(name)]
        return f"Space {name} ({land}): {listed(things) if things else 'empty'}."

    def _energy(self, tile: int) -> int | None:
        return self.data["solo"] and self.data["solo"]["energy"][TILE_NAMES[tile]]

    def _element(self, tile: int) -> str:
        return ELEMENTS[self.state.table.element[tile]]

    def _ground(self, tile: int) -> None:
        ground = WASTE if self._energy(tile) == 0 else GROUNDS[self._element(tile)]
        for cell in cells_of(tile):
            x, y = self.centre(cell)
            self.p.polygon(parts.regular(x, y, self.size, 6), ground, blend(ground, INK, 0.22))
        shore = parts.regular(x, y, 0.8 * self.size, 6)
        water = blend(WATER, WASTE, 0.5) if self._energy(tile) == 0 else WATER
        self.p.polygon(shore, water, water, round(0.16 * self.size, 1))

    def _border(self, tile: int) -> None:
        own = {self.hexes[cell] for cell in cells_of(tile)}
        edges = {}
        for cell in cells_of(tile):
            row, column = self.hexes[cell]
            corners = _corners(row, column)
            for side, (down, right) in enumerate(STEPS):
                if (row + down, column + right) not in own:
                    edges[corners[side]] = corners[(side + 1) % 6]
        around = [min(edges)]
        while len(around) < len(edges):
            around.append(edges[around[-1]])
        points = ((self.x + x * HALF * self.size, self.y + y / 2 * self.size) for x, y in around)
        self.p.polygon(points, "", EDGE, 2.2)

    def _marks(self) -> None:
        """Ring the Trees of the Ritual under way, and the space that waits for a Seed."""
        s = self.state.position
        waiting = [s.space] if s.phase in (Phase.SOURCE, Phase.OWNER) else []
        for cell in [*members(s.involved), *waiting]:
            self.p.polygon(parts.regular(*self.centre(cell), self.size - 4, 6), "", RED, 3)

    def _lake(self, tile: int) -> None:
        p, size, name, solo = self.p, self.size, TILE_NAMES[tile], self.data["solo"]
        x, y = self.centre(LAKE + tile)
        spirits = [seat for seat, one in enumerate(self.data["seats"]) if one["spirit"] == name]
        spirits += [EVIL] if solo and solo["spirit"] == name else []
        p.text(x, y + 0.56 * size, name, 0.3 * size, "#0d3553", "bold", "middle")
        for owner in spirits:
            pieces.spirit(p, x, y - 0.14 * size, 0.38 * size, owner)
        for down in () if spirits else (-0.2, 0.05):
            ripple = ((i / 10 - 0.35, down + 0.04 * (-1) ** i) for i in range(8))
            p.line(parts.placed(x, y, size, ripple), blend(WATER, WHITE, 0.6), 1.5)
        if (energy := self._energy(tile)) is not None:
            fill, ink = (WHITE, INK) if energy else (pieces.BLIGHT, WHITE)
            p.disc(x + 0.56 * size, y, 0.62 * p.least, fill, INK)
            p.text(x + 0.56 * size, y, energy or "✕", p.least, ink, "bold", "middle")

    def _space(self, cell: int) -> None:
        p, size, name, element = self.p, self.size, SPACE_NAMES[cell], self._element(cell // 3)
        x, y = self.centre(cell)
        corrupted = self._energy(cell // 3) == 0
        ink = WHITE if corrupted else blend(INKS[element], INK, 0.55)
        owner, tiers = self._tree(name)
        seeds = self._seeds(name)
        faint = blend(GROUNDS[element], WASTE if corrupted else INKS[element], 0.6)
        if tiers or seeds or corrupted:
            pieces.sign(p, x - 0.58 * size, y - 0.36 * size, 0.14 * size, element, faint)
        else:
            pieces.sign(p, x, y, 0.27 * size, element, faint)
        if tiers:
            pieces.tree(p, x, y + 0.04 * size, 0.56 * size, tiers, owner)
        radius = size * (0.15 if tiers else 0.22 if len(seeds) < 3 else 0.16)
        for index, (whose, count) in enumerate(seeds):
            across, down = (index - (len(seeds) - 1) / 2) * 2.5 * radius, 0.06 * size
            if tiers:
                across, down = (size * part for part in UNDER_TREE[index])
            for height in reversed(range(count)):
                pieces.seed(p, x + across, y + down - height * radius, radius, whose)
        p.text(x, y + 0.58 * size, name, 0.24 * size, ink, anchor="middle")

    def _tree(self, space: str) -> tuple[int, list[int]]:
        """A Tree's owner, and whose each of its tiers is. Without one there are none."""
        for seat, one in enumerate(self.data["seats"]):
            if space in one["trees"]:
                return seat, [seat] * one["trees"][space]
        solo = self.data["solo"]
        level = solo["trees"].get(space, 0) if solo else 0
        own = level - solo["treetops"].get(space, 0) if level and space in solo["captive"] else 0
        return EVIL, [0] * own + [EVIL] * (level - own)

    def _seeds(self, space: str) -> list[tuple[int, int]]:
        owners = dict(enumerate(self.data["seats"]))
        if self.data["solo"]:
            owners[EVIL] = self.data["solo"]
        return [(who, one["seeds"][space]) for who, one in owners.items() if space in one["seeds"]]


def _side(owner: int) -> str:
    return "Evil" if owner == EVIL else the_seat(owner)


def _actions_on(cell: int) -> list[str]:
    if cell >= LAKE:
        return [f"{verb} {TILE_NAMES[cell - LAKE]}" for verb in ("spirit", "heal")]
    return [f"{verb} {SPACE_NAMES[cell]}" for verb in ("plant", "grow", "tree", "seed")]


def _corners(row: int, column: int) -> list[tuple[int, int]]:
    """A hex's corners, clockwise from the top, in half hexes across and half radii down."""
    offsets = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))
    return [(column + across, 3 * row + down) for across, down in offsets]
