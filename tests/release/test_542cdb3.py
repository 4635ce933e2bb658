"""The kinds of file that 542cdb3 added open whole, and play or run to their ends."""

import dataclasses
import pickle
import shutil
from pathlib import Path

import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.core.misfits import NOT_RECORDED
from pangaia_sim.games import GAMES
from pangaia_sim.lab.nets import adapted_agents
from pangaia_sim.lab.store import tasks
from pangaia_sim.lab.studies import train
from pangaia_sim.lab.studies.diagnosis.ladder import Ladder
from pangaia_sim.lab.studies.running import plan_of
from tests import toy
from tests.release import readings
from tests.release.kept import assert_kept, expected

THEN = expected("542cdb3")


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.setitem(GAMES, "pig", "tests.toy")
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "stored_542cdb3", tmp_path / "old"))


def moves(game, agent, games=6):
    results = ps.simulate(game, agent, games, seed=2026, workers=1, record=True)
    return readings.brief(results["moves"].tolist())


def work_in(folder):
    found = [*Path(folder).rglob("shards/*.parquet"), *Path(folder).rglob("net.npz")]
    return {path: path.read_bytes() for path in found}


@pytest.mark.parametrize(
    ("path", "name", "setup"),
    [("pig/net.npz", "pig", {}), ("trained/net.npz", "sprout", {"base_stat": 4})],
)
def test_a_network_plays_as_it_did(path, name, setup):
    assert moves(ps.make(name, **setup), f"net:path={path}") == THEN[path]


@pytest.mark.parametrize("name", THEN["nets"])
def test_the_shipped_networks_play_as_they_did(name):
    for setup, then in THEN["nets"][name]:
        assert moves(ps.make(name, **setup), "net:release=1") == then


@pytest.mark.parametrize("name", THEN["nets"])
def test_only_the_contests_have_a_new_network(name):
    for setup, then in THEN["nets"][name]:
        game = ps.make(name, **setup)
        assert (moves(game, "net") == then) == game.cooperative


def test_a_network_knows_the_setup_that_it_met_as_far_as_a_hash_can_tell():
    sprout, pig = ps.agent("net:path=trained/net.npz"), ps.agent("net:path=pig/net.npz")
    assert sprout.misfit(ps.make("sprout", base_stat=4)) == pig.misfit(ps.make("pig")) == []
    assert sprout.misfit(ps.make("sprout")) == [NOT_RECORDED]
    assert pig.misfit(ps.make("pig", goal=20)) == ["goal"]
    assert pig.misfit(ps.make("pig", players=3)) == ["players"]


def test_a_finished_training_is_not_trained_again():
    before = work_in("trained")
    ps.train("sprout", {"base_stat": 4}, games=128, out="trained", workers=1)
    assert work_in("trained") == before


def test_a_stopped_training_goes_on_from_its_checkpoint():
    made = ps.train("pig", games=320, start="pig/net.npz", seed=4, out="stopped", workers=1)
    assert made.network_for(ps.make("pig")).history[-1]["games"] == 320
    assert not Path("stopped/checkpoint.npz").exists()


@pytest.mark.parametrize("name", ["adapted", "no-agent-named", "diagnosed"])
def test_a_study_gives_the_games_that_it_gave_and_plays_only_the_rest(name, monkeypatch):
    before, run, played = work_in(out := f"studies/{name}"), tasks.Playing.run, []
    monkeypatch.setattr(tasks.Playing, "run", lambda t, *how: played.append(t) or run(t, *how))
    monkeypatch.setattr(tasks.Learning, "run", None)
    assert_kept(THEN[out], readings.of_columns(ps.study(f"{out}.toml", out, workers=1)))
    assert sum(task.shard.games for task in played) == (20 if name == "no-agent-named" else 0)
    assert before.items() <= work_in(out).items()


@pytest.mark.parametrize("name", ["stopped-training", "stopped-playing"])
def test_a_stopped_adapting_study_runs_to_its_end(name):
    before = work_in(out := f"studies/{name}")
    now = readings.of_columns(ps.study(f"{out}.toml", out, workers=1))
    same = ("game_id", "setup_id", "deal", "seat", "agent", "adapted", "training_run")
    assert_kept({column: THEN[out][column] for column in same}, now)
    assert before.items() <= work_in(out).items()


