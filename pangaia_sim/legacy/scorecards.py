"""Scorecards of format 1, which `pangaia evaluate --json` printed at 542cdb3."""

from __future__ import annotations

from collections import Counter
from typing import Any


def upgraded(card: dict[str, Any]) -> dict[str, Any]:
    """They kept no deals, and each of a task's matches counted alike."""
    rivals = Counter(match["task"] for match in card["matches"])
    matches = [match | {"weight": 1 / rivals[match["task"]]} for match in card["matches"]]
    return {"misfit": []} | card | {"matches": matches, "deals": [], "tally": {}}
