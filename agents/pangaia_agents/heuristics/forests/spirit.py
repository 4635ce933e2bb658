"""What the Spirit gains by Plant and by Rest, and in solo by healing."""

from __future__ import annotations

from pangaia_agents.heuristics.forests import sites, treetops
from pangaia_agents.heuristics.forests.sites import Aims
from pangaia_agents.heuristics.forests.weights import Weights
from pangaia_sim.core.compiled.bits import count, each
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.records import Array
from pangaia_sim.games.forests.features.clock import is_last_turn
from pangaia_sim.games.forests.names import HERO, LAKE, Act
from pangaia_sim.games.forests.rules.board import (
    elements_held,
    empty_slots,
    plantable,
    tile_spaces,
    trees_left,
)
from pangaia_sim.games.forests.rules.solo.corrupted_spirit import markers
from pangaia_sim.games.forests.rules.solo.healing import can_heal
from pangaia_sim.games.forests.state import Position, Table

HOARD = 8  # Resources of one element, beyond which resting only stalls the game.


@kernel
def healing_value(s: Position, w: Weights, tile: int) -> float:
    value = w.heal + w.heal_danger * markers(s) + w.heal_wealth * min(s.life[HERO], 12)
    value += w.heal_weak * (s.energy[tile] == 1) + w.heal_marker * (s.energy[tile] == 0)
    value += w.heal_trees * count(s.trees[HERO] & tile_spaces(tile))
    return value + w.heal_strong * max(s.energy[tile] - 2, 0)


@kernel
def best_cure(s: Position, t: Table, w: Weights, lake: int) -> float:
    cure = 0.0
    for tile in range(t.tiles):
        if can_heal(s, t, lake, tile):
            cure = max(cure, healing_value(s, w, tile))
    return cure


@kernel
def rate_lakes(s: Position, t: Table, w: Weights, aims: Aims, lakes: int, ratings: Array) -> None:
    seat, room = s.player, plantable(s, t) & ~s.forest
    sites.rate_sites(s, t, w, aims, room)
    cost = sites.cost_of_a_seed(s, t, w, aims, s.seeded[seat])
    base = w.plant_no_trees * (trees_left(s, seat) == 0)
    base += w.plant_last_turn * is_last_turn(s, t) - w.plant_site * cost
    means, seeds = count(elements_held(s, seat, 1)), max(s.supply[seat] - 1, 0)
    if s.trees[seat] != 0:
        base += treetops.plan_value(s, t, w, aims.late, s.treetops[seat], means, seeds)
    for tile in each(lakes):
        near = t.near[LAKE + tile]
        best = w.site_under_tree
        for space in each(near & room):
            best = max(best, aims.site[space])
        value = base + w.plant_site * best
        value += w.plant_guard * count(near & room & s.seeded[seat])
        if t.solo and s.round > 0:
            value += best_cure(s, t, w, LAKE + tile)
        ratings[Act.SPIRIT + tile] = value


@kernel
def rest_value(s: Position, t: Table, w: Weights, late: float) -> float:
    seat = s.player
    held, gained = s.resources[seat, t.rest_element[seat]], count(empty_slots(s, seat))
    value = w.rest + w.rest_resource * min(gained, max(3 - held, 0))
    value += w.rest_hoard * max(held - HOARD, 0)
    value += w.rest_new_element * ((held == 0) & (gained > 0))
    value += w.rest_blessings * (gained * ((s.blessings_left > 0) | (t.solo != 0)))
    means = count(elements_held(s, seat, 1)) + ((held == 0) & (gained > 0))
    value += w.rest_means * means + w.rest_supply * (1 - late) * s.supply[seat]
    value += treetops.plan_value(s, t, w, late, s.treetops[seat], means, s.supply[seat])
    return (
        value
        + w.rest_late * late
        + w.rest_unearned * late * ((held == 0) * min(gained, 1) * t.slot_life[s.treetops[seat]])
    )
