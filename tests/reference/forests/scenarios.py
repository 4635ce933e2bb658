"""Varied games to compare: odd setups, eager and skilled players, and crowded late positions."""

import functools
from collections import Counter

import pangaia_sim as ps
from tests.reference.compare import Scenario, kind_of
from tests.reference.forests.board import ELEMENTS, Board
from tests.reference.forests.table import ACHIEVEMENTS, BLESSINGS, RITUALS, SLOTS, WEATHER

# How much an eager player likes each kind of action. Any other kind counts 1.
APPETITE = {"grow": 12, "ritual": 2, "spirit": 3, "slot": 3, "plant": 4, "play": 0.7, "rest": 0.4}
# The value that is not the default, for each rule that has two.
OTHER_READINGS = {
    "heal_across_lakes": False,
    "blessings_before_binding": False,
    "fresh_seeds_grow": True,
    "own_lake_empty": False,
}
# The Blessings that move Seeds before they grow.
GARDENING = {"plant_seeds": 8, "decay_tree": 6, "grow_treetop": 3, "grow_seed": 4}


def eager(state, rng, appetite=APPETITE):
    """Pick a kind of action, then one of that kind. This gets on with a game, without skill."""
    kinds = {}
    for action in state.legal_actions():
        kinds.setdefault(kind_of(state.game.action_names[action]), []).append(action)
    (kind,) = rng.choices(list(kinds), [appetite.get(kind, 1) for kind in kinds])
    return rng.choice(kinds[kind])


def devout(state, rng):
    """Pray, bind and heal whenever it can, which brings the solo game to its rarer rules."""
    return eager(state, rng, APPETITE | {"ritual": 40, "slot": 6, "heal": 6, "play": 2})


def gardener(state, rng):
    """Play Blessings before growing, and plant where its own Seeds lie or just lay."""
    data = state.game.rules.write(state)
    own = {*data["seats"][state.player]["seeds"], *(data.get("pending") or {}).get("ripe", ())}
    names = [state.game.action_names[action] for action in state.legal_actions()]
    near = [name for name in names if kind_of(name) == "plant" and name.split()[1] in own]
    if near and rng.random() < 0.6:
        return rng.choice(near)
    return eager(state, rng, APPETITE | {"play": 30 if data["phase"] == "grow" else 0.1, "buy": 4})


@functools.cache
def random_map(players, number):
    return tuple(ps.make("forests", players=players).new(number).to_dict()["map"])


def odd_slots(rng):
    dearest = rng.choice([0, 1, 2, 4, 8])
    locks = [*"ABC", *rng.choices("ABC", k=3)]
    rng.shuffle(locks)
    return [
        {"cost": rng.randint(0, dearest), "plants": rng.randint(0, 4), "life": rng.randint(0, 4)}
        | {"locks": seed}
        for seed in locks
    ]


def house_rules(rng, players, max_rounds):
    """A value for each of the house rules."""

    def by_seat(*amounts):
        return [rng.choice(amounts) * (seat < players) for seat in range(4)]

    triggers = {
        "cards": rng.randint(1, 2),
        "trees": rng.choice([0, 0, 3, 6, 9]),
        "rituals_played": rng.choice([1, 2, 4]),
        "life": rng.choice([1, 5, 12, 31]),
        "round": min(rng.choice([1, 3, 8, 12]), max_rounds),
    }
    return {
        "extra_life": by_seat(0, 1, 3, 50),
        "extra_resources": by_seat(0, 1, 2, 5, 50),
        "extra_points": by_seat(0, 1, 4, 50),
        "opening_order": rng.choice(["reverse", rng.sample(range(players), players)]),
        "ritual_scores": {
            shape: {"each": rng.choice([0, 1, 1, 2, 5]), "plus": rng.choice([-5, -1, 0, 2, 10])}
            for shape in rng.sample(["trail", "star", "peak"], rng.randint(1, 3))
        },
        "min_peak_level": rng.choice([2, 2, 3, 7]),
        "end": {part: n for part, n in triggers.items() if players > 1 and rng.random() < 0.4},
    }


def random_setup(rng):
    players = rng.choice([1, 1, 1, 2, 2, 3, 4])
    setup = {"players": players, "max_rounds": rng.choice([3, 12, 25, 25, 40, 200])}
    if rng.random() < 0.6:
        setup["blessings"] = players > 1 or rng.random() < 0.8
    if players > 1 and rng.random() < 0.6:
        setup["achievements"] = rng.choice([True, rng.sample(ACHIEVEMENTS, rng.randint(1, 10))])
    setup |= {key: value for key, value in OTHER_READINGS.items() if rng.random() < 0.25}
    if rng.random() < 0.3:
        return setup
    odd = {
        "map": rng.choice([rng.randrange(1000), "\n".join(random_map(players, rng.randrange(50)))]),
        "slots": odd_slots(rng),
        "rituals": rng.choices(RITUALS, k=rng.randint(8, 30)),
        "ritual_count": rng.randint(3 + players, 8),
        "secret_ritual": players == 1,
        "rest_resources": rng.choices(ELEMENTS, k=4),
        "plant_under_trees": False,
        "blessing_deck": rng.choice(
            [{kind: rng.choice([0, 0, 1, 2]) for kind in BLESSINGS}, GARDENING]
        ),
    }
    if players == 1:
        odd["drain_stacks"] = False
        odd["weather_deck"] = {card: rng.randint(card in ("rain", "storm"), 3) for card in WEATHER}
    return setup | {key: value for key, value in odd.items() if rng.random() < 0.3}


