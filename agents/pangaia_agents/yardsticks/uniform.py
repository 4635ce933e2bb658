"""The `random` agent."""

from __future__ import annotations

from pangaia_sim.core.agents import CompiledAgent
from pangaia_sim.core.game import Game
from pangaia_sim.core.seats import Player


class RandomAgent(CompiledAgent):
    """Gives every legal action the same chance."""

    def prepare(self, game: Game) -> Player:
        return Player(game, choose=None)
