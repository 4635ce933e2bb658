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
from typing import Annotated, Any, NamedTuple

import gymnasium
import numpy as np
import torch
import typer
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, huber_loss, one_hot, pad, relu

import pangaia_sim as ps
from pangaia_sim.cli import run_script

ENVS, STEPS, EPOCHS, MINIBATCH = 512, 32, 2, 256
RATE, TRACE, CLIP, ENTROPY, CRITIC = 1.5e-3, 0.8, 0.2, 0.1, 4.0
POOL, SNAPSHOT_EVERY = 2, 20  # Past selves, and the updates between two of them.
HEURISTIC_SHARE = 0.9
# What a rival's point costs, until it has risen to 1. At 1, a novice only ends the game early.
RIVALRY = 0.25
WIN_IN_POINTS = {"forests": 5, "gods": 100, "sprout": 5}
# Two weak players can stall and hoard. Such games would fill the rows, and the values diverge.
LIMITS = {"forests": {"max_rounds": 25}}
NOTHING = 255
BY_SEAT = ("life", "supply", "treetops", "unlocked", "rituals_played", "starter", "score")
OF_TURN = ("phase", "stage", "planting", "ritual_shape", "slot", "pending", "ending", "decks")


class Around(torch.autograd.Function):
    """A weighted sum of each space's neighbours. Links are mutual, so its gradient is one too."""

    @staticmethod
    def forward(ctx: Any, spaces: Tensor, links: Tensor, weights: Tensor) -> Tensor:
        ctx.graph, rows = (links, weights), spaces.detach().flatten(0, 1)
        return embedding_bag(links, rows, mode="sum", per_sample_weights=weights).view_as(spaces)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Any:
        return Around.forward(ctx, gradient, *ctx.graph), None, None


class Inputs(NamedTuple):
    """Observations as the network reads them, with the rows first."""

    plain: Tensor  # What belongs to no space or card.
    spaces: Tensor  # By space and feature. The first feature is whether the map has it.
    links: Tensor  # By space: its neighbours, padded with the number of spaces.
    cards: Tensor  # By card and feature.
    anchors: Tensor  # By card: the space where it would be played.
    named: Tensor  # By action: its space, or after those its card, or NOTHING.


def any_inputs(layout: ps.Layout, seen: Tensor) -> Inputs:
    """The observation as it is. A game with no map gets one blank space."""
    rows, scaled = len(seen), seen * torch.from_numpy(layout.scale)
    spaces, links = torch.ones(rows, 1, 1), torch.ones(rows, 1, 1, dtype=torch.uint8)
    named = torch.from_numpy(layout.space_of.astype(np.uint8)).repeat(rows, 1)
    if layout.spaces:
        spaces = torch.cat([layout.exists(seen)[..., None], scaled[:, layout.by_space]], 2)
        links = layout.neighbours(seen)
    if "pawn" in layout.slices:  # In Gods a walk or a break names a side of the mover's pawn.
        parts = layout.split(seen)
        sides = links[torch.arange(rows), (parts["pawn"] * parts["owner"][..., 0]).argmax(1)]
        for kind in ("walk", "break"):
            named[:, layout.kind_of == layout.kinds.index(kind)] = sides
    no_cards = torch.zeros(rows, 0, 1), torch.zeros(rows, 0, dtype=torch.long)
    return Inputs(scaled[:, layout.off_map], spaces, links, *no_cards, named)


def by_side(by_seat: Tensor) -> Tensor:
    """Reduce the seats, on axis 1, to the mover and the most of any rival."""
    return torch.stack([by_seat[:, 0], by_seat[:, 1:].amax(1)], 1)


def by_hand(by_card: Tensor) -> Tensor:
    """From a figure by side and card: each side's best open card, and the mover's secret one."""
    return torch.cat([by_card[:, :, :3].amax(2), by_card[:, :1, 3]], 1)


def trail_lengths(ends: Tensor, wood: Tensor, near: Tensor) -> Tensor:
    """For each set of ends and each space: the Trees on a path to the farthest end, up to 5."""
    front, reached, lengths = near, near + torch.eye(near.shape[1]), 2 * (ends @ near).sign()
    for length in (3, 4, 5):
        front = relu(((front * wood) @ near).sign() - reached)
        reached, lengths = reached + front, lengths.maximum(length * (ends @ front).sign())
    return lengths


