"""`net` varies its play only where a turn repeats, and then at once."""

import gymnasium
import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_agents.net import NetAgent
from tests.learning.common import described, everything

pytestmark = pytest.mark.rules
NET = "net:release=1"  # Its likeliest moves alone stall a few games in a hundred.
LONG = {
    "rituals": ps.make("forests").setup_dict["rituals"] * 2,
    "ritual_count": 30,
    "secret_ritual": False,
}


def but_for_the_round(state):
    state = state.copy()
    state.position.round = 1
    return repr((state.player, everything(described(state))))


def turns_of(game, row):
    """Yield for each turn its round, whether it repeats one, and which moves were the likeliest."""
    net, state, turns = ps.agent(NET), game.new(row.deal), {}
    for move in map(int, row.moves.split()):
        if (state.round, state.player) not in turns:
            turns[state.round, state.player] = but_for_the_round(state), []
        turns[state.round, state.player][1].append(move == net.assess(state).priors.argmax())
        state.apply(move)
    seen = set()
    for (played, _), (key, likeliest) in turns.items():
        yield played, key in seen, likeliest
        seen |= {key} if played > 1 else set()


def test_in_a_long_game_every_turn_that_repeats_none_is_played_as_well_as_it_can():
    game = ps.make("forests", **LONG)
    results = ps.simulate(game, NET, 200, seed=5, workers=1, record=True).query("seat == 0")
    longest = results.nlargest(8, "rounds")
    turns = [turn for row in longest.itertuples() for turn in turns_of(game, row)]
    assert any(played > 30 and not repeats for played, repeats, _ in turns)
    assert all(all(likeliest) for _, repeats, likeliest in turns if not repeats)


@pytest.fixture(scope="module")
def stalling():
    """Games in which the likeliest moves alone repeat a turn, with their turns."""
    game = ps.make("forests")
    results = ps.simulate(game, NET, 600, seed=5, workers=1, record=True).query("seat == 0")
    longest = [
        (row, list(turns_of(game, row))) for row in results.nlargest(9, "rounds").itertuples()
    ]
    return results, [(row, turns) for row, turns in longest if any(turn[1] for turn in turns)]


def test_the_first_turn_that_repeats_opens_with_another_move(stalling):
    results, games = stalling
    assert results["rounds"].quantile(0.99) < 25
    assert games
    for _, turns in games:
        assert not next(likeliest for _, repeats, likeliest in turns if repeats)[0]


class Stubborn(NetAgent):
    def prepare(self, game):
        player = super().prepare(game)
        player.memory.pasts = 0
        return player


def test_games_that_take_turns_with_one_net_do_not_mix_their_pasts():
    """Beside a Python agent, the arena steps many games together."""
    game, stubborn = ps.make("forests", min_peak_level=3), Stubborn(release=1)
    alone, together, unvaried = (
        ps.simulate(game, agents, 24, seed=5, workers=1, record=True)["moves"].tolist()
        for agents in ([NET, stubborn], [NET, lambda s, rng: stubborn.act(s, 1)], stubborn)
    )
    assert alone == together
    assert alone[::4] != unvaried[:24:2]


def test_act_and_an_environment_leave_a_repetition_too(stalling):
    net, (row, _) = ps.agent(NET), stalling[1][0]
    state, rng = ps.make("forests").new(row.deal), np.random.default_rng(1)
    while not state.over:
        state.apply(net.act(state, rng))
    assert state.round < 60
    env, ended = gymnasium.make("pangaia/forests-v0", opponents=NET, seat=0).unwrapped, False
    env.reset(seed=row.deal)
    while not ended:
        ended = any(env.step(int(net.assess(env.game_state).priors.argmax()))[2:4])
    assert env.game_state.round < 60
