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
)

pytestmark = pytest.mark.rules
ALL = "strength speed mind magic"
SEVEN = "7S 8S 9S 7C 8C 9C 7H"


def evolved(**fields):
    state = position("", plant(**fields), plant(), won=1)
    return state, play(state, "evolve")


def test_each_player_chooses_once_in_seat_order_between_challenges():
    state = position("2C:3!", plant(piles="2S"), plant(played="3C"), round=2, won=1)
    play(state, "skip")
    assert (state.player, legal(state)) == (0, {"evolve", "live on"})
    play(state, "evolve")
    assert (state.player, legal(state)) == (1, {"evolve", "live on"})
    play(state, "live on")
    assert (state.round, [one["generation"] for one in state.to_dict()["party"]]) == (3, [2, 1])


def test_the_heir_adds_memory_and_starts_afresh_with_all_52_cards():
    memory = by_stat(1, -2, 0, 0)
    state, log = evolved(role="book", achieved=ALL, memory=memory, piles="KS", resources="AC 2C")
    heir = seat(state)
    assert (heir["stats"], heir["memory"]) == (by_stat(5, 3, 3, 5), by_stat(0, 0, 0, 0))
    assert (heir["character_class"], heir["main_stat"], heir["achieved"]) == ("book", "magic", [])
    assert (len(heir["piles"]), len(heir["resources"]), heir["discards"]) == (17, 35, [])
    assert cards_of(log, "penalty") == []


def test_each_unachieved_suit_costs_1_in_a_drawn_suit():
    state, log = evolved(achieved="strength mind", resources="9S 8H")
    assert sorted(cards_of(log, "penalty")) == ["8H", "9S"]
    assert seat(state)["stats"] == by_stat(3, 5, 2, 5)


def test_a_penalty_that_cannot_be_drawn_falls_on_the_unachieved_suit():
    state, _ = evolved(achieved="strength", resources="9S")
    assert seat(state)["stats"] == by_stat(3, 5, 2, 4)


def test_gains_and_penalties_are_added_up_before_the_limit_of_12():
    gain = {"stats": (12, 5, 3, 5), "memory": by_stat(1, 0, 0, 0), "resources": ""}
    assert seat(evolved(achieved=ALL, **gain)[0])["stats"]["strength"] == 12
    assert seat(evolved(achieved="speed mind magic", **gain)[0])["stats"]["strength"] == 12


def test_a_gain_saves_a_stat_that_a_penalty_would_end():
    fields = {"stats": (1, 5, 3, 5), "achieved": "strength speed mind", "resources": "9S"}
    state, _ = evolved(memory=by_stat(1, 0, 0, 0), **fields)
    assert (state.over, seat(state)["stats"]["strength"]) == (False, 1)


def test_a_stat_of_0_ends_the_species_and_loses_the_game_at_once():
    frail = plant(stats=(1, 5, 3, 5), achieved="strength speed mind", resources="9S")
    state = position("", plant(), frail, round=23, won=23, player=1)
    play(state, "evolve")
    assert (state.over, list(state.wins()), list(state.scores())) == (True, [0, 0], [23, 23])
    assert [one["perished"] for one in state.to_dict()["party"]] == [False, True]


def test_memory_ends_no_species_before_it_evolves():
    frail = plant(stats=(1, 5, 3, 5), memory=by_stat(-1, 0, 0, 0), piles="2C")
    state = position("", frail)
    play(state, "live on")
    assert (state.over, state.round) == (False, 2)


@pytest.mark.parametrize(
    ("fields", "bound"),
    [({"piles": ""}, True), ({"resources": SEVEN}, True), ({"resources": f"{SEVEN} 8H"}, False)],
)
def test_empty_piles_or_fewer_than_eight_resources_force_evolving(fields, bound):
    assert ("live on" not in legal(position("", plant(**fields)))) == bound


def last_challenge(won, **fields):
    state = position("2C", plant(piles="5C", **fields), round=24, won=won)
    play(state, "draw first")
    return state


@pytest.mark.parametrize(("won", "wins"), [(17, 0), (18, 1)])
def test_the_party_needs_four_fifths_of_the_challenges(won, wins):
    state = last_challenge(won, achieved=ALL)
    assert (phase(state), state.scores()[0], state.wins()[0]) == ("over", won + 1, wins)
    assert (seat(state)["generation"], state.truncated) == (2, False)


def test_the_last_evolving_can_still_lose_the_campaign():
    state = last_challenge(23, stats=(4, 5, 1, 5), resources="7H 8H 9H")
    assert (state.over, state.scores()[0], state.wins()[0]) == (True, 24, 0)


def test_a_campaign_runs_on_when_it_can_no_longer_be_won():
    state = position("", plant(), round=20, won=0)
    play(state, "live on")
    assert (state.over, list(state.wins())) == (False, [0])


def test_the_result_columns_count_what_the_events_tell():
    setup = {"party": [{"character_class": "book"}, {"character_class": "rascal"}]}
    game = ps.make("sprout", difficulty="harsh", **setup)
    state, agent, log, moves = game.new(3), ps.agent("heuristic"), [], []
    while not state.over:
        moves.append((state.player, game.action_names[agent.act(state, 1)]))
        state.apply(moves[-1][1], log)
    columns = game.rules.columns()
    game.engine.report(state.position, state.table, 1, columns)
    kinds = [event.a for event in log if event.kind == "challenge"]
    results = [event.kind for event in log if event.kind in ("won", "lost")]
    assert columns.complex_played == kinds.count(2)
    assert columns.easy_won == list(zip(kinds, results, strict=True)).count((0, "won"))
    assert columns.ability_uses == moves.count((1, "gamble")) > 0
    assert columns.magic_uses == moves.count((1, "magic")) > 0
    assert columns.generations == 1 + sum((e.kind, e.seat) == ("evolved", 1) for e in log)
    assert columns.start_speed == 3 + moves.count((1, "raise speed"))
    assert columns.final_mind == seat(state, 1)["stats"]["mind"]
