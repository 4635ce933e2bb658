"""How much of the result the deal decides."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from pangaia_sim.lab import plots
from pangaia_sim.lab.reports.diagnosis import wording
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Section, Sheet
from pangaia_sim.lab.stats.deals import LEAST_REPLAYED

TITLE = "Luck of the deal"


def _share(row: Any) -> str:
    if row["deals"] < LEAST_REPLAYED:
        return "too few deals"
    return f"{row['share']:.0%} ({100 * row['low']:.0f} to {100 * row['high']:.0f})"


def _slips(rate: float) -> str:
    return f"1 decision in {1 / rate:.0f}"


def _sentence(rows: pd.DataFrame, adapted: list[str], plays: int) -> str:
    rung = rows["rung"].iloc[-1]
    careful, *careless = (row for _, row in rows[rows["rung"] == rung].iterrows())
    if careful["deals"] < LEAST_REPLAYED:
        return (
            f"With {careful['setup']}, {careful['deals']} deals are too few to tell how much the "
            f"deal decides; that takes {LEAST_REPLAYED}, or {LEAST_REPLAYED * plays:,} `games`."
        )
    told = (
        f"With {careful['setup']}, the deal decides {_share(careful)} of the result for "
        f"{wording.agents([rung], rung in adapted)} when {_slips(careful['slips'])} is made at "
        "random"
    )
    told += "".join(f", and {_share(row)} when {_slips(row['slips'])} is" for row in careless)
    return f"{told}."


def _draw(frame: pd.DataFrame) -> Figure:
    panels = {
        f"What the deal decides, with {rows['setup'].iloc[0]}": rows.assign(
            label=rows["rung"], value=rows["share"], series=rows["slips"].map(_slips)
        )
        for rows in wording.first_setups(frame)
    }
    figure = plots.interval_plot(panels, "share of the variance in who wins, with 95% intervals")
    for axes in figure.axes:
        axes.set_xlim(-0.01, 1)
        if legend := axes.get_legend():
            legend.set_title("made at random")
    return figure


def section(evidence: Evidence, summary: Mapping[str, Any]) -> Section | None:
    frame = wording.frame_of(evidence, summary["luck"])
    if frame.empty:
        return None
    few = frame["deals"] < LEAST_REPLAYED
    frame = frame.assign(low=frame["low"].mask(few, 0.0), high=frame["high"].mask(few, 1.0))
    shown = wording.without_setup(frame[["setup", "rung"]].assign(**{
        "made at random": frame["slips"].map(_slips),
        "the deal decides": [_share(row) for _, row in frame.iterrows()],
        "standard deviation": [f"{100 * spread:.1f}" for spread in frame["spread"]],
        "deals": frame["deals"].map("{:,}".format),
    }))  # fmt: skip
    lead = (
        f"A deal fixes the map, the cards and every roll. Each is played {summary['plays']} times "
        "by players who now and then move at random, so that the plays differ. At 0% every deal "
        "gives the same chances; at 100% the deal alone names the winner."
    )
    note = (
        "The standard deviation is that of a seat's chance to win, from deal to deal, in "
        "percentage points. Both figures are corrected for the noise of so few plays. They depend "
        "on the players: the fewer their slips, the more is left to the deal."
    )
    findings = [
        _sentence(rows, summary["adapted"], summary["plays"])
        for rows in wording.first_setups(frame)
    ]
    sheet = Sheet(TITLE, frame, shown, shown.shape[1] - 3, note, partial(_draw, frame))
    return Section(TITLE, lead, [sheet], findings)
