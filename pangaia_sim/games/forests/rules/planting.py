"""Planting, which is the same for the Spirit, slots, Rituals and Blessings."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit
from pangaia_sim.core.compiled.jit import inline_kernel
from pangaia_sim.core.compiled.memory import clear
from pangaia_sim.core.contract import allow_all
from pangaia_sim.games.forests.names import SEEDS, Act, Phase, Planting
from pangaia_sim.games.forests.rules.board import plantable, put_seeds, take_seeds
from pangaia_sim.games.forests.state import Position, Table


@inline_kernel
def grant_planting(s: Position, kind: int, targets: int, seeds: int) -> None:
    """Let the mover plant, once any Treetops are back in their slots."""
    s.planting, s.targets, s.to_plant = kind, targets, seeds
    s.movable = s.seeded[s.player]


@inline_kernel
def open_targets(s: Position, t: Table) -> int:
    """Where the next Seed of this planting may go."""
    has_seed = (s.to_plant > 0) & ((s.supply[s.player] > 0) | (s.movable != 0))
    return s.targets & plantable(s, t) if has_seed else 0


@inline_kernel
def offer_planting(s: Position, t: Table) -> None:
    targets = open_targets(s, t)
    allow_all(s, Act.PLANT, targets)
    must = (s.planting == Planting.BY_SPIRIT) & (s.to_plant == SEEDS) & (targets != 0)
    allow_all(s, Act.DONE, not must)


@inline_kernel
def offer_sources(s: Position) -> None:
    allow_all(s, Act.SEED, s.movable)
    allow_all(s, Act.SUPPLY, s.supply[s.player] > 0)


@inline_kernel
def place_seed(s: Position, source: int) -> None:
    """Put a Seed on the chosen space. `source` is the action that names where it comes from."""
    seat, space = s.player, s.space
    if source == Act.SUPPLY:
        s.supply[seat] -= 1
    else:
        origin = source - Act.SEED
        take_seeds(s, seat, origin, 1)
        s.movable &= ~((s.seeds[origin, seat] == s.placed[origin]) << origin)
    put_seeds(s, seat, space, 1)
    s.placed[space] += 1
    s.to_plant -= 1
    if s.planting >= Planting.ONE_SPACE:
        s.targets = bit(space)
    elif s.planting == Planting.ONE_EACH:
        s.targets &= ~bit(space)
    s.space, s.phase = 0, Phase.PLANT


@inline_kernel
def end_planting(s: Position, t: Table) -> None:
    if s.ripe != 0 and not t.fresh_seeds_grow:
        # A Blessing planted before growth. A space left with only its Seeds cannot grow this turn.
        s.ripe &= ~(s.seeded[s.player] & ~s.movable)
    s.targets = s.movable = s.planting = s.to_plant = 0
    clear(s.placed)
    s.phase = Phase.CARRY_ON
