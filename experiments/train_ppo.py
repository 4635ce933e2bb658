"""How well does MaskablePPO learn a game in a few minutes? It needs the `rl` extra.

    python experiments/train_ppo.py forests --minutes 4

It writes policy.npz, curve.csv, curve.png and results.csv. The policy then plays anywhere as
ppo:path=out/ppo-forests/policy.npz. Ctrl-C ends the training early and keeps what was learnt.
On one machine, the same seed and number of steps give the same policy.
"""

from __future__ import annotations

import contextlib
import sys
import time
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer
from matplotlib.figure import Figure

import pangaia_sim as ps
from pangaia_agents.ppo import Layer, PpoAgent, save_policy
from pangaia_sim.cli import run_script
from pangaia_sim.cli.options import GameName, Seed, Settings, setup_keys
from pangaia_sim.core.errors import whole
from pangaia_sim.core.paths import check_writable
from pangaia_sim.core.values import real
from pangaia_sim.lab import plots
from pangaia_sim.lab.estimates import means, win_rates
from pangaia_sim.lab.play.matches import lineup_for
from pangaia_sim.lab.store.spreadsheets import write_csv

try:
    import torch
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.vec_env import VecEnvWrapper, VecNormalize

    from pangaia_sim.envs.sb3 import SeatVecEnv
except ModuleNotFoundError as missing:
    sys.exit(f"error: {missing.name} is missing; install the rl extra: pip install -e '.[rl]'")

GAMES_AT_ONCE = 256
STEPS_PER_GAME = 32  # Between two updates.
STEPS_PER_UPDATE = GAMES_AT_ONCE * STEPS_PER_GAME
GAMES_PER_POINT = 1000  # Of the curve, at least.
DISCOUNT = 0.995
LEARNING_RATE = 1e-3
HALF_RATE_STEPS = 2_000_000
FRESH_GAMES = 2000  # Against each baseline.
SAMPLE_STEPS = 600
LEAST_DEVIATION = 0.25  # A feature that is seldom set is not blown up.
PPO_OPTIONS: dict[str, Any] = {
    "n_steps": STEPS_PER_GAME,
    "batch_size": 1024,
    "n_epochs": 1,  # New games cost far less than a second pass over old ones.
    "gamma": DISCOUNT,
    "gae_lambda": 0.9,
    "ent_coef": 0.01,
    "policy_kwargs": {
        "net_arch": [128, 128],
        "activation_fn": torch.nn.ReLU,
        "optimizer_kwargs": {"fused": True, "eps": 1e-5},
    },
}


class Standardised(VecEnvWrapper):
    """Centres and scales observations, and drops the features that random play never changes.

    In one setup those are many (empty seats, the setup's values), and they would cost time.
    """

    def __init__(self, env: SeatVecEnv, seed: int) -> None:
        batch, rng = ps.Batch.new(env.game, GAMES_AT_ONCE, seed), np.random.default_rng(seed)
        first = batch.observe()[0]
        total, squares = np.zeros((2, len(first)))
        for _ in range(SAMPLE_STEPS):
            change = batch.observe() - first
            total += change.mean(axis=0)
            squares += np.square(change).mean(axis=0)
            masks = batch.mask()
            batch.apply((masks * rng.random(masks.shape, np.float32)).argmax(axis=1))
            if ended := int(batch.over.sum()):
                batch[batch.over] = ps.Batch.new(env.game, ended, rng.integers(2**62))
        deviation = np.sqrt(np.maximum(squares / SAMPLE_STEPS - (total / SAMPLE_STEPS) ** 2, 0))
        self.kept = np.flatnonzero(squares)
        self.centre = (first + total / SAMPLE_STEPS)[self.kept].astype(np.float32)
        self.scale = 1 / np.maximum(deviation, LEAST_DEVIATION)[self.kept].astype(np.float32)
        space = type(env.observation_space)(-np.inf, np.inf, self.kept.shape, np.float32)
        super().__init__(env, observation_space=space)

    def scaled(self, observations: Any) -> Any:
        return (observations.take(self.kept, axis=-1) - self.centre) * self.scale

    def as_layer(self) -> Layer:
        weights = np.eye(self.venv.layout.size)[:, self.kept] * self.scale
        return Layer(weights, -self.centre * self.scale)

    def reset(self) -> Any:
        return self.scaled(self.venv.reset())

    def step_wait(self) -> Any:
        observations, rewards, ended, infos = self.venv.step_wait()
        for row in np.flatnonzero(ended):
            infos[row]["terminal_observation"] = self.scaled(infos[row]["terminal_observation"])
        return self.scaled(observations), rewards, ended, infos


