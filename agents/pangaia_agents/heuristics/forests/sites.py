"""What a space is worth as the site of a Seed."""

from __future__ import annotations

import numpy as np

from pangaia_agents.heuristics.forests.outlook import Outlook, lone_peak_life, look_ahead
from pangaia_agents.heuristics.forests.weights import Weights
from pangaia_sim.core.compiled.bits import bit, count, each, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import clear
from pangaia_sim.core.records import Array, field
from pangaia_sim.games.forests.features.clock import cards_left, is_last_turn
from pangaia_sim.games.forests.names import (
    CARD_FIRST,
    CARD_SECOND,
    CARD_SHAPE,
    EVIL,
    NONE,
    OPEN_CARDS,
    PEAK,
    SEATS,
    SECRET,
    SPACES,
    STAR,
    TRAIL,
    Achievement,
    Phase,
)
from pangaia_sim.games.forests.rules.board import (
    around,
    element_of,
    spaces_around,
    tile_spaces,
    trees_left,
)
from pangaia_sim.games.forests.rules.growth import contested, support
from pangaia_sim.games.forests.rules.patterns import card_at, ritual_life
from pangaia_sim.games.forests.rules.solo.corrupted_spirit import blighted
from pangaia_sim.games.forests.state import Position, Table

STEPS = 3  # The most Life that one more Tree is credited with adding to a card.


class Aims(Outlook):
    """Where one more Tree would help the mover."""

    by_element: Array = field(np.float32, 4)  # The worth of a Seed on each.
    worth: Array = field(np.float32, OPEN_CARDS + 2)  # Of each Life in `gains`.
    # The spaces that add at least 1 to `STEPS` Life to each place's card, then to the best card.
    gains: Array = field(np.int64, OPEN_CARDS + 2, 1 + STEPS)
    keys: int = field(np.int64)  # Its spaces on the elements of cards that it will fulfil.
    rival_keys: int = field(np.int64)  # The elements of open cards that rivals will fulfil.
    rival_needs: int = field(np.int64)  # Those of them on which rivals have only one space.
    lone_peaks: int = field(np.int64)  # Peaks of level 1, anyone's, which a neighbour would spoil.
    shade: int = field(np.int64)  # The cells beside any Tree, grown or about to be.
    lakes: int = field(np.int64)  # Those beside none of its Trees, if an Achievement counts them.
    blighted: int = field(np.int64)
    contested: int = field(np.int64)
    horizon: float = field(np.float32)  # How much a good place matters beyond the next turn.
    feeding: float = field(np.float32)  # The worth of a Tree beside a rival's Star, late on.
    first_late: float = field(np.float32)  # `late`, before a Ritual's rating moves it on.
    is_surveyed: int = field(np.int32)
    site: Array = field(np.float32, SPACES)  # Filled by `rate_sites`.


@inline_kernel
def note_gain(aims: Aims, place: int, spaces: int, life: int) -> None:
    """Record that a Tree on any of some spaces would make a card give so much Life.

    It goes under that one gain. In the end `survey` adds it to the lesser ones.
    """
    more = life - max(aims.life[place], 1)
    most = (life - max(aims.best, 1)) * (place != aims.taken)
    aims.gains[place, min(max(more, 0), STEPS)] |= spaces
    aims.gains[OPEN_CARDS + 1, min(max(most, 0), STEPS)] |= spaces


@inline_kernel
def extend_trails(t: Table, aims: Aims, place: int, start_lands: int, end_lands: int) -> int:
    """Note the spaces that would end a Trail. Return all that a Trail's start can reach."""
    starts, trees, found = aims.own & start_lands, aims.own | aims.rivals, 0
    for start in each(starts):
        beside, reached, size = t.near[start], bit(start), 1
        while beside != 0:
            reached |= beside
            note_gain(aims, place, beside & end_lands & ~aims.own, ritual_life(t, TRAIL, size + 1))
            layer = beside & trees
            if layer == 0:
                break
            size += layer & aims.scoring != 0
            beside = spaces_around(t, layer) & ~reached
        found |= reached
    return found


