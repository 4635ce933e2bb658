"""What the Forests heuristic must see, whatever its weights are tuned to."""

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.core.batch import deals_of
from pangaia_sim.lab.play import arena

HEURISTIC = ps.agent("heuristic")


def self_play(games, **setup):
    game = ps.make("forests", **setup)
    seatings = np.zeros((games, game.players))
    return arena.play(game, [HEURISTIC], deals_of(1, 0, games), seatings)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("extras", [False, True])
def test_it_never_stalls(players, extras):
    played = self_play(500, players=players, blessings=extras, achievements=extras)
    assert played.counts[arena.COUNTS.index("rounds")].max() < 40


def test_it_wins_most_solo_games():
    assert self_play(1000, players=1).wins.mean() > 0.88


def test_it_buys_by_what_the_deck_holds():
    def gained(kind):
        setup = {"blessings": True, "blessing_deck": {kind: 12}}
        results = ps.simulate(ps.make("forests", **setup), ["heuristic"] * 2, 300, 1, 1)
        return results[f"gained_{kind}"].mean()

    assert gained("gain_life") > gained("decay_tree")
