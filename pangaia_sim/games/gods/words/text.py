"""A position as text."""

from __future__ import annotations

import textwrap
from collections import Counter
from typing import TYPE_CHECKING

from pangaia_sim.core.labels import seat_name, the_seat
from pangaia_sim.core.wording import counted, listing
from pangaia_sim.games.gods.data.writing import card_names
from pangaia_sim.games.gods.rules.board import COLUMNS, LAYER, NAMES, NOWHERE, SIDE, TOP
from pangaia_sim.games.gods.state import FREE, NO_CARD, WALLED, Phase, Position
from pangaia_sim.games.gods.words.descriptions import card_text, card_with

if TYPE_CHECKING:
    from pangaia_sim.core.state import State

KEY = (
    "[A]  a seat's pawn",
    " A   its territory",
    "###  a wall",
    ". : - = ^  free, from layer 1 to the top",
)
GROUND = ".:-=^"  # A free space, by layer.
LETTERS = "ABCD"  # Of the seats, on the board.
NAME_WIDTH = 17


def text(state: State, seat: int | None) -> str:
    open_hands = range(state.game.players) if seat is None or state.over else [seat]
    sections = (
        [_headline(state)],
        _board(state.position),
        _seats(state),
        _links(state.position),
        _cards(state, list(open_hands)),
        [] if state.over else [_turn(state)],
    )
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _headline(state: State) -> str:
    if not state.over:
        when = f"round {state.round} of {state.game.setup.turns}"
        return f"Planet of the Gods, {when}: {the_seat(state.player)} to move"
    winners = [the_seat(seat) for seat, share in enumerate(state.wins()) if share]
    verb = "wins" if len(winners) == 1 else "share the win"
    return f"Planet of the Gods is over: {listing(winners)} {verb}"


def _space(s: Position, space: int) -> str:
    content = s.spaces[space]
    if content == WALLED:
        return "###"
    if content == FREE:
        return f" {GROUND[LAYER[space]]} "
    return f"[{LETTERS[content]}]" if s.pawn[content] == space else f" {LETTERS[content]} "


def _board(s: Position) -> list[str]:
    rim = f"   +{'-' * (3 * SIDE + 2)}+"
    lines = ["      " + "  ".join(COLUMNS), rim]
    for row in range(SIDE):
        spaces = "".join(_space(s, SIDE * row + column) for column in range(SIDE))
        lines.append(f" {row + 1} | {spaces} |   {KEY[row] if row < len(KEY) else ''}".rstrip())
    return [*lines, rim]


def _links(s: Position) -> list[str]:
    links = [f"{NAMES[space]}>{NAMES[to]}" for space, to in enumerate(s.link) if to != NOWHERE]
    return textwrap.wrap(f"A retreat goes along: {' '.join(links)}", 80) if links else []


def _fallback(state: State, seat: int) -> str:
    s = state.position
    space = s.pawn[seat]
    for _ in range(state.game.setup.retreat):
        if s.link[space] != NOWHERE:
            space = s.link[space]
    return NAMES[space]


def _seats(state: State) -> list[str]:
    s = state.position
    heads = ("pawn", "back to", "territory", "resources", "population", "cards", "score")
    lines = [" " * NAME_WIDTH + "  ".join(heads)]
    for seat, score in enumerate(state.scores()):
        cells = (
            "top" if s.pawn[seat] == TOP else NAMES[s.pawn[seat]], _fallback(state, seat),
            s.territory[seat], s.resources[seat], s.population[seat], s.cards[seat], score,
        )  # fmt: skip
        line = f"{seat_name(seat)} ({LETTERS[seat]})".ljust(NAME_WIDTH)
        line += "  ".join(f"{cell:>{len(head)}}" for head, cell in zip(heads, cells, strict=True))
        bonus = f"  {card_with(state.game.setup, 'war_cry')} +{s.war_cry[seat]}"
        if extra := state.game.setup.extra_points[seat]:
            line += f" ({extra} extra)"
        lines.append(line + (bonus if s.war_cry[seat] else ""))
    return lines


def _cards(state: State, open_hands: list[int]) -> list[str]:
    s, setup = state.position, state.game.setup
    if not setup.powers:
        return []
    played = Counter(name for pile in s.played for name in card_names(setup, pile))
    listed = ", ".join(
        f"{played[card.name]} {card.name}" for card in setup.powers if played[card.name]
    )
    lines = [f"Power cards: {s.deck_size} in the deck; played: {listed or 'none'}"]
    for seat in open_hands:
        lines.append(f"{the_seat(seat)} holds{':' if s.cards[seat] else ' none'}")
        for kind, card in enumerate(setup.powers):
            if number := s.hand[seat][kind]:
                new = " (one is new)" if (seat, kind) == (s.player, s.picked_up) else ""
                lines.append(f"  {number} {card.name}{new}: {card_text(card, state)}")
    return lines


def _turn(state: State) -> str:
    s = state.position
    deeds = {
        f"built {counted(s.walls, 'wall')}": s.walls,
        "played a card": s.has_played,
        "picked up a card": s.picked_up != NO_CARD,
        "battled": s.has_battled,
    }
    parts = [f"{counted(s.moves, 'move')} left", *(deed for deed, done in deeds.items() if done)]
    if s.phase == Phase.EARTHQUAKE:
        card = card_with(state.game.setup, "earthquake")
        parts.append(f"now chooses the wall that the {card} brings down")
    return f"This turn: {', '.join(parts)}"
