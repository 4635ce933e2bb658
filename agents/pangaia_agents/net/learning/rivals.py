"""A Python agent in a seat that compiled code asks, for a network to train against."""

from __future__ import annotations

import ctypes
import threading
from typing import Any

import numpy as np

from pangaia_sim.core.agents import Agent, AgentError, CompiledAgent
from pangaia_sim.core.chance import MAX_SEED, word
from pangaia_sim.core.compiled.jit import entry
from pangaia_sim.core.compiled.memory import array_at, call_c
from pangaia_sim.core.game import Game
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.records import Record, field
from pangaia_sim.core.seats import Player
from pangaia_sim.core.state import State

_Ask = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * 3)


class Callback(Record):
    ask: int = field(np.int64)  # A C function (position, table, seed) that returns an action.


@entry
def choose(m: Callback, game: int, position: int, table: int, stream: int, previous: int) -> int:
    return call_c(m.ask, position, table, word(array_at(np.int64, stream, 1), 0) & MAX_SEED)


def _record_at(kind: Any, address: int) -> Any:
    return kind.copy_of(kind.struct.from_address(address))


class CalledBack(CompiledAgent):
    """No error can pass through a C function, so the first is kept as `failure`."""

    def __init__(self, inner: Agent) -> None:
        self.inner, self.lock = inner, threading.Lock()
        self.failure: AgentError | None = None

    def prepare(self, game: Game) -> Player:
        def ask(position: int, table: int, seed: int) -> int:
            records = _record_at(game.rules.position, position), _record_at(game.rules.table, table)
            with self.lock:
                return self._answer(State(game, *records), seed)

        function = _Ask(ask)
        memory = Callback(ask=ctypes.cast(function, ctypes.c_void_p).value)
        return Player(game, choose, memory, keep=function)

    def _answer(self, state: State, seed: int) -> int:
        try:
            if self.failure is None:
                return self.inner.act(state, seed)
        except BaseException as error:
            self.failure = AgentError(
                f"agent {self.inner.name!r} failed in {the_seat(state.player)}: "
                f"{type(error).__name__}: {error}\n{state.text(state.player)}"
            )
            self.failure.position, self.failure.__cause__ = state.to_dict(), error
        return state.legal_actions()[0]
