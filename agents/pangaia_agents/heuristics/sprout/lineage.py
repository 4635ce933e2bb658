"""Ratings for a line of plants: making it, returning a card, and when to evolve."""

from __future__ import annotations

import numpy as np

from pangaia_agents.heuristics.sprout.odds import chance_against, share, worth
from pangaia_agents.heuristics.sprout.weights import Weights
from pangaia_sim.core.compiled.bits import bit, count, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import local
from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.engine import is_legal
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.sprout.rules.cards import (
    KING,
    MAX_STAT,
    SUITS,
    Suit,
    card_of,
    suit_of,
    value_of,
)
from pangaia_sim.games.sprout.rules.challenges import returned_by
from pangaia_sim.games.sprout.rules.characters import first_piles, up_to
from pangaia_sim.games.sprout.setup import DECK
from pangaia_sim.games.sprout.state import (
    MOST_PLAYED,
    ROUNDS,
    UNPICKED,
    Action,
    Phase,
    Position,
    Role,
    Table,
)

STAYS_MISSING = 0.75  # The chance that one challenge leaves a given suit unachieved.
LONGEST_LIFE = 6  # In challenges; later ones do little for the risk of perishing.

FRAILTY = 100.0  # Points of lead for each unit of `peril`, when a stat is sure to reach 0.


class Party(Record):
    piles: Array = field(np.int64, MAX_SEATS)  # As they might be.
    chances: Array = field(np.float64, SUITS)


@inline_kernel
def lead(w: Weights, role: int, suit: int) -> float:
    """How many points a class wants a stat to lead by. Classes are in the order of their suits."""
    if suit == Suit.MAGIC:
        return (w.warrior_magic, w.rascal_magic, w.book_magic, w.sage_magic)[role]
    return (w.warrior_strength, w.rascal_speed, w.book_mind)[suit] if role == suit else 0.0


@inline_kernel
def heir_stat(s: Position, seat: int, suit: int) -> int:
    """Before any penalties."""
    return s.stats[seat, suit] + s.memory[seat, suit]


