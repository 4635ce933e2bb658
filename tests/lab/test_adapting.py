"""Studies with `adapt`."""

import dataclasses
import itertools
import shutil

import pytest

import pangaia_sim as ps
from pangaia_agents.net.learning import learner
from pangaia_agents.net.learning import training as trainer
from pangaia_sim.cli import main, reporting
from pangaia_sim.lab import nets
from pangaia_sim.lab.nets import adapted_agents
from pangaia_sim.lab.replay import record_from_results
from pangaia_sim.lab.studies.running import plan_of, run_in_folder
from tests.lab.test_studies import assert_same, contents


@pytest.fixture
def design(adapting_pig):
    return adapting_pig


def checksums(results):
    setups = results.attrs["pangaia"]["setups"]
    return [run["net"]["checksum"] for setup in setups for run in setup["adapted"]]


def test_each_setup_is_measured_before_and_after_each_run_on_the_same_deals(adapting_gods):
    results = ps.study(adapting_gods, workers=1)
    deals = results.groupby(["setup_id", "adapted", "training_run"])["deal"].agg(list)
    assert list(deals.index) == [(s, run > 0, run) for s in (0, 1) for run in (0, 1, 2)]
    assert all(one == deals.iloc[0] for one in deals)
    assert set(results["agent"]) == set(results["lineup"]) == {"net"}
    assert len(set(checksums(results))) == 4
    plain = ps.study(adapting_gods | {"adapt": False}, workers=1)
    assert results[~results["adapted"]]["score"].tolist() == plain["score"].tolist()
    assert "adapted" not in plain
    net = adapted_agents(results, 1, 2)["net"]
    alone = ps.simulate("gods", net, 20, 1, setup={"turns": 6})["score"].tolist()
    scores = results.query("setup_id == 1").groupby("training_run")["score"].agg(list)
    assert scores[0] != scores[2] == alone


def test_an_adapted_agent_gains_on_the_one_that_it_began_as(adapting_gods):
    design = adapting_gods | {"games": 200, "variants": {}, "adapt": {"games": 1500, "runs": 1}}
    results = ps.study(design, workers=1)
    adaptation = results.attrs["pangaia"]["adaptation"]
    (gain,) = adaptation.pop("gains")
    assert adaptation == {"games": 1500, "runs": 1}
    assert gain["low"] > gain["share"] == 0.5
    assert (gain["deals"], results["game_id"].nunique()) == (100, 400)
    rival = design["agents"][0].replace("name=net", "name=old")
    match = ps.simulate("gods", [adapted_agents(results)["net"], rival], 200, 1, 1, {"turns": 8})
    assert gain["win_rate"] == pytest.approx(match[match["agent"] == "net"]["win"].mean())


def test_a_partys_gain_is_measured_against_its_own_wins_before():
    results = ps.study({"game": "sprout", "games": 20, "adapt": {"games": 8, "runs": 1}}, workers=1)
    (gain,) = results.attrs["pangaia"]["adaptation"]["gains"]
    before, after = results.groupby("adapted")["win"].mean()
    assert (gain["share"], gain["win_rate"]) == pytest.approx((before, after))


def test_net_is_the_default_and_joins_line_ups_that_lack_it():
    def cells(**keys):
        plan = plan_of({"game": "gods", "games": 2, "adapt": True} | keys)
        return [(cell.lineup.label, cell.run) for cell in plan.cells], len(plan.trainings)

    nets = [("net", run) for run in range(3)]
    assert cells() == (nets, 2)
    assert cells(agents="heuristic") == ([("heuristic", 0), *nets], 2)
    assert cells(lineups=[["net"], ["net:sims=4", "random"]])[1] == 2
    assert cells(lineups=[["net:never=wall", "net"]])[1] == 4


def test_a_restricted_net_is_trained_and_played_under_its_restriction(tmp_path):
    design = {"game": "gods", "games": 4, "setup": {"turns": 6, "wall_cost": 0}}
    design |= {"lineups": [["net:always=wall"], ["net"]], "adapt": {"games": 64, "runs": 1}}
    results = ps.study(design, tmp_path, workers=1)
    (run,) = results.attrs["pangaia"]["setups"][0]["adapted"]
    assert run["net"]["checksum"] != run["net:always=wall"]["checksum"]
    after = results[results["adapted"]]
    walls = after.groupby("agent", observed=True)["walls_built"].sum()
    assert walls["net:always=wall"] > walls["net"]
    assert record_from_results(results, after["game_id"].iloc[0]).agents[0] == "net:always=wall"


def test_a_folder_gives_the_results_of_a_run_without_one(design, tmp_path, trained):
    design |= {"agents": [design["agents"][0], "random"], "record": True}
    assert_same(ps.study(design, tmp_path, workers=2), ps.study(design, workers=1))
    assert len(trained) == 8
    assert [path.name for path in tmp_path.glob("nets/*/[!.]*")] == ["net.npz"] * 4


