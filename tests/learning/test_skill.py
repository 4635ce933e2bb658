"""`net:skill=N` errs by missing the better move, and learns as the player that it is."""

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_agents.net import NetAgent
from pangaia_agents.net.releases import shipped_path
from pangaia_agents.search.skill import CUT_OFF
from pangaia_sim.lab.nets import adapted_agents
from pangaia_sim.lab.store.jobs import Train
from tests.learning.common import positions, wins

SHORT = {"turns": 5}


def moves(spec):
    return ps.simulate("gods", spec, 20, seed=3, record=True, workers=1)["moves"].tolist()


def test_full_skill_is_the_plain_net_and_a_lower_one_repeats_its_own_games():
    assert moves("net:skill=100") == moves("net") != moves("net:skill=50")
    assert moves("net:skill=50") == moves("net:release=2,skill=50")
    gods = ps.make("gods")
    assert ps.agent("net:skill=100").options(gods) == ps.agent("net").options(gods)


def test_it_draws_by_softened_priors_and_never_a_move_that_looks_plainly_bad():
    game, net = ps.make("gods"), ps.agent("net:skill=30")
    mixed = 0
    for state in list(positions(game, 1))[:30]:
        priors = net.assess(state).priors
        weights = (priors / priors.max()) ** (1 / net.temperature(game))
        weights[weights < CUT_OFF] = 0
        drawn = np.bincount([net.act(state, seed) for seed in range(400)], minlength=len(priors))
        assert not drawn[weights == 0].any()
        assert drawn / 400 == pytest.approx(weights / weights.sum(), abs=0.1)
        mixed += 1 < np.count_nonzero(drawn) < len(state.legal_actions())
    assert mixed


def test_a_trained_network_keeps_the_scale_of_the_release_that_it_came_from(tmp_path):
    game, heat = ps.make("gods"), {}
    for release in (1, 2):
        out = tmp_path / str(release)
        ps.train(game, games=16, start=shipped_path(game.rules, release), out=out, curve=False)
        heat[release] = NetAgent(out / "net.npz", skill=40).temperature(game)
        assert heat[release] == NetAgent(release=release, skill=40).temperature(game)
    assert heat[1] != heat[2]


@pytest.mark.parametrize("game", ["forests", "gods", "sprout"])
def test_each_lower_skill_is_hotter(game):
    heat = [ps.agent(f"net:skill={skill}").temperature(ps.make(game)) for skill in range(101)]
    assert (np.diff(heat) < 0).all() and heat[100] == 0


@pytest.mark.ci
@pytest.mark.parametrize("game", ["forests", "gods"])
@pytest.mark.parametrize("skill", [25, 50, 75, 100])
def test_25_points_of_skill_win_clearly(game, skill):
    assert 0.6 < wins(game, f"net:skill={skill}", f"net:skill={skill - 25}", 600) < 0.85


@pytest.mark.parametrize("options", ["skill=101", "skill=-1", "skill=0.5", "skill=50,sims=8"])
def test_a_skill_that_means_nothing_is_refused(options):
    with pytest.raises(ps.InputError, match="skill"):
        ps.agent(f"net:{options}")


def test_a_restricted_skill_keeps_its_restriction():
    results = ps.simulate("gods", "net:skill=0,never=wall", 20, workers=1)
    assert not results["walls_built"].any()


def test_it_adapts_at_its_own_skill():
    game, specs = ps.make("gods", **SHORT), ("net", "net:skill=100", "net:skill=10")
    full, same, low = (Train.adapting(game, ps.agent(spec)).key for spec in specs)
    assert full == same != low
    design = {"game": "gods", "games": 4, "setup": SHORT, "adapt": {"games": 64, "runs": 1}}
    results = ps.study(design | {"lineups": [["net"], ["net:skill=10"]]}, workers=1)
    options = {name: one.options(game) for name, one in adapted_agents(results).items()}
    assert options["net:skill=10"]["skill"] == 10
    assert options["net:skill=10"]["checksum"] != options["net"]["checksum"]
