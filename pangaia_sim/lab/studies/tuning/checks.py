"""What the checks say of a tuning's winner, and the study that would confirm it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd
import tomlkit

from pangaia_sim.core.chance import MAX_SEED
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.labels import short_label
from pangaia_sim.core.values import as_typed
from pangaia_sim.lab.estimates import percent
from pangaia_sim.lab.play.schema import UNCHANGED, plain_data
from pangaia_sim.lab.studies import keys
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.running import plan_of
from pangaia_sim.lab.studies.tuning.space import TUNED, Space

RUN = "training_run"
CONFIRMATION = "# The tuned setup beside the unchanged one, with agents that adapt to each."
PRECISION = 0.01


def measured(space: Space, name: str, plan: Plan, results: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yield the target's measures in both setups of a check: with `adapt`, after each run."""
    for variant in (UNCHANGED, TUNED):
        rows = results[results["variant"] == variant]
        for run in range(1, plan.runs + 1) if plan.runs else [0]:
            frame = space.tuning.target.measure(rows[rows[RUN] == run] if run else rows)
            frame.insert(0, "check", name)
            frame.insert(1, "lineup", short_label(plan.cells[0].lineup.label))
            frame.insert(2, "variant", variant)
            if space.tuning.adapt:
                frame.insert(3, RUN, run)
            yield frame


def _figure(row: Any) -> str:
    if row.aim == "rounds":
        return f"{row.value:.1f} ({row.low:.1f} to {row.high:.1f})"
    return percent(row.value, row.low, row.high)


def _verdict(after: pd.DataFrame) -> str:
    """Nothing is claimed on which the training runs disagree."""
    runs = after.groupby(after[RUN] if RUN in after else after["variant"])
    missed = runs["off"].any()
    if missed.all():
        return "It clearly misses the target."
    if missed.any():
        return "The training runs disagree on whether it misses the target; train for longer."
    if "met" not in after:
        return "The data cannot tell it from the target, within those intervals."
    if after["met"].all():
        return "It is within the tolerance, and so are those intervals."
    return "The data cannot tell whether it is within the tolerance; play more games."


def findings(
    space: Space, changes: Mapping[str, Any], trials: pd.DataFrame, checks: pd.DataFrame
) -> Iterator[str]:
    told = ", ".join(f"{key} = {as_typed(value)}" for key, value in changes.items())
    told = told or "the unchanged setup"
    if (
        space.tuning.target.tolerance is not None
        and not trials["distance"][trials["loss"].idxmin()]
    ):
        yield f"The smallest change that met the target in {len(trials)} trials is {told}."
    else:
        yield f"The best of {len(trials)} trials is {told}."
    for _, rows in checks.groupby("check", sort=False):
        before, after = (rows[rows["variant"] == variant] for variant in (UNCHANGED, TUNED))
        runs = after[RUN].max() if RUN in after else 0
        who = after["lineup"].iloc[0] + f", adapted in {runs} runs" * bool(runs)
        yield f"With {who}, in {after['games'].iloc[0]:,} games on fresh deals:"
        for (aim, measure), new in after.groupby(["aim", "measure"], sort=False):
            old = before[(before["aim"] == aim) & (before["measure"] == measure)]
            now, then = (" and ".join(map(_figure, part.itertuples())) for part in (new, old))
            goal = format(new["goal"].iloc[0], "g" if aim == "rounds" else ".1%")
            yield f"  {measure} is {now}, from {then}; the goal is {goal}."
        yield f"  {_verdict(after)}"


def confirmation(space: Space, changes: Mapping[str, Any]) -> str | None:
    """Return a study file that tries the winner on adapted agents, if one can be written."""
    tuning, game = space.tuning, space.unchanged.cases[0].game
    agents = {"agents": space.agents} if space.holds_net(space.agents) else {}
    if not (changes and all(isinstance(spec, str) for spec in agents.get("agents", ()))):
        return None
    design = plain_data({
        "game": game.name,
        "seed": (tuning.seed + 2) % (MAX_SEED + 1),
        "precision": PRECISION,
        "adapt": True,
        **agents,
        "setup": keys.changed(game.rules, {}, tuning.setup) | {"players": game.players},
        "variants": {TUNED: dict(changes)},
    })  # fmt: skip
    try:
        plan_of(design)
        return f"{CONFIRMATION}\n{tomlkit.dumps(design)}"
    except (InputError, tomlkit.exceptions.ConvertError):  # No shipped network, or a None.
        return None
