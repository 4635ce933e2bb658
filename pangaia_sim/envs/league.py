"""The opponents of an environment: one line-up, or a pool from which each game draws."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core import warming
from pangaia_sim.core.agents import Agent, CompiledAgent, agent
from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.game import Game
from pangaia_sim.core.misfits import misfits_in, warn_of_misfits
from pangaia_sim.core.records import as_bytes
from pangaia_sim.core.seats import Seat
from pangaia_sim.core.values import real

MAX_POOL = 1000
MAX_WEIGHT = 1e12
WEAKER = "Such opponents may play badly: train net on these rules with `pangaia train`."


def _weights(pool: Mapping[Any, Any]) -> list[float]:
    if not 0 < len(pool) <= MAX_POOL:
        raise InputError(f"a pool of opponents has from 1 to {MAX_POOL:,} agents, not {len(pool)}")
    weights = [real(w, f"the weight of {shown(spec)}", 0, MAX_WEIGHT) for spec, w in pool.items()]
    if not any(weights):
        raise InputError("some opponent of the pool needs a weight above 0")
    return weights


def _by_place(given: Any, games: Sequence[Game]) -> list[Any]:
    """Return an opponent for each seat after the learner's."""
    specs = list(given) if isinstance(given, list | tuple) else [given]
    for game in games:
        if len(specs) not in (1, game.players - 1):
            raise InputError(
                f"{len(specs)} opponents for {game.players} players: give one for each other seat, "
                "or a single one for all"
            )
    return [specs[place % len(specs)] for place in range(max(g.players for g in games) - 1)]


class League:
    """Numbers each agent that it is given, for good. `names` is by that number.

    `members` are the numbers that new games use: in a pool with the running total of their
    `shares`, and otherwise one for each seat after the learner's.
    """

    def __init__(self, games: Sequence[Game], workers: int = 1) -> None:
        self.games, self.workers = games, workers
        self.given: Any = None
        self.names: list[str] = []
        self.agents: dict[int, Agent] = {}  # Those that may still have to move.
        self._sources: dict[int, Any] = {}  # What tells each of them from any other.
        self.members, self.shares = np.zeros(0, np.int64), np.zeros(0)
        self._prepare()

    @property
    def is_pool(self) -> bool:
        return isinstance(self.given, Mapping)

    def change(self, given: Any, playing: Iterable[int] = ()) -> None:
        """Take other opponents. A pool keeps the numbers in `playing` until they have finished."""
        pooled = isinstance(given, Mapping)
        weights = _weights(given) if pooled else []
        specs = list(given) if pooled else [] if given is None else _by_place(given, self.games)
        keys = [spec if isinstance(spec, str) else id(spec) for spec in specs]
        made = {key: self._made(spec) for key, spec in dict(zip(keys, specs, strict=True)).items()}
        warn_of_misfits(misfits_in(self.games, [one for one, _ in made.values()]), WEAKER)
        warming.expect(self.games[0], (one.spec for one, _ in made.values()))
        numbers = {key: self._number(*pair) for key, pair in made.items()}
        kept = {*numbers.values(), *(playing if pooled else ())}
        for number in self.agents.keys() - kept:
            del self.agents[number], self._sources[number]
        self.given = dict(given) if pooled else given
        self.members = np.array([numbers[key] for key in keys], np.int64)
        self.shares = np.cumsum(weights, dtype=float) / (sum(weights) or 1)
        self._prepare()

    def _made(self, spec: Any) -> tuple[Agent, Any]:
        """The same name is another agent if a file that it reads has changed."""
        one = agent(spec)
        options = [one.options(game) for game in self.games]
        return one, (spec, options[0]) if isinstance(spec, str) else spec

    def _number(self, one: Agent, source: Any) -> int:
        def is_same(known: Any) -> bool:
            both_named = isinstance(known, tuple) and isinstance(source, tuple)
            return known == source if both_named else known is source

        number = next((n for n, known in self._sources.items() if is_same(known)), len(self.names))
        self.names[number : number + 1] = [one.name]
        self.agents[number], self._sources[number] = one, source
        return number

    def _prepare(self) -> None:
        """Fill `seats`, which is by worker, number and setup."""
        shape = self.workers, len(self.names), len(self.games)
        self.seats: NDArray[np.void] = np.zeros(shape, Seat.dtype)
        self._players, self.searches = [], False
        for worker, number, setup in product(range(shape[0]), self.agents, range(shape[2])):
            if isinstance(one := self.agents[number], CompiledAgent):
                self._players.append(player := one.prepare(self.games[setup]))
                seat = np.frombuffer(as_bytes(player.seat), Seat.dtype)[0]
                self.seats[worker, number, setup] = seat
                if player.visits is not None and not self.searches:
                    self.searches = one.options(self.games[setup]).get("sims") != 0

    def __getstate__(self) -> dict[str, Any]:
        kept = {name: v for name, v in vars(self).items() if name not in ("seats", "_players")}
        return kept | {name: kept[name].copy() for name in ("names", "agents", "_sources")}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self._prepare()
