"""Sprout in Wasteland: a co-operative campaign of card challenges, for 1 to 6 lines of plants."""

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.hooks import Hooks
from pangaia_sim.games.sprout.columns import Columns, report
from pangaia_sim.games.sprout.data.reading import read
from pangaia_sim.games.sprout.data.writing import write
from pangaia_sim.games.sprout.observation import Observation, observe
from pangaia_sim.games.sprout.rules.dealing import deal
from pangaia_sim.games.sprout.rules.scoring import outcome
from pangaia_sim.games.sprout.rules.secrets import resample
from pangaia_sim.games.sprout.rules.turns import at_rest, offer, resume, step
from pangaia_sim.games.sprout.setup import SproutSetup, pack
from pangaia_sim.games.sprout.state import ACTIONS, Happening, Position, Table
from pangaia_sim.games.sprout.words.descriptions import ALIASES, brief, describe
from pangaia_sim.games.sprout.words.guide import guide, result
from pangaia_sim.games.sprout.words.narration import narrate
from pangaia_sim.games.sprout.words.refusals import why_not
from pangaia_sim.games.sprout.words.text import text

RULES = Rules(
    name="sprout",
    title="Sprout in Wasteland",
    version=1,
    setup=SproutSetup,
    actions=ACTIONS,
    events=Happening,
    position=Position,
    table=Table,
    observation=Observation,
    columns=Columns,
    deal=deal,
    offer=offer,
    step=step,
    observe=observe,
    resample=resample,
    outcome=outcome,
    report=report,
    pack=pack,
    cooperative=lambda setup: True,
    write=write,
    read=read,
    text=text,
    describe=describe,
    narrate=narrate,
    package=__name__,
    hooks=Hooks("pangaia_sim.house_rules.sprout", at_rest, resume),
    aliases=lambda setup: ALIASES,
    why_not=why_not,
    guide=guide,
    result=result,
    brief=brief,
)
