"""`State`: one position of one game."""

from __future__ import annotations

import contextlib
import copy
import ctypes
import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core import parsing, positions
from pangaia_sim.core.chance import checked_seed
from pangaia_sim.core.compiled.bits import members
from pangaia_sim.core.contract import (
    FORCED,
    MAX_EVENTS,
    Event,
    Log,
    Outcome,
    Rules,
    optional_module,
)
from pangaia_sim.core.engine import ONE_STEP, TO_DECISION, advance_if_legal
from pangaia_sim.core.errors import ActionError, InputError, shown, whole
from pangaia_sim.core.labels import seat_name, the_seat
from pangaia_sim.core.observations import observer_of
from pangaia_sim.core.printing import encodable
from pangaia_sim.core.records import address, as_bytes

if TYPE_CHECKING:
    from pangaia_sim.core.game import Game

BLANK = "is blank: it was never dealt. Make one with game.new or game.from_dict"


@contextlib.contextmanager
def listening(rules: Rules, log: list[Event] | None) -> Iterator[int]:
    """Yield the address of a buffer whose events then go to `log`, or 0 if that is None."""
    if log is None:
        yield 0
        return
    if not hasattr(log, "append"):
        raise InputError(f"log must be a list, not {shown(log)}")
    buffer = Log()
    yield address(buffer)
    if buffer.length > MAX_EVENTS:
        raise RuntimeError(f"one action caused more than the {MAX_EVENTS} events that a log holds")
    for kind, *details in buffer.events[: buffer.length]:
        log.append(Event("forced" if kind == FORCED else rules.events(kind).name.lower(), *details))


def read_only(slot: str) -> Any:
    """An attribute that cannot be replaced, since kernels are given its address."""
    return property(operator.attrgetter(slot))


