"""Papers and ladders are measured against these agents, so their moves stay the release's."""

import pytest

import pangaia_sim as ps
from tests.release.kept import expected
from tests.release.yardsticks import GAMES, MODES, signature

SIGNED = expected("yardsticks")


@pytest.mark.parametrize("spec", GAMES)
@pytest.mark.parametrize("mode", MODES)
def test_a_yardstick_makes_the_moves_that_it_made(mode, spec):
    name, keys = MODES[mode]
    assert signature(ps.make(name, **keys), spec) == SIGNED[mode][spec]
