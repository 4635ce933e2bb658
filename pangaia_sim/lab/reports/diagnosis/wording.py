"""What the sections share: their tables' first columns, and turns of phrase."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from pangaia_sim.core.labels import short_label
from pangaia_sim.core.wording import counted, listing
from pangaia_sim.lab.play.schema import UNCHANGED
from pangaia_sim.lab.reports.evidence import Evidence, quoted

MAX_TOLD = 3  # The setups that get sentences, and plots, of their own.


def frame_of(evidence: Evidence, columns: Mapping[str, list[Any]]) -> pd.DataFrame:
    """Return a stored table, for the setups that the results still hold, with each one's label."""
    frame = pd.DataFrame(columns)
    if frame.empty:
        return frame
    frame = frame[frame["setup_id"].isin(evidence.cells["setup_id"])].reset_index(drop=True)
    frame.insert(0, "setup_id", frame.pop("setup_id"))
    frame.insert(1, "setup", [label(evidence, setup_id) for setup_id in frame["setup_id"]])
    return frame


def players(evidence: Evidence, setup_id: int) -> int:
    return evidence.setup_of(setup_id)["players"]


def label(evidence: Evidence, setup_id: int) -> str:
    """Name a setup, like `3 players (blessings=true)`."""
    count = players(evidence, setup_id)
    words = map(quoted, evidence.setups[setup_id].get("words", []))
    details = ", ".join(word for word in words if word not in (f"players={count}", UNCHANGED))
    return f"{counted(count, 'player')} ({details})" if details else counted(count, "player")


def agents(names: Iterable[str], adapted: Any = False) -> str:
    told = listing([short_label(name) for name in names])
    return f"the adapted {told}" if adapted else told


def points(value: float, low: float, high: float, sign: str = "") -> str:
    """Write a difference of win rates, like `4.1 (2.0 to 6.2)`."""
    middle, least, most = (f"{100 * end:{sign}z.1f}" for end in (value, low, high))
    return f"{middle} ({least} to {most})"


def first_setups(frame: pd.DataFrame) -> list[pd.DataFrame]:
    return [part for _, part in frame.groupby("setup_id")][:MAX_TOLD]


def others(frame: pd.DataFrame, subject: str) -> list[str]:
    """Point to the setups that have no sentence."""
    left = frame["setup_id"].nunique() - MAX_TOLD
    return [f"The tables give {subject} of {counted(left, 'more setup')}."] if left > 0 else []


def without_setup(shown: pd.DataFrame) -> pd.DataFrame:
    """A table of one setup need not name it in every row."""
    return shown.drop(columns="setup") if shown["setup"].nunique() == 1 else shown
