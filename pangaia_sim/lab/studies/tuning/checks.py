"""A tuning's checks: its winner on fresh deals, with players who adapt, and what to say of it."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import tomlkit

from pangaia_sim.core.chance import MAX_SEED
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.labels import short_label
from pangaia_sim.core.rule_files import beside
from pangaia_sim.core.sources import typed_name
from pangaia_sim.core.values import as_typed
from pangaia_sim.core.wording import listing
from pangaia_sim.games import is_path, source_of
from pangaia_sim.lab.play.schema import UNCHANGED, plain_data
from pangaia_sim.lab.reports import aims
from pangaia_sim.lab.reports.caveats import assumptions, readings
from pangaia_sim.lab.stats.fitness import faults
from pangaia_sim.lab.store.results import load_results
from pangaia_sim.lab.store.store import Store
from pangaia_sim.lab.studies import setup_keys
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.running import plan_of, run
from pangaia_sim.lab.studies.tuning import model
from pangaia_sim.lab.studies.tuning.space import TUNED, Point, Space
from pangaia_sim.lab.studies.tuning.trials import Trials, measured_in, misses_of

FIRST, SECOND = "check", "second"  # The checks' names, which their folders have too.
MOST_CHECKED = 4  # Setups: the winner of the trials, and then its neighbours.
CONFIRMATION = "# The tuned setup beside the unchanged one, with agents that adapt to each."
PRECISION = 0.01
_TABLE = [
    "check", "lineup", "variant", "runs", "aim", "measure", "goal", "value", "low", "high", "off",
    "met", "games",
]  # fmt: skip


class Check(NamedTuple):
    name: str
    changes: dict[str, Any]
    plan: Plan
    path: Path  # Of its results, if they were kept.
    measures: pd.DataFrame  # In the unchanged setup and in this one, at each skill.
    faults: list[str]  # Why its results are not fit to judge.

    def _own(self, setup_id: int) -> pd.DataFrame:
        rows = self.measures
        return rows[(rows["setup_id"] == setup_id) & rows["skill"].isna()]

    @property
    def after(self) -> pd.DataFrame:
        return self._own(1)

    @property
    def before(self) -> pd.DataFrame:
        return self._own(0)

    @property
    def holds(self) -> bool:
        return not self.faults and aims.holds(self.after)

    def table(self, variant: str) -> pd.DataFrame:
        """`variant` names its setup. The unchanged one is shown beside the winner only."""
        rows = self.measures if variant == TUNED else self.after
        return rows.assign(
            check=self.name, lineup=rows["who"].map(short_label), runs=self.plan.runs,
            variant=np.where(rows["setup_id"] == 0, UNCHANGED, variant),
        )[_TABLE]  # fmt: skip


def checked(space: Space, store: Store, name: str, plan: Plan, kept: bool = True) -> Check:
    """Run a check's study. Any of several setups may pass, so each has to pass more clearly."""
    with tempfile.TemporaryDirectory() as scratch:
        results = load_results(
            path := run(plan, store, store.folder / name if kept else Path(scratch))
        )
    tries = MOST_CHECKED if plan.adapt and name == FIRST else 1
    found = aims.measured(results.attrs["pangaia"]["measures"], tries)
    # Ties or stalls in the unchanged setup may be just what the tuning is to cure.
    tuned = results[results["variant"] == TUNED]
    return Check(name, plan.design.variants[TUNED], plan, path, found, faults(tuned))


def _walk(
    space: Space, trials: Trials, point: Point | None, measure: Callable[[Point], pd.DataFrame]
) -> dict[Point, pd.DataFrame]:
    """Measure a point, and while it is not shown to hold, the neighbour that is expected to."""
    found: dict[Point, pd.DataFrame] = {}
    misses: dict[Point, Any] = {}
    while point is not None and len(found) < MOST_CHECKED:
        found[point] = measure(point)
        misses[point] = misses_of(space, found[point])
        done = aims.holds(found[point]) or misses[point] is None
        point = None if done else model.neighbour(space, trials.misses, misses)
    return found


def _nearest(found: Mapping[Point, pd.DataFrame]) -> Point:
    def rank(point: Point) -> tuple[bool, float, float]:
        rows = found[point]
        return not aims.holds(rows), aims.distances(rows).sum(), (rows["miss"] ** 2).sum()

    return min(found, key=rank)


def confirmed(space: Space, store: Store, trials: Trials) -> tuple[Point, Check, list[Check]]:
    """Check the best trial, and while adapted players find it wanting, a neighbour.

    Return the one that holds or else the nearest, its check at every skill, and the other checks.
    """
    checks: dict[Point, Check] = {}

    def measure(point: Point) -> pd.DataFrame:
        checks[point] = checked(space, store, FIRST, space.check(space.changes(point)), kept=False)
        return checks[point].after

    best = (
        _nearest(_walk(space, trials, trials.best, measure))
        if space.check({}).adapt
        else trials.best
    )
    last = checked(space, store, FIRST, space.check(space.changes(best), skills=True))
    return best, last, [check for point, check in checks.items() if point != best]


