"""`Batch`: many states of one game, stepped and observed in one compiled call."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core import rows
from pangaia_sim.core.chance import MAX_SEED, checked_seed
from pangaia_sim.core.contract import Outcome
from pangaia_sim.core.errors import ActionError, InputError, shown, whole
from pangaia_sim.core.game import Game
from pangaia_sim.core.observations import observer_of
from pangaia_sim.core.records import address, as_bytes
from pangaia_sim.core.state import BLANK, State, read_only

F = TypeVar("F", bound=Callable[..., Any])
MAX_ROWS = 10_000_000


def deals_of(seed: int, first: int, games: int, per_deal: int = 1) -> NDArray[np.int64]:
    """The deals of a run's games from number `first`, where `per_deal` in a row share one."""
    deals = np.empty(games, np.int64)
    rows.fill_deals(seed, first, games, per_deal, deals)
    return deals


def by_row(
    values: Any, n: int, name: str, high: int | None = None, error: type[InputError] = InputError
) -> NDArray[np.int64]:
    """Return a new array of `n` whole numbers, which lie from 0 to `high` if that is given."""
    try:
        given = np.asarray(values)
    except (TypeError, ValueError):
        raise error(f"{name} must be an array of whole numbers, not {shown(values)}") from None
    if given.shape != (n,):
        raise error(f"{name} must have the shape ({n},), one for each game, not {given.shape}")
    if n and given.dtype.kind not in "iu":
        raise error(f"{name} must be whole numbers, not {given.dtype} like {shown(given.item(0))}")
    if n and high is not None:
        for extreme in (given.min(), given.max()):
            whole(int(extreme), f"each of {name}", 0, high, error)
    return given.astype(np.int64)


def seeds_by_row(seed: Any, n: int) -> NDArray[np.int64]:
    """Return the seeds that were given, one a row, or else the `n` deals of a run with one seed."""
    if np.ndim(seed):
        return by_row(seed, n, "seeds", MAX_SEED)
    return deals_of(checked_seed(seed), 0, n)


def _with_room_for(game: Game, other: Game) -> Game:
    """The game of a batch that gains a state of `other`. It can hold those of its former rules."""
    return other if other is not game and other.former == game else game


def _game_of(game: Game, table: NDArray[np.uint8]) -> Game:
    """The game of one row: the batch's, unless the row plays by its former rules."""
    if game.former is game:
        return game
    now, before = (np.frombuffer(as_bytes(it.table), np.uint8) for it in (game, game.former))
    return game.former if (table != now)[now != before].any() else game


def _stacked(records: list[Any]) -> NDArray[np.uint8]:
    memory = bytearray().join(map(as_bytes, records))
    return np.frombuffer(memory, np.uint8).reshape(len(records), -1)


def _exclusive(method: F) -> F:
    """For a method whose kernel reads or writes the rows, without the GIL: one thread at a time."""

    @functools.wraps(method)
    def locked(batch: Batch, *arguments: Any, **keywords: Any) -> Any:
        with batch._lock:
            if not batch._dealt:
                batch._check_dealt()
            return method(batch, *arguments, **keywords)

    return cast(F, locked)