def forests_inputs(layout: ps.Layout, seen: Tensor) -> Inputs:
    """What each space means for the cards, as if all Seeds had grown.

    No input of a space names its element, so what is learnt of one holds for all four.
    The axes are row, side (the mover, then its rivals), card and space, where they apply.
    """
    parts, rows = layout.split(seen), len(seen)
    live = parts["exists"].any(0).nonzero()[:, 0]  # Spaces that no row has are left out.
    places = torch.full((len(layout.spaces) + 1,), n := len(live))
    places[live] = torch.arange(n)
    links = places[parts["neighbours"][:, live].long()]
    near = torch.zeros(rows, n, n + 1).scatter_(2, links, 1)[..., :n].contiguous()
    exists, element, marks, *pieces = (
        parts[name].index_select(1, live).view(rows, n, -1).mT.contiguous().float()
        for name in ("exists", "element", "marks", "trees", "seeds", "spirits")
    )
    levels, seeds, spirits = map(by_side, pieces)
    trees, tall, height = levels.sign(), (levels > 1).float(), levels.amax(1, True).clamp(min=1)
    grown = trees + seeds.sign() * (1 - trees.amax(1, True))
    wood, land = grown.amax(1, True), element.sum(1, True)
    sprouts, free = grown - trees, land - wood
    beside = torch.cat([wood - tall.flip(1), trees, sprouts, spirits, free], 1) @ near
    shade, held = (near * (height * wood)).amax(2)[:, None], grown[:, :, None] * element[:, None]

    shape, asks = (
        torch.cat([parts[f"open_{name}"], parts[f"secret_{name}"][:, :1]], 1).float()
        for name in ("shape", "elements")
    )
    paths = trail_lengths(torch.cat([held.flatten(1, 2), marks[:, 4:5]], 1), wood, near)
    trail = asks[:, None] @ (paths[:, :8].view_as(held) * (1 - element[:, None]))
    star, peak = (beside[:, :2] + 1) * (wood @ near).sign(), (height + 1) * (height > shade)
    is_trail, is_star, is_peak = shape[:, None, :, :, None].unbind(3)
    life = is_trail * trail + is_star * star[:, :, None] + is_peak * peak[:, :, None]
    worth = (suits := asks @ element)[:, None] * life / 4  # With a Tree there, as its anchor.
    best = (anchored := worth * grown[:, :, None]).amax(3, True)
    gain, key = relu(worth - best), (anchored == best) * anchored
    at_stake = by_hand(key)
    lacks, stock = 1 - held.amax(3), by_side(parts["resources"]).float()
    needs = lacks, lacks * asks[:, :3].sum(1, True), stock.clamp(max=2) / 2
    spaces = [
        exists, land, free, trees, tall, height / 4, seeds.sign(), seeds / 2, spirits, marks,
        beside / 2, shade / 2, peak / 4, paths[:, 8:] / 4, by_hand(worth), by_hand(gain),
        gain[:, :, :3].sum(2), at_stake, at_stake @ near, shape[:, :3].mT @ suits[:, :3],
        shape[:, 3:].mT * suits[:, 3:],
        torch.cat([*needs, parts["ritual_elements"][:, None]], 1) @ element,
    ]  # fmt: skip
    now, best = by_side(parts["card_life"]) / 4, best[..., 0]
    cards = [
        shape.mT, torch.eye(4)[3:].expand(rows, 1, 4), now, now.sign(), best, lacks @ asks.mT,
        (worth * free[:, None]).amax(3), now[:, :1] == now[:, :1].amax(2, True),
    ]  # fmt: skip
    scaled, rest = layout.split(seen * torch.from_numpy(layout.scale)), parts["rest_element"][:, :1]
    left, score = parts["decks"][:, 0] + parts["open_shape"].sum((1, 2)), by_side(scaled["score"])
    plain = [
        *(scaled[name][:, :2] for name in BY_SEAT), *(scaled[name] for name in OF_TURN), stock / 2,
        one_hot(left.clamp(max=10), 11), one_hot(parts["life"][:, 0].clamp(max=4).long(), 5),
        one_hot(stock.count_nonzero(2), 5), 4 * score.diff(), (rest * stock[:, :1].sign()).sum(2),
        rest.float() @ held[:, 0].sum(2, True), trees.sum(2) / 4, sprouts.sum(2) / 2,
        lacks.sum(2) / 2, by_hand(now), by_hand(best),
    ]  # fmt: skip
    named = torch.where(places < n, places, NOTHING)[layout.space_of]
    for kind in ("ritual", "take"):  # Taking from the deck goes by the card that is given up.
        named[layout.kind_of == layout.kinds.index(kind)] = n + torch.arange(4)
    return Inputs(
        torch.cat([part.flatten(1) for part in plain], 1), torch.cat(spaces, 1).mT.contiguous(),
        links.byte(), torch.cat(cards, 1).mT, (key[:, 0] + worth[:, 0] / 1000).argmax(2),
        named.byte().expand(rows, -1),
    )  # fmt: skip


