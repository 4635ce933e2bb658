"""What the party can still draw toward a challenge, and what evolving would risk."""

from __future__ import annotations

from math import comb

import numpy as np

from pangaia_sim.core.compiled.bits import bit, count, each, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import clear
from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.features import clip
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.sprout.rules.cards import (
    ACE,
    MAX_STAT,
    MAX_VALUE,
    SUITS,
    Suit,
    card_of,
    of_suit,
    suit_of,
    value_of,
)
from pangaia_sim.games.sprout.rules.challenges import goal_of
from pangaia_sim.games.sprout.state import ROUNDS, Phase, Position, Role, Table, places_after

# CHANCE_OF_AT_LEAST[n, k]: that of n penalties, each of any suit alike, k or more hit one suit.
_EXACTLY = np.array([[comb(n, k) * 3.0 ** (n - k) / 4**n for k in range(6)] for n in range(5)])
CHANCE_OF_AT_LEAST = _EXACTLY[:, ::-1].cumsum(axis=1)[:, ::-1].copy()


class Forces(Record):
    worth: Array = field(np.float64, MAX_SEATS, SUITS)  # Each pile's total value.
    best_magic: Array = field(np.int64, MAX_SEATS)
    # After the mover's turn: the mean that the party can draw toward each target, and in Magic.
    toward: Array = field(np.float64, 2)
    either: float = field(np.float64)
    magic: float = field(np.float64)
    lacking: Array = field(np.float64, 2)
    part: float = field(np.float64)  # A player's part of a challenge card of value 1.


@inline_kernel
def heir_stat(s: Position, seat: int, suit: int) -> int:
    return clip(s.stats[seat, suit] + s.memory[seat, suit], 0, MAX_STAT)


@inline_kernel
def new_worth(s: Position, seat: int, suit: int) -> int:
    """The total value of one of the heir's piles."""
    stat = heir_stat(s, seat, suit)
    low = min(stat, MAX_VALUE)
    return low * (low + 1) // 2 + MAX_VALUE * (stat - low + (s.main[seat] == suit))


@inline_kernel
def frailty(s: Position, seat: int) -> int:
    least = 5
    for suit in range(SUITS):
        least = min(least, heir_stat(s, seat, suit))
    return 6 * (SUITS - count(s.achieved[seat])) + least


@kernel
def risk_of_evolving(s: Position, seat: int) -> float:
    risk = 0.0
    for suit in range(SUITS):
        stat = min(heir_stat(s, seat, suit), SUITS + 1)
        risk += CHANCE_OF_AT_LEAST[SUITS - count(s.achieved[seat]), stat]
    return min(risk, 1.0)


@inline_kernel
def pile_case(cards: int, suit: int) -> int:
    return 2 * (7 * suit + min(count(of_suit(cards, suit)), 6)) + has(cards, card_of(suit, ACE))


@inline_kernel
def drawn(s: Position, t: Table, view: Forces, seat: int, suit: int, turns: int) -> float:
    """The mean total of so many round cards toward a suit."""
    cards = count(of_suit(s.piles[seat], suit))
    total = view.worth[seat, suit] * min(turns, cards) / max(cards, 1)
    if s.role[seat] == Role.BOOK and suit != Suit.MIND:
        minds = count(of_suit(s.piles[seat], Suit.MIND))
        answers = min(turns, minds, max(t.book_uses - s.answers[seat], 0))
        replaced = total / max(min(turns, cards), 1) * max(answers + min(turns, cards) - turns, 0)
        total += max(view.worth[seat, Suit.MIND] * answers / max(minds, 1) - replaced, 0.0)
    return total


@inline_kernel
def magic_of(s: Position, view: Forces, seat: int) -> float:
    cards = of_suit(s.piles[seat], Suit.MAGIC)
    if cards == bit(card_of(Suit.MAGIC, ACE)):
        return 2.0 * MAX_VALUE
    if s.role[seat] == Role.SAGE:
        return 1.0 * view.best_magic[seat]
    return view.worth[seat, Suit.MAGIC] / max(count(cards), 1)


@inline_kernel
def is_fighting(s: Position) -> bool:
    return Phase.TURN <= s.phase <= Phase.MAGIC


@kernel
def muster(s: Position, t: Table, view: Forces) -> None:
    clear(view)
    view.part = t.challenge_scale / s.players
    for seat in range(s.players):
        for card in each(s.piles[seat]):
            view.worth[seat, suit_of(card)] += value_of(card)
            view.best_magic[seat] = value_of(card) * (suit_of(card) == Suit.MAGIC)
    for target in each(s.standing if is_fighting(s) else 0):
        view.lacking[target] = goal_of(s, t, target) - s.totals[target]
    for seat in range(s.players if is_fighting(s) else 0):
        later = places_after(s, s.host, seat) > places_after(s, s.host, s.player)
        turns, most = ROUNDS - s.bout + later, 0.0
        for target in each(s.standing):
            total = drawn(s, t, view, seat, suit_of(s.cards[target]), turns)
            view.toward[target] += total
            most = max(most, total)
        view.either += most
        view.magic += magic_of(s, view, seat) * (turns > 0 and not has(s.magic_used, seat))


@inline_kernel
def ratio_case(lacking: float, force: float) -> int:
    """From 0, where nothing lacks, to 11, where the force falls far short."""
    return 0 if lacking <= 0 else 1 + int(11 * lacking / (lacking + force + 0.5))
