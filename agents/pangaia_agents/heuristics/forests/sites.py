"""What a space is worth as the site of a Seed."""

from __future__ import annotations

import numpy as np

from pangaia_agents.heuristics.forests.weights import Weights
from pangaia_sim.core.bits import but_lowest, count, has, lowest
from pangaia_sim.core.jit import inline_kernel, kernel
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.forests.board import element_of, tile_spaces
from pangaia_sim.games.forests.growth import contested
from pangaia_sim.games.forests.names import (
    CARD_FIRST,
    CARD_SECOND,
    CARD_SHAPE,
    EVIL,
    NONE,
    OPEN_CARDS,
    SECRET,
    STAR,
    Achievement,
)
from pangaia_sim.games.forests.patterns import card_at
from pangaia_sim.games.forests.solo.evil import blighted
from pangaia_sim.games.forests.state import Position, Table


class Aims(Record):
    """What the cards that the mover can see ask of it."""

    by_element: Array = field(np.float32, 4)  # The worth of a Seed on each.
    stars: int = field(np.int64)  # The spaces on which a Star can be centred.
    blighted: int = field(np.int64)
    contested: int = field(np.int64)


@kernel
def wanted_for(s: Position, t: Table, shape: int) -> int:
    """The spaces of the elements for which the mover has a card of a shape to play."""
    spaces = 0
    for place in range(OPEN_CARDS + 1):
        card = card_at(s, s.player, place)
        if card != NONE and CARD_SHAPE[card] == shape:
            spaces |= t.lands[CARD_FIRST[card]]
    return spaces


@kernel
def take_aim(s: Position, t: Table, w: Weights, aims: Aims) -> None:
    seat = s.player
    own = s.trees[seat] | (s.seeded[seat] & ~s.forest)
    for element in range(4):
        honoured = has(s.achievements, Achievement.MOST_SUN_TREES + element)
        lacking = s.resources[seat, element] == 0
        aims.by_element[element] = w.site_new_element * lacking + w.site_achievement * honoured
    for place in range(OPEN_CARDS + 1):
        card = card_at(s, seat, place)
        if card != NONE:
            first, second = CARD_FIRST[card], CARD_SECOND[card]
            worth = w.site_needed + w.site_secret * (place == SECRET)
            aims.by_element[first] += worth * (own & t.lands[first] == 0)
            aims.by_element[second] += worth * ((own & t.lands[second] == 0) & (first != second))
    aims.stars, aims.contested = wanted_for(s, t, STAR), contested(s, seat)
    aims.blighted = blighted(s)[0] if t.solo else 0


@inline_kernel
def site_value(s: Position, t: Table, w: Weights, aims: Aims, space: int, seeds: int) -> float:
    """The worth of one more Seed on a space where the mover has `seeds`."""
    seat, near = s.player, t.near[space]
    own, trees = count(near & s.trees[seat]), count(near & s.forest)
    value = w.site + aims.by_element[element_of(t, space)]
    value += w.site_own_tree * own + w.site_rival_tree * (trees - own)
    value += w.site_own_seed * count(near & s.seeded[seat] & ~s.forest)
    value += w.site_room * count(near & t.spaces & ~s.forest)
    value += w.site_star * (trees * has(aims.stars, space))
    value += w.site_star_arm * count(near & s.trees[seat] & aims.stars)
    if s.achievements != 0:
        links = has(s.achievements, Achievement.MOST_CONNECTED_TREES) * min(own, 1)
        shores = has(s.achievements, Achievement.MOST_LAKES) * count(near & t.lakes)
        value += w.site_achievement * (links + 0.3 * shores)
    if t.solo:
        value += w.site_blight * (count(near & aims.blighted) * (1 + has(aims.stars, space)))
        value += w.site_weak_tile * (s.energy[space // 3] == 1)
        value += w.site_corrupted_tile * count(s.trees[EVIL] & tile_spaces(space // 3))
    if has(s.forest, space):
        return w.site_under_tree + w.site_doubled * seeds + 0.1 * value
    if not has(aims.contested, space):
        return value if seeds == 0 else w.site_doubled
    rival = 0
    for other in range(4):
        rival = max(rival, 0 if other == seat else s.seeds[space, other])
    if seeds > rival:
        return w.site_doubled
    return value + w.site_contested + w.site_outbid * (seeds + 1 - rival)


@kernel
def rate_sites(s: Position, t: Table, w: Weights, aims: Aims, spaces: int, out: Array) -> None:
    while spaces != 0:
        space = lowest(spaces)
        spaces = but_lowest(spaces)
        out[space] = site_value(s, t, w, aims, space, s.seeds[space, s.player])


@kernel
def cost_of_moving(s: Position, t: Table, w: Weights, aims: Aims, space: int) -> float:
    """What the mover loses by taking one of its Seeds off a space."""
    return max(site_value(s, t, w, aims, space, s.seeds[space, s.player] - 1), 0) - w.move_seed


@kernel
def cost_of_a_seed(s: Position, t: Table, w: Weights, aims: Aims, movable: int) -> float:
    """What the cheapest Seed that the mover can plant would cost it."""
    least = 0.0 if s.supply[s.player] > 0 else 100.0
    while movable != 0 and least > 0:
        least = min(least, cost_of_moving(s, t, w, aims, lowest(movable)))
        movable = but_lowest(movable)
    return least
