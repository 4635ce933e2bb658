"""Positions written as text, on one map, with the Lakes by their tiles' letters:

      sun     wind    rain    snow
    a   a1  b   b1  c   c1  d   d1
      a2  a3  b2  b3  c2  c3  d2  d3
    e   e1  f   f1  g   g1  h   h1
      e2  e3  f2  f3  g2  g3  h2  h3
      rain    snow    sun     wind

A third and a fourth player each add a row of tiles. A scene has one line for each side:

    you: trees a3 b2^2; seeds b3 b3; spirit b; life 2; sun 1; hand gain_life; secret star sun
    rival: trees c2; empty 5 6
    evil: trees d1^3; captive a1^2+1; seeds e3; bound 1 2; energy a=1 b=0; weather rain
    table: open star sun, peak wind; deck 0; phase treetops; round 3

`b2^2` is a Tree of level 2, and `a1^2+1` one under a Corrupted Treetop. Treetops leave the first
slots unless `empty` says which. Seeds are unlocked as needed. Life is 0 unless it is given.
"""

from collections import Counter
from types import SimpleNamespace

import pangaia_sim as ps
from tests.reference.forests.board import ELEMENTS
from tests.reference.forests.table import SLOTS, WEATHER

SIDES = ("you", "rival", "third", "fourth")
TILES = ("abcd", "efgh", "ijkl", "mnop")
SPARE_CARDS = ("trail sun snow", "trail wind snow", "trail rain snow", "trail sun rain")
SPARE_CARDS += ("trail wind rain", "trail sun wind", "star snow", "star rain")


def drawing(players=2):
    lines = []
    for row, letters in enumerate(TILES[: max(players, 2)]):
        tiles = list(zip(letters, (ELEMENTS * 2)[row % 2 * 2 :], strict=False))
        lines.append(" ".join(f"{tile}:lake {tile}:{element}" for tile, element in tiles))
        lines.append(" ".join(f"{tile}:{element} {tile}:{element}" for tile, element in tiles))
    return lines


def parse(text):
    sides = {}
    for line in text.strip().splitlines():
        side, _, facts = line.partition(":")
        pairs = [fact.strip().partition(" ")[::2] for fact in facts.split(";") if fact.strip()]
        sides.setdefault(side.strip(), {}).update(pairs)
    return sides


def words(facts, key):
    return facts.pop(key, "").split()


def cards(facts, key):
    return [card.strip() for card in facts.pop(key, "").split(",") if card]


def levels(names):
    return {name[:2]: int(name[3:4] or 1) for name in names}


def seat_data(facts, slots, captive):
    trees, seeds = levels(words(facts, "trees")), words(facts, "seeds")
    treetops = sum(level - 1 for level in [*trees.values(), *captive.values()])
    empty = [int(slot) for slot in words(facts, "empty")] or SLOTS[:treetops]
    locked = {slots[slot - 1]["locks"] for slot in SLOTS if slot not in empty}
    unlocked = {*"ABC"} - locked | {*words(facts, "unlocked"), *"ABC"[: max(0, len(seeds) - 1)]}
    return {
        "life": int(facts.pop("life", 0)),
        "resources": {element: int(facts.pop(element, 0)) for element in ELEMENTS},
        "spirit": facts.pop("spirit", None),
        "trees": trees,
        "seeds": dict(Counter(seeds)),
        "treetops": [slot for slot in SLOTS if slot not in empty],
        "unlocked": sorted(unlocked),
        "secret": facts.pop("secret", None),
        "rituals": cards(facts, "played"),
        "blessings": words(facts, "hand"),
    }


