"""The search tree, and the searches that grow it.

`tree` holds the nodes and edges, and `budget` what every searching agent does in Python. `uct` is
one search; `mcts` is the other, with its kernels in `guided`.
"""

from pangaia_agents.search.budget import Analysis

__all__ = ["Analysis"]
