"""AlphaZero in a page: your network in our search. It needs torch. From the repository's root:

python agents/examples/alphazero.py

It learns a short game of Gods, and prints how often its network alone beats `random`.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

import pangaia_sim as ps
from pangaia_agents.search.batched import BatchSearch


class Network(nn.Module):
    observation_version = 1  # For the search, and for its own games as an agent.

    def __init__(self, game: ps.Game, width: int = 128) -> None:
        super().__init__()
        self.scale = ps.Layout(game, version=1).scale
        self.trunk = nn.Sequential(nn.Linear(len(self.scale), width), nn.ReLU())
        self.policy, self.value = nn.Linear(width, game.num_actions), nn.Linear(width, game.players)

    def forward(self, observations: NDArray[Any], masks: NDArray[Any]) -> tuple[Any, Any]:
        """The logarithms of the priors, and of the seats' chances, counted from the observer."""
        units = self.trunk(torch.as_tensor(observations * self.scale))
        logits = self.policy(units).masked_fill(torch.as_tensor(masks == 0), -1e9)
        return logits.log_softmax(1), self.value(units).log_softmax(1)

    @torch.no_grad()
    def evaluate(self, observations: NDArray[Any], masks: NDArray[Any]) -> tuple[Any, Any]:
        priors, chances = self(observations, masks)
        return priors.exp().numpy(), chances.exp().numpy()

    def act_batch(self, observations: NDArray[Any], masks: NDArray[Any]) -> NDArray[Any]:
        return self.evaluate(observations, masks)[0].argmax(axis=1)


def self_play(game: ps.Game, search: BatchSearch, games: int, rng: Any) -> list[NDArray[Any]]:
    """Return each decision's observation, mask, improved policy, and how its game ended."""
    states, steps = ps.Batch.new(game, games, int(rng.integers(2**62))), []
    while not states.over.all():
        found, live = search(states, int(rng.integers(2**62))), np.flatnonzero(~states.over)
        seen = states.observe(version=1)
        parts = seen, states.mask(), found.policy, states.player, np.arange(games)
        steps.append([part[live] for part in parts])
        states.apply((found.policy / rng.exponential(size=found.policy.shape)).argmax(axis=1))
    *targets, movers, rows = map(np.concatenate, zip(*steps, strict=True))
    seats = (movers[:, None] + np.arange(game.players)) % game.players
    return [*targets, states.wins()[rows[:, None], seats]]


def train(game: ps.Game, rounds: int = 8, games: int = 64, seed: int = 0) -> list[float]:
    """Return the network's wins against `random`: at the start, and after each round."""
    torch.manual_seed(seed)
    network, rng = Network(game), np.random.default_rng(seed)
    search = BatchSearch(network.evaluate, sims=16, noise=0.25)
    optimiser, curve = torch.optim.Adam(network.parameters(), 3e-3), [wins(game, network)]
    for _ in range(rounds):
        observations, masks, policies, results = self_play(game, search, games, rng)
        for rows in rng.integers(len(masks), size=(50, 128)):
            priors, chances = network(observations[rows], masks[rows])
            fit = (torch.as_tensor(policies[rows]) * priors).sum(1)
            fit += (torch.as_tensor(results[rows]) * chances).sum(1)
            optimiser.zero_grad()
            (-fit.mean()).backward()
            optimiser.step()
        curve.append(wins(game, network))
        print(f"After {len(curve) - 1} rounds it wins {curve[-1]:.0%}", flush=True)
    return curve


def wins(game: ps.Game, network: Network) -> float:
    results = ps.simulate(game, [network] + ["random"] * (game.players - 1), games=400, seed=1)
    return float(results[results["agent"] == "Network"]["win"].mean())


if __name__ == "__main__":
    train(ps.make("gods", turns=3))
