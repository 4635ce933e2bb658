"""A rating for each legal action."""

from __future__ import annotations

from pangaia_agents.heuristics.forests import blessings, outlook, prayer, sites, spirit, treetops
from pangaia_agents.heuristics.forests.blessings import AT_ONCE, NEVER
from pangaia_agents.heuristics.forests.outlook import cards_left
from pangaia_agents.heuristics.forests.sites import Aims
from pangaia_agents.heuristics.forests.treetops import Crowns
from pangaia_agents.heuristics.forests.weights import Weights
from pangaia_sim.core.compiled.bits import bit, but_lowest, count, has, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import local
from pangaia_sim.core.records import Array
from pangaia_sim.games.forests.names import (
    BLESSING_KINDS,
    CARD_FIRST,
    CARD_SHAPE,
    DECK,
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
from pangaia_sim.games.forests.state import Position, Table

# The phases whose ratings need `take_aim`, and those in which a Ritual's Trees are chosen.
AIMED = sum(
    1 << phase
    for phase in (
        Phase.SPIRIT, Phase.PLANT, Phase.TREETOPS, Phase.CROWN, Phase.BLESSED_SEED,
        Phase.BLESSED_SLOT, Phase.BLESSED_DECAY, Phase.START_LAKE, Phase.START_SEED,
    )
)  # fmt: skip
PRAYING = sum(1 << phase for phase in (Phase.ANCHOR, Phase.TRAIL_END, Phase.TRAIL))


@inline_kernel
def offered(s: Position, first: int, width: int) -> int:
    """The legal actions of one kind, as a set counted from its first."""
    return (s.legal[first >> 6] >> (first & 63)) & (bit(width) - 1)


@kernel
def rate_planting(s: Position, t: Table, w: Weights, aims: Aims, ratings: Array) -> None:
    targets = offered(s, Act.PLANT, SPACES)
    sites.rate_sites(s, t, w, aims, targets)
    cost = sites.cost_of_a_seed(s, t, w, aims, s.movable)
    # A Seed that stays in the supply can be planted by a Treetop.
    cost += w.plant_last_seed * ((s.supply[s.player] == 1) & (s.treetops[s.player] != 0))
    cost += w.plant_more * ((s.planting == Planting.BY_SPIRIT) & (s.to_plant < SEEDS))
    while targets != 0:
        space = lowest(targets)
        targets = but_lowest(targets)
        ratings[Act.PLANT + space] = aims.site[space] - cost


@kernel
def rate_sources(s: Position, t: Table, w: Weights, aims: Aims, ratings: Array) -> None:
    """The supply comes first, unless a Seed on the map lies idle."""
    spaces, seat = offered(s, Act.SEED, SPACES), s.player
    if s.supply[seat] == 0:
        sites.take_aim(s, t, w, aims)
    while spaces != 0:
        space = lowest(spaces)
        spaces = but_lowest(spaces)
        if s.supply[seat] == 0:
            ratings[Act.SEED + space] = -sites.cost_of_moving(s, t, w, aims, space)
        else:
            ratings[Act.SEED + space] = w.move_idle if has(s.forest, space) else NEVER


@kernel
def rate_growth(s: Position, t: Table, w: Weights, late: float, ratings: Array) -> None:
    seat, spaces = s.player, offered(s, Act.GROW, SPACES)
    disputed, own, peaks, stars = contested(s, seat), s.trees[seat], 0, 0
    for place in range(OPEN_CARDS + 1):
        card = max(card_at(s, seat, place), 0)
        peaks |= t.lands[CARD_FIRST[card]] * (CARD_SHAPE[card] == PEAK)
        stars |= t.lands[CARD_FIRST[card]] * ((CARD_SHAPE[card] == STAR) & (place != SECRET))
    stars &= s.forest & ~own
    peaks &= own & ~s.beside_trees
    while spaces != 0:
        space = lowest(spaces)
        spaces, near = but_lowest(spaces), t.near[space]
        value = w.growth + w.growth_joined * count(near & s.forest)
        value += w.growth_feeds * late * (near & stars != 0)
        if has(disputed, space) or near & peaks != 0:
            price, tall = price_of_growth(s, t, seat, space), outlook.tall_trees(s)
            gain = outlook.best_life(s, t, own | bit(space), tall)
            gain -= outlook.best_life(s, t, own, tall)
            value += w.growth_life * gain + w.growth_last * (price * outlook.is_last_turn(s, t))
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
def other_rating(s: Position, t: Table, w: Weights, aims: Aims, action: int) -> float:
    """The rating of an action that is judged by itself."""
    seat = s.player
    if action < Act.HEAL:  # Grow a Seed.
        space = action - Act.GROW
        return blessings.growth_value(s, t, w, aims, space) if has(s.seeded[seat], space) else NEVER
    if action < Act.TREE:
        return spirit.healing_value(s, w, action - Act.HEAL)
    if action < Act.PAY:
        return tree_rating(s, t, w, aims, action - Act.TREE)
    if action < Act.SEED:
        return treetops.payment_value(s, t, w, action - Act.PAY)
    if action < Act.SUPPLY:  # Cleanse the Seed of Evil that is most in the way.
        space = action - Act.SEED
        value = w.cleanse_own * has(s.seeded[HERO], space) + w.cleanse_heap * s.seeds[space, EVIL]
        return value + w.cleanse_idle * has(s.forest | s.corrupted, space)
    if action == Act.REST:
        return spirit.rest_value(s, t, w, aims.late)
    if action < Act.SLOT:
        return prayer.prayer_value(s, t, w, aims, action - Act.RITUAL)
    if action < Act.TAKE:
        slot = action - Act.SLOT
        if s.phase == Phase.RETURN:
            return treetops.return_value(s, t, w, slot)
        value = w.bind + w.bind_blessings * t.slot_life[bit(slot)]
        value += w.bind_life * max(t.cost[slot] - count(elements_held(s, seat, 1)), 0)
        return value + (w.bind_cost if s.loose == 1 else w.bind_cost_first) * t.cost[slot]
    if action == Act.TAKE + DECK and s.phase == Phase.REWARD:
        return AT_ONCE
    if action < Act.OWNER:
        return prayer.replacement_value(s, t, w, aims, action - Act.TAKE)
    if action < Act.GAIN:
        return AT_ONCE * (action == Act.OWNER)
    if action < Act.KEEP:
        held = s.resources[seat, action - Act.GAIN]
        return w.gain_new_element * (held == 0) + w.gain_pair * (held & 1) + w.gain_stock * held
    if action < Act.PLAY:
        return blessings.worth(s, t, w, aims.late, action - Act.KEEP)
    surplus = min(s.resources[seat, action - Act.TRADE] - 3, 3)
    return w.trade + w.trade_surplus * surplus + w.trade_to_bind * (s.phase == Phase.BIND)


@kernel
def rate_blessings(s: Position, t: Table, w: Weights, aims: Aims, ratings: Array) -> None:
    kinds, elements = offered(s, Act.PLAY, BLESSING_KINDS), offered(s, Act.BUY, 4)
    if s.phase == Phase.BIND:
        sites.take_aim(s, t, w, aims)
    while kinds != 0:
        kind = lowest(kinds)
        kinds = but_lowest(kinds)
        ratings[Act.PLAY + kind] = blessings.play_value(s, t, w, aims, kind, ratings)
    shopping = elements != 0 and s.phase == Phase.TREETOPS
    offer = blessings.offer_worth(s, t, w, aims.late) if shopping else NEVER
    while elements != 0:
        element = lowest(elements)
        elements = but_lowest(elements)
        ratings[Act.BUY + element] = blessings.buy_value(s, t, w, aims.late, offer, element)


@kernel
def rate_each(
    s: Position, t: Table, w: Weights, aims: Aims, first: int, width: int, ratings: Array
) -> None:
    left = offered(s, first, width)
    while left != 0:
        action = first + lowest(left)
        left = but_lowest(left)
        ratings[action] = other_rating(s, t, w, aims, action)


@kernel
def rate(s: Position, t: Table, w: Weights, ratings: Array) -> None:
    phase, aims = s.phase, local(Aims)
    if has(AIMED, phase):
        sites.take_aim(s, t, w, aims)
    elif phase == Phase.REPLACE:
        outlook.look_ahead(s, t, w, aims)
    elif has(PRAYING, phase):
        outlook.look_around(s, t, w, aims, cards_left(s) - (s.origin == SECRET))
    elif phase != Phase.PAY:
        aims.late = outlook.lateness(s, t, w, cards_left(s))
    if offered(s, Act.PLAY, BLESSING_KINDS + 4) != 0:
        rate_blessings(s, t, w, aims, ratings)
    ratings[Act.SUPPLY] = ratings[Act.DONE] = 0.0
    if phase <= Phase.GROWING or phase == Phase.FINAL_GROWTH:
        rate_growth(s, t, w, aims.late, ratings)
    elif phase in (Phase.SPIRIT, Phase.START_LAKE):
        spirit.rate_lakes(s, t, w, aims, offered(s, Act.SPIRIT, t.tiles), ratings)
        rate_each(s, t, w, aims, Act.REST, Act.SLOT - Act.REST, ratings)
    elif phase in (Phase.PLANT, Phase.START_SEED):
        rate_planting(s, t, w, aims, ratings)
    elif phase == Phase.SOURCE:
        rate_sources(s, t, w, aims, ratings)
    elif phase in (Phase.TREETOPS, Phase.BLESSED_SLOT):
        discount = DISCOUNT * (phase == Phase.BLESSED_SLOT)
        treetops.rate_slots(s, t, w, aims, offered(s, Act.SLOT, SLOTS), discount, ratings)
    elif phase == Phase.CROWN:
        seeds = treetops.seeds_planted(s, t, aims, s.slot)
        treetops.rate_crowns(s, t, w, aims, seeds, local(Crowns), ratings)
    else:
        for word in range(Act.GROW >> 6, (Act.PLAY >> 6) + 1):
            left = s.legal[word]
            while left != 0:
                action = 64 * word + lowest(left)
                left = but_lowest(left)
                if action != Act.DONE and action < Act.PLAY:
                    ratings[action] = other_rating(s, t, w, aims, action)
    if t.solo:
        rate_each(s, t, w, aims, Act.HEAL, t.tiles, ratings)
        rate_each(s, t, w, aims, Act.TRADE, 4, ratings)
