"""Who sits where in the games of a run.

It matters who moves after whom, as well as who has which seat. Rotating one order of the agents
evens out only the seats, so a fair run plays the other orders too.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pangaia_sim.core.batch import deals_of

BALANCED = "balanced"
CYCLIC = "cyclic"  # Rotations of the list alone: the scheme of stored work that names none.
SCHEMES = (BALANCED, CYCLIC)
MAX_PER_DEAL = 24  # Every seating of four agents. More would leave a run too few deals to count.
SAMPLE_ROWS = 1000  # Of a line-up, to see how it was seated.
BIAS = (
    "These results are biased: their agents were only rotated through the seats, so each always "
    "moved after the same one, and the win rates depend on the order in which they were listed. "
    "Play the games again for rates that do not."
)


class BiasedSeatingWarning(UserWarning):
    """Figures were taken from results for which `has_biased_seatings` holds."""


def rotations(order: Sequence[Any]) -> list[tuple[Any, ...]]:
    return [(*order[-shift:], *order[:-shift]) for shift in range(len(order))]


class Seatings:
    """The seatings of a line-up, in blocks. A deal is played once in each seating of one block.

    Up to `MAX_PER_DEAL` seatings are a single block. Of more, each order round the table is a block
    of its rotations, and the deals take the blocks in turn, shuffled by the seed.
    """

    def __init__(self, seated: Sequence[int], names: Sequence[str], scheme: str) -> None:
        """`seated` has an index into `names` for each seat."""
        if scheme == CYCLIC or len(seated) <= 2:
            blocks = [list(dict.fromkeys(rotations(seated)))]
        else:
            first, *rest = sorted(seated, key=lambda agent: (seated.count(agent), names[agent]))
            blocks = [list(dict.fromkeys(itertools.permutations([first, *rest])))]
            if len(blocks[0]) > MAX_PER_DEAL:
                orders = dict.fromkeys(itertools.permutations(rest))
                blocks = [rotations([first, *order]) for order in orders]
        self.blocks = np.array(blocks, np.int16)  # By block, game of the deal and seat.

    def __len__(self) -> int:
        """The games of one deal."""
        return self.blocks.shape[1]

    def of_games(self, seed: int, first: int, games: int) -> NDArray[np.int16]:
        """The agent in each seat of `games` games of a run, from number `first`."""
        # Deals are random numbers that no release of NumPy can change under a stored study.
        shuffled = np.argsort(deals_of(seed, 0, len(self.blocks)), kind="stable")
        deal, game = np.divmod(np.arange(first, first + games), len(self))
        return self.blocks[shuffled[deal % len(shuffled)], game]


def has_biased_seatings(results: pd.DataFrame) -> bool:
    """Whether some line-up played only the rotations of one order, though it has other orders."""
    origin = results.attrs.get("pangaia")
    if isinstance(origin, dict) and origin.get("seating") == BALANCED:
        return False
    columns = ["setup_id", "lineup", "players", "game_id", "seat", "agent"]
    if not set(columns) <= set(results.columns):
        return False
    rows = results.loc[results["players"] > 2, columns]
    for (*_, players), lineup in rows.groupby(columns[:3], observed=True):
        sample = lineup.nsmallest(SAMPLE_ROWS, "game_id").drop_duplicates(["game_id", "seat"])
        seats = sample.pivot(index="game_id", columns="seat", values="agent").dropna()
        played = set(seats.itertuples(index=False, name=None))
        order = next(iter(played), ())
        cyclic = len(order) == players and played == set(rotations(order))
        if cyclic and played != set(itertools.permutations(order)):
            return True
    return False
