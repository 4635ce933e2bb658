"""`tune`: trials, then checks, then the files that say what was found."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import pandas as pd

from pangaia_sim.core.errors import within
from pangaia_sim.core.files import PathLike
from pangaia_sim.core.game import Game
from pangaia_sim.core.misfits import warn_of_misfits
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.core.setup_files import to_toml
from pangaia_sim.lab.reports.document import report
from pangaia_sim.lab.store import outputs
from pangaia_sim.lab.store.keys import all_built_in
from pangaia_sim.lab.store.opening import opened
from pangaia_sim.lab.store.spreadsheets import write_csv
from pangaia_sim.lab.studies.design import Source, name_of, read
from pangaia_sim.lab.studies.tuning import checks, trials
from pangaia_sim.lab.studies.tuning.space import TUNED, Space, Tuning
from pangaia_sim.legacy.folders import measured_trials

SETUP_FILE, TRIALS_FILE, CHECKS_FILE = "tuned.toml", "trials.csv", "checks.csv"
STUDY_FILE = "confirm.toml"


@dataclass(frozen=True)
class Tuned:
    """The best setup that a tuning found. `confirmed` says that it holds with adapted players."""

    changes: dict[str, Any]
    game: Game
    trials: pd.DataFrame
    checks: pd.DataFrame
    findings: list[str]
    confirmed: bool = False


def tune(design: Source, out: PathLike | None = None, *, workers: int | None = None) -> Tuned:
    """Run a tuning file, or a dict with the same keys. With `out`, keep the work in that folder."""
    return run(space_of(design, out), out, workers, no_bar)


def space_of(source: Source, out: PathLike | None = None) -> Space:
    """Check a whole tuning file."""
    tuning = read(Tuning, source, out)
    with within(name_of(source)):
        return Space(tuning)


def run(space: Space, out: PathLike | None, workers: int | None, bar: Bar) -> Tuned:
    lineup = space.unchanged.matchups[0].job.lineup
    known = measured_trials(out, space.tuning, lineup, space.unchanged.training_games or None)
    with opened(out, workers, bar=bar) as store:
        tried = trials.search(space, store, bar, known if all_built_in(lineup.agents) else {})
        point, best, others = checks.confirmed(space, store, tried)
        for_skills = list(checks.needs(space, store, tried, point, best))
        warn_of_misfits(best.plan.misfits)
        plan = space.second(best.changes)
        second = checks.checked(space, store, checks.SECOND, plan) if plan else None
        kept = [best, second] if second else [best]
        tables = [one.table(checks.told(one.changes)) for one in others]
        tuned = Tuned(
            best.changes, best.plan.cases[-1].game, tried.table,
            pd.concat([*tables, *(one.table(TUNED) for one in kept)], ignore_index=True),
            list(checks.findings(space, tried, best, others, second, for_skills)),
            confirmed=best.holds and bool(best.plan.adapt),
        )  # fmt: skip
        if out is not None:
            with outputs.writing(store.folder) as stage:
                write_csv(tuned.trials, stage / TRIALS_FILE)
                write_csv(tuned.checks, stage / CHECKS_FILE)
                (stage / SETUP_FILE).write_text(to_toml(tuned.game), "utf-8")
                if study := checks.confirmation(space, tuned.changes):
                    (stage / STUDY_FILE).write_text(study, "utf-8")
            for one in kept:
                report(one.path, one.path.parent)
    return tuned
