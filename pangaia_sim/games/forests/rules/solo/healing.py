"""Plant & Heal, and the trade of Resources for Life."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import allow, allow_all
from pangaia_sim.core.hooks import ask, use
from pangaia_sim.games.forests.hooks import Number
from pangaia_sim.games.forests.names import HERO, LAKE, MAX_ENERGY, Act
from pangaia_sim.games.forests.rules.board import elements_held, tile_spaces
from pangaia_sim.games.forests.state import Position, Table

TRADE_RATE = 3  # Equal Resources for 1 Life.
ENERGY_PRICE = 3
MARKER_PRICE = 6


@kernel
def offer_trades(s: Position, t: Table) -> None:
    price = ask(s, t, Number.TRADE_PRICE, TRADE_RATE, HERO, 0, 0)
    allow_all(s, Act.TRADE, elements_held(s, HERO, price))


@kernel
def trade(s: Position, t: Table, element: int) -> None:
    s.resources[HERO, element] -= use(s, t, Number.TRADE_PRICE, TRADE_RATE, HERO, 0, 0)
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
    price = ask(s, t, Number.HEALING_PRICE, price_of_healing(s, tile), HERO, tile, 0)
    return is_adjacent(t, lake, tile) and price <= s.life[HERO]


@kernel
def offer_healing(s: Position, t: Table) -> None:
    lake = lowest(s.spirits[HERO])
    for tile in range(t.tiles):
        if can_heal(s, t, lake, tile) and s.energy[tile] < MAX_ENERGY:
            allow(s, Act.HEAL + tile)


@kernel
def heal(s: Position, t: Table, tile: int) -> None:
    """Add 1 Land Energy, which also lifts a Corruption Marker."""
    s.life[HERO] -= use(s, t, Number.HEALING_PRICE, price_of_healing(s, tile), HERO, tile, 0)
    s.energy[tile] += 1
    s.corrupted &= ~tile_spaces(tile)
