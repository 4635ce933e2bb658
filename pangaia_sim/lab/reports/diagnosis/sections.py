"""The sections of a diagnosis, in their order."""

from __future__ import annotations

from collections.abc import Iterator

from pangaia_sim.lab.reports.diagnosis import ladder, luck, maps, strategies
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Section

_SHOWN = (("strategies", strategies), ("ladder", ladder), ("ladder", luck), ("maps", maps))
TITLES = tuple(title for _, module in _SHOWN for title in module.TITLES)


def sections(evidence: Evidence) -> Iterator[Section]:
    summary = evidence.provenance.get("diagnosis") or {}
    for key, module in _SHOWN:
        if key in summary and (section := module.section(evidence, summary[key])):
            yield section
