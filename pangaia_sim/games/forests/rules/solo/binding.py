"""Pray & Purge, and Binding Treetops: how a Ritual heals the Corrupted Spirit."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, each
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.compiled.memory import clear, local
from pangaia_sim.core.contract import allow, allow_all, emit
from pangaia_sim.games.forests.names import EVIL, NONE, Act, Ending, Happening, Phase
from pangaia_sim.games.forests.rules.board import empty_slots, take_seeds
from pangaia_sim.games.forests.rules.cards import bless
from pangaia_sim.games.forests.rules.decay import remove_tree
from pangaia_sim.games.forests.rules.ending import end_game
from pangaia_sim.games.forests.rules.patterns import Totals
from pangaia_sim.games.forests.rules.solo.corrupted_spirit import lift_treetop, move_seeds
from pangaia_sim.games.forests.rules.solo.geometry import closest, ranked
from pangaia_sim.games.forests.rules.treetops import affordable
from pangaia_sim.games.forests.state import Position, Table


@kernel
def purge(s: Position, t: Table, trees: int) -> None:
    """Decay the Corrupted Trees of a Ritual by one level."""
    for space in each(trees):
        if s.blight[space] > 0:
            s.loose += 1
            emit(s, Happening.DECAYED, EVIL, space, s.level[space] - 1, 0)
            lift_treetop(s, t, space)
        else:
            remove_tree(s, t, EVIL, space)
            s.fallen |= bit(space)


@kernel
def offer_binding(s: Position, t: Table) -> None:
    allow_all(s, Act.SLOT, affordable(s, t, 0) & empty_slots(s, EVIL))
    allow(s, Act.DONE)


@kernel
def decline(s: Position) -> None:
    """The Corrupted Treetops that are not bound go back to their supply."""
    s.loose, s.phase = 0, Phase.CARRY_ON


@kernel
def bind(s: Position, t: Table) -> None:
    """Put a Corrupted Treetop in the slot just paid for, and gain its Life in Blessings."""
    slot = bit(s.slot)
    s.treetops[EVIL] |= slot
    s.loose -= 1
    s.has_bound, s.binding, s.slot = 1, 0, 0
    bless(s, t.slot_life[slot])
    for lock in range(len(t.lock)):
        if t.lock[lock] & empty_slots(s, EVIL) == 0 and t.lock[lock] & slot != 0:
            s.phase = Phase.CLEANSE
            return
    after_binding(s)


@kernel
def cleanse(s: Position, space: int) -> None:
    """Take a Seed of Evil off the map, once all the slots that lock it are bound."""
    take_seeds(s, EVIL, space, 1)
    after_binding(s)


@kernel
def after_binding(s: Position) -> None:
    """The sixth bound Treetop wins the game."""
    s.phase = Phase.CARRY_ON
    if count(empty_slots(s, EVIL)) == 0:
        end_game(s, Ending.HEALED)


@kernel
def seed_the_fallen(s: Position, t: Table) -> None:
    """Move a Seed of Evil to each space where a Corrupted Tree fell: the nearest, stacks first."""
    moved = local(Totals).by_space
    clear(moved)
    while s.fallen != 0:
        target = closest(s, t, s.fallen)
        s.fallen &= ~bit(target)
        singles = stacks = 0
        for space in each(s.seeded[EVIL]):
            if s.seeds[space, EVIL] > moved[space]:
                singles |= bit(space)
                stacks |= (s.seeds[space, EVIL] > 1) << space
        origin = ranked(t, stacks if stacks != 0 else singles, target, NONE, 1)
        if origin != NONE:
            move_seeds(s, origin, target, 1)
            moved[target] += 1
