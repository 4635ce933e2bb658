"""Parts of the sentences that are written for users."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pangaia_sim.core.labels import the_seat

MAX_NAMED = 4


def listing(names: Sequence[str], most: int = MAX_NAMED) -> str:
    """Write names like `a, b and c`, or like `a, b and 7 more`."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return listed(names)


def listed(things: Iterable[object], last: str = "and") -> str:
    """Write all of some things, like `a, b and c`."""
    names = list(map(str, things))
    return f" {last} ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def extras(amounts: Iterable[int], players: int, what: str) -> list[str]:
    """Write a sentence for a house rule that gives something by seat, if it gives any."""
    gifts = [
        f"{the_seat(seat)} gets {n}" for seat, n in zip(range(players), amounts, strict=False) if n
    ]
    return [f"House rule, {what}: {listed(gifts)}."] if gifts else []


def counted(number: int, noun: str) -> str:
    """Write a count like `1 deal` or `2,000 deals`."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
