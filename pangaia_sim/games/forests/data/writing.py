"""A position as plain data."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pangaia_sim.core.compiled.bits import members
from pangaia_sim.core.state import State
from pangaia_sim.games.forests.data import maps
from pangaia_sim.games.forests.names import (
    ACHIEVEMENTS,
    CHOOSING_TREES,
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
from pangaia_sim.games.forests.words.titles import blessing_names, ritual_names

PENDING_SPACES = ("ripe", "fresh", "targets", "involved", "vacated", "fallen")
PENDING_COUNTS = ("to_plant", "peak", "returning", "loose", "price", "to_gain")
PENDING_FLAGS = ("has_bound", "binding")
PLACES = ("1", "2", "3", "secret")


def write(state: State) -> dict[str, Any]:
    s, t = state.position, state.table
    data = {
        "map": maps.draw(t),
        "phase": PHASES[s.phase],
        "ending": ENDINGS[s.ending] if s.ending else None,
        "open_rituals": [card_name(state, card) for card in s.open],
        "deck": s.deck,
        "achievements": [ACHIEVEMENTS[kind] for kind in members(s.achievements)],
        "seats": [_seat(state, seat) for seat in range(s.players)],
        "solo": _solo(s, t) if t.solo else None,
        "pending": _pending(state),
    }
    discarded = spelt_out(_discarded(s, t), ritual_names(state)) if t.house else []
    return data | {"discarded_rituals": discarded} if discarded else data


def _discarded(s: Position, t: Table) -> list[int]:
    """The copies of each Ritual that house rules have taken out of the game."""
    elsewhere = [*s.open, *s.secret, *(card - 1 for card in s.second)]
    elsewhere += [s.ritual] if s.phase in CHOOSING_TREES else []
    return [
        box - s.unseen[card] - sum(played[card] for played in s.rituals) - elsewhere.count(card)
        for card, box in enumerate(t.rituals)
    ]


def card_name(state: State, card: int) -> str | None:
    return None if card == NONE else ritual_names(state)[card]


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


def _seat(state: State, seat: int) -> dict[str, Any]:
    s, blessings = state.position, blessing_names(state)
    return {
        "life": s.life[seat],
        "resources": dict(zip(ELEMENTS, s.resources[seat][:], strict=True)),
        **_pieces(s, seat),
        "treetops": [slot + 1 for slot in members(s.treetops[seat])],
        "unlocked": [LOCKS[lock] for lock in members(s.unlocked[seat])],
        "secret": card_name(state, s.secret[seat]),
        **({"second_secret": card_name(state, s.second[seat] - 1)} if s.second[seat] else {}),
        "secret_known": bool(s.known[seat]),
        "rituals": spelt_out(s.rituals[seat][:], ritual_names(state)),
        "blessings": spelt_out(s.hand[seat][:], blessings),
        "blessings_played": spelt_out(s.played[seat][:], blessings),
        "blessings_seen": spelt_out(s.seen[seat][:], blessings),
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


def _pending(state: State) -> dict[str, Any]:
    s = state.position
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
        pending |= {"ritual": card_name(state, s.ritual), "origin": PLACES[s.origin]}
    if s.phase in (Phase.PAY, Phase.CROWN):
        pending["slot"] = s.slot + 1
    if s.phase == Phase.KEEP:
        pending["offered"] = spelt_out(s.offered[:], blessing_names(state))
    return pending
