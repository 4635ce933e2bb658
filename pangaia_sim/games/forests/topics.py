"""What a report says about Forests of Pangaia."""

from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import Any

from pangaia_sim.core.topics import (
    MOVE,
    Averages,
    Firsts,
    Points,
    Ratios,
    Reading,
    Scarce,
    Shares,
    Uses,
    WinsWith,
    happens,
    naming,
)
from pangaia_sim.games.forests.names import (
    ACHIEVEMENTS,
    BLESSINGS,
    CARDS,
    SHAPES,
    SLOTS,
    Act,
    Happening,
)
from pangaia_sim.games.forests.words.titles import blessing_name, card_title

_EACH = "for a seat in a game"
_SHAPES = {shape.title(): f"{shape}s" for shape in SHAPES}
_SLOTS = {f"slot {slot}": f"slot_{slot}_grown" for slot in range(1, SLOTS + 1)}
_blessings, _achievements = itemgetter("blessings"), itemgetter("achievements")


def _solo(setup: Mapping[str, Any]) -> bool:
    return setup["players"] == 1


def _by_kind(prefix: str, kinds: Iterable[str]) -> dict[str, str]:
    return {kind.replace("_", " "): f"{prefix}_{kind}" for kind in kinds}


def _rituals(setup: Mapping[str, Any]) -> dict[str, int]:
    return {card_title(card): kind for kind, card in enumerate(CARDS) if card in setup["rituals"]}


_played = naming(Happening.SCORED)
_PEAKS = [kind for kind, card in enumerate(CARDS) if card.startswith("peak")]

HEAD_START = "extra_points"
PROGRESS = "treetops_bound"
OPTIONS = ("map", "achievements", "blessings")

READINGS = (
    Reading("own_lake_empty", True, "the Corrupted Spirit's own Lake counts as empty", when=_solo),
    Reading("own_lake_empty", False, "the Corrupted Spirit's own Lake counts as taken", when=_solo),
    Reading(
        "heal_across_lakes",
        False,
        "a tile that touched the Spirit's Lake only with its own Lake could not be healed",
        former=True,
        when=_solo,
    ),
    Reading(
        "blessings_before_binding",
        False,
        "no Blessing could be played before a Ritual's first binding",
        former=True,
        when=lambda setup: _solo(setup) and _blessings(setup),
    ),
    Reading(
        "fresh_seeds_grow",
        True,
        "a Seed that a Blessing had just planted could grow",
        former=True,
        when=_blessings,
    ),
)

TOPICS = (
    Points(
        "Where the points came from",
        {
            "Life": "life",
            "secret Ritual": "secret",
            "empty slots": "slot_points",
            "Achievements": "achievement_points",
            "extra points": "extra_points",
        },
        running=True,
    ),
    Scarce(
        "Lead in Rituals played",
        {"Rituals played": "rituals_played"}
        | {f"{shape}s": name for shape, name in _SHAPES.items()},
    ),
    Firsts(
        "Who is first",
        (MOVE, Happening.SCORED, Happening.END_TRIGGERED),
        {
            "plays the first Ritual": happens(Happening.SCORED),
            "plays the first Peak": happens(Happening.SCORED, *_PEAKS),
            "grows the first Treetop": happens(MOVE, *range(Act.SLOT, Act.SLOT + SLOTS)),
            "triggers the end": happens(Happening.END_TRIGGERED),
        },
    ),
    Uses(
        "Ritual cards played",
        _rituals,
        "share of those drawn",
        _played,
        naming(Happening.RITUAL_DRAWN),
        (Happening.SCORED, Happening.RITUAL_DRAWN),
    ),
    Uses(
        "Life from each Ritual card",
        _rituals,
        "Life for each one played",
        lambda events, kind: events["b"] * _played(events, kind),
        _played,
        (Happening.SCORED,),
        share=False,
    ),
    Uses(
        "Slots used",
        lambda setup: _SLOTS,
        "share of seats",
        lambda rows, column: rows[column].clip(upper=1),
        note="A seat uses a slot if it ever grows a Treetop from it.",
    ),
    Uses(
        "Blessings used",
        lambda setup: {blessing_name(kind): kind for kind in BLESSINGS},
        "share of those gained",
        lambda rows, kind: rows[f"played_{kind}"],
        lambda rows, kind: rows[f"gained_{kind}"],
        when=_blessings,
    ),
    Shares("Endings", "ending"),
    Shares("Solo titles", "title", when=_solo, note="A lost game is untitled."),
    Averages("Rituals played", _SHAPES, _EACH),
    Ratios(
        "Life from a Ritual",
        {shape.title(): (f"{shape}_life", f"{shape}s") for shape in SHAPES},
        "Life for each one played",
    ),
    WinsWith("Wins by Ritual played", _SHAPES),
    Averages("Treetops grown", _SLOTS, _EACH),
    WinsWith("Wins by slot used", _SLOTS),
    WinsWith(
        "Wins by Achievement held alone",
        _by_kind("achievement", ACHIEVEMENTS),
        value="won",
        when=_achievements,
    ),
    Averages("Blessings played", _by_kind("played", BLESSINGS), _EACH, when=_blessings),
    WinsWith("Wins by Blessing gained", _by_kind("gained", BLESSINGS), when=_blessings),
)
