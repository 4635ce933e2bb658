"""Cards, the Player Boards and the Corrupted Spirit's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pangaia_sim.core.hooks import in_force
from pangaia_sim.core.wording import counted
from pangaia_sim.games.forests.hooks import Number
from pangaia_sim.games.forests.names import CARDS, ELEMENTS, MARKERS, SEEDS, SLOTS, TREES, Phase
from pangaia_sim.games.forests.picture import pieces
from pangaia_sim.games.forests.picture.pieces import EVIL, GROUNDS
from pangaia_sim.games.forests.words.descriptions import blessing_effect
from pangaia_sim.games.forests.words.guide import ritual_rule, slot_rule
from pangaia_sim.games.forests.words.narration import WEATHER_ACTIONS
from pangaia_sim.games.forests.words.titles import blessing_name, card_title, titled
from pangaia_sim.games.pictures import Picture, parts
from pangaia_sim.games.pictures.palette import FOREST, GOLD, INK, MUTED, RULE, SHADE, WHITE
from pangaia_sim.games.pictures.panes import Card
from pangaia_sim.games.pictures.parts import Area

if TYPE_CHECKING:
    from pangaia_sim.core.state import State

CARD_WIDTH, CARD_HEIGHT = 76, 84
SLOT_WIDTH, SLOT_HEIGHT = 50, 62
BLESSED = "#f6e7bd"


def ritual_card(p: Picture, x: float, y: float, card: str | None) -> None:
    """A Ritual face up, or the place where one would lie."""
    if card is None:
        p.box(x, y, CARD_WIDTH, CARD_HEIGHT, "", RULE)
        return
    shape, *elements = card.split()
    p.box(x, y, CARD_WIDTH, CARD_HEIGHT, WHITE, INK)
    middle, level = x + CARD_WIDTH / 2, y + 42
    if not elements:  # A house rule's.
        p.text(middle, level, titled(card), 12, face="bold", anchor="middle", room=CARD_WIDTH - 4)
        return
    p.text(middle, y + 11, shape.title(), 12, face="bold", anchor="middle")
    p.text(middle, y + 73, "-".join(elements), 12, MUTED, anchor="middle")
    if shape == "trail":
        for step in (-1, 0, 1):
            p.disc(middle + 5 * step, level - 4 * step, 1.7, MUTED)
        pieces.land(p, middle - 19, level + 7, 12, elements[0])
        pieces.land(p, middle + 19, level - 7, 12, elements[1])
    elif shape == "star":
        for point in parts.regular(middle, level, 19, 6, 30):
            p.disc(*point, 3.6, SHADE, MUTED)
        pieces.land(p, middle, level, 13, elements[0])
    else:
        peak = ((middle - 27, level + 19), (middle, level - 22), (middle + 27, level + 19))
        p.polygon(peak, SHADE, MUTED)
        pieces.land(p, middle, level + 5, 12, elements[0])


def card_back(p: Picture, x: float, y: float, label: object) -> None:
    p.box(x, y, CARD_WIDTH, CARD_HEIGHT, FOREST, INK)
    p.polygon(parts.regular(x + CARD_WIDTH / 2, y + CARD_HEIGHT / 2, 26, 6), "", GOLD, 1.5)
    p.text(x + CARD_WIDTH / 2, y + CARD_HEIGHT / 2, label, 20, WHITE, "bold", "middle")


def meaning_of(state: State, card: str | None) -> str:
    if card and card not in CARDS:
        return f"{card_title(card)}. To play it, {state.game.rules.house.about(card)}."
    return f"{card_title(card)}. {ritual_rule(state.game.setup, card)}" if card else ""


def _slots(p: Picture, x: float, y: float, state: State, filled: list[int], owner: int) -> None:
    """Each slot's number, its Treetop or its Life, its cost, and the Seeds that it plants."""
    in_use = EVIL if state.position.phase == Phase.BIND else state.player
    for number, slot in enumerate(state.game.setup.slots, 1):
        area = Area(x + (number - 1) * SLOT_WIDTH, y, SLOT_WIDTH - 2, SLOT_HEIGHT)
        middle = area.x + area.width / 2
        p.box(*area, SHADE, radius=5)
        rule = f"costs {slot.cost} to bind" if owner == EVIL else slot_rule(slot)
        if owner == EVIL and slot.life and state.game.setup.blessings:
            rule += f", and gives {counted(slot.life, 'Blessing')}"
        p.spot(
            area, [f"slot {number}"] if owner == in_use else [], meaning=f"Slot {number} {rule}."
        )
        p.text(area.x + 4, y + 9, number, 12, INK, "bold")
        p.text(area.right - 4, y + 9, slot.locks, 12, MUTED, anchor="end")
        if number in filled:
            pieces.treetop(p, middle, y + 30, 13, owner)
        elif slot.life:
            pieces.leaf(p, middle - 7, y + 24, 6)
            p.text(middle + 1, y + 24, slot.life, 12, INK, "bold")
        p.text(middle, y + 40, f"cost {slot.cost}", 12, INK, anchor="middle")
        if slot.plants and owner != EVIL:
            p.text(middle, y + 53, f"plant {slot.plants}", 12, MUTED, anchor="middle")


