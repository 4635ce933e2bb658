"""The baseline in agents/examples/self_play_ppo.py."""

import numpy as np
import pytest

import pangaia_sim as ps
from tests.envs.common import every_game

pytestmark = pytest.mark.ci


@pytest.fixture
def ppo(monkeypatch):
    from agents.examples import self_play_ppo

    monkeypatch.setattr(self_play_ppo, "ENVS", 64)
    monkeypatch.setattr(self_play_ppo, "SNAPSHOT_EVERY", 1)
    return self_play_ppo


@every_game
def test_it_trains_goes_on_from_its_checkpoint_and_plays(ppo, name, tmp_path):
    import torch

    ppo.train(name, 0.001, tmp_path)
    first = torch.load(tmp_path / "checkpoint.pt")
    trained = ppo.train(name, (first["seconds"] + 0.01) / 60, tmp_path)
    assert torch.load(tmp_path / "checkpoint.pt")["updates"] == first["updates"] + 1
    assert list(tmp_path.glob("events.out.tfevents*"))
    loaded = ppo.Player(str(tmp_path / "checkpoint.pt"))
    ours, again = (ps.simulate(name, [one, "random"], 4, record=True) for one in (trained, loaded))
    assert ours["moves"].equals(again["moves"])


def test_it_learns(ppo):
    import gymnasium
    import torch

    torch.manual_seed(1)
    envs = gymnasium.make_vec("pangaia/gods-v1", 128, reward="score", turns=6, wait=False)
    network, (seen, infos), rates = ppo.Network(envs.game), envs.reset(seed=1), []
    optimiser, masks = torch.optim.Adam(network.parameters()), infos["action_mask"]
    for _ in range(6):
        batch, wins, seen, masks = ppo.rollout(envs, network, seen, masks)
        ppo.update(network, optimiser, batch, 1.0)
        rates.append(np.mean([win for _, win, _ in wins]))
    assert rates[0] < 0.6 and rates[-1] > 0.8


def test_the_sum_of_neighbours_has_the_right_gradient(ppo):
    import torch

    spaces = torch.rand(1, 3, 2, dtype=torch.double, requires_grad=True)
    links = torch.tensor([[1, 0], [0, 2], [1, 0]])
    weights = torch.tensor([[1, 0], [1, 1], [1, 0]], dtype=torch.double)
    assert torch.autograd.gradcheck(ppo.Around.apply, (spaces, links, weights))


def test_an_advantage_spans_the_steps_in_which_a_seat_waits(ppo):
    import torch

    def step(value, reward, ended=False):
        rows = np.arange(value is not None)
        decisions = (torch.zeros(len(rows)),)
        return decisions, rows, np.array([value] * len(rows)), np.array([reward]), np.array([ended])

    steps = [step(1.0, 2.0), step(None, 3.0), step(4.0, 0.0), step(None, 5.0, True), step(9.0, 9.0)]
    _, gains, _ = ppo.advantages(steps, 1)
    assert gains.tolist() == pytest.approx([5 - 4, 2 + 3 + 4 - 1 + ppo.TRACE * (5 - 4)])
