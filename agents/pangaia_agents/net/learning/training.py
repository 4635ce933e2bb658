"""A whole training run: its start, its schedule, its checkpoints and its curve."""

from __future__ import annotations

import contextlib
import dataclasses
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pangaia_agents.net import NetAgent
from pangaia_agents.net.learning import curve
from pangaia_agents.net.learning.folder import CHECKPOINT, NET, Checkpoint, find_work
from pangaia_agents.net.learning.learner import ADAPTING, FROM_NOTHING, Arena, Learner
from pangaia_agents.net.learning.optimiser import fitted_checkpoint
from pangaia_agents.net.learning.rivals import CalledBack
from pangaia_agents.net.weights import Network
from pangaia_sim.core.agents import Agent, CompiledAgent, PythonAgent, RestrictedAgent, agent, spell
from pangaia_sim.core.digests import digest, plain
from pangaia_sim.core.game import Game
from pangaia_sim.core.locks import locked
from pangaia_sim.core.restrictions import OPTIONS
from pangaia_sim.lab.store.fingerprint import fingerprint
from pangaia_sim.lab.studies.train import NOTHING, Request

POINTS = 8  # On the curve, after the first.
CURVE_GAMES = 400  # Against each rival. A slow one to train against gets a tenth of the training's.
CHECKPOINT_SECONDS = 10


def train(request: Request) -> Agent:
    """The trainer that `pangaia_sim.train` finds by its entry point."""
    game, out = request.setups[0], request.out
    if request.start == NOTHING:
        start = Network.untrained(game.rules, request.seed)
    else:
        start = NetAgent(request.start).network_for(game)
    run = _Run(request, start)
    if out is None:
        return run.playing(run.finish(), "net:trained")
    find_work(out, run.record)
    with locked(out):
        found = find_work(out, run.record)
        if not isinstance(found, Network):
            run.finish(found).save(out / NET)
        (out / CHECKPOINT).unlink(missing_ok=True)
    return agent(spell("net", {"path": str(out / NET), **request.restriction.options}))


def _mark_of(rival: Agent, game: Game) -> str:
    options = rival.options(game)
    inner = rival.inner if isinstance(rival, PythonAgent) else rival
    return digest([type(inner).__name__, options, fingerprint(inner, options)])


class _Run:
    def __init__(self, request: Request, start: Network) -> None:
        self.request, self.start, self.game = request, start, request.setups[0]
        fresh, against = request.start == NOTHING, request.against
        self.method = FROM_NOTHING if fresh else ADAPTING
        # All that decides the network. A folder goes on only with the same.
        self.record: dict[str, Any] = plain({
            "command": request.command,
            "setup": digest([variant.setup_dict for variant in request.setups]),
            "start": NOTHING if fresh else start.checksum,
            "rival": against and _mark_of(against, self.game),
            "against_share": request.against_share if request.against_share < 1 else None,
            **dict.fromkeys(OPTIONS), **request.restriction.options,
            "seed": request.seed,
            "length": {"minutes": request.minutes, "games": request.games},
            "method": dataclasses.asdict(self.method),
        })  # fmt: skip
        self.rivals = curve.rivals_of(
            self.game, None if fresh else NetAgent.of(start, "start"), against
        )
        self.points: list[dict[str, Any]] = []
        self.seconds = 0.0  # Of training and measuring, over all the sittings; not of compiling.
        self.marks = 0  # The points of the curve that have been measured.

    def playing(self, network: Network, name: str) -> Agent:
        """Return the agent of a network, held to the run's restriction."""
        made: CompiledAgent = NetAgent.of(network, name)
        if self.request.restriction:
            made = RestrictedAgent(made, self.request.restriction)
            made.name = name
        return made

    def finish(self, checkpoint: Checkpoint | None = None) -> Network:
        request = self.request
        rival: Any = request.against
        if rival and not isinstance(rival, CompiledAgent):
            rival = CalledBack(rival)
        arena = Arena(request.setups, rival, request.against_share, request.restriction)
        if checkpoint:
            fitted = fitted_checkpoint(checkpoint.network, checkpoint.moments, self.game.rules)
            checkpoint = Checkpoint(*fitted, checkpoint.progress)
        network = checkpoint.network if checkpoint else self._first_network()
        self.learner = Learner(arena, network, self.method, request.seed, request.workers)
        if checkpoint:
            self._resume(checkpoint)
        else:
            self._save()
            self._mark()
        label, total = ("Games", request.games) if request.games else ("Seconds", self._seconds())
        shown, saved_at = int(total * self._progress()), self.seconds
        with (
            ThreadPoolExecutor(len(self.learner.crew)) as pool,
            request.display(label, total, shown) as advance,
        ):
            while self._progress() < 1:
                self._step(pool, rival)
                if self.seconds - saved_at > CHECKPOINT_SECONDS:
                    saved_at = self.seconds
                    self._save()
                advance(int(total * self._progress()) - shown)
                shown = int(total * self._progress())
        self._save()
        self._mark()
        network.history[-1] = self.record | {"games": self.learner.played}
        return network

    def _first_network(self) -> Network:
        return self.start.training_on(self.request.setups, self.record)

    def _resume(self, checkpoint: Checkpoint) -> None:
        learner, saved = self.learner, checkpoint.progress
        learner.optimiser.memory[:] = checkpoint.moments
        learner.played, learner.steps = saved["games"], saved["steps"]
        self.seconds, self.marks, self.points = saved["seconds"], saved["marks"], saved["points"]
        if self.marks == 0:
            self._mark()

    def _step(self, pool: ThreadPoolExecutor, rival: Agent | None) -> None:
        began, learner, games = time.monotonic(), self.learner, self.request.games
        batch = min(learner.batch, games - learner.played) if games else learner.batch
        learner.step(pool, batch, self._progress())
        if isinstance(rival, CalledBack) and rival.failure:
            raise rival.failure
        if self.marks <= POINTS * self._progress() < POINTS:
            self._mark()
        self.seconds += time.monotonic() - began

    def _seconds(self) -> int:
        return max(round(60 * (self.request.minutes or 0)), 1)

    def _progress(self) -> float:
        games = self.request.games
        return min(self.learner.played / games if games else self.seconds / self._seconds(), 1.0)

    def _mark(self) -> None:
        """Add a point to the curve. Without a folder nobody could see it."""
        request, played = self.request, self.learner.played
        self.marks = int(POINTS * self._progress()) + 1
        if request.out is None or not request.curve:
            return
        net = self.playing(self.learner.network, "the network in training")
        for name, rival in self.rivals.items():
            slow = rival is not None and rival is request.against
            games = min(played // self.marks // 10, CURVE_GAMES) if slow else CURVE_GAMES
            if games > 0:
                point = {"trained_games": played, "seconds": round(self.seconds), "rival": name}
                self.points.append(
                    point | curve.measure(self.game, net, rival, games, request.workers)
                )
        # A spreadsheet may hold the file open. Only the last point must be written.
        with contextlib.suppress(*[PermissionError] * (self._progress() < 1)):
            curve.write(self.points, self.game, request.out)

    def _save(self) -> None:
        if self.request.out is not None:
            learner = self.learner
            progress = {"games": learner.played, "steps": learner.steps, "seconds": self.seconds}
            progress |= {"marks": self.marks, "points": self.points}  # type: ignore[dict-item]
            Checkpoint(learner.network, learner.optimiser.memory, progress).save(self.request.out)
