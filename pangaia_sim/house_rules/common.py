"""The words that every game's house rules have."""

from __future__ import annotations

from typing import Annotated, Any

from pangaia_sim.core.compiled.bits import bit, count, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.hooks import Verdict, When, ask, house_of, place_of, seat_in
from pangaia_sim.core.labels import seat_name
from pangaia_sim.house_rules.runtime import linked, rolled
from pangaia_sim.house_rules.vocabulary import (
    FAULT,
    FLAG,
    MAX_VALUE,
    NONE,
    Many,
    Moment,
    Noun,
    Quantity,
    Vocabulary,
)

MAX_POINTS = 1_000_000
MAX_OWED = 10  # Extra turns, or turns to miss.


@inline_kernel
def every_seat(s: Any, t: Any) -> int:
    return bit(s.players) - 1


SEAT = Noun("seat", list(map(seat_name, range(MAX_SEATS))), every_seat)
Seat = Annotated[int, SEAT]
Seats = Annotated[int, Many(SEAT)]

TURNS = {
    ("before", "turn"): Moment(When.TURN_START, "a turn begins"),
    ("after", "turn"): Moment(When.TURN_END, "a turn has ended"),
}
ROUNDS = {
    ("before", "round"): Moment(When.ROUND_START, "a round begins, before its order is set", False),
    ("after", "round"): Moment(When.ROUND_END, "every seat has had its turn", False),
}
SETUP = {("after", "setup"): Moment(When.SETUP, "the game is dealt", False)}
POINTS = {"points": Quantity(Verdict.POINTS, "what `@points` rules add", -MAX_POINTS, MAX_POINTS)}
PARTY = {"victory": Quantity(Verdict.VICTORY, "whether a party wins", 0, 1, False, kind=FLAG)}
RIVALS = {
    "turn_order": Quantity(Verdict.TURN_ORDER, "as `@turn_order` gives it", -MAX_VALUE, MAX_VALUE),
    "team": Quantity(Verdict.TEAM, "as `@teams` gives it", -MAX_VALUE, MAX_VALUE),
    "rank": Quantity(
        Verdict.RANK, "what decides the winner, usually the score", -MAX_VALUE, MAX_VALUE
    ),
    "tie_break": Quantity(Verdict.TIE_BREAK, "what decides between equals", -MAX_VALUE, MAX_VALUE),
}


@inline_kernel
def bounded(held: int, amount: int, most: int) -> int:
    """How much of an amount a stock can take: it stops at 0, and it is a fault to pass `most`."""
    return FAULT if amount > 0 and held + amount > most else max(amount, -held)


