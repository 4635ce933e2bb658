"""`Judge`: what a network makes of a line, found by playing on from its end in many worlds.

All that it says depends on the position, the line, its seed and its effort alone. So an analysis, a
hint and a review agree, and a review can reuse the work that one move's lines share with the next.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.agents import Agent, agent
from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.evaluation import Evaluation
from pangaia_sim.core.game import Game
from pangaia_sim.core.misfits import caution, misfits_in
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.core.records import address
from pangaia_sim.core.state import State
from pangaia_sim.lab.review.adapted_net import adapted
from pangaia_sim.lab.review.lines import Line, key_of
from pangaia_sim.lab.review.playouts import ANY_SEAT, Forecast, Playout, play_worlds
from pangaia_sim.lab.review.sharpness import sharpened, sharpness_of

Floats: TypeAlias = NDArray[np.float64]

JUDGE = "net"
MISJUDGES = "It may misjudge them. With no judge named, net adapts to them."
TURNS = 4  # How far a chance is played out. Further on, the luck of play outgrows what it shows.
# A chance is measured in blocks of worlds, until its standard error is small or there are many.
BLOCK, MAX_WORLDS, PRECISE = 12, 96, 0.025


def has_network(one: Agent) -> bool:
    return hasattr(one, "evaluator")


class Judge:
    """For one game and one thread. `spec` is an agent with a network, such as `net:path=FILE`.

    `effort` is the share of the usual lines, worlds and turns that it tries.
    """

    def __init__(
        self, game: Game, spec: Any = JUDGE, seed: int = 0, bar: Bar = no_bar, effort: float = 1
    ) -> None:
        if not has_network(given := agent(spec)):
            name = shown(given.name)
            raise InputError(
                f"the judge must be a network, such as net or net:path=FILE, not {name}"
            )
        net: Any = adapted(given, game, bar)
        self.game, self.agent, self.sharpness = game, net, sharpness_of(game)
        self.misfits, self.effort = misfits_in([game], [net]), effort
        self.caveat = caution(self.misfits, MISJUDGES) or ""
        evaluate, evaluator, weights = net.evaluator(game)
        world: Any = game.rules.position()
        last_turn = game.rules.position()
        self._evaluate, self._evaluator = evaluate, evaluator
        self._kept = weights, world, last_turn
        self._playout = Playout(
            evaluate=evaluate.address, evaluator=address(evaluator), world=address(world),
            last_turn=address(last_turn), chance_at=type(world).chance.offset,
            streams=len(world.chance), seed=seed,
        )  # fmt: skip
        self.races: dict[bytes, list[Line]] = {}  # By where they begin, the best line first.
        self._found: dict[tuple[Any, ...], Any] = {}

    def scaled(self, usual: int) -> int:
        return math.ceil(self.effort * usual)

    def priors(self, state: State) -> Sequence[float]:
        out, table = Evaluation(), address(state.table)
        self._evaluate(self._evaluator, self.game.engine.calls, state.position, table, out)
        return out.priors

    def merit(self, line: Line, worlds: int, rounds: int) -> float:
        """A rough worth of a line to its seat, on what it knows: to compare lines, and no more.

        It is the seat's view so many of its turns later; or for 0, the next player's at once.
        """
        root, plan = line.root()
        key = key_of(root), plan, worlds, rounds
        if key not in self._found:
            seat = root.player if rounds else ANY_SEAT
            forecasts = self.play(root, plan, range(-worlds, 0), rounds or 1, seat)
            self._found[key] = forecasts["values"][:, -1, root.player].mean()
        return self._found[key]

    def samples(self, line: Line, truth: State | None = None) -> Floats:
        """Each seat's chance after a line, by world, on what the line's seat knows.

        Given the `truth` of where the line begins, the worlds have its secrets, and other draws.
        """
        root, plan = line.root()
        secrets = None if truth is None else line.root(truth)[0]
        key = key_of(root), plan, secrets and key_of(secrets)
        if key not in self._found:
            found = np.empty((0, self.game.players))
            # In haste, a block is smaller and a playout shorter, but by half at most.
            block, turns = (int(usual * max(self.effort, 0.5)) for usual in (BLOCK, TURNS))
            for first in range(0, self.scaled(MAX_WORLDS), block):
                worlds = range(first, first + block)
                forecasts = self.play(root, plan, worlds, turns, secrets=secrets)
                found = np.vstack([found, self.chances(forecasts)])
                if standard_error(found).max() <= PRECISE:
                    break
            self._found[key] = found
        return self._found[key]

    def chances(self, forecasts: NDArray[Any]) -> Floats:
        """By world and seat: the result if there is one, and else the mean of the forecasts."""
        wins = forecasts["wins"][..., : self.game.players].astype(float)
        mean = sharpened(wins, self.sharpness, self.game.cooperative).mean(1)
        return np.where(forecasts["over"][:, -1:], wins[:, -1], mean)

    def play(
        self, root: State, plan: Sequence[int], worlds: range, turns: int = TURNS,
        seat: int = ANY_SEAT, secrets: State | None = None,
    ) -> NDArray[Any]:  # fmt: skip
        """Play a plan in some worlds, and let the network play on. Return its `Forecast`s.

        They are by world and turn, taken as each of the next turns of `seat` begins.
        """
        p, actions = self._playout, np.array(plan, np.int64)
        p.root, p.table = address(root.position), address(root.table)
        p.secrets = 0 if secrets is None else address(secrets.position)
        p.plan, p.planned, p.seat, p.turns = address(actions), len(plan), seat, turns
        forecasts = np.empty((len(worlds), turns), Forecast.dtype)
        play_worlds(p, self.game.engine.calls, worlds.start, len(worlds), forecasts)
        return forecasts


def standard_error(samples: Floats) -> Any:
    return samples.std(0, ddof=1) / math.sqrt(len(samples))
