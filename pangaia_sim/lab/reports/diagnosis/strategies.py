"""What each kind of move is worth, and which are dead or dominant."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pangaia_sim.core.wording import listing
from pangaia_sim.lab import plots
from pangaia_sim.lab.reports.diagnosis import wording
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Section, Sheet
from pangaia_sim.lab.stats.claims import enough, in_report
from pangaia_sim.lab.stats.estimator import SHARE_CHANGE, interval, with_interval
from pangaia_sim.legacy.diagnoses import costs_over_runs

WORTH, VERDICTS = "Strategies", "Strategies by setup"
DOMINANT, USEFUL, DEAD, HARMFUL, UNCLEAR = "dominant", "useful", "dead", "harmful", "unclear"
MUCH = 2  # Margins.
SELDOM = 0.05  # Of games.
SURE = 0.95  # A party that wins so often can lose little by any one restriction.
MAX_NAMED, MAX_DRAWN = 8, 50
_KEYS = ["setup_id", "setup", "adapted", "strategy"]
_PANELS = {"never": "Forbidding it", "always": "Always taking it"}


def verdicts_of(costs: pd.DataFrame, margin: float) -> pd.DataFrame:
    """Return a row for each strategy in each setup, before and after adapting, with its `verdict`.

    Verdicts rest on intervals that all hold together. `would_take` says what an unclear one needs.
    """
    costs = costs_over_runs(costs).astype({"changed": float}).assign(lower_bound=SHARE_CHANGE)
    pooled = with_interval(costs).set_index([*_KEYS, "rule"]).sort_index()
    claims = in_report("strategies", len(pooled))
    pooled["least"], pooled["most"] = interval(pooled, claims=claims)
    never, always = (pooled.xs(rule, level="rule") for rule in _PANELS)
    verdicts = {
        DOMINANT: (never["least"] > MUCH * margin) & (always["most"] < margin),
        HARMFUL: never["most"] < 0,
        # One who hardly ever wins has nothing to lose, so nothing is dead for that reason.
        DEAD: (never["most"] < margin) & (never["free"] > MUCH * margin),
        # A move that may yet be dominant is unclear.
        USEFUL: (never["least"] > 0)
        & ((never["most"] < MUCH * margin) | (always["least"] > margin)),
    }
    frame = pd.DataFrame(index=never.index)
    frame["verdict"] = np.select(list(verdicts.values()), list(verdicts), UNCLEAR)
    frame["matters"] = never["least"] > 0
    for rule, part in (("never", never), ("always", always)):
        frame[[rule, f"{rule}_low", f"{rule}_high"]] = part[["mean", "low", "high"]]
    frame[["games_changed", "free_win_rate", "deals"]] = never[["changed", "free", "deals"]]
    frame["would_take"] = [
        _would_take(never.loc[key], always.loc[key], margin, claims) if verdict == UNCLEAR else ""
        for key, verdict in frame["verdict"].items()
    ]
    # A setup's strategies go by their worth in the end, after any adapting.
    frame = frame.reset_index()
    frame["worth"] = frame.groupby(["setup_id", "strategy"])["never"].transform("last")
    order = {"setup_id": True, "worth": False, "strategy": True, "adapted": True}
    frame = frame.sort_values(list(order), ascending=list(order.values()), ignore_index=True)
    return frame.drop(columns="worth")


def _would_take(never: Any, always: Any, margin: float, claims: float) -> str:
    """Say what would settle a verdict, if the costs stayed as they look now."""
    if never["least"] > MUCH * margin:
        row, bound = always, margin
    else:
        row, bound = never, MUCH * margin if never["least"] > 0 else margin
    return enough(row, max(abs(row["mean"] - bound), margin / 3), claims)


def _cost(row: Any, rule: str) -> str:
    return wording.points(row[rule], row[f"{rule}_low"], row[f"{rule}_high"])


def _sentences(rows: pd.DataFrame, who: str, margin: float) -> Iterator[str]:
    """Tell of one setup."""
    last = rows[rows["adapted"] == rows["adapted"].max()]
    before = rows[~rows["adapted"]].set_index("strategy")
    named = {verdict: part["strategy"].tolist() for verdict, part in last.groupby("verdict")}

    moves = before["move"]

    def names(verdict: str) -> str:
        return listing(list(moves[named[verdict]]), MAX_NAMED)

    top = last[last["matters"]].head(4)
    costs = [f"{row['move']} {_cost(row, 'never')}" for _, row in top.iterrows()]
    opening = f"With {rows['setup'].iloc[0]}, for {who}"
    if costs:
        yield f"{opening}, forbidding a move costs most for {listing(costs)} percentage points."
    else:
        yield f"{opening}, no kind of move is clearly worth anything."
    if DOMINANT in named:
        yield f"Dominant, so that always taking it costs little or nothing: {names(DOMINANT)}."
    if DEAD in named:
        rare = [name for name in named[DEAD] if before["games_changed"][name] < SELDOM]
        told = (
            f"Dead, so that forbidding it costs under {100 * margin:g}% of the wins: {names(DEAD)}"
        )
        seldom = "" if last["adapted"].any() or not rare else listing(list(moves[rare]), MAX_NAMED)
        if seldom:
            told += f" ({'' if rare == named[DEAD] else seldom + ': '}hardly ever played)"
        yield f"{told}."
    if HARMFUL in named:
        yield f"This agent wins more without {names(HARMFUL)}."
    if DOMINANT not in named and DEAD not in named:
        yield "None is shown to be dead or dominant."
    if UNCLEAR in named:
        first = last[last["verdict"] == UNCLEAR].iloc[0]
        yield (
            f"For {len(named[UNCLEAR])} of {len(last)} there is too little evidence; "
            f"{first['move']} would take {first['would_take']}."
        )
    was = before["verdict"]
    moved = [
        f"{moves[name]} from {was[name]} to {now}"
        for name, now in zip(last["strategy"], last["verdict"], strict=True)
        if now != was[name] and UNCLEAR not in (now, was[name])
    ]
    if moved:
        yield f"Adapting turns {listing(moved)}."
    if not MUCH * margin < (free := last["free_win_rate"].mean()) < SURE:
        yield f"Free players win {free:.1%} of these games, so a more even setup would tell more."


def _draw(frame: pd.DataFrame, margin: float) -> Figure:
    setups = [
        rows[pd.factorize(rows["strategy"])[0] < MAX_DRAWN] for rows in wording.first_setups(frame)
    ]
    heights = [
        0.9 + (0.13 + 0.08 * rows["adapted"].nunique()) * rows["strategy"].nunique()
        for rows in setups
    ]
    with plots.styled():
        figure = Figure((plots.WIDTH, sum(heights) + 0.6), layout="constrained")
        parts = figure.subfigures(len(setups), squeeze=False, height_ratios=heights)[:, 0]
        for part, rows in zip(parts, setups, strict=True):
            title = f"What a restriction costs, with {rows['setup'].iloc[0]}"
            part.suptitle(plots.label(title, 80), x=0.01, ha="left", weight="bold", size=11)
            _draw_setup(part.subplots(1, 2), rows, margin)
    return figure


def _draw_setup(pair: Any, rows: pd.DataFrame, margin: float) -> None:
    stages = np.where(rows["adapted"], "adapted", "before adapting")
    for axes, (rule, title) in zip(pair, _PANELS.items(), strict=True):
        ends = {"value": rule, "low": f"{rule}_low", "high": f"{rule}_high"}
        drawn = pd.DataFrame({key: 100 * rows[name] for key, name in ends.items()})
        drawn["label"] = rows["move"]
        if rows["adapted"].any():
            drawn["series"] = stages
        plots.draw_intervals(axes, drawn, "percentage points of win rate lost", percent=False)
        axes.axvspan(-100 * margin, 100 * margin, color="#e9e9e9", zorder=0)
        axes.axvline(0, color="#444444", linewidth=0.8, zorder=1)
        axes.set_title(title, weight="normal", size=10)
        if legend := axes.get_legend():
            axes.legend(legend.legend_handles, dict.fromkeys(stages), loc="lower right", fontsize=9)
            axes.get_legend().set_visible(rule == "never")
    verdicts = rows.groupby("strategy", sort=False)["verdict"].last()
    pair[1].yaxis.tick_right()
    pair[1].set_yticks(range(len(verdicts)), verdicts)
    pair[1].tick_params(axis="y", length=0)
    for text in pair[1].get_yticklabels():
        notable = text.get_text() in (DOMINANT, DEAD, HARMFUL)
        text.set(weight="bold" if notable else "normal", color="black" if notable else "#666666")


def _shown(frame: pd.DataFrame) -> pd.DataFrame:
    shown = frame[["setup", "strategy", "move", "adapted", "verdict"]].assign(**{
        "adapted": np.where(frame["adapted"], "yes", "no"),
        "forbidding costs": [_cost(row, "never") for _, row in frame.iterrows()],
        "always costs": [_cost(row, "always") for _, row in frame.iterrows()],
        "played in": ["" if pd.isna(share) else f"{share:.0%}" for share in frame["games_changed"]],
    })  # fmt: skip
    return wording.without_setup(shown if frame["adapted"].any() else shown.drop(columns="adapted"))


def _by_setup(frame: pd.DataFrame) -> list[Sheet]:
    last = frame[frame["adapted"] == frame["adapted"].max()]
    texts = last["verdict"] + [f" ({100 * cost:z.1f})" for cost in last["never"]]
    grid = last.assign(text=texts).pivot_table("text", "strategy", "setup", "first", "", sort=False)
    grid = grid.rename_axis(columns=None).reset_index()
    note = "Each verdict, with the percentage points of win rate that forbidding the move costs."
    return [Sheet(VERDICTS, grid, note=note)] if frame["setup_id"].nunique() > 1 else []


def section(evidence: Evidence, summary: Mapping[str, Any]) -> Section | None:
    costs, margin = wording.frame_of(evidence, summary["costs"]), summary["margin"]
    if costs.empty:
        return None
    frame = verdicts_of(costs, margin)
    frame.insert(4, "move", frame["strategy"].map(summary["words"]))
    who = wording.agents(summary["agents"], summary["training"])
    findings = [" ".join(_sentences(rows, who, margin)) for rows in wording.first_setups(frame)]
    lead = (
        "One seat is held from a kind of move, or to it, wherever it has a choice, and meets free "
        "seats. A party is restricted as a whole. The cost is the win rate that it gives up on the "
        "same deals."
    )
    if summary["training"]:
        lead += (
            f" Each restricted net then learns for {summary['training']:,} more games, and is "
            "compared with a free net that had the same training. Intervals count the runs."
        )
    note = (
        f"Lines are 95% intervals, and the grey band is the margin of {100 * margin:g} "
        "percentage points. "
        "Dead: forbidding it costs less than the margin. Dominant: always taking it costs less "
        f"than the margin, and forbidding it more than twice the margin. Useful: "
        "forbidding it costs something, and it is clearly not dominant. Harmful: forbidding it "
        "gains. Verdicts allow for the number of comparisons. "
        '"Played in" is the share of games that forbidding it changes.'
    )
    shown = _shown(frame)
    worth = Sheet(WORTH, frame, shown, shown.shape[1] - 3, note, partial(_draw, frame, margin))
    findings += wording.others(frame, "the strategies")
    return Section("Strategies", lead, [worth, *_by_setup(frame)], findings)
