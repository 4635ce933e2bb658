"""The sentences that open a report. They claim only what the `clear` columns support."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from pangaia_sim.lab.rates import percent
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Exhibit

MAX_SENTENCES = 8  # On one subject.


def findings(
    evidence: Evidence, wins: Mapping[str | None, Exhibit], changes: Mapping[str, Exhibit]
) -> list[str]:
    sentences: list[str] = []
    for by, exhibit in wins.items():
        sentences += _rates(evidence, exhibit.table, by) if by else _shared(evidence, exhibit.table)
    return [*sentences, *_changes(evidence, changes), *_cautions(evidence)]


def _setting(evidence: Evidence, cell: int) -> str:
    """Name a cell, like `With 3 players (blessings=true; mcts)`."""
    about = evidence.cells.iloc[cell]
    parts = [part for part in about["setup"].split(", ") if not part.startswith("players=")]
    lineup = about["lineup"] if evidence.cells["lineup"].nunique() > 1 else ""
    details = "; ".join(filter(None, (", ".join(parts), lineup)))
    players = f"With {about['players']} player{'s' * int(about['players'] > 1)}"
    return f"{players} ({details})" if details else players


def _rate(row: Any) -> str:
    return percent(row["value"], row["low"], row["high"])


def _rates(evidence: Evidence, table: pd.DataFrame, by: str) -> Iterator[str]:
    table = table.assign(gap=(table["value"] - table["fair"]).abs())
    cells = table.groupby("cell").agg(clear=("clear", "any"), gap=("gap", "max"))
    if len(cells) > MAX_SENTENCES:
        yield (
            f"In {cells['clear'].sum()} of {len(cells)} cases some {by} clearly wins more or less "
            f"than its fair share. The {MAX_SENTENCES} that look most uneven follow; having been "
            "picked for that, they may overstate it."
        )
    for cell in sorted(cells.sort_values(["clear", "gap"]).index[-MAX_SENTENCES:]):
        rows = table[table["cell"] == cell].sort_values("value", ascending=False, kind="stable")
        best, worst = rows.iloc[0], rows.iloc[-1]
        best_name, worst_name = (f"{'the ' * (by == 'seat')}{r['label']}" for r in (best, worst))
        told = f"{best_name} wins {_rate(best)}"
        told += f" and {worst_name} {_rate(worst)}" * (len(rows) > 2 or by == "agent")
        if best["clear"] and worst["clear"]:
            verdict = "The difference is clear."
        elif best["clear"] or worst["clear"]:
            verdict = f"The {'advantage' if best['clear'] else 'handicap'} is clear."
        elif rows["clear"].any():
            verdict = f"Another {by} is clearly off its share."
        else:
            verdict = f"The data cannot tell any {by} from fair."
        yield f"{_setting(evidence, cell)} {told}; fair is {best['fair']:.1%}. {verdict}"


def _shared(evidence: Evidence, table: pd.DataFrame) -> Iterator[str]:
    if len(table) > MAX_SENTENCES:
        yield f"Of {len(table)} cases, these have the highest and the lowest win rates."
        ranked, half = (
            table.sort_values("value", ascending=False, kind="stable"),
            MAX_SENTENCES // 2,
        )
        table = pd.concat([ranked.head(half), ranked.tail(half)])
    for _, row in table.iterrows():
        yield f"{_setting(evidence, row['cell'])} the game is won {_rate(row)} of the time."


def _change(key: str, row: Any) -> str:
    subject, scale, unit = {
        "seat": (f"the {row['label']}'s win rate", 100, "percentage points"),
        "agent": (f"the win rate of {row['label']}", 100, "percentage points"),
        "shared": ("the win rate", 100, "percentage points"),
        "score": ("the mean score", 1, "points"),
        "rounds": ("the length", 1, "rounds"),
    }[key]
    value, low, high = (scale * row[name] for name in ("value", "low", "high"))
    places = 1 if abs(value) >= 0.5 or high - low >= 0.5 else 2
    return f"{subject} by {value:+.{places}f} {unit} ({low:+.{places}f} to {high:+.{places}f})"


def _changes(evidence: Evidence, changes: Mapping[str, Exhibit]) -> Iterator[str]:
    if not changes:
        return
    table = pd.concat([e.table.assign(key=key, share=e.share) for key, e in changes.items()])
    table = table.assign(size=table["value"].abs(), weight=lambda t: t["size"] * t["share"])
    table["weight"] *= table["clear"]
    pairs = table.groupby(["cell", "against"], sort=False)
    ranks = pairs.agg(weight=("weight", "max"), clear=("clear", "any"))
    if len(ranks) > MAX_SENTENCES:
        yield (
            f"{ranks['clear'].sum()} of {len(ranks)} changes to the setup have a clear effect. "
            f"The {MAX_SENTENCES} with the largest on win rates follow."
        )
    for cell, against in sorted(ranks.sort_values(["weight", "clear"]).index[-MAX_SENTENCES:]):
        rows = pairs.get_group((cell, against))
        rows = rows.assign(size=rows["size"].round(9))
        rows = rows.sort_values(["clear", "size"], ascending=False, kind="stable")
        largest = {
            key: rows[rows["key"] == key].iloc[0] for key in changes if key in set(rows["key"])
        }
        clear = [_change(key, row) for key, row in largest.items() if row["clear"]]
        unclear = [
            _change(k, row) for k, row in largest.items() if row["share"] and not row["clear"]
        ]
        sentence = f"Going from {against} to {evidence.cells['name'][cell]} "
        sentence += f"changes {', and '.join(clear)}." if clear else "has no clear effect."
        if unclear:
            sentence += f" The data cannot tell whether it moves {', or '.join(unclear)}."
        yield sentence


def _cautions(evidence: Evidence) -> Iterator[str]:
    truncated = evidence.games["truncated"]
    if "stored_rows" in evidence.provenance:
        yield f"The results are too large for a report; it uses the first {len(truncated):,} games."
    if truncated.any():
        yield (
            f"{truncated.sum():,} of the {len(truncated):,} games ({truncated.mean():.1%}) were "
            "truncated at the limit on their length, and count as they stood."
        )
