"""Grow Treetops: paying for a slot, its benefits, and putting Treetops back after Decay."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.bits import bit, count, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import emit
from pangaia_sim.core.hooks import ask, changes, happen, use
from pangaia_sim.games.forests.hooks import Moment, Number
from pangaia_sim.games.forests.names import SLOTS, Happening, Phase, Planting
from pangaia_sim.games.forests.rules.board import elements_held, empty_slots
from pangaia_sim.games.forests.rules.planting import grant_planting
from pangaia_sim.games.forests.state import MAX_COST, Position, Table

# A payment is a set of elements, so a set of payments has 16 bits.
MADE_FROM = np.array([sum(1 << p for p in range(16) if p & ~held == 0) for held in range(16)])
FEWER_THAN = np.array(
    [sum(1 << p for p in range(16) if p.bit_count() < n) for n in range(MAX_COST + 2)]
)


@kernel
def slots_within(s: Position, t: Table, means: int) -> int:
    slots = 0
    for slot in range(SLOTS):
        slots |= (ask(s, t, Number.TREETOP_COST, t.cost[slot], s.player, slot, 0) <= means) << slot
    return slots


@inline_kernel
def affordable(s: Position, t: Table, discount: int) -> int:
    """The slots whose cost the mover could pay, in Resources of different elements and Life."""
    means = count(elements_held(s, s.player, 1)) + s.life[s.player] + discount
    if changes(t, Number.TREETOP_COST):
        return slots_within(s, t, means)
    return t.within[min(means, MAX_COST)]


@inline_kernel
def growable_slots(s: Position, t: Table, discount: int) -> int:
    return affordable(s, t, discount) & s.treetops[s.player] if s.trees[s.player] != 0 else 0


@inline_kernel
def choose_slot(s: Position, t: Table, slot: int, discount: int) -> None:
    cost = use(s, t, Number.TREETOP_COST, t.cost[slot], s.player, slot, 0)
    s.slot, s.price, s.phase = slot, max(cost - discount, 0), Phase.PAY


@inline_kernel
def payments(s: Position) -> int:
    """The sets of Resources that meet the price, with Life for the rest."""
    fewest = max(s.price - s.life[s.player], 0)
    return MADE_FROM[elements_held(s, s.player, 1)] & FEWER_THAN[s.price + 1] & ~FEWER_THAN[fewest]


@inline_kernel
def pay(s: Position, elements: int) -> None:
    """Pay one Resource of each of some elements, and Life for the rest of the price."""
    for element in range(4):
        s.resources[s.player, element] -= has(elements, element)
    s.life[s.player] -= s.price - count(elements)
    s.price, s.phase = 0, Phase.CROWN


@inline_kernel
def unlock_seeds(s: Position, t: Table, seat: int) -> None:
    """A Seed is unlocked for good once all the slots that lock it are empty."""
    for lock in range(len(t.lock)):
        if t.lock[lock] & s.treetops[seat] == 0 and not has(s.unlocked[seat], lock):
            s.unlocked[seat] |= bit(lock)
            s.supply[seat] += 1
            emit(s, Happening.UNLOCKED, seat, lock, 0, 0)


@kernel
def crown(s: Position, t: Table, space: int) -> None:
    """Move the paid Treetop to a Tree, and give the slot's benefits."""
    seat, slot = s.player, s.slot
    s.treetops[seat] &= ~bit(slot)
    s.level[space] += 1
    s.grown[seat, slot] += 1
    unlock_seeds(s, t, seat)
    happen(s, t, Moment.TREETOP, seat, space, slot, 0)
    seeds = use(s, t, Number.TREETOP_SEEDS, t.plants[slot], seat, slot, space)
    if seeds > 0:
        grant_planting(s, Planting.FREELY, t.near[space] & t.spaces, seeds)
    s.slot, s.phase = 0, Phase.CARRY_ON


@inline_kernel
def return_treetops(s: Position, slots: int) -> None:
    s.treetops[s.player] |= slots
    s.returning -= count(slots)
    s.phase = Phase.CARRY_ON


@inline_kernel
def begin_return(s: Position) -> None:
    """Ask for a slot, unless every empty one gets a Treetop."""
    s.phase = Phase.RETURN
    if s.returning == count(empty_slots(s, s.player)):
        return_treetops(s, empty_slots(s, s.player))
