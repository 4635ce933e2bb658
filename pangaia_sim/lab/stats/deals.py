"""How much of the result the deal decides, from many plays of each of many deals."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.lab.stats.estimator import critical_value

Floats = NDArray[np.float64]
_TINY = 1e-30
LEAST_REPLAYED = 100  # Deals. With fewer, the interval covers less often than it says.


def decided(wins: Floats) -> dict[str, float] | None:
    """Analyse shares of the win by deal, play and seat. If they never vary, return None.

    A deal's win rate in a few plays is noisy, so even deals that are all alike would seem to
    differ. That noise is the variance within a deal over the number of plays, and is taken off.
    `share` is what is left over the whole variance of a result: the intraclass correlation. Its
    95% interval is the jackknife's over deals, on Fisher's scale. `spread` is the standard
    deviation of the deals' true win rates.
    """
    deals, plays, _ = wins.shape
    if deals < 2 or not np.ptp(wins, axis=(0, 1)).any():
        return None
    rates, inside = wins.mean(axis=1), wins.var(axis=1, ddof=1).mean(axis=1)
    squares = ((rates - rates.mean(axis=0)) ** 2).mean(axis=1)
    between, within = squares.sum() / (deals - 1), inside.mean()

    def log_ratio(between: Floats, within: Floats) -> Floats:
        """Of the two mean squares, which is twice Fisher's z."""
        return np.log(np.maximum(plays * between, _TINY) / np.maximum(within, _TINY))

    def share(log: float) -> float:
        return float(np.clip(1 - plays / (np.exp(min(log, 100)) + plays - 1), 0, 1))

    without_each = log_ratio(
        (squares.sum() - squares * deals / (deals - 1)) / max(deals - 2, 1),
        (inside.sum() - inside) / (deals - 1),
    )
    middle = float(log_ratio(between, within))
    margin = critical_value(freedom=deals - 1) * np.sqrt((deals - 1) * without_each.var())
    return {
        "share": share(middle),
        "low": share(middle - margin),
        "high": share(middle + margin),
        "spread": float(np.sqrt(max(between - within / plays, 0))),
    }
