"""Wherever an agent plays rules that it was not made for, the call and the saved file say so."""

import io

import gymnasium
import pytest

import pangaia_sim as ps
from pangaia_agents.net.releases import shipped_path
from pangaia_sim.cli import main
from pangaia_sim.core.misfits import MisfitWarning
from pangaia_sim.lab.benchmark import TASKS
from pangaia_sim.lab.play.simulation import Lineup
from tests.learning.common import pig

SHORT = ps.make("gods", turns=2)
TOLD = r"net was not made for these rules \(turns changed\)"


@pytest.mark.parametrize("spec", ["heuristic", "MCTS:sims=5", "net", "net:never=wall"])
def test_a_stock_agent_fits_the_usual_rules_alone(spec):
    assert ps.agent(spec).misfit(ps.make("gods")) == []
    assert ps.agent(spec).misfit(SHORT) == ["turns"]


@pytest.mark.parametrize("spec", ["random", "uct", "uct:never=wall", max])
def test_an_agent_that_knows_no_rules_fits_all(spec):
    assert ps.agent(spec).misfit(SHORT) == []


@pytest.mark.parametrize(
    ("game", "setup", "changed"),
    [
        ("forests", {"players": 4, "blessings": True, "achievements": True, "map": 7}, []),
        ("forests", {"players": 1, "heal_across_lakes": False}, []),
        ("forests", {"players": 3, "ritual_count": 15}, []),
        ("forests", {"players": 2, "ritual_count": 15}, ["ritual_count"]),
        ("gods", {"players": 3}, []),
        ("gods", {"extra_resources.2": 4, "challenge": False}, ["extra_resources", "challenge"]),
        ("sprout", {"players": 5, "difficulty": "harsh"}, []),
        ("sprout", {"wins_needed": 24}, ["wins_needed"]),
    ],
)
def test_player_counts_and_printed_options_are_no_change(game, setup, changed):
    made = ps.make(game, **setup)
    for spec in ("heuristic", "net", f"net:path={shipped_path(made.rules, 1)}"):
        assert ps.agent(spec).misfit(made) == changed


def test_an_agent_file_fits_the_rules_that_its_weights_were_tuned_for(tmp_path):
    ps.agent("mcts:sims=5").save(path := tmp_path / "agent.toml")
    assert ps.agent(f"mcts:path={path}").misfit(SHORT) == ["turns"]
    path.write_text("format = 1\n[[weights]]\ntuned_for = {turns = 2}\nvalues = {race = 1}")
    tuned = ps.agent(f"mcts:path={path}")
    assert (tuned.misfit(SHORT), tuned.misfit(ps.make("gods"))) == ([], ["turns"])
    path.write_text(path.read_text().replace("turns = 2", '"Claim-Cost.1" = 4'))
    assert ps.agent(f"mcts:path={path}").misfit(ps.make("gods", **{"claim_cost.1": 4})) == []


def test_a_trained_network_fits_the_setups_of_its_last_run(tmp_path):
    first = ps.train(pig(goal=20), games=8, start="nothing", workers=1)
    assert (first.misfit(pig(goal=20)), first.misfit(pig())) == ([], ["goal"])
    network = first.network_for(pig()).training_on([pig(goal=30), pig(goal=40, players=3)], {})
    network.save(tmp_path / "net.npz")
    second = ps.agent(f"net:path={tmp_path / 'net.npz'}")
    assert second.misfit(pig(goal=30)) == second.misfit(pig(goal=40, players=3)) == []
    assert second.misfit(pig(goal=20)) == ["goal"]
    assert second.misfit(pig(goal=30, players=4)) == ["players"]


CALLS = {
    "simulate": lambda: ps.simulate(SHORT, ["net", "random"], 2, workers=1),
    "tournament": lambda: ps.tournament(SHORT, ["net", "random"], games=2, workers=1),
    "export": lambda: ps.export_games(SHORT, "net", 1, workers=1),
    "analyse": lambda: ps.analyse(SHORT.new(1), judge="net:release=1,name=net"),
    "review": lambda: ps.review(ps.GameRecord(SHORT, 1), judge="net:release=1,name=net"),
    "environment": lambda: gymnasium.make("pangaia/gods-v0", opponents="net", turns=2).reset(),
}


@pytest.mark.parametrize("call", CALLS)
def test_a_call_warns_once(call):
    with pytest.warns(MisfitWarning, match=TOLD) as caught:
        CALLS[call]()
    assert [one.category for one in caught].count(MisfitWarning) == 1


@pytest.mark.filterwarnings("error::pangaia_sim.core.misfits.MisfitWarning")
def test_agents_that_fit_and_a_bare_lineup_do_not_warn():
    results = ps.simulate(SHORT, "random", 2, workers=1)
    assert results.attrs["pangaia"]["setups"][0]["misfits"] == {}
    assert Lineup(SHORT, ["net", "random"]).misfits == {"net": ["turns"]}


@pytest.mark.filterwarnings("default::pangaia_sim.core.misfits.MisfitWarning")
def test_the_command_its_file_and_the_report_say_so(tmp_path, capsys):
    ps.train("gods", games=1, workers=1).network.save(net := tmp_path / "net.npz")
    out, spec = tmp_path / "games.parquet", f"net:path={net},name=net"
    words = ["gods", "--set", "turns=2", "-a", spec, "--games", "4", "--workers", "1"]
    assert main(["simulate", *words, "--out", str(out)]) == 0
    assert capsys.readouterr().err.count("warning: net was not made for these rules (turns") == 1
    results = ps.load_results(out)
    assert results.attrs["pangaia"]["setups"][0]["misfits"] == {"net": ["turns"]}
    assert "was not made for these rules (turns changed)" in " ".join(ps.report(results).verdict)


def test_results_that_name_no_misfits_are_judged_by_their_stock_agents():
    with pytest.warns(MisfitWarning):
        results = ps.simulate(SHORT, "net", 4, workers=1)
    del results.attrs["pangaia"]["setups"][0]["misfits"]
    assert "was not made for these rules (turns changed)" in " ".join(ps.report(results).verdict)


@pytest.mark.filterwarnings("default::pangaia_sim.core.misfits.MisfitWarning")
def test_a_person_who_plays_is_told_once(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("hint\nquit\n"))
    frozen = "net:release=1"  # Plain `net` would learn these rules first.
    assert main(["play", "gods", "--set", "turns=2", "-a", frozen, "--hint", frozen]) == 0
    assert capsys.readouterr().err.count("was not made for these rules") == 1


def test_a_scorecard_keeps_the_keys_in_which_its_agent_did_not_fit():
    class Narrow:
        def act_batch(self, observations, masks):
            return masks.argmax(axis=1)

        def misfit(self, game):
            return ["players"]

    task = next(name for name, one in TASKS.items() if one.game == "sprout")
    with pytest.warns(MisfitWarning) as caught:
        card = ps.evaluate(Narrow(), task, quick=True, workers=1)
    assert (len(caught), card.to_dict()["misfit"]) == (1, ["players"])
