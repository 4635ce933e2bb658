"""A study's measures against its aims: whether each is met, and how to say so."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core.labels import short_label
from pangaia_sim.core.wording import counted, listing
from pangaia_sim.lab.estimates import percent
from pangaia_sim.lab.nets import FULL_SKILL, NET, players_of_skill
from pangaia_sim.lab.reports.balance import claims_in
from pangaia_sim.lab.reports.measures import NUMBER, SHARE, WORTH
from pangaia_sim.lab.stats import aims, claims, estimator

MAX_NAMED = 12  # Measures of one aim, in a sentence.
FINEST = 0.005  # The least miss from a bound that it is worth advising on.
BEFORE = " before adapting"  # Ends the name of players who went on to adapt.
_LOWER_BOUNDS = {NUMBER: estimator.UNBOUNDED, SHARE: estimator.SHARE, WORTH: estimator.SHARE_CHANGE}
_UNITS = {NUMBER: "", SHARE: "", WORTH: " percentage points"}


def measured(summary: Mapping[str, Any], tries: int = 1) -> pd.DataFrame:
    """Return what a study measured: each `value` with its interval, and its `miss` and `excess`.

    `off` and `met` say that it is clearly outside its aim, or clearly within it, even if that is
    the best of so many `tries`. `clear` says that it differs from the mean of its group. The
    `least_excess` and the `most_excess` hold for all measures and tries together.
    """
    frame = pd.DataFrame(summary["values"])
    frame = frame.astype(
        dict.fromkeys([*aims.ESTIMATE[2:5], "run_variance", "goal", "scale"], float)
    )
    frame = estimator.with_interval(frame.assign(lower_bound=frame["unit"].map(_LOWER_BOUNDS)))
    least, most = (
        frame["least"].astype(float).fillna(-np.inf),
        frame["most"].astype(float).fillna(np.inf),
    )
    lower_bound = frame["lower_bound"].mask(
        frame["compared"] & (frame["unit"] == SHARE), estimator.SHARE_CHANGE
    )
    tested = pd.DataFrame(summary["tested"], dtype=float).assign(lower_bound=lower_bound)
    origin = frame["goal"].mask(frame["compared"], 0)
    miss = (tested["mean"] - origin) / frame["scale"]
    ends = origin + least * frame["scale"], origin + most * frame["scale"]
    own = frame.groupby(["setup_id", "who"])["aim"].transform("size")
    has_goal = np.isfinite(least) | np.isfinite(most)
    seats = _are_seats(frame)
    ranked = np.where(
        seats,
        summary.get("seat_claims")
        or claims.in_report("seats", claims_in(frame[seats], ["setup_id", "who"])),
        claims.in_report("measures", (frame["compared"] & ~seats).sum()),
    )
    low, high = (
        (end - origin) / frame["scale"]
        for end in estimator.interval(tested, claims=tries * own.to_numpy())
    )
    return frame.assign(
        least=least, most=most, miss=miss, excess=aims.excess(miss, least, most), has_goal=has_goal,
        off=claims.against_range(tested, *ends, own.to_numpy()) == claims.OUTSIDE,
        met=has_goal & (claims.against_range(tested, *ends, tries) == claims.WITHIN),
        clear=frame["compared"] & claims.is_clear(tested, 0, ranked),
        least_excess=np.maximum(least - high, low - most).clip(lower=0),
        most_excess=np.maximum(least - low, high - most).clip(lower=0),
        tested=tested.to_dict("records"), tries=tries,
    )  # fmt: skip


def distances(rows: pd.DataFrame) -> pd.Series:
    """Return how far one setup is from each aim that has a goal."""
    rows = rows[rows["has_goal"]]
    return aims.distances(rows["excess"], rows["aim"])


def holds(rows: pd.DataFrame) -> bool:
    return bool(rows["met"][rows["has_goal"]].all())


def figure(row: Any) -> str:
    if np.isnan(row.value):
        return "unknown, as it never occurs"
    if row.unit == SHARE:
        return percent(row.value, row.low, row.high)
    times, places = (100, 1) if row.unit == WORTH else (1, 1 + (row.high - row.low < 0.5))
    value, low, high = (f"{times * x:z.{places}f}" for x in (row.value, row.low, row.high))
    return f"{value} ({low} to {high})"


def goal(row: Any) -> str:
    """Write what is wanted of a measure, like `15, to within 3%` or `4 or more`."""
    times, sign = (1, "") if row.unit == NUMBER else (100, _UNITS[row.unit] or "%")
    if row.compared or row.exact:
        wanted = "their mean" if row.compared else f"{times * row.goal:g}{sign}"
        return (
            f"{wanted}, to within {100 * row.most:g}{'%' if row.unit == NUMBER else _UNITS[WORTH]}"
        )
    low, high = (f"{times * (row.goal + end * row.scale):g}{sign}" for end in (row.least, row.most))
    if np.isinf(row.least) or np.isinf(row.most):
        return f"{high} or less" if np.isinf(row.least) else f"{low} or more"
    return f"{low} to {high}"


def _are_seats(rows: pd.DataFrame) -> pd.Series:
    return rows["compared"] & rows["measure"].str.endswith("seat's win rate")


def of_seats(rows: pd.DataFrame) -> bool:
    """Whether these measures only compare the seats' wins."""
    return bool(_are_seats(rows).all())


