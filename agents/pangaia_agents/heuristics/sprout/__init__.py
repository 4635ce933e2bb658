"""The heuristic for Sprout in Wasteland."""

from __future__ import annotations

from pathlib import Path

from pangaia_agents.heuristics import Heuristic
from pangaia_agents.heuristics.sprout.forecast import evaluate
from pangaia_agents.heuristics.sprout.lineage import rate_evolving, rate_making, rate_returns
from pangaia_agents.heuristics.sprout.tactics import rate_turn
from pangaia_agents.heuristics.sprout.weights import Weights
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.records import Array
from pangaia_sim.games.sprout import RULES
from pangaia_sim.games.sprout.rules.characters import is_making
from pangaia_sim.games.sprout.state import Phase, Position, Table


@kernel
def rate(s: Position, t: Table, w: Weights, ratings: Array) -> None:
    if is_making(s):
        rate_making(s, t, w, ratings)
    elif s.phase == Phase.EVOLVE:
        rate_evolving(s, t, w, ratings)
    elif s.phase == Phase.RETURN:
        rate_returns(s, w, ratings)
    else:
        rate_turn(s, t, w, ratings)


HEURISTIC = Heuristic(
    RULES,
    Weights,
    rate,
    evaluate,
    search=lambda setup: {"turns": 0, "rounds": 2, "cut": 1, "exploration": 1.0, "floor": 0.2},
    values=Path(__file__).with_name("weights.toml"),
    # Goals that high are out of the piles' reach, and a gamble does not care how high they are.
    adjust=lambda setup: {"rascal": 30.0} if setup.challenge_scale > 3 * setup.players else {},
)
