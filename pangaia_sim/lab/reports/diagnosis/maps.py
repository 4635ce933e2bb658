"""The maps in their order of fairness, and the best and worst of them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pangaia_sim.core.game import Game
from pangaia_sim.core.labels import ORDINALS, seat_name, the_seat
from pangaia_sim.core.maps import maps_of
from pangaia_sim.core.rule_files import KEY
from pangaia_sim.lab import plots
from pangaia_sim.lab.estimates import percent
from pangaia_sim.lab.reports.diagnosis import wording
from pangaia_sim.lab.reports.diagnosis.stored import ANY, gaps
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Section, Sheet
from pangaia_sim.lab.stats.claims import in_report, is_clear
from pangaia_sim.lab.stats.estimator import SHARE, with_interval

ENDS, RANKED = "Best and worst maps", "Maps ranked"
FAIREST, LEAST_FAIR, USUAL = "fairest", "least fair", "a new map for each deal"
MAX_TICKS = 40


def _ranked(rates: pd.DataFrame) -> pd.DataFrame:
    parts = []
    for _, rows in rates.groupby("setup_id"):
        order = gaps(rows)
        ranks = pd.Series(np.arange(1, len(order) + 1), order.index)
        rows = rows.assign(rank=rows["map"].map(ranks), gap=rows["map"].map(order))
        parts.append(rows.sort_values(["rank", "seat"]))
    return pd.concat(parts, ignore_index=True)


def _rates(frame: pd.DataFrame) -> pd.DataFrame:
    frame = with_interval(frame.assign(lower_bound=SHARE)).rename(columns={"value": "win_rate"})
    return frame.assign(fair=1 / frame.groupby("setup_id")["seat"].transform("nunique"))


def _ends(again: pd.DataFrame, ranked: pd.DataFrame) -> pd.DataFrame:
    """Add to the fresh figures how each map was picked."""
    keys = ["setup_id", "map", "seat"]
    earlier = ranked[[*keys, "rank", "win_rate"]].rename(columns={"win_rate": "when_ranked"})
    ends = again.merge(earlier, how="left", on=keys)
    middle = ends.groupby("setup_id")["rank"].transform("median")
    ends["picked"] = np.select(
        [ends["map"] == ANY, ends["rank"] < middle], [USUAL, FAIREST], LEAST_FAIR
    )
    ends["clear"] = is_clear(ends, ends["fair"], in_report("maps", len(ends)))
    ends["order"] = ends["rank"].fillna(middle)
    return ends.sort_values(["setup_id", "order", "seat"], ignore_index=True)


def _rate(row: Any) -> str:
    return percent(row["win_rate"], row["low"], row["high"])


def _sentence(rows: pd.DataFrame, count: int, who: str, key: str) -> str:
    seats = rows["seat"].nunique()  # It tells of the worst of them.
    rows = with_interval(rows, claims=seats if seats > 2 else 1)
    maps = [part.set_index("seat") for _, part in rows.groupby("order")]
    best, usual, worst = maps[0], maps[len(maps) // 2], maps[-1]

    def furthest(one: pd.DataFrame) -> Any:
        """Of two seats, that is the one ahead."""
        return ((one["win_rate"] - one["fair"]).abs().round(9) + 1e-10 * one["win_rate"]).idxmax()

    def told(one: pd.DataFrame) -> str:
        return f"{the_seat(furthest(one))} wins {_rate(one.loc[furthest(one)])}"

    fair = "clearly uneven too" if best["clear"].any() else "not clearly uneven"
    return (
        f"With {rows['setup'].iloc[0]}, for {who}, the fairest of {count} maps looks to be "
        f"{key} = {best['map'].iloc[0]}, which is {fair}: on fresh deals {told(best)}. On the "
        f"least fair, {key} = {worst['map'].iloc[0]}, {told(worst)}, and with {USUAL} "
        f"{told(usual)}; fair is {rows['fair'].iloc[0]:.1%}."
    )


def _cropped(pixels: Any) -> Any:
    rows, columns = np.nonzero((pixels != pixels[0, 0]).any(axis=2))
    return pixels[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def _draw_ends(evidence: Evidence, ends: pd.DataFrame, key: str) -> Figure:
    declared: Any = maps_of(evidence.rules)
    setups = wording.first_setups(ends[ends["map"] != ANY])
    with plots.styled():
        figure = Figure((plots.WIDTH, 5.6 * len(setups)), layout="constrained")
        parts = figure.subfigures(len(setups), squeeze=False)[:, 0]
        for part, rows in zip(parts, setups, strict=True):
            title = f"The fairest and the least fair maps, with {rows['setup'].iloc[0]}"
            part.suptitle(plots.label(title, 80), x=0.01, ha="left", weight="bold", size=11)
            maps = [one for _, one in rows.groupby("order")]
            half = len(maps) // 2
            grid = part.subplots(2, half, squeeze=False)
            for axes, one in zip(grid.ravel(), [*maps[:half], *maps[: half - 1 : -1]], strict=True):
                first = one.iloc[0]
                keys = evidence.setup_of(first["setup_id"]) | {key: first["drawing"]}
                keys.pop(KEY, None)  # A report runs no house rule.
                pixels = _cropped(declared.picture(Game(evidence.rules, keys)).rgb_array())
                axes.imshow(pixels)
                axes.set_axis_off()
                wins = " / ".join(f"{100 * rate:.0f}" for rate in one["win_rate"])
                caption = f"{first['picked']}: {key} = {first['map']}\nseats win {wins}%"
                axes.set_title(caption, loc="center", weight="normal", size=10)
    return figure


def _draw_ranked(ranked: pd.DataFrame) -> Figure:
    setups = wording.first_setups(ranked)
    with plots.styled():
        figure = Figure((plots.WIDTH, 2.9 * len(setups)), layout="constrained")
        for axes, rows in zip(
            figure.subplots(len(setups), squeeze=False)[:, 0], setups, strict=True
        ):
            handles: list[Any] = []
            seats = [one for _, one in rows.groupby("seat")]
            for one, colour, marker in zip(seats, plots.COLOURS, plots.MARKERS, strict=False):
                axes.vlines(one["rank"], one["low"], one["high"], color=colour, alpha=0.5)
                handles += axes.plot(
                    one["rank"], one["win_rate"], marker, color=colour, markersize=4
                )
            handles.append(axes.axhline(rows["fair"].iloc[0], color="#444444", ls="--", lw=1))
            plots.add_legend(axes, handles, [*map(seat_name, range(len(seats))), "fair share"])
            if len(one) <= MAX_TICKS:
                axes.set_xticks(one["rank"], one["map"], fontsize=8)
                axes.set_xlabel("the number of the map, from the fairest to the least fair")
            else:
                axes.xaxis.set_major_locator(MaxNLocator(integer=True))
                axes.set_xlabel("rank, from the fairest map to the least fair")
            axes.set_title(plots.label(f"All maps, with {rows['setup'].iloc[0]}", 56))
            axes.set_ylabel("win rate, with 95% intervals")
            axes.yaxis.set_major_formatter(plots.as_percent)
            axes.grid(axis="y")
    return figure


def _shown(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Return a row for each map, with a column for each seat."""
    texts = frame.assign(text=[_rate(row) for _, row in frame.iterrows()])
    grid = texts.pivot_table("text", ["setup", *names], "seat", "first", "", sort=False)
    grid.columns = [ORDINALS[seat] + " seat" for seat in grid.columns]
    return wording.without_setup(grid.reset_index())


