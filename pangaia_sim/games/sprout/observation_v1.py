"""A position in bytes. Nobody has secrets, so seats differ only in their order."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import each, has, spell
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.observations import FULL, Compact, capped, show_wide
from pangaia_sim.core.records import Array, Record, byte
from pangaia_sim.games.sprout.rules.cards import (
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
from pangaia_sim.games.sprout.setup import DECK, MAX_POINTS, MAX_SCALE
from pangaia_sim.games.sprout.state import (
    AIMED,
    MOST_PLAYED,
    ROUNDS,
    UNPICKED,
    Action,
    Kind,
    Phase,
    Position,
    Role,
    Table,
    places_after,
    seat_after,
)

KINDS = len(Kind)
DECK_CARDS = SUITS * KING


class Observation(Record):
    phase: Array = byte("The decision that is pending.", phase=len(Phase))
    campaign: Array = byte(
        "The challenge's number; those won; `challenges`; `wins_needed`.", FULL, 2, part=4, wide=2
    )
    kind: Array = byte("Of the challenge: easy, normal or complex.", kind=KINDS)
    round: Array = byte("Of the challenge.", round=ROUNDS)
    suits: Array = byte("Of each challenge card.", target=2, suit=SUITS)
    values: Array = byte("Likewise.", MAX_VALUE, target=2)
    short: Array = byte("How far the total is from its goal.", FULL, 20, target=2)
    standing: Array = byte("Whether it has yet to fall.", target=2)
    target: Array = byte("The one that this turn aims at.", target=2)
    held: Array = byte("The ranks of a Warrior's old and new card.", KING, part=2)

    seated: Array = byte("Whether a player sits there.", seat=MAX_SEATS)
    mover: Array = byte("Who is to move.", seat=MAX_SEATS)
    host: Array = byte("Who hosts the challenge.", seat=MAX_SEATS)
    character_class: Array = byte("Warrior, Rascal, Book or Sage.", seat=MAX_SEATS, role=len(Role))
    main_stat: Array = byte("Once it is chosen.", seat=MAX_SEATS, suit=SUITS)
    stats: Array = byte("Strength, Speed, Mind and Magic.", MAX_STAT, seat=MAX_SEATS, suit=SUITS)
    unfixed: Array = byte("In round 0: those that may be raised.", seat=MAX_SEATS, suit=SUITS)
    points: Array = byte("In round 0: left to spend.", MAX_POINTS, 20, seat=MAX_SEATS)
    memory: Array = byte("What the heir gains, + 13.", 2 * KING, seat=MAX_SEATS, suit=SUITS)
    achieved: Array = byte("The suits achieved in this life.", seat=MAX_SEATS, suit=SUITS)
    generation: Array = byte("Its number.", FULL, 4, seat=MAX_SEATS)
    magic_used: Array = byte("In this challenge.", seat=MAX_SEATS)
    answers: Array = byte("A Book's, in this challenge.", ROUNDS, seat=MAX_SEATS)
    piles: Array = byte("The cards in its piles.", seat=MAX_SEATS, suit=SUITS, rank=KING)
    resources: Array = byte("Its resource deck.", seat=MAX_SEATS, suit=SUITS, rank=KING)
    discarded_spades: Array = byte("Those that a Warrior may recall.", seat=MAX_SEATS, rank=KING)
    played: Array = byte(
        "Ranks, in the order of `return`.", KING, seat=MAX_SEATS, place=MOST_PLAYED, suit=SUITS
    )

    challenge_mix: Array = byte("Setup: each kind's chance, in 255ths.", FULL, kind=KINDS)
    challenge_scale: Array = byte("Setup.", MAX_SCALE, MAX_SEATS)
    book_uses: Array = byte("Setup.", ROUNDS)
    everyone_returns: Array = byte("Setup.")
    evolve_below: Array = byte("Setup.", DECK, 10)


@inline_kernel
def show_setup(t: Table, out: Observation) -> None:
    easy, normal, complex_ = t.challenge_mix
    for kind in range(KINDS):
        out.challenge_mix[kind] = FULL * t.challenge_mix[kind] // (easy + normal + complex_)
    out.challenge_scale[0], out.book_uses[0] = t.challenge_scale, t.book_uses
    out.everyone_returns[0], out.evolve_below[0] = t.everyone_returns, t.evolve_below


@inline_kernel
def show_challenge(s: Position, t: Table, out: Observation) -> None:
    out.kind[s.kind] = out.round[s.bout - 1] = 1
    for target in range(targets(s)):
        out.suits[target, suit_of(s.cards[target])] = 1
        out.values[target] = value_of(s.cards[target])
        out.short[target] = max(goal_of(s, t, target) - s.totals[target], 0)
        out.standing[target] = has(s.standing, target)
    out.target[s.target] = has(AIMED, s.phase)
    out.held[0], out.held[1] = rank_of(s.held[0]), rank_of(s.held[1])


@inline_kernel
def side_by_side(cards: int) -> int:
    """A set of cards with no gaps between its suits."""
    found = 0
    for suit in range(SUITS):
        found |= ranks_in(cards, suit) << KING * suit
    return found


@inline_kernel
def show_character(s: Position, t: Table, seat: int, k: int, out: Observation) -> None:
    out.seated[k] = 1
    if s.role[seat] != UNPICKED:
        out.character_class[k, s.role[seat]] = 1
    if s.main[seat] != UNPICKED:
        out.main_stat[k, s.main[seat]] = 1
    for suit in range(SUITS):
        out.stats[k, suit], out.memory[k, suit] = s.stats[seat, suit], s.memory[seat, suit] + KING
    spell(out.achieved[k], s.achieved[seat], SUITS)
    if s.round == 0:
        spell(out.unfixed[k], t.unfixed[seat], SUITS)
        out.points[k] = points_left(s, t, seat)
    out.generation[k], out.answers[k] = capped(s.generation[seat]), s.answers[seat]
    out.magic_used[k] = has(s.magic_used, seat)
    spell(out.piles[k], side_by_side(s.piles[seat]), DECK_CARDS)
    spell(out.resources[k], side_by_side(s.resources[seat]), DECK_CARDS)
    spell(out.discarded_spades[k], ranks_in(s.discards[seat], Suit.STRENGTH), KING)
    for place, card in enumerate(each(s.played[seat])):
        out.played[k, place, suit_of(card)] = rank_of(card)


@kernel
def observe(s: Position, t: Table, seat: int, out: Observation) -> None:
    show_setup(t, out)
    out.phase[s.phase] = 1
    for part, count in enumerate((s.round, s.won, t.challenges, t.wins_needed)):
        show_wide(out.campaign[part], count)
    out.mover[places_after(s, seat, s.player)] = not s.over
    out.host[places_after(s, seat, s.host)] = 1
    if s.cards[0] != NO_CARD:
        show_challenge(s, t, out)
    for k in range(s.players):
        show_character(s, t, seat_after(s, seat, k), k, out)


V1 = Compact(Observation, observe, kinds={kind.name.lower(): kind for kind in Action})
