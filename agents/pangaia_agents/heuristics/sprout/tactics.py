"""Ratings within a challenge: the chance to win it, less the worth of the cards that it uses up."""

from __future__ import annotations

import numpy as np

from pangaia_agents.heuristics.sprout.odds import (
    Force,
    add_player,
    average,
    best,
    chance_to_win,
    lacking,
    logistic,
    muster_others,
    share,
    turns_to_fell,
)
from pangaia_agents.heuristics.sprout.weights import Weights
from pangaia_sim.core.compiled.bits import bit, count, each, has, highest, lowest, nth
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import copy_bytes, local
from pangaia_sim.core.engine import is_legal
from pangaia_sim.core.records import Array, field
from pangaia_sim.games.sprout.rules.cards import (
    ACE,
    KING,
    MAX_VALUE,
    SUITS,
    Suit,
    card_of,
    of_suit,
    rank_of,
    suit_of,
    value_of,
)
from pangaia_sim.games.sprout.rules.challenges import challenge_suits, targets
from pangaia_sim.games.sprout.state import (
    ROUNDS,
    Action,
    Phase,
    Position,
    Role,
    Table,
    places_after,
)

SHARPNESS = 25.0  # The rating of a won challenge.
PERCENT = 0.01
WASTE = 5.0  # Against Magic toward a fallen card, or declining a free redraw.
FORCE_SIZE = Force.dtype.itemsize
# What becomes of the player's Magic in a line of play.
SPENT, SAVED, OPEN = range(3)


class Turn(Force):
    """The force of the other players, and how the player whose turn it is stands."""

    needs: Array = field(np.int64, 2)  # By target.
    piles: int = field(np.int64)
    stake: float = field(np.float64)  # The worth of winning.
    premium: float = field(np.float64)  # The added cost of a point of Magic.
    thrift: float = field(np.float64)  # Turns a cost into its share of a challenge.


@inline_kernel
def size_up(turn: Turn, s: Position, t: Table, w: Weights) -> None:
    muster_others(turn, s, t)
    turn.needs[0], turn.needs[1], turn.piles = lacking(s, t, 0), lacking(s, t, 1), s.piles[s.player]
    turn.premium = w.sage_pip_cost * (s.role[s.player] == Role.SAGE)
    achieved, suits = s.achieved[s.player], challenge_suits(s)
    turn.stake = 1 + w.new_suit * count(suits & ~achieved)
    turn.thrift = PERCENT * w.last_life if count(suits | achieved) == SUITS else PERCENT
    if s.round == t.challenges:
        turn.thrift = PERCENT / 100


@kernel
def prospect(
    turn: Turn, s: Position, t: Table, w: Weights, piles: int, first: int, second: int, magic: int
) -> float:
    """The worth of ending this turn with these piles, and with the cards lacking so much."""
    if first + second == 0:
        return turn.stake
    force = local(Turn)
    copy_bytes(force, turn, FORCE_SIZE)
    can_use = (magic != SPENT) & (not has(s.magic_used, s.player))
    add_player(force, s, t, s.player, piles, ROUNDS - s.bout, can_use)
    needed = turns_to_fell(force, 0, 1.0 * first) + turns_to_fell(force, 1, 1.0 * second)
    turns = s.players - 1 - places_after(s, s.host, s.player)
    rounds = 0.0
    for _ in range(ROUNDS - s.bout):
        rounds += logistic(2 * (needed - turns)) if turns else 1.0
        turns += s.players
    return turn.stake * chance_to_win(force, w, first, second) - turn.thrift * w.round_cost * rounds


@inline_kernel
def cost_of(turn: Turn, w: Weights, card: int, piles: int) -> float:
    """What later challenges lose by a card's leaving its pile, which `piles` no longer has."""
    scarce = w.scarce_cost + w.ace_cost * (rank_of(card) == ACE)
    size = count(of_suit(piles, suit_of(card))) + 1
    pip = w.pip_cost + turn.premium * (suit_of(card) == Suit.MAGIC)
    return turn.thrift * (pip * value_of(card) + scarce / size)


