"""Whatever the release stored opens whole, and gives the values that it gave there."""

import contextlib
import io
import json
import pickle
import tomllib
import warnings
from pathlib import Path

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.games import make_stored
from tests.release import readings
from tests.release.kept import READINGS, assert_kept, paths

pytestmark = pytest.mark.usefixtures("stored")


def each(pattern):
    return pytest.mark.parametrize("path", paths(pattern))


def read_json(path):
    return json.loads(Path(path).read_text("utf-8"))


def pangaia(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert main(list(map(str, arguments))) == 0
    return printed.getvalue()


def finished_work(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("shards/*.parquet")}


@pytest.mark.parametrize(
    "path",
    [
        path
        for pattern in ("positions/*", "pickles/*", "records/*", "results/*")
        for path in paths(pattern)
    ],
)
def test_a_file_opens_and_plays_as_it_did(path):
    assert_kept(READINGS[path], readings.read(path))


@each("setups/*")
def test_a_setup_file_gives_its_setup(path):
    name = READINGS[path]["game"]
    keys = tomllib.loads(pangaia("setup", name, "--setup", path))
    del keys["format"]
    assert_kept(READINGS[path]["setup"], ps.make(name, **keys).setup_dict)


@each("positions/*")
def test_a_position_is_written_again_whole(path):
    data = read_json(path)
    again = ps.make(data["game"], **data["setup"]).from_dict(data).to_dict()
    assert_kept({key: data[key] for key in data.keys() - {"format", "rules"}}, again)
    state = ps.make(again["game"], **again["setup"]).from_dict(again)
    assert_kept(READINGS[path], readings.of_state(state))


@each("positions/forests-solo-*")
def test_a_position_opens_in_a_game_made_from_the_keys_that_its_user_gave(path):
    state = ps.make("forests", players=1).from_dict(read_json(path))
    assert_kept(READINGS[path], readings.of_state(state))


@each("pickles/states-*")
def test_a_state_keeps_its_rules_when_it_is_pickled_again(path):
    states = pickle.loads(pickle.dumps(pickle.loads(Path(path).read_bytes())))
    assert_kept(READINGS[path], readings.of_object(states))


@each("records/*")
def test_a_record_keeps_its_rules_when_it_is_saved_again(path):
    pangaia("replay", path, "--out", "records/again.json")
    assert_kept(READINGS[path], readings.read("records/again.json"))


@each("results/forests-solo.*")
@pytest.mark.parametrize("again", ["results/again.csv", "results/again.parquet"])
def test_results_keep_their_rules_when_they_are_saved_again(path, again):
    ps.save_results(ps.load_results(path), again)
    assert_kept(READINGS[path], readings.read(again))


@each("studies/*.toml")
def test_a_stopped_study_ends_as_an_unbroken_one_did(path):
    before = finished_work(Path(path).with_suffix(""))
    assert before
    for _ in ("it goes on", "it is asked for again"):
        assert_kept(READINGS[path], readings.read(path))
    assert before.items() <= finished_work("studies").items()


@pytest.mark.ci
@each("tunings/*.toml")
def test_a_stopped_tuning_ends_as_an_unbroken_one_did(path):
    folder = Path(path).with_suffix("")
    before = finished_work(folder)
    assert_kept(READINGS[path], readings.read(path))
    assert before.items() <= finished_work(folder).items()


@pytest.mark.ci
def test_a_stopped_tuning_that_samples_its_trials_keeps_those_that_it_measured():
    measured = read_json("sampled/tuning/measured.json")["distances"]
    trials = ps.tune("sampled/tuning.toml", out="sampled/tuning", workers=1).trials
    assert len(trials) == 8
    distances = dict(zip(trials["setup.extra_resources.2"], trials["distance"], strict=True))
    for changes, distance in measured.items():
        assert distances[json.loads(changes).get("extra_resources.2", 0)] == distance


@pytest.mark.ci
def test_a_finished_study_takes_more_games_and_a_new_report():
    design = Path("finished/study.toml")
    design.write_text(design.read_text("utf-8").replace("games = 4", "games = 8"), "utf-8")
    page = Path("finished/study/report.html").read_bytes()
    pangaia("study", design, "--out", "finished/study", "--workers", 1)
    results = ps.load_results("finished/study")
    assert_kept(READINGS[design.as_posix()], readings.of_columns(results))
    assert Path("finished/study/report.html").read_bytes() != page


@pytest.mark.ci
def test_a_report_is_written_again_over_the_one_that_the_release_wrote():
    page = Path("finished/games-report/report.html").read_bytes()
    pangaia("report", "finished/games.csv")
    assert Path("finished/games-report/report.html").read_bytes() != page


@pytest.mark.ci
def test_a_report_on_old_solo_results_saves_games_that_replay():
    ps.report("results/forests-solo.parquet", "report")
    saved = [ps.GameRecord.load(path) for path in Path("report/games").glob("*.json")]
    assert saved
    replays = READINGS["results/forests-solo.parquet"]["replays"]
    assert {readings.brief(record.moves) for record in saved} <= set(replays)


@each("exports/*")
def test_exported_games_are_those_that_the_same_call_exports_now(path):
    with np.load(path) as file:
        arrays = dict(file)
    about = json.loads(arrays.pop("about").item())
    (ran,) = about["setups"]
    specs = [ran["specs"][name] for name in about["agents"]]
    game = make_stored(about["game"], ran["setup"])
    exported = ps.export_games(game, specs, 1, about["seed"], workers=1)
    for name, array in arrays.items():
        np.testing.assert_array_equal(getattr(exported, name), array, name, strict=True)


@each("policies/*")
def test_a_policy_plays_as_it_did_in_the_game_that_it_was_made_for(path):
    with np.load(path) as file:
        about = json.loads(file["about"].item())
    game = make_stored(about["game"], about["setup"])
    with warnings.catch_warnings(action="error", category=UserWarning):
        results = ps.simulate(game, f"ppo:path={path}", 3, workers=1, record=True)
    assert_kept(READINGS[path], readings.of_columns(results))
