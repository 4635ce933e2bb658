"""Sprout in Wasteland for a learner: the piles against the challenge, and the heirs' prospects."""

from __future__ import annotations

from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.compiled.memory import local
from pangaia_sim.core.features import Features, Inputs
from pangaia_sim.games.sprout import RULES
from pangaia_sim.games.sprout.features.candidates import note_candidates
from pangaia_sim.games.sprout.features.forces import Forces, is_fighting, muster
from pangaia_sim.games.sprout.features.inputs import Candidate, Seen
from pangaia_sim.games.sprout.features.position import note_position
from pangaia_sim.games.sprout.state import Position, Table

MARGIN = 6  # In challenges.


@kernel
def describe(s: Position, t: Table, out: Inputs) -> None:
    # A good party wins nearly every challenge, so its standing counts those that it has lost.
    open_yet = 0 if s.over else t.challenges - s.round + is_fighting(s)
    for seat in range(s.players):
        out.standing[seat] = (s.won + open_yet - t.challenges) / MARGIN
    if not s.over:
        view = local(Forces)
        muster(s, t, view)
        note_position(s, t, view, out)
        note_candidates(s, t, view, out)


FEATURES = Features(RULES, Seen, Candidate, describe, luck_pays_from=32)
