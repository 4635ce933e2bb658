"""`review`: a whole game's chances, mistakes and luck."""

from __future__ import annotations

import itertools
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.misfits import misfits_in, warn_of_misfits
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.core.state import State
from pangaia_sim.lab.play.tracing import Tracer
from pangaia_sim.lab.replay.narration import Step
from pangaia_sim.lab.replay.record import GameRecord
from pangaia_sim.lab.review.chances import chances_before_the_deal, chances_in, drawn_words
from pangaia_sim.lab.review.judge import JUDGE, MISJUDGES, Judge
from pangaia_sim.lab.review.mistakes import mistake_in
from pangaia_sim.lab.review.preview import has_drawn, same_turn
from pangaia_sim.lab.review.summary import Draw, Review
from pangaia_sim.lab.review.wording import rounded

MAX_MOVES = 10_000


def review(record: Any, *, judge: Any = JUDGE, display: Bar = no_bar) -> Review:
    """Review a `GameRecord`, its plain data or its file, finished or not.

    `judge` is the network, such as "net:path=FILE". The same record gives the same review.
    """
    record = _record_of(record)
    if len(record.moves) > MAX_MOVES:
        raise InputError(
            f"a review takes {MAX_MOVES:,} moves at most, and this game has "
            f"{len(record.moves):,}; cut it short"
        )
    net, steps = Judge(record.game, judge), record.steps()
    warn_of_misfits(misfits_in([record.game], [net.agent]), MISJUDGES)
    starts = [index for index, step in enumerate(steps) if step.decided]
    moves = [steps[a:b] for a, b in itertools.pairwise([*starts, len(steps)])]
    state = steps[starts[0] - 1 if starts else -1].after
    chances, mistakes, draws = [chances_in(net, state, record.deal)], [], []
    start, actions = chances[0], [move[0].action for move in moves]
    luck = Tracer(record.game, net=net.agent).follow(record.deal, actions, record.start).luck
    if record.start is None:
        start = chances_before_the_deal(net)
        draws.append(Draw(0, "the deal", _plain(luck[0])))
    with display("moves", len(moves), 0) as advance:
        for leg in _legs(moves):
            first, last = len(chances), len(chances) + len(leg) - 1
            mistakes.append(mistake_in(net, state, [move[0].action for move in leg], first))
            before, state = _before(leg[-1]), leg[-1][-1].after
            if has_drawn(before, state):
                rng = np.random.default_rng([record.deal, last])
                words = drawn_words(before, leg[-1][0].action, rng)
                draws.append(Draw(last, words, _plain(luck[last])))
            chances += [chances[-1]] * (len(leg) - 1) + [chances_in(net, state, record.deal)]
            advance(len(leg))
    return Review(
        record, net.agent.name, _plain(start), tuple(map(_plain, chances)),
        tuple(filter(None, mistakes)), tuple(draws),
    )  # fmt: skip


def _record_of(source: Any) -> GameRecord:
    if isinstance(source, str | os.PathLike):
        return GameRecord.load(source)
    if isinstance(source, Mapping):
        return GameRecord.from_dict(source)
    if not isinstance(source, GameRecord):
        raise InputError(
            f"a review takes a GameRecord or its file, not {shown(source)}; for a game of some "
            "results, use pangaia_sim.lab.replay.record_from_results"
        )
    return source


def _before(move: Sequence[Step]) -> State:
    assert move[0].before is not None
    return move[0].before


def _legs(moves: Sequence[list[Step]]) -> list[list[list[Step]]]:
    """Split moves into runs in which one seat decides and learns nothing new."""
    legs: list[list[list[Step]]] = [[]]
    for move in moves:
        legs[-1].append(move)
        before = _before(move)
        if has_drawn(before, move[-1].after) or not all(same_turn(before, s.after) for s in move):
            legs.append([])
    return [leg for leg in legs if leg]


def _plain(by_seat: NDArray[Any]) -> tuple[float, ...]:
    return tuple(map(rounded, by_seat.tolist()))
