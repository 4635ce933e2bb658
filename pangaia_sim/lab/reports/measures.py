"""The measures that a study can name, and how each is counted in rows of results."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core import topics
from pangaia_sim.core.contract import MAX_SEATS, Rules
from pangaia_sim.core.errors import InputError, shown, tidy, unknown
from pangaia_sim.core.game import Game
from pangaia_sim.core.labels import seat_name, the_seat
from pangaia_sim.core.strategies import declared
from pangaia_sim.lab.estimates import SHARES
from pangaia_sim.lab.reports.topics import topics_of

NUMBER, SHARE, WORTH = "number", "share", "worth"
SEATS, COMEBACKS, ROUNDS = "seats", "comebacks", "rounds"
_SEAT_OF = {tidy(seat_name(seat)): seat for seat in range(MAX_SEATS)}
_SEAT_OF |= {f"seat_{seat}": seat for seat in range(MAX_SEATS)}
_OF_SEAT = re.compile(rf"(.+)_of_(?:the_)?({'|'.join(_SEAT_OF)})")


@dataclass(frozen=True)
class Measure:
    """The mean of a `column`, or its total over that of `per`; or the worth of a kind of move."""

    label: str  # In a sentence.
    name: str  # Among the others of its group.
    unit: str
    column: str  # For a worth, the kind of move.
    per: str | None = None
    seat: int | None = None
    value: str | None = None  # With this, it counts the rows in which the column has the value.

    def counts(self, rows: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
        """Return each row's total and weight. A setup that lacks a column never counted it."""
        names = {tidy(str(name)): name for name in rows}

        def column(name: str) -> pd.Series:
            return rows[names[tidy(name)]] if tidy(name) in names else pd.Series(0, rows.index)

        if self.column == COMEBACKS:
            total, weight = rows["win"] * (rows["deficit"] > 0), rows["win"]
        elif self.value is not None:
            total, weight = column(self.column).astype(str).map(tidy) == self.value, 1
        else:
            total, weight = column(self.column), column(self.per) if self.per else 1
        used = np.ones(len(rows)) if self.seat is None else rows["seat"] == self.seat
        if ROUNDS in (self.column, self.per):
            used = used * ~rows["stalled"]
        return total.astype(float) * used, pd.Series(weight, rows.index, float) * used

    def check(self, sample: pd.DataFrame, others: list[str]) -> None:
        """Refuse a column that the results will not have. `others` are the game's other names."""
        names = {tidy(str(name)): name for name in sample}
        for name in filter(None, (self.column, self.per)) if self.column != COMEBACKS else ():
            if tidy(name) not in names:
                raise InputError(unknown("measure", name, [*names.values(), *others]))
            values = sample[names[tidy(name)]]
            labels = list(map(str, values.cat.categories)) if values.dtype == "category" else []
            if labels and self.value is None:
                raise InputError(f'{name} holds names; count one, like "{name} is {labels[0]}"')
            if labels and self.value not in [tidy(label) for label in labels]:
                raise InputError(unknown(f"value of {name}", self.value, labels))


def tables_of(rules: Rules, setup: Mapping[str, Any]) -> dict[str, list[Measure]]:
    """Return the measures of a game's own tables in a report, by their titles."""
    return {topic.title: list(_of_topic(topic)) for topic in _tables(rules, setup)}


def _tables(rules: Rules, setup: Mapping[str, Any]) -> Iterator[Any]:
    for topic in (one for one in topics_of(rules) if one.when(setup)):
        topic = topic.topic(topic.title, setup) if isinstance(topic, topics.BySetup) else topic
        if isinstance(topic, topics.Averages | topics.Ratios | topics.Points):
            yield topic


def _of_topic(topic: Any) -> Iterator[Measure]:
    for name, columns in topic.columns.items():
        is_source = isinstance(topic, topics.Points)
        label = f"the score from {name}" if is_source else f"{topic.title} ({name})"
        if isinstance(topic, topics.Ratios):
            yield Measure(label, name, SHARE if topic.share else NUMBER, *columns)
        else:
            yield Measure(label, name, NUMBER, columns)


def names_in(game: Game) -> list[str]:
    """Return what can be named in a setup, besides its columns."""
    kinds = declared(game.rules).named(game.setup)
    worths = [*dict.fromkeys(one.group for one in kinds.values() if one.group), *kinds]
    titles = tables_of(game.rules, game.setup_dict)
    return [SEATS, COMEBACKS, *titles, *(f"worth of {name}" for name in worths)]


def measures_in(game: Game, text: str) -> list[Measure]:
    """Read a name, or several with commas between them. A move that the setup lacks has none."""
    for title, measures in tables_of(game.rules, game.setup_dict).items():
        if tidy(title) == tidy(text):
            return measures
    if "," in text:
        return [one for part in text.split(",") for one in measures_in(game, part)]
    name = tidy(text)
    if name == SEATS:
        return [_of_column("win", seat) for seat in range(game.players)]
    if name.startswith("worth_of_"):
        return list(_worths(game, name.removeprefix("worth_of_")))
    if match := _OF_SEAT.fullmatch(name):
        return [_of_column(match[1], _SEAT_OF[match[2]])]
    return [_of_column(name, None)]


def _worths(game: Game, wanted: str) -> Iterator[Measure]:
    for kind, one in declared(game.rules).named(game.setup).items():
        if wanted in (tidy(kind), tidy(one.group)) and wanted:
            yield Measure(f"the worth of {one.words}", one.title or one.words, WORTH, kind)


def _of_column(text: str, seat: int | None) -> Measure:
    column, *per = (tidy(part) for part in text.split("/"))
    column, _, value = column.partition("_is_")
    column = {"length": ROUNDS, "win_rate": "win"}.get(column, column)
    if per[1:] or not all([column, *per]) or (per and (value or column == COMEBACKS)):
        raise InputError(f"{shown(text)} is no measure; a ratio is like life / rituals_played")
    is_share = bool(value) or (column in (*SHARES, COMEBACKS) and not per)
    label = {"win": "the win rate", ROUNDS: "the length in rounds"}.get(column, column)
    label = "the share of comebacks" if column == COMEBACKS else label
    label = (
        f"the share of {column} {value}" if value else " / ".join([column, *per]) if per else label
    )
    name = label
    if seat is not None:
        name = the_seat(seat) if column == "win" else f"{label} of {the_seat(seat)}"
        label = f"{the_seat(seat)}'s {label.removeprefix('the ')}"
    unit = SHARE if is_share else NUMBER
    return Measure(label, name, unit, column, next(iter(per), None), seat, value or None)
