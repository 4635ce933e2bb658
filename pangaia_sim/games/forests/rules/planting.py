"""Planting, which is the same for the Spirit, slots, Rituals and Blessings."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit
from pangaia_sim.core.compiled.jit import inline_kernel
from pangaia_sim.core.compiled.memory import clear
from pangaia_sim.core.contract import allow_all
from pangaia_sim.core.hooks import ask, changes, happen, use
from pangaia_sim.games.forests.hooks import Moment, Number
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
    """A planting may stop at any time, but the Spirit must plant one Seed if it can."""
    targets = open_targets(s, t)
    allow_all(s, Act.PLANT, targets)
    must = (s.planting == Planting.BY_SPIRIT) & (s.to_plant == SEEDS) & (targets != 0)
    allow_all(s, Act.DONE, not must)


@inline_kernel
def choose_space(s: Position, space: int) -> None:
    s.space, s.phase = space, Phase.SOURCE


@inline_kernel
def offer_sources(s: Position) -> None:
    allow_all(s, Act.SEED, s.movable)
    allow_all(s, Act.SUPPLY, s.supply[s.player] > 0)


@inline_kernel
def plant_from_supply(s: Position, t: Table) -> None:
    s.supply[s.player] -= 1
    place_seed(s, t)


@inline_kernel
def plant_from_map(s: Position, t: Table, origin: int) -> None:
    """Moving Seeds. One that this planting has placed does not move again."""
    take_seeds(s, s.player, origin, 1)
    if s.seeds[origin, s.player] == s.placed[origin]:
        s.movable &= ~bit(origin)
    place_seed(s, t)


@inline_kernel
def place_seed(s: Position, t: Table) -> None:
    """Put a Seed on the chosen space."""
    space = s.space
    put_seeds(s, s.player, space, 1)
    s.placed[space] += 1
    s.to_plant -= 1
    if s.planting in (Planting.ONE_SPACE, Planting.BY_SPIRIT):
        s.targets = bit(space)
    elif s.planting == Planting.ONE_EACH:
        s.targets &= ~bit(space)
    if changes(t, Number.SPIRIT_SEEDS) and s.planting == Planting.BY_SPIRIT:
        most = ask(s, t, Number.SPIRIT_SEEDS, SEEDS, s.player, space, 0)
        if s.placed[space] >= most:
            use(s, t, Number.SPIRIT_SEEDS, SEEDS, s.player, space, 0)
            s.to_plant = 0
    happen(s, t, Moment.PLANTING, s.player, space, 0, 0)
    s.space, s.phase = 0, Phase.PLANT
    if not t.solo and open_targets(s, t) == 0:  # In solo the player may still want to heal.
        end_planting(s, t)


@inline_kernel
def end_planting(s: Position, t: Table) -> None:
    if s.ripe != 0 and not t.fresh_seeds_grow:
        # A Blessing planted before growth. A space left with only its Seeds cannot grow this turn.
        s.ripe &= ~(s.seeded[s.player] & ~s.movable)
    s.targets = s.movable = s.planting = s.to_plant = 0
    clear(s.placed)
    s.phase = Phase.CARRY_ON
