"""A rating for each legal action."""

from __future__ import annotations

import numpy as np

from pangaia_agents.heuristics.forests import prayer, sites
from pangaia_agents.heuristics.forests.sites import Aims
from pangaia_agents.heuristics.forests.weights import Weights
from pangaia_sim.core.bits import bit, but_lowest, count, has, lowest
from pangaia_sim.core.jit import inline_kernel, kernel
from pangaia_sim.core.memory import local
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.forests import blessings
from pangaia_sim.games.forests.board import (
    elements_held,
    empty_slots,
    plantable,
    tile_spaces,
    trees_left,
)
from pangaia_sim.games.forests.growth import contested, price_of_growth
from pangaia_sim.games.forests.names import (
    ALL_SPACES,
    DECK,
    EVIL,
    HERO,
    LAKE,
    PEAK,
    SPACES,
    STAR,
    Achievement,
    Act,
    Blessing,
    Phase,
)
from pangaia_sim.games.forests.patterns import best_score
from pangaia_sim.games.forests.solo.evil import markers
from pangaia_sim.games.forests.solo.healing import price_of_healing
from pangaia_sim.games.forests.state import Position, Table

NEVER, AT_ONCE = -10.0, 10.0


class Sites(Record):
    value: Array = field(np.float32, SPACES)


@inline_kernel
def offered(s: Position, first: int, width: int) -> int:
    """The legal actions of one kind, as a set counted from its first."""
    return (s.legal[first >> 6] >> (first & 63)) & (bit(width) - 1)


@kernel
def healing_value(s: Position, w: Weights, tile: int) -> float:
    value = w.heal + w.heal_danger * markers(s) + w.heal_wealth * s.life[HERO]
    value += w.heal_weak * (s.energy[tile] == 1) + w.heal_marker * (s.energy[tile] == 0)
    return (
        value + w.heal_trees * count(s.trees[HERO] & tile_spaces(tile)) - 2 * (s.energy[tile] > 2)
    )


@kernel
def rate_lakes(s: Position, t: Table, w: Weights, ratings: Array) -> None:
    aims, value, room = local(Aims), local(Sites).value, plantable(s, t)
    sites.take_aim(s, t, w, aims)
    sites.rate_sites(s, t, w, aims, room, value)
    base = w.plant - sites.cost_of_a_seed(s, t, w, aims, s.seeded[s.player])
    base += w.plant_no_trees * (trees_left(s, s.player) == 0)
    lakes = offered(s, Act.SPIRIT, t.tiles)
    while lakes != 0:
        tile = lowest(lakes)
        lakes = but_lowest(lakes)
        best, beside = np.float32(-3), t.near[LAKE + tile] & room
        while beside != 0:
            best = max(best, value[lowest(beside)])
            beside = but_lowest(beside)
        cure = 0.0
        for other in range(t.tiles if t.solo and s.round > 0 else 0):
            if (
                t.near[LAKE + tile] & tile_spaces(other)
                and price_of_healing(s, other) <= s.life[HERO]
            ):
                cure = max(cure, healing_value(s, w, other))
        ratings[Act.SPIRIT + tile] = base + best + cure


@kernel
def rate_planting(s: Position, t: Table, w: Weights, ratings: Array) -> None:
    aims, targets = local(Aims), s.legal[0] & ALL_SPACES
    sites.take_aim(s, t, w, aims)
    sites.rate_sites(s, t, w, aims, targets, ratings)
    cost = sites.cost_of_a_seed(s, t, w, aims, s.movable)
    while targets != 0:
        ratings[Act.PLANT + lowest(targets)] -= cost
        targets = but_lowest(targets)


@kernel
def rate_by_site(s: Position, t: Table, w: Weights, first: int, ratings: Array) -> None:
    """Rate growing a Seed, or taking one off the map, by the worth of its site."""
    aims, seat = local(Aims), s.player
    sites.take_aim(s, t, w, aims)
    spaces = offered(s, first, SPACES)
    while spaces != 0:
        space = lowest(spaces)
        spaces = but_lowest(spaces)
        loss = sites.cost_of_moving(s, t, w, aims, space) if has(s.seeded[seat], space) else NEVER
        ratings[first + space] = -loss if first == Act.SEED else loss


@kernel
def rate_growth(s: Position, t: Table, w: Weights, ratings: Array) -> None:
    seat, spaces = s.player, offered(s, Act.GROW, SPACES)
    disputed = contested(s, seat)
    while spaces != 0:
        space = lowest(spaces)
        spaces = but_lowest(spaces)
        price = price_of_growth(s, t, seat, space) if has(disputed, space) else 0
        ratings[Act.GROW + space] = w.growth + (w.growth_price * price if price else 1)
        ratings[Act.GROW + space] += 0.2 * count(t.near[space] & s.forest)