@pytest.mark.parametrize(
    ("before", "trainings", "cells"),
    [
        ({"variants": {}}, 2, 5),
        ({"adapt": False}, 4, 8),
        ({"adapt": {"games": 640, "runs": 1}}, 2, 4),
    ],
)
def test_an_adapted_study_grows(design, tmp_path, trained, played, before, trainings, cells):
    design["variants"] = {"first": {"goal": 25}}
    ps.study(design | before, tmp_path, workers=1)
    trained.clear(), played.clear()
    grown = ps.study(design, tmp_path, workers=1)
    assert (len(trained), sum(shard.games for shard in played)) == (trainings, 20 * cells)
    assert_same(grown, ps.study(design, workers=1))


def test_a_network_depends_on_the_seed_and_not_on_its_setups_place(design, trained):
    last = checksums(ps.study(design, workers=1))[2:]
    nets._scratch.cache_clear()
    alone = design | {"setup": {"goal": 20}, "variants": {}}
    assert checksums(ps.study(alone, workers=1)) == last
    assert not set(checksums(ps.study(alone | {"seed": 2}, workers=1))) & set(last)
    assert len(trained) == 8


def test_a_stopped_training_goes_on_from_its_checkpoint(design, tmp_path, monkeypatch, capsys):
    whole, step, steps = ps.study(design, workers=1), learner.Learner.step, itertools.count(1)

    def stopping(self, pool, games, progress):
        if next(steps) == 2 + 16:  # The learner's probe takes two.
            raise KeyboardInterrupt
        step(self, pool, games, progress)

    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr(learner.Learner, "step", stopping)
    with pytest.raises(KeyboardInterrupt):
        ps.study(design, tmp_path, workers=1)
    run_in_folder(plan_of(design), tmp_path, 1, bar=reporting.long_progress)
    assert "training: 640 of 2,560 are saved already" in capsys.readouterr().err
    assert next(steps) == 2 * 2 + 4 * 10 + 2
    assert_same(ps.load_results(tmp_path), whole)


def test_a_lost_or_damaged_network_is_trained_again(design, tmp_path, trained, played):
    whole = ps.study(design, tmp_path, workers=1)
    lost, cut, stale, _ = sorted(tmp_path.glob("nets/*/net.npz"))
    lost.unlink()
    cut.write_bytes(cut.read_bytes()[:999])
    stale.rename(stale.with_name("checkpoint.npz"))
    trained.clear(), played.clear()
    assert_same(ps.study(design, tmp_path, workers=1), whole)
    assert (len(trained), played) == (3, [])


def test_networks_of_two_learners_are_never_mixed(design, tmp_path, monkeypatch):
    ps.study(design | {"variants": {}}, tmp_path, workers=1)
    before = contents(tmp_path)
    monkeypatch.setattr(trainer, "ADAPTING", dataclasses.replace(trainer.ADAPTING, rate=(0.01, 0)))
    with pytest.raises(ps.InputError, match="another version of the learner"):
        ps.study(design, tmp_path, workers=1)
    assert contents(tmp_path) == before


def test_a_moved_folder_replays_its_adapted_games(
    adapting_gods, tmp_path, monkeypatch, capsys, trained
):
    design = adapting_gods | {"variants": {}, "adapt": {"games": 256, "runs": 1}}
    recorded = ps.study(design | {"record": True}, workers=1)
    ps.study(design, tmp_path / "first", workers=1)
    (tmp_path / "first").rename(moved := tmp_path / "moved")
    monkeypatch.setattr(nets, "_homes", {})
    games = recorded.drop_duplicates("game_id").set_index("deal")
    before, after = (games[games["adapted"] == adapted] for adapted in (False, True))
    game = after[after["moves"] != before["moves"]].iloc[0]
    command = ["replay", str(moved), str(game["game_id"]), "--out", str(tmp_path / "a.json")]
    assert main(command) == 0
    assert ps.GameRecord.load(tmp_path / "a.json") == record_from_results(recorded, game["game_id"])
    shutil.rmtree(moved / "nets")
    assert main(command) == 2
    assert "is missing: it has to lie beside the results" in capsys.readouterr().err


def test_a_study_inside_another_ones_folder_shares_its_networks(design, tmp_path, trained):
    outer = ps.study(design, tmp_path, workers=1)
    inner = ps.study(design | {"games": 4}, tmp_path / "inner", workers=1)
    assert (checksums(inner), len(trained)) == (checksums(outer), 4)
    reused = {"agents": [adapted_agents(outer)["net"]], "adapt": False, "seed": 5}
    results = ps.study(design | reused, tmp_path / "fresh", workers=1)
    assert record_from_results(results, 0).state.over


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"adapt": "yes"}, "adapt must be true, false or like"),
        ({"adapt": {"minutes": 2}}, "adapt.*minutes"),
        ({"adapt": {"runs": 0}}, "adapt.runs must be.*from 1 to 20"),
        ({"adapt": {"games": 1.5}}, "adapt.games must be a whole number"),
        ({"agents": "random"}, "no network is shipped for pig"),
    ],
)
def test_a_fault_is_named_before_anything_is_trained(design, tmp_path, change, cause):
    with pytest.raises(ps.InputError, match=cause):
        ps.study(design | change, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_results_without_adapt_have_no_adapted_agents():
    with pytest.raises(ps.InputError, match="needs adapt = true"):
        adapted_agents(ps.simulate("pig", games=1))
