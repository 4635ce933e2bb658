"""Chances and sides in words."""

from __future__ import annotations

from pangaia_sim.core.labels import seat_name


def rounded(chance: float) -> float:
    return round(float(chance), 4) + 0.0


def percent(chance: float) -> str:
    return f"{chance:.0%}"


def sides(players: int, cooperative: bool) -> list[str]:
    """Who can win: each seat, or all of them together."""
    return ["the party"] if cooperative and players > 1 else list(map(seat_name, range(players)))


def points(change: float) -> str:
    """A change of a chance, in percentage points."""
    return f"{round(100 * change):+}".replace("+0", "0")
