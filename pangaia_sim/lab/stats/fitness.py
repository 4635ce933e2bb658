"""Whether results are fit to judge: by whom they were played, and how their games went."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.labels import short_label
from pangaia_sim.core.wording import counted, listing
from pangaia_sim.lab.seating import has_biased_seatings
from pangaia_sim.lab.stats.claims import LEAST_DEALS
from pangaia_sim.lab.stats.rows import by_case, columns_of, fingerprints

# Shares of a case's games.
MOST_TIED = 0.25
MOST_CUT = 0.01  # Truncated, or stalled.
LEAST_CHANGED = 0.01  # By a rule that the players meet.
LEVEL = 0.05  # A gain or a loss in win rate by training that is within this counts as none.
# A stalled game lasts longer than the median by all three of these.
STALL_ROUNDS, STALL_MEDIANS, STALL_DEVIATIONS = 10, 2, 10
MAX_NAMED = 3
_COLUMNS = ["seat", "agent", "players", "win", "truncated", "rounds"]
Fault: TypeAlias = tuple[pd.DataFrame, str]  # The cells that have it, and a sentence.


def faults(results: pd.DataFrame) -> list[str]:
    """Return a sentence for each reason not to judge by some results. Fit ones have none."""
    columns_of(results, _COLUMNS)
    return Fitness(results, by_case(results)).faults


def stalled(rows: pd.DataFrame) -> NDArray[np.bool_]:
    """Say of numbered rows whether their game ran far beyond the usual length in its cell."""
    median = rows.groupby("cell")["rounds"].transform("median")
    beyond = rows["rounds"] - median
    deviation = beyond.abs().groupby(rows["cell"]).transform("median")
    most = np.maximum(STALL_MEDIANS * median, STALL_DEVIATIONS * deviation).clip(lower=STALL_ROUNDS)
    all_won = rows.groupby("game")["win"].transform("min") == 1  # A party that lasts has not.
    return ((beyond > most) & ~all_won).to_numpy()


class Fitness:
    """`rows` are the results `by_case`. `stalled` has an entry for each, and `cells` for each cell.

    A cell is `equal` if its seats all have the same agent, under whatever names. It is `final`
    unless its setup was also played after adapting, and only those are checked.
    """

    def __init__(self, results: pd.DataFrame, rows: pd.DataFrame) -> None:
        self.results, self.rows = results, rows
        self.provenance: Mapping[str, Any] = results.attrs.get("pangaia") or {}
        self.stalled = stalled(rows)
        wins = rows.groupby("game")["win"]
        best, least = wins.transform("max"), wins.transform("min")
        marks = {"tied": (best > 0) & (best < 1), "contest": (best < 1) | (least < 1)}
        marks["contest"] &= best > 0
        groups = rows[["cell", "setup_id", "deal", "game", "run", "agent", "truncated"]].assign(
            stalled=self.stalled, fresh=rows["deal"].where(~rows["copied"]), **marks
        ).groupby("cell")  # fmt: skip
        cells = groups.agg(
            setup_id=("setup_id", "first"), games=("game", "nunique"), deals=("deal", "nunique"),
            different=("fresh", "nunique"), runs=("run", "nunique"), adapted=("run", "any"),
            contest=("contest", "any"), tied=("tied", "mean"), stalled=("stalled", "mean"),
            truncated=("truncated", "mean"),
        )  # fmt: skip
        cells["lineup"] = rows.groupby("cell")["lineup"].first().astype(str)
        cells["agents"] = [list(names) for names in groups["agent"].unique()]
        cells["equal"] = list(map(self._are_equal, cells["setup_id"], cells["agents"]))
        cells["final"] = cells["adapted"] == cells.groupby("setup_id")["adapted"].transform("any")
        self.cells = cells

    def _entry(self, setup_id: int) -> Mapping[str, Any]:
        setups = self.provenance.get("setups", ())
        return setups[setup_id] if 0 <= setup_id < len(setups) else {}

    def _are_equal(self, setup_id: int, names: list[str]) -> bool:
        entry = self._entry(setup_id)

        def player(name: str) -> tuple[str, Any]:
            spec = entry.get("specs", {}).get(name) or ""
            kind, _, typed = spec.partition(":")
            # A user's own agent may not list its options, so those that were typed count.
            options = entry.get("agents", {}).get(name) or typed
            return (kind.strip().casefold(), options) if spec else ("", name)

        return all(player(name) == player(names[0]) for name in names)

    @functools.cached_property
    def unmet(self) -> list[tuple[int, int]]:
        """The cells, each with a baseline, whose changed rule leaves their games as they were."""
        final, pairs = self.cells[self.cells["final"]], []
        cell_of = {(one.setup_id, one.lineup, one.adapted): one.Index for one in final.itertuples()}
        for (setup_id, *players), cell in cell_of.items():
            entry = self._entry(setup_id)
            for baseline in entry.get("baselines", ()):
                other, old = self._entry(baseline), cell_of.get((baseline, *players))
                same_study = other.get("source") == entry.get("source")
                if old is not None and same_study and other.get("setup") != entry.get("setup"):
                    pairs.append((cell, old))
        if not pairs:
            return []
        rows = self.rows[self.rows["cell"].isin(np.ravel(pairs))]
        # A rule that only adds or removes moves that nobody makes may change what is a decision.
        rows = rows.drop(columns=["decisions", "seat_decisions"], errors="ignore")
        deals = fingerprints(rows).groupby([rows[key] for key in ("cell", "run", "deal")]).sum()

        def is_unmet(cell: int, baseline: int) -> bool:
            if self._entry(self.cells["setup_id"][cell]).get("unmet"):  # The study found that.
                return True
            new, old = deals.loc[cell].align(deals.loc[baseline], join="inner")
            return len(new) >= LEAST_DEALS and (new != old).mean() < LEAST_CHANGED

        return [pair for pair in pairs if is_unmet(*pair)]

    @functools.cached_property
    def _faults(self) -> list[Fault]:
        return [*self._of_players(), *self._of_games(), *self._of_training()]

    @property
    def faults(self) -> list[str]:
        return [told for _, told in self._faults]

    def is_fit(self, setup_ids: Iterable[int]) -> bool:
        """Whether these setups have no fault. That of another setup says nothing of them."""
        return not any(cells["setup_id"].isin(setup_ids).any() for cells, _ in self._faults)

    def _where(self, cells: pd.DataFrame) -> str:
        """Name the setups of some cells, like ` (in short and long)`, if there are others."""
        if cells["setup_id"].nunique() == self.cells["setup_id"].nunique():
            return ""
        names = [self._entry(n).get("label") or f"setup {n}" for n in cells["setup_id"].unique()]
        return f" (in {listing(names, MAX_NAMED)})"

    def _of_players(self) -> Iterator[Fault]:
        if has_biased_seatings(self.results):
            yield self.cells, "These results are biased by their seatings, so play them again."
        contests = self.cells[self.cells["contest"]]
        if len(unequal := contests[~contests.groupby("setup_id")["equal"].transform("any")]):
            yield unequal, (
                f"Seats are not judged{self._where(unequal)}, since unequal agents sat in them, "
                "and a gap in skill hides a seat's edge. To judge them, give all seats one agent, "
                f'as with `agents = ["{self._spec_of_best(unequal.index[0])}"]`.'
            )  # fmt: skip
        if len(unmet := self.cells.loc[[cell for cell, _ in self.unmet]]):
            yield unmet, (
                f"These players hardly ever meet the changed rule{self._where(unmet)}: it alters "
                f"under {LEAST_CHANGED:.0%} of their games, so they cannot show what it would do."
            )  # fmt: skip

    def _spec_of_best(self, cell: int) -> str:
        rows = self.rows[self.rows["cell"] == cell]
        name = rows.groupby("agent", observed=True)["win"].mean().idxmax()
        specs = self._entry(self.cells["setup_id"][cell]).get("specs", {})
        return short_label(str(specs.get(name) or name))

    def _of_games(self) -> Iterator[Fault]:
        cells = self.cells[self.cells["final"]]
        if len(copies := cells[cells["different"] < cells["deals"]]):
            worst = copies.loc[copies["different"].idxmin()]
            yield copies, (
                f"The games are copies{self._where(copies)}: {worst['deals']:,} deals gave only "
                f"{counted(worst['different'], 'different one')}, and copies count once. Leave "
                "part of the setup to chance, or use agents that vary their play."
            )  # fmt: skip
        if len(few := cells[cells["deals"] < LEAST_DEALS]):
            yield few, (
                f"There is too little evidence{self._where(few)}: "
                f"{counted(few['deals'].min(), 'deal')}, where any verdict takes {LEAST_DEALS}, "
                "and a seat's win rate to within 3 percentage points about 1,100."
            )  # fmt: skip
        sentences = {
            ("tied", MOST_TIED): "{} were tied{}, and a shared win makes any seats look even.",
            ("truncated", MOST_CUT): (
                "{} were truncated at the limit on their length{}, and count as they stood."
            ),
            ("stalled", MOST_CUT): (
                "{} stalled, running far beyond the usual length{}; figures of length leave "
                "them out."
            ),
        }
        for (column, most), sentence in sentences.items():
            if len(over := cells[cells[column] > most]):
                opening = "Up to " if over[column].nunique() > 1 else ""
                share = f"{opening}{over[column].max():.1%} of the games"
                yield over, sentence.format(share, self._where(over))

    def _of_training(self) -> Iterator[Fault]:
        adapted = self.cells[self.cells["adapted"]]
        if len(once := adapted[adapted["runs"] == 1]):
            yield once, (
                f"The agents were trained only once{self._where(once)}, so the intervals leave out "
                "the noise of training. Give `adapt` five `runs`."
            )  # fmt: skip
        try:
            records = (self.provenance.get("adaptation") or {}).get("levelling", ())
            tested = {record["setup_id"] for record in records}
            gains = (self.provenance.get("adaptation") or {}).get("gains", ())
            weaker = {one["setup_id"] for one in gains if one["high"] < one["share"] - LEVEL}
            learning = {record["setup_id"] for record in records if not record["levelled"]}
            games = max((int(record.get("games", 0)) for record in records), default=0)
        except (AttributeError, KeyError, TypeError, ValueError):
            raise InputError("the results' provenance has a damaged `adaptation`") from None
        if len(short := adapted[adapted["setup_id"].isin(learning)]):
            yield short, (
                f"The adapted players are not shown to have levelled off{self._where(short)}, and "
                "longer training may find another balance. Leave `games` out of `adapt`, or if "
                f"that was done, give it {f'{2 * games:,}' if games else 'more'}."
            )  # fmt: skip
        if len(lost := adapted[adapted["setup_id"].isin(weaker)]):
            yield lost, (
                f"Adapting made the players clearly weaker{self._where(lost)}, so they may not "
                "have learnt the rules. Double the `games` of `adapt`."
            )  # fmt: skip
        if len(untested := adapted[~adapted["setup_id"].isin(tested)]):
            yield untested, (
                "These results do not record whether the adapted players levelled off"
                f"{self._where(untested)}. Run the study again, in a new folder, to test that."
            )  # fmt: skip
