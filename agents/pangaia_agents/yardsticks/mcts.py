"""The `mcts` agent: information-set MCTS with a heuristic's priors, playouts and evaluation."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from pangaia_agents.heuristics import Values, heuristic_of
from pangaia_agents.search.budget import SearchAgent
from pangaia_agents.yardsticks import guided
from pangaia_agents.yardsticks.housed import bind
from pangaia_agents.yardsticks.weighted import WeightedAgent
from pangaia_sim.core.errors import whole
from pangaia_sim.core.game import Game
from pangaia_sim.core.seats import Player
from pangaia_sim.core.values import real


class Knob(NamedTuple):
    """An option's default and limits. It is a whole number if its default is."""

    default: float
    low: float
    high: float

    def checked(self, name: str, value: Any) -> float:
        if isinstance(self.default, float):
            return real(value, name, self.low, self.high)
        flag = isinstance(value, bool) and self.high == 1
        return whole(int(value) if flag else value, name, int(self.low), int(self.high))


KNOBS = {
    "exploration": Knob(2.0, 0, 1000),  # PUCT's constant, in standard deviations of the values.
    "temperature": Knob(1.0, 1e-6, 1e6),  # Of the softmax that turns ratings into priors.
    "floor": Knob(0.1, 0, 1),  # The share of the prior that is spread evenly.
    "turns": Knob(1, 0, 100_000),  # A playout lasts until so many turns have ended in it,
    "rounds": Knob(0, 0, 1000),  # and so many rounds since the root,
    "playout": Knob(30, 0, 100_000),  # but so many decisions at most.
    "cut": Knob(0, 0, 1),  # Whether those rounds end a simulation at once, in the tree too.
    "glance": Knob(0, 0, 100_000),  # After so many turns it is evaluated too, for half the value.
    "grow": Knob(0, 0, 100),  # How many of a playout's first steps join the tree.
    "flat": Knob(0, 0, 1),  # Whether the tree stays at its root until a playout ends the game.
    "paired": Knob(0, 0, 1),  # Whether a value counts against the first one in the same resample.
}


class MctsAgent(SearchAgent, WeightedAgent):
    """Besides its budget it takes `KNOBS`, whose defaults a game may change, and its weights."""

    OPTIONS = ("sims", "ms", *KNOBS)

    def __init__(self, sims: int | None = None, ms: float | None = None, **options: Any) -> None:
        super().__init__(sims, ms)
        self.knobs = {k: KNOBS[k].checked(k, v) for k, v in options.items() if k in KNOBS}
        self.weights = self.checked_weights({k: v for k, v in options.items() if k not in KNOBS})

    def chosen_options(self) -> dict[str, Any]:
        return self.chosen_budget() | self.knobs

    def _knobs(self, game: Game) -> dict[str, float]:
        chosen = dict(heuristic_of(game.rules).search(game.setup)) | self.knobs
        defaults = {name: knob.default for name, knob in KNOBS.items()}
        return defaults | {name: KNOBS[name].checked(name, v) for name, v in chosen.items()}

    def options(self, game: Game) -> dict[str, Any]:
        return super().options(game) | self._knobs(game) | self.weights_in(game)

    def prepare(self, game: Game) -> Player:
        heuristic, knobs = heuristic_of(game.rules), self._knobs(game)
        own = heuristic.weights(**self.weights_in(game))
        rate, evaluate, weights = bind(heuristic, own, game)
        memory = guided.Memory(rate=rate.address, evaluate=evaluate.address, **knobs)
        nodes = 8 * (1 + int(knobs["grow"])) * self.sims
        baselines = np.empty(min(self.sims, guided.WORLDS) * int(knobs["paired"]), Values.dtype)
        kept = {"weights": weights, "last": game.rules.position(), "baselines": baselines}
        return self.allocate(game, guided.choose, memory, nodes, **kept)
