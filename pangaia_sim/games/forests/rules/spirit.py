"""Spirit Action: the choice of Plant, Rest and Pray, and the first two. Pray is in rituals.py."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, each
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import allow, allow_all
from pangaia_sim.core.hooks import use
from pangaia_sim.games.forests.hooks import Number
from pangaia_sim.games.forests.names import LAKE, SEATS, SEEDS, TILES, Act, Phase, Planting, Stage
from pangaia_sim.games.forests.rules.board import empty_slots, gain, plantable
from pangaia_sim.games.forests.rules.patterns import playable
from pangaia_sim.games.forests.rules.planting import grant_planting
from pangaia_sim.games.forests.state import Position, Table


@inline_kernel
def free_lakes(s: Position, t: Table) -> int:
    """The Lakes that no other Spirit is on."""
    taken = 0
    for seat in range(SEATS):
        taken |= s.spirits[seat]
    return t.lakes & ~(taken ^ s.spirits[s.player])


@kernel
def with_room(s: Position, t: Table, lakes: int) -> int:
    """Those of some Lakes that lie beside a space that may be planted."""
    room = plantable(s, t)
    for lake in each(lakes):
        if t.near[lake] & room == 0:
            lakes &= ~bit(lake)
    return lakes


@inline_kernel
def offer_lakes(s: Position, lakes: int) -> None:
    allow_all(s, Act.SPIRIT, (lakes >> LAKE) & (bit(TILES) - 1))


@inline_kernel
def offer_actions(s: Position, t: Table) -> None:
    lakes = free_lakes(s, t)
    # Any Lake will do where Trees take Seeds, and in solo, whose player may come just to heal.
    offer_lakes(s, lakes if t.plant_under_trees | t.solo else with_room(s, t, lakes))
    allow(s, Act.REST)
    allow_all(s, Act.RITUAL, playable(s, t, s.player))


@inline_kernel
def move_spirit(s: Position, t: Table, lake: int) -> None:
    """Plant: any number of Seeds, on one space beside the Lake."""
    s.spirits[s.player] = bit(lake)
    grant_planting(s, Planting.BY_SPIRIT, t.near[lake] & t.spaces, SEEDS)
    s.stage, s.phase = Stage.TREETOPS, Phase.PLANT


@inline_kernel
def rest(s: Position, t: Table) -> None:
    """Rest: leave the map, and gain a Resource for each empty slot."""
    seat = s.player
    element = use(s, t, Number.REST_ELEMENT, t.rest_element[seat], seat, 0, 0)
    gain(s, seat, element, use(s, t, Number.REST_GAIN, count(empty_slots(s, seat)), seat, 0, 0))
    s.spirits[seat] = 0
    s.stage, s.phase = Stage.TREETOPS, Phase.TREETOPS