class Network(nn.Module):
    """A graph network over the map, and one layer for all cards, beside a plain network."""

    def __init__(self, game: ps.Game, width: int = 32, hidden: int = 96, hops: int = 2) -> None:
        super().__init__()
        self.layout = layout = ps.Layout(game, version=1)
        self.kind_of, actions = torch.tensor(layout.kind_of), np.arange(game.num_actions)
        firsts = np.searchsorted(layout.kind_of, layout.kind_of)  # One bias for all of a kind.
        self.bias_of = torch.tensor(np.where(layout.space_of < 0, actions, firsts))
        sample = self.inputs(ps.Batch.new(game, 1, seed=0).observe(version=1))
        self.read = nn.Linear(sample.plain.shape[1], hidden)
        self.space = nn.Linear(sample.spaces.shape[2], width)
        self.card = nn.Linear(sample.cards.shape[2] + width, width)
        self.tell = nn.Linear(hidden, 2 * width)
        self.hops = nn.ModuleList(nn.Linear(2 * width, width) for _ in range(hops))
        self.trunk, self.value = nn.Linear(hidden + 3 * width, 128), nn.Linear(128, 1)
        self.on_node, self.bias = nn.Linear(width, len(layout.kinds)), nn.Linear(128, len(actions))
        for head in (self.on_node, self.bias):
            nn.init.zeros_(head.weight)

    def inputs(self, observations: Any) -> Inputs:
        read = forests_inputs if self.layout.game.name == "forests" else any_inputs
        return read(self.layout, torch.from_numpy(observations))

    def forward(self, inputs: Inputs, masks: Tensor) -> tuple[Tensor, Tensor]:
        """Return the log-probability of each action, and the value."""
        (rows, n, _), exists = inputs.spaces.shape, inputs.spaces[..., :1]
        firsts, linked = n * torch.arange(rows)[:, None, None], inputs.links < n
        graph = (firsts + inputs.links * linked).flatten(0, 1), linked.flatten(0, 1) / 2
        known = relu(self.read(inputs.plain.clamp(-4, 4)))
        to_spaces, to_cards = self.tell(known)[:, None].chunk(2, 2)
        spaces = relu(self.space(inputs.spaces) + to_spaces)
        for hop in self.hops:
            spaces = spaces + relu(hop(torch.cat([spaces, Around.apply(spaces, *graph)], 2)))
        spaces = spaces * exists
        anchors = spaces.take_along_dim(inputs.anchors[..., None], 1)
        cards = relu(self.card(torch.cat([inputs.cards, anchors], 2)) + to_cards)
        summary = [known, 2 * spaces.sum(1) / exists.sum(1), spaces.max(1)[0], cards.sum(1) / 4]
        trunk = relu(self.trunk(torch.cat(summary, 1)))
        by_node = pad(self.on_node(torch.cat([spaces, cards], 1)), (0, 0, 0, 1))
        named = inputs.named.clamp(max=by_node.shape[1] - 1).long()
        logits = by_node.flatten(1).gather(1, named * by_node.shape[2] + self.kind_of)
        logits = logits + self.bias(trunk).index_select(1, self.bias_of)
        return logits.masked_fill(masks == 0, -1e9).log_softmax(1), self.value(trunk)[:, 0]


def draw(logs: Tensor, tickets: Tensor) -> Tensor:
    """An action for each row, by a ticket from 0 to 1."""
    totals = logs.softmax(1).double().cumsum(1)
    return (totals <= tickets[:, None] * totals[:, -1:]).sum(1)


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
        logs, _ = self.network(self.network.inputs(observations), torch.from_numpy(masks))
        return draw(logs, torch.from_numpy(context.keys / 2**63)).numpy()


