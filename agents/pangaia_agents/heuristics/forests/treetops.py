"""Which Treetops to grow, on which Trees, how to pay, and where to put them back."""

from __future__ import annotations

import numpy as np

from pangaia_agents.heuristics.forests import sites
from pangaia_agents.heuristics.forests.outlook import closing_chance, lateness
from pangaia_agents.heuristics.forests.sites import Aims
from pangaia_agents.heuristics.forests.weights import Weights
from pangaia_sim.core.compiled.bits import bit, count, each, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import local
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.forests.features.clock import cards_left
from pangaia_sim.games.forests.names import (
    CARD_FIRST,
    CARD_SHAPE,
    NONE,
    OPEN_CARDS,
    PEAK,
    SECRET,
    Achievement,
    Act,
)
from pangaia_sim.games.forests.rules.board import elements_held, plantable, spaces_around
from pangaia_sim.games.forests.rules.patterns import card_at, ritual_life
from pangaia_sim.games.forests.state import MAX_COST, Position, Table

MOST_SEEDS = 3  # Of one planting, that are given a worth.


class Crowns(Record):
    """The worth of a Treetop with 0, 1, 2 and 3 Seeds to plant."""

    by_seeds: Array = field(np.float32, MOST_SEEDS + 1)


@kernel
def peak_value(s: Position, t: Table, w: Weights, aims: Aims, space: int) -> float:
    """What one more level does for the mover's Peaks on this Tree."""
    level, highest = s.level[space] + 1, 0
    for other in each(t.near[space] & aims.tall):
        highest = max(highest, s.level[other])
    if highest >= level:
        return w.crown_towards_peak
    short, value = max(t.min_peak_level - level, 0), 0.0
    life = ritual_life(t, PEAK, level + short)
    for place in range(OPEN_CARDS + 1):
        card = card_at(s, s.player, place)
        if card != NONE and CARD_SHAPE[card] == PEAK and has(t.lands[CARD_FIRST[card]], space):
            gain = max(life - max(aims.life[place], 1), 0)
            value += w.crown_peak * aims.worth[place] * gain
            value += w.crown_peak_first * (aims.life[place] == 0)
            value += w.crown_peak_last * aims.closing * (gain * (place == SECRET))
            value += w.crown_peak_taken * (gain * (aims.threat[place] > 0))
    return value if short == 0 else value / (1 + short)  # Each Treetop that it needs has a share.


@inline_kernel
def height_value(s: Position, t: Table, w: Weights, aims: Aims, space: int) -> float:
    """The worth of one more level on a Tree."""
    near, level = t.near[space], s.level[space]
    value = w.crown_level * level
    if level == 1:
        value += w.crown_rivals * count(near & aims.rivals)
        value += w.crown_rival_star * count(near & aims.rival_stars)
        value += w.crown_key * has(aims.keys, space)
        value += w.crown_star * has(aims.stars, space)
        value += w.crown_star_arm * (near & aims.own & aims.stars != 0)
    value *= aims.horizon
    if level == 1:
        shield = w.crown_shield * count(near & aims.rivals) + w.crown_shield_star * count(
            near & aims.rival_stars
        )
        value += shield * aims.late
    for other in each(near & aims.tall & aims.peaks):
        spoiled = w.crown_own_peak if has(aims.own, other) else w.crown_rival_peak
        value += spoiled * (s.level[other] == level + 1)
    if has(aims.peaks, space):
        value += peak_value(s, t, w, aims, space)
    if s.achievements != 0:
        value += w.crown_tallest * aims.stake[Achievement.TALLEST_TREE] * min(level, 3)
        value += w.crown_most_tall * aims.stake[Achievement.MOST_TALL_TREES] * (level == 1)
    return value


@inline_kernel
def add_plantings(aims: Aims, spaces: int, share: float, crowns: Crowns) -> None:
    """Add the best of some rated sites to `crowns.by_seeds[0]`, for each number of Seeds."""
    first = second = third = 0.0
    for space in each(spaces):
        value = aims.site[space]
        third = max(third, min(second, value))
        first, second = max(first, value), max(second, min(first, value))
    crowns.by_seeds[1] = crowns.by_seeds[0] + share * first
    crowns.by_seeds[2] = crowns.by_seeds[1] + share * second
    crowns.by_seeds[3] = crowns.by_seeds[2] + share * third


@kernel
def rate_crowns(
    s: Position, t: Table, w: Weights, aims: Aims, seeds: int, best: Crowns, ratings: Array
) -> None:
    """Rate each of the mover's Trees for a Treetop that plants `seeds`, and keep the best."""
    trees, one = s.trees[s.player], local(Crowns)
    room = spaces_around(t, trees) & plantable(s, t) & ~s.forest if seeds > 0 else 0
    sites.rate_sites(s, t, w, aims, room)
    for planted in range(MOST_SEEDS + 1):
        best.by_seeds[planted] = -1000.0
    for space in each(trees):
        one.by_seeds[0] = height_value(s, t, w, aims, space)
        add_plantings(aims, t.near[space] & room, w.crown_site, one)
        ratings[Act.TREE + space] = one.by_seeds[seeds]
        for planted in range(MOST_SEEDS + 1):
            best.by_seeds[planted] = max(best.by_seeds[planted], one.by_seeds[planted])


@inline_kernel
def locking(s: Position, t: Table, slot: int) -> int:
    """How many filled slots, this one counted, hold the locked Seed nearest to freedom; or 0."""
    fewest = 8
    for lock in range(len(t.lock)):
        holds = has(t.lock[lock], slot) & (not has(s.unlocked[s.player], lock))
        fewest = min(
            fewest, count(t.lock[lock] & (s.treetops[s.player] | bit(slot))) if holds else 8
        )
    return fewest & 7


