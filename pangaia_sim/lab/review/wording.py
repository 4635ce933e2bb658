"""Chances and sides in words."""

from __future__ import annotations


def rounded(chance: float) -> float:
    return round(float(chance), 4) + 0.0


def percent(chance: float, settled: bool = False) -> str:
    """A chance that is still open is never shown as certain."""
    shown = round(100 * chance)
    return f"{shown}%" if settled or 0 < shown < 100 else ">99%" if shown else "<1%"


def sides(players: int, cooperative: bool) -> list[str]:
    """Who can win: each seat, or all of them together."""
    if cooperative and players > 1:
        return ["the party"]
    return [f"seat {seat}" for seat in range(players)]


def points(change: float) -> str:
    """A change of a chance, in percentage points."""
    return f"{round(100 * change):+}".replace("+0", "0")
