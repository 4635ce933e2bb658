"""Who wins, and what a changed setup does."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from pangaia_sim.core.labels import seat_name, short_label
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Exhibit
from pangaia_sim.lab.stats.claims import in_report, is_clear
from pangaia_sim.lab.stats.estimator import changes, estimate, paired, with_interval

SHARED = "all seats"
# What can change: its column, what splits it, and the title and the unit of its exhibit.
CHANGES = {
    "seat": ("win", "seat", "win rate by seat", "percentage points"),
    "agent": ("win", "agent", "win rate by agent", "percentage points"),
    "shared": ("win", None, "shared win rate", "percentage points"),
    "score": ("score", None, "mean score", "points"),
    "rounds": ("usual_rounds", None, "length", "rounds"),
    "comebacks": ("comeback", None, "comebacks", "percentage points"),
}
WINS = ("seat", "agent", "shared")
_UNEQUAL = "A seat's edge is called clear only between equal agents."


def claims_in(frame: pd.DataFrame, keys: list[str]) -> int:
    """Count a DataFrame's claims. Two sides that share one win make a single claim."""
    sizes = frame.groupby(keys).size()
    return int((sizes - (sizes == 2)).sum())


def _labels(frame: pd.DataFrame, by: str | None) -> pd.Series | str:
    if by is None:
        return SHARED
    return frame[by].map(seat_name) if by == "seat" else frame[by].astype(str).map(short_label)


def _applies(evidence: Evidence, key: str) -> pd.Series:
    """The cells in which one of `CHANGES` makes sense."""
    cells = evidence.cells
    contests = ~cells["cooperative"]
    several = cells["agents"].map(len) > 1
    some = {"seat": contests, "agent": contests & several, "shared": ~contests}
    return (some | {"comebacks": cells["has_leads"]}).get(key, cells["players"] > 0)


def win_exhibits(evidence: Evidence) -> dict[str, Exhibit]:
    """Return win rates by `seat`, by `agent`, and those that are `shared` by all seats."""
    exhibits = {}
    for key in WINS:
        rows, by = evidence.where(_applies(evidence, key)), CHANGES[key][1]
        if rows.empty:
            continue
        frame = estimate(rows, rows["win"], share=True, by=by)
        frame["label"] = _labels(frame, by)
        judged = evidence.of(frame, "equal") | (key != "seat")
        if by:
            frame["fair"] = 1 / evidence.of(frame, "players")
            claims = in_report(f"{by}s", claims_in(frame[judged], ["cell"]))
            frame = frame.assign(
                clear=judged & is_clear(frame, frame["fair"], claims), claims=claims
            )
        title, note = CHANGES[key][2].capitalize(), "" if judged.all() else _UNEQUAL
        exhibits[key] = Exhibit(title, frame, "win rate", share=True, note=note, main=True)
    return exhibits


def picked(rates: pd.DataFrame) -> pd.DataFrame:
    """Widen the intervals of seats or agents, so that they hold for the best or worst of a cell."""
    sides = rates.groupby("cell")["label"].transform("size").to_numpy()
    return with_interval(rates, claims=np.where(sides > 2, sides, 1))


def leads_of(evidence: Evidence, cell: int) -> tuple[str, pd.DataFrame]:
    """Return a cell's best agent, and its lead over each other, the runner-up's `label` first."""
    rows = evidence.rows[evidence.rows["cell"] == cell]
    agents, names = pd.factorize(rows["agent"].astype(str).map(short_label), sort=True)
    best, *others = rows["win"].groupby(agents).mean().sort_values(ascending=False).index
    pairs = pd.DataFrame({"cell": best, "baseline": others})
    leads = paired(rows.assign(cell=agents), rows["win"], pairs, share=True)
    leads = leads.assign(label=names[leads["baseline"]], key="agent", share=True)
    leads["clear"] = is_clear(leads, 0, in_report("strongest", len(others)))
    return names[best], leads.sort_values(["clear", "value"], ignore_index=True)


def counterparts(evidence: Evidence, cell: int, others: pd.DataFrame) -> list[int]:
    """Return the one of some cells to compare a cell with, if any: that of the same agents.

    Results that were joined may have been played by other agents, or adapted on one side alone.
    """
    own = evidence.cells.iloc[cell]
    joined = (others["source"] != own["source"]).any()
    for column in ("adapted", "lineup"):
        alike = others[others[column] == own[column]]
        others = alike if len(alike) or not joined else others
    return list(others.index) if len(others) == 1 else []


def with_baselines(evidence: Evidence) -> Iterator[tuple[int, int]]:
    """Yield each cell with each baseline: its counterpart on a setup one change away."""
    by_setup = dict(list(evidence.cells.groupby("setup_id")))
    for cell, setup_id in enumerate(evidence.cells["setup_id"]):
        for baseline in evidence.setups[setup_id].get("baselines", ()):
            if baseline in by_setup:
                yield from ((cell, one) for one in counterparts(evidence, cell, by_setup[baseline]))


def compared(
    evidence: Evidence, listed: list[tuple[int, int]], part: str, keys: Collection[str] = CHANGES
) -> dict[str, pd.DataFrame]:
    """Return some of `CHANGES` for pairs of a cell and its baseline: the claims of one `part`."""
    pairs, frames = pd.DataFrame(listed, columns=["cell", "baseline"], dtype=int), {}

    def both(column: pd.Series) -> tuple[pd.Series, pd.Series]:
        return pairs["cell"].map(column), pairs["baseline"].map(column)

    players, players_before = both(evidence.cells["players"])
    for key in keys if listed else ():
        column, by, _, unit = CHANGES[key]
        after, before = both(_applies(evidence, key))
        alike = (players == players_before) | (by is None)  # Else the fair share differs too.
        rows = evidence.games if key == "comebacks" else evidence.rows
        frame = changes(rows, column, pairs[after & before & alike], _is_share(unit), by)
        if len(frame) and (
            key in WINS or frame[["mean", "squares", "run_variance"]].any(axis=None)
        ):
            frames[key] = frame.assign(label=_labels(frame, by), key=key, share=_is_share(unit))
    claims = in_report(part, sum(claims_in(one, ["cell", "baseline"]) for one in frames.values()))
    return {
        key: frame.assign(clear=is_clear(frame, 0, claims), claims=claims)
        for key, frame in frames.items()
    }


def _is_share(unit: str) -> bool:
    return unit == "percentage points"


def change_exhibit(key: str, frame: pd.DataFrame, opening: str = "Change in") -> Exhibit:
    _, _, subject, unit = CHANGES[key]
    title = f"{opening} {subject}"
    return Exhibit(title, frame, f"change in {unit}", share=_is_share(unit), signed=True)


def change_exhibits(evidence: Evidence) -> dict[str, Exhibit]:
    """Return the differences of each setup from its baselines, by the keys of `CHANGES`."""
    frames = compared(evidence, list(with_baselines(evidence)), "changes")
    return {key: change_exhibit(key, frame) for key, frame in frames.items()}
