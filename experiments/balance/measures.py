"""Measures of Forests that two studies share."""

from __future__ import annotations

from typing import Any

import pandas as pd

from pangaia_sim.games.forests.names import BLESSINGS, SHAPES
from pangaia_sim.lab.estimates import differences, means

# A deck for each kind of Blessing that holds only that kind, after an empty deck.
DECKS: list[dict[str, Any]] = [{"gain_life": 0}, *({kind: 12} for kind in BLESSINGS)]


def effects(results: pd.DataFrame, between: str, baseline: Any) -> pd.DataFrame:
    """What a change does to the first seat's win rate, the score, the length and the lead."""
    first = results[results["seat"] == 0]
    sources = {"win": first, "score": results, "rounds": first, "lead_changes": first}
    return pd.concat(
        differences(rows, column, [], between=between, baseline=baseline).assign(measure=column)
        for column, rows in sources.items()
    ).drop(columns="baseline")


def ritual_life(results: pd.DataFrame) -> pd.DataFrame:
    """The Life that a Ritual of each shape gave."""
    return pd.concat(
        means(results, f"{shape}_life", [], per=f"{shape}s").assign(shape=shape)
        for shape in SHAPES
        if results[f"{shape}s"].any()
    )


def blessing_worth(results: pd.DataFrame) -> pd.DataFrame:
    """What each of `DECKS` adds to a seat's score, against the empty one on the same deals."""
    frame = differences(results, "score", []).drop(columns=["setup_id", "baseline"])
    return frame.assign(blessing=BLESSINGS)
