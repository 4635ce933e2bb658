"""`State.why_not`."""

import numpy as np
import pytest

import pangaia_sim as ps
from tests.forests.scene import scene

SETUPS = [
    ("forests", {"players": 3, "blessings": True}),
    ("forests", {"players": 1}),
    ("gods", {}),
    ("sprout", {"difficulty": "harsh"}),
]


@pytest.mark.parametrize(("name", "setup"), SETUPS)
def test_every_illegal_move_has_a_reason_that_gives_no_secret_away(name, setup):
    game, agent = ps.make(name, **setup), ps.agent("heuristic:epsilon=0.2")
    state, rng, actions = game.new(1), np.random.default_rng(1), range(len(game.action_names))
    while not state.over:
        reasons = list(map(state.why_not, actions))
        assert [not reason for reason in reasons] == state.mask().astype(bool).tolist()
        assert reasons == list(map(state.resample(state.player, seed=2).why_not, actions))
        state.apply(agent.act(state, rng))
    assert "over" in state.why_not(0)


@pytest.mark.parametrize(
    ("text", "action", "reason"),
    [
        ("you: trees b2\n rival:\n table: open peak sun; phase spirit", "ritual 1", "on Sun"),
        ("you: trees b2\n rival: spirit c\n table: phase spirit", "spirit c", "Spirit"),
    ],
)
def test_the_reason_names_what_is_in_the_way(text, action, reason):
    assert reason in scene(text).why_not(action)