def evil_data(facts, setup):
    trees, captive = levels(words(facts, "trees")), words(facts, "captive")
    over = {name[:2]: int(name.partition("+")[2]) for name in captive}
    bound = [int(slot) for slot in words(facts, "bound")]
    in_play = 1 + len({setup["slots"][slot - 1]["locks"] for slot in SLOTS if slot not in bound})
    weather = facts.pop("weather", "sun")
    return {
        "spirit": facts.pop("spirit", None),
        "trees": trees | {space: level + over[space] for space, level in levels(captive).items()},
        "treetops": {space: level - 1 for space, level in trees.items() if level > 1} | over,
        "captive": list(over),
        # The Seeds that a scene does not place lie apart, along the bottom edge.
        "seeds": dict(Counter([*words(facts, "seeds"), "h3", "h2", "g3", "g2"][:in_play])),
        "bound": bound,
        "energy": dict.fromkeys("abcdefgh", 2)
        | {it[0]: int(it[2:]) for it in words(facts, "energy")},
        "weather": weather,
        "weather_deck": dict(Counter(setup["weather_deck"]) - Counter([weather])),
    }


def scene_data(text, **setup):
    """A scene's game, and its position as data."""
    sides = parse(text)
    solo, table = "evil" in sides, sides.setdefault("table", {})
    players = 1 if solo else max([2, *(SIDES.index(side) + 1 for side in sides if side in SIDES)])
    needed = {"players": players, "secret_ritual": "secret " in text}
    game = ps.make("forests", **needed | {"blessings": solo or "hand " in text} | setup)
    row = cards(table, "open")
    spare = [card for card in SPARE_CARDS if card not in text]
    while len(row) < 3:
        row.append(None if table.get("deck") == "0" and row else spare.pop(0))
    captive = levels(sides.get("evil", {}).get("captive", "").split())
    seats = [
        seat_data(sides.setdefault(side, {}), game.setup_dict["slots"], captive)
        for side in SIDES[:players]
    ]
    for seat in seats:
        if game.setup_dict["secret_ritual"] and seat["secret"] is None:
            seat["secret"] = spare.pop(0)
    data = {"map": drawing(players), "open_rituals": row, "seats": seats}
    data |= {key: int(value) if value.isdigit() else value for key, value in table.items()}
    if solo:
        data["solo"] = evil_data(sides["evil"], game.setup_dict)
    unread = {side: facts for side, facts in sides.items() if facts and side != "table"}
    assert not unread, f"the scene has unknown facts: {unread}"
    return game, data


def scene(text, **setup):
    game, data = scene_data(text, **setup)
    return game.from_dict(data)


def legal(state, verb=None):
    """The legal actions; or, for a verb, what follows it in each."""
    names = [state.game.action_names[action] for action in state.legal_actions()]
    if verb is None:
        return set(names)
    return {name.partition(" ")[2] for name in names if name.split()[0] == verb}


def play(state, actions, log=None):
    """Play some actions, and the forced steps between and after them, which may be named."""
    for action in actions.split(", "):
        while action not in legal(state) and len(legal(state)) == 1:
            state.step(*legal(state), log=log)
        state.step(action, log=log)
    while len(legal(state)) == 1:
        state.step(*legal(state), log=log)
    return state


def end_turn(state, log=None):
    """Rest, if the Spirit has yet to act, and pass whatever else the turn offers."""
    turn = state.round, state.player
    while (state.round, state.player) == turn and phase(state) not in ("final_growth", "over"):
        state.apply("rest" if "rest" in legal(state) else "done", log=log)
    return state


def spirits_turn(state, weather):
    """End a solo turn, in a deal where `weather` then moves the Corrupted Spirit."""
    for seed in range(200):
        twin, log = state.resample(0, seed), []
        end_turn(twin, log)
        if next(WEATHER[event.a] for event in log if event.kind == "weather_shown") == weather:
            return twin
    raise AssertionError(f"{weather} never comes")


def phase(state):
    return state.to_dict()["phase"]


def side(state, seat):
    data = state.to_dict()["seats"][seat]
    return SimpleNamespace(**data | {"resources": dict(+Counter(data["resources"]))})


def you(state):
    return side(state, 0)


def rival(state):
    return side(state, 1)


def evil(state):
    return SimpleNamespace(**state.to_dict()["solo"])
