import pytest

from tests.sprout.written import plant, play, position
from tests.words import names

pytestmark = pytest.mark.rules


def told(state, *actions):
    lines = (state.game.rules.narrate(state, event, None) for event in play(state, *actions))
    return [line for line in lines if line]


def is_row(line):
    return line.lstrip().startswith(tuple("♠♣♥♦"))


def test_the_text_shows_the_challenge_and_the_cards():
    state = position("8C:2 JH", plant("book", piles="3C AH", played="2C", resources="9S"), bout=2)
    text = state.text(0)
    assert names(text, "1 of 24", 19, "round 2", "8♣", "2 of 8", "J♥", "0 of 10", "Book")
    rows = {line.split()[1]: line.split()[2:] for line in text.splitlines() if is_row(line)}
    assert rows == {
        "Strength": ["4", "-", "9"],
        "Speed": ["5", "3", "-"],
        "Mind": ["3", "A", "-"],
        "Magic": ["5★", "-", "-"],
    }
    assert names(text, "played", "2♣")


def test_actions_name_their_cards():
    state = position("9S 8D", plant("sage"), plant())
    assert names(state.describe("draw first"), "Strength", "9♠")
    assert names(state.describe("choose KD second"), "K♦", "8♦")
    state = position("9S:5", plant(played="2S"), plant(played="3S"), phase="return")
    assert names(state.describe("return 1 of seat+1"), "3♠", "second seat", "1 Strength")


def test_a_won_challenge_and_an_evolving_are_told():
    state = position("KC", plant(piles="AC", resources="9C", achieved="mind magic"), round=2, won=1)
    facts = [
        ("first seat", "A♣"),
        ("1 of 10", "K♣"),
        ("K♣", "last ace"),
        ("won", "2 of 2"),
        ("9♣", "gains", "1 Speed"),
        ("loses", "1 Strength"),
        ("generation 2", "Strength 3", "Speed 6", "Mind 3", "Magic 5"),
    ]
    for line, its_facts in zip(told(state, "draw first", "evolve")[:7], facts, strict=True):
        assert names(line, *its_facts)
