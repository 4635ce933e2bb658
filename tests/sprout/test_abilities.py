import pytest

from tests.sprout.written import (
    by_stat,
    cards_of,
    legal,
    phase,
    plant,
    play,
    position,
    seat,
    totals,
)

pytestmark = pytest.mark.rules
OTHER = plant()  # A second player, so that a round does not end with the first turn.


@pytest.mark.parametrize("kept", [0, 1])
def test_a_warrior_redraws_keeps_either_card_and_puts_the_other_back(kept):
    state = position("9S", plant(piles="2S 4S"), OTHER)
    log = play(state, "draw first")
    assert (totals(state), legal(state)) == ("9S:0", {"stand", "redraw"})
    log += play(state, "redraw")
    assert legal(state) == {"keep old", "keep new"}
    play(state, ("keep old", "keep new")[kept])
    cards = cards_of(log, "drew") + cards_of(log, "redrew")
    assert (seat(state)["played"], seat(state)["piles"]) == ([cards[kept]], [cards[1 - kept]])
    assert (totals(state), state.player) == (f"9S:{cards[kept][0]}", 1)


def test_an_ace_that_is_kept_after_a_redraw_is_not_the_last():
    state = position("9S", plant(piles=""), OTHER, phase="keep", aim=0, held="4S AS")
    play(state, "keep new")
    assert (totals(state), seat(state)["piles"]) == ("9S:1", ["4S"])


def test_a_warrior_may_add_magic_instead_of_a_redraw_or_after_it():
    state = position("9S", plant(piles="2S 5D"), OTHER, phase="control", aim=0, held="3S")
    twin = state.copy()
    play(state, "magic")
    play(twin, "redraw", "keep new", "magic")
    assert (totals(state), totals(twin)) == ("9S:8", "9S:7")


def test_a_warrior_swaps_the_last_spade_for_an_earlier_discard():
    warrior = plant(piles="2S", resources="9C", set_aside="AS 3S 4S 5S 6S 7S 10S JS KS")
    state = position("9S", warrior, OTHER, kind="easy")
    play(state, "draw first")
    assert legal(state) == {"stand", "recall 8S", "recall QS"}
    play(state, "recall QS")
    assert (totals(state), seat(state)["played"]) == ("9S:10!", ["QS"])
    assert "2S" in seat(state)["set_aside"]


def test_a_recalled_ace_is_a_last_ace():
    state = position("KS", plant(piles="2S"), OTHER)
    play(state, "draw first", "recall AS")
    assert totals(state) == "KS:1!"


def test_a_spade_played_in_this_challenge_cannot_be_recalled():
    state = position("KS:7", plant(piles="2S", played="3S 4S"), bout=3)
    play(state, "draw first")
    assert legal(state) == {"stand", "recall AS"}


def test_only_the_recalled_card_can_be_returned():
    state = position("KS", plant(piles="2S"), bout=3)
    play(state, "draw first", "recall 3S")
    assert legal(state) == {"return 1 of seat+0"}
    play(state, "return 1 of seat+0")
    assert ("3S" in seat(state)["resources"], "2S" in seat(state)["discards"]) == (True, True)


def test_a_warrior_has_no_power_over_other_suits_or_an_empty_pile():
    state = position("9C 9S", plant(piles="2C 3C"), OTHER)
    assert legal(state) == {"draw first"}
    play(state, "draw first")
    assert state.player == 1


@pytest.mark.parametrize("role", ["rascal", "book", "sage"])
def test_no_other_class_holds_a_spade(role):
    state = position("9S", plant(role, piles="2S 4S"), OTHER)
    assert legal(state) == {"draw first"}
    play(state, "draw first")
    assert state.player == 1


def gambled(top, rascal_piles="3C 5D"):
    party = plant(piles="", resources=top), plant("rascal", piles=rascal_piles), OTHER
    state = position("KH", *party, player=1)
    play(state, "gamble")
    return state


def test_a_gamble_wins_on_any_club_from_the_hosts_deck():
    state = gambled("6C")
    assert (totals(state), seat(state, 0)["set_aside"]) == ("KH:0!", ["6C"])
    assert seat(state, 1)["played"] == ["3C"]


def test_a_failed_gamble_adds_nothing_and_takes_no_magic():
    state = gambled("9H")
    assert (totals(state), state.player, seat(state, 0)["set_aside"]) == ("KH:0", 2, ["9H"])


