"""A position as a picture: the mountain from above, and a panel for each seat."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any

from pangaia_sim.core.wording import counted
from pangaia_sim.games.gods.rules.board import (
    DIRECTIONS,
    DISTANCE,
    LAYER,
    LAYERS,
    NAMES,
    NEIGHBOUR,
    SIDE,
    TOP,
)
from pangaia_sim.games.gods.state import ACTION_NAMES, Action, Phase
from pangaia_sim.games.gods.words.descriptions import card_text, card_with, goods
from pangaia_sim.games.gods.words.guide import worth
from pangaia_sim.games.pictures import HEIGHT, WIDTH, Picture, parts
from pangaia_sim.games.pictures.palette import GOLD, INK, MUTED, SEATS, WHITE, blend
from pangaia_sim.games.pictures.panes import Card, Pane
from pangaia_sim.games.pictures.parts import BANNER, MARGIN, Area

if TYPE_CHECKING:
    from pangaia_sim.core.state import State

CELL = 68
LEFT, UPPER = 28, BANNER + 28
GROUND = ("#a9bf94", "#c3cba2", "#d8d2b4", "#e6e1d6", "#fdfdfb")  # From meadow to snow.
STONE, MORTAR = "#57524b", "#b9b2a5"
CARD = "#f6e7bd"
SIDEBAR = Area(LEFT + SIDE * CELL + 22, BANNER + MARGIN, WIDTH - LEFT - SIDE * CELL - 36, 0)
PAWN = ((-0.3, -0.25), (0.3, -0.25), (0.45, 0.35), (0.8, 0.75), (0.8, 1), (-0.8, 1), (-0.8, 0.75),
        (-0.45, 0.35))  # fmt: skip


def draw(state: State, seat: int | None) -> Picture:
    data, setup = state.to_dict(), state.game.setup
    p = parts.banner(state, f"round {state.round} of {setup.turns}", seat)
    p.panes.append(Pane())
    with p.figure(Area(LEFT - 2, UPPER - 2, SIDE * CELL + 8, SIDE * CELL + 10)):
        _mountain(p)
        _pieces(p, data)
        _spots(p, state, data)
    if state.round == setup.turns and not state.over:
        p.alert = "This is the last round."
    p.advice, p.tag, p.asides = _advice(state), _tag, ("wall",)
    height = 488 / setup.players
    for other, points in enumerate(state.scores()):
        area = SIDEBAR._replace(y=SIDEBAR.y + other * height, height=height - 8)
        parts.seat_panel(p, area, state, other, _note(state, data, other))
        parts.score(p, area, points, setup.extra_points[other])
        with p.figure(Area(area.x + 4, area.y + 34, area.width - 8, 28)):
            _stocks(p, area, state, data, other)
        _hand(p, area, state, data, other, state.over or seat in (None, other))
    top = HEIGHT - MARGIN - 156
    _layers(p, SIDEBAR._replace(y=top, height=156), state, data)
    return p


def _centre(space: int) -> tuple[float, float]:
    return LEFT + (space % SIDE + 0.5) * CELL, UPPER + (space // SIDE + 0.5) * CELL


def _advice(state: State) -> str:
    if state.position.phase == Phase.EARTHQUAKE:
        return "Click the wall to bring down."
    if state.position.moves:
        return "Click a marked space to make your move. Walls and cards may come before or after."
    return "Your move is made. Build a wall or use a card if you can and wish, and end the turn."


def _tag(action: int) -> str:
    """Clicks on the mountain do several things, so each space says which."""
    return (
        "" if action == Action.PICK_UP or action >= Action.PLAY else ACTION_NAMES[action].split()[0]
    )


def _spots(p: Picture, state: State, data: dict[str, Any]) -> None:
    """A space stands for what can be done to it, and a rival's pawn for a battle."""
    uses = {space: [f"claim {name}", f"wall {name}"] for space, name in enumerate(NAMES)}
    pawns, board = state.position.pawn, "".join(data["board"])
    for direction, space in zip(DIRECTIONS, NEIGHBOUR[pawns[state.player]], strict=True):
        if space in uses and board[space] in ("#", str(state.player)):
            uses[space] = [f"{'break' if board[space] == '#' else 'walk'} {direction}"]
    for places in range(1, state.game.players):
        space = pawns[(state.player + places) % state.game.players]
        uses[space] = ["challenge" if space == TOP else f"battle rival {places}"]
    for space, actions in uses.items():
        x, y = _centre(space)
        is_fight = actions[0].startswith(("challenge", "battle"))
        p.spot(Area(x - 30, y - 30, 61, 61), actions, not is_fight, _meaning(state, space))


