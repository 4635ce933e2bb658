"""A verdict: the answer to the question, and around it the cause, the cost and who played."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from pangaia_sim.core.misfits import statement
from pangaia_sim.core.wording import counted, listing
from pangaia_sim.lab.play.schema import UNCHANGED
from pangaia_sim.lab.reports import aims, balance, caveats, wording
from pangaia_sim.lab.reports.answer import ADAPT, Answer, under
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.fairness import Choices
from pangaia_sim.lab.reports.findings import cause
from pangaia_sim.lab.reports.wording import rate, sentence


def sentences(
    evidence: Evidence,
    answer: Answer | None,
    wins: Mapping[str, pd.DataFrame],
    changes: Mapping[str, pd.DataFrame],
    causes: Mapping[int, str],
) -> Iterator[str]:
    """`causes` says, by cell, where its edge comes from."""
    yield from map(sentence, _joined(evidence, changes))
    if answer:
        yield from answer.of_reference()
        yield from map(sentence, _cause(evidence, answer, causes))
        yield from answer.of_variants()
        yield from answer.for_others()
        if name := answer.best_variant:
            cooperative = evidence.cells["cooperative"][evidence.cells["rules"] == name].all()
            yield from map(sentence, _cost(evidence, Choices(evidence, cooperative), name, "costs"))
    if "agent" in wins:
        yield sentence(_agents(evidence, wins["agent"]))
    if "shared" in wins and "measures" not in evidence.provenance:
        yield from map(sentence, _cooperation(evidence, wins["shared"]))
    misfit = statement(caveats.unadapted(evidence, evidence.cells))
    if misfit and not (answer and answer.has_goal and answer.misfit):
        yield f"All this may change with players who adapt, since {misfit}; {ADAPT}."


def _cause(evidence: Evidence, answer: Answer, causes: Mapping[int, str]) -> Iterator[str]:
    """Say where the reference's largest edge comes from, if the seats are asked about."""
    parts = [rows for _, rows in aims.by_aim(answer.rules[answer.reference]) if aims.of_seats(rows)]
    if parts:
        setup_id = max(parts, key=lambda rows: rows["miss"].abs().max())["setup_id"].iloc[0]
        cells = Choices(evidence, False).reference
        yield from [causes[c] for c in cells.index[cells["setup_id"] == setup_id] if c in causes][
            :1
        ]


def _under(choices: Choices) -> str:
    adapted = "after adapting, " if choices.reference["adapted"].all() else ""
    return adapted + under(
        choices.name if len(choices.variants) or choices.name != UNCHANGED else ""
    )


def _with_count(evidence: Evidence, row: Any) -> str:
    cell = evidence.cells.iloc[row["cell"]]
    told = f"with {counted(cell['players'], 'player')}"
    several = evidence.cells["lineup"].nunique() > 1
    return f"{told} ({cell['lineup']})" if several else told


def _figures(evidence: Evidence, frame: pd.DataFrame, row: Any, brief: bool) -> str:
    told = f"{row['value']:.1%}" if brief else rate(row)
    if (before := wording.earlier(evidence, frame, row)) is None:
        return told
    old = f"{before['value']:.1%} before adapting"
    return f"{told} ({old})" if brief else f"{told}, against {old}"


def _pairs(evidence: Evidence, choices: Choices, cells: pd.DataFrame) -> list[tuple[int, int]]:
    """Pair some variants' cells with those of the reference."""
    usual = choices.reference
    return [
        (cell, other)
        for cell, players in cells["players"].items()
        for other in balance.counterparts(evidence, cell, usual[usual["players"] == players])
    ]


