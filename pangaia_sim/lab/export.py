"""`export_games`: any agents' games as arrays, for learning from play."""

from __future__ import annotations

import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.batch import Batch
from pangaia_sim.core.chance import checked_seed
from pangaia_sim.core.compiled.jit import entry
from pangaia_sim.core.compiled.memory import array_at, at, call
from pangaia_sim.core.contract import Header
from pangaia_sim.core.engine import Calls, apply, write_mask
from pangaia_sim.core.errors import InputError, whole
from pangaia_sim.core.files import PathLike, write_atomically
from pangaia_sim.core.game import Game
from pangaia_sim.core.misfits import warn_of_misfits
from pangaia_sim.core.observations import Observer, checked_version, observer_of
from pangaia_sim.core.paths import check_output, checked_path
from pangaia_sim.core.rows import Rows, number, place
from pangaia_sim.core.workers import checked_workers
from pangaia_sim.games import make_stored
from pangaia_sim.lab.play import arena
from pangaia_sim.lab.play.schema import plain_data
from pangaia_sim.lab.play.simulation import Lineup, game_for

FORMAT = 1
MAX_GAMES = 1_000_000
MAX_BYTES = 16 << 30
CHECKED_FROM = 1000  # Games; the trial then adds little to the run.
TRIAL_GAMES = 12


@dataclass(frozen=True, eq=False)
class Decisions:
    """One row for each decision, game after game, as the seat that made it saw it."""

    observations: NDArray[Any]  # Of float32, or in version 1 of bytes.
    masks: NDArray[np.int8]
    actions: NDArray[np.int64]
    visits: NDArray[np.float32]  # By action; all 0 where the agent does not search.
    win: NDArray[np.float64]  # This and the next are how the game ended for that seat.
    score: NDArray[np.int64]
    game_id: NDArray[np.int64]
    deal: NDArray[np.int64]
    seat: NDArray[np.int64]
    agent: NDArray[np.int16]  # An index into `about["agents"]`.
    about: dict[str, Any] = field(repr=False)  # The game, the seed, the setup and the agents.

    def __len__(self) -> int:
        return len(self.actions)

    @property
    def game(self) -> Game:
        """The game and setup that were played, by the rules of that time."""
        about = self.about
        return make_stored(about["game"], about["setups"][0]["setup"], about.get("source"))

    @classmethod
    def load(cls, path: PathLike) -> Decisions:
        """Read a file that `save` wrote, once its checksums are found to match."""
        path = checked_path(path)
        try:
            with zipfile.ZipFile(path) as archive:
                if damaged := archive.testzip():
                    raise ValueError(f"the checksum of {damaged} does not match")
            with np.load(path) as arrays:
                about = json.loads(arrays["about"].item())
                if about["format"] <= FORMAT:
                    names = (part.name for part in fields(cls) if part.name != "about")
                    return cls(**{name: arrays[name] for name in names}, about=about)
        except MemoryError:
            raise
        except Exception as error:  # zipfile, zlib and NumPy each have their own.
            raise InputError(f"cannot read {path} as exported games: {error}") from None
        raise InputError(f"{path} has format {about['format']}; upgrade pangaia-sim to read it")

    def save(self, path: PathLike) -> None:
        """Write a compressed `.npz` for `numpy.load`, in which `about` is a JSON text."""
        arrays = {part.name: getattr(self, part.name) for part in fields(self)}
        arrays["about"] = np.array(json.dumps(plain_data(self.about)))
        with write_atomically(check_output(path, (".npz",))) as draft, draft.open("wb") as file:
            np.savez_compressed(file, **arrays)


@entry
def replay(
    game: Calls, rows: Rows, actions: int, observe: int, size: int, observations: int, masks: int,
    seats: int,
) -> int:  # fmt: skip
    """Play every game to its end by one list of actions, and write what each mover saw."""
    move = 0
    for i in range(rows.n):
        position, table = place(game, rows, i)
        s = at(Header, position)
        while not s.over:
            call(observe, s, table, s.player, observations + move * size)
            write_mask(game, s, array_at(np.int8, masks + move * game.actions, game.actions))
            array_at(np.int64, seats, move + 1)[move] = s.player
            apply(game, position, table, number(actions, move))
            move += 1
    return move


def export_games(
    game: str | Game,
    agents: Any = "random",
    games: int = 100,
    seed: int | None = 0,
    workers: int | None = None,
    setup: Mapping[str, Any] | None = None,
    first: int = 0,
    progress: arena.Progress | None = None,
    version: int = 0,
) -> Decisions:
    """Play the games that `simulate` would, and return every decision in them.

    `first` is the `game_id` to start from, so that a long run can be taken in parts.
    `version` is that of the observations.
    """
    games, first = whole(games, "games", 1, MAX_GAMES), whole(first, "first", 0, 2**53)
    seed, workers = checked_seed(seed), checked_workers(workers)
    lineup = Lineup(game_for(game, agents, setup), agents)
    game, ids = lineup.game, np.arange(first, first + lineup.rounded(games))
    deals, seatings = lineup.schedule(seed, first, len(ids))
    warn_of_misfits(lineup.misfits)
    about = lineup.provenance(seed) | {"observation_version": checked_version(version)}
    observer = observer_of(game.rules, version)
    _check_size(lineup, observer, deals, seatings, workers)
    played = arena.play(
        game, lineup.agents, deals, seatings,
        workers=workers, record=True, visits=True, progress=progress,
    )  # fmt: skip
    assert played.moves is not None and played.visits is not None
    actions = np.concatenate(played.moves, dtype=np.int64)

    observations = observer.empty(len(actions))
    masks, seat = np.empty((len(actions), game.num_actions), np.int8), np.empty_like(actions)
    states = Batch.new(game, len(deals), deals)
    observe = observer.entry.address, observer.record.dtype.itemsize
    replay(game.engine.calls, states.rows, actions, *observe, observations, masks, seat)
    of = np.arange(len(ids)).repeat([len(moves) for moves in played.moves])
    about |= {"format": FORMAT, "agents": [agent.name for agent in lineup.agents]}
    return Decisions(
        observations, masks, actions, played.visits, played.wins[of, seat],
        states.scores()[of, seat], ids[of], deals[of], seat, seatings[of, seat], about,
    )  # fmt: skip


def _check_size(
    lineup: Lineup, observer: Observer, deals: NDArray[np.int64], seatings: NDArray[np.int16],
    workers: int,
) -> None:  # fmt: skip
    """Refuse a run that its first few games show to be too large."""
    if len(deals) < CHECKED_FROM:
        return
    game, few = lineup.game, slice(TRIAL_GAMES)
    trial = arena.play(game, lineup.agents, deals[few], seatings[few], workers=workers, record=True)
    decisions = sum(map(len, trial.moves or ())) / TRIAL_GAMES
    each = decisions * (observer.record.dtype.itemsize + 5 * game.num_actions)
    if each * len(deals) > MAX_BYTES:
        most = int(MAX_BYTES // each) // len(lineup.seatings) * len(lineup.seatings)
        raise InputError(
            f"these games would take about {each * len(deals) / 2**30:.0f} GiB, and the limit is "
            f"{MAX_BYTES >> 30}: export {most} at most, and go on with `first`"
        )
