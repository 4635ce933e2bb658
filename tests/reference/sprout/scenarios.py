"""Setups from the usual to the absurd, and players who reach what random ones seldom do."""

from tests.reference.compare import Scenario
from tests.reference.players import SKILLED, preferring
from tests.reference.sprout.cards import CLASSES, STATS
from tests.reference.sprout.challenge import KINDS

# Random parties evolve so often that they perish within a few challenges.
stayer = preferring({"evolve": 0, "give": 0.02, "skip": 0.1})
elder = preferring({"evolve": 0.1, "give": 0.1, "stand": 0.5, "gamble": 0.3})
show_off = preferring({"evolve": 0.02, "give": 0.1, "draw": 0.2, "stand": 0.2})
STYLES = ("random", stayer, stayer, elder, show_off)


def character(rng):
    low, high = rng.choice([(1, 12), (1, 3), (10, 12), (3, 8)])
    fixed = rng.sample(STATS, rng.choice([1, 2, 3, 4, 4]))
    parts = {
        "plant": "Fern",
        "character_class": rng.choice(CLASSES),
        "main_stat": rng.choice(STATS),
        "stats": {stat: rng.randint(low, high) for stat in fixed},
    }
    return {key: value for key, value in parts.items() if rng.random() < 0.6}


def mix(rng):
    odds = {kind: rng.choice([0, 0, 1, 3, 1000]) for kind in KINDS}
    return odds if any(odds.values()) else mix(rng)


def options(rng, players):
    """A value for every setup key but `players` and `wins_needed`."""
    return {
        "challenges": 1000 if rng.random() < 0.003 else rng.choice([1, 2, 3, 6, 12, 12, 40]),
        "challenge_mix": mix(rng),
        "difficulty": "harsh",
        "challenge_scale": rng.choice([1, 2, 3, 5, 24]),
        "book_uses": rng.randint(0, 3),
        "everyone_returns": True,
        "evolve_below": rng.choice([2, 2, 2, 3, 15, 52]),
        "base_stat": rng.choice([1, 2, 5, 8, 11, 12]),
        "extra_points": rng.choice([0, 0, 1, 4, 15, 44]),
        "party": [character(rng) for _ in range(rng.randint(1, players))],
    }


def scenario(rng):
    players, oddness = rng.choice([1, 1, 2, 2, 3, 4, 5, 6]), rng.choice([0, 0.2, 0.5, 0.8])
    keys = {key: value for key, value in options(rng, players).items() if rng.random() < oddness}
    if rng.random() < oddness:
        keys["wins_needed"] = rng.randint(0, keys.get("challenges", 24))
    pool = rng.choice([STYLES, STYLES, SKILLED])
    # One rash player ends everybody's game, so a party mostly plays in one style.
    return Scenario({"players": players} | keys, tuple(rng.choices(pool, k=rng.choice([1, 1, 2]))))
