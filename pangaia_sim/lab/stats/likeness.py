"""Which skills play like a table: a test of its games against each skill's, inverted.

Each figure of a game is replaced by its rank among all the simulated games, so that no stall or
slip of the pen counts for much, and the mean of even five games is near to normal.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.lab.stats.estimator import critical_value

SKILLS = np.arange(101)
SLACK = 2  # Points of skill at each end, since those between the simulated are interpolated.
FINE = 10  # Points of skill either way, for which `games_needed` is given.


class Sample(NamedTuple):
    """Games of one kind, such as of three players. Each row holds one game's figures."""

    table: NDArray[np.float64]
    simulated: NDArray[np.float64]  # By skill, game and figure. The skills go evenly from 0 to 100.


def _ranked(sample: Sample) -> Sample:
    pooled = np.sort(sample.simulated.reshape(-1, sample.table.shape[1]), axis=0)

    def ranks(games: Any) -> Any:
        ends = [
            sum(np.searchsorted(column, games[..., n], side) for side in ("left", "right"))
            for n, column in enumerate(pooled.T)
        ]
        return np.stack(ends, axis=-1) / (2 * len(pooled))

    return Sample(*map(ranks, sample))


def _index(sample: Sample) -> tuple[Any, Any]:
    """Give every game the sum of its ranks that best tells its skill, by least squares."""
    table, simulated = _ranked(sample)
    levels, games, figures = simulated.shape
    skills = np.linspace(-50, 50, levels).repeat(games)
    weights = np.linalg.lstsq(simulated.reshape(-1, figures) - 0.5, skills, rcond=1e-6)[0]
    return table @ weights, simulated @ weights


def _standard_scores(pairs: Iterable[tuple[Any, Any]]) -> NDArray[np.float64]:
    """Return by how many standard errors a table lies above each skill. Both sides have noise."""
    gap, variance = np.zeros(len(SKILLS)), np.zeros(len(SKILLS))
    for table, simulated in pairs:
        levels, games = np.linspace(0, 100, len(simulated)), len(table)
        gap += table.sum() - games * np.interp(SKILLS, levels, simulated.mean(axis=1))
        of_a_game = np.interp(SKILLS, levels, simulated.var(axis=1, ddof=1))
        variance += games * of_a_game * (1 + games / simulated.shape[1])
    return gap / np.sqrt(np.maximum(variance, 1e-12))


def _kept(scores: Any, claims: float) -> tuple[int, int] | None:
    kept = SKILLS[np.abs(scores) <= critical_value(claims=claims)]
    return (max(int(kept[0]) - SLACK, 0), min(int(kept[-1]) + SLACK, 100)) if len(kept) else None


def skill_of(samples: Sequence[Sample]) -> tuple[int, tuple[int, int] | None]:
    """Return the nearest skill, and the 95% interval, or None if no skill plays like the table."""
    scores = _standard_scores(map(_index, samples))
    return int(np.abs(scores).argmin()), _kept(scores, 1)


def skills_by(samples: Sequence[Sample], claims: float) -> tuple[int, int] | None:
    """Return the skills that samples of a single figure leave open, as one of so many claims."""
    # A rank cannot say how far beyond all the simulated games a table lies.
    beyond = [
        (one.table < one.simulated.min()) | (one.table > one.simulated.max()) for one in samples
    ]
    if np.concatenate(beyond).mean() > 0.5:
        return None
    ranked = map(_ranked, samples)
    return _kept(_standard_scores((a[..., 0], b[..., 0]) for a, b in ranked), claims)


def games_needed(sample: Sample) -> float:
    """Return about how many such games would give a skill to within `FINE` points."""
    simulated = _index(sample)[1]
    slope = np.polyfit(np.linspace(0, 100, len(simulated)), simulated.mean(axis=1), 1)[0]
    variance = simulated.var(axis=1).mean()
    return float(critical_value() ** 2 * variance / (FINE * slope) ** 2) if slope > 0 else np.inf
