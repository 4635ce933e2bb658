"""Cards, the Player Boards and the Corrupted Spirit's."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

from pangaia_sim.games.forests.names import BLESSINGS, ELEMENTS, MARKERS, SEEDS, TREES, Phase
from pangaia_sim.games.forests.picture import pieces
from pangaia_sim.games.forests.picture.pieces import EVIL, GROUNDS
from pangaia_sim.games.forests.words.titles import blessing_name
from pangaia_sim.games.pictures import Picture, parts
from pangaia_sim.games.pictures.palette import FOREST, GOLD, INK, MUTED, RULE, SHADE, WHITE
from pangaia_sim.games.pictures.parts import Area

if TYPE_CHECKING:
    from pangaia_sim.core.state import State

CARD_WIDTH, CARD_HEIGHT = 70, 80
SLOT_WIDTH, SLOT_HEIGHT = 51, 56
BLESSED = "#f6e7bd"


def ritual_card(p: Picture, x: float, y: float, card: str | None) -> None:
    """A Ritual face up, or the place where one would lie."""
    if card is None:
        p.box(x, y, CARD_WIDTH, CARD_HEIGHT, "", RULE)
        return
    shape, *elements = card.split()
    p.box(x, y, CARD_WIDTH, CARD_HEIGHT, WHITE, INK)
    middle, level = x + CARD_WIDTH / 2, y + 42
    p.text(middle, y + 11, shape.title(), 11, face="bold", anchor="middle")
    p.text(middle, y + 70, "-".join(elements), 10, MUTED, anchor="middle", room=CARD_WIDTH - 4)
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


def _slots(p: Picture, x: float, y: float, state: State, filled: list[int], owner: int) -> None:
    """Each slot's number, its Treetop or its Life, its cost, and the Seeds that it plants."""
    in_use = EVIL if state.position.phase == Phase.BIND else state.player
    for number, slot in enumerate(state.game.setup.slots, 1):
        left = x + (number - 1) * SLOT_WIDTH
        middle = left + SLOT_WIDTH / 2 - 1.5
        p.box(left, y, SLOT_WIDTH - 3, SLOT_HEIGHT, SHADE, radius=5)
        p.spot(Area(left, y, SLOT_WIDTH - 3, SLOT_HEIGHT), [f"slot {number}"] * (owner == in_use))
        p.text(left + 4, y + 9, number, 10, INK, "bold")
        p.text(left + SLOT_WIDTH - 7, y + 9, slot.locks, 9, MUTED, anchor="end")
        if number in filled:
            pieces.treetop(p, middle, y + 27, 13, owner)
        elif slot.life:
            pieces.leaf(p, middle - 7, y + 22, 6)
            p.text(middle + 1, y + 22, slot.life, 12, INK, "bold")
        p.text(middle, y + 37, f"cost {slot.cost}", 9.5, INK, anchor="middle")
        if slot.plants and owner != EVIL:
            p.text(middle, y + 48, f"plant {slot.plants}", 9.5, MUTED, anchor="middle")


def player_board(
    p: Picture, area: Area, state: State, data: dict[str, Any], seat: int, face_up: bool
) -> None:
    one, roomy = data["seats"][seat], area.height > 200
    played, moving = len(one["rituals"]), seat == state.player
    note = f"{played} Ritual{'s' * (played != 1)} played"
    parts.seat_panel(p, area, state, seat, note)
    parts.score(p, area, state.scores()[seat], state.game.setup.extra_points[seat])
    x, y = area.x + 20, area.y + 47 + 6 * roomy
    pieces.leaf(p, x, y, 8)
    p.text(x + 11, y, one["life"], 15, face="bold", room=32)
    for index, element in enumerate(ELEMENTS):
        left = x + 54 + 42 * index
        pieces.land(p, left, y, 10.5, element)
        p.text(left + 12, y, one["resources"].get(element, 0), 14, face="bold", room=20)
        uses = [f"{verb} {element}" for verb in ("buy", "trade", "gain")]
        p.spot(Area(left - 12, y - 13, 39, 26), uses * moving)
    supply = state.position.supply[seat]
    pieces.seed(p, x + 228, y, 5.5, seat)
    p.text(x + 238, y, supply, 14, face="bold")
    p.spot(Area(x + 218, y - 13, 36, 26), ["seed supply"] * moving)
    pieces.treetop(p, x + 268, y + 5, 9, seat)
    captive = len(data["solo"]["captive"]) if data["solo"] else 0
    p.text(x + 280, y, TREES - len(one["trees"]) - captive, 14, face="bold")
    if roomy:
        captions = {8: "Life", 124: "Resources", 260: "in supply"}
        for across, caption in captions.items():
            p.text(x + across, y + 19, caption, 10, MUTED, anchor="middle")
    y += 16 + 18 * roomy
    _slots(p, area.x + 12, y, state, one["treetops"], seat)
    if state.game.setup.secret_ritual:
        x, y_card = area.right - 10 - CARD_WIDTH, y + SLOT_HEIGHT - CARD_HEIGHT
        _secret(p, x, y_card, one, face_up)
        p.spot(Area(x, y_card, CARD_WIDTH, CARD_HEIGHT), ["ritual secret"] * moving)
    x, y, width = area.x + 12, y + SLOT_HEIGHT + 5, area.width - 24
    if state.game.setup.blessings:
        if roomy:
            p.text(x, y + 8, f"Blessings: {len(one['blessings'])}", 11, MUTED, "bold")
        hand = Area(x, y + 17 * roomy, width, min(area.bottom - y - 2, 44))
        _blessings(p, hand, state, one["blessings"], seat, face_up)
        y = hand.bottom
    if played and area.bottom - y >= CARD_HEIGHT + 22:
        p.text(x, y + 7, "Rituals played", 11, MUTED, "bold")
        apart = min(CARD_WIDTH + 6, (width - CARD_WIDTH) / max(played - 1, 1))
        for index, card in enumerate(one["rituals"]):
            ritual_card(p, x + index * apart, y + 18, card)


