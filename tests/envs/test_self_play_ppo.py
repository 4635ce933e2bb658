"""The baseline in agents/examples/self_play_ppo.py."""

import numpy as np
import pytest

import pangaia_sim as ps
from tests.envs.common import every_game, some_legal_by_row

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
        batch, wins, seen, masks = ppo.rollout(envs, network, seen, masks, 1.0)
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


def positions(players, decisions=60):
    states, rng = ps.Batch.new(ps.make("forests", players=players), 16, 1), np.random.default_rng(1)
    for _ in range(decisions):
        states.apply(some_legal_by_row(states.mask(), rng))
    return states.observe(version=1), states.mask()


def test_a_trail_goes_through_trees_to_its_farthest_end(ppo):
    import torch

    near = (torch.diag(torch.ones(5), 1) + torch.diag(torch.ones(5), -1))[None]  # Six in a row.
    wood, ends = torch.tensor([[[1.0, 1, 1, 0, 1, 0]]]), torch.tensor([[[1.0, 0, 1, 0, 0, 0]]])
    assert ppo.trail_lengths(ends, wood, near).tolist() == [[[3, 2, 3, 4, 0, 0]]]


def test_the_inputs_of_spaces_and_cards_are_the_same_with_the_elements_swapped(ppo):
    network, (seen, _) = ppo.Network(ps.make("forests")), positions(2)
    twin = seen[:, network.layout.symmetries[9].observations]
    ours, theirs = network.inputs(seen), network.inputs(twin)
    assert (twin != seen).any() and ours.spaces.std(0).max() > 0
    assert ours.spaces.equal(theirs.spaces) and ours.cards.equal(theirs.cards)


def test_a_row_is_rated_alike_beside_larger_maps(ppo):
    import torch

    network, small, large = ppo.Network(ps.make("forests")), positions(2), positions(4)
    torch.nn.init.normal_(network.on_node.weight)
    seen, masks = (np.concatenate(parts) for parts in zip(small, large, strict=True))
    alone = network(network.inputs(small[0]), torch.from_numpy(small[1]))
    mixed = network(network.inputs(seen), torch.from_numpy(masks))
    for ours, theirs in zip(alone, mixed, strict=True):
        torch.testing.assert_close(ours, theirs[: len(ours)], atol=1e-4, rtol=1e-4)
