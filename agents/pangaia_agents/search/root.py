"""At the root of puct.py: how many simulations a decision gets, what they try, and which wins.

In a far-sighted game, two good moves often differ by far more than their priors suggest, and
mostly in the same way in every world. There an evaluator that says how much it doubts makes a
short search *guided*: it spends nothing on most decisions, and on the rest first compares many
actions in one world. Where luck decides more, as in Gods, that would pick the luckiest.
"""

from __future__ import annotations

import math

import numpy as np

from pangaia_agents.search.tree import Search
from pangaia_sim.core.compiled.bits import each
from pangaia_sim.core.compiled.jit import inline_kernel
from pangaia_sim.core.compiled.memory import array_at
from pangaia_sim.core.contract import MAX_ACTIONS, Header
from pangaia_sim.core.engine import Calls
from pangaia_sim.core.evaluation import Evaluation
from pangaia_sim.core.records import Array, field

CAUTION = 0.02  # In shares of a win: see `best_action`.
LEAST_SHARE = 0.1
LONG = 100  # From so many `sims` on, a search gains more by trying other lines than the priors'.
# A guided decision gets all its simulations at this doubt, if it has so many actions and the best
# has no more of the prior. It gets none if that is certain.
FULL_DOUBT, FULL_CHOICES, FULL_PRIOR, CERTAIN = 2.5, 6, 0.7, 0.999


class Root(Search):
    exploration: float = field(np.float64)
    thorough: int = field(np.int64)  # Whether to try every action, and spend the whole budget.
    sure: float = field(np.float64)  # Unguided, it plays an action with more of the prior at once.
    thrifty: int = field(np.int64)  # Whether a decision gets only the `sims` that it needs.
    far_sighted: int = field(np.int64)

    # For this decision.
    guided: int = field(np.int64)
    allowance: float = field(np.float64)  # Of simulations.
    breadth: int = field(np.int64)  # The first so many try one action each, by their priors.
    priors: Array = field(np.float32, MAX_ACTIONS)
    gains: Array = field(np.float64, MAX_ACTIONS)  # Each counts against its world's baseline.


@inline_kernel
def _fourth_root(x: float) -> float:
    return math.sqrt(math.sqrt(x))


@inline_kernel
def allow(m: Root, s: Header, out: Evaluation, prior: float) -> bool:
    """Set a decision's allowance, and say whether to search. `prior` is the highest."""
    m.allowance, m.breadth = m.sims, 0
    m.guided = m.thrifty and m.far_sighted and not m.thorough and m.sims < LONG and out.doubt > 0
    if m.guided:
        share = out.doubt / FULL_DOUBT * min(s.choices / FULL_CHOICES, 1.0)
        share *= _fourth_root(min(max(CERTAIN - prior, 0.0) / (CERTAIN - FULL_PRIOR), 1.0))
        m.allowance = int(m.sims * min(share, 1.0))
        m.breadth = min(max(int(m.allowance / _fourth_root(max(m.allowance, 1))), 2), s.choices)
        return m.allowance >= 2  # One simulation compares nothing.
    if m.thrifty and not m.thorough:  # Less where the move or the result is nearly sure.
        chance = out.wins[s.player]
        share = min(4 * (1 - prior), 1.0) * min(8 * chance * (1 - chance), 1.0)
        m.allowance *= max(share, LEAST_SHARE)
    return m.thorough != 0 or (m.sims > 0 and prior <= m.sure)


@inline_kernel
def next_action(m: Root, game: Calls, s: Header) -> int:
    """The action that the next simulation tries."""
    visits, best, top = array_at(np.float32, m.visits, game.actions), -1, -math.inf
    urge = m.exploration * math.sqrt(m.simulations + 1.0)
    for part in range(game.words):
        for member in each(s.legal[part]):
            action = 64 * part + member
            bound = (m.gains[action] + urge * m.priors[action]) / (1 + visits[action])
            if m.simulations < m.breadth:
                bound = m.priors[action] - visits[action]
            bound += 1000.0 * (m.thorough and visits[action] == 0)
            if best < 0 or bound > top:
                best, top = action, bound
    return best


@inline_kernel
def best_action(m: Root, game: Calls, s: Header) -> int:
    """The best mean gain, less a margin that grows as the prior and the visits shrink."""
    visits, best, top = array_at(np.float32, m.visits, game.actions), -1, -math.inf
    for part in range(game.words):
        for member in each(s.legal[part]):
            action = 64 * part + member
            margin = CAUTION / math.sqrt(math.sqrt(m.priors[action]) * (1 + visits[action]))
            merit = m.gains[action] / (1 + visits[action]) - margin
            if best < 0 or merit > top:
                best, top = action, merit
    return best
