"""Cards, slots and other parts by name, and which of them are hardly or nearly always used."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core import topics
from pangaia_sim.core.wording import listing
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Exhibit, stacked
from pangaia_sim.lab.reports.sample import Sample
from pangaia_sim.lab.stats.claims import in_report
from pangaia_sim.lab.stats.estimator import estimate, interval

RARE = 0.1  # A share whose whole interval is below this is hardly used; likewise at the top.
MAX_NAMED = 12


def exhibit(evidence: Evidence, topic: topics.Uses, sample: Sample) -> Exhibit:
    rows = sample.events if topic.events else evidence.rows
    if topic.events and len(rows):
        rows = rows[rows["kind"].isin(topic.events)]
    setups = [evidence.setup_of(setup_id) for setup_id in evidence.cells["setup_id"]]
    names = [topic.names(setup) if topic.when(setup) else {} for setup in setups]
    frames = []
    for own in (own for cell, own in enumerate(names) if names.index(own) == cell):
        if len(part := evidence.where([own == other for other in names], rows)):
            frames.append(stacked({name: _share(topic, part, key) for name, key in own.items()}))
    frames = [frame for frame in frames if len(frame)]
    frame = pd.DataFrame()
    if frames:
        frame = pd.concat(frames).sort_values("cell", kind="stable", ignore_index=True)
    return Exhibit(topic.title, frame, topic.unit, share=topic.share, note=topic.note)


def _share(topic: topics.Uses, rows: pd.DataFrame, key: Any) -> pd.DataFrame:
    try:
        used, offered = topic.used(rows, key), topic.offered and topic.offered(rows, key)
    except KeyError:  # Results from another version, or cut down by their owner, may lack a column.
        return pd.DataFrame()
    return estimate(rows, used, topic.share, offered)


def findings(
    evidence: Evidence, topic: topics.Uses, estimates: pd.DataFrame, topics_told: int
) -> Iterator[str]:
    """Name the parts that are hardly or nearly always used. So many topics share the risk."""
    if estimates.empty or not topic.share:
        return
    frame = evidence.where(evidence.cells["final"], estimates)
    remarks = [topic.remarks(evidence.setup_of(n)) for n in evidence.of(frame, "setup_id")]
    low, high = interval(frame, claims=in_report("uses", len(frame) * topics_told))
    ends = {topics.HARDLY: high < RARE, topics.ALWAYS: low > 1 - RARE}
    told = []
    for remark, holds in ends.items():
        rows = frame[holds & np.array([remark in some for some in remarks], bool)]
        names: dict[str, list[str]] = {}  # By the cases in which they are extreme.
        for name, part in rows.groupby("label", sort=False):
            names.setdefault(_where(evidence, part, (frame["label"] == name).sum()), []).append(
                name
            )
        groups = [
            _group(evidence, estimates, rows[rows["label"].isin(some)]) + where
            for where, some in sorted(names.items(), key=lambda item: bool(item[0]))
        ]
        if groups:
            told.append(f"{remark}: {'; '.join(groups)}")
    if told:
        yield f"{topic.title}, as a {topic.unit}. {'. '.join(told)}."


def _span(shares: pd.Series) -> str:
    return " to ".join(dict.fromkeys(f"{share:.0%}" for share in (shares.min(), shares.max())))


def _where(evidence: Evidence, rows: pd.DataFrame, cases: int) -> str:
    if len(rows) == cases:
        return ""
    return f" in {evidence.of(rows, 'case')[0]}" if len(rows) == 1 else " in some cases"


def _group(evidence: Evidence, estimates: pd.DataFrame, rows: pd.DataFrame) -> str:
    """Name some parts with their shares, like `Earthquake and Plague (2% to 4%)`."""
    names, told = list(rows["label"].unique()), _span(rows["value"])
    same = estimates[estimates["label"].isin(names)]
    if len(before := same[same["cell"].isin(evidence.of(rows, "earlier"))]):
        told += f", and {_span(before['value'])} before adapting"
    every = len(names) == estimates["label"].nunique() > 2
    return f"{f'all {len(names)}' if every else listing(names, MAX_NAMED)} ({told})"
