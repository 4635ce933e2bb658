"""The baseline in agents/examples/self_play_ppo.py, and the pipeline that builds on it."""

from dataclasses import replace

import numpy as np
import pytest

import pangaia_sim as ps
from tests.envs.common import SHORT, every_game, refused, some_legal_by_row

pytestmark = pytest.mark.ci


@pytest.fixture
def ppo():
    from agents.examples import self_play_ppo

    return self_play_ppo


@pytest.fixture
def config(ppo):
    """Six updates, and a checkpoint after every other."""
    return ppo.Config(6 * 16 * 24, point=0.1, seed=1, games=16, horizon=24, save_every=2)


def weights(network):
    return np.concatenate([part.detach().numpy().ravel() for part in network.parameters()])


@every_game
def test_a_run_that_is_broken_off_ends_with_the_weights_of_an_unbroken_one(
    ppo, config, name, tmp_path, monkeypatch
):
    game = ps.make(name, **SHORT[name])
    unbroken, broken, resumed = (ppo.Network(game, seed=1) for _ in range(3))
    ppo.train(game, unbroken, config, tmp_path / "unbroken")
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        updates = iter([ppo.update] * 3)
        patch.setattr(ppo, "update", lambda *given: next(updates)(*given))
        ppo.train(game, broken, config, tmp_path / "broken")
    assert ppo.load(tmp_path / "broken/checkpoint.pt")["updates"] == 2
    ppo.train(game, resumed, config, tmp_path / "broken")
    assert np.array_equal(weights(resumed), weights(unbroken))
    assert not np.array_equal(weights(broken), weights(unbroken))

    players = ppo.Player(network=unbroken), ppo.Player(str(tmp_path / "broken/checkpoint.pt"))
    ours, again = (ps.simulate(game, [one, "random"], 4, record=True) for one in players)
    assert ours["moves"].equals(again["moves"])


def test_a_checkpoint_of_another_run_is_refused_and_kept(ppo, config, tmp_path):
    game, path = ps.make("sprout", challenges=2), tmp_path / "checkpoint.pt"
    ppo.train(game, ppo.Network(game), config, tmp_path)
    before = path.read_bytes()
    with refused("differs in setup, seed"):
        ppo.train(ps.make("sprout"), ppo.Network(game), replace(config, seed=2), tmp_path)
    assert path.read_bytes() == before
    with refused("observations of sprout"):
        ps.simulate("gods", ppo.Player(str(path)))
    path.write_bytes(before[:1000])
    with refused("damaged"):
        ppo.Player(str(path))


def test_adapting_trains_a_copy(ppo):
    game = ps.make("sprout", challenges=2)
    player = ppo.Player(network=ppo.Network(game))
    before, adapted = weights(player.network), player.adapted(game, 8192)
    assert np.array_equal(weights(player.network), before)
    assert not np.array_equal(weights(adapted.network), before)


def test_one_network_is_cloned_improved_searched_with_and_scored():
    from agents.examples.pipeline import main

    found = main()
    assert found["untrained"] + 0.1 < found["cloned"] < found["improved"]
    assert found["searching"] > found["untrained"] + 0.1
    assert found["card"].matches.set_index("rival")["win_rate"]["random"] > 0.8


def test_the_sum_of_neighbours_has_the_right_gradient(ppo):
    import torch

    spaces = torch.rand(1, 3, 2, dtype=torch.double, requires_grad=True)
    links = torch.tensor([[1, 0], [0, 2], [1, 0]])
    shares = torch.tensor([[1, 0], [1, 1], [1, 0]], dtype=torch.double)
    assert torch.autograd.gradcheck(ppo.Around.apply, (spaces, links, shares))


def test_an_advantage_spans_the_turns_of_other_seats(ppo, config):
    def step(seat, value, rewards, ended=False):
        return (), *(np.array([part]) for part in (seat, value, rewards, ended))

    steps = [step(0, 1.0, [2, 0]), step(1, 7.0, [3, 1]), step(0, 4.0, [5, 8], True)]
    gains, _ = ppo.advantages([*steps, step(0, 9.0, [9, 9])], replace(config, discount=0.5))
    first = 2 + 3 + 0.5 * (4 + config.trace * (5 - 4)) - 1
    assert gains.tolist() == pytest.approx([5 - 4, 1 + 8 - 7, first])


def test_a_row_is_rated_alike_beside_larger_maps(ppo):
    import torch

    def positions(players):
        game, rng = ps.make("forests", players=players), np.random.default_rng(1)
        states = ps.Batch.new(game, 16, 1)
        for _ in range(60):
            states.apply(some_legal_by_row(states.mask(), rng))
        return states.observe(version=1), states.mask()

    network, small, large = ppo.Network(ps.make("forests")), positions(2), positions(4)
    torch.nn.init.normal_(network.on_space.weight)
    mixed = network(*(np.concatenate(parts) for parts in zip(small, large, strict=True)))
    for ours, theirs in zip(network(*small), mixed, strict=True):
        torch.testing.assert_close(ours, theirs[: len(ours)], atol=1e-4, rtol=1e-4)
