import pytest

from tests.sprout.written import plant, play, position

pytestmark = pytest.mark.rules


def told(state, *actions):
    lines = (state.game.rules.narrate(state, event, None) for event in play(state, *actions))
    return [line for line in lines if line]


def test_the_text_shows_the_challenge_and_the_cards():
    state = position("8C:2 JH", plant("book", piles="3C AH", played="2C", resources="9S"), bout=2)
    assert state.text(0).splitlines() == [
        "Sprout in Wasteland · challenge 1 of 24 · 0 won, 19 needed",
        "",
        "Complex challenge of seat 0, round 2 of 3",
        "   8♣  █████░░░░░░░░░░░░░░░  2 of 8",
        "   J♥  ░░░░░░░░░░░░░░░░░░░░  0 of 10",
        "",
        "▸ seat 0, you · Book · generation 1",
        "               stat  heir  achieved  pile                         resources",
        "    ♠ Strength   4                   -                            9",
        "    ♣ Speed      5                   3                            -",
        "    ♥ Mind       3                   A                            -",
        "    ♦ Magic      5★                  -                            -",
        "    played 2♣",
        "",
        "Seat 0 has the turn.",
    ]


def test_actions_name_their_cards():
    state = position("9S 8D", plant("sage"), plant())
    assert state.describe("draw first") == "draw a Strength card toward the 9♠"
    assert state.describe("choose KD second") == "play the K♦ toward the 8♦"
    state = position("9S:5", plant(played="2S"), plant(played="3S"), phase="return")
    assert state.describe("return 1 of seat+1") == (
        "return the 3♠ to the resource deck of seat 1, costing the heir 1 Strength"
    )


def test_a_won_challenge_and_an_evolving_are_told():
    state = position("KC", plant(piles="AC", resources="9C", achieved="mind magic"), round=2, won=1)
    assert told(state, "draw first", "evolve")[:7] == [
        "seat 0 draws the A♣",
        "that makes 1 of 10 against the K♣",
        "the K♣ falls to the last ace",
        "the challenge is won; the party has won 2 of 2",
        "seat 0 draws the 9♣ as a reward: it joins the pile, and the heir gains 1 Speed",
        "seat 0 has no penalty card to draw: the heir loses 1 Strength",
        "seat 0 sprouts generation 2, with Strength 3, Speed 6, Mind 3, Magic 5",
    ]
