"""The part of a position's plain data that house rules add, under the key `house`."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from pangaia_sim.core.compiled.bits import bitset, members
from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.errors import PositionError, lookup, shown, whole
from pangaia_sim.core.hooks import MAX_FIRINGS, MAX_QUEUED, MAX_SAVED, NOBODY, House
from pangaia_sim.core.positions import require
from pangaia_sim.core.setup import Flag, Model, between, validate
from pangaia_sim.core.state import State
from pangaia_sim.house_rules.code import RESERVED
from pangaia_sim.house_rules.common import MAX_OWED, MAX_POINTS, SEAT
from pangaia_sim.house_rules.reading import MAX_COUNT, Counter
from pangaia_sim.house_rules.runtime import OPTIONS
from pangaia_sim.house_rules.translation import MAX_DEEDS, Translation

KEY = "house"
Word = Annotated[int, between(-(2**63), 2**63 - 1)]
Detail = Annotated[int, between(-MAX_COUNT, MAX_COUNT)]
Seat = Annotated[int, between(0, MAX_SEATS - 1)]


class Waiting(Model):
    """A moment that rules have yet to act on, by the numbers that the kernels know it by."""

    moment: Annotated[int, between(1, OPTIONS - 1)]
    seat: Annotated[int, between(NOBODY, MAX_SEATS - 1)]
    details: tuple[Detail, Detail, Word]


class Asked(Model):
    number: Annotated[int, between(1, 127)]  # Of the choice, counted through the files.
    mover: Seat
    place: Seat = 0
    options: list[str] = Field([], max_length=128)
    fired: Flag = False
    variables: list[Word] = Field([], max_length=MAX_SAVED - RESERVED)


class Written(Model):
    """All that is left out is as at the deal."""

    counters: dict[str, Any] = {}
    fired: dict[str, list[Annotated[int, between(0, MAX_FIRINGS)]]] = {}
    points: list[Annotated[int, between(-MAX_POINTS, MAX_POINTS)]] | None = None
    order: list[Seat] | None = None
    turns: list[Annotated[int, between(-MAX_OWED, MAX_OWED)]] | None = None
    fate: list[Annotated[int, between(-1, 1)]] | None = None
    used: list[str] = []
    ended: Flag = False
    deeds: tuple[Detail, Annotated[int, between(0, MAX_DEEDS)]] = (
        0,
        0,
    )  # In which round, and how many.
    waiting: list[Waiting] = Field([], max_length=MAX_QUEUED)
    paused: Annotated[int, between(0, 127)] = 0
    postponed: str | None = None
    question: Asked | None = None


BY_SEAT = ("points", "order", "turns", "fate")


def house_in(state: State) -> Any:
    return state.game.rules.house.record.struct.from_buffer(state.position.house)


def places(
    plan: Translation, counter: Counter, players: int
) -> Iterator[tuple[tuple[str, ...], int]]:
    """Each of a counter's cells, with the names of what it counts."""
    axes = [
        [(str(n), n) for n in range(players)] if noun is SEAT
        else [(name, n) for n, name in enumerate(plan.names_of(noun)) if name]
        for noun in counter.per
    ]  # fmt: skip
    for parts in itertools.product(*axes):
        index = 0
        for (_, number), size in zip(parts, counter.shape, strict=True):
            index = index * size + number
        yield tuple(name for name, _ in parts), counter.first + index


def counted(plan: Translation, counter: Counter, state: State) -> Any:
    """A number, a list by seat, or a table of the counts that have changed."""
    cells = house_in(state).cells
    found = {" ".join(key): cells[at] for key, at in places(plan, counter, state.game.players)}
    if counter.per in ((), (SEAT,)):
        return list(found.values()) if counter.per else found[""]
    return {key: value for key, value in found.items() if value != counter.start}


def write(plan: Translation, state: State) -> dict[str, Any]:
    h, players = house_in(state), state.game.players
    data = {
        "counters": {counter.name: counted(plan, counter, state) for counter in plan.counters},
        "fired": {
            rule.name: h.cells[MAX_SEATS * index :][:players]
            for index, rule in enumerate(plan.rules)
        },
        **{key: getattr(h, key)[:players] for key in BY_SEAT},
        "used": [plan.rules[index].name for index in members(h.used)],
        "ended": bool(h.ended),
        "deeds": [h.round, h.deeds],
    }
    if h.asking:
        question, variables = plan.questions[h.asking - 1], h.saved[RESERVED:]
        options = [64 * word + n for word in range(2) for n in members(h.options[word])]
        while variables and not variables[-1]:
            variables.pop()
        data["question"] = {
            "number": h.asking, "mover": h.mover, "place": h.place, "fired": bool(h.saved[1]),
            "options": [] if question.secret else [_option(plan, h.asking, n) for n in options],
            "variables": variables,
        }  # fmt: skip
    if h.queued:
        data["waiting"] = [
            {"moment": moment, "seat": seat, "details": [a, b, third]}
            for (moment, seat, a, b), third in zip(h.queue[: h.queued], h.thirds, strict=False)
        ]
        data["paused"] = h.paused
        data["postponed"] = plan.actions[h.postponed - 1] if h.postponed else None
    return data


