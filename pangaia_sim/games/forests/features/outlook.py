"""What each card would give each seat, now and once the Seeds have grown.

The rules themselves score the cards, in copies of the position whose forests are grown ahead.
"""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.bits import bit, count, each, has, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import address_of, at, copy_bytes
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.forests.features.inputs import DOOMED, IN_HAND, SAFE, WANTED
from pangaia_sim.games.forests.names import (
    ACHIEVEMENT_KINDS,
    ALL_SPACES,
    CARD_FIRST,
    CARD_SECOND,
    CARD_SHAPE,
    NONE,
    OPEN_CARDS,
    PEAK,
    SEATS,
    SECRET,
    SPACES,
    STAR,
    TRAIL,
    Phase,
    Stage,
)
from pangaia_sim.games.forests.rules.achievements import measure
from pangaia_sim.games.forests.rules.board import around, put_seeds, put_tree
from pangaia_sim.games.forests.rules.growth import growable
from pangaia_sim.games.forests.rules.patterns import (
    anchors,
    best_score,
    card_at,
    scoring,
    star,
    trail_ends,
    trail_steps,
)
from pangaia_sim.games.forests.state import Position, Table

PLACES = OPEN_CARDS + 1
POSITION_SIZE = Position.dtype.itemsize
# The moments looked at: the mover's Spirit Action, its rivals' turns, and its own next turn.
NOW, THEIRS, NEXT = range(3)
RIVALS_PAY = 2  # The Life that a rival is taken to pay for a Tree, at most.


