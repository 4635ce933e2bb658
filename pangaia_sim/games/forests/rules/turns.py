"""Each phase's legal actions, and the rule that each action sets off."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import allow, allow_all
from pangaia_sim.games.forests.names import DECK, EVIL, LAKE, Act, Phase, Planting, Stage
from pangaia_sim.games.forests.rules import (
    blessings,
    dealing,
    planting,
    rituals,
    rounds,
    spirit,
    treetops,
)
from pangaia_sim.games.forests.rules.board import empty_slots, gain, plantable
from pangaia_sim.games.forests.rules.growth import grow, growable
from pangaia_sim.games.forests.rules.patterns import anchors, playable, trail_ends, trail_steps
from pangaia_sim.games.forests.rules.solo import binding, healing
from pangaia_sim.games.forests.state import Position, Table


@inline_kernel
def offer_lakes(s: Position, lakes: int) -> None:
    allow_all(s, Act.SPIRIT, (lakes >> LAKE) & 0xFFFF)


@inline_kernel
def offer(s: Position, t: Table) -> None:
    phase, seat = s.phase, s.player
    if phase <= Phase.GROWING:
        allow_all(s, Act.GROW, growable(s, t, seat, s.ripe, s.life[seat]))
        allow(s, Act.DONE)
    elif phase == Phase.SPIRIT:
        lakes = spirit.free_lakes(s, t)
        # Any Lake will do where Trees take Seeds, and in solo, whose player may come just to heal.
        offer_lakes(s, lakes if t.plant_under_trees | t.solo else spirit.with_room(s, t, lakes))
        allow(s, Act.REST)
        allow_all(s, Act.RITUAL, playable(s, t, seat))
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
        allow_all(s, Act.KEEP, blessings.kinds_among(s.offered))
    elif phase == Phase.BLESSED_SEED:
        allow_all(s, Act.GROW, blessings.blessable_seeds(s))
    elif phase == Phase.OWNER:
        blessings.offer_owners(s)
    elif phase == Phase.BLESSED_SLOT:
        allow_all(s, Act.SLOT, treetops.growable_slots(s, t, blessings.DISCOUNT))
    elif phase == Phase.GAIN:
        allow_all(s, Act.GAIN, 0b1111)
    elif phase == Phase.BIND:
        allow_all(s, Act.SLOT, treetops.affordable(s, t, 0) & empty_slots(s, EVIL))
        allow(s, Act.DONE)
    elif phase == Phase.CLEANSE:
        allow_all(s, Act.SEED, s.seeded[EVIL])
    elif phase == Phase.START_LAKE:
        offer_lakes(s, spirit.with_room(s, t, spirit.free_lakes(s, t)))
    elif phase == Phase.START_SEED:
        allow_all(s, Act.PLANT, t.near[lowest(s.spirits[seat])] & plantable(s, t))
    elif phase == Phase.FINAL_GROWTH:
        allow_all(s, Act.GROW, growable(s, t, seat, s.ripe, 0))
        allow(s, Act.DONE)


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
            healing.offer_trades(s)


@inline_kernel
def spirit_action(s: Position, t: Table, action: int) -> None:
    seat = s.player
    s.stage = Stage.TREETOPS
    if action < Act.REST:
        spirit.move_spirit(s, t, LAKE + action - Act.SPIRIT)
    elif action == Act.REST:
        s.spirits[seat], s.phase = 0, Phase.TREETOPS
        gain(s, seat, t.rest_element[seat], count(empty_slots(s, seat)))
    else:
        rituals.pray(s, action - Act.RITUAL)


@inline_kernel
def step(s: Position, t: Table, action: int) -> None:
    phase = s.phase
    if action >= Act.PLAY:
        step_between_actions(s, t, action)
    elif phase <= Phase.GROWING:
        if action == Act.DONE:
            rounds.end_growth(s, t)
        else:
            grow(s, t, action - Act.GROW)
            s.phase = Phase.GROWING
    elif phase == Phase.SPIRIT:
        spirit_action(s, t, action)
    elif phase == Phase.PLANT:
        if action == Act.DONE:
            planting.end_planting(s, t)
        elif action >= Act.HEAL:
            healing.heal(s, action - Act.HEAL)
        else:
            s.space, s.phase = action - Act.PLANT, Phase.SOURCE
    elif phase == Phase.SOURCE:
        planting.place_seed(s, action)
        if not t.solo and planting.open_targets(s, t) == 0:
            planting.end_planting(s, t)
    elif phase == Phase.TREETOPS:
        if action == Act.DONE:
            rounds.end_turn(s, t)
        else:
            treetops.choose_slot(s, t, action - Act.SLOT, 0)
    else:
        step_rarer(s, t, action)
    while s.phase == Phase.CARRY_ON:
        rounds.carry_on(s, t)
    if not (t.blessings | t.solo):
        pass_idle_phases(s, t)


@inline_kernel
def pass_idle_phases(s: Position, t: Table) -> None:
    """Leave the phases in which `done` would be forced, which is quicker than offering it."""
    if s.phase == Phase.TREETOPS and treetops.growable_slots(s, t, 0) == 0:
        rounds.end_turn(s, t)
    if s.phase <= Phase.GROWING and s.ripe & ~s.forest == 0:
        rounds.end_growth(s, t)


@kernel
def step_between_actions(s: Position, t: Table, action: int) -> None:
    if action >= Act.TRADE:
        healing.trade(s, action - Act.TRADE)
    elif action >= Act.BUY:
        blessings.buy(s, action - Act.BUY)
    else:
        blessings.play(s, t, action - Act.PLAY)


@kernel
def step_rarer(s: Position, t: Table, action: int) -> None:
    phase = s.phase
    if phase == Phase.PAY:
        treetops.pay(s, action - Act.PAY)
        s.phase = Phase.CROWN
        if s.binding:
            binding.bind(s, t)
    elif phase == Phase.CROWN:
        treetops.crown(s, t, action - Act.TREE)
    elif phase in (Phase.ANCHOR, Phase.TRAIL_END, Phase.TRAIL):
        rituals.choose_tree(s, t, action - Act.TREE)
    elif phase == Phase.REPLACE:
        rituals.replace(s, t, action - Act.TAKE)
    elif phase == Phase.REWARD:
        rituals.take_reward(s, t, action != Act.DONE)
    elif phase == Phase.RETURN:
        treetops.return_treetops(s, bit(action - Act.SLOT))
    elif phase == Phase.KEEP:
        blessings.keep(s, action - Act.KEEP)
    elif phase == Phase.BLESSED_SEED:
        s.space, s.phase = action - Act.GROW, Phase.OWNER
    elif phase == Phase.OWNER:
        blessings.grow_blessed_seed(s, t, blessings.owner_at(s, action - Act.OWNER))
    elif phase == Phase.BLESSED_SLOT:
        treetops.choose_slot(s, t, action - Act.SLOT, blessings.DISCOUNT)
    elif phase == Phase.BLESSED_DECAY:
        blessings.decay_blessed_tree(s, t, action - Act.TREE)
    elif phase == Phase.GAIN:
        blessings.gain_element(s, action - Act.GAIN)
    elif phase == Phase.BIND and action == Act.DONE:
        s.loose, s.phase = 0, Phase.CARRY_ON
    elif phase == Phase.BIND:
        treetops.choose_slot(s, t, action - Act.SLOT, 0)
        s.binding = 1
    elif phase == Phase.CLEANSE:
        binding.cleanse(s, action - Act.SEED)
    elif phase == Phase.START_LAKE:
        s.spirits[s.player], s.phase = bit(LAKE + action - Act.SPIRIT), Phase.START_SEED
    elif phase == Phase.START_SEED:
        dealing.plant_first_seed(s, t, action - Act.PLANT)
    elif action == Act.DONE:
        rounds.begin_final_growth(s, s.player + 1)
    else:
        grow(s, t, action - Act.GROW)
