"""A game file's text is the game, and only the user has it run."""

import io
import json
import pickle
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import pangaia_sim as ps
from pangaia_sim import cli
from pangaia_sim.core.game_files import FILES
from pangaia_sim.lab.replay import record_from_results

TELLTALE = "ROLL, HOLD =", "open('ran', 'w').close()\nROLL, HOLD ="


def test_the_same_text_is_the_same_game_however_it_was_saved():
    text = Path("pig.py").read_text()
    Path("My Pig.PY").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert ps.make(Path("My Pig.PY")) == ps.make("pig.py")


@pytest.mark.ci
def test_an_edited_file_is_another_game_with_other_compiled_code(edited):
    before = ps.make("pig.py")
    after = ps.make(edited("pig.py", "kit.roll(s, 6)", "1 + kit.roll(s, 1)"))
    assert after.identity != before.identity and after != before
    assert {after.new(seed).position.stake for seed in range(20)} == {2}
    assert pickle.loads(pickle.dumps(before)) == before


@pytest.mark.ci
def test_a_pickle_carries_the_game_to_a_process_without_the_file():
    state = ps.make("pig.py", goal=9).new(1)
    Path("pig.py").unlink()
    script = "import pickle, sys; s = pickle.load(sys.stdin.buffer); print(s.game.identity, s)"
    printed = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(state))
    assert printed.decode().split() == f"{state.game.identity} {state}".split()


def test_a_replay_asks_for_the_file_that_played(edited, capsys):
    results = ps.simulate(edited("pig.py", *TELLTALE), "random", 4, seed=1, workers=1)
    ps.save_results(results, "pig.csv")
    record_from_results(results, 0).save("one.json")
    FILES.clear()
    Path("ran").unlink()
    for stored in (["one.json"], ["pig.csv", "0"]):
        assert cli.main(["replay", *stored]) == 2
        assert "--game" in capsys.readouterr().err and not Path("ran").exists()
    edited("pig.py", "turn's points.", "stake.")
    assert cli.main(["replay", "one.json", "--game", "pig.py"]) == 2
    assert "another version" in capsys.readouterr().err
    Path("old.py").write_text(ps.load_results("pig.csv").attrs["pangaia"]["source"]["text"])
    assert cli.main(["replay", "one.json", "--game", "old.py"]) == 0


def test_a_stored_file_cannot_name_a_path_as_its_game(edited):
    results = ps.simulate("pig.py", "random", 4, seed=1, workers=1)
    record = record_from_results(results, 0).to_dict()
    edited("pig.py", *TELLTALE, to="other.py")
    named = {"game": "other.py", "source": None}
    results.attrs["pangaia"] |= named
    Path("position.json").write_text(json.dumps({"game": "other.py"}))
    Path("agent.toml").write_text('format = 1\ngame = "other.py"\n')
    for opening in (
        lambda: ps.GameRecord.from_dict(record | named),
        lambda: record_from_results(results, 0),
        lambda: ps.report(results, "report"),
        lambda: ps.analyse("position.json"),
        lambda: ps.agent("heuristic:path=agent.toml"),
    ):
        with pytest.raises(ps.InputError, match="unknown game"):
            opening()
    assert not Path("ran").exists()


@pytest.mark.ci
def test_a_report_needs_no_game_file_and_compares_two_versions(edited, capsys):
    ps.save_results(ps.simulate("pig.py", "random", 200, seed=1, workers=1), "old.csv")
    edited("pig.py", "    goal: int", "    sides: int = kit.key(4, high=6)\n    goal: int")
    ps.save_results(ps.simulate("pig.py", "random", 200, seed=1, workers=1), "new.csv")
    FILES.clear()
    assert cli.main(["report", "old.csv", "--out", "one"]) == 0
    assert cli.main(["report", "old.csv", "new.csv", "--out", "both"]) == 0
    assert "Pig" in Path("one/report.html").read_text(encoding="utf-8")
    assert "its game file" in Path("both/report.html").read_text(encoding="utf-8")
    assert not FILES


def test_a_file_may_not_take_the_name_of_a_game_of_ours():
    Path("mine.py").write_text(Path("pig.py").read_text().replace('"pig"', '"gods"'))
    with pytest.raises(ps.InputError, match="choose another"):
        ps.make("mine.py")


@pytest.mark.ci
def test_a_network_knows_which_text_of_a_game_it_learnt(edited):
    ps.train("pig.py", games=64, start="nothing", out="learnt", workers=1)
    net = ps.agent("net:path=learnt/net.npz")
    assert net.misfit(ps.make("pig.py")) == []
    assert net.misfit(ps.make(edited("pig.py", "die > 1", "die > 2"))) == ["the game's code"]


@pytest.mark.ci
def test_a_game_in_the_terminal_goes_on_by_the_command_that_it_prints(monkeypatch, capsys):
    Path("games").mkdir()
    Path("pig.py").rename("games/pig.py")
    monkeypatch.setattr("sys.stdin", io.StringIO("hold\nquit\nquit\n"))
    assert cli.main(["play", "games/pig.py", "--seed", "1"]) == 0
    command = capsys.readouterr().out.rpartition("pangaia ")[2]
    FILES.clear()
    assert cli.main(shlex.split(command)) == 0
    assert "hold" in ps.GameRecord.load("pig-1.json").moves
