"""Phrases that the verdict and the findings share."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import pandas as pd

from pangaia_sim.core.wording import counted
from pangaia_sim.lab.estimates import percent
from pangaia_sim.lab.reports.balance import CHANGES
from pangaia_sim.lab.reports.evidence import NONE, Evidence
from pangaia_sim.lab.stats.claims import enough


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def setting(
    evidence: Evidence, cell: int, without: Collection[str] = (), phase: bool = False
) -> str:
    """Name a cell, like `With 3 players (blessings=true; mcts)`, but for some of its words."""
    about = evidence.cells.iloc[cell]
    players = f"players={about['players']}"
    words = [word for word in about["words"] if word not in (players, *without)]
    lineup = about["lineup"] if evidence.cells["lineup"].nunique() > 1 else ""
    when = about["phase"] if phase and evidence.adapted else ""
    details = "; ".join(filter(None, (", ".join(words), lineup, when)))
    if players in without:
        return f"With {details}" if details else ""
    count = f"With {counted(about['players'], 'player')}"
    return f"{count} ({details})" if details else count


def rate(row: Any) -> str:
    return percent(row["value"], row["low"], row["high"])


def earlier(evidence: Evidence, frame: pd.DataFrame, row: Any) -> Any:
    """Return the row of `frame` that says the same before adapting, or None."""
    cells = evidence.cells["earlier"]
    same = (frame["cell"] == cells[row["cell"]]) & (frame["label"] == row["label"])
    if "baseline" in frame:
        before = cells[row["baseline"]]
        same &= frame["baseline"] == (row["baseline"] if before == NONE else before)
        same &= frame["key"] == row["key"]
    return frame[same].iloc[0] if same.any() else None


def would_tell(row: Any, distance: float, claims: float) -> str:
    """Say what it would take to tell an estimate from a value so far away."""
    advice = f"it would take {enough(row, distance, claims)} to tell"
    if row["runs"] == 1:
        return advice
    ends = (f"{100 * row[name]:z.1f}" for name in ("lowest_run", "highest_run"))
    return f"its {row['runs']} training runs lie from {' to '.join(ends)}, and {advice}"


def subject(row: Any) -> str:
    """Name what a row of `balance.compared` is the change in."""
    return {
        "seat": f"the {row['label']}'s win rate",
        "agent": f"the win rate of {row['label']}",
        "shared": "the win rate",
        "score": "the mean score",
        "rounds": "the length",
        "comebacks": "the share of comebacks",
    }[row["key"]]


def change(row: Any) -> str:
    """Write such a row's figures, like `+1.2 rounds (+0.9 to +1.5)`."""
    value, low, high = ((100 if row["share"] else 1) * row[n] for n in ("value", "low", "high"))
    places = 1 if high - low >= 0.5 else 2
    return f"{value:+.{places}f} {CHANGES[row['key']][3]} ({low:+.{places}f} to {high:+.{places}f})"


def largest(frame: pd.DataFrame) -> Any:
    """Return the largest of some changes, a clear one if there is any."""
    ranked = frame.assign(size=frame["value"].abs().round(9))
    return ranked.sort_values(["clear", "size"], ascending=False, kind="stable").iloc[0]