@inline_kernel
def find_gains(t: Table, aims: Aims, place: int, card: int) -> None:
    first, second = t.lands[CARD_FIRST[card]], t.lands[CARD_SECOND[card]]
    trees = aims.own | aims.rivals
    if CARD_SHAPE[card] == TRAIL:
        bridges = extend_trails(t, aims, place, first, second)
        bridges &= extend_trails(t, aims, place, second, first)
        bridges *= (aims.life[place] == 0) & (first != second)
        note_gain(aims, place, bridges, ritual_life(t, TRAIL, 3))
        return
    if CARD_SHAPE[card] == PEAK:
        lone = (first & ~aims.shade) * (t.min_peak_level == 1)
        note_gain(aims, place, lone, lone_peak_life(t))
        aims.lone_peaks |= lone & trees & ~aims.tall
        return
    for space in each(first):
        near = t.near[space]
        centred = has(aims.own, space)
        spaces = near & ~aims.own if centred else bit(space)
        size = 1 + centred + count(near & aims.scoring)
        note_gain(aims, place, spaces, ritual_life(t, STAR, size) * (size > 1))


@kernel
def take_aim(s: Position, t: Table, w: Weights, aims: Aims) -> None:
    look_ahead(s, t, w, aims)
    seat, own, late, last = s.player, aims.own, aims.late, aims.closing
    aims.horizon = (1 + w.site_late * late) * (1 - last)
    aims.keys = aims.rival_keys = aims.rival_needs = 0
    for place in range(OPEN_CARDS + 1):
        card, secret = card_at(s, seat, place), place == SECRET
        worth = w.gain + w.gain_first * (aims.life[place] == 0) + w.gain_late * late
        worth += w.gain_threatened * (aims.threat[place] > 0) + w.gain_taken * (place == aims.taken)
        worth += w.gain_outdone * late * (aims.life[place] < aims.best)
        worth += w.gain_doomed * ((cards_left(s, t) < s.players) & (aims.threat[place] > 0))
        bonus = w.gain_secret + w.gain_secret_late * late + w.gain_secret_last * last
        aims.worth[place] = worth + bonus if secret else worth * (1 - last)
        if card != NONE:
            first, second = t.lands[CARD_FIRST[card]], t.lands[CARD_SECOND[card]]
            aims.keys |= (own & (first | second)) * (aims.life[place] > 0)
            aims.rival_keys |= (first | second) * (aims.threat[place] > 0)
            sole = first * (count(aims.rivals & first) == 1)
            sole |= second * (count(aims.rivals & second) == 1)
            aims.rival_needs |= sole * (aims.threat[place] > 0)
    aims.contested, aims.first_late, aims.is_surveyed = contested(s, seat), late, 0