@kernel
def slot_value(s: Position, t: Table, w: Weights, slot: int, discount: int) -> float:
    seat, late = s.player, prayer.lateness(s, t)
    price = max(t.cost[slot] - discount, 0)
    resources = min(price, count(elements_held(s, seat, 1)))
    value = w.treetop + w.spend_resource * resources + w.spend_life * (price - resources)
    value += (w.treetop_life + w.treetop_life_late * late) * t.slot_life[bit(slot)]
    seeds = s.supply[seat]
    for lock in range(len(t.lock)):
        if has(t.lock[lock], slot) and not has(s.unlocked[seat], lock):
            locking = count(t.lock[lock] & s.treetops[seat])
            value += w.treetop_unlock * (1 - late) / locking
            seeds += locking == 1
    value += w.treetop_plants * min(t.plants[slot], seeds, trees_left(s, seat))
    return value + w.treetop_peak * (s.trees[seat] & sites.wanted_for(s, t, PEAK) != 0)


@kernel
def best_slot(s: Position, t: Table, w: Weights, slots: int, discount: int) -> float:
    best = NEVER
    while slots != 0:
        best = max(best, slot_value(s, t, w, lowest(slots), discount))
        slots = but_lowest(slots)
    return best


@kernel
def slot_rating(s: Position, t: Table, w: Weights, slot: int) -> float:
    life = t.slot_life[bit(slot)]
    if s.phase == Phase.RETURN:
        regrowth = w.return_cost * t.cost[slot] + w.return_plants * t.plants[slot]
        late = prayer.lateness(s, t)
        return (1 - late) * regrowth + (w.return_life - late) * life
    if s.phase == Phase.BIND:
        # With several Treetops to bind, the cheap slots go first.
        return (
            w.bind + w.bind_blessings * life + (w.bind_cost if s.loose == 1 else -1) * t.cost[slot]
        )
    return slot_value(s, t, w, slot, blessings.DISCOUNT * (s.phase == Phase.BLESSED_SLOT))


@kernel
def tree_rating(s: Position, t: Table, w: Weights, space: int) -> float:
    near, level = t.near[space], s.level[space]
    if s.phase == Phase.ANCHOR:
        return prayer.anchor_value(s, t, w, s.ritual, space)
    if s.phase == Phase.TRAIL_END:
        return prayer.trail_value(s, t, w, s.space, bit(space))
    if s.phase == Phase.TRAIL:
        return prayer.trail_value(s, t, w, space, bit(s.trail_end))
    room = count(near & plantable(s, t) & ~s.forest & ~s.seeded[s.player])
    if s.phase == Phase.BLESSED_DECAY:
        return 0.5 * min(room, 2) - level - 0.3 * count(near & s.forest)
    value = w.crown_room * min(room, t.plants[s.slot]) + w.crown_low * (level == 1)
    value += w.crown_rivals * ((level == 1) * count(near & s.forest & ~s.trees[s.player]))
    value += w.crown_peak * (has(sites.wanted_for(s, t, PEAK), space) * (1 + 0.2 * level))
    value += w.crown_star * has(sites.wanted_for(s, t, STAR), space)
    tallest = has(s.achievements, Achievement.TALLEST_TREE) * level
    return value + w.site_achievement * (
        tallest + has(s.achievements, Achievement.MOST_TALL_TREES) * (level == 1)
    )


@kernel
def payment_rating(s: Position, elements: int) -> float:
    """Resources before Life, and the plentiful ones first."""
    value = 0.0
    for element in range(4):
        value += has(elements, element) * (3 + 0.5 * min(s.resources[s.player, element], 3))
    return value


@kernel
def blessing_worth(s: Position, t: Table, w: Weights, kind: int) -> float:
    """What a Blessing is worth to keep."""
    if kind >= Blessing.LORD_SUN:
        return w.bless_lord * count(s.trees[s.player] & t.lands[kind - Blessing.LORD_SUN])
    if kind == Blessing.GAIN_LIFE:
        return -w.spend_life
    if kind == Blessing.GROW_SEED:
        return w.bless_growth
    if kind == Blessing.GROW_TREETOP:
        return w.bless_treetop
    if kind == Blessing.DECAY_TREE:
        return w.bless_decay
    return w.bless_planting if kind == Blessing.PLANT_SEEDS else w.bless_elements


