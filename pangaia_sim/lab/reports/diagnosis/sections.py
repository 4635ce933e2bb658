"""The sections of a diagnosis, in their order."""

from __future__ import annotations

from collections.abc import Mapping

import pandas as pd

from pangaia_sim.lab.reports.diagnosis import ladder, luck, maps, rungs, strategies
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Section


def sections(
    evidence: Evidence, wins: Mapping[str, pd.DataFrame], changes: Mapping[str, pd.DataFrame]
) -> list[Section]:
    """`wins` and `changes` are the study's own estimates, which the ladder checks."""
    summary, found = evidence.provenance.get("diagnosis") or {}, []
    if "strategies" in summary:
        found.append(strategies.section(evidence, summary["strategies"]))
    if "ladder" in summary:
        to_check = rungs.findings_of(evidence, wins, changes)
        found.append(ladder.section(evidence, summary["ladder"], to_check))
        found.append(luck.section(evidence, summary["ladder"]))
    if "maps" in summary:
        found.append(maps.section(evidence, summary["maps"]))
    return [section for section in found if section]
