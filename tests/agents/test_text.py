"""Agents that are functions from text to text, and the text that they are given."""

import itertools
import pickle
import re

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_agents.text import TextAgent, prompt
from tests.agents.test_fairness import look_alikes
from tests.envs.common import every_game, midgame
from tests.envs.test_v1 import positions

# What follows from other fields by the rules, so that no position differs in it alone.
DERIVED = {
    "forests": {"forest", "beside_trees", "unseen", "prayers", "hand_size", "seeded"},
    "gods": set(),
    "sprout": set(),
}


def moves_in(text):
    return re.findall(r"^(.+?): ", text.partition("before the colon.")[2], re.MULTILINE)[:-1]


def chatty(text):
    first, *_, last = moves_in(text)
    return f"I could play {first}, but `{last}` looks better than {first}.\n\n**Move:** {last}."


def last_legal(state, rng):
    return state.legal_actions()[-1]


@pytest.mark.parametrize(
    ("name", "setup"),
    [("forests", {"max_rounds": 4}), ("gods", {"turns": 2}), ("sprout", {"challenges": 2})],
)
def test_a_model_that_thinks_aloud_plays_the_move_that_it_ends_with(name, setup):
    model = TextAgent(chatty)
    ours, plain = (ps.simulate(name, one, 1, setup=setup) for one in (model, last_legal))
    assert ours["moves"].equals(plain["moves"]) and ours["agent"][0] == "chatty"
    assert model.tally["replies"] == ours["decisions"][0] > 5
    assert model.tally["unreadable replies"] == 0
    assert pickle.dumps(model) == pickle.dumps(TextAgent(chatty))


@pytest.mark.parametrize(
    "reply",
    [
        "Move: claim a2 is tempting. But no.\r\nFinal answer: `CLAIM B1`",
        "Either claim a2 or claim b1.\n\nMove:\nclaim b1",
        "Either claim a2 or claim b1.\nI choose claim b1.\n",
        '```json\n{"move": "claim b1"}\n```',
        '{\n "action": "claim b1", "why": "better than claim a2"\n}',
        "Not claim a2. My move:\n\n```text\nclaim b1\n```",
    ],
)
def test_the_move_of_a_free_reply_is_its_last_word_on_it(reply):
    state = ps.make("gods").new(1)
    assert state.parse(reply) == state.game.action_index("claim b1")


@pytest.mark.parametrize("reply", ["", "I cannot help with that.", None, "Move: claim e5"])
def test_an_unreadable_reply_is_counted_and_replaced_the_same_way_each_time(reply):
    model, game = TextAgent(lambda text: reply), ps.make("gods", turns=1)
    first, again = (ps.simulate(game, model, 2) for _ in range(2))
    assert first["moves"].equals(again["moves"])
    assert model.tally["unreadable replies"] == model.tally["replies"] > 0


def test_a_scorecard_counts_the_replies_of_its_own_games(monkeypatch):
    monkeypatch.setattr("pangaia_sim.lab.benchmark.scoring.PARTY_GAMES", 8)
    model = TextAgent(lambda text: "pardon?")
    first, again = (ps.evaluate(model, "sprout-1p-v1", quick=True).tally for _ in range(2))
    assert first == again and first["unreadable replies"] == model.tally["replies"] / 2 > 0


def test_a_prompt_has_this_setups_rules_and_every_legal_move():
    state = midgame(ps.make("gods", turns=17))
    text = prompt(state)
    assert state.game.rules_text() in text and ps.make("gods").rules_text() not in text
    assert list(map(state.game.action_index, moves_in(text))) == state.legal_actions()


@every_game
def test_a_prompt_is_the_same_whatever_the_secrets(name):
    for phase, *states, _ in look_alikes(name)[::2]:
        assert len(set(map(prompt, states))) == 1, phase


@pytest.mark.parametrize(
    ("name", "setup"),
    [
        ("forests", {"players": 3, "blessings": True, "max_rounds": 25}),
        ("forests", {"players": 1, **{f"slots.{slot}.cost": 0 for slot in range(1, 7)}}),
        ("gods", {"players": 3}),
        ("sprout", {"challenges": 8, "party": [{"character_class": "warrior"}]}),
    ],
)
def test_the_text_changes_with_each_field_that_version_1_shows(name, setup):
    """A field is put back to what it was a step before. It must show in the text at least once."""
    game, shown, told = ps.make(name, **setup), set(), set()
    kind, states = game.rules.position.dtype, [state for state, _ in positions(game, seed=3)]
    for before, state in itertools.pairwise(states):
        old, seat = np.frombuffer(before.position, kind), state.player
        for field in set(kind.names) - told - {"legal", "phase"}:
            twin = state.copy()
            np.frombuffer(twin.position, kind)[field] = old[field]
            if not np.array_equal(twin.observe(seat, 1), state.observe(seat, 1)):
                shown.add(field)
                if twin.text(seat) != state.text(seat):
                    told.add(field)
    assert len(shown) > 12 and shown - told <= DERIVED[name]
