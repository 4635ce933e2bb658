"""Draws have the chances of a shuffled deck. The seeds are fixed, so no test is flaky."""

from collections import Counter

import pytest
from scipy.stats import chisquare

import pangaia_sim as ps
from tests.forests.scene import end_turn, legal, play, scene
from tests.reference.forests.board import Board, check_legal
from tests.reference.forests.table import ACHIEVEMENTS, BLESSINGS, RITUALS, WEATHER

pytestmark = pytest.mark.rules
DEALS = 2000


def assert_drawn_from(drawn, copies):
    drawn, copies = Counter(drawn), +Counter(copies)
    assert set(drawn) == set(copies)
    expected = [drawn.total() * copies[card] / copies.total() for card in copies]
    assert chisquare([drawn[card] for card in copies], expected).pvalue > 0.001


def draws(log, kind, names):
    return [names[event.a] for event in log if event.kind == kind]


def deals(game, kind, names):
    for deal in range(DEALS):
        game.new(deal, log=(log := []))
        yield draws(log, kind, names)


def futures(state, act, kind, names):
    for seed in range(DEALS):
        act(state.resample(0, seed), log := [])
        yield draws(log, kind, names)


def test_each_place_in_the_deal_gets_any_ritual():
    game = ps.make("forests")
    for place in zip(*deals(game, "ritual_drawn", RITUALS), strict=True):
        assert_drawn_from(place, game.setup_dict["rituals"])


def test_a_replacement_is_any_ritual_not_yet_seen():
    seen = ["peak sun", "star sun", "star wind", "star wind"]
    state = scene(f"you: trees a1; played {seen[3]}\n table: open {', '.join(seen[:3])}")
    drawn = futures(state, lambda it, log: it.apply("ritual 1", log), "ritual_drawn", RITUALS)
    unseen = Counter(state.game.setup_dict["rituals"]) - Counter(seen)
    assert_drawn_from([card for (card,) in drawn], unseen)


def test_every_pair_of_achievements_is_as_likely():
    pairs = deals(ps.make("forests", achievements=True), "achievement_drawn", ACHIEVEMENTS)
    every = [frozenset([a, b]) for a in ACHIEVEMENTS for b in ACHIEVEMENTS if a < b]
    assert_drawn_from(map(frozenset, pairs), every)


def test_each_of_three_blessings_comes_from_what_is_left():
    state = scene("you: sun 2; hand gain_life gain_life lord_sun")
    left = Counter(state.game.setup_dict["blessing_deck"]) - Counter(gain_life=2, lord_sun=1)
    drawn = futures(state, lambda it, log: it.apply("buy sun", log), "blessing_drawn", BLESSINGS)
    for place in zip(*drawn, strict=True):
        assert_drawn_from(place, left)


def test_the_first_weather_is_any_card_but_the_storm():
    shown = deals(
        ps.make("forests", players=1, **{"weather_deck.sun": 6}), "weather_shown", WEATHER
    )
    assert_drawn_from([card for (card,) in shown], {"sun": 6, "wind": 2, "rain": 2, "snow": 2})


def test_the_next_weather_is_any_card_under_the_top_and_a_storm_reshuffles_all():
    shown = list(futures(scene("evil: weather sun"), end_turn, "weather_shown", WEATHER))
    under = {"sun": 1, "wind": 2, "rain": 2, "snow": 2, "storm": 1}
    assert_drawn_from([cards[0] for cards in shown], under)
    assert_drawn_from([cards[1] for cards in shown if cards[0] == "storm"], WEATHER[:4])


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_random_maps_are_legal_and_differ(players):
    game = ps.make("forests", players=players)
    boards = [Board(game.new(deal).to_dict()["map"]) for deal in range(100)]
    for board in boards:
        check_legal(board, players)
    assert len({tuple(board.lines) for board in boards}) == 100
    rotations = {
        (
            board.hex[tile + "3"][0] - board.hex[tile][0],
            board.hex[tile + "3"][1] - board.hex[tile][1],
        )
        for board in boards
        for tile in board.tiles
    }
    assert len(rotations) == 6


def test_no_element_favours_a_tile_of_the_map():
    game = ps.make("forests")
    boards = [Board(game.new(deal).to_dict()["map"]) for deal in range(400)]
    for tile in "ah":
        assert_drawn_from([board.element[tile] for board in boards], WEATHER[:4])


def test_a_number_names_one_map_for_every_deal():
    def maps(number):
        game = ps.make("forests", map=number)
        return {tuple(game.new(deal).to_dict()["map"]) for deal in range(5)}

    assert len(maps(7)) == 1 and maps(7) == maps(7) != maps(8)


def test_buying_a_blessing_does_not_shift_the_rituals_to_come():
    state = scene("you: trees a1; sun 2; played peak rain\n table: open peak sun", blessings=True)
    buyer = play(state.copy(), "buy sun")
    play(buyer, min(legal(buyer)))
    for each in (buyer, state):
        play(each, "done, ritual 1" if "done" in legal(each) else "ritual 1")
    assert buyer.to_dict()["open_rituals"] == state.to_dict()["open_rituals"]
