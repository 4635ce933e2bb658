"""What a move cost its seat, on what the seat knew when it made it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pangaia_sim.core.state import State
from pangaia_sim.lab.review.analysis import Turn
from pangaia_sim.lab.review.judge import Judge, standard_error
from pangaia_sim.lab.review.lines import Line, key_of
from pangaia_sim.lab.review.race import answered, chances_after, heats_of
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
    judge: Judge, best: Line, played: Sequence[int], sequel: Sequence[int], move: int, had: float,
    has: float,
) -> Mistake | None:  # fmt: skip
    """Judge the first of the `played` decisions against the `best` line.

    `sequel` is the best line after it. `had` and `has` are the graph's chances around it.
    A move is charged only with what no way to go on can mend.
    """
    view: State = best.steps[0][0]
    seat, first = view.player, Line.at(view).then(played[0])
    rest = list(best.actions)
    if played[0] in rest:
        rest.remove(played[0])
    goings_on = (first.along(actions) for actions in (played[1:], sequel, rest))
    own = {key_of(line.end): line for line in goings_on if line.whole or line is not first}
    own = own or {key_of(first.end): first}
    if key_of(best.end) in own:
        return None
    _, worlds, rounds = heats_of(judge)[1]
    closest = max(judge.merit(line, worlds, rounds) for line in own.values())
    if judge.merit(best, worlds, rounds) - closest < LEAST / 2 and had - has < GRADES["mistake"]:
        return None
    better = chances_after(judge, best)[:, seat]
    worse = np.empty(0)
    for line in own.values():
        samples = chances_after(judge, line)[:, seat]
        worse = samples if not len(worse) or samples.mean() > worse.mean() else worse
        if better.mean() - worse.mean() < LEAST:
            return None
    # Ending the turn has met the best reply, so it is no mistake if that beats the better line too.
    is_idle = any(line.ends_turn and not line.gist for line in own.values())
    if is_idle and answered(judge, best)[:, seat].mean() - worse.mean() < LEAST:
        return None
    gap, error = better.mean() - worse.mean(), _error_of_gap(better, worse)
    if gap < CLEAR * error:
        return None
    grade = next(grade for grade, least in GRADES.items() if gap >= least)
    turns = Turn.of(first.along(played[1:]), worse.mean()), Turn.of(best, better.mean())
    secret = ""
    if abs(had - better.mean()) >= LEAST or had < gap:
        secret = (
            f"Seat {seat} could not see every card, and so had reason to expect "
            f"{percent(better.mean())}. With all of them shown it had {percent(had)}."
        )
    return Mistake(
        move, view.round, seat, grade, rounded(min(gap, had)), rounded(error), *turns, secret
    )


def _error_of_gap(one: Any, other: Any) -> float:
    """The first worlds of both are the same, so what they share of their luck cancels."""
    shared = min(len(one), len(other))
    covariance = np.cov(one[:shared], other[:shared])[0, 1] / max(len(one), len(other))
    return max(standard_error(one) ** 2 + standard_error(other) ** 2 - 2 * covariance, 0) ** 0.5
