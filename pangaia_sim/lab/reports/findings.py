"""The sentences that open a report. They claim only what the `clear` columns support."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import pandas as pd

from pangaia_sim.lab.rates import percent
from pangaia_sim.lab.reports.caveats import bias, readings
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Exhibit
from pangaia_sim.lab.studies.plan import UNCHANGED

MAX_SENTENCES = 8  # On one subject.


def findings(
    evidence: Evidence, wins: Mapping[str | None, Exhibit], changes: Mapping[str, Exhibit]
) -> list[str]:
    sentences = bias(evidence.results)
    for by, exhibit in wins.items():
        sentences += _rates(evidence, exhibit.frame, by) if by else _shared(evidence, exhibit.frame)
    setups = [evidence.setup_of(setup_id) for setup_id in evidence.cells["setup_id"].unique()]
    held = readings(evidence.rules, setups)
    return [*sentences, *_changes(evidence, changes), *held, *_cautions(evidence)]


def _setting(evidence: Evidence, cell: int, without: Collection[str] = ()) -> str:
    """Name a cell, like `With 3 players (blessings=true; mcts)`, but for some of its words."""
    about = evidence.cells.iloc[cell]
    players = f"players={about['players']}"
    words = [word for word in about["words"] if word not in (players, *without)]
    lineup = about["lineup"] if evidence.cells["lineup"].nunique() > 1 else ""
    details = "; ".join(filter(None, (", ".join(words), lineup)))
    if players in without:
        return f"With {details}" if details else ""
    count = f"With {about['players']} player{'s' * int(about['players'] > 1)}"
    return f"{count} ({details})" if details else count


def _rate(row: Any) -> str:
    return percent(row["value"], row["low"], row["high"])


def _rates(evidence: Evidence, frame: pd.DataFrame, by: str) -> Iterator[str]:
    frame = frame.assign(gap=(frame["value"] - frame["fair"]).abs())
    cells = frame.groupby("cell").agg(clear=("clear", "any"), gap=("gap", "max"))
    if len(cells) > MAX_SENTENCES:
        yield (
            f"In {cells['clear'].sum()} of {len(cells)} cases some {by} clearly wins more or less "
            f"than its fair share. The {MAX_SENTENCES} that look most uneven follow; having been "
            "picked for that, they may overstate it."
        )
    for cell in sorted(cells.sort_values(["clear", "gap"]).index[-MAX_SENTENCES:]):
        rows = frame[frame["cell"] == cell].sort_values("value", ascending=False, kind="stable")
        best, worst = rows.iloc[0], rows.iloc[-1]
        best_name, worst_name = (f"{'the ' * (by == 'seat')}{r['label']}" for r in (best, worst))
        told = f"{best_name} wins {_rate(best)}"
        told += f" and {worst_name} {_rate(worst)}" * (len(rows) > 2 or by == "agent")
        if best["clear"] and worst["clear"] and len(rows) > 2:
            verdict = "The difference is clear."
        elif best["clear"] or worst["clear"]:
            verdict = f"The {'advantage' if best['clear'] else 'handicap'} is clear."
        elif rows["clear"].any():
            verdict = f"Another {by} is clearly off its share."
        else:
            verdict = f"The data cannot tell any {by} from fair."
        yield f"{_setting(evidence, cell)} {told}; fair is {best['fair']:.1%}. {verdict}"


def _shared(evidence: Evidence, frame: pd.DataFrame) -> Iterator[str]:
    if len(frame) > MAX_SENTENCES:
        yield f"Of {len(frame)} cases, these have the highest and the lowest win rates."
        ranked, half = (
            frame.sort_values("value", ascending=False, kind="stable"),
            MAX_SENTENCES // 2,
        )
        frame = pd.concat([ranked.head(half), ranked.tail(half)])
    for _, row in frame.iterrows():
        yield f"{_setting(evidence, row['cell'])} the game is won {_rate(row)} of the time."


def _change(row: Any) -> str:
    subject, scale, unit = {
        "seat": (f"the {row['label']}'s win rate", 100, "percentage points"),
        "agent": (f"the win rate of {row['label']}", 100, "percentage points"),
        "shared": ("the win rate", 100, "percentage points"),
        "score": ("the mean score", 1, "points"),
        "rounds": ("the length", 1, "rounds"),
    }[row["key"]]
    value, low, high = (scale * row[name] for name in ("value", "low", "high"))
    places = 1 if high - low >= 0.5 else 2
    figures = f"{value:+.{places}f} {unit} ({low:+.{places}f} to {high:+.{places}f})"
    if row["clear"]:
        return f"{subject} by {figures}"
    many = ", given how many things were compared" * bool(low * high > 0)
    return f"The data cannot tell whether {subject} changes{many}: {figures}."


def _cause(evidence: Evidence, cell: int, baseline: int) -> str:
    """Name a change, like `With 2 players, going from turns=20 to turns=15`."""
    new, old = (evidence.cells["words"][index] for index in (cell, baseline))
    gained = [word for word in new if word not in old]
    lost = [word for word in old if word not in new and word != UNCHANGED]
    cause = f"going from {lost[0]} to" if lost else "the variant"
    setting = _setting(evidence, baseline, [*lost, UNCHANGED])
    opening = f"{setting}, {cause}" if setting else cause[0].upper() + cause[1:]
    return f"{opening} {', '.join(gained)}"


def _changes(evidence: Evidence, changes: Mapping[str, Exhibit]) -> Iterator[str]:
    if not changes:
        return
    frame = pd.concat([e.frame.assign(key=key, share=e.share) for key, e in changes.items()])
    frame["size"] = frame["value"].abs().round(9)
    frame["weight"] = frame["size"] * frame["share"] * frame["clear"]
    pairs = frame.groupby(["cell", "baseline"])
    ranks = pairs.agg(weight=("weight", "max"), clear=("clear", "any"))
    if len(ranks) > MAX_SENTENCES:
        yield (
            f"{ranks['clear'].sum()} of {len(ranks)} changes to the setup have a clear effect. "
            f"The {MAX_SENTENCES} with the largest on win rates follow."
        )
    for pair in sorted(ranks.sort_values(["weight", "clear"]).index[-MAX_SENTENCES:]):
        rows = pairs.get_group(pair).sort_values(["clear", "size"], ascending=False, kind="stable")
        largest = [row for key in changes for _, row in rows[rows["key"] == key].head(1).iterrows()]
        clear = [_change(row) for row in largest if row["clear"]]
        effect = f"changes {', and '.join(clear)}." if clear else "has no clear effect."
        doubts = [_change(row) for row in largest if row["share"] and not row["clear"]]
        yield " ".join((_cause(evidence, *pair), effect, *doubts))


def _cautions(evidence: Evidence) -> Iterator[str]:
    truncated = evidence.games["truncated"]
    if "stored_rows" in evidence.provenance:
        yield f"The results are too large for a report; it uses the first {len(truncated):,} games."
    if truncated.any():
        yield (
            f"{truncated.sum():,} of the {len(truncated):,} games ({truncated.mean():.1%}) were "
            "truncated at the limit on their length, and count as they stood."
        )
