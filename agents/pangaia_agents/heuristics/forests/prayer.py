"""What a Ritual is worth, with which Trees, and which card should follow a secret one."""

from __future__ import annotations

from pangaia_agents.heuristics.forests.outlook import (
    Outlook,
    card_life,
    grown,
    lateness,
    lone_peak_life,
)
from pangaia_agents.heuristics.forests.treetops import plan_value
from pangaia_agents.heuristics.forests.weights import Weights
from pangaia_sim.core.compiled.bits import bit, count, each, has, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.games.forests.features.clock import cards_left, is_last_turn
from pangaia_sim.games.forests.features.rituals import least_covered
from pangaia_sim.games.forests.names import (
    ALL_SLOTS,
    CARD_FIRST,
    CARD_SECOND,
    CARD_SHAPE,
    DECK,
    EVIL,
    HERO,
    NONE,
    OPEN_CARDS,
    PEAK,
    SECRET,
    STAR,
    TRAIL,
    Achievement,
)
from pangaia_sim.games.forests.rules.achievements import award, leaders
from pangaia_sim.games.forests.rules.board import elements_held, empty_slots
from pangaia_sim.games.forests.rules.patterns import (
    anchors,
    card_at,
    ritual_life,
    star,
    trail_ends,
    trail_steps,
)
from pangaia_sim.games.forests.rules.scoring import slot_points
from pangaia_sim.games.forests.rules.solo.corrupted_spirit import blighted
from pangaia_sim.games.forests.state import Position, Table

WORST = -1000.0


@kernel
def bindable(s: Position, t: Table, treetops: int, life: int) -> int:
    """How many of some Corrupted Treetops the player could bind, with so much more Life."""
    means = s.life[HERO] + life + count(elements_held(s, HERO, 1))
    free, bound = empty_slots(s, EVIL), 0
    for cost in range(len(t.within)):
        slots = free & t.within[cost]
        free &= ~slots
        for _ in range(count(slots)):
            if bound < treetops and cost <= means:
                bound, means = bound + 1, means - cost + min(count(elements_held(s, HERO, 2)), 1)
    return bound


@inline_kernel
def scoring(s: Position, t: Table, view: Outlook) -> int:
    return s.trees[s.player] | (0 if t.solo else s.forest & ~view.tall)


@kernel
def ritual_value(s: Position, t: Table, w: Weights, view: Outlook, card: int, trees: int) -> float:
    """The worth of scoring a card with these Trees, and of their decay."""
    seat, late = s.player, view.late
    own, supply = trees & s.trees[seat], s.supply[seat]
    size, felled, returned = (
        count(trees & scoring(s, t, view)),
        own & ~view.tall,
        count(own & view.tall),
    )
    seeds, value = count(felled), w.pray_trail * (CARD_SHAPE[card] == TRAIL)
    if CARD_SHAPE[card] == PEAK:
        seeds = s.level[lowest(own)]
        size, felled, returned = seeds, own, seeds - 1
        value += w.pray_peak + w.pray_peak_level * seeds
    life, lost = ritual_life(t, CARD_SHAPE[card], size), max(count(felled) - supply, 0)
    value += (w.pray_life + w.pray_life_late * late) * life
    value += (w.pray_lost + w.pray_lost_late * late) * lost
    value += (w.pray_replant + w.pray_replant_late * late) * min(seeds, supply)
    value += w.pray_idle * (1 - late) * max(supply - seeds, 0)
    value += w.pray_bare * (count(s.trees[seat]) - lost <= 1) * (1 - late)
    value += (w.pray_treetop + w.pray_treetop_late * late) * returned
    value += (w.pray_slot_life + w.pray_slot_life_late * late) * least_covered(s, t, returned)
    if felled != s.trees[seat]:
        slots, means = (
            ALL_SLOTS if returned > 0 else s.treetops[seat],
            count(elements_held(s, seat, 1)),
        )
        value += plan_value(s, t, w, late, slots, means, max(supply - seeds, 0))
    value += w.pray_broke * (s.life[seat] == 0)
    value += w.pray_gift * count(trees & ~scoring(s, t, view))
    if s.achievements != 0:
        height = view.stake[Achievement.TALLEST_TREE] + view.stake[Achievement.MOST_TALL_TREES]
        value += w.pray_most_tall * height * returned
    if t.solo:
        treetops = count(trees & blighted(s)[0])
        bound = bindable(s, t, treetops, life)
        value += w.pray_bind * bound + w.pray_unbound * (treetops - bound)
        value += w.pray_heal * (bound == count(empty_slots(s, EVIL)))
    return value


