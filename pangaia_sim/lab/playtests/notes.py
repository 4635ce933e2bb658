"""Reading what people note at a table: a row for each game or for each seat, or saved games."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pangaia_sim.core.errors import InputError, shown, tidy
from pangaia_sim.core.files import read_text
from pangaia_sim.core.game import Game
from pangaia_sim.core.labels import ORDINALS
from pangaia_sim.core.wording import listing
from pangaia_sim.lab.replay import GameRecord

MAX_GAMES, MAX_NUMBER, MAX_FAULTS, HEADER_LINES = 10_000, 1_000_000, 10, 30
SEPARATORS = ",;\t|"
SCORE, SEAT, GAME, ROUNDS, NAME, OTHER = "score", "seat", "game", "rounds", "name", "other"
_WORDS = {
    SCORE: {"score", "scores", "points", "pts", "vp", "total", "result"},
    ROUNDS: {"rounds", "round", "turns", "length"},
    SEAT: {"seat", "order", "start"},
    GAME: {"game", "games", "playtest", "test", "match", "play", "no", "nr", "id", "number"},
    NAME: {"name", "names", "player", "players", "who", "agent", "person", "p"},
    OTHER: {
        "date", "day", "time", "minutes", "min", "mins", "duration", "winner", "win", "won", "note",
        "notes", "comment", "comments", "rank", "place", "margin", "diff", "difference", "mean",
        "average", "sum", "deal", "seed", "map", "version", "rating", "fun", "year", "of",
        "position",
    },
}  # fmt: skip
_STARTS = {"start", "starts", "started", "starter", "starting", "first", "1st", "began", "begins"}
_SHORT_ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th")
_PLACES = {word: n for words in (ORDINALS, _SHORT_ORDINALS) for n, word in enumerate(words, 1)}
_NUMBER = re.compile(
    r"([+-]?[0-9]{1,7}(?:\.[0-9]{1,2}|(?:\.[0-9]{1,15})?e[+-]?[0-9]{1,2})?)"
    r" ?(?:pts?|points?|vp|rounds?)?"
)
_BLANKS = {"", "-", "\u2013", "\u2014", "?", "n/a", "na"}
_TOTALS = {"total", "totals", "sum", "mean", "average", "avg", "median"}
_SHAPES = (
    "A table has a row for each game, under headings like `score 1, score 2, rounds`, or a row for "
    "each seat, under `game, seat, score, rounds`. Rounds and names may be left out"
)


class Playtest(NamedTuple):
    scores: tuple[int, ...]
    rounds: int | None
    in_order: bool  # Whether the first score is that of the first seat.


class Heading(NamedTuple):
    kind: str | None  # None for a word that we do not know, which may be a person's name.
    place: int | None  # The seat that it names, as its writer counts.


class Row(NamedTuple):
    line: int
    cells: list[str]

    def at(self, column: int | None) -> str:
        text = self.cells[column] if column is not None and column < len(self.cells) else ""
        return "" if text.casefold() in _BLANKS else text


def read(paths: Sequence[Path], game: Game) -> list[Playtest]:
    """Read tables and saved games. One error names all that is wrong with them."""
    found, faults = [], []
    for path in paths:
        try:
            is_saved = path.suffix.casefold() == ".json"
            found += [_saved(path, game)] if is_saved else _table(path, game)
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise InputError("\n".join(faults))
    if not 1 <= len(found) <= MAX_GAMES:
        raise InputError(f"give 1 to {MAX_GAMES:,} games, not {len(found):,}")
    return found


def _saved(path: Path, game: Game) -> Playtest:
    record = GameRecord.load(path)
    state = record.state
    if record.game.name != game.name:
        raise InputError(f"{path} is a game of {record.game.name}, not of {game.name}")
    if not state.over or record.start is not None:
        raise InputError(f"{path} was not played from its deal to its end")
    return Playtest(tuple(state.scores().tolist()), state.round, True)


def _number(text: str) -> int | None:
    """Read a whole number, however a spreadsheet shows it. 1.000 is ambiguous, so it is none."""
    match = _NUMBER.fullmatch(text.casefold().replace("\u2212", "-").replace(",", "."))
    number = float(match[1]) if match else 0.5
    return int(number) if number.is_integer() and abs(number) <= MAX_NUMBER else None


def _place(text: str) -> int | None:
    """Read a seat like `2`, `second`, `2nd` or `seat 2`."""
    words = re.findall(r"\d{1,3}(?:st|nd|rd|th)?|[^\W\d_]+", text.casefold())
    return next((_PLACES.get(w) or int(w) for w in words if w in _PLACES or w.isdecimal()), None)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text.casefold()))


def _heading(text: str) -> Heading:
    words, place = _words(text), _place(text)
    kinds = [kind for kind, known in _WORDS.items() if words & known]
    if ROUNDS in kinds and place is None and not words & {"order", "minutes", "min", "mins"}:
        return Heading(ROUNDS, None)
    if OTHER in kinds and not (words & _WORDS[OTHER] <= {"of", "winner"} and SCORE in kinds):
        return Heading(OTHER, None)
    if place is not None and SCORE not in kinds:
        is_seat = set(kinds) <= {SEAT, NAME} and not words & {"name", "names"}
        return Heading(None, place) if is_seat else Heading(OTHER, None)
    return Heading(next(iter(kinds), GAME if "#" in text else None), place)


def _rows(path: Path) -> tuple[Row, list[Row]]:
    """Return the headings and the rows below them, under the separator that gives most numbers."""
    if path.suffix.casefold() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path} is a spreadsheet's own file; save it as CSV")
    text, tables = read_text(path), []
    for separator in SEPARATORS:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            tables.append([Row(reader.line_num, list(map(_clean, cells))) for cells in reader])
        except csv.Error as error:
            raise InputError(f"{path} is no table: {error}") from None
    aligned = [
        Row(number, list(map(_clean, re.split(" {2,}", line.strip()))))
        for number, line in enumerate(text.splitlines(), 1)
    ]
    if len({len(row.cells) for row in aligned} - {1}) == 1:  # Spaces cannot show an empty cell.
        tables.append(aligned)
    rows = max(tables, key=lambda rows: sum(map(_numbers_in, rows)))
    rows = [row for row in rows if any(cell.strip("-: ") for cell in row.cells)]
    if not rows:
        raise InputError(f"{path} is empty. {_SHAPES}")
    first = next((n for n, row in enumerate(rows) if _is_data(row)), len(rows))
    above = rows[: min(first, HEADER_LINES)]
    if not above:
        raise InputError(f"{path} has no row of headings. {_SHAPES}")
    header = max(
        reversed(above), key=lambda row: sum(_heading(c).kind != OTHER for c in row.cells if c)
    )
    below = [row for row in rows if row.line > header.line and row.cells != header.cells]
    return header, [row for row in below if not _is_remark(row)]


def _clean(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell)
    return " ".join(cell.replace("\u200b", "").replace("\ufeff", "").split()).removeprefix("'")


def _numbers_in(row: Row) -> int:
    return sum(_number(cell) is not None for cell in row.cells)


def _is_data(row: Row) -> bool:
    """A row of headings may count the seats, but then it has a word of ours too."""
    numbers = [number for cell in row.cells if (number := _number(cell)) is not None]
    counts = len(numbers) > 1 and numbers in ([*range(len(numbers))], [*range(1, len(numbers) + 1)])
    named = any(_heading(cell).kind in (GAME, ROUNDS) for cell in row.cells)
    return bool(numbers) and not (counts and named)


def _is_remark(row: Row) -> bool:
    filled = [cell for cell in row.cells if cell]
    is_total = tidy(filled[0].rstrip(":")) in _TOTALS
    return is_total or filled[0].startswith("# ") or (len(filled) == 1 and not _numbers_in(row))


class _Table:
    """Reading one notes what is wrong with it in `faults`, and goes on."""

    def __init__(self, header: Row, rows: list[Row], game: Game) -> None:
        self.header, self.rows, self.faults = header, rows, list[str]()
        self.game_words = _words(" ".join(game.rules.columns.fields))
        self.headings = {n: _heading(cell) for n, cell in enumerate(header.cells) if cell}
        self.headings |= {n: Heading(OTHER, None) for n in self.headings if self._is_aside(n)}

    def _cells(self, column: int) -> list[str]:
        return [row.at(column) for row in self.rows if row.at(column)]

    def _names_headings(self, column: int) -> bool:
        """Whether its cells name the people who head other columns."""
        cells = {cell.casefold() for cell in self._cells(column)}
        return bool(cells) and cells <= {cell.casefold() for cell in self.header.cells}

    def _is_aside(self, column: int) -> bool:
        """Whether a column only counts the games or the players, or says who began or won."""
        heading, numbers = self.headings[column], list(map(_number, self._cells(column)))
        if heading == Heading(None, None) and len(numbers) > 1 and (first := numbers[0]):
            counts = numbers == [*range(first, first + len(numbers))]
            return counts and (first == 1 or len(numbers) > 3)
        if _words(self.header.cells[column]) == {"players"} and self._holds_numbers(column):
            return True
        return not self._holds_numbers(column) and self._names_headings(column)

    def _is_outcome(self, column: int, people: list[int]) -> bool:
        """Whether a column only sums up the people's scores, by their total or best or in words."""

        def sums_up(row: Row) -> bool:
            scores = [_number(row.at(n)) or 0 for n in people]
            return _number(row.at(column)) in (None, sum(scores), max(scores))

        return all(map(sums_up, self.rows))

    def _columns(self, kind: str | None) -> list[int]:
        return [n for n, heading in self.headings.items() if heading.kind == kind]

    def _column(self, kind: str) -> int | None:
        """Of several, the one that has our own word for it."""
        columns = sorted(
            self._columns(kind), key=lambda n: kind not in self.header.cells[n].casefold()
        )
        return next(iter(columns), None)

    def _holds_numbers(self, column: int) -> bool:
        cells = self._cells(column)
        return 2 * sum(_number(cell) is not None for cell in cells) >= len(cells) > 0

    def _read(self, row: Row, column: int | None, least: int = -MAX_NUMBER) -> int | None:
        if column is None or not (text := row.at(column)):
            return None
        if (number := _number(text)) is None or number < least:
            where = f"line {row.line}, column {shown(self.header.cells[column])}"
            self.faults.append(f"{where}: {shown(text)} is no {'score' if least < 0 else 'length'}")
        return least if number is None else number

    def games(self) -> list[Playtest]:
        scores = [n for n in self._columns(SCORE) if self._holds_numbers(n)] or self._columns(SCORE)
        unknown = [n for n in self._columns(None) if self._holds_numbers(n)]
        placed = [n for n in (*scores, *unknown) if self.headings[n].place is not None]
        named = [n for n in scores if n in placed] or placed
        if not self.rows:
            self.faults.append("it has no games")
            return []
        by_seat = len(self._columns(NAME)) == 1 or self._column(SEAT) is not None
        if len(named) < 2 and len(scores) > 1 and by_seat:
            self.faults.append("it has several columns of scores for a seat; keep only the total")
        if len(named) > 1 or len(scores) > 1:
            return self._by_game(named if len(named) > 1 else scores)
        people = [n for n in unknown if not _words(self.header.cells[n]) & self.game_words]
        if len(people) > 1 and not by_seat and all(self._is_outcome(n, people) for n in scores):
            return self._by_game(people)
        if scores:
            return self._by_seat(scores[0])
        if len(unknown) > 1 and not by_seat:  # Like `Anna's Life`.
            return self._by_game(unknown)
        self.faults.append("it has no column of scores")
        if by_seat and self._column(GAME) is None and self._column(SEAT) is None:
            self.faults.append("it has no column that says which game a row belongs to")
        for row in self.rows:
            self._read(row, self._column(ROUNDS), 1)
        return []

    def _by_game(self, columns: list[int]) -> list[Playtest]:
        places = [self.headings[n].place for n in columns]
        if in_order := None not in places:
            columns = sorted(columns, key=lambda n: self.headings[n].place or 0)
            if len(set(places)) < len(places):
                self.faults.append("two columns of scores name the same seat")
        found = []
        for row in self.rows:
            start = None if in_order else self._starter(row, columns)
            cells = [self._read(row, n) for n in columns[start or 0 :] + columns[: start or 0]]
            scores = tuple(score for score in cells if score is not None)
            if len(scores) == 1 or (in_order and None in cells[: len(scores)]):
                self.faults.append(f"line {row.line} lacks a score")
            if scores:
                rounds = self._read(row, self._column(ROUNDS), 1)
                found.append(Playtest(scores, rounds, in_order or start is not None))
        return found

    def _starter(self, row: Row, columns: list[int]) -> int | None:
        """Return which of the people who head these columns began a game, if that was noted."""
        people = [self.header.cells[n].casefold() for n in columns]
        noted = (row.at(n) for n in self.headings if _words(self.header.cells[n]) & _STARTS)
        return next((people.index(c) for c in map(str.casefold, noted) if c in people), None)

    def _grouped(self) -> Iterator[list[Row]]:
        """A game's name may stand in its first row alone. Unnamed games have each seat once."""
        game, seat, games = self._column(GAME), self._column(SEAT), dict[str, list[Row]]()
        marks, key = (
            [row.at(seat if seat is not None else self._column(NAME)) for row in self.rows],
            "",
        )
        if game is None and seat is None and self._column(NAME) is not None:
            self.faults.append("it has no column that says which game a row belongs to")
        seen: set[str] = set()
        for row, mark in zip(self.rows, marks, strict=True):
            if game is not None:
                key = tidy(row.at(game)) or key
            elif not mark or tidy(mark) in seen:
                key, seen = str(row.line), set()
            seen.add(tidy(mark))
            games.setdefault(key, []).append(row)
        return iter(games.values())

    def _by_seat(self, column: int) -> list[Playtest]:
        found = []
        games = list(self._grouped())
        if any(len(rows) > 1 for rows in games):
            alone = [rows[0].line for rows in games if len(rows) == 1]
            self.faults += [f"the game of line {line} has no other seat" for line in alone]
        for rows in games:
            places = [_place(row.at(self._column(SEAT))) for row in rows]
            if in_order := None not in places:
                if len(set(places)) < len(places):
                    self.faults.append(f"the game of line {rows[0].line} has a seat twice")
                rows = sorted(rows, key=lambda row: _place(row.at(self._column(SEAT))) or 0)
            scores = [self._read(row, column) for row in rows]
            self.faults += [f"line {row.line} lacks a score" for row in rows if not row.at(column)]
            lengths = {self._read(row, self._column(ROUNDS), 1) for row in rows} - {None}
            if len(lengths) > 1:
                self.faults.append(f"the game of line {rows[0].line} has two numbers of rounds")
            known = tuple(score or 0 for score in scores)
            found.append(Playtest(known, next(iter(lengths), None), in_order))
        return found


def _table(path: Path, game: Game) -> list[Playtest]:
    table = _Table(*_rows(path), game)
    found = table.games()
    if table.faults:
        headings = listing([shown(cell) for cell in table.header.cells if cell], MAX_FAULTS)
        faults = listing(table.faults, MAX_FAULTS)
        raise InputError(f"{path}: {faults}. Its headings are {headings}. {_SHAPES}")
    return found
