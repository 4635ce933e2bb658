"""`State`: one position of one game."""

from __future__ import annotations

import contextlib
import copy
import importlib.util
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core import positions
from pangaia_sim.core.chance import checked_seed
from pangaia_sim.core.compiled.bits import members
from pangaia_sim.core.contract import FORCED, MAX_EVENTS, Event, Log, Outcome, Rules
from pangaia_sim.core.engine import ONE_STEP, TO_DECISION
from pangaia_sim.core.errors import ActionError, whole
from pangaia_sim.core.records import address, as_bytes

if TYPE_CHECKING:
    from pangaia_sim.core.game import Game


@contextlib.contextmanager
def listening(rules: Rules, log: list[Event] | None) -> Iterator[int]:
    """Yield the address of a buffer whose events then go to `log`, or 0 if that is None."""
    if log is None:
        yield 0
        return
    buffer = Log()
    yield address(buffer)
    if buffer.length > MAX_EVENTS:
        raise RuntimeError(f"one action caused more than the {MAX_EVENTS} events that a log holds")
    for kind, *details in buffer.events[: buffer.length]:
        log.append(Event("forced" if kind == FORCED else rules.events(kind).name.lower(), *details))


class State:
    """A position. `position` and `table` are the kernels' records; copies share the table."""

    __slots__ = ("_position_at", "_table_at", "game", "position", "table")

    def __init__(self, game: Game, position: Any, table: Any) -> None:
        self.game = game
        self.position = position
        self.table = table
        self._position_at = address(position)
        self._table_at = address(table)

    @property
    def player(self) -> int:
        """The seat that decides next, counted from 0."""
        return self.position.player

    @property
    def round(self) -> int:
        return self.position.round

    @property
    def over(self) -> bool:
        return self.position.over != 0

    @property
    def truncated(self) -> bool:
        """Whether the game was stopped by a limit on its length, and scored as it stood."""
        return self.position.truncated != 0

    def legal_actions(self) -> list[int]:
        """The indices of the legal actions, in rising order; none once the game is over."""
        words = self.position.legal[: self.game.engine.words]
        return [64 * i + member for i, word in enumerate(words) if word for member in members(word)]

    def mask(self) -> NDArray[np.int8]:
        """A new array with 1 for each legal action and 0 for every other."""
        bits = np.frombuffer(self.position.legal, np.uint8)
        return np.unpackbits(bits, count=self.game.num_actions, bitorder="little").view(np.int8)

    def apply(self, action: int | str, log: list[Event] | None = None) -> None:
        """Play an action, by index or name, and the forced steps that follow it.

        Draws, forced steps and all else that happened by itself are appended to `log`.
        """
        self._advance(self.checked(action), TO_DECISION, log)

    def step(self, action: int | str, log: list[Event] | None = None) -> None:
        """Play an action and stop, even where only one is legal next. Narration uses this."""
        self._advance(self.checked(action), ONE_STEP, log)

    def _advance(self, action: int, until: int, log: list[Event] | None) -> None:
        advance = self.game.engine.advance.raw
        if log is None:
            advance(self._position_at, self._table_at, action, until, 0)
            return
        with listening(self.game.rules, log) as buffer:
            advance(self._position_at, self._table_at, action, until, buffer)

    def checked(self, action: int | str) -> int:
        """Return an action's index if it is legal here, and raise `ActionError` if not."""
        index = self.game.action_index(action)
        if self.position.legal[index >> 6] >> (index & 63) & 1:
            return index
        names = self.game.action_names
        if self.over:
            raise ActionError(f"action {index} ({names[index]!r}) is illegal: the game is over")
        legal = [names[other] for other in self.legal_actions()]
        more = f" and {len(legal) - 8} more" if len(legal) > 8 else ""
        raise ActionError(
            f"action {index} ({names[index]!r}) is illegal here; "
            f"seat {self.player} may play {', '.join(map(repr, legal[:8]))}{more}"
        )

    def scores(self) -> NDArray[np.int64]:
        """Each seat's score. Secrets count only once the game is over."""
        return np.array(self._outcome().scores[: self.game.players], np.int64)

    def wins(self) -> NDArray[np.float64]:
        """Each seat's share of the win; zeros until the game is over."""
        return np.array(self._outcome().wins[: self.game.players])

    def _outcome(self) -> Outcome:
        outcome = Outcome()
        self.game.engine.outcome.raw(self._position_at, self._table_at, address(outcome))
        return outcome

    def observe(self, seat: int) -> NDArray[np.float32]:
        """All that a seat may know, as a new flat array."""
        out = self.game.rules.observation()
        self.game.engine.observe.raw(
            self._position_at, self._table_at, self.checked_seat(seat), address(out)
        )
        return np.frombuffer(out, np.float32)  # type: ignore[call-overload]

    def resample(self, seat: int, seed: int | None = None) -> State:
        """A new state that `seat` cannot tell from this one: secrets and chance are dealt anew."""
        seat, seed, twin = self.checked_seat(seat), checked_seed(seed), self.copy()
        self.game.engine.resample.raw(twin._position_at, twin._table_at, seat, seed)
        return twin

    def text(self, seat: int | None = None) -> str:
        """The position as `seat` sees it, or with every secret for None."""
        return self.game.rules.text(self, None if seat is None else self.checked_seat(seat))

    def picture(self, seat: int | None = None) -> Any:
        """A `Picture` of the position as `seat` sees it, or with every secret for None."""
        module = f"{self.game.rules.package}.picture"
        if importlib.util.find_spec(module) is None:
            raise NotImplementedError(f"{self.game.name} has no picture; use text()")
        seat = None if seat is None else self.checked_seat(seat)
        return importlib.import_module(module).draw(self, seat)

    def _repr_png_(self) -> bytes:
        return self.picture().png()  # A notebook takes NotImplementedError as "use repr".

    def describe(self, action: int | str) -> str:
        """A legal action in words, such as "grow the Seed on c2, paying 1 Life"."""
        return self.game.rules.describe(self, self.checked(action))

    def checked_seat(self, seat: int) -> int:
        return whole(seat, "seat", 0, self.game.players - 1)

    def copy(self) -> State:
        return State(self.game, self.game.rules.position.copy_of(self.position), self.table)

    def to_dict(self) -> dict[str, Any]:
        """The whole position, secrets included, as plain JSON data for `Game.from_dict`."""
        setup = copy.deepcopy(self.game.setup_dict)
        return positions.envelope(self, setup) | self.game.rules.write(self)

    def _memory(self) -> tuple[bytes, bytes]:
        return as_bytes(self.position), as_bytes(self.table)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        return self.game == other.game and self._memory() == other._memory()

    __hash__ = None  # type: ignore[assignment]

    def __copy__(self) -> State:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> State:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        # By its data and not its memory, so that a pickle outlives a change of the records.
        data = positions.envelope(self, None) | self.game.rules.write(self)
        return positions.unpickle, (self.game, positions.dumps(data))

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        turn = "over" if self.over else f"seat {self.player} to move"
        return f"<State of {self.game.name}, round {self.round}, {turn}>"
