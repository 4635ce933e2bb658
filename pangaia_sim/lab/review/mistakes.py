"""What a seat's moves cost it, on what it knew when it made them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.state import State
from pangaia_sim.lab.review.analysis import Turn
from pangaia_sim.lab.review.judge import Judge, known_worlds
from pangaia_sim.lab.review.lines import Line, key_of
from pangaia_sim.lab.review.race import Heat, best_lines
from pangaia_sim.lab.review.wording import rounded

# The least share of a win that each grade costs, the worst first.
GRADES = {"blunder": 0.2, "mistake": 0.1, "inaccuracy": 0.05}
LEAST = min(GRADES.values())
HEATS = (Heat(lines=20, worlds=4, rounds=1), Heat(lines=5, worlds=10, rounds=2))
SCREEN = Heat(lines=2, worlds=16, rounds=3)  # Most suspicions end here.
# The rest are measured in so many worlds, and in more only while the grade is open.
SAMPLES = (24, 24, 32, 32)
CLEAR = 3.0  # Standard errors between a cost and 0, since a game has many turns to suspect.
PRECISE = 0.05  # A standard error that is small enough to grade by.


@dataclass(frozen=True)
class Mistake:
    """Some moves of one turn, and better ones in their place."""

    move: int  # The number of the first, counted from 1: `record.until(move - 1)` is before it.
    round: int
    seat: int
    grade: str
    cost: float  # In shares of a win.
    error: float  # Its standard error.
    played: Turn
    better: Turn

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"played": self.played.to_dict(), "better": self.better.to_dict()}


def mistake_in(judge: Judge, state: State, actions: Sequence[int], first: int) -> Mistake | None:
    """Judge the decisions from move number `first` up to the next draw or the end of the turn.

    The line that wins a race is measured against the played one in fresh worlds, and further on.
    So its cost holds none of the luck by which it won.
    """
    view, rng = state.resample(state.player, seed=0), np.random.default_rng(first)
    played = Line.at(view).along(actions)
    (best,) = best_lines(judge, view, Line.at(view), HEATS, rng)
    if key_of((reordered := _towards(played, best)).end) == key_of(best.end):
        return None
    # A turn that is left open is charged only with what no way to go on can mend.
    own = {key_of(it.end): it for it in (reordered, *best_lines(judge, view, played, HEATS, rng))}
    if key_of(best.end) in own:
        return None

    def compare(size: int, rounds: int) -> NDArray[np.float64]:
        worlds = known_worlds(view, size, rng)
        outlooks = (judge.play(worlds, line.actions, rounds) for line in (*own.values(), best))
        return np.array([outlook.wins[:, view.player] for outlook in outlooks])

    if sum(_gap(compare(SCREEN.worlds, SCREEN.rounds))) < LEAST:
        return None
    chances = np.empty((len(own) + 1, 0))
    for size in SAMPLES:
        chances = np.hstack([chances, compare(size, judge.horizon)])
        cost, error = _gap(chances)
        if cost + error / 2 < LEAST or (error < PRECISE and cost - CLEAR * error > LEAST):
            break
    if cost < max(LEAST, CLEAR * error):
        return None
    shared, *turns = _parting(played, best, chances[-1].mean(), cost)
    grade = next(grade for grade, least in GRADES.items() if cost >= least)
    where = first + shared, view.round, view.player
    return Mistake(*where, grade, rounded(cost), rounded(error), *turns)


def _gap(chances: NDArray[np.float64]) -> tuple[float, float]:
    """How far the last line is ahead of the best other one, and the standard error of that."""
    gaps = chances[-1] - chances[chances[:-1].mean(1).argmax()]
    return gaps.mean(), gaps.std(ddof=1) / math.sqrt(len(gaps))


def _towards(played: Line, best: Line) -> Line:
    """The played moves, and then those of the best line that can still be made."""
    rest = list(best.actions)
    for action in played.actions:
        if action in rest:
            rest.remove(action)
    return played.along(rest)


def _parting(played: Line, best: Line, chance: float, cost: float) -> tuple[int, Turn, Turn]:
    """How many played moves the best line has no quarrel with, and the rest of both."""
    ours, theirs = (
        [state for state, _ in line.steps if state.position.choices > 1] for line in (played, best)
    )
    places = {key_of(state): index for index, state in enumerate(theirs)}
    shared = max(index for index, state in enumerate(ours) if key_of(state) in places)
    fork = Line.at(ours[shared])
    worse = fork.along(played.actions[shared:])
    better = fork.along(best.actions[places[key_of(fork.end)] :])
    return shared, Turn.of(worse, chance - cost), Turn.of(better, chance)
