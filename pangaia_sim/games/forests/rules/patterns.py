"""Trail, Star and Peak: what each asks of the forest, and what it scores."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.bits import at_least, bit, count, each, has, lowest, meeting
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import local
from pangaia_sim.core.hooks import ask, changes
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.forests.hooks import Number
from pangaia_sim.games.forests.names import (
    CARD_FIRST,
    CARD_KINDS,
    CARD_SECOND,
    CARD_SHAPE,
    MAX_RITUAL_LIFE,
    NONE,
    OPEN_CARDS,
    PEAK,
    SECRET,
    SPACES,
    STAR,
    TRAIL,
)
from pangaia_sim.games.forests.rules.board import connected, spaces_around
from pangaia_sim.games.forests.state import Position, Table

# By shape and by a set of elements: the cards that name no others, as a set that counts from NONE.
CARDS_ON = np.zeros((3, 16), np.int64)
for _card, _elements in enumerate(1 << CARD_FIRST | 1 << CARD_SECOND):
    CARDS_ON[CARD_SHAPE[_card], np.arange(16) & _elements == _elements] |= 1 << (_card - NONE)


class Totals(Record):
    by_space: Array = field(np.int8, SPACES)


@inline_kernel
def is_peak(s: Position, t: Table, space: int) -> bool:
    """Whether a Tree is higher than every adjacent one, and as high as the setup asks."""
    as_high = t.near[space] & s.forest & at_least(s.level, s.level[space])
    return (as_high == 0) & (s.level[space] >= t.min_peak_level)


@inline_kernel
def trail_ends(s: Position, t: Table, seat: int, card: int, start: int) -> int:
    """The Trees that can end a Trail from `start`."""
    ends = s.trees[seat] & t.lands[CARD_SECOND[card]] & ~bit(start)
    return ends & connected(t, bit(start), s.forest) if ends != 0 else 0


@inline_kernel
def peaks_among(s: Position, t: Table, trees: int) -> int:
    peaks = 0
    for space in each(trees):
        peaks |= is_peak(s, t, space) << space
    return peaks


@inline_kernel
def trail_starts(s: Position, t: Table, starts: int, ends: int) -> int:
    """Those of `starts` that a path of anyone's Trees joins to another Tree among `ends`."""
    if starts & ends == 0:
        return starts & connected(t, ends, s.forest) if starts != 0 else 0
    found = 0
    while starts != 0:  # Both ends are of one element: one grove of connected Trees at a time.
        grove = connected(t, bit(lowest(starts)), s.forest)
        if count(grove & ends) > 1:
            found |= grove & starts
        starts &= ~grove
    return found


@inline_kernel
def is_new(t: Table, card: int) -> bool:
    """Whether a house rule has added this Ritual."""
    return changes(t, Number.PATTERN) and card >= CARD_KINDS


@kernel
def new_pattern(s: Position, t: Table, seat: int, card: int, space: int) -> int:
    """The Trees of a new Ritual that begins with a seat's own Tree; none if it cannot."""
    trees = ask(s, t, Number.PATTERN, 0, seat, card, space) & s.forest
    return trees if has(trees, space) else 0


@inline_kernel
def anchors(s: Position, t: Table, seat: int, card: int) -> int:
    """The Trees with which a seat can begin a Ritual."""
    if is_new(t, card):
        return new_anchors(s, t, seat, card)
    return usual_anchors(s, t, seat, card)


@kernel
def new_anchors(s: Position, t: Table, seat: int, card: int) -> int:
    found = 0
    for space in each(s.trees[seat]):
        found |= (new_pattern(s, t, seat, card, space) != 0) << space
    return found


@kernel
def usual_anchors(s: Position, t: Table, seat: int, card: int) -> int:
    """A Peak, a Star's centre or a Trail's end."""
    if card == NONE:
        return 0
    own = s.trees[seat] & t.lands[CARD_FIRST[card]]
    if CARD_SHAPE[card] == STAR:
        return own & s.beside_trees
    if CARD_SHAPE[card] == PEAK:
        return peaks_among(s, t, own)
    ends = s.trees[seat] & t.lands[CARD_SECOND[card]]
    return trail_starts(s, t, own & s.beside_trees, ends & s.beside_trees)


@inline_kernel
def card_at(s: Position, seat: int, place: int) -> int:
    return s.secret[seat] if place == SECRET else s.open[place]


@inline_kernel
def has_anchor(s: Position, t: Table, seat: int, card: int) -> bool:
    """Whether there are any `anchors`. For a Trail, the first that is found will do."""
    if changes(t, Number.PATTERN) or CARD_FIRST[card] == CARD_SECOND[card]:
        return anchors(s, t, seat, card) != 0
    reached, before = s.trees[seat] & t.lands[CARD_FIRST[card]], 0
    ends = s.trees[seat] & t.lands[CARD_SECOND[card]]
    while (reached != before) & (reached & ends == 0):
        reached, before = reached | (spaces_around(t, reached) & s.forest), reached
    return reached & ends != 0