@kernel
def path(s: Position, t: Table, view: Outlook, head: int, end: int) -> int:
    """A shortest Trail, by Trees that score without decaying, or in solo by Corrupted ones."""
    trees = bit(head) | bit(end)
    while not has(t.near[head], end):
        steps = trail_steps(s, t, head, end)
        best = steps & (blighted(s)[0] if t.solo else ~view.tall & ~s.trees[s.player])
        best = best if best != 0 else steps & s.trees[s.player]
        head = lowest(best if best != 0 else steps)
        trees |= bit(head)
    return trees


@kernel
def best_trees(s: Position, t: Table, w: Weights, view: Outlook, card: int, starts: int) -> int:
    """The best Trees for a card, from any of some anchors."""
    best, chosen, is_trail = WORST, 0, CARD_SHAPE[card] == TRAIL
    for space in each(starts):
        ends = trail_ends(s, t, s.player, card, space) if is_trail else bit(space)
        for end in each(ends):
            trees = star(s, t, space) if CARD_SHAPE[card] == STAR else bit(space)
            trees = path(s, t, view, space, end) if is_trail else trees
            if starts == bit(space) and ends == bit(end):  # There is nothing to compare.
                return trees
            value = ritual_value(s, t, w, view, card, trees)
            if chosen == 0 or value > best:
                best, chosen = value, trees
    return chosen


@inline_kernel
def lowered_peak(t: Table, life: int) -> int:
    """What a Peak of so much Life gives when it is a level lower."""
    return (life - t.life_each[PEAK]) * (life > ritual_life(t, PEAK, t.min_peak_level))


@kernel
def aftermath(s: Position, t: Table, w: Weights, view: Outlook, place: int, trees: int) -> float:
    """The worth of what the other cards give the next seat, and then the mover, after the decay."""
    seat, late, own = s.player, view.late, trees & s.trees[s.player]
    is_peak = CARD_SHAPE[card_at(s, seat, place)] == PEAK
    felled = own if is_peak else own & ~view.tall
    kept = view.own & ~felled if s.supply[seat] == 0 else view.own
    rival = (seat + 1) % s.players
    theirs = 0 if t.solo else grown(s, t, rival, 1)
    forest = (s.forest & ~felled) | theirs
    threat = sequel = second = secret = 0
    for other in range(OPEN_CARDS + 1):
        card = card_at(s, seat, other)
        if other != place and card != NONE:
            life = view.life[other]
            if CARD_SHAPE[card] == PEAK and own & t.lands[CARD_FIRST[card]] != 0:
                life = min(life, lone_peak_life(t)) if is_peak else lowered_peak(t, life)
            elif kept != view.own and life > 0:
                life = card_life(
                    s, t, card, kept, kept | view.rivals, view.scoring & (kept | view.rivals)
                )
            if other == SECRET:
                secret = life
            else:
                sequel, second = max(sequel, life), max(second, min(sequel, life))
                low = theirs | (forest & ~view.tall)
                threat = max(threat, card_life(s, t, card, theirs, forest, low))
    value = w.after_nothing * (sequel + secret == 0)
    value += (w.after_threat + w.after_threat_late * late) * threat + w.after_no_threat * (
        threat == 0
    )
    value += (w.after_secret + w.after_secret_late * late) * secret
    value += (w.after_sequel + w.after_sequel_late * late) * sequel + w.after_second * second
    if place == SECRET:
        value += (w.pray_swap + w.pray_swap_late * late) * sequel + w.pray_swap_threat * threat
    if cards_left(s, t) == 2:
        value += w.after_last_card * (threat > 0) + w.after_last_card_life * threat
    return value


