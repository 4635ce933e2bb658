"""Rough odds, as a player reckons them: from the size and the average of each pile."""

from __future__ import annotations

import math

import numpy as np

from pangaia_agents.heuristics.sprout.weights import Weights
from pangaia_sim.core.compiled.bits import bit, bitset, count, has, highest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import clear, local
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.sprout.rules.cards import (
    ACE,
    MAX_VALUE,
    SUITS,
    VALUES,
    Suit,
    card_of,
    of_suit,
    suit_of,
    value_of,
)
from pangaia_sim.games.sprout.rules.challenges import goal_of
from pangaia_sim.games.sprout.state import (
    ROUNDS,
    Kind,
    Position,
    Role,
    Table,
    places_after,
    seat_after,
)

# The cards whose value has each binary digit.
ONES, TWOS, FOURS, EIGHTS = (
    bitset(card for card, value in VALUES.items() if value >> digit & 1) for digit in range(4)
)
NORMAL_SLOPE = 1.7  # With it the logistic curve is close to the normal distribution.
BETTER_OF_TWO = 4 / 3  # The larger of two evenly spread numbers, over their average.
MOST_SHARES = 3  # Into so many parts, at most, the party's Magic is split.
CARD_VARIANCE = 7.0  # Of the values in a resource deck.


class Force(Record):
    """What some players can still bring against each card of a challenge."""

    points: Array = field(np.float64, 2)  # Expected, if all their turns go to that card.
    variance: Array = field(np.float64, 2)
    unlucky: Array = field(np.float64, 2)  # The chance that no last ace or spare gamble fells it.
    draws: Array = field(np.int64, 2)
    magic_for: Array = field(np.float64, 2)  # The part of `magic` that can reach that card.
    magic: float = field(np.float64)  # Expected points.
    magic_variance: float = field(np.float64)
    gambles_fail: float = field(np.float64)  # If every Rascal's turn were one.
    magic_cards: int = field(np.int64)
    turns: int = field(np.int64)


@inline_kernel
def logistic(x: float) -> float:
    """Close to 1 / (1 + exp(-x)), but quicker, and the same on every machine."""
    grown = 1 + min(abs(x), 100.0) / 16
    for _ in range(4):
        grown *= grown
    return (grown if x > 0 else 1.0) / (1 + grown)


@inline_kernel
def chance_to_reach(margin: float, variance: float) -> float:
    return logistic(NORMAL_SLOPE * margin / math.sqrt(max(variance, 0.01)))


@inline_kernel
def worth(cards: int) -> int:
    """The sum of some cards' values."""
    low = count(cards & ONES) + 2 * count(cards & TWOS)
    return low + 4 * count(cards & FOURS) + 8 * count(cards & EIGHTS)


@inline_kernel
def average(cards: int) -> float:
    return worth(cards) / max(count(cards), 1)


@inline_kernel
def best(pile: int) -> int:
    return value_of(highest(pile | 1))


@inline_kernel
def share(cards: int, suit: int) -> float:
    return count(of_suit(cards, suit)) / max(count(cards), 1)


@inline_kernel
def last_ace_chance(piles: int, suit: int, draws: int) -> float:
    size = count(of_suit(piles, suit))
    return (has(piles, card_of(suit, ACE)) & (size <= draws)) / max(size, 1)


@inline_kernel
def all_fail(chance: float, tries: int) -> float:
    failing = 1.0
    for attempt in range(ROUNDS):
        failing *= 1 - chance * (attempt < tries)
    return failing


@inline_kernel
def reset(force: Force) -> None:
    clear(force)
    force.unlucky[0] = force.unlucky[1] = force.gambles_fail = 1


