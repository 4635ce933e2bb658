"""Results made ready for a report. A cell is one setup with one line-up, adapted or not."""

from __future__ import annotations

import functools
import re
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.labels import short_label
from pangaia_sim.core.setup import resolve
from pangaia_sim.games.stand_ins import reported_rules
from pangaia_sim.lab.play.schema import COLUMNS, UNCHANGED
from pangaia_sim.lab.stats.fitness import Fitness
from pangaia_sim.lab.stats.rows import KEYS, by_case, columns_of

PHASES = ("before adapting", "after adapting")
MAX_FOCUS = 6  # Cells that one plot can show side by side.
NONE = -1
LOST = (
    'the results have lost their provenance (attrs["pangaia"], or the last column of a CSV), which '
    "names the game and its setups; ps.save_results keeps it, and to_csv does not"
)


def quoted(word: str) -> str:
    """Quote a variant's name if a sentence could not be read with it. `key=value` is left."""
    is_setting = re.match(r"[\w.]+=", word)
    return (
        f'"{word}"'
        if re.search(r"[,;:()\u3001\uff0c]|\. | and ", word) and not is_setting
        else word
    )


class Evidence:
    """`cells` says what each cell is, and `rows` is the results, numbered for the estimator.

    A row also says whether its game `stalled`, and if not gives its `usual_rounds`. `focus` lists
    the cells that are looked at in detail.
    """

    def __init__(self, results: pd.DataFrame) -> None:
        columns_of(results, [*COLUMNS, "lead_changes", "deficit"])
        self.results, self.rows = results, by_case(results)
        self.provenance: dict[str, Any] = results.attrs.get("pangaia") or {}
        self.adapted = bool(self.rows["run"].any())
        try:
            self.rules: Rules = reported_rules(self.provenance)
            self.setups: list[dict[str, Any]] = self.provenance["setups"]
            self.fitness = Fitness(results, self.rows)
            self.cells = self._cells()
        except (KeyError, IndexError, TypeError):
            raise InputError(LOST) from None
        sizes = self.rows.groupby("cell").size()
        if (sizes != self.cells["games"] * self.cells["players"]).any():
            raise InputError("a report needs exactly one row for each seat of each game")
        if not self.rows["seat"].between(0, self.rows["players"] - 1).all():
            raise InputError("the column 'seat' must count each game's seats from 0")
        self.rows["stalled"] = self.fitness.stalled
        self.rows["usual_rounds"] = self.rows["rounds"].mask(self.rows["stalled"])
        self.focus: list[int] = list(self.cells.index[:MAX_FOCUS])

    def _cells(self) -> pd.DataFrame:
        cells = self.fitness.cells.reset_index(drop=True)
        cells["players"] = self.rows.groupby("cell")["players"].first()
        cells["lineup"] = [short_label(str(lineup)) for lineup in cells["lineup"]]
        entries = [self.setups[setup_id] for setup_id in cells["setup_id"]]
        cells["setup"] = [entry.get("label", "") for entry in entries]
        cells["words"] = [list(map(quoted, entry.get("words", []))) for entry in entries]
        cells["source"] = [entry.get("source", 0) for entry in entries]
        cells["cooperative"] = [
            self.rules.cooperative(resolve(self.rules.setup, setup, "the results' setup"))
            for setup in map(self.setup_of, cells["setup_id"])
        ]
        leads = [entry.get("has_leads", True) for entry in entries]
        cells["has_leads"] = ~cells["cooperative"] & np.array(leads)
        several = cells["lineup"].nunique() > 1
        cells["case"] = [
            f"{setup}; {lineup}" if setup and several else setup or lineup
            for setup, lineup in zip(cells["setup"], cells["lineup"], strict=True)
        ]
        cells["rules"] = [  # What a case is called at any number of players.
            ", ".join(word for word in words if word != f"players={players}") or UNCHANGED
            for words, players in zip(cells["words"], cells["players"], strict=True)
        ]
        cells["phase"] = np.take(PHASES, cells["adapted"])
        cells["name"] = cells["case"] + ", " + cells["phase"] if self.adapted else cells["case"]
        cells["earlier"] = [_earlier(cells, cell) for cell in cells.itertuples()]
        cells["latest"] = ~cells.index.isin(cells["earlier"])  # Also line-ups that cannot adapt.
        return cells

    def setup_of(self, setup_id: int) -> dict[str, Any]:
        """Return a whole setup, with the keys that came after the results were stored."""
        return self.rules.setup.stored(self.setups[setup_id]["setup"])

    def as_results(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return rows of one cell as they were in their own results, which may have been joined."""
        entry = self.setups[rows["setup_id"].iloc[0]]
        results = rows.assign(setup_id=entry.get("setup_id", rows["setup_id"]))
        sources = self.provenance.get("sources")
        results.attrs = sources[entry["source"]]["attrs"] if sources else self.results.attrs
        return results

    def where(self, chosen: Any, rows: pd.DataFrame | None = None) -> pd.DataFrame:
        """Return the rows of the cells for which `chosen`, one truth value for each, holds."""
        rows, chosen = self.rows if rows is None else rows, np.asarray(chosen, bool)
        return rows if chosen.all() else rows[chosen[rows["cell"].to_numpy()]]

    def in_focus(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return the rows of the cells in focus, or if there are none, those of the first cells."""
        shown = rows["cell"].isin(self.focus)
        return rows[shown if shown.any() else pd.factorize(rows["cell"])[0] < MAX_FOCUS]

    def of(self, frame: pd.DataFrame, name: str) -> Any:
        """Return a column of `cells` for each row of a DataFrame."""
        return self.cells[name].to_numpy()[frame["cell"].to_numpy(int)]

    def against(self, frame: pd.DataFrame) -> Any:
        """Return the setup of each row's `baseline`, which is a cell."""
        return self.cells["setup"].to_numpy()[frame["baseline"].to_numpy(int)]

    def named(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Put `setup_id`, `setup`, `lineup` and any `adapted` in the place of a frame's `cell`."""
        keys = ["setup_id", "setup", "lineup"] + (["adapted"] if self.adapted else [])
        names = pd.DataFrame({name: self.of(frame, name) for name in keys})
        if "baseline" in frame:
            frame = frame.assign(baseline=self.against(frame))
        return pd.concat([names, frame.drop(columns="cell").reset_index(drop=True)], axis=1)

    @functools.cached_property
    def games(self) -> pd.DataFrame:
        """Each game's row of the winner, with its `margin` and whether it made a `comeback`."""
        keys = [-self.rows["score"], -self.rows["win"], self.rows["game"]]
        order = np.lexsort(keys)
        sizes = self.cells["players"].repeat(self.cells["games"]).to_numpy()
        first = np.cumsum(sizes) - sizes
        kept = [*COLUMNS, *KEYS, "lead_changes", "deficit", "stalled", "usual_rounds"]
        games = self.rows[kept].iloc[order[first]].reset_index(drop=True)
        runner_up = self.rows["score"].to_numpy()[order[first + (sizes > 1)]]
        return games.assign(margin=games["score"] - runner_up, comeback=games["deficit"] > 0)


def _earlier(cells: pd.DataFrame, cell: Any) -> int:
    """Return the cell that an adapted one was before adapting, if the results have it."""
    if not cell.adapted:
        return NONE
    others = cells[(cells["setup_id"] == cell.setup_id) & ~cells["adapted"]]
    return next(iter([*others.index[others["lineup"] == cell.lineup], *others.index]), NONE)
