"""The record of one game of some results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pangaia_sim.core.agents import agent
from pangaia_sim.core.errors import InputError, lookup, shown, whole
from pangaia_sim.lab.play.cast import cast_of
from pangaia_sim.lab.play.moves import has_moves
from pangaia_sim.lab.play.repeating import played_again
from pangaia_sim.lab.replay.record import GameRecord, RecordError

if TYPE_CHECKING:
    import pandas as pd

NEEDED = ("game_id", "deal", "seat", "agent", "score")


def record_from_results(
    results: pd.DataFrame, game_id: int, agents: Sequence[Any] = ()
) -> GameRecord:
    """Return one game of a run, from its stored moves or else by playing its agents again.

    Either way it must reach the recorded scores. For results of an earlier release, `agents`
    supplies those that are not built in, under the names that they have in the results.
    """
    rows = _rows(results, game_id)
    try:
        return _record(rows, agents)
    except InputError as error:
        raise RecordError(f"game {game_id}: {error}") from None


def _rows(results: pd.DataFrame, game_id: int) -> pd.DataFrame:
    if missing := [name for name in NEEDED if name not in results]:
        raise RecordError(f"the results have no column {missing[0]!r}, which a replay needs")
    rows = results[results["game_id"] == whole(game_id, "game_id", 0, 2**63 - 1)]
    if rows.empty:
        ids = results["game_id"]
        known = f"their ids run from {ids.min()} to {ids.max()}" if len(ids) else "they are empty"
        raise InputError(f"the results have no game {game_id}; {known}")
    return rows.sort_values("seat")


def _record(rows: pd.DataFrame, agents: Sequence[Any]) -> GameRecord:
    cast = cast_of(rows.attrs, rows["setup_id"].iloc[0] if "setup_id" in rows else 0)
    if rows["seat"].tolist() != list(range(cast.game.players)):
        raise InputError(
            f"it needs one row for each of its {cast.game.players} seats, "
            f"but the results have rows for the seats {shown(rows['seat'].tolist())}"
        )
    deal = whole(rows["deal"].iloc[0], "its deal", 0, 2**63 - 1)
    names = [str(name) for name in rows["agent"]]
    given = {lookup(one.name, names, "agent in this game:"): one for one in map(agent, agents)}
    if has_moves(rows)[0]:
        words = str(rows["moves"].iloc[0]).split()
        moves = [int(word) if word.isdecimal() and len(word) < 9 else word for word in words]
    else:
        try:
            moves = played_again(cast, rows, given)[0].tolist()
        except InputError as error:
            cause = str(error).partition("\n")[0]  # An agent's error goes on with the position.
            raise InputError(f"it has no moves, and cannot be played again: {cause}") from None
    try:
        return _checked(GameRecord(cast.game, deal, moves, names), rows)
    except InputError as error:
        raise InputError(f"{error}; the results are damaged") from None


def _checked(record: GameRecord, rows: pd.DataFrame) -> GameRecord:
    last = record.state
    if not last.over:
        raise InputError("its moves stop before its end")
    reached = {
        "score": last.scores().tolist(),
        "rounds": [last.round] * len(rows),
        "decisions": [len(record.moves)] * len(rows),
    }
    for column, values in reached.items():
        if column in rows and rows[column].tolist() != values:
            raise InputError(
                f"it was recorded with {column} {rows[column].tolist()}, "
                f"but its moves give {values}"
            )
    return record
