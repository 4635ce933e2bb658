"""`analyse` and `review`."""

import contextlib
import functools
import itertools
import json
import re
from pathlib import Path

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.lab.nets import adapted_agents
from pangaia_sim.lab.replay import GameRecord, record_from_results
from pangaia_sim.lab.review.adapted_net import study_net
from pangaia_sim.lab.review.calibration import mean_gap, rated_positions, reliability
from pangaia_sim.lab.review.judge import Judge
from pangaia_sim.lab.review.lines import Line, lines_from
from pangaia_sim.lab.review.preview import same_turn
from pangaia_sim.lab.review.race import chances_of, knows_all, ranked_lines, shortfall, unproved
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
    return scene(
        """you: life 3
        rival: trees a1 a3 b2 b3 g3 h3
        table: open trail sun wind; deck 0; player 1; round 9""",
        max_rounds=10,
    )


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
    found = ps.review(lost)
    worst = found.costliest(1)[0]
    assert lost.state.wins()[1] == found.chances[-1][1] == 0
    turns = [worst.played, worst.better, *ps.analyse(start).turns]
    unsettled = [*np.ravel(found.chances[:-1]), *(turn.chance for turn in turns)]
    assert min(unsettled) >= 0.01 and max(unsettled) <= 0.99
    assert worst.grade == "blunder" and worst.better.chance > 0.9
    assert ps.review(finished(start, lambda state: search.act(state, 1))).mistakes == ()


def test_the_doubt_that_a_lost_seat_is_given_comes_from_the_others():
    assert unproved(np.array([0, 1, 0, 0]), party=False) == pytest.approx([0.01, 0.97, 0.01, 0.01])
    assert unproved(np.array([0.2, 0.3, 0.5]), party=False).tolist() == [0.2, 0.3, 0.5]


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
        record = GameRecord(game, 0, ["rest"], start=game.from_dict(data))
        reviews.append(ps.review(record, judge="net:release=1"))
    judged = [[(it.grade, it.played, it.better) for it in one.mistakes] for one in reviews]
    assert judged[0] == judged[1] != []
    for found in reviews:
        assert found.mistakes[0].cost <= found.chances[0][0]
    explained = [one for one in reviews if one.mistakes[0].secret]
    assert explained and all("With all of them shown" in one.text() for one in explained)


def test_a_review_adds_up_and_is_repeatable():
    record = short_game()
    found = ps.review(record)
    assert len(found.chances) == len(record.moves) + 1
    assert found.chances[-1] == tuple(record.state.wins())
    assert np.add(found.start, found.luck) + found.skill == pytest.approx(found.chances[-1], 1e-3)
    assert np.sum(found.chances, axis=1) == pytest.approx(1, abs=0.01)
    assert ps.review(record.to_dict()).to_dict() == found.to_dict()


