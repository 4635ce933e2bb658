"""Sprout in Wasteland: a co-operative campaign of card challenges, for 1 to 6 lines of plants."""

from pangaia_sim.core.contract import Rules
from pangaia_sim.games.sprout import campaign, narration, observation, positions, results, text
from pangaia_sim.games.sprout.setup import SproutSetup, pack
from pangaia_sim.games.sprout.state import ACTIONS, Happening, Position, Table

RULES = Rules(
    name="sprout",
    title="Sprout in Wasteland",
    version=1,
    setup=SproutSetup,
    actions=ACTIONS,
    events=Happening,
    position=Position,
    table=Table,
    observation=observation.Observation,
    columns=results.Columns,
    deal=campaign.deal,
    offer=campaign.offer,
    step=campaign.step,
    observe=observation.observe,
    resample=campaign.resample,
    outcome=results.outcome,
    report=results.report,
    pack=pack,
    cooperative=lambda setup: True,
    write=positions.write,
    read=positions.read,
    text=text.text,
    describe=narration.describe,
    narrate=narration.narrate,
    package=__name__,
)