@torch.no_grad()
def rollout(envs: Any, network: Network, seen: Any, masks: Any, left: float) -> tuple[Any, ...]:
    """Play some steps. Return the decisions to learn from, the ends, and where the games stand."""
    steps, rows = [], np.arange(envs.num_envs)
    ends: list[tuple[int, float, int]] = []  # The number of the opponent, the win and the score.
    for _ in range(STEPS):
        acting = masks.any(1)  # In the other rows an opponent is to move, or the game has ended.
        read = acting | (rows == 0)  # So that the batch is never empty.
        inputs, allowed = network.inputs(seen[read]), torch.from_numpy(masks[read])
        logs, values = network(inputs, allowed)
        chosen, actions = draw(logs, torch.rand(len(logs))), np.zeros(envs.num_envs, np.int64)
        actions[read] = chosen
        seen, own, ended, _, infos = envs.step(actions)
        others = (infos["rewards"].sum(1) - own) / max(envs.game.players - 1, 1)
        lead = own if envs.game.cooperative else own - (1 - left + left * RIVALRY) * others
        rewards = lead / WIN_IN_POINTS[envs.game.name] + infos["win"] * ended
        taken = *inputs, allowed, chosen, logs.gather(1, chosen[:, None])[:, 0], values
        *decisions, values = (part[int(not acting[0]) :] for part in taken)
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
    """PPO's epochs. `left` falls from 1 to 0 over the training."""
    optimiser.param_groups[0]["lr"], spread = RATE * left, batch[-2].std()
    order = torch.cat([torch.randperm(len(batch[0])) for _ in range(EPOCHS)])
    for rows in order.tensor_split(max(len(order) // MINIBATCH, 1)):
        *inputs, masks, chosen, before, gains, returns = (p.index_select(0, rows) for p in batch)
        logs, values = network(Inputs(*inputs), masks)
        ratio, gains = (logs.gather(1, chosen[:, None])[:, 0] - before).exp(), gains / spread
        kept = torch.minimum(ratio * gains, ratio.clamp(1 - CLIP, 1 + CLIP) * gains).mean()
        entropy, error = -(logs.softmax(1) * logs).sum(1).mean(), huber_loss(values, returns)
        optimiser.zero_grad()
        (CRITIC * error - kept - ENTROPY * left * entropy).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimiser.step()
    return {"entropy": entropy.item(), "value error": error.item()}


def pool_of(selves: list[Player]) -> dict[Any, float]:
    shares = dict.fromkeys(selves, (1 - HEURISTIC_SHARE) / len(selves))
    return {"heuristic": HEURISTIC_SHARE, **shares}


def train(name: str, minutes: float, out: Path, seed: int = 0) -> Player:
    from torch.utils.tensorboard import SummaryWriter

    torch.manual_seed(seed)
    network, path = Network(game := ps.make(name)), out / "checkpoint.pt"
    optimiser = torch.optim.AdamW(network.parameters(), RATE, fused=True)
    saved: dict[str, Any] = {"game": game.name, "updates": 0, "decisions": 0, "seconds": 0.0}
    if path.exists():
        saved = torch.load(path, weights_only=True)
        Player(str(path)).options(game)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
    selves = [Player(network=copy.deepcopy(network))]
    options: Any = {"opponents": pool_of(selves), "reward": "score", "wait": False}
    options |= LIMITS.get(game.name, {})
    envs: Any = gymnasium.make_vec(f"pangaia/{game.name}-v1", ENVS, **options)
    seen, infos = envs.reset(seed=seed << 32 | saved["updates"])
    masks, began = infos["action_mask"], time.monotonic() - saved["seconds"]
    with SummaryWriter(out) as board:
        while (left := 1 - saved["seconds"] / (60 * minutes)) > 0:
            batch, ends, seen, masks = rollout(envs, network, seen, masks, left)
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
    torch.set_flush_denormal(True)  # Unlikely actions have gradients so small that they are slow.
    print(ps.evaluate(train(game, minutes, out, seed), f"{game}-2p").matches.round(3))


if __name__ == "__main__":
    run_script(main)
