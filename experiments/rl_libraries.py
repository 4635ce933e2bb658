"""Do whole games run through Tianshou's and TorchRL's PettingZoo wrappers?

Tianshou needs pandas 2, so use an environment of its own (the CPU build of torch is enough):

    python -m venv .venv-libraries
    .venv-libraries/bin/pip install -e . tianshou torchrl
    .venv-libraries/bin/python experiments/rl_libraries.py

Each library plays random games of every game and player count with its own collector. The moves
that it recorded are then played again on a `State`, which must end where the library said, and pay
what the library saw.
"""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable
from importlib import metadata
from typing import Any

import numpy as np
import pettingzoo

import pangaia_sim as ps
from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.envs.aec import TableEnv
from pangaia_sim.games import GAMES

SEED = 1
LONGEST = 100_000
Played = tuple[list[int], Any]  # The actions, and each seat's total reward.


def through_tianshou(env: pettingzoo.AECEnv) -> Played:
    from tianshou.algorithm.multiagent.marl import MultiAgentOffPolicyAlgorithm
    from tianshou.algorithm.random import MARLRandomDiscreteMaskedOffPolicyAlgorithm as Random
    from tianshou.data import Collector, VectorReplayBuffer
    from tianshou.env import DummyVectorEnv, PettingZooEnv

    # It remarks on every game that has a return for each seat.
    logging.getLogger("tianshou").setLevel(logging.ERROR)
    wrapped = PettingZooEnv(env)
    seats = [Random(action_space=wrapped.action_space) for _ in wrapped.agents]
    buffer = VectorReplayBuffer(LONGEST, 1, ignore_obs_next=True)
    everyone = MultiAgentOffPolicyAlgorithm(algorithms=seats, env=wrapped)
    collector = Collector(everyone, DummyVectorEnv([lambda: wrapped]), buffer)
    collector.reset(gym_reset_kwargs={"seed": SEED})
    collector.collect(n_episode=1)
    return buffer.act[: len(buffer)].tolist(), buffer.rew[: len(buffer)].sum(axis=0)


def through_torchrl(env: pettingzoo.AECEnv) -> Played:
    import torch
    from torchrl.envs import PettingZooWrapper

    wrapped = PettingZooWrapper(env, use_mask=True, categorical_actions=True)
    steps = wrapped.rollout(LONGEST, tensordict=wrapped.reset(seed=SEED), auto_reset=False)

    def by_seat(*key: str) -> Any:
        columns = [steps[(*key[:-1], name, key[-1])].flatten() for name in env.possible_agents]
        return torch.stack(columns, dim=1)

    # Every seat gets an action at every step, and `mask` says whose is played.
    actions = by_seat("action")[by_seat("mask")]
    return actions.tolist(), by_seat("next", "reward").sum(dim=0).numpy()


def games() -> list[ps.Game]:
    found = []
    for name in GAMES:
        for players in range(1, MAX_SEATS + 1):
            try:
                found.append(ps.make(name, players=players))
            except ps.InputError:
                continue
    return found


def check(library: str, play: Callable[[Any], Played], game: ps.Game) -> bool:
    actions, returns = play(TableEnv(game, reward="score"))
    state = game.new(SEED)
    for action in actions:
        state.apply(action)
    right = state.over and np.array_equal(returns, state.scores())
    verdict = "ok" if right else f"WRONG: the game stands at {state.scores().tolist()}"
    print(f"{library:9} {game!r:27} {len(actions):5} steps, paid {returns.tolist()}  {verdict}")
    return right


def main() -> int:
    libraries = {"tianshou": through_tianshou, "torchrl": through_torchrl}
    try:
        print(", ".join(f"{name} {metadata.version(name)}" for name in (*libraries, "pettingzoo")))
    except metadata.PackageNotFoundError as missing:
        sys.exit(f"error: {missing.name} is missing; the top of this script says how to install it")
    verdicts = [check(name, play, game) for name, play in libraries.items() for game in games()]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
