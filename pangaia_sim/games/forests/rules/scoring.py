"""Scoring: the parts of a score, and the winner."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, each
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import Outcome
from pangaia_sim.games.forests.names import HERO, Ending
from pangaia_sim.games.forests.rules.achievements import award, leaders
from pangaia_sim.games.forests.rules.board import empty_slots
from pangaia_sim.games.forests.rules.patterns import best_score
from pangaia_sim.games.forests.state import Position, Table


@inline_kernel
def slot_points(s: Position, t: Table, seat: int) -> int:
    """The Life that a seat's empty slots show."""
    return t.slot_life[empty_slots(s, seat)]


@kernel
def outcome(s: Position, t: Table, out: Outcome) -> None:
    """Life, empty slots, extra points, Achievements, and at last the tie-breaking secret Ritual."""
    for seat in range(s.players):
        out.scores[seat] = s.life[seat] + slot_points(s, t, seat) + t.extra_points[seat]
    for achievement in each(s.achievements):
        seats = leaders(s, t, achievement)
        for seat in range(s.players):
            out.scores[seat] += award(seats, seat)
    if not s.over:
        return
    winners = best = 0
    for seat in range(s.players):
        secret = best_score(s, t, seat, s.secret[seat])
        out.scores[seat] += secret
        rank = 64 * out.scores[seat] + secret  # No Ritual scores 64.
        if rank >= best:
            winners, best = bit(seat) | (winners if rank == best else 0), rank
    if t.solo:
        out.wins[HERO] = s.ending == Ending.HEALED
    else:
        for seat in each(winners):
            out.wins[seat] = 1 / count(winners)
