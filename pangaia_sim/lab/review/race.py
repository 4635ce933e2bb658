"""Finding the best of many lines, by giving more playouts to fewer of them in each heat."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pangaia_sim.core.state import State
from pangaia_sim.lab.review.judge import Judge, known_worlds
from pangaia_sim.lab.review.lines import Line, lines_from

# Both are in shares of a win.
TRUST = 0.002  # What a unit of deviation counts against a line: the policy knows something too.
VARIETY = 0.08  # What it counts against a line to have all its gist in common with a better one.


class Heat(NamedTuple):
    lines: int  # How many take part.
    worlds: int
    rounds: int


def best_lines(
    judge: Judge, view: State, start: Line, heats: Sequence[Heat], rng: np.random.Generator,
    wanted: int = 1,
) -> list[Line]:  # fmt: skip
    """The best whole lines from `view` that begin with `start`. Several all differ in their gist.

    Their values are not returned, since winning a race flatters a line. Measure them anew.
    """
    lines = list(itertools.islice(lines_from(judge, start), heats[0].lines))
    for heat, kept in zip(heats, [*(later.lines for later in heats[1:]), wanted], strict=True):
        if len(lines) == 1:
            break
        worlds = known_worlds(view, heat.worlds, rng)
        merits = [
            judge.play(worlds, line.actions, heat.rounds).values[:, view.player].mean()
            - TRUST * line.deviation
            for line in lines
        ]
        lines = _chosen(lines, merits, kept, distinct=wanted > 1)
    return lines


def _chosen(lines: list[Line], merits: list[float], most: int, distinct: bool) -> list[Line]:
    gists, left = [line.gist for line in lines], dict(enumerate(merits))
    chosen: list[Line] = []
    while left and len(chosen) < most:
        best = max(left, key=left.__getitem__)
        chosen.append(lines[best])
        del left[best]
        for other in list(left) if distinct else ():
            common = len(gists[best] & gists[other]) / max(len(gists[best] | gists[other]), 1)
            left[other] = min(left[other], merits[other] - VARIETY * common)
            if gists[other] == gists[best] and gists[best]:
                del left[other]
    return chosen
