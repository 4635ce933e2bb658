"""Which of a game's own counts a change moves most."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from pangaia_sim.core.errors import tidy
from pangaia_sim.core.wording import listing
from pangaia_sim.lab.play.schema import COLUMNS
from pangaia_sim.lab.reports import balance
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.findings import cause
from pangaia_sim.lab.reports.measures import NUMBER, SHARE, Measure, tables_of
from pangaia_sim.lab.stats.aims import linearised
from pangaia_sim.lab.stats.claims import in_report, is_clear
from pangaia_sim.lab.stats.estimator import changes
from pangaia_sim.lab.stats.rows import KEYS

MOST_MOVED = 3  # Measures, for one change.
MOST_CHANGES = 8
LEAST_EFFECT = 0.05  # In standard deviations of a seat's own figure.
_NOT_EFFECTS = ("setup.", "fired_")  # How the names of such columns begin.
_NOT_COUNTS = {*COLUMNS, *KEYS, "training_run", "lead_changes", "deficit", "luck", "usual_rounds"}


def _measures(evidence: Evidence, cell: int) -> list[Measure]:
    """Those of the game's tables, and any other count, such as a house rule's."""
    rows, setup = evidence.rows, evidence.setup_of(evidence.cells["setup_id"][cell])
    listed = [one for table in tables_of(evidence.rules, setup).values() for one in table]
    found = {(one.column, one.per): one for one in listed if one.column in rows}
    known = _NOT_COUNTS | {one.column for one in listed}
    for name, dtype in rows.dtypes.items():
        if dtype.kind in "iu" and name not in known and not str(name).startswith(_NOT_EFFECTS):
            words = tidy(str(name)).replace("_", " ")
            found[name, None] = Measure(words, words, NUMBER, name)
    return list(found.values())


def _effects(evidence: Evidence, pair: tuple[int, int]) -> list[tuple[float, Measure, pd.Series]]:
    """Return each measure's standardised change, and its values by row, the largest first."""
    sides, found = [evidence.rows[evidence.rows["cell"] == cell] for cell in pair], []
    for one in _measures(evidence, pair[0]):
        new, old = (linearised(*one.counts(rows)) for rows in sides)
        # What the setup itself gives each seat, such as a handicap, is the change and no effect.
        given = all(
            values.groupby(rows["seat"]).var().max() == 0 and values.var() + other.var() > 0
            for values, other, rows in zip((new, old), (old, new), sides, strict=True)
        )
        size = abs(new.mean() - old.mean()) / max(((new.var() + old.var()) / 2) ** 0.5, 1e-9)
        if size >= LEAST_EFFECT and not given:
            found.append((size, one, pd.concat([new, old])))
    return sorted(found, key=lambda effect: -effect[0])


def sentences(evidence: Evidence) -> list[str]:
    """Tell of each change that clearly moves something, the one that moves most first."""
    cells, unmet = evidence.cells, evidence.fitness.unmet
    pairs = [
        (cell, other)
        for cell, other in balance.with_baselines(evidence)
        if cells["latest"][cell] and cells["players"][cell] == cells["players"][other]
    ]
    pairs = [pair for pair in pairs if pair not in unmet]
    if len(pairs) > MOST_CHANGES:
        pairs = [pair for pair in pairs if pair[0] in evidence.focus][:MOST_CHANGES]
    claims = in_report("moved", sum(len(_measures(evidence, cell)) for cell, _ in pairs))
    told = []
    for pair in pairs:
        effects = _effects(evidence, pair)[:MOST_MOVED]
        if clauses := list(_clear(evidence, pair, effects, claims)):
            told.append(
                (effects[0][0], f"{cause(evidence, *pair)} moves most: {listing(clauses)}.")
            )
    return [text for _, text in sorted(told, key=lambda one: -one[0])]


def _clear(
    evidence: Evidence, pair: tuple[int, int], effects: list[tuple[float, Measure, pd.Series]],
    claims: float,
) -> Iterator[str]:  # fmt: skip
    pairs = pd.DataFrame([pair], columns=["cell", "baseline"])
    for _, one, values in effects:
        rows = evidence.rows.loc[values.index, [*KEYS, "deal"]].assign(value=values)
        if len(found := changes(rows, "value", pairs, False)) and is_clear(found, 0, claims)[0]:
            row, spec = found.iloc[0], ".1%" if one.unit == SHARE else ".2f"
            old, new = row["before"], row["before"] + row["value"]
            ends = f"{row['low']:+{spec}} to {row['high']:+{spec}}"
            yield f"{one.label} from {old:{spec}} to {new:{spec}} (a change of {ends})"
