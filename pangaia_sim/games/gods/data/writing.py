"""A position as plain data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pangaia_sim.games.gods.data.board import write_board
from pangaia_sim.games.gods.rules.board import NAMES, NOWHERE
from pangaia_sim.games.gods.setup import SEATS, GodsSetup
from pangaia_sim.games.gods.state import NO_CARD, Phase

if TYPE_CHECKING:
    from pangaia_sim.core.state import State


STOCKS = ("population", "resources", "war_cry")
COUNTS = ("battles", "battles_won", "walls_built", "walls_broken", "top_round", "top_turns")


def card_names(setup: GodsSetup, counts: Any) -> list[str]:
    """Spell out counts by kind."""
    return [card.name for kind, card in enumerate(setup.powers) for _ in range(counts[kind])]


def write(state: State) -> dict[str, Any]:
    s, setup = state.position, state.game.setup
    return {
        "board": write_board(s),
        "links": {
            NAMES[space]: None if link == NOWHERE else NAMES[link]
            for space, link in enumerate(s.link)
            if s.spaces[space] < SEATS and NAMES[space] not in setup.corners
        },
        "seats": [
            {"pawn": NAMES[s.pawn[seat]]}
            | {key: getattr(s, key)[seat] for key in STOCKS}
            | {key: card_names(setup, getattr(s, key)[seat]) for key in ("hand", "played")}
            | {key: getattr(s, key)[seat] for key in COUNTS}
            for seat in range(s.players)
        ],
        "turn": {
            "phase": Phase(s.phase).name.lower(),
            "moves": s.moves,
            "walls": s.walls,
            "played": bool(s.has_played),
            "battled": bool(s.has_battled),
            "picked_up": None if s.picked_up == NO_CARD else setup.powers[s.picked_up].name,
        },
    }