def test_a_gambled_last_ace_fells_nothing():
    assert totals(gambled("9H", "AC")) == "KH:0"


def test_a_gamble_on_an_empty_deck_only_spends_the_speed_card():
    state = gambled("")
    assert (totals(state), seat(state, 1)["piles"]) == ("KH:0", ["5D"])


@pytest.mark.parametrize(
    ("cards", "kind", "piles", "actions"),
    [
        ("7H", "easy", "2C 2H", {"draw first", "gamble"}),
        ("7C", "normal", "2C", {"draw first", "gamble"}),
        ("7H", "normal", "2C", {"skip", "gamble"}),
        ("7H", "normal", "2H", {"draw first"}),
        ("7H 8S", "complex", "2C 2H", {"draw first"}),
        ("2H:3!", "normal", "2C 2H", {"draw first"}),
    ],
)
def test_a_gamble_needs_a_speed_card_and_one_standing_card(cards, kind, piles, actions):
    party = plant(played="3H"), plant("rascal", piles=piles)
    assert legal(position(cards, *party, kind=kind, player=1)) == actions


def test_a_win_by_a_gamble_achieves_the_challenges_suit():
    state = position("KH", plant("rascal", piles="3C", resources="6C"))
    play(state, "gamble")
    assert (state.scores()[0], seat(state)["achieved"]) == (1, ["mind"])


def test_a_book_answers_any_suit_from_the_mind_pile_and_may_add_magic():
    state = position("9S 8D", plant("book", piles="3H 4D"), OTHER)
    assert legal(state) == {"draw second", "answer first", "answer second"}
    play(state, "answer first", "magic")
    assert totals(state) == "9S:7 8D:0"


def test_a_book_may_skip_rather_than_answer():
    assert legal(position("9S", plant("book", piles="3H"))) == {"skip", "answer first"}


def test_a_last_ace_fells_as_an_answer():
    state = position("KS", plant("book", piles="AH 2S"), OTHER)
    play(state, "answer first")
    assert totals(state) == "KS:1!"


@pytest.mark.parametrize(
    ("setup", "answers"), [({}, 3), ({"difficulty": "harsh"}, 1), ({"book_uses": 0}, 0)]
)
def test_book_uses_limits_the_answers_in_a_challenge(setup, answers):
    book = plant("book", stats=(3, 3, 4, 3), piles="2H 3H 4H")
    state = position("KS", book, setup=setup)
    while "answer first" in legal(state):
        play(state, "answer first")
    assert seat(state)["answers"] == answers


def test_drawing_toward_a_heart_is_no_answer():
    state = position("9H 9S", plant("book", piles="2H 3H"), setup={"book_uses": 1})
    assert legal(state) == {"draw first", "answer second"}
    play(state, "draw first")
    assert "answer second" in legal(state)


def test_a_returned_answer_weakens_its_printed_suit():
    state = position("KS", plant("book", piles="3H"), bout=3)
    play(state, "answer first", "return 1 of seat+0")
    assert seat(state)["memory"] == by_stat(0, 0, -1, 0)


def test_a_sage_chooses_the_magic_card():
    state = position("9C", plant("sage", piles="2C AD 4D KD"), OTHER)
    play(state, "draw first")
    assert legal(state) == {"stand", "magic AD", "magic 4D", "magic KD"}
    play(state, "magic 4D")
    assert (totals(state), seat(state)["piles"]) == ("9C:6", ["AD", "KD"])


def test_a_sage_chooses_a_round_card_from_the_magic_pile():
    state = position("9D 8D", plant("sage", piles="AD 2D KD"), OTHER)
    cards = ("AD", "2D", "KD")
    assert legal(state) == {f"choose {card} {aim}" for card in cards for aim in ("first", "second")}
    play(state, "choose KD second")
    assert (totals(state), phase(state)) == ("9D:0 8D:10!", "magic")


def test_a_sage_can_keep_the_ace_for_last():
    state = position("QD", plant("sage", piles="AD 2D"), OTHER)
    twin = state.copy()
    play(state, "choose 2D first", "magic AD")
    play(twin, "choose AD first", "magic 2D")
    assert (totals(state), totals(twin)) == ("QD:3!", "QD:3")
