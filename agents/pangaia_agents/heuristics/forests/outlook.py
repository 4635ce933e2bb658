"""What each card will give each seat on its next turn, once its Seeds have grown."""

from __future__ import annotations

import numpy as np

from pangaia_agents.heuristics.forests.weights import Weights
from pangaia_sim.core.compiled.bits import at_least, bit, count, each
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.forests.features.clock import cards_left, is_last_turn, rounds_left
from pangaia_sim.games.forests.features.outlook import moves_first
from pangaia_sim.games.forests.names import (
    ACHIEVEMENT_KINDS,
    ALL_SPACES,
    CARD_FIRST,
    CARD_SECOND,
    CARD_SHAPE,
    NONE,
    OPEN_CARDS,
    PEAK,
    SECRET,
    STAR,
    TRAIL,
)
from pangaia_sim.games.forests.rules.achievements import measure
from pangaia_sim.games.forests.rules.board import spaces_around
from pangaia_sim.games.forests.rules.growth import growable
from pangaia_sim.games.forests.rules.patterns import card_at, is_peak, ritual_life
from pangaia_sim.games.forests.state import Position, Table


class Outlook(Record):
    """The mover's view of its next turn."""

    own: int = field(np.int64)  # Its Trees, and the Seeds that will grow.
    rivals: int = field(np.int64)  # The same of all the others.
    scoring: int = field(np.int64)  # Those of both that would give it Life.
    tall: int = field(np.int64)
    life: Array = field(np.int64, OPEN_CARDS + 1)  # What the card in each place would give it,
    threat: Array = field(np.int64, OPEN_CARDS + 1)  # and the most that it would give a rival.
    taken: int = field(np.int64)  # The place of the greatest threat, or NONE.
    best: int = field(np.int64)  # The most Life of any other card.
    stars: int = field(np.int64)  # The spaces on which one of its cards can centre a Star,
    peaks: int = field(np.int64)  # or have a Peak.
    rival_stars: int = field(np.int64)  # Rivals' Trees that can centre an open Star.
    late: float = field(np.float32)  # `lateness`.
    closing: float = field(np.float32)  # The chance that this is its last turn.
    stake: Array = field(np.float32, ACHIEVEMENT_KINDS)  # How much one more would matter in each.


