"""The lab's two kinds of job. A job's key is a hash of all that its result depends on."""

from __future__ import annotations

import copy
import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pangaia_sim.core.agents import Agent
from pangaia_sim.core.digests import digest
from pangaia_sim.core.game import Game
from pangaia_sim.core.learning import Training, learner
from pangaia_sim.lab.nets import handicaps_of, restriction_of, unrestricted
from pangaia_sim.lab.play.simulation import Lineup
from pangaia_sim.lab.store.keys import AgentKeys, game_key

FORMAT = 4  # Of a study's folder. It is part of every key.
# The games that adapt to most changes. Not a time, so that a study is the same on any machine.
USUAL_GAMES = {"forests": 4_000, "gods": 8_000, "sprout": 12_000}
OTHER_GAMES = 20_000  # A game of one's own is learnt from nothing.


def usual_games(game: Game) -> int:
    return USUAL_GAMES.get(game.name, OTHER_GAMES)


def _seed_of(*parts: Any) -> int:
    return int(digest(list(parts)), 16) >> 1


@dataclass(frozen=True)
class Train:
    """Train the network of `start`, at its skill and under its restriction."""

    game: Game
    start: Agent
    games: int
    seed: int
    against: Agent | None = None  # A frozen `net`, in the place of self-play.
    after: Train | None = None  # The stage before, whose network replaces that of `start`.

    @classmethod
    def adapting(
        cls, game: Game, start: Agent, games: int | None = None, seed: int = 0, run: int = 1
    ) -> Train:
        """Return one of a study's training runs. `seed` is the study's; all its setups share it."""
        return cls(game, start, games or usual_games(game), _seed_of("training", seed, run))

    @property
    def first(self) -> Train:
        return self.after.first if self.after else self

    @property
    def all_games(self) -> int:
        return self.games + (self.after.all_games if self.after else 0)

    def as_long_again(self) -> Train:
        """Return the next stage, which doubles the games so far."""
        seed = _seed_of("further", self.seed)
        return replace(self, games=self.all_games, seed=seed, after=self)

    @functools.cached_property
    def key(self) -> str:
        """Agents that differ only in their search or their name share it."""
        network = self.after.key if self.after else self.start.options(self.game)["checksum"]
        start = network, handicaps_of(self.start)
        rival = self.against and AgentKeys().of(self.against, self.game)
        run = [start, rival, self.games, self.seed, learner().version()]
        return digest([FORMAT, game_key(self.game), *run])

    @property
    def training(self) -> Training:
        record = {"command": "a study with adapt", "job": self.key, "seed": self.seed}
        return Training(
            [self.game], unrestricted(self.start), self.seed, self.games, against=self.against,
            restriction=restriction_of(self.start), record=record,
        )  # fmt: skip


@dataclass(frozen=True)
class Play:
    """Play the first `games` games of a line-up. The agents that `nets` names are trained first."""

    lineup: Lineup
    seed: int
    games: int
    record: bool = False
    nets: Mapping[str, Train] = field(default_factory=dict)

    @property
    def adapting(self) -> list[tuple[Agent, Train]]:
        """The agents that are trained first, each with its training."""
        return [(one, self.nets[one.name]) for one in self.lineup.agents if one.name in self.nets]

    def key(self, agents: AgentKeys, adapted: Mapping[str, Any]) -> str:
        """`adapted` has, by name, the options that agents have after their training.

        The key leaves out `games`, since a longer job begins with the games of a shorter one.
        """
        lineup = self.lineup
        seated = {
            one.name: agents.of(one, lineup.game, adapted.get(one.name)) for one in lineup.agents
        }
        run = [lineup.label, seated, lineup.seating, self.seed, self.record]
        return digest([FORMAT, game_key(lineup.game), *run])

    def with_agents(self, agents: Mapping[str, Agent]) -> Play:
        """Return the job in which these take the seats of the agents of the same names."""
        lineup = copy.copy(self.lineup)
        lineup.agents = [agents.get(one.name, one) for one in lineup.agents]
        return Play(lineup, self.seed, self.games, self.record)
