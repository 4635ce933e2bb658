"""Pray: choosing a Ritual's Trees, scoring, replacing the card, and decay."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, each, has, lowest
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.contract import allow, emit
from pangaia_sim.core.hooks import changes, happen, use
from pangaia_sim.games.forests.hooks import Moment, Number
from pangaia_sim.games.forests.names import (
    CARD_SHAPE,
    DECK,
    EVIL,
    NONE,
    OPEN_CARDS,
    PEAK,
    SECRET,
    STAR,
    TRAIL,
    Act,
    Happening,
    Phase,
    Planting,
    Stage,
)
from pangaia_sim.games.forests.rules.board import element_of, gain
from pangaia_sim.games.forests.rules.cards import bless, draw_ritual
from pangaia_sim.games.forests.rules.decay import decay, remove_tree
from pangaia_sim.games.forests.rules.ending import end_by_cards, row_is_empty
from pangaia_sim.games.forests.rules.patterns import (
    card_at,
    is_new,
    new_pattern,
    ritual_life,
    scoring,
    star,
)
from pangaia_sim.games.forests.rules.planting import grant_planting
from pangaia_sim.games.forests.rules.solo.binding import purge
from pangaia_sim.games.forests.state import Position, Table


@kernel
def pray(s: Position, place: int) -> None:
    """The Spirit leaves the map, and the card its place."""
    seat = s.player
    s.spirits[seat] = 0
    s.ritual, s.origin = card_at(s, seat, place), place
    s.stage, s.phase = Stage.TREETOPS, Phase.ANCHOR
    if place == SECRET:
        s.secret[seat], s.known[seat] = NONE, 0
    else:
        s.open[place] = NONE


@kernel
def choose_tree(s: Position, t: Table, space: int) -> None:
    """Add a Tree to the Ritual, which scores once it has them all."""
    shape = CARD_SHAPE[s.ritual]
    if is_new(t, s.ritual):
        s.involved = new_pattern(s, t, s.player, s.ritual, space)
        use(s, t, Number.PATTERN, 0, s.player, s.ritual, space)
    else:
        s.involved |= star(s, t, space) if shape == STAR else bit(space)
    if shape != TRAIL:
        score(s, t)
    elif s.phase == Phase.ANCHOR:
        s.space, s.phase = space, Phase.TRAIL_END
    else:
        if s.phase == Phase.TRAIL_END:
            s.trail_end, s.phase = space, Phase.TRAIL
        else:
            s.space = space
        if has(t.near[s.space], s.trail_end):
            s.space = s.trail_end = 0
            score(s, t)


@kernel
def score(s: Position, t: Table) -> None:
    """The mover gains Life, and a rival 1 Resource for each of its Trees of level 2 or more."""
    seat, shape = s.player, CARD_SHAPE[s.ritual]
    scored = scoring(s, t, seat, s.involved)
    for space in each(s.involved if changes(t, Number.TREE_SCORES) and shape != PEAK else 0):
        usual = has(s.trees[seat], space) or (s.level[space] == 1 and not t.solo)
        use(s, t, Number.TREE_SCORES, int(usual), seat, space, 0)
    size = s.level[lowest(s.involved)] if shape == PEAK else count(scored)
    life = use(s, t, Number.RITUAL_LIFE, ritual_life(t, shape, size), seat, s.ritual, size)
    s.life[seat] += life
    s.ritual_life[seat, shape] += life
    s.rituals[seat, s.ritual] += 1
    s.prayers[seat] += 1
    emit(s, Happening.SCORED, seat, s.ritual, life, 0)
    happen(s, t, Moment.RITUAL, seat, s.ritual, life, s.involved)
    for owner in range(s.players):
        for space in each(s.involved & ~scored & ~s.trees[seat] & s.trees[owner]):
            gain(s, owner, element_of(t, space), use(s, t, Number.TRIBUTE, 1, owner, space, 0))
    if s.origin == SECRET and not row_is_empty(s):
        s.phase = Phase.REPLACE
    else:
        if s.origin != SECRET:
            s.open[s.origin] = draw_ritual(s, NONE)
        after_replacing(s, t)


@kernel
def offer_replacements(s: Position) -> None:
    for place in range(OPEN_CARDS):
        if s.open[place] != NONE:
            allow(s, Act.TAKE + place)
    if s.deck > 0:
        allow(s, Act.TAKE + DECK)


@kernel
def replace(s: Position, t: Table, place: int) -> None:
    """Take a new secret card, from the deck or from the open row, which is then refilled."""
    seat = s.player
    if place == DECK:
        s.secret[seat] = draw_ritual(s, seat)
    else:
        s.secret[seat], s.known[seat] = s.open[place], 1
        s.open[place] = draw_ritual(s, NONE)
    after_replacing(s, t)


@kernel
def after_replacing(s: Position, t: Table) -> None:
    """A player's first Ritual earns a Blessing."""
    end_by_cards(s, t)
    if s.blessings_left > 0 and s.prayers[s.player] == 1 and not t.solo:
        s.phase = Phase.REWARD
    else:
        decay_trees(s, t)


@kernel
def take_reward(s: Position, t: Table, taken: bool) -> None:
    bless(s, 1 if taken else 0)
    decay_trees(s, t)


@kernel
def decay_trees(s: Position, t: Table) -> None:
    """A Peak decays fully, and the mover's Trees of a Trail or Star by one level."""
    seat = s.player
    own = s.involved & s.trees[seat]
    if t.solo:
        purge(s, t, s.involved & s.trees[EVIL])
    if changes(t, Number.DECAY):
        decay_in_house(s, t, own)
    elif CARD_SHAPE[s.ritual] == PEAK:
        s.peak, s.vacated = s.level[lowest(own)], own
        remove_tree(s, t, seat, lowest(own))
    else:
        for space in each(own):
            if decay(s, t, seat, space):
                s.vacated |= bit(space)
    s.involved = s.ritual = s.origin = 0
    s.stage, s.phase = Stage.RITUAL, Phase.CARRY_ON


@kernel
def decay_in_house(s: Position, t: Table, own: int) -> None:
    """House rules say how many levels each Tree loses. A Peak that stays gives no planting."""
    seat, is_peak = s.player, CARD_SHAPE[s.ritual] == PEAK
    for space in each(own):
        level = s.level[space]
        lost = use(s, t, Number.DECAY, level if is_peak else 1, seat, s.ritual, space)
        if lost >= level:
            s.vacated |= bit(space)
            s.peak = level * is_peak
            remove_tree(s, t, seat, space)
        for _ in range(lost if lost < level else 0):
            decay(s, t, seat, space)


@kernel
def plant_after_decay(s: Position, t: Table) -> None:
    """A Seed for each level of a Peak, on or around its space; or one on each vacated space."""
    if s.peak > 0:
        targets = s.vacated | (t.near[lowest(s.vacated)] & t.spaces)
        grant_planting(s, Planting.FREELY, targets, s.peak)
    elif s.vacated != 0:
        grant_planting(s, Planting.ONE_EACH, s.vacated, count(s.vacated))
    s.vacated = s.peak = 0
    s.stage = Stage.TREETOPS
