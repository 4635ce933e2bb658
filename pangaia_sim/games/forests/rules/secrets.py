"""What a seat cannot see, and dealing it again."""

from __future__ import annotations

from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.compiled.memory import clear
from pangaia_sim.core.hooks import housed
from pangaia_sim.games.forests.names import BLESSING_ROOM, NONE, Source
from pangaia_sim.games.forests.rules.cards import draw_from, put_back
from pangaia_sim.games.forests.state import Position, Table


@kernel
def is_hidden(s: Position, holder: int, seat: int) -> bool:
    """Whether `holder` has a secret Ritual that `seat` does not know."""
    return holder != seat and s.secret[holder] != NONE and not s.known[holder] and not s.over


@kernel
def resample(s: Position, t: Table, seat: int) -> None:
    drafter = NONE
    for other in range(s.players if housed(t) else 0):
        if other != seat and s.second[other]:
            drafter = other
            s.unseen[s.second[other] - 1] += 1
    for other in range(s.players):
        if is_hidden(s, other, seat):
            s.unseen[s.secret[other]] += 1
    for other in range(s.players):
        if is_hidden(s, other, seat):
            s.secret[other] = draw_from(s, Source.RITUALS, s.unseen)
    if drafter != NONE:
        s.second[drafter] = 1 + draw_from(s, Source.RITUALS, s.unseen)
    if t.blessings:
        resample_blessings(s, seat)


@kernel
def resample_blessings(s: Position, seat: int) -> None:
    for other in range(s.players):
        if other != seat:
            put_back(s, s.hand[other])
            clear(s.seen[other])
    offered = put_back(s, s.offered) if s.player != seat else 0
    for kind in range(BLESSING_ROOM):
        s.blessing_deck[kind] -= s.seen[seat, kind]
    for other in range(s.players):
        for _ in range(s.hand_size[other] if other != seat else 0):
            s.hand[other, draw_from(s, Source.BLESSINGS, s.blessing_deck)] += 1
    for _ in range(offered):
        s.offered[draw_from(s, Source.BLESSINGS, s.blessing_deck)] += 1
    for kind in range(BLESSING_ROOM):
        s.blessing_deck[kind] += s.seen[seat, kind]