@inline_kernel
def add_draws(
    force: Force, target: int, suit: int,
    s: Position, t: Table, seat: int, piles: int, turns: int, magic: bool,
) -> int:  # fmt: skip
    """Add a player's round cards toward one card, and return how many they are."""
    role, pile = s.role[seat], of_suit(piles, suit)
    size, mean = count(pile), average(pile)
    draws = min(size, turns)
    shares_pile = magic & (suit == Suit.MAGIC) & (turns > 0)
    points = (draws - (shares_pile & (size <= turns))) * mean
    variance = draws * mean * mean / 3 * (size - draws) / max(size, 1)
    luck = last_ace_chance(piles, suit, turns + shares_pile)
    if (role == Role.WARRIOR) & (suit == Suit.STRENGTH) & (draws > 0):
        spades = of_suit(s.discards[seat], suit)
        points += points * (BETTER_OF_TWO - 1) * (size - draws) / size
        if size <= turns:
            points += max(best(spades) - mean / 2, 0.0)
            luck = 1.0 * has(pile | spades, ACE)
    elif (role == Role.SAGE) & (suit == Suit.MAGIC):
        points += draws * (best(pile) - mean) * max(size - draws - magic, 0) / max(size, 1)
        variance, luck = 0.0, 1.0 * (luck > 0)
    elif (role == Role.BOOK) & (suit != Suit.MIND):
        mind = of_suit(piles, Suit.MIND)
        answers = min(t.book_uses - s.answers[seat], turns, count(mind))
        spare, mind_mean = min(answers, turns - draws), average(mind)
        points += spare * mind_mean + (answers - spare) * max(mind_mean - mean, 0.0)
        variance += spare * mind_mean * mind_mean / 4
        luck = max(luck, last_ace_chance(piles, Suit.MIND, answers))
        draws += spare
    force.points[target] += points
    force.variance[target] += variance
    force.unlucky[target] *= 1 - luck
    force.draws[target] += draws
    return draws


@inline_kernel
def add_gambles(force: Force, clubs: float, piles: int, turns: int, draws: int) -> None:
    gambles = min(count(of_suit(piles, Suit.SPEED)), turns)
    force.gambles_fail *= all_fail(clubs, gambles)
    force.unlucky[0] *= all_fail(clubs, min(gambles, turns - draws))


@inline_kernel
def add_magic(force: Force, t: Table, role: int, piles: int, first: int, second: int) -> None:
    """Add a Magic card, which goes with one of so many round cards toward each target."""
    pile = of_suit(piles, Suit.MAGIC)
    if (pile == 0) | (first + second == 0):
        return
    points = best(pile) if role == Role.SAGE else average(pile)
    force.magic_variance += points * points / 3 * ((role != Role.SAGE) & (count(pile) > 1))
    if pile == bit(card_of(Suit.MAGIC, ACE)):
        points = MAX_VALUE * t.challenge_scale
    force.magic += points
    force.magic_for[0] += points * (first > 0)
    force.magic_for[1] += points * (second > 0)
    force.magic_cards += 1


@kernel
def add_player(
    force: Force, s: Position, t: Table, seat: int, piles: int, turns: int, magic: bool
) -> None:
    """Add a player who has so many turns left, and perhaps their Magic."""
    first = second = 0
    if has(s.standing, 0):
        first = add_draws(force, 0, suit_of(s.cards[0]), s, t, seat, piles, turns, magic)
    if has(s.standing, 1):
        second = add_draws(force, 1, suit_of(s.cards[1]), s, t, seat, piles, turns, magic)
    if (s.role[seat] == Role.RASCAL) & (s.kind != Kind.COMPLEX):
        add_gambles(force, share(s.resources[s.host], Suit.SPEED), piles, turns, first)
    if magic:
        add_magic(force, t, s.role[seat], piles, first, second)
    force.turns += min(first + second, turns)


@inline_kernel
def muster_others(force: Force, s: Position, t: Table) -> None:
    """Count all but the player whose turn it is."""
    reset(force)
    later_in_round = s.players - places_after(s, s.host, s.player)
    for places in range(1, s.players):
        seat = seat_after(s, s.player, places)
        turns = ROUNDS - s.bout + (places < later_in_round)
        add_player(force, s, t, seat, s.piles[seat], turns, not has(s.magic_used, seat))


