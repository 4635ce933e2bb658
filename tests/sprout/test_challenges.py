import pytest

import pangaia_sim as ps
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


def dealt_from(resources, kind, chance):
    mix = dict.fromkeys(("easy", "normal", "complex"), 0) | {kind: 1}
    setup = {"challenge_mix": mix, "evolve_below": 2}
    state = position("", plant(resources=resources), setup=setup, chance=chance)
    return state, cards_of(play(state, "live on"), "dealt")


@pytest.mark.parametrize("chance", range(6))
def test_an_easy_challenge_keeps_the_lower_card_and_sets_the_other_aside(chance):
    state, _ = dealt_from("9S 6H", "easy", chance)
    assert (totals(state), seat(state)["set_aside"]) == ("6H:0", ["9S"])


@pytest.mark.parametrize("chance", range(6))
def test_an_easy_challenge_keeps_the_first_of_equal_values(chance):
    state, dealt = dealt_from("10S KH", "easy", chance)
    assert totals(state) == f"{dealt[0]}:0"


def test_a_normal_challenge_has_one_card_and_a_complex_one_two():
    state, dealt = dealt_from("9S 6H", "normal", 1)
    assert (totals(state), len(seat(state)["resources"])) == (f"{dealt[0]}:0", 1)
    state, dealt = dealt_from("9S 6H", "complex", 1)
    assert totals(state) == f"{dealt[0]}:0 {dealt[1]}:0"


def test_the_host_passes_round_the_table_deals_and_plays_first():
    for number, host in [(1, 1), (2, 2), (3, 0)]:
        state = position("", plant(), plant(), plant(), round=number, player=2)
        log = play(state, "live on")
        assert (state.round, state.player) == (number + 1, host)
        assert {event.seat for event in log if event.kind == "dealt"} == {host}
        assert len(seat(state, host)["resources"]) == 34 - len(cards_of(log, "dealt"))


def test_totals_add_up_over_players_and_rounds():
    state = position("9C", plant(piles="2C 4C"), plant(piles="3C"))
    (first,) = cards_of(play(state, "draw first", "draw first")[:2], "drew")
    assert totals(state) == f"9C:{3 + int(first[0])}"
    play(state, "draw first")
    assert totals(state) == "9C:9!"


@pytest.mark.parametrize("card", ["10C", "JC", "QC", "KC"])
def test_a_court_card_is_worth_10_in_a_pile_and_as_a_challenge(card):
    strong = plant(stats=(3, 12, 3, 3), main="speed", piles=card)
    state = position("KC", plant(piles=""), strong, plant(), player=1)
    play(state, "draw first")
    assert totals(state) == "KC:10!"


def test_an_ace_is_a_challenge_of_1():
    state = position("AC", plant(piles="2C"), plant())
    play(state, "draw first")
    assert totals(state) == "AC:2!"


def test_the_scale_multiplies_the_goal():
    party = plant(stats=(3, 9, 3, 3), piles="9C"), plant(piles="")
    state = position("5C", *party, setup={"difficulty": "harsh"})
    play(state, "draw first")
    assert totals(state) == "5C:9"


def test_the_last_ace_of_a_pile_fells_any_card():
    state = position("KC", plant(piles="AC"), plant(), setup={"challenge_scale": 24})
    play(state, "draw first")
    assert totals(state) == "KC:1!"


def test_any_other_ace_is_worth_1():
    seen = set()
    for chance in range(12):
        state = position("KC", plant(piles="AC 2C"), plant(), chance=chance)
        play(state, "draw first")
        seen.add(totals(state))
    assert seen == {"KC:1", "KC:2"}


def test_excess_does_not_pass_to_the_other_card_and_both_must_fall():
    state = position("2C 7C", plant(piles="5C"))
    play(state, "draw first")
    assert totals(state) == "2C:5! 7C:0"


def test_a_player_with_cards_only_for_a_fallen_card_must_draw_one():
    state = position("2C:5! 7H", plant(played="5C"), plant(piles="3C"), player=1)
    assert legal(state) == {"draw first"}
    play(state, "draw first")
    assert totals(state) == "2C:8! 7H:0"


def test_a_round_is_finished_even_when_the_challenge_is_won():
    state = position("2C", plant(piles="5C"), plant(piles="3C"))
    play(state, "draw first")
    assert (state.player, legal(state), state.scores()[0]) == (1, {"draw first"}, 0)
    play(state, "draw first")
    assert (list(state.scores()), phase(state)) == ([1, 1], "evolve")
    assert "3C" in seat(state, 1)["discards"]


def test_a_player_with_no_card_of_the_suit_is_skipped_and_plays_no_magic():
    state = position("7H", plant(piles="2S 5D"), plant())
    assert legal(state) == {"skip"}
    play(state, "skip")
    assert (state.player, seat(state)["piles"]) == (1, ["2S", "5D"])


def test_only_the_host_may_give_up_and_only_after_a_whole_round():
    state, offers = position("KH", plant(piles="2H 3H"), plant(piles="")), []
    while phase(state) == "turn":
        offers.append("give up" in legal(state))
        play(state, min(legal(state) - {"give up"}))
    assert offers == [False, False, True, False, True, False]
    assert (phase(state), state.scores()[0]) == ("return", 0)