def _meaning(state: State, space: int) -> str:
    setup, layer = state.game.setup, LAYER[space]
    gain = goods(setup.population_gain[layer], setup.resource_gain[layer])
    return (
        f"Space {NAMES[space]}, on layer {layer + 1}: while free, it costs "
        f"{goods(setup.claim_cost[layer], 0)} and brings {gain}."
    )


def _mountain(p: Picture) -> None:
    for layer, ground in enumerate(GROUND):
        x, y, side = LEFT + layer * CELL, UPPER + layer * CELL, (SIDE - 2 * layer) * CELL
        p.box(x + 2, y + 4, side + 2, side + 2, blend(ground, INK, 0.4), radius=8)
        p.box(x, y, side, side, ground, blend(ground, INK, 0.55), 1.5, radius=7)
        for step in range(CELL, side, CELL):
            p.line([(x + step, y + 2), (x + step, y + side - 2)], blend(ground, INK, 0.16))
            p.line([(x + 2, y + step), (x + side - 2, y + step)], blend(ground, INK, 0.16))


def _pieces(p: Picture, data: dict[str, Any]) -> None:
    board = "".join(data["board"])
    owners = {space: int(mark) for space, mark in enumerate(board) if mark.isdigit()}
    for space, owner in owners.items():
        x, y = _centre(space)
        fill = blend(SEATS[owner], WHITE, 0.5)
        p.box(x - 28, y - 28, 57, 57, fill, blend(SEATS[owner], INK, 0.2), 1.5)
    if TOP not in owners:
        p.polygon(parts.star(*_centre(TOP), 19), GOLD, INK)
    for name, link in data["links"].items():
        space = NAMES.index(name)
        if link and DISTANCE[space, NAMES.index(link)] == 1:
            colour = blend(SEATS[owners[space]], INK, 0.2)
            p.line([_centre(space), _centre(NAMES.index(link))], colour, 3)
    pawns = {NAMES.index(one["pawn"]) for one in data["seats"]}
    for space, mark in enumerate(board):
        x, y = _centre(space)
        if mark == "#":
            _wall(p, x, y)
        elif space in pawns:
            _pawn(p, x + 6, y + 2, owners[space], crowned=space == TOP)
        elif space in owners:
            parts.token(p, x, y, 7, owners[space])
        colour = INK if space in owners else blend(GROUND[LAYER[space]], INK, 0.65)
        p.text(x - 27, y - 20, NAMES[space], 10, colour)


def _wall(p: Picture, x: float, y: float) -> None:
    p.box(x - 26, y - 10, 53, 41, MORTAR, INK, radius=3)
    for row in range(3):
        joints = (0, 9, 26, 43, 51) if row % 2 else (0, 17, 34, 51)
        for start, end in pairwise(joints):
            p.box(x - 24 + start, y - 8 + 13 * row, end - start - 2, 11, STONE, radius=1.5)


