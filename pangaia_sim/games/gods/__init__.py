"""Planet of the Gods: claim a mountain layer by layer, wall rivals off, and fight for the top."""

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.hooks import Hooks
from pangaia_sim.games.gods.columns import BY_CARD, Columns, report
from pangaia_sim.games.gods.data.reading import read
from pangaia_sim.games.gods.data.writing import write
from pangaia_sim.games.gods.observation import Observation, observe
from pangaia_sim.games.gods.rules.dealing import deal
from pangaia_sim.games.gods.rules.scoring import outcome
from pangaia_sim.games.gods.rules.secrets import resample
from pangaia_sim.games.gods.rules.turns import at_rest, offer, resume, step
from pangaia_sim.games.gods.setup import GodsSetup
from pangaia_sim.games.gods.state import ACTION_NAMES, Action, Happening, Position, Table, pack
from pangaia_sim.games.gods.words.descriptions import aliases, brief, describe
from pangaia_sim.games.gods.words.guide import guide, result
from pangaia_sim.games.gods.words.narration import narrate
from pangaia_sim.games.gods.words.refusals import why_not
from pangaia_sim.games.gods.words.text import text

RULES = Rules(
    name="gods",
    title="Planet of the Gods",
    version=1,
    setup=GodsSetup,
    actions=ACTION_NAMES,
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
    cooperative=lambda setup: False,
    write=write,
    read=read,
    text=text,
    describe=describe,
    narrate=narrate,
    package=__name__,
    hooks=Hooks("pangaia_sim.house_rules.gods", at_rest, resume),
    aliases=aliases,
    why_not=why_not,
    guide=guide,
    result=result,
    brief=brief,
    details=(Action.END_TURN,),
    idle_draws=(Action.PICK_UP,),
    named_columns=BY_CARD,
)
