"""Each seat's chance to win, guessed from a position."""

from __future__ import annotations

import math

from pangaia_agents.heuristics.forests.prayer import cards_left
from pangaia_agents.heuristics.forests.weights import Weights
from pangaia_sim.core.bits import but_lowest, count, has, lowest
from pangaia_sim.core.jit import kernel
from pangaia_sim.core.records import Array
from pangaia_sim.games.forests.board import around, elements_held, empty_slots, trees_left
from pangaia_sim.games.forests.names import (
    CARD_SHAPE,
    EVIL,
    HERO,
    MARKERS,
    NONE,
    OPEN_CARDS,
    PEAK,
    SLOTS,
    Stage,
)
from pangaia_sim.games.forests.patterns import best_score
from pangaia_sim.games.forests.scoring import award, leaders, slot_points
from pangaia_sim.games.forests.solo.evil import blighted, is_overrun, markers
from pangaia_sim.games.forests.state import Position, Table


@kernel
def prospects(s: Position, t: Table, w: Weights, seat: int, left: int, is_next: bool) -> float:
    """What a seat's forest, board and hand promise, in Life, with `left` cards to play."""
    trees, links, stock = s.trees[seat], 0, 0
    todo = trees
    while todo != 0:
        links += count(t.near[lowest(todo)] & s.forest)
        todo = but_lowest(todo)
    for element in range(4):
        stock += min(s.resources[seat, element], 6)
    seeds = min(count(s.seeded[seat] & ~s.forest), trees_left(s, seat))
    ritual = 0
    for place in range(OPEN_CARDS):
        ritual = max(ritual, best_score(s, t, seat, s.open[place]))
    value = (w.value_next_ritual if is_next else w.value_later_ritual) * ritual
    value += (w.value_tree + w.value_tree_left * left) * count(trees)
    value += (w.value_seed + w.value_seed_left * left) * seeds
    value += left * (w.value_unlocked_left * count(s.unlocked[seat]) + w.value_link_left * links)
    value += left * w.value_treetop_left * count(empty_slots(s, seat))
    value += w.value_element * count(elements_held(s, seat, 1)) + w.value_resource * stock
    return value + w.value_blessing * s.hand_size[seat] + w.value_turn * is_next


@kernel
def solo_odds(s: Position, t: Table, w: Weights) -> float:
    left, bound = cards_left(s), count(s.treetops[EVIL]) + s.loose
    value = w.value_solo + prospects(s, t, w, HERO, SLOTS - bound, s.stage <= Stage.SPIRIT)
    value += w.value_life * min(s.life[HERO], 15) + w.value_bound * bound
    for slot in range(SLOTS):
        value += w.value_bound_cost * (t.cost[slot] * has(s.treetops[EVIL], slot))
    spaces, treetops = blighted(s)
    value += w.value_blight * treetops
    value += w.value_blight_near * count(spaces & around(t, s.trees[HERO] | s.seeded[HERO]))
    value += w.value_marker * markers(s) + w.value_last_marker * (markers(s) == MARKERS - 1)
    for tile in range(t.tiles):
        value += w.value_weak_tile * (s.energy[tile] == 1)
        value += w.value_overrun * ((s.energy[tile] > 0) & is_overrun(s, tile))
    for place in range(OPEN_CARDS):
        value += w.value_card * (s.open[place] != NONE and CARD_SHAPE[s.open[place]] != PEAK)
    return value + w.value_cards_left * left + w.value_cards_short * max(SLOTS - bound - left, 0)


@kernel
def evaluate(s: Position, t: Table, w: Weights, values: Array) -> None:
    if t.solo:
        values[HERO] = 1 / (1 + math.exp(-solo_odds(s, t, w)))
        return
    left = 0 if s.ending != 0 else min(cards_left(s), t.max_rounds - s.round)
    following = s.player if s.stage <= Stage.SPIRIT else (s.player + 1) % s.players
    for seat in range(s.players):
        values[seat] = s.life[seat] + w.value_slot * slot_points(s, t, seat)
        values[seat] += w.value_secret * best_score(s, t, seat, s.secret[seat])
        values[seat] += prospects(s, t, w, seat, left, seat == following)
    achievements = s.achievements
    while achievements != 0:
        seats = leaders(s, t, lowest(achievements))
        achievements = but_lowest(achievements)
        for seat in range(s.players):
            values[seat] += w.value_achievement * award(seats, seat)
    spread = max(w.value_spread + w.value_spread_left * left, 0.01)
    best, total = values[0], 0.0
    for seat in range(s.players):
        best = max(best, values[seat])
    for seat in range(s.players):
        values[seat] = math.exp((values[seat] - best) / spread)
        total += values[seat]
    for seat in range(s.players):
        values[seat] /= total
