"""The table as the plain data of `State.to_dict`, and back."""

from collections import Counter

from tests.reference.forests.board import ELEMENTS
from tests.reference.forests.table import (
    ACHIEVEMENTS,
    BLESSINGS,
    EVIL,
    RITUALS,
    SLOTS,
    WEATHER,
    Tree,
)


def counts(spaces):
    return {space: spaces.count(space) for space in spaces}


def levels(t, owner):
    return {space: tree.level for space, tree in t.trees.items() if tree.owner == owner}


def cards(pile):
    return sorted(pile.elements(), key=BLESSINGS.index) if pile else []


def write(t, phase):
    return {
        "map": t.board.lines,
        "phase": phase,
        "ending": t.ending,
        "open_rituals": t.open_rituals,
        "deck": t.deck,
        "achievements": sorted(t.achievements, key=ACHIEVEMENTS.index),
        "seats": [write_seat(t, number, seat) for number, seat in enumerate(t.seats)],
        "solo": write_solo(t) if t.solo else None,
    }


def write_seat(t, number, seat):
    return {
        "life": seat.life,
        "resources": {element: seat.resources.get(element, 0) for element in ELEMENTS},
        "spirit": t.spirits[number],
        "trees": levels(t, number),
        "seeds": counts(t.seeds[number]),
        "treetops": sorted(seat.treetops),
        "unlocked": sorted(seat.unlocked),
        "secret": seat.secret,
        "secret_known": seat.secret_known,
        "rituals": sorted(seat.rituals, key=RITUALS.index),
        "blessings": cards(seat.blessings),
        "blessings_played": cards(seat.blessings_played),
        "blessings_seen": cards(seat.blessings_seen),
        "grown": [seat.grown.get(slot, 0) for slot in SLOTS],
        "ritual_life": seat.ritual_life,
    }


def write_solo(t):
    crowned = {space: tree for space, tree in t.trees.items() if tree.corrupted}
    return {
        "spirit": t.spirits[EVIL],
        "trees": levels(t, EVIL),
        "treetops": {space: tree.corrupted for space, tree in crowned.items()},
        "captive": sorted(space for space, tree in crowned.items() if tree.trunk != EVIL),
        "seeds": counts(t.seeds[EVIL]),
        "bound": sorted(t.bound),
        "energy": t.energy,
        "weather": t.weather,
        "weather_deck": {card: t.weather_deck[card] for card in WEATHER},
    }


def read(t, data):
    t.round, t.player, t.ending = data["round"], data["player"], data["ending"]
    t.open_rituals, t.deck = list(data["open_rituals"]), data["deck"]
    t.achievements = list(data["achievements"])
    t.unseen_rituals.subtract(card for card in t.open_rituals if card)
    for number, given in enumerate(data["seats"]):
        read_seat(t, number, given)
    if t.solo:
        read_solo(t, data["solo"])


def read_seat(t, number, given):
    seat = t.seats[number]
    seat.life, seat.resources = given["life"], Counter(given["resources"])
    seat.treetops, seat.unlocked = set(given["treetops"]), set(given["unlocked"])
    seat.secret, seat.secret_known = given["secret"], given["secret_known"]
    seat.rituals = list(given["rituals"])
    seat.blessings = Counter(given["blessings"])
    seat.blessings_played = Counter(given["blessings_played"])
    seat.blessings_seen = Counter(given["blessings_seen"])
    seat.grown = Counter(dict(zip(SLOTS, given["grown"], strict=True)))
    seat.ritual_life = dict(given["ritual_life"])
    t.spirits[number] = given["spirit"]
    t.seeds[number] = list(Counter(given["seeds"]).elements())
    t.trees |= {space: Tree(number, level - 1) for space, level in given["trees"].items()}
    t.unseen_rituals.subtract(card for card in [seat.secret, *seat.rituals] if card)
    t.blessing_deck -= seat.blessings + seat.blessings_played


def read_solo(t, given):
    t.spirits[EVIL] = given["spirit"]
    t.seeds[EVIL] = list(Counter(given["seeds"]).elements())
    for space, level in given["trees"].items():
        corrupted = given["treetops"].get(space, 0)
        t.trees[space] = Tree(
            0 if space in given["captive"] else EVIL, level - 1 - corrupted, corrupted
        )
    t.bound, t.energy = set(given["bound"]), dict(given["energy"])
    t.weather, t.weather_deck = given["weather"], Counter(given["weather_deck"])
