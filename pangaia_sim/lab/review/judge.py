"""`Judge`: a network's view of positions, found by playing them on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.agents import Agent, agent, draw_seed
from pangaia_sim.core.batch import Batch
from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.game import Game
from pangaia_sim.core.records import address
from pangaia_sim.core.state import State
from pangaia_sim.lab.review.playouts import ANY_SEAT, Forecast, Playout, play_rows

JUDGE = "net"
# How far a line is followed, in rounds, for one player, two and so on. Further on, the noise of
# play would outgrow the errors of the network.
HORIZONS = (5, 5, 4, 3, 3, 3)
MISJUDGES = "It may misjudge them: train it with `pangaia train`, and judge by net:path=FILE."


class Worlds(NamedTuple):
    """Positions to play on from, and the seed of the choices in them."""

    batch: Batch
    seed: int
    seat: int  # Whose knowledge they share, or ANY_SEAT if they differ only in the draws to come.


class Outlook(NamedTuple):
    """Where playouts led, by world and seat."""

    wins: NDArray[np.float64]
    values: NDArray[np.float64]  # With a part for the lead, so it orders settled games too.


def has_network(one: Agent) -> bool:
    return hasattr(one, "evaluator")


class Judge:
    """For one game and one thread. `spec` is an agent with a network, such as `net:path=FILE`."""

    def __init__(self, game: Game, spec: Any = JUDGE) -> None:
        self.game, self.agent = game, agent(spec)
        net: Any = self.agent
        if not has_network(net):
            raise InputError(
                f"the judge must be a network, such as net or net:path=FILE, not {shown(net.name)}"
            )
        self.assess, self.horizon = net.assess, HORIZONS[game.players - 1]
        evaluate, evaluator, weights = net.evaluator(game)
        world = game.rules.position()
        self._kept = evaluator, weights, world
        self._playout = Playout(
            evaluate=evaluate.address, evaluator=address(evaluator), world=address(world)
        )

    def play(self, worlds: Worlds, plan: Sequence[int], rounds: int) -> Outlook:
        """Play a plan in each world, and let the network play on for some rounds.

        The outlook is the mean of its views in the later half of those. A seat's worlds are viewed
        only in its own turns, since no other seat knows its secrets.
        """
        p, players, actions = self._playout, self.game.players, np.array(plan, np.int64)
        p.plan, p.planned, p.seat, p.seed = address(actions), len(plan), worlds.seat, worlds.seed
        p.turns = rounds * (players if worlds.seat == ANY_SEAT else 1)
        forecasts = np.empty((len(worlds.batch), p.turns), Forecast.dtype)
        play_rows(p, self.game.engine.calls, worlds.batch.rows, forecasts)
        late = forecasts[:, (p.turns - 1) // 2 :]
        return Outlook(*(late[name][..., :players].mean(1, float) for name in Outlook._fields))


def _copies(state: State, n: int) -> Batch:
    return Batch([state])[np.zeros(n, int)]


def known_worlds(state: State, n: int, rng: np.random.Generator) -> Worlds:
    """Worlds that the seat to move cannot tell from a position."""
    return Worlds(_copies(state, n).resample(seed=draw_seed(rng)), draw_seed(rng), state.player)


def futures(state: State, n: int, rng: np.random.Generator) -> Worlds:
    """A position with all its secrets, and other draws to come in each world."""
    batch = _copies(state, n)
    streams = batch.positions.view(state.game.rules.position.dtype)["chance"]
    streams[...] = rng.integers(-(2**63), 2**63, streams.shape)
    return Worlds(batch, draw_seed(rng), ANY_SEAT)