def _secret(p: Picture, x: float, y: float, one: dict[str, Any], face_up: bool) -> None:
    if one["secret"] is None or face_up or one["secret_known"]:
        ritual_card(p, x, y, one["secret"])
        if one["secret"] and one["secret_known"]:
            parts.chip(p, x + 11, y + CARD_HEIGHT + 9, "known", SHADE)
    else:
        card_back(p, x, y, "?")


def _blessings(
    p: Picture, area: Area, state: State, hand: list[str], seat: int, face_up: bool
) -> None:
    """The hand, or while the seat chooses one to keep, the Blessings that it drew."""
    offered = Counter(dict(zip(BLESSINGS, state.position.offered, strict=True)))
    drawn = list(offered.elements()) if seat == state.player else []
    if not face_up:
        parts.card_backs(p, area.x, area.y + 11, len(hand) + len(drawn), area.width)
        return
    names = [f"{blessing_name(name)}?" for name in drawn] + parts.counted(map(blessing_name, hand))
    uses = [f"keep {name}" for name in drawn] + [f"play {name}" for name in dict.fromkeys(hand)]
    parts.chips(p, area, names, BLESSED, uses * (seat == state.player))


def evil_board(p: Picture, area: Area, state: State, solo: dict[str, Any]) -> None:
    parts.panel(p, area)
    pieces.spirit(p, area.x + 22, area.y + 21, 12, EVIL)
    p.text(area.x + 42, area.y + 20, "The Corrupted Spirit", 15, face="bold")
    p.text(
        area.x + 12, area.y + 52, f"Treetops bound: {len(solo['bound'])} of 6", 12, MUTED, "bold"
    )
    _slots(p, area.x + 12, area.y + 64, state, solo["bound"], EVIL)
    x, weather = area.right - 10 - CARD_WIDTH, solo["weather"]
    p.box(x, area.y + 40, CARD_WIDTH, CARD_HEIGHT, GROUNDS.get(weather, RULE), INK)
    p.text(x + CARD_WIDTH / 2, area.y + 51, "Weather", 11, face="bold", anchor="middle")
    pieces.sign(p, x + CARD_WIDTH / 2, area.y + 81, 16, weather)
    p.text(x + CARD_WIDTH / 2, area.y + 110, weather, 10, anchor="middle")
    corrupted = list(solo["energy"].values()).count(0)
    p.text(area.x + 12, area.y + 146, "Corrupted tiles", 12, MUTED, "bold")
    for marker in range(MARKERS):
        x, used = area.x + 164 + 28 * marker, marker < corrupted
        p.disc(x, area.y + 146, 10, pieces.BLIGHT if used else "", INK if used else RULE)
        p.text(x, area.y + 146, "✕" * used, 13, WHITE, "bold", "middle")
    p.text(area.x + 12, area.y + 176, "Seeds of Evil", 12, MUTED, "bold")
    for index in range(min(sum(solo["seeds"].values()), SEEDS)):
        pieces.seed(p, area.x + 164 + 28 * index, area.y + 176, 8, EVIL)
    p.text(area.x + 12, area.y + 206, "Weather under the top card", 12, MUTED, "bold")
    for index, (name, copies) in enumerate(solo["weather_deck"].items()):
        pieces.sign(p, area.x + 22 + 56 * index, area.y + 230, 9, name)
        p.text(area.x + 36 + 56 * index, area.y + 230, copies, 14, face="bold")
    key = "The number on a Lake is its tile's Land Energy."
    p.text(area.x + 12, area.y + 262, key, 11, MUTED)
