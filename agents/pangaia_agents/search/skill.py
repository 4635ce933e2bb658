"""How a `net` below full skill errs: it takes a move that looks nearly as good as the best.

Each action gets a weight, its prior over the highest, to the power of 1 / temperature. One whose
weight is under `CUT_OFF` is never played, so a move that looks plainly bad stays out of reach.
This is the strength adjustment of Wu and others (AAAI 2019), with priors in the place of visits.
"""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import each
from pangaia_sim.core.compiled.elementary import exp, log
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.contract import Header
from pangaia_sim.core.engine import Calls
from pangaia_sim.core.records import Array

CUT_OFF = 0.1
LEAST_RATIO = 1e-30


@kernel
def soften(
    game: Calls, s: Header, priors: Array, temperature: float, exploring: bool, chances: Array
) -> None:
    """Write the chance of each legal action. A learner is `exploring`, and cuts none off."""
    top = total = 0.0
    for part in range(game.words):
        for member in each(s.legal[part]):
            top = max(top, priors[64 * part + member])
    for part in range(game.words):
        for member in each(s.legal[part]):
            ratio = max(priors[64 * part + member] / top, LEAST_RATIO)
            weight = exp(log(ratio) / temperature)
            weight = weight if weight >= CUT_OFF else 0.0
            chances[64 * part + member] = max(weight, ratio) if exploring else weight
            total += chances[64 * part + member]
    for part in range(game.words):
        for member in each(s.legal[part]):
            chances[64 * part + member] /= total
