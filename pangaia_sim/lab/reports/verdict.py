"""The verdict of a study that names no measure: who wins, the fairest variant, and its cost."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from pangaia_sim.core.misfits import statement
from pangaia_sim.core.wording import counted, listing
from pangaia_sim.lab.play.schema import UNCHANGED
from pangaia_sim.lab.reports import balance, caveats, wording
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.fairness import Choices, Pick, fairest, gaps, worst
from pangaia_sim.lab.reports.findings import cause
from pangaia_sim.lab.reports.wording import rate, sentence
from pangaia_sim.lab.stats.claims import TOLERANCE

MAX_SENTENCES = 5
FINEST = 0.005  # The least distance from a bound that it is worth advising on.
# The subjects in the order of their telling. Where there are too many, the highest numbers go.
_SUBJECTS = {
    "joined": 1, "answer": 0, "agents": 4, "cause": 7, "fairest": 1, "is it a cure": 0,
    "cost": 2, "by count": 5, "shared": 3, "shared variants": 4, "shared cost": 6, "unadapted": 0,
}  # fmt: skip
_WITHIN = f"{100 * TOLERANCE:g} percentage points"
_ADAPT = "(put `adapt = true` in the study)"


def on_wins(
    evidence: Evidence,
    wins: Mapping[str, pd.DataFrame],
    changes: Mapping[str, pd.DataFrame],
    causes: Mapping[int, str],
) -> list[str]:
    """Answer the usual question. `causes` says, by cell, where its edge comes from."""
    told: dict[str, str] = {}
    told |= _joined(evidence, changes)
    if "seat" in wins:
        told |= _contest(evidence, wins["seat"], causes)
    if "agent" in wins:
        told |= _agents(evidence, wins["agent"])
    if "shared" in wins:
        told |= _cooperation(evidence, wins["shared"])
    if "is it a cure" not in told and (why := _not_adapted(evidence, evidence.cells)):
        told["unadapted"] = f"all this may change with players who adapt, since {why} {_ADAPT}"
    kept = sorted(told, key=_SUBJECTS.__getitem__)[:MAX_SENTENCES]
    return [sentence(told[one]) for one in _SUBJECTS if one in kept]


def _not_adapted(evidence: Evidence, cells: pd.DataFrame) -> str:
    """Say, as a clause, which agents played some cells' changed rules without adapting."""
    return statement(caveats.unadapted(evidence, cells))


def _under(choices: Choices) -> str:
    adapted = "after adapting, " if choices.reference["adapted"].all() else ""
    if choices.name != UNCHANGED:
        return f"{adapted}under {choices.name}, "
    return f"{adapted}in the unchanged game, " if len(choices.variants) else adapted


def _with_count(evidence: Evidence, row: Any, lineup: bool = True) -> str:
    cell = evidence.cells.iloc[row["cell"]]
    told = f"with {counted(cell['players'], 'player')}"
    several = lineup and evidence.cells["lineup"].nunique() > 1
    return f"{told} ({cell['lineup']})" if several else told


def _figures(evidence: Evidence, frame: pd.DataFrame, row: Any, brief: bool) -> str:
    told = f"{row['value']:.1%}" if brief else rate(row)
    if (before := wording.earlier(evidence, frame, row)) is None:
        return told
    old = f"{before['value']:.1%} before adapting"
    return f"{told} ({old})" if brief else f"{told}, against {old}"


def _contest(
    evidence: Evidence, seats: pd.DataFrame, causes: Mapping[int, str]
) -> Iterator[tuple[str, str]]:
    choices = Choices(evidence, False)
    if choices.reference.empty:
        return
    usual = gaps(seats[seats["cell"].isin(choices.reference.index)])
    by_count = [part for _, part in usual.groupby(evidence.of(usual, "players"))]
    yield "answer", _under(choices) + _answer(evidence, seats, by_count)
    if (cell := worst(usual)["cell"]) in causes:
        yield "cause", causes[cell]
    if (pick := fairest(choices.variants, seats, len(by_count))) is None:
        return
    yield "fairest", _fairest(evidence, seats, pick, usual)
    if usual["clear"].any() or _is_within(pick):
        yield "is it a cure", _is_it_a_cure(evidence, choices, seats, pick, usual["clear"].any())
    yield from _cost(evidence, choices, pick.name, "cost")
    picks = {n: fairest(part, seats, 1) for n, part in choices.variants.groupby("players")}
    if any(one and one.name != pick.name for one in picks.values()):
        named = [f"{one.name} with {counted(n, 'player')}" for n, one in picks.items() if one]
        yield (
            "by count",
            f"with a rule for each player count, the fairest look to be {listing(named)}",
        )


