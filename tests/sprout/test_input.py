import copy
import json
import random

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.core.errors import PositionError, SetupError
from tests.sprout.written import by_stat, data_of, game_of, plant, position, seat


def test_defaults_follow_the_players_and_the_difficulty():
    five = ps.make("sprout", players=5, difficulty=" Harsh").setup
    assert (five.challenges, five.wins_needed, five.challenge_scale, five.book_uses) == (
        25,
        20,
        5,
        1,
    )
    usual = ps.make("sprout").setup
    assert (usual.players, usual.challenges, usual.wins_needed) == (2, 24, 19)
    assert (usual.challenge_scale, usual.book_uses) == (1, 3)
    assert ps.make("sprout", difficulty="harsh", book_uses=2).setup.book_uses == 2


def test_dotted_keys_reach_into_the_party_and_the_mix():
    keys = {"party.2.character_class": "SAGE", "party.1.stats.magic": 9, "challenge_mix.easy": 0}
    setup = ps.make("sprout", **keys).setup
    assert [one.character_class for one in setup.party] == [None, "sage"]
    assert (setup.party[0].stats.magic, setup.challenge_mix.numbers()) == (9, [0, 1, 1])


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ({"players": 7}, "players must be a whole number from 1 to 6"),
        ({"challenges": 0}, "challenges must be"),
        ({"challenges": 10, "wins_needed": 11}, "wins_needed is 11, but there are 10"),
        ({"challenge_mix": [0, 0, 0]}, "challenge_mix must have odds above 0"),
        ({"challenge_mix": [1, 1]}, "a number for each of easy, normal, complex"),
        ({"challenge_mix": {"hard": 1}}, "unknown key 'hard'"),
        ({"difficulty": "hash"}, "did you mean 'harsh'"),
        ({"challenge_scale": 1.5}, "challenge_scale must be a whole number"),
        ({"evolve_below": 1}, "evolve_below must be a whole number from 2"),
        ({"everyone_returns": "yes"}, "everyone_returns must be a valid boolean"),
        ({"party": [{}] * 3}, "party has 3 entries, but players is 2"),
        ({"party.1.character_class": "mage"}, "did you mean 'sage'"),
        ({"party": [{"stats": [4, 5, 0, 5]}]}, "party.1.stats.mind must be a whole number from 1"),
        ({"party": [{"plant": "\x1b[31mOak"}]}, "printable characters"),
        ({"party": [{"plant": "x" * 41}]}, "1 to 40"),
    ],
)
def test_a_bad_setup_is_refused_with_its_cause(setup, cause):
    with pytest.raises(SetupError, match=cause):
        ps.make("sprout", **setup)


def test_a_plants_name_stays_text():
    name = "{held} [b]<i>=Éa%s"
    state = ps.make("sprout", party=[{"plant": name}]).new(1)
    assert f"first seat ({name})" in str(state)


def test_cards_may_be_typed_in_any_case_or_with_symbols():
    assert seat(position("7♠", plant(piles="as 2♥")))["piles"] == ["AS", "2H"]


@pytest.mark.parametrize(
    ("cards", "fields", "others", "cause"),
    [
        ("7X", {}, {}, "must be a card such as"),
        ("7S 8S", {}, {"kind": "easy"}, "easy challenge must have one card"),
        ("7S", {}, {"phase": "evolve"}, "has no challenge"),
        ("", {}, {"phase": "turn"}, "needs a challenge"),
        ("7S", {"piles": "7S"}, {}, "has 7S twice"),
        ("7S", {"piles": "", "discards": ""}, {}, "nowhere"),
        ("7S", {"piles": "AH 2H 3H 4H"}, {}, "too many such cards in its pile"),
        ("7S", {"memory": by_stat(0, 1, 0, 0)}, {}, "too many such cards in its resources"),
        ("7S", {"played": "2S"}, {}, "played 1 cards in 0 turns"),
        ("7S:3", {"played": "2S"}, {"bout": 2}, "totals exceed the 2"),
        ("7S:2!", {"played": "2S"}, {"bout": 2}, "nothing felled it"),
        ("2C:3", {"played": "3C"}, {"bout": 2}, "has not fallen"),
        ("2C:3!", {"played": "3C"}, {"bout": 2}, "already won"),
        ("7S", {"answers": 1}, {"bout": 2}, "answered 0 times at most"),
        ("7S", {"magic_used": True}, {"bout": 2}, "played no Magic"),
        ("7S", {"generation": 2}, {}, "generation 1 at most"),
        ("7S", {"achieved": "mind"}, {}, "without any win"),
        ("7S", {"perished": True}, {}, "ends as soon as"),
        ("7S", {}, {"won": 1}, "1 challenges are won, of 0"),
        ("7S", {}, {"round": 25}, "challenge 25 of 24"),
        ("7S", {}, {"round": 0}, "round is 0 just while"),
        ("7S", {}, {"phase": "magic", "aim": 0}, "no round card"),
        ("7S", {}, {"phase": "magic", "aim": 1}, "does not have"),
        ("7S", {}, {"phase": "return"}, "no played card"),
        ("7S", {}, {"phase": "keep", "aim": 0, "held": "2S"}, "held has 2 cards"),
        ("7C", {}, {"phase": "control", "aim": 0, "held": "2S"}, "toward a spade"),
        ("7S", {"role": "sage"}, {"phase": "control", "aim": 0, "held": "2S"}, "no Warrior"),
        ("", {}, {"round": 24}, "no choice to evolve"),
        ("", {}, {"phase": "over", "over": True}, "over before its last"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(cards, fields, others, cause):
    with pytest.raises(PositionError, match=cause):
        position(cards, plant(**fields), **others)


def test_a_player_cannot_have_lived_on_with_too_few_resources():
    with pytest.raises(PositionError, match="first seat had to evolve"):
        position("", plant(resources="9S"), plant(), player=1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"character_class": "sage"}, "class of the first seat is not the one"),
        ({"stats": [5, 5, 3, 5]}, "first ancestor of the first seat strength 4"),
    ],
)
def test_a_character_must_be_the_one_that_the_setup_fixes(change, cause):
    with pytest.raises(PositionError, match=cause):
        game_of([plant()]).from_dict(data_of("7S", plant() | change))


