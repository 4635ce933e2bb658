import itertools
from collections import Counter

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_agents.search.evaluated import EvaluatedAgent
from pangaia_sim.core.compiled.jit import entry
from pangaia_sim.core.compiled.memory import call, local
from pangaia_sim.core.contract import Header, Outcome
from pangaia_sim.core.engine import Calls
from pangaia_sim.core.evaluation import Evaluation
from pangaia_sim.core.records import address
from pangaia_sim.games import GAMES
from tests.agents.test_planted_wins import CASES
from tests.learning import common
from tests.learning.common import pig

pytestmark = pytest.mark.rules


@entry
def ignorant(memory: int, game: Calls, s: Header, table: int, out: Evaluation) -> int:
    """Even priors, and no value before the end."""
    outcome = local(Outcome)
    call(game.outcome, s, table, outcome)
    for action in range(game.actions):
        out.priors[action] = 1 / s.choices
    for seat in range(s.players):
        out.wins[seat] = out.values[seat] = outcome.wins[seat]
    return 0


class Ignorant(EvaluatedAgent):
    def evaluator(self, game):
        return ignorant, np.zeros(1), None


@pytest.mark.parametrize(("plant", "players"), CASES)
def test_with_an_evaluator_that_knows_nothing_it_finds_the_planted_win(plant, players):
    agent = Ignorant(sims=6000, exploration=3)
    for seat in {0, players - 1}:
        state, decisions = plant(players, seat), 0
        while not state.over:
            decisions += state.player == seat
            state.apply(agent.act(state, decisions))
        assert state.wins()[seat] == 1 and decisions >= 2


def test_its_values_average_over_a_draw_and_do_not_foresee_it():
    """A roll wins unless it is a 1. After that, or a hold, the rival wins unless it rolls a 1."""
    state = pig(goal=10).from_dict({"banked": [5, 9], "stake": 3})
    found = Ignorant(sims=4000, exploration=50, turns=1).analyse(state, 1)
    assert found.action == state.game.action_index("roll")
    assert 5 / 6 - 0.02 < found.values[found.action, 0] < 5 / 6 + 1 / 36 + 0.02
    assert found.values[state.game.action_index("hold"), 0] < 1 / 6 + 0.02


@pytest.mark.parametrize("spec", ["net", "net:sims=40", "net:ms=2"])
@pytest.mark.parametrize("name", GAMES)
def test_an_analysis_has_a_value_for_each_legal_action(name, spec):
    game = ps.make(name, players=3)
    state = game.new(5)
    found = ps.agent(spec).analyse(state, 1)
    assert np.flatnonzero(found.visits).tolist() == state.legal_actions()
    assert found.visits.sum() == found.simulations
    values = found.values[state.legal_actions()]
    assert ((values >= 0) & (values <= 1)).all()
    assert values.sum(axis=1) == pytest.approx(3 * values[:, 0] if game.cooperative else 1, 1e-4)


@pytest.mark.parametrize(("name", "claimed"), [("forests", 0.786), ("gods", 0.589)])
def test_the_shipped_network_beats_the_heuristic_as_often_as_the_manual_says(name, claimed):
    """The margin is over three standard errors."""
    results = ps.simulate(name, ["net", "heuristic"], 2000, seed=4242, workers=1)
    assert results["win"][results["agent"] == "net"].mean() == pytest.approx(claimed, abs=0.035)


@pytest.mark.ci
@pytest.mark.parametrize(
    ("name", "spec", "least"),
    [("forests", "net", 0.57), ("forests", "net:sims=8", 0.64), ("gods", "net", 0.49)],
)
def test_it_has_gained_on_the_first_release(name, spec, least):
    assert common.wins(name, spec, "net:release=1", 2000) > least


def simulations(spec, states):
    agent = ps.agent(spec)
    for state in states:
        agent.act(state, 1)
        yield agent.player(state.game).memory.simulations


def test_a_guided_search_spends_nothing_on_most_decisions_and_compares_on_the_rest():
    states = list(own_positions(ps.make("forests"), 4))
    spent = Counter(simulations("net:sims=8", states))
    assert spent[0] > len(states) / 2 and not spent[1] and 4 <= max(spent) <= 8
    assert not any(simulations("net:sims=1", states))


@pytest.mark.parametrize("spec", ["net:sims=100", "net:ms=1"])
def test_a_long_search_is_not_guided(spec):
    agent, state = ps.agent(spec), ps.make("forests").new(0)
    agent.act(state, 1)
    assert not agent.player(state.game).memory.guided


def test_an_evaluator_that_writes_no_doubt_does_not_inherit_one():
    net, own = ps.agent("net"), Ignorant(sims=8)
    for state in itertools.islice(own_positions(ps.make("forests"), 1), 30):
        net.act(state, 0), own.act(state, 0)
        assert not own.player(state.game).memory.guided


def own_positions(game, deals):
    net = ps.agent("net")
    for state in map(game.new, range(deals)):
        while not state.over:
            yield state.copy()
            state.apply(net.act(state, 0))


def doubts(spec, states):
    keep, out = ps.agent(spec).player(states[0].game).keep, Evaluation()
    for state in states:
        calls = state.game.engine.calls
        keep["evaluate"](keep["evaluator"], calls, state.position, address(state.table), out)
        yield out.doubt, out.wins[state.player]


def test_a_network_doubts_close_games_most_and_one_that_never_learnt_to_has_no_view():
    states = list(own_positions(ps.make("forests"), 12))
    doubt, chance = np.transpose(list(doubts("net", states)))
    assert doubt.mean() == pytest.approx(1, abs=0.4)
    assert doubt[abs(chance - 0.5) < 0.2].mean() > 3 * doubt[abs(chance - 0.5) > 0.47].mean() > 0
    assert not any(doubt for doubt, _ in doubts("net:release=1", states[:50]))


def test_a_search_plays_the_same_on_any_number_of_workers():
    runs = [ps.simulate("gods", ["net:sims=4", "net"], 8, 1, n, record=True) for n in (1, 2)]
    assert runs[0].equals(runs[1])


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("net:sims=-1", "sims"),
        ("net:turns=2", "only to a search"),
        ("net:path=3", "must name a file"),
    ],
)
def test_a_bad_option_is_refused(spec, message):
    with pytest.raises(ps.InputError, match=message):
        ps.agent(spec)
