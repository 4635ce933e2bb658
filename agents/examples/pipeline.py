"""One network from start to end: cloned from `net`, improved by PPO, searched with, and scored.

    python -m agents.examples.pipeline

Run it from the repository's root, with the extra `rl`. It learns a short game of Gods.
"""

import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import huber_loss

import pangaia_sim as ps
from pangaia_agents.search.batched import BatchSearch
from pangaia_sim.core.misfits import MisfitWarning

from .self_play_ppo import Config, Network, Player, train


def clone(game: ps.Game, network: Network, steps: int, rng: Any) -> None:
    """Learn the priors and chances of `net`, in positions that its priors lead to."""
    teacher: Any = ps.agent("net")
    states, optimiser = ps.Batch.new(game, 128, 1), torch.optim.Adam(network.parameters(), 3e-3)
    for _ in range(steps):
        chances, priors = teacher.assess(states)
        twin = network.layout.symmetries[rng.integers(len(network.layout.symmetries))]
        seen, masks = states.observe(version=1), states.mask()
        logs, values = network(seen[:, twin.observations], masks[:, twin.actions])
        own = torch.tensor(chances[np.arange(len(states)), states.player]).float()
        fit = (torch.tensor(priors[:, twin.actions]) * logs).sum(1).mean()
        optimiser.zero_grad()
        (4 * huber_loss(values, own) - fit).backward()
        optimiser.step()
        states.apply((priors**0.5 / rng.exponential(size=priors.shape)).argmax(axis=1))
        if ended := int(states.over.sum()):
            states[states.over] = ps.Batch.new(game, ended, int(rng.integers(2**62)))


def searching(network: Network, sims: int) -> BatchSearch:
    @torch.no_grad()
    def evaluate(observations: Any, masks: Any) -> tuple[Any, Any]:
        logs, values = network(observations, masks)
        own = values.clamp(0, 1)
        return logs.exp().numpy(), torch.stack([own, 1 - own], 1).numpy()

    return BatchSearch(evaluate, sims, version=1)


def wins(game: ps.Game, agent: Any, games: int) -> float:
    results = ps.simulate(game, [agent, "heuristic:epsilon=0.2"], games, seed=1)
    ours = ps.win_rates(results).set_index("agent").loc[type(agent).__name__]
    print(f"  wins {ours.win_rate:.0%} ({ours.low:.0%} to {ours.high:.0%})", flush=True)
    return ours.win_rate


def main() -> dict[str, Any]:
    """Return the wins against a careless `heuristic` after each stage, and the scorecard."""
    game = ps.make("gods", turns=3)
    network = Network(game)
    found: dict[str, Any] = {}
    print("Untrained")
    found["untrained"] = wins(game, Player(network=network), 400)
    print("Cloned")
    clone(game, network, 150, np.random.default_rng(1))
    found["cloned"] = wins(game, Player(network=network), 400)
    print("Improved")
    # Only a win pays, so the value stays the mover's chance to win, which the search needs.
    config = Config(100_000, point=0, discount=1, rate=1e-3, entropy=0.01)
    with tempfile.TemporaryDirectory() as out:
        train(game, network, config, Path(out))
    found["improved"] = wins(game, Player(network=network), 400)
    print("Searching")
    found["searching"] = wins(game, searching(network, sims=8), 40)
    print("Scored, on the whole game")
    found["card"] = ps.evaluate(Player(network=network), "gods-2p-v2", quick=True)
    print(found["card"].ratings)
    return found


if __name__ == "__main__":
    warnings.simplefilter("ignore", MisfitWarning)  # Our agents were made for the whole game.
    main()
