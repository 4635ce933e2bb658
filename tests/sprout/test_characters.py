import pytest

import pangaia_sim as ps
from tests.sprout.written import by_stat, legal, phase, plant, play, position, seat

pytestmark = pytest.mark.rules
RAISES = {"raise strength", "raise speed", "raise mind", "raise magic"}


def test_a_player_picks_a_class_then_a_main_stat_then_points():
    state = ps.make("sprout").new(1)
    assert legal(state) == {"class warrior", "class rascal", "class book", "class sage"}
    state.apply("class book")
    assert legal(state) == {"main strength", "main speed", "main mind", "main magic"}
    state.apply("main speed")
    assert legal(state) == RAISES
    state.apply("raise mind")
    assert (seat(state)["character_class"], seat(state)["main_stat"]) == ("book", "speed")
    assert (state.round, seat(state)["stats"]) == (0, by_stat(3, 3, 4, 3))


@pytest.mark.parametrize(("players", "points"), [(1, 20), (2, 10), (3, 8), (4, 5), (5, 5), (6, 5)])
def test_the_points_follow_the_number_of_players_and_are_spent_in_seat_order(players, points):
    state, movers = ps.make("sprout", players=players).new(1), []
    while state.round == 0:
        movers.append(state.player)
        play(state, state.legal_actions()[len(movers) % 4])
    assert movers == [mover for mover in range(players) for _ in range(2 + points)]
    assert {sum(one["stats"].values()) for one in state.to_dict()["party"]} == {12 + points}


def test_a_stat_is_12_at_most():
    state = ps.make("sprout").new(1)
    play(state, "class sage", "main magic", *["raise magic"] * 9)
    assert legal(state) == RAISES - {"raise magic"}


def test_points_that_fit_nowhere_are_lost():
    party = [{"character_class": "sage", "main_stat": "mind"}]
    state = ps.make("sprout", players=1, base_stat=11, party=party).new(1)
    play(state, *RAISES)
    assert (state.round, seat(state)["stats"]) == (1, by_stat(12, 12, 12, 12))


def test_what_the_party_fixes_is_not_asked():
    state = ps.make("sprout", party=[{"character_class": "sage", "stats": [4, 5, 3, 5]}]).new(1)
    assert (state.player, phase(state)) == (0, "main")
    state.apply("main magic")
    assert (state.player, phase(state)) == (1, "class")


def test_a_fixed_stat_costs_points_and_cannot_be_raised():
    state = ps.make("sprout", party=[{"stats": {"magic": 11}}]).new(1)
    play(state, "class sage", "main magic")
    assert legal(state) == RAISES - {"raise magic"}
    play(state, "raise mind", "raise mind")
    assert (state.player, seat(state)["stats"]) == (1, by_stat(3, 3, 5, 11))


def new_piles(stats, main):
    state = position("", plant(stats=stats, main=main, achieved="strength speed mind magic"), won=1)
    play(state, "evolve")
    return " ".join(seat(state)["piles"])


def test_the_rulebooks_example_builds_its_piles():
    assert (
        new_piles((4, 5, 3, 5), "magic") == "AS 2S 3S 4S AC 2C 3C 4C 5C AH 2H 3H AD 2D 3D 4D 5D KD"
    )


def test_11_is_the_jack_12_the_queen_and_only_the_main_stat_has_its_king():
    piles = new_piles((11, 12, 1, 1), "mind").split()
    assert [card for card in piles if card[0] in "JQK"] == ["JS", "JC", "QC", "KH"]
    assert len(piles) == 26