def needs(space: Space, store: Store, trials: Trials, point: Point, best: Check) -> Iterator[str]:
    """Say for each further skill whether the winner holds, and if it misses, what comes nearer."""
    further = best.measures[(best.measures["setup_id"] > 0) & best.measures["skill"].notna()]
    for skill, rows in further.groupby("skill"):

        def measure(at: Point, skill: Any = skill, rows: pd.DataFrame = rows) -> pd.DataFrame:
            plan = space.for_skill(space.changes(at), int(skill))
            return rows if at == point else measured_in(plan, store)

        found = (
            _walk(space, trials, point, measure) if aims.distances(rows).sum() else {point: rows}
        )
        yield f"For {aims.players(rows)}, {aims.outcome(rows)}: {aims.figures(rows)}."
        if (own := _nearest(found)) != point:
            yield (
                f"  Nearest for them, without adapting, is {told(space.changes(own))}: "
                f"{aims.figures(found[own])}."
            )


def told(changes: Mapping[str, Any]) -> str:
    words = ", ".join(f"{key} = {as_typed(value)}" for key, value in changes.items())
    return words or "the unchanged setup"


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
    who, runs = short_label(check.plan.matchups[0].job.lineup.label), check.plan.runs
    who = f"{who}, adapted in {runs} runs" if runs else who
    games = check.plan.matchups[-1].job.games * max(runs, 1)
    yield f"{told(check.changes)}, with {who}, in {games:,} games on fresh deals:"
    before = {row.measure: aims.figure(row) for row in check.before.itertuples()}
    for row in check.after.itertuples():
        was = f", from {before[row.measure]}" if row.measure in before else ""
        yield f"  {row.measure} is {aims.figure(row)}{was}; the goal is {aims.goal(row)}."
    yield from (f"  {fault}" for fault in check.faults)
    yield f"  {_outcome(check)}"


def _verdict(best: Check, count: int, second: Check | None) -> str:
    changes = told(best.changes)
    if not best.plan.adapt:
        return (
            f"Not confirmed: no player adapted to {changes}. A tuning that names no agent, and "
            "leaves out adapt, ends with players who do."
        )
    if best.holds and second and second.after["off"].any():
        return (
            f"Confirmed for adapted players only: {changes} meets the target with them, and "
            "clearly misses it with the second agents."
        )
    if best.holds:
        return f"Confirmed: with adapted players, {changes} meets the target."
    which = f"the nearest of {count} is {changes}" if count > 1 else f"the best is {changes}"
    return f"Not confirmed: no setup was shown to hold with adapted players; {which}."


def _trade_off(space: Space, trials: Trials) -> Iterator[str]:
    """Where no trial met every aim, name the unbeaten one that came nearest to each."""
    table, points = trials.table, list(trials.misses)
    if "unbeaten" in table and table["distance"].min() > 0:
        ranked = table[table["unbeaten"]].sort_values("loss").filter(regex=r"^distance\.")
        ranked = ranked.rename(columns=lambda name: name.removeprefix("distance."))
        yield "No trial met every aim. Of those that no other beats in all of them:"
        for number, own in ranked.idxmin().groupby(ranked.idxmin(), sort=False):
            gaps = [f"{aim} by {gap:.1%}" for aim, gap in ranked.loc[number].items() if gap]
            changes, names = told(space.changes(points[number])), listing(list(own.index))
            yield f"  nearest for {names} is {changes}; it misses {listing(gaps)}."


def findings(
    space: Space, trials: Trials, best: Check, others: list[Check], second: Check | None,
    for_skills: Iterable[str],
) -> Iterator[str]:  # fmt: skip
    """Tell of the trials, of each check, and last of what it all comes to."""
    table, first = trials.table, told(space.changes(trials.best))
    if space.is_tolerant and not table["distance"][table["loss"].idxmin()]:
        yield f"The smallest change that met the target in {len(table)} trials is {first}."
    else:
        yield f"The best of {len(table)} trials is {first}."
    yield from _trade_off(space, trials)
    for check in (*others, best):
        yield from _sentences(check)
    yield from for_skills
    yield from _sentences(second) if second else ()
    game = best.plan.cases[-1].game
    yield from readings(game.rules, [game.setup_dict])
    yield from assumptions(game.rules, [game.setup_dict])
    yield _verdict(best, 1 + len(others), second)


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
        "setup": setup_keys.changed(game.rules, {}, tuning.setup) | {"players": game.players},
        "variants": {TUNED: dict(changes)},
    })  # fmt: skip
    short_forms = tuning.target.model_dump(exclude={"others"}, exclude_defaults=True)
    design = beside(Path.cwd(), design)  # It will lie in another folder than its rule files.
    design["target"] = short_forms | tuning.target.others
    try:
        plan_of(design)
        return f"{CONFIRMATION}\n{tomlkit.dumps(design)}"
    except (InputError, tomlkit.exceptions.ConvertError):  # No shipped network, or a None.
        return None