@kernel
def survey(s: Position, t: Table, w: Weights, aims: Aims) -> None:
    """Fill what only `tree_value` reads. It is most of the work, and often no Tree is valued."""
    seat, own, late, last = s.player, aims.own, aims.first_late, aims.closing
    aims.feeding = w.site_rival_star_late * late
    for element in range(4):
        held, sown = s.resources[seat, element], own & ~s.forest & t.lands[element] != 0
        value = w.site_new_element * (held + sown == 0) + w.site_stock * min(held, 3)
        value += w.site_first_tree * (own & t.lands[element] == 0)
        stake = aims.stake[Achievement.MOST_SUN_TREES + element]
        aims.by_element[element] = aims.horizon * value + w.site_most_element * stake
        aims.by_element[element] += w.site_most_trees * aims.stake[Achievement.MOST_TREES]
        aims.by_element[element] += w.site + w.site_last * last
    clear(aims.gains)
    aims.shade = s.beside_trees | around(t, (own | aims.rivals) & ~s.forest) if aims.peaks else 0
    aims.lone_peaks = 0
    for place in range(OPEN_CARDS + 1):
        card, secret = card_at(s, seat, place), place == SECRET
        if card != NONE:
            first, second = t.lands[CARD_FIRST[card]], t.lands[CARD_SECOND[card]]
            need = (
                w.site_needed
                + w.site_secret_late * late * secret
                + w.site_taken * (place == aims.taken)
            )
            need += w.site_peak * (CARD_SHAPE[card] == PEAK) + w.site_trail * (first != second)
            need *= aims.horizon
            aims.by_element[CARD_FIRST[card]] += need * (own & first == 0)
            aims.by_element[CARD_SECOND[card]] += need * ((own & second == 0) & (first != second))
            find_gains(t, aims, place, card)
    for place in range(OPEN_CARDS + 2):
        aims.gains[place, 2] |= aims.gains[place, 3]
        aims.gains[place, 1] |= aims.gains[place, 2]
    aims.worth[OPEN_CARDS + 1] = (w.gain_best * late + w.gain_only * (aims.best == 0)) * (1 - last)
    aims.blighted = blighted(s)[0] if t.solo else 0
    aims.lakes = t.lakes & ~around(t, own) if has(s.achievements, Achievement.MOST_LAKES) else 0
    aims.is_surveyed = 1


@inline_kernel
def gain_at(aims: Aims, place: int, space: int) -> int:
    gains = aims.gains
    return has(gains[place, 1], space) + has(gains[place, 2], space) + has(gains[place, 3], space)


