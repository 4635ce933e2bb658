"""Planet of the Gods for a learner: the board as the climber sees it, and each pawn's prospect."""

from __future__ import annotations

from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.compiled.memory import local
from pangaia_sim.core.features import Features, Inputs
from pangaia_sim.games.gods import RULES
from pangaia_sim.games.gods.features.candidates import note_candidates
from pangaia_sim.games.gods.features.inputs import Candidate, Seen
from pangaia_sim.games.gods.features.position import note_position
from pangaia_sim.games.gods.features.prospects import Survey, measure_claims, survey
from pangaia_sim.games.gods.rules.scoring import score
from pangaia_sim.games.gods.state import GROUP, Action, Position, Table

MARGIN = 4  # In claims.
BATTLES = [n for n, group in enumerate(GROUP) if group in (Action.CHALLENGE, Action.BATTLE)]


@kernel
def describe(s: Position, t: Table, out: Inputs) -> None:
    view = local(Survey)
    measure_claims(t, view)
    for seat in range(s.players):
        out.standing[seat] = score(s, t, seat) / view.claim / MARGIN
    if not s.over:
        survey(s, t, view)
        note_position(s, t, view, out)
        note_candidates(s, t, view, out)


FEATURES = Features(RULES, Seen, Candidate, describe, gambles=BATTLES, luck_pays_from=8)
