"""Phases of a Turn: each decision's legal actions, and the rule that each action sets off."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import allow, allow_all
from pangaia_sim.core.hooks import is_awaited, place_of
from pangaia_sim.games.forests.names import (
    ACT_OF,
    ALL_ELEMENTS,
    BLESSING_KINDS,
    DECK,
    EVIL,
    KEEP_NEW,
    LAKE,
    PLAY_NEW,
    Act,
    Phase,
    Planting,
)
from pangaia_sim.games.forests.rules import (
    blessings,
    dealing,
    growth,
    planting,
    rituals,
    rounds,
    spirit,
    treetops,
)
from pangaia_sim.games.forests.rules.board import empty_slots
from pangaia_sim.games.forests.rules.patterns import anchors, trail_ends, trail_steps
from pangaia_sim.games.forests.rules.solo import binding, healing
from pangaia_sim.games.forests.state import Position, Table


@inline_kernel
def offer(s: Position, t: Table) -> None:
    phase = s.phase
    if phase in (Phase.GROW, Phase.GROWING):
        growth.offer_growth(s, t, s.life[s.player])
    elif phase == Phase.SPIRIT:
        spirit.offer_actions(s, t)
    elif phase == Phase.PLANT:
        planting.offer_planting(s, t)
    elif phase == Phase.SOURCE:
        planting.offer_sources(s)
    elif phase == Phase.TREETOPS:
        allow_all(s, Act.SLOT, treetops.growable_slots(s, t, 0))
        allow(s, Act.DONE)
    elif phase == Phase.PAY:
        allow_all(s, Act.PAY, treetops.payments(s))
    else:
        offer_rarer(s, t)
    if t.blessings | t.solo:
        offer_between_actions(s, t)


@kernel
def offer_rarer(s: Position, t: Table) -> None:
    phase, seat = s.phase, s.player
    if phase in (Phase.CROWN, Phase.BLESSED_DECAY):
        allow_all(s, Act.TREE, s.trees[seat])
    elif phase == Phase.ANCHOR:
        allow_all(s, Act.TREE, anchors(s, t, seat, s.ritual))
    elif phase == Phase.TRAIL_END:
        allow_all(s, Act.TREE, trail_ends(s, t, seat, s.ritual, s.space))
    elif phase == Phase.TRAIL:
        allow_all(s, Act.TREE, trail_steps(s, t, s.space, s.trail_end))
    elif phase == Phase.REPLACE:
        rituals.offer_replacements(s)
    elif phase == Phase.REWARD:
        allow(s, Act.TAKE + DECK)
        allow(s, Act.DONE)
    elif phase == Phase.RETURN:
        allow_all(s, Act.SLOT, empty_slots(s, seat))
    elif phase == Phase.KEEP:
        blessings.offer_kinds(s, Act.KEEP, KEEP_NEW, blessings.kinds_among(s.offered))
    elif phase == Phase.BLESSED_SEED:
        allow_all(s, Act.GROW, blessings.blessable_seeds(s, t))
    elif phase == Phase.OWNER:
        blessings.offer_owners(s, t)
    elif phase == Phase.BLESSED_SLOT:
        allow_all(s, Act.SLOT, treetops.growable_slots(s, t, blessings.DISCOUNT))
    elif phase == Phase.GAIN:
        allow_all(s, Act.GAIN, ALL_ELEMENTS)
    elif phase == Phase.BIND:
        binding.offer_binding(s, t)
    elif phase == Phase.CLEANSE:
        allow_all(s, Act.SEED, s.seeded[EVIL])
    elif phase == Phase.START_LAKE:
        dealing.offer_first_lakes(s, t)
    elif phase == Phase.START_SEED:
        dealing.offer_first_spaces(s, t)
    elif phase == Phase.FINAL_GROWTH:
        growth.offer_growth(s, t, 0)  # No Life may be spent in it.


@kernel
def offer_between_actions(s: Position, t: Table) -> None:
    """Blessings, and in solo trading and healing."""
    phase = s.phase
    idle = phase in (Phase.GROW, Phase.SPIRIT, Phase.TREETOPS)
    if idle or (phase == Phase.BIND and (t.blessings_before_binding or s.has_bound)):
        blessings.offer_blessings(s, t)
    if t.solo:
        at_lake = phase == Phase.PLANT and s.planting == Planting.BY_SPIRIT
        if at_lake:
            healing.offer_healing(s, t)
        if idle or at_lake or phase in (Phase.GROWING, Phase.BIND):
            healing.offer_trades(s, t)


@inline_kernel
def step(s: Position, t: Table, action: int) -> None:
    # Asking for the phase first saves a playout 3% of its instructions.
    phase = s.phase
    if phase in (Phase.GROW, Phase.GROWING) and ACT_OF[action] == Act.GROW:
        growth.grow(s, t, action - Act.GROW)
        s.phase = Phase.GROWING
    elif phase in (Phase.GROW, Phase.GROWING) and action == Act.DONE:
        rounds.end_growth(s, t)
    elif phase == Phase.SPIRIT and ACT_OF[action] == Act.SPIRIT:
        spirit.move_spirit(s, t, LAKE + action - Act.SPIRIT)
    elif phase == Phase.SPIRIT and action == Act.REST:
        spirit.rest(s, t)
    elif phase == Phase.PLANT and ACT_OF[action] == Act.PLANT:
        planting.choose_space(s, action - Act.PLANT)
    elif phase == Phase.PLANT and action == Act.DONE:
        planting.end_planting(s, t)
    elif phase == Phase.SOURCE and action == Act.SUPPLY:
        planting.plant_from_supply(s, t)
    elif phase == Phase.SOURCE:
        planting.plant_from_map(s, t, action - Act.SEED)
    elif phase == Phase.TREETOPS and action == Act.DONE:
        rounds.end_turn(s, t)
    elif phase == Phase.TREETOPS and ACT_OF[action] == Act.SLOT:
        treetops.choose_slot(s, t, action - Act.SLOT, 0)
    else:
        step_rarer(s, t, action)
    while s.phase == Phase.CARRY_ON:
        rounds.carry_on(s, t)
    if not (t.blessings | t.solo):
        pass_idle_phases(s, t)


@kernel
def step_rarer(s: Position, t: Table, action: int) -> None:
    act, phase = ACT_OF[action], s.phase
    which = action - act  # The space, tile, slot, card or element that the action names.
    if act == Act.RITUAL:
        rituals.pray(s, which)
    elif act == Act.TREE:
        choose_tree(s, t, which)
    elif act == Act.SLOT:
        choose_slot(s, t, which)
    elif act == Act.PAY:
        treetops.pay(s, which)
        if s.binding:
            binding.bind(s, t)
    elif phase == Phase.REPLACE:
        rituals.replace(s, t, which)
    elif phase == Phase.REWARD:
        rituals.take_reward(s, t, act == Act.TAKE)

    # Gaia's Blessings.
    elif action >= PLAY_NEW:
        blessings.play(s, t, BLESSING_KINDS + action - PLAY_NEW)
    elif action >= KEEP_NEW:
        blessings.keep(s, BLESSING_KINDS + action - KEEP_NEW)
    elif act == Act.BUY:
        blessings.buy(s, t, which)
    elif act == Act.KEEP:
        blessings.keep(s, which)
    elif act == Act.PLAY:
        blessings.play(s, t, which)
    elif phase == Phase.BLESSED_SEED:
        s.space, s.phase = which, Phase.OWNER
    elif act == Act.OWNER:
        blessings.grow_blessed_seed(s, t, blessings.owner_at(s, which))
    elif act == Act.GAIN:
        blessings.gain_element(s, which)

    # Solo.
    elif act == Act.TRADE:
        healing.trade(s, t, which)
    elif act == Act.HEAL:
        healing.heal(s, t, which)
    elif phase == Phase.BIND and act == Act.DONE:
        binding.decline(s)
    elif phase == Phase.CLEANSE:
        binding.cleanse(s, which)

    # Before the first round, and after the last.
    elif phase == Phase.START_LAKE:
        dealing.place_spirit(s, LAKE + which)
    elif phase == Phase.START_SEED:
        dealing.plant_first_seed(s, t, which)
    elif act == Act.GROW:
        growth.grow(s, t, which)
    else:
        rounds.begin_final_growth(s, t, place_of(s, t, s.player) + 1)


@inline_kernel
def choose_tree(s: Position, t: Table, space: int) -> None:
    if s.phase == Phase.CROWN:
        treetops.crown(s, t, space)
    elif s.phase == Phase.BLESSED_DECAY:
        blessings.decay_blessed_tree(s, t, space)
    else:
        rituals.choose_tree(s, t, space)


@inline_kernel
def choose_slot(s: Position, t: Table, slot: int) -> None:
    if s.phase == Phase.RETURN:
        treetops.return_treetops(s, bit(slot))
    elif s.phase == Phase.BLESSED_SLOT:
        treetops.choose_slot(s, t, slot, blessings.DISCOUNT)
    else:
        s.binding = 1
        treetops.choose_slot(s, t, slot, 0)


@inline_kernel
def pass_idle_phases(s: Position, t: Table) -> None:
    """Leave the phases in which `done` would be forced, which is quicker than offering it."""
    if s.phase == Phase.TREETOPS and not is_awaited(s, t) and not treetops.growable_slots(s, t, 0):
        rounds.end_turn(s, t)
    if s.phase in (Phase.GROW, Phase.GROWING) and s.ripe & ~s.forest == 0 and not is_awaited(s, t):
        rounds.end_growth(s, t)