def test_characters_are_made_in_order():
    game = ps.make("sprout")
    data = game.new(1).to_dict()
    data["party"][1]["character_class"] = "book"
    with pytest.raises(PositionError, match="second seat has made its character out of order"):
        game.from_dict(data)


def wander(state, rng):
    """Yield the positions of a random game that seldom evolves, so that piles run out."""
    live_on = state.game.action_index("live on")
    while not state.over:
        yield state
        actions = state.legal_actions()
        state.step(live_on if live_on in actions and rng.random() < 0.9 else rng.choice(actions))
    yield state


SETUPS = [
    {"players": 1, "evolve_below": 2},
    {"players": 3, "difficulty": "harsh", "everyone_returns": True, "challenges": 12},
    {"players": 6, "base_stat": 12, "challenges": 4},
]


@pytest.mark.rules
@pytest.mark.parametrize("setup", SETUPS)
def test_every_position_of_a_game_is_written_told_and_observed(setup):
    game, rng = ps.make("sprout", **setup), random.Random(1)
    fields = game.rules.observation.fields.values()
    low, high = (
        np.concatenate([np.full(np.prod(f.shape), getattr(f, end), np.float32) for f in fields])
        for end in ("low", "high")
    )
    for seed in range(3):
        for state in wander(game.new(seed), rng):
            if len(state.legal_actions()) != 1:
                assert game.from_dict(json.loads(json.dumps(state.to_dict()))) == state
            words = [state.describe(action) for action in state.legal_actions()]
            assert all(words)
            assert "Sprout in Wasteland" in str(state)
            seen = state.observe(seed % game.players)
            assert (low <= seen).all()
            assert (seen <= high).all()


def edited(data, rng):
    """Change one value, or move one card."""
    data = copy.deepcopy(data)
    one = rng.choice(data["party"])
    source, sink = rng.sample(["piles", "resources", "played", "set_aside", "discards"], 2)
    if rng.random() < 0.4 and one[source]:
        one[sink].append(one[source].pop(rng.randrange(len(one[source]))))
        return data
    challenge = data["challenge"] or {"cards": [{"total": 0}]}
    part = rng.choice([data, one, one["stats"], one["memory"], challenge, challenge["cards"][0]])
    key = rng.choice([key for key in part if key not in ("setup", "chance")])
    words = ["turn", "keep", "magic", "return", "evolve", "sage", "warrior", "complex", "AS"]
    part[key] = rng.choice([*range(-2, 5), 13, 200, 40_000, True, False, None, [], *words])
    return data


@pytest.mark.rules
@pytest.mark.parametrize("setup", SETUPS)
def test_an_edited_position_is_refused_or_plays_on_through_valid_ones(setup):
    game, rng, accepted = ps.make("sprout", **setup), random.Random(2), 0
    written = [state.to_dict() for seed in range(3) for state in wander(game.new(seed), rng)]
    for _ in range(500):
        try:
            state = game.from_dict(edited(rng.choice(written), rng))
        except PositionError:
            continue
        accepted += 1
        for _ in range(6):
            if not state.over:
                state.apply(rng.choice(state.legal_actions()))
        assert game.from_dict(state.to_dict()) == state
        assert game.rollouts(state, 5, seed=1).scores.max() <= game.setup.challenges
    assert 20 < accepted < 400


def test_an_action_may_name_its_card_as_the_text_prints_it():
    game = ps.make("sprout")
    printed = ["magic K♦", "Recall 10♠", "choose a♦ second"]
    usual = ["magic KD", "recall 10S", "choose AD second"]
    assert list(map(game.action_index, printed)) == list(map(game.action_names.index, usual))


def test_a_key_that_others_overrule_is_warned_of():
    with pytest.warns(UserWarning, match="difficulty has no effect"):
        ps.make("sprout", **ps.make("sprout").setup_dict | {"difficulty": "harsh"})
    with pytest.warns(UserWarning, match="extra_points and base_stat have no effect"):
        ps.make("sprout", players=1, extra_points=3, party=[{"stats": [4, 5, 3, 5]}])
