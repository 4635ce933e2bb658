"""House rules go wherever a setup goes."""

import io
import json
import pickle
import re
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from pettingzoo.test import api_test

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.core import rule_files
from pangaia_sim.envs import gods_v0, gods_v1
from pangaia_sim.envs.vector import SeatVectorEnv
from pangaia_sim.lab.replay.sitting import HUMAN
from tests.envs.common import check_a_run, refused
from tests.house_rules.files import house, legal, recipe, written
from tests.play.games import brief_training  # noqa: F401  A fixture.
from tests.release.yardsticks import signature
from tests.web.serving import served
from tests.words import names

pytestmark = pytest.mark.filterwarnings("ignore")
COPIES = {
    "forests": (
        {"ritual_scores.peak.plus": 3, "slots.2.cost": 1, "extra_points": [0, 2, 0, 0]},
        """
        @change("ritual_life")
        def peaks(game, ritual, value): return value + 2 * (ritual.shape == PEAK)
        @change("treetop_cost")
        def cheap(game, slot):
            if slot == 2: return 1
        @points
        def second(game, seat): return 2 * seat
        """,
    ),
    "gods": (
        {"wall_cost": 2, "claim_cost": [2, 3, 4, 5, 6], "retreat": 1},
        """
        @change("wall_cost", "claim_cost")
        def dearer(game, value): return value + 1
        @change("retreat")
        def short(game): return 1
        """,
    ),
    "sprout": (
        {"challenge_scale": 2, "book_uses": 1},
        """
        @change("goal")
        def doubled(game, value): return 2 * value
        @change("answers")
        def once(game): return 1
        """,
    ),
}
TITHE = """
paid = counter("seat")
@before("turn")
def tithe(game, seat, reward=2):
    '''Pay a resource for points.'''
    if game.resources(seat) and game.may(seat):
        paid[seat] += game.lose_resources(seat)
        game.award(seat, reward)
@action
def rally(game, seat):
    if game.population(seat) >= 5:
        game.gain_war_cry(seat, game.lose_population(seat, 5))
@forbid("harvest")
def no_harvest(game): return True
"""
SHORT = {"turns": 4}


@pytest.fixture
def tithe(tmp_path, monkeypatch):
    """The file, in the working folder of a process that has been given none yet."""
    monkeypatch.chdir(tmp_path)
    rule_files.GIVEN.clear()
    (tmp_path / "tithe.py").write_text(written("gods", TITHE)["text"])
    return "tithe.py"


def run(capsys, line):
    status = main(line.split())
    return status or 0, "".join(capsys.readouterr())


@pytest.mark.parametrize("name", COPIES)
def test_a_rule_that_copies_setup_keys_gives_their_games_move_for_move(name):
    keys, lines = COPIES[name]
    setups = (keys, {"house_rules": [written(name, lines)]}, {})
    for agent, games in (("random", 100), ("uct:sims=2", 1)):
        keyed, ruled, usual = (
            ps.simulate(name, agent, games, setup=setup, record=True, workers=1)[
                ["moves", "score", "win"]
            ]
            for setup in setups
        )
        pd.testing.assert_frame_equal(ruled, keyed)
        assert not ruled.equals(usual)


def test_a_rule_file_gives_the_games_that_it_gave(tithe):
    assert signature(ps.make("gods", house_rules=[tithe]), "heuristic") == "d31a632061ae5a09"


def test_a_game_is_plain_data_that_holds_its_rules_and_their_keywords(tithe, tmp_path):
    game = ps.make("gods", house_rules=[tithe], **{"Tithe.Reward": 7})
    (tmp_path / tithe).unlink()
    (file,) = json.loads(json.dumps(game.setup_dict))["house_rules"]
    assert (file["name"], file["keywords"]) == (tithe, {"tithe.reward": 7})
    assert ps.make("gods", **game.setup_dict) == game == pickle.loads(pickle.dumps(game))
    other = ps.make("gods", **game.setup_dict, **{"tithe.reward": 8})
    assert other != game and other.rules is game.rules and other.identity != game.identity
    assert "house_rules" not in ps.make("gods").setup_dict
    with pytest.raises(ps.InputError, match=r"tithe\.reward"):
        ps.make("gods", **game.setup_dict, **{"tithe.rewards": 1})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_saved_is_the_same_rule(tithe, tmp_path, encoding):
    game, path = ps.make("gods", house_rules=tithe), tmp_path / tithe
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert ps.make("gods", house_rules=[path]) == game


def test_results_count_each_rule_and_counter_by_seat(tithe):
    results = ps.simulate("gods", games=20, setup={"house_rules": [tithe], **SHORT}, workers=1)
    assert results["counter_paid"].any() and results["fired_rally"].any()
    assert results["fired_tithe"].equals(results["counter_paid"].rename("fired_tithe"))
    assert (results["house_points"] == 2 * results["counter_paid"]).all()
    assert (results["score"] == results.filter(regex="_points$").sum(axis=1)).all()