def _answer(evidence: Evidence, seats: pd.DataFrame, by_count: list[pd.DataFrame]) -> str:
    rows = [worst(part) for part in by_count]
    if (
        len(rows) == 1
        or len({row["label"] for row in rows}) > 1
        or not all(r["clear"] for r in rows)
    ):
        return "; ".join(_at_count(evidence, seats, part, len(rows) > 1) for part in by_count)
    rates = [f"{_figures(evidence, seats, row, True)} {_with_count(evidence, row)}" for row in rows]
    shares = [f"{row['fair']:.0%}" for row in rows]
    return f"the {rows[0]['label']} wins {listing(rates, 6)}, where fair is {listing(shares, 6)}"


def _at_count(evidence: Evidence, seats: pd.DataFrame, usual: pd.DataFrame, brief: bool) -> str:
    row = worst(usual)
    if row["clear"]:
        figures = _figures(evidence, seats, row, brief)
        fair = f"(fair is {row['fair']:.1%})" if brief else f"where fair is {row['fair']:.1%}"
        edge = "a clear advantage" if row["value"] > row["fair"] else "a clear handicap"
        told = f"wins {figures} {fair}" if brief else f"has {edge}: it wins {figures}, {fair}"
        return f"{_with_count(evidence, row)} the {row['label']} {told}"
    if usual["most"].max() <= TOLERANCE:
        return (
            f"{_with_count(evidence, row, False)} no seat has a clear edge (a gap of up to "
            f"{100 * usual['most'].max():.1f} percentage points is possible)"
        )
    row = _least_sure(usual)
    # Either an edge of this size comes out as clear, or the seat as even, whichever is sooner.
    as_edge, as_even = row["gap"], TOLERANCE - row["gap"]
    how = (as_edge, row["claims"]) if as_edge > TOLERANCE * 2 / 3 else (as_even, row["allowed"])
    told = (
        f"{_with_count(evidence, row)} there is too little evidence to call the seats even or "
        f"uneven: the {row['label']} wins {_figures(evidence, seats, row, False)}, where fair is "
        f"{row['fair']:.1%}"
    )
    return told if evidence.fitness.faults else f"{told}; {wording.would_tell(row, *how)}"


def _least_sure(seats: pd.DataFrame) -> Any:
    """Return the row of the seat that may be furthest from its share, the earlier of a tie."""
    return seats.loc[seats["most"].round(9).idxmax()]


def _fairest(evidence: Evidence, seats: pd.DataFrame, pick: Pick, usual: pd.DataFrame) -> str:
    row = pick.seats.loc[pick.seats["gap"].idxmax()]
    if pick.seats["cell"].nunique() == 1:
        where = f"the {row['label']} wins {_figures(evidence, seats, row, False)}"
    else:
        where = (
            f"the worst seat, the {row['label'].split()[0]} {_with_count(evidence, row)}, wins "
            f"{_figures(evidence, seats, row, True)} (fair is {row['fair']:.1%})"
        )
    if pick.among == 1:
        return f"under {pick.name}, {where}"
    rivals = f"; {counted(pick.rivals, 'other')} may be as fair" if pick.rivals else ""
    if row["gap"] >= usual["gap"].max():
        return (
            f"none of {pick.among} variants looks fairer; the nearest is {pick.name}, "
            f"where {where}{rivals}"
        )
    verb = "looks to be" if pick.rivals else "is"
    return f"the fairest of {pick.among} variants {verb} {pick.name}, where {where}{rivals}"


def _is_within(pick: Pick) -> bool:
    return bool(pick.seats["most"].max() <= TOLERANCE)


