"""`BatchSearch`: the search of `net` on many roots at once, guided by a Python function."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pangaia_agents.search import many_roots
from pangaia_agents.search.evaluated import EvaluatedAgent
from pangaia_sim.core.agents import draw_seed
from pangaia_sim.core.batch import Batch, seeds_by_row
from pangaia_sim.core.errors import InputError, shown, whole
from pangaia_sim.core.game import Game
from pangaia_sim.core.observations import checked_version, observer_of
from pangaia_sim.core.records import address
from pangaia_sim.core.seats import Player
from pangaia_sim.core.state import State
from pangaia_sim.core.values import real

Evaluate: TypeAlias = Callable[[NDArray[Any], NDArray[np.int8]], tuple[Any, Any]]
MAX_ROOTS = 4096
MAX_SIMS = 100_000
LEAST_PRIOR = 1e-9  # Against the largest of its row.
NOISE_CONCENTRATION = 10.0  # Dirichlet's alpha, times the number of legal actions.
BISECTIONS = 50


class Searched(NamedTuple):
    """What a search found, by root. The rows of finished games are zero, and their values NaN."""

    actions: NDArray[np.int64]  # Its choice.
    visits: NDArray[np.int64]  # By action.
    values: NDArray[np.float64]  # By action and seat: the mean share of the win, or NaN if untried.
    policy: NDArray[np.float64]  # By action: the priors, improved by what the search found.


class BatchSearch:
    """A tree search of many positions at once, guided by a network of your own.

    `evaluate(observations, masks)` returns priors by action, and each seat's chance to win.
    Seats are counted from the one to move, as in its observation. Priors need not add up to 1, and
    those of illegal actions are ignored. `noise` is the share of a root's priors that is replaced
    by Dirichlet noise. `version` is that of the observations: by default the `observation_version`
    of `evaluate` or of the object whose method it is, or else 0. One thread at a time may use it.
    """

    observation_version = 0  # For one that an earlier release pickled.

    def __init__(
        self, evaluate: Evaluate, sims: int = 64, exploration: float | None = None, turns: int = 0,
        noise: float = 0.0, version: int | None = None,
    ) -> None:  # fmt: skip
        if not callable(evaluate):
            raise InputError(f"evaluate must be a function, not {shown(evaluate)}")
        self.evaluate, self.noise = evaluate, real(noise, "noise", 0, 1)
        asked = getattr(getattr(evaluate, "__self__", evaluate), "observation_version", 0)
        self.observation_version = checked_version(asked if version is None else version)
        self._budget = EvaluatedAgent(whole(sims, "sims", 1, MAX_SIMS), None, exploration, turns)
        self._game: Game | None = None
        self._players: list[Player] = []

    def options(self, game: Game) -> dict[str, Any]:
        return self._budget.options(game) | {"noise": self.noise}

    def act(self, state: State, rng: Any = None) -> int:
        """Play as an agent, with one root."""
        return int(self(Batch([state]), draw_seed(rng)).actions[0])

    def __call__(self, states: Batch, seed: Any = None) -> Searched:
        """Search each row for its seat to move. `seed` is one for all, or one a row."""
        if not isinstance(states, Batch):
            raise InputError(f"the search takes a Batch of states, not {shown(states)}")
        game, n = states.game, whole(len(states), "the number of roots", 1, MAX_ROOTS)
        seeds = seeds_by_row(seed, n)
        roots, players = states.resample(None, seeds), self._players_for(game, n)
        observer = observer_of(game.rules, self.observation_version)
        arrays = {
            "searches": np.array([address(player.memory) for player in players]),
            "asking": np.empty(n, np.int64),
            "observations": observer.empty(n),
            "masks": np.empty((n, game.num_actions), np.int8),
            "priors": np.empty((n, game.num_actions), np.float32),
            "chances": np.empty((n, game.players), np.float32),
        }
        exchange = many_roots.Exchange(**{name: address(one) for name, one in arrays.items()})
        exchange.observe, exchange.size = observer.entry.address, observer.record.dtype.itemsize
        given = game.engine.calls, exchange, roots.rows
        asked, at_roots = many_roots.begin(*given, seeds), True
        while asked:
            observations, masks = arrays["observations"][:asked], arrays["masks"][:asked]
            priors, chances = self._asked(observations, masks, game.players)
            if at_roots and self.noise:
                noise = list(map(_dirichlet, masks, seeds[arrays["asking"][:asked]]))
                priors += self.noise * (noise - priors)
            arrays["priors"][:asked], arrays["chances"][:asked] = priors, chances
            asked, at_roots = many_roots.answer(*given, asked), False
        return self._found(roots, players)

    def _players_for(self, game: Game, n: int) -> list[Player]:
        if self._game != game:
            self._game, self._players = game, []
        while len(self._players) < n:
            self._players.append(self._budget.allocate_search(game, sure=np.inf, flatten=False))
        return self._players[:n]

    def _asked(
        self, observations: NDArray[Any], masks: NDArray[Any], seats: int
    ) -> tuple[Any, Any]:
        answer = self.evaluate(observations.copy(), masks.copy())
        if not (isinstance(answer, tuple | list) and len(answer) == 2):
            raise InputError(f"evaluate must return priors and chances, not {shown(answer)}")
        priors, chances = (np.asarray(part, np.float64) for part in answer)
        if (priors.shape, chances.shape) != (masks.shape, (len(masks), seats)):
            raise InputError(
                f"evaluate must return the shapes {masks.shape} and {(len(masks), seats)}, "
                f"not {priors.shape} and {chances.shape}"
            )
        priors = np.where(masks, priors, 0)
        if not (np.isfinite(priors).all() and priors.min() >= 0):
            raise InputError("evaluate returned a prior that is negative or not finite")
        if not (chances.min() >= 0 and chances.max() <= 1):
            raise InputError("evaluate returned a chance to win that is not from 0 to 1")
        top = priors.max(axis=1, keepdims=True)
        priors = priors / np.where(top > 0, top, 1) + LEAST_PRIOR * masks
        return priors / priors.sum(axis=1, keepdims=True), chances

    def _found(self, roots: Batch, players: list[Player]) -> Searched:
        live, masks, size = ~roots.over, roots.mask() != 0, roots.game.num_actions
        memories = [player.memory for player in players]
        visits = np.array([player.visits for player in players], np.int64) * masks
        totals = np.array([player.keep["totals"] for player in players])
        priors = np.array([np.frombuffer(m.priors, np.float32, size) for m in memories]) * masks
        gains = np.array([np.frombuffer(m.gains, np.float64, size) for m in memories]) * masks
        policy = np.zeros(masks.shape)
        policy[live] = improved(priors[live], gains[live], visits[live], self._budget.exploration)
        values = totals / np.where(visits, visits, np.nan)[..., None]
        return Searched(np.array([m.action for m in memories]) * live, visits, values, policy)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_game": None, "_players": []}


def _dirichlet(mask: NDArray[np.int8], seed: int) -> NDArray[np.float64]:
    legal, noise = np.flatnonzero(mask), np.zeros(len(mask))
    alphas = np.full(len(legal), NOISE_CONCENTRATION / len(legal))
    noise[legal] = np.random.default_rng(seed).dirichlet(alphas)
    return noise


def improved(
    priors: NDArray[Any], gains: NDArray[Any], visits: NDArray[Any], exploration: float
) -> NDArray[np.float64]:
    """The policy that PUCT's visits tend to (Grill and others, 2020), which few visits only sketch.

    It maximises its mean value, less a multiple of its divergence from the priors. Each action
    counts its root's mean gain as one more visit, so an untried one has that value.
    """
    legal, total = priors > 0, visits.sum(axis=1, keepdims=True)
    values = (gains + gains.sum(axis=1, keepdims=True) / total) / (1 + visits)
    values = np.where(legal, values, -np.inf)
    pull = max(exploration, 1e-6) * np.sqrt(total) / (total + legal.sum(axis=1, keepdims=True))
    gaps, weights = values.max(axis=1, keepdims=True) - values, pull * priors
    low, high = (weights - gaps).max(axis=1, keepdims=True), pull
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        too_much = (weights / (middle + gaps)).sum(axis=1, keepdims=True) > 1
        low, high = np.where(too_much, middle, low), np.where(too_much, high, middle)
    policy = weights / (high + gaps)
    return policy / policy.sum(axis=1, keepdims=True)
