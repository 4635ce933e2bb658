import dataclasses
import errno
import os
import shutil
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pangaia_sim as ps
import tests.toy
from pangaia_sim.cli import main, reporting
from pangaia_sim.core.locks import locked
from pangaia_sim.core.progress import no_bar
from pangaia_sim.lab.store import opening, tasks
from pangaia_sim.lab.studies.running import plan_of, run

DESIGN = {
    "game": "pig",
    "games": 60,
    "seed": 1,
    "agents": ["random"],
    "sweep": {"players": [2, 3]},
    "variants": {"short": {"goal": 20}},
}


def assert_same(left, right):
    pd.testing.assert_frame_equal(left, right, check_exact=True)
    assert left.attrs == right.attrs


def games_in(played):
    """Count the games of the tasks so far, and forget them."""
    games = sum(task.shard.games for task in played)
    played.clear()
    return games


def run_with(design, out, bar=no_bar):
    with opening.opened(out, 1, bar=bar) as opened:
        run(plan_of(design), opened, out)


def contents(home):
    return {path: path.read_bytes() for path in home.rglob("[!.]*") if path.is_file()}


def test_each_setup_has_the_games_that_simulate_plays():
    results = ps.study(DESIGN)
    assert results["game_id"].nunique() == 4 * 60
    part = results[(results["setup.players"] == 3) & (results["variant"] == "short")]
    alone = ps.simulate("pig", "random", 60, 1, setup={"players": 3, "goal": 20})
    for column in ("deal", "seat", "score", "win", "short_by"):
        assert part[column].tolist() == alone[column].tolist()
    setups = results.attrs["pangaia"]["setups"]
    assert setups[part["setup_id"].iloc[0]]["setup"] == {"players": 3, "goal": 20}
    assert [setup["baselines"] for setup in setups] == [[], [0], [0], [2]]


def test_the_results_depend_on_neither_shards_nor_workers(tmp_path, played):
    design = {**DESIGN, "record": True, "lineups": [["random", "uct:sims=3"], ["random"]]}
    del design["agents"]
    assert_same(ps.study(design, tmp_path, workers=3), ps.study(design, workers=1))
    assert len(played) > 12


def test_lineups_set_the_number_of_players_and_fit_their_setups():
    lineups = [["random", "uct:sims=2"], ["random", "random", "uct:sims=2"]]
    results = ps.study({"game": "pig", "games": 5, "lineups": lineups})
    assert results.groupby("players")["game_id"].nunique().to_dict() == {2: 6, 3: 6}


def test_nested_keys_may_be_quoted_or_not_and_compound_values_get_labels(tmp_path):
    (file := tmp_path / "a.toml").write_bytes(
        '\ufeffGame = " Gods"\r\ngames = 1\r\nagents = "Random"\r\n'
        '[setup]\r\npoints.territory = 9\r\n'
        '[Sweep]\r\npowers.1.Copies = [0, 1]\r\nspinner = [[1, 2], [1, 3]]\r\n'
        '[variants.a]\r\npoints.resources = 1\r\n"claim_cost.2" = 7\r\n'.encode()
    )  # fmt: skip
    results = ps.study(file)
    last = results.attrs["pangaia"]["setups"][-1]["setup"]
    assert (last["points"]["territory"], last["points"]["resources"]) == (9, 1)
    assert (last["powers"][0]["copies"], last["claim_cost"][1], last["spinner"]) == (1, 7, [1, 3])
    assert results["setup.spinner"].unique().tolist() == ["[1, 2]", "[1, 3]"]
    assert results["setup.powers.1.copies"].unique().tolist() == [0, 1]


@pytest.mark.parametrize(
    "text",
    [
        "[setup]\nblessing_deck.gain_life = 5\nplayers = 3\nblessing_deck.lord_sun = 2",
        "[variants.a]\nblessing_deck.gain_life = 5",
        "[variants]\na.blessing_deck.gain_life = 5",
        "[variants]\na = { blessing_deck.gain_life = 5 }",
        "[sweep]\nblessing_deck.gain_life = [5]",
    ],
)
def test_a_dotted_key_without_quotes_leaves_the_rest_of_a_deck(tmp_path, text):
    (file := tmp_path / "a.toml").write_text(f'game = "forests"\ngames = 1\n{text}')
    deck = plan_of(file).cases[-1].game.setup.blessing_deck
    assert (deck["gain_life"], deck["grow_seed"]) == (5, 3)


