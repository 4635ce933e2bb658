"""What a report says about Planet of the Gods."""

from collections.abc import Mapping
from typing import Any

from pangaia_sim.core.errors import tidy
from pangaia_sim.core.topics import Averages, BySetup, Points, Reading, WinsWith
from pangaia_sim.games.gods.columns import card_column, effects_of, is_plain

_EACH = "for a seat in a game"


def _cards(setup: Mapping[str, Any]) -> dict[str, str]:
    """Each card's name, and the column that counts how often it was played."""
    names = [card["name"] for card in setup["powers"]]
    plain = is_plain(setup["powers"])
    return {name: f"{tidy(name)}_played" if plain else card_column(name) for name in names}


def _effects(setup: Mapping[str, Any]) -> dict[str, str]:
    effects = (effect for card in setup["powers"] for effect in effects_of(card))
    return {f"cards with {effect}": f"{effect}_played" for effect in effects}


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

OPTIONS = ("corners",)

READINGS = (
    Reading("challenge", True, "a pawn next to the top may start a battle for it"),
    Reading("free_walking", True, "a pawn may walk even when it could claim"),
)