@kernel
def lateness(s: Position, t: Table, w: Weights, cards: int) -> float:
    """Near 0 at the start, and 1 in the mover's last turn, if it leaves so many cards to play."""
    if is_last_turn(s, t) or cards <= 0:
        return 1.0
    seats = max(s.players, 2)
    carried = cards - (s.players - 1 - s.player)  # Into the next round, if everyone prays.
    turns = min((carried + seats - 1) // seats, rounds_left(s, t))
    if turns == 0:
        return w.late_no_turn + w.late_crowd * (seats - 2)
    late = w.late_one_turn if turns == 1 else w.late_two_turns if turns == 2 else w.late / turns
    late += (w.late_card * ((carried - 1) % seats) / seats + w.late_crowd * (seats - 2)) / turns
    return late + w.late_no_card * (cards < s.players)


@inline_kernel
def closing_chance(s: Position, t: Table, w: Weights) -> float:
    """The chance that the game ends with this round."""
    if is_last_turn(s, t) or cards_left(s, t) == 0:
        return 1.0
    return w.late_closing * (cards_left(s, t) < s.players - s.player) / cards_left(s, t)


@inline_kernel
def tall_trees(s: Position) -> int:
    return at_least(s.level, 2)


@inline_kernel
def grown(s: Position, t: Table, seat: int, life: int) -> int:
    """A seat's Trees, with the Seeds that it can grow for so much Life each."""
    return s.trees[seat] | growable(s, t, seat, ALL_SPACES, min(life, s.life[seat]))


@inline_kernel
def trail_size(t: Table, starts: int, ends: int, trees: int, scoring: int) -> int:
    """The most Trees that score in a Trail, if each step does where any at that distance would."""
    best = 0
    for start in each(starts):
        layer, reached, size = t.near[start] & trees, bit(start), 1
        while layer != 0:
            reached |= layer
            size += layer & scoring != 0
            best = max(best, size * (layer & ends != 0))
            if ends & ~reached == 0:
                break
            layer = spaces_around(t, layer) & trees & ~reached
    return best


@inline_kernel
def lone_peak_life(t: Table) -> int:
    """The Life of a Peak of level 1; 0 if the setup asks for a higher one."""
    return ritual_life(t, PEAK, int(t.min_peak_level == 1))


@inline_kernel
def card_life(s: Position, t: Table, card: int, own: int, trees: int, scoring: int) -> int:
    """The Life that a card gives the owner of `own` in a forest that may be yet to grow."""
    if card == NONE:
        return 0
    best, starts, ends = 0, own & t.lands[CARD_FIRST[card]], own & t.lands[CARD_SECOND[card]]
    if (starts == 0) | (ends == 0):
        return 0
    if CARD_SHAPE[card] == TRAIL:
        return ritual_life(t, TRAIL, trail_size(t, starts, ends, trees, scoring))
    for space in each(starts):
        near = t.near[space]
        if CARD_SHAPE[card] == STAR:
            best = max(best, (1 + count(near & scoring)) * (near & trees != 0))
        elif s.level[space] > 1:
            best = max(best, s.level[space] * is_peak(s, t, space))
        else:
            best = max(best, (t.min_peak_level == 1) * int(near & trees == 0))
    return ritual_life(t, CARD_SHAPE[card], best)


@kernel
def best_life(s: Position, t: Table, own: int, tall: int) -> int:
    """The most Life that any card gives the mover at once, if it has these Trees."""
    best, trees = 0, own | s.forest
    scoring = own if t.solo else own | (trees & ~tall)
    for place in range(OPEN_CARDS + 1):
        best = max(best, card_life(s, t, card_at(s, s.player, place), own, trees, scoring))
    return best


@kernel
def weigh_achievements(s: Position, t: Table, view: Outlook) -> None:
    for kind in each(s.achievements):
        most = 0
        for seat in range(s.players):
            most = max(most, 0 if seat == s.player else measure(s, t, seat, kind))
        gap = measure(s, t, s.player, kind) + 0.3 - most
        view.stake[kind] = (0.2 + view.late) / (1 + view.late * gap * gap)


@inline_kernel
def look_around(s: Position, t: Table, w: Weights, view: Outlook, cards: int) -> None:
    """Fill only `tall`, `late` and `stake`."""
    view.tall, view.late = tall_trees(s), lateness(s, t, w, cards)
    for kind in range(ACHIEVEMENT_KINDS):
        view.stake[kind] = 0.0
    if s.achievements != 0:
        weigh_achievements(s, t, view)


@kernel
def look_ahead(s: Position, t: Table, w: Weights, view: Outlook) -> None:
    look_around(s, t, w, view, cards_left(s, t))
    seat, tall = s.player, view.tall
    own, rivals = grown(s, t, seat, 0), s.forest & ~s.trees[seat]
    for place in range(OPEN_CARDS + 1):
        view.threat[place] = 0
    for step in range(1, s.players):
        other = seat + step - s.players * (seat + step >= s.players)
        theirs = grown(s, t, other, 1)
        rivals |= theirs & ~own
        if not moves_first(s, other):
            continue
        trees = rivals | theirs | s.forest
        for place in range(OPEN_CARDS):
            life = card_life(s, t, s.open[place], theirs, trees, theirs | (trees & ~tall))
            view.threat[place] = max(view.threat[place], life)
    taken, most = NONE, 0
    for place in range(OPEN_CARDS):
        taken, most = place if view.threat[place] > most else taken, max(most, view.threat[place])
    scoring = own if t.solo else own | (rivals & ~tall)
    best = stars = peaks = 0
    for place in range(OPEN_CARDS + 1):
        card = card_at(s, seat, place)
        if place == SECRET:
            view.rival_stars = stars & rivals
        view.life[place] = card_life(s, t, card, own, own | rivals, scoring)
        best = max(best, view.life[place] * (place != taken))
        lands, shape = t.lands[CARD_FIRST[max(card, 0)]], CARD_SHAPE[max(card, 0)]
        stars |= lands * (shape == STAR)
        peaks |= lands * (shape == PEAK)
    view.own, view.rivals, view.scoring = own, rivals, scoring
    view.taken, view.best, view.stars, view.peaks = taken, best, stars, peaks
    view.closing = closing_chance(s, t, w)
    if taken == NONE and not is_last_turn(s, t):
        view.closing *= w.late_unopposed
