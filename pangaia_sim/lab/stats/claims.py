"""What estimates support, and what it would take where they support nothing."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pangaia_sim.lab.stats.estimator import critical_value, interval, margins

TOLERANCE = 0.03  # A seat that is no further than this from its share counts as even.
LEAST_DEALS = 30  # With fewer, a t interval is too rough a guide to call anything clear.
WITHIN, OUTSIDE, UNCLEAR = "within", "outside", "unclear"
MOST_RUNS = 100  # That it is worth advising.
# A report may make a false claim 5% of the time. This is how its parts share that risk.
RISK = {
    "seats": 0.3, "measures": 0.04, "moved": 0.01,
    "agents": 0.05, "strongest": 0.05, "changes": 0.15, "variants": 0.02,
    "costs": 0.02, "shared costs": 0.01, "adapting": 0.025, "gains": 0.025, "edges": 0.025,
    "uses": 0.025, "strategies": 0.15, "steps": 0.025, "rungs": 0.05, "maps": 0.025,
}  # fmt: skip
_POWER = 0.84  # The normal quantile of four in five.
_ROUNDING = 1e-12


def in_report(part: str, claims: float) -> float:
    """Return the number of claims to allow for, when one part of a report makes so many."""
    return max(claims, 1) / RISK[part]


def against_goal(frame: Any, goal: Any, tolerance: Any = TOLERANCE, claims: float = 1) -> Any:
    """Say whether each estimate is clearly `WITHIN` a tolerance of its goal, or `OUTSIDE` it.

    Otherwise it is `UNCLEAR`. Of so many `claims`, any is false at most 5% of the time. To claim
    that all of several estimates are within is one claim, since one of them must err for it.
    """
    goal, room = np.asarray(goal), np.asarray(tolerance)
    return against_range(frame, goal - room, goal + room, claims)


def against_range(frame: Any, least: Any, most: Any, claims: Any = 1) -> Any:
    """Like `against_goal`, for a range that may be open at either end."""
    low, high = interval(frame, claims=claims)
    least, most = np.asarray(least) - _ROUNDING, np.asarray(most) + _ROUNDING
    sound = np.isfinite(np.asarray(frame["lower_bound"], float)) | (frame["deals"] >= LEAST_DEALS)
    within, outside = (low >= least) & (high <= most), (low > most) | (high < least)
    return np.select([sound & within, sound & outside], [WITHIN, OUTSIDE], UNCLEAR)


def is_clear(frame: Any, null: Any, claims: Any) -> Any:
    """Whether each estimate differs from `null`."""
    return against_goal(frame, null, 0, claims) == OUTSIDE


def enough(row: Any, distance: float, claims: float = 1) -> str:
    """Say what would tell an estimate from a value so far away, like `about 4,300 deals`.

    That much would do four times in five, if the variances are as they look now.
    """
    z = critical_value(claims=claims)
    margin = distance * z / (z + _POWER)
    _, of_deals, of_runs = map(float, margins(row, claims=claims))
    deals, runs = int(row["deals"]), int(row.get("runs", 1))
    if not math.isfinite(of_deals):
        return f"at least {LEAST_DEALS} deals"
    # Deals and runs may each take half of the squared margin, and what the other leaves of its own.
    for_runs = math.sqrt(max(margin**2 - of_deals**2, margin**2 / 2))
    more_runs, left = runs, of_runs
    while left > for_runs and more_runs < MOST_RUNS:
        more_runs += 1
        error = math.sqrt(row["run_variance"] * runs / more_runs)
        left = float(critical_value(claims=claims, freedom=more_runs - 1)) * error
    # The deals that a share imagines narrow its margin too, and are not played.
    imagined = z * z * row.get("correlation", 1) if math.isfinite(row["lower_bound"]) else 0
    needed = (deals + imagined) * of_deals**2 / (margin**2 - min(left, for_runs) ** 2)
    more_deals = f"{_rounded_up(max(needed, LEAST_DEALS)):,} deals"
    if more_runs == runs:
        return f"about {more_deals}"
    training = f"{'over' if left > for_runs else 'about'} {more_runs} training runs"
    return f"{training} of {more_deals}" if needed > deals + imagined else training


def _rounded_up(number: float) -> int:
    """To two figures."""
    step = 10 ** max(int(math.log10(number)) - 1, 0)
    return math.ceil(number / step) * step
