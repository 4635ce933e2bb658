"""How much of the result the deal decides, from many plays of each of many deals."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

RESAMPLES = 2000


def decided(wins: NDArray[np.float64]) -> dict[str, float] | None:
    """Analyse shares of the win by deal, play and seat. If they never vary, return None.

    A deal's win rate in a few plays is noisy, so even deals that are all alike would seem to
    differ. That noise is the variance within a deal over the number of plays, and is taken off.
    `share` is what is left over the whole variance of a result: the intraclass correlation.
    Its 95% interval resamples deals. `spread` is the standard deviation of their true win rates.
    """
    deals, plays, _ = wins.shape
    if deals < 2 or not np.ptp(wins, axis=(0, 1)).any():
        return None
    rates, inside = wins.mean(axis=1), wins.var(axis=1, ddof=1).mean(axis=1)

    def variances(picked: NDArray[np.intp]) -> tuple[Any, Any]:
        within = inside[picked].mean(axis=-1)
        return rates[picked].var(axis=-2, ddof=1).mean(axis=-1) - within / plays, within

    def share(picked: NDArray[np.intp], axis: int = -1) -> Any:
        between, within = variances(picked)
        return np.clip(between / np.maximum(between + within, 1e-12), 0, 1)

    every = np.arange(deals)
    ends = stats.bootstrap(
        (every,), share, n_resamples=RESAMPLES, batch=200, method="percentile", random_state=0
    ).confidence_interval
    return {
        "share": float(share(every)),
        "low": float(ends.low),
        "high": float(ends.high),
        "spread": float(np.sqrt(max(variances(every)[0], 0))),
    }
