"""The public path of the `uct` agent, which pickles hold too."""

from pangaia_agents.search.uct import UctAgent

__all__ = ["UctAgent"]
