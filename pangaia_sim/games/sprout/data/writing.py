"""A position as plain data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pangaia_sim.core.compiled.bits import bitset, members
from pangaia_sim.games.sprout.data.cards import NAMES, names_of
from pangaia_sim.games.sprout.rules.cards import ALL_CARDS, STATS
from pangaia_sim.games.sprout.state import AIMED, KINDS, PHASES, UNPICKED, Position
from pangaia_sim.games.sprout.words.text import class_names

if TYPE_CHECKING:
    from pangaia_sim.core.state import State


def on_table(s: Position, seat: int) -> list[int]:
    """List a seat's cards that are challenge cards, or held."""
    cards = [*(s.cards if seat == s.host else ()), *(s.held if seat == s.player else ())]
    return [card for card in cards if card]


def set_aside(s: Position, seat: int) -> int:
    placed = s.piles[seat] | s.resources[seat] | s.played[seat] | s.discards[seat]
    return ALL_CARDS & ~placed & ~bitset(on_table(s, seat)) if s.round or placed else 0


def write(state: State) -> dict[str, Any]:
    s, seats = state.position, range(state.game.players)
    return {
        "phase": PHASES[s.phase],
        "won": s.won,
        **({"host": s.host} if s.host != max(s.round - 1, 0) % s.players else {}),
        "challenge": _write_challenge(s) if s.cards[0] else None,
        "party": [_write_seat(state, seat) for seat in seats],
        "tally": {
            "played": _by_name(KINDS, s.faced),
            "won": _by_name(KINDS, s.beaten),
            "party": [
                {
                    "first_stats": _by_name(STATS, s.first_stats[seat]),
                    "ability_uses": s.ability_uses[seat],
                    "magic_uses": s.magic_uses[seat],
                }
                for seat in seats
            ],
        },
    }


def _by_name(names: tuple[str, ...], numbers: Any) -> dict[str, int]:
    return dict(zip(names, numbers[:], strict=True))


def _write_challenge(s: Position) -> dict[str, Any]:
    return {
        "kind": KINDS[s.kind],
        "round": s.bout,
        "cards": [
            {"card": NAMES[card], "total": s.totals[i], "fallen": not s.standing >> i & 1}
            for i, card in enumerate(s.cards)
            if card
        ],
        "target": s.target if AIMED >> s.phase & 1 else None,
        "held": [NAMES[card] for card in s.held if card],
    }


def _write_seat(state: State, seat: int) -> dict[str, Any]:
    s, classes = state.position, class_names(state)
    return {
        "character_class": None if s.role[seat] == UNPICKED else classes[s.role[seat]],
        "main_stat": None if s.main[seat] == UNPICKED else STATS[s.main[seat]],
        "stats": _by_name(STATS, s.stats[seat]),
        "memory": _by_name(STATS, s.memory[seat]),
        "achieved": [STATS[suit] for suit in members(s.achieved[seat])],
        "generation": s.generation[seat],
        "perished": bool(s.perished >> seat & 1),
        "magic_used": bool(s.magic_used >> seat & 1),
        "answers": s.answers[seat],
        "piles": names_of(s.piles[seat]),
        "resources": names_of(s.resources[seat]),
        "played": names_of(s.played[seat]),
        "set_aside": names_of(set_aside(s, seat)),
        "discards": names_of(s.discards[seat]),
    }
