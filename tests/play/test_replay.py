import io
import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.lab.replay import GameRecord, film, narration, record_from_results
from pangaia_sim.lab.replay.record import RecordError
from pangaia_sim.lab.store.results import load_results, save_results
from tests.play.games import record_of


def first_legal(state, rng):
    return state.legal_actions()[0]


def run(agents=("heuristic:epsilon=0.3", "random"), **how):
    return ps.simulate("gods", list(agents), games=4, seed=5, setup={"turns": 5}, **how)


def stored_moves(results, game_id):
    return results.loc[results.game_id == game_id, "moves"].iloc[0]


def indices(record):
    return " ".join(str(record.game.action_index(move)) for move in record.moves)


@pytest.fixture(autouse=True)
def _folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("game", "agents", "setup"),
    [
        ("gods", ["mcts:sims=10,name=thinker", "heuristic:epsilon=0.3", "random"], {"turns": 4}),
        ("sprout", ["heuristic", "uct:sims=5"], {"challenges": 4}),
        ("forests", ["random"], {"players": 1}),
    ],
)
def test_agents_played_again_make_the_moves_that_were_stored(game, agents, setup):
    results = ps.simulate(game, agents, games=3, seed=5, setup=setup, record=True)
    for game_id in range(3):
        again = record_from_results(results.drop(columns="moves"), game_id)
        assert indices(again) == stored_moves(results, game_id)
        assert again == record_from_results(results, game_id)
        assert list(again.agents) == results.loc[results.game_id == game_id, "agent"].tolist()


def test_a_game_of_a_study_is_played_under_its_own_setup():
    Path("study.toml").write_text(
        'game = "gods"\ngames = 2\nagents = ["random"]\n[sweep]\nturns = [2, 3]\nplayers = [2, 3]\n'
    )
    assert main(["study", "study.toml", "--out", "out", "--workers", "1"]) == 0
    for game_id, rows in load_results("out").groupby("game_id"):
        assert main(["replay", "out", str(game_id), "--out", "game.json"]) == 0
        record = GameRecord.load("game.json")
        assert record.state.scores().tolist() == rows.score.tolist()
        assert record.game.setup.turns == int(rows["setup.turns"].iloc[0])


def test_an_agent_of_ones_own_must_be_given():
    results = run([first_legal, "random"], record=True)
    bare = results.drop(columns="moves")
    with pytest.raises(RecordError, match=r"'first_legal' is not built in.*--agent"):
        record_from_results(bare, 1)
    assert indices(record_from_results(bare, 1, [first_legal])) == stored_moves(results, 1)


def test_results_cannot_have_code_run():
    results = run().drop(columns="moves")
    results.attrs["pangaia"]["setups"][0]["specs"]["random"] = "subprocess.Popen:args=false"
    with pytest.raises(RecordError, match="is not built in"):
        record_from_results(results, 0)


def test_an_agent_that_now_plays_differently_is_noticed():
    results = run().drop(columns="moves")
    results.attrs["pangaia"]["setups"][0]["agents"]["heuristic:epsilon=0.3"]["epsilon"] = 1.0
    with pytest.raises(RecordError, match=r"an agent has changed .* the score .* became"):
        record_from_results(results, 0)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda t: t.assign(score=t.score + 1), "recorded with score .* damaged"),
        (lambda t: t.assign(moves=t.moves.str.rpartition(" ")[0]), "stop before its end"),
        (lambda t: t.assign(moves="40 x"), "move 1: .* illegal"),
        (lambda t: t[t.seat == 0], r"rows for the seats \[0\]"),
        (lambda t: t.drop(columns="deal"), "no column 'deal'"),
        (lambda t: t[t.game_id > 0], "no game 0; their ids run from 1 to 3"),
        (lambda t: t.attrs.clear() or t, "lost their game and setup"),
        (lambda t: t.attrs["pangaia"].update(rules=0) or t, "version 0 of the gods rules"),
    ],
)
def test_damaged_results_are_refused_with_the_cause(damage, cause):
    with pytest.raises(ps.InputError, match=cause):
        record_from_results(damage(run(record=True)), 0)


