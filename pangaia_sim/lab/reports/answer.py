"""The answer to a study's question: its measures, and which setup meets its aims for whom."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pangaia_sim.core.misfits import statement
from pangaia_sim.core.wording import counted, listing
from pangaia_sim.lab import plots
from pangaia_sim.lab.play.schema import UNCHANGED
from pangaia_sim.lab.reports import aims, caveats
from pangaia_sim.lab.reports.aims import figure, figures, goal, holds, outcome, players
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import MAX_PLOT_ROWS, Section, Sheet
from pangaia_sim.lab.reports.measures import NUMBER, SHARE, WORTH
from pangaia_sim.lab.reports.wording import sentence
from pangaia_sim.lab.stats.aims import frontier

MAX_TOLD = 3  # Variants, in a sentence.
MAX_GROUPS = 12  # Of players, in a verdict.
ADAPT = "put `adapt = true` in the study"
_ON_WORTHS = (
    "A worth is the percentage points of win rate that a seat loses if it may never make that "
    "move, while the other seats may."
)
_ON_SKILLS = "Further skills play with the study's own networks."


def _rules(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return dict(list(rows.groupby("rules", sort=False)))


def _table(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the distance of all rules from each aim."""
    found = {name: aims.distances(own) for name, own in _rules(rows).items()}
    return pd.DataFrame(found).T.fillna(np.inf)


def under(name: str) -> str:
    return {"": "", UNCHANGED: "in the unchanged game, "}.get(name, f"under {name}, ")


