"""How games went, whatever the game: scores, length, and changes of the lead."""

from __future__ import annotations

import functools

import pandas as pd

from pangaia_sim.lab.reports import charts
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Exhibit, stacked
from pangaia_sim.lab.stats.estimator import estimate


def score_exhibits(evidence: Evidence) -> list[Exhibit]:
    rows, games = evidence.rows, evidence.games
    contests = evidence.where(~evidence.cells["cooperative"], games)
    scores = {
        "mean score": estimate(rows, rows["score"]),
        "winner's score": estimate(contests, contests["score"]),
    }
    margins = {"winner's margin": estimate(contests, contests["margin"])}
    return [
        Exhibit("Scores", stacked(scores), "points", measures=True),
        _with_distribution(
            evidence, contests, "margin", "Margins", margins, "points ahead of the next"
        ),
    ]


def length_exhibits(evidence: Evidence) -> list[Exhibit]:
    games = evidence.games
    usual = games[~games["stalled"]]
    lengths = {name: estimate(usual, usual[name]) for name in ("rounds", "decisions")}
    cut, stalls = int(games["truncated"].sum()), int(games["stalled"].sum())
    shares = {"truncated": estimate(games, games["truncated"], share=True)}
    note = f"{cut or 'None'} of the games reached the limit on their length."
    if stalls:
        shares["stalled"] = estimate(games, games["stalled"], share=True)
        note += f" {stalls:,} stalled, and are left out of all figures of length."
    return [
        _with_distribution(evidence, usual, "rounds", "Game length", lengths, "rounds"),
        Exhibit(
            "Truncated games",
            stacked(shares),
            "share of games",
            share=True,
            note=note,
            plotted=cut + stalls > 0,
            measures=cut + stalls > 0,
        ),
    ]


def lead_exhibits(evidence: Evidence) -> list[Exhibit]:
    games = evidence.where(evidence.cells["has_leads"], evidence.games)
    shares = {
        "the lead changed": games["lead_changes"] > 0,
        "the winner had trailed": games["comeback"],
        "the win was shared": games["win"] < 1,
    }
    sizes = {"changes of the lead": "lead_changes", "most points the winner trailed by": "deficit"}
    return [
        Exhibit(
            "Comebacks",
            stacked({label: estimate(games, was, share=True) for label, was in shares.items()}),
            "share of games",
            share=True,
            measures=True,
        ),
        Exhibit(
            "Lead changes and deficits",
            stacked({label: estimate(games, games[name]) for label, name in sizes.items()}),
            "mean for a game",
            measures=True,
        ),
    ]


def _with_distribution(
    evidence: Evidence,
    games: pd.DataFrame,
    column: str,
    title: str,
    means: dict[str, pd.DataFrame],
    unit: str,
) -> Exhibit:
    draw = functools.partial(charts.distribution, evidence, games, column, title, unit)
    varies = games[column].nunique() > 1
    return Exhibit(
        title, stacked(means), "mean for a game", draw=draw, plotted=varies, measures=True
    )