def _cost(evidence: Evidence, choices: Choices, name: str, part: str) -> Iterator[str]:
    pairs = _pairs(evidence, choices, choices.variants[choices.variants["rules"] == name])
    kinds = {"rounds": "length"}
    if all(evidence.cells["has_leads"][cell] for pair in pairs for cell in pair):
        kinds["comebacks"] = "comebacks"
    frames = balance.compared(evidence, pairs, part, kinds)
    clauses, same = [], []
    for kind, noun in kinds.items():
        if kind not in frames or not (row := wording.largest(frames[kind]))["clear"]:
            same.append(noun)
            continue
        old, new = row["before"], row["before"] + row["value"]
        if kind == "rounds":
            told = (
                f"games {'longer' if new > old else 'shorter'} ({new:.1f} rounds against {old:.1f}"
            )
        else:
            told = f"comebacks {'commoner' if new > old else 'rarer'} ({new:.0%} against {old:.0%}"
        if len(pairs) > 1:
            told += f", {_with_count(evidence, row)}"
        clauses.append(f"{told})")
    if same:
        clauses.append(f"no clear change to {' or '.join(same)}")
    if pairs and not set(pairs) <= set(evidence.fitness.unmet):
        yield f"the variant {name} makes {', and '.join(clauses)}"


def _agents(evidence: Evidence, agents: pd.DataFrame) -> str:
    rows = evidence.where(evidence.cells["latest"], agents)
    cell = rows["cell"].iloc[0]
    name, leads = balance.leads_of(evidence, cell)
    where, nearest = wording.setting(evidence, cell), leads.iloc[0]
    if nearest["clear"]:
        rows = balance.picked(rows[rows["cell"] == cell])
        best = rows[rows["label"] == name].iloc[0]
        return f"{where} the strongest agent is {name}, which wins {rate(best)}"
    lead = f"{name} leads {nearest['label']} by {wording.change(nearest)}"
    return f"{where} no agent is clearly the strongest: {lead}"


def _cooperation(evidence: Evidence, rates: pd.DataFrame) -> Iterator[str]:
    choices = Choices(evidence, True)
    usual = rates[rates["cell"].isin(choices.reference.index)]
    clauses = [
        f"{_figures(evidence, rates, row, len(usual) > 1)} {_with_count(evidence, row)}"
        for _, row in usual.iterrows()
    ]
    yield f"{_under(choices)}the share of games won is {listing(clauses, 6)}"
    pairs = _pairs(evidence, choices, choices.variants)
    frames = balance.compared(evidence, pairs, "variants", ["shared"])
    if not frames:
        return
    clear = frames["shared"][frames["shared"]["clear"]].sort_values("value")
    among = counted(choices.variants["rules"].nunique(), "variant")
    if clear.empty:
        yield f"of {among}, none clearly changes that"
        return
    ends = {
        "hardest": clear[clear["value"] < 0].head(1),
        "easiest": clear[clear["value"] > 0].tail(1),
    }
    clauses = [
        f"the {end} looks to be {choices.variants['rules'][row['cell']]}, at "
        f"{wording.change(row)} {_with_count(evidence, row)}"
        for end, rows in ends.items()
        for _, row in rows.iterrows()
    ]
    yield f"of {among}, {', and '.join(clauses)}"
    name = choices.variants["rules"][wording.largest(clear)["cell"]]
    yield from _cost(evidence, choices, name, "shared costs")


def _joined(evidence: Evidence, changes: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    """Sum up how results that were joined differ from the first of them."""
    wins = [frame for key, frame in changes.items() if key in balance.WINS]
    if "sources" not in evidence.provenance:
        return
    frame = evidence.where(evidence.cells["final"], pd.concat(wins)) if wins else pd.DataFrame()
    if len(frame):
        sources = evidence.cells["source"].to_numpy()
        frame = frame[sources[frame["cell"]] != sources[frame["baseline"]]]
    if frame.empty:
        yield "these results have no case in common whose win rates could be compared"
        return
    cases = frame.groupby(["cell", "baseline"]).agg(
        clear=("clear", "any"), paired=("paired", "all")
    )
    how = {0: "unpaired, on other deals", len(cases): "in pairs, on shared deals"}
    told = f"compared {how.get(cases['paired'].sum(), 'in pairs where they share deals')}, "
    told += f"the results differ clearly in {cases['clear'].sum()} of {counted(len(cases), 'case')}"
    if (row := wording.largest(frame))["clear"]:
        what = cause(evidence, row["cell"], row["baseline"])
        told += (
            f": {what[0].lower()}{what[1:]} changes {wording.subject(row)} by {wording.change(row)}"
        )
    yield told
