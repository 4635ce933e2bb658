"""`Learner`: a network, its optimiser, and the threads that play for it."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pangaia_agents.net.evaluator import evaluate, evaluator_of
from pangaia_agents.net.learning import adam
from pangaia_agents.net.learning.optimiser import Optimiser
from pangaia_agents.net.learning.self_play import TAPE, Decision, Practice, Variant, practise
from pangaia_agents.net.weights import Network
from pangaia_sim.core.agents import CompiledAgent
from pangaia_sim.core.features import features_of
from pangaia_sim.core.game import Game
from pangaia_sim.core.records import address
from pangaia_sim.core.restrictions import Limits, Restriction
from pangaia_sim.core.seats import Player


@dataclass(frozen=True)
class Method:
    """The learner's settings. `Practice` describes those of the gradient."""

    batches: tuple[int, int] = (16, 256)  # The least and the most games to a step.
    rate: tuple[float, float] = (2.5e-3, 0.0)  # At the start and at the end, as is `entropy`.
    haste: float = 1.0  # A factor on it for the inputs of house rules, which begin at zero.
    decay: float = 0.03  # Of the weights, times the rate.
    warm_up: int = 50  # Steps.
    epsilon: float = 1e-2  # Adam's, on a batch's summed gradient. It slows rare inputs' rows.
    value_trace: tuple[float, float] = (0.92, 0.6)
    policy_trace: tuple[float, float] = (0.9, 0.4)
    policy_weight: float = 2.0
    entropy: tuple[float, float] = (0.007, 0.001)
    uniform_pull: float = 1e-4
    stall_charge: float = 0.05
    least_sampled: float = 0.15
    surprise: float = 0.05
    draws: int = 8  # Over which a gamble's luck is measured.

    def batch(self, games: int) -> int:
        """A short training needs many steps more than it needs exact ones."""
        return min(max(math.isqrt(games) // 3, self.batches[0]), self.batches[1])


FROM_NOTHING = Method()
ADAPTING = Method(rate=(1e-3, 0.0), haste=25, warm_up=10)
# For a contest whose `Features` are far-sighted. Longer traces give larger advantages, which a
# larger entropy bonus balances.
_FAR: Any = {"value_trace": (0.95, 0.7), "policy_trace": (0.985, 0.85)}
FAR_FROM_NOTHING = replace(FROM_NOTHING, **_FAR, entropy=(0.025, 0.002))
FAR_ADAPTING = replace(ADAPTING, **_FAR, rate=(1.2e-3, 0.0), entropy=(0.015, 0.002))


def _between(ends: tuple[float, float], progress: float) -> float:
    return ends[0] + (ends[1] - ends[0]) * progress


@dataclass(frozen=True)
class Arena:
    """What the network plays: games drawn evenly from `games`, which share their rules.

    In `rival_share` of those that are no party's, it takes one seat and `rival` the others.
    Otherwise it takes them all.
    """

    games: Sequence[Game]
    rival: CompiledAgent | None = None
    rival_share: float = 1.0
    restriction: Restriction | None = None  # Of the network's seats.
    temperature: float = 0.0  # Of its skill.


class _Worker:
    """One thread's memory."""

    def __init__(self, arena: Arena, network: Network, method: Method, seed: int) -> None:
        games, rules = arena.games, arena.games[0].rules
        self.rivals: list[Player] = []
        self.limits: list[Limits] = []
        self.variants = np.zeros(len(games), Variant.dtype)
        for index, game in enumerate(games):
            seat = held = 0
            if arena.rival and not game.cooperative:
                self.rivals.append(arena.rival.prepare(game))
                seat = address(self.rivals[-1].seat)
            if arena.restriction:
                self.limits.append(arena.restriction.fill(Limits(), game))
                held = address(self.limits[-1])
            self.variants[index] = address(game.table), game.players, game.cooperative, seat, held
        self.tape = np.empty(TAPE, Decision.dtype)
        self.positions, self.table = [rules.position() for _ in range(3)], rules.table()
        self.evaluator = evaluator_of(network, games[0])
        position, before, other = map(address, self.positions)
        self.practice = Practice(
            evaluator=address(self.evaluator), variants=address(self.variants),
            variant_count=len(games), tape=address(self.tape), table=address(self.table),
            position=position, before=before, other=other, evaluate=evaluate.address,
            seed=seed, rival_share=arena.rival_share,
            temperature=arena.temperature, draws=method.draws, value_trace=method.value_trace,
            policy_trace=method.policy_trace, policy_weight=method.policy_weight,
            uniform_pull=method.uniform_pull, least_sampled=method.least_sampled,
            surprise=method.surprise,
            stall_charge=method.stall_charge * features_of(rules).can_stall,
        )  # fmt: skip
        for action in features_of(rules).gambles:
            self.practice.gambles[action] = 1


class Learner:
    """Improves `network` in place."""

    def __init__(
        self, arena: Arena, network: Network, method: Method, seed: int, workers: int
    ) -> None:
        game = arena.games[0]
        self.network, self.method = network, method
        self.played = self.steps = 0
        threads = min(workers, method.batches[1])
        self.optimiser = Optimiser(network, features_of(game.rules).groups, method.haste, threads)
        self.crew = [_Worker(arena, network, method, seed) for _ in range(threads)]
        self.calls = game.engine.calls
        _ = practise.raw, adam.ascend.raw  # Compile here, where Ctrl-C is heard.

    def step(self, pool: ThreadPoolExecutor, games: int, progress: float) -> None:
        """Play a batch, and learn from it. `progress` runs from 0 to 1 over the training."""
        method, optimiser = self.method, self.optimiser
        for worker, uses in zip(self.crew, optimiser.uses, strict=True):
            worker.practice.entropy = _between(method.entropy, progress)
            worker.practice.uses = address(uses)

        def play(worker: int, game: int) -> None:
            practice, gradient = self.crew[worker].practice, optimiser.gradients[worker]
            practise(self.calls, practice, gradient, self.played + game)

        share = functools.partial(self._share, pool)
        share(play, games)
        self.played, self.steps = self.played + games, self.steps + 1
        rate = _between(method.rate, progress) * min(self.steps / method.warm_up, 1)
        optimiser.step(self.steps, rate, method.epsilon, method.decay, share)

    def _share(self, pool: ThreadPoolExecutor, run: Callable[[int, int], Any], tasks: int) -> None:
        """Have each worker run one task after another, until all are done."""
        claims = itertools.count()

        def work(worker: int) -> None:
            while (task := next(claims)) < tasks:
                run(worker, task)

        running: Any = {pool.submit(work, worker) for worker in range(len(self.crew))}
        try:
            while running:
                ended, running = wait(running, timeout=0.1, return_when=FIRST_EXCEPTION)
                for future in ended:
                    future.result()
        except BaseException:
            for worker in self.crew:
                worker.practice.stop = 1
                for rival in worker.rivals:
                    rival.halt[0] = 1
            raise
