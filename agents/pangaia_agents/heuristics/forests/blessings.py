"""Which Blessings to buy, keep and play."""

from __future__ import annotations

import numpy as np

from pangaia_agents.heuristics.forests import sites, treetops
from pangaia_agents.heuristics.forests.outlook import best_life
from pangaia_agents.heuristics.forests.sites import Aims
from pangaia_agents.heuristics.forests.treetops import MOST_SEEDS, Crowns
from pangaia_agents.heuristics.forests.weights import Weights
from pangaia_sim.core.compiled.bits import bit, count, each, has
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.compiled.memory import local
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.forests.features.clock import is_last_turn
from pangaia_sim.games.forests.names import BLESSING_KINDS, EVIL, LORDS, Blessing, Phase, Stage
from pangaia_sim.games.forests.rules.blessings import DISCOUNT
from pangaia_sim.games.forests.rules.board import elements_held, empty_slots, plantable, trees_left
from pangaia_sim.games.forests.rules.treetops import growable_slots
from pangaia_sim.games.forests.state import Position, Table

NEVER, AT_ONCE = -100.0, 100.0


class Deck(Record):
    worth: Array = field(np.float32, BLESSING_KINDS)
    copies: Array = field(np.int64, BLESSING_KINDS)


@kernel
def worth(s: Position, t: Table, w: Weights, late: float, kind: int) -> float:
    """What a Blessing is worth to have."""
    seat = s.player
    if kind == Blessing.GAIN_LIFE:
        return w.keep_life + w.keep_life_late * late
    unearned = t.slot_life[s.treetops[seat]]
    if kind in LORDS:
        trees = count(s.trees[seat] & t.lands[kind - Blessing.LORD_SUN])
        value = w.keep_lord + w.keep_lord_tree * trees + w.keep_lord_late * late
    elif kind == Blessing.GROW_SEED:
        value = w.keep_growth + w.keep_growth_late * late
    elif kind == Blessing.GROW_TREETOP:
        value = w.keep_treetop + w.keep_treetop_late * late + w.keep_treetop_slots * unearned
    elif kind == Blessing.GAIN_ELEMENTS:
        value = w.keep_elements + w.keep_elements_late * late + w.keep_elements_slots * unearned
    elif kind == Blessing.DECAY_TREE:
        value = w.keep_decay + w.keep_decay_late * late + w.keep_decay_seeds * s.supply[seat]
    else:
        value = w.keep_planting + w.keep_planting_late * late
        value += w.keep_planting_seeds * min(s.supply[seat], 2)
    return value + w.keep_again * s.hand[seat, kind]


@kernel
def offer_worth(s: Position, t: Table, w: Weights, late: float) -> float:
    """The expected worth of the best of three Blessings, drawn from those not known to be gone."""
    deck, total, value = local(Deck), 0, 0.0
    for kind in range(BLESSING_KINDS):
        copies = t.blessing_deck[kind] - s.hand[s.player, kind]
        for seat in range(s.players):
            copies -= s.played[seat, kind]
        deck.worth[kind], deck.copies[kind] = worth(s, t, w, late, kind), max(copies, 0)
        total += deck.copies[kind]
    for kind in range(BLESSING_KINDS):
        worse = 0
        for other in range(BLESSING_KINDS):
            gap = deck.worth[kind] - deck.worth[other]
            worse += deck.copies[other] * ((gap > 0) | ((gap == 0) & (other < kind)))
        upto = worse + deck.copies[kind]
        value += deck.worth[kind] * (upto * upto * upto - worse * worse * worse)
    return value / max(total * total * total, 1)


@kernel
def buy_value(s: Position, t: Table, w: Weights, late: float, offer: float, element: int) -> float:
    held = s.resources[s.player, element]
    value = w.buy + offer + w.buy_late * late + w.buy_surplus * min(held - 2, 3)
    value += w.buy_last_pair * (held == 2) + w.buy_hand * s.hand_size[s.player]
    return value + w.buy_last_turn * is_last_turn(s, t)


