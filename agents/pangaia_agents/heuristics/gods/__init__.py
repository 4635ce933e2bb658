"""Planet of the Gods: plan a short route up the mountain, and spoil the rivals' where it pays."""

from pathlib import Path

from pangaia_agents.heuristics import Heuristic
from pangaia_agents.heuristics.gods.forecast import evaluate
from pangaia_agents.heuristics.gods.rating import rate
from pangaia_agents.heuristics.gods.weights import Weights
from pangaia_sim.games.gods import RULES

# Luck moves a game far more than one decision does, so actions are compared world by world. A
# deeper tree overrates walls: once one is built, fewer bad actions are left for it to explore.
SEARCH = {"exploration": 4, "temperature": 5, "floor": 0.5, "playout": 200, "flat": 1, "paired": 1}

HEURISTIC = Heuristic(
    rules=RULES,
    weights=Weights,
    rate=rate,
    evaluate=evaluate,
    search=lambda setup: SEARCH | {"glance": setup.players, "turns": 2 * setup.players},
    values=Path(__file__).with_name("weights.toml"),
    search_only=("sharpness",),
)
