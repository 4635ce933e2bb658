"""Finding the moves of stored games that have none, by having their agents play them again."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pangaia_sim.core.agents import Agent
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.workers import checked_workers
from pangaia_sim.lab.play import arena
from pangaia_sim.lab.play.cast import Cast, cast_of
from pangaia_sim.lab.play.moves import FIRST_GAMES, as_column, has_moves
from pangaia_sim.lab.play.referee import COUNTS
from pangaia_sim.lab.play.schema import COLUMNS

ALL_GAMES, LEAST_GAMES = 6000, 24  # To play again: in all line-ups together, and in each.
SEARCHED = 20  # Of the games of agents that search, one in so many is played again.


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


def with_moves(results: pd.DataFrame) -> pd.DataFrame:
    """Give results of an earlier release the moves of their first games, as today's have them.

    Line-ups that have any moves are left alone, and so are those that cannot be played again.
    """
    if not (isinstance(results, pd.DataFrame) and set(COLUMNS) <= set(results)):
        return results  # Whoever reads them says what is wrong.
    origin = results.attrs.get("pangaia")
    if not isinstance(origin, dict) or origin.get("format") != 1:
        return results
    rows = results.copy(deep=False)
    rows.attrs, rows.index = {}, pd.RangeIndex(len(rows))
    keys, known = rows.columns.intersection(["setup_id", "lineup", "training_run"]), has_moves(rows)
    lineups = rows.groupby(list(keys), observed=True).indices.values()
    lacking = [places for places in lineups if not known[places].any()]
    if not lacking:
        return results
    texts = np.where(known, rows.get("moves", ""), "").astype(object)
    games = int(np.clip(ALL_GAMES // len(lacking), LEAST_GAMES, FIRST_GAMES))
    for places in lacking:
        with contextlib.suppress(InputError):
            cast = cast_of(results.attrs, rows["setup_id"].iloc[places[0]])
            first = _first_deals(rows.iloc[places], games, cast.ran.get("agents") or {})
            moves = played_again(cast, first, {})
            texts[first.index] = as_column(moves, len(moves), cast.game.players)
    return results.assign(moves=texts)


def _first_deals(rows: pd.DataFrame, games: int, options: Mapping[str, Any]) -> pd.DataFrame:
    seated = (options.get(name) or {} for name in rows["agent"].unique())
    if any(one.get("sims") or one.get("ms") for one in seated):
        games = min(games, max(rows["game_id"].nunique() // SEARCHED, 1))
    rows = rows.sort_values(["game_id", "seat"])
    return rows[rows["deal"].isin(rows.drop_duplicates("game_id")["deal"].head(games))]
