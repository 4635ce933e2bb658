"""The rules that a study tried, ranked by how far their worst seat is from its fair share."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core.wording import counted
from pangaia_sim.lab.reports import charts
from pangaia_sim.lab.reports.aims import BEFORE
from pangaia_sim.lab.reports.balance import picked
from pangaia_sim.lab.reports.evidence import MAX_FOCUS, NONE, Evidence
from pangaia_sim.lab.reports.exhibits import MAX_PLOT_ROWS, Sheet, in_part
from pangaia_sim.lab.reports.measures import SEATS, SHARE
from pangaia_sim.lab.stats.aims import ESTIMATE
from pangaia_sim.lab.stats.claims import TOLERANCE

TITLE = "Fairness"


class Choices:
    """The final cells of contests, or of co-operative games, by the name of their `rules`.

    The first rules are the `reference`. A `variant` is a cell whose setup differs from that of the
    reference for as many players. Of contests, only those between equal agents count.
    """

    def __init__(self, evidence: Evidence, cooperative: bool) -> None:
        cells = evidence.cells[evidence.cells["cooperative"] == cooperative]
        cells = cells if cooperative else cells[cells["equal"]]
        adapts = cells.groupby("setup_id")["adapted"].transform("any")
        self.everything = cells.assign(final=cells["adapted"] == adapts)
        cells = self.everything[self.everything["final"]]
        self.name: str = next(iter(cells["rules"]), "")
        self.reference = cells[cells["rules"] == self.name]
        usual = dict(zip(self.reference["players"], self.reference["setup_id"], strict=True))
        changed = [
            players in usual and evidence.setup_of(setup_id) != evidence.setup_of(usual[players])
            for players, setup_id in zip(cells["players"], cells["setup_id"], strict=True)
        ]
        changed = pd.Series(changed, cells.index, bool).groupby(cells["rules"]).transform("any")
        self.variants = cells[changed.astype(bool) & cells["players"].isin(usual)]


def gaps(seats: pd.DataFrame) -> pd.DataFrame:
    """Add each seat's `gap` from its share, and the `least` and the `most` that it may be.

    The bounds hold for all seats of a cell together.
    """
    seats = picked(seats)
    low, high = seats["low"] - seats["fair"], seats["high"] - seats["fair"]
    gap = (seats["value"] - seats["fair"]).abs().round(9)
    return seats.assign(gap=gap, least=np.maximum(low, -high).clip(0), most=np.maximum(high, -low))


def as_measures(evidence: Evidence, seats: pd.DataFrame) -> dict[str, Any] | None:
    """Return the seats' win rates as a study would have measured them for `seats = "equal"`.

    Only the reference counts, and the variants that have all of its numbers of players.
    """
    choices = Choices(evidence, False)
    counts = choices.variants.groupby("rules")["players"].transform("nunique")
    whole = choices.variants[counts == choices.reference["players"].nunique()]
    cells = choices.everything
    cells = cells[cells["setup_id"].isin([*choices.reference["setup_id"], *whole["setup_id"]])]
    if cells.empty:
        return None
    cells = cells.sort_values("final", ascending=False, kind="stable")
    who = cells["lineup"].where(cells["latest"], cells["lineup"] + BEFORE)
    about = cells[["setup_id", "adapted"]].assign(who=who, cell=cells.index)
    rows = about.merge(seats)
    values = rows[["setup_id", "who", "adapted", *ESTIMATE]].assign(
        skill=None, aim=SEATS, measure="the " + rows["label"] + "'s win rate",
        name="the " + rows["label"], unit=SHARE, compared=True, exact=False, goal=rows["fair"],
        scale=1.0, least=-TOLERANCE, most=TOLERANCE,
    )  # fmt: skip
    tested = rows[list(ESTIMATE)].assign(mean=rows["mean"] - rows["fair"])
    return {"values": values, "tested": tested, "seat_claims": rows["claims"].iloc[0]}


def focus(evidence: Evidence, wins: dict[str, pd.DataFrame], best: str | None) -> list[int]:
    """Return the cells to look at in detail: all, or the reference and the telling variants."""
    cells = evidence.cells
    if len(cells) <= MAX_FOCUS:
        return list(cells.index)
    contests, shared = Choices(evidence, False), Choices(evidence, True)
    wanted = [*contests.reference.index, *shared.reference.index]
    wanted += list(cells.index[cells["final"] & (cells["rules"] == best)])
    if len(shared.variants):
        rates = wins["shared"].set_index("cell")["value"][shared.variants.index]
        wanted += [rates.idxmin(), rates.idxmax()]
    wanted += [cell for cell in cells["earlier"][wanted] if cell != NONE]
    return list(dict.fromkeys(wanted))[:MAX_FOCUS]


def sheet(evidence: Evidence, seats: pd.DataFrame) -> Sheet:
    """Rank all rules. The frame is empty if there are no others to rank the reference against."""
    choices = Choices(evidence, False)
    cells = choices.everything
    if cells["rules"].nunique() < 2:
        return Sheet(TITLE, pd.DataFrame())
    by_cell = gaps(seats).groupby("cell")
    means = evidence.games.groupby("cell").agg(
        rounds=("usual_rounds", "mean"), comeback=("comeback", "mean")
    )
    means["comeback"] = means["comeback"].where(evidence.cells["has_leads"])
    cells = cells.join(by_cell[["gap", "least", "most"]].max()).join(means)
    ranks = (
        cells[cells["final"]].groupby("rules", sort=False)["gap"].max().sort_values(kind="stable")
    )
    cells = cells.sort_values(
        "rules", key=lambda rules: rules.map(ranks.index.get_loc), kind="stable"
    )
    frame = cells[["rules", "players", "gap", "least", "most", "rounds", "comeback"]]
    frame = frame.rename(columns={"least": "low", "most": "high", "comeback": "comebacks"})
    note = (
        "The percentage points between the worst seat's win rate and its fair share, fairest rules "
        "first. Chance alone opens a small gap. A comeback is a game whose winner had trailed."
    )
    draw = functools.partial(_draw, evidence, cells, choices.name)
    named = evidence.named(frame.assign(cell=frame.index))
    return Sheet(TITLE, named, _ranking(cells), note=note, draw=draw, open=True)


def _ranking(cells: pd.DataFrame) -> pd.DataFrame:
    def points(gap: float) -> str:
        return "" if pd.isna(gap) else f"{100 * gap:.1f}"

    final = cells[cells["final"]].groupby("rules", sort=False)
    shown = pd.DataFrame(index=list(final.groups))
    for players, part in cells[cells["final"]].groupby("players"):
        gap = part.groupby("rules")["gap"].max().reindex(shown.index)
        shown[f"gap, {counted(players, 'player')}"] = gap.map(points)
    if not cells["final"].all():
        before = cells[~cells["final"]].groupby("rules")["gap"].max().reindex(shown.index)
        shown["worst before adapting"] = before.map(points)
    shown["rounds"] = final["rounds"].mean().map("{:.1f}".format)
    shown["comebacks"] = final["comeback"].mean().map("{:.0%}".format, "ignore").fillna("")
    return shown.rename_axis("rules").reset_index()


def _draw(evidence: Evidence, cells: pd.DataFrame, reference: str) -> charts.Figure:
    kept = cells[(pd.factorize(cells["rules"])[0] < MAX_PLOT_ROWS) | (cells["rules"] == reference)]
    title = in_part("The worst seat's gap from its share", len(kept), len(cells))
    kept = kept.loc[kept.groupby(["rules", "players", "adapted"], sort=False)["gap"].idxmax()]
    frame = pd.DataFrame({
        "label": kept["rules"], "value": kept["gap"], "low": kept["least"], "high": kept["most"],
        "mark": TOLERANCE,
    })  # fmt: skip
    if kept["players"].nunique() > 1:
        frame["series"] = [counted(players, "player") for players in kept["players"]]
    if evidence.adapted:
        frame["panel"] = pd.Categorical(
            kept["phase"], kept.sort_values("adapted")["phase"].unique()
        )
    mark = f"{100 * TOLERANCE:g} percentage points"
    return charts.intervals(
        frame, title, "gap in percentage points, with 95% intervals", percent=True, mark=mark
    )