class Outlook(Record):
    positions: Array = field(np.int64, 3, POSITION_SIZE // 8)  # By moment.
    life: Array = field(np.int8, 3, PLACES)  # By moment and place; the best rival's, for THEIRS.
    rival_life: Array = field(np.int8, SEATS, PLACES)  # By seat. An unknown secret card gives 0.
    safety: Array = field(np.int8, PLACES)
    threat: int = field(np.int64)  # The most that any open card gives a rival,
    rival: int = field(np.int64)  # and that rival; if none, the next seat.
    lead: int = field(np.int64)  # The mover's, over the best rival, in visible points.
    plans: Array = field(np.int64, SEATS)  # The Trees of each seat's best Ritual, next turn.
    tall: int = field(np.int64)  # The Trees above level 1.
    blighted: int = field(np.int64)
    demand: Array = field(np.int8, 4)  # From 0 to 3: how many unseen cards ask for each element.
    gaps: Array = field(np.int8, ACHIEVEMENT_KINDS)  # The mover's lead in each Achievement.

    # For the spaces of `weighed`: each card's Life if the mover's Seed there came or went, or if
    # its Tree there were a level taller.
    weighed: int = field(np.int64)
    otherwise: Array = field(np.int8, SPACES, PLACES)
    achieves: Array = field(np.int16, SPACES)  # The Achievements that it would change.
    shield: Array = field(np.int8, SPACES)  # For a Tree: the Life that the rival would lose,
    around: Array = field(np.int8, SPACES)  # and what Trees on all its free neighbours would add.


class Lives(Record):
    of: Array = field(np.int8, PLACES)


@inline_kernel
def ahead(view: Outlook, moment: int) -> Position:
    return at(Position, address_of(view.positions[moment]))


@inline_kernel
def moves_first(s: Position, rival: int) -> bool:
    """Whether a rival has a turn before the mover's next. Only the opening can make it false."""
    return s.round > 0 or rival < s.player


@inline_kernel
def lands_of(t: Table, card: int) -> int:
    return t.lands[CARD_FIRST[card]] | t.lands[CARD_SECOND[card]] if card != NONE else 0


@inline_kernel
def lacking(t: Table, trees: int, card: int) -> int:
    """How many of a card's elements have none of some Trees."""
    first, second = CARD_FIRST[card], CARD_SECOND[card]
    return (trees & t.lands[first] == 0) + ((trees & t.lands[second] == 0) & (first != second))


@inline_kernel
def elements_under(t: Table, spaces: int) -> int:
    found = 0
    for element in range(4):
        found += spaces & t.lands[element] != 0
    return found


@inline_kernel
def best_open(lives: Array) -> int:
    return max(lives[0], lives[1], lives[2])


@inline_kernel
def second_open(lives: Array) -> int:
    return max(min(lives[0], lives[1]), min(max(lives[0], lives[1]), lives[2]))


@inline_kernel
def best_left(view: Outlook, lives: Array) -> int:
    """The best card's Life, if the rivals take the one that suits them best."""
    best = 0
    for place in range(PLACES):
        best = max(best, lives[place] * (view.safety[place] != DOOMED))
    return best


@kernel
def score_cards(h: Position, t: Table, seat: int, places: int, lives: Array) -> None:
    """Write the Life of each card in a set of places."""
    for place in each(places):
        lives[place] = best_score(h, t, seat, card_at(h, seat, place))


@kernel
def ritual_trees(
    h: Position, t: Table, view: Outlook, seat: int, card: int, anchor: int, end: int
) -> int:
    """A Trail goes by the Trees that cost least: rivals' short ones, or in solo Corrupted ones."""
    if CARD_SHAPE[card] != TRAIL:
        return star(h, t, anchor) if CARD_SHAPE[card] == STAR else bit(anchor)
    trees, own = bit(anchor) | bit(end), h.trees[seat]
    while not has(t.near[anchor], end):
        steps = trail_steps(h, t, anchor, end)
        cheap = steps & (view.blighted if t.solo else ~view.tall & ~own)
        anchor = lowest(cheap if cheap != 0 else steps & own if steps & own != 0 else steps)
        trees |= bit(anchor)
    return trees


@inline_kernel
def ends_of(h: Position, t: Table, seat: int, card: int, anchor: int) -> int:
    return trail_ends(h, t, seat, card, anchor) if CARD_SHAPE[card] == TRAIL else bit(anchor)


@kernel
def _plan(h: Position, t: Table, view: Outlook, seat: int, lives: Array) -> None:
    place, most, view.plans[seat] = 0, 0, 0
    for other in range(PLACES):
        life = lives[other] * (seat != h.player or view.safety[other] != DOOMED)
        place, most = other if life > most else place, max(life, most)
    card, best = card_at(h, seat, place) if most > 0 else NONE, 0
    for anchor in each(anchors(h, t, seat, card)):
        for end in each(ends_of(h, t, seat, card, anchor)):
            trees = ritual_trees(h, t, view, seat, card, anchor, end)
            life = h.level[anchor] if trees == bit(anchor) else count(scoring(h, t, seat, trees))
            if life > best:
                best, view.plans[seat] = life, trees


@inline_kernel
def plan_case(t: Table, view: Outlook, seat: int, space: int) -> int:
    """Whether a space is in, or beside, a seat's best Ritual, and its rival's: 9 cases."""
    own, theirs = view.plans[seat], view.plans[view.rival]
    case = 2 if has(own, space) else int(t.near[space] & own != 0)
    return 3 * case + (2 if has(theirs, space) else int(t.near[space] & theirs != 0))


@kernel
def decay_ahead(h: Position, t: Table, card: int, trees: int, seeds: int) -> None:
    """Decay the mover's Trees of a Ritual, of which so many grow again as Seeds."""
    for space in each(trees & h.trees[h.player]):
        h.level[space] = 0 if CARD_SHAPE[card] == PEAK else h.level[space] - 1
        if h.level[space] == 0 and seeds > 0:
            h.level[space], seeds = 1, seeds - 1
        elif h.level[space] == 0:
            h.trees[h.player] &= ~bit(space)
            h.forest &= ~bit(space)
    h.beside_trees = around(t, h.forest)


@inline_kernel
def _grow_ahead(h: Position, t: Table, seat: int, ripe: int, life: int) -> None:
    for space in each(growable(h, t, seat, ripe, life)):
        put_tree(h, t, seat, space)


@kernel
def _look_at_rivals(s: Position, t: Table, view: Outlook) -> None:
    h, doomed = ahead(view, THEIRS), NONE
    view.threat, view.rival = 0, (s.player + 1) % max(s.players, 2)
    for place in range(PLACES):
        view.life[THEIRS, place] = 0
    for step in range(1, s.players):
        rival = (s.player + step) % s.players
        if moves_first(s, rival):
            _grow_ahead(h, t, rival, ALL_SPACES, min(s.life[rival], RIVALS_PAY))
        view.rival_life[rival, SECRET] = 0
        places = bit(OPEN_CARDS) - 1 | s.known[rival] << SECRET
        score_cards(h, t, rival, places, view.rival_life[rival])
        for place in range(OPEN_CARDS):
            life = view.rival_life[rival, place]
            view.life[THEIRS, place] = max(view.life[THEIRS, place], life)
            if life > view.threat:
                view.threat, view.rival, doomed = life, rival, place
    for place in range(OPEN_CARDS):
        wanted = WANTED if view.life[THEIRS, place] > 0 else SAFE
        view.safety[place] = DOOMED if place == doomed else wanted
    view.safety[SECRET] = IN_HAND


@kernel
def look_ahead(s: Position, t: Table, view: Outlook) -> None:
    seat, now, theirs, then = s.player, ahead(view, NOW), ahead(view, THEIRS), ahead(view, NEXT)
    copy_bytes(now, s, POSITION_SIZE)
    if s.phase == Phase.SOURCE:
        put_seeds(now, seat, s.space, 1)
    elif s.stage == Stage.GROW and s.round > 0:
        _grow_ahead(now, t, seat, s.ripe, 0)
    now.fresh = 0
    copy_bytes(theirs, now, POSITION_SIZE)
    if s.phase == Phase.REPLACE or s.phase == Phase.REWARD:
        decay_ahead(theirs, t, s.ritual, s.involved, 0)
    _look_at_rivals(s, t, view)
    copy_bytes(then, theirs, POSITION_SIZE)
    _grow_ahead(then, t, seat, ALL_SPACES, 0)
    score_cards(then, t, seat, bit(PLACES) - 1, view.life[NEXT])
    for place in range(PLACES):
        view.life[NOW, place] = 0
    if s.stage <= Stage.SPIRIT:
        score_cards(now, t, seat, bit(PLACES) - 1, view.life[NOW])
    view.weighed = view.tall = view.blighted = 0
    for space in each(s.forest):
        view.tall |= (s.level[space] > 1) << space
        view.blighted |= (s.blight[space] > 0) << space
    view.plans[view.rival] = 0
    for other in range(s.players):
        lives = view.life[NEXT] if other == seat else view.rival_life[other]
        _plan(then if other == seat else theirs, t, view, other, lives)
    for kind in each(s.achievements):
        most = 0
        for rival in range(s.players):
            most = max(most, 0 if rival == seat else measure(then, t, rival, kind))
        view.gaps[kind] = measure(then, t, seat, kind) - most


@inline_kernel
def cards_near(h: Position, t: Table, seat: int, space: int) -> int:
    """The places of the cards whose Life could depend on a space."""
    places, near = 0, t.near[space]
    for place in range(PLACES):
        card = card_at(h, seat, place)
        joins = (CARD_SHAPE[max(card, 0)] == TRAIL) & (near & h.forest != 0)
        touches = ((near & h.trees[seat]) | bit(space)) & lands_of(t, card) != 0
        places |= (joins | touches) << place
    return places


@kernel
def score_otherwise(
    h: Position, t: Table, seat: int, space: int, places: int, level: int, lives: Array
) -> int:
    """Score cards as if a seat's Tree on a space had another level, where 0 is no Tree.

    Return the Achievements that this would change.
    """
    before = h.trees[seat], h.forest, h.beside_trees, h.level[space]
    counted = 0
    for kind in each(h.achievements):
        counted |= min(measure(h, t, seat, kind), 63) << 6 * kind
    if level > 0:
        put_tree(h, t, seat, space)
    else:
        h.trees[seat] &= ~bit(space)
        h.forest &= ~bit(space)
        h.beside_trees = around(t, h.forest)
    h.level[space] = level
    score_cards(h, t, seat, places & cards_near(h, t, seat, space), lives)
    changed = 0
    for kind in each(h.achievements):
        changed |= (min(measure(h, t, seat, kind), 63) != (counted >> 6 * kind) & 63) << kind
    h.trees[seat], h.forest, h.beside_trees, h.level[space] = before
    return changed


@inline_kernel
def weigh(t: Table, view: Outlook, moment: int, space: int) -> None:
    """Fill `otherwise` for a space. One position asks about one moment only."""
    if not has(view.weighed, space):
        h, lives = ahead(view, moment), view.otherwise[space]
        copy_bytes(lives, view.life[moment], PLACES)
        level = 1 - has(h.trees[h.player], space)
        view.achieves[space] = score_otherwise(h, t, h.player, space, bit(PLACES) - 1, level, lives)
        view.weighed |= bit(space)


@inline_kernel
def outnumbered(s: Position, tile: int) -> int:
    """In solo, how many more Corrupted than Healthy Trees a tile has."""
    return count(s.trees[1] >> 3 * tile & 7) - count(s.trees[0] >> 3 * tile & 7)
