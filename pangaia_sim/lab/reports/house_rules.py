"""How often each house rule fired, and for whom."""

from __future__ import annotations

from pangaia_sim.core.labels import seat_name
from pangaia_sim.core.rule_files import KEY, rules_in
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Exhibit, Section, stacked
from pangaia_sim.lab.stats.estimator import estimate

_ABOUT = (
    "A rule fires for a seat when it changes something at one of that seat's moments, forbids a "
    "move that the seat had, or changes a number that is then used."
)


def section(evidence: Evidence) -> Section:
    """It reads the rules' names from the text that the results hold, and runs none of it."""
    setups = [evidence.setup_of(setup_id) for setup_id in evidence.cells["setup_id"]]
    by_cell = [[name for file in it.get(KEY, ()) for name in rules_in(file)] for it in setups]
    frames, idle = {}, []
    for name in dict.fromkeys(name for names in by_cell for name in names):
        rows = evidence.where([name in names for names in by_cell])
        if (column := f"fired_{name}") not in rows:
            continue
        if not rows[column].any():
            idle.append(f"The house rule {name} never fired.")
        for seat, own in rows.groupby("seat"):
            frames[f"{name}, {seat_name(int(seat))}"] = estimate(own, own[column])
    counters = {
        f"{name.removeprefix('counter_')}, {seat_name(int(seat))}": estimate(own, own[name])
        for name in evidence.rows.columns[evidence.rows.columns.str.startswith("counter_")]
        for seat, own in evidence.where([bool(names) for names in by_cell]).groupby("seat")
    }
    exhibits = [
        Exhibit("How often house rules fired", stacked(frames), "times a game", measures=True),
        Exhibit("House rules' counters", stacked(counters), "mean at the end", measures=True),
    ]
    return Section("House rules", _ABOUT, [it for it in exhibits if len(it.estimates)], idle)
