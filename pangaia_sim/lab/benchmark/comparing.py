"""`compare`: methods side by side, from the scorecards of their training seeds."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pangaia_sim.core.errors import InputError, shown, unknown
from pangaia_sim.core.paths import checked_path
from pangaia_sim.lab import plots
from pangaia_sim.lab.benchmark.cards import Scorecard
from pangaia_sim.lab.benchmark.scoring import RATING, on_scale, weighted
from pangaia_sim.lab.benchmark.tasks import TASKS
from pangaia_sim.lab.stats import seeds


@dataclass(frozen=True)
class Comparison:
    """Each `low` and `high` is a 95% interval over seeds and deals; of one seed, over deals."""

    methods: pd.DataFrame  # Its `seeds`, and the interquartile mean `iqm` of its shares of wins.
    ratings: pd.DataFrame  # By method and task.
    improvement: pd.DataFrame  # The `probability` that a seed of `method` beats one of `over`.
    left_out: list[str]  # The tasks that some card lacks.

    def plot(self) -> Figure:
        means = self.methods.rename(columns={"method": "label", "iqm": "value"})
        panels = {"Interquartile mean of the share of wins": means}
        if len(pairs := self.improvement):
            panels["Probability of improvement"] = pairs.assign(
                label=pairs["method"] + " over " + pairs["over"],
                value=pairs["probability"],
                mark=0.5,
            )
        return plots.interval_plot(panels, "with its 95% interval", mark="no better")


def _by_method(cards: Any) -> dict[str, list[Scorecard]]:
    if isinstance(cards, Mapping):
        return {str(name): [card for _, card in _read(own)] for name, own in cards.items()}
    methods: dict[str, list[Scorecard]] = {}
    for name, card in _read(cards):
        methods.setdefault(name, []).append(card)
    return methods


def _read(given: Any) -> list[tuple[str, Scorecard]]:
    """Return each card once, with the name of its folder if that was given, or else its agent's."""
    found: dict[Any, tuple[str, Scorecard]] = {}
    for one in given if isinstance(given, list | tuple) else [given]:
        if isinstance(one, Scorecard):
            found[id(one)] = one.agent, one
        elif (path := checked_path(one)).is_dir():
            files = [file for file in sorted(path.iterdir()) if file.suffix.casefold() == ".json"]
            if not (files := [file for file in files if not file.name.startswith(".")]):
                raise InputError(f"the folder {path} holds no .json file")
            name = path.as_posix() if path.name else path.resolve().name
            found |= {file.resolve(): (name, Scorecard.load(file)) for file in files}
        else:
            found.setdefault(path.resolve(), ((card := Scorecard.load(path)).agent, card))
    if not found:
        raise InputError(f"there are no scorecards to compare in {shown(given)}")
    return list(found.values())


def _of_task(table: pd.DataFrame, task: str) -> pd.DataFrame:
    return table[table["task"] == task]


def _share(card: Scorecard, task: str) -> float:
    matches = _of_task(card.matches, task)
    return round(np.average(matches["win_rate"], weights=matches["weight"]), 12)  # So ties tie.


def _score(cards: Sequence[Scorecard], task: str) -> pd.DataFrame:
    parts = [weighted(_of_task(c.deals, task), _of_task(c.matches, task)) for c in cards]
    if all(map(len, parts)):
        deals = [part.assign(seed=seed) for seed, part in enumerate(parts)]
        return seeds.score_of(pd.concat(deals, ignore_index=True))
    ratings = pd.concat([_of_task(card.ratings, task) for card in cards])
    return seeds.score_without_deals(
        np.array([_share(card, task) for card in cards]),
        ratings[["low", "high"]].sub(ratings["rating"], axis=0).abs().max(axis=None) / 100,
        _of_task(cards[0].matches, task)["games"].sum(),
    )


def compare(cards: Any) -> Comparison:
    """Compare methods on the tasks that all their scorecards share.

    `cards` lists scorecards, their files, or folders of them. A folder holds the seeds of one
    method, and other cards are grouped by their agents' names. A dict names the methods itself.
    """
    methods = _by_method(cards)
    every = list(itertools.chain(*methods.values()))
    if len({card.quick for card in every}) > 1:
        raise InputError("some of these scorecards are of quick runs, and some are not")
    played = dict.fromkeys(task for card in every for task in card.matches["task"])
    for task in played.keys() - TASKS.keys():
        raise InputError(unknown("task", task, TASKS))
    if not (tasks := [t for t in played if all(t in set(c.matches["task"]) for c in every)]):
        raise InputError("these scorecards have no task in common")
    shares, means, ratings = {}, [], []
    for name, own in methods.items():
        shares[name] = np.array([[_share(card, task) for task in tasks] for card in own])
        scores = {task: _score(own, task) for task in tasks}
        iqm = seeds.interquartile_mean(shares[name], pd.concat(scores).fillna({"correlation": 1}))
        means.append((name, len(own), *iqm))
        ratings += [(name, *on_scale(_of_task(own[0].matches, t), scores[t])) for t in tasks]
    means.sort(key=lambda row: -row[2])
    pairs = itertools.combinations([row[0] for row in means], 2)
    return Comparison(
        pd.DataFrame(means, columns=["method", "seeds", "iqm", "low", "high"]),
        pd.DataFrame(ratings, columns=["method", *RATING]),
        pd.DataFrame(
            [(one, over, *seeds.improvement(shares[one], shares[over])) for one, over in pairs],
            columns=["method", "over", "probability", "low", "high"],
        ),
        [task for task in played if task not in tasks],
    )
