"""The setups that the shipped networks train on, and the changes that they never meet.

Training varies each number a little. Each of `CHANGES` goes far beyond that, in a way that
`varied` cannot reach, so adapting to one is a fair test.
"""

from __future__ import annotations

import random
from itertools import combinations_with_replacement
from typing import Any

import pangaia_sim as ps

Keys = dict[str, Any]
ELEMENTS = ("sun", "wind", "rain", "snow")
SETUPS = 400


def _slots(key: str, values: tuple[int, ...]) -> Keys:
    return {f"slots.{number}.{key}": value for number, value in enumerate(values, 1)}


CHANGES: dict[str, dict[str, Keys]] = {
    "forests": {
        "cheap-slots": _slots("cost", (0, 0, 0, 1, 1, 1)),
        "rich-slots": _slots("life", (1, 3, 3, 5, 6, 9)),
        "peaks-only": {"rituals": [f"peak {element}" for element in ELEMENTS] * 3},
        "trails-only": {
            "rituals": [f"trail {a} {b}" for a, b in combinations_with_replacement(ELEMENTS, 2)] * 2
        },
        "long-game": {
            "rituals": ps.make("forests").setup_dict["rituals"] * 2,
            "ritual_count": 30,
            "secret_ritual": False,
        },
    },
    "gods": {
        "free-walls": {"wall_cost": 0, "walls_per_turn": 2, "break_cost": 6},
        "rich-rim": {"resource_gain": [5, 4, 3, 2, 1], "population_gain": [9, 8, 7, 6, 5]},
        "long-reach": {"retreat": 6, "wall_range": 6},
        "land-only": {"points": {"territory": 15, "resources": 0, "population": 0}},
        "dear-claims": {"claim_cost": [3, 6, 9, 12, 15]},
    },
}


def _near(rng: random.Random, value: int, least: int) -> int:
    return max(value + rng.choice((-1, 0, 0, 1)), least)


def _forests(rng: random.Random, vary: bool) -> Keys:
    players = rng.choices((1, 2, 3, 4), (18, 64, 10, 8))[0]
    keys: Keys = {"players": players}
    if players > 1:
        keys |= {"achievements": rng.random() < 0.2, "blessings": rng.random() < 0.2}
    if vary:
        usual = ps.make("forests", players=players).setup_dict
        least = {"cost": 1, "plants": 0, "life": 0}
        keys["slots"] = [
            slot | {key: _near(rng, slot[key], low) for key, low in least.items()}
            for slot in usual["slots"]
        ]
        keys["rituals"] = usual["rituals"] + rng.choices(usual["rituals"], k=6)
        keys["ritual_count"] = usual["ritual_count"] + rng.randint(-2, 3)
        keys["plant_under_trees"] = rng.random() < 0.8
        keys["secret_ritual"] = usual["secret_ritual"] != (rng.random() < 0.15)
        keys |= {key: rng.random() < 0.7 for key in ("drain_stacks", "own_lake_empty")}
    return keys


def _gods(rng: random.Random, vary: bool) -> Keys:
    keys: Keys = {"players": rng.choices((2, 3, 4), (76, 14, 10))[0]}
    if vary:
        usual = ps.make("gods").setup_dict
        for key in ("wall_cost", "break_cost", "wall_range", "retreat", "start_resources"):
            keys[key] = _near(rng, usual[key], 1)
        for key in ("claim_cost", "population_gain", "resource_gain"):
            keys[key] = [_near(rng, value, 0) for value in usual[key]]
        keys["points"] = {key: _near(rng, value, 1) for key, value in usual["points"].items()}
        keys["powers"] = [card | {"copies": rng.randint(2, 6)} for card in usual["powers"]]
        keys["turns"] = rng.randint(14, 24)
        keys["corners"] = rng.sample(("a1", "i1", "i9", "a9"), keys["players"])
        keys["pickup_uses_move"] = rng.random() < 0.15
        keys |= {key: rng.random() < 0.75 for key in ("challenge", "free_walking")}
    return keys


def _sprout(rng: random.Random, vary: bool) -> Keys:
    keys: Keys = {"players": rng.choices(range(1, 7), (16, 54, 12, 8, 5, 5))[0]}
    keys["difficulty"] = "harsh" if rng.random() < 0.85 else "rulebook"
    if vary:
        keys["challenges"] = rng.randint(12, 30)
        keys["wins_needed"] = round(keys["challenges"] * rng.uniform(0.75, 0.95))
        keys["challenge_mix"] = {kind: rng.randint(1, 3) for kind in ("easy", "normal", "complex")}
        keys |= {"everyone_returns": rng.random() < 0.3, "evolve_below": rng.randint(4, 10)}
        classes, stats = (
            ("warrior", "rascal", "book", "sage"),
            ("strength", "speed", "mind", "magic"),
        )
        keys["party"] = [
            {"character_class": rng.choice(classes), "main_stat": rng.choice((*stats, None, None))}
            for _ in range(rng.randint(0, keys["players"]))
        ]
    return keys


def varied(game: str) -> list[Keys]:
    """The default setup, and then some hundreds, of which about two in five have other numbers."""
    rng, draw = random.Random(game), {"forests": _forests, "gods": _gods, "sprout": _sprout}[game]
    first = {"difficulty": "harsh"} if game == "sprout" else {}
    return [first, *(draw(rng, rng.random() < 0.4) for _ in range(SETUPS - 1))]
