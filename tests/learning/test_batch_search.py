"""The search on many roots, with a Python function for its priors and values."""

import pickle

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_agents.search.batched import BatchSearch, improved
from pangaia_sim.games import GAMES
from tests.agents.test_fairness import look_alikes
from tests.agents.test_planted_wins import CASES
from tests.learning.common import pig

pytestmark = pytest.mark.rules


def ignorant(players):
    return lambda observations, masks: (masks, np.full((len(masks), players), 1 / players))


def fussy(observations, masks, players=2):
    """Each row's answer depends on all of its observation, and on nothing else."""
    rngs = [np.random.default_rng(row.view(np.uint32)) for row in observations]
    return [rng.random(masks.shape[1]) for rng in rngs], [rng.random(players) for rng in rngs]


@pytest.mark.parametrize("name", GAMES)
def test_a_root_is_searched_alike_alone_and_among_others(name):
    states, sizes = ps.Batch.new(ps.make(name), 5, seed=1), []

    def counted(observations, masks):
        sizes.append(len(masks))
        return fussy(observations, masks)

    together = BatchSearch(counted, sims=8, noise=0.2)(states, [10, 11, 12, 13, 14])
    alone = BatchSearch(fussy, sims=8, noise=0.2)(states[3:4], [13])
    for ours, theirs in zip(together, alone, strict=True):
        np.testing.assert_array_equal(ours[3], theirs[0])
    assert sizes[0] == 5 and np.mean(sizes) > 3
    assert (together.visits.sum(axis=1) == 8).all()
    assert together.policy.sum(axis=1) == pytest.approx(1)
    assert np.array_equal(together.policy > 0, states.mask())
    assert np.array_equal(np.isnan(together.values[..., 0]), together.visits == 0)
    states.apply(together.actions)


@pytest.mark.parametrize(("plant", "players"), CASES[:2])
def test_it_finds_a_planted_win(plant, players):
    search = BatchSearch(ignorant(players), sims=3000, exploration=3, turns=1)
    state = plant(players, 0)
    while not state.over:
        state.apply(search.act(state, 1))
    assert state.wins()[0] == 1


def test_chances_are_counted_from_the_seat_to_move():
    """The function thinks that whoever has banked more wins, so both seats should hold."""
    game = pig(goal=100)
    layout = ps.Layout(game)

    def evaluate(observations, masks):
        banked = layout.split(observations)["banked"][:, :2]
        return masks, (banked == banked.max(axis=1, keepdims=True)) * 0.9

    for seat, banked in enumerate(([0, 20], [20, 0])):
        state = game.from_dict({"banked": banked, "stake": 40, "player": seat})
        found = BatchSearch(evaluate, sims=200)(ps.Batch([state]), 1)
        hold = game.action_index("hold")
        assert found.values[0, hold, seat] > 0.7 > 0.2 > found.values[0, hold, 1 - seat]


@pytest.mark.parametrize("name", GAMES)
def test_it_finds_the_same_whatever_the_secrets(name):
    for phase, *states, _ in look_alikes(name)[::3]:
        players = states[0].game.players
        search = BatchSearch(lambda *given, n=players: fussy(*given, n), sims=4)
        found = search(ps.Batch(states), [7] * len(states))
        assert len({row.tobytes() for row in found.values}) == 1, phase


def test_finished_games_are_passed_over():
    game = ps.make("gods", turns=1)
    ended = game.new(1)
    while not ended.over:
        ended.apply(ended.legal_actions()[-1])
    search = pickle.loads(pickle.dumps(BatchSearch(fussy, sims=4)))
    search(ps.Batch.new(game, 2, seed=1))
    found = search(ps.Batch([ended, game.new(2)]), 1)
    assert found.visits.sum(axis=1).tolist() == [0, 4] and not found.policy[0].any()
    assert not search(ps.Batch([ended]), 1).visits.any()


def test_the_improved_policy_is_the_best_one_near_the_priors():
    priors, visits = np.array([[0.6, 0.3, 0.1, 0.0]]), np.array([[6, 3, 3, 0]])
    assert improved(priors, 0 * priors, visits, 0.5) == pytest.approx(priors)
    gains = np.array([[0.0, 0.6, -0.6, 0.0]])
    (policy,) = improved(priors, gains, visits, 0.5)
    values, pull = gains[0, :3] / (1 + visits[0, :3]), 0.5 * 12**0.5 / 15

    def objective(p):
        return p @ values + pull * priors[0, :3] @ np.log(p)

    others = np.random.default_rng(1).dirichlet([1] * 3, 2000)
    assert policy[3] == 0 and objective(policy[:3]) >= max(map(objective, others))


@pytest.mark.parametrize(
    ("evaluate", "message"),
    [
        (lambda o, m: m, "priors and chances"),
        (lambda o, m: (m, np.zeros(len(m))), r"shapes \(3, \d+\) and \(3, 2\)"),
        (lambda o, m: (-1.0 * m, np.zeros((len(m), 2))), "negative"),
        (lambda o, m: (m, np.full((len(m), 2), -1.0)), "from 0 to 1"),
        (lambda o, m: (m, np.full((len(m), 2), np.nan)), "from 0 to 1"),
    ],
)
def test_a_bad_answer_is_refused(evaluate, message):
    with pytest.raises(ps.InputError, match=message):
        BatchSearch(evaluate)(ps.Batch.new(ps.make("gods"), 3, seed=1))


@pytest.mark.ci
def test_the_alphazero_example_learns():
    from agents.examples.alphazero import train

    first, *_, last = train(ps.make("gods", turns=3))
    assert last > max(first + 0.15, 0.75)


@pytest.mark.parametrize("factor", [2.0**-33, 2.0**-1000, 2.0**1022])
def test_the_scale_of_the_priors_changes_nothing(factor):
    def search(scale):
        def evaluate(observations, masks):
            priors, chances = fussy(observations, masks)
            return scale * np.array(priors), chances

        return BatchSearch(evaluate, sims=16)(ps.Batch.new(ps.make("gods"), 3, seed=1), 1)

    assert np.array_equal(search(factor).visits, search(1).visits)
    assert search(factor).policy == pytest.approx(search(1).policy)
