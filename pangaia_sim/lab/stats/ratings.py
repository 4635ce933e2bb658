"""Bradley-Terry ratings on the Elo scale, with intervals that count deals."""

from __future__ import annotations

import math

import choix
import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from pangaia_sim.lab.stats.estimator import critical_value

Floats = NDArray[np.float64]
ELO = 400 / math.log(10)
# Every agent is granted half a win and half a loss in all, which keeps an unbeaten one's rating
# finite, and gives an interval a width when all deals agree.
IMAGINED = 0.5
LEAST_DEALS = 5  # For an interval.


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


def elo_ratings(points: Floats) -> tuple[Floats, Floats, Floats]:
    """Return ratings with a mean of 0, and the ends of their 95% intervals.

    The variance is the sandwich estimator's, with deals as clusters. Of too few it is infinite.
    """
    deals, size, _ = points.shape
    imagined = IMAGINED / (size - 1) * (1 - np.eye(size))
    total = points.sum(axis=0) + imagined
    fitted = choix.ilsr_pairwise_dense(total, max_iter=100_000, tol=1e-8)
    margin = np.full(size, np.inf)
    if deals >= LEAST_DEALS:
        chance = special.expit(fitted[:, None] - fitted)  # That the row finishes ahead.
        scores = (points * chance.T - points.transpose(0, 2, 1) * chance).sum(axis=2)
        scatter = deals * np.cov(scores.T) + _laplacian(imagined * (chance**2 + chance.T**2))
        inverse = np.linalg.pinv(_laplacian((total + total.T) * chance * chance.T), rtol=1e-12)
        margin = critical_value(freedom=deals - 1) * np.sqrt(np.diag(inverse @ scatter @ inverse))
    return ELO * fitted, ELO * (fitted - margin), ELO * (fitted + margin)


def rating_against(rungs: Floats, games: Floats, share: float) -> float:
    """Return the likeliest rating of one who won this share of all its games against fixed rungs.

    It depends on nothing but that share, so the ends of the share's interval give the rating's.
    """
    wins = np.clip(share * games.sum(), IMAGINED, games.sum() - IMAGINED)

    def excess(rating: float) -> float:
        return games @ special.expit((rating - rungs) / ELO) - wins

    return optimize.brentq(excess, rungs.min() - 100 * ELO, rungs.max() + 100 * ELO)


def _laplacian(pairs: Floats) -> Floats:
    """Return the covariance of the agents' totals, given the variance of each pair's points."""
    return np.diag(pairs.sum(axis=1)) - pairs
