"""What a reader must know of how results were played, whatever their figures."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.topics import declared
from pangaia_sim.lab.seating import BIAS, has_biased_seatings
from pangaia_sim.lab.studies.keys import as_typed

_OPENINGS = {
    True: "Played under former rules, since corrected",
    False: "Assumed readings of the rules, which can decide much",
}


def bias(results: pd.DataFrame) -> list[str]:
    return [BIAS] if has_biased_seatings(results) else []


def readings(rules: Rules, setups: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """Say which of a game's `READINGS` held in these whole setups: former rules first."""
    for former, opening in _OPENINGS.items():
        clauses = []
        for reading in declared(rules, "READINGS") or ():
            held = sum(s[reading.key] == reading.value and bool(reading.when(s)) for s in setups)
            if held and reading.former == former:
                some = f", in {held} of {len(setups)} setups" * (held < len(setups))
                key = f"{reading.key} = {as_typed(reading.value)}"
                clauses.append(f"{reading.meaning} ({key}{some})")
        if clauses:
            yield f"{opening}: {'; '.join(clauses)}."
