"""`GameRecord`: all that it takes to play one game again."""

from __future__ import annotations

import itertools
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import StrictInt, StrictStr

from pangaia_sim.core.chance import MAX_SEED
from pangaia_sim.core.errors import ActionError, InputError, lookup, shown, tidy, whole
from pangaia_sim.core.files import PathLike, read_text, without_repeats, write_atomically
from pangaia_sim.core.game import Game
from pangaia_sim.core.labels import short_label, the_seat
from pangaia_sim.core.paths import checked_path
from pangaia_sim.core.setup import Model, between, validate
from pangaia_sim.core.state import State
from pangaia_sim.games import source_of
from pangaia_sim.lab.play.cast import stored_game
from pangaia_sim.lab.replay import narration

FORMAT = 3  # 2 adds `start`, and 3 `earlier`. A record is written in the first that can hold it.
MAX_BYTES = 4 << 20
SUFFIXES = (".json", ".txt", ".html", ".gif", ".png", ".svg")


class RecordError(InputError):
    """A record that is damaged, or that was made with other rules."""


class Written(Model):
    format: Annotated[int, between(1, FORMAT)] = FORMAT
    game: StrictStr
    rules: Annotated[int, between(1, 2**31)]
    source: dict[str, Any] | None = None  # Of a game that is not installed.
    deal: Annotated[int, between(0, MAX_SEED)]
    agents: list[StrictStr] = []
    earlier: list[tuple[Annotated[int, between(0, 2**31)], list[StrictStr]]] = []
    scores: list[StrictInt] | None = None
    setup: dict[str, Any] = {}
    start: dict[str, Any] | None = None
    moves: list[StrictStr]


@dataclass(frozen=True, init=False)
class GameRecord:
    """A game, finished or not: its setup, its deal and its decisions, by action name.

    `agents` names who sat in each seat, or is empty. If others sat there before, `earlier` has
    their last move's number and their names. With `start`, the game begins from that position, and
    `deal` seeds only the agents. The moves are checked at once.
    """

    game: Game
    deal: int
    moves: tuple[str, ...]
    agents: tuple[str, ...]
    _last: State = field(repr=False, compare=False)
    _start: State | None = field(default=None, repr=False, hash=False)
    earlier: tuple[tuple[int, tuple[str, ...]], ...] = ()

    def __init__(
        self, game: Game, deal: int, moves: Iterable[int | str] = (), agents: Iterable[str] = (),
        start: State | None = None, earlier: Iterable[tuple[int, Iterable[str]]] = (),
    ) -> None:  # fmt: skip
        deal, agents = whole(deal, "deal", 0, MAX_SEED, RecordError), tuple(map(str, agents))
        seatings = [(move, tuple(map(str, names))) for move, names in earlier]
        for named in (agents, *(names for _, names in seatings)):
            if len(named) != game.players and (named or seatings):
                raise RecordError(f"{len(named)} agents are named for {game.players} players")
        if start is not None:
            game.check_own(start)
            game, start = start.game, start.game.from_dict(start.to_dict())
        state, names = game.new(deal) if start is None else start.copy(), []
        for number, move in enumerate(moves, 1):
            try:
                action = state.checked(move)
            except ActionError as error:
                raise RecordError(f"move {number}: {error}") from None
            names.append(game.action_names[action])
            state.apply(action)
        vars(self).update(game=game, deal=deal, moves=tuple(names), agents=agents)
        vars(self).update(_last=state, _start=start, earlier=_needed(seatings, agents, len(names)))

    @property
    def start(self) -> State | None:
        """The position that the game began from, as a new state; None if it was dealt."""
        return None if self._start is None else self._start.copy()

    @property
    def state(self) -> State:
        """The position after the last move, as a new state."""
        return self._last.copy()

    def until(self, move: int) -> GameRecord:
        """The same game, cut off after so many moves."""
        moves = self.moves[: whole(move, "the move number", 0, len(self.moves))]
        return GameRecord(self.game, self.deal, moves, self.agents, self._start, self.earlier)

    def reseated(self, agents: Iterable[str]) -> GameRecord:
        """The same game, to go on with other agents."""
        earlier = [*self.earlier, (len(self.moves), self.agents)] if self.agents else []
        return GameRecord(self.game, self.deal, self.moves, agents, self._start, earlier)

    def agents_at(self, move: int) -> tuple[str, ...]:
        """Who sat in each seat when that move, counted from 1, was made."""
        return next((names for last, names in self.earlier if move <= last), self.agents)

    def labels(self) -> list[str]:
        """For each seat, in short, who made its moves: like "random, then net"."""
        made: list[list[str]] = [[] for _ in self.agents]
        decided = (step.before for step in self.steps() if step.decided) if self.earlier else ()
        for move, state in enumerate(filter(None, decided), 1):
            made[state.player].append(self.agents_at(move)[state.player])
        return [
            ", then ".join(short_label(name) for name, _ in itertools.groupby(names or [last]))
            for names, last in zip(made, self.agents, strict=True)
        ]

    def steps(self) -> list[narration.Step]:
        """The game from its deal or its start, with the forced steps."""
        return narration.whole_game(self.game, self.deal, self.moves, self.start)

    def text(self, seat: int | None = None, positions: bool = False) -> str:
        """The game in words, as `seat` saw it, or with every secret for None.

        With `positions`, the position is shown as each round begins, and not only at the end.
        """
        seat = None if seat is None else self._last.checked_seat(seat)
        lines = [f"{self.game.rules.title}, {self._subtitle(seat)}"]
        lines += [f"{the_seat(i)} is {label!r}" for i, label in enumerate(self.labels())]
        lines += ["", *narration.told(self.steps(), seat, positions), "", self._last.text(seat)]
        return "\n".join(lines)

    def save(self, path: PathLike, seat: int | None = None) -> None:
        """Write the record (.json), or show the game as `seat` saw it.

        A .txt tells it, an .html steps through it, a .gif plays it; a .png or .svg is its end.
        """
        kind = checked_kind(path, seat)
        seat = None if seat is None else self._last.checked_seat(seat)
        content = self._shown_as(kind, seat)
        if kind == ".json" and len(content) > MAX_BYTES:
            raise InputError(
                f"cannot write {path}: a record may have {MAX_BYTES:,} bytes, and this one needs "
                f"{len(content):,}; cut the game short"
            )
        with write_atomically(path) as draft:
            draft.write_bytes(content)

    def _subtitle(self, seat: int | None) -> str:
        if seat is not None:  # The deal would give every secret away.
            return f"as {the_seat(seat)} saw it"
        return f"deal {self.deal}" if self._start is None else "from a position"

    def _shown_as(self, kind: str, seat: int | None) -> bytes:
        if kind == ".json":
            return self.to_json().encode()
        if kind == ".txt":
            return f"{self.text(seat)}\n".encode()
        from pangaia_sim.games.pictures import picture_of
        from pangaia_sim.lab.replay import film, page

        if kind in (".png", ".svg"):
            picture = picture_of(self._last, seat)
            return picture.png() if kind == ".png" else picture.svg().encode()
        steps = self.steps()
        if kind == ".gif":
            return film.gif(steps, seat)
        return page.html(steps, self._subtitle(seat), self.labels(), seat).encode()

    def to_dict(self) -> dict[str, Any]:
        return json.loads(self.to_json())

    def to_json(self) -> str:
        start = {} if self._start is None else {"start": _without_origin(self._start)}
        data = {
            "format": FORMAT if self.earlier else 2 if start else 1,
            "game": self.game.name,
            "rules": self.game.rules.version,
            **({"source": source} if (source := source_of(self.game.rules)) else {}),
            "deal": self.deal,
            "agents": self.agents,
            **({"earlier": self.earlier} if self.earlier else {}),
            "scores": self._last.scores().tolist() if self._last.over else None,
            "setup": self.game.setup_dict,
            **start,
            "moves": self.moves,
        }
        return "{\n" + ",\n".join(f' "{k}": {json.dumps(v)}' for k, v in data.items()) + "\n}\n"

    @classmethod
    def from_dict(cls, data: Any, source: str = "the record") -> GameRecord:
        """Check a record's plain data. `source` names it in messages."""
        written = _checked(data, source)
        try:
            game = stored_game(written.game, written.rules, written.setup, written.source)
            start = None if written.start is None else game.from_dict(written.start)
            record = cls(game, written.deal, written.moves, written.agents, start, written.earlier)
        except InputError as error:
            raise RecordError(f"{source}: {error}") from None
        last = record._last
        if written.scores is not None and not (
            last.over and written.scores == last.scores().tolist()
        ):
            found = f"lead to {last.scores().tolist()}" if last.over else "do not finish the game"
            raise RecordError(
                f"{source} is damaged: it gives the final scores {shown(written.scores)}, but its "
                f'moves {found}. If you edited it on purpose, remove "scores"'
            )
        return record

    @classmethod
    def load(cls, path: PathLike) -> GameRecord:
        """Read a .json file that `save` wrote."""
        text = read_text(path, MAX_BYTES)
        try:
            data = json.loads(text, object_pairs_hook=without_repeats)
        except (ValueError, RecursionError) as error:
            fault = "it is empty" if not text.strip() else f"it is not valid JSON: {error}"
            raise RecordError(f"{path} is no game record, or a damaged one: {fault}") from None
        return cls.from_dict(data, str(path))


