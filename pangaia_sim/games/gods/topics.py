"""What a report says about Planet of the Gods."""

from collections.abc import Mapping
from typing import Any

from pangaia_sim.core.errors import tidy
from pangaia_sim.core.topics import (
    HARDLY,
    MOVE,
    Averages,
    BySetup,
    Firsts,
    Points,
    Reading,
    Scarce,
    Uses,
    WinsWith,
    happens,
    naming,
)
from pangaia_sim.games.gods.columns import card_column, effects_of, is_plain
from pangaia_sim.games.gods.rules.board import TOP
from pangaia_sim.games.gods.state import Action, Happening

_EACH = "for a seat in a game"


def _cards(setup: Mapping[str, Any]) -> dict[str, str]:
    """Each card's name, and the column that counts how often it was played."""
    names = [card["name"] for card in setup["powers"]]
    plain = is_plain(setup["powers"])
    return {name: f"{tidy(name)}_played" if plain else card_column(name) for name in names}


def _effects(setup: Mapping[str, Any]) -> dict[str, str]:
    effects = (effect for card in setup["powers"] for effect in effects_of(card))
    return {f"cards with {effect}": f"{effect}_played" for effect in effects}


def _events(setup: Mapping[str, Any]) -> dict[str, list[int]]:
    """Name each event card by what it does. Cards that do the same share a name."""
    cards: dict[str, list[int]] = {}
    for index, card in enumerate(setup["events"]):
        name = ", ".join(f"{stock} {amount:+}" for stock, amount in card.items() if amount)
        cards.setdefault(name or "nothing", []).append(index)
    return cards


TOPICS = (
    Points(
        "Where the points came from",
        {
            "territory": "territory_points",
            "resources": "resource_points",
            "population": "population_points",
            "Power cards": "card_points",
            "extra points": "extra_points",
        },
        running=True,
    ),
    Scarce(
        "Lead in land and on the top",
        {"turns on the top": "top_turns", "spaces held": "territory", "battles won": "battles_won"},
    ),
    Firsts(
        "Who is first",
        (MOVE, Happening.BATTLE),
        {
            "is first on the top": happens(MOVE, Action.CLAIM + TOP),
            "builds the first wall": happens(MOVE, *range(Action.WALL, Action.WALK)),
            "wins the first battle": happens(Happening.BATTLE),
        },
        note="No seat ends the game: it lasts for `turns`.",
    ),
    Uses(
        "Power cards used",
        lambda setup: {card["name"]: kind for kind, card in enumerate(setup["powers"])},
        "share of those picked up",
        naming(MOVE, Action.PLAY),
        naming(Happening.PICKUP),
        (MOVE, Happening.PICKUP),
    ),
    Uses(
        "Events that took effect",
        _events,
        "share of those drawn",
        lambda events, cards: events["a"].isin(cards) & ((events["b"] != 0) | (events["c"] != 0)),
        lambda events, cards: events["a"].isin(cards),
        (Happening.EVENT,),
        remarks=lambda setup: [HARDLY],
        note="A loss has no effect on a seat that has nothing to lose.",
    ),
    Averages(
        "Battles and walls",
        {
            "battles fought": "battles",
            "walls built": "walls_built",
            "walls broken": "walls_broken",
            "turns ended on the top": "top_turns",
        },
        _EACH,
    ),
    WinsWith(
        "Wins by the top, battles and walls",
        {
            "ever held the top": "top_round",
            "holds the top at the end": "holds_top",
            "won a battle": "battles_won",
            "built a wall": "walls_built",
        },
    ),
    BySetup("Power cards played", lambda title, setup: Averages(title, _cards(setup), _EACH)),
    BySetup("Wins by Power card played", lambda title, setup: WinsWith(title, _cards(setup))),
    BySetup(
        "Effects played",
        lambda title, setup: Averages(title, _effects(setup), _EACH),
        when=lambda setup: not is_plain(setup["powers"]),
        note="A card with several effects counts once for each.",
    ),
)

HEAD_START = "extra_points"
OPTIONS = ("corners",)

READINGS = (
    Reading("challenge", True, "a pawn next to the top may start a battle for it"),
    Reading("free_walking", True, "a pawn may walk even when it could claim"),
)
