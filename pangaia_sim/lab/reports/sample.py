"""The first games of the cells in focus, played again to see what happened during them.

Results keep only how each game ended, which costs a study nothing and lets old ones be looked into.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pangaia_sim.core.contract import Log
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.game import Game
from pangaia_sim.core.records import address
from pangaia_sim.core.workers import checked_workers
from pangaia_sim.lab.play import arena
from pangaia_sim.lab.play.tracing import EVENT_COLUMNS, WIDTH, Trace, retrace
from pangaia_sim.lab.replay.from_results import cast_of
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.stats.claims import LEAST_DEALS
from pangaia_sim.lab.stats.rows import KEYS

MAX_GAMES = 2000  # In all cells together, as are the decisions.
MAX_DECISIONS = 1_000_000
SEARCHED = 20  # Of the games of agents that search, one in so many is played again.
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
        self.kinds = sum(1 << kind for kind in set(kinds))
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
        most = min(MAX_GAMES, MAX_DECISIONS / max(rows["decisions"].mean(), 1))
        most /= len(self.evidence.focus)
        options = self.evidence.setups[rows["setup_id"].iloc[0]].get("agents", {})
        recorded = "moves" in rows and rows["moves"].notna().all()
        searches = any(_searches(options.get(name)) for name in rows["agent"].unique())
        if searches and not recorded:
            most = min(most, rows["game"].nunique() / SEARCHED)
            if most < LEAST_DEALS:
                raise InputError(
                    "its agents search, which is slow; `record = true` keeps the moves"
                )
        deals = rows.groupby("deal").agg(first=("game_id", "min"), games=("game", "nunique"))
        games = deals.sort_values("first")["games"]
        rows = rows[rows["deal"].isin(games.index[games.cumsum() - games < most])]
        rows = rows.sort_values(["run", "game", "seat"])
        moves: list[Any] = []
        for _, part in rows.groupby("run"):
            game, agents = cast_of(self.evidence.as_results(part), with_agents=not recorded)
            moves += _stored_moves(game, part) if recorded else _played_again(game, agents, part)
        return self._traced(game, rows, moves)

    def _traced(self, game: Game, rows: pd.DataFrame, moves: list[Any]) -> Course:
        games = rows.iloc[:: game.players]
        last = int(np.clip(games["rounds"].max(), 1, np.iinfo(np.int16).max))
        usual = min(int(games["rounds"].quantile(0.98)), last)
        rounds = np.linspace(1, max(usual - 1, 1), MAX_ROUNDS - 1).round().astype(int)
        rounds = np.unique([*rounds, last])
        fields = ["score", *game.rules.columns.fields]
        wanted = [fields.index(name) for name in ("score", *self.columns)]
        standings = np.zeros((last + 1, game.players, len(fields)), np.int32)
        state, log, events = game.blank(), Log(), np.empty((0, WIDTH), np.int32)
        trace = Trace(
            packed=address(game.table), position=address(state.position), log=address(log),
            table=address(state.table), players=game.players, kinds=self.kinds,
            standings=address(standings), rounds=last + 1, running=bool(self.columns),
        )  # fmt: skip
        noted, counts = [], []
        scores = rows["score"].to_numpy().reshape(len(games), -1)
        for deal, played, score in zip(games["deal"].tolist(), moves, scores, strict=True):
            played = np.array(played, np.int32)
            arguments = (game.engine.calls, trace, deal, address(played), len(played))
            whole = retrace(*arguments)
            if trace.events_met > len(events):
                events = np.empty((2 * trace.events_met, WIDTH), np.int32)
                trace.events, trace.events_room = address(events), len(events)
                retrace(*arguments)
            if not whole or (standings[last, :, 0] != score).any():
                raise InputError("its games do not come out as they were recorded")
            noted.append(events[: trace.events_met].copy())
            counts.append(standings[rounds][:, :, wanted])
        sizes = [len(some) for some in noted]
        keys = {name: games[name].to_numpy().repeat(sizes) for name in KEYS}
        frame = pd.DataFrame(np.concatenate(noted), columns=EVENT_COLUMNS).assign(**keys)
        return Course(rows, frame, rounds, np.stack(counts))

    def notes(self) -> Iterator[str]:
        """Say what the sample is, and what it lacks."""
        if self.courses:
            games = self.rows["game"].nunique()
            yield f"Rounds, firsts and cards are counted in {games:,} games that were played again."
        if self.lacks:
            cell, why = next(iter(self.lacks.items()))
            others = f" and {len(self.lacks) - 1} more" * (len(self.lacks) > 1)
            name = self.evidence.cells["name"][cell]
            yield f"The games of {name}{others} could not be played again: {why}."


def _joined(frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
    listed = list(frames)
    return pd.concat(listed, ignore_index=True) if listed else pd.DataFrame({"cell": []}, dtype=int)


def _searches(options: Any) -> bool:
    return isinstance(options, dict) and bool(options.get("sims") or options.get("ms"))


def _stored_moves(game: Game, rows: pd.DataFrame) -> list[Any]:
    try:
        return [
            np.array(str(text).split(), np.int32) for text in rows["moves"].iloc[:: game.players]
        ]
    except (ValueError, OverflowError):
        raise InputError("its moves are damaged") from None


def _played_again(game: Game, agents: dict[str, Any], rows: pd.DataFrame) -> list[Any]:
    seatings = pd.Index(agents).get_indexer(rows["agent"].astype(str)).reshape(-1, game.players)
    deals = rows["deal"].to_numpy()[:: game.players]
    how: Any = {"workers": checked_workers(None), "record": True}
    return arena.play(game, list(agents.values()), deals, seatings, **how).moves or []
