"""The start of a campaign."""

from __future__ import annotations

from pangaia_sim.core.compiled.memory import copy_bytes
from pangaia_sim.core.hooks import NOBODY, When, pauses
from pangaia_sim.core.jit import kernel
from pangaia_sim.games.sprout.rules.cards import SUITS
from pangaia_sim.games.sprout.rules.challenges import begin_challenge
from pangaia_sim.games.sprout.rules.characters import ask_for_character, build_piles
from pangaia_sim.games.sprout.state import Phase, Position, Table


@kernel
def begin_campaign(s: Position, t: Table) -> None:
    for seat in range(s.players):
        copy_bytes(s.first_stats[seat], s.stats[seat], SUITS)
        build_piles(s, seat)
    s.phase = Phase.EVOLVE  # As before any challenge, in case the game pauses.
    if not pauses(s, t, When.SETUP, NOBODY, 0, 0, 0):
        begin_challenge(s, t)


@kernel
def deal(s: Position, t: Table) -> None:
    for seat in range(s.players):
        s.role[seat], s.main[seat], s.generation[seat] = t.role[seat], t.main[seat], 1
        copy_bytes(s.stats[seat], t.stats[seat], SUITS)
    if not ask_for_character(s, t, 0):
        begin_campaign(s, t)