def test_stored_results_report_without_the_file_and_replay_only_with_it(tithe, tmp_path, capsys):
    line = f"simulate gods --rules {tithe} --set turns=4 --set tithe.reward=5 -a random"
    assert run(capsys, f"{line} --games 20 --workers 1 --out r.parquet")[0] == 0
    rule_files.GIVEN.clear()
    report = ps.report(ps.load_results("r.parquet"))
    assert any(section.title == "House rules" and section.exhibits for section in report.sections)
    assert not rule_files.GIVEN, "the report has run the rules"
    status, said = run(capsys, "replay r.parquet 0")
    assert status != 0 and names(said, tithe, "--rules")
    status, said = run(capsys, f"replay r.parquet 0 --rules {tithe}")
    assert status == 0 and names(said, "tithe", "gains 5 points")
    rule_files.GIVEN.clear()
    (tmp_path / tithe).write_text((tmp_path / tithe).read_text().replace(">= 5", ">= 6"))
    status, said = run(capsys, f"replay r.parquet 0 --rules {tithe}")
    assert status != 0 and names(said, "another version", tithe)


def test_a_setup_file_names_its_rules_from_its_own_folder(tithe, tmp_path, capsys):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "s.toml").write_text('house_rules = ["../tithe.py"]\ntithe.reward = 3\n')
    status, printed = run(capsys, "setup gods --setup deep/s.toml")
    (tmp_path / "deep" / "again.toml").write_text(printed)
    assert status == 0 and re.search(r"^tithe.reward = 3$", printed, re.MULTILINE)
    assert run(capsys, "setup gods --setup deep/again.toml") == (0, printed)


def test_a_study_sweeps_a_keyword_and_tries_a_file_as_a_variant(tithe, tmp_path):
    (tmp_path / "deep").mkdir()
    common = 'game = "gods"\nagents = ["random"]\ngames = 20\nadapt = false\n[setup]\nturns = 4\n'
    rules = 'house_rules = ["../tithe.py"]\n'
    (tmp_path / "deep" / "a.toml").write_text(f"{common}{rules}[sweep]\ntithe.reward = [0, 9]\n")
    (tmp_path / "deep" / "b.toml").write_text(f"{common}[variants.tithe]\n{rules}")
    swept, tried = (ps.study(f"deep/{name}.toml", workers=1) for name in "ab")
    assert (swept["house_points"] == swept["setup.tithe.reward"] * swept["counter_paid"]).all()
    assert tried.groupby("variant", observed=True)["fired_tithe"].any().tolist() == [False, True]


def test_a_study_sweeps_a_keyword_of_a_rule_that_only_a_variant_has(tithe):
    design = {"game": "gods", "agents": ["random"], "games": 20, "setup": {"turns": 4}}
    design |= {"sweep": {"tithe.reward": [2, 9]}, "variants": {"new": {"house_rules": "tithe.py"}}}
    results = ps.study(design, workers=1)
    new, unchanged = (results[(results["variant"] == "new") == it] for it in (True, False))
    assert new["counter_paid"].any() and len(unchanged) == len(new)
    assert (new["house_points"] == new["setup.tithe.reward"] * new["counter_paid"]).all()
    assert not unchanged["fired_tithe"].any()


@pytest.mark.ci
def test_a_tunings_study_finds_its_rule_file_from_its_own_folder(tithe):
    design = {"game": "gods", "agents": ["random"], "second_agents": ["random"], "trials": 2}
    design |= {"games": 8, "second_games": 2, "setup": {"turns": 2, "house_rules": ["tithe.py"]}}
    design |= {"ranges": {"tithe.reward": [50, 51]}, "target": {"even_seats": True}}
    ps.tune(design, out="tuned", workers=1)
    (path,) = tomllib.loads(Path("tuned/confirm.toml").read_text())["setup"]["house_rules"]
    assert Path("tuned", path).samefile("tithe.py")


def test_a_rule_that_adds_choices_passes_the_api_test_of_pettingzoo(tithe):
    for module in (gods_v0, gods_v1):
        api_test(module.env(house_rules=[tithe], **{"tithe.reward": 1}), 200)


def test_an_observation_shows_counters_from_the_observers_seat(tithe):
    game = ps.make("gods", house_rules=[tithe])
    state = game.from_dict({"house": {"counters": {"paid": [3, 8]}}})
    seen = [ps.Layout(game, 1).split(state.observe(seat, 1))["house"] for seat in (0, 1)]
    assert [part[:2].tolist() for part in seen] == [[3, 8], [8, 3]]


