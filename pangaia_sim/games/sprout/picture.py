"""A position as a picture: the campaign, the challenge, and where each plant's 52 cards lie."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pangaia_sim.core.labels import seat_name
from pangaia_sim.core.wording import counted
from pangaia_sim.games.pictures import HEIGHT, WIDTH, Picture, parts
from pangaia_sim.games.pictures.palette import (
    FOREST,
    GOLD,
    INK,
    MUTED,
    PANEL,
    RED,
    RULE,
    SEATS,
    SHADE,
    WHITE,
    blend,
)
from pangaia_sim.games.pictures.panes import Card
from pangaia_sim.games.pictures.parts import BANNER, MARGIN, Area
from pangaia_sim.games.sprout.data.cards import card_named
from pangaia_sim.games.sprout.rules.cards import LETTERS, MAX_STAT, RANKS, STATS, SYMBOLS
from pangaia_sim.games.sprout.state import TARGETS
from pangaia_sim.games.sprout.words import text
from pangaia_sim.games.sprout.words.guide import abilities
from pangaia_sim.games.sprout.words.text import points_to_spend

if TYPE_CHECKING:
    from pangaia_sim.core.contract import Event
    from pangaia_sim.core.state import State

SUIT_INKS = (INK, INK, RED, RED)
LEAF, WITHERED, SOIL = "#4f9a55", "#b09a6e", "#8a6f4d"
# Where a card lies: its fill and its border. One that lies elsewhere is a dot.
PILE, RESOURCE, PLAYED = (WHITE, INK), (SHADE, ""), ("#f9d976", INK)
TOP = Area(MARGIN, BANNER + MARGIN, WIDTH - 2 * MARGIN, 170)
GAP = 10
SUITS_WIDTH = 430  # Of a plant's cards, at most.
WHERE = {
    PILE: "is in the pile, from which cards are drawn at random",
    RESOURCE: "is in the resource deck, which deals challenges, rewards and penalties",
    PLAYED: "was played in this challenge",
    None: "is out until the plant evolves",
}
BLADE = ((0, 0), (0.2, -0.38), (0.6, -0.58), (1, -0.55), (0.85, -0.18), (0.5, 0.04))
_AFTERMATH = ("reward", "penalty", "evolved", "perished")
ADVICE = {
    "class": "Choose your plant's class.",
    "main": "Choose the main stat: click its name.",
    "points": "Spend an extra point: click the stat to raise.",
    "turn": "Draw toward the challenge: click its card, or use a button.",
    "control": "Play the card that you hold, or try for a better one.",
    "keep": "Choose which of the two cards to play.",
    "magic": "Add a Magic card, or keep your Magic for later in this challenge.",
    "return": "The challenge is lost. Click the played card that goes back to its resource deck.",
    "evolve": "Evolve now into an heir with a fresh pile, or live on.",
}


def draw(state: State, seat: int | None) -> Picture:
    """Nobody has secrets, so every seat sees the same."""
    data, setup = state.to_dict(), state.game.setup
    stage = f"challenge {state.round} of {setup.challenges}" if state.round else "making characters"
    p = parts.banner(state, stage, None)
    p.advice, p.period = ADVICE.get(data["phase"], ""), "challenge"
    if data["phase"] == "points":
        p.advice += f" You have {counted(points_to_spend(state, state.player), 'point')} left."
    if state.round == setup.challenges and not state.over:
        p.alert = "This is the last challenge. After it every plant must evolve."
    _challenge(p, TOP._replace(width=724), state, data)
    campaign = TOP._replace(x=TOP.x + 734, width=TOP.width - 734)
    parts.panel(p, campaign, "Campaign")
    with p.figure(campaign._replace(y=TOP.y + 30, height=TOP.height - 34)):
        _campaign(p, campaign, state, data)
    across = 2 if setup.players == 4 else min(setup.players, 3)
    down = -(-setup.players // across)
    width = (TOP.width + GAP) / across
    height = (HEIGHT - MARGIN - TOP.bottom) / down
    for other in range(setup.players):
        x, y = TOP.x + other % across * width, TOP.bottom + GAP + other // across * height
        _character(p, Area(x, y, width - GAP, height - GAP), state, data, other)
    return p


def midway(before: State, after: State, told: Sequence[Event]) -> State:
    """The position to draw when only these events of a step have been told.

    The step that ends a challenge clears it away, so it stays in sight until its result is told.
    """
    old, new = before.position, after.position
    if not old.cards[0] or new.cards[0] or any(event.kind in _AFTERMATH for event in told):
        return after
    state = before.copy()
    for event in told:
        if event.kind == "added":
            state.position.totals[list(old.cards).index(event.a)] = event.b
        elif event.kind == "fell":
            state.position.standing &= ~(1 << list(old.cards).index(event.a))
    return state


def _card(p: Picture, x: float, y: float, height: float, name: str, fill: str = WHITE) -> None:
    suit, width = LETTERS.index(name[-1]), 0.7 * height
    p.box(x, y, width, height, fill, INK, 1.2, radius=height / 12)
    middle, ink = x + width / 2, SUIT_INKS[suit]
    p.text(middle, y + 0.29 * height, name[:-1], 0.32 * height, ink, "bold", "middle")
    p.text(middle, y + 0.68 * height, SYMBOLS[suit], 0.46 * height, ink, anchor="middle")


def _challenge(p: Picture, area: Area, state: State, data: dict[str, Any]) -> None:
    challenge = data["challenge"]
    if challenge is None:
        lull = "The party is taking root" if not state.round else "Each plant may evolve"
        parts.panel(p, area, "The campaign is over" if state.over else lull)
        return
    host, rounds = seat_name(state.position.host), text.rounds(state)
    stage = "lost" if data["phase"] == "return" else f"round {challenge['round']} of {rounds}"
    parts.panel(p, area, f"{challenge['kind'].title()} challenge · {host} hosts · {stage}")
    for index in range(len(challenge["cards"])):
        place = Area(area.x + 8 + index * 354, area.y + 30, 354, 132)
        with p.figure(place):
            _target(p, place, state, challenge, index)


def _target(p: Picture, area: Area, state: State, challenge: dict[str, Any], index: int) -> None:
    target, x, y = challenge["cards"][index], area.x + 10, area.y + 8
    goal = text.goal(state, card_named(target["card"]))
    stat, fallen = STATS[LETTERS.index(target["card"][-1])].title(), target["fallen"]
    if challenge["target"] == index:
        p.box(x - 5, y - 5, 91, 126, GOLD, radius=13)
    _card(p, x, y, 116, target["card"], SHADE if fallen else WHITE)
    uses = [f"{verb} {TARGETS[index]}" for verb in ("draw", "answer")]
    p.spot(Area(x, y, 81, 116), uses, meaning=f"It falls to {stat} cards that add up to {goal}.")
    x, bar = x + 98, area.width - 122
    p.text(
        x, y + 10, f"{TARGETS[index]}: {stat}" if len(challenge["cards"]) > 1 else stat, 14, MUTED
    )
    width = p.text(x, y + 42, f"{target['total']} of {goal}", 24, face="bold")
    if fallen:
        parts.chip(p, x + width + 12, y + 42, "fallen", FOREST)
    p.box(x, y + 66, bar, 16, SHADE, RULE, radius=8)
    if share := 1 if fallen else min(target["total"] / goal, 1):
        p.box(x, y + 66, bar * share, 16, LEAF, radius=8)
    if challenge["target"] == index and challenge["held"]:
        held = " and ".join(n[:-1] + SYMBOLS[LETTERS.index(n[-1])] for n in challenge["held"])
        p.text(x, y + 104, f"{seat_name(state.player)} holds {held}", 14, room=bar)


def _campaign(p: Picture, area: Area, state: State, data: dict[str, Any]) -> None:
    setup, won = state.game.setup, data["won"]
    lost = max(state.round - (data["challenge"] is not None) - won, 0)
    width = p.text(area.x + 14, area.y + 48, f"{won} won", 24, face="bold")
    rest = f"{lost} lost, {setup.wins_needed} needed"
    p.text(area.x + 26 + width, area.y + 51, rest, 14, MUTED, room=area.width - width - 40)
    x, y, bar = area.x + 14, area.y + 76, area.width - 28
    each = bar / setup.challenges
    p.box(x, y, bar, 20, SHADE, radius=0)
    p.box(x, y, won * each, 20, LEAF, radius=0)
    p.box(x + bar - lost * each, y, lost * each, 20, "#5a3128", radius=0)
    for index in range(1, setup.challenges if each > 5 else 0):
        p.line([(x + index * each, y), (x + index * each, y + 20)], PANEL, 1.5)
    p.line([(x + setup.wins_needed * each, y - 5), (x + setup.wins_needed * each, y + 25)], INK, 2)
    for name, (fill, line) in (("pile", PILE), ("resource deck", RESOURCE), ("played", PLAYED)):
        p.box(x, area.y + 117, 13, 17, fill, line, radius=2)
        x += p.text(x + 18, area.y + 126, name, 12, MUTED) + 34
    key = "· gone, ★ main stat, ✓ achieved, +1 for the heir"
    p.text(area.x + 14, area.y + 151, key, 12, MUTED, room=bar)


def _character(p: Picture, area: Area, state: State, data: dict[str, Any], seat: int) -> None:
    one = data["party"][seat]
    facts = [(one["character_class"] or "").title()]
    facts += ["perished" if one["perished"] else f"generation {one['generation']}"]
    facts += ["Magic used" if one["magic_used"] else "", state.game.setup.character(seat).plant]
    parts.seat_panel(p, area, state, seat, " · ".join(filter(None, facts)))
    width = min(area.width - 24, SUITS_WIDTH)
    row = min((area.height - 46) / len(STATS), width / 9)
    suits = Area(area.x + (area.width - width) / 2, area.bottom - 8 - 4 * row, width, 4 * row)
    places = dict.fromkeys(one["piles"], PILE) | dict.fromkeys(one["resources"], RESOURCE)
    places |= dict.fromkeys(one["played"], PLAYED)
    uses = _uses(state, data, seat)
    with p.figure(suits.grown(6)):
        for suit in range(len(STATS)):
            _suit(p, suits._replace(y=suits.y + suit * row, height=row), one, suit, places, uses)
    if suits.y - area.y > 100:
        garden = Area(suits.x, area.y + 34, width, suits.y - area.y - 44)
        with p.figure(garden):
            _plant(p, garden.x + width / 2, garden.bottom - 4, garden.height - 18, one, seat)
    if role := one["character_class"]:
        ability = Card(role.title(), abilities(state.game.setup)[role])
        parts.row(p, area._replace(height=0), "", [ability])


def _uses(state: State, data: dict[str, Any], seat: int) -> dict[str, list[str]]:
    """The legal actions that each of a seat's stats and cards stands for."""
    uses: dict[str, list[str]] = {}
    if seat == state.player:
        uses |= {stat: [f"main {stat}", f"raise {stat}"] for stat in STATS}
        uses |= {f"{rank}S": [f"recall {rank}S"] for rank in RANKS}
        for card in (f"{rank}D" for rank in RANKS):
            uses[card] = [f"magic {card}", *(f"choose {card} {target}" for target in TARGETS)]
    if data["phase"] == "return":
        places = (seat - state.player) % state.game.players
        played = sorted(data["party"][seat]["played"], key=card_named)
        uses |= {card: [f"return {k} of seat+{places}"] for k, card in enumerate(played, 1)}
    legal = {state.game.action_names[action] for action in state.legal_actions()}
    return {thing: [it for it in actions if it in legal] for thing, actions in uses.items()}