def test_a_finished_adapting_study_reports_replays_and_lends_its_agents():
    results = ps.load_results("studies/adapted")
    assert_kept(THEN["studies/adapted"], readings.of_columns(results))
    assert ps.report(results).verdict
    last = str(results["game_id"].max())
    assert main(["replay", "studies/adapted", last, "--out", "last.json"]) == 0
    assert list(adapted_agents(results)) == ["net"]


@pytest.mark.ci
@pytest.mark.parametrize("name", ["adapted", "stopped"])
def test_an_adapting_tuning_runs_to_its_end(name):
    before = work_in(out := f"tunings/{name}")
    tuned = ps.tune(f"{out}.toml", out, workers=1)
    now = {"changes": tuned.changes, "distances": tuned.trials["distance"].tolist()}
    assert_kept(THEN[out], now)
    assert before.items() <= work_in(out).items()


def test_an_agent_file_plays_as_it_did():
    assert moves(ps.make("gods", turns=4), "mcts:path=agent.toml", 2) == THEN["agent.toml"]


def test_a_record_that_starts_from_a_position_reaches_its_scores():
    record, then = ps.GameRecord.load("from-position.json"), THEN["from-position.json"]
    assert list(map(record.game.action_index, record.moves)) == then["moves"]
    assert record.state.scores().tolist() == then["scores"]


@pytest.mark.parametrize("path", ["results/forests.parquet", "results/gods.csv"])
def test_results_of_net_open_report_and_replay(path):
    assert_kept(THEN[path], readings.of_results(ps.load_results(path)))


def test_results_with_their_luck_open_whole():
    results = ps.load_results("results/searched.parquet")
    assert_kept(THEN["results/searched.parquet"]["columns"], readings.of_columns(results))


@pytest.mark.ci
def test_a_report_is_written_again_over_its_earlier_files():
    page = Path("results/gods-report/report.html")
    page.unlink()
    assert main(["report", "results/gods.csv"]) == 0
    assert page.exists()


def test_pickled_agents_and_answers_open():
    things = pickle.loads(Path("things.pickle").read_bytes())
    for name, then in THEN["things.pickle"].items():
        assert moves(ps.make("gods", turns=5), things[name]) == then
    assert moves("pig", things["trained"]) == THEN["pig/net.npz"]
    assert things["searching"].act(ps.make("gods").new(1), 1) >= 0
    assert things["tuned"].changes == THEN["tunings/adapted"]["changes"]
    assert things["analysis"].to_dict()
    assert things["review"].to_dict()


def test_a_folder_lends_nothing_to_rules_that_were_edited_since(monkeypatch):
    edited = dataclasses.replace(toy.RULES, pack=lambda setup: toy.Table(goal=setup.goal + 30))
    monkeypatch.setattr(toy, "RULES", edited)
    file, out = "studies/stopped-playing.toml", "studies/stopped-playing"
    results = ps.study(file, out, workers=1)
    assert (results.groupby(["setup_id", "game_id"])["score"].max() >= 42).all()


def test_only_the_study_that_a_folder_began_gets_its_defaults():
    design, out = {"game": "gods", "games": 2}, "studies/no-agent-named"
    plans = (plan_of(design | {"seed": seed}, out) for seed in (0, 1))
    assert [plan.matchups[0].job.lineup.label for plan in plans] == ["heuristic", "net"]


def test_in_an_old_folder_net_is_the_network_of_that_time():
    gods, design = ps.make("gods"), {"game": "gods", "games": 2, "ladder": True}
    first = ps.agent("net:release=1").options(gods)["checksum"]
    plan = plan_of(design | {"agents": ["net:never=wall", "net:sims=4"]}, "studies/diagnosed")
    seated = [*plan.matchups[0].job.lineup.agents, *Ladder(plan, plan.design.ladder).rungs]
    assert {one.options(gods)["checksum"] for one in seated} == {first}
    assert [one.name for one in seated[:2]] == ["net:never=wall", "net:sims=4"]
    assert ps.agent("net").options(gods)["checksum"] != first


def test_an_old_training_keeps_the_rival_net_of_that_time(monkeypatch, tmp_path):
    first = ps.train("gods", games=16, against="net:release=1").network.checksum
    assert ps.train("gods", games=16, against="net").network.checksum != first
    monkeypatch.setattr(train, "_begun", lambda out, begun=train._begun: begun("trained"))
    again = ps.train("gods", games=16, against="net", out=tmp_path / "on", curve=False)
    assert again.network.checksum == first
