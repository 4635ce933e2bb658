"""What the `heuristic` and `mcts` agents know about each game: one module for each, by its name."""

from __future__ import annotations

import functools
import math
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from pangaia_agents.agent_files import FORMAT, AgentFile
from pangaia_sim.core import records
from pangaia_sim.core.compiled.elementary import exp
from pangaia_sim.core.compiled.jit import Entry, inline_kernel
from pangaia_sim.core.contract import MAX_ACTIONS, MAX_SEATS, Rules, optional_part
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.hooks import by_the_rulebook
from pangaia_sim.core.records import Array, Record


class Ratings(Record):
    of: Array = records.field(np.float32, MAX_ACTIONS)  # By action; only legal ones are read.


class Values(Record):
    of: Array = records.field(np.float32, MAX_SEATS)  # By seat.


@inline_kernel
def share_the_win(scores: Array, players: int, scale: float, wins: Array) -> None:
    """Turn likely scores into chances, where a lead of `scale` gives odds of e to 1."""
    best, total = -math.inf, 0.0
    for seat in range(players):
        best = max(best, scores[seat])
    for seat in range(players):
        wins[seat] = exp((scores[seat] - best) / scale)
        total += wins[seat]
    for seat in range(players):
        wins[seat] /= total


@dataclass(frozen=True, eq=False)
class Heuristic:
    """A game's module holds one of these as `HEURISTIC`. `w` is a record of the weights."""

    rules: Rules
    weights: type[Record]  # Made of `weight`s.
    # Kernel (s, t, w, ratings): write `ratings[action]` for every legal action, from what the
    # seat to move may know. The best is played, and search takes their softmax as its prior.
    rate: Callable[..., None]
    # Kernel (s, t, w, values): write `values[seat]`, each seat's chance to win a live position.
    evaluate: Callable[..., None]
    # The options of `mcts` that suit a setup, where they differ from its defaults.
    search: Callable[[Any], Mapping[str, float]] = field(default=lambda setup: {})
    # The weights that suit a setup, where they follow more of it than its number of players.
    adjust: Callable[[Any], Mapping[str, float]] = field(default=lambda setup: {})
    # An agent file with the weights' values, which replace those of their declarations.
    values: Path | None = None
    # Patterns of the weights that cannot change which action is rated highest.
    search_only: tuple[str, ...] = ()

    def defaults(self, setup: Any) -> dict[str, float]:
        """Return the value of every weight in a setup, in the order of their record."""
        declared = {name: weight.default for name, weight in self.weights.fields.items()}
        values = declared | self._file.weights_for(setup.players) | dict(self.adjust(setup))
        for name, value in values.items():
            if name not in declared or math.isnan(value):
                fault = "has no value" if name in declared else "is not declared"
                raise InputError(f"the weight {name!r} of the {self.rules.name} heuristic {fault}")
        return values

    @functools.cached_property
    def _file(self) -> AgentFile:
        if self.values is None:
            return AgentFile(format=FORMAT)
        # Every start reads it, and `read_agent_file`, which mends typed files, is slower.
        return AgentFile.model_validate(tomllib.loads(self.values.read_text(encoding="utf-8")))

    @functools.cached_property
    def entries(self) -> tuple[Entry, Entry]:
        """`rate` and `evaluate` as C functions."""
        rate_actions, evaluate_position = self.rate, self.evaluate

        def rate(s: Any, t: Any, w: Any, ratings: Ratings) -> int:
            by_the_rulebook()
            rate_actions(s, t, w, ratings.of)
            return 0

        def evaluate(s: Any, t: Any, w: Any, values: Values) -> int:
            by_the_rulebook()
            evaluate_position(s, t, w, values.of)
            return 0

        label = f"the {self.rules.name} heuristic"
        given = [self.rules.position, self.rules.table, self.weights]
        return (
            Entry(rate, label, [*given, Ratings], short_loops=True),
            Entry(evaluate, label, [*given, Values], short_loops=True),
        )


def heuristic_of(rules: Rules) -> Heuristic:
    """Return the `HEURISTIC` that a game has of its own, or else that of its module here."""
    found, module = optional_part(rules, "HEURISTIC"), f"{__name__}.{rules.name}"
    if found is None and find_spec(module):
        found = import_module(module).HEURISTIC
    # One for another game of the same name would read the wrong memory.
    if found is None or found.rules.position is not rules.base.position:
        raise InputError(f"{rules.name} has no heuristic yet; the agents random and uct need none")
    return found
