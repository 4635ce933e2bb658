"""Results of format 1, as a report needs them. This is not in `legacy/`, since it plays games."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.topics import declared
from pangaia_sim.games.stand_ins import reported_rules
from pangaia_sim.lab.play.cast import cast_of
from pangaia_sim.lab.play.moves import FIRST_GAMES, as_column, has_moves
from pangaia_sim.lab.play.repeating import played_again
from pangaia_sim.lab.play.schema import COLUMNS

ALL_GAMES, LEAST_GAMES = 6000, 24  # To play again: in all line-ups together, and in each.
SEARCHED = 20  # Of the games of agents that search, one in so many is played again.


def upgraded(results: pd.DataFrame) -> pd.DataFrame:
    """Return any results as today's would be."""
    if not (isinstance(results, pd.DataFrame) and set(COLUMNS) <= set(results)):
        return results  # Whoever reads them says what is wrong.
    origin = results.attrs.get("pangaia")
    if not isinstance(origin, dict) or origin.get("format") != 1:
        return results
    results = _with_moves(results).copy(deep=False)
    with contextlib.suppress(KeyError, TypeError):
        results.attrs = results.attrs | {"pangaia": origin | {"setups": _marked_setups(origin)}}
    return results


def _marked_setups(origin: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A head start counted as a lead then, so the leads of a setup that has one say nothing."""
    key = declared(reported_rules(origin), "HEAD_START")
    return [
        entry | {"has_leads": not any(entry["setup"].get(key, ()))} for entry in origin["setups"]
    ]


def _with_moves(results: pd.DataFrame) -> pd.DataFrame:
    """Give each line-up that has no moves those of its first games, if they can be played again."""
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
