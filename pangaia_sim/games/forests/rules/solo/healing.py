"""Plant & Heal, and the trade of Resources for Life."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import allow_all
from pangaia_sim.games.forests.names import HERO, MAX_ENERGY, Act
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


@kernel
def offer_healing(s: Position, t: Table) -> None:
    beside = t.near[lowest(s.spirits[HERO])]
    for tile in range(t.tiles):
        able = (price_of_healing(s, tile) <= s.life[HERO]) & (s.energy[tile] < MAX_ENERGY)
        allow_all(s, Act.HEAL + tile, able & (beside & tile_spaces(tile) != 0))


@kernel
def heal(s: Position, tile: int) -> None:
    s.life[HERO] -= price_of_healing(s, tile)
    s.energy[tile] += 1
    s.corrupted &= ~tile_spaces(tile)
