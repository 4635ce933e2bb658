"""Policy gradient in JAX, with the games inside `jit` and `lax.scan`. It needs the extra `jax`:

python agents/examples/jax_policy_gradient.py

A linear policy learns a short game of Gods against `random`.
"""

from typing import Any

import jax
import jax.numpy as jnp

from pangaia_sim.envs.jax import JaxEnv, TimeStep


def train(updates: int = 60, horizon: int = 16, rate: float = 0.3) -> list[float]:
    """Return for each update the mean reward of the games that ended, from -1 to 1."""
    env = JaxEnv("gods", 128, opponents="random", turns=2)

    def policy(weights: Any, now: TimeStep) -> Any:
        logits = now.observation * env.layout.scale @ weights
        return jax.nn.log_softmax(jnp.where(now.action_mask, logits, -1e9))

    def loss(weights: Any, seen: TimeStep, actions: Any, returns: Any) -> Any:
        logs = jnp.take_along_axis(policy(weights, seen), actions[..., None], -1)[..., 0]
        return -((returns - returns.mean()) * logs).mean()

    @jax.jit
    def update(weights: Any, now: TimeStep, key: Any) -> tuple[Any, TimeStep, Any]:
        def play(now: TimeStep, key: Any) -> tuple[TimeStep, Any]:
            actions = jax.random.categorical(key, policy(weights, now))
            after = env.step(actions)
            return after, (now, actions, after.reward, after.terminated)

        def back(later: Any, step: Any) -> tuple[Any, Any]:
            reward, ended = step
            return (jnp.where(ended, reward, later),) * 2

        now, (seen, actions, *ends) = jax.lax.scan(play, now, jax.random.split(key, horizon))
        _, returns = jax.lax.scan(back, jnp.zeros_like(now.reward), ends, reverse=True)
        weights -= rate * jax.grad(loss)(weights, seen, actions, returns)
        return weights, now, ends[0].sum() / ends[1].sum()

    weights, now, curve = jnp.zeros((env.layout.size, env.game.num_actions)), env.reset(seed=1), []
    for key in jax.random.split(jax.random.key(1), updates):
        weights, now, reward = update(weights, now, key)
        curve.append(float(reward))
    return curve


if __name__ == "__main__":
    first, *_, last = train()
    print(f"The mean reward went from {first:+.2f} to {last:+.2f}")