def _suit(
    p: Picture, area: Area, one: dict[str, Any], suit: int, places: dict[str, tuple[str, str]],
    uses: dict[str, list[str]],
) -> None:  # fmt: skip
    stat, middle, ink = STATS[suit], area.y + area.height / 2, SUIT_INKS[suit]
    name = f"{SYMBOLS[suit]} {stat.title()}"
    heir = min(one["stats"][stat] + one["memory"][stat], MAX_STAT)
    meaning = f"{stat.title()} is {one['stats'][stat]}. As things stand, the heir's will be {heir}."
    names = area.width / 4
    p.spot(
        Area(area.x - 4, area.y + 2, names, area.height - 4), uses.get(stat, ()), meaning=meaning
    )
    width = p.text(area.x, middle - 9, name, 12, ink)
    p.text(area.x + width + 3, middle - 9, "★" * (one["main_stat"] == stat), 12, "#9c6d00")
    x = area.x + p.text(area.x, middle + 10, one["stats"][stat], 17, face="bold") + 7
    if change := one["memory"][stat]:
        x += p.text(x, middle + 11, f"{change:+}", 12, FOREST if change > 0 else RED, "bold") + 6
    p.text(x, middle + 11, "✓" * (stat in one["achieved"]), 13, FOREST, "bold")
    apart = (area.width - names) / len(RANKS)
    width, height = apart - 2, area.height - 9
    for index, rank in enumerate(RANKS):
        card, x = rank + LETTERS[suit], area.x + names + 2 + index * apart
        place, actions = places.get(card), uses.get(card, ())
        meaning = f"The {rank}{SYMBOLS[suit]} {WHERE[place]}."
        p.spot(Area(x, middle - height / 2, width, height), actions, meaning=meaning)
        if place is None and not actions:
            p.disc(x + width / 2, middle, 1.5, RULE)
            continue
        p.box(x, middle - height / 2, width, height, *(place or ("", RULE)), radius=3)
        if place in (PILE, PLAYED):
            p.text(x + width / 2, middle, rank, 0.6 * width, ink, "bold", "middle")
        else:
            p.text(x + width / 2, middle, rank, 0.6 * width, MUTED, anchor="middle")


