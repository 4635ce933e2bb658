"""Joining the games of a plan's matchups into one table of results, with its provenance."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.lab.play.schema import plain_data, provenance
from pangaia_sim.lab.store.shards import StoredGames
from pangaia_sim.lab.store.store import Store
from pangaia_sim.lab.studies.plan import Plan

MOVES = "moves"


def rows_of(plan: Plan, played: Sequence[StoredGames]) -> Iterator[pd.DataFrame]:
    """Yield the results a part at a time, all with the same columns of the same types."""
    columns, labels = _columns(plan, played), _labels(plan)
    for number, (matchup, games) in enumerate(zip(plan.matchups, played, strict=True)):
        own = plan.cases[matchup.setup_id].columns
        if plan.adapt:
            own = own | {"adapted": matchup.run > 0, "training_run": np.int32(matchup.run)}
        for part in games.parts():
            lacking = {name: blank for name, blank in columns.items() if name not in part}
            rows = part.assign(**lacking)[list(columns)].copy()
            # Matchups take turns at the ids, so that a game keeps its id when `games` is raised.
            rows["game_id"] = rows["game_id"] * len(plan.matchups) + number
            rows["setup_id"] = np.int32(matchup.setup_id)
            for name, value in reversed(own.items()):
                rows.insert(rows.columns.get_loc("decisions") + 1, name, value)
            for name in labels.keys() & set(rows):
                rows[name] = rows[name].astype("category").cat.set_categories(labels[name])
            yield rows


def _columns(plan: Plan, played: Sequence[StoredGames]) -> dict[str, Any]:
    """Return the columns that some matchup has, each with its value in a matchup that lacks it."""
    stored = dict.fromkeys(name for games in played for name in games.columns())
    naming, setups = plan.rules.named_columns, [case.game.setup for case in plan.cases]
    named = naming.of(setups)
    unwanted = {name for setup in setups for name in naming.names(setup)} | {MOVES}
    counts = [*(name for name in stored if name not in unwanted), *named]
    return dict.fromkeys(counts, np.int32(0)) | {MOVES: ""}


def _labels(plan: Plan) -> dict[str, list[str]]:
    """Return all that each column of names can hold."""
    lineups = [matchup.job.lineup for matchup in plan.matchups]
    labels: dict[str, list[str]] = {}
    for rules in dict.fromkeys(case.game.rules for case in plan.cases):  # House rules add some.
        for name, one in rules.columns.fields.items():
            if one.labels:
                labels.setdefault(name, []).extend(one.labels)
    labels["lineup"] = [lineup.label for lineup in lineups]
    labels["agent"] = [name for lineup in lineups for name in lineup.options]
    for name, value in plan.cases[0].columns.items():
        if isinstance(value, str):
            labels[name] = [case.columns[name] for case in plan.cases]
    return {name: list(dict.fromkeys(texts)) for name, texts in labels.items()}


def provenance_of(plan: Plan, store: Store) -> dict[str, Any]:
    setups: list[dict[str, Any]] = [
        {"setup": case.game.setup_dict, "agents": {}, "specs": {}, "misfits": {}}
        | {"label": case.label, "words": case.words, "baselines": case.baselines}
        for case in plan.cases
    ]
    shared = provenance(plan.cases[0].game, plan.design.seed, {}, seating=plan.seating)
    if "source" in shared:  # A report may have no rules to ask.
        for setup, case in zip(setups, plan.cases, strict=True):
            setup["cooperative"] = case.game.cooperative
    for matchup in plan.matchups:
        setup, lineup = setups[matchup.setup_id], matchup.job.lineup
        setup["agents"] |= lineup.options
        setup["specs"] |= lineup.specs
        setup["misfits"] |= lineup.misfits
        for one in lineup.agents:
            if training := matchup.job.nets.get(one.name):
                runs = setup.setdefault("adapted", [{} for _ in range(plan.runs)])
                runs[matchup.run - 1][one.name] = store.trainings.options(one, training)
    return plain_data(shared | {"title": plan.design.title, "setups": setups})
