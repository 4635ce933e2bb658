"""`simulate`: a line-up of agents that take turns at the seats, and its results."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pangaia_sim.core import warming
from pangaia_sim.core.agents import Agent, agent
from pangaia_sim.core.batch import deals_of
from pangaia_sim.core.chance import checked_seed
from pangaia_sim.core.errors import InputError, lookup, shown, tidy, whole
from pangaia_sim.core.game import Game
from pangaia_sim.core.labels import VERSUS
from pangaia_sim.core.misfits import misfits_in, warn_of_misfits
from pangaia_sim.core.wording import counted
from pangaia_sim.core.workers import checked_workers
from pangaia_sim.games import make
from pangaia_sim.lab.nets import NET
from pangaia_sim.lab.play import arena
from pangaia_sim.lab.play.luck import pays, with_luck
from pangaia_sim.lab.play.moves import as_column, games_with_moves
from pangaia_sim.lab.play.referee import COUNTS
from pangaia_sim.lab.play.schema import provenance
from pangaia_sim.lab.seating import BALANCED, SCHEMES, Seatings

MAX_GAMES = 20_000_000  # In one DataFrame.


def listed(agents: Any) -> list[Any]:
    """Return one agent, or several, as a list."""
    return list(agents) if isinstance(agents, list | tuple) else [agents]


def distinct_agents(specs: Sequence[Any]) -> tuple[list[Agent], list[int]]:
    """Return the different agents, each with its own name, and which of them each spec is."""
    agents: dict[Any, Agent] = {}
    order = []
    for spec in specs:
        made = agent(spec)
        key = (made.name, made.spec) if isinstance(spec, str) else id(spec)
        if made.name != made.name.encode(errors="replace").decode():
            raise InputError(f"agent {shown(made.name)} has bytes that are not UTF-8 text")
        while key not in agents and any(other.name == made.name for other in agents.values()):
            made = copy.copy(made)
            made.name = f"{made.name} #{len(agents) + 1}"
        agents.setdefault(key, made)
        order.append(list(agents).index(key))
    return list(agents.values()), order


class Lineup:
    """Agents for the seats of a game, and their seatings by one of `seating.SCHEMES`.

    Game number `g` of a run plays deal `g // len(seatings)`.
    """

    def __init__(self, game: Game, specs: Any, seating: str = BALANCED) -> None:
        specs = listed(specs)
        if len(specs) not in (1, game.players):
            raise InputError(
                f"{len(specs)} agents for {counted(game.players, 'player')}: "
                "give one for each seat, or a single one for all"
            )
        self.game, self.seating = game, lookup(seating, SCHEMES, "seating scheme")
        self.agents, order = distinct_agents(specs)
        self.named = game.rules.named_columns.of([game.setup])
        self.options = {one.name: one.options(game) for one in self.agents}
        self.specs = {one.name: one.spec for one in self.agents}
        self.misfits = misfits_in([game], self.agents)
        warming.expect(game, self.specs.values())
        names = [one.name for one in self.agents]
        self.label = VERSUS.join(names[index] for index in order)
        self.seatings = Seatings(order * (game.players // len(order)), names, self.seating)
        self.games_with_moves = games_with_moves(self.agents, self.options, len(self.seatings))

    def rounded(self, games: int) -> int:
        """Round a number of games up to whole deals."""
        return -(-games // len(self.seatings)) * len(self.seatings)

    def schedule(
        self, seed: int, first: int, games: int
    ) -> tuple[NDArray[np.int64], NDArray[np.int16]]:
        """The deal and the seating of each of `games` games of a run, from number `first`."""
        deals = deals_of(seed, first, games, len(self.seatings))
        return deals, self.seatings.of_games(seed, first, games)

    def play(self, seed: int, first: int, games: int, **how: Any) -> pd.DataFrame:
        """Play `games` games of a run from number `first`. Keywords go to `arena.play`."""
        origin = self.provenance(seed)
        how |= {"record_first": self.games_with_moves - first}
        played = arena.play(self.game, self.agents, *self.schedule(seed, first, games), **how)
        return self.results_of(played, origin, first)

    def provenance(self, seed: int) -> dict[str, Any]:
        return provenance(self.game, seed, self.options, self.specs, self.seating, self.misfits)

    def results_of(self, played: arena.Played, origin: Any, first: int = 0) -> pd.DataFrame:
        results = tabulate(self.game, self.agents, played, self.label, first, self.named)
        results.attrs["pangaia"] = origin
        return results


@contextlib.contextmanager
def keeping_finished(
    results_of: Callable[[arena.Played], pd.DataFrame],
) -> Iterator[Callable[[arena.Played], None]]:
    """Yield the arena's `keep`. Whatever stops the run then carries its finished `results`."""
    kept: list[arena.Played] = []
    try:
        yield kept.append
    except BaseException as error:
        if kept and len(kept[0].deals):
            vars(error)["results"] = results = results_of(kept[0])
            error.add_note(f"{summary_of_stop(results)} They are this error's `results`.")
        raise


