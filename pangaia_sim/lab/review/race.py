"""The best line, found by giving more playouts to fewer lines in each heat, and its chances."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pangaia_sim.core.state import State
from pangaia_sim.lab.review.judge import Floats, Judge, standard_error
from pangaia_sim.lab.review.lines import Line, key_of, lines_from
from pangaia_sim.lab.review.preview import has_drawn


class Heat(NamedTuple):
    lines: int  # How many take part, at most.
    worlds: int
    rounds: int


HEATS = (Heat(lines=32, worlds=3, rounds=0), Heat(6, 6, 1), Heat(2, 10, 2))
# With more players a round costs more, and a game has more moves.
CROWDED = (Heat(lines=20, worlds=3, rounds=0), Heat(4, 6, 1))
# The next four are in shares of a win.
TRUST = 0.004  # What a unit of deviation counts against a line: the policy knows something too.
BEHIND = 0.3  # A line that trails by more leaves the race,
ALIKE = 0.005  # and so does one that is this near a better one: it would only take up a place.
DOUBT = 0.01  # The least chance of any side, until the game is over.
DEEDS = 4  # How far a position's chances look ahead, in actions that are no mere detail,
PASSES = 4  # and in turns, since a stall has no deeds.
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
    view = state.resample(state.player, seed=0)
    if (key := key_of(view)) not in judge.races:
        judge.races[key] = _raced(judge, Line.at(view))
    return judge.races[key]


def _raced(judge: Judge, start: Line) -> list[Line]:
    heats = heats_of(judge)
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


def course(
    judge: Judge, state: State, sees_all: bool = False
) -> Iterator[tuple[Line, State | None, float]]:
    """The best line and the best replies, each with its truth and its share of the next deeds.

    A reply's race finds what the playouts before it missed. As its share grows with each deed,
    that comes into view by degrees, and a move that only hands the turn over changes nothing.
    """
    line, truth = ranked_lines(judge, state)[0], state if sees_all else None
    left = total = judge.scaled(DEEDS)
    for _ in range(PASSES):
        deeds = len(line.gist)
        if deeds >= left or (after := _handed_over(line, truth)) is None:
            break
        if deeds:
            yield line, truth, deeds / total
        line, truth, left = ranked_lines(judge, after)[0], after, left - deeds
    yield line, truth, left / total


def chances_of(judge: Judge, state: State, sees_all: bool = False) -> Floats:
    """A position's chances: to the seat to move, or to one who sees every hand."""
    if state.over:
        return state.wins()
    lines = course(judge, state, sees_all)
    parts = [share * judge.samples(line, truth).mean(0) for line, truth, share in lines]
    return unproved(np.sum(parts, 0), judge.game.cooperative)


def unproved(chances: Floats, party: bool) -> Floats:
    """Keep chances from certainty: playouts that end alike may all have missed the same turn."""
    if party:
        return np.clip(chances, DOUBT, 1 - DOUBT)
    lack = np.maximum(DOUBT - chances, 0)
    spare = np.maximum(chances - DOUBT, 0)
    return chances + lack - lack.sum() * spare / spare.sum()


def shortfall(judge: Judge, best: Line, other: Line) -> tuple[float, float]:
    """How much less a line gives its seat than the best, and the standard error of that.

    A race finds replies that playouts miss, so either both lines meet one or neither does.
    """
    seat, lines = best.steps[0][0].player, (best, other)
    afters = [] if best.gist and other.gist else [_handed_over(line, None) for line in lines]
    replies = [next(course(judge, after, sees_all=True))[:2] for after in afters if after]
    alike = replies if len(replies) == len(lines) else [(line, None) for line in lines]
    one, two = (judge.samples(*each)[:, seat] for each in alike)
    # The first worlds of both are the same, so what they share of their luck cancels.
    shared = min(len(one), len(two))
    covariance = np.cov(one[:shared], two[:shared])[0, 1] / max(len(one), len(two))
    variance = standard_error(one) ** 2 + standard_error(two) ** 2 - 2 * covariance
    return one.mean() - two.mean(), max(variance, 0) ** 0.5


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
