"""The public path of the `mcts` agent, which pickles hold too."""

from pangaia_agents.search.mcts import MctsAgent

__all__ = ["MctsAgent"]