def _pawn(p: Picture, x: float, y: float, seat: int, crowned: bool) -> None:
    p.polygon(parts.placed(x + 2, y + 3, 22, PAWN), SEATS[seat], INK, 1.5)
    p.disc(x + 2, y - 9, 10, SEATS[seat], INK, 1.5)
    parts.token(p, x + 2, y + 14, 6, seat)
    if crowned:
        crown = ((-1, 0.6), (-1.2, -0.6), (-0.5, 0), (0, -0.9), (0.5, 0), (1.2, -0.6), (1, 0.6))
        p.polygon(parts.placed(x + 2, y - 21, 9, crown), GOLD, INK)


def _note(state: State, data: dict[str, Any], seat: int) -> str:
    one = data["seats"][seat]
    notes = ["holds the top" if one["pawn"] == NAMES[TOP] else f"on {one['pawn']}"]
    if one["war_cry"]:
        notes.append(f"{card_with(state.game.setup, 'war_cry')} +{one['war_cry']}")
    if seat == data["player"] and not data["over"]:
        notes.append(f"{counted(data['turn']['moves'], 'move')} left")
    return " · ".join(notes)


def _stocks(p: Picture, area: Area, state: State, data: dict[str, Any], seat: int) -> None:
    one, points = data["seats"][seat], state.game.setup.points
    stocks = {
        "territory": ("".join(data["board"]).count(str(seat)), points.territory),
        "resources": (one["resources"], points.resources),
        "population": (one["population"], points.population),
    }
    x, y = area.x + 13, area.y + 48
    for name, (amount, each) in stocks.items():
        width = p.text(x, y, amount, 17, face="bold") + 4
        width += p.text(x + width, y + 1, name, 13, MUTED)
        meaning = f"At {counted(each, 'point')} each, that is {amount * each} of the score."
        p.spot(Area(x - 3, y - 12, width + 6, 24), (), meaning=meaning)
        x += width + 18


def _hand(
    p: Picture, panel: Area, state: State, data: dict[str, Any], seat: int, face_up: bool
) -> None:
    hand, powers = data["seats"][seat]["hand"], state.game.setup.powers
    cards = [
        Card(card.name, card_text(card, state), f"play card {kind}" if seat == state.player else "")
        for kind, card in enumerate(powers, 1)
        for _ in range(hand.count(card.name) if face_up else 0)
    ]
    if powers:
        area = Area(panel.x + 12, panel.y + 62, panel.width - 24, panel.height - 66)
        parts.row(p, area, f"In hand: {len(hand)}", parts.stacked(cards), CARD)


def _layers(p: Picture, area: Area, state: State, data: dict[str, Any]) -> None:
    setup = state.game.setup
    parts.panel(p, area)
    rows = {
        "population paid": setup.claim_cost,
        "population gained": setup.population_gain,
        "resources gained": setup.resource_gain,
    }
    columns = [area.right - 36 - 54 * (LAYERS - 1 - layer) for layer in range(LAYERS)]
    with p.figure(Area(area.x + 4, area.y + 2, area.width - 8, 86)):
        p.text(area.x + 12, area.y + 18, "Layer", 13, MUTED, "bold")
        for layer, x in enumerate(columns):
            p.box(
                x - 23, area.y + 8, 46, 20, GROUND[layer], blend(GROUND[layer], INK, 0.4), radius=4
            )
            p.text(x, area.y + 18, layer + 1, 13, face="bold", anchor="middle")
        for row, (name, amounts) in enumerate(rows.items()):
            p.text(area.x + 12, area.y + 41 + 17 * row, name, 13, MUTED)
            for x, amount in zip(columns, amounts, strict=True):
                p.text(x, area.y + 41 + 17 * row, amount, 13, anchor="middle")
    below = Area(area.x + 12, area.y + 87, area.width - 24, 3 * parts.LINE)
    parts.row(p, below._replace(height=0), f"Points: {worth(setup)}.")
    if setup.powers:
        played = sorted(name for one in data["seats"] for name in one["played"])
        heading = f"Power cards: {state.position.deck_size} in the deck, {len(played)} played"
        parts.row(p, below, heading, parts.stacked(map(Card, played)))
