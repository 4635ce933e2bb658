"""Events, spins, draws and resampled hands against their exact distributions."""

from collections import Counter
from fractions import Fraction

import pytest
from scipy.stats import binomtest, chisquare

import pangaia_sim as ps
from tests.gods.written import TOP_OF_0, TOP_OF_1, play, position

pytestmark = pytest.mark.rules
TRIALS = 4000
UNLIKELY = 1e-4  # The seeds are fixed, so a sound kernel passes every time.


def outcomes(state, *actions):
    """The events of some actions, each time with new chance."""
    return [play(state.resample(state.player, seed), *actions) for seed in range(TRIALS)]


def assert_follows(draws, weights):
    seen = Counter(draws)
    assert seen.keys() == weights.keys()
    scale = seen.total() / sum(weights.values())
    expected = [scale * weight for weight in weights.values()]
    assert chisquare([seen[key] for key in weights], expected).pvalue > UNLIKELY


def test_events_are_the_twelve_cards_put_back_each_time():
    game, changes, pairs = ps.make("gods"), [], []
    for deal in range(TRIALS):
        log = []
        state = game.new(deal, log)
        changes.append((log[0].b, log[0].c))
        if log[0].b > -3:
            log += play(state, "claim b1", "end turn")
            pairs.append(log[0].a == log[1].a)
    people = {(change, 0): 1 for change in (3, 2, 1, -1, -2, -3)}
    assert_follows(changes, people | {(0, 2): 1, (0, 1): 2, (0, -1): 2, (0, -2): 1})
    assert_follows(pairs, {True: 1, False: 11})


def test_the_two_spins_are_uniform_and_independent():
    logs = outcomes(position(TOP_OF_0), "battle rival 1")
    pairs = {(first, second): 1 for first in range(1, 9) for second in range(1, 9)}
    assert_follows([(log[0].a, log[1].a) for log in logs], pairs)


@pytest.mark.parametrize(
    ("spinner", "mine", "theirs", "chance"),
    [
        (range(1, 9), 0, 0, Fraction(1, 2)),
        (range(1, 9), 3, 0, Fraction(49, 59)),  # Of 64 pairs 5 tie, and 4 + 3 + 2 + 1 lose.
        (range(1, 9), 6, 0, Fraction(61, 62)),
        (range(1, 9), 3, 6, Fraction(10, 59)),
        ([1, 1, 5], 2, 0, Fraction(7, 9)),
    ],
)
def test_a_challenge_succeeds_with_its_exact_chance(spinner, mine, theirs, chance):
    seats = {"pawn": "e4", "war_cry": mine}, {"war_cry": theirs}
    state = position(TOP_OF_1, *seats, setup={"spinner": list(spinner)})
    taken = sum(log[-2].b for log in outcomes(state, "challenge"))
    assert binomtest(taken, TRIALS, float(chance)).pvalue > UNLIKELY


def test_a_pickup_follows_what_is_left_of_the_deck():
    state = position(None, {"hand": ["Harvest"] * 4 + ["March"]}, {"played": ["Plague"] * 3})
    kinds = [log[0].a for log in outcomes(state, "pick up")]
    assert_follows(kinds, {1: 4, 2: 3, 3: 4, 4: 1, 5: 4})


def test_a_resampled_hand_is_drawn_without_replacement_from_the_unseen_cards():
    powers = [{"name": "A", "copies": 3}, {"name": "B", "copies": 4}]
    seats = {"hand": ["A"]}, {"hand": ["A", "A"], "played": ["B"]}
    state = position(None, *seats, setup={"powers": powers})
    hands = [state.resample(0, seed).position.hand[1][0] for seed in range(TRIALS)]
    assert_follows(hands, {0: 3, 1: 6, 2: 1})


def test_a_battle_or_a_pickup_does_not_shift_later_events():
    def events(*extra):
        state = position(TOP_OF_0, {"war_cry": 8}, setup={"events": [{}] * 32}, chance=5)
        log = play(state, *extra)
        while not state.over:
            state.apply(state.legal_actions()[0], log)
        return [event.a for event in log if event.kind == "event"]

    assert events() == events("battle rival 1") == events("pick up")