def _told(rows: pd.DataFrame) -> str:
    """Tell of one aim in one setup. Several measures are ranked, but seats keep their order."""
    first = rows.iloc[0]
    if of_seats(rows):
        if len(rows) == 2:
            return f"{first['name']} wins {figure(first)}"
        return f"the seats win {listing([figure(row) for row in rows.itertuples()], MAX_NAMED)}"
    if len(rows) == 1:
        return f"{first['measure']} is {figure(first)}{_UNITS[first['unit']]}"
    ranked = rows.sort_values("value", ascending=False, kind="stable")
    named = [f"{row.name} {figure(row)}" for row in ranked.itertuples()]
    unit = ", in percentage points of win rate lost without each," if first["unit"] == WORTH else ""
    return f"the ranking by {first['aim']}{unit} is {listing(named, MAX_NAMED)}"


def standing(rows: pd.DataFrame) -> str:
    """Tell of one aim in one setup, and what is wanted of it."""
    first = rows.iloc[0]
    if not of_seats(rows):
        return _told(rows) + (f"; the aim is {goal(first)}" if first["has_goal"] else "")
    told = f"{_told(rows)}, where fair is {first['goal']:.1%}"
    if len(clear := rows[rows["clear"] | rows["off"]]):
        seat = clear.loc[clear["miss"].abs().round(9).idxmax()]
        edge = "advantage" if seat["miss"] > 0 else "handicap"
        return f"{seat['name']} has a clear {edge}: {told.replace(seat['name'], 'it')}"
    if rows["met"].all():
        return f"no seat has a clear edge: {told}"
    return f"there is too little evidence to call the seats even or uneven: {told}"


def by_aim(rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield the rows of each aim in each setup, with any words that tell the setups apart."""
    several = "players" in rows and rows["players"].nunique() > 1
    for _, part in rows.groupby(["aim", "setup_id"], sort=False):
        yield f"with {counted(part['players'].iloc[0], 'player')} " if several else "", part


def _is_met(rows: pd.DataFrame) -> str:
    if not rows["has_goal"].any():
        return ""
    if rows["off"].any():
        return ", which misses"
    return ", which holds" if rows["met"].all() else ", which is too close to call"


def figures(rows: pd.DataFrame, only: Iterable[str] | None = None) -> str:
    """Tell of every aim in one setup, or `only` of some, and of several whether each is met."""
    several = len(rows.groupby(["aim", "setup_id"])) > 1
    parts = by_aim(rows if only is None else rows[rows["aim"].isin(only)])
    return "; ".join(w + _told(part) + (_is_met(part) if several else "") for w, part in parts)


def outcome(rows: pd.DataFrame) -> str:
    if of_seats(rows):
        even = f"even to within {100 * rows['most'].iloc[0]:g} percentage points"
        subject, met, missed = "the seats are", even, "uneven"
    else:
        subject, met, missed = "the target is", "met", "missed"
    if rows["off"].any():
        return f"{subject} clearly {missed}"
    return f"{subject} {met}" if holds(rows) else f"{subject} not shown to be {met}, nor {missed}"


def would_tell(rows: pd.DataFrame) -> str:
    """Say what would settle the open measure that may be furthest off, if any occurs."""
    rows = rows[rows["has_goal"] & ~rows["met"]].dropna(subset=["value", "most_excess"])
    if rows.empty:
        return ""
    row = rows.loc[rows["most_excess"].round(9).idxmax()]
    room = max(min(abs(row["miss"] - row[end]) for end in ("least", "most")), FINEST)
    return (
        f"; it would take {claims.enough(row['tested'], room * row['scale'], row['tries'])} to tell"
    )


def players(rows: pd.DataFrame) -> str:
    if pd.notna(skill := rows["skill"].iloc[0]):
        return players_of_skill(int(skill))
    names = rows["who"].unique()
    return listing([players_of_skill(FULL_SKILL) if n == NET else short_label(n) for n in names])


def standouts(rows: pd.DataFrame) -> str:
    """Name the measures of a group that are clearly above their mean, and below it."""
    clear = rows[rows["clear"] | rows["off"]].sort_values("value", ascending=False)
    sides = {"above": clear[clear["miss"] > 0], "below": clear[clear["miss"] < 0]}
    told = [
        f"Clearly {side} their mean: {listing(list(part['name']), MAX_NAMED)}."
        for side, part in sides.items()
        if len(part)
    ]
    return " ".join(told) or "None clearly differs from their mean."
