"""`analyse` and `review`."""

import functools
import json
import re
from pathlib import Path

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.lab.replay import GameRecord, record_from_results
from pangaia_sim.lab.review.calibration import mean_gap, rated_positions, reliability
from pangaia_sim.lab.review.preview import same_turn
from tests.agents.test_planted_wins import gods, sprout
from tests.forests.scene import scene, scene_data

PAGE = (Path(__file__).parents[2] / "docs/review.md").read_text(encoding="utf-8")
GAMES = {
    "forests": ("forests", {}),
    "solo": ("forests", {"players": 1}),
    "gods": ("gods", {}),
    "sprout": ("sprout", {"difficulty": "harsh"}),
}


def forests(players, seat):
    """In the game's last turn only the longest Trail, from a1 to b3, passes the other's Life."""
    return scene("""you: life 3
        rival: trees a1 a3 b2 b3 g3 h3
        table: open trail sun wind; deck 0; player 1; round 9""")


@functools.cache
def short_game():
    results = ps.simulate("gods", "net", 1, seed=1, setup={"turns": 4}, record=True)
    return record_from_results(results, 0)


def values_in(state, search):
    return search.analyse(state, 1).values[:, state.player]


def finished(start, agent):
    state, moves = start.copy(), []
    while not state.over:
        moves.append(agent(state))
        state.apply(moves[-1])
    return GameRecord(start.game, 0, moves, start=start)


@pytest.mark.parametrize("plant", [forests, gods, sprout])
def test_the_best_turn_is_the_planted_win(plant):
    state = plant(2, 1)
    while not state.over:
        found = ps.analyse(state)
        assert found.chances[1] > 0.9
        for action in found.turns[0].actions:
            state.apply(action)
    assert state.wins()[1] == 1


@pytest.mark.parametrize("plant", [forests, gods, sprout])
def test_a_win_that_is_thrown_away_is_a_blunder_and_one_that_is_taken_is_none(plant):
    start, search = plant(2, 1), ps.agent("mcts")
    lost = finished(start, lambda state: np.nanargmin(values_in(state, search)))
    worst = ps.review(lost).costliest(1)[0]
    assert lost.state.wins()[1] == 0
    assert worst.grade == "blunder" and worst.better.chance > 0.9
    assert ps.review(finished(start, lambda state: search.act(state, 1))).mistakes == ()


def wins_after(state, action, worlds):
    """The mover's wins when `net` plays to the end."""
    net, wins = ps.agent("net"), 0.0
    for seed in range(worlds):
        world = state.resample(state.player, seed)
        world.apply(action)
        while not world.over:
            world.apply(net.act(world, 0))
        wins += world.wins()[state.player] / worlds
    return wins


def rest_of_turn(state, action):
    net, after, moves = ps.agent("net"), state.copy(), [action]
    after.apply(action)
    while same_turn(state, after):
        moves.append(net.act(after, 0))
        after.apply(moves[-1])
    return moves


def blunders(game):
    """Yield games of `net` whose last turn has a move that whole games show to be far worse."""
    net, search = ps.agent("net"), ps.agent("net:sims=100")
    for deal in range(200):
        state, moves = game.new(deal), []
        while not state.over:
            best = net.act(state, 0)
            if state.round >= 7 and 0.45 < net.assess(state).chances[state.player] < 0.95:
                worst = np.nanargmin(values := values_in(state, search))
                if values[best] - values[worst] > 0.3 and all(
                    wins_after(state, best, n) - wins_after(state, worst, n) > 0.35 for n in (8, 60)
                ):
                    turn = rest_of_turn(state, worst)
                    yield GameRecord(game, deal, [*moves, *turn]), state.player, len(moves)
            moves.append(best)
            state.apply(best)


@pytest.mark.ci
@pytest.mark.parametrize("label", GAMES)
def test_a_review_finds_a_blunder_in_mid_game(label):
    name, setup = GAMES[label]
    record, seat, sound_moves = next(blunders(ps.make(name, **setup)))
    worst = ps.review(record).costliest(seat)[0]
    assert worst.move > sound_moves and worst.grade != "inaccuracy"


