"""A study's setups: every point of its sweep, unchanged and with each variant."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.errors import InputError, shown, tidy, within
from pangaia_sim.core.game import Game
from pangaia_sim.core.rule_files import rule_names
from pangaia_sim.core.values import as_typed
from pangaia_sim.lab.play.schema import UNCHANGED
from pangaia_sim.lab.studies import setup_keys

MAX_VARIANT_NAME = 80


@dataclass(frozen=True)
class Case:
    """One setup of a study."""

    game: Game
    words: list[str]  # The parts of its label.
    columns: dict[str, Any]  # Its swept values and its variant, as the results show them.
    baselines: list[int]  # The setups that differ from it in one change.

    @property
    def label(self) -> str:
        return ", ".join(self.words)


def cases_of(
    rules: Rules,
    base: Mapping[str, Any],
    sweep: Mapping[str, Sequence[Any]],
    variants: Mapping[str, Mapping[str, Any]],
) -> list[Case]:
    labels = {key: setup_keys.labels_of(key, values) for key, values in sweep.items()}
    named = list(_checked(rules, variants, sweep).items())
    points = itertools.product(*(range(len(values)) for values in (*sweep.values(), named)))
    numbers = {point: number for number, point in enumerate(points)}
    # A swept keyword of a rule that some variants bring is left out of the others.
    of_variants: set[str] = set()
    for name, changes in named:
        with within(f"variant {shown(name)}"):
            of_variants |= rule_names(changes)
    cases = []
    for point in numbers:
        picked = dict(zip(sweep, point, strict=False))
        name, changes = named[point[-1]]
        columns = {f"setup.{key}": labels[key][i] for key, i in picked.items()}
        words = [f"{key}={as_typed(labels[key][i])}" for key, i in picked.items()]
        if variants:
            columns["variant"] = name
            words += [name] if point[-1] or not words else []
        with within(", ".join(words) or "setup"):
            setup = setup_keys.changed(
                rules, base, {key: sweep[key][i] for key, i in picked.items()}
            )
            setup = setup_keys.changed(rules, setup, changes)
            absent = of_variants and of_variants - rule_names(setup)
            unused = {key for key in picked if tidy(key.partition(".")[0]) in absent}
            game = Game(rules, {key: it for key, it in setup.items() if key not in unused})
        # A variant is compared with its unchanged setup, and a swept value with the first one.
        axes = [len(point) - 1] if point[-1] else [axis for axis, i in enumerate(point) if i]
        baselines = [numbers[*point[:axis], 0, *point[axis + 1 :]] for axis in axes]
        cases.append(Case(game, words, columns, baselines))
    return cases


def _checked(
    rules: Rules, given: Mapping[str, Mapping[str, Any]], sweep: Mapping[str, Any]
) -> dict[str, Mapping[str, Any]]:
    """Return the variants, after the unchanged setup."""
    variants: dict[str, Mapping[str, Any]] = {UNCHANGED: {}}
    for name, changes in given.items():
        with within(f"variant {shown(name)}"):
            if not tidy(name) or len(name) > MAX_VARIANT_NAME:
                raise InputError(f"its name must have 1 to {MAX_VARIANT_NAME} characters")
            if tidy(name) in map(tidy, variants):
                raise InputError("that name is taken")
            for key, swept in itertools.product(setup_keys.dotted(rules, changes), sweep):
                if f"{swept}.".startswith(f"{key}."):
                    raise InputError(f"it sets {key}, which would undo the sweep of {swept}")
        variants[name.strip()] = changes
    return variants