def test_precision_sizes_the_run_for_every_seat():
    design = {"game": "pig", "precision": 0.03, "agents": ["random", "random:name=twin"]}
    rates = ps.win_rates(ps.study(design), "seat")
    assert ((rates["high"] - rates["low"]) / 2).between(0.028, 0.03).all()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"sweeps": {}}, "did you mean 'sweep'"),
        ({"sweep": {"gaol": [1]}}, "did you mean 'goal'"),
        ({"sweep": {"players": [2, 9]}}, "players=9.*from 2 to 4"),
        ({"sweep": {"players": 2}}, "needs a list"),
        ({"sweep": {"players": [2, 2]}}, "a value twice"),
        ({"sweep": {"goal": range(10**12), "players": [2, 3]}}, "the limit is 1,000"),
        ({"sweep": {"goal": range(1, 101), "players": range(11)}}, "2,200 setups.*limit is 1,000"),
        ({"variants": {"a": {"players": 4}}}, "undo the sweep"),
        ({"variants": {"Unchanged": {}}}, "name is taken"),
        ({"agents": ["random", "rndom"]}, "did you mean 'random'"),
        ({"agents": ["random", "uct"]}, "2 agents for 3 players"),
        ({"lineups": [["random"]]}, "not both"),
        ({"precision": 0.1}, "either games"),
        ({"games": 1.5}, "whole number"),
        ({"games": 10**9}, "the limit is 1,000,000,000"),
        ({"format": 2}, "upgrade"),
    ],
)
def test_a_fault_anywhere_is_named_before_anything_is_written(tmp_path, change, cause):
    with pytest.raises(ps.InputError, match=cause):
        ps.study(DESIGN | change, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
@pytest.mark.parametrize("writes", [0, 1, 6])
def test_a_run_that_fails_while_writing_goes_on(tmp_path, played, monkeypatch, fault, writes):
    faults = iter([None] * writes + [fault])

    def sync(descriptor):
        if error := next(faults, None):
            raise error

    ps.study(DESIGN)  # Compiled code is written by the same means.
    played.clear()
    monkeypatch.setattr("os.fsync", sync)
    with pytest.raises(type(fault)):
        ps.study(DESIGN, tmp_path, workers=1)
    resumed = ps.study(DESIGN, tmp_path)
    assert games_in(played) <= 4 * 60 + 25
    assert_same(resumed, ps.study(DESIGN))


def test_raising_games_plays_only_the_new_ones(tmp_path, played):
    few = ps.study(DESIGN, tmp_path)
    played.clear()
    more = ps.study(DESIGN | {"games": 100}, tmp_path)
    assert games_in(played) == 4 * 40
    assert_same(more, ps.study(DESIGN | {"games": 100}))
    assert_same(more[more["game_id"].isin(few["game_id"])].reset_index(drop=True), few)
    played.clear()
    fewer = ps.study(DESIGN | {"games": 7}, tmp_path)
    assert not played
    assert_same(fewer, ps.study(DESIGN | {"games": 7}))


def test_lost_and_damaged_shards_are_played_again(tmp_path, played):
    whole = ps.study(DESIGN, tmp_path)
    _, lost, cut, scratched, *_ = sorted((tmp_path / "shards").iterdir())
    lost.unlink()
    cut.write_bytes(cut.read_bytes()[:100])
    scratched.write_bytes(bytes(204) + scratched.read_bytes()[204:])
    played.clear()
    assert_same(ps.study(DESIGN, tmp_path), whole)
    assert 0 < games_in(played) <= 3 * 25


def test_a_flipped_bit_in_a_shard_changes_no_number(tmp_path):
    design = {"game": "pig", "games": 4, "agents": "random"}
    whole = ps.study(design, tmp_path, workers=1)
    (path,) = tmp_path.glob("shards/*")
    sound = path.read_bytes()
    for bit in (0, *np.random.default_rng(1).integers(8 * len(sound), size=12)):
        damaged = bytearray(sound)
        damaged[bit // 8] ^= 1 << bit % 8
        path.write_bytes(damaged)
        assert_same(ps.study(design, tmp_path, workers=1), whole)


def test_a_shard_of_other_games_is_not_taken_for_ours(tmp_path):
    for seed in (1, 2):
        ps.study(DESIGN | {"seed": seed}, tmp_path / str(seed), workers=1)
    shutil.copy(min(tmp_path.glob("2/shards/*")), min(tmp_path.glob("1/shards/*")))
    assert_same(ps.study(DESIGN, tmp_path / "1"), ps.study(DESIGN))


def test_a_shard_that_the_disk_fails_to_read_is_kept(tmp_path, monkeypatch):
    def fail(path, read=Path.read_bytes):
        if path.suffix == ".shard":
            raise OSError(errno.EIO, "Input/output error")
        return read(path)

    ps.study(DESIGN, tmp_path)
    before = contents(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="Input/output"):
        patch.setattr(Path, "read_bytes", fail)
        ps.study(DESIGN, tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse some of these names")
@pytest.mark.parametrize("name", ["run-17:30", "a [b]* %20#?", os.fsdecode(b"caf\xe9")])
def test_a_folder_may_have_any_name(tmp_path, monkeypatch, played, name):
    monkeypatch.chdir(tmp_path)
    first = ps.study(DESIGN, name)
    played.clear()
    assert_same(ps.study(DESIGN, name), first)
    assert not played
    assert ps.report(name).findings
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_identical_agents_stay_level_behind_a_weak_one():
    agents = ["heuristic:name=A", "heuristic:name=B", "random"]
    results = ps.study({"game": "gods", "games": 60, "agents": agents, "setup": {"turns": 8}})
    totals = results.groupby("agent", observed=True)[["win", "score"]].sum()
    assert totals.loc["A"].tolist() == pytest.approx(totals.loc["B"].tolist())


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 2},
        {"game": "gods", "games": 2, "variants": {}},
        {"variants": {"short": {"goal": 21}}},
        {"agents": ["uct:sims=2,name=random"]},
        {"record": True},
    ],
)
def test_another_study_in_a_folder_gets_its_own_games_and_takes_none_away(tmp_path, played, change):
    first = ps.study(DESIGN, tmp_path)
    assert_same(ps.study(DESIGN | change, tmp_path), ps.study(DESIGN | change))
    played.clear()
    assert_same(ps.study(DESIGN, tmp_path), first)
    assert not played


