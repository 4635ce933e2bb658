"""Self-play PPO on the v1 environments, with weights shared between spaces. It needs `.[rl]`.

    python agents/examples/self_play_ppo.py gods --minutes 60 --out ppo-gods
    tensorboard --logdir ppo-gods --host 127.0.0.1
    pangaia evaluate agents.examples.self_play_ppo.Player:path=ppo-gods/checkpoint.pt

The opponents are a pool of its own past selves, and `heuristic`. The same command goes on from the
last checkpoint.
"""

from __future__ import annotations

import copy
import time
from pathlib import Path
from typing import Annotated, Any

import gymnasium
import numpy as np
import torch
import typer
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, relu

import pangaia_sim as ps
from pangaia_sim.cli import run_script

ENVS, STEPS, MINIBATCH = 512, 64, 256
RATE, TRACE, CLIP, ENTROPY = 1.5e-3, 0.9, 0.2, 0.025
POOL, SNAPSHOT_EVERY = 3, 20  # Past selves, and the updates between two of them.
HEURISTIC_SHARE = 0.9
# What a rival's point costs. At 1, a weak player only learns to end the game early.
RIVALRY = 0.25
WIN_IN_POINTS = {"forests": 5, "gods": 100, "sprout": 5}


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
    """A graph network over the map, beside a plain one over all that is not on it."""

    def __init__(self, game: ps.Game, width: int = 32, hidden: int = 128, hops: int = 3) -> None:
        super().__init__()
        self.layout = layout = ps.Layout(game, version=1)
        self.scale, self.kind_of = torch.tensor(layout.scale), torch.tensor(layout.kind_of)
        self.space_of = torch.tensor(layout.space_of)
        self.by_space, self.off_map = torch.tensor(layout.by_space), torch.tensor(layout.off_map)
        demands = 9 * ("element" in layout.slices)
        self.read = nn.Linear(len(layout.off_map), hidden)
        self.enter = nn.Linear(max(layout.by_space.shape[1] + demands, 1), width)
        self.tell = nn.Linear(hidden, width)
        self.hops = nn.ModuleList(nn.Linear(2 * width, width) for _ in range(hops))
        self.trunk = nn.Linear(hidden + 2 * width, hidden)
        self.on_space = nn.Linear(width, len(layout.kinds))
        self.off_space, self.value = nn.Linear(hidden, game.num_actions), nn.Linear(hidden, 1)
        for head in (self.on_space, self.off_space):
            nn.init.zeros_(head.weight)

    def demands(self, seen: Tensor, live: Tensor) -> Tensor:
        """In Forests: which cards ask for each space's element, and who holds that element."""
        parts = self.layout.split(seen)
        wanted = (
            parts["open_shape"].float().mT @ parts["open_elements"].float(),
            parts["secret_shape"][:, :1].float().mT @ parts["secret_elements"][:, :1].float(),
            parts["ritual_elements"][:, None],
            parts["resources"][:, :2].clamp(max=2) / 2,
        )
        return parts["element"][:, live].float() @ torch.cat(wanted, 1).mT

    def over_map(self, seen: Tensor, known: Tensor) -> tuple[Tensor, Tensor]:
        """Return a summary of the map, and a logit for each action from the space that it names."""
        layout, exists = self.layout, self.layout.exists(seen)
        live = exists.any(0).nonzero()[:, 0]  # Spaces that no row has are left out.
        places = torch.full((len(layout.spaces) + 1,), len(live))
        places[live] = torch.arange(len(live))
        neighbours = places[layout.neighbours(seen)[:, live].long()]
        firsts, linked = len(live) * torch.arange(len(seen))[:, None, None], neighbours < len(live)
        graph = (firsts + neighbours * linked).flatten(0, 1), linked.flatten(0, 1) / 2
        index = self.by_space[live]
        spaces = seen.index_select(1, index.ravel()).view(-1, *index.shape) * self.scale[index]
        if "element" in layout.slices:
            spaces = torch.cat([spaces, self.demands(seen, live)], 2)
        spaces = relu(self.enter(spaces) + self.tell(known)[:, None])
        for hop in self.hops:
            spaces = spaces + relu(hop(torch.cat([spaces, Around.apply(spaces, *graph)], 2)))
        spaces = spaces * exists[:, live, None]
        named = places[self.space_of].repeat(len(seen), 1)
        if "pawn" in layout.slices:  # In Gods a walk or a break names a side of the mover's pawn.
            parts, rows = layout.split(seen), torch.arange(len(seen))
            sides = neighbours[rows, (parts["pawn"] * parts["owner"][..., 0]).argmax(1)]
            for kind in ("walk", "break"):
                named[:, self.kind_of == layout.kinds.index(kind)] = sides
        logits = nn.functional.pad(self.on_space(spaces), (0, 0, 0, 1)).flatten(1)
        summary = torch.cat([spaces.mean(1), spaces.amax(1)], 1)
        return summary, logits.gather(1, named * len(layout.kinds) + self.kind_of)

    def forward(self, seen: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """Return the log-probability of each action, and the value."""
        known = relu(self.read(seen.index_select(1, self.off_map) * self.scale[self.off_map]))
        summary, logits = torch.zeros(len(seen), 2 * self.tell.out_features), torch.zeros(1)
        if self.layout.spaces:
            summary, logits = self.over_map(seen, known)
        trunk = relu(self.trunk(torch.cat([known, summary], 1)))
        by_kind = self.off_space(trunk)[:, torch.searchsorted(self.kind_of, self.kind_of)]
        logits = logits + torch.where(self.space_of < 0, self.off_space(trunk), by_kind)
        return logits.masked_fill(masks == 0, -1e9).log_softmax(1), self.value(trunk)[:, 0]


class Player:
    """A network as an agent. It draws its actions by the keys that the games hand it."""

    observation_version = 1

    def __init__(self, path: str | None = None, network: Network | None = None) -> None:
        if network is None:
            saved = torch.load(path, weights_only=True)
            network = Network(ps.make(saved["game"]))
            network.load_state_dict(saved["network"])
        self.network = network

    def options(self, game: ps.Game) -> dict[str, Any]:
        if game.name != self.network.layout.game.name:
            raise ps.InputError(f"it was trained in {self.network.layout.game.name}")
        return {}

    @torch.no_grad()
    def act_batch(self, observations: Any, masks: Any, context: Any) -> Any:
        logs, _ = self.network(torch.from_numpy(observations), torch.from_numpy(masks))
        totals, tickets = logs.exp().double().cumsum(1).numpy(), context.keys[:, None] / 2**63
        return (totals > tickets * totals[:, -1:]).argmax(1)


@torch.no_grad()
def rollout(envs: Any, network: Network, seen: Any, masks: Any) -> tuple[Any, ...]:
    """Play some steps. Return the decisions to learn from, the ends, and where the games stand."""
    steps, rows = [], np.arange(envs.num_envs)
    ends: list[tuple[int, float, int]] = []  # The number of the opponent, the win and the score.
    for _ in range(STEPS):
        acting = masks.any(1)  # In the other rows an opponent is to move, or the game has ended.
        inputs = torch.from_numpy(seen[acting]), torch.from_numpy(masks[acting])
        logs, values = network(*inputs) if acting.any() else (inputs[1].float(), torch.zeros(0))
        chosen, actions = logs.exp().multinomial(1), np.zeros(envs.num_envs, np.int64)
        actions[acting] = chosen[:, 0]
        seen, own, ended, _, infos = envs.step(actions)
        others = (infos["rewards"].sum(1) - own) / max(envs.game.players - 1, 1)
        lead = own if envs.game.cooperative else own - RIVALRY * others
        rewards = lead / WIN_IN_POINTS[envs.game.name] + infos["win"] * ended
        decisions = (*inputs, chosen, logs.gather(1, chosen)[:, 0])
        steps.append((decisions, rows[acting], values.numpy(), rewards, ended))
        met = infos["opponents"][ended].max(1)
        ends += zip(met, infos["win"][ended], infos["final_score"][ended], strict=True)
        masks = infos["action_mask"]
    return advantages(steps, envs.num_envs), ends, seen, masks


def advantages(steps: list[Any], n: int) -> list[Tensor]:
    """Generalised advantage estimates, from each decision to the same seat's next one."""
    ahead, earned, known, parts = np.zeros(n), np.zeros(n), np.zeros(n, bool), []
    for decisions, rows, values, rewards, ended in reversed(steps):
        ahead[ended], earned[ended], known[ended] = 0, 0, True
        earned += rewards
        gains = (earned[rows] + ahead[rows] - values) * known[rows]
        targets = torch.tensor(gains).float(), torch.tensor(values + gains).float()
        parts.append([part[known[rows]] for part in (*decisions, *targets)])
        ahead[rows], earned[rows], known[rows] = values + TRACE * gains, 0, True
    return [torch.cat(column) for column in zip(*parts, strict=True)]


def update(network: Network, optimiser: Any, batch: list[Tensor], left: float) -> dict[str, float]:
    """One epoch of PPO. `left` falls from 1 to 0 over the training."""
    optimiser.param_groups[0]["lr"], spread = RATE * left, batch[4].std()
    for rows in torch.randperm(len(batch[0])).tensor_split(max(len(batch[0]) // MINIBATCH, 1)):
        seen, masks, chosen, before, gains, returns = (part[rows] for part in batch)
        logs, values = network(seen, masks)
        ratio, gains = (logs.gather(1, chosen)[:, 0] - before).exp(), gains / spread
        kept = torch.minimum(ratio * gains, ratio.clamp(1 - CLIP, 1 + CLIP) * gains).mean()
        entropy, error = -(logs.exp() * logs).sum(1).mean(), (values - returns).square().mean()
        optimiser.zero_grad()
        (error / 2 - kept - ENTROPY * left * entropy).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
    return {"entropy": entropy.item(), "value error": error.item()}


def pool_of(selves: list[Player]) -> dict[Any, float]:
    shares = dict.fromkeys(selves, (1 - HEURISTIC_SHARE) / len(selves))
    return {"heuristic": HEURISTIC_SHARE, **shares}


def train(name: str, minutes: float, out: Path, seed: int = 0) -> Player:
    from torch.utils.tensorboard import SummaryWriter

    torch.manual_seed(seed)
    network, path = Network(game := ps.make(name)), out / "checkpoint.pt"
    optimiser = torch.optim.Adam(network.parameters(), RATE)
    saved: dict[str, Any] = {"game": game.name, "updates": 0, "decisions": 0, "seconds": 0.0}
    if path.exists():
        saved = torch.load(path, weights_only=True)
        Player(str(path)).options(game)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
    selves = [Player(network=copy.deepcopy(network))]
    options: Any = {"opponents": pool_of(selves), "reward": "score", "wait": False}
    envs: Any = gymnasium.make_vec(f"pangaia/{game.name}-v1", ENVS, **options)
    seen, infos = envs.reset(seed=seed << 32 | saved["updates"])
    masks, began = infos["action_mask"], time.monotonic() - saved["seconds"]
    with SummaryWriter(out) as board:
        while (left := 1 - saved["seconds"] / (60 * minutes)) > 0:
            batch, ends, seen, masks = rollout(envs, network, seen, masks)
            figures = update(network, optimiser, batch, left)
            if against := [end[1:] for end in ends if end[0] == 0]:
                wins, score = np.mean(against, axis=0).tolist()
                figures |= {"wins against heuristic": wins, "score against heuristic": score}
            saved["updates"] += 1
            saved["decisions"] += len(batch[0])
            saved["seconds"] = time.monotonic() - began
            for label, figure in figures.items():
                board.add_scalar(label, figure, saved["decisions"])
            if saved["updates"] % SNAPSHOT_EVERY == 0:
                selves = [*selves, Player(network=copy.deepcopy(network))][-POOL:]
                envs.opponents = pool_of(selves)
                print(f"{saved['decisions']:,} decisions: {figures}", flush=True)
            saved |= {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save(saved, draft := path.with_suffix(".part"))
            draft.replace(path)
    return Player(network=network)


def main(
    game: Annotated[str, typer.Argument(help="forests, gods or sprout.")],
    out: Annotated[Path, typer.Option(help="For the checkpoint and TensorBoard's logs.")],
    minutes: Annotated[float, typer.Option(min=0.001)] = 60,
    seed: Annotated[int, typer.Option(min=0, max=2**30)] = 0,
) -> None:
    """Train by self-play."""
    print(ps.evaluate(train(game, minutes, out, seed), f"{game}-2p").matches.round(3))


if __name__ == "__main__":
    run_script(main)
