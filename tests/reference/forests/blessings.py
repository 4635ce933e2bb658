"""Gaia's Blessings."""

from collections import Counter

from tests.reference.forests import corruption, growth, shapes, treetops
from tests.reference.forests.board import ELEMENTS
from tests.reference.forests.planting import plant, plantable
from tests.reference.forests.table import EVIL, offer

DISCOUNT = 2


def take(t, looking_at=1):
    """Draw some cards, as far as the deck lasts, and keep one."""
    drawn = [t.draw_blessing() for _ in range(min(looking_at, t.blessing_deck.total()))]
    # After a draw, nobody else can be sure of a card that they put back.
    for seat in t.seats:
        seat.blessings_seen = seat.blessings_seen - Counter(drawn) if seat is t.me else Counter()
    kept = drawn[0]
    if looking_at > 1:
        _, kept = yield "keep", offer("keep", drawn)
    if len(drawn) < looking_at:
        t.saw("blessings: a short deck offers what it has")
    t.me.blessings[kept] += 1
    drawn.remove(kept)
    t.blessing_deck.update(drawn)
    t.me.blessings_seen.update(drawn)


def reward(t):
    if not t.solo and t.blessing_deck.total():
        verb, _ = yield "reward", ["take deck", "done"]
        if verb == "take":
            yield from take(t)
            t.saw("blessings: the first Ritual's reward")


def purchases(t):
    if t.solo or not t.blessing_deck.total():
        return []
    return offer("buy", [element for element in ELEMENTS if t.me.resources[element] >= 2])


def buy(t, element):
    t.me.resources[element] -= 2
    yield from take(t, looking_at=3)


def seeds_to_grow(t):
    """For each space, whose Seeds there could grow."""
    owners = {}
    for owner in t.owners:
        for space in growth.candidates(t, owner):
            owners.setdefault(space, []).append(owner)
    return owners


def has_target(t, kind):
    if kind == "grow_seed":
        return seeds_to_grow(t)
    if kind == "grow_treetop":
        return treetops.affordable_slots(t, DISCOUNT)
    if kind == "decay_tree":
        return t.trees_of(t.player)
    if kind == "plant_seeds":
        return plantable(t, t.board.spaces)
    if kind.startswith("lord_"):
        return shapes.own_trees_on(t, t.player, kind.removeprefix("lord_"))
    return True


def plays(t):
    return offer("play", [k for k, n in t.me.blessings.items() if n and has_target(t, k)])


def play(t, kind):
    t.me.blessings[kind] -= 1
    t.me.blessings_played[kind] += 1
    t.saw(f"blessing: {kind}")
    if kind == "grow_seed":
        yield from grow_a_seed(t)
    elif kind == "grow_treetop":
        _, slot = yield "blessed_slot", offer("slot", treetops.affordable_slots(t, DISCOUNT))
        yield from treetops.grow_treetop(t, int(slot), DISCOUNT)
    elif kind == "decay_tree":
        _, space = yield "blessed_decay", offer("tree", t.trees_of(t.player))
        yield from treetops.take_back(t, t.trees.pop(space).treetops)
        yield from plant(t, [space, *t.board.beside[space]], 3)
    elif kind == "plant_seeds":
        yield from plant(t, t.board.spaces, 2, one_space=True)
    elif kind == "gain_elements":
        for _ in range(2):
            _, element = yield "gain", offer("gain", ELEMENTS)
            t.me.resources[element] += 1
    elif kind == "gain_life":
        t.me.life += 1
    else:
        element = kind.removeprefix("lord_")
        t.me.resources[element] += len(shapes.own_trees_on(t, t.player, element))


def grow_a_seed(t):
    _, space = yield "blessed_seed", offer("grow", seeds_to_grow(t))
    owners = {
        "1" if owner == EVIL else str((owner - t.player) % t.players): owner
        for owner in seeds_to_grow(t)[space]
    }
    _, choice = yield "owner", offer("owner", owners)
    growth.grow(t, owners[choice], space)
    if t.solo:
        corruption.move_seeds_on(t, space)
    if owners[choice] == EVIL:
        t.saw("blessings: a Seed of Evil is grown")
    elif owners[choice] != t.player:
        t.saw("blessings: an opponent's Seed is grown")
