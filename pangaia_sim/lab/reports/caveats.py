"""What a reader must know of how results were played, whatever their figures."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.misfits import Misfits, caution, merged
from pangaia_sim.core.setup import resolve
from pangaia_sim.core.topics import declared
from pangaia_sim.core.values import as_typed
from pangaia_sim.core.wording import listing
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.seating import BIAS, has_biased_seatings
from pangaia_sim.legacy.misfits import misfits_of

MAX_SETUPS = 20  # That are searched for assumed components.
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
                key = f"{reading.key} = {as_typed(reading.value)}"
                if held < len(setups):
                    key += f", in {held} of {len(setups)} setups"
                clauses.append(f"{reading.meaning} ({key})")
        if clauses:
            yield f"{opening}: {'; '.join(clauses)}."


def assumptions(rules: Rules, setups: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """Name the components that no rulebook gives, and that some of these setups leave as ours."""
    kept = set()
    for setup in setups[:MAX_SETUPS]:
        usual = resolve(rules.setup, {"players": setup["players"]}, "").model_dump(mode="json")
        kept |= {key for key, value in usual.items() if setup.get(key) == value}
    fields = rules.setup.model_fields.items()
    if keys := [
        k for k, one in fields if k in kept and (one.description or "").startswith("Assumed")
    ]:
        names = listing([f"`{key}`" for key in keys], len(keys))
        yield f"All this rests on assumed components, and your game may have others: {names}."


def unadapted(evidence: Evidence, cells: pd.DataFrame) -> Misfits:
    """Return the agents that did not fit the rules of some cells, and never adapted to them."""
    setup_ids = cells.loc[cells["final"] & ~cells["adapted"], "setup_id"].unique()
    return merged(misfits_of(evidence.setups[one], evidence.rules) for one in setup_ids)


def cautions(evidence: Evidence) -> Iterator[str]:
    """Yield all but the `bias`, which has to come before any finding."""
    cells = evidence.cells
    if line := caution(unadapted(evidence, cells)):
        yield line
    yield from readings(evidence.rules, [evidence.setup_of(n) for n in cells["setup_id"].unique()])
    truncated = evidence.games["truncated"]
    if "stored_rows" in evidence.provenance:
        yield f"The results are too large for a report; it uses the first {len(truncated):,} games."
    if truncated.any():
        yield (
            f"{truncated.sum():,} of the {len(truncated):,} games ({truncated.mean():.1%}) were "
            "truncated at the limit on their length, and count as they stood."
        )
