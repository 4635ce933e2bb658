"""Chance against values that are worked out by hand."""

from collections import Counter
from fractions import Fraction as F

import pytest
from scipy import stats

from pangaia_sim.games.sprout.data.cards import NAMES
from tests.sprout.written import cards_of, legal, phase, plant, play, position, seat

pytestmark = pytest.mark.rules
TRIALS = 3000
STRICT = 1e-4  # The seeds are fixed, so a test that passes once always does.


def worlds(state, trials=TRIALS):
    return (state.resample(0, seed) for seed in range(trials))


def preferring(*names):
    """Play the first of these actions that is legal."""

    def choose(state):
        offered = legal(state)
        return next(name for name in names if name in offered)

    return choose


def better_of_two(state):
    old, new = state.position.held
    if not new:
        return preferring("redraw", "draw first", "stand")(state)
    return "keep new" if new > old else "keep old"


def is_won(state, choose):
    while state.position.cards[0] and not any(name[:6] == "return" for name in legal(state)):
        state.step(choose(state))
    return state.position.won


PLAIN = preferring("draw first", "stand", "skip")
CASES = {
    # A, 2, 3, 4: three cards reach 7 unless the 4 is the one left out.
    "the example against the 7 of spades": ("7S", plant(), {}, PLAIN, F(3, 4)),
    # A, 2, 3 make 6, so the ace must come last.
    "the example against the 10 of hearts": ("10H", plant(), {}, PLAIN, F(1, 3)),
    # Of the ten triples from A to 5, only 145, 235, 245 and 345 reach 10.
    "the example against the jack of clubs": ("JC", plant(), {}, PLAIN, F(4, 10)),
    # One heart and one of A, 2, 3, 4, 5, K reach 7 in 1 + 2 + 3 ways of 18.
    "magic in the last round": (
        "7H", plant(), {"bout": 3}, preferring("draw first", "magic"), F(6, 18)
    ),
    # The 4 is in half of all pairs of four spades.
    "a warrior's redraw": (
        "4S", (plant(piles=""), plant()), {"bout": 3, "player": 1}, better_of_two, F(1, 2)
    ),
    # The deck has 33 cards, 8 of them clubs.
    "a rascal's three gambles": (
        "10H", plant("rascal"), {}, preferring("gamble"), 1 - F(25 * 24 * 23, 33 * 32 * 31)
    ),
    # As against a heart: the ace must come last.
    "a book's three answers": (
        "KS", plant("book"), {}, preferring("answer first", "stand"), F(1, 3)
    ),
    # One heart and two spades reach 9 as 2+3+4, 3+2+4 and 3+3+4: 3 ways of 3 * 6.
    "a book's one answer": (
        "9S", plant("book"), {"setup": {"book_uses": 1}},
        preferring("answer first", "draw first", "stand"), F(3, 18),
    ),
    # The chosen 5 leaves 4 to reach, which two of five clubs do.
    "a sage's chosen magic": (
        "9C", plant("sage"), {"bout": 3}, preferring("draw first", "magic 5D"), F(2, 5)
    ),
    # Each of two players draws from A, 2, 3; 2+3, 3+2 and 3+3 reach 5.
    "two players in one round": ("5H", (plant(), plant()), {"bout": 3}, PLAIN, F(3, 9)),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_a_challenge_falls_with_its_exact_chance(name):
    cards, party, fields, choose, chance = CASES[name]
    state = position(cards, *(party if isinstance(party, tuple) else [party]), **fields)
    wins = sum(is_won(world, choose) for world in worlds(state))
    assert stats.binomtest(wins, TRIALS, float(chance)).pvalue > STRICT


def assert_follows(seen, odds):
    counts, total = Counter(seen), sum(odds.values())
    assert set(counts) == set(odds)
    expected = [len(seen) * odds[key] / total for key in odds]
    assert stats.chisquare([counts[key] for key in odds], expected).pvalue > STRICT


def drawn(state, actions, kind):
    return [cards_of(play(world, *actions), kind)[0] for world in worlds(state)]


@pytest.mark.parametrize(
    ("actions", "kind", "cards"),
    [
        (["draw first"], "drew", "AS 2S 3S 4S"),
        (["draw first", "magic"], "conjured", "AD 2D 3D 4D 5D KD"),
        (["draw first", "redraw"], "redrew", "AS 2S 3S 4S"),
    ],
)
def test_a_draw_from_a_pile_is_uniform(actions, kind, cards):
    state = position("9S", plant(), plant())
    assert_follows(drawn(state, actions, kind), dict.fromkeys(cards.split(), 1))


@pytest.mark.parametrize(
    ("kind", "cards", "fields", "action"),
    [
        ("dealt", "", {}, "live on"),
        ("penalty", "", {}, "evolve"),
        ("reward", "2C", {"piles": "5C"}, "draw first"),
        ("turned", "9S", {"role": "rascal"}, "gamble"),
    ],
)
def test_a_draw_from_the_resource_deck_is_uniform(kind, cards, fields, action):
    state = position(cards, plant(**fields))
    assert_follows(drawn(state, [action], kind), dict.fromkeys(seat(state)["resources"], 1))


@pytest.mark.parametrize("mix", [(1, 1, 1), (1, 0, 3), (5, 2, 1)])
def test_the_kinds_of_challenge_follow_the_mix(mix):
    state = position("", plant(), setup={"challenge_mix": mix})
    kinds = [play(world, "live on")[0].a for world in worlds(state)]
    assert_follows(kinds, {kind: odds for kind, odds in enumerate(mix) if odds})


def test_an_easy_challenge_is_the_lower_of_two_different_cards():
    setup = {"challenge_mix": (1, 0, 0), "evolve_below": 2}
    state, kept = position("", plant(resources="6S 7C 8H 9D"), setup=setup), []
    for world in worlds(state):
        world.step("live on")
        kept.append(NAMES[world.position.cards[0]])
    assert phase(world) == "turn"
    assert_follows(kept, {"6S": 3, "7C": 2, "8H": 1})


def test_two_players_draw_independently():
    state = position("KH", plant(piles="AH 2H 3H"), plant(piles="AH 2H 3H"))
    pairs = [tuple(cards_of(play(w, "draw first", "draw first"), "drew")) for w in worlds(state)]
    hearts = ("AH", "2H", "3H")
    assert_follows(pairs, {(one, other): 1 for one in hearts for other in hearts})
