"""The `net` agent: a network trained by self-play, alone or with a search."""

from __future__ import annotations

import functools
import os
from typing import Any

from pangaia_agents.net.evaluator import Evaluator, evaluate, evaluator_of
from pangaia_agents.net.weights import Network, shipped_path
from pangaia_agents.search.evaluated import EvaluatedAgent
from pangaia_sim.core.compiled.jit import Entry
from pangaia_sim.core.contract import Rules
from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.files import PathLike
from pangaia_sim.core.game import Game


@functools.cache
def shipped(rules: Rules) -> Network:
    if not shipped_path(rules).is_file():
        raise InputError(
            f"no network is shipped for {rules.name}: train one with `pangaia train {rules.name} "
            "--from nothing`, and play it as net:path=FILE"
        )
    return Network.load(shipped_path(rules))


class NetAgent(EvaluatedAgent):
    """`path` is a file that training wrote, which is read at once; by default the shipped one.

    With a `checksum`, as results store one, it refuses to play with any other weights.
    """

    def __init__(
        self, path: PathLike | None = None, sims: int | None = None, ms: float | None = None,
        exploration: float | None = None, turns: int | None = None, checksum: str | None = None,
    ) -> None:  # fmt: skip
        super().__init__(sims, ms, exploration, turns)
        if not isinstance(path, str | os.PathLike | None):
            raise InputError(f"path must name a file, not {shown(path)}")
        self.path, self.checksum = path and os.fspath(path), checksum
        self.network = None if path is None else Network.load(path)

    @classmethod
    def of(cls, network: Network, name: str) -> NetAgent:
        """Return the agent of a network that is in memory."""
        made = cls()
        made.network, made.name = network, name
        return made

    def network_for(self, game: Game) -> Network:
        network = self.network or shipped(game.rules)
        source = self.path or ("the network" if self.network else "the shipped network")
        network.check_fits(game.rules, source)
        if self.checksum is not None and self.checksum != network.checksum:
            raise InputError(f"{source} has other weights than {shown(self.checksum)}")
        return network

    def options(self, game: Game) -> dict[str, Any]:
        path = {"path": self.path} if self.path else {}
        return super().options(game) | path | {"checksum": self.network_for(game).checksum}

    def evaluator(self, game: Game) -> tuple[Entry, Evaluator, Network]:
        network = self.network_for(game)
        return evaluate, evaluator_of(network, game), network
