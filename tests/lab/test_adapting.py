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
from pangaia_sim.lab.stats.fitness import faults
from pangaia_sim.lab.store import jobs, opening, tasks, trainings
from pangaia_sim.lab.studies import adapting
from pangaia_sim.lab.studies.running import plan_of
from tests.lab.test_studies import assert_same, games_in, run_with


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
    assert (adaptation["games"], adaptation["runs"]) == (1500, 1)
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


def cells_of(**keys):
    plan = plan_of({"game": "gods", "games": 2} | keys)
    return [(one.job.lineup.label, one.run) for one in plan.matchups], len(plan.trainings)


def test_net_plays_unless_another_is_named_and_adapts_where_a_rule_is_changed():
    nets, changed = [("net", run) for run in range(6)], {"variants": {"free": {"wall_cost": 0}}}
    assert cells_of(sweep={"players": [2, 3]}) == (nets[:1] * 2, 0)
    assert cells_of(**changed) == cells_of(agents="net", **changed) == (nets * 2, 10)
    assert cells_of(adapt=False, **changed) == (nets[:1] * 2, 0)
    assert cells_of(agents="heuristic", **changed) == ([("heuristic", 0)] * 2, 0)


def test_a_net_that_was_trained_on_the_rules_is_played_as_it_is():
    trained = ps.train("gods", {"turns": 3}, games=8, workers=1)
    assert cells_of(agents=[trained], setup={"turns": 3})[1] == 0
    assert cells_of(agents=[trained])[1] == 5


def test_with_adapt_a_net_joins_line_ups_that_lack_it():
    adapt, nets = {"runs": 2}, [("net", run) for run in range(3)]
    assert cells_of(adapt=adapt) == (nets, 2)
    assert cells_of(adapt=adapt, agents="heuristic") == ([("heuristic", 0), *nets], 2)
    assert cells_of(adapt=adapt, lineups=[["net"], ["net:sims=4", "random"]])[1] == 2
    assert cells_of(adapt=adapt, lineups=[["net:never=wall", "net"]])[1] == 4


def test_a_game_without_a_shipped_network_is_learnt_from_nothing(monkeypatch):
    monkeypatch.setattr(jobs, "OTHER_GAMES", 64)
    results = ps.study({"game": "pig", "games": 4, "setup": {"goal": 10}}, workers=1)
    assert sorted(set(results["training_run"])) == [1, 2, 3, 4, 5]
    assert ps.report(results).verdict


def levelling(game, setup, **keys):
    start = ps.train(game, setup, games=1, start="nothing", workers=1)
    design = {"game": game, "games": 2, "setup": setup, "agents": [start]} | keys
    results = ps.study(design, workers=1)
    (record,) = results.attrs["pangaia"]["adaptation"]["levelling"]
    runs = adapted_agents(results)[start.name].network.history[1:]
    assert record["games"] == sum(run["games"] for run in runs)
    return record["levelled"], [run["games"] for run in runs]


def test_training_doubles_until_it_gains_little_or_is_at_its_limit(monkeypatch):
    monkeypatch.setattr(jobs, "OTHER_GAMES", 4000)
    assert levelling("pig", {"goal": 10}, adapt={"runs": 2}) == (True, [2000, 2000])
    monkeypatch.setitem(jobs.USUAL_GAMES, "gods", 200)
    monkeypatch.setattr(adapting, "LONGEST", 2)
    assert levelling("gods", {"turns": 8}, adapt={"runs": 1}) == (False, [100, 100, 200])
    assert levelling("gods", {"turns": 8}, adapt={"runs": 1, "games": 100}) == (False, [100])


@pytest.mark.parametrize(
    ("agent", "usual_rules"), [("net", 20), ("net:skill=40", 40), ("net:never=wall", 40)]
)
def test_only_the_shipped_network_on_its_own_rules_stops_untested(monkeypatch, agent, usual_rules):
    monkeypatch.setitem(jobs.USUAL_GAMES, "gods", 40)
    for name in ("LONGEST", "MATCH_GAMES", "MEASURE_GAMES"):
        monkeypatch.setattr(adapting, name, 1 if name == "LONGEST" else 10)
    design = {"game": "gods", "games": 2, "agents": [agent], "adapt": {"runs": 1}}
    results = ps.study(design | {"variants": {"short": {"turns": 8}}}, workers=1)
    records = results.attrs["pangaia"]["adaptation"]["levelling"]
    assert [record["games"] for record in records] == [usual_rules, 40]
    assert records[0]["levelled"] == (agent == "net")


