"""The record of one game of some results."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from importlib import metadata
from typing import TYPE_CHECKING, Any

import numpy as np

from pangaia_sim.core.agents import GROUP, Agent, CompiledAgent, agent, build
from pangaia_sim.core.errors import InputError, lookup, shown, whole
from pangaia_sim.core.game import Game
from pangaia_sim.lab import nets
from pangaia_sim.lab.play import arena
from pangaia_sim.lab.replay.record import GameRecord, RecordError, stored_game

if TYPE_CHECKING:
    import pandas as pd

NEEDED = ("game_id", "deal", "seat", "agent", "score")


def record_from_results(
    results: pd.DataFrame, game_id: int, agents: Sequence[Any] = ()
) -> GameRecord:
    """Return one game of a run, from its stored moves or else by playing its agents again.

    Either way it must reach the recorded scores. `agents` supplies those that are not built in,
    under the names that they have in the results.
    """
    rows = _rows(results, game_id)
    game, ran = _setup(results, int(rows["setup_id"].iloc[0]) if "setup_id" in rows else 0)
    if rows["seat"].tolist() != list(range(game.players)):
        raise RecordError(
            f"game {game_id} needs one row for each of its {game.players} seats, "
            f"but the results have rows for the seats {shown(rows['seat'].tolist())}"
        )
    deal = whole(rows["deal"].iloc[0], f"the deal of game {game_id}", 0, 2**63 - 1, RecordError)
    names = [str(name) for name in rows["agent"]]
    stored = rows["moves"].iloc[0] if "moves" in rows else None
    given = {lookup(one.name, names, "agent in this game:"): one for one in map(agent, agents)}
    if isinstance(stored, str):
        moves = [int(m) if m.isdecimal() and len(m) < 9 else m for m in stored.split()]
        advice = "the results are damaged"
    else:
        run = rows["training_run"].iloc[0] if "training_run" in rows else 0
        moves = _played_again(game, deal, _seated(names, ran, run, given))
        advice = (
            "an agent has changed since, or does not repeat itself, as with a budget in time. "
            "Results made with --record keep their moves"
        )
    try:
        record = GameRecord(game, deal, moves, names)
    except RecordError as error:
        raise RecordError(f"game {game_id}: {error}; {advice}") from None
    _compare(record, rows, f"game {game_id}", advice)
    return record


def cast_of(rows: pd.DataFrame, with_agents: bool = True) -> tuple[Game, dict[str, Agent]]:
    """Return the game, and its agents by name, of some rows of one setup and one training run."""
    game, ran = _setup(rows, int(rows["setup_id"].iloc[0]))
    names = [str(name) for name in rows["agent"].unique() if with_agents]
    run = rows["training_run"].iloc[0] if "training_run" in rows else 0
    return game, dict(zip(names, _seated(names, ran, run, {}), strict=True))


def _rows(results: pd.DataFrame, game_id: int) -> Any:
    if missing := [name for name in NEEDED if name not in results]:
        raise RecordError(f"the results have no column {missing[0]!r}, which a replay needs")
    rows = results[results["game_id"] == whole(game_id, "game_id", 0, 2**63 - 1)]
    if rows.empty:
        ids = results["game_id"]
        known = f"their ids run from {ids.min()} to {ids.max()}" if len(ids) else "they are empty"
        raise InputError(f"the results have no game {game_id}; {known}")
    return rows.sort_values("seat")


def _setup(results: pd.DataFrame, setup_id: int) -> tuple[Game, Mapping[str, Any]]:
    """The game of a setup, and what the results keep about the run of it."""
    try:
        origin = results.attrs["pangaia"]
        ran = origin["setups"][whole(setup_id, "setup_id", 0, len(origin["setups"]) - 1)]
        return stored_game(origin["game"], origin["rules"], ran["setup"]), ran
    except (KeyError, TypeError):
        raise RecordError(
            "the results have lost their game and setup, which travel in attrs['pangaia']; "
            "ps.save_results keeps them in a file, and to_csv does not"
        ) from None


def _seated(
    names: list[str], ran: Mapping[str, Any], run: Any, given: dict[str, Agent]
) -> list[Agent]:
    adapted = nets.adapted_options(ran, run) if run else {}
    for name in names:
        if name not in given:
            spec = (ran.get("specs") or {}).get(name) or name.partition(" #")[0]
            options = adapted.get(name) or (ran.get("agents") or {}).get(name)
            if options and (name in adapted or nets.is_kept(options)):
                given[name] = nets.kept_net(name, options)
            else:
                given[name] = built_in(spec, options)
    return [given[name] for name in names]


def built_in(spec: str, options: Mapping[str, Any] | None = None) -> Agent:
    """Make an agent that a file names. A file may not have other code imported or loaded."""
    name = str(spec).partition(":")[0].strip().casefold()
    for point in metadata.entry_points(group=GROUP, name=name):
        kind = point.load()
        if isinstance(kind, type) and issubclass(kind, CompiledAgent):
            if options is None:
                return agent(spec)
            try:
                return agent(build(kind, options, name))
            except InputError as error:
                raise RecordError(f"agent {shown(spec)} has other options now: {error}") from None
    raise RecordError(
        f"the agent {shown(spec)} is not built in, and a file cannot have code run: "
        "give it yourself, with --agent"
    )


def _played_again(game: Game, deal: int, seated: list[Agent]) -> list[Any]:
    agents = list(dict.fromkeys(seated))
    seating = np.array([[agents.index(one) for one in seated]])
    played = arena.play(game, agents, np.array([deal]), seating, record=True)
    return np.concatenate(played.moves or []).tolist()


def _compare(record: GameRecord, rows: Any, subject: str, advice: str) -> None:
    last = record.state
    if not last.over:
        raise RecordError(f"the moves of {subject} stop before its end; {advice}")
    reached = {
        "score": last.scores().tolist(),
        "rounds": [last.round] * len(rows),
        "decisions": [len(record.moves)] * len(rows),
    }
    for column, values in reached.items():
        if column in rows and rows[column].tolist() != values:
            raise RecordError(
                f"{subject} was recorded with {column} {rows[column].tolist()}, "
                f"but its replay gives {values}; {advice}"
            )