@inline_kernel
def cards_on(t: Table, shape: int, trees: int) -> int:
    """The cards of a shape that ask only for Lands on which some of these Trees stand."""
    return CARDS_ON[shape, meeting(t.lands, 4, trees)]


@inline_kernel
def playable(s: Position, t: Table, seat: int) -> int:
    """The places, in the open row and then the hand, of the cards that have `anchors` for a seat.

    It runs in every turn, so most cards are settled at a glance, with no branch to mispredict.
    """
    own = s.trees[seat]
    joined, lone = own & s.beside_trees, own & ~s.beside_trees if t.min_peak_level == 1 else 0
    sure = cards_on(t, STAR, joined) | cards_on(t, PEAK, lone)
    likely = cards_on(t, TRAIL, joined) | cards_on(t, PEAK, own & at_least(s.level, 2))
    places = unsure = 0
    for place in range(OPEN_CARDS + 1):
        places |= has(sure, card_at(s, seat, place) - NONE) << place
        unsure |= has(likely, card_at(s, seat, place) - NONE) << place
    if changes(t, Number.PATTERN):
        places, unsure = 0, bit(OPEN_CARDS + 1) - 1
    for place in each(unsure & ~places):
        places |= has_anchor(s, t, seat, card_at(s, seat, place)) << place
    return places


@kernel
def trail_steps(s: Position, t: Table, head: int, end: int) -> int:
    """The Trees beside `head` that lie on a shortest path to `end`."""
    layer = reached = bit(end)
    while layer != 0 and layer & t.near[head] == 0:
        layer = spaces_around(t, layer) & s.forest & ~reached
        reached |= layer
    return layer & t.near[head]


@inline_kernel
def star(s: Position, t: Table, centre: int) -> int:
    """The Trees of a Star: its centre, and every adjacent one."""
    return bit(centre) | (t.near[centre] & s.forest)


@inline_kernel
def ritual_life(t: Table, shape: int, size: int) -> int:
    """The Life of a Peak of some level, or of a Trail or Star in which so many Trees score.

    In the rulebook that is the size, and 1 more for a Peak. A size of 0 is no Ritual, and gives 0.
    """
    life = t.life_each[shape] * size + t.life_plus[shape]
    return min(max(life, 1), MAX_RITUAL_LIFE) * (size > 0)


@kernel
def scoring(s: Position, t: Table, seat: int, trees: int) -> int:
    """Those of some Trees that give Life in a Trail or Star: one's own, and rivals' of level 1.

    Corrupted Trees give none.
    """
    low = 0 if t.solo else at_least(s.level, 1) & ~at_least(s.level, 2)
    scored = trees & (s.trees[seat] | low)
    for space in each(trees if changes(t, Number.TREE_SCORES) else 0):
        usual = int(has(scored, space))
        scored ^= (ask(s, t, Number.TREE_SCORES, usual, seat, space, 0) ^ usual) << space
    return scored


@kernel
def best_trail(s: Position, t: Table, start: int, ends: int, worth: int) -> int:
    """The most Trees of `worth` on any shortest path from `start` to one of `ends`."""
    total = local(Totals).by_space
    total[start], best = has(worth, start), 0
    layer = reached = bit(start)
    while layer != 0 and ends & ~reached != 0:
        following = spaces_around(t, layer) & s.forest & ~reached
        for space in each(following):
            most = 0
            for before in each(t.near[space] & layer):
                most = max(most, total[before])
            total[space] = most + has(worth, space)
            best = max(best, total[space] * has(ends, space))
        layer, reached = following, reached | following
    return best


@kernel
def best_score(s: Position, t: Table, seat: int, card: int) -> int:
    """The most Life that a card could give a seat now; 0 if it cannot be fulfilled."""
    best = most = 0
    for space in each(anchors(s, t, seat, card)):
        if is_new(t, card):
            size = count(scoring(s, t, seat, new_pattern(s, t, seat, card, space)))
        elif CARD_SHAPE[card] == TRAIL:
            ends = s.trees[seat] & t.lands[CARD_SECOND[card]] & ~bit(space)
            size = best_trail(s, t, space, ends, scoring(s, t, seat, s.forest))
        elif CARD_SHAPE[card] == STAR:
            size = count(scoring(s, t, seat, star(s, t, space)))
        else:
            size = s.level[space]
        best = max(best, size)
        if changes(t, Number.RITUAL_LIFE):  # Then a smaller Ritual can be worth more.
            usual = ritual_life(t, CARD_SHAPE[card], size)
            most = max(most, ask(s, t, Number.RITUAL_LIFE, usual, seat, card, size))
    if changes(t, Number.RITUAL_LIFE):
        return most
    return ritual_life(t, CARD_SHAPE[max(card, 0)], best)
