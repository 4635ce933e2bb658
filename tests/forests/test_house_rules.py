"""The house rules, each on a position whose outcome was worked out by hand."""

import pytest

import pangaia_sim as ps
from tests.forests.blinkered import wins_by_knowing
from tests.forests.scene import end_turn, legal, phase, play, scene, side, you

pytestmark = pytest.mark.rules


def test_extras_are_given_by_seat():
    usual = ps.make("forests", players=3).new(1)
    extras = {"extra_life": [0, 2, 0, 0], "extra_points": [0, 0, 5, 0]}
    state = ps.make("forests", players=3, extra_resources=[0, 0, 5, 0], **extras).new(1)
    assert (state.scores() - usual.scores()).tolist() == [0, 2, 5]
    assert [side(state, n).life - side(usual, n).life for n in range(3)] == [0, 2, 0]
    assert sorted(side(state, 2).resources.values()) == [1, 1, 1, 2]
    assert side(state, 1).resources == {}


@pytest.mark.parametrize("game", ["forests", "gods"])
def test_extra_points_change_the_winner_and_nothing_else(game):
    usual = ps.simulate(game, "random", 30, seed=1)
    given = ps.simulate(game, "random", 30, seed=1, setup={"extra_points": [0, 40, 0, 0]})
    assert (given["score"] - usual["score"]).tolist() == [0, 40] * 30
    assert given["decisions"].equals(usual["decisions"])
    assert given["win"][1::2].sum() > usual["win"][1::2].sum()


@pytest.mark.parametrize(
    ("order", "seats"), [("forward", [0, 1, 2]), ("reverse", [2, 1, 0]), ([1, 2, 0], [1, 2, 0])]
)
def test_the_opening_goes_in_its_order_and_seat_0_still_begins(order, seats):
    state, movers = ps.make("forests", players=3, opening_order=order).new(1), []
    while state.round == 0:
        movers.append(state.player)
        state.apply(state.legal_actions()[0])
    assert (list(dict.fromkeys(movers)), state.player) == (seats, 0)


@pytest.mark.parametrize(
    ("card", "trees", "scores", "life"),
    [
        ("peak wind", "b2^3", {}, 4),
        ("peak wind", "b2^3", {"peak": {"each": 2, "plus": 0}}, 6),
        ("peak wind", "b2^3", {"peak": {"each": 0, "plus": -5}}, 1),
        ("peak wind", "b2^3", {"star": {"each": 5}}, 4),
        ("star wind", "b2 a3", {"star": {"each": 3, "plus": 1}}, 7),
        ("trail sun wind", "b2 a3", {"trail": {"each": 2, "plus": -1}}, 3),
    ],
)
def test_a_ritual_scores_by_its_shape(card, trees, scores, life):
    text = f"you: trees {trees}\n rival:\n table: open {card}; phase spirit"
    assert you(play(scene(text, ritual_scores=scores), "ritual 1")).life == life


@pytest.mark.parametrize(("least", "rituals"), [(2, {"1"}), (3, set())])
def test_a_peak_must_have_its_least_level(least, rituals):
    text = "you: trees b2^2\n rival:\n table: open peak wind, peak sun, peak snow; phase spirit"
    assert legal(scene(text, min_peak_level=least), "ritual") == rituals


@pytest.mark.parametrize(
    ("end", "ending"),
    [
        ({}, None),
        ({"cards": 1}, None),
        ({"cards": 2}, "cards"),
        ({"rituals_played": 1}, "rituals_played"),
        ({"rituals_played": 2}, None),
        ({"life": 2}, "life"),
        ({"life": 3}, None),
        ({"trees": 2}, "trees"),
        ({"trees": 3}, None),
    ],
)
def test_each_trigger_of_the_end(end, ending):
    """The Peak gives 2 Life and leaves two cards, which the rival's two Trees cannot fulfil."""
    state = scene(
        """you: trees b2
        rival: trees d1 h3
        table: open peak wind, star sun, star rain; deck 0; phase spirit""",
        end=end,
    )
    play(state, "ritual 1")
    while state.player == 0:
        state.apply("done" if "done" in legal(state) else state.legal_actions()[0])
    assert state.to_dict()["ending"] == ending


def test_a_last_round_leads_to_final_growth_and_truncates_nothing():
    state = scene("you: seeds b2\n rival:\n table: round 3; player 1", end={"round": 3})
    end_turn(state)
    while not state.over:
        assert phase(state) == "final_growth"
        state.apply(state.legal_actions()[0])
    assert (state.to_dict()["ending"], state.truncated) == ("round", False)
    assert you(state).trees == {"b2": 1}


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ({"opening_order": [0, 0]}, "each seat from 0 to 1 once"),
        ({"opening_order": "backwards"}, "reverse"),
        ({"extra_life": [0, 51, 0, 0]}, "extra_life"),
        ({"players": 1, "end": {"cards": 1}}, "solo"),
        ({"end": {"round": 9}, "max_rounds": 8}, "past max_rounds"),
    ],
)
def test_a_house_rule_that_cannot_be_played_is_refused(setup, cause):
    with pytest.raises(ps.InputError, match=cause):
        ps.make("forests", **setup)


@pytest.mark.ci
@pytest.mark.parametrize(
    "setup",
    [
        {"ritual_scores": {"peak": {"each": 3}}},
        {"ritual_scores": {"trail": {"each": 0}, "star": {"each": 3}}},
        {"end": {"round": 6}},
    ],
)
def test_the_heuristic_gains_by_knowing_a_house_rule(setup):
    assert wins_by_knowing(4000, **setup) > 0.53
