"""Exhibits for the topics that a game declares."""

from __future__ import annotations

import functools

import pandas as pd

from pangaia_sim.core import topics
from pangaia_sim.core.contract import Rules
from pangaia_sim.lab.reports import charts
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Exhibit, stacked
from pangaia_sim.lab.stats.estimator import estimate

MAX_STAGES = 12
ASSOCIATION = "An association, not an effect: these seats differ from the rest in other ways too."


def topics_of(rules: Rules) -> tuple[topics.Topic, ...]:
    """Return a game's topics. One that declares none gets the mean of each of its counts."""
    if (own := topics.declared(rules, "TOPICS")) is not None:
        return own
    counts = {name: name for name, column in rules.columns.fields.items() if not column.labels}
    return (topics.Averages("The game's own counts", counts, "for a seat in a game"),)


def topic_exhibit(evidence: Evidence, topic: topics.Topic) -> Exhibit:
    setups = (evidence.setup_of(setup_id) for setup_id in evidence.cells["setup_id"])
    rows = evidence.where([bool(topic.when(setup)) for setup in setups])
    exhibit = _exhibit(topic, evidence, rows) if len(rows) else Exhibit("", pd.DataFrame(), "")
    exhibit.note = f"{exhibit.note} {topic.note}".strip()
    return exhibit


def _present(rows: pd.DataFrame, *columns: str) -> bool:
    """Results from another version, or cut down by their owner, may lack a column."""
    return all(column in rows for column in columns)


def _words(value: object) -> str:
    return str(value).replace("_", " ")


@functools.singledispatch
def _exhibit(topic: topics.Topic, evidence: Evidence, rows: pd.DataFrame) -> Exhibit:
    raise TypeError(f"{topic!r} is no kind of topic that a report knows")


@_exhibit.register
def _by_setup(topic: topics.BySetup, evidence: Evidence, rows: pd.DataFrame) -> Exhibit:
    wanted = [topic.topic(topic.title, evidence.setup_of(n)) for n in evidence.cells["setup_id"]]
    distinct = [one for cell, one in enumerate(wanted) if wanted.index(one) == cell]
    parts = [
        _exhibit(one, evidence, evidence.where([one == other for other in wanted], rows))
        for one in distinct
    ]
    if frames := [part.estimates for part in parts if len(part.estimates)]:
        parts[0].estimates = pd.concat(frames).sort_values("cell", kind="stable", ignore_index=True)
    return parts[0]


@_exhibit.register
def _points(topic: topics.Points, evidence: Evidence, rows: pd.DataFrame) -> Exhibit:
    columns = {label: name for label, name in topic.columns.items() if _present(rows, name)}
    sides = {"winners": rows["win"] > 0, "others": rows["win"] == 0}
    frames = {
        f"{label}, {side}": estimate(rows, rows[name] * won, per=won).assign(side=side, part=label)
        for side, won in sides.items()
        for label, name in columns.items()
    }
    frame = stacked(frames)

    def draw() -> charts.Figure:
        shown = evidence.in_focus(frame)
        names = shown["side"]
        if len(evidence.cells) > 1:
            names = evidence.of(shown, "name") + ": " + names
        bars = shown.pivot_table("value", names, "part", sort=False).fillna(0)
        return charts.stacked_bars(bars.loc[:, bars.any()], topic.title, "mean points")

    return Exhibit(topic.title, frame, "mean points", draw=draw)


@_exhibit.register
def _averages(topic: topics.Averages, evidence: Evidence, rows: pd.DataFrame) -> Exhibit:
    columns = topic.columns.items()
    frames = {label: estimate(rows, rows[name]) for label, name in columns if _present(rows, name)}
    return Exhibit(topic.title, stacked(frames), topic.unit)


@_exhibit.register
def _ratios(topic: topics.Ratios, evidence: Evidence, rows: pd.DataFrame) -> Exhibit:
    frames = {
        label: estimate(rows, rows[over], share=topic.share, per=rows[under])
        for label, (over, under) in topic.columns.items()
        if _present(rows, over, under)
    }
    return Exhibit(topic.title, stacked(frames), topic.unit, share=topic.share)


def _values(rows: pd.DataFrame, column: str) -> dict[str, pd.Series]:
    """Return, for each value that a column takes, the rows that have it."""
    values = rows[column].dropna().drop_duplicates().sort_values() if _present(rows, column) else ()
    return {_words(value): rows[column] == value for value in values}


@_exhibit.register
def _shares(topic: topics.Shares, evidence: Evidence, rows: pd.DataFrame) -> Exhibit:
    groups = _values(rows, topic.column).items()
    frames = {label: estimate(rows, has, True, rows[topic.column].notna()) for label, has in groups}
    return Exhibit(topic.title, stacked(frames), topic.unit, share=True)


def _wins(
    title: str, evidence: Evidence, rows: pd.DataFrame, groups: dict[str, pd.Series]
) -> Exhibit:
    frame = stacked(
        {k: estimate(rows, rows["win"] * has, share=True, per=has) for k, has in groups.items()}
    )
    if len(frame):
        fair = pd.Series(1 / evidence.of(frame, "players"))
        frame["fair"] = fair.mask(evidence.of(frame, "cooperative"))
    return Exhibit(title, frame, "win rate", share=True, note=ASSOCIATION)


@_exhibit.register
def _wins_by(topic: topics.WinsBy, evidence: Evidence, rows: pd.DataFrame) -> Exhibit:
    return _wins(topic.title, evidence, rows, _values(rows, topic.column))


@_exhibit.register
def _wins_with(topic: topics.WinsWith, evidence: Evidence, rows: pd.DataFrame) -> Exhibit:
    groups = {
        label: rows[name] > 0 if topic.value is None else rows[name] == topic.value
        for label, name in topic.columns.items()
        if _present(rows, name)
    }
    return _wins(topic.title, evidence, rows, groups)


@_exhibit.register
def _survival(topic: topics.Survival, evidence: Evidence, rows: pd.DataFrame) -> Exhibit:
    frames = {}
    last = rows[topic.stage].max() if _present(rows, topic.stage, topic.end) else 0
    for stage in range(1, min(last, MAX_STAGES) + 1):
        reached = rows[topic.stage] >= stage
        ended = (rows[topic.stage] == stage) & (rows[topic.end] > 0)
        frames[f"{topic.unit} {stage}"] = estimate(rows, reached & ~ended, share=True, per=reached)
    return Exhibit(topic.title, stacked(frames), "share of those in it that survived", share=True)
