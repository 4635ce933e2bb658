"""What only the solo player does: trade, heal, bind and cleanse."""

from tests.reference.forests import blessings
from tests.reference.forests.board import ELEMENTS
from tests.reference.forests.table import EVIL, LOCKED_SEEDS, SLOTS, GameOver, offer
from tests.reference.forests.treetops import pay, payments

MOST_ENERGY = 99


def trades(t):
    if not t.solo:
        return []
    return offer("trade", [element for element in ELEMENTS if t.me.resources[element] >= 3])


def trade(t, element):
    t.me.resources[element] -= 3
    t.me.life += 1


def price_of_healing(t, tile):
    return 6 if t.is_corrupted(tile) else 3


def tiles_by_land(t):
    """The tile of the Spirit's Lake, and those with a Land space next to it."""
    lake = t.spirits[t.player]
    return {lake, *(space[0] for space in t.board.beside[lake])}


def healings(t):
    if not t.solo:
        return []
    paid = {
        tile
        for tile in t.board.tiles
        if price_of_healing(t, tile) <= t.me.life and t.energy[tile] < MOST_ENERGY
    }
    by_lake = {tile for tile in paid if t.board.distance(t.spirits[t.player], tile) == 1}
    if t.setup["heal_across_lakes"]:
        return offer("heal", paid & tiles_by_land(t) | by_lake)
    if by_lake - tiles_by_land(t):
        t.saw("former rules: a tile is not healed across its Lake")
    return offer("heal", paid & tiles_by_land(t))


def heal(t, tile):
    if tile not in tiles_by_land(t):
        t.saw("solo: a tile is healed across its Lake")
    if t.is_corrupted(tile):
        t.saw("solo: a Corruption Marker is removed")
    else:
        t.saw("solo: Land Energy is added")
    t.me.life -= price_of_healing(t, tile)
    t.energy[tile] += 1


def bind(t, loose):
    """Bind or decline the Corrupted Treetops that a Ritual took off."""
    bound = 0
    while bound < loose:
        slots = [s for s in SLOTS if s not in t.bound and payments(t, t.slots[s]["cost"])]
        plays = blessings.plays(t)
        if plays and not bound and not t.setup["blessings_before_binding"]:
            t.saw("former rules: Blessings wait for the first binding")
            plays = []
        verb, what = yield "bind", [*offer("slot", slots), *trades(t), *plays, "done"]
        if verb == "done":
            t.saw("solo: a Treetop is not bound")
            return
        if verb == "trade":
            trade(t, what)
        elif verb == "play":
            if bound:
                t.saw("solo: a Blessing between two bindings")
            else:
                t.saw("solo: a Blessing before the first binding")
            yield from blessings.play(t, what)
        else:
            yield from bind_one(t, int(what))
            bound += 1


def bind_one(t, slot):
    yield from pay(t, t.slots[slot]["cost"])
    t.bound.add(slot)
    t.saw("solo: a Treetop is bound")
    for _ in range(min(t.slots[slot]["life"], t.blessing_deck.total())):
        yield from blessings.take(t)
        t.saw("solo: binding gives a Blessing")
    for seed in LOCKED_SEEDS:
        if slot in t.locks_of(seed) and t.locks_of(seed) <= t.bound:
            _, space = yield "cleanse", offer("seed", t.seeds[EVIL])
            t.seeds[EVIL].remove(space)
            t.saw("solo: a Seed of Evil is cleansed")
    if len(t.bound) == len(SLOTS):
        t.ending = "healed"
        raise GameOver
