"""The best line, found by giving more playouts to fewer lines in each heat, and its chances."""

from __future__ import annotations

import itertools
from typing import NamedTuple

from pangaia_sim.core.state import State
from pangaia_sim.lab.review.judge import Floats, Judge
from pangaia_sim.lab.review.lines import Line, key_of, lines_from
from pangaia_sim.lab.review.preview import has_drawn


class Heat(NamedTuple):
    lines: int  # How many take part, at most.
    worlds: int
    rounds: int


HEATS = (Heat(lines=32, worlds=3, rounds=0), Heat(6, 6, 1), Heat(2, 10, 2))
# With more players a round costs more, and a game has more moves.
CROWDED = (Heat(lines=20, worlds=3, rounds=0), Heat(4, 6, 1))
# The next three are in shares of a win.
TRUST = 0.004  # What a unit of deviation counts against a line: the policy knows something too.
BEHIND = 0.3  # A line that trails by more leaves the race,
ALIKE = 0.005  # and so does one that is this near a better one: it would only take up a place.
PASSES = 4  # So many idle turns in a row are looked past, since a stall has no end of them.
GUESSES = 32  # So many worlds are alike only if nothing is hidden.


def heats_of(judge: Judge) -> tuple[Heat, ...]:
    return tuple(
        Heat(judge.scaled(heat.lines), judge.scaled(heat.worlds), heat.rounds)
        for heat in (HEATS if judge.game.players <= 2 else CROWDED)
    )


def ranked_lines(judge: Judge, state: State) -> list[Line]:
    """Whole lines of the seat to move, in the world that it imagines, the best first.

    Their merits are not returned, since winning a race flatters a line. Measure it anew.
    """
    heats = heats_of(judge)
    start = Line.at(state.resample(state.player, seed=0))
    lines = list(itertools.islice(lines_from(judge.priors, start), heats[0].lines))
    out: list[Line] = []
    for heat, places in zip(heats, [*(later.lines for later in heats[1:]), 1], strict=True):
        if len(lines) == 1:
            break
        merits = [judge.merit(line, heat.worlds, heat.rounds) for line in lines]
        order = sorted(range(len(lines)), key=lambda i: TRUST * lines[i].deviation - merits[i])
        through: list[int] = []
        for i in order:
            is_new = all(abs(merits[i] - merits[other]) > ALIKE for other in through)
            if len(through) < places and is_new and merits[i] > merits[order[0]] - BEHIND:
                through.append(i)
        out[:0] = [lines[i] for i in order if i not in through]
        lines = [lines[i] for i in through]
    return lines + out


def chances_after(judge: Judge, line: Line, truth: State | None = None) -> Floats:
    """Return `judge.samples`, unless the line only hands the turn over.

    Then the position is as good as the next one, and has that one's chances.
    """
    return judge.samples(line, truth) if line.gist else answered(judge, line, truth)


def answered(judge: Judge, line: Line, truth: State | None = None) -> Floats:
    """The chances of the position after a line's turn, where a race may find what playouts miss.

    If a secret or a draw leaves that position open, they are the line's own.
    """
    for _ in range(PASSES):
        if (after := _handed_over(line, truth)) is None:
            break
        line, truth = ranked_lines(judge, after)[0], after
        if line.gist:
            break
    return judge.samples(line, truth)


def _handed_over(line: Line, truth: State | None) -> State | None:
    view = line.steps[0][0]
    if not line.ends_turn or not (truth or knows_all(view)):
        return None
    after = (truth or view).copy()
    for action in line.actions:
        after.apply(action)
        if after.over or has_drawn(truth or view, after):
            return None
    return after


def knows_all(state: State) -> bool:
    """Whether the seat to move imagines only worlds that differ in the draws to come."""
    worlds = [state.resample(state.player, seed) for seed in range(GUESSES)]
    for world in worlds:
        world.position.chance = state.position.chance
    return all(key_of(world) == key_of(worlds[0]) for world in worlds)
