"""Who wins, and what a changed setup does. Only these parts of a report call anything clear."""

from __future__ import annotations

import pandas as pd

from pangaia_sim.lab.estimates import is_clear, paired_moments
from pangaia_sim.lab.labels import short_label
from pangaia_sim.lab.rates import moments
from pangaia_sim.lab.reports.evidence import Evidence, seat_name, with_interval
from pangaia_sim.lab.reports.exhibits import Exhibit

SHARED = "all seats"


def _claims(frame: pd.DataFrame, keys: list[str]) -> int:
    """Count a DataFrame's claims. Two sides that share one win make a single claim."""
    sizes = frame.groupby(keys).size()
    return int((sizes - (sizes == 2)).sum())


def _labels(frame: pd.DataFrame, by: str | None) -> pd.Series | str:
    if by is None:
        return SHARED
    return frame[by].map(seat_name) if by == "seat" else frame[by].astype(str).map(short_label)


def _groupings(evidence: Evidence) -> dict[str | None, pd.Series]:
    """The ways to split a win, and the cells in which each makes sense."""
    shared = evidence.cells["cooperative"]
    return {"seat": ~shared, "agent": ~shared & (evidence.cells["agents"] > 1), None: shared}


def win_exhibits(evidence: Evidence) -> dict[str | None, Exhibit]:
    """Return win rates by `seat`, by `agent`, and under None those that all seats share."""
    exhibits = {}
    for by, chosen in _groupings(evidence).items():
        rows = evidence.where(chosen)
        if rows.empty:
            continue
        frame = with_interval(moments(rows, ["cell", by] if by else ["cell"], "win"), 0.0)
        frame["label"] = _labels(frame, by)
        if by:
            frame["fair"] = 1 / evidence.of(frame, "players")
            frame["clear"] = is_clear(frame, frame["fair"], _claims(frame, ["cell"]), least=0.0)
        title = f"Win rate by {by}" if by else "Shared win rate"
        exhibits[by] = Exhibit(title, frame, "win rate", share=True)
    return exhibits


def _pairs(evidence: Evidence) -> pd.DataFrame:
    """Return each `cell` with each `baseline`: the same line-up, on a setup one change away."""
    cells = evidence.cells
    numbers = {key: n for n, key in enumerate(zip(cells["setup_id"], cells["lineup"], strict=True))}
    pairs = [
        (number, numbers[baseline, lineup])
        for (setup_id, lineup), number in numbers.items()
        for baseline in evidence.setups[setup_id].get("baselines", ())
        if (baseline, lineup) in numbers
    ]
    return pd.DataFrame(pairs, columns=["cell", "baseline"], dtype=int)


def change_exhibits(evidence: Evidence) -> dict[str, Exhibit]:
    """Return the paired differences in `seat`, `agent`, `shared`, `score` and `rounds`."""
    pairs, cells = _pairs(evidence), evidence.cells
    frames: dict[str, pd.DataFrame] = {}

    def compare(key: str, column: str, by: str | None, usable: pd.DataFrame) -> None:
        if len(usable):
            frame = paired_moments(evidence.rows, column, [by] if by else [], "cell", usable)
            if len(frame) and (column == "win" or frame[["mean", "squares"]].any(axis=None)):
                frames[key] = frame.assign(label=_labels(frame, by))

    def both(column: pd.Series) -> tuple[pd.Series, pd.Series]:
        return pairs["cell"].map(column), pairs["baseline"].map(column)

    players, players_before = both(cells["players"])
    for by, chosen in _groupings(evidence).items():
        after, before = both(chosen)
        alike = (players == players_before) | (by is None)  # Else the fair share differs too.
        compare(by or "shared", "win", by, pairs[after & before & alike])
    compare("score", "score", None, pairs)
    compare("rounds", "rounds", None, pairs)

    claims = sum(_claims(frame, ["cell", "baseline"]) for frame in frames.values())
    return {key: _change(key, frame, claims) for key, frame in frames.items()}


_CHANGES = {
    "seat": ("Change in win rate by seat", "percentage points"),
    "agent": ("Change in win rate by agent", "percentage points"),
    "shared": ("Change in shared win rate", "percentage points"),
    "score": ("Change in mean score", "points"),
    "rounds": ("Change in length", "rounds"),
}


def _change(key: str, frame: pd.DataFrame, claims: int) -> Exhibit:
    share = key not in ("score", "rounds")
    least = -1.0 if share else None
    frame = with_interval(frame, least).assign(clear=is_clear(frame, 0, claims, least))
    title, unit = _CHANGES[key]
    return Exhibit(title, frame, f"change in {unit}", share=share, signed=True)