def section(evidence: Evidence, summary: Mapping[str, Any]) -> Section | None:
    rates, again, drawings = (
        wording.frame_of(evidence, summary[name]) for name in ("ranked", "again", "drawings")
    )
    if rates.empty:
        return None
    key, ranked = summary["key"], _ranked(_rates(rates))
    ends = _ends(_rates(again), ranked).merge(drawings, how="left")
    for frame in (ranked, ends):
        frame["setup text"] = [f"{key} = {n}" if n != ANY else "" for n in frame["map"]]
    count, who = ranked["map"].nunique(), wording.agents(summary["agents"], summary["adapted"])
    findings = [_sentence(rows, count, who, key) for rows in wording.first_setups(ends)]
    figures = ["seat", "deals", "win_rate", "low", "high", "fair"]
    shown = _shown(ends, ["picked", "setup text"]), _shown(ranked, ["rank", "setup text"])
    names = 2 + (ranked["setup_id"].nunique() > 1)
    fresh = (
        "These figures come from deals that played no part in picking the maps. To play one, add "
        "its line to the setup. The CSV file also has each as a drawing, which you can edit."
    )
    first = "The figures that ranked the maps. Those at either end are there partly by luck."
    sheets: list[Any] = [
        Sheet(
            ENDS, ends[["setup_id", "setup", "picked", "map", *figures, "when_ranked", "drawing"]],
            shown[0], names, fresh, partial(_draw_ends, evidence, ends, key),
        ),
        Sheet(
            RANKED, ranked[["setup_id", "setup", "rank", "map", "gap", *figures]],
            shown[1], names, first, partial(_draw_ranked, ranked),
        ),
    ]  # fmt: skip
    lead = (
        f"{count} random maps are ranked by the largest gap between a seat's win rate and its fair "
        "share, all on the same deals."
    )
    return Section("Maps", lead, sheets, [*findings, *wording.others(ranked, "the maps")])
