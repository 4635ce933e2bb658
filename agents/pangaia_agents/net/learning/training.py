"""The learner as the lab sees it: from games to a checkpoint. `core.learning` is its contract."""

from __future__ import annotations

import dataclasses
import json
import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from pangaia_agents.net import NetAgent
from pangaia_agents.net.learning.learner import (
    ADAPTING,
    FAR_ADAPTING,
    FAR_FROM_NOTHING,
    FROM_NOTHING,
    Arena,
    Learner,
)
from pangaia_agents.net.learning.optimiser import fitted_checkpoint
from pangaia_agents.net.learning.rivals import CalledBack
from pangaia_agents.net.weights import Network, read_arrays
from pangaia_sim.core.agents import Agent, CompiledAgent
from pangaia_sim.core.contract import Rules
from pangaia_sim.core.digests import plain
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.features import features_of
from pangaia_sim.core.learning import Checkpoint, Training

VERSION = 4  # Raise it with any change that makes the same training give another network.


def version() -> Any:
    methods = FROM_NOTHING, ADAPTING, FAR_FROM_NOTHING, FAR_ADAPTING
    return [VERSION, *map(dataclasses.astuple, methods)]


def untrained(rules: Rules, seed: int) -> Agent:
    return NetAgent.of(Network.untrained(rules, seed), "net")


def train(
    training: Training, checkpoint: Checkpoint | None, workers: int, *,
    seconds: float = math.inf, until: float = 1.0, advance: Callable[[int], None] | None = None,
) -> Checkpoint:  # fmt: skip
    rival: Any = training.against
    if rival and not isinstance(rival, CompiledAgent):
        rival = CalledBack(rival)
    temperature = training.start.temperature(training.setups[0])  # type: ignore[attr-defined]
    arena = Arena(training.setups, rival, training.against_share, training.restriction, temperature)
    learner = _learner(training, arena, checkpoint, workers)
    before, began = checkpoint.seconds if checkpoint else 0.0, time.monotonic()
    spent, progress = 0.0, training.progress(learner.played, before)
    with ThreadPoolExecutor(len(learner.crew)) as pool:
        while progress < 1:
            batch = learner.method.batch(training.games or learner.played)
            left = training.games - learner.played if training.games else batch
            learner.step(pool, games := min(batch, left), progress)
            if isinstance(rival, CalledBack) and rival.failure:
                raise rival.failure
            if advance:
                advance(games)
            spent = time.monotonic() - began
            progress = training.progress(learner.played, before + spent)
            if spent >= seconds or progress >= until:
                break
    return _checkpoint(learner, before + spent, finished=progress >= 1)


def _learner(
    training: Training, arena: Arena, checkpoint: Checkpoint | None, workers: int
) -> Learner:
    game = training.setups[0]
    start = training.start.network_for(game)  # type: ignore[attr-defined]
    if features_of(game.rules).far_sighted and not all(one.cooperative for one in training.setups):
        method = FAR_ADAPTING if start.history else FAR_FROM_NOTHING
    else:
        method = ADAPTING if start.history else FROM_NOTHING
    record = plain({**training.record, "method": dataclasses.asdict(method)})
    if checkpoint is None:
        network = start.training_on(training.setups, record)
        return Learner(arena, network, method, training.seed, workers)
    arrays = read_arrays("the checkpoint", checkpoint.data)
    saved = Network.of(arrays, "the checkpoint")
    saved, moments = fitted_checkpoint(saved, arrays["moments"], game.rules)
    network = dataclasses.replace(saved, history=start.history).training_on(training.setups, record)
    learner = Learner(arena, network, method, training.seed, workers)
    learner.optimiser.memory[:] = moments
    learner.played, learner.steps = checkpoint.games, json.loads(str(arrays["progress"]))["steps"]
    return learner


def _checkpoint(learner: Learner, seconds: float, finished: bool) -> Checkpoint:
    """A finished network's file has neither Adam's memory nor the time, so it repeats exactly."""
    network, extra = learner.network, {}
    if finished:
        network.history[-1] |= {"games": learner.played}
    else:
        progress = {"games": learner.played, "steps": learner.steps, "seconds": seconds}
        extra = {"moments": learner.optimiser.memory, "progress": np.array(json.dumps(progress))}
    data = network.to_bytes(extra)
    return Checkpoint(data, network.history[-1], learner.played, seconds, finished)


def read(data: bytes, source: str) -> Checkpoint:
    arrays = read_arrays(source, data)
    history, finished = Network.of(arrays, source).history, "moments" not in arrays
    try:
        progress = history[-1] if finished else json.loads(str(arrays["progress"]))
        games, seconds = int(progress["games"]), float(progress.get("seconds", 0))
        return Checkpoint(data, history[-1], games, seconds, finished)
    except (LookupError, TypeError, ValueError):
        raise InputError(f"{source} is not from a training that `pangaia train` ran") from None


def player(checkpoint: Checkpoint) -> Agent:
    network = Network.of(read_arrays("the checkpoint", checkpoint.data), "the checkpoint")
    return NetAgent.of(network, f"net:trained-{network.checksum[:8]}")