@pytest.mark.parametrize(
    "change", [{"version": 2}, {"pack": lambda setup: tests.toy.Table(goal=setup.goal + 9)}]
)
def test_edited_rules_get_no_old_games(tmp_path, monkeypatch, played, change):
    ps.study(DESIGN, tmp_path)
    played.clear()
    monkeypatch.setattr(tests.toy, "RULES", dataclasses.replace(tests.toy.RULES, **change))
    ps.study(DESIGN, tmp_path)
    assert games_in(played) == 4 * 60


def test_results_that_their_user_saved_over_a_studys_are_kept(tmp_path):
    ps.study(DESIGN, tmp_path).assign(mine=1).to_parquet(tmp_path / "results.parquet")
    with pytest.warns(UserWarning, match="results-1.parquet"):
        ps.study(DESIGN, tmp_path)
    assert "mine" in ps.load_results(tmp_path / "results-1.parquet")


def test_files_of_the_user_are_left_alone(tmp_path):
    for name in (names := (".draft-notes", "study.json", "summary.csv")):
        (tmp_path / name).write_text("mine")
    ps.study(DESIGN, tmp_path)
    assert [(tmp_path / name).read_text() for name in names] == ["mine"] * 3


def test_one_run_writes_a_folder_at_a_time(tmp_path):
    with locked(tmp_path), pytest.raises(ps.InputError, match="another run is writing"):
        ps.study(DESIGN, tmp_path)
    assert len(ps.study(DESIGN, tmp_path)) == 60 * 10


def test_memory_does_not_grow_with_the_games(tmp_path, monkeypatch):
    monkeypatch.setattr(tasks, "MAX_SHARD_GAMES", 2000)
    peaks = []
    for games in (10, 6000, 48_000):
        design = {"game": "pig", "games": games, "agents": "random", "setup": {"goal": 5}}
        tracemalloc.start()
        run_with(design, tmp_path / str(games))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 2 * peaks[1]


def test_a_log_is_told_of_saved_games_and_the_time_left(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(reporting, "LOG_SECONDS", 0)
    ps.study(DESIGN | {"games": 10}, tmp_path)
    run_with(DESIGN, tmp_path, reporting.long_progress)
    told = capsys.readouterr().err
    assert "pig: 40 of 240 are saved already" in told
    assert "pig: 240 of 240, 0:00:00 left" in told


def test_the_command_writes_results_and_a_report(tmp_path, capsys):
    (file := tmp_path / "a.toml").write_text('game = "pig"\ngames = 50\nagents = ["random"]')
    assert main(["study", str(file), "--out", str(tmp_path)]) == 0
    summary, rates = pd.read_csv(tmp_path / "summary.csv"), ps.load_results(tmp_path)
    assert summary["win_rate"].tolist() == pytest.approx(rates.groupby("seat")["win"].mean())
    assert ps.report(tmp_path).verdict[0] in capsys.readouterr().out
    page = (tmp_path / "report.html").read_text()
    (tmp_path / "report.html").unlink()
    assert main(["report", str(tmp_path)]) == 0
    assert (tmp_path / "report.html").read_text() == page