@pytest.mark.parametrize(
    ("name", "setup", "known"),
    [
        ("forests", {"players": 3}, True),
        ("forests", {"map": 7}, False),
        ("sprout", {"difficulty": "harsh"}, False),
    ],
)
def test_an_option_is_not_taken_to_be_known(name, setup, known):
    assert adapting._knows(jobs.Train.adapting(ps.make(name, **setup), ps.agent("net"))) == known


def test_training_goes_on_while_a_measure_moves_though_the_players_gain_little(monkeypatch):
    monkeypatch.setitem(jobs.USUAL_GAMES, "gods", 400)
    monkeypatch.setattr(adapting, "LONGEST", 2)
    monkeypatch.setattr(adapting, "LEVEL", 1)
    monkeypatch.setattr(adapting, "DRIFT", 1)
    monkeypatch.setattr(adapting, "MEASURE_GAMES", 400)
    monkeypatch.setattr(adapting, "MATCH_GAMES", 20)
    keys = {"adapt": {"runs": 1}}
    assert levelling("gods", {"turns": 8}, **keys) == (True, [200, 200])
    assert levelling("gods", {"turns": 8}, **keys, measures="score")[1] == [200, 200, 400]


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
    assert len(trained) == 4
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
    assert (len(trained), games_in(played)) == (trainings, 20 * cells)
    assert_same(grown, ps.study(design, workers=1))


def test_a_network_depends_on_the_seed_and_not_on_its_setups_place(design, trained):
    last = checksums(ps.study(design, workers=1))[2:]
    nets._scratch.cache_clear()
    alone = design | {"setup": {"goal": 20}, "variants": {}}
    assert checksums(ps.study(alone, workers=1)) == last
    assert not set(checksums(ps.study(alone | {"seed": 2}, workers=1))) & set(last)
    assert len(trained) == 4 + 2


@pytest.fixture
def unshared(monkeypatch):
    monkeypatch.setattr(trainings, "shared_folder", lambda: None)


