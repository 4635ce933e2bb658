"""A position as a picture: the map, the cards on the table, and a board for each seat."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from pangaia_sim.games.forests.names import CHOOSING_TREES, Phase
from pangaia_sim.games.forests.picture import advice, boards, pieces
from pangaia_sim.games.forests.picture.boards import CARD_HEIGHT, CARD_WIDTH
from pangaia_sim.games.forests.picture.land import Land
from pangaia_sim.games.forests.words.descriptions import TASKS
from pangaia_sim.games.forests.words.house_rules import cause_of_end
from pangaia_sim.games.forests.words.titles import card_title, titled
from pangaia_sim.games.pictures import HEIGHT, WIDTH, Picture, parts
from pangaia_sim.games.pictures.palette import MUTED, RED, RULE, SHADE
from pangaia_sim.games.pictures.parts import BANNER, MARGIN, Area

if TYPE_CHECKING:
    from pangaia_sim.core.state import State

GAP = 8
CARDS_WIDTH = 4 * (CARD_WIDTH + GAP) + 16  # Of the open Rituals and the deck.
KEY = 100  # The width of the key to the pieces.
BOARDS = Area(WIDTH - MARGIN - 404, BANNER + MARGIN, 404, HEIGHT - BANNER - 2 * MARGIN)
ROW = Area(MARGIN, HEIGHT - MARGIN - 116, BOARDS.x - 2 * MARGIN, 116)
MAP = Area(MARGIN, BANNER + 10, ROW.width, ROW.y - BANNER - 24)


def draw(state: State, seat: int | None) -> Picture:
    data = state.to_dict()
    p = parts.banner(state, _stage(state, data), seat)
    p.advice, p.tag = advice.advice(state), functools.partial(advice.tag, state)
    p.asides = ("buy", "trade")
    Land(p, MAP, state, data).draw()
    _rituals(p, state, data)
    height = (BOARDS.height + GAP) / max(state.game.players, 2)
    for other in range(state.game.players):
        area = BOARDS._replace(y=BOARDS.y + other * height, height=height - GAP)
        boards.player_board(p, area, state, data, other, state.over or seat in (None, other))
    if data["solo"]:
        area = BOARDS._replace(y=BOARDS.y + height, height=height - GAP)
        boards.evil_board(p, area, state, data["solo"])
    _notes(p, state, data)
    _key(p)
    return p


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
    parts.panel(p, ROW._replace(width=CARDS_WIDTH))
    x, y = ROW.x + 12, ROW.y + 27
    for number, card in enumerate(data["open_rituals"], 1):
        p.text(x + CARD_WIDTH / 2, ROW.y + 15, f"Ritual {number}", 12, MUTED, "bold", "middle")
        boards.ritual_card(p, x, y, card)
        p.spot(Area(x, y, CARD_WIDTH, CARD_HEIGHT), [f"ritual {number}", f"take {number}"])
        x += CARD_WIDTH + GAP
    p.text(x + CARD_WIDTH / 2, ROW.y + 15, "Deck", 12, MUTED, "bold", "middle")
    if state.position.phase != Phase.REWARD:  # There, `take deck` draws a Blessing.
        p.spot(Area(x, y, CARD_WIDTH, CARD_HEIGHT), ["take deck"])
    if data["deck"]:
        boards.card_back(p, x, y, data["deck"])
    else:
        boards.ritual_card(p, x, y, None)


def _notes(p: Picture, state: State, data: dict[str, Any]) -> None:
    """The other public cards, and why the game ends."""
    parts.panel(p, ROW._replace(x=ROW.x + CARDS_WIDTH + GAP, width=ROW.width - CARDS_WIDTH - GAP))
    x, y = ROW.x + CARDS_WIDTH + GAP + 10, ROW.y + 15
    room = ROW.right - KEY - 6 - x
    if data["achievements"]:
        p.text(x, y, "Achievements", 12, MUTED, "bold")
        parts.chips(p, Area(x, y + 11, room, 44), list(map(titled, data["achievements"])), SHADE)
        y += 65
    if state.game.setup.blessings:
        p.text(x, y, f"Blessings in the deck: {state.position.blessings_left}", 12, MUTED, "bold")
        y += 19
    if data["ending"]:
        cause = cause_of_end(state.game.setup, state.position.ending)
        p.text(x, y, f"The end: {cause}", 12, RED, "bold", room=room)


def _key(p: Picture) -> None:
    x, y = ROW.right - KEY, ROW.y
    p.line([(x, y + 10), (x, ROW.bottom - 10)], RULE)
    pieces.tree(p, x + 22, y + 38, 18, [0, 0], 0)
    pieces.seed(p, x + 22, y + 65, 7, 0)
    pieces.spirit(p, x + 22, y + 95, 11, 0)
    for down, name in ((24, "Tree and"), (37, "its level"), (65, "Seed"), (95, "Spirit")):
        p.text(x + 42, y + down, name, 11, MUTED)
