"""OpenSpiel's own DQN on a short game of Gods. It needs torch, and the extra `open-spiel`:

python agents/examples/open_spiel_dqn.py
"""

from typing import Any

import numpy as np
import torch
from open_spiel.python import rl_environment
from open_spiel.python.algorithms.random_agent import RandomAgent
from open_spiel.python.pytorch.dqn import DQN

import pangaia_sim.envs.open_spiel  # noqa: F401


def play(env: Any, agents: list[Any], games: int, learning: bool) -> float:
    """Return the first seat's mean reward, from -1 to 1."""
    total = 0.0
    for _ in range(games):
        step = env.reset()
        while not step.last():
            agent = agents[step.observations["current_player"]]
            step = env.step([agent.step(step, is_evaluation=not learning).action])
        for agent in agents:
            agent.step(step, is_evaluation=not learning)
        total += step.rewards[0]
    return total / games


def train(games: int = 500) -> tuple[float, float]:
    """Return the reward of a random seat against another, and then that of the learner."""
    np.random.seed(0)
    torch.manual_seed(0)
    env = rl_environment.Environment("pangaia_gods", turns=2)
    env.seed(0)
    size, actions = env.observation_spec()["info_state"][0], env.action_spec()["num_actions"]
    learner = DQN(
        0, size, actions, hidden_layers_sizes=[64], batch_size=64, learn_every=4,
        min_buffer_size_to_learn=200, update_target_network_every=100, optimizer_str="adam",
        learning_rate=1e-3, epsilon_decay_duration=2000,
    )  # fmt: skip
    rival = RandomAgent(1, actions)
    before = play(env, [RandomAgent(0, actions), rival], 200, learning=False)
    play(env, [learner, rival], games, learning=True)
    return before, play(env, [learner, rival], 200, learning=False)


if __name__ == "__main__":
    print("A random seat earns {:+.2f}, and the learner {:+.2f}".format(*train()))
