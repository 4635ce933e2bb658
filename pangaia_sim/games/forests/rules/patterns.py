"""What the three Rituals ask of the forest, and what they score."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.bits import bit, but_lowest, count, has, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import local
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.forests.names import (
    CARD_FIRST,
    CARD_SECOND,
    CARD_SHAPE,
    NONE,
    OPEN_CARDS,
    PEAK,
    SECRET,
    SPACES,
    STAR,
    TRAIL,
)
from pangaia_sim.games.forests.rules.board import around, connected
from pangaia_sim.games.forests.state import Position, Table


class Totals(Record):
    by_space: Array = field(np.int8, SPACES)


@kernel
def is_peak(s: Position, t: Table, space: int) -> bool:
    others = t.near[space] & s.forest
    while others != 0:
        if s.level[lowest(others)] >= s.level[space]:
            return False
        others = but_lowest(others)
    return True


@inline_kernel
def trail_ends(s: Position, t: Table, seat: int, card: int, start: int) -> int:
    """The Trees that can end a Trail from `start`."""
    ends = s.trees[seat] & t.lands[CARD_SECOND[card]] & ~bit(start)
    return ends & connected(t, bit(start), s.forest) if ends != 0 else 0


@kernel
def anchors(s: Position, t: Table, seat: int, card: int) -> int:
    """The Trees with which a seat can begin a Ritual."""
    if card == NONE:
        return 0
    found = s.trees[seat] & t.lands[CARD_FIRST[card]]
    if CARD_SHAPE[card] == STAR:
        return found & s.beside_trees
    left = found & s.beside_trees
    if CARD_SHAPE[card] == PEAK:
        while left != 0:
            found ^= (not is_peak(s, t, lowest(left))) << lowest(left)
            left = but_lowest(left)
        return found
    found, ends = 0, s.trees[seat] & t.lands[CARD_SECOND[card]] & s.beside_trees
    while left != 0 and ends != 0:
        grove = connected(t, bit(lowest(left)), s.forest)
        found |= grove & left if grove & ends & ~bit(lowest(left)) != 0 else 0
        left, ends = left & ~grove, ends & ~grove
    return found


@inline_kernel
def card_at(s: Position, seat: int, place: int) -> int:
    return s.secret[seat] if place == SECRET else s.open[place]


@inline_kernel
def playable(s: Position, t: Table, seat: int) -> int:
    """The places, in the open row and then the hand, of the cards that a seat can fulfil."""
    lone, joined = s.trees[seat] & ~s.beside_trees, s.trees[seat] & s.beside_trees
    # Most cards are settled at a glance, with no branch to mispredict.
    places = unsure = 0
    for place in range(OPEN_CARDS + 1):
        there = card_at(s, seat, place) != NONE
        card = max(card_at(s, seat, place), 0)
        shape, first, second = (
            CARD_SHAPE[card],
            t.lands[CARD_FIRST[card]],
            t.lands[CARD_SECOND[card]],
        )
        likely = there & (joined & first != 0) & (joined & second != 0)
        sure = (likely & (shape == STAR)) | (there & (shape == PEAK) & (lone & first != 0))
        places |= sure << place
        unsure |= likely << place
    unsure &= ~places
    while unsure != 0:
        place = lowest(unsure)
        unsure = but_lowest(unsure)
        places |= (anchors(s, t, seat, card_at(s, seat, place)) != 0) << place
    return places


@kernel
def trail_steps(s: Position, t: Table, head: int, end: int) -> int:
    """The Trees beside `head` that lie on a shortest path to `end`."""
    layer = reached = bit(end)
    while layer != 0 and layer & t.near[head] == 0:
        layer = around(t, layer) & s.forest & ~reached
        reached |= layer
    return layer & t.near[head]


@inline_kernel
def star(s: Position, t: Table, centre: int) -> int:
    return bit(centre) | (t.near[centre] & s.forest)


@kernel
def scoring(s: Position, t: Table, seat: int, trees: int) -> int:
    """Those of some Trees that give Life in a Trail or Star: one's own, and rivals' of level 1."""
    own = trees & s.trees[seat]
    rivals = 0 if t.solo else trees & ~own
    while rivals != 0:
        own |= (s.level[lowest(rivals)] == 1) << lowest(rivals)
        rivals = but_lowest(rivals)
    return own


@kernel
def best_trail(s: Position, t: Table, start: int, ends: int, worth: int) -> int:
    """The most Trees of `worth` on any shortest path from `start` to one of `ends`."""
    total = local(Totals).by_space
    total[start], best = has(worth, start), 0
    layer = reached = bit(start)
    while layer != 0 and ends & ~reached != 0:
        left = following = around(t, layer) & s.forest & ~reached
        while left != 0:
            space, most = lowest(left), 0
            left = but_lowest(left)
            before = t.near[space] & layer
            while before != 0:
                most = max(most, total[lowest(before)])
                before = but_lowest(before)
            total[space] = most + has(worth, space)
            best = max(best, total[space] * has(ends, space))
        layer, reached = following, reached | following
    return best


@kernel
def best_score(s: Position, t: Table, seat: int, card: int) -> int:
    """The most Life that a card could give a seat now; 0 if it cannot be fulfilled."""
    best, left = 0, anchors(s, t, seat, card)
    while left != 0:
        space = lowest(left)
        left = but_lowest(left)
        if CARD_SHAPE[card] == TRAIL:
            ends = trail_ends(s, t, seat, card, space)
            life = best_trail(s, t, space, ends, scoring(s, t, seat, s.forest))
        elif CARD_SHAPE[card] == STAR:
            life = count(scoring(s, t, seat, star(s, t, space)))
        else:
            life = s.level[space] + 1
        best = max(best, life)
    return best
