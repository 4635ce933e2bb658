"""The answer to a study's own question: its measures, and which setup meets its aims for whom."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pangaia_sim.core.labels import short_label
from pangaia_sim.core.wording import counted, listing
from pangaia_sim.lab import plots
from pangaia_sim.lab.estimates import percent
from pangaia_sim.lab.nets import FULL_SKILL, NET, players_of_skill
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import MAX_PLOT_ROWS, Section, Sheet
from pangaia_sim.lab.reports.measures import NUMBER, SHARE, WORTH
from pangaia_sim.lab.reports.wording import sentence
from pangaia_sim.lab.stats import aims, claims, estimator

MAX_NAMED = 12  # Measures of one aim, in a sentence.
MAX_TOLD = 3  # Variants, in a sentence.
_LOWER_BOUNDS = {NUMBER: estimator.UNBOUNDED, SHARE: estimator.SHARE, WORTH: estimator.SHARE_CHANGE}
_UNITS = {NUMBER: "", SHARE: "", WORTH: " percentage points"}
_NOTE = (
    "A worth is the share of the wins that a seat gives up if it may never make that move, against "
    "free seats. Further skills play with the study's own networks."
)


def measured(summary: Mapping[str, Any], tries: int = 1) -> pd.DataFrame:
    """Return what a study measured: each `value` with its interval, and its `miss` and `excess`.

    `off` and `met` say that it is clearly outside its aim, or clearly within it, even if that is
    the best of so many `tries`. `clear` says that it differs from the mean of its group.
    """
    frame = pd.DataFrame(summary["values"])
    frame = frame.astype(
        dict.fromkeys([*aims.ESTIMATE[2:5], "run_variance", "goal", "scale"], float)
    )
    frame = estimator.with_interval(frame.assign(lower_bound=frame["unit"].map(_LOWER_BOUNDS)))
    least, most = (
        frame["least"].astype(float).fillna(-np.inf),
        frame["most"].astype(float).fillna(np.inf),
    )
    lower_bound = frame["lower_bound"].mask(
        frame["compared"] & (frame["unit"] == SHARE), estimator.SHARE_CHANGE
    )
    tested = pd.DataFrame(summary["tested"], dtype=float).assign(lower_bound=lower_bound)
    origin = frame["goal"].mask(frame["compared"], 0)
    miss = (tested["mean"] - origin) / frame["scale"]
    ends = origin + least * frame["scale"], origin + most * frame["scale"]
    own = frame.groupby(["setup_id", "who"])["aim"].transform("size")
    has_goal = np.isfinite(least) | np.isfinite(most)
    ranked = claims.in_report("measures", frame["compared"].sum())
    return frame.assign(
        least=least, most=most, miss=miss, excess=aims.excess(miss, least, most), has_goal=has_goal,
        off=claims.against_range(tested, *ends, own.to_numpy()) == claims.OUTSIDE,
        met=has_goal & (claims.against_range(tested, *ends, tries) == claims.WITHIN),
        clear=frame["compared"] & claims.is_clear(tested, 0, ranked),
    )  # fmt: skip


def distances(rows: pd.DataFrame) -> pd.Series:
    """Return how far one setup is from each aim that has a goal."""
    rows = rows[rows["has_goal"]]
    return aims.distances(rows["excess"], rows["aim"])


def holds(rows: pd.DataFrame) -> bool:
    return bool(rows["met"][rows["has_goal"]].all())


def figure(row: Any) -> str:
    if np.isnan(row.value):
        return "unknown, as it never occurs"
    if row.unit == SHARE:
        return percent(row.value, row.low, row.high)
    times, places = (100, 1) if row.unit == WORTH else (1, 1 + (row.high - row.low < 0.5))
    value, low, high = (f"{times * x:z.{places}f}" for x in (row.value, row.low, row.high))
    return f"{value} ({low} to {high})"


def goal(row: Any) -> str:
    """Write what is wanted of a measure, like `15, to within 3%` or `4 or more`."""
    times, sign = (1, "") if row.unit == NUMBER else (100, _UNITS[row.unit] or "%")
    if row.compared or row.exact:
        wanted = "their mean" if row.compared else f"{times * row.goal:g}{sign}"
        return (
            f"{wanted}, to within {100 * row.most:g}{'%' if row.unit == NUMBER else _UNITS[WORTH]}"
        )
    low, high = (f"{times * (row.goal + end * row.scale):g}{sign}" for end in (row.least, row.most))
    if np.isinf(row.least) or np.isinf(row.most):
        return f"{high} or less" if np.isinf(row.least) else f"{low} or more"
    return f"{low} to {high}"


def _told(rows: pd.DataFrame) -> str:
    """Tell of one aim in one setup. Several measures are ranked."""
    first = rows.iloc[0]
    if len(rows) == 1 or (len(rows) == 2 and first["measure"].endswith("seat's win rate")):
        return f"{first['measure']} is {figure(first)}{_UNITS[first['unit']]}"
    ranked = rows.sort_values("value", ascending=False, kind="stable")
    named = [f"{row.name} {figure(row)}" for row in ranked.itertuples()]
    subject = "the win rate" if first["measure"].endswith("seat's win rate") else first["aim"]
    unit = " in percentage points of win rate" if first["unit"] == WORTH else ""
    return f"the ranking by {subject}{unit} is {listing(named, MAX_NAMED)}"


def _by_aim(rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield the rows of each aim in each setup, with any words that tell the setups apart."""
    several = "players" in rows and rows["players"].nunique() > 1
    for _, part in rows.groupby(["aim", "setup_id"], sort=False):
        yield f"with {counted(part['players'].iloc[0], 'player')} " if several else "", part


