"""Why the graph leaps on a move, where no mistake accounts for it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pangaia_sim.core.labels import seat_name, the_seat
from pangaia_sim.core.state import State
from pangaia_sim.lab.review.judge import Floats, Judge
from pangaia_sim.lab.review.lines import Line
from pangaia_sim.lab.review.mistakes import Mistake
from pangaia_sim.lab.review.race import course, ranked_lines
from pangaia_sim.lab.review.wording import percent, sides

LEAP = 0.15  # In shares of a win.


class Leap(NamedTuple):
    move: int
    cause: str  # "draw", "secret", or "judge" if the chance before the move was wrong.
    change: str  # Whose chance, from what to what.
    words: str


def leaps_in(
    judge: Judge, states: Sequence[State], actions: Sequence[int],
    chances: Sequence[Sequence[float]], mistakes: Sequence[Mistake], draws: Mapping[int, str],
) -> Iterator[Leap]:  # fmt: skip
    """`draws` tells, by move, what was drawn after it."""
    costs = {it.move: it.cost for it in mistakes}
    names = sides(judge.game.players, judge.game.cooperative)
    for move, steps in enumerate(np.diff(chances, axis=0), 1):
        before, after, mover = states[move - 1], states[move], states[move - 1].player
        side = mover if move in costs else int(np.argmax(abs(steps) + 1e-3 * (steps > 0)))
        rest = steps[side] + costs.get(move, 0)
        if min(abs(steps[side]), abs(rest)) < max(LEAP, costs.get(move, 0)):
            continue
        had, has = percent(chances[move - 1][side]), percent(chances[move][side])
        change = f"{names[side % len(names)]}, from {had} to {has}"
        if move in draws:
            yield Leap(move, "draw", change, f"The draw: {draws[move]}.")
        elif _hidden_worth(judge, before, actions[move - 1])[side] / rest > 0.5:
            words = f"The {seat_name(mover)} could not see the cards that decide this move's worth."
            yield Leap(move, "secret", change, words)
        else:
            yield Leap(move, "judge", change, f"The judge had not seen {_foreseen(judge, after)}.")


def _hidden_worth(judge: Judge, state: State, action: int) -> Floats:
    """How much more the secrets add to the turn that was played than to the best one."""
    best = ranked_lines(judge, state)[0]
    played = Line.at(best.steps[0][0]).then(action)
    if not played.whole:
        played = played.along(ranked_lines(judge, played.end)[0].actions)

    def added(line: Line) -> Floats:
        true, known = (judge.samples(line, truth).mean(0) for truth in (state, None))
        return true - known

    return added(played) - added(best)


def _foreseen(judge: Judge, state: State) -> str:
    if state.over:
        return "this end"
    line, *_ = next(course(judge, state, sees_all=True))
    return f"what it now expects of {the_seat(line.steps[0][0].player)}: {line.words()}"
