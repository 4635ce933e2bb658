"""The `net` agent: a network trained by self-play, alone or with a search."""

from __future__ import annotations

import os
from typing import Any

from pangaia_agents.net.evaluator import Evaluator, evaluate, evaluator_of
from pangaia_agents.net.releases import LATEST, release_behind, release_of, shipped, temperature_of
from pangaia_agents.net.weights import Network
from pangaia_agents.search.evaluated import EvaluatedAgent
from pangaia_sim.core.compiled.jit import Entry
from pangaia_sim.core.errors import InputError, shown, whole
from pangaia_sim.core.files import PathLike
from pangaia_sim.core.game import Game
from pangaia_sim.core.misfits import changes
from pangaia_sim.core.seats import Player

FULL_SKILL = 100


class NetAgent(EvaluatedAgent):
    """Plays the file at `path`, which is read at once, or else a shipped `release`, or the latest.

    With a `checksum`, as results store one, it plays with those weights or refuses. With a `skill`
    below 100 it sometimes misses the better move.
    """

    release: int | None = 1  # For one that was pickled before there was a choice.
    skill = FULL_SKILL

    def __init__(
        self, path: PathLike | None = None, sims: int | None = None, ms: float | None = None,
        exploration: float | None = None, turns: int | None = None, checksum: str | None = None,
        release: int | None = None, skill: int = FULL_SKILL,
    ) -> None:  # fmt: skip
        super().__init__(sims, ms, exploration, turns)
        if not isinstance(path, str | os.PathLike | None):
            raise InputError(f"path must name a file, not {shown(path)}")
        if path is not None and release is not None:
            raise InputError("give either a path or a release, not both")
        self.skill = whole(skill, "skill", 0, FULL_SKILL)
        if self.skill < FULL_SKILL and self.sims:
            raise InputError("a skill below 100 plays without a search: leave out sims and ms")
        self.path, self.checksum = path and os.fspath(path), checksum
        self.release = None if release is None else whole(release, "release", 1, LATEST)
        self.network = None if path is None else Network.load(path)

    @classmethod
    def of(cls, network: Network, name: str) -> NetAgent:
        """Return the agent of a network that is in memory."""
        made = cls()
        made.network, made.name = network, name
        return made

    def network_for(self, game: Game) -> Network:
        rules = game.rules
        source = self.path or ("the network" if self.network else "the shipped network")
        if self.network is None:
            network = shipped(rules, release_of(game, self.release, self.checksum))
        else:
            network = vars(self)["network"] = self.network.fitted(rules, source)  # Only once.
        if self.checksum is not None and self.checksum != network.checksum:
            raise InputError(f"{source} has other weights than {shown(self.checksum)}")
        return network

    def options(self, game: Game) -> dict[str, Any]:
        path = {"path": self.path} if self.path else {}
        skill = {"skill": self.skill} if self.skill < FULL_SKILL else {}
        return super().options(game) | skill | path | {"checksum": self.network_for(game).checksum}

    def temperature(self, game: Game) -> float:
        """A network of one's own keeps the scale of the one that it came from."""
        if self.skill == FULL_SKILL:
            return 0.0
        if self.network:
            release = release_behind(game.rules, self.network)
        else:
            release = release_of(game, self.release, self.checksum)
        return temperature_of(game.rules, release, self.skill)

    def prepare(self, game: Game) -> Player:
        player = super().prepare(game)
        player.memory.temperature = self.temperature(game)
        return player

    def misfit(self, game: Game) -> list[str]:
        return list(changes(game)) if self.network is None else self.network.misfit(game)

    def evaluator(self, game: Game) -> tuple[Entry, Evaluator, Network]:
        network = self.network_for(game)
        return evaluate, evaluator_of(network, game), network
