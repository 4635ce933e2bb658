"""The dialogue of `pangaia play`."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable
from pathlib import Path

from pangaia_sim.cli.speech import say
from pangaia_sim.cli.terminal import progress_bar
from pangaia_sim.core import parsing
from pangaia_sim.core.agents import Agent
from pangaia_sim.core.errors import ActionError, InputError, shown, tidy, unknown
from pangaia_sim.core.labels import seat_name, short_label, the_seat
from pangaia_sim.core.paths import checked_path
from pangaia_sim.core.state import State
from pangaia_sim.lab.replay import GameRecord, narration
from pangaia_sim.lab.replay.shells import replay_command, saved_game
from pangaia_sim.lab.replay.sitting import Sitting
from pangaia_sim.lab.review.analysis import analyse
from pangaia_sim.lab.review.judge import JUDGE, has_network
from pangaia_sim.lab.review.outcome import result_text
from pangaia_sim.lab.review.preview import same_turn, sequel

HELP = """\
Type a move's number or its name. The start or the last word of a name will do.
  hint          the chances and the best few turns, knowing only what you know
  undo          take back the last move that a person made
  save [FILE]   save now; or write a copy as .json, or your view as .png, .svg, .txt, .html, .gif
  show          the position and the moves again
  rules         this game's rules
  log           the whole game so far
  quit          leave; the game is saved"""
ALIASES = {"?": "help", "h": "help", "u": "undo", "q": "quit", "exit": "quit"}
CLEAR = "\033[H\033[2J\033[3J"  # The screen, and what has scrolled off it.
MAX_LINE = 1000


def move_meant(state: State, typed: str) -> int | None:
    """The move that a number, a name or a part of one stands for; None if it is like none."""
    legal = state.legal_actions()
    if (number := typed.rstrip(".) ")).isdecimal():
        if not 1 <= int(number) <= len(legal):
            raise ActionError(f"there is no move {shown(int(number))}; type 1 to {len(legal)}")
        return legal[int(number) - 1]
    return parsing.meant(state, typed)


def menu(state: State) -> list[str]:
    names = {action: state.game.action_names[action] for action in state.legal_actions()}
    width = max(map(len, names.values()))
    return [
        f"{number:>3}  {name:{width}}  "
        + "; then ".join([state.describe(action), *sequel(state, action)])
        for number, (action, name) in enumerate(names.items(), 1)
    ]


class Prompt:
    """Plays a sitting to its end, and keeps it saved in `path`."""

    def __init__(self, sitting: Sitting, path: Path, adviser: Agent) -> None:
        self.sitting, self.path, self.adviser = sitting, path, adviser
        self.hot_seat = len(sitting.humans) > 1 and not sitting.game.cooperative
        # The seat whose secrets may be on the screen, and how many steps each has been told.
        self.viewer = None if self.hot_seat else sitting.humans[0]
        self.heard = {seat: sitting.last_move_of([seat]) for seat in sitting.humans}
        self.drawn: int | None = None  # How many steps there were when the board was last shown.
        self.written = {path}
        self.warned = False
        self.commands: dict[str, Callable[[], None]] = {
            "hint": self._hint, "undo": self._undo, "save": lambda: self._save(""),
            "show": self._show, "log": self._log, "help": lambda: say(HELP), "quit": self._quit,
            "rules": lambda: say(sitting.game.rules_text()),
        }  # fmt: skip

    def run(self) -> None:
        """Play until the game ends or a person leaves. However it stops, the game is saved."""
        try:
            with contextlib.suppress(EOFError):
                self._greet()
                self._play()
        finally:
            self._leave()

    def _greet(self) -> None:
        names = (
            f"{the_seat(seat)} is {short_label(name)}"
            for seat, name in enumerate(self.sitting.names)
        )
        say(f"{self.sitting.game.rules.title}: {', '.join(names)}.")
        say(f"The game is kept in {self.path}. Type help for the commands.\n")

    def _play(self) -> None:
        sitting = self.sitting
        while not sitting.state.over:
            agent = sitting.seated[sitting.state.player]
            self._catch_up()
            if agent is not None:
                sitting.play(sitting.choice_of(agent))
                continue
            self._keep()
            self._hand_over(sitting.state.player)
            self._show(board=not self._is_mid_turn())
            self._ask()
        self._catch_up()
        say(f"\n{sitting.state.text()}\n\n{result_text(sitting.state)}".rstrip())

    def _catch_up(self) -> None:
        if self.viewer is not None:
            for step in self.sitting.steps[self.heard[self.viewer] :]:
                say("\n".join(step.lines(self.viewer)))
            self.heard[self.viewer] = len(self.sitting.steps)

    def _hand_over(self, seat: int) -> None:
        if seat == self.viewer:
            return
        if self.hot_seat:
            if self.viewer is not None:
                self._read(
                    f"\n{seat_name(self.viewer).capitalize()}: press Enter to clear the screen. ",
                    pause=True,
                )
                _wipe()
            self._read(
                f"{seat_name(seat).capitalize()}: press Enter when nobody else is looking. ",
                pause=True,
            )
        else:
            self.heard[seat] = len(self.sitting.steps)
        self.viewer = seat
        self._catch_up()

    def _ask(self) -> None:
        """Ask until the position changes."""
        state = self.sitting.state
        while self.sitting.state is state:
            try:
                self._obey(self._read(f"{seat_name(state.player)}> "))
            except (InputError, OSError) as error:
                say(str(error))

    def _read(self, question: str, pause: bool = False) -> str:
        try:
            line = input(question).strip().lstrip("\ufeff")
        except UnicodeDecodeError:
            line = "\ufffd"
        if not sys.stdin.isatty():
            say(line[:MAX_LINE])
        if pause and ALIASES.get(tidy(line), tidy(line)) == "quit":
            self._quit()
        return line

    def _obey(self, line: str) -> None:
        if len(line) > MAX_LINE:
            raise InputError(f"that is more than {MAX_LINE} characters")
        word, _, rest = line.replace("\t", " ").partition(" ")
        state, command = self.sitting.state, ALIASES.get(tidy(line), tidy(line))
        if not line:
            say(f"Type a move's number or name, or one of: {', '.join(self.commands)}.")
        elif command in self.commands:
            self.commands[command]()
        elif tidy(word) == "save":
            self._save(rest.strip().strip("'\""))
        elif (action := move_meant(state, line)) is not None:
            self.sitting.play(action)
        else:
            names = (state.game.action_names[action] for action in state.legal_actions())
            raise ActionError(unknown("move or command", line, [*names, *self.commands]))

    def _is_mid_turn(self) -> bool:
        """Whether the board was shown in the turn under way, and no move was taken back since."""
        if self.drawn is None:
            return False
        now, since = self.sitting.state, self.sitting.steps[self.drawn - 1 :]
        return all(same_turn(step.after, now) for step in since)

    def _show(self, board: bool = True) -> None:
        state = self.sitting.state
        text = state.text(state.player)
        if board:
            self.drawn = len(self.sitting.steps)
        say("\n".join(["", f"{text}\n" if board else text.partition("\n")[0], *menu(state)]))

    def _log(self) -> None:
        say("\n".join(narration.told(self.sitting.steps, self.viewer)))

    def _hint(self) -> None:
        state, action = self.sitting.state, self.sitting.choice_of(self.adviser)
        judge = self.adviser if has_network(self.adviser) else JUDGE
        try:
            say(analyse(state, judge=judge, display=progress_bar).text())
        except InputError as error:  # The adviser needs no network.
            say(f"There are no chances to give, as {error}.")
        number = state.legal_actions().index(action) + 1
        say(f"{short_label(self.adviser.name)} would play {number}: {state.describe(action)}")

    def _undo(self) -> None:
        step, self.drawn = self.sitting.undo(), None
        # Whoever moves next is told only what has happened since their move before.
        self.heard = {seat: self.sitting.last_move_of([seat]) for seat in self.heard}
        if self.viewer is not None:
            self.heard[self.viewer] = len(self.sitting.steps)
        say(f"Taken back: {step.headline(self.viewer)}")

    def _quit(self) -> None:
        raise EOFError

    def _save(self, name: str) -> None:
        path = checked_path(name) if name else self.path
        path = path if path.suffix else Path(f"{path}.json")
        if path.resolve() == self.path.resolve():
            self._keep_apart()
            say(f"Saved in {self.path}.")
            return
        record, is_record = self.sitting.record(), path.suffix.casefold() == ".json"
        if os.path.lexists(path) and path not in self.written and not _holds_game(path, record):
            raise InputError(f"{path} exists already; choose another name")
        record.save(path, None if is_record else self.viewer)
        self.written.add(path)
        say(f"Saved in {path}.")

    def _keep_apart(self) -> None:
        path = self.sitting.keep(self.path)
        if path != self.path:
            say(f"Another program has written {self.path}, so this game is kept in {path}.")
            self.path = path

    def _keep(self) -> bool:
        try:
            self._keep_apart()
        except (InputError, OSError) as error:
            if not self.warned:
                cause = getattr(error, "strerror", error)
                say(f"Cannot write {self.path}: {cause}. Type save and another file.")
            self.warned = True
            return False
        return True

    def _leave(self) -> None:
        kept, over = self._keep(), self.sitting.state.over
        if self.hot_seat and not over:
            _wipe()
        if not kept:
            say("\nThe game could not be saved. To keep it, put this in a .json file:")
            say(self.sitting.record().to_json())
        elif over:
            say(f"\nTo see the game again: {replay_command(self.path, self.sitting.game.rules)}")
        else:
            command = f"pangaia play --resume {saved_game(self.path, self.sitting.game.rules)}"
            say(f"\nThe game is saved in {self.path}. To go on: {command}")


def _holds_game(path: Path, record: GameRecord) -> bool:
    """Whether a file is an earlier copy of this game, which a new copy may replace."""
    try:
        old = GameRecord.load(path)
    except InputError:
        return False
    return (old.game, old.deal) == (record.game, record.deal) and (
        old.moves == record.moves[: len(old.moves)]
    )


def _wipe() -> None:
    """Take one person's secrets off the screen, and out of reach of the up arrow."""
    if "readline" in sys.modules:
        sys.modules["readline"].clear_history()
    if sys.stdout.isatty():
        print(CLEAR, end="", flush=True)
