"""`review`: a whole game's chances, mistakes and luck."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.misfits import warn_of_misfits
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.core.state import State
from pangaia_sim.lab.play.tracing import Tracer
from pangaia_sim.lab.replay.narration import following
from pangaia_sim.lab.replay.record import GameRecord
from pangaia_sim.lab.review.judge import JUDGE, MISJUDGES, Judge
from pangaia_sim.lab.review.leaps import leaps_in
from pangaia_sim.lab.review.mistakes import Mistake, mistake_in
from pangaia_sim.lab.review.preview import has_drawn
from pangaia_sim.lab.review.race import chances_of, unproved
from pangaia_sim.lab.review.summary import Draw, Review
from pangaia_sim.lab.review.wording import rounded

DEALS = 200  # For the chances before the deal.
RETOLD = 8  # What happens in all of so many redraws is no part of the luck.
MAX_MOVES = 10_000
THOROUGH = 150  # Moves for each of two or three seats. A longer game gets less effort for each.
HASTY = "This game is long, so each move got fewer playouts than in an analysis."


def review(record: Any, *, judge: Any = JUDGE, display: Bar = no_bar) -> Review:
    """Review a `GameRecord`, its plain data or its file, finished or not.

    `judge` is the network, such as "net:path=FILE". Under changed rules, "net" is first adapted
    to them, once. The same record gives the same review.
    """
    record = _record_of(record)
    if len(record.moves) > MAX_MOVES:
        raise InputError(
            f"a review takes {MAX_MOVES:,} moves at most, and this game has "
            f"{len(record.moves):,}; cut it short"
        )
    usual = THOROUGH * min(max(record.game.players, 2), 3)
    # Faster than in proportion, since some of a move's work cannot be cut.
    effort = (usual / max(len(record.moves), usual)) ** 1.5
    net = Judge(record.game, judge, bar=display, effort=effort)
    caveat = f"{net.caveat} {HASTY}".strip() if effort < 1 else net.caveat
    warn_of_misfits(net.misfits, MISJUDGES)
    decided = [step for step in record.steps() if step.decided]
    states = [*(step.before for step in decided if step.before), record.state]
    actions = [step.action for step in decided]
    with display("moves", len(states), 0) as advance:
        chances, mistakes = _judged(net, states, actions, advance)
    luck = Tracer(record.game, net=net.agent).follow(record.deal, actions, record.start).luck
    draws = [
        Draw(move, _drawn_words(states[move - 1], action), _plain(luck[move]))
        for move, action in enumerate(actions, 1)
        if has_drawn(states[move - 1], states[move])
    ]
    start = chances[0]
    if record.start is None:
        worlds = [
            net.play(record.game.new(deal), (), range(deal, deal + 1)) for deal in range(DEALS)
        ]
        mean = net.chances(np.concatenate(worlds)).mean(0)
        start = _plain(unproved(mean, record.game.cooperative))
        draws.insert(0, Draw(0, "the deal", _plain(luck[0])))
    leaps = leaps_in(net, states, actions, chances, mistakes, {it.move: it.words for it in draws})
    found = tuple(chances), tuple(mistakes), tuple(draws), tuple(leaps)
    return Review(record, net.agent.name, start, *found, caveat)


def _judged(
    net: Judge, states: Sequence[State], actions: Sequence[int], advance: Callable[[int], None]
) -> tuple[list[tuple[float, ...]], list[Mistake]]:
    chances, mistakes = [], []
    for move, state in enumerate(states):
        chances.append(_plain(chances_of(net, state, sees_all=True)))
        if move:
            before = states[move - 1]
            had, has = (both[before.player] for both in chances[-2:])
            mistakes.append(mistake_in(net, before, actions[move - 1 :], move, had, has))
        advance(1)
    return chances, list(filter(None, mistakes))


def _drawn_words(before: State, action: int) -> str:
    """Tell what the draws after a move brought, without what would have happened anyway."""
    others = (before.resample(before.player, seed) for seed in range(RETOLD))
    real, *retold = (
        [words for step in following(state, action) for words in step.consequences(None)]
        for state in (before, *others)
    )
    anyway = set.intersection(*map(set, retold))
    return "; ".join([words for words in real if words not in anyway] or real)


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


def _plain(by_seat: NDArray[Any]) -> tuple[float, ...]:
    return tuple(map(rounded, by_seat.tolist()))
