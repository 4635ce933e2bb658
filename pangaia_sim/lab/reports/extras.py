"""Sections that other parts of the lab add to a report, from what they left in the provenance."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from pangaia_sim.lab.diagnosis import sections as diagnosis
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Section


class Extra(NamedTuple):
    """`sections` gives none for results that lack what it needs."""

    sections: Callable[[Evidence], Iterable[Section]]
    titles: tuple[str, ...]  # Of every `Sheet` that it can give. They name its files.


def extras() -> tuple[Extra, ...]:
    """Return them in the order of the page, where they follow the causes of an edge."""
    return (Extra(diagnosis.sections, diagnosis.TITLES),)