@inline_kernel
def lacking(s: Position, t: Table, target: int) -> int:
    """The points that a challenge card still needs."""
    return (goal_of(s, t, target) - s.totals[target]) * has(s.standing, target)


@inline_kernel
def chance_to_fell(force: Force, w: Weights, target: int, need: float, magic: float) -> float:
    """With all the turns, and so many points of Magic."""
    margin = force.points[target] + magic * w.magic_trust - need + 0.5
    variance = force.variance[target] + force.magic_variance * (magic > 0)
    missed = chance_to_reach(-margin, variance + w.doubt * min(force.draws[target], 1))
    return 1 - min(missed * force.unlucky[target], force.gambles_fail)


@inline_kernel
def turns_to_fell(force: Force, target: int, need: float) -> float:
    return need * max(force.draws[target], 1) / max(force.points[target], 0.5)


@inline_kernel
def chance_to_fell_both(force: Force, w: Weights, first: int, second: int) -> float:
    """Share the Magic cards out, and then reckon in turns, as both cards draw on the same ones."""
    shares = min(force.magic_cards, MOST_SHARES)
    least, needed, for_first, for_second = math.inf, 0.0, 0.0, 0.0
    for part in range(shares + 1):
        here = min(force.magic * part / max(shares, 1), force.magic_for[0])
        there = min(force.magic - here, force.magic_for[1])
        one = turns_to_fell(force, 0, max(first - here * w.magic_trust, 0.0))
        other = turns_to_fell(force, 1, max(second - there * w.magic_trust, 0.0))
        effort = one + other + 3 * (max(one - force.draws[0], 0) + max(other - force.draws[1], 0))
        if effort < least:
            least, needed, for_first, for_second = effort, one + other, here, there
    draws = max(force.draws[0] + force.draws[1], 1)
    per_turn = (force.points[0] + force.points[1]) / draws
    variance = (force.variance[0] + force.variance[1]) * force.turns / draws + force.magic_variance
    margin = (force.turns - needed) * max(per_turn, 1.0)
    too_slow = chance_to_reach(-margin, variance + w.doubt) * force.unlucky[0] * force.unlucky[1]
    each = chance_to_fell(force, w, 0, 1.0 * first, for_first)
    each *= chance_to_fell(force, w, 1, 1.0 * second, for_second)
    return min(each, 1 - too_slow) * (1 - w.split_risk * too_slow - w.split_doubt / force.turns)


@inline_kernel
def chance_to_win(force: Force, w: Weights, first: int, second: int) -> float:
    """The chance to fell the challenge cards, given the points that they lack."""
    if (first > 0) & (second > 0):
        return chance_to_fell_both(force, w, first, second) if force.turns > 1 else 0.0
    target, need = int(second > 0), first + second
    return chance_to_fell(force, w, target, 1.0 * need, force.magic_for[target]) if need else 1.0


@kernel
def chance_against(s: Position, t: Table, w: Weights, party: Array, suit: int) -> float:
    """The chance that a party with these piles fells the next host's typical card of a suit."""
    force, deck = local(Force), s.resources[seat_after(s, s.host, 1)]
    reset(force)
    for seat in range(s.players):
        draws = add_draws(force, 0, suit, s, t, seat, party[seat], ROUNDS, True)
        if s.role[seat] == Role.RASCAL:
            add_gambles(force, 1 / SUITS, party[seat], ROUNDS, draws)
        add_magic(force, t, s.role[seat], party[seat], draws, 0)
    force.variance[0] += CARD_VARIANCE * t.challenge_scale**2
    return chance_to_fell(force, w, 0, w.caution * average(deck) * t.challenge_scale, force.magic)
