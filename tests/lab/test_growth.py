"""A study that changes in its folder plays only what is new, and gives a fresh run's results."""

import json
import shutil
import tomllib

import pytest

import pangaia_sim as ps
from pangaia_agents.yardsticks.uniform import RandomAgent
from tests.gods.test_own_decks import MIXED_STUDY
from tests.lab.test_studies import assert_same, contents
from tests.release.kept import STORED

DESIGN = {
    "game": "pig",
    "games": 30,
    "lineups": [["random"]],
    "sweep": {"players": [2, 4]},
    "variants": {"short": {"goal": 20}},
}


def games_in(shards):
    games = sum(shard.games for shard in shards)
    shards.clear()
    return games


@pytest.mark.parametrize(
    ("change", "cells"),
    [
        ({"variants": {"long": {"goal": 60}, "short": {"goal": 20}}}, 2),
        ({"variants": {"renamed": {"goal": 20}, "the same": {}}}, 0),
        ({"sweep": {"players": [3, 4, 2]}}, 2),
        ({"sweep": {"goal": [20, 25], "players": [2, 4]}, "variants": {}}, 2),
        ({"lineups": [["uct:sims=2"], ["random"]]}, 4),
        ({"sweep": {}, "variants": {}}, 0),
    ],
)
def test_only_new_cells_are_played_and_none_is_lost(tmp_path, played, change, cells):
    first = ps.study(DESIGN, tmp_path)
    assert games_in(played) == 4 * 30
    assert_same(ps.study(DESIGN | change, tmp_path), ps.study(DESIGN | change))
    assert games_in(played) == cells * 30
    assert_same(ps.study(DESIGN, tmp_path), first)
    assert games_in(played) == 0


def test_a_long_swept_value_may_come_before_the_others_and_go(tmp_path, played):
    spinners = [[face] * 12 + [1] for face in (10, 11)]
    design = {"game": "gods", "games": 2, "agents": "random", "setup": {"turns": 2}}
    ps.study(design | {"sweep": {"spinner": spinners[1:]}}, tmp_path)
    design["sweep"] = {"spinner": spinners}
    assert_same(ps.study(design, tmp_path), ps.study(design))
    design["sweep"] = {"spinner": spinners[1:]}
    assert_same(ps.study(design, tmp_path), ps.study(design))
    assert games_in(played) == 4


def test_a_new_deck_gives_the_stored_games_their_cards_columns(tmp_path, played):
    ps.study(MIXED_STUDY | {"variants": {}}, tmp_path)
    before = games_in(played)
    assert_same(ps.study(MIXED_STUDY, tmp_path), ps.study(MIXED_STUDY))
    assert games_in(played) == before * len(MIXED_STUDY["variants"])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"variants": {"short": {"goal": 21}}}, "'players=2, short' had other keys.*new name"),
        ({"sweep": {"players": [3]}}, "other setups"),
        ({"lineups": [["uct:sims=2,name=random"]]}, "agents with other options"),
    ],
)
def test_what_is_another_study_is_still_refused(tmp_path, change, cause):
    ps.study(DESIGN, tmp_path)
    before = contents(tmp_path)
    with pytest.raises(ps.InputError, match=cause):
        ps.study(DESIGN | change, tmp_path)
    assert contents(tmp_path) == before


def test_nothing_is_dropped_from_results_whose_shards_were_deleted(tmp_path):
    whole = ps.study(DESIGN, tmp_path)
    shutil.rmtree(tmp_path / "shards")
    with pytest.raises(ps.InputError, match="would be lost"):
        ps.study(DESIGN | {"variants": {}}, tmp_path)
    assert_same(ps.load_results(tmp_path), whole)


def test_an_agent_is_checked_where_it_first_played_though_that_was_dropped(tmp_path, monkeypatch):
    ps.study(DESIGN, tmp_path)
    later = DESIGN | {"sweep": {"players": [4]}}
    ps.study(later, tmp_path)
    act = RandomAgent.act

    def otherwise(self, state, rng):
        return act(self, state, rng + (state.game.players == 2))

    monkeypatch.setattr(RandomAgent, "act", otherwise)
    with pytest.raises(ps.InputError, match="differs in its choices"):
        ps.study(later, tmp_path)


@pytest.fixture(params=["1", "2"])
def earlier(request, tmp_path):
    """A stopped study in a folder of an earlier format, and its design."""
    home = STORED / "studies" if request.param == "1" else STORED.parents[1] / "lab" / "format-2"
    design = tomllib.loads((home / "gods-3-mixed.toml").read_text("utf-8"))
    folder = shutil.copytree(home / "gods-3-mixed", tmp_path / "study")
    assert json.loads((folder / "study.json").read_text("utf-8"))["format"] == int(request.param)
    return design, folder


def test_a_folder_of_an_earlier_format_grows_in_one_step(earlier, tmp_path, played):
    design, folder = earlier
    shards = contents(folder / "shards")
    kept = ps.study(design, shutil.copytree(folder, tmp_path / "copy"))
    missing = games_in(played)
    grown = ps.study(design | {"sweep": {"turns": [3, 5, 8]}}, folder)
    assert 0 < games_in(played) - missing == kept["game_id"].nunique() // 2 > missing
    assert shards.items() <= contents(folder / "shards").items()
    for turns in (5, 8):
        old, new = (
            results[results["setup.turns"] == turns].drop(columns=["game_id", "setup_id"])
            for results in (kept, grown)
        )
        assert old.to_dict("list") == new.to_dict("list")
    assert_same(ps.study(design, folder), kept)


def test_a_folder_of_an_earlier_format_drops_nothing_unseen(earlier):
    design, folder = earlier
    with pytest.raises(ps.InputError, match="until its own study has run once more"):
        ps.study(design | {"sweep": {"turns": [5]}}, folder)
    ps.study(design, folder)
    assert set(ps.study(design | {"sweep": {"turns": [5]}}, folder)["setup.turns"]) == {5}
