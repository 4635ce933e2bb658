"""A baseline: PPO by self-play, from the v1 observation alone. It needs the extra `rl`.

    python agents/examples/self_play_ppo.py gods --steps 1000000 --seed 1 --out ppo-gods
    tensorboard --logdir ppo-gods --host 127.0.0.1
    pangaia evaluate agents.examples.self_play_ppo.Player:path=ppo-gods/checkpoint.pt

One network plays every seat, and meets no other agent. Run again, the command goes on from its last
checkpoint. On one kind of CPU it then ends with the very weights of an unbroken run.
"""

from __future__ import annotations

import contextlib
import copy
import pickle
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import torch
import typer
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, huber_loss, pad, relu
from torch.utils.tensorboard import SummaryWriter

import pangaia_sim as ps
from pangaia_sim.cli import run_script
from pangaia_sim.cli.options import GameName, Settings, SetupFile, setup_keys
from pangaia_sim.core.files import write_atomically
from pangaia_sim.envs.vector import SeatVectorEnv

FORMAT = 2  # Of a checkpoint.
POINT = {"forests": 0.2, "gods": 0.01, "sprout": 0.2}  # What a point pays, where a win pays 1.


@dataclass(frozen=True)
class Config:
    steps: int  # Decisions, of all seats together. The rate and the entropy bonus fall over them.
    point: float  # What a point pays. Wins alone are too rare for a novice to learn from.
    seed: int = 0
    games: int = 256  # Played at once.
    horizon: int = 32  # The steps of each game between two updates.
    minibatch: int = 256
    rate: float = 2e-3
    discount: float = 0.99
    trace: float = 0.8
    clip: float = 0.2
    entropy: float = 0.05
    critic: float = 4.0
    # What a rival's point costs at first; it rises to 1. At 1, a novice only ends the game early.
    rivalry: float = 0.25
    save_every: int = 25  # Updates.


class Around(torch.autograd.Function):
    """A weighted sum of each space's neighbours. Links are mutual, so its gradient is one too."""

    @staticmethod
    def forward(ctx: Any, spaces: Tensor, links: Tensor, weights: Tensor) -> Tensor:
        ctx.graph, rows = (links, weights), spaces.detach().flatten(0, 1)
        return embedding_bag(links, rows, mode="sum", per_sample_weights=weights).view_as(spaces)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Any:
        return Around.forward(ctx, gradient, *ctx.graph), None, None


class Network(nn.Module):
    """A graph network over the map, if there is one, beside a plain network over the rest.

    All that it knows of a game is what `Layout` says: which bytes and actions belong to a space.
    """

    def __init__(self, game: ps.Game, seed: int = 0, width: int = 16, hidden: int = 128) -> None:
        super().__init__()
        torch.manual_seed(seed)
        self.layout = layout = ps.Layout(game, version=1)
        self.read = nn.Linear(len(layout.off_map), hidden)
        self.trunk = nn.Linear(hidden + 2 * width * bool(layout.spaces), hidden)
        self.policy, self.value = nn.Linear(hidden, game.num_actions), nn.Linear(hidden, 1)
        nn.init.zeros_(self.policy.weight)
        if layout.spaces:
            self.space = nn.Linear(layout.by_space.shape[1], width)
            self.tell = nn.Linear(hidden, width)
            self.hops = nn.ModuleList(nn.Linear(2 * width, width) for _ in range(2))
            self.on_space = nn.Linear(width, len(layout.kinds))
            nn.init.zeros_(self.on_space.weight)

    def tensor(self, array: Any) -> Tensor:
        return torch.as_tensor(array, device=self.value.weight.device)

    def scaled(self, seen: Any, places: Any) -> Tensor:
        return self.tensor(seen.take(places, axis=1) * self.layout.scale[places]).clamp(max=4)

    def forward(self, seen: Any, masks: Any) -> tuple[Tensor, Tensor]:
        """From NumPy's arrays: each action's log-probability, and the mover's value."""
        known, logits = relu(self.read(self.scaled(seen, self.layout.off_map))), self.tensor(0.0)
        if self.layout.spaces:
            known, logits = self.over_the_map(seen, known)
        trunk = relu(self.trunk(known))
        logits = (logits + self.policy(trunk)).masked_fill(self.tensor(masks == 0), -1e9)
        return logits.log_softmax(1), self.value(trunk)[:, 0]

    def over_the_map(self, seen: Any, known: Tensor) -> tuple[Tensor, Tensor]:
        """Add a summary of the map to what is `known`, and rate the actions that name a space."""
        layout, rows = self.layout, len(seen)
        live = np.flatnonzero(layout.exists(seen).any(0))  # A space that no row has is left out,
        places = np.full(len(layout.spaces) + 1, n := len(live))  # and gets the place `n`.
        places[live] = np.arange(n)
        links = places.take(layout.neighbours(seen).take(live, axis=1))
        firsts, linked = n * np.arange(rows)[:, None, None], links < n
        graph = [
            self.tensor(part.reshape(rows * n, -1))
            for part in (firsts + links * linked, linked * np.float32(0.5))
        ]
        spaces = self.space(self.scaled(seen, layout.by_space[live])) + self.tell(known)[:, None]
        spaces = relu(spaces)
        for hop in self.hops:
            spaces = spaces + relu(hop(torch.cat([spaces, Around.apply(spaces, *graph)], 2)))
        exists = self.tensor(layout.exists(seen).take(live, axis=1)).float()[..., None]
        spaces = spaces * exists
        summary = torch.cat([known, spaces.sum(1) / exists.sum(1), spaces.max(1).values], 1)
        by_place = pad(self.on_space(spaces), (0, 0, 0, 1)).flatten(1)
        named = places[layout.space_of] * len(layout.kinds) + layout.kind_of
        return summary, by_place.index_select(1, self.tensor(named))