def _is_met(rows: pd.DataFrame) -> str:
    if not rows["has_goal"].any():
        return ""
    if rows["off"].any():
        return ", which misses"
    return ", which holds" if rows["met"].all() else ", which is too close to call"


def figures(rows: pd.DataFrame) -> str:
    """Tell of every aim in one setup, and whether it is met."""
    return "; ".join(where + _told(part) + _is_met(part) for where, part in _by_aim(rows))


def _unmet(rows: pd.DataFrame) -> list[str]:
    """Name the aims that are not shown to be met, or all if there is none."""
    return list(rows["aim"][(rows["has_goal"] & ~rows["met"]) | holds(rows)].unique())


def _only(rows: pd.DataFrame, names: Iterable[str]) -> str:
    return figures(rows[rows["aim"].isin(names)])


def outcome(rows: pd.DataFrame) -> str:
    if rows["off"].any():
        return "clearly misses the target"
    return "meets the target" if holds(rows) else "is not shown to meet the target, or to miss it"


def players(rows: pd.DataFrame) -> str:
    skill, who = rows["skill"].iloc[0], short_label(rows["who"].iloc[0])
    return who if pd.isna(skill) else players_of_skill(int(skill))


def _standouts(rows: pd.DataFrame) -> str:
    """Name the measures of a group that are clearly above their mean, and below it."""
    clear = rows[rows["clear"] | rows["off"]].sort_values("value", ascending=False)
    sides = {"above": clear[clear["miss"] > 0], "below": clear[clear["miss"] < 0]}
    told = [
        f"Clearly {side} their mean: {listing(list(part['name']), MAX_NAMED)}."
        for side, part in sides.items()
        if len(part)
    ]
    return " ".join(told) or "None clearly differs from their mean."


