"""How games that are stepped together ask a Python agent for all its pending decisions."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.agents import AgentError, PythonAgent
from pangaia_sim.core.batch import Batch
from pangaia_sim.core.chance import MAX_SEED


class Asker:
    """Asks about rows of a batch. It keeps a generator for each seat of each game."""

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
                chosen = agent.act_batch(waiting.observe(), waiting.mask())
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
                f"agent {agent.name!r} failed in seat {state.player} of deal {deals[row]}: "
                f"{type(error).__name__}: {error}\n{state.text(state.player)}"
            )
            failure.position = state.to_dict()
            raise failure from error

    def forget(self, rows: NDArray[np.intp]) -> None:
        """Drop the generators of rows that may be about to play the same deal again."""
        gone = set(rows.tolist())
        self._generators = {at: kept for at, kept in self._generators.items() if at[0] not in gone}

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
