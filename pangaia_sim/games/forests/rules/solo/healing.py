"""Plant & Heal, and the trade of Resources for Life."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import allow, allow_all
from pangaia_sim.games.forests.names import HERO, LAKE, MAX_ENERGY, Act
from pangaia_sim.games.forests.rules.board import elements_held, tile_spaces
from pangaia_sim.games.forests.state import Position, Table

TRADE_RATE = 3  # Equal Resources for 1 Life.
ENERGY_PRICE = 3
MARKER_PRICE = 6


@kernel
def offer_trades(s: Position) -> None:
    allow_all(s, Act.TRADE, elements_held(s, HERO, TRADE_RATE))


@kernel
def trade(s: Position, element: int) -> None:
    s.resources[HERO, element] -= TRADE_RATE
    s.life[HERO] += 1


@inline_kernel
def price_of_healing(s: Position, tile: int) -> int:
    return MARKER_PRICE if s.energy[tile] == 0 else ENERGY_PRICE


@inline_kernel
def is_adjacent(t: Table, lake: int, tile: int) -> bool:
    """Whether a tile has a cell beside a Lake, as the Lake's own tile always does."""
    return t.near[lake] & (tile_spaces(tile) | (t.heal_across_lakes << (LAKE + tile))) != 0


@inline_kernel
def can_heal(s: Position, t: Table, lake: int, tile: int) -> bool:
    return is_adjacent(t, lake, tile) and price_of_healing(s, tile) <= s.life[HERO]


@kernel
def offer_healing(s: Position, t: Table) -> None:
    lake = lowest(s.spirits[HERO])
    for tile in range(t.tiles):
        if can_heal(s, t, lake, tile) and s.energy[tile] < MAX_ENERGY:
            allow(s, Act.HEAL + tile)


@kernel
def heal(s: Position, tile: int) -> None:
    """Add 1 Land Energy, which also lifts a Corruption Marker."""
    s.life[HERO] -= price_of_healing(s, tile)
    s.energy[tile] += 1
    s.corrupted &= ~tile_spaces(tile)