def _plant(p: Picture, x: float, y: float, room: float, one: dict[str, Any], seat: int) -> None:
    """A plant with a branch for each stat, and a leaf on it for each point."""
    green = WITHERED if one["perished"] else LEAF
    dark = blend(green, INK, 0.35)
    p.polygon([(x - 70, y), (x - 34, y - 11), (x, y - 14), (x + 34, y - 11), (x + 70, y)], SOIL)
    p.line([(x, y - 12), (x, y - room + 8)], dark, 4)
    for suit, stat in enumerate(STATS):
        side, base = (-1, 1)[suit % 2], y - room * (0.2 + 0.15 * suit)
        reach = one["stats"][stat]
        tip = (x + side * (16 + 11 * reach), base - 4 - 3 * reach)
        p.line([(x, base), tip], dark, 2.5)
        for leaf in range(reach):
            blade = [(side * across, down * (1, -0.8)[leaf % 2]) for across, down in BLADE]
            at = (x + side * (12 + 11 * leaf), base - 3 - 3 * leaf)
            p.polygon(parts.placed(*at, 21, blade), green, dark)
        p.text(tip[0] + side * 16, tip[1], SYMBOLS[suit], 16, SUIT_INKS[suit], anchor="middle")
    for petal in parts.regular(x, y - room + 8, 10, 6):
        p.disc(*petal, 7, WITHERED if one["perished"] else SEATS[seat], INK, 0.8)
    p.disc(x, y - room + 8, 6, GOLD, INK, 0.8)
