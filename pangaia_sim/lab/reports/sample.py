"""What happened during the first games of the cells in focus, read from their stored moves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.game import Game
from pangaia_sim.lab.play.cast import cast_of
from pangaia_sim.lab.play.moves import actions_in, has_moves
from pangaia_sim.lab.play.tracing import EVENT_COLUMNS, Tracer
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.stats.rows import KEYS

MAX_GAMES = 2000  # In all cells together, as are the decisions.
MAX_DECISIONS = 1_000_000
MAX_ROUNDS = 30  # That are looked at; of a longer game, they are spread evenly.


@dataclass
class Course:
    """One cell's sample. `counts` is by game, one of `rounds`, seat, and count."""

    rows: pd.DataFrame  # Sorted by game and seat.
    events: pd.DataFrame  # `EVENT_COLUMNS` and `KEYS`, each game's in their order.
    rounds: NDArray[np.int64]
    counts: NDArray[np.int32]  # The visible score, and then the columns that were asked for.


class Sample:
    """`courses` holds a `Course` by cell, and `lacks` says why any cell in focus has none.

    Only events of some `kinds` are kept. The game's `columns` are read after every round.
    """

    def __init__(self, evidence: Evidence, kinds: Iterable[int], columns: Sequence[str]) -> None:
        self.evidence, self.columns = evidence, columns
        self.kinds = set(kinds)
        self.courses: dict[int, Course] = {}
        self.lacks: dict[int, str] = {}
        for cell in evidence.focus:
            if self.kinds or not evidence.cells["cooperative"][cell]:
                try:
                    self.courses[cell] = self._course(evidence.rows[evidence.rows["cell"] == cell])
                except InputError as error:
                    self.lacks[cell] = str(error)
        self.rows = _joined(course.rows for course in self.courses.values())
        self.events = _joined(course.events for course in self.courses.values())

    def _course(self, rows: pd.DataFrame) -> Course:
        rows = rows[has_moves(rows) & ~rows["stalled"]]
        if rows.empty:
            raise InputError("the results hold no moves, and their agents cannot repeat them")
        most = min(MAX_GAMES, MAX_DECISIONS / max(rows["decisions"].mean(), 1))
        most /= len(self.evidence.focus)
        deals = rows.groupby("deal").agg(first=("game_id", "min"), games=("game", "nunique"))
        games = deals.sort_values("first")["games"]
        rows = rows[rows["deal"].isin(games.index[games.cumsum() - games < most])]
        own = self.evidence.as_results(rows.head(1))
        game = cast_of(own.attrs, own["setup_id"].iloc[0]).game
        if len(rows) != rows["game"].nunique() * game.players:
            raise InputError("some seats of a game have its moves, and others do not")
        return self._traced(game, rows.sort_values(["run", "game", "seat"]))

    def _traced(self, game: Game, rows: pd.DataFrame) -> Course:
        games = rows.iloc[:: game.players]
        last = int(np.clip(games["rounds"].max(), 1, np.iinfo(np.int16).max))
        usual = min(int(games["rounds"].quantile(0.98)), last)
        rounds = np.linspace(1, max(usual - 1, 1), MAX_ROUNDS - 1).round().astype(int)
        rounds = np.unique([*rounds, last])
        fields = ["score", *game.rules.columns.fields]
        wanted = [fields.index(name) for name in ("score", *self.columns)]
        tracer = Tracer(game, kinds=self.kinds, rounds=last, columns=bool(self.columns))
        noted, counts = [], []
        scores = rows["score"].to_numpy().reshape(len(games), -1)
        for deal, text, score in zip(games["deal"].tolist(), games["moves"], scores, strict=True):
            traced = tracer.follow(deal, actions_in(text))
            if not traced.whole or (traced.standings[last, :, 0] != score).any():
                raise InputError("the moves do not lead to the scores that were recorded")
            noted.append(traced.events.copy())
            counts.append(traced.standings[rounds][:, :, wanted])
        sizes = [len(some) for some in noted]
        keys = {name: games[name].to_numpy().repeat(sizes) for name in KEYS}
        frame = pd.DataFrame(np.concatenate(noted), columns=EVENT_COLUMNS).assign(**keys)
        return Course(rows, frame, rounds, np.stack(counts))

    def notes(self) -> Iterator[str]:
        """Say what the sample is, and what it lacks."""
        if self.courses:
            games = self.rows["game"].nunique()
            yield f"Rounds, firsts and cards are counted in {games:,} games, from their moves."
        if self.lacks:
            why = next(iter(self.lacks.values()))
            names = "; ".join(self.evidence.cells["name"][list(self.lacks)])
            yield f"They could not be counted for {names}: {why}."


def _joined(frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
    listed = list(frames)
    return pd.concat(listed, ignore_index=True) if listed else pd.DataFrame({"cell": []}, dtype=int)
