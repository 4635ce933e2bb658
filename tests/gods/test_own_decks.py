"""Decks that a designer made up: their cards in results and words, and in the heuristic's hands."""

import pandas as pd
import pytest

import pangaia_sim as ps
from tests.gods.test_heuristic import choices
from tests.gods.written import TOP_OF_1, play, position

DECK = ps.make("gods").setup_dict["powers"]
CRUSADE = {"name": "Crusade", "march": 1, "war_cry": 2}
WITH_CRUSADE = {"powers": [*DECK, CRUSADE]}
MIXED_STUDY = {"game": "gods", "agents": ["random"], "games": 20}
MIXED_STUDY |= {"variants": {"crusade": WITH_CRUSADE}}


def cards_reported(results, exhibit="power_cards_played"):
    frame = ps.report(results).tables[exhibit]
    return {setup: list(rows.label) for setup, rows in frame.groupby("setup_id")}


def test_results_count_each_card_by_its_name():
    results = ps.simulate("gods", "random", 40, setup=WITH_CRUSADE)
    assert results.played_crusade.sum() > 0
    assert (results.filter(regex="^played_").sum(axis=1) == results.cards_played).all()
    assert (results.played_march + results.played_crusade == results.march_played).all()


def test_a_deck_whose_cards_are_named_for_their_effects_adds_no_column():
    results = ps.simulate("gods", "random", 2, setup={"powers.3.resource_price": 1})
    assert list(results.columns[-4:]) == ["holds_top", "top_round", "top_turns", "moves"]


def test_a_report_lists_the_cards_of_the_deck():
    results = ps.simulate("gods", "random", 40, setup={"powers": [CRUSADE]})
    assert cards_reported(results) == {0: ["Crusade"]}
    assert cards_reported(results, "wins_by_power_card_played") == {0: ["Crusade"]}


def test_results_without_the_cards_columns_report_effects_as_effects():
    results = ps.simulate("gods", "random", 40, setup={"powers": [CRUSADE]})
    results = results.drop(columns="played_crusade", errors="ignore")
    assert "power_cards_played" not in ps.report(results).tables
    effects = ["cards with march", "cards with war_cry"]
    assert cards_reported(results, "effects_played") == {0: effects}


def test_a_study_of_two_decks_counts_the_cards_of_both(tmp_path):
    results = ps.study(MIXED_STUDY, out=tmp_path / "study")
    pd.testing.assert_frame_equal(results, ps.study(MIXED_STUDY))
    usual = results[results.setup_id == 0]
    assert not usual.played_crusade.any()
    assert usual.played_march.any() and (usual.played_march == usual.march_played).all()
    names = [card["name"] for card in DECK]
    assert cards_reported(results) == {0: names, 1: [*names, "Crusade"]}


def test_a_cards_name_stays_text_in_files_and_pages(tmp_path):
    name = '=<b>"$x^$", É'
    results = ps.simulate("gods", "random", 20, setup={"powers": [CRUSADE | {"name": name}]})
    ps.save_results(results, tmp_path / "results.csv")
    loaded = ps.load_results(tmp_path / "results.csv")
    pd.testing.assert_frame_equal(loaded, results)
    assert cards_reported(loaded) == {0: [name]}
    ps.report(loaded).save(tmp_path / "report")
    assert "=<b>" not in (tmp_path / "report" / "report.html").read_text(encoding="utf-8")


def test_the_words_name_no_card_that_the_deck_lacks():
    card = CRUSADE | {"earthquake": True}
    state = position(TOP_OF_1, {"pawn": "e4", "hand": ["Crusade"]}, setup={"powers": [card]})
    play(state, "wall f4", "play card 1")
    words = state.text()
    events = play(state, "break east", "challenge")
    words += " ".join(state.game.rules.narrate(state, event, None) for event in events)
    assert "1 Crusade" in words and "Crusade +2" in words
    assert "War Cr" not in words and "Earthquake" not in words


def deck_of(**card):
    return {"powers": [{"name": "x", "copies": 24, **card}]}


@pytest.mark.parametrize(
    "setup",
    [
        deck_of(harvest=50, earthquake=True),
        deck_of(fertility=50, earthquake=True),
        deck_of(harvest=50, earthquake=True, resource_price=4),
        deck_of(harvest=50, earthquake=True) | {"pickup_uses_move": True},
        deck_of(harvest=50, earthquake=True) | {"pickup_uses_move": True, "walls_per_turn": 0},
        deck_of(plague=50, earthquake=True) | {"points.population": 50},
    ],
)
def test_the_heuristic_weighs_all_of_a_cards_effects(setup):
    results = ps.simulate("gods", ["heuristic", "random"], 100, setup=setup)
    assert results.win[results.agent == "heuristic"].mean() > 0.85


@pytest.mark.parametrize(("round_", "choice"), [(8, "end turn"), (20, "play card 1")])
def test_the_heuristic_holds_back_a_gain_that_events_would_take_away(round_, choice):
    setup, turn = {"events": [{"resources": -20}]}, {"moves": 0, "picked_up": "March"}
    me = {"population": 30, "resources": 0, "hand": ["Harvest", "March"]}
    assert choices(position(None, me, setup=setup, round=round_, turn=turn)) == {choice}
