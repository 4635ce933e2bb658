"""A table's own games: reading its notes, and finding the skill that plays like it."""

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.lab.playtests import comparison, notes
from pangaia_sim.lab.playtests.notes import Playtest
from pangaia_sim.lab.stats import likeness

GAMES = [Playtest((21, 17), 9, True), Playtest((15, 24), 11, True)]
BY_GAME = "score 1,score 2,rounds\n21,17,9\n15,24,11\n"


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "notes.csv").write_bytes(text.encode(encoding))
    return notes.read([path], ps.make("gods"))


@pytest.mark.parametrize(
    "text",
    [
        BY_GAME,
        "Game,1,2,Rounds,Notes\nA,2.1E+01,17,9,test\nB,15,24,11,\n",
        "Game;Date;Second seat;First seat;Rounds;Notes\n1;3.4.25;17;21;9;fun, long\n2;;24;15;11;\n",
        "Our playtests\n\n\tP1\tP2\tRounds played\t\n\t21.0\t17,00\t9\t\n"
        "\t\t\n\t15\t24\t11\nAverage\t18\t20.5\t10",
        "Player 1,Player 1 score,Player 2,Player 2 score,Turns\n"
        "Zoë,21,Al,17,9\nAl,15 pts,Zoë,24,11\n",
        "| seat 0 | seat 1 | length |\n|---|---|---|\n| 21 | 17 | 9 |\n| 15 | 24 | 11 |\n",
        "sep=;\n#;1st;2nd;Minutes;Rounds\n1;21;17;45;9\n2;15;24;50;11\n",
        "game,seat,name,score,rounds\n1,1,Zoë,21,9\n1,2,Al,17,9\n2,2,Zoë,24,11\n2,1,Al,15,11\n",
        "GAME , Turn Order , Final Score , Rounds\n"
        "A,first,21,9\n,second,17,\n\nB,1st,15,\n,2nd,24,11\n",
        "game   score 1  score 2  rounds\n1      21       17       9\n2   15   24   11\n",
        "Date,Who started,Al,Zoë,Rounds\n3 May,Zoë,17,21,9\n4 May,al,15,24,11\n",
        "Al,Zoë,First player,Players,Rounds\n17,21,Zoë,2,9\n15,24,Al,2,11\n",
        "seat,points,rounds\n0,21,9\n1,17,9\nseat,points,rounds\n0,15,11\n1,24,11\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_notes_read_alike_however_they_were_kept(tmp_path, text, encoding):
    assert read(tmp_path, text.replace("\n", "\r\n"), encoding) == GAMES


@pytest.mark.parametrize(
    "text",
    ["Game,Zoë,Al,Bo\n1,21,17,\n2,,15,24\n", "game,player,score\n1,Z,21\n1,A,17\n2,A,15\n2,B,24"],
)
def test_names_say_nothing_of_the_order_of_play(tmp_path, text):
    assert read(tmp_path, text) == [Playtest(game.scores, None, False) for game in GAMES]


@pytest.mark.parametrize(
    ("heading", "one", "two"),
    [("Evening", 1, 2), ("Total", 38, 39), ("Result", "Zoë won", "Al won"), ("Battles", 4, 2)],
)
def test_a_further_column_is_not_taken_for_a_score(tmp_path, heading, one, two):
    found = read(tmp_path, f"{heading},Zoë,Al\n{one},21,17\n{two},15,24\n")
    assert found == [Playtest(game.scores, None, False) for game in GAMES]


def test_the_parts_of_a_score_are_not_taken_for_people(tmp_path):
    found = read(tmp_path, "territory,resources,total\n20,1,21\n8,7,15\n")
    assert [game.scores for game in found] == [(21,), (15,)]


def test_a_winners_score_is_a_score(tmp_path):
    found = read(tmp_path, "Winner,Winner's score,Loser's score\nAl,21,17\n")
    assert found == [Playtest((21, 17), None, False)]


@pytest.mark.parametrize(
    ("text", "causes"),
    [
        ("player,rounds\nAl,9\nBo,ten\n", ["no column of scores", "which game", "'ten'"]),
        ("score 1,score 2,rounds\n21,,9\n1S,24,0\n", ["line 2 lacks", "'1S'", "'0' is no length"]),
        ("game,seat,score,rounds\n1,1,3,9\n1,1,4,8\n", ["a seat twice", "two numbers of rounds"]),
        ("game,score\n,21\n1,17\n2,15\n2,24\n", ["line 2 has no other seat", "line 3 has"]),
        ("game,name,points,total\n1,Al,3,21\n1,Bo,4,17\n", ["several columns of scores"]),
        ("21,17\n15,24\n", ["no row of headings"]),
        ("score 1,score 2\n", ["no games"]),
        ("", ["empty"]),
    ],
)
def test_one_message_names_all_that_is_wrong(tmp_path, text, causes):
    with pytest.raises(ps.InputError) as caught:
        read(tmp_path, text)
    assert all(cause in str(caught.value) for cause in causes)


def test_the_command_takes_notes_and_saved_games_together(tmp_path, capsys):
    game = ps.make("gods", turns=3)
    state, moves = game.new(1), []
    while not state.over:
        state.apply(moves.append(state.legal_actions()[0]) or moves[-1])
    ps.GameRecord(game, 1, moves).save(saved := tmp_path / "a.json")
    assert notes.read([saved], game) == [Playtest(tuple(state.scores()), state.round, True)]
    (table := tmp_path / "a.csv").write_text("score 1,score 2\n" + "900,901\n" * 12)
    flags = ["--game", "gods", "--set", "turns=3", "--games", "100"]
    assert main(["playtests", str(table), str(saved), *flags]) == 0
    assert "13 games for 2 players" in capsys.readouterr().out
    with pytest.warns(UserWarning, match="turns"):
        found = ps.playtests([table, saved], game, games=100)
    assert found.interval is None
    assert any("differs from every skill in the mean score" in told for told in found.verdict)
    ps.GameRecord(game, 1, moves[:2]).save(saved)
    assert main(["playtests", str(table), str(saved), *flags]) != 0
    assert "to its end" in capsys.readouterr().err


def made_up(rng, skills, games):
    """Scores that rise with skill, and lengths that fall, with ties and the odd stall."""
    skills, shape = np.asarray(skills)[:, None], (len(skills), games)
    scores = rng.poisson(15 + 6 * (skills / 100) ** 2, shape)
    rounds = rng.poisson(12 - skills / 40, shape) + 60 * (rng.random(shape) < 0.02)
    return np.stack([scores, rounds], axis=-1).astype(float)


@pytest.mark.parametrize("games", [5, 20, 100])
def test_a_tables_skill_is_covered_and_it_is_rarely_said_to_differ(games):
    rng, covered, differs, widths = np.random.default_rng(games), [], [], []
    for skill in rng.integers(0, 101, 200):
        table, theirs = made_up(rng, [skill], games)[0], made_up(rng, comparison.LEVELS, 200)
        low, high = likeness.skill_of([likeness.Sample(table, theirs)])[1] or (1, 0)
        covered.append(low <= skill <= high)
        widths.append(high - low)
        alone = [likeness.Sample(table[:, [n]], theirs[..., [n]]) for n in range(2)]
        differs.append(any(likeness.skills_by([one], 2) is None for one in alone))
    assert np.mean(covered) >= 0.92 and np.mean(differs) <= 0.05
    assert np.mean(widths) < {5: 85, 20: 60, 100: 35}[games]


@pytest.mark.ci
@pytest.mark.parametrize("game", ["forests", "gods"])
def test_the_games_of_a_skill_are_given_that_skill(game):
    made = ps.make(game)
    theirs = {2: comparison.simulated(made, 100, 0, 1)}
    rows = ps.simulate(made, "net:skill=35", 100, seed=5, workers=1).groupby("game_id")
    games = [Playtest(tuple(one["score"]), one["rounds"].iloc[0], True) for _, one in rows]
    low, high = comparison.compare(games, theirs).interval
    assert low <= 35 <= high < low + 50
