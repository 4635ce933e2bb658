"""A study that changes in its folder plays only what is new, and gives a fresh run's results."""

import shutil
import tomllib

import pytest

import pangaia_sim as ps
from tests.gods.test_own_decks import MIXED_STUDY
from tests.lab.test_studies import assert_same, contents, games_in
from tests.release.kept import STORED

DESIGN = {
    "game": "pig",
    "games": 30,
    "lineups": [["random"]],
    "sweep": {"players": [2, 4]},
    "variants": {"short": {"goal": 20}},
}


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
    grown = ps.study(DESIGN | change, tmp_path)
    assert games_in(played) == cells * 30
    assert_same(grown, ps.study(DESIGN | change))
    played.clear()
    assert_same(ps.study(DESIGN, tmp_path), first)
    assert games_in(played) == 0


def test_a_new_deck_gives_the_stored_games_their_cards_columns(tmp_path, played):
    ps.study(MIXED_STUDY | {"variants": {}}, tmp_path)
    before = games_in(played)
    grown = ps.study(MIXED_STUDY, tmp_path)
    assert games_in(played) == before * len(MIXED_STUDY["variants"])
    assert_same(grown, ps.study(MIXED_STUDY))


def test_a_folder_of_an_earlier_release_grows_and_keeps_its_games(tmp_path, played):
    design = tomllib.loads((STORED / "studies/gods-3-mixed.toml").read_text("utf-8"))
    folder = shutil.copytree(STORED / "studies/gods-3-mixed", tmp_path / "study")
    files = contents(folder)
    kept = ps.study(design, folder)
    assert games_in(played) == 2  # It was stopped after 10 of its 12 games.
    grown = ps.study(design | {"sweep": {"turns": [3, 5]}}, folder)
    assert games_in(played) == 6
    assert files.items() <= contents(folder).items()
    old, new = (
        results[results["setup.turns"] == 5].drop(columns=["game_id", "setup_id"])
        for results in (kept, grown)
    )
    assert old.to_dict("list") == new.to_dict("list")


def test_a_damaged_description_of_an_earlier_folder_is_named(tmp_path):
    folder = shutil.copytree(STORED / "studies/sprout", tmp_path / "study")
    (folder / "study.json").write_text("{")
    with pytest.raises(ps.InputError, match=r"study\.json is damaged"):
        ps.study(STORED / "studies/sprout.toml", folder)
