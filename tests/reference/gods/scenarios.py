"""Setups from the usual to the absurd, and players who reach what random ones seldom do."""

from tests.reference.compare import Scenario
from tests.reference.gods.board import LAYER
from tests.reference.players import SKILLED, preferring


def _height(name):
    """Claims count for more the higher they lie."""
    return LAYER[name[-2:]] ** 4


climber = preferring({"claim": _height, "wall": 0.01, "walk": 0.3, "challenge": 50, "end": 0.1})
settler = preferring({"claim": _height, "wall": 0, "battle": 0.02, "play": 0.2, "walk": 0.05})
hoarder = preferring({"claim": 5, "pick": 100, "play": 0, "wall": 0, "end": 0.01})
mason = preferring({"wall": 3, "break": 10, "play": 20, "pick": 20, "end": 0.1})
STYLES = ("random", "random", climber, climber, climber, settler, hoarder, mason)


def amount(rng, usual):
    """Mostly small, and now and then at a limit."""
    return rng.choice([0, 50]) if rng.random() < 0.15 else rng.randint(0, usual)


def by_layer(rng):
    return [amount(rng, 8) for _ in range(5)]


def spinner(rng):
    sectors = [amount(rng, 5) for _ in range(rng.choice([2, 2, 3, 8, 20]))]
    return sectors if len(set(sectors)) > 1 else spinner(rng)


def event(rng):
    stocks = rng.sample(["population", "resources"], rng.randint(0, 2))
    return {stock: rng.choice([-1, 1]) * amount(rng, 6) for stock in stocks}


def power(rng, number):
    parts = {
        "population_price": amount(rng, 6),
        "resource_price": amount(rng, 4),
        "harvest": amount(rng, 5),
        "fertility": amount(rng, 9),
        "march": rng.randint(1, 3),
        "earthquake": True,
        "plague": amount(rng, 9),
        "war_cry": amount(rng, 4),
    }
    card = {"name": f"Power {number}", "copies": amount(rng, 6)}
    return card | {key: value for key, value in parts.items() if rng.random() < 0.35}


def options(rng, players):
    """A value for every setup key but `players`."""
    scored = ("territory", "resources", "power_cards", "population")
    return {
        "corners": rng.sample(["a1", "i1", "i9", "a9"], players),
        "turns": 200 if rng.random() < 0.02 else rng.choice([1, 2, 5, 10, 15, 25, 40]),
        "start_population": amount(rng, 6),
        "start_resources": amount(rng, 6),
        "extra_resources": [amount(rng, 4) * (seat < players) for seat in range(4)],
        "claim_cost": by_layer(rng),
        "population_gain": by_layer(rng),
        "resource_gain": by_layer(rng),
        "wall_cost": amount(rng, 3),
        "break_cost": amount(rng, 5),
        "wall_range": rng.choice([1, 1, 3, 4, 7, 15, 16]),
        "walls_per_turn": rng.choice([0, 0, 2, 3, 10]),
        "retreat": rng.choice([1, 1, 3, 4, 10]),
        "pickup_uses_move": True,
        "challenge": False,
        "free_walking": False,
        "points": {what: amount(rng, 3) * rng.randint(0, 1) for what in scored},
        "spinner": spinner(rng),
        "events": [event(rng) for _ in range(rng.choice([1, 2, 5, 32]))],
        "powers": [power(rng, number) for number in range(rng.choice([0, 1, 2, 5, 12]))],
        "extra_points": [rng.choice([0, 1, 9, 40, 500]) * (seat < players) for seat in range(4)],
    }


def scenario(rng):
    players, oddness = rng.randint(2, 4), rng.choice([0, 0.15, 0.4, 0.9])
    keys = {key: value for key, value in options(rng, players).items() if rng.random() < oddness}
    pool = rng.choice([STYLES, STYLES, STYLES + SKILLED * 2, SKILLED])
    return Scenario({"players": players} | keys, tuple(rng.choices(pool, k=players)))
