"""Points and the winner."""

from __future__ import annotations

from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import Outcome
from pangaia_sim.games.gods.state import Position, Table


@inline_kernel
def score(s: Position, t: Table, seat: int) -> int:
    return (
        t.territory_points * s.territory[seat]
        + t.resource_points * s.resources[seat]
        + t.card_points * s.cards[seat]
        + t.population_points * s.population[seat]
        + t.extra_points[seat]
    )


@kernel
def outcome(s: Position, t: Table, out: Outcome) -> None:
    best = 0
    for seat in range(s.players):
        out.scores[seat] = score(s, t, seat)
        best = max(best, out.scores[seat])
    if s.over:
        winners = 0
        for seat in range(s.players):
            winners += out.scores[seat] == best
        for seat in range(s.players):
            out.wins[seat] = (out.scores[seat] == best) / winners
