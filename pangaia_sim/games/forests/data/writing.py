"""A position as plain data."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pangaia_sim.core.compiled.bits import members
from pangaia_sim.core.state import State
from pangaia_sim.games.forests.data import maps
from pangaia_sim.games.forests.names import (
    ACHIEVEMENTS,
    BLESSINGS,
    CARDS,
    ELEMENTS,
    ENDINGS,
    EVIL,
    LAKE,
    LOCKS,
    NONE,
    PHASES,
    PLANTINGS,
    PRAYING,
    SHAPES,
    SPACE_NAMES,
    STAGES,
    TILE_NAMES,
    WEATHERS,
    Phase,
)
from pangaia_sim.games.forests.state import Position, Table

PENDING_SPACES = ("ripe", "fresh", "targets", "involved", "vacated", "fallen")
PENDING_COUNTS = ("to_plant", "peak", "returning", "loose", "price", "to_gain")
PENDING_FLAGS = ("has_bound", "binding")
PLACES = ("1", "2", "3", "secret")


def write(state: State) -> dict[str, Any]:
    s, t = state.position, state.table
    return {
        "map": maps.draw(t),
        "phase": PHASES[s.phase],
        "ending": ENDINGS[s.ending] if s.ending else None,
        "open_rituals": [card_name(card) for card in s.open],
        "deck": s.deck,
        "achievements": [ACHIEVEMENTS[kind] for kind in members(s.achievements)],
        "seats": [_seat(s, seat) for seat in range(s.players)],
        "solo": _solo(s, t) if t.solo else None,
        "pending": _pending(s),
    }


def card_name(card: int) -> str | None:
    return None if card == NONE else CARDS[card]


def spelt_out(copies: Iterable[int], names: tuple[str, ...]) -> list[str]:
    return [name for name, n in zip(names, copies, strict=True) for _ in range(n)]


def space_names(spaces: int) -> list[str]:
    return [SPACE_NAMES[space] for space in members(spaces)]


def _pieces(s: Position, seat: int) -> dict[str, Any]:
    lakes = members(s.spirits[seat])
    return {
        "spirit": TILE_NAMES[lakes[0] - LAKE] if lakes else None,
        "trees": {SPACE_NAMES[x]: s.level[x] for x in members(s.trees[seat])},
        "seeds": {SPACE_NAMES[x]: s.seeds[x][seat] for x in members(s.seeded[seat])},
    }


def _seat(s: Position, seat: int) -> dict[str, Any]:
    return {
        "life": s.life[seat],
        "resources": dict(zip(ELEMENTS, s.resources[seat][:], strict=True)),
        **_pieces(s, seat),
        "treetops": [slot + 1 for slot in members(s.treetops[seat])],
        "unlocked": [LOCKS[lock] for lock in members(s.unlocked[seat])],
        "secret": card_name(s.secret[seat]),
        "secret_known": bool(s.known[seat]),
        "rituals": spelt_out(s.rituals[seat][:], CARDS),
        "blessings": spelt_out(s.hand[seat][:], BLESSINGS),
        "blessings_played": spelt_out(s.played[seat][:], BLESSINGS),
        "blessings_seen": spelt_out(s.seen[seat][:], BLESSINGS),
        "grown": s.grown[seat][:],
        "ritual_life": dict(zip(SHAPES, s.ritual_life[seat][:], strict=True)),
    }


def _solo(s: Position, t: Table) -> dict[str, Any]:
    return {
        **_pieces(s, EVIL),
        "treetops": {SPACE_NAMES[x]: s.blight[x] for x in members(s.trees[EVIL]) if s.blight[x]},
        "captive": space_names(s.captive),
        "bound": [slot + 1 for slot in members(s.treetops[EVIL])],
        "energy": dict(zip(TILE_NAMES, s.energy[: t.tiles], strict=False)),
        "weather": WEATHERS[s.weather],
        "weather_deck": dict(zip(WEATHERS, s.weather_deck[:], strict=True)),
    }


def _pending(s: Position) -> dict[str, Any]:
    pending: dict[str, Any] = {"stage": STAGES[s.stage]}
    pending |= {key: space_names(getattr(s, key)) for key in PENDING_SPACES if getattr(s, key)}
    pending |= {key: getattr(s, key) for key in PENDING_COUNTS if getattr(s, key)}
    pending |= {key: True for key in PENDING_FLAGS if getattr(s, key)}
    if s.phase in (Phase.GROW, Phase.GROWING, Phase.FINAL_GROWTH):
        pending["ripe"] = space_names(s.ripe)
    if s.to_plant or s.phase == Phase.PLANT:
        pending["planting"] = PLANTINGS[s.planting]
        pending["placed"] = {SPACE_NAMES[x]: n for x, n in enumerate(s.placed[:]) if n}
    if s.phase in (Phase.SOURCE, Phase.OWNER, Phase.TRAIL_END, Phase.TRAIL):
        pending["space"] = SPACE_NAMES[s.space]
    if s.phase == Phase.TRAIL:
        pending["trail_end"] = SPACE_NAMES[s.trail_end]
    if s.phase in PRAYING:
        pending |= {"ritual": CARDS[s.ritual], "origin": PLACES[s.origin]}
    if s.phase in (Phase.PAY, Phase.CROWN):
        pending["slot"] = s.slot + 1
    if s.phase == Phase.KEEP:
        pending["offered"] = spelt_out(s.offered[:], BLESSINGS)
    return pending