@kernel
def play_rating(s: Position, t: Table, w: Weights, kind: int) -> float:
    seat, worth = s.player, blessing_worth(s, t, w, kind)
    if kind == Blessing.GAIN_LIFE or (kind == Blessing.GAIN_ELEMENTS and s.phase != Phase.GROW):
        return AT_ONCE
    if s.phase == Phase.GROW:
        return NEVER
    if kind >= Blessing.LORD_SUN:
        return worth - w.bless_lord * (1.5 - prayer.lateness(s, t))
    if kind == Blessing.GROW_SEED:
        able = s.seeded[seat] & ~s.forest != 0 and trees_left(s, seat) > 0
        return worth + 2 * (s.phase == Phase.SPIRIT) if able else NEVER
    if kind == Blessing.GROW_TREETOP:
        slots = s.treetops[seat] & t.within[min(2 + count(elements_held(s, seat, 1)), 8)]
        return worth - 1 + best_slot(s, t, w, slots, blessings.DISCOUNT)
    return worth if s.supply[seat] > 0 and s.phase == Phase.TREETOPS else NEVER


@kernel
def other_rating(s: Position, t: Table, w: Weights, action: int) -> float:
    """The rating of any action that is not judged by a site."""
    seat = s.player
    if action < Act.TREE:
        return healing_value(s, w, action - Act.HEAL)
    if action < Act.PAY:
        return tree_rating(s, t, w, action - Act.TREE)
    if action < Act.SEED:
        return payment_rating(s, action - Act.PAY)
    if action < Act.SUPPLY:  # Cleanse the Seed of Evil that is most in the way.
        space = action - Act.SEED
        return (
            has(s.seeded[HERO], space) - s.seeds[space, EVIL] - has(s.forest | s.corrupted, space)
        )
    if action <= Act.DONE:
        return 0.0
    if action == Act.REST:
        held = s.resources[seat, t.rest_element[seat]]
        useful = (
            count(empty_slots(s, seat))
            if t.blessings
            else min(count(empty_slots(s, seat)), max(3 - held, 0))
        )
        return w.rest + w.rest_resource * useful
    if action < Act.SLOT:
        return prayer.prayer_value(s, t, w, action - Act.RITUAL)
    if action < Act.TAKE:
        return slot_rating(s, t, w, action - Act.SLOT)
    if action == Act.TAKE + DECK:
        return AT_ONCE if s.phase == Phase.REWARD else w.take_deck
    if action < Act.OWNER:
        return best_score(s, t, seat, s.open[action - Act.TAKE])
    if action < Act.GAIN:
        return AT_ONCE * (action == Act.OWNER)
    if action < Act.KEEP:
        return -s.resources[seat, action - Act.GAIN]
    if action < Act.PLAY:
        return blessing_worth(s, t, w, action - Act.KEEP)
    if action < Act.BUY:
        return play_rating(s, t, w, action - Act.PLAY)
    if action < Act.TRADE:
        surplus = s.resources[seat, action - Act.BUY] - 3
        return w.buy + w.buy_surplus * surplus if s.phase == Phase.TREETOPS else NEVER
    surplus = s.resources[seat, action - Act.TRADE] - 3
    return w.trade + w.trade_surplus * surplus + AT_ONCE * ((surplus > 0) & (s.phase == Phase.BIND))


@kernel
def rate(s: Position, t: Table, w: Weights, ratings: Array) -> None:
    phase = s.phase
    by_site = 0  # The word of the mask whose spaces are rated here.
    if phase <= Phase.GROWING or phase == Phase.FINAL_GROWTH:
        rate_growth(s, t, w, ratings)
    elif phase in (Phase.SPIRIT, Phase.START_LAKE):
        rate_lakes(s, t, w, ratings)
    elif phase in (Phase.PLANT, Phase.START_SEED):
        rate_planting(s, t, w, ratings)
    elif phase == Phase.BLESSED_SEED:
        rate_by_site(s, t, w, Act.GROW, ratings)
    elif phase == Phase.SOURCE:
        rate_by_site(s, t, w, Act.SEED, ratings)
        by_site = Act.SEED >> 6
    for word in range(Act.GROW >> 6, (Act.TRADE >> 6) + 1):
        left = s.legal[word] & ~(ALL_SPACES if word in (Act.GROW >> 6, by_site) else 0)
        while left != 0:
            action = 64 * word + lowest(left)
            left = but_lowest(left)
            ratings[action] = other_rating(s, t, w, action)
