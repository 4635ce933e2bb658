"""Results made ready for a report. A cell is one setup with one line-up."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.setup import resolve
from pangaia_sim.games import rules_of
from pangaia_sim.lab.estimates import interval
from pangaia_sim.lab.labels import short_label
from pangaia_sim.lab.rates import columns_of, pooled
from pangaia_sim.lab.results import COLUMNS

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def seat_name(seat: int) -> str:
    return f"{ORDINALS[seat]} seat"


class Evidence:
    """`cells` says what each cell is, and `rows` is the results with three more columns.

    They number each row's `cell`, its `cluster` (a deal in that cell) and its `game`.
    """

    def __init__(self, results: pd.DataFrame) -> None:
        columns_of(results, [*COLUMNS, "lead_changes", "deficit"])
        if results.empty:
            raise InputError("the results hold no games")
        self.results = results
        self.provenance: dict[str, Any] = results.attrs.get("pangaia") or {}
        self.rows = results.copy(deep=False)
        self.rows.attrs = {}  # pandas would copy them at every step.
        self.rows.index = pd.RangeIndex(len(results))
        groups = self.rows.groupby(["setup_id", "lineup"], observed=True)
        self.rows["cell"] = groups.ngroup().astype(np.int32)
        for name, column in (("cluster", "deal"), ("game", "game_id")):
            self.rows[name] = self.rows.groupby(["cell", column]).ngroup()
        try:
            self.rules: Rules = rules_of(self.provenance["game"])
            self.setups: list[dict[str, Any]] = self.provenance["setups"]
            self.cells = self._cells(groups)
        except (KeyError, IndexError, TypeError):
            raise InputError(
                'the results have lost their provenance (attrs["pangaia"], or the last column of '
                "a CSV), which names the game and its setups; ps.save_results keeps it, and to_csv "
                "does not"
            ) from None
        whole = groups.size().to_numpy() == self.cells["games"] * self.cells["players"]
        if not whole.all():
            raise InputError("a report needs exactly one row for each seat of each game")
        if not self.rows["seat"].between(0, self.rows["players"] - 1).all():
            raise InputError("the column 'seat' must count each game's seats from 0")

    def _cells(self, groups: Any) -> pd.DataFrame:
        cells = groups.agg(
            players=("players", "first"),
            games=("game_id", "nunique"),
            deals=("deal", "nunique"),
            agents=("agent", "nunique"),
        ).reset_index()
        cells["lineup"] = [short_label(str(lineup)) for lineup in cells["lineup"]]
        entries = [self.setups[setup_id] for setup_id in cells["setup_id"]]
        cells["setup"] = [entry.get("label", "") for entry in entries]
        cells["words"] = [entry.get("words", []) for entry in entries]
        cells["cooperative"] = [
            self.rules.cooperative(resolve(self.rules.setup, setup, "the results' setup"))
            for setup in map(self.setup_of, cells["setup_id"])
        ]
        several = cells["lineup"].nunique() > 1
        cells["name"] = [
            f"{setup}; {lineup}" if setup and several else setup or lineup
            for setup, lineup in zip(cells["setup"], cells["lineup"], strict=True)
        ]
        return cells

    def setup_of(self, setup_id: int) -> dict[str, Any]:
        """Return a whole setup, with the keys that came after the results were stored."""
        return self.rules.setup.stored(self.setups[setup_id]["setup"])

    def where(self, chosen: Any, rows: pd.DataFrame | None = None) -> pd.DataFrame:
        """Return the rows of the cells for which `chosen`, one truth value for each, holds."""
        rows, chosen = self.rows if rows is None else rows, np.asarray(chosen, bool)
        return rows if chosen.all() else rows[chosen[rows["cell"].to_numpy()]]

    def of(self, frame: pd.DataFrame, name: str) -> Any:
        """Return a column of `cells` for each row of a DataFrame."""
        return self.cells[name].to_numpy()[frame["cell"].to_numpy(int)]

    def against(self, frame: pd.DataFrame) -> Any:
        """Return the setup of each row's `baseline`, which is a cell."""
        return self.cells["setup"].to_numpy()[frame["baseline"].to_numpy(int)]

    def named(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Put `setup_id`, `setup` and `lineup` in the place of a DataFrame's `cell`."""
        names = pd.DataFrame({n: self.of(frame, n) for n in ("setup_id", "setup", "lineup")})
        if "baseline" in frame:
            frame = frame.assign(baseline=self.against(frame))
        return pd.concat([names, frame.drop(columns="cell").reset_index(drop=True)], axis=1)

    @functools.cached_property
    def games(self) -> pd.DataFrame:
        """One row for each game: the winner's, with the `margin` over the best other score."""
        keys = [-self.rows["score"], -self.rows["win"], self.rows["game_id"], self.rows["cell"]]
        order = np.lexsort(keys)
        sizes = self.cells["players"].repeat(self.cells["games"]).to_numpy()
        first = np.cumsum(sizes) - sizes
        kept = [*COLUMNS, "cell", "cluster", "game", "lead_changes", "deficit"]
        games = self.rows[kept].iloc[order[first]].reset_index(drop=True)
        runner_up = self.rows["score"].to_numpy()[order[first + (sizes > 1)]]
        return games.assign(margin=games["score"] - runner_up)


def estimate(rows: pd.DataFrame, values: Any, share: bool = False, per: Any = None) -> pd.DataFrame:
    """Return for each cell the mean of `values`, or their total over that of `per`.

    A report makes dozens of these, so it works on the numbers that `Evidence` gave the rows.
    """
    weights = np.ones(len(rows)) if per is None else np.asarray(per, float)
    used = weights > 0
    if not used.any():
        return pd.DataFrame()
    cell, cluster, game = (rows[name].to_numpy()[used] for name in ("cell", "cluster", "game"))
    cell_of, cluster_of = np.full(cluster.max() + 1, -1), np.full(game.max() + 1, -1)
    cell_of[cluster], cluster_of[game] = cell, cluster
    seen = cell_of >= 0
    group, cells = pd.factorize(cell_of[seen], sort=True)
    total = np.bincount(cluster, np.asarray(values, float)[used])
    weight, games = np.bincount(cluster, weights[used]), np.bincount(cluster_of[cluster_of >= 0])
    frame = pooled(group, total[seen], weight[seen], games[seen])
    return with_interval(frame.assign(cell=cells), 0.0 if share else None)


def with_interval(frame: pd.DataFrame, least: float | None) -> pd.DataFrame:
    """Add the columns that an exhibit shows to `moments`."""
    low, high = interval(frame, least=least)
    return frame.assign(value=frame["mean"], low=low, high=high)


def stacked(frames: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Join estimates into one DataFrame, in the order of cells, with their keys as `label`."""
    parts = [frame.assign(label=label) for label, frame in frames.items() if len(frame)]
    if not parts:
        return pd.DataFrame()
    return pd.concat(parts).sort_values("cell", kind="stable", ignore_index=True)
