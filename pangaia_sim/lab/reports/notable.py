"""The games that are most worth watching."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from pangaia_sim.core.errors import InputError
from pangaia_sim.lab.play.moves import has_moves
from pangaia_sim.lab.replay import record_from_results
from pangaia_sim.lab.replay.shells import replay_command
from pangaia_sim.lab.reports.evidence import Evidence

FOLDER = "games"
# A kind of game, and the columns that pick it: True takes the least, False the most.
_CONTESTS = {
    "closest": {"margin": True, "lead_changes": False},
    "most one-sided": {"margin": False},
    "greatest comeback": {"deficit": False},
}
_SHARED = {
    "closest": {"win": True, "score": False},  # The best of the lost games.
    "most one-sided": {"win": False, "score": False},
    "worst": {"win": True, "score": True},
}


def record_path(kind: str) -> str:
    return f"{FOLDER}/{kind.replace(' ', '-')}.json"


def notable_games(evidence: Evidence) -> pd.DataFrame:
    """Return a row for each `kind` of notable game, among those that have their moves."""
    recorded = evidence.games["game"].isin(evidence.rows["game"][has_moves(evidence.rows)])
    among = evidence.games[recorded] if recorded.any() else evidence.games
    picks = {"longest": _first(among, {"rounds": False, "decisions": False})}
    shared = evidence.cells["cooperative"]
    for chosen, kinds in ((~shared, _CONTESTS), (shared, _SHARED)):
        if len(games := evidence.where(chosen, among)):
            picks = {kind: _first(games, order) for kind, order in kinds.items()} | picks
    frame = pd.concat(picks.values()).assign(kind=list(picks))
    scores = [
        evidence.rows.loc[(evidence.rows["game_id"] == game) & (evidence.rows["cell"] == cell)]
        .sort_values("seat")["score"]
        for game, cell in zip(frame["game_id"], frame["cell"], strict=True)
    ]  # fmt: skip
    frame["scores"] = [", ".join(map(str, score)) for score in scores]
    return frame[["cell", "kind", "game_id", "deal", "scores", "rounds"]].reset_index(drop=True)


def _first(games: pd.DataFrame, order: dict[str, bool]) -> pd.DataFrame:
    for column, least in (order | {"game_id": True}).items():
        games = games[games[column] == (games[column].min() if least else games[column].max())]
    return games.head(1)


def store_records(evidence: Evidence, games: pd.DataFrame, out: Path) -> Iterator[str]:
    """Save each game's record, and yield the command that replays it or the reason for none."""
    for game in games.itertuples():
        path = record_path(game.kind)
        rows = evidence.rows
        rows = rows[(rows["game_id"] == game.game_id) & (rows["cell"] == game.cell)]
        if not has_moves(rows).all():
            yield "No record: the results hold no moves, and their agents cannot repeat them"
            continue
        try:
            record = record_from_results(evidence.as_results(rows), game.game_id)
        except InputError as error:
            yield f"No record: {error}"
        else:
            record.save(out / path)
            yield replay_command(path, record.game.rules)
