"""Each seat's chance to win through a game, and what the draws did to it."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.agents import draw_seed
from pangaia_sim.core.batch import Batch
from pangaia_sim.core.state import State
from pangaia_sim.lab.review.judge import Judge, Worlds, futures
from pangaia_sim.lab.review.lines import has_drawn
from pangaia_sim.lab.review.playouts import ANY_SEAT

BySeat: TypeAlias = NDArray[np.float64]

FUTURES = 40
ROUNDS = 3
DEALS = 200
REDRAWS = 32


def chances_in(judge: Judge, state: State) -> BySeat:
    """The chances for one who sees every hand, but no draw to come.

    All positions meet the same futures, so that the noise hardly moves from one to the next.
    """
    if state.over:
        return state.wins()
    worlds = futures(state, FUTURES, np.random.default_rng(0))
    return judge.play(worlds, rounds=ROUNDS).wins.mean(0)


def chances_before_the_deal(judge: Judge) -> BySeat:
    rng = np.random.default_rng(0)
    worlds = Worlds(Batch.new(judge.game, DEALS, draw_seed(rng)), draw_seed(rng), ANY_SEAT)
    return judge.play(worlds, rounds=ROUNDS).wins.mean(0)


def luck_of(judge: Judge, before: State, action: int, after: State, number: int) -> BySeat:
    """What the draws after a move were worth, above the mean of those that could have come.

    Over many games that comes to 0, however the move was chosen and whatever the network's errors.
    """
    if not has_drawn(before, after):
        return np.zeros(before.game.players)
    others = futures(before, REDRAWS, np.random.default_rng(number)).batch
    others.apply(np.full(REDRAWS, action))
    return judge.glance(after) - np.mean([judge.glance(other) for other in others], axis=0)
