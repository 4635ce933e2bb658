"""A rating for each legal action."""

from __future__ import annotations

from pangaia_agents.heuristics.forests import blessings, outlook, prayer, sites, spirit, treetops
from pangaia_agents.heuristics.forests.blessings import AT_ONCE, NEVER
from pangaia_agents.heuristics.forests.sites import Aims
from pangaia_agents.heuristics.forests.treetops import Crowns
from pangaia_agents.heuristics.forests.weights import Weights
from pangaia_sim.core.compiled.bits import bit, count, each, has
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.compiled.memory import local
from pangaia_sim.core.contract import allowed
from pangaia_sim.core.records import Array
from pangaia_sim.games.forests.features.clock import cards_left, is_last_turn
from pangaia_sim.games.forests.names import (
    ACT_OF,
    BLESSING_KINDS,
    CARD_FIRST,
    CARD_SHAPE,
    CHOOSING_TREES,
    EVIL,
    HERO,
    OPEN_CARDS,
    PEAK,
    SECRET,
    SEEDS,
    SLOTS,
    SPACES,
    STAR,
    Act,
    Phase,
    Planting,
)
from pangaia_sim.games.forests.rules.blessings import DISCOUNT
from pangaia_sim.games.forests.rules.board import elements_held, plantable
from pangaia_sim.games.forests.rules.growth import contested, price_of_growth
from pangaia_sim.games.forests.rules.patterns import card_at
from pangaia_sim.games.forests.rules.solo.healing import TRADE_RATE
from pangaia_sim.games.forests.state import Position, Table

# The phases whose ratings need `take_aim`.
AIMED = sum(
    1 << phase
    for phase in (
        Phase.SPIRIT, Phase.PLANT, Phase.TREETOPS, Phase.CROWN, Phase.BLESSED_SEED,
        Phase.BLESSED_SLOT, Phase.BLESSED_DECAY, Phase.START_LAKE, Phase.START_SEED,
    )
)  # fmt: skip


@kernel
def rate_planting(s: Position, t: Table, w: Weights, aims: Aims, ratings: Array) -> None:
    targets = allowed(s, Act.PLANT, SPACES)
    sites.rate_sites(s, t, w, aims, targets)
    cost = sites.cost_of_a_seed(s, t, w, aims, s.movable)
    # A Seed that stays in the supply can be planted by a Treetop.
    cost += w.plant_last_seed * ((s.supply[s.player] == 1) & (s.treetops[s.player] != 0))
    cost += w.plant_more * ((s.planting == Planting.BY_SPIRIT) & (s.to_plant < SEEDS))
    for space in each(targets):
        ratings[Act.PLANT + space] = aims.site[space] - cost


@kernel
def rate_sources(s: Position, t: Table, w: Weights, aims: Aims, ratings: Array) -> None:
    """The supply comes first, unless a Seed on the map lies idle."""
    spaces, seat = allowed(s, Act.SEED, SPACES), s.player
    if s.supply[seat] == 0:
        sites.take_aim(s, t, w, aims)
    for space in each(spaces):
        if s.supply[seat] == 0:
            ratings[Act.SEED + space] = -sites.cost_of_moving(s, t, w, aims, space)
        else:
            ratings[Act.SEED + space] = w.move_idle if has(s.forest, space) else NEVER


@kernel
def rate_growth(s: Position, t: Table, w: Weights, late: float, ratings: Array) -> None:
    seat, spaces = s.player, allowed(s, Act.GROW, SPACES)
    disputed, own, peaks, stars = contested(s, seat), s.trees[seat], 0, 0
    for place in range(OPEN_CARDS + 1):
        card = max(card_at(s, seat, place), 0)
        peaks |= t.lands[CARD_FIRST[card]] * (CARD_SHAPE[card] == PEAK)
        stars |= t.lands[CARD_FIRST[card]] * ((CARD_SHAPE[card] == STAR) & (place != SECRET))
    stars &= s.forest & ~own
    peaks &= own & ~s.beside_trees
    for space in each(spaces):
        near = t.near[space]
        value = w.growth + w.growth_joined * count(near & s.forest)
        value += w.growth_feeds * late * (near & stars != 0)
        if has(disputed, space) or near & peaks != 0:
            price, tall = price_of_growth(s, t, seat, space), outlook.tall_trees(s)
            gain = outlook.best_life(s, t, own | bit(space), tall)
            gain -= outlook.best_life(s, t, own, tall)
            value += w.growth_life * gain + w.growth_last * (price * is_last_turn(s, t))
            value += (w.growth_price + w.growth_price_late * late) * price
            value += w.growth_spoils * (gain < 0) * (1 + (s.phase == Phase.FINAL_GROWTH))
        ratings[Act.GROW + space] = value


@kernel
def tree_rating(s: Position, t: Table, w: Weights, aims: Aims, space: int) -> float:
    if s.phase == Phase.BLESSED_DECAY:
        sites.rate_sites(s, t, w, aims, t.near[space] & plantable(s, t))
        return blessings.decay_value(s, t, w, aims, space)
    if s.phase == Phase.ANCHOR:
        trees = prayer.best_trees(s, t, w, aims, s.ritual, bit(space))
        return prayer.ritual_value(s, t, w, aims, s.ritual, trees)
    trail = prayer.path(s, t, aims, space, s.space if s.phase == Phase.TRAIL_END else s.trail_end)
    return prayer.ritual_value(s, t, w, aims, s.ritual, s.involved | trail)


@kernel
def binding_value(s: Position, t: Table, w: Weights, slot: int) -> float:
    value = w.bind + w.bind_blessings * t.slot_life[bit(slot)]
    value += w.bind_life * max(t.cost[slot] - count(elements_held(s, HERO, 1)), 0)
    return value + (w.bind_cost if s.loose == 1 else w.bind_cost_first) * t.cost[slot]


