"""A copy of `heuristic` that takes the house rules for the rulebook's, to play the real one."""

import numpy as np

import pangaia_sim as ps
from pangaia_agents.yardsticks import heuristic
from pangaia_sim.core.compiled.jit import entry
from pangaia_sim.core.compiled.memory import address_of, call, copy_bytes, local
from pangaia_sim.core.contract import Header
from pangaia_sim.core.engine import Calls
from pangaia_sim.core.records import Record, address, as_bytes, field
from pangaia_sim.core.seats import Player
from pangaia_sim.games.forests.state import Table

RULEBOOK = np.frombuffer(as_bytes(ps.make("forests").table), np.uint8).copy()
SIZE, BEFORE_HOUSE_RULES = Table.dtype.itemsize, Table.dtype.fields["extra_life"][1]


class Memory(Record):
    choose: int = field(np.int64)
    memory: int = field(np.int64)


@entry
def choose(m: Memory, game: Calls, s: Header, t: Table, stream: int, previous: int) -> int:
    seen = local(Table)
    copy_bytes(seen, RULEBOOK, SIZE)
    copy_bytes(seen, t, BEFORE_HOUSE_RULES)
    return call(m.choose, m.memory, game, s, address_of(seen), stream, previous)


class Blinkered(heuristic.HeuristicAgent):
    name = "blinkered"

    def prepare(self, game):
        inner = super().prepare(game)
        memory = Memory(choose=heuristic.choose.address, memory=address(inner.memory))
        return Player(game, choose, memory, keep=inner)


def wins_by_knowing(games, **setup):
    """The win rate of `heuristic` against its blinkered self."""
    agents = ["heuristic", Blinkered()]
    results = ps.simulate(ps.make("forests", **setup), agents, games, seed=1, workers=1)
    return results.loc[results["agent"] == "heuristic", "win"].mean()