@pytest.mark.parametrize("label", [pytest.param("forests", marks=pytest.mark.ci), "gods"])
def test_a_position_has_one_chance_and_no_mistake_costs_more(label):
    results = ps.simulate(label, ["heuristic:epsilon=0.1", "net"], 1, seed=4, record=True)
    record = record_from_results(results, 0)
    found, states = ps.review(record), [step.before for step in record.steps() if step.decided]
    unhidden = [move for move, state in enumerate(states) if knows_all(state)]
    assert unhidden and found.mistakes
    for move in unhidden[:: len(unhidden) // 8 + 1]:
        assert ps.analyse(states[move], turns=1).chances == found.chances[move]
    for it in found.mistakes:
        assert it.cost <= found.chances[it.move - 1][it.seat]
        assert it.better == ps.analyse(states[it.move - 1], turns=1).turns[0]
    steep = np.flatnonzero(np.abs(np.diff(found.chances, axis=0)).max(1) > 0.16) + 1
    assert set(steep) <= {it.move for it in (*found.mistakes, *found.leaps)}
    assert {it.move for it in found.leaps if it.cause == "draw"} <= {it.move for it in found.draws}


def doomed(phase, sun=3):
    """Only the rival's longest Trail wins, and nothing that the mover can still do stops it."""
    return scene(f"""you: life 3; trees d2; sun {sun}
        rival: trees a1 a3 b2 b3 g3 h3
        table: open trail sun wind; deck 0; player 0; round 9; phase {phase}""")


def test_the_graph_stands_still_on_a_move_that_only_ends_the_turn():
    start = doomed("treetops", sun=1)
    record = GameRecord(start.game, 0, ["done"], start=start)
    chances = ps.review(record, judge="net:release=1").chances  # It finds that Trail.
    assert chances[0] == pytest.approx(chances[1], abs=0.05) and chances[1][1] > 0.9


@pytest.fixture
def blind_playouts(monkeypatch):
    """The first seat's playouts miss the rival's winning Trail, which only its own race finds."""
    usual = Judge.samples

    def samples(judge, line, truth=None):
        is_blind = line.steps[0][0].player == 0
        return np.full((12, 2), 0.5) if is_blind else usual(judge, line, truth)

    monkeypatch.setattr(Judge, "samples", samples)


@pytest.mark.usefixtures("blind_playouts")
def test_a_missed_reply_comes_into_view_by_degrees():
    start = doomed("spirit")
    judge, state, moves = Judge(start.game), start.copy(), []
    while state.player == 0:
        moves.append(ranked_lines(judge, state)[0].actions[0])
        state.apply(moves[-1])
    found = ps.review(GameRecord(start.game, 0, moves, start=start))
    own = np.array(found.chances)[:, 0]
    assert own[0] == 0.5 and own[-1] < 0.05
    assert np.abs(np.diff(own)).max() < 0.3 and not found.mistakes


@pytest.mark.usefixtures("blind_playouts")
def test_ending_a_turn_is_compared_with_other_turns_after_the_same_reply():
    state = doomed("treetops")
    lines = list(itertools.islice(lines_from(Judge(state.game).priors, Line.at(state)), 32))
    passing = next(line for line in lines if not line.gist)
    busy = next(line for line in lines if line.gist and line.ends_turn)
    assert abs(shortfall(Judge(state.game), busy, passing)[0]) < 0.05
    found = ps.analyse(state)
    assert len(found.turns) > 1 and np.ptp([turn.chance for turn in found.turns]) < 0.05
    review = ps.review(GameRecord(state.game, 0, passing.actions, start=state))
    assert not review.mistakes and [leap.cause for leap in review.leaps] == ["judge"]


def test_a_win_that_the_judge_had_not_seen_is_told_as_its_oversight(monkeypatch):
    start, search = forests(2, 1), ps.agent("mcts")
    won = finished(start, lambda state: search.act(state, 1))

    def others(policy, line):
        return (it for it in lines_from(policy, line) if "ritual" not in str(names(it)))

    def names(line):
        return [start.game.action_names[action] for action in line.actions]

    monkeypatch.setattr("pangaia_sim.lab.review.race.lines_from", others)
    found = ps.review(won)
    (leap,) = found.leaps
    assert leap.cause == "judge" and won.moves[leap.move - 1].startswith("ritual")
    assert leap.change in found.text() and leap.change.startswith("second seat")


def test_a_long_game_gets_fewer_playouts_and_says_so(monkeypatch):
    worlds, usual = [], Judge.play

    def play(judge, root, plan, some, *more, **keys):
        worlds[-1] += len(some)
        return usual(judge, root, plan, some, *more, **keys)

    monkeypatch.setattr(Judge, "play", play)
    record, caveats = short_game().until(24), []
    for moves in (12, 4):
        monkeypatch.setattr("pangaia_sim.lab.review.games.THOROUGH", moves)
        worlds.append(0)
        caveats.append(ps.review(record).caveat)
    assert worlds[1] < worlds[0] / 2 and not caveats[0] and "fewer playouts" in caveats[1]


def test_a_judge_in_haste_plays_fewer_and_shorter_playouts(monkeypatch):
    state, shapes, usual = ps.make("gods").new(1), set(), Judge.chances

    def chances(judge, forecasts):
        shapes.add(forecasts.shape)
        return usual(judge, forecasts)

    monkeypatch.setattr(Judge, "chances", chances)
    for effort in (1, 0.01):
        chances_of(Judge(state.game, effort=effort), state)
    assert shapes == {(12, 4), (6, 2)}


def test_changed_rules_are_judged_by_a_network_that_is_trained_once(monkeypatch, tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr("pangaia_sim.lab.store.trainings.shared_folder", lambda: tmp_path)
    game, bars = ps.make("gods", turns=3), []

    @contextlib.contextmanager
    def bar(label, total, done):
        bars.append(label)
        yield lambda steps: None

    for _ in range(2):  # As in two processes, which share only the cache.
        home = tmp_path_factory.mktemp("home")
        monkeypatch.setattr("pangaia_sim.lab.nets.scratch_root", lambda home=home: home)
        judge = Judge(game, bar=bar)
        assert not judge.agent.misfit(game) and not judge.caveat
    assert len(bars) == 1 and len(list(tmp_path.iterdir())) == 1
    found = ps.review(GameRecord(game, 1), judge="net:release=1")
    assert "not made for these rules (turns changed)" in found.text()
    assert "not made for these rules" in found.html()


def test_a_game_of_a_study_is_judged_by_the_studys_own_network(tmp_path):
    study, out = tmp_path / "study.toml", tmp_path / "out"
    study.write_text(
        'game = "gods"\ngames = 2\nagents = ["net"]\nadapt = { games = 6 }\n[setup]\nturns = 2'
    )
    assert main(["study", str(study), "--out", str(out), "--workers", "1"]) == 0
    game, own = ps.make("gods", turns=2), adapted_agents(ps.load_results(out))["net"]
    for source in (out, out / "results.parquet", out / "games" / "closest.json"):
        assert study_net(source, game).options(game) == own.options(game)
    assert study_net(out, ps.make("gods", turns=3)) is None


def test_each_move_is_credited_to_the_agent_that_made_it():
    game = short_game()
    first = GameRecord(game.game, game.deal, game.moves[:9], ["human", "random"])
    second = first.reseated(["human", "net"])
    record = GameRecord.from_dict(second.to_dict() | {"moves": game.moves})
    assert [record.agents_at(move)[1] for move in (9, 10)] == ["random", "net"]
    assert "(random, then net)" in ps.review(record).text()
    assert record.until(9).labels() == ["human", "random"]
    assert second.reseated(first.agents).to_dict() == first.to_dict()


def test_the_commands_read_records_and_results(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    short_game().save("game.json")
    ps.save_results(ps.simulate("gods", "net", 1, seed=1, setup={"turns": 4}), "games.csv")
    assert main(["review", "game.json", "--json", "--out", "game.html"]) == 0
    printed = capsys.readouterr()
    assert "warning" not in printed.err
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
@pytest.mark.parametrize(("name", "players"), [("forests", 4), ("gods", 2)])
def test_the_chances_come_true(name, players):
    table = reliability(rated_positions(ps.make(name, players=players), "net", 400, seed=5), bins=3)
    assert mean_gap(table) < 0.05
    assert table["won"].is_monotonic_increasing and table["won"].iloc[-1] > 0.75
