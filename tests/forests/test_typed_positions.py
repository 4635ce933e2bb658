"""A person types what they see: cards that are hidden from them, and names as they are printed."""

import random
import re
import warnings

import pytest

import pangaia_sim as ps
from tests.forests.scene import drawing, rival, you
from tests.reference.forests.scenarios import eager

pytestmark = [pytest.mark.rules, pytest.mark.filterwarnings("error::UserWarning")]

ROW = ["star sun", "star wind", "peak rain"]
MINE = {"secret": "peak sun"}


def typed(theirs, mine=MINE, setup=None, **keys):
    game = ps.make("forests", map=drawing(), **setup or {})
    return game.from_dict({"seats": [mine, theirs], "open_rituals": ROW} | keys)


def test_an_unknown_secret_is_dealt_from_the_unseen_cards_as_chance_decides():
    states = [typed({"secret": "unknown"}, chance=seed) for seed in range(200)]
    box = set(states[0].game.setup_dict["rituals"])
    assert {rival(state).secret for state in states} == box - {"peak sun", "peak rain"}
    assert typed({"secret": "Unknown"}, chance=7) == states[7]


def test_an_unknown_secret_gives_the_same_advice_as_any_hidden_card():
    unknown, named = typed({"secret": "unknown"}), typed({"secret": "peak snow"})
    assert unknown.to_dict()["deck"] == named.to_dict()["deck"] == 7
    assert unknown.resample(0, 1) == named.resample(0, 1)


def test_an_unknown_hand_holds_no_card_that_is_seen_elsewhere():
    lords = {f"lord_{element}": 1 for element in ("sun", "wind", "rain", "snow")}
    mine = MINE | {"blessings": ["lord_sun"], "blessings_seen": ["lord_wind"]}
    setup = {"blessings": True, "blessing_deck": lords}
    for hand in (["unknown", "unknown"], ["lord_snow", "hidden"], "2 hidden"):
        state = typed({"secret": "hidden", "blessings": hand}, mine, setup)
        assert rival(state).blessings == ["lord_rain", "lord_snow"]
    with pytest.raises(ps.InputError, match="3 unknown Blessings, and 2 are unseen"):
        typed({"secret": "unknown", "blessings": "3 unknown"}, mine, setup)


@pytest.mark.parametrize(
    ("theirs", "setup", "cause"),
    [
        ({"secret": "unknown", "secret_known": True}, {}, "no secret to be known"),
        ({"secret": "unknown", "blessings": ["unknown"]}, {}, "no Blessings"),
        ({"secret": "unknown"}, {"secret_ritual": False}, "no secret Rituals"),
        ({"secret": "unknown", "rituals": ["star snow"] * 2}, {"ritual_count": 5}, "ritual_count"),
    ],
)
def test_an_unknown_card_that_cannot_exist_is_refused(theirs, setup, cause):
    with pytest.raises(ps.InputError, match=cause):
        typed(theirs, {}, setup)


@pytest.mark.parametrize("theirs", [{}, {"secret": None}])
def test_a_secret_card_that_is_left_out_is_warned_of(theirs):
    with pytest.warns(UserWarning, match='second seat has no secret Ritual.*"unknown"') as caught:
        assert rival(typed(theirs)).secret is None
    assert [warning.filename for warning in caught] == [__file__]


def test_an_open_row_that_is_left_out_is_warned_of():
    with pytest.warns(UserWarning, match="open_rituals is left out.*trail sun wind"):
        typed({"secret": "peak snow"}, open_rituals=None)


def test_an_unknown_card_of_the_seat_to_move_is_warned_of():
    with pytest.warns(UserWarning, match="second seat is to move"):
        typed({"secret": "unknown"}, player=1)


def test_no_position_that_play_reaches_is_warned_of():
    game, unreplaced = ps.make("forests", players=4, ritual_count=7, blessings=True), 0
    rng = random.Random(1)
    for deal in range(10):
        state = game.new(deal)
        while not state.over:
            state.apply(eager(state, rng))
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                data = game.from_dict(state.to_dict()).to_dict()
            assert not caught
        unreplaced += any(seat["secret"] is None for seat in data["seats"])
    assert unreplaced


def printed(state, label):
    return re.search(rf"{label}: (.*)", state.text())[1]


def test_every_ritual_is_accepted_as_it_is_printed():
    for card in {*ps.make("forests").setup_dict["rituals"], "trail sun sun"}:
        game = ps.make("forests", rituals=[card] * 12)
        title = printed(game.new(1), "secret Ritual")
        assert ps.make("forests", rituals=[title] * 12) == game
    assert (
        you(typed({"secret": "Snow Peak"}, {"secret": "Rain-Sun Trail"})).secret == "trail sun rain"
    )


def test_every_blessing_is_accepted_as_it_is_printed():
    setup, theirs = {"blessings": True}, {"secret": "peak snow"}
    for kind in ps.make("forests").setup_dict["blessing_deck"]:
        state = typed(theirs, MINE | {"blessings": [kind]}, setup)
        title = printed(state, "  Blessings")
        assert typed(theirs, MINE | {"blessings": [title]}, setup) == state
        for keys in (
            lambda name: {"blessing_deck": {name: 5}},
            lambda name: {f"blessing_deck.{name}": 5},
        ):
            assert ps.make("forests", **keys(title)) == ps.make("forests", **keys(kind))


def test_a_blessing_named_in_two_ways_is_refused():
    with pytest.raises(ps.InputError, match="one Blessing twice"):
        ps.make("forests", blessing_deck={"lord_sun": 1, "Lord of Sun": 2})


def test_slots_and_achievements_are_accepted_as_they_are_printed():
    game = ps.make("forests", achievements=["most_lakes", "tallest_tree"], **{"slots.2.locks": ""})
    slots, achievements = (printed(game.new(1), label) for label in (r"lock\)", "Achievements"))
    assert ps.make("forests", slots=slots.split(), achievements=achievements) == game
    with pytest.raises(ps.InputError, match="must be a table"):
        ps.make("forests", **{"slots.1": "1/0"})
