"""Findings on win rates and on changes. They claim only what the `clear` columns support."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from pangaia_sim.core.wording import listing
from pangaia_sim.lab.play.schema import UNCHANGED
from pangaia_sim.lab.reports import wording
from pangaia_sim.lab.reports.balance import WINS
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Exhibit
from pangaia_sim.lab.reports.wording import rate, setting

MAX_SENTENCES = 8  # On one subject. Of more cases than this, only a few are told.
FEW = 3


def on_wins(evidence: Evidence, wins: Mapping[str, Exhibit]) -> Iterator[str]:
    for key, exhibit in wins.items():
        frame = exhibit.estimates
        yield from _shared(evidence, frame) if key == "shared" else _rates(evidence, frame, key)


def _rates(evidence: Evidence, everything: pd.DataFrame, by: str) -> Iterator[str]:
    everything = everything.assign(gap=(everything["value"] - everything["fair"]).abs())
    frame = evidence.where(evidence.cells["latest"], everything)
    cells = frame.groupby("cell").agg(clear=("clear", "any"), gap=("gap", "max"))
    if len(cells) > MAX_SENTENCES:
        yield (
            f"In {cells['clear'].sum()} of {len(cells)} cases some {by} clearly wins more or less "
            f"than its fair share. The {FEW} that look most uneven follow; having been picked for "
            "that, they may overstate it."
        )
        cells = cells.sort_values(["clear", "gap"]).tail(FEW)
    for cell in sorted(cells.index):
        rows = frame[frame["cell"] == cell].sort_values("value", ascending=False, kind="stable")
        best, worst = rows.iloc[0], rows.iloc[-1]
        best_name, worst_name = (f"{'the ' * (by == 'seat')}{r['label']}" for r in (best, worst))
        told = f"{best_name} wins {rate(best)}"
        told += f" and {worst_name} {rate(worst)}" * (len(rows) > 2 or by == "agent")
        told += " after adapting" * bool(evidence.cells["adapted"][cell])
        told = (
            f"{setting(evidence, cell)} {told}; fair is {best['fair']:.1%}. {_judgement(rows, by)}"
        )
        if (before := wording.earlier(evidence, everything, best)) is not None:
            told += f" Before adapting {best_name} won {rate(before)}."
        yield told


def _judgement(rows: pd.DataFrame, by: str) -> str:
    best, worst = rows.iloc[0], rows.iloc[-1]
    apart = next((row for _, row in rows.iterrows() if wording.runs_differ(row)), None)
    runs = "" if apart is None else f"{wording.run_range(apart)} for {'the ' * (by == 'seat')}"
    runs += "" if apart is None else apart["label"]
    if not rows["clear"].any():
        if runs:
            return f"The training runs disagree, {runs}, so nothing is claimed."
        return f"The data cannot tell any {by} from fair."
    if best["clear"] and worst["clear"] and len(rows) > 2:
        claim = "The difference is clear"
    elif best["clear"] or worst["clear"]:
        claim = f"The {'advantage' if best['clear'] else 'handicap'} is clear"
    else:
        claim = f"Another {by} is clearly off its share"
    return f"{claim}, but the training runs disagree on the size, {runs}." if runs else f"{claim}."


def _shared(evidence: Evidence, everything: pd.DataFrame) -> Iterator[str]:
    frame = evidence.where(evidence.cells["latest"], everything)
    if len(frame) > MAX_SENTENCES:
        yield f"Of {len(frame)} cases, these have the highest and the lowest win rates."
        ranked = frame.sort_values("value", ascending=False, kind="stable")
        frame = pd.concat([ranked.head(FEW - 1), ranked.tail(FEW - 1)])
    for _, row in frame.iterrows():
        told = f"{setting(evidence, row['cell'])} the game is won {rate(row)} of the time"
        told += " after adapting" * bool(evidence.cells["adapted"][row["cell"]])
        if (before := wording.earlier(evidence, everything, row)) is not None:
            told += f", and {rate(before)} before"
        if wording.runs_differ(row):
            told += f". The training runs disagree, {wording.run_range(row)}"
        yield f"{told}."


def _doubt(row: Any) -> str:
    subject, figures = wording.subject(row), wording.change(row)
    if wording.runs_differ(row):
        return f"The training runs disagree on whether {subject} changes: {figures}."
    many = ", given how many things were compared" * bool(row["low"] * row["high"] > 0)
    return f"The data cannot tell whether {subject} changes{many}: {figures}."


def cause(evidence: Evidence, cell: int, baseline: int) -> str:
    """Name a change, like `With 2 players, going from turns=20 to turns=15`."""
    new, old = (evidence.cells["words"][index] for index in (cell, baseline))
    gained = [word for word in new if word not in old]
    lost = [word for word in old if word not in new and word != UNCHANGED]
    told = f"going from {', '.join(lost)} to" if lost else "the variant"
    where = setting(evidence, baseline, [*lost, UNCHANGED])
    opening = f"{where}, {told}" if where else told[0].upper() + told[1:]
    return f"{opening} {', '.join(gained)}"


def on_changes(evidence: Evidence, changes: Mapping[str, Exhibit]) -> Iterator[str]:
    if not changes:
        return
    everything = pd.concat([exhibit.estimates for exhibit in changes.values()], ignore_index=True)
    frame = evidence.where(evidence.cells["latest"], everything)
    frame = frame.assign(weight=frame["value"].abs() * frame["key"].isin(WINS) * frame["clear"])
    pairs = frame.groupby(["cell", "baseline"])
    ranks = pairs.agg(weight=("weight", "max"), clear=("clear", "any"))
    if len(ranks) > MAX_SENTENCES:
        yield (
            f"{ranks['clear'].sum()} of {len(ranks)} changes to the setup have a clear effect. "
            f"The {FEW} with the largest on win rates follow."
        )
        ranks = ranks.sort_values(["weight", "clear"]).tail(FEW)
    for pair in sorted(ranks.index):
        rows = [
            wording.largest(part) for _, part in pairs.get_group(pair).groupby("key", sort=False)
        ]
        clear = [f"{wording.subject(row)} by {wording.change(row)}" for row in rows if row["clear"]]
        effect = f"changes {listing(clear, 6)}" if clear else "has no clear effect"
        effect += " after adapting" * bool(evidence.cells["adapted"][pair[0]])
        wins = [row for row in rows if row["key"] in WINS]
        told = [cause(evidence, *pair), f"{effect}.", *(_doubt(r) for r in wins if not r["clear"])]
        for row in wins:
            if (before := wording.earlier(evidence, everything, row)) is not None:
                did = "changed by" if before["clear"] else "did not clearly change:"
                told += [
                    f"Before adapting, {wording.subject(before)} {did} {wording.change(before)}."
                ]
        yield " ".join(told)