class Answer:
    """A study's measures by the name of their `rules`, of which the first are the reference."""

    def __init__(self, evidence: Evidence, summary: Mapping[str, Any]) -> None:
        setups = evidence.cells.groupby("setup_id")[["setup", "rules", "players"]].first()
        setups = setups.loc[setups.index.intersection(summary["values"]["setup_id"])]
        self.evidence, self.tries = evidence, max(setups["rules"].nunique() - 1, 1)
        self.frame = measured(summary, self.tries).join(setups, on="setup_id", how="inner")
        self.groups = [rows for _, rows in self.frame.groupby("who", sort=False)]
        self.has_goal = bool(self.frame["has_goal"].any())

    @staticmethod
    def _rules(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
        return dict(list(rows.groupby("rules", sort=False)))

    def _table(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return the distance of all rules from each aim."""
        found = {name: distances(own) for name, own in self._rules(rows).items()}
        return pd.DataFrame(found).T.fillna(np.inf)

    def nearest(self, rows: pd.DataFrame) -> str:
        """Name the rules that are shown to hold, or else nearest; of equals, the best centred."""
        table = self._table(rows)

        def rank(item: tuple[str, pd.DataFrame]) -> tuple[bool, float, float]:
            name, own = item
            aimed = own[np.isfinite(own["most"] - own["least"])]
            return not holds(own), table.loc[name].sum(), (aimed["miss"] ** 2).sum()

        return min(self._rules(rows).items(), key=rank)[0]

    def sentences(self) -> Iterator[str]:
        rules = self._rules(main := self.groups[0])
        reference, *variants = rules
        yield from self._of_reference(rules[reference], reference if variants else "")
        if not self.has_goal:
            yield from self._only_measured(rules, variants)
            return
        best = self.nearest(main)
        if variants:
            yield self._of_best(rules, best)
            yield from self._trade_off(main, best)
        yield self._is_it_a_cure(rules[best], best)
        for rows in self.groups[1:]:
            yield from self._for_others(rows, best)

    @staticmethod
    def _under(name: str) -> str:
        return {"": "", "unchanged": "in the unchanged game, "}.get(name, f"under {name}, ")

    def _of_reference(self, rows: pd.DataFrame, name: str) -> Iterator[str]:
        for where, part in _by_aim(rows):
            first = part.iloc[0]
            wanted = f"; the aim is {goal(first)}" if first["has_goal"] else ""
            if first["compared"] and first["measure"].endswith("seat's win rate") and wanted:
                wanted = wanted.replace("their mean", f"{first['goal']:.0%}")
            told = sentence(f"{self._under(name)}{where}{_told(part)}{wanted}")
            yield f"{told} {_standouts(part)}" if first["compared"] and len(part) > 2 else told

    def _only_measured(
        self, rules: Mapping[str, pd.DataFrame], variants: list[str]
    ) -> Iterator[str]:
        if len(variants) > MAX_TOLD:
            yield f"Of {len(variants)} variants, those at the ends of the first measure follow."
            first = pd.Series(
                {name: rules[name]["value"].iloc[0] for name in variants}
            ).sort_values()
            variants = [first.index[0], first.index[-1]]
        for name in variants:
            yield sentence(f"{self._under(name)}{figures(rules[name])}")
        for rows in self.groups[1:]:
            name, own = list(self._rules(rows).items())[-1 if len(rules) == 2 else 0]
            yield f"For {players(own)}, {self._under(name if variants else '')}{figures(own)}."

    def _of_best(self, rules: Mapping[str, pd.DataFrame], best: str) -> str:
        (reference, *variants), rows = rules, rules[best]
        if best == reference:
            nearest = self.nearest(pd.concat(rules[name] for name in variants))
            return f"No variant comes nearer. Under {nearest}, {figures(rules[nearest])}."
        if len(variants) == 1:
            return f"Under {best}, {figures(rows)}."
        if not holds(rows):
            return f"Of {len(variants)} variants, the nearest looks to be {best}: {figures(rows)}."
        told = f"Of {len(variants)} variants, {best} meets the target: {figures(rows)}."
        others = [name for name, own in rules.items() if name != best and holds(own)]
        return f"{told} It is also met under {listing(others)}." if others else told

    def _trade_off(self, rows: pd.DataFrame, best: str) -> Iterator[str]:
        """Name the unbeaten rules that come nearer than the best to some aim."""
        table, rules = self._table(rows), self._rules(rows)
        nearest = table[aims.frontier(table)].idxmin()[table.min() < table.loc[best]]
        for name, own in nearest.groupby(nearest, sort=False):
            lost = table.columns[table.loc[name] > table.loc[best]]
            yield (
                f"There is a trade-off. Under {name}, {_only(rules[name], own.index)}. That looks "
                f"nearer, but it looks further off for {listing(list(lost))}."
            )

    def _is_it_a_cure(self, rows: pd.DataFrame, name: str) -> str:
        who = players_of_skill(FULL_SKILL) if rows["who"].iloc[0] == NET else players(rows)
        told = f"For {who}, {name if self.frame['rules'].nunique() > 1 else 'it'} {outcome(rows)}"
        if not holds(rows):
            return f"{told}." if rows["off"].any() else f"{told}; play more games."
        if self.evidence.fitness.faults:
            return f"{told}, which settles nothing while the results are not fit to judge."
        if not rows["adapted"].all():
            return f"{told}. That is not confirmed, since they did not adapt."
        return f"{told}. That is confirmed, over {rows['runs'].min()} training runs."

    def _for_others(self, rows: pd.DataFrame, best: str) -> Iterator[str]:
        rules = self._rules(rows)
        if best not in rules:
            return
        wanting = _unmet(rules[best])
        told = f"For {players(rows)}, it {outcome(rules[best])}: {_only(rules[best], wanting)}."
        if not holds(rules[best]) and (own := self.nearest(rows)) != best:
            verb = (
                "They need"
                if holds(rules[own]) and rules[best]["off"].any()
                else "Nearest for them is"
            )
            told += f" {verb} {own}: {_only(rules[own], wanting)}."
        yield told

    def section(self) -> Section:
        frame = self.frame.assign(
            goal=[goal(r) if r.has_goal else "" for r in self.frame.itertuples()]
        )
        frame = frame.rename(columns={"who": "lineup"})
        kept = ["setup_id", "setup", "lineup", "adapted", "aim", "measure", "games", "deals"]
        table = frame[[*kept, "value", "low", "high", "goal", "met", "off"]]
        shown = table[["setup", "lineup", "measure", "goal"]].assign(**{
            "value (95% interval)": [figure(row) for row in frame.itertuples()],
            "aim": np.select([frame["met"], frame["off"]], ["met", "missed"], ""),
        })  # fmt: skip
        shown = shown.loc[:, (shown != "").any()]
        names = list(shown).index("value (95% interval)")
        draw = functools.partial(_draw, self.groups[0])
        sheets = [
            Sheet("Measures", table, shown, names, _NOTE, draw, open=len(table) <= MAX_PLOT_ROWS)
        ]
        if self.has_goal and min((distance := self._table(self.groups[0])).shape) > 1:
            sheets.append(_trade_off_sheet(distance))
        return Section("The question", "", list(sheets))


def _trade_off_sheet(distance: pd.DataFrame) -> Sheet:
    order = distance.sum(axis=1).sort_values(kind="stable").index
    table = distance.assign(unbeaten=aims.frontier(distance)).loc[order]
    shown = distance.loc[order].map(lambda gap: f"{100 * gap:.1f}")
    shown["unbeaten"] = np.where(table["unbeaten"], "yes", "no")
    note = (
        "How far each lies outside each aim: in percentage points for a share, and else in percent "
        "of the goal. Rules are unbeaten if no others look as near in every aim, and nearer in one."
    )
    table, shown = (one.rename_axis("rules").reset_index() for one in (table, shown))
    return Sheet("Trade-off", table, shown, note=note)


def _draw(rows: pd.DataFrame) -> Figure:
    """A panel for each aim. Shares and worths are in percent."""
    panels = {}
    for aim, part in rows.groupby("aim", sort=False):
        part = part[pd.factorize(part["setup_id"])[0] < MAX_PLOT_ROWS].replace(
            [-np.inf, np.inf], np.nan
        )
        times = 1 if part["unit"].iloc[0] == NUMBER else 100
        drawn = times * part[["value", "low", "high"]]
        if part["setup_id"].nunique() == 1:
            drawn = drawn.assign(label=part["name"]).sort_values("value", ascending=False)
        else:
            drawn = drawn.assign(label=part["setup"], series=part["name"])
        panels[str(aim) if times == 1 else f"{aim}, in percent"] = drawn
    return plots.interval_plot(panels, "with 95% intervals", percent=False)
