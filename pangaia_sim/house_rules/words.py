"""A game under house rules in words, and its picture. The game's own code does most of each."""

from __future__ import annotations

import functools
import string
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pangaia_sim.core.contract import Event, Result, optional_module
from pangaia_sim.core.engine import NO_ACTION, ONE_STEP
from pangaia_sim.core.hooks import NOBODY
from pangaia_sim.core.labels import seat_name, the_seat
from pangaia_sim.core.state import State
from pangaia_sim.core.values import as_typed
from pangaia_sim.games.pictures.shapes import Spot
from pangaia_sim.house_rules.functions import Question
from pangaia_sim.house_rules.positions import counted, house_in, places
from pangaia_sim.house_rules.reading import Rule
from pangaia_sim.house_rules.translation import Translation
from pangaia_sim.house_rules.vocabulary import FLAG, NUMBER, Kind, Noun

JUDGING = ("team", "rank", "tie_break", "victory")  # The numbers that decide who wins.


class _Amounts(string.Formatter):
    """`{done:gain}` is "gains 2" or "loses 2"."""

    def format_field(self, value: Any, spec: str) -> str:
        if spec != "gain":
            return str(value)
        return f"gains {value}" if value > 0 else f"loses {-value}"


def as_for_mover(state: State) -> State:
    """A copy for the game's own words: no seat is being asked, and a move sets off no rule."""
    view = state.copy()
    h = house_in(view)
    if h.asking:
        view.position.player, h.asking = h.mover, 0
    h.acting = 1
    return view


def _titled(rule: Rule) -> str:
    return f"{rule.name} ({rule.about})" if rule.about else rule.name