def draw(logs: Tensor, tickets: Any) -> Any:
    """An action for each row, by a ticket from 0 to 1."""
    totals = logs.softmax(1).cpu().numpy().cumsum(1, dtype=float)
    return (totals <= tickets[:, None] * totals[:, -1:]).sum(1)


@torch.no_grad()
def rollout(envs: Any, network: Network, config: Config, left: float, rng: Any) -> tuple[Any, Any]:
    """Play on. Return the decisions to learn from, and the scores of the games that ended."""
    game, rows, steps, scores = envs.game, np.arange(envs.num_envs), [], []
    states, rivalry = envs.game_states, 1 - left + left * config.rivalry
    seen, masks, seats = states.observe(version=1), states.mask(), states.player
    for _ in range(config.horizon):
        logs, values = network(seen, masks)
        actions = draw(logs, rng.random(len(rows)))
        decisions = seen, masks, actions, logs.cpu().numpy()[rows, actions]
        seen, _, ended, _, infos = envs.step(actions)
        points, wins = infos["rewards"], 0
        if ended.any():
            states = envs.game_states
            wins = states.wins()
            scores += states.scores()[ended].mean(axis=1).tolist()
            seen, infos = envs.reset(options={"reset_mask": ended})
        if not game.cooperative:
            points = points - rivalry * (points.sum(1, keepdims=True) - points) / (game.players - 1)
        steps.append((decisions, seats, values.cpu().numpy(), config.point * points + wins, ended))
        masks, seats = infos["action_mask"], infos["seat"]
    return advantages(steps, config), scores