def declare(words: Vocabulary) -> None:
    """Add the words about seats, scores, dice and the end."""
    usual_score, stop = words.score, words.end

    @words.fact
    def round_(s: Any, t: Any) -> int:
        """The round, from 1."""
        return s.round

    @words.fact
    def players(s: Any, t: Any) -> int:
        """How many play."""
        return s.players

    @words.fact
    def seats(s: Any, t: Any) -> Seats:
        """Every seat. They are numbered from 0."""
        return every_seat(s, t)

    @words.fact
    def rivals(s: Any, t: Any, seat: Seat) -> Seats:
        """Every other seat."""
        return every_seat(s, t) ^ bit(seat)

    @words.fact
    def mover(s: Any, t: Any) -> Seat:
        """The seat whose turn it is."""
        return s.player

    @words.fact
    def left_of(s: Any, t: Any, seat: Seat) -> Seat:
        """The next seat at the table."""
        return (seat + 1) % s.players

    @words.fact
    def score(s: Any, t: Any, seat: Seat, with_points: int) -> int:
        """The score that all can see. Within a `@points` rule it is without those rules."""
        points = ask(s, t, Verdict.POINTS, 0, seat, 0, 0) if with_points else 0
        return usual_score(s, t, seat) + house_of(s, t).points[seat] + points

    @kernel
    def foremost(s: Any, t: Any, sign: int, with_points: int) -> int:
        found = best = 0
        for seat in range(s.players):
            own = sign * score(s, t, seat, with_points)
            if seat == 0 or own >= best:
                found, best = bit(seat) | (found if own == best else 0), own
        return 0 if found == every_seat(s, t) else found

    @words.fact
    def leaders(s: Any, t: Any, with_points: int) -> Seats:
        """The seats with the highest score; none if all are level."""
        return foremost(s, t, 1, with_points)

    @words.fact
    def trailers(s: Any, t: Any, with_points: int) -> Seats:
        """The seats with the lowest score; none if all are level."""
        return foremost(s, t, -1, with_points)

    @words.word("{seat} {done:gain} points", opposite="deduct", fault="a seat has too many points")
    def award(s: Any, t: Any, seat: Seat, amount: int = 1) -> int:
        """Add to a score."""
        h = house_of(s, t)
        if abs(h.points[seat] + amount) > MAX_POINTS:
            return FAULT
        h.points[seat] += amount
        return amount

    @words.word("a die of {sides} sides shows {done}", fault="a die needs 1 to 1,000 sides")
    def roll(s: Any, t: Any, sides: int = 6) -> int:
        """Roll a die."""
        return 1 + rolled(s, t, sides) if 1 <= sides <= 1000 else FAULT

    @words.word("a chance of {percent}% comes true")
    def chance(s: Any, t: Any, percent: int) -> bool:
        """True, so many times in a hundred."""
        return rolled(s, t, 100) < percent

    @words.word("the move is called off")
    def cancel(s: Any, t: Any) -> bool:
        """In a rule before a move: call it off, so that the seat decides again."""
        h = house_of(s, t)
        was_waiting, h.postponed = h.postponed != 0, 0
        return was_waiting

    @words.word("the game ends", ends=True)
    def end(s: Any, t: Any) -> bool:
        """End the game at once, scored as it stands."""
        house_of(s, t).ended = 1
        stop(s, t)
        return True

    @words.word("{seat} wins", ends=True)
    def win(s: Any, t: Any, seat: Seat) -> bool:
        """End the game at once, won by a seat and its team or party."""
        house_of(s, t).fate[seat] = 1
        return end(s, t)

    @words.word("{seat} is out", ends=True)
    def eliminate(s: Any, t: Any, seat: Seat) -> bool:
        """A seat has no more turns, and cannot win. A party loses at once."""
        h, was_in = house_of(s, t), house_of(s, t).fate[seat] == 0
        h.fate[seat], left = -1, 0
        for other in range(s.players):
            left += h.fate[other] == 0
        if left <= 1 or linked(t).cooperative:
            end(s, t)
        return was_in


def declare_turns(words: Vocabulary) -> None:
    """Add the words about the order of turns, for a game that asks `core.hooks` for it."""

    @words.fact
    def place(s: Any, t: Any, seat: Seat) -> int:
        """A seat's place in this round's order, from 1."""
        return 1 + place_of(s, t, seat)

    @words.fact
    def first(s: Any, t: Any) -> Seat:
        """The seat at the head of this round's order."""
        return seat_in(s, t, 0)

    @words.fact
    def is_out(s: Any, t: Any, seat: Seat) -> bool:
        """Whether a seat has been eliminated."""
        return house_of(s, t).fate[seat] < 0

    @words.word("{seat} {done:gain} turn", opposite="skip_turn", fault="over ten turns are owed")
    def extra_turn(s: Any, t: Any, seat: Seat, amount: int = 1) -> int:
        """Give a seat another turn straight after its own, or make it miss one."""
        h = house_of(s, t)
        if abs(h.turns[seat] + amount) > MAX_OWED:
            return FAULT
        h.turns[seat] += amount
        return amount


@inline_kernel
def the_one(members: int) -> int:
    """The member of a set that has one at most, or NONE."""
    return lowest(members) if count(members) else NONE
