"""RLlib's PPO with action masks. It needs `pip install 'ray[rllib]' torch`.

    python agents/examples/rllib_ppo.py

It runs RLlib's environment runner and learner in this one process, so Ray starts no server.
"""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module.default_model_config import DefaultModelConfig
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.env.single_agent_env_runner import SingleAgentEnvRunner
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule


class Masked(gymnasium.ObservationWrapper):
    """The observation and the mask as floats, under the keys that RLlib's masking module reads."""

    def __init__(self, setup: dict[str, Any]) -> None:
        seat: Any = gymnasium.make("pangaia_sim:pangaia/gods-v1", **setup)
        super().__init__(seat)
        self.seat, layout = seat, seat.layout
        self.observation_space = spaces.Dict(
            observations=spaces.Box(np.float32(0), layout.high * layout.scale),
            action_mask=spaces.Box(0, 1, (layout.game.num_actions,)),
        )

    def observation(self, observation: Any) -> dict[str, Any]:
        return {
            "observations": observation * self.seat.layout.scale,
            "action_mask": self.seat.action_masks().astype(np.float32),
        }


def train(iterations: int = 12) -> tuple[list[float], int]:
    """Return each iteration's share of games won against `random`, and the illegal actions."""
    module = RLModuleSpec(
        ActionMaskingTorchRLModule, model_config=DefaultModelConfig(fcnet_hiddens=[64])
    )
    config = (
        PPOConfig()
        .environment(Masked, env_config={"turns": 6})
        .env_runners(num_env_runners=0, num_envs_per_env_runner=16)
        .rl_module(rl_module_spec=module)
        .training(lr=1e-3, gamma=1.0, lambda_=0.9)
        .debugging(seed=1)
    )
    runner = SingleAgentEnvRunner(config=config)
    learners = config.build_learner_group(spaces=runner.get_spaces())
    wins, illegal = [], 0
    for iteration in range(iterations):
        runner.set_state(learners.get_state(components="learner/rl_module")["learner"])
        episodes = runner.sample(num_episodes=128)
        wins.append(float(np.mean([episode.get_infos(-1)["win"] for episode in episodes])))
        illegal += sum(info["illegal_action"] for one in episodes for info in one.get_infos())
        print(f"iteration {iteration}: {wins[-1]:.0%} won", flush=True)
        learners.update(episodes=episodes, num_epochs=3, minibatch_size=256)
    return wins, illegal


if __name__ == "__main__":
    train()