def _is_it_a_cure(
    evidence: Evidence, choices: Choices, seats: pd.DataFrame, pick: Pick, needed: bool
) -> str:
    """Say whether the pick is a cure. Only fit results of adapted agents can confirm that."""
    not_adapted = _not_adapted(evidence, pick.cells)
    if ((pick.seats["least"] > TOLERANCE) & pick.seats["clear"]).any():
        told = f"that is no cure, as a seat stays clearly more than {_WITHIN} from its share"
        cells = choices.everything
        before = cells.index[cells["setup_id"].isin(pick.cells["setup_id"]) & ~cells["final"]]
        before = gaps(seats[seats["cell"].isin(before)])
        looks = before.groupby(evidence.of(before, "lineup"))["least"].max() <= TOLERANCE
        if looks.any():
            return f"{told}: it looks like one only to {looks.idxmax()}, which has not adapted"
        return f"{told}, though {not_adapted} {_ADAPT}" if not_adapted else told
    if evidence.fitness.faults:
        told = "that settles nothing while the results are not fit to judge"
        return f"{told}, and {not_adapted} {_ADAPT}" if not_adapted else told
    row, outcome = _least_sure(pick.seats), "cure" if needed else "result"
    allowing = ", allowing for the pick" if pick.among > 1 else ""
    bound = f"a seat may be up to {100 * row['most']:.1f} percentage points off{allowing}"
    if not pick.cells["adapted"].all():
        why = not_adapted or "the agents did not adapt to it"
        told = f"that is not a confirmed {outcome}, since {why} {_ADAPT}"
        return told if _is_within(pick) else f"{told}, and {bound}"
    if not _is_within(pick):
        distance = max(abs(TOLERANCE - row["gap"]), FINEST)
        advice = wording.would_tell(row, distance, row["allowed"])
        return f"that is not a confirmed {outcome}, on too little evidence: {bound}; {advice}"
    return (
        f"that is a confirmed {outcome}: over {pick.cells['runs'].min()} training runs, adapted "
        f"agents leave every seat within {_WITHIN} of its share{allowing}"
    )


def _pairs(evidence: Evidence, choices: Choices, cells: pd.DataFrame) -> list[tuple[int, int]]:
    """Pair some variants' cells with those of the reference."""
    usual = choices.reference
    return [
        (cell, other)
        for cell, players in cells["players"].items()
        for other in balance.counterparts(evidence, cell, usual[usual["players"] == players])
    ]


def _cost(evidence: Evidence, choices: Choices, name: str, key: str) -> Iterator[tuple[str, str]]:
    pairs = _pairs(evidence, choices, choices.variants[choices.variants["rules"] == name])
    kinds = {"rounds": "length"}
    if all(evidence.cells["has_leads"][cell] for pair in pairs for cell in pair):
        kinds["comebacks"] = "comebacks"
    frames = balance.compared(evidence, pairs, "costs" if key == "cost" else "shared costs", kinds)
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
        yield key, f"the variant {name} makes {', and '.join(clauses)}"


def _agents(evidence: Evidence, agents: pd.DataFrame) -> Iterator[tuple[str, str]]:
    rows = evidence.where(evidence.cells["latest"], agents)
    cell = rows["cell"].iloc[0]
    name, leads = balance.leads_of(evidence, cell)
    where, nearest = wording.setting(evidence, cell), leads.iloc[0]
    if nearest["clear"]:
        rows = balance.picked(rows[rows["cell"] == cell])
        best = rows[rows["label"] == name].iloc[0]
        yield "agents", f"{where} the strongest agent is {name}, which wins {rate(best)}"
    else:
        lead = f"{name} leads {nearest['label']} by {wording.change(nearest)}"
        yield "agents", f"{where} no agent is clearly the strongest: {lead}"


def _cooperation(evidence: Evidence, rates: pd.DataFrame) -> Iterator[tuple[str, str]]:
    choices = Choices(evidence, True)
    usual = rates[rates["cell"].isin(choices.reference.index)]
    clauses = [
        f"{_figures(evidence, rates, row, len(usual) > 1)} {_with_count(evidence, row)}"
        for _, row in usual.iterrows()
    ]
    yield "shared", f"{_under(choices)}the share of games won is {listing(clauses, 6)}"
    pairs = _pairs(evidence, choices, choices.variants)
    frames = balance.compared(evidence, pairs, "variants", ["shared"])
    if not frames:
        return
    clear = frames["shared"][frames["shared"]["clear"]].sort_values("value")
    among = counted(choices.variants["rules"].nunique(), "variant")
    if clear.empty:
        yield "shared variants", f"of {among}, none clearly changes that"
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
    yield "shared variants", f"of {among}, {', and '.join(clauses)}"
    name = choices.variants["rules"][wording.largest(clear)["cell"]]
    yield from _cost(evidence, choices, name, "shared cost")


def _joined(evidence: Evidence, changes: Mapping[str, pd.DataFrame]) -> Iterator[tuple[str, str]]:
    """Sum up how results that were joined differ from the first of them."""
    wins = [frame for key, frame in changes.items() if key in balance.WINS]
    if "sources" not in evidence.provenance:
        return
    frame = evidence.where(evidence.cells["final"], pd.concat(wins)) if wins else pd.DataFrame()
    if len(frame):
        sources = evidence.cells["source"].to_numpy()
        frame = frame[sources[frame["cell"]] != sources[frame["baseline"]]]
    if frame.empty:
        yield "joined", "these results have no case in common whose win rates could be compared"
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
    yield "joined", told