def advantages(steps: list[Any], config: Config) -> list[Any]:
    """Generalised advantage estimates, from each decision to the same seat's next one.

    A step holds its decisions, their seats and values, every seat's reward, and which games ended.
    A seat's last decision in a game that goes on has no next one yet, and is left out.
    """
    shape, parts = steps[0][3].shape, []
    ahead, earned, known = np.zeros(shape), np.zeros(shape), np.zeros(shape, bool)
    for decisions, seats, values, rewards, ended in reversed(steps):
        ahead[ended], earned[ended], known[ended] = 0, 0, True
        earned += rewards
        own = np.arange(len(seats)), seats
        gains = np.float32(earned[own] + config.discount * ahead[own] - values) * known[own]
        parts.append([part[known[own]] for part in (*decisions, gains, values + gains)])
        ahead[own], earned[own], known[own] = values + config.trace * gains, 0, True
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def update(
    network: Network, optimiser: Any, batch: list[Any], config: Config, left: float, rng: Any
) -> dict[str, float]:
    """One pass of PPO, since new games cost less than a second pass over old ones."""
    optimiser.param_groups[0]["lr"], scale = config.rate * left, float(batch[-2].std()) + 1e-8
    order = rng.permutation(len(batch[0]))
    for rows in np.array_split(order, max(len(order) // config.minibatch, 1)):
        seen, masks, *targets = (part[rows] for part in batch)
        actions, before, gains, returns = map(network.tensor, targets)
        logs, values = network(seen, masks)
        ratio, gains = (logs.gather(1, actions[:, None])[:, 0] - before).exp(), gains / scale
        kept = torch.minimum(ratio * gains, ratio.clamp(1 - config.clip, 1 + config.clip) * gains)
        entropy, error = -(logs.softmax(1) * logs).sum(1).mean(), huber_loss(values, returns)
        optimiser.zero_grad()
        (config.critic * error - kept.mean() - config.entropy * left * entropy).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimiser.step()
    return {"entropy": entropy.item(), "value error": error.item()}


def load(path: str | Path) -> dict[str, Any]:
    """Read a checkpoint, but leave its games pickled: that way no code from it is run."""
    try:
        saved = torch.load(Path(path).expanduser(), map_location="cpu", weights_only=True)
    except (EOFError, LookupError, RuntimeError, ValueError, pickle.UnpicklingError):
        raise ps.InputError(f"{path} is damaged, or no checkpoint") from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise ps.InputError(f"{path} needs the release of self_play_ppo.py that wrote it")
    return saved


def train(game: ps.Game, network: Network, config: Config, out: Path) -> None:
    """Train a network in place, or take its weights from the checkpoint in `out` and go on."""
    optimiser = torch.optim.AdamW(network.parameters(), config.rate, fused=True)
    envs = SeatVectorEnv(
        game, config.games, opponents=None, reward="score", autoreset_mode="disabled", version=1
    )
    envs.reset(seed=config.seed)
    run, path, done = game.identity | asdict(config), out / "checkpoint.pt", 0
    if path.exists():
        saved = load(path)
        if changed := [key for key in run if saved["run"].get(key) != run[key]]:
            raise ps.InputError(f"{out} holds a run that differs in {', '.join(changed)}")
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        envs, done = pickle.loads(saved["envs"].numpy()), saved["updates"]
    each = config.games * config.horizon
    if not (updates := config.steps // each):
        raise ps.InputError(f"steps must be at least {each:,}, which make one update")
    with SummaryWriter(out, purge_step=done * each + 1) as board:
        for number in range(done + 1, updates + 1):
            left, rng = 1 - (number - 1) / updates, np.random.default_rng([config.seed, number])
            batch, scores = rollout(envs, network, config, left, rng)
            figures = update(network, optimiser, batch, config, left, rng)
            figures |= {"score": np.mean(scores)} if scores else {}
            for label, figure in figures.items():
                board.add_scalar(label, figure, number * each)
            if number % config.save_every == 0 or number == updates:
                games = torch.frombuffer(bytearray(pickle.dumps(envs)), dtype=torch.uint8)
                saved = {"format": FORMAT, "run": run, "updates": number, "envs": games}
                saved |= {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
                with write_atomically(path) as draft, draft.open("wb") as file:
                    torch.save(saved, file)
                told = ", ".join(f"{label} {figure:.3f}" for label, figure in figures.items())
                print(f"{number * each:,} steps: {told}", flush=True)


class Player:
    """A network as an agent. It draws its actions by the keys that the games hand it."""

    observation_version = 1

    def __init__(self, path: str = "checkpoint.pt", network: Network | None = None) -> None:
        if network is None:
            saved = load(path)
            network = Network(ps.make(saved["run"]["game"], **saved["run"]["setup"]))
            network.load_state_dict(saved["network"])
        self.network = network

    def options(self, game: ps.Game) -> dict[str, Any]:
        ours = self.network.layout
        if game.name != ours.game.name or ps.Layout(game, version=1).shapes != ours.shapes:
            raise ps.InputError(f"it was trained on the observations of {ours.game.name}")
        return {}

    @torch.no_grad()
    def act_batch(self, observations: Any, masks: Any, context: Any) -> Any:
        return draw(self.network(observations, masks)[0], context.keys / 2**63)

    def adapted(self, game: ps.Game, steps: int) -> Player:
        """For the benchmark's held-out rules: a copy that has trained on them for so many steps."""
        network = copy.deepcopy(self.network)
        config = Config(steps, POINT[game.name], rate=5e-4, entropy=0.01, rivalry=1)
        with tempfile.TemporaryDirectory() as out, contextlib.redirect_stdout(None):
            train(game, network, config, Path(out))
        return Player(network=network)


def main(
    game: GameName,
    out: Annotated[Path, typer.Option(help="For the checkpoint and TensorBoard's logs.")],
    steps: Annotated[int, typer.Option(help="Decisions, of all seats together.")] = 1_000_000,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    device: Annotated[str, typer.Option(help="Torch's, such as cuda.")] = "cpu",
    setup: SetupFile = None,
    settings: Settings = None,
) -> None:
    """Train by self-play."""
    torch.set_num_threads(1)  # With more, sums would depend on their number.
    torch.set_flush_denormal(True)  # Unlikely actions have gradients so small that they are slow.
    made = ps.make(game, **setup_keys(setup, settings))
    network = Network(made, seed)
    try:
        network.to(device)
    except (AssertionError, ImportError, RuntimeError) as error:
        raise ps.InputError(f"torch cannot use the device {device!r}: {error}") from None
    train(made, network, Config(steps, POINT.get(made.name, 0.0), seed), out)


if __name__ == "__main__":
    run_script(main)
