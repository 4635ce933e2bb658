"""`EvaluatedAgent`: the search of puct.py, with whatever evaluator a subclass gives it."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pangaia_agents.search import Analysis, many_roots, puct
from pangaia_agents.search.budget import MAX_NODES, SearchAgent
from pangaia_sim.core.agents import live_copy
from pangaia_sim.core.batch import Batch
from pangaia_sim.core.compiled.jit import Entry
from pangaia_sim.core.errors import InputError, whole
from pangaia_sim.core.evaluation import Evaluation
from pangaia_sim.core.features import features_of
from pangaia_sim.core.game import Game
from pangaia_sim.core.records import address
from pangaia_sim.core.seats import Past, Player
from pangaia_sim.core.state import State
from pangaia_sim.core.values import real

EXPLORATION, TURNS = 0.5, 2
SURE = 0.99  # An action with more of the prior is played without a search.
NODES_PER_TURN = 32  # Room for the nodes that one simulation adds in one seat's turn.


class Assessment(NamedTuple):
    """What an evaluator makes of a position, from what the seat to move knows."""

    chances: NDArray[np.float64]  # By seat: the likely share of the win.
    priors: NDArray[np.float64]  # By action; 0 unless it is legal.


class EvaluatedAgent(SearchAgent):
    """Without `sims` or `ms` it does not search, and plays the action with the highest prior."""

    def __init__(
        self, sims: int | None = None, ms: float | None = None, exploration: float | None = None,
        turns: int | None = None,
    ) -> None:  # fmt: skip
        searches = ms is not None or not (sims is None or (type(sims) is int and sims == 0))
        super().__init__(sims if searches else 1, ms)
        self.sims *= searches
        if not searches and (exploration, turns) != (None, None):
            raise InputError("exploration and turns apply only to a search: give sims or ms too")
        given = EXPLORATION if exploration is None else exploration
        self.exploration = real(given, "exploration", 0, 1000)
        self.turns = whole(TURNS if turns is None else turns, "turns", 0, 100)

    def evaluator(self, game: Game) -> tuple[Entry, Any, Any]:
        """Return an evaluator's entry, its memory for one thread, and what that points to."""
        raise NotImplementedError

    def options(self, game: Game) -> dict[str, Any]:
        search = {"exploration": self.exploration, "turns": self.turns} if self.sims else {}
        return super().options(game) | search

    def prepare(self, game: Game) -> Player:
        evaluate, evaluator, kept = self.evaluator(game)
        # A trained policy is surer than a search should be.
        player = self.allocate_search(game, sure=SURE, flatten=True)
        player.memory.evaluate, player.memory.evaluator = evaluate.address, address(evaluator)
        # A party that nearly always wins loses its few games where the result looked sure.
        player.memory.thrifty = not game.cooperative
        features = features_of(game.rules)
        player.memory.far_sighted = features.far_sighted
        if features.can_stall:
            player.keep["pasts"] = pasts = np.zeros(game.players, Past.dtype)
            player.memory.pasts = player.seat.pasts = address(pasts)
            player.memory.describe = features.entry.address
        player.keep |= {"evaluate": evaluate, "evaluator": evaluator, "evaluated": kept}
        return player

    def allocate_search(self, game: Game, sure: float, flatten: bool) -> Player:
        """Return the memory of one search, as yet with no evaluator."""
        sims = max(self.sims, game.num_actions)  # An analysis tries every action.
        nodes = min(sims * NODES_PER_TURN * game.players * max(self.turns, 1), MAX_NODES - 2)
        slots = np.zeros(2 << (nodes + 2).bit_length(), np.int32)
        memory = puct.Memory(
            slot_mask=len(slots) - 1, exploration=self.exploration, turns=self.turns, sure=sure,
            flatten=flatten,
        )  # fmt: skip
        baselines = np.empty(min(sims, puct.WORLDS), np.float32)
        return self.allocate(
            game, puct.choose, memory, nodes, slots=slots, known=game.rules.position(),
            keys=np.empty(nodes + 2, np.int64), baselines=baselines,
        )  # fmt: skip

    def assess(self, states: State | Batch) -> Assessment:
        """Ask the evaluator alone, with no search. A `Batch` gets a row for each of its games."""
        if not isinstance(states, Batch):
            return Assessment(*(part[0] for part in self.assess(Batch([live_copy(states)]))))
        game, views = states.game, states.resample(None, np.zeros(len(states), np.int64))
        keep, out = self.player(game).keep, np.zeros(len(views), Evaluation.dtype)
        given = keep["evaluate"].address, address(keep["evaluator"]), address(out)
        many_roots.assess(game.engine.calls, views.rows, *given)
        chances, priors = out["wins"][:, : game.players], out["priors"][:, : game.num_actions]
        return Assessment(chances.astype(float), priors.astype(float))

    def analyse(self, state: State, rng: Any = None) -> Analysis:
        """Search even where the choice is plain, and try every legal action at least once."""
        memory = self.player(live_copy(state).game).memory
        memory.thorough = 1
        try:
            return super().analyse(state, rng)
        finally:
            memory.thorough = 0