class Answer:
    """A study's measures by the name of their `rules`, of which the first are the `reference`.

    The first of the `groups` has each setup's leading players, for whom the `best` rules are
    picked. Each further one has other players.
    """

    def __init__(self, evidence: Evidence, summary: Mapping[str, Any]) -> None:
        setups = evidence.cells.groupby("setup_id")[["setup", "rules", "players"]].first()
        setups = setups.loc[setups.index.intersection(summary["values"]["setup_id"])]
        self.evidence, tries = evidence, max(setups["rules"].nunique() - 1, 1)
        self.frame = frame = aims.measured(summary, tries).join(setups, on="setup_id", how="inner")
        leads = frame["who"] == frame.groupby("setup_id")["who"].transform("first")
        self.groups = [frame[leads], *(r for _, r in frame[~leads].groupby("who", sort=False))]
        self.rules, self.has_goal = _rules(self.groups[0]), bool(frame["has_goal"].any())
        self.reference, *self.variants = self.rules
        self.best = self._nearest(self.groups[0]) if self.has_goal else self.reference

    def _is_fit(self, rows: pd.DataFrame) -> bool:
        return self.evidence.fitness.is_fit(rows["setup_id"])

    def _nearest(self, rows: pd.DataFrame) -> str:
        """Name the rules that are shown to hold, or else nearest; of equals, the best centred."""

        def rank(item: tuple[str, pd.DataFrame]) -> tuple[bool, bool, float, float]:
            own = item[1]
            held, misses = holds(own), own["miss"][np.isfinite(own["most"] - own["least"])]
            settled = held and self._is_fit(own)
            return not settled, not held, aims.distances(own).sum(), (misses**2).sum()

        return min(_rules(rows).items(), key=rank)[0]

    def _under(self, name: str) -> str:
        return under(name if self.variants or name != UNCHANGED else "")

    def of_reference(self) -> Iterator[str]:
        rows = self.rules[self.reference]
        opening = "after adapting, " if rows["adapted"].all() else ""
        for where, part in aims.by_aim(rows):
            told = sentence(f"{opening}{self._under(self.reference)}{where}{aims.standing(part)}")
            ranked = part["compared"].all() and len(part) > 2 and not aims.of_seats(part)
            yield f"{told} {aims.standouts(part)}" if ranked else told

    def of_variants(self) -> Iterator[str]:
        """Tell of the variants, and whether the best is a cure."""
        if not self.has_goal:
            yield from self._only_measured()
            return
        if self.variants:
            yield self._of_best()
            yield from self._of_the_rest()
            yield from self._trade_off()
        yield self._is_it_a_cure()

    def for_others(self) -> Iterator[str]:
        for rows in self.groups[1:MAX_GROUPS]:
            rules = _rules(rows)
            if not self.has_goal:
                name, own = list(rules.items())[-1 if len(rules) == 2 else 0]
                yield f"For {players(own)}, {self._under(name)}{figures(own)}."
            elif self.best in rules:
                yield self._for_other(rows, rules)

    def _only_measured(self) -> Iterator[str]:
        rules, variants = self.rules, self.variants
        if len(variants) > MAX_TOLD:
            yield f"Of {len(variants)} variants, those at the ends of the first measure follow."
            first = pd.Series({name: rules[name]["value"].iloc[0] for name in variants})
            variants = list(first.sort_values().index[[0, -1]])
        for name in variants:
            yield sentence(f"{under(name)}{figures(rules[name])}")

    @property
    def _near(self) -> tuple[str, str, str]:
        if aims.of_seats(self.frame):
            return "fair", "fairer", "fairest"
        return "near", "nearer", "nearest"

    @functools.cached_property
    def best_variant(self) -> str | None:
        if not (self.variants and self.has_goal):
            return None
        rows = self.groups[0]
        return self._nearest(rows[rows["rules"] != self.reference])

    @property
    def rivals(self) -> int:
        """How many other variants may come as near as the best of them, at their worst measure."""
        rows = self.groups[0]
        rows = rows[rows["has_goal"] & (rows["rules"] != self.reference)]
        ends = rows.groupby("rules")[["least_excess", "most_excess"]].max()
        others = ends["least_excess"].drop(self.best_variant)
        return int((others <= ends["most_excess"][self.best_variant]).sum())

    def _of_best(self) -> str:
        (near, nearer, nearest), name = self._near, self.best_variant or ""
        told, among = figures(self.rules[name]), len(self.variants)
        if among == 1:
            return f"Under {name}, {told}."
        if rivals := self.rivals:
            told += f"; {counted(rivals, 'other')} may be as {near}"
        if self.best == self.reference:
            return f"None of {among} variants looks {nearer}. Under the {nearest}, {name}, {told}."
        verb = "looks to be" if rivals else "is"
        return f"The {nearest} of {among} variants {verb} {name}, where {told}."

    def _of_the_rest(self) -> Iterator[str]:
        """Give the figures of a few further variants. Many are only sorted by their outcome."""
        rest = {name: self.rules[name] for name in self.variants if name != self.best_variant}
        by_outcome: dict[str, list[str]] = {}
        for name, rows in rest.items():
            is_clear = holds(rows) or rows["off"].any()
            if len(rest) <= MAX_TOLD:
                yield f"Under {name}, {f'{outcome(rows)}: ' if is_clear else ''}{figures(rows)}."
            elif is_clear:
                by_outcome.setdefault(outcome(rows), []).append(name)
        for told, names in by_outcome.items():
            yield f"Under {listing(names)}, {told}."

    def _trade_off(self) -> Iterator[str]:
        """Name the unbeaten rules that come nearer than the best to some aim."""
        table = _table(self.groups[0])
        nearest = table[frontier(table)].idxmin()[table.min() < table.loc[self.best]]
        for name, own in nearest.groupby(nearest, sort=False):
            lost = table.columns[table.loc[name] > table.loc[self.best]]
            yield (
                f"There is a trade-off: {under(name)}{figures(self.rules[name], own.index)}. That "
                f"looks nearer, but it looks further off for {listing(list(lost))}."
            )

    @property
    def misfit(self) -> str:
        """Say, as a clause, which agents played the best rules without being made for them."""
        cells = self.evidence.cells
        own = cells[cells["setup_id"].isin(self.rules[self.best]["setup_id"])]
        return statement(caveats.unadapted(self.evidence, own))

    def _is_it_a_cure(self) -> str:
        """Only fit results of adapted players confirm anything, and only its own setups count."""
        rows, misfit = self.rules[self.best], self.misfit
        told = f"For {players(rows)}, {self._under(self.best)}{outcome(rows)}"
        needed = self.best != self.reference and not holds(self.rules[self.reference])
        noun = "cure" if needed else "result"
        if rows["off"].any():
            told += ". That is no cure" if needed else ""
            return f"{told}, though {misfit}; {ADAPT}." if misfit else f"{told}."
        if not self._is_fit(rows):
            told += ". That settles nothing while its results are not fit to judge"
            return f"{told}, and {misfit}; {ADAPT}." if misfit else f"{told}."
        if not holds(rows):
            told += aims.would_tell(rows)
        if not rows["adapted"].all():
            if self.best == self.reference and not misfit:  # No change is being judged.
                return f"{told}."
            why = misfit or "they did not adapt"
            return f"{told}. That is not a confirmed {noun}, since {why}; {ADAPT}."
        if not holds(rows):
            return f"{told}. That is not a confirmed {noun}."
        return f"{told}. That is a confirmed {noun}, over {rows['runs'].min()} training runs."

    def _for_other(self, rows: pd.DataFrame, rules: Mapping[str, pd.DataFrame]) -> str:
        best = rules[self.best]
        wanting = best["aim"][(best["has_goal"] & ~best["met"]) | holds(best)]
        told = f"For {players(rows)}, {self._under(self.best)}{outcome(best)}: "
        told += f"{figures(best, wanting)}."
        if holds(best) or rows["who"].iloc[0].endswith(aims.BEFORE):
            return told
        if (own := self._nearest(rows)) != self.best:
            is_sure = holds(rules[own]) and best["off"].any()
            told += " They need" if is_sure else f" {self._near[2].capitalize()} for them is"
            told += f" {own}: {figures(rules[own], wanting)}."
        return told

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
        notes = {_ON_WORTHS: frame["unit"] == WORTH, _ON_SKILLS: frame["skill"].notna()}
        note = " ".join(text for text, rows in notes.items() if rows.any())
        sheets = [
            Sheet("Measures", table, shown, names, note, draw, open=len(table) <= MAX_PLOT_ROWS)
        ]
        if self.has_goal and min((distance := _table(self.groups[0])).shape) > 1:
            sheets.append(_trade_off_sheet(distance))
        return Section("The question", "", list(sheets))


def _trade_off_sheet(distance: pd.DataFrame) -> Sheet:
    order = distance.sum(axis=1).sort_values(kind="stable").index
    table = distance.assign(unbeaten=frontier(distance)).loc[order]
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
        unit = {NUMBER: "", SHARE: ", in percent", WORTH: ", in percentage points of win rate"}
        panels[f"{aim}{unit[part['unit'].iloc[0]]}"] = drawn
    return plots.interval_plot(panels, "with 95% intervals", percent=False)
