"""The Spirit Action: Plant, Rest or Pray."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, but_lowest, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.games.forests.names import SEATS, SEEDS, Phase, Planting
from pangaia_sim.games.forests.rules.board import plantable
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
    room, left = plantable(s, t), lakes
    while left != 0:
        lakes &= ~((t.near[lowest(left)] & room == 0) << lowest(left))
        left = but_lowest(left)
    return lakes


@inline_kernel
def move_spirit(s: Position, t: Table, lake: int) -> None:
    s.spirits[s.player] = bit(lake)
    grant_planting(s, Planting.BY_SPIRIT, t.near[lake] & t.spaces, SEEDS)
    s.phase = Phase.PLANT
