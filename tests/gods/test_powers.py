"""God's Power cards."""

import pytest

from tests.gods.written import legal, mark, play, position, rows, seat, stocks

pytestmark = pytest.mark.rules
HARVEST, FERTILITY, MARCH, EARTHQUAKE, PLAGUE, WAR_CRY = (f"play card {n}" for n in range(1, 7))
ONLY_HARVESTS = {"powers": [{"name": "Harvest", "harvest": 3, "copies": 2}]}
NEXT_TURN = ("claim b1", "end turn", "claim h9", "end turn")


def holding(*hand, board=None, **keys):
    return position(board, {"population": 10, "resources": 5, "hand": hand}, **keys)


def test_harvest_turns_four_population_into_three_resources():
    state = holding("Harvest")
    play(state, HARVEST)
    assert stocks(state) == (6, 8)


def test_fertility_turns_a_resource_into_seven_population():
    state = holding("Fertility")
    play(state, FERTILITY)
    assert stocks(state) == (17, 4)


@pytest.mark.parametrize("order", [(MARCH, "claim b1"), ("claim b1", MARCH)])
def test_march_gives_a_second_move_which_must_be_made(order):
    state = holding("March")
    play(state, *order)
    assert "end turn" not in legal(state)
    play(state, "claim b2")
    assert stocks(state) == (18, 6)
    assert "end turn" in legal(state)


def test_earthquake_removes_a_chosen_wall_and_keeps_the_move():
    state = position(rows(b1="#", a2="#"), {"resources": 0, "hand": ["Earthquake"]})
    play(state, EARTHQUAKE)
    assert legal(state) == {"break east", "break south"}
    play(state, "break south")
    assert (mark(state, "b1"), mark(state, "a2"), stocks(state)) == ("#", ".", (1, 0))
    assert legal(state, "claim") == {"a2"}


def test_earthquake_with_one_wall_asks_nothing():
    state = holding("Earthquake", board=rows(b1="#"))
    state.apply(EARTHQUAKE)
    assert mark(state, "b1") == "."


def test_earthquake_needs_a_wall_next_to_the_pawn():
    assert EARTHQUAKE not in legal(holding("Earthquake", board=rows(b2="#", c1="#")))


def test_plague_takes_four_population_from_every_rival_down_to_none():
    state = position(None, {"hand": ["Plague"]}, {"population": 9}, {}, setup={"players": 3})
    play(state, PLAGUE)
    assert [stocks(state, number) for number in range(3)] == [(3, 2), (5, 3), (0, 3)]


def test_war_cries_add_up_and_wait_for_a_battle():
    state = holding("War Cry", "War Cry")
    play(state, WAR_CRY, *NEXT_TURN, WAR_CRY)
    assert (seat(state)["war_cry"], stocks(state)) == (6, (10, 6))


@pytest.mark.parametrize(
    ("card", "population", "resources"),
    [("Harvest", 4, 0), ("Fertility", 0, 1), ("March", 0, 2), ("Earthquake", 2, 0),
     ("Plague", 0, 1), ("War Cry", 2, 0)],
)  # fmt: skip
def test_a_card_needs_its_whole_price(card, population, resources):
    def offered(short):
        means = {"population": max(population - short, 0), "resources": max(resources - short, 0)}
        return len(legal(position(rows(b1="#"), means | {"hand": [card]}), "play"))

    assert (offered(short=0), offered(short=1)) == (1, 0)


def test_a_card_waits_for_its_owners_next_turn():
    state = position(setup=ONLY_HARVESTS)
    play(state, "pick up")
    assert (seat(state)["hand"], stocks(state)) == (["Harvest"], (3, 3))
    assert HARVEST not in legal(state)
    play(state, *NEXT_TURN)
    assert HARVEST in legal(state)


def test_an_older_card_of_the_kind_just_picked_up_may_be_played():
    state = holding("Harvest", setup=ONLY_HARVESTS)
    play(state, "pick up", HARVEST)
    assert (seat(state)["hand"], seat(state)["played"]) == (["Harvest"], ["Harvest"])


def test_a_turn_has_one_play_and_one_pickup():
    state = holding("Harvest", "Fertility")
    play(state, HARVEST, "pick up")
    assert legal(state, "play") == legal(state, "pick") == set()


def test_played_cards_do_not_return_to_the_deck():
    state = position(None, {"played": ["Harvest"]}, {"hand": ["Harvest"]}, setup=ONLY_HARVESTS)
    assert "pick up" not in legal(state)


def test_a_played_card_no_longer_scores():
    state = holding("Harvest", setup=ONLY_HARVESTS)
    before = state.scores()[0]
    play(state, HARVEST)
    assert state.scores()[0] - before == 3 * 3 - 2


def test_a_pickup_can_be_made_to_use_the_move():
    picked, moved = (position(setup={"pickup_uses_move": True}) for _ in range(2))
    play(picked, "pick up")
    play(moved, "claim b1")
    assert legal(picked, "claim") == legal(moved, "pick") == set()


def test_a_card_may_mix_prices_and_effects():
    storm = {"name": "Storm", "population_price": 1, "resource_price": 2, "harvest": 5}
    storm |= {"fertility": 3, "march": 2, "earthquake": True, "plague": 2, "war_cry": 4}
    fillers = [{"name": f"Blank {number}"} for number in range(11)]
    state = holding("Storm", board=rows(b1="#"), setup={"powers": [*fillers, storm]})
    play(state, "play card 12", "break east")
    assert (stocks(state), stocks(state, 1), seat(state)["war_cry"]) == ((12, 8), (1, 3), 4)
    assert (mark(state, "b1"), state.to_dict()["turn"]["moves"]) == (".", 3)
