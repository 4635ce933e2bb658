"""The heuristic of Forests of Pangaia."""

from pathlib import Path

from pangaia_agents.heuristics import Heuristic
from pangaia_agents.heuristics.forests import evaluation, rating, weights
from pangaia_sim.games.forests import RULES

SEARCH = {"exploration": 5, "temperature": 5, "turns": 2, "playout": 28, "grow": 0}
SOLO_SEARCH = SEARCH | {"temperature": 3, "turns": 3, "playout": 100, "grow": 8}

HEURISTIC = Heuristic(
    rules=RULES,
    weights=weights.Weights,
    rate=rating.rate,
    evaluate=evaluation.evaluate,
    search=lambda setup: SOLO_SEARCH if setup.players == 1 else SEARCH,
    values=Path(__file__).with_name("weights.toml"),
    search_only=("value_*",),
)
