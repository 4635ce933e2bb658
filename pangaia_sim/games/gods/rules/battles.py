"""Battles for the top."""

from __future__ import annotations

from pangaia_sim.core.chance import below, key_of
from pangaia_sim.core.compiled.bits import bit
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import emit
from pangaia_sim.core.hooks import ask, changes, happen, use
from pangaia_sim.games.gods.hooks import Moment, Number
from pangaia_sim.games.gods.rules.board import DISTANCE, NOWHERE, TOP, when
from pangaia_sim.games.gods.rules.territory import stand_on_top
from pangaia_sim.games.gods.setup import SEATS
from pangaia_sim.games.gods.state import Happening, Position, Source, Table

MAX_TIES = 100  # A house rule can make every spin a tie. After so many the holder keeps the top.


@inline_kernel
def rivals_to_battle(s: Position, seat: int) -> int:
    """The holder may battle any rival, once a turn. Member 0 is the next seat."""
    return when((s.pawn[seat] == TOP) & (s.has_battled == 0), bit(s.players - 1) - 1)


@inline_kernel
def can_challenge(s: Position, t: Table, seat: int) -> bool:
    """Assumed: a pawn next to the top may start a battle with its holder."""
    return (t.challenge != 0) & (DISTANCE[TOP, s.pawn[seat]] == 1) & (s.spaces[TOP] < SEATS)


@inline_kernel
def spin(s: Position, t: Table, seat: int, rival: int) -> int:
    number = t.spinner[below(s.chance, Source.SPINS + seat, t.sectors)]
    emit(s, Happening.SPIN, seat, number, s.war_cry[seat], 0)
    return use(s, t, Number.SPIN, number + s.war_cry[seat], seat, rival, 0)


@inline_kernel
def fallback(s: Position, t: Table, seat: int) -> int:
    """Where a seat's pawn stops if it loses a battle: `retreat` spaces back the way it came."""
    space = s.pawn[seat]
    for _ in range(ask(s, t, Number.RETREAT, t.retreat, seat, 0, 0)):
        space = space if s.link[space] == NOWHERE else s.link[space]
    return space


@inline_kernel
def retreat(s: Position, t: Table, loser: int) -> None:
    stop = fallback(s, t, loser)
    use(s, t, Number.RETREAT, t.retreat, loser, 0, 0)
    emit(s, Happening.RETREAT, loser, s.pawn[loser], stop, 0)
    s.pawn[loser] = stop


@inline_kernel
def take_top(s: Position, holder: int, rival: int) -> None:
    """The top changes hands, with no cost and no gain."""
    s.spaces[TOP], s.link[TOP] = rival, s.pawn[rival]
    s.territory[holder] -= 1
    s.territory[rival] += 1
    stand_on_top(s, rival)


@kernel
def battle(s: Position, t: Table, holder: int, rival: int) -> None:
    """The holder spins first, and equal spins are spun again. The higher has the top."""
    holders, rivals = Source.SPINS + holder, Source.SPINS + rival
    if s.chance[holders] == s.chance[rivals]:  # As in an edited position: they would tie for ever.
        s.chance[rivals] = key_of(s.chance[rivals], rivals)
    lead = spins = 0
    while lead == 0:
        lead = spin(s, t, holder, rival)
        lead -= spin(s, t, rival, holder)
        spins += 1
        if changes(t, Number.SPIN) and spins == MAX_TIES and lead == 0:
            lead = 1
    winner, loser = (holder, rival) if lead > 0 else (rival, holder)
    for seat in (holder, rival):
        s.war_cry[seat] = 0
        s.battles[seat] += 1
    s.battles_won[winner] += 1
    emit(s, Happening.BATTLE, winner, loser, int(winner == rival), 0)
    retreat(s, t, loser)
    if winner == rival:
        take_top(s, holder, rival)
    happen(s, t, Moment.BATTLE, s.player, winner, loser, holder)
