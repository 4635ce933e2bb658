"""Each seat's chance to win through a game, and what the draws did to it."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.agents import draw_seed
from pangaia_sim.core.batch import Batch
from pangaia_sim.core.state import State
from pangaia_sim.lab.replay.narration import Step, following
from pangaia_sim.lab.review.judge import Judge, Worlds, futures
from pangaia_sim.lab.review.playouts import ANY_SEAT

BySeat: TypeAlias = NDArray[np.float64]

FUTURES = 40
ROUNDS = 3
DEALS = 200
RETOLD = 8  # What happens in all of so many redraws is no part of the luck.


def chances_in(judge: Judge, state: State, seed: int) -> BySeat:
    """The chances for one who sees every hand, but no draw to come.

    With one seed, a game's positions meet the same futures, so little of a change is noise.
    """
    if state.over:
        return state.wins()
    worlds = futures(state, FUTURES, np.random.default_rng(seed))
    return judge.play(worlds, (), ROUNDS).wins.mean(0)


def chances_before_the_deal(judge: Judge) -> BySeat:
    rng = np.random.default_rng(0)
    worlds = Worlds(Batch.new(judge.game, DEALS, draw_seed(rng)), draw_seed(rng), ANY_SEAT)
    return judge.play(worlds, (), ROUNDS).wins.mean(0)


def drawn_words(before: State, action: int, rng: np.random.Generator) -> str:
    """Tell what the draws after a move brought, without what would have happened anyway."""
    others = futures(before, RETOLD, rng).batch
    real, *retold = (_told(list(following(state, action))) for state in (before, *others))
    anyway = set.intersection(*map(set, retold))
    return "; ".join([words for words in real if words not in anyway] or real)


def _told(steps: list[Step]) -> list[str]:
    return [words for step in steps for words in step.consequences(None)]
