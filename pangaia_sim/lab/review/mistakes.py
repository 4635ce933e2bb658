"""What a move cost its seat, on what the seat knew when it made it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pangaia_sim.core.labels import seat_name
from pangaia_sim.core.state import State
from pangaia_sim.lab.review.analysis import Turn
from pangaia_sim.lab.review.judge import Judge
from pangaia_sim.lab.review.lines import Line, key_of
from pangaia_sim.lab.review.race import DOUBT, chances_of, heats_of, ranked_lines, shortfall
from pangaia_sim.lab.review.wording import percent, rounded

# The least share of a win that each grade costs, the worst first.
GRADES = {"blunder": 0.2, "mistake": 0.1, "inaccuracy": 0.05}
LEAST = min(GRADES.values())
CLEAR = 3.0  # Standard errors between a cost and 0, since a game has many moves to suspect.


@dataclass(frozen=True)
class Mistake:
    """A move, and a better one. Both turns' chances, and the grade, rest on what the seat knew."""

    move: int  # Counted from 1: `record.until(move - 1)` is before it.
    round: int
    seat: int
    grade: str
    cost: float  # In shares of a win: the gap between the turns, but no more than the seat had.
    error: float  # The gap's standard error.
    played: Turn
    better: Turn
    secret: str = ""  # A sentence, if the seat's chance was another than it could know.

    def to_dict(self) -> dict[str, Any]:
        turns = {"played": self.played.to_dict(), "better": self.better.to_dict()}
        return vars(self) | turns | {"secret": self.secret}


def mistake_in(
    judge: Judge, state: State, played: Sequence[int], move: int, had: float, has: float
) -> Mistake | None:
    """Judge the first of the `played` decisions. `had` and `has` are the graph's chances around it.

    A move is charged only with what no way to go on can mend.
    """
    best, seat = ranked_lines(judge, state)[0], state.player
    if played[0] == best.actions[0]:
        return None
    first, rest = Line.at(best.steps[0][0]).then(played[0]), list(best.actions)
    if played[0] in rest:
        rest.remove(played[0])
    sequel = () if first.whole else ranked_lines(judge, first.end)[0].actions
    goings_on = (first.along(actions) for actions in (sequel, played[1:], rest))
    own = {key_of(line.end): line for line in goings_on if line.whole or line is not first}
    if key_of(best.end) in own:
        return None
    _, worlds, rounds = heats_of(judge)[1]
    closest = max(judge.merit(line, worlds, rounds) for line in own.values())
    if judge.merit(best, worlds, rounds) - closest < LEAST / 2 and had - has < GRADES["mistake"]:
        return None
    gap, error = 1.0, 0.0
    for line in own.values():
        gap, error = min((gap, error), shortfall(judge, best, line))
        if gap < LEAST:
            return None
    expected = chances_of(judge, state)[seat]
    if (gap := min(gap, expected - DOUBT)) < max(LEAST, CLEAR * error):
        return None
    grade = next(grade for grade, least in GRADES.items() if gap >= least)
    turns = Turn.of(first.along(played[1:]), expected - gap), Turn.of(best, expected)
    secret = ""
    if abs(had - expected) >= LEAST or had < rounded(gap):
        secret = (
            f"The {seat_name(seat)} could not see every card, and so had reason to expect "
            f"{percent(expected)}. With all of them shown it had {percent(had)}."
        )
    return Mistake(
        move, state.round, seat, grade, rounded(min(gap, had)), rounded(error), *turns, secret
    )
