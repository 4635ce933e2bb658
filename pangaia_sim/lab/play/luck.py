"""Taking the luck out of results: what each game's deal and draws added to each seat's chance."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core import luck
from pangaia_sim.core.agents import Agent, CompiledAgent, agent
from pangaia_sim.core.chance import MAX_SEED, word
from pangaia_sim.core.compiled.jit import entry, kernel
from pangaia_sim.core.compiled.memory import array_at, at, call, clear, copy_bytes, local
from pangaia_sim.core.contract import MAX_SEATS, Header
from pangaia_sim.core.engine import Calls, Stream, apply, is_legal, start
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.evaluation import Evaluation
from pangaia_sim.core.features import features_of
from pangaia_sim.core.game import Game
from pangaia_sim.core.records import Array, address, field
from pangaia_sim.core.seats import stream_of

if TYPE_CHECKING:
    import pandas as pd

JUDGE = "net"
DRAWS = 32
FOR_REDRAWS = 2 * MAX_SEATS  # In the place of a seat, for a stream of the deal.
LEAST_GAMES = 200  # Fewer are played sooner than the network is compiled.


class Replay(luck.Dice):
    packed: int = field(np.int64)  # The table, as the setup leaves it.
    players: int = field(np.int64)
    position: int = field(np.int64)  # Room, as is the next.
    table: int = field(np.int64)


@kernel
def _deal(r: Replay, game: Calls, deal: int, stream: Array, total: luck.Luck) -> None:
    """Deal the real game last, and add what it is worth above the mean of other deals."""
    seen = local(Evaluation)
    for draw in range(r.draws + 1):
        is_real = draw == r.draws
        copy_bytes(r.table, r.packed, game.table_size)
        start(game, r.position, r.table, r.players, deal if is_real else word(stream, 0) & MAX_SEED)
        call(r.evaluate, r.evaluator, game, r.position, r.table, seen)
        for seat in range(r.players):
            total.wins[seat] += seen.wins[seat] * (1.0 if is_real else -1 / r.draws)


@entry
def replay(r: Replay, game: Calls, deal: int, moves: int, n: int, total: luck.Luck) -> int:
    """Add up one game's luck. Say whether the moves are those of a whole game."""
    s, stream = at(Header, r.position), local(Stream).key
    stream[0] = stream_of(deal, FOR_REDRAWS)
    clear(total)
    _deal(r, game, deal, stream, total)
    for action in array_at(np.int64, moves, n):
        if not (0 <= action < game.actions and is_legal(s, action)):
            return 0
        copy_bytes(r.before, r.position, game.position_size)
        apply(game, r.position, r.table, action)
        luck.add_luck(r, game, r.position, r.table, action, stream, total)
    return s.over


def pays(game: Game, agents: Sequence[Agent], games: int) -> bool:
    """Whether a run would reach a given interval sooner with its luck taken out."""
    compiled = [one.options(game) for one in agents if isinstance(one, CompiledAgent)]
    sims = max((options.get("sims") or 0 for options in compiled), default=0)
    return games >= LEAST_GAMES and sims > 0 and sims >= features_of(game.rules).luck_pays_from


def luck_of_games(
    game: Game, deals: Sequence[int], moves: Sequence[Any], workers: int
) -> NDArray[np.float64]:
    """Return the luck by game and seat."""
    judge: Any = agent(JUDGE)
    found, calls, going = np.empty((len(deals), game.players)), game.engine.calls, [True]
    _ = replay.raw, judge.evaluator(game)[0].address  # Compile here, where Ctrl-C is heard.

    def work(first: int) -> None:
        evaluate, evaluator, _network = judge.evaluator(game)
        position, before, other = (game.rules.position() for _ in range(3))
        table, total = game.rules.table(), luck.Luck()
        r = Replay(
            evaluate=evaluate.address, evaluator=address(evaluator), draws=DRAWS,
            before=address(before), other=address(other), packed=address(game.table),
            players=game.players, position=address(position), table=address(table),
        )  # fmt: skip
        for index in range(first, len(deals), workers):
            actions = np.asarray(moves[index], np.int64)
            if going and not replay(r, calls, deals[index], actions, len(actions), total):
                raise InputError(f"the moves of deal {deals[index]} are not those of a whole game")
            found[index] = total.wins[: game.players]

    with ThreadPoolExecutor(workers) as pool:
        try:
            list(pool.map(work, range(workers)))
        finally:
            going.clear()
    return found


def with_luck(results: pd.DataFrame, workers: int | None = None) -> pd.DataFrame:
    """Return results that hold their moves with a column `luck`, which `win_rates` takes out."""
    from pangaia_sim.core.workers import checked_workers
    from pangaia_sim.lab.replay.from_results import cast_of
    from pangaia_sim.lab.stats.rows import columns_of

    columns_of(results, ["setup_id", "deal", "seat"])
    if "moves" not in results or results["moves"].isna().any():
        raise InputError("luck is found from the moves, so the results must be made with record")
    column, workers = np.empty(len(results)), checked_workers(workers)
    for places in results.groupby("setup_id").indices.values():
        rows = results.iloc[places]
        game = cast_of(rows, with_agents=False)[0]
        games = rows.groupby(["deal", "moves"], sort=False)
        deals, texts = zip(*games.size().index, strict=True)
        try:
            moves = [np.array(text.split(), np.int64) for text in texts]
            seats = np.arange(game.players)[rows["seat"]]
        except (ValueError, OverflowError, IndexError):
            raise InputError("the results' moves or seats are damaged") from None
        column[places] = luck_of_games(game, deals, moves, workers)[games.ngroup(), seats]
    return results.assign(luck=column)