@inline_kernel
def tree_value(s: Position, t: Table, w: Weights, aims: Aims, space: int) -> float:
    """The worth of a Tree of the mover's on a space next turn."""
    if not aims.is_surveyed:
        survey(s, t, w, aims)
    near, own, rivals = t.near[space], aims.own, aims.rivals
    value = w.site_own_tree * count(near & own & s.forest)
    value += w.site_own_seed * count(near & own & ~s.forest)
    value += w.site_rival_tree * count(near & rivals) + w.site_tall * count(
        near & rivals & aims.tall
    )
    value += w.site_room * count(near & t.spaces) + w.site_joined * (near & own != 0)
    value += w.site_star * (count(near & t.spaces) * has(aims.stars, space))
    value += w.site_star_arm * count(near & own & aims.stars)
    value += w.site_rival_star * count(near & aims.rival_stars)
    value += w.site_rival_peak * count(near & rivals & aims.lone_peaks)
    value += w.site_overshadowed * (has(aims.peaks, space) & (near & aims.tall != 0))
    value = aims.horizon * value + aims.by_element[element_of(t, space)]
    value += aims.feeding * count(near & aims.rival_stars)
    value += w.site_own_peak * count(near & own & aims.lone_peaks)
    value += w.site_exposed * (s.life[s.player] < 2) * (count(near & rivals) - count(near & own))
    value += w.site_key * has(aims.keys, space)
    for place in range(OPEN_CARDS + 2):
        value += aims.worth[place] * gain_at(aims, place, space)
    if s.achievements != 0:
        links = aims.stake[Achievement.MOST_CONNECTED_TREES] * min(count(near & own), 2)
        shores = aims.stake[Achievement.MOST_LAKES] * count(near & aims.lakes)
        value += w.site_most_connected * links + w.site_most_lakes * shores
    if t.solo:
        value += w.site_blight * count(near & aims.blighted)
        value += w.site_blight_star * (count(near & aims.blighted) * has(aims.stars, space))
        value += w.site_weak_tile * (s.energy[space // 3] == 1)
        value += w.site_corrupted_tile * count(s.trees[EVIL] & tile_spaces(space // 3))
    return value


@kernel
def dispute_value(s: Position, t: Table, w: Weights, aims: Aims, space: int, seeds: int) -> float:
    """The worth of one more Seed, after `seeds`, on a space with a rival's."""
    seat, strongest, rival = s.player, 0, 0
    for other in range(SEATS):
        claim = (8 * s.seeds[space, other] + support(s, t, other, space)) * (other != seat)
        rival, strongest = other if claim > strongest else rival, max(claim, strongest)
    ahead, backing = seeds + 1 - (strongest >> 3), support(s, t, seat, space) - (strongest & 7)
    if ahead > 1:
        return w.site_doubled
    backing += s.phase == Phase.SPIRIT
    price = 0 if ahead < 0 else ahead + (backing >= 0)  # What the rival would pay to grow.
    wins, blocks = (ahead > 0) | ((ahead == 0) & (backing > 0)), price > s.life[rival]
    share = w.dispute_share + w.dispute_share_won * wins + w.dispute_share_blocked * blocks
    value = w.dispute + share * tree_value(s, t, w, aims, space) + w.dispute_won * wins
    value += w.dispute_price * price + w.dispute_tied * (price > 0) + w.dispute_blocked * blocks
    value += w.dispute_key * (has(aims.rival_keys, space) * (price > 0))
    value += w.dispute_crowd * ((s.players - 2) * (price > 0)) + w.dispute_again * seeds
    harm = w.dispute_need * has(aims.rival_needs, space) + w.dispute_blocked_late * aims.late
    value += harm * (price > s.life[rival]) + w.dispute_poor * price / (1 + s.life[rival])
    value += w.dispute_next * ((price == 0) & (s.supply[seat] > 1))
    if is_last_turn(s, t) and rival < seat:  # Its final growth cannot be paid for.
        return value + w.dispute_final * (price > 0) + w.dispute_final_price * price
    value += w.dispute_last * aims.closing * price
    return value + w.dispute_late * aims.late * (price > 0)


@inline_kernel
def site_value(s: Position, t: Table, w: Weights, aims: Aims, space: int, seeds: int) -> float:
    """The worth of one more Seed on a space where the mover has `seeds`."""
    if has(s.forest, space):
        doomed = has(aims.rival_keys & aims.rivals & ~aims.tall, space)
        return w.site_under_tree + w.site_under_key * doomed + w.site_doubled * seeds
    if has(aims.contested, space):
        return dispute_value(s, t, w, aims, space, seeds)
    if seeds > 0:
        return w.site_doubled + w.site_doubled_late * aims.late * (seeds == 1)
    return tree_value(s, t, w, aims, space)


@kernel
def rate_sites(s: Position, t: Table, w: Weights, aims: Aims, spaces: int) -> None:
    for space in each(spaces):
        aims.site[space] = site_value(s, t, w, aims, space, s.seeds[space, s.player])


@kernel
def best_site(s: Position, t: Table, w: Weights, aims: Aims, spaces: int) -> float:
    """The worth of the best of some spaces for one more Seed; at least 0."""
    rate_sites(s, t, w, aims, spaces)
    best = 0.0
    for space in each(spaces):
        best = max(best, aims.site[space])
    return best


@kernel
def cost_of_moving(s: Position, t: Table, w: Weights, aims: Aims, space: int) -> float:
    """What the mover loses by taking one of its Seeds off a space."""
    value = site_value(s, t, w, aims, space, s.seeds[space, s.player] - 1)
    return max(value, 0.0) + max(w.move_seed, 0.01)


@kernel
def cost_of_a_seed(s: Position, t: Table, w: Weights, aims: Aims, movable: int) -> float:
    """What the cheapest Seed that the mover can plant would cost it."""
    if s.supply[s.player] > 0:
        return 0.0
    least = 1000.0
    for space in each(movable):
        least = min(least, cost_of_moving(s, t, w, aims, space))
    return least


@inline_kernel
def spare_seeds(s: Position, aims: Aims) -> int:
    """The mover's Seeds that are in its supply, or lie where they will not grow."""
    return s.supply[s.player] + count(s.seeded[s.player] & (s.forest | ~aims.own))


@inline_kernel
def spare_trees(s: Position, aims: Aims) -> int:
    """The mover's Trees in supply that no Seed is waiting for."""
    return max(trees_left(s, s.player) - count(aims.own & ~s.forest), 0)
