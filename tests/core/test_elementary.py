"""Our own `log` and `exp`, and that no agent's kernel calls the system's."""

import math
import re
from decimal import Decimal

import numpy as np
import pytest

from pangaia_agents.heuristics import heuristic_of
from pangaia_agents.net.evaluator import evaluate
from pangaia_agents.net.learning import adam, self_play
from pangaia_agents.search import puct
from pangaia_agents.yardsticks import guided, uct
from pangaia_sim.core.compiled import cache
from pangaia_sim.core.compiled.elementary import exp, log
from pangaia_sim.core.compiled.jit import entry
from pangaia_sim.core.compiled.memory import array_at
from pangaia_sim.core.compiled.variants import object_file
from pangaia_sim.core.features import features_of
from pangaia_sim.games import rules_of


@entry
def apply_to(place: int, n: int, logarithm: int) -> int:
    numbers = array_at(np.float64, place, n)
    for i in range(n):
        numbers[i] = log(numbers[i]) if logarithm else exp(numbers[i])
    return 0


def ours(name, given):
    numbers = np.array(given, np.float64)
    apply_to(numbers, len(numbers), int(name == "ln"))
    return numbers


RNG = np.random.default_rng(1)


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("ln", np.arange(1.0, 2000)),
        ("ln", RNG.random(2000, np.float32).astype(float)),
        ("ln", 10 ** RNG.uniform(-300, 300, 500)),
        ("exp", RNG.uniform(-30, 5, 2000)),
        ("exp", RNG.uniform(-700, 700, 500)),
    ],
)
def test_a_result_is_the_correctly_rounded_one_or_seldom_its_neighbour(name, given):
    exact = np.array([float(getattr(Decimal(x), name)()) for x in given])
    found = ours(name, given)
    assert (abs(found - exact) <= np.spacing(abs(exact))).all()
    assert (found != exact).mean() < 0.03


def test_exp_stays_finite_and_positive():
    least, most = ours("exp", [-math.inf, math.inf])
    assert 0 < least < 1e-300 and 1e300 < most < math.inf


def test_the_logarithms_that_can_tie_two_bounds_of_uct_are_correctly_rounded():
    """log(9) / 2 and log(3) are equal, so their rounding decides between two edges."""
    tying = sorted({base**n for base in range(2, 317) for n in range(1, 17) if base**n <= 10**5})
    assert ours("ln", tying).tolist() == [float(Decimal(x).ln()) for x in tying]


def entries_of(name):
    if name == "shared":
        return uct.choose, guided.choose, puct.choose, evaluate, self_play.practise, adam.ascend
    return (*heuristic_of(rules_of(name)).entries, features_of(rules_of(name)).entry)


@pytest.mark.parametrize("name", ["shared", "forests", "gods", "sprout"])
def test_no_agent_calls_a_function_that_systems_round_differently(name):
    for one in entries_of(name):
        assert one.address
        symbols = object_file(cache.load(one._name))
        assert not re.search(rb"\0_?(exp|log|pow|tanh?|sin|cos|erf)(2|10|m1|1p)?f?\0", symbols), one
