"""Planet of the Gods: plan a short route up the mountain, and spoil the rivals' where it pays."""

from pangaia_agents.heuristics import Heuristic
from pangaia_agents.heuristics.gods.evaluation import evaluate
from pangaia_agents.heuristics.gods.rating import rate
from pangaia_agents.heuristics.gods.weights import CROWDED, Weights
from pangaia_sim.games.gods import RULES

# Walls and gates pay off some rounds later, where the evaluation alone does not see it.
SEARCH = {"rounds": 3, "playout": 200}

HEURISTIC = Heuristic(
    rules=RULES,
    weights=Weights,
    rate=rate,
    evaluate=evaluate,
    search=lambda setup: SEARCH,
    adjust=lambda setup: CROWDED if setup.players > 2 else {},
)