def stack(rng, spaces, treetops):
    """Share out some Treetops among some Trees."""
    return Counter(rng.choices(spaces, k=treetops) if spaces else [])


def late_seat(rng, setup, free, near):
    """A seat with Trees on some of the `free` spaces, and Seeds on some of the `near` ones."""
    trunks = [free.pop() for _ in range(min(len(free), rng.choice([2, 4, 6, 9, 10])))]
    tops = stack(rng, trunks, rng.randint(0, 6))
    return {
        "life": rng.choice([0, 1, 2, 4, 12, 30]),
        "resources": {element: rng.choice([0, 0, 1, 2, 4]) for element in ELEMENTS},
        "trees": {space: 1 + tops[space] for space in trunks},
        "seeds": dict(Counter(rng.choices(near, k=rng.randint(1, 4)))),
        "treetops": sorted(rng.sample(SLOTS, 6 - tops.total())),
        "unlocked": [*"ABC"],
    }


def late_solo(rng, setup, board, seat, free, near):
    """The Corrupted Spirit's side. It takes some of the seat's Trees captive."""
    bound = sorted(rng.sample(SLOTS, rng.choice([0, 2, 3, 4, 4, 5])))
    cleansed = sum(
        all(slot in bound for slot in SLOTS if setup["slots"][slot - 1]["locks"] == seed)
        for seed in "ABC"
    )
    trunks = [free.pop() for _ in range(min(len(free), rng.choice([2, 4, 7, 9])))]
    tops = stack(rng, trunks + list(seat["trees"]), 6 - len(bound) - rng.choice([0, 0, 0, 1]))
    captive = {space: seat["trees"].pop(space) for space in tops if space in seat["trees"]}
    unharmed = {space[0] for space in [*seat["trees"], *seat["seeds"]]}
    lost = [tile for tile in board.tiles if tile not in unharmed][: rng.randint(0, 3)]
    weather = rng.choice([card for card in ELEMENTS if setup["weather_deck"][card]])
    return {
        "spirit": rng.choice(board.tiles),
        "trees": {space: captive.get(space, 1) + tops[space] for space in [*trunks, *captive]},
        "treetops": dict(tops),
        "captive": sorted(captive),
        "seeds": dict(Counter(rng.choices(near, k=4 - cleansed))),
        "bound": bound,
        "energy": {tile: 0 if tile in lost else rng.choice([1, 2, 2, 5]) for tile in board.tiles},
        "weather": weather,
        "weather_deck": dict(setup["weather_deck"]) | {weather: setup["weather_deck"][weather] - 1},
    }


def late_position(rng, given):
    """A crowded position, with Seeds that meet, which random play would seldom come to."""
    game = ps.make("forests", **given)
    setup, dealt = game.setup_dict, game.new(rng.randrange(10**9)).to_dict()
    board = Board(dealt["map"])
    free = rng.sample(board.spaces, len(board.spaces))
    near = [free.pop() for _ in range(rng.randint(2, 4))]
    seats = [late_seat(rng, setup, free, near) for _ in range(game.players)]
    deck = list(Counter(setup["blessing_deck"]).elements()) if setup["blessings"] else []
    rng.shuffle(deck)
    for seat, start in zip(seats, dealt["seats"], strict=True):
        seat["secret"] = start["secret"]
        seat["blessings"] = [deck.pop() for _ in range(min(len(deck), rng.randint(0, 4)))]
    position = {key: dealt[key] for key in ("map", "open_rituals", "achievements")}
    position |= {"seats": seats, "deck": rng.randint(0, dealt["deck"])}
    if game.players == 1:
        position["solo"] = late_solo(rng, setup, board, seats[0], free, near)
    return position


def scenario(rng):
    setup = random_setup(rng)
    skilled = "heuristic:epsilon=0.1"
    styles = ["random", eager, devout, gardener, skilled]
    agents = rng.choices(styles, [2, 2, 2, 2, 4], k=setup["players"])
    if rng.random() < 0.01:
        agents[0] = "mcts:sims=16"
    if setup["max_rounds"] == 200 and set(agents) == {"random"}:
        setup["max_rounds"] = 60
    late = rng.random() < (0.7 if setup["players"] == 1 else 0.35)
    position = late_position(rng, setup) if late else None
    if rng.random() < 0.5:
        rules = house_rules(rng, setup["players"], setup["max_rounds"])
        setup |= {key: value for key, value in rules.items() if rng.random() < 0.6}
    return Scenario(setup, tuple(agents), position)
