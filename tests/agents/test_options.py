"""No option of an agent is accepted and then ignored, and a slip gets advice that holds."""

import re
import threading

import numpy as np
import pytest

import pangaia_sim as ps


@pytest.mark.parametrize("kind", ["heuristic", "mcts"])
@pytest.mark.parametrize("slip", ["foo", "speed", "walls", "patiense", "epsilom"])
def test_a_slip_in_gods_is_told_of_no_option_that_gods_lacks(kind, slip):
    with pytest.raises(ps.InputError, match=f"unknown option '{slip}'") as refusal:
        ps.simulate("gods", f"{kind}:{slip}=1")
    suggested = re.findall(r"did you mean '(\w+)'", str(refusal.value))
    assert set(suggested) <= set(ps.agent(kind).options(ps.make("gods")))


def test_a_suggested_weight_comes_with_its_game():
    with pytest.raises(ps.InputError, match="in forests, did you mean 'site_key'"):
        ps.agent("heuristic:site_keys=1")


@pytest.mark.parametrize("spec", ["heuristic:war_cry=1,war-cry=2", "uct:sims=5,_sims=6"])
def test_an_option_in_two_spellings_is_refused(spec):
    with pytest.raises(ps.InputError, match="given twice"):
        ps.agent(spec)


@pytest.mark.parametrize(("name", "weight"), [("forests", "value_tree"), ("gods", "sharpness")])
def test_the_heuristic_warns_of_a_weight_that_only_the_search_reads(name, weight):
    with pytest.warns(UserWarning, match=f"{weight} changes no move"):
        changed = ps.simulate(name, f"heuristic:{weight}=12", 4, record=True)
    assert changed["moves"].equals(ps.simulate(name, "heuristic", 4, record=True)["moves"])


@pytest.mark.filterwarnings("error")
def test_the_options_that_results_record_make_the_agent_again_with_no_warning():
    game, agent = ps.make("forests"), ps.agent("heuristic")
    assert type(agent)(**agent.options(game)).options(game) == agent.options(game)


@pytest.mark.parametrize("kind", ["uct", "mcts"])
def test_a_budget_that_is_set_after_a_decision_holds_for_the_next(kind):
    state, agent = ps.make("gods").new(1), ps.agent(f"{kind}:sims=10")
    agent.act(state, 1)
    agent.sims = 30
    assert agent.analyse(state, 1).simulations == agent.options(state.game)["sims"] == 30


def test_two_threads_that_share_an_agent_get_the_choices_of_one():
    game, agent = ps.make("gods"), ps.agent("mcts:sims=30")
    alone, shared = [agent.act(game.new(seed), seed) for seed in range(40)], np.zeros(40, int)

    def work(first):
        for seed in range(first, 40, 2):
            shared[seed] = agent.act(game.new(seed), seed)

    threads = [threading.Thread(target=work, args=(first,)) for first in (0, 1)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert shared.tolist() == alone