@kernel
def other_rating(s: Position, t: Table, w: Weights, aims: Aims, act: int, which: int) -> float:
    """The rating of an action that is judged by itself, given as its kind and what it names."""
    seat = s.player
    if act == Act.GROW:  # Grow a Seed.
        return blessings.growth_value(s, t, w, aims, which) if has(s.seeded[seat], which) else NEVER
    if act == Act.HEAL:
        return spirit.healing_value(s, w, which)
    if act == Act.TREE:
        return tree_rating(s, t, w, aims, which)
    if act == Act.PAY:
        return treetops.payment_value(s, t, w, which)
    if act == Act.SEED:  # Cleanse the Seed of Evil that is most in the way.
        value = w.cleanse_own * has(s.seeded[HERO], which) + w.cleanse_heap * s.seeds[which, EVIL]
        return value + w.cleanse_idle * has(s.forest | s.corrupted, which)
    if act == Act.REST:
        return spirit.rest_value(s, t, w, aims.late)
    if act == Act.RITUAL:
        return prayer.prayer_value(s, t, w, aims, which)
    if act == Act.SLOT and s.phase == Phase.RETURN:
        return treetops.return_value(s, t, w, which)
    if act == Act.SLOT:
        return binding_value(s, t, w, which)
    if act == Act.TAKE and s.phase == Phase.REWARD:
        return AT_ONCE
    if act == Act.TAKE:
        return prayer.replacement_value(s, t, w, aims, which)
    if act == Act.OWNER:
        return AT_ONCE * (which == 0)
    if act == Act.GAIN:
        held = s.resources[seat, which]
        return w.gain_new_element * (held == 0) + w.gain_pair * (held & 1) + w.gain_stock * held
    if act == Act.KEEP:
        return blessings.worth(s, t, w, aims.late, which)
    surplus = min(s.resources[seat, which] - TRADE_RATE, 3)
    return w.trade + w.trade_surplus * surplus + w.trade_to_bind * (s.phase == Phase.BIND)


@kernel
def rate_blessings(s: Position, t: Table, w: Weights, aims: Aims, ratings: Array) -> None:
    kinds, elements = allowed(s, Act.PLAY, BLESSING_KINDS), allowed(s, Act.BUY, 4)
    if s.phase == Phase.BIND:
        sites.take_aim(s, t, w, aims)
    for kind in each(kinds):
        ratings[Act.PLAY + kind] = blessings.play_value(s, t, w, aims, kind, ratings)
    shopping = elements != 0 and s.phase == Phase.TREETOPS
    offer = blessings.offer_worth(s, t, w, aims.late) if shopping else NEVER
    for element in each(elements):
        ratings[Act.BUY + element] = blessings.buy_value(s, t, w, aims.late, offer, element)


@kernel
def rate_each(
    s: Position, t: Table, w: Weights, aims: Aims, act: int, width: int, ratings: Array
) -> None:
    for which in each(allowed(s, act, width)):
        ratings[act + which] = other_rating(s, t, w, aims, act, which)


@kernel
def rate(s: Position, t: Table, w: Weights, ratings: Array) -> None:
    phase, aims = s.phase, local(Aims)
    if has(AIMED, phase):
        sites.take_aim(s, t, w, aims)
    elif phase == Phase.REPLACE:
        outlook.look_ahead(s, t, w, aims)
    elif phase in CHOOSING_TREES:
        outlook.look_around(s, t, w, aims, cards_left(s, t) - (s.origin == SECRET))
    elif phase != Phase.PAY:
        aims.late = outlook.lateness(s, t, w, cards_left(s, t))
    if allowed(s, Act.PLAY, BLESSING_KINDS) | allowed(s, Act.BUY, 4) != 0:
        rate_blessings(s, t, w, aims, ratings)
    ratings[Act.SUPPLY] = ratings[Act.DONE] = 0.0
    if phase in (Phase.GROW, Phase.GROWING, Phase.FINAL_GROWTH):
        rate_growth(s, t, w, aims.late, ratings)
    elif phase in (Phase.SPIRIT, Phase.START_LAKE):
        spirit.rate_lakes(s, t, w, aims, allowed(s, Act.SPIRIT, t.tiles), ratings)
        rate_each(s, t, w, aims, Act.REST, 1, ratings)
        rate_each(s, t, w, aims, Act.RITUAL, OPEN_CARDS + 1, ratings)
    elif phase in (Phase.PLANT, Phase.START_SEED):
        rate_planting(s, t, w, aims, ratings)
    elif phase == Phase.SOURCE:
        rate_sources(s, t, w, aims, ratings)
    elif phase in (Phase.TREETOPS, Phase.BLESSED_SLOT):
        discount = DISCOUNT * (phase == Phase.BLESSED_SLOT)
        treetops.rate_slots(s, t, w, aims, allowed(s, Act.SLOT, SLOTS), discount, ratings)
    elif phase == Phase.CROWN:
        seeds = treetops.seeds_planted(s, t, aims, s.slot)
        treetops.rate_crowns(s, t, w, aims, seeds, local(Crowns), ratings)
    else:
        for word in range(Act.GROW >> 6, (Act.KEEP >> 6) + 1):
            for member in each(s.legal[word]):
                action = 64 * word + member
                act = ACT_OF[action]
                if act not in (Act.DONE, Act.PLAY, Act.BUY, Act.TRADE):
                    ratings[action] = other_rating(s, t, w, aims, act, action - act)
    if t.solo:
        rate_each(s, t, w, aims, Act.HEAL, t.tiles, ratings)
        rate_each(s, t, w, aims, Act.TRADE, 4, ratings)
