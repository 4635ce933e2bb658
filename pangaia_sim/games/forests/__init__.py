"""Forests of Pangaia. docs/forests.md gives the phases, actions and rulings that it follows."""

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.hooks import Hooks
from pangaia_sim.games.forests import columns, names, observation, setup, state
from pangaia_sim.games.forests.data import reading, writing
from pangaia_sim.games.forests.rules import dealing, rounds, scoring, secrets, turns
from pangaia_sim.games.forests.words import (
    briefs,
    descriptions,
    guide,
    narration,
    refusals,
    result,
    text,
)

RULES = Rules(
    name="forests",
    title="Forests of Pangaia",
    version=2,
    setup=setup.ForestsSetup,
    actions=names.ACTIONS,
    events=names.Happening,
    position=state.Position,
    table=state.Table,
    observation=observation.Observation,
    columns=columns.Columns,
    deal=dealing.deal,
    offer=turns.offer,
    step=turns.step,
    observe=observation.observe,
    resample=secrets.resample,
    outcome=scoring.outcome,
    report=columns.report,
    pack=setup.pack,
    cooperative=lambda keys: keys.players == 1,
    write=writing.write,
    read=reading.read,
    text=text.text,
    describe=descriptions.describe,
    narrate=narration.narrate,
    announce=descriptions.announce,
    why_not=refusals.why_not,
    guide=guide.guide,
    result=result.result,
    brief=briefs.brief,
    details=briefs.DETAILS,
    package=__name__,
    hooks=Hooks("pangaia_sim.house_rules.forests", rounds.at_rest, rounds.resume),
)
