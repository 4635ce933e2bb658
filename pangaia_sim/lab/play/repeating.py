"""Finding the moves of stored games that have none, by having their agents play them again."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pangaia_sim.core.agents import Agent
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.workers import checked_workers
from pangaia_sim.lab.play import arena
from pangaia_sim.lab.play.cast import Cast
from pangaia_sim.lab.play.referee import COUNTS


def played_again(
    cast: Cast, rows: pd.DataFrame, given: Mapping[str, Agent]
) -> list[NDArray[np.int16]]:
    """Return the moves of games of one training run, whose rows go by game and then by seat.

    `given` has agents of the user's own. Games that do not end as they did are refused.
    """
    players, (seated, names) = cast.game.players, rows["agent"].astype(str).factorize()
    if rows["seat"].tolist() != list(range(players)) * (len(rows) // players):
        raise InputError("each game needs one row for each of its seats")
    run = rows["training_run"].iloc[0] if "training_run" in rows else 0
    played = arena.play(
        cast.game, cast.agents(list(names), run, given), rows["deal"].to_numpy()[::players],
        seated.reshape(-1, players), workers=checked_workers(None), record=True,
    )  # fmt: skip
    for column in ("score", "rounds", "decisions"):
        now = played.counts[COUNTS.index(column)].ravel()
        if column in rows and (rows[column] != now).any():
            raise InputError(
                f"an agent has changed since, or does not repeat itself: the {column} "
                f"{rows[column].tolist()[:players]} became {now.tolist()[:players]}"
            )
    return played.moves or []
