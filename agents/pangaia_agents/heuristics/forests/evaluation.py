"""Each seat's chance to win, guessed from a position."""

from __future__ import annotations

from pangaia_agents.heuristics import share_the_win
from pangaia_agents.heuristics.forests.outlook import card_life, grown, tall_trees
from pangaia_agents.heuristics.forests.weights import Weights
from pangaia_sim.core.compiled.bits import count, each, has
from pangaia_sim.core.compiled.elementary import exp
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.records import Array
from pangaia_sim.games.forests.features.clock import cards_left, is_ending, rounds_left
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
from pangaia_sim.games.forests.rules.achievements import award, leaders
from pangaia_sim.games.forests.rules.board import around, elements_held, empty_slots
from pangaia_sim.games.forests.rules.scoring import slot_points
from pangaia_sim.games.forests.rules.solo.corrupted_spirit import blighted, is_overrun, markers
from pangaia_sim.games.forests.state import Position, Table


@kernel
def prospects(s: Position, t: Table, w: Weights, seat: int, left: float, wait: int) -> float:
    """What a seat's forest, board and hand promise, in Life.

    It has about `left` Rituals to come, and `wait` seats use their Spirits before it does.
    """
    own, tall, trees = grown(s, t, seat, 1), tall_trees(s), s.forest
    for other in range(s.players):
        trees |= s.seeded[other] if other == seat or wait > 0 else 0
    scoring, late = own if t.solo else own | (trees & ~tall), 1 / (1 + left)
    secret = card_life(s, t, s.secret[seat], own, trees, scoring)
    value = (w.value_slot + w.value_slot_late * late) * slot_points(s, t, seat)
    value += (w.value_secret + w.value_secret_late * late) * secret
    ending = is_ending(s, t)
    if ending and seat < s.player:
        return value
    best = total = stock = lands = 0
    for place in range(OPEN_CARDS):
        life = card_life(s, t, s.open[place], own, trees, scoring)
        best, total = max(best, life), total + life
    for element in range(4):
        stock += min(s.resources[seat, element], 4)
        lands += own & t.lands[element] != 0
    if wait == 0:
        value += w.value_turn + w.value_turn_late * late
        value += (w.value_next_ritual + w.value_next_ritual_late * late) * best
        value += w.value_next_choice * (max(best, secret) * (not ending))
    else:
        value += w.value_later_ritual * best
    value += (
        w.value_final_turn * ending
        + w.value_other_rituals * (total - best)
        + w.value_ready * (best + secret > 0)
    )
    seeds, early = count(own & ~s.forest), 1 - late
    value += (w.value_tree * early + w.value_tree_left * left) * count(s.trees[seat])
    value += (w.value_seed + w.value_seed_left * left) * seeds + w.value_lands * early * lands
    value += w.value_unlocked_left * left * count(s.unlocked[seat])
    value += w.value_treetop_left * left * count(empty_slots(s, seat))
    value += w.value_tall * early * count(own & tall) + w.value_supply * early * s.supply[seat]
    means = count(elements_held(s, seat, 1))
    value += (w.value_element + w.value_element_late * late) * means + w.value_resource * stock
    value += w.value_unearned * late * (means * t.slot_life[s.treetops[seat]])
    return value + w.value_blessing * s.hand_size[seat] + w.value_broke * (s.life[seat] == 0)


@kernel
def solo_odds(s: Position, t: Table, w: Weights) -> float:
    left, bound = cards_left(s, t), count(s.treetops[EVIL]) + s.loose
    value = w.value_solo + prospects(s, t, w, HERO, 1.0 * (SLOTS - bound), 0)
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
        values[HERO] = 1 / (1 + exp(-solo_odds(s, t, w)))
        return
    left = 0.0 if is_ending(s, t) else min(cards_left(s, t) / s.players, rounds_left(s, t))
    following = s.player + (s.stage > Stage.SPIRIT)
    for seat in range(s.players):
        wait = (seat + s.players - following) % s.players
        values[seat] = s.life[seat] + t.extra_points[seat] + prospects(s, t, w, seat, left, wait)
        values[seat] += (
            w.value_last_card
            * (cards_left(s, t) % s.players == (wait + 1) % s.players)
            / (1 + left)
        )
    for achievement in each(s.achievements):
        seats = leaders(s, t, achievement)
        for seat in range(s.players):
            values[seat] += (w.value_achievement + w.value_achievement_late / (1 + left)) * award(
                seats, seat
            )
    scale = max(w.value_spread + w.value_spread_left * left, 0.01)
    share_the_win(values, s.players, scale, values)