@inline_kernel
def seeds_planted(s: Position, t: Table, aims: Aims, slot: int) -> int:
    seeds = sites.spare_seeds(s, aims) + (locking(s, t, slot) == 1)
    return min(min(t.plants[slot], seeds), min(sites.spare_trees(s, aims), MOST_SEEDS))


@kernel
def slot_value(
    s: Position, t: Table, w: Weights, aims: Aims, crowns: Crowns, slot: int, discount: int
) -> float:
    seat, late, life = s.player, aims.late, t.slot_life[bit(slot)]
    price, held = max(t.cost[slot] - discount, 0), count(elements_held(s, seat, 1))
    resources = min(price, held)
    paid, scarce = price - resources, max(resources - count(elements_held(s, seat, 2)), 0)
    seeds, locks = seeds_planted(s, t, aims, slot), locking(s, t, slot)
    crown = crowns.by_seeds[seeds]
    final = w.closing + w.closing_life * (life - paid) + w.closing_resource * resources
    final += w.closing_scarce * scarce + w.closing_crown * crown + w.closing_gain * (life > paid)
    value = w.treetop + w.treetop_late * late + w.treetop_crown * crown
    value += w.spend_resource * resources + (w.spend_scarce + w.spend_scarce_late * late) * scarce
    value += (w.spend_life + w.spend_life_late * late) * paid + w.spend_any_life * (paid > 0)
    value += w.spend_last_life * ((paid > 0) & (paid == s.life[seat]))
    value += w.spend_spare * (held - resources)
    value += (w.treetop_life + w.treetop_life_late * late) * life
    value += (w.treetop_plants + w.treetop_plants_late * late) * seeds
    value += w.treetop_first_seed * ((seeds > 0) & (aims.own & ~s.forest == 0))
    value += w.treetop_wasted * (t.plants[slot] - seeds) * (1 - late)
    value += w.treetop_forest * (seeds * count(aims.own)) + w.treetop_even * late * (life >= paid)
    value += w.treetop_ready * (aims.best > 0) + w.spend_wealth * (paid * min(s.life[seat], 6))
    if locks > 0:
        worth = w.treetop_unlock + w.treetop_unlock_late * late
        worth += w.treetop_unlocked * count(s.unlocked[seat]) + w.treetop_supply * s.supply[seat]
        value += worth * (1.0 if locks == 1 else w.treetop_half_unlock / locks)
    return value + aims.closing * (final - value)


@kernel
def rate_slots(
    s: Position, t: Table, w: Weights, aims: Aims, slots: int, discount: int, ratings: Array
) -> float:
    """Rate growing a Treetop from each of some slots, and return the best rating."""
    crowns, seeds, best = local(Crowns), 0, -1000.0
    for slot in each(slots):
        seeds = max(seeds, seeds_planted(s, t, aims, slot))
    rate_crowns(s, t, w, aims, seeds, crowns, ratings)
    for slot in each(slots):
        ratings[Act.SLOT + slot] = slot_value(s, t, w, aims, crowns, slot, discount)
        best = max(best, ratings[Act.SLOT + slot])
    return best


@kernel
def plan_value(
    s: Position, t: Table, w: Weights, late: float, slots: int, means: int, seeds: int
) -> float:
    """Roughly the best Treetop that a Spirit action leaves, with so many kinds of Resource."""
    best, slots = 0.0, slots & t.within[min(means + 1, MAX_COST)]
    for slot in each(slots):
        unlocks = locking(s, t, slot) == 1
        value = w.plan + w.plan_cost * t.cost[slot] + w.plan_paid * (t.cost[slot] > means)
        value += (1 - late) * (
            w.plan_seed * min(t.plants[slot], seeds + unlocks) + w.plan_unlock * unlocks
        )
        best = max(best, value + w.plan_life * late * t.slot_life[bit(slot)])
    return best


@kernel
def return_value(s: Position, t: Table, w: Weights, slot: int) -> float:
    """The rating of putting a Treetop back on a slot."""
    seat, late, life = s.player, lateness(s, t, w, cards_left(s, t)), t.slot_life[bit(slot)]
    short = max(t.cost[slot] - count(elements_held(s, seat, 1)), 0)
    final = w.return_closing * min(short, life) + w.return_closing_life * life
    final += w.return_closing_cost * min(t.cost[slot], life)
    seeds = min(t.plants[slot], max(s.supply[seat] - count(s.vacated), 0))
    value = w.return_cost * t.cost[slot] + w.return_short * short + w.return_plants * t.plants[slot]
    value += w.return_seeds * (seeds * (short <= 1)) + w.return_lock * (locking(s, t, slot) > 0)
    value = (1 - late) * value + (w.return_life + w.return_life_late * late) * life
    value += w.return_regrow * late * min(short, life)
    return value + closing_chance(s, t, w) * (final - value)


@kernel
def payment_value(s: Position, t: Table, w: Weights, elements: int) -> float:
    """Resources before Life, and first those that are plentiful or on their way."""
    seat, value = s.player, 0.0
    for element in range(4):
        held, sown = s.resources[seat, element], s.seeded[seat] & ~s.forest & t.lands[element] != 0
        ease = w.pay + w.pay_last * (held == 1) + w.pay_sown * sown
        ease += w.pay_pair * ((held == 2) & (s.blessings_left > 0))
        value += has(elements, element) * ease
    return value
