"""Bradley-Terry ratings on the Elo scale, with intervals from resampled deals."""

from __future__ import annotations

import math

import choix
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
ELO = 400 / math.log(10)
RESAMPLES = 1000
# Every agent is granted half a deal against every other, which keeps an unbeaten one's rating
# finite. In a resample that share is random too, so an interval keeps a width when all deals agree.
IMAGINED = 0.5
LEAST_IMAGINED = 0.005


def points_by_deal(merit: Floats, agents: NDArray[np.int16], deals: int, size: int) -> Floats:
    """Count how often, in each deal, agent `i` finished ahead of agent `j`. A tie gives each half.

    `merit` and `agents` have a row for each contest, deal by deal, and a column for each entrant.
    """
    points = np.zeros(deals * size * size)
    deal = np.arange(len(merit)) // (len(merit) // deals)
    for first in range(merit.shape[1]):
        for second in range(merit.shape[1]):
            share = (1 + np.sign(merit[:, first] - merit[:, second])) / 2
            cell = (deal * size + agents[:, first]) * size + agents[:, second]
            points += np.bincount(cell, share, len(points))
    return points.reshape(deals, size, size) * (1 - np.eye(size))


def _fit(points: Floats, start: Floats | None = None) -> Floats:
    return choix.ilsr_pairwise_dense(points, initial_params=start, max_iter=100_000, tol=1e-5)


def elo_ratings(points: Floats, seed: int) -> tuple[Floats, Floats, Floats]:
    """Return ratings with a mean of 0, and the ends of their 95% intervals."""
    total = points.sum(axis=0)
    meetings = (total + total.T) / len(points)  # Of each pair, in one deal.
    fitted = _fit(total + IMAGINED * meetings)
    rng = np.random.default_rng(seed)
    kinds, counts = np.unique(points, axis=0, return_counts=True)
    samples = []
    for _ in range(RESAMPLES):
        drawn = np.tensordot(rng.multinomial(len(points), counts / len(points)), kinds, 1)
        imagined = np.maximum(rng.gamma(IMAGINED, size=total.shape), LEAST_IMAGINED)
        samples.append(_fit(drawn + imagined * meetings, fitted))
    low, high = np.quantile(samples, [0.025, 0.975], axis=0)
    return ELO * fitted, ELO * np.minimum(low, fitted), ELO * np.maximum(high, fitted)
