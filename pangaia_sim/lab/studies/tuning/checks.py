"""A tuning's checks: its winner on fresh deals, with players who adapt, and what to say of it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import tomlkit

from pangaia_sim.core.chance import MAX_SEED
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.labels import short_label
from pangaia_sim.core.sources import typed_name
from pangaia_sim.core.values import as_typed
from pangaia_sim.games import is_path, source_of
from pangaia_sim.lab.estimates import percent
from pangaia_sim.lab.play.schema import UNCHANGED, plain_data
from pangaia_sim.lab.reports.caveats import readings
from pangaia_sim.lab.stats.fitness import faults
from pangaia_sim.lab.store.results import load_results
from pangaia_sim.lab.store.store import Store
from pangaia_sim.lab.studies import keys
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.running import plan_of, run
from pangaia_sim.lab.studies.tuning import model
from pangaia_sim.lab.studies.tuning.space import TUNED, Point, Space
from pangaia_sim.lab.studies.tuning.targets import distance, misses
from pangaia_sim.lab.studies.tuning.trials import Trials

FIRST, SECOND = "check", "second"  # The checks' names, which their folders have too.
MOST_CHECKED = 4  # Setups: the winner of the trials, and then its neighbours.
CONFIRMATION = "# The tuned setup beside the unchanged one, with agents that adapt to each."
PRECISION = 0.01


class Check(NamedTuple):
    name: str
    changes: dict[str, Any]
    plan: Plan
    path: Path  # Of its results, until the next check of the same name.
    before: pd.DataFrame  # The target's measures in the unchanged setup.
    after: pd.DataFrame
    faults: list[str]  # Why its results are not fit to judge.

    @property
    def holds(self) -> bool:
        return not self.faults and bool(self.after["met"].all())

    def table(self, variant: str) -> pd.DataFrame:
        """`variant` names its setup. The unchanged one is shown beside the winner only."""
        parts = (
            {UNCHANGED: self.before, TUNED: self.after}
            if variant == TUNED
            else {variant: self.after}
        )
        lineup = short_label(self.plan.cells[0].job.lineup.label)
        about = {"check": self.name, "lineup": lineup, "runs": self.plan.runs}
        frame = pd.concat(part.assign(**about, variant=name) for name, part in parts.items())
        return frame[["check", "lineup", "variant", "runs", *self.after.columns]]


def checked(space: Space, store: Store, name: str, plan: Plan) -> Check:
    """Run a check's study. Any of several setups may pass, so each has to pass more clearly."""
    path, target = run(plan, store, store.folder / name), space.tuning.target
    results, tries = load_results(path), MOST_CHECKED if plan.adapt and name == FIRST else 1
    final = results[results["adapted"]] if plan.adapt else results
    before, after = (
        target.measure(final[final["variant"] == variant], tries) for variant in (UNCHANGED, TUNED)
    )
    return Check(name, plan.design.variants[TUNED], plan, path, before, after, faults(results))


def confirmed(space: Space, store: Store, trials: Trials) -> tuple[Check, list[Check]]:
    """Check the best trial, and while adapted players find it wanting, a neighbour.

    Return the one that holds, or else the nearest, and the others.
    """
    checks: dict[Point, Check] = {}
    point: Point | None = trials.best
    while point is not None:
        checks[point] = last = checked(space, store, FIRST, space.check(space.changes(point)))
        if last.holds or not last.plan.adapt or len(checks) == MOST_CHECKED:
            break
        found = {one: misses(check.after).tolist() for one, check in checks.items()}
        point = model.neighbour(space, trials.misses, found)
    best = min(checks.values(), key=lambda check: (not check.holds, distance(check.after)))
    others = [check for check in checks.values() if check is not best]
    # The folder is to have the winner's results. Its games are all in the store.
    return best if best is last else checked(space, store, FIRST, best.plan), others


def told(changes: Mapping[str, Any]) -> str:
    words = ", ".join(f"{key} = {as_typed(value)}" for key, value in changes.items())
    return words or "the unchanged setup"


def _figure(row: Any) -> str:
    if row.aim == "rounds":
        return f"{row.value:.1f} ({row.low:.1f} to {row.high:.1f})"
    return percent(row.value, row.low, row.high)


def _outcome(check: Check) -> str:
    if check.after["off"].any():
        return "It clearly misses the target."
    if check.faults:
        return "These games cannot show that it meets the target."
    if check.holds:
        return "It is within the tolerance, and so are those intervals."
    more = "check_games" if check.name == FIRST else "second_games"
    return f"The data cannot tell whether it is within the tolerance; raise {more}."


def _sentences(check: Check) -> Iterator[str]:
    who, runs = short_label(check.plan.cells[0].job.lineup.label), check.plan.runs
    who = f"{who}, adapted in {runs} runs" if runs else who
    games = check.plan.cells[-1].job.games
    yield f"{told(check.changes)}, with {who}, in {games:,} games on fresh deals:"
    for old, new in zip(check.before.itertuples(), check.after.itertuples(), strict=True):
        goal = format(new.goal, "g" if new.aim == "rounds" else ".1%")
        yield f"  {new.measure} is {_figure(new)}, from {_figure(old)}; the goal is {goal}."
    yield from (f"  {fault}" for fault in check.faults)
    yield f"  {_outcome(check)}"


def _verdict(best: Check, count: int) -> str:
    changes = told(best.changes)
    if not best.plan.adapt:
        return (
            f"Not confirmed: no player adapted to {changes}. A tuning that names no agent, and "
            "leaves out adapt, ends with players who do."
        )
    if best.holds:
        return f"Confirmed: with adapted players, {changes} meets the target."
    which = f"the nearest of {count} is {changes}" if count > 1 else f"the best is {changes}"
    return f"Not confirmed: no setup was shown to hold with adapted players; {which}."


def findings(
    space: Space, trials: Trials, best: Check, others: list[Check], second: Check | None
) -> Iterator[str]:
    """Tell of the trials, of each check, and last of what it all comes to."""
    table, first = trials.table, told(space.changes(trials.best))
    if space.tuning.target.tolerance is not None and not table["distance"][table["loss"].idxmin()]:
        yield f"The smallest change that met the target in {len(table)} trials is {first}."
    else:
        yield f"The best of {len(table)} trials is {first}."
    for check in filter(None, (*others, best, second)):
        yield from _sentences(check)
    game = best.plan.cases[-1].game
    yield from readings(game.rules, [game.setup_dict])
    yield _verdict(best, 1 + len(others))


def confirmation(space: Space, changes: Mapping[str, Any]) -> str | None:
    """Return a study of the winner with adapted agents, to go on from, if one can be written."""
    tuning, game = space.tuning, space.unchanged.cases[0].game
    agents = {"agents": space.agents} if space.holds_net(space.agents) else {}
    if not (changes and all(isinstance(spec, str) for spec in agents.get("agents", ()))):
        return None
    name = typed_name(game.rules)
    if source_of(game.rules) and not is_path(name):  # Rules that a program made.
        return None
    design = plain_data({
        "game": Path(name).resolve().as_posix() if is_path(name) else name,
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