@inline_kernel
def need_after(need: int, card: int, piles: int) -> int:
    last_ace = (rank_of(card) == ACE) & (of_suit(piles, suit_of(card)) == 0)
    return 0 if last_ace else max(need - value_of(card), 0)


@inline_kernel
def leaving(
    turn: Turn, s: Position, t: Table, w: Weights, piles: int, target: int, need: int, magic: int
) -> float:
    """`prospect`, when one target lacks `need` and the other is unchanged."""
    first, second = (turn.needs[0], need) if target else (need, turn.needs[1])
    return prospect(turn, s, t, w, piles, first, second, magic)


@inline_kernel
def magic_cost(turn: Turn, s: Position, w: Weights) -> float:
    return turn.thrift * w.magic_cost + PERCENT * w.early_magic * (ROUNDS - s.bout)


@kernel
def conjuring(
    turn: Turn, s: Position, t: Table, w: Weights, piles: int, target: int, need: int
) -> float:
    """A quick look ahead at Magic, with one card for those that are enough and one for the rest."""
    pile = of_suit(piles, Suit.MAGIC)
    enough = pile & -bit(card_of(Suit.MAGIC, need)) if need <= MAX_VALUE else 0
    if pile == bit(card_of(Suit.MAGIC, ACE)):
        enough = pile
    chance, rest = count(enough) / count(pile), pile ^ enough
    value, typical = int(average(rest) + 0.5), nth(pile, count(pile) // 2)
    if s.role[s.player] == Role.SAGE:
        chance, value = 1.0 * (enough != 0), best(pile)
        typical = lowest(enough) if enough != 0 else highest(pile)
    piles ^= bit(typical)
    total = -cost_of(turn, w, typical, piles) - magic_cost(turn, s, w)
    if chance > 0:
        total += chance * leaving(turn, s, t, w, piles, target, 0, SPENT)
    if chance < 1:
        total += (1 - chance) * leaving(turn, s, t, w, piles, target, need - value, SPENT)
    return total


@kernel
def playing(
    turn: Turn, s: Position, t: Table, w: Weights, card: int, target: int, magic: int
) -> float:
    """The worth of playing one card toward a target."""
    piles = turn.piles & ~bit(card)
    need = need_after(turn.needs[target], card, piles)
    value = leaving(turn, s, t, w, piles, target, need, magic)
    has_magic = (of_suit(piles, Suit.MAGIC) != 0) & (not has(s.magic_used, s.player))
    if (magic == OPEN) & has_magic & (need > 0):
        value = max(value, conjuring(turn, s, t, w, piles, target, need))
    return value - cost_of(turn, w, card, piles)


@kernel
def drawing(
    turn: Turn, s: Position, t: Table, w: Weights, suit: int, target: int, magic: int
) -> float:
    """The worth of drawing from a pile that is not empty. A Warrior keeps the better of two."""
    pile = of_suit(turn.piles, suit)
    size = count(pile)
    redraws = (s.role[s.player] == Role.WARRIOR) & (suit == Suit.STRENGTH) & (size > 1)
    total = 0.0
    for lower, card in enumerate(each(pile)):
        times = 2 * lower / (size - 1) if redraws else 1.0
        total += times * playing(turn, s, t, w, card, target, magic)
    return total / size


@inline_kernel
def rate_choices(
    turn: Turn, s: Position, t: Table, w: Weights,
    cards: int, target: int, magic: int, ratings: Array, first: int, cost: float,
) -> None:  # fmt: skip
    """Rate a run of actions that each name a card."""
    for card in each(cards):
        value = playing(turn, s, t, w, card, target, magic) - cost
        ratings[first + rank_of(card) - ACE] = SHARPNESS * value


@inline_kernel
def gambling(turn: Turn, s: Position, t: Table, w: Weights) -> float:
    card = lowest(of_suit(turn.piles, Suit.SPEED))
    piles = turn.piles ^ bit(card)
    club = share(s.resources[s.host], Suit.SPEED)
    missed = prospect(turn, s, t, w, piles, turn.needs[0], 0, SAVED)
    cost = cost_of(turn, w, card_of(Suit.SPEED, 4), piles) + turn.thrift * w.gamble_cost
    return club * turn.stake + (1 - club) * missed - cost


@inline_kernel
def rate_round_cards(turn: Turn, s: Position, t: Table, w: Weights, ratings: Array) -> None:
    for target in range(targets(s)):
        suit = suit_of(s.cards[target])
        if is_legal(s, Action.DRAW + target):
            ratings[Action.DRAW + target] = SHARPNESS * drawing(turn, s, t, w, suit, target, OPEN)
        elif suit == Suit.MAGIC:
            pile, first = of_suit(turn.piles, suit), Action.CHOOSE + KING * target
            rate_choices(turn, s, t, w, pile, target, OPEN, ratings, first, 0.0)
        if is_legal(s, Action.ANSWER + target):
            value = drawing(turn, s, t, w, Suit.MIND, target, OPEN) - turn.thrift * w.answer_cost
            ratings[Action.ANSWER + target] = SHARPNESS * value
    if is_legal(s, Action.GAMBLE):
        ratings[Action.GAMBLE] = SHARPNESS * gambling(turn, s, t, w)
    if is_legal(s, Action.SKIP):
        ratings[Action.SKIP] = SHARPNESS * standing(turn, s, t, w)
    ratings[Action.GIVE_UP] = SHARPNESS * turn.thrift * w.give_up


@inline_kernel
def standing(turn: Turn, s: Position, t: Table, w: Weights) -> float:
    return prospect(turn, s, t, w, turn.piles, turn.needs[0], turn.needs[1], SAVED)


@kernel
def rate_magic(turn: Turn, s: Position, t: Table, w: Weights, paid: float, ratings: Array) -> None:
    """`paid` is the cost of a round card that both standing and Magic would still play."""
    ratings[Action.STAND] = SHARPNESS * (standing(turn, s, t, w) - paid)
    cost = paid + magic_cost(turn, s, w) + (turn.needs[s.target] == 0)
    if is_legal(s, Action.MAGIC):
        value = drawing(turn, s, t, w, Suit.MAGIC, s.target, SPENT) - cost
        ratings[Action.MAGIC] = SHARPNESS * value
    elif s.phase == Phase.MAGIC:
        pile = of_suit(turn.piles, Suit.MAGIC)
        rate_choices(turn, s, t, w, pile, s.target, SPENT, ratings, Action.CHOOSE_MAGIC, cost)


@inline_kernel
def rate_control(turn: Turn, s: Position, t: Table, w: Weights, ratings: Array) -> None:
    if is_legal(s, Action.REDRAW):  # It is free, and the old card may still be kept.
        ratings[Action.REDRAW], ratings[Action.STAND], ratings[Action.MAGIC] = WASTE, 0, 0
        return
    card, spades = s.held[0], of_suit(s.discards[s.player], Suit.STRENGTH)
    rate_choices(turn, s, t, w, spades, s.target, OPEN, ratings, Action.RECALL, 0.0)
    turn.needs[s.target] = need_after(turn.needs[s.target], card, turn.piles)
    rate_magic(turn, s, t, w, cost_of(turn, w, card, turn.piles), ratings)


@kernel
def rate_turn(s: Position, t: Table, w: Weights, ratings: Array) -> None:
    if s.phase == Phase.MAGIC and not has(s.standing, s.target):
        for action in range(Action.CHOOSE_MAGIC, Action.CHOOSE_MAGIC + KING):
            ratings[action] = -WASTE
        ratings[Action.STAND], ratings[Action.MAGIC] = 0, -WASTE
        return
    turn = local(Turn)
    size_up(turn, s, t, w)
    if s.phase == Phase.TURN:
        rate_round_cards(turn, s, t, w, ratings)
    elif s.phase == Phase.MAGIC:
        rate_magic(turn, s, t, w, 0.0, ratings)
    elif s.phase == Phase.CONTROL:
        rate_control(turn, s, t, w, ratings)
    else:
        turn.piles |= bit(s.held[0]) | bit(s.held[1])
        for kept in range(2):
            value = playing(turn, s, t, w, s.held[kept], s.target, OPEN)
            ratings[Action.KEEP + kept] = SHARPNESS * value
