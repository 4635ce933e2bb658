"""A seat's observation, text, narration and resamples hold all that it knows, and no more."""

import pytest

from tests.forests.scene import end_turn, legal, play, rival, scene, you
from tests.reference.forests.table import BLESSINGS

pytestmark = pytest.mark.rules

OPEN = "table: open star sun, star wind, star rain"
PAIRS = {
    "secret ritual": [
        f"you: secret peak rain\n rival: trees a1; secret {card}\n {OPEN}"
        for card in ("peak sun", "peak wind")
    ],
    "hand": [f"rival: hand {card}" for card in ("gain_life", "lord_sun")],
}


def view(state, seat):
    return state.observe(seat).tolist(), state.text(seat), state.scores().tolist()


@pytest.mark.parametrize("secret", PAIRS)
def test_only_its_owner_sees_a_secret(secret):
    one, other = map(scene, PAIRS[secret])
    assert view(one, 0) == view(other, 0)
    assert one.resample(0, 1) == other.resample(0, 1)
    assert (one.observe(1) != other.observe(1)).any()
    assert one.text(1) != other.text(1) and one.text() != other.text()


def test_the_size_of_a_hand_is_public():
    one, two = scene("rival: hand gain_life"), scene("rival: hand gain_life gain_life")
    assert (one.observe(0) != two.observe(0)).any() and one.text(0) != two.text(0)


def test_a_resample_deals_a_rival_any_card_that_the_seat_has_not_seen():
    state = scene(f"you: secret peak rain; hand lord_sun\n rival: hand gain_life\n {OPEN}")
    twins = [state.resample(0, seed) for seed in range(400)]
    assert {(you(twin).secret, *you(twin).blessings) for twin in twins} == {
        ("peak rain", "lord_sun")
    }
    rituals = set(state.game.setup_dict["rituals"])
    assert {rival(twin).secret for twin in twins} == rituals - {"peak rain"}
    assert {card for twin in twins for card in rival(twin).blessings} == {*BLESSINGS} - {"lord_sun"}


def test_a_secret_card_taken_from_the_row_is_known_to_all():
    state = play(scene(f"you: trees a1; secret peak sun\n {OPEN}"), "ritual secret, take 2")
    assert {you(state.resample(1, seed)).secret for seed in range(20)} == {"star wind"}


def test_only_the_buyer_sees_the_three_cards_and_which_it_keeps():
    state = play(scene("you: sun 4", blessings=True), "buy sun")
    twins = [state.resample(1, seed) for seed in range(20)]
    assert len({frozenset(legal(twin)) for twin in twins}) > 1
    first, second = (play(state.copy(), action) for action in sorted(legal(state))[:2])
    assert view(first, 1) == view(second, 1) and view(first, 0) != view(second, 0)
    assert first.resample(1, 1) == second.resample(1, 1)


def test_cards_that_a_buyer_put_back_are_not_resampled_into_a_rivals_hand():
    deck = dict.fromkeys(BLESSINGS, 0) | dict.fromkeys(BLESSINGS[-4:], 1)
    state = scene("you: sun 2\n rival: hand lord_snow", blessing_deck=deck)
    play(state, "buy sun, keep lord_sun")
    assert {rival(state.resample(0, seed)).blessings[0] for seed in range(20)} == {"lord_snow"}


@pytest.mark.parametrize("actions", ["buy sun", "done, ritual secret, take deck, take deck"])
def test_narration_tells_a_rival_nothing_of_the_cards_drawn(actions):
    start = scene(f"you: trees a1; sun 2; secret peak sun\n {OPEN}", blessings=True)
    told = {0: set(), 1: set()}
    for seed in range(10):
        state = play(start.resample(0, seed), actions, log := [])
        for seat in told:
            told[seat].add(tuple(state.game.rules.narrate(state, event, seat) for event in log))
    assert len(told[1]) == 1 < len(told[0])


def test_secret_rituals_count_in_the_scores_only_at_the_end():
    state = scene("you: trees a1; secret peak sun\n table: player 1; ending trees")
    assert state.scores()[0] == 0
    assert end_turn(state).resample(1, 1).scores()[0] == 2