def summary_of_stop(results: pd.DataFrame) -> str:
    games, deals = results["game_id"].nunique(), results["deal"].nunique()
    return f"Finished: {games:,} games of {deals:,} deals."


def tabulate(
    game: Game,
    agents: Sequence[Agent],
    played: arena.Played,
    lineup: str,
    first: int = 0,
    named: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Return one row for each seat of each game. The run's first `game_id` is `first`.

    `named` lists the named columns of a run with several setups. Those of the others are 0.
    """
    games, players = played.wins.shape
    rows = games * players
    own = game.rules.columns.fields
    counts = dict(zip((*COUNTS, *own), played.counts.reshape(-1, rows), strict=True))
    naming = game.rules.named_columns
    by_name = dict(zip(naming.names(game.setup), [counts[f] for f in naming.fields], strict=False))
    counts = {name: values for name, values in counts.items() if name not in naming.fields}
    for name in naming.of([game.setup]) if named is None else named:
        counts[name] = by_name.get(name, np.zeros(rows, np.int32))
    columns: dict[str, Any] = {
        "game_id": (first + played.numbers).repeat(players),
        "setup_id": np.zeros(rows, np.int32),
        "lineup": pd.Categorical.from_codes(np.zeros(rows, np.int8), [lineup]),
        "deal": played.deals.repeat(players),
        "seat": np.tile(np.arange(players, dtype=np.int32), games),
        "agent": pd.Categorical.from_codes(played.seatings.ravel(), [a.name for a in agents]),
        "players": np.full(rows, players, np.int32),
        "score": counts.pop("score"),
        "win": played.wins.ravel(),
        "truncated": counts.pop("truncated").astype(bool),
    }
    for name, values in counts.items():
        labels = own[name].labels if name in own else ()
        columns[name] = pd.Categorical.from_codes(values, labels) if labels else values
    columns["moves"] = as_column(played.moves or [], games, players)
    return pd.DataFrame(columns, copy=False)


def game_for(game: str | Game, agents: Any, setup: Mapping[str, Any] | None) -> Game:
    """Make the game. Unless the setup says otherwise, it has a seat for each of several agents."""
    if isinstance(game, Game):
        if setup:
            raise InputError("give either a Game or a game's name with a setup, not both")
        return game
    if not isinstance(setup, Mapping | None):
        raise InputError(f"setup must be a dict of setup keys, not {shown(setup)}")
    keys = {str(key): value for key, value in (setup or {}).items()}
    if len(listed(agents)) > 1 and "players" not in map(tidy, keys):
        keys["players"] = len(agents)
    return make(game, **keys)


def simulate(
    game: str | Game,
    agents: Any = "random",
    games: int = 100,
    seed: int | None = 0,
    workers: int | None = None,
    setup: Mapping[str, Any] | None = None,
    record: bool = False,
    progress: arena.Progress | None = None,
    luck: bool | None = False,
) -> pd.DataFrame:
    """Play games and return one row for each seat of each.

    Different agents change seats on shared deals, and `games` is rounded up to whole deals. The
    results depend on `seed`, not on `workers` or the order of `agents`. The first 1,000 games keep
    their moves, as do all of `net` or a Python agent, and with `record` all games do.
    The setup and the agents' options are in `attrs["pangaia"]`. An error or a Ctrl-C that stops the
    run has the finished deals as its `results`. `luck` adds the column that `with_luck` gives; with
    None, only where that pays.
    """
    games, workers = whole(games, "games", 1, MAX_GAMES), checked_workers(workers)
    seed = checked_seed(seed)
    if record not in (True, False):
        raise InputError(f"record must be True or False, not {shown(record)}")
    if luck not in (True, False, None):
        raise InputError(f"luck must be True, False or None, not {shown(luck)}")
    lineup = Lineup(game_for(game, agents, setup), agents)
    warn_of_misfits(lineup.misfits)
    if luck is None:
        luck = pays(lineup.game, lineup.agents, games)
    if luck:
        agent(NET).options(lineup.game)
    with keeping_finished(lambda part: lineup.results_of(part, lineup.provenance(seed))) as keep:
        how = {"workers": workers, "record": record or luck, "progress": progress, "keep": keep}
        results = lineup.play(seed, 0, lineup.rounded(games), **how)
        if not luck:
            return results
        unasked = (results["game_id"] >= lineup.games_with_moves) & (not record)
        return with_luck(results, workers).assign(moves=results["moves"].mask(unasked, ""))
