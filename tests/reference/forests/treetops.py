"""Paying for Treetops, growing them, and taking them back."""

from itertools import combinations

from tests.reference.forests.board import ELEMENTS
from tests.reference.forests.planting import plant
from tests.reference.forests.table import LOCKED_SEEDS, offer


def payments(t, cost):
    """Each set of different Resources that pays a cost, with Life for the rest."""
    owned = [element for element in ELEMENTS if t.me.resources[element] > 0]
    sizes = range(max(0, cost - t.me.life), cost + 1)
    return [spent for size in sizes for spent in combinations(owned, size)]


def pay(t, cost):
    choices = {"+".join(spent) or "life": spent for spent in payments(t, cost)}
    _, choice = yield "pay", offer("pay", choices)
    spent = choices[choice]
    for element in spent:
        t.me.resources[element] -= 1
    t.me.life -= cost - len(spent)
    if len(spent) < cost:
        t.saw("treetops: Life pays as a Resource")


def cost_of(t, slot, discount):
    return max(0, t.slots[slot]["cost"] - discount)


def affordable_slots(t, discount=0):
    if not t.trees_of(t.player):
        return []
    return [slot for slot in t.me.treetops if payments(t, cost_of(t, slot, discount))]


def grow_treetop(t, slot, discount=0):
    yield from pay(t, cost_of(t, slot, discount))
    _, space = yield "crown", offer("tree", t.trees_of(t.player))
    t.me.treetops.remove(slot)
    t.me.grown[slot] += 1
    t.trees[space].treetops += 1
    for seed in LOCKED_SEEDS:
        if seed not in t.me.unlocked and not t.locks_of(seed) & t.me.treetops:
            t.me.unlocked.add(seed)
            t.saw(f"treetops: Seed {seed} unlocks")
    yield from plant(t, t.board.beside[space], t.slots[slot]["plants"])


def take_back(t, treetops):
    """Put some Treetops, already off the map, back on the player's board."""
    if treetops and treetops == len(t.me.empty_slots):
        t.me.treetops.update(t.me.empty_slots)
        t.saw("decay: every empty slot is filled")
        return
    for _ in range(treetops):
        _, slot = yield "return", offer("slot", t.me.empty_slots)
        t.me.treetops.add(int(slot))
        t.saw("decay: the player picks a slot")