class Words:
    """Its methods stand in for those of the game's `Rules`."""

    def __init__(self, plan: Translation) -> None:
        self.plan, self.base = plan, plan.vocabulary.rules
        self.abouts = {rule.name: rule.about or "a house rule" for rule in plan.rules}

    def question(self, state: State) -> Question | None:
        asking = house_in(state).asking
        return self.plan.questions[asking - 1] if asking else None

    def asking(self, question: Question) -> str:
        return f"{question.rule.name}: {question.words or question.rule.about or 'choose'}"

    def text(self, state: State, seat: int | None) -> str:
        plan, h, players = self.plan, house_in(state), state.game.players
        keywords = state.game.setup.house_rules
        values = {key: value for file in keywords for key, value in file.keywords.items()}
        lines = ["House rules:"]
        for rule in plan.rules:
            own = (f"{key}={as_typed(values[f'{rule.name}.{key}'])}" for key in rule.keywords)
            lines.append(f"  {' '.join([_titled(rule), *own])}")
        lines += [f"  {it.name}: {as_typed(counted(plan, it, state))}" for it in plan.counters]
        if h.order[:players] != [*range(players)]:
            lines.append(f"  order of this round: {', '.join(map(seat_name, h.order[:players]))}")
        for what, numbers in (("points awarded", h.points), ("turns owed", h.turns)):
            if any(numbers):
                lines.append(f"  {what}: {as_typed(numbers[:players])}")
        lines += [f"  {the_seat(out)} is out" for out in range(players) if h.fate[out] < 0]
        if question := self.question(state):
            lines.append(f"The {seat_name(state.player)} is asked by {self.asking(question)}")
        return "\n".join([self.base.text(as_for_mover(state), seat), "", *lines])

    def guide(self, setup: Any) -> Mapping[str, Sequence[str]]:
        """The house rules come first, since they overrule what follows."""
        changed = [
            f"{name} is {as_typed(value)}."
            for it in setup.house_rules
            for name, value in it.keywords.items()
        ]
        rules = [f"{rule.name}: {rule.about}" for rule in self.plan.rules if rule.about]
        names = ", ".join(file.name for file in setup.house_rules)
        opening = f"The house rules of {names} overrule the other sections."
        return {"House rules": [opening, *rules, *changed], **self.base.guide(setup)}

    def result(self, state: State) -> Result:
        parts, remarks = self.base.result(as_for_mover(state))
        columns: list[Any] = [state.game.rules.columns() for _ in range(state.game.players)]
        for seat, report in enumerate(columns):
            state.game.engine.report(state.position, state.table, seat, report)
        points = [report.house_points for report in columns]
        judges = [
            rule
            for rule in self.plan.rules
            if any(it.decorator == "teams" or it.subject in JUDGING for it in rule.uses)
        ]
        notes = [f"The winner is decided by {_titled(rule)}." for rule in judges]
        if house_in(state).ended:
            remarks = ["A house rule ended the game."]
        return Result(
            {**parts, "House rules": points} if any(points) else parts, [*remarks, *notes]
        )

    def _action(self, state: State, action: int, own: Callable[..., str], is_own: bool) -> str:
        plan = self.plan
        if action < len(self.base.actions):
            return own(as_for_mover(state), action)
        if action < plan.first_action:
            return plan.vocabulary.spares.describe(state, action, self.abouts, is_own)
        if action in plan.played:
            return f"use {_titled(plan.played[action])}"
        question = self.question(state)
        hidden = question is None or (question.secret and not is_own)
        choice = "choose in secret" if hidden else plan.actions[action]
        return f"{choice} ({self.asking(question)})" if question else choice

    def describe(self, state: State, action: int) -> str:
        return self._action(state, action, self.base.describe, True)

    def announce(self, state: State, action: int) -> str:
        return self._action(state, action, self.base.announce or self.base.describe, False)

    def brief(self, state: State, action: int) -> str:
        words = self._action(state, action, self.base.brief or self.base.describe, True)
        return words if action < len(self.base.actions) else words.partition(" (")[0]

    def why_not(self, state: State, action: int) -> str:
        plan, h = self.plan, house_in(state)
        if question := self.question(state):
            return f"that is not among the options of {self.asking(question)}"
        probe = state.copy()
        house_in(probe).query = action + 1
        state.game.engine.advance(probe.position, probe.table, NO_ACTION, ONE_STEP, 0)
        if (answer := house_in(probe).query) < 0:
            rule = plan.rules[-1 - answer]
            if any(use.decorator in plan.vocabulary.cards for use in rule.uses):
                return f"{_titled(rule)} has nothing to act on"
            return f"it is forbidden by the house rule {_titled(rule)}"
        if action in plan.played:
            is_used = h.used >> plan.rules.index(plan.played[action]) & 1
            why = "has been used in this turn" if is_used else "cannot be used now"
            return f"the house rule {_titled(plan.played[action])} {why}"
        if action >= len(self.base.actions):
            return "no house rule offers that now"
        return self.base.why_not(as_for_mover(state), action)

    def _named(self, kind: Kind, number: int) -> Any:
        if kind is FLAG:
            return "true" if number else "false"
        if not isinstance(kind, Noun) or kind is NUMBER:
            return number
        if kind is self.plan.vocabulary.seat:
            return the_seat(number)
        name = self.plan.names_of(kind)[number]
        return name.title() if kind.constants else name

    def narrate(self, state: State, event: Event, seat: int | None) -> str:
        plan, (name, _, what) = self.plan, event.kind.partition(":")
        if not what:
            return self.base.narrate(as_for_mover(state), event, seat)
        rule = next(rule.name for rule in plan.rules if rule.name.lower() == name)
        if what == "counter":
            for counter in plan.counters:
                for key, cell in places(plan, counter, state.game.players):
                    if cell == event.a:
                        index = f"[{', '.join(key)}]" if key else ""
                        return f"{rule}: {counter.name}{index} is now {event.b}"
        if what == "=turn_order":
            place = 1 + house_in(state).order[:].index(event.seat)
            return f"{rule}: {the_seat(event.seat)} has place {place} in this round"
        if what.startswith("="):
            number = plan.vocabulary.numbers[what[1:]]
            new, old = (self._named(number.kind, value) for value in (event.a, event.b))
            whose = "" if event.seat == NOBODY else f" for {the_seat(event.seat)}"
            return f"{rule}: {what[1:].replace('_', ' ')} is {new}{whose}, not {old}"
        word = plan.vocabulary.words[what]
        told = [it for it in word.parameters if it.name != "amount"]
        parts = {it.name: self._named(it.kind, n) for it, n in zip(told, event[1:], strict=False)}
        return f"{rule}: {_Amounts().format(word.tells or '', done=event.c, **parts)}"

    def draw(self, state: State, seat: int | None) -> Any:
        """A space of the picture stands for the choice of it. Other options are left to buttons."""
        view, question, own = as_for_mover(state), self.question(state), len(self.base.actions)
        picture = optional_module(self.base, "picture").draw(view, seat)  # type: ignore[union-attr]
        picture.tag = functools.partial(lambda tag, n: tag(n) if n < own else "", picture.tag)
        if question:
            picture.advice = f"The {seat_name(state.player)} is asked by {self.asking(question)}"
            if question.noun.name == "space":
                spaces = set(self.plan.names_of(question.noun))
                picture.spots[:] = [_as_choice(spot, spaces) for spot in picture.spots]
        return picture


def _as_choice(spot: Spot, spaces: set[str]) -> Spot:
    named = spaces.intersection(action.split()[-1] for action in spot.actions)
    return spot._replace(actions=tuple(f"choose {space}" for space in named))