def test_a_stopped_training_goes_on_from_its_checkpoint(
    design, tmp_path, monkeypatch, capsys, unshared
):
    monkeypatch.setattr(trainer, "ADAPTING", learner.Method(batches=(64, 64)))
    whole, step, steps = ps.study(design, workers=1), learner.Learner.step, itertools.count(1)

    def stopping(self, pool, games, progress):
        if next(steps) == 16:
            raise KeyboardInterrupt
        step(self, pool, games, progress)

    monkeypatch.setattr(tasks, "CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr(learner.Learner, "step", stopping)
    with pytest.raises(KeyboardInterrupt):
        ps.study(design, tmp_path, workers=1)
    run_with(design, tmp_path, reporting.long_progress)
    assert "training to 640 games each: 960 of 2,560 are saved already" in capsys.readouterr().err
    assert next(steps) == 4 * 10 + 2
    assert_same(ps.load_results(tmp_path), whole)


def test_a_stop_in_a_later_stage_changes_nothing(design, tmp_path, monkeypatch, unshared):
    monkeypatch.setattr(jobs, "OTHER_GAMES", 64)
    monkeypatch.setattr(adapting, "LONGEST", 2)
    monkeypatch.setattr(adapting, "MATCH_GAMES", 8)
    monkeypatch.setattr(tasks, "CHECKPOINT_SECONDS", -1)
    design |= {"variants": {}, "adapt": {"runs": 1}}
    whole, step, batches = ps.study(design, workers=1), learner.Learner.step, []

    def stopping(self, pool, games, progress):
        batches.append(games)
        if len(batches) in (4, 8):  # In the second stage, and in the third.
            raise KeyboardInterrupt
        step(self, pool, games, progress)

    monkeypatch.setattr(learner.Learner, "step", stopping)
    for workers in (2, 1):
        with pytest.raises(KeyboardInterrupt):
            ps.study(design, tmp_path, workers=workers)
    assert_same(ps.study(design, tmp_path, workers=3), whole)
    assert batches == [16] * (128 // 16 + 2)


def test_a_stage_is_trained_after_those_before_it(design, trained):
    first = jobs.Train.adapting(ps.make("pig"), ps.agent(design["agents"][0]), 16)
    with opening.opened(None, 1) as store:
        store.train([first.as_long_again().as_long_again()])
    assert [job.all_games for job in trained] == [16, 32, 64]


def test_a_lost_or_damaged_network_is_trained_again(design, tmp_path, trained, played, unshared):
    whole = ps.study(design, tmp_path, workers=1)
    lost, cut, stale, _ = sorted(tmp_path.glob("nets/*/net.npz"))
    lost.unlink()
    cut.write_bytes(cut.read_bytes()[:999])
    stale.rename(stale.with_name("checkpoint.npz"))
    trained.clear(), played.clear()
    assert_same(ps.study(design, tmp_path, workers=1), whole)
    assert (len(trained), played) == (3, [])


def test_networks_of_two_learners_are_never_mixed(design, tmp_path, monkeypatch, trained):
    first = ps.study(design, tmp_path, workers=1)
    monkeypatch.setattr(trainer, "ADAPTING", dataclasses.replace(trainer.ADAPTING, rate=(0.01, 0)))
    assert not set(checksums(ps.study(design, tmp_path, workers=1))) & set(checksums(first))
    assert len(trained) == 8


def test_a_moved_folder_replays_its_games_and_finds_its_networks(
    adapting_gods, tmp_path, monkeypatch, trained
):
    design = adapting_gods | {"variants": {}, "adapt": {"games": 256, "runs": 1}}
    results = ps.study(design, tmp_path / "first", workers=1)
    (tmp_path / "first").rename(moved := tmp_path / "moved")
    monkeypatch.setattr(nets, "_roots", {})
    assert list(adapted_agents(ps.load_results(moved))) == ["net"]
    shutil.rmtree(moved / "nets")
    game = results["game_id"].max()
    assert main(["replay", str(moved), str(game), "--out", str(tmp_path / "a.json")]) == 0
    assert ps.GameRecord.load(tmp_path / "a.json") == record_from_results(results, game)
    with pytest.raises(ps.InputError, match="is missing: it has to lie beside the results"):
        adapted_agents(results)


def test_studies_share_their_networks(design, tmp_path, trained):
    first = ps.study(design, tmp_path / "first", workers=1)
    other = ps.study(design | {"games": 4, "variants": {}}, tmp_path / "other", workers=1)
    assert (checksums(other), len(trained)) == (checksums(first)[:2], 4)
    assert len(list(tmp_path.glob("other/nets/*/net.npz"))) == 2
    reused = {"agents": [adapted_agents(first)["net"]], "adapt": False, "variants": {}, "seed": 5}
    results = ps.study(design | reused, tmp_path / "fresh", workers=1)
    assert record_from_results(results, 0).state.over


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"adapt": "yes"}, "adapt must be true, false or like"),
        ({"adapt": {"minutes": 2}}, "adapt.*minutes"),
        ({"adapt": {"runs": 0}}, "adapt.runs must be.*from 1 to 20"),
        ({"adapt": {"games": 1.5}}, "adapt.games must be a whole number"),
        ({"agents": "net", "adapt": False}, "no network is shipped for pig"),
    ],
)
def test_a_fault_is_named_before_anything_is_trained(design, tmp_path, change, cause):
    with pytest.raises(ps.InputError, match=cause):
        ps.study(design | change, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_results_without_adapt_have_no_adapted_agents():
    with pytest.raises(ps.InputError, match="needs adapt = true"):
        adapted_agents(ps.simulate("pig", games=1))


@pytest.mark.parametrize(("change", "met"), [({"break_cost": 6}, False), ({"turns": 4}, True)])
def test_nets_that_play_otherwise_but_never_meet_the_rule_confirm_nothing(change, met):
    design = {"game": "gods", "games": 40, "setup": {"turns": 3, "wall_cost": 50}}
    design |= {"adapt": {"games": 64, "runs": 1}, "variants": {"changed": change}}
    assert ("hardly ever meet" not in str(faults(ps.study(design, workers=1)))) == met


def test_players_that_adapting_made_clearly_weaker_confirm_nothing(design):
    results = ps.study(design | {"variants": {}}, workers=1)
    gain = results.attrs["pangaia"]["adaptation"]["gains"][0]
    for high, weaker in ((0.47, False), (0.43, True)):
        gain["high"] = high
        assert ("clearly weaker" in str(faults(results))) == weaker
