"""What all searches share.

`tree` holds the nodes and edges, and `budget` what every searching agent does in Python. `puct`
searches with any evaluator: that of `net`, or in `batched` a user's own network.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Analysis(NamedTuple):
    """What one search found."""

    action: int  # Its choice.
    visits: NDArray[np.int64]  # By action.
    values: NDArray[np.float64]  # By action and seat: the mean share of the win, or NaN if untried.
    simulations: int
    decisions: int  # Played in all the simulations together.
