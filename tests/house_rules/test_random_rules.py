"""Whatever rules say, a game is either sound or plainly refused."""

import json
import os
import random
import re

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.core.errors import RuleError
from pangaia_sim.lab.replay.narration import told, whole_game
from tests.house_rules.random_rules import rule_file

pytestmark = [pytest.mark.rules, pytest.mark.filterwarnings("ignore")]
with_bounds_checks = pytest.mark.skipif(
    not os.environ.get("NUMBA_BOUNDSCHECK"),
    reason="each file takes seconds to compile, and tells most with bounds checks on",
)
PARTS = 3
SETUPS = {
    "forests": [{"players": n, "blessings": True, "max_rounds": 14} for n in (2, 1, 4)],
    "gods": [{"players": n, "turns": 12} for n in (2, 3, 4)],
    "sprout": [{"players": n, "challenges": 6, "difficulty": "harsh"} for n in (2, 3, 6)],
}


def games(name, seed, part, count):
    """Games of one file, each with other rules turned up."""
    file, rng = rule_file(name, seed, part, PARTS), random.Random(seed)
    rules = re.findall(r"def (\w+)\(.*rate=0", file["text"])
    for n in range(count):
        rates = {f"{rule}.rate": rng.choice((0, 0, 15, 40, 81)) for rule in rules}
        yield ps.make(name, house_rules=[file], **SETUPS[name][n % 3], **rates)


def check_position(state, rng):
    """Reading a position counts every piece and card."""
    game, seat = state.game, rng.randrange(state.game.players)
    assert game.from_dict(json.loads(json.dumps(state.to_dict()))) == state
    assert all(state.describe(action) for action in state.legal_actions())
    assert state.why_not(rng.randrange(game.num_actions)) is not None
    twin = state.resample(seat, 1)
    assert twin.text(seat) == state.text(seat)
    assert twin.resample(seat, 2) == state.resample(seat, 2), "a secret outlives a resample"
    assert seat != state.player or twin.legal_actions() == state.legal_actions()
    for version in (0, 1):
        seen, layout = state.observe(seat, version), ps.Layout(game, version)
        assert (twin.observe(seat, version) == seen).all()
        assert ((layout.low <= seen) & (seen <= layout.high)).all()


def check_game(game, deal, rng):
    state, moves = game.new(deal), []
    while not state.over:
        assert len(state.legal_actions()) > 1
        if rng.random() < 0.1:
            check_position(state, rng)
        moves.append(rng.choice(state.legal_actions()))
        state.apply(moves[-1])
    check_position(state, rng)
    assert game.cooperative or np.isclose(state.wins().sum(), 1)
    assert told(whole_game(game, deal, moves), 0)


def sound_share(made, check):
    sound = 0
    for deal, game in enumerate(made):
        try:
            check(game, deal)
            sound += 1
        except RuleError as error:
            assert re.match(r"random_\d+_\d.py(, line \d+)?: ", str(error))
    return sound / (deal + 1)


@pytest.mark.parametrize(
    ("name", "part"),
    [
        pytest.param(name, part, marks=[] if (name, part) == ("gods", 2) else [with_bounds_checks])
        for name in SETUPS
        for part in range(PARTS)
    ],
)
def test_random_rules_give_sound_games_or_a_plain_refusal(name, part, seed=0, count=6):
    rng = random.Random(seed)
    share = sound_share(games(name, seed, part, count), lambda *it: check_game(*it, rng))
    assert share >= 0.5


@with_bounds_checks
@pytest.mark.parametrize("name", SETUPS)
def test_every_agent_plays_by_random_rules(name, seed=0, part=0, count=3):
    def check(game, deal):
        for agent in ("heuristic", "mcts:sims=4", "net:sims=2"):
            results = ps.simulate(game, agent, games=1, seed=deal, workers=1)
            assert (results["decisions"] > 0).any()

    assert sound_share(games(name, seed, part, count), check) >= 0.5