def _option(plan: Translation, question: int, option: int) -> str:
    return plan.actions[plan.answers[question - 1][option]].removeprefix("choose ")


def read(plan: Translation, state: State, data: dict[str, Any]) -> None:
    """Fill in the house, which is as at the deal, and then have the game read the rest."""
    rest = {key: value for key, value in data.items() if key != KEY}
    given = validate(Written, data.get(KEY) or {}, f"position: {KEY}", PositionError)
    s, h, names = state.position, house_in(state), [rule.name for rule in plan.rules]
    for key in BY_SEAT:
        if (values := getattr(given, key)) is not None:
            getattr(h, key)[: s.players] = _by_seat(state, key, values)
    require(sorted(h.order[: s.players]) == [*range(s.players)], "order must list each seat once")
    playing = h.fate[: s.players].count(0)
    require(s.over or playing >= min(s.players, 2), "too few seats are left for the game to go on")
    require(s.over or not given.ended, "a rule has ended the game, but it is not over")
    for name, counts in given.fired.items():
        first = MAX_SEATS * names.index(lookup(name, names, "rule", PositionError))
        h.cells[first : first + s.players] = _by_seat(state, f"fired.{name}", counts)
    for name, value in given.counters.items():
        counters = {counter.name: counter for counter in plan.counters}
        _read_counter(
            plan, counters[lookup(name, counters, "counter", PositionError)], state, value
        )
    h.used = bitset(names.index(lookup(name, names, "rule", PositionError)) for name in given.used)
    h.ended, (h.round, h.deeds) = given.ended, given.deeds
    asked = s.player
    _read_queue(plan, state, given)
    s.player = h.mover if h.asking else asked
    plan.vocabulary.rules.read(state, rest)
    fits = s.over or plan.vocabulary.may_pause(s, state.table, h.paused)
    require(fits and not (s.over and h.queued), "the game cannot wait for house rules here")
    require(
        not h.asking or s.phase in plan.vocabulary.rests, "a rule asks in the middle of an action"
    )
    s.player = asked


def _by_seat(state: State, key: str, values: list[int]) -> list[int]:
    require(len(values) == state.game.players, f"{key} needs a number for each seat")
    return values


def _read_counter(plan: Translation, counter: Counter, state: State, given: Any) -> None:
    cells = {" ".join(key): at for key, at in places(plan, counter, state.game.players)}
    if isinstance(given, list) and counter.per == (SEAT,):
        given = dict(enumerate(_by_seat(state, counter.name, given)))
    given = given if counter.per else {"": given}
    require(isinstance(given, dict), f"the counter {counter.name} cannot be {shown(given)}")
    for key, value in given.items():
        at = cells[lookup(str(key), cells, f"place in {counter.name}:", PositionError)]
        house_in(state).cells[at] = whole(value, counter.name, -MAX_COUNT, MAX_COUNT, PositionError)


def _read_queue(plan: Translation, state: State, given: Written) -> None:
    h: House = house_in(state)
    players, asked = state.game.players, given.question
    h.queued, h.paused = len(given.waiting), given.paused
    for n, waiting in enumerate(given.waiting):
        require(waiting.seat < players, f"a moment waits for seat {waiting.seat}")
        *h.queue[n][2:], h.thirds[n] = waiting.details
        h.queue[n][:2] = waiting.moment, waiting.seat
    require(h.queued or not (h.paused or given.postponed), "the game waits, but for no moment")
    if given.postponed:
        h.postponed = 1 + plan.actions.index(
            lookup(given.postponed, plan.actions, "action", PositionError)
        )
    if asked is None:
        return
    require(asked.number <= len(plan.questions), f"the rules have no question {asked.number}")
    question, answers = plan.questions[asked.number - 1], plan.answers[asked.number - 1]
    trigger = plan.triggers[question.trigger]
    require(h.queued and h.queue[0][0] == trigger.moment, "no moment has led to the question")
    require(max(asked.mover, asked.place) < players, "the question is of a seat that nobody takes")
    require(trigger.for_each_seat or not asked.place, "the question's rule runs only once")
    h.asking, h.mover, h.place, h.rule = asked.number, asked.mover, asked.place, question.trigger
    h.saved[: RESERVED + len(asked.variables)] = [asked.number, asked.fired, *asked.variables]
    options = {_option(plan, asked.number, option): option for option in answers}
    chosen = [options[lookup(name, options, "option", PositionError)] for name in asked.options]
    h.options[:] = [bitset(n % 64 for n in chosen if n // 64 == word) for word in range(2)]