@inline_kernel
def frailty(s: Position, t: Table, suit: int) -> float:
    """The chance that penalties wear a stat down, if lives are too short to achieve every suit."""
    spare = DECK - 1 - t.stat_sum[s.player] - t.evolve_below
    dealt = 1 + 2 / s.players  # From one resource deck in a challenge, at most.
    life = min(int(max(spare, 0) / dealt) + 1, t.challenges)
    if life >= SUITS:
        return 0.0
    penalties = SUITS * min(t.challenges // life, MAX_STAT)
    return at_least(s.stats[s.player, suit], penalties, still_missing(life) / SUITS)


@inline_kernel
def appetite(s: Position, w: Weights, seat: int, suit: int) -> float:
    """How much a player wants one more point in a stat."""
    others = -s.stats[seat, suit]
    for other in range(s.players):
        others += s.stats[other, suit]
    covered = w.cover * others / max(s.players - 1, 1)
    return lead(w, s.role[seat], suit) - s.stats[seat, suit] - covered


@kernel
def rate_making(s: Position, t: Table, w: Weights, ratings: Array) -> None:
    if s.phase == Phase.CLASS:
        ratings[Action.CLASS + Role.WARRIOR] = w.warrior
        ratings[Action.CLASS + Role.RASCAL] = w.rascal
        ratings[Action.CLASS + Role.BOOK] = w.book + w.book_use * t.book_uses
        ratings[Action.CLASS + Role.SAGE] = w.sage
        for seat in range(s.players):
            if s.role[seat] != UNPICKED:
                ratings[Action.CLASS + s.role[seat]] -= w.variety
    elif s.phase == Phase.MAIN:
        for suit in range(SUITS):
            ratings[Action.MAIN + suit] = lead(w, s.role[s.player], suit)
        ratings[Action.MAIN + Suit.MAGIC] += w.king
    else:
        for suit in range(SUITS):
            frail = FRAILTY * w.peril * frailty(s, t, suit)
            ratings[Action.RAISE + suit] = appetite(s, w, s.player, suit) + frail


@kernel
def rate_returns(s: Position, w: Weights, ratings: Array) -> None:
    for action in range(Action.RETURN, Action.RETURN + MOST_PLAYED * s.players):
        if is_legal(s, action):
            owner, card = returned_by(s, action)
            left = heir_stat(s, owner, suit_of(card)) - 1
            peril = w.return_peril / (1 << min(max(left, 0), MAX_STAT)) * (1 + (left < 1))
            ratings[action] = -peril - w.return_rank * value_of(card)


@inline_kernel
def at_least(hits: int, tries: int, chance: float) -> float:
    """The chance of so many hits, or more, in a few independent tries."""
    fewer, exactly = 0.0, 1.0
    for _ in range(tries):
        exactly *= 1 - chance
    for k in range(min(hits, tries + 1)):
        fewer += exactly
        exactly *= (tries - k) / (k + 1) * chance / (1 - chance)
    return 1 - fewer


@inline_kernel
def missing_suits(s: Position, seat: int) -> int:
    return SUITS - count(s.achieved[seat])


@inline_kernel
def still_missing(challenges: int) -> float:
    chance = 1.0
    for _ in range(min(challenges, LONGEST_LIFE)):
        chance *= STAYS_MISSING
    return chance


@kernel
def risk_of_evolving(s: Position, seat: int, wait: int) -> float:
    """The chance to perish by evolving after so many more challenges."""
    risk, missing = 0.0, missing_suits(s, seat)
    for suit in range(SUITS):
        stat = heir_stat(s, seat, suit)
        if stat <= missing:
            hit = min(share(s.resources[seat], suit), 0.99) * still_missing(wait)
            risk += at_least(stat, missing, hit)
            risk -= (stat < 1) * (1 - still_missing(wait)) / 2  # A reward may yet save it.
    return min(risk, 1.0)


@kernel
def risk_for_heir(s: Position, seat: int, challenges: int) -> float:
    """The chance that an heir who sprouts now perishes, with so many challenges to come."""
    risk, hit = 0.0, still_missing(challenges) / SUITS
    penalised = missing_suits(s, seat) / SUITS / 2
    for suit in range(SUITS):
        stat = heir_stat(s, seat, suit)
        if 0 < stat <= SUITS:
            risk += (1 - penalised) * at_least(stat, SUITS, hit)
            risk += penalised * at_least(stat - 1, SUITS, hit) * (stat > 1)
    return min(risk, 1.0)


@inline_kernel
def heir_piles(s: Position, seat: int) -> int:
    """Before any penalties."""
    piles = bit(card_of(s.main[seat], KING))
    for suit in range(SUITS):
        piles |= up_to(suit, min(max(heir_stat(s, seat, suit), 0), MAX_STAT))
    return piles


@kernel
def readiness(party: Party, s: Position, t: Table, w: Weights) -> float:
    """The chance to win the next challenge. `party.chances` gets it by suit."""
    chance = 0.0
    for suit in range(SUITS):
        party.chances[suit] = chance_against(s, t, w, party.piles, suit)
        chance += party.chances[suit] / SUITS
    return chance


@inline_kernel
def hope(party: Party, s: Position, seat: int) -> float:
    """The missing suits that the party could still win, after `readiness`."""
    suits = 0.0
    for suit in range(SUITS):
        suits += party.chances[suit] * (not has(s.achieved[seat], suit))
    return suits


@inline_kernel
def spare_losses(s: Position, t: Table) -> int:
    """How many later challenges the party can lose, if its wins stay as they are until then."""
    return s.won + t.challenges - s.round - t.wins_needed


@kernel
def rate_evolving(s: Position, t: Table, w: Weights, ratings: Array) -> None:
    seat, party = s.player, local(Party)
    for other in range(s.players):
        party.piles[other] = s.piles[other]
    before = readiness(party, s, t, w)
    winnable = hope(party, s, seat)
    party.piles[seat] = heir_piles(s, seat)
    gain = readiness(party, s, t, w) - before
    worn = 1 - worth(s.piles[seat]) / worth(first_piles(s, seat))
    missing, to_come = missing_suits(s, seat), t.challenges - s.round
    later = min(to_come, ROUNDS)
    now = risk_of_evolving(s, seat, 0)
    # No gain is worth anything to a species that perishes for it.
    risk = (now - risk_of_evolving(s, seat, later)) / max(1 - now, 0.01)
    risk += risk_for_heir(s, seat, to_come)
    if to_come > later:
        risk -= risk_for_heir(s, seat, to_come - later)
    penalty = w.penalty * missing + w.hope * winnable
    comfort = min(max(spare_losses(s, t) / to_come, 0.0), 1.0)
    ratings[Action.LIVE_ON] = penalty + w.peril * (1 + w.comfort * comfort) * risk
    ratings[Action.EVOLVE] = w.evolve + w.readiness * gain + w.worn * worn
