"""Buying and playing Gaia's Blessings."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import allow_all
from pangaia_sim.core.hooks import ask, use
from pangaia_sim.core.records import Array
from pangaia_sim.games.forests.hooks import Number
from pangaia_sim.games.forests.names import (
    BLESSING_KINDS,
    BLESSING_ROOM,
    PLAY_NEW,
    SEATS,
    Act,
    Blessing,
    Phase,
    Planting,
    Stage,
)
from pangaia_sim.games.forests.rules.board import can_add_tree, elements_held, gain, plantable
from pangaia_sim.games.forests.rules.cards import draw_blessings, put_back
from pangaia_sim.games.forests.rules.decay import remove_tree
from pangaia_sim.games.forests.rules.growth import grow_tree
from pangaia_sim.games.forests.rules.planting import grant_planting
from pangaia_sim.games.forests.rules.solo.corrupted_spirit import displace
from pangaia_sim.games.forests.rules.treetops import growable_slots
from pangaia_sim.games.forests.state import Position, Table

PRICE = 2  # In Resources of one element.
ON_OFFER = 3
DISCOUNT = 2  # Of Grow a Treetop.


@inline_kernel
def kinds_among(cards: Array) -> int:
    kinds = 0
    for kind in range(BLESSING_ROOM):
        kinds |= (cards[kind] > 0) << kind
    return kinds


@inline_kernel
def offer_kinds(s: Position, first: int, first_new: int, kinds: int) -> None:
    """Allow an action for each of some kinds. Those of house rules have theirs apart."""
    allow_all(s, first, kinds & (bit(BLESSING_KINDS) - 1))
    allow_all(s, first_new, kinds >> BLESSING_KINDS)


@kernel
def blessable_seeds(s: Position, t: Table) -> int:
    """The spaces on which Grow a Seed can grow someone's Seed."""
    spaces = 0
    for seat in range(SEATS):
        spaces |= s.seeded[seat] if can_add_tree(s, t, seat) else 0
    return spaces & ~s.forest


@inline_kernel
def owner_at(s: Position, steps: int) -> int:
    """The seat so many steps after the mover's. In solo, one step leads to the Corrupted Spirit."""
    return (s.player + steps) % max(s.players, 2)


@kernel
def offer_owners(s: Position, t: Table) -> None:
    for steps in range(max(s.players, 2)):
        owner = owner_at(s, steps)
        allow_all(s, Act.OWNER + steps, has(s.seeded[owner], s.space) and can_add_tree(s, t, owner))


@kernel
def with_target(s: Position, t: Table) -> int:
    """The kinds of Blessing that would have something to act on."""
    trees = s.trees[s.player]
    kinds = bit(Blessing.GAIN_ELEMENTS) | bit(Blessing.GAIN_LIFE) | -bit(BLESSING_KINDS)
    kinds |= (blessable_seeds(s, t) != 0) << Blessing.GROW_SEED
    kinds |= (growable_slots(s, t, DISCOUNT) != 0) << Blessing.GROW_TREETOP
    kinds |= (trees != 0) << Blessing.DECAY_TREE
    kinds |= (plantable(s, t) != 0) << Blessing.PLANT_SEEDS
    for element in range(4):
        kinds |= (trees & t.lands[element] != 0) << (Blessing.LORD_SUN + element)
    return kinds


@kernel
def offer_blessings(s: Position, t: Table) -> None:
    if s.hand_size[s.player] > 0:
        offer_kinds(s, Act.PLAY, PLAY_NEW, kinds_among(s.hand[s.player]) & with_target(s, t))
    if s.blessings_left > 0 and not t.solo:
        price = ask(s, t, Number.BLESSING_PRICE, PRICE, s.player, 0, 0)
        allow_all(s, Act.BUY, elements_held(s, s.player, price))


@kernel
def buy(s: Position, t: Table, element: int) -> None:
    """Pay two equal Resources, and draw three cards to keep one."""
    price = use(s, t, Number.BLESSING_PRICE, PRICE, s.player, 0, 0)
    draws = use(s, t, Number.BLESSING_DRAW, ON_OFFER, s.player, 0, 0)
    s.resources[s.player, element] -= price
    draw_blessings(s, s.offered, draws)
    s.phase = Phase.KEEP


@kernel
def keep(s: Position, kept: int) -> None:
    s.offered[kept] -= 1
    s.hand[s.player, kept] += 1
    s.hand_size[s.player] += 1
    for kind in range(BLESSING_ROOM):
        s.seen[s.player, kind] += s.offered[kind]
    s.blessings_left += put_back(s, s.offered)
    s.phase = Phase.CARRY_ON


@kernel
def play(s: Position, t: Table, kind: int) -> None:
    seat = s.player
    s.hand[seat, kind] -= 1
    s.hand_size[seat] -= 1
    s.played[seat, kind] += 1
    s.phase = Phase.CARRY_ON
    if kind == Blessing.GROW_SEED:
        s.phase = Phase.BLESSED_SEED
    elif kind == Blessing.GROW_TREETOP:
        s.phase = Phase.BLESSED_SLOT
    elif kind == Blessing.DECAY_TREE:
        s.phase = Phase.BLESSED_DECAY
    elif kind == Blessing.PLANT_SEEDS:
        grant_planting(s, Planting.ONE_SPACE, t.spaces, 2)
    elif kind == Blessing.GAIN_ELEMENTS:
        s.to_gain, s.phase = 2, Phase.GAIN
    elif kind == Blessing.GAIN_LIFE:
        s.life[seat] += 1
    elif kind < BLESSING_KINDS:
        element = kind - Blessing.LORD_SUN
        gain(s, seat, element, count(s.trees[seat] & t.lands[element]))


@kernel
def grow_blessed_seed(s: Position, t: Table, owner: int) -> None:
    """Grow a Seed: anyone's, whatever other Seeds are on its space."""
    grow_tree(s, t, owner, s.space)
    if s.stage == Stage.GROW:
        s.fresh |= bit(s.space)
    if t.solo:
        displace(s, t, bit(s.space))
    s.space, s.phase = 0, Phase.CARRY_ON


@kernel
def decay_blessed_tree(s: Position, t: Table, space: int) -> None:
    """Decay a Tree: fully, to plant up to 3 Seeds on and around its space."""
    remove_tree(s, t, s.player, space)
    grant_planting(s, Planting.FREELY, bit(space) | (t.near[space] & t.spaces), 3)
    s.phase = Phase.CARRY_ON


@kernel
def gain_element(s: Position, element: int) -> None:
    s.resources[s.player, element] += 1
    s.to_gain -= 1
    if s.to_gain == 0:
        s.phase = Phase.CARRY_ON
