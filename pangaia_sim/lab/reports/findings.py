"""Findings on win rates and on changes. They claim only what the `clear` columns support."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from pangaia_sim.core.wording import listing
from pangaia_sim.lab.play.schema import UNCHANGED
from pangaia_sim.lab.reports import wording
from pangaia_sim.lab.reports.balance import WINS, picked
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Exhibit
from pangaia_sim.lab.reports.wording import rate, setting
from pangaia_sim.lab.stats.claims import TOLERANCE

MAX_SENTENCES = 8  # On one subject. Of more cases than this, only a few are told.
FEW = 3


def on_wins(evidence: Evidence, wins: Mapping[str, Exhibit]) -> Iterator[str]:
    for key, exhibit in wins.items():
        frame = exhibit.estimates
        if key == "shared":
            yield from _shared(evidence, frame)
        elif len(frame := evidence.where(evidence.cells["equal"] | (key == "agent"), frame)):
            yield from _rates(evidence, picked(frame), key)


def _after(evidence: Evidence, cell: int) -> str:
    return " after adapting" if evidence.cells["adapted"][cell] else ""


def _rates(evidence: Evidence, everything: pd.DataFrame, by: str) -> Iterator[str]:
    names = "the " + everything["label"] if by == "seat" else everything["label"]
    gap = (everything["value"] - everything["fair"]).abs()
    everything = everything.assign(called=names, gap=gap)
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
        wins = f"{best['called']} wins {rate(best)}"
        if len(rows) > 2 or by == "agent":
            wins += f" and {worst['called']} {rate(worst)}"
        told = (
            f"{setting(evidence, cell)} {wins}{_after(evidence, cell)}; "
            f"fair is {best['fair']:.1%}. {_conclusion(rows, by)}"
        )
        if (before := wording.earlier(evidence, everything, best)) is not None:
            told += f" Before adapting {best['called']} won {rate(before)}."
        yield told


def _conclusion(rows: pd.DataFrame, by: str) -> str:
    best, worst = rows.iloc[0], rows.iloc[-1]
    if not rows["clear"].any():
        return f"The data cannot tell any {by} from fair."
    if best["clear"] and worst["clear"] and len(rows) > 2:
        return "The difference is clear."
    if best["clear"] or worst["clear"]:
        return f"The {'advantage' if best['clear'] else 'handicap'} is clear."
    return f"Another {by} is clearly off its share."


def _shared(evidence: Evidence, everything: pd.DataFrame) -> Iterator[str]:
    frame = evidence.where(evidence.cells["latest"], everything)
    if len(frame) > MAX_SENTENCES:
        yield f"Of {len(frame)} cases, these have the highest and the lowest win rates."
        ranked = frame.sort_values("value", ascending=False, kind="stable")
        frame = pd.concat([ranked.head(FEW - 1), ranked.tail(FEW - 1)])
    for _, row in frame.iterrows():
        cell, before = row["cell"], wording.earlier(evidence, everything, row)
        told = f"{setting(evidence, cell)} the game is won {rate(row)} of the time"
        told += _after(evidence, cell)
        yield f"{told}." if before is None else f"{told}, and {rate(before)} before."


def _undecided(row: Any) -> str:
    """Tell of a change in a win rate that is not clear."""
    told = f"The data cannot tell whether {wording.subject(row)} changes: {wording.change(row)}"
    if row["low"] > 0 or row["high"] < 0:
        told += ", which among all of this report's comparisons may be chance"
    if max(-row["low"], row["high"]) <= TOLERANCE:
        return f"{told}."
    return f"{told}; {wording.would_tell(row, max(abs(row['value']), TOLERANCE), row['claims'])}."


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
    everything = everything[evidence.of(everything, "equal") | (everything["key"] != "seat")]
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
        if pair in evidence.fitness.unmet:
            yield f"{cause(evidence, *pair)} is not put to the test: these players hardly meet it."
            continue
        rows = [
            wording.largest(part) for _, part in pairs.get_group(pair).groupby("key", sort=False)
        ]
        clear = [f"{wording.subject(row)} by {wording.change(row)}" for row in rows if row["clear"]]
        effect = f"changes {listing(clear, 6)}" if clear else "has no clear effect"
        effect += _after(evidence, pair[0])
        wins = [row for row in rows if row["key"] in WINS]
        told = [cause(evidence, *pair), f"{effect}."]
        told += [_undecided(row) for row in wins if not row["clear"]]
        for row in wins:
            if (before := wording.earlier(evidence, everything, row)) is not None:
                did = "changed by" if before["clear"] else "did not clearly change:"
                told += [
                    f"Before adapting, {wording.subject(before)} {did} {wording.change(before)}."
                ]
        yield " ".join(told)