class Batch:
    """Copies of states of one game and setup. It works like a `State`, with one row for each.

    An index gives a `State`, and a slice, mask or array of indices a `Batch`: always a copy.
    Threads may share one, and then take turns.
    """

    game: Game = read_only("_game")
    # The bytes of one record in each row.
    positions: NDArray[np.uint8] = read_only("_positions")
    tables: NDArray[np.uint8] = read_only("_tables")

    def __init__(self, states: Iterable[State]) -> None:
        listed = list(states) if isinstance(states, Iterable) else []
        if not listed or not isinstance(listed[0], State):
            raise InputError(f"a Batch is made from a list of states, not from {shown(states)}")
        game = functools.reduce(_with_room_for, (s.game for s in listed if isinstance(s, State)))
        for state in listed:
            game.check_own(state)
        positions, tables = [s.position for s in listed], [s.table for s in listed]
        self._hold(game, _stacked(positions), _stacked(tables))

    def _hold(self, game: Game, positions: NDArray[Any], tables: NDArray[Any]) -> Self:
        self._game, self._positions, self._tables = game, positions, tables
        self._lock, self._dealt = threading.RLock(), False
        self._size = len(positions)
        self._headers = positions.view(game.rules.position.dtype)[:, 0]
        self.rows = rows.Rows(
            positions=address(positions), tables=address(tables), n=len(positions)
        )
        return self

    def _check_dealt(self) -> None:
        """Refuse rows from `blank`, on which kernels would read out of bounds."""
        if not (self._dealt or self._headers["players"].all()):
            raise InputError(f"row {self._headers['players'].argmin()} of the batch {BLANK}")
        self._dealt = True  # No row becomes blank again.

    @classmethod
    def new(cls, game: Game, n: int, seed: Any = None) -> Batch:
        """Deal `n` games. `seed` is one for the whole batch, or one a row for `game.new`."""
        deals = seeds_by_row(seed, whole(n, "n", 1, MAX_ROWS))
        batch = cls.blank(game, len(deals))
        rows.deal_rows(game.engine.calls, batch.rows, game.players, deals)
        return batch

    @classmethod
    def blank(cls, game: Game, n: int) -> Batch:
        """Return rows that hold the setup and are otherwise zero, for a kernel to deal."""
        if not isinstance(game, Game):
            raise InputError(f"expected a Game from pangaia_sim.make, not {shown(game)}")
        tables = _stacked([game.table]).repeat(whole(n, "n", 0, MAX_ROWS), axis=0)
        positions = np.zeros((len(tables), game.rules.position.dtype.itemsize), np.uint8)
        return object.__new__(Batch)._hold(game, positions, tables)

    def __len__(self) -> int:
        return len(self.positions)

    def __iter__(self) -> Iterator[State]:
        return map(self.__getitem__, range(len(self)))

    @functools.cached_property
    def _indices(self) -> NDArray[np.intp]:
        return np.arange(len(self))

    def _chosen(self, index: Any) -> NDArray[np.intp]:
        if isinstance(index, tuple) or np.ndim(index) > 1 or index is None:
            raise IndexError("a Batch has one axis")
        return self._indices[index]

    def __getitem__(self, index: Any) -> Any:
        game = self.game
        with self._lock:
            if isinstance(index, int | np.integer) and not isinstance(index, bool):
                position = game.rules.position.copy_of(self.positions[index])
                table = self.tables[index]
                return State(_game_of(game, table), position, game.rules.table.copy_of(table))
            chosen = self._chosen(index).ravel()
            return object.__new__(Batch)._hold(game, self.positions[chosen], self.tables[chosen])

    def __setitem__(self, index: Any, source: State | Batch) -> None:
        """Overwrite rows with one state, or with as many rows of a batch."""
        chosen = self._chosen(index).ravel()
        # A copy, so that no thread holds two locks.
        given = source.copy() if isinstance(source, Batch) else Batch([source])
        given._check_dealt()
        with self._lock:
            game = _with_room_for(self.game, given.game)
            if given.game not in (game, game.former):
                raise InputError(f"the states are of {given.game}, and this batch of {self.game}")
            if len(given) not in (1, len(chosen)):
                raise InputError(f"{len(given)} states cannot fill {len(chosen)} rows")
            self.positions[chosen], self.tables[chosen] = given.positions, given.tables
            self._game = game
            vars(self).pop("places", None)

    def copy(self) -> Batch:
        with self._lock:
            return object.__new__(Batch)._hold(self.game, self.positions.copy(), self.tables.copy())

    def _column(self, name: str) -> NDArray[np.int64]:
        with self._lock:
            return self._headers[name].astype(np.int64)

    @property
    def player(self) -> NDArray[np.int64]:
        return self._column("player")

    @property
    def round(self) -> NDArray[np.int64]:
        return self._column("round")

    @property
    def over(self) -> NDArray[np.bool_]:
        return self._column("over") != 0

    @property
    def truncated(self) -> NDArray[np.bool_]:
        return self._column("truncated") != 0

    @_exclusive
    def mask(self) -> NDArray[np.int8]:
        """1 for each legal action, by row and action. A finished game has none."""
        masks = np.empty((self._size, self._game.num_actions), np.int8)
        rows.mask_rows.raw(*self.places, address(masks))
        return masks

    @_exclusive
    def checked(self, actions: Any, lenient: bool = False) -> NDArray[np.int64]:
        """Return one action a row if each live row's is legal, or with `lenient` just known."""
        actions = by_row(actions, self._size, "actions", error=ActionError)
        self._refuse(rows.first_illegal.raw(*self.places, address(actions), bool(lenient)), actions)
        return actions

    @_exclusive
    def apply(self, actions: Any) -> None:
        """Play one action a row, or none if any is illegal. Finished games ignore theirs."""
        actions = by_row(actions, self._size, "actions", error=ActionError)
        self._refuse(rows.apply_rows.raw(*self.places, address(actions)), actions)

    @functools.cached_property
    def places(self) -> tuple[int, int]:
        """The addresses of its game's `Calls` and of its `Rows`."""
        return address(self._game.engine.calls), address(self.rows)

    def _refuse(self, index: int, actions: NDArray[np.int64]) -> None:
        if index != rows.ALL_LEGAL:
            try:
                self[index].checked(int(actions[index]))
            except ActionError as error:
                raise ActionError(f"row {index}: {error}") from None

    def _seats(self, seat: Any) -> NDArray[np.int64]:
        last = self.game.players - 1
        if seat is None:
            return self.player
        if np.ndim(seat):
            return by_row(seat, len(self), "seats", last)
        return np.full(len(self), whole(seat, "seat", 0, last), np.int64)

    @_exclusive
    def observe(self, seat: Any = None, version: int = 0) -> NDArray[Any]:
        """What one seat, or one seat a row, may know. By default it is each row's mover."""
        observer, calls = observer_of(self.game.rules, version), self.game.engine.calls
        out = observer.empty(len(self))
        size = observer.record.dtype.itemsize
        rows.observe_rows(calls, self.rows, observer.entry.address, size, self._seats(seat), out)
        return out

    @_exclusive
    def resample(self, seat: Any = None, seed: Any = None) -> Batch:
        """A new batch that the seats cannot tell from this one. Each row is dealt on its own."""
        seats, seeds, twin = self._seats(seat), seeds_by_row(seed, len(self)), self.copy()
        rows.resample_rows(self.game.engine.calls, twin.rows, seats, seeds)
        return twin

    def scores(self) -> NDArray[np.int64]:
        """By row and seat. Secrets count only once a game is over."""
        return self._outcomes("scores")

    def wins(self) -> NDArray[np.float64]:
        """Shares of the win by row and seat; zeros until a game is over."""
        return self._outcomes("wins")

    @_exclusive
    def _outcomes(self, name: str) -> NDArray[Any]:
        outcomes = np.empty(len(self), Outcome.dtype)
        rows.judge_rows(self.game.engine.calls, self.rows, outcomes)
        return outcomes[name][:, : self.game.players].copy()

    def __copy__(self) -> Batch:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Batch:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return (Batch, (list(self.copy()),)) if len(self) else (Batch.blank, (self.game, 0))

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} states of {self.game.name}, {self.over.sum()} over>"
