"""How games that are stepped together ask a Python agent for all its pending decisions."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.agents import AgentError, Context, PythonAgent
from pangaia_sim.core.batch import Batch
from pangaia_sim.core.chance import MAX_SEED, key_of
from pangaia_sim.core.compiled.jit import entry
from pangaia_sim.core.compiled.memory import array_at
from pangaia_sim.core.labels import the_seat


@entry
def fill_keys(streams: int, counts: int, n: int, out: int) -> int:
    keys = array_at(np.int64, out, n)
    for i in range(n):
        keys[i] = key_of(array_at(np.int64, streams, n)[i], array_at(np.int64, counts, n)[i])
        keys[i] &= MAX_SEED
    return 0


class Asker:
    """Asks about rows of a batch. It keeps a generator for each seat of each game."""

    # By row and seat: its stream in the game that it was last asked about, and how often in that.
    _asked: NDArray[np.int64] | None = None

    def __init__(self) -> None:
        self._generators: dict[tuple[int, int], tuple[int, np.random.Generator]] = {}

    def ask(
        self, agent: PythonAgent, batch: Batch, rows: NDArray[np.intp], deals: NDArray[np.int64],
        streams: NDArray[np.int64],
    ) -> Any:  # fmt: skip
        """Return a legal action for each of `rows`. `streams` is by row and seat."""
        row, answers = int(rows[0]), []
        try:
            if agent.batched:
                waiting = batch[rows]
                context = self._context(rows, waiting, streams) if agent.takes_context else None
                observations = waiting.observe(version=agent.version)
                chosen = agent.act_batch(observations, waiting.mask(), context)
                if _all_legal(waiting, chosen):
                    return chosen
            for index, row in enumerate(rows.tolist()):
                state = batch[row]
                if agent.batched:
                    action = chosen.item(index)
                else:
                    action = agent.act(state, self._generator(row, state.player, streams))
                answers.append(state.checked(action))
            return answers
        except Exception as error:
            state = batch[row]
            failure = AgentError(
                f"agent {agent.name!r} failed in {the_seat(state.player)} of deal {deals[row]}: "
                f"{type(error).__name__}: {error}\n{state.text(state.player)}"
            )
            failure.position = state.to_dict()
            raise failure from error

    def forget(self, rows: NDArray[np.intp]) -> None:
        """Drop the generators of rows that may be about to play the same deal again."""
        gone = set(rows.tolist())
        self._generators = {at: kept for at, kept in self._generators.items() if at[0] not in gone}
        if self._asked is not None:
            self._asked[:, rows] = 0

    def _context(self, rows: NDArray[np.intp], waiting: Batch, streams: NDArray[Any]) -> Context:
        if self._asked is None:
            self._asked = np.zeros((2, *streams.shape), np.int64)
        seats, keys = waiting.player, np.empty(len(rows), np.int64)
        own, (last, counts) = streams[rows, seats], self._asked[:, rows, seats]
        counts = np.where(last == own, counts, 0)
        self._asked[:, rows, seats] = own, counts + 1
        fill_keys(own, counts, len(rows), keys)
        return Context(rows.astype(np.int64), seats, counts == 0, keys)

    def _generator(self, row: int, seat: int, streams: NDArray[np.int64]) -> np.random.Generator:
        key = int(streams[row, seat]) & MAX_SEED
        if self._generators.get((row, seat), (None,))[0] != key:  # The row has a new game.
            self._generators[row, seat] = key, np.random.default_rng(key)
        return self._generators[row, seat][1]


def _all_legal(batch: Batch, actions: NDArray[Any]) -> bool:
    try:
        batch.checked(actions)
    except ValueError:
        return False
    return True
