"""Scores on fixed tasks, over the training seeds of a method (Agarwal and others, 2021).

That paper's bootstrap covers too seldom with three to five seeds, and takes the scores of one seed
on several tasks to be independent. Here a seed is one observation, however many tasks it plays.
"""

from __future__ import annotations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import optimize

from pangaia_sim.lab.stats.estimator import (
    SHARE,
    critical_value,
    estimate,
    margins,
    with_interval,
)

Floats = NDArray[np.float64]


def score_of(deals: pd.DataFrame) -> pd.DataFrame:
    """Estimate a mean `win`, from a row for each `seed`, `rival` and `deal`, with its `weight`.

    The rivals are fixed, so that they differ adds nothing to the variance.
    """
    wins, weights = deals["win"], deals["weight"]
    centred = wins - wins.groupby(deals["rival"]).transform("mean") + np.average(wins, 0, weights)
    keys = pd.DataFrame({
        "cell": 0, "cluster": pd.factorize(deals["deal"])[0], "game": np.arange(len(deals)),
        "run": pd.factorize(deals["seed"])[0], "copied": False,
    })  # fmt: skip
    found = estimate(keys, centred * weights, share=True, per=weights)
    return with_interval(found.assign(mean=found["mean"].clip(0, 1)))


def score_without_deals(scores: Floats, margin: float, deals: int) -> pd.DataFrame:
    """`score_of`, from each seed's score and its margin. The seeds may share all their luck."""
    return with_interval(pd.DataFrame([{
        "mean": scores.mean(), "deals": deals, "squares": (deals * margin / critical_value()) ** 2,
        "runs": len(scores), "run_variance": _variance_of_mean(scores), "lower_bound": SHARE,
    }]))  # fmt: skip


def _variance_of_mean(values: Floats) -> float:
    return values.var() / max(len(values) - 1, 1)


def interquartile_mean(scores: Floats, tasks: pd.DataFrame) -> tuple[float, float, float]:
    """Return the mean of the middle half of scores by seed and task, and its 95% interval.

    The seeds' margin comes from their winsorised means (Tukey and McLaughlin, 1963). That of the
    deals comes from each task's `score_of`, as far as the task lies in the middle half.
    """
    ordered, cut = np.sort(scores, axis=None), scores.size // 4
    kept = ordered[cut : scores.size - cut]
    by_seed = scores.clip(kept[0], kept[-1]).mean(axis=1) * scores.size / len(kept)
    # Trimming takes degrees of freedom too: of one task's seeds, as many as it cuts.
    freedom = len(scores) - 1 - 2 * cut / scores.shape[1] ** 2
    variance = _variance_of_mean(by_seed) * len(kept) * (scores.size - 1) / scores.size
    of_seeds = critical_value(freedom=freedom) * np.sqrt(variance / max(len(kept) - 1, 1))
    inside = ((scores >= kept[0]) & (scores <= kept[-1])).sum(axis=0)
    margin = np.hypot(of_seeds, np.linalg.norm(margins(tasks)[1] * inside / inside.sum()))
    mean = float(kept.mean())
    return mean, max(mean - margin, 0.0), min(mean + margin, 1.0)


def improvement(ours: Floats, theirs: Floats) -> tuple[float, float, float]:
    """Return the chance that a seed of ours outscores one of theirs on a task, and its interval.

    Scores are by seed and task, and a tie counts half. The interval is Newcombe's (2006, method 5),
    which keeps a width when one method always wins. It takes a seed's tasks to rise and fall
    together, so that it is cautious where they do not.
    """
    seen = float((1 + np.sign(ours[:, None] - theirs).mean()) / 2)
    pairs, others = len(ours) * len(theirs), (len(ours) + len(theirs)) / 2 - 1

    def excess(chance: float) -> float:
        shared = 1 + others * ((1 - chance) / (2 - chance) + chance / (1 + chance))
        return (seen - chance) ** 2 - critical_value() ** 2 * chance * (1 - chance) * shared / pairs

    inner = min(max(seen, 1e-9), 1 - 1e-9)
    return seen, optimize.brentq(excess, 0, inner), optimize.brentq(excess, inner, 1)