class State:
    """One position of a game, from `Game.new` or `Game.from_dict`.

    `position` and `table` are the kernels' records, and copies share the table. Threads may share
    a state: each kernel runs on it atomically, and longer looks take a copy.
    """

    __slots__ = ("_game", "_position", "_position_at", "_table", "_table_at")
    game: Game = read_only("_game")
    position: Any = read_only("_position")
    table: Any = read_only("_table")

    def __init__(self, game: Game, position: Any, table: Any) -> None:
        rules = game.rules
        if type(position) is not rules.position.struct or type(table) is not rules.table.struct:
            raise InputError(f"a State of {game.name} needs that game's position and table")
        self._game, self._position, self._table = game, position, table
        self._position_at, self._table_at = ctypes.addressof(position), ctypes.addressof(table)

    @property
    def player(self) -> int:
        """The seat that decides next, counted from 0."""
        return self._position.player

    @property
    def round(self) -> int:
        return self._position.round

    @property
    def over(self) -> bool:
        return self._position.over != 0

    @property
    def truncated(self) -> bool:
        """Whether the game was stopped by a limit on its length, and scored as it stood."""
        return self._position.truncated != 0

    def legal_actions(self) -> list[int]:
        """The indices of the legal actions, in rising order; none once the game is over."""
        words = self._position.legal[: self._game.engine.words]
        return [64 * i + member for i, word in enumerate(words) if word for member in members(word)]

    def mask(self) -> NDArray[np.int8]:
        """A new array with 1 for each legal action and 0 for every other."""
        bits = np.frombuffer(bytes(self._position.legal), np.uint8)
        return np.unpackbits(bits, count=self._game.num_actions, bitorder="little").view(np.int8)

    def apply(self, action: int | str, log: list[Event] | None = None) -> None:
        """Play an action, by index, name or description, and the forced steps that follow it.

        Draws, forced steps and all else that happened by itself are appended to `log`.
        """
        self._advance(action, TO_DECISION, log)

    def step(self, action: int | str, log: list[Event] | None = None) -> None:
        """Play an action and stop, even where only one is legal next. Narration uses this."""
        self._advance(action, ONE_STEP, log)

    def _advance(self, action: int | str, until: int, log: list[Event] | None) -> None:
        game, play = self._game, advance_if_legal.atomic
        index, advance = parsing.named(self, action), game.engine.advance.address
        if log is None:
            played = play(advance, self._position_at, self._table_at, index, until, 0)
        else:
            with listening(game.rules, log) as buffer:
                played = play(advance, self._position_at, self._table_at, index, until, buffer)
        if not played:
            raise self._illegal(index)

    def checked(self, action: int | str) -> int:
        """Return an action's index if it is legal here, and raise `ActionError` if not."""
        index = parsing.named(self, action)
        if self._position.legal[index >> 6] >> (index & 63) & 1:
            return index
        raise self._illegal(index)

    def _illegal(self, index: int) -> ActionError:
        names = self._game.action_names
        if self.over or not self._position.players:
            why = "the game is over" if self.over else f"the state {BLANK}"
            return ActionError(f"action {index} ({names[index]!r}) is illegal: {why}")
        legal = [names[other] for other in self.legal_actions()]
        more = f" and {len(legal) - 8} more" if len(legal) > 8 else ""
        return ActionError(
            f"action {index} ({names[index]!r}) is illegal here; "
            f"{the_seat(self.player)} may play {', '.join(map(repr, legal[:8]))}{more}"
        )

    def check_dealt(self) -> None:
        """Refuse a state from `Game.blank`, on which kernels would read out of bounds."""
        if not self._position.players:
            raise InputError(f"the state {BLANK}")

    def snapshot(self) -> State:
        """A copy of a dealt state, for a look that another thread's move must not disturb."""
        self.check_dealt()
        return self.copy()

    def scores(self) -> NDArray[np.int64]:
        """Each seat's score. Secrets count only once the game is over."""
        return np.array(self._outcome().scores[: self._game.players], np.int64)

    def wins(self) -> NDArray[np.float64]:
        """Each seat's share of the win; zeros until the game is over."""
        return np.array(self._outcome().wins[: self._game.players])

    def _outcome(self) -> Outcome:
        self.check_dealt()
        outcome = Outcome()
        self._game.engine.outcome.atomic(self._position_at, self._table_at, address(outcome))
        return outcome

    def observe(self, seat: int, version: int = 0) -> NDArray[Any]:
        """All that a seat may know, as a new flat array: of float32, or in version 1 of bytes."""
        self.check_dealt()
        observer = observer_of(self._game.rules, version)
        out = observer.record()
        observer.entry.atomic(
            self._position_at, self._table_at, self.checked_seat(seat), address(out)
        )
        return np.frombuffer(out, observer.dtype)  # type: ignore[call-overload]

    def resample(self, seat: int, seed: int | None = None) -> State:
        """A new state that `seat` cannot tell from this one: secrets and chance are dealt anew."""
        seat, seed, twin = self.checked_seat(seat), checked_seed(seed), self.snapshot()
        self._game.engine.resample.atomic(twin._position_at, twin._table_at, seat, seed)
        return twin

    def text(self, seat: int | None = None) -> str:
        """The position as `seat` sees it, or with every secret for None."""
        seat = None if seat is None else self.checked_seat(seat)
        return self._game.rules.text(self.snapshot(), seat)

    def picture(self, seat: int | None = None) -> Any:
        """A `Picture` of the position as `seat` sees it, or with every secret for None."""
        module = optional_module(self._game.rules, "picture")
        if module is None:
            raise NotImplementedError(f"{self._game.name} has no picture; use text()")
        seat = None if seat is None else self.checked_seat(seat)
        return module.draw(self.snapshot(), seat)

    def _repr_png_(self) -> bytes:
        return self.picture().png()  # A notebook takes NotImplementedError as "use repr".

    def describe(self, action: int | str) -> str:
        """A legal action in words, such as "grow the Seed on c2, paying 1 Life"."""
        still = self.snapshot()
        return self._game.rules.describe(still, still.checked(action))

    def parse(self, text: str) -> int:
        """The legal action that a free text stands for; `ActionError` if none or several fit.

        It may be a name or a description, a sentence that quotes one, or a name's start or end.
        """
        return parsing.parse(self.snapshot(), text)

    def why_not(self, action: int | str) -> str:
        """Why an action is illegal, from what the seat to move knows; "" if it is legal."""
        index, view = parsing.named(self, action), self.snapshot()
        if view.over:
            return "the game is over"
        if index in view.legal_actions():
            return ""
        view = view.resample(view.player, seed=0)
        return self._game.rules.why_not(view, index) or "the rules do not allow it here"

    def checked_seat(self, seat: int) -> int:
        return whole(seat, "seat", 0, self._game.players - 1)

    def copy(self) -> State:
        return State(self._game, type(self._position).from_buffer_copy(self._position), self._table)

    def to_dict(self) -> dict[str, Any]:
        """The whole position, secrets included, as plain JSON data for `Game.from_dict`."""
        return self._written(copy.deepcopy(self._game.setup_dict))

    def _written(self, setup: dict[str, Any] | None) -> dict[str, Any]:
        still = self.snapshot()
        return positions.envelope(still, setup) | self._game.rules.write(still)

    def _memory(self) -> tuple[bytes, bytes]:
        return as_bytes(self._position), as_bytes(self._table)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        return self._game == other.game and self._memory() == other._memory()

    __hash__ = None  # type: ignore[assignment]

    def __copy__(self) -> State:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> State:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        # By its data and not its memory, so that a pickle outlives a change of the records.
        return positions.unpickle, (self._game, positions.dumps(self._written(None)))

    def __str__(self) -> str:
        return encodable(self.text())

    def __repr__(self) -> str:
        turn = "over" if self.over else f"{seat_name(self.player)} to move"
        return f"<State of {self._game.name}, round {self.round}, {turn}>"
