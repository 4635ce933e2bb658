"""A position as a picture: the map, the cards on the table, and a board for each seat."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pangaia_sim.games.forests.names import CHOOSING_TREES, EVIL, LAKE, Phase
from pangaia_sim.games.forests.picture import advice, boards
from pangaia_sim.games.forests.picture.boards import CARD_HEIGHT, CARD_WIDTH
from pangaia_sim.games.forests.picture.land import Land
from pangaia_sim.games.forests.words.descriptions import TASKS
from pangaia_sim.games.forests.words.guide import ASKS
from pangaia_sim.games.forests.words.house_rules import cause_of_end
from pangaia_sim.games.forests.words.result import leaders
from pangaia_sim.games.forests.words.titles import card_title, titled
from pangaia_sim.games.pictures import HEIGHT, WIDTH, Picture, parts
from pangaia_sim.games.pictures.palette import MUTED, RED
from pangaia_sim.games.pictures.panes import Card
from pangaia_sim.games.pictures.parts import BANNER, MARGIN, Area

if TYPE_CHECKING:
    from pangaia_sim.core.contract import Event
    from pangaia_sim.core.state import State

GAP = 8
CARDS_WIDTH = 4 * (CARD_WIDTH + GAP) + 12  # Of the open Rituals and the deck.
BOARDS = Area(WIDTH - MARGIN - 404, BANNER + MARGIN, 404, HEIGHT - BANNER - 2 * MARGIN)
ROW = Area(MARGIN, HEIGHT - MARGIN - 120, BOARDS.x - 2 * MARGIN, 120)
MAP = Area(MARGIN, BANNER + 10, ROW.width, ROW.y - BANNER - 24)


def draw(state: State, seat: int | None) -> Picture:
    data = state.to_dict()
    p = parts.banner(state, _stage(state, data), seat)
    p.advice, p.tag = advice.advice(state), functools.partial(advice.tag, state)
    p.asides = ("buy", "trade")
    Land(p, MAP, state, data).draw()
    _rituals(p, state, data)
    _notes(p, state, data)
    height = (BOARDS.height + GAP) / max(state.game.players, 2)
    for other in range(state.game.players):
        area = BOARDS._replace(y=BOARDS.y + other * height, height=height - GAP)
        boards.player_board(p, area, state, data, other, state.over or seat in (None, other))
    if data["solo"]:
        area = BOARDS._replace(y=BOARDS.y + height, height=height - GAP)
        boards.evil_board(p, area, state, data["solo"])
    return p


def midway(before: State, after: State, told: Sequence[Event]) -> State:
    """The position to draw when only these events of a step have been told.

    The Corrupted Spirit's whole turn is part of the step that ends the player's.
    """
    state = before.copy()
    if not state.table.solo or before.round == after.round:
        return after
    for event in told:
        match event.kind:
            case "weather_shown":
                state.position.weather = event.a
            case "evil_moved":
                state.position.spirits[EVIL] = 1 << LAKE + event.a
            case "drained":
                state.position.energy[event.a] = event.b
            case kind if kind != "weather_flipped":
                return after
    return state


def _stage(state: State, data: dict[str, Any]) -> str:
    s = state.position
    notes = [f"round {state.round}" if state.round else "setup"]
    if s.phase in CHOOSING_TREES:
        notes.append(card_title(data["pending"]["ritual"]))
    if not state.over:
        notes.append(TASKS[data["phase"]])
    return " · ".join(notes)


def _rituals(p: Picture, state: State, data: dict[str, Any]) -> None:
    """The open Rituals, numbered as actions name them, and the deck."""
    parts.panel(p, ROW)
    places = [
        Area(ROW.x + 10 + n * (CARD_WIDTH + GAP), ROW.y + 27, CARD_WIDTH, CARD_HEIGHT)
        for n in range(4)
    ]
    *row, deck = places
    with p.figure(Area(ROW.x, ROW.y + 2, CARDS_WIDTH, ROW.height - 4)):
        for place, title in zip(places, ("Ritual 1", "Ritual 2", "Ritual 3", "Deck"), strict=True):
            p.text(place.x + CARD_WIDTH / 2, ROW.y + 15, title, 12, MUTED, "bold", "middle")
        for number, (place, card) in enumerate(zip(row, data["open_rituals"], strict=True), 1):
            boards.ritual_card(p, place.x, place.y, card)
            uses = [f"ritual {number}", f"take {number}"]
            p.spot(place, uses, meaning=boards.meaning_of(state, card))
        # In the phase of the reward, `take deck` draws a Blessing.
        uses = ["take deck"] if state.position.phase == Phase.REPLACE else []
        p.spot(deck, uses, meaning="The Rituals that are still to come.")
        if data["deck"]:
            boards.card_back(p, deck.x, deck.y, data["deck"])
        else:
            boards.ritual_card(p, deck.x, deck.y, None)


def _notes(p: Picture, state: State, data: dict[str, Any]) -> None:
    """The other public cards, and why the game ends."""
    line = Area(ROW.x + CARDS_WIDTH + 4, ROW.y + 4, ROW.width - CARDS_WIDTH - 14, parts.LINE)
    if data["achievements"]:
        cards = [
            Card(titled(name), f"{ASKS[name]} (ahead: {seats})")
            for name, seats in leaders(state).items()
        ]
        parts.row(p, line._replace(height=3 * parts.LINE), "Achievements", cards)
        line = line._replace(y=line.y + 3 * parts.LINE)
    if state.game.setup.blessings:
        parts.row(p, line, f"Blessings in the deck: {state.position.blessings_left}")
    if data["ending"]:
        cause = cause_of_end(state.game.setup, state.position.ending)
        p.text(line.x, ROW.bottom - 15, f"The end: {cause}", 12, RED, "bold", room=line.width)
        p.alert = "" if state.over else f"This is the last round: {cause}."
    elif (
        state.round == state.game.setup.max_rounds or state.round == state.game.setup.end.round > 0
    ):
        p.alert = "This is the last round."