def test_an_agent_can_be_held_from_a_rules_action(tithe):
    setup = {"house_rules": [tithe], **SHORT}
    results = ps.simulate("gods", ["random:never=rally", "random"], 20, setup=setup, workers=1)
    fired = results.groupby("agent", observed=True)["fired_rally"].sum()
    assert fired["random:never=rally"] == 0 < fired["random"]


def test_a_ban_tells_no_rival_what_a_hand_holds(tithe):
    game, worlds = ps.make("gods", house_rules=[tithe]), []
    for card in ("harvest", "march"):
        state = game.from_dict({"seats": [{"hand": [card], "population": 4, "resources": 0}, {}]})
        state.apply("claim b1")
        worlds.append((house(state)["fired"]["no_harvest"][0], state.resample(1, seed=5)))
    assert [fired for fired, _ in worlds] == [1, 0] and worlds[0][1] == worlds[1][1]


@pytest.mark.parametrize("agent", ["heuristic", "mcts:sims=8"])
@pytest.mark.parametrize(("reward", "answer"), [(300, "choose yes"), (-300, "choose no")])
def test_the_yardsticks_answer_a_new_choice_by_its_outcome(tithe, agent, reward, answer):
    state = ps.make("gods", house_rules=[tithe], **{"tithe.reward": reward}).new(0)
    assert legal(state) == {"choose yes", "choose no"}
    assert state.game.action_names[ps.agent(agent).act(state, 1)] == answer


def test_the_browser_offers_a_choice_of_spaces_on_its_map(tmp_path):
    game = ps.make("gods", house_rules=[recipe("landslide")], **SHORT)
    board = ["0........", *["........."] * 7, "......111"]
    start = game.from_dict({"board": board, "seats": [{"hand": ["landslide"]}, {}]})
    record = ps.GameRecord(game, 1, agents=(HUMAN, "random"), start=start)
    with served(record, tmp_path / "gods-1.json") as client:
        panes = client.ask("move", action="play card 7")["scene"]["panes"]
        spots = (spot for pane in panes for figure in pane["figures"] for spot in figure["spots"])
        assert set(client.legal) == {"choose g9", "choose h9"}
        assert set(client.legal) <= {action for spot in spots for action in spot["actions"]}
        client.finish()


def test_the_terminal_asks_a_rules_question(tithe, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("choose yes\nplay card 1\nquit\n"))
    _, said = run(capsys, f"play gods --rules {tithe} -a random --seed 1")
    assert names(said, "Pay a resource for points", "gains 2 points", "--rules", tithe)


@pytest.mark.ci
def test_a_short_training_learns_which_option_of_a_rule_pays():
    lines = """
        @before("turn")
        def boon(game, seat):
            if game.choose(seat, ["a", "b", "c", "d"]) == "c":
                game.award(seat, 15)
    """
    game = ps.make("gods", house_rules=[written("gods", lines)])
    shipped, trained = "net:sims=0", ps.train(game, games=3000, workers=1, curve=False)
    for agent, low, high in ((shipped, 0, 10), (trained, 15, 20)):  # Of 20 turns.
        assert low <= ps.simulate(game, agent, 10, seed=9, workers=1)["fired_boon"].mean() <= high


@pytest.mark.ci
def test_a_game_with_house_rules_is_reviewed_and_analysed(tithe):
    game = ps.make("gods", house_rules=[tithe], **SHORT)
    moves = ps.simulate(game, "random", games=1, record=True, workers=1).iloc[0]
    record = ps.GameRecord(game, moves["deal"], map(int, moves["moves"].split()))
    assert "second seat" in str(ps.review(record)).lower()
    assert "choose" in str(ps.analyse(game.new(0)))


@pytest.mark.ci
def test_open_spiel_plays_by_the_rules_of_a_setup_file(tithe, tmp_path):
    import pyspiel

    import pangaia_sim.envs.open_spiel  # noqa: F401

    (tmp_path / "s.toml").write_text(f'house_rules = ["{tithe}"]\nturns = 2\n')
    game = pyspiel.load_game("pangaia_gods", {"setup": "s.toml"})
    assert game.num_distinct_actions() == ps.make("gods", house_rules=[tithe]).num_actions
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


def test_the_setups_of_an_environment_may_differ_in_keywords_and_cards_but_not_in_rules():
    lines = """
    @change("wall_cost")
    def dearer(game, value, more=1): return value + more
    """
    ruled = {"house_rules": [written("gods", lines)], "turns": 2}
    setups = [ruled, ruled | {"dearer.more": 2}, ruled | {"powers.1.name": "Bounty"}]
    check_a_run(SeatVectorEnv("gods", 4, setups=setups, version=1), 30)
    with refused(r"setups\[1\] must have the same house rules"):
        SeatVectorEnv("gods", 4, setups=[ruled, {}])
