"""Forests for a learner: each Tree, Seed, slot and card by what it offers, not by its place."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import count
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.compiled.memory import clear, local
from pangaia_sim.core.contract import Outcome
from pangaia_sim.core.features import Features, Inputs
from pangaia_sim.games.forests import RULES
from pangaia_sim.games.forests.features.candidates import note_candidates
from pangaia_sim.games.forests.features.inputs import Candidate, Seen
from pangaia_sim.games.forests.features.outlook import Outlook, look_ahead
from pangaia_sim.games.forests.features.position import note_position
from pangaia_sim.games.forests.names import EVIL, HERO
from pangaia_sim.games.forests.rules.scoring import outcome
from pangaia_sim.games.forests.state import Position, Table

MARGIN = 5  # In Life.
SOLO_MARGIN = 3  # In bound Treetops. Life is only a means there.


@kernel
def describe(s: Position, t: Table, out: Inputs) -> None:
    visible, view, best = local(Outcome), local(Outlook), 0
    clear(visible)
    outcome(s, t, visible)
    for seat in range(s.players):
        out.standing[seat] = visible.scores[seat] / MARGIN
        best = max(best, 0 if seat == s.player else visible.scores[seat])
    if t.solo:
        out.standing[HERO] = count(s.treetops[EVIL]) / SOLO_MARGIN
    if not s.over:
        view.lead = visible.scores[s.player] - best
        look_ahead(s, t, view)
        note_position(s, t, view, out)
        note_candidates(s, t, view, out)


FEATURES = Features(
    RULES, Seen, Candidate, describe, gambles=range(len(RULES.actions)), can_stall=True,
    far_sighted=True,
)  # fmt: skip
