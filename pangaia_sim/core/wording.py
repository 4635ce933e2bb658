"""Parts of the sentences that are written for users."""

from __future__ import annotations

from collections.abc import Sequence

MAX_NAMED = 4


def listing(names: Sequence[str], most: int = MAX_NAMED) -> str:
    """Write names like `a, b and c`, or like `a, b and 7 more`."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def counted(number: int, noun: str) -> str:
    """Write a count like `1 deal` or `2,000 deals`."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