@inline_kernel
def standing(s: Position, t: Table, seat: int) -> int:
    points = s.life[seat] + slot_points(s, t, seat) + t.extra_points[seat]
    for achievement in each(s.achievements):
        points += award(leaders(s, t, achievement), seat)
    return points


@kernel
def lead(s: Position, t: Table) -> int:
    """The mover's visible lead over its best rival."""
    best = 0
    for seat in range(s.players):
        best = max(best, 0 if seat == s.player else standing(s, t, seat))
    return standing(s, t, s.player) - best


@kernel
def timing_value(s: Position, t: Table, w: Weights, view: Outlook, place: int) -> float:
    """The worth of bringing the end one card nearer, when few are left."""
    left, later = cards_left(s, t), s.players - 1 - s.player
    margin = lead(s, t) + view.life[place] + (0 if place == SECRET else view.life[SECRET])
    if left > 1:
        value = w.pray_hurry * max(min(margin - 4, 6), -6) / left
        value += w.pray_hand_over * (left == 2) + w.pray_hand_over_seat * (
            (left == 2) & (later == 0)
        )
        return value + w.pray_last_to_come * ((left - 1) % s.players == 0) / left
    value = w.pray_last + w.pray_last_seat * (later == 0)
    means = count(elements_held(s, s.player, 1))
    value += w.pray_last_means * means + w.pray_last_secret * (place == SECRET)
    return value + w.pray_last_lead * max(min(margin - 3, 6), -6)


@kernel
def prayer_value(s: Position, t: Table, w: Weights, view: Outlook, place: int) -> float:
    """The rating of praying with a card that the mover can fulfil. It moves `view.late` on."""
    seat, card = s.player, card_at(s, s.player, place)
    late = view.late = lateness(s, t, w, cards_left(s, t) - 1)
    trees = best_trees(s, t, w, view, card, anchors(s, t, seat, card))
    best = ritual_value(s, t, w, view, card, trees) + aftermath(s, t, w, view, place, trees)
    value = best + w.pray + w.pray_late * late + w.pray_forest * (1 - late) * count(s.trees[seat])
    value += w.pray_means * count(elements_held(s, seat, 1))
    value += w.pray_unlocked * (1 - late) * count(s.unlocked[seat])
    value += w.pray_most_rituals * view.stake[Achievement.MOST_RITUALS]
    if t.solo:
        return value + w.pray_spare_card * (cards_left(s, t) - count(empty_slots(s, EVIL)))
    value += w.pray_crowd * (s.players - 2) + w.pray_first_blessing * (
        (s.prayers[seat] == 0) & (s.blessings_left > 0)
    )
    value += w.pray_overdue * max(s.round - t.ritual_count, 0)
    if is_last_turn(s, t):
        return value + w.pray_last_turn + w.pray_last_turn_secret * (place == SECRET)
    if place == SECRET:
        value += w.pray_secret + w.pray_secret_late * late
        value += w.pray_secret_life * late * view.life[SECRET]
    else:
        value += w.pray_threat * view.threat[place] + w.pray_taken * (place == view.taken)
        value += w.pray_secret_kept * late * view.life[SECRET]
    return value + (timing_value(s, t, w, view, place) if cards_left(s, t) <= 5 else 0.0)


@kernel
def replacement_value(s: Position, t: Table, w: Weights, view: Outlook, place: int) -> float:
    """The rating of a new secret card."""
    if place == DECK:
        return w.take_deck + w.take_deck_late * view.late
    card, life = s.open[place], view.life[place]
    first, second = t.lands[CARD_FIRST[card]], t.lands[CARD_SECOND[card]]
    value = (w.take_life + w.take_life_late * view.late) * life
    value += w.take_threat * view.threat[place] + w.take_taken * (place == view.taken)
    value += w.take_contested * (life * (view.threat[place] > 0))
    value += w.take_lands * ((view.own & first != 0) + (view.own & second != 0))
    if CARD_SHAPE[card] == PEAK:
        value += w.take_peak + w.take_peak_decayed * (life * (s.involved & view.own & first != 0))
    return value