class Curve:
    """Averages the training games as they end, and stops the training when its time is spent."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.began = seconds, time.process_time()
        self.steps = 0
        self.ended: list[tuple[int, float]] = []
        self.points: list[dict[str, float]] = []

    def __call__(self, training: dict[str, Any], _: Any) -> bool:
        infos = (training["infos"][row] for row in np.flatnonzero(training["dones"]))
        self.ended += [(info["final_score"], info["win"]) for info in infos]
        self.steps += GAMES_AT_ONCE
        if training["n_steps"] > 0:
            return True
        # An update has just been made, so `--steps` can stop at the very same policy.
        if len(self.ended) >= GAMES_PER_POINT:
            self.add_point()
        return self.learnt == 0 or time.process_time() - self.began < self.seconds

    @property
    def learnt(self) -> int:
        """The steps that updates have used."""
        return self.steps // STEPS_PER_UPDATE * STEPS_PER_UPDATE

    def add_point(self) -> None:
        steps = self.learnt
        score, win = np.mean(self.ended, axis=0) if self.ended else (np.nan, np.nan)
        spent = round(time.process_time() - self.began, 1)
        point = {"steps": steps, "cpu_seconds": spent, "games": len(self.ended)}
        self.points.append(point | {"score": score, "win_rate": win})
        self.ended = []
        print(f"{steps:>12,} steps {spent:6.0f} s  score {score:7.2f}  wins {win:6.1%}", flush=True)


def train(
    game: ps.Game, opponents: str, reward: str, seconds: float, steps: int, seed: int, policy: Path
) -> pd.DataFrame:
    """Train until the CPU time or the steps are spent, save the policy and return its curve."""
    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)
    torch.set_flush_denormal(True)  # Masked actions make many, and they are slow.
    # Where all seats are paid alike, one policy plays them all.
    others = None if game.cooperative else opponents
    env = SeatVecEnv(game, GAMES_AT_ONCE, opponents=others, reward=reward, illegal="raise")
    curve = Curve(seconds)
    inputs = Standardised(env, seed)
    model = MaskablePPO(
        "MlpPolicy",
        VecNormalize(inputs, norm_obs=False, gamma=DISCOUNT),
        learning_rate=lambda _: LEARNING_RATE / (1 + curve.steps / HALF_RATE_STEPS),
        seed=seed,
        device="cpu",
        **PPO_OPTIONS,
    )
    with contextlib.suppress(KeyboardInterrupt):
        model.learn(steps, callback=curve)
    save_policy(model, game, policy, inputs.as_layer())
    if not curve.points or curve.points[-1]["steps"] < curve.learnt:
        curve.add_point()
    return pd.DataFrame(curve.points)


def evaluate(game: ps.Game, policy: Path, seed: int) -> pd.DataFrame:
    """The policy against each baseline; in co-operation and solo, each on the same deals."""
    ppo, baselines = ps.agent(PpoAgent(policy)), ["random", "heuristic"]
    ppo.name = "ppo"
    lineups = (
        [ppo, *baselines] if game.cooperative else [lineup_for(game, ppo, b) for b in baselines]
    )
    runs = [ps.simulate(game, lineup, FRESH_GAMES, seed, workers=1) for lineup in lineups]
    by = ["lineup", "agent"]
    tables = [win_rates(run, by).assign(score=means(run, "score", by)["mean"]) for run in runs]
    return pd.concat(tables, ignore_index=True)[[*by, "games", "win_rate", "low", "high", "score"]]


def plot(curve: pd.DataFrame, title: str) -> Figure:
    with plots.styled():
        figure = Figure((plots.WIDTH, 2.8), layout="constrained")
        for axes, column in zip(figure.subplots(1, 2), ("score", "win_rate"), strict=True):
            axes.plot(curve["steps"] / 1e6, curve[column], ".-", color=plots.COLOURS[0], ms=3)
            axes.set(xlabel="steps (millions)", ylabel=column.replace("_", " "), xlim=(0, None))
        figure.suptitle(f"{title}: training games")
    return figure


def main(
    game: GameName,
    minutes: Annotated[float, typer.Option(help="Of CPU time.")] = 4.0,
    steps: Annotated[int | None, typer.Option(help="Train for so many steps instead.")] = None,
    opponents: Annotated[str, typer.Option(help="The agent to train against.")] = "random",
    reward: Annotated[str, typer.Option(help="score or win.")] = "score",
    out: Annotated[Path | None, typer.Option(help="A folder; out/ppo-GAME by default.")] = None,
    seed: Seed = 1,
    settings: Settings = None,
) -> None:
    """Train MaskablePPO, save its policy and learning curve, and measure it on fresh deals."""
    made = ps.make(game, **setup_keys(None, settings))
    if made.cooperative and opponents != "random":
        raise ps.InputError(f"--opponents needs rivals, and in {made} the policy plays every seat")
    seconds = 60 * real(minutes, "minutes", 0.01, 1e6) if steps is None else np.inf
    steps = whole(10**12 if steps is None else steps, "steps", 1, 10**12)
    seed = whole(seed, "seed", 0, 2**32 - 1)
    out = out or Path("out", f"ppo-{made.name}")
    policy = check_writable(out / "policy.npz", (".npz",))

    curve = train(made, opponents, reward, seconds, steps, seed, policy)
    write_csv(curve, out / "curve.csv")
    plots.save_plot(plot(curve, made.rules.title), out / "curve.png")
    results = evaluate(made, policy, seed + 2**32)  # No training run has this seed.
    write_csv(results, out / "results.csv")
    print(f"\nOn fresh deals, with 95% intervals:\n{results.round(3).to_string(index=False)}")
    print(f"\nThe policy plays as ppo:path={policy}")


if __name__ == "__main__":
    run_script(main)
