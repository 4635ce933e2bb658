"""The games that are most worth watching."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.topics import declared
from pangaia_sim.core.wording import listing
from pangaia_sim.lab.play.moves import has_moves
from pangaia_sim.lab.replay import record_from_results
from pangaia_sim.lab.replay.shells import replay_command
from pangaia_sim.lab.reports.evidence import Evidence

FOLDER = "games"
MAX_PAGE_MOVES = 1500  # A longer game would take long to draw, and is told in words.
# A kind of game, and the columns that pick it: True takes the least, False the most.
_CONTESTS = {
    "closest": {"margin": True, "lead_changes": False},
    "most one-sided": {"margin": False},
    "greatest comeback": {"deficit": False},
}
_SHARED = {
    "closest": {"win": True, "progress": False},  # The lost game that came furthest.
    "most one-sided": {"win": False, "score": False},
    "worst": {"win": True, "progress": True},
}


def notable_games(evidence: Evidence) -> pd.DataFrame:
    """Return a row for each `kind` of notable game, among those that have their moves."""
    recorded = evidence.games["game"].isin(evidence.rows["game"][has_moves(evidence.rows)])
    among = evidence.games[recorded] if recorded.any() else evidence.games
    progress = evidence.rows.get(declared(evidence.rules, "PROGRESS"), evidence.rows["score"])
    among = among.assign(progress=among["game"].map(progress.groupby(evidence.rows["game"]).max()))
    picks = {"longest": _first(among, {"rounds": False, "decisions": False})}
    shared = evidence.cells["cooperative"]
    for chosen, kinds in ((~shared, _CONTESTS), (shared, _SHARED)):
        if len(games := evidence.where(chosen, among)):
            picks = {kind: _first(games, order) for kind, order in kinds.items()} | picks
    frame = pd.concat(picks.values()).assign(kind=list(picks))
    played = [_rows_of(evidence, game).sort_values("seat") for game in frame.itertuples()]
    frame["scores"] = [", ".join(map(str, rows["score"])) for rows in played]
    frame["result"] = list(map(_result, played, evidence.of(frame, "cooperative")))
    kept = ["cell", "kind", "game_id", "deal", "scores", "rounds", "result"]
    return frame[kept].reset_index(drop=True)


def _rows_of(evidence: Evidence, game: Any) -> pd.DataFrame:
    rows = evidence.rows
    return rows[(rows["game_id"] == game.game_id) & (rows["cell"] == game.cell)]


def _result(rows: pd.DataFrame, cooperative: bool) -> str:
    winners = [the_seat(seat) for seat in rows["seat"][rows["win"] > 0]]
    told = "lost" if not winners else "won" if cooperative else f"won by {listing(winners, 6)}"
    return f"{told}, cut off at the limit on its length" if rows["truncated"].any() else told


def _first(games: pd.DataFrame, order: dict[str, bool]) -> pd.DataFrame:
    for column, least in (order | {"game_id": True}).items():
        games = games[games[column] == (games[column].min() if least else games[column].max())]
    return games.head(1)


def store_records(evidence: Evidence, games: pd.DataFrame, out: Path) -> Iterator[tuple[str, str]]:
    """Save each game's record and page. Yield its replay command, or why it has none, and page."""
    for game in games.itertuples():
        stem, rows = f"{FOLDER}/{game.kind.replace(' ', '-')}", _rows_of(evidence, game)
        if not has_moves(rows).all():
            yield "No record: the results hold no moves, and their agents cannot repeat them", ""
            continue
        try:
            record = record_from_results(evidence.as_results(rows), game.game_id)
        except InputError as error:
            yield f"No record: {error}", ""
            continue
        record.save(out / f"{stem}.json")
        page = f"{stem}.html" if len(record.moves) <= MAX_PAGE_MOVES else f"{stem}.txt"
        record.save(out / page)
        yield replay_command(f"{stem}.json", record.game.rules), page