def test_an_analysis_rests_on_what_the_seat_to_move_knows():
    text = "you: trees b2 a3; secret peak sun\n rival: trees c2 c3; secret {}"
    text += "\n table: phase spirit"
    found = []
    for secret in ("star rain", "peak snow"):
        game, data = scene_data(text.format(secret))
        found.append(ps.analyse(game.from_dict(data)))
    data["seats"][1]["secret"] = "unknown"
    unknown = ps.analyse(data | {"game": "forests", "setup": game.setup_dict})
    assert found[0] == found[1] == unknown
    data["seats"][0]["secret"] = "unknown"
    with pytest.raises(ps.InputError, match="its own cards"):
        ps.analyse(data | {"game": "forests", "setup": game.setup_dict})


def test_a_move_is_judged_on_what_its_seat_knew():
    """Whether the rival's secret card scores decides this game, and the mover cannot see it."""
    text = """you: life 2; trees d2; secret star sun
        rival: trees a1 a3 b2 b3; secret {}
        table: open trail sun wind, peak rain, peak snow; round 3; player 0; phase spirit"""
    reviews = []
    for secret in ("trail sun wind", "star rain"):
        rituals = [*ps.make("forests").setup_dict["rituals"], "trail sun wind"]
        game, data = scene_data(text.format(secret), max_rounds=3, rituals=rituals)
        reviews.append(ps.review(GameRecord(game, 0, ["rest"], start=game.from_dict(data))))
    assert reviews[0].mistakes == reviews[1].mistakes != ()


def test_a_review_adds_up_and_is_repeatable():
    record = short_game()
    found = ps.review(record)
    assert len(found.chances) == len(record.moves) + 1
    assert found.chances[-1] == tuple(record.state.wins())
    assert np.add(found.start, found.luck) + found.skill == pytest.approx(found.chances[-1], 1e-3)
    assert np.sum(found.chances, axis=1) == pytest.approx(1, abs=0.01)
    assert ps.review(record.to_dict()).to_dict() == found.to_dict()


def test_the_commands_read_records_and_results(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    short_game().save("game.json")
    ps.save_results(ps.simulate("gods", "net", 1, seed=1, setup={"turns": 4}), "games.csv")
    assert main(["review", "game.json", "--json", "--out", "game.html"]) == 0
    printed = capsys.readouterr()
    assert re.search(r"\bnet\b.*\bturns\b", printed.err)
    assert main(["review", "games.csv", "0", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == json.loads(printed.out)
    assert '"mistakes"' in Path("game.html").read_text(encoding="utf-8")
    assert main(["analyse", "game.json", "--until", "5", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == ps.analyse(short_game().until(5)).to_dict()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("review game.json --out game.json", "game.json"),
        ("review game.json --judge heuristic", "must be a network"),
        ("analyse game.json --turns 99", "turns"),
        ("analyse empty.json", "names no game"),
        ("analyse empty.json --until 3", "no record"),
    ],
)
def test_a_bad_request_is_refused(command, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    short_game().save("game.json")
    Path("empty.json").write_text("{}")
    assert main(command.split()) != 0
    assert cause in capsys.readouterr().err
    assert GameRecord.load("game.json") == short_game()


def test_the_examples_of_the_manual_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (position,), (code,) = (
        re.findall(rf"```{k}\n(.*?)```", PAGE, re.S) for k in ("json", "python")
    )
    Path("position.json").write_text(position)
    exec(code, {})
    assert Path("review.html").exists()


@pytest.mark.ci
@pytest.mark.parametrize("name", ["forests", "gods"])
def test_the_chances_come_true(name):
    table = reliability(rated_positions(ps.make(name), "net", 400, seed=5), bins=4)
    assert mean_gap(table) < 0.07
    assert table["won"].is_monotonic_increasing and table["won"].iloc[-1] > 0.8