@pytest.mark.parametrize("name", ["results.parquet", "results.csv"])
@pytest.mark.parametrize("record", [False, True])
def test_the_command_tells_a_game_of_a_results_file(name, record, capsys):
    results = run(record=record)
    save_results(results, name)
    assert main(["replay", name, "3", "--seat", "1"]) == 0
    assert capsys.readouterr().out == record_from_results(results, 3).text(1) + "\n"


def test_the_command_stops_at_a_move_and_shows_each_round(capsys):
    record = record_of("gods")
    record.save("game.json")
    assert main(["replay", "game.json", "--until", "30", "--positions"]) == 0
    text, last = capsys.readouterr().out, record.until(30).state
    assert text.endswith(f"{last}\n")
    assert all(f"round {n} of 8" in text for n in range(2, last.round + 1))


def test_suits_become_letters_where_the_output_has_none(monkeypatch):
    record_of("sprout").save("game.json")
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr(sys, "stdout", pipe)
    assert main(["replay", "game.json"]) == 0
    assert re.search(rb"the party faces the \w+[SCHD],", pipe.buffer.getvalue())
    assert b"?" not in pipe.buffer.getvalue()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("results.csv", "add its game_id"),
        ("game.json 3", "takes no GAME_ID"),
        ("game.json --seat 3", "seat must be a whole number from 0 to 2"),
        ("game.json --out game.mp4", "must end in"),
        ("game.json --until 3 --out game.json", "the file to replay"),
        ("other.json", "cannot read other.json"),
        ("game.json -a random", "drop --agent"),
        ("game.json --seat 0 --out a.txt --out a.json", "every secret"),
    ],
)
def test_a_bad_replay_command_gets_one_line(arguments, cause, capsys):
    record_of("gods").save("game.json")
    assert main(["replay", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err
    assert GameRecord.load("game.json") == record_of("gods")
    assert list(Path().iterdir()) == [Path("game.json")]


def test_an_agent_given_for_recorded_results_is_checked_and_said_to_be_idle(capsys):
    save_results(run(record=True), "a.parquet")
    assert main(["replay", "a.parquet", "0", "-a", "mcts"]) == 2
    assert main(["replay", "a.parquet", "0", "-a", "random"]) == 0
    refusal, note = capsys.readouterr().err.splitlines()
    assert "unknown agent in this game" in refusal and "not asked to play" in note


def test_a_gif_has_a_frame_for_each_step_and_ends_on_the_last_position():
    record = record_of("gods").until(6)
    record.save("game.gif")
    gif = Image.open("game.gif")
    assert gif.n_frames == len(narration.whole_game(record.game, record.deal, record.moves))
    gif.seek(gif.n_frames - 1)
    last, first = (r.state.picture().rgb_array(film.SCALE) for r in (record, record.until(0)))
    shown = np.asarray(gif.convert("RGB"), int)[: len(last)]
    assert (abs(shown - last) > 40).mean() < 0.001 < (abs(shown - first) > 40).mean()


def test_a_long_game_is_cut_to_the_most_frames(monkeypatch):
    monkeypatch.setattr(film, "MAX_FRAMES", 5)
    record_of("solo").save("game.gif")
    assert Image.open("game.gif").n_frames == 5


def test_a_page_holds_each_steps_picture_and_needs_nothing_else():
    record = record_of("solo")
    record.save("game.html")
    page = Path("game.html").read_text(encoding="utf-8")
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    steps = narration.whole_game(record.game, record.deal, record.moves)
    for step, frame in list(zip(steps, data["frames"], strict=True))[::10]:
        runs = zip(frame["runs"][::2], frame["runs"][1::2], strict=True)
        shapes = [shape for first, n in runs for shape in data["shapes"][first : first + n]]
        assert shapes == [shape.svg() for shape in step.after.picture().shapes]
    assert not re.search(r"https?:|\ssrc=", page.replace("http://www.w3.org/2000/svg", ""))
    assert len(page) < 500_000
