"""What adapting did: how much stronger it made the agent, and which figures it moved."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.wording import counted
from pangaia_sim.lab import plots
from pangaia_sim.lab.estimates import percent
from pangaia_sim.lab.reports import balance, wording
from pangaia_sim.lab.reports.evidence import NONE, Evidence
from pangaia_sim.lab.reports.exhibits import MAX_PLOT_ROWS, Exhibit, Section, Sheet, in_part
from pangaia_sim.lab.reports.findings import FEW
from pangaia_sim.lab.stats.claims import in_report
from pangaia_sim.lab.stats.estimator import critical_value

GAINS = "Gain from adapting"
OPENING = "Effect of adapting on"
MOVED = ("seat", "shared", "rounds")
_GAIN_KEYS = ["setup_id", "run", "deals", "win_rate", "low", "high", "share"]
_LEAD = (
    "A network was trained on each setup, the unchanged one included, and then played the same "
    "deals as before. Where a figure moves, the earlier one was the agent's and not the rules'."
)


def section(evidence: Evidence) -> Section:
    pairs = [(cell, old) for cell, old in enumerate(evidence.cells["earlier"]) if old != NONE]
    frames = balance.compared(evidence, pairs, "adapting", MOVED)
    exhibits: list[Exhibit | Sheet] = [
        balance.change_exhibit(key, frame, OPENING) for key, frame in frames.items()
    ]
    found = list(_on_moves(evidence, frames))
    if evidence.adapted and len(gains := _gains(evidence)):
        exhibits.append(_sheet(gains))
        found.append(_on_gains(evidence, gains))
    return Section("What adapting does", _LEAD, exhibits, found)


def _on_moves(evidence: Evidence, frames: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    wins = [frame for key, frame in frames.items() if key in balance.WINS]
    if not wins:
        return
    rows = pd.DataFrame([wording.largest(part) for _, part in pd.concat(wins).groupby("cell")])
    moved = rows[rows["clear"]].nlargest(FEW, "size")
    yield (
        f"Adapting clearly moves a win rate in {rows['clear'].sum()} of "
        f"{counted(len(rows), 'case')}."
    )
    for _, row in moved.iterrows():
        yield (
            f"{wording.setting(evidence, row['cell'])} it moves {wording.subject(row)} from "
            f"{row['before']:.1%} by {wording.change(row)}."
        )


def _gains(evidence: Evidence) -> pd.DataFrame:
    """Return a row for each training run of the setups that the results hold."""
    try:
        listed = (evidence.provenance.get("adaptation") or {}).get("gains", [])
        gains = pd.DataFrame(
            [[gain[key] for key in _GAIN_KEYS] for gain in listed], None, _GAIN_KEYS
        )
        gains = gains.astype(float).astype(dict.fromkeys(_GAIN_KEYS[:3], int))
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError("the results' provenance has a damaged `adaptation`") from None
    gains = gains[gains["setup_id"].isin(evidence.cells["setup_id"])].reset_index(drop=True)
    labels = [
        evidence.setups[setup_id].get("label") or "the setup" for setup_id in gains["setup_id"]
    ]
    gains.insert(1, "setup", labels)
    return gains.assign(gain=gains["win_rate"] - gains["share"])


def _sheet(gains: pd.DataFrame) -> Sheet:
    shown = pd.DataFrame({
        "setup": gains["setup"],
        "run": gains["run"],
        "adapted net wins": map(percent, gains["win_rate"], gains["low"], gains["high"]),
        "with no gain": gains["share"].map("{:.1%}".format),
        "deals": gains["deals"].map("{:,}".format),
    })  # fmt: skip
    drawn = gains[pd.factorize(gains["setup_id"])[0] < MAX_PLOT_ROWS]
    title = in_part(GAINS, len(drawn), len(gains))
    drawn = drawn.rename(columns={"setup": "label", "win_rate": "value", "share": "mark"})
    panels = {title: drawn.assign(series="run " + drawn["run"].astype(str))}
    unit = "the adapted net's win rate, with 95% intervals"
    note = (
        "The adapted net plays one seat against the unadapted one. Where all seats win together, "
        "each plays the same deals by itself."
    )
    draw = functools.partial(plots.interval_plot, panels, unit, mark="no gain")
    return Sheet(GAINS, gains, shown, note=note, draw=draw)


def _on_gains(evidence: Evidence, gains: pd.DataFrame) -> str:
    """The runs of a setup share their deals, so their mean is taken to be no surer than one."""
    parties = evidence.cells.loc[evidence.cells["cooperative"], "setup_id"]
    # What a party would win with no gain is itself measured, in as many games.
    margins = (gains["high"] - gains["low"]) / np.where(gains["setup_id"].isin(parties), 2**0.5, 2)
    setups = gains.assign(margin=margins).groupby("setup_id").agg(
        setup=("setup", "first"), win_rate=("win_rate", "mean"), share=("share", "mean"),
        gain=("gain", "mean"), margin=("margin", "mean"),
    )  # fmt: skip
    wider = critical_value(claims=in_report("gains", len(setups))) / critical_value()
    gained = (setups["gain"] > wider * setups["margin"]).sum()
    told = f"The adapted nets clearly gained in {gained} of {counted(len(setups), 'setup')}."
    most, least = setups.loc[setups["gain"].idxmax()], setups.loc[setups["gain"].idxmin()]
    wins = "{win_rate:.1%}, where no gain would give {share:.1%}".format_map
    if len(setups) == 1:
        return f"{told} They win {wins(most)}."
    return (
        f"{told} At best, in {most['setup']}, they win {wins(most)}; and at worst, in "
        f"{least['setup']}, {wins(least)}."
    )