def test_giving_up_loses_the_challenge_at_once():
    state = position("7H:2", plant(played="2H"), bout=2)
    play(state, "give up")
    assert (phase(state), state.scores()[0], seat(state)["played"]) == ("return", 0, ["2H"])


def test_magic_adds_to_the_round_card_after_it_is_seen():
    state = position("7C 9H", plant(piles="2H 5D"), plant())
    play(state, "draw second")
    assert (totals(state), legal(state)) == ("7C:0 9H:2", {"stand", "magic"})
    play(state, "magic")
    assert (totals(state), state.player) == ("7C:0 9H:7", 1)


def test_magic_works_once_in_a_challenge():
    state = position("KC", plant(stats=(3, 3, 3, 3), piles="2C 3C 2D 3D"))
    play(state, "draw first", "magic", "draw first")
    assert (phase(state), len(seat(state)["played"])) == ("turn", 3)


def test_magic_can_be_saved_for_a_later_round_and_is_back_in_the_next_challenge():
    state = position("9C", plant(piles="2C 3C 4D 5D"))
    play(state, "draw first", "stand", "draw first", "magic")
    assert (state.scores()[0], seat(state)["magic_used"]) == (1, False)


def test_a_round_card_from_the_magic_pile_does_not_use_magic_up():
    state = position("KD", plant(piles="2D 3D"), plant())
    play(state, "draw first", "magic")
    assert totals(state) == "KD:5"


def test_a_last_ace_fells_as_a_magic_card():
    state = position("KC", plant(piles="2C AD"), plant())
    play(state, "draw first", "magic")
    assert totals(state) == "KC:3!"


def test_a_reward_of_the_challenges_suit_joins_the_pile_and_any_other_is_discarded():
    party = plant(piles="5C", resources="9C"), plant(piles="", resources="9H")
    state = position("4C", *party)
    play(state, "draw first", "skip")
    host, other = seat(state, 0), seat(state, 1)
    assert (host["piles"], host["memory"]) == (["9C"], by_stat(0, 1, 0, 0))
    assert (other["piles"], other["memory"]) == ([], by_stat(0, 0, 0, 0))
    assert host["achieved"] == other["achieved"] == ["speed"]
    assert {"4C", "5C"} <= set(host["discards"])
    assert "9H" in other["discards"]


def test_a_complex_win_achieves_both_suits_and_draws_one_reward():
    state = position("4C 2H", plant(piles="5C 3H", resources="9H 9C"))
    log = play(state, "draw first", "draw second")
    assert seat(state)["achieved"] == ["speed", "mind"]
    assert len(cards_of(log, "reward")) == sum(seat(state)["memory"].values()) == 1


def test_an_empty_resource_deck_gives_no_reward():
    state = position("4C", plant(piles="5C", resources=""))
    assert cards_of(play(state, "draw first"), "reward") == []
    assert state.scores()[0] == 1


def lost(**setup):
    party = plant(played="2C"), plant(played="3C 2D", magic_used=True), plant(piles="")
    state = position("KC:7", *party, bout=2, setup=setup)
    play(state, "give up")
    return state


def test_after_a_loss_the_host_returns_one_card_of_anyones():
    state = lost()
    assert legal(state) == {"return 1 of seat+0", "return 1 of seat+1", "return 2 of seat+1"}
    play(state, "return 2 of seat+1")
    owner = seat(state, 1)
    assert ("2D" in owner["resources"], owner["discards"]) == (True, ["3C"])
    assert (owner["memory"], owner["achieved"]) == (by_stat(0, 0, 0, -1), [])
    assert (seat(state, 0)["discards"], phase(state)) == (["2C", "KC"], "evolve")


def test_with_everyone_returns_each_who_played_returns_an_own_card():
    state = lost(everyone_returns=True)
    assert legal(state) == {"return 1 of seat+0"}
    play(state, "return 1 of seat+0")
    assert (state.player, legal(state)) == (1, {"return 1 of seat+0", "return 2 of seat+0"})
    play(state, "return 1 of seat+0")
    assert [one["memory"]["speed"] for one in state.to_dict()["party"]] == [-1, -1, 0]
    assert phase(state) == "evolve"


def test_a_loss_with_no_played_card_returns_nothing():
    state = position("7H", plant(piles="2S"))
    play(state, "skip", "skip", "skip")
    assert (phase(state), seat(state)["memory"]) == ("evolve", by_stat(0, 0, 0, 0))


def test_the_kinds_of_challenge_are_the_same_whoever_plays_a_deal():
    game, kinds = ps.make("sprout", players=1), []
    for pick in (0, -1):
        state, log = game.new(7), []
        while not state.over:
            state.apply(state.legal_actions()[pick], log)
        kinds.append([event.a for event in log if event.kind == "challenge"])
    shared = min(map(len, kinds))
    assert shared > 1
    assert kinds[0][:shared] == kinds[1][:shared]
