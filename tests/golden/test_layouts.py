"""Trained policies depend on these. A new layout is a new environment version beside v0."""

import pytest

import pangaia_sim as ps
from pangaia_agents.ppo import layout_of

V0 = {"forests": "489c4b74358c8a42", "gods": "0c1297ac39bbeb9c", "sprout": "ae9c3714dbd1274c"}


@pytest.mark.parametrize("name", V0)
def test_the_actions_and_observation_of_v0_stay_as_they_are(name):
    assert layout_of(ps.make(name)) == V0[name]
