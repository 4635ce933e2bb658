"""The heuristic of Forests of Pangaia."""

from pangaia_agents.heuristics import Heuristic
from pangaia_agents.heuristics.forests import evaluation, rating, weights
from pangaia_sim.games.forests import RULES

HEURISTIC = Heuristic(
    rules=RULES,
    weights=weights.Weights,
    rate=rating.rate,
    evaluate=evaluation.evaluate,
    adjust=lambda setup: weights.SOLO if setup.players == 1 else {},
)
