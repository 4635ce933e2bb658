"""The network as a search's evaluator."""

from __future__ import annotations

import numpy as np

from pangaia_agents.net.layers import Rating, Units, Weights, lead_of, rate, value_of
from pangaia_agents.net.weights import Network
from pangaia_sim.core.compiled.jit import entry, kernel
from pangaia_sim.core.compiled.memory import at, call, local
from pangaia_sim.core.contract import Header, Outcome
from pangaia_sim.core.engine import Calls
from pangaia_sim.core.evaluation import Evaluation
from pangaia_sim.core.features import features_of
from pangaia_sim.core.game import Game
from pangaia_sim.core.records import address, field

LEAST_DOUBT = 1e-6  # A network whose usual doubt is less has never learnt one.


class Evaluator(Rating):
    """One thread's network, and room for the position that it rates."""

    weights: int = field(np.int64)
    describe: int = field(np.int64)
    position_inputs: int = field(np.int64)
    party: int = field(np.int64)


def evaluator_of(network: Network, game: Game) -> Evaluator:
    """The caller keeps the network alive."""
    features = features_of(game.rules)
    return Evaluator(
        weights=address(network.weights), describe=features.entry.address,
        position_inputs=features.sizes[0], party=game.cooperative,
    )  # fmt: skip


@kernel
def assess(e: Evaluator, game: Calls, s: Header, table: int) -> None:
    """Rate a position; a finished one by its result."""
    call(e.describe, s, table, e)
    if not s.over:
        w = at(Weights, e.weights)
        rate(w, e.position_inputs, s.player, s.players, e.party, e, local(Units))
        return
    outcome = local(Outcome)
    call(game.outcome, s, table, outcome)
    for seat in range(s.players):
        e.wins[seat] = outcome.wins[seat]
        e.leads[seat] = lead_of(e.standing, seat, s.players, e.party)


@entry
def evaluate(e: Evaluator, game: Calls, s: Header, table: int, out: Evaluation) -> int:
    assess(e, game, s, table)
    for candidate in range(e.candidates):
        out.priors[e.action[candidate]] = e.priors[e.action[candidate]]
    for seat in range(s.players):
        out.wins[seat], out.values[seat] = e.wins[seat], value_of(e, seat)
        out.leads[seat] = e.leads[seat]
    usual = at(Weights, e.weights).usual_doubt[0]
    out.doubt = e.doubt / usual if usual > LEAST_DOUBT and not s.over else 0.0
    return 0
