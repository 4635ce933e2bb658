"""An agent that plays one deal in many ways.

An agent's random stream is keyed by the deal, and some agents use none. So the same agents always
play a deal in the same way, which would make the deal seem to decide everything.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from pangaia_sim.core.agents import CompiledAgent
from pangaia_sim.core.chance import key_of, uniform, word
from pangaia_sim.core.compiled.jit import entry
from pangaia_sim.core.compiled.memory import array_at, at
from pangaia_sim.core.contract import Header
from pangaia_sim.core.engine import Calls, random_action
from pangaia_sim.core.game import Game
from pangaia_sim.core.records import Array, Record, address, field
from pangaia_sim.core.seats import Player, Seat, decide


class Memory(Record):
    seat: int = field(np.int64)  # The address of the inner agent's `Seat`.
    play: int = field(np.int64)
    rate: float = field(np.float64)
    stream: Array = field(np.int64, 1)  # Keyed anew for each decision.
    slipped: int = field(np.int64)  # Whether the inner agent was passed over last time.


@entry
def choose(m: Memory, game: Calls, position: int, table: int, stream: int, previous: int) -> int:
    m.stream[0] = key_of(word(array_at(np.int64, stream, 1), 0), m.play)
    previous = -1 if m.slipped else previous
    m.slipped = uniform(m.stream, 0) < m.rate
    if m.slipped:
        return random_action(game, at(Header, position), m.stream)
    return decide(game, at(Seat, m.seat), position, table, m.stream, previous)


class Slipping(CompiledAgent):
    """Plays as `inner`, but at random in a share `rate` of moves. Each `play` has its own luck."""

    def __init__(self, inner: CompiledAgent, rate: float, play: int) -> None:
        self.inner, self.rate, self.play = inner, rate, play
        self.name = f"play {play}"

    def options(self, game: Game) -> dict[str, Any]:
        return self.inner.options(game) | {"slips": self.rate, "play": self.play}

    def prepare(self, game: Game) -> Player:
        inner = self.inner.prepare(game)
        memory = Memory(seat=address(inner.seat), play=self.play, rate=self.rate)
        player = Player(game, choose, memory, keep=inner)
        player.halt, player.seat.pasts = inner.halt, inner.seat.pasts
        return player