def _needed(
    earlier: list[tuple[int, tuple[str, ...]]], agents: tuple[str, ...], moves: int
) -> tuple[tuple[int, tuple[str, ...]], ...]:
    """The seatings in which some of the moves were made, unless the present one is the same."""
    kept: dict[int, tuple[str, ...]] = {0: ()}
    for last, names in sorted(earlier, key=lambda seating: seating[0]):
        kept.setdefault(min(last, moves), names)
    seatings = list(kept.items())[1:]
    while seatings and seatings[-1][1] == agents:
        seatings.pop()
    return tuple(seatings)


def _without_origin(state: State) -> dict[str, Any]:
    """A position's data, less what its record says already."""
    return {k: v for k, v in state.to_dict().items() if k not in ("game", "rules", "setup")}


def _checked(data: Any, source: str) -> Written:
    keys = {tidy(str(key)): data[key] for key in data} if isinstance(data, Mapping) else {}
    if isinstance(keys.get("format"), int) and keys["format"] > FORMAT:
        version = shown(keys["format"])
        raise RecordError(f"{source} has format {version}; upgrade pangaia-sim to read it")
    if not keys.keys() & {"deal", "moves"}:
        kind = "a position" if "chance" in keys else "something else"
        raise RecordError(f"{source} is no game record, but {kind}: it has no deal and no moves")
    return validate(Written, data, source, RecordError)


def checked_kind(path: PathLike, seat: int | None) -> str:
    """Return the ending of a file that a game can be saved in, as this seat saw it."""
    kind = lookup(checked_path(path).suffix, SUFFIXES, f"ending of {shown(os.fspath(path))}:")
    if kind == ".json" and seat is not None:
        raise InputError("a record holds the deal, and so every secret; it is for no one seat")
    return kind