def player_board(
    p: Picture, area: Area, state: State, data: dict[str, Any], seat: int, face_up: bool
) -> None:
    one, setup = data["seats"][seat], state.game.setup
    notes = [f"{counted(len(one['rituals']), 'Ritual')} played"]
    if one["secret"] and one["secret_known"]:
        notes.append("card known")
    parts.seat_panel(p, area, state, seat, " · ".join(notes))
    parts.score(p, area, state.scores()[seat], setup.extra_points[seat])
    board = Area(area.x + 8, area.y + 32, area.width - 16, 98)
    with p.figure(board):
        _stocks(p, board.x + 4, board.y + 14, state, data, seat)
        _slots(p, board.x + 4, board.y + 31, state, one["treetops"], seat)
        if setup.secret_ritual:
            place = Area(board.right - 4 - CARD_WIDTH, board.y + 9, CARD_WIDTH, CARD_HEIGHT)
            _secret(p, place, state, one, seat, face_up or one["secret_known"])
    rest = Area(area.x + 12, board.bottom, area.width - 24, area.bottom - board.bottom - 2)
    if setup.blessings:
        _blessings(
            p, rest._replace(height=min(rest.height, 3 * parts.LINE)), state, data, seat, face_up
        )
    if one["rituals"] and rest.height > 3 * parts.LINE + CARD_HEIGHT + 24:
        y = rest.bottom - CARD_HEIGHT - 8
        p.text(rest.x, y - 11, "Rituals played", 12, MUTED, "bold")
        apart = min(CARD_WIDTH + 6, (rest.width - CARD_WIDTH) / max(len(one["rituals"]) - 1, 1))
        for index, card in enumerate(one["rituals"]):
            ritual_card(p, rest.x + index * apart, y, card)


def _stocks(p: Picture, x: float, y: float, state: State, data: dict[str, Any], seat: int) -> None:
    one = data["seats"][seat]

    def stock(left: float, width: float, amount: int, meaning: str, *actions: str) -> None:
        p.text(left + 22, y, amount, 14, face="bold", room=width - 22)
        p.spot(
            Area(left - 1, y - 13, width, 26),
            actions if seat == state.player else (),
            meaning=meaning,
        )

    pieces.leaf(p, x + 10, y, 8)
    stock(x, 50, one["life"], "Life: each is a point at the end, and can stand in for a Resource.")
    for index, element in enumerate(ELEMENTS):
        left, uses = x + 52 + 43 * index, (f"{verb} {element}" for verb in ("buy", "trade", "gain"))
        pieces.land(p, left + 10, y, 10.5, element)
        meaning = f"{element.title()} Resources, which pay for Treetops."
        stock(left, 42, one["resources"].get(element, 0), meaning, *uses)
    pieces.seed(p, x + 238, y, 5.5, seat)
    stock(x + 226, 34, state.position.supply[seat], "Seeds in the supply.", "seed supply")
    pieces.treetop(p, x + 271, y + 5, 9, seat)
    captive = len(data["solo"]["captive"]) if data["solo"] else 0
    trees = in_force(state, Number.TREE_LIMIT, TREES, seat)
    stock(x + 260, 42, trees - len(one["trees"]) - captive, "Trees in the supply.")


