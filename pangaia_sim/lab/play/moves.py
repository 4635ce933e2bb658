"""The column `moves`: which games keep theirs, and how they are written.

A game that only its agents' present code or weights could play again always keeps its moves. So do
the first games of every run, from which a report takes what happened round by round. The rest have
an empty text, unless the run was asked to record them.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pangaia_sim.core.agents import Agent, PythonAgent
from pangaia_sim.core.errors import InputError
from pangaia_sim.lab.nets import is_net

FIRST_GAMES = 1000


def games_with_moves(
    agents: Iterable[Agent], options: Mapping[str, Mapping[str, Any]], per_deal: int
) -> int:
    """Return how many games, from number 0, keep their moves in a run of these agents."""
    for one in agents:
        if isinstance(one, PythonAgent) or is_net(one) or options[one.name].get("ms"):
            return sys.maxsize
    return -(-FIRST_GAMES // per_deal) * per_deal


def as_column(moves: Sequence[NDArray[Any]], games: int, players: int) -> Any:
    """Return a text for each seat of so many games, of which the first have these moves."""
    ends = np.cumsum([0, *map(len, moves), 0])  # The last list is the empty one of all the rest.
    actions = pa.array(np.concatenate([np.empty(0, np.int16), *moves])).cast(pa.large_string())
    texts = pc.binary_join(
        pa.LargeListArray.from_arrays(ends, actions), pa.scalar(" ", actions.type)
    )
    return texts.take(np.minimum(np.arange(games), len(moves)).repeat(players)).to_pandas().array


def actions_in(text: Any) -> NDArray[np.int32]:
    try:
        return np.array(str(text).split(), np.int32)
    except (ValueError, OverflowError):
        raise InputError("the results' moves are damaged") from None


def has_moves(rows: pd.DataFrame) -> NDArray[np.bool_]:
    """Whether each row holds its game's moves. A game without a decision has none to hold."""
    if "moves" not in rows:
        return np.zeros(len(rows), bool)
    found = rows["moves"].notna() & ((rows["moves"] != "") | (rows.get("decisions", 1) == 0))
    return found.to_numpy(bool)
