"""A position as numbers for a network. Nobody has secrets, so seats differ only in their order."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import each, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.records import Array, Record, feature
from pangaia_sim.games.sprout.rules.cards import (
    ACE,
    KING,
    MAX_STAT,
    MAX_VALUE,
    NO_CARD,
    SUITS,
    Suit,
    rank_of,
    ranks_in,
    suit_of,
    value_of,
)
from pangaia_sim.games.sprout.rules.challenges import goal_of, targets
from pangaia_sim.games.sprout.rules.characters import points_left
from pangaia_sim.games.sprout.setup import DECK, MAX_CHALLENGES, MAX_POINTS, MAX_SCALE
from pangaia_sim.games.sprout.state import (
    AIMED,
    MOST_PLAYED,
    ROUNDS,
    UNPICKED,
    Kind,
    Phase,
    Position,
    Role,
    Table,
    places_after,
    seat_after,
)

USUAL_CHALLENGES = 25
USUAL_POINTS = 20


class Observation(Record):
    # The setup.
    challenges: Array = feature(1, high=MAX_CHALLENGES / USUAL_CHALLENGES)
    wins_needed: Array = feature(1)  # As a share of the challenges.
    challenge_mix: Array = feature(len(Kind))  # As chances.
    challenge_scale: Array = feature(1, high=MAX_SCALE / MAX_SEATS)
    book_uses: Array = feature(1)
    everyone_returns: Array = feature(1)
    evolve_below: Array = feature(1)

    # The campaign.
    phase: Array = feature(len(Phase))
    progress: Array = feature(1)  # The challenge's number, as a share of all.
    won: Array = feature(1)  # Likewise.

    # The challenge.
    kind: Array = feature(len(Kind))
    round: Array = feature(ROUNDS)
    suits: Array = feature(2, SUITS)  # This and the next four are by challenge card.
    values: Array = feature(2)
    totals: Array = feature(2)  # As a share of the goal.
    standing: Array = feature(2)
    target: Array = feature(2)
    held: Array = feature(2)  # The ranks of a Warrior's old and new card.

    # The party, from the observing seat on.
    seated: Array = feature(MAX_SEATS)
    mover: Array = feature(MAX_SEATS)
    host: Array = feature(MAX_SEATS)
    character_class: Array = feature(MAX_SEATS, len(Role))
    main_stat: Array = feature(MAX_SEATS, SUITS)
    stats: Array = feature(MAX_SEATS, SUITS)
    unfixed: Array = feature(MAX_SEATS, SUITS)  # This and the next only while making characters.
    points: Array = feature(MAX_SEATS, high=-(-MAX_POINTS // USUAL_POINTS))
    memory: Array = feature(MAX_SEATS, SUITS, low=-1)
    achieved: Array = feature(MAX_SEATS, SUITS)
    generation: Array = feature(MAX_SEATS)  # As a share of the most that a campaign can have.
    magic_used: Array = feature(MAX_SEATS)
    answers: Array = feature(MAX_SEATS)
    piles: Array = feature(MAX_SEATS, SUITS, KING)  # By suit and rank.
    resources: Array = feature(MAX_SEATS, SUITS, KING)
    # The other cards are out of this life, but for the spades that a Warrior may recall.
    discarded_spades: Array = feature(MAX_SEATS, KING)
    played: Array = feature(MAX_SEATS, MOST_PLAYED, SUITS)  # A rank, in the order of `return`.


@inline_kernel
def observe_setup(t: Table, out: Observation) -> None:
    out.challenges[0] = t.challenges / USUAL_CHALLENGES
    out.wins_needed[0] = t.wins_needed / t.challenges
    easy, normal, complex_ = t.challenge_mix
    for kind in range(len(out.challenge_mix)):
        out.challenge_mix[kind] = t.challenge_mix[kind] / (easy + normal + complex_)
    out.challenge_scale[0] = t.challenge_scale / MAX_SEATS
    out.book_uses[0] = t.book_uses / ROUNDS
    out.everyone_returns[0] = t.everyone_returns
    out.evolve_below[0] = t.evolve_below / DECK


@inline_kernel
def observe_challenge(s: Position, t: Table, out: Observation) -> None:
    out.kind[s.kind] = out.round[s.bout - 1] = 1
    for target in range(targets(s)):
        out.suits[target, suit_of(s.cards[target])] = 1
        out.values[target] = value_of(s.cards[target]) / MAX_VALUE
        out.totals[target] = min(s.totals[target] / goal_of(s, t, target), 1.0)
        out.standing[target] = has(s.standing, target)
    out.target[s.target] = has(AIMED, s.phase)
    out.held[0], out.held[1] = rank_of(s.held[0]) / KING, rank_of(s.held[1]) / KING


@inline_kernel
def observe_character(s: Position, t: Table, seat: int, k: int, out: Observation) -> None:
    out.seated[k] = 1
    if s.role[seat] != UNPICKED:
        out.character_class[k, s.role[seat]] = 1
    if s.main[seat] != UNPICKED:
        out.main_stat[k, s.main[seat]] = 1
    for suit in range(SUITS):
        out.stats[k, suit] = s.stats[seat, suit] / MAX_STAT
        out.memory[k, suit] = s.memory[seat, suit] / KING
        out.achieved[k, suit] = has(s.achieved[seat], suit)
        out.unfixed[k, suit] = (s.round == 0) & has(t.unfixed[seat], suit)
    if s.round == 0:
        out.points[k] = points_left(s, t, seat) / USUAL_POINTS
    out.generation[k] = s.generation[seat] / (t.challenges + 1)
    out.magic_used[k] = has(s.magic_used, seat)
    out.answers[k] = s.answers[seat] / ROUNDS


@inline_kernel
def spell(cards: int, suit: int, out: Array) -> None:
    ranks = ranks_in(cards, suit)
    for rank in range(KING - ACE + 1):
        out[rank] = (ranks >> rank) & 1


@inline_kernel
def observe_cards(s: Position, seat: int, k: int, out: Observation) -> None:
    for suit in range(SUITS):
        spell(s.piles[seat], suit, out.piles[k, suit])
        spell(s.resources[seat], suit, out.resources[k, suit])
    spell(s.discards[seat], Suit.STRENGTH, out.discarded_spades[k])
    for place, card in enumerate(each(s.played[seat])):
        out.played[k, place, suit_of(card)] = rank_of(card) / KING


@kernel
def observe(s: Position, t: Table, seat: int, out: Observation) -> None:
    observe_setup(t, out)
    out.phase[s.phase] = 1
    out.progress[0], out.won[0] = s.round / t.challenges, s.won / t.challenges
    out.mover[places_after(s, seat, s.player)] = not s.over
    out.host[places_after(s, seat, s.host)] = 1
    if s.cards[0] != NO_CARD:
        observe_challenge(s, t, out)
    for k in range(s.players):
        observe_character(s, t, seat_after(s, seat, k), k, out)
        observe_cards(s, seat_after(s, seat, k), k, out)
