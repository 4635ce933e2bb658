"""The game that a page plays: who looks at it, what may be done to it, and its file."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from pangaia_sim.core.agents import Agent, AgentError
from pangaia_sim.core.chance import checked_seed
from pangaia_sim.core.errors import ActionError, InputError, lookup, shown, whole
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.core.state import State
from pangaia_sim.lab.replay import GameRecord
from pangaia_sim.lab.replay.sitting import Sitting, next_name
from pangaia_sim.lab.review.adapted_net import adapted
from pangaia_sim.web.rivals import rivals_for


class Match:
    """Every change is saved before the page hears of it, and raises `revision`.

    The revision counts requests and not steps, since how many steps a rival decided is a secret.
    `tell` gets the lines for the terminal, and `bar` the progress of a training, as does `learnt`.
    """

    def __init__(
        self, sitting: Sitting, path: Path, adviser: Agent, tell: Callable[[str], None],
        bar: Bar = no_bar,
    ) -> None:  # fmt: skip
        self.sitting, self.path, self.adviser, self.tell = sitting, path, adviser, tell
        self.rivals, self._bar = rivals_for(sitting.game), bar
        self.learnt: float | None = None  # The share that is done, of a training under way.
        self.hot_seat = len(sitting.humans) > 1 and not sitting.game.cooperative
        # The seat whose secrets the page may show. Between two people it is nobody's.
        self.viewer = None if self.hot_seat else sitting.humans[0]
        self.revision, self.trouble, self.saved = 0, "", True
        if not sitting.state.over:
            self._go_on()

    @property
    def state(self) -> State:
        return self.sitting.state

    @property
    def may_move(self) -> bool:
        return not self.state.over and self.viewer == self.state.player

    @property
    def may_undo(self) -> bool:
        """A finished game stays as it is, and nobody takes back a competitor's move."""
        if self.state.over or self.viewer is None:
            return False
        last = self.sitting.last_move_of(self.sitting.humans)
        return last > 0 and (not self.hot_seat or last == self.sitting.last_move_of([self.viewer]))

    @property
    def awaited(self) -> int | None:
        """The person to whom the screen must be handed before play goes on."""
        waits = not self.state.over and self.state.player in self.sitting.humans
        return self.state.player if waits and not self.may_move else None

    def known_to(self) -> int | None:
        """The seat as which the game is shown; None, with every secret, once it is over."""
        if self.state.over:
            return None
        if self.viewer is None:
            raise InputError("the screen is between two players: one of them must take it first")
        return self.viewer

    def own_turn(self) -> State:
        """The position, if it is the viewer's to decide in."""
        if not self.may_move:
            raise InputError("the game is over" if self.state.over else "it is not your turn")
        return self.state

    def play(self, action: str) -> None:
        state = self.own_turn()
        if reason := state.why_not(action):
            raise ActionError(f"{shown(action)} is not possible now: {reason}")
        self.sitting.play(state.checked(action))
        self._go_on()

    def undo(self) -> None:
        if not self.may_undo:
            over = "the game is over: go back to a move, and play on from there"
            raise InputError(over if self.state.over else "you have no move to take back")
        self.sitting.undo()
        self._go_on()

    def watch_as(self, seat: int | None) -> None:
        """Between people each request names its viewer, so no tab gets a hand unasked."""
        if self.hot_seat:
            if seat is not None and seat not in self.sitting.humans:
                raise InputError(f"no person has seat {shown(seat)}")
            self.viewer = seat

    def seat_rival(self, spec: str) -> None:
        """Give every agent's seat to one of `rivals`."""
        spec = lookup(spec, self.rivals, "rival")
        if self.state.over or not any(self.sitting.seated):
            raise InputError("no agent has a move left to make in this game")
        self.sitting.reseat(self.adapted(self.rivals[spec]), spec)
        self._go_on()

    def adapted(self, one: Agent) -> Agent:
        """Return an agent as it plays these rules, on which it may first have to train."""
        return adapted(one, self.sitting.game, self._training)

    @contextlib.contextmanager
    def _training(self, label: str, total: int, done: int) -> Iterator[Callable[[int], None]]:
        def count(steps: int) -> None:
            self.learnt = (self.learnt or 0) + steps / total
            advance(steps)

        self.learnt = done / total
        try:
            with self._bar(label, total, done) as advance:
                yield count
        finally:
            self.learnt = None

    def play_on(self, step: int) -> None:
        """Go on from the position after an earlier step, as a game of its own."""
        self.known_to()
        steps = self.sitting.steps[: whole(step, "step", 0, len(self.sitting.steps) - 2) + 1]
        record = self.sitting.record().until(sum(one.decided for one in steps))
        if record.state.over:
            raise InputError("no choice was left from there on: go further back")
        self._begin(record)

    def deal_again(self) -> None:
        self._begin(GameRecord(self.sitting.game, checked_seed(None), agents=self.sitting.names))

    def _begin(self, record: GameRecord) -> None:
        """Leave the present game in its file, and keep another beside it."""
        if not (self.saved or self.keep()):
            raise InputError(f"{self.path} cannot be written, so this game would be lost")
        self.sitting, self.path = Sitting(record, self.sitting.seated), next_name(self.path)
        self.viewer = None if self.hot_seat else self.viewer
        self.tell(f"A new game is kept in {self.path}.")
        self._go_on()

    def _go_on(self) -> None:
        """Let the agents play until a person must decide."""
        sitting, self.trouble = self.sitting, ""
        self.revision += 1
        self.keep()  # An agent may think for long.
        before = len(sitting.steps)
        try:
            while not self.state.over and (agent := sitting.seated[self.state.player]):
                sitting.play(sitting.choice_of(agent))
        except AgentError as error:
            self.tell(str(error))  # It may name the seat's legal actions, and so its cards.
            self.trouble = (
                f"The agent in {the_seat(self.state.player)} failed, and the terminal says "
                "why. Choose another to go on."
            )
        if len(sitting.steps) > before:
            self.keep()
        if not self.hot_seat and self.state.player in sitting.humans:
            self.viewer = self.state.player

    def keep(self) -> bool:
        """Save the game, and return whether that worked."""
        try:
            path = self.sitting.keep(self.path)
        except (InputError, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            self.trouble = (
                f"Cannot write {self.path}: {cause}. Each move tries again, and "
                "stopping the server prints the record."
            )
            self.saved = False
            return False
        if path != self.path:
            self.trouble = f"Another program changed {self.path}, so this game is now in {path}."
            self.tell(self.trouble)
        self.path, self.saved = path, True
        return True
