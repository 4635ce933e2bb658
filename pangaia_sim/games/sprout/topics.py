"""What a report says about Sprout in Wasteland."""

from collections.abc import Mapping
from typing import Any

from pangaia_sim.core.topics import (
    ALWAYS,
    HARDLY,
    Averages,
    Firsts,
    Ratios,
    Scarce,
    Shares,
    Survival,
    Uses,
    WinsBy,
    happens,
)
from pangaia_sim.games.sprout.rules.cards import RANKS, STATS
from pangaia_sim.games.sprout.state import CLASSES, Happening

_CHOSEN = "Agents choose it unless `party` fixes it; sweep `party.1.{}` to measure its effect."
_PICTURES = {"A": "Ace", "J": "Jack", "Q": "Queen", "K": "King"}
_BY_RANK = {_PICTURES.get(name, name): rank for rank, name in enumerate(RANKS, 1)}


def _chosen(title: str, column: str, names: tuple[str, ...]) -> Uses:
    def remarks(setup: Mapping[str, Any]) -> tuple[str, ...]:
        return () if any(seat[column] for seat in setup["party"]) else (HARDLY, ALWAYS)

    return Uses(
        title,
        lambda setup: {name: name for name in names},
        "share of seats",
        lambda rows, name: rows[column] == name,
        remarks=remarks,
    )


def _of_rank(kind: int) -> Any:
    return lambda events, rank: (events["kind"] == kind) & (events["a"] % 16 == rank)


# The stock agents were tuned and trained on `harsh`, though it is a house rule.
OPTIONS = ("difficulty", "party")

TOPICS = (
    Shares("Endings", "ending"),
    Ratios(
        "Challenges won",
        {kind: (f"{kind}_won", f"{kind}_played") for kind in ("easy", "normal", "complex")},
        "share of those played",
        share=True,
    ),
    Scarce(
        "Lead in generations and Magic",
        {"generations": "generations", "Magic cards played": "magic_uses"},
    ),
    Firsts(
        "Who is first",
        (Happening.EVOLVED, Happening.PERISHED),
        {
            "is first to evolve": happens(Happening.EVOLVED),
            "is the one to perish": happens(Happening.PERISHED),
        },
        note="A seat that perishes ends the game.",
    ),
    _chosen("Classes played", "character_class", CLASSES),
    _chosen("Main stats chosen", "main_stat", STATS),
    Uses(
        "Abilities used",
        lambda setup: {name: name for name in CLASSES},
        "share of the seats of that class",
        lambda rows, name: (rows["character_class"] == name) & (rows["ability_uses"] > 0),
        lambda rows, name: rows["character_class"] == name,
        remarks=lambda setup: [HARDLY],
    ),
    Uses(
        "Challenge cards beaten",
        lambda setup: _BY_RANK,
        "share of those faced",
        _of_rank(Happening.FELL),
        _of_rank(Happening.FACED),
        (Happening.FELL, Happening.FACED),
    ),
    WinsBy("Wins by class", "character_class", note=_CHOSEN.format("character_class")),
    WinsBy("Wins by main stat", "main_stat", note=_CHOSEN.format("main_stat")),
    Survival("Survival by generation", "generations", "perished", "generation"),
    Averages(
        "Stats of the first and the last plant",
        {f"{stat}, {age}": f"{age}_{stat}" for stat in STATS for age in ("start", "final")},
        "points in the stat",
    ),
)
