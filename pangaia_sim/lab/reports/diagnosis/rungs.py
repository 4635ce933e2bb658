"""Whether a study's findings on seats and on changes hold on each rung of its ladder."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pangaia_sim.core.labels import ORDINALS, seat_name
from pangaia_sim.lab.reports.diagnosis import wording
from pangaia_sim.lab.reports.diagnosis.stored import PARTY
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.stats.claims import enough, in_report
from pangaia_sim.lab.stats.estimator import SHARE, SHARE_CHANGE, interval

HOLDS, REVERSED, ABSENT, UNCLEAR = "holds", "reversed", "absent", "unclear"
NO_EDGE, UNEVEN = "no edge seen", "uneven"
OF_FINDINGS = (HOLDS, REVERSED, ABSENT, UNCLEAR)
FAILURES = (REVERSED, ABSENT, UNEVEN)
_SEATS = {seat_name(seat): seat for seat in range(len(ORDINALS))}


class Finding(NamedTuple):
    words: str
    setup_id: int
    seat: int
    effect: float  # In the study: a win rate less the fair share, or a change in one.
    clear: bool
    baseline: int | None = None


def _largest(evidence: Evidence, frame: pd.DataFrame, keys: list[str]) -> Iterator[Any]:
    """Yield the row with the largest `effect` in each setup, for its first line-up that counts."""
    final = evidence.cells[evidence.cells["final"] & evidence.cells.index.isin(frame["cell"])]
    frame = frame[frame["cell"].isin(final.drop_duplicates("setup_id").index)]
    frame = frame.assign(size=frame["effect"].abs().round(9))
    frame = frame.sort_values(["clear", "size", "effect"], ascending=False, kind="stable")
    for _, rows in frame.groupby(keys):
        yield rows.iloc[0]


def findings_of(
    evidence: Evidence, wins: Mapping[str, pd.DataFrame], changes: Mapping[str, pd.DataFrame]
) -> Iterator[Finding]:
    """Yield what the report says of each setup's seats, and each clear change of a win rate."""
    setup_ids = evidence.cells["setup_id"]
    if "seat" in wins:
        frame = evidence.where(evidence.cells["equal"], wins["seat"])
        frame = frame.assign(effect=frame["value"] - frame["fair"])
        for row in _largest(evidence, frame, ["cell"]):
            edge = f"the {row['label']} is {'favoured' if row['effect'] > 0 else 'handicapped'}"
            words = edge if row["clear"] else "no seat is clearly favoured"
            seat = _SEATS[row["label"]]
            yield Finding(words, setup_ids[row["cell"]], seat, row["effect"], row["clear"])
    for frame in (changes[key] for key in ("seat", "shared") if key in changes):
        frame = frame[frame["clear"]].assign(effect=lambda rows: rows["value"])
        for row in _largest(evidence, frame, ["cell", "baseline"]):
            seat, baseline = _SEATS.get(row["label"], PARTY), setup_ids[row["baseline"]]
            who = "the party" if seat == PARTY else f"the {row['label']}"
            than = wording.label(evidence, baseline)
            words = f"{who} wins {'more' if row['effect'] > 0 else 'less'} than with {than}"
            yield Finding(words, setup_ids[row["cell"]], seat, row["effect"], True, baseline)


def _effects(frame: pd.DataFrame, null: Any, claims: float) -> pd.DataFrame:
    """Add each row's `effect` with its 95% interval, and with one that allows for all claims."""
    frame = frame.assign(effect=frame["mean"] - null)
    frame["low"], frame["high"] = (end - null for end in interval(frame))
    frame["least"], frame["most"] = (end - null for end in interval(frame, claims=claims))
    return frame


def _status(finding: Finding, rows: pd.DataFrame) -> tuple[str, Any]:
    """Judge a finding by one rung's rows for all seats, and return the row that decides."""
    row = rows[rows["seat"] == finding.seat].iloc[0]
    if not finding.clear:
        off = rows[(rows["least"] > 0) | (rows["most"] < 0)]
        return (UNEVEN, off.loc[off["effect"].idxmax()]) if len(off) else (NO_EDGE, row)
    sign = np.sign(finding.effect)
    if min(sign * row["least"], sign * row["most"]) > 0:
        return HOLDS, row
    utmost = max(sign * row["least"], sign * row["most"])
    return REVERSED if utmost < 0 else ABSENT if utmost < abs(finding.effect) / 2 else UNCLEAR, row


def checked(
    findings: Iterable[Finding], rates: pd.DataFrame, changes: pd.DataFrame
) -> pd.DataFrame:
    """Return a row for each finding and rung, with its `status` there."""
    seats = rates[rates["seat"] != PARTY].assign(lower_bound=SHARE)
    claims = in_report("rungs", len(seats) + len(changes))
    seats = _effects(seats, 1 / seats.groupby("setup_id")["seat"].transform("nunique"), claims)
    groups: dict[Any, pd.DataFrame] = {(n, None): rows for n, rows in seats.groupby("setup_id")}
    if len(changes):
        changes = _effects(changes.assign(lower_bound=SHARE_CHANGE), 0, claims)
        groups |= dict(list(changes.groupby(["setup_id", "baseline"])))
    records = []
    for finding in findings:
        rungs = groups.get((finding.setup_id, finding.baseline), seats.head(0))
        for rung, rows in rungs.groupby("rung", sort=False):
            status, row = _status(finding, rows)
            half = abs(finding.effect) / 2
            records.append({
                "setup_id": finding.setup_id, "setup": row["setup"], "finding": finding.words,
                "in_study": finding.effect, "rung": rung, "status": status,
                **row[["seat", "deals", "effect", "low", "high"]],
                "would_take": enough(row, half, claims) if status == UNCLEAR else "",
            })  # fmt: skip
    return pd.DataFrame(records)