def _secret(
    p: Picture, place: Area, state: State, one: dict[str, Any], seat: int, face_up: bool
) -> None:
    if face_up or one["secret"] is None:
        ritual_card(p, place.x, place.y, one["secret"])
        meaning = meaning_of(state, one["secret"])
    else:
        card_back(p, place.x, place.y, "?")
        meaning = "A secret Ritual, which only its holder knows."
    p.spot(place, ["ritual secret"] if seat == state.player else [], meaning=meaning)


def _blessings(
    p: Picture, area: Area, state: State, data: dict[str, Any], seat: int, face_up: bool
) -> None:
    """The hand, after the Blessings that the seat drew, while it chooses one to keep."""
    hand, is_moving = data["seats"][seat]["blessings"], seat == state.player
    drawn = data["pending"].get("offered", []) if is_moving else []
    cards = [
        Card(f"{blessing_name(it)}?", blessing_effect(it, state), f"keep {it}") for it in drawn
    ]
    cards += [
        Card(blessing_name(it), blessing_effect(it, state), f"play {it}" if is_moving else "")
        for it in hand
    ]
    parts.row(p, area, f"Blessings: {len(hand)}", parts.stacked(cards) if face_up else (), BLESSED)


def evil_board(p: Picture, area: Area, state: State, solo: dict[str, Any]) -> None:
    parts.panel(p, area, "The Corrupted Spirit")
    board = Area(area.x + 8, area.y + 30, area.width - 16, 190)
    x, y = board.x + 4, board.y + 14
    with p.figure(board):
        pieces.spirit(p, x + 12, y, 9, EVIL)
        p.text(x + 30, y, f"Treetops bound: {len(solo['bound'])} of {SLOTS}", 13, face="bold")
        _slots(p, x, y + 17, state, solo["bound"], EVIL)
        _weather(
            p, Area(board.right - 4 - CARD_WIDTH, y - 5, CARD_WIDTH, CARD_HEIGHT), solo["weather"]
        )
        for line, heading in enumerate(("Corrupted tiles", "Seeds of Evil", "Weather below")):
            p.text(x, y + 100 + 30 * line, heading, 12, MUTED, "bold")
        corrupted = list(solo["energy"].values()).count(0)
        for marker in range(MARKERS):
            fill, rim = (pieces.BLIGHT, INK) if marker < corrupted else ("", RULE)
            p.disc(x + 130 + 28 * marker, y + 100, 10, fill, rim)
        for index in range(min(sum(solo["seeds"].values()), SEEDS)):
            pieces.seed(p, x + 130 + 28 * index, y + 130, 8, EVIL)
        for index, (name, copies) in enumerate(solo["weather_deck"].items()):
            pieces.sign(p, x + 130 + 50 * index, y + 160, 9, name)
            p.text(x + 143 + 50 * index, y + 160, copies, 14, face="bold")
    key = Area(x, board.bottom, area.width - 24, parts.LINE)
    parts.row(p, key, "The number on a Lake is its tile's Land Energy.")


def _weather(p: Picture, place: Area, weather: str) -> None:
    middle = place.x + place.width / 2
    p.box(*place, GROUNDS.get(weather, RULE), INK)
    p.text(middle, place.y + 11, weather.title(), 12, face="bold", anchor="middle")
    pieces.sign(p, middle, place.y + 42, 16, weather)
    if weather in ELEMENTS:
        action = WEATHER_ACTIONS[ELEMENTS.index(weather)]
        p.text(middle, place.y + 73, action, 12, anchor="middle")
        p.spot(place, (), meaning=f"The Weather on top. The Spirit's next action is {action}.")
