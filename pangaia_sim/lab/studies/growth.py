"""A study's manifest, which lists every cell that its folder ever had, so that the study can grow.

A cell's place in that list, its slot, begins the names of its shards. Nothing leaves the list.
"""

from __future__ import annotations

import copy
import dataclasses
from collections.abc import Mapping
from typing import Any

from pangaia_sim.core.digests import digest, plain
from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.lab.studies.identity import (
    agent_difference,
    difference,
    first_games,
    identity,
    part_difference,
    rules_mark,
)
from pangaia_sim.lab.studies.plan import Plan

_FIXED = ("game", "seed", "rules", "record")
_BY_NAME = ("agents", "probes", "versions", "learner", "marks")  # What a folder knew first holds.


class Mismatch(InputError):
    """What a folder has that a plan cannot go on with."""


def slots_of(manifest: Mapping[str, Any]) -> dict[tuple[str, ...], int]:
    """Return the slot of each cell's key. An older folder may have played a cell twice."""
    return {tuple(key): slot for slot, key in reversed(list(enumerate(manifest["cells"])))}


def _begun(plan: Plan, known: Mapping[str, Any]) -> dict[str, Any]:
    """Return the manifest of a folder that has had only this plan, whose identity is `known`."""
    kept = ("kind", *_FIXED, "keys", "seating", "repeats", "setups", "agents", "versions")
    return plain({part: known[part] for part in kept} | {
        "learner": known.get("learner") or {},
        "probes": {name: game.setup_dict for name, (_, game) in first_games(plan).items()},
        "marks": {case.key: digest(rules_mark(case.game)) for case in plan.cases},
        "cells": list(dict.fromkeys(cell.key for cell in plan.work)),
        "latest": [digest(cell.key) for cell in plan.cells],  # Those of results.parquet.
        "stride": 0,  # Of the ids in shards of formats 1 and 2: the number of their cells.
    })  # fmt: skip


def _upgraded(plan: Plan, known: Mapping[str, Any], theirs: Mapping[str, Any]) -> dict[str, Any]:
    """Formats 1 and 2 know only a whole plan, so theirs has to be found as a part of this one."""
    cases = {case.key: case for case in plan.cases}
    cells = {(cell.setup, cell.lineup.label): cell for cell in plan.cells if not cell.run}
    again = "; a folder of an earlier release drops nothing until its own study has run once more"
    if not all(key in cases for _, key in theirs["setups"]):
        raise Mismatch(f"other setups{again}")
    old = copy.copy(plan)
    old.cases = [dataclasses.replace(cases[key], label=label) for label, key in theirs["setups"]]
    wanted = [(setup_id, (old.cases[setup_id].key, name)) for setup_id, name in theirs["lineups"]]
    if not all(key in cells for _, key in wanted):
        raise Mismatch(f"other agents{again}")
    old.cells = old.work = [dataclasses.replace(cells[key], setup_id=n) for n, key in wanted]
    old.agents, old.trainings = old.agents_by_setup(), []
    ours = {"kind": known["kind"]} | identity(old, known["versions"])
    if cause := difference(old, ours, theirs):
        raise Mismatch(cause)
    return _begun(old, ours) | {
        "versions": ours["versions"] | theirs.get("versions", {}),
        "cells": [list(cell.key) for cell in old.cells],
        "stride": len(old.cells),
    }


def _check(plan: Plan, ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> None:
    """Refuse a plan that is another study, or whose games would not go with the stored ones."""
    labels, marks = dict(ours["setups"]), theirs["marks"]
    if not marks.keys() & ours["marks"].keys():
        raise Mismatch("other setups")
    for label, key in theirs["setups"]:
        # A long swept value is labelled by its place, as in `powers #2`.
        if label in labels and key not in ours["marks"] and " #" not in label:
            which = f" ({shown(label)} had other keys: a changed variant needs a new name)"
            raise Mismatch(f"other setups{which}")
    if any(marks.get(key, mark) != mark for key, mark in ours["marks"].items()):
        raise Mismatch("rules that play differently")
    options = {(setup, label): given for setup, label, given, _ in theirs["cells"]}
    if not (plan.trainings or any(cell.key[:2] in options for cell in plan.cells)):
        raise Mismatch("other agents")
    if any(options.get(cell.key[:2], cell.key[2]) != cell.key[2] for cell in plan.cells):
        raise Mismatch("agents with other options")
    if cause := agent_difference(plan, ours, theirs):
        raise Mismatch(cause)
    if any(theirs["learner"].get(start, mark) != mark for start, mark in ours["learner"].items()):
        raise Mismatch("another version of the learner")


def grown(
    plan: Plan, known: Mapping[str, Any], theirs: Mapping[str, Any] | None, sole_copy: bool
) -> dict[str, Any]:
    """Return the manifest with which a folder goes on, or raise `Mismatch`.

    `sole_copy` says that the folder's results are all that is left of its games.
    """
    ours = _begun(plan, known)
    if theirs is None:
        return ours
    if cause := part_difference(ours, theirs, _FIXED):
        raise Mismatch(cause)
    theirs = theirs if "cells" in theirs else _upgraded(plan, known, theirs)
    _check(plan, ours, theirs)
    if sole_copy and not set(theirs["latest"]) <= set(ours["latest"]):
        raise Mismatch("games that this one drops, and that would be lost since shards/ is gone")
    slots = slots_of(theirs)
    cells = theirs["cells"] + [key for key in ours["cells"] if tuple(key) not in slots]
    merged = {part: ours[part] | theirs[part] for part in _BY_NAME}
    return ours | merged | {"cells": cells, "stride": theirs["stride"]}
