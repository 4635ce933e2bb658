"""What a Ritual is worth, and with which Trees."""

from __future__ import annotations

from pangaia_agents.heuristics.forests.weights import Weights
from pangaia_sim.core.bits import but_lowest, count, lowest
from pangaia_sim.core.jit import inline_kernel, kernel
from pangaia_sim.games.forests.board import elements_held, empty_slots
from pangaia_sim.games.forests.names import (
    CARD_FIRST,
    CARD_SECOND,
    CARD_SHAPE,
    EVIL,
    HERO,
    NONE,
    PEAK,
    SECRET,
    STAR,
)
from pangaia_sim.games.forests.patterns import (
    anchors,
    best_trail,
    card_at,
    scoring,
    star,
    trail_ends,
)
from pangaia_sim.games.forests.scoring import slot_points
from pangaia_sim.games.forests.solo.evil import blighted
from pangaia_sim.games.forests.state import Position, Table


@inline_kernel
def cards_left(s: Position) -> int:
    """The Rituals that can be played before the open row is empty."""
    return s.deck + (s.open[0] != NONE) + (s.open[1] != NONE) + (s.open[2] != NONE)


@inline_kernel
def lateness(s: Position, t: Table) -> float:
    """Near 0 at the start, and 1 in the last round."""
    return 1.0 if s.ending != 0 else 1 / (1 + 0.5 * min(cards_left(s), t.max_rounds - s.round))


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


@kernel
def trail_value(s: Position, t: Table, w: Weights, start: int, ends: int) -> float:
    life = best_trail(s, t, start, ends, scoring(s, t, s.player, s.forest))
    value = w.pray_life * life
    if t.solo:
        treetops = best_trail(s, t, start, ends, blighted(s)[0])
        value += w.pray_bind * bindable(s, t, treetops, life) + w.pray_purge * treetops
    return value


@kernel
def anchor_value(s: Position, t: Table, w: Weights, card: int, space: int) -> float:
    seat = s.player
    if CARD_SHAPE[card] == PEAK:
        return w.pray_peak + w.pray_life * (s.level[space] + 1) + w.pray_peak_level * s.level[space]
    if CARD_SHAPE[card] != STAR:
        return w.pray_trail + trail_value(s, t, w, space, trail_ends(s, t, seat, card, space))
    trees = star(s, t, space)
    life = count(scoring(s, t, seat, trees))
    value = w.pray_life * life + w.pray_own_tree * count(trees & s.trees[seat])
    if not t.solo:
        return value + w.pray_gift * (count(trees) - life)
    bound = bindable(s, t, count(trees & blighted(s)[0]), life)
    return value + w.pray_bind * bound + w.pray_purge * (count(trees) - life)


@kernel
def lead(s: Position, t: Table) -> int:
    """The mover's visible lead over its best rival, without Achievements."""
    best = 0
    for seat in range(s.players):
        best = max(best, 0 if seat == s.player else s.life[seat] + slot_points(s, t, seat))
    return s.life[s.player] + slot_points(s, t, s.player) - best


@kernel
def prayer_value(s: Position, t: Table, w: Weights, place: int) -> float:
    """The rating of praying with a card that the mover can fulfil."""
    seat, card = s.player, card_at(s, s.player, place)
    best, left = -100.0, anchors(s, t, seat, card)
    while left != 0:
        best = max(best, anchor_value(s, t, w, card, lowest(left)))
        left = but_lowest(left)
    value = best + w.pray + w.pray_forest * count(s.trees[seat]) + w.pray_idle * s.supply[seat]
    if t.solo:
        return value + w.pray_spare_card * (cards_left(s) - count(empty_slots(s, EVIL)))
    if place == SECRET:
        value += w.pray_secret + w.pray_secret_late * lateness(s, t)
    else:
        others = s.forest & ~s.trees[seat]
        wanted = (others & t.lands[CARD_FIRST[card]] != 0) & (
            others & t.lands[CARD_SECOND[card]] != 0
        )
        value += w.pray_denial * wanted
    if cards_left(s) == 1 and s.ending == 0:
        value += w.pray_last * max(min(lead(s, t) + best, 4), -4)
    return value