@kernel
def growth_value(s: Position, t: Table, w: Weights, aims: Aims, space: int) -> float:
    """The worth of growing one of the mover's Seeds at once."""
    own = s.trees[s.player]
    value = (
        w.bless_growth
        + w.bless_growth_disputed * has(aims.contested, space)
        + w.bless_growth_late * aims.late
    )
    if s.stage == Stage.SPIRIT:
        gain = best_life(s, t, own | bit(space), aims.tall) - best_life(s, t, own, aims.tall)
        return value + w.bless_growth_early + w.bless_growth_life * gain
    return value + w.bless_growth_supply * (s.supply[s.player] == 0)


@kernel
def decay_value(s: Position, t: Table, w: Weights, aims: Aims, space: int) -> float:
    """The worth of giving up a Tree to plant around it. The sites there must be rated."""
    crowns, spare = local(Crowns), min(sites.spare_seeds(s, aims), MOST_SEEDS)
    value = w.bless_decay + w.bless_decay_level * (s.level[space] - 1)
    value += w.bless_decay_key * has(aims.keys, space) + w.bless_decay_late * aims.late
    value += w.bless_decay_seeds * spare + w.bless_decay_no_seed * (spare == 0)
    crowns.by_seeds[0] = value + w.bless_decay_rivals * count(t.near[space] & aims.rival_stars)
    room = t.near[space] & plantable(s, t) & ~s.forest
    treetops.add_plantings(aims, room, w.bless_decay_site, crowns)
    return crowns.by_seeds[max(spare - 1, 0)]


@kernel
def helps_to_bind(s: Position, t: Table, kind: int) -> bool:
    """Whether a Blessing brings an element that the player lacks for the cheapest binding."""
    held = elements_held(s, s.player, 1)
    if count(held) == 4 or t.within[count(held)] & empty_slots(s, EVIL) != 0:
        return False
    if kind in LORDS:
        return not has(held, kind - Blessing.LORD_SUN)
    return kind == Blessing.GAIN_ELEMENTS


@kernel
def play_value(s: Position, t: Table, w: Weights, aims: Aims, kind: int, scratch: Array) -> float:
    """The rating of playing a Blessing. It overwrites the ratings of slots and Trees."""
    seat, late, best = s.player, aims.late, NEVER
    if kind == Blessing.GAIN_LIFE:
        return AT_ONCE
    if s.phase == Phase.GROW:
        return NEVER
    if s.phase == Phase.BIND and not s.has_bound:  # The others can wait, and some would cost.
        return AT_ONCE if helps_to_bind(s, t, kind) else NEVER
    if kind == Blessing.GROW_SEED:
        for space in each(s.seeded[seat] & ~s.forest if trees_left(s, seat) > 0 else 0):
            best = max(best, growth_value(s, t, w, aims, space))
        return best
    if kind == Blessing.GROW_TREETOP:
        best = treetops.rate_slots(s, t, w, aims, growable_slots(s, t, DISCOUNT), DISCOUNT, scratch)
        value = best + w.bless_treetop + w.bless_treetop_late * late
        if s.phase == Phase.SPIRIT:
            value += w.bless_treetop_early
        return value
    if s.phase == Phase.SPIRIT:
        return NEVER
    if kind in LORDS:
        element = kind - Blessing.LORD_SUN
        value = w.bless_lord + w.bless_lord_tree * count(s.trees[seat] & t.lands[element])
        return (
            value + w.bless_lord_late * late + w.bless_lord_new * (s.resources[seat, element] == 0)
        )
    if kind == Blessing.GAIN_ELEMENTS:
        value = w.bless_elements + w.bless_elements_held * count(elements_held(s, seat, 1))
        return value + w.bless_elements_late * late
    best = sites.best_site(s, t, w, aims, plantable(s, t) & ~s.forest)
    if kind == Blessing.PLANT_SEEDS:
        best -= sites.cost_of_a_seed(s, t, w, aims, s.seeded[seat])
        return w.bless_planting + w.bless_planting_site * best + w.bless_planting_late * late
    best = NEVER
    for space in each(s.trees[seat]):
        best = max(best, decay_value(s, t, w, aims, space))
    return best
