"""All of a setup's house rules as the source of three entries, with tables that describe them."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from pangaia_sim.core.compiled.bits import bitset
from pangaia_sim.core.contract import MASK_WORDS, MAX_ACTIONS, MAX_SEATS
from pangaia_sim.core.errors import RuleError, tidy, unknown
from pangaia_sim.core.hooks import MAX_CELLS, MAX_KEYWORDS, Verdict, When
from pangaia_sim.core.strategies import Strategy, by_first_word, declared
from pangaia_sim.house_rules.code import ASKING, function, indented
from pangaia_sim.house_rules.expressions import Value, width
from pangaia_sim.house_rules.functions import Function, Mode, Question
from pangaia_sim.house_rules.reading import Counter, Rule, Use
from pangaia_sim.house_rules.runtime import (
    DECLINE,
    MAX_QUESTIONS,
    MAX_RULES,
    MAX_TRIGGERS,
    OPTIONS,
    QUEUE,
)
from pangaia_sim.house_rules.vocabulary import (
    FLAG,
    NUMBER,
    NUMBER_OF,
    OPTION,
    ORDINAL,
    Kind,
    Many,
    Moment,
    NewCard,
    Noun,
    Quantity,
    Vocabulary,
)

MAX_KERNELS = 120
MAX_LINES = 2500  # Of generated source. So many take about a minute to compile.
MAX_DEEDS = 500  # In one round.


class Trigger(NamedTuple):
    """A rule that acts, and what sets it off."""

    rule: Rule
    kernel: str
    moment: int
    for_each_seat: bool = False
    actions: Sequence[int] = ()  # For a move,
    early: bool = False  # which it comes before, or else after.
    is_played: bool = False  # Whether it is an action or a card, and so fires even to no effect.


class Translation:
    """The rules must have been enlisted in the setup, where its game lists its own cards."""

    DICE = ("roll", "chance")  # Verbs by which a rule has not yet fired.

    def __init__(
        self, vocabulary: Vocabulary, setup: Any, rules: list[Rule], counters: list[Counter]
    ) -> None:
        self.vocabulary, self.setup, self.rules, self.counters = vocabulary, setup, rules, counters
        self.keywords = [(rule.name, keyword) for rule in rules for keyword in rule.keywords]
        self._limit(rules[-1].place, len(rules), MAX_RULES, "rules")
        self._limit(rules[-1].place, len(self.keywords), MAX_KEYWORDS, "keywords")
        self.kernels: dict[str, Any] = {}  # Of the game, by their names in the source.
        self.functions: dict[str, str] = {}  # The generated kernels' sources.
        self.options: list[str] = []
        self.events: list[tuple[Rule, str]] = []
        self.questions: list[Question] = []
        self.triggers: list[Trigger] = []
        self.changed: set[int] = set()
        self.guarded: set[int] = set()
        self.played: dict[int, Rule] = {}  # The rules that are actions, by action.
        self.new_cards = self._new_cards()
        self.cells = self._lay_out_counters()

        self.saved = 0  # The most variables that a question keeps.
        # The names in its decorators, and after any dot.
        self.mentioned = {tidy(use.subject) for rule in rules for use in rule.uses}
        for tree in (it for rule in rules for it in (rule.node, *rule.source.helpers.values())):
            self.mentioned |= {it.attr for it in ast.walk(tree) if isinstance(it, ast.Attribute)}
        spares = vocabulary.spares.names(self.new_cards, self.mentioned)
        self.actions = [*vocabulary.rules.actions, *spares]
        self.first_action = len(self.actions)  # Of those that the game's kernels never see.
        self._jobs: list[str] = []  # The bodies of `act`, `number` and `amend`.
        self._numbers: list[str] = []
        self._offers: list[str] = []
        self._bans: list[str] = []
        for rule in rules:
            for use in rule.uses:
                self._translate(rule, use)
        self.answers = [self._answers(question) for question in self.questions]
        self._limit(rules[-1].place, len(self.actions), MAX_ACTIONS, "actions, with the game's")
        self.entries = self._entries()
        self.source = "\n".join([*self.functions.values(), *self.entries.values()])
        self._limit(rules[-1].place, self.source.count("\n"), MAX_LINES, "steps of compiled code")

    @staticmethod
    def _limit(place: str, found: int, most: int, what: str) -> None:
        if found > most:
            raise RuleError(f"{place}: a setup's house rules can have {most:,} {what} at most")

    def _new_cards(self) -> dict[Noun, list[str]]:
        found: dict[Noun, list[str]] = {}
        for rule in self.rules:
            for use in rule.uses:
                card = self.vocabulary.cards.get(use.decorator)
                if card and card.enlist is None:
                    if tidy(rule.name) in map(tidy, card.noun.names):  # type: ignore[arg-type]
                        rule.source.refuse(rule.node, f"the game has a {card.noun} of this name")
                    found.setdefault(card.noun, []).append(rule.name)
                    self._limit(
                        rule.place, len(found[card.noun]), card.room, f"of @{use.decorator}"
                    )
        return found

    def _lay_out_counters(self) -> int:
        cells = MAX_SEATS * len(self.rules)
        for counter in self.counters:
            counter.first, counter.shape = (
                cells,
                tuple(len(self.names_of(it)) for it in counter.per),
            )
            cells += counter.size
        self._limit(self.rules[-1].source.name, cells, MAX_CELLS, "counts")
        return cells

    # What `Function` asks for.

    def names_of(self, noun: Noun) -> Sequence[str]:
        if noun is OPTION:
            return self.options
        names = noun.names(self.setup) if callable(noun.names) else noun.names
        return [*names, *self.new_cards.get(noun, ())]

    def kernel(self, kernel: Any) -> str:
        name = next((name for name, known in self.kernels.items() if known is kernel), None)
        self.kernels[name := name or f"word_{len(self.kernels)}"] = kernel
        return name

    def add_function(self, source: Callable[[str], str], place: str) -> str:
        self._limit(place, len(self.functions) + 1, MAX_KERNELS, "rules and calls of helpers")
        name = f"rule_{len(self.functions)}"
        self.functions[name] = source(name)
        return name

    def option(self, text: str, place: str) -> int:
        if tidy(text) not in map(tidy, self.options):
            self.options.append(text.strip())
            self._limit(place, len(self.options), 64, "named options")
        return list(map(tidy, self.options)).index(tidy(text))

    def event(self, rule: Rule, what: str) -> int:
        if (rule, what) not in self.events:
            self.events.append((rule, what))
        return len(self.vocabulary.rules.events) + 1 + self.events.index((rule, what))

    def question(self, question: Question) -> int:
        self.questions.append(question._replace(trigger=len(self.triggers)))
        self._limit(question.rule.place, len(self.questions), MAX_QUESTIONS, "choices")
        number = len(self.questions)
        if question.secret:
            options = f"h.options[0] = {question.secret}(s, t, s.player)"
            self._jobs += [f"if job == {OPTIONS + number}:", *indented([options])]
        return number

    # Each use of a rule.

    def _translate(self, rule: Rule, use: Use) -> None:
        vocabulary, subject = self.vocabulary, tidy(use.subject)
        if use.decorator in vocabulary.cards:
            self._card(rule, vocabulary.cards[use.decorator])
        elif use.decorator == "action":
            self._action(rule)
        elif use.decorator == "forbid":
            self._ban(rule, self._move(rule, use))
        elif (use.decorator, subject) in vocabulary.moments:
            self._at_moment(rule, vocabulary.moments[use.decorator, subject])
        elif use.decorator in ("before", "after"):
            self._at_move(rule, self._move(rule, use), early=use.decorator == "before")
        else:
            name = NUMBER_OF.get(use.decorator, subject)
            if name not in vocabulary.numbers:
                rule.source.refuse(use.node, unknown("number", use.subject, vocabulary.numbers))
            self._change(rule, name, vocabulary.numbers[name], adds=use.decorator == "points")

    def moves(self) -> dict[str, Strategy]:
        """The kinds of move that `never=` names, and each first word of an action."""
        base = self.vocabulary.rules
        named = {**self.vocabulary.moves, **declared(base).named(self.setup)}
        return self.with_spares(by_first_word(base.actions) | named)

    def with_spares(self, moves: Mapping[str, Strategy]) -> dict[str, Strategy]:
        """Add the game's actions for house rules to their kinds."""
        kinds = self.vocabulary.spares.kinds
        return {
            name: move._replace(
                actions=[*move.actions, *(n for n in kinds.get(name, ()) if n < self.first_action)]
            )
            for name, move in moves.items()
        }

    def _move(self, rule: Rule, use: Use) -> Strategy:
        moves = self.moves()
        if tidy(use.subject) not in moves:
            moments = [name for when, name in self.vocabulary.moments if when == use.decorator]
            what = "moment or kind of move" if moments else "kind of move"
            rule.source.refuse(use.node, unknown(what, use.subject, (*moments, *moves)))
        move = moves[tidy(use.subject)]
        if use.decorator == "before" and self.vocabulary.later_steps.issuperset(move.actions):
            fault = f"no rule can act before {use.subject!r}, which is in the middle of an action"
            rule.source.refuse(use.node, fault)
        return move

    def _kernel_of(
        self, function: Function, given: Mapping[str, Kind], slots: Sequence[str]
    ) -> str:
        """Add a rule's kernel, whose parameters `slots` hold what is `given`."""
        values = {
            name: Value(NUMBER, (f"{slot} + 1",))
            if kind is ORDINAL
            else Value(kind, (slot, "0")[: width(kind)])
            for (name, kind), slot in zip(given.items(), slots, strict=False)
        }
        kernel = self.add_function(function.as_rule(values), function.rule.place)
        self.saved = max(self.saved, len(function.code.saved()))
        return kernel

    def _add_trigger(self, trigger: Trigger) -> None:
        index, rule = len(self.triggers), trigger.rule
        self.triggers.append(trigger)
        self._limit(rule.place, len(self.triggers), MAX_TRIGGERS, "moments to act on")
        fault = f"{rule.place}: rules act or ask over {MAX_DEEDS} times in a round, maybe for ever"
        fired = "True" if trigger.is_played else "run.fired"
        # A question is a deed of no seat's, or a loop around one would never be stopped.
        self._jobs += [
            f"if job == {index}:",
            f"    asks = {trigger.kernel}(s, t, h, run, seat, a, b, c) == {ASKING}",
            f"    doer = {MAX_SEATS} if asks else seat",
            f"    if asks or {fired}:",
            f"        if count_deed(s, h, {self.rules.index(rule)}, doer) > {MAX_DEEDS}:",
            f"            raise RuleError({fault!r})",
            "    if asks: return 1",
        ]

    def _at_moment(self, rule: Rule, moment: Moment) -> None:
        given = {"seat": self.vocabulary.seat, **moment.details}
        acting = Function(self, rule, rule.node, Mode.ACT)
        for_each = not moment.has_seat and "seat" in acting.wanted(list(given))
        kernel = self._kernel_of(acting, given, ("seat", "a", "b", "c"))
        self._add_trigger(Trigger(rule, kernel, moment.index, for_each))

    def _about_move(self, function: Function) -> tuple[str, list[str]]:
        """Add the kernel of a rule about the move `action`. Return it, and its details' code."""
        details = self.vocabulary.details
        wanted = [name for name in function.wanted(["seat", *details]) if name != "seat"]
        if len(wanted) > 3:
            function.refuse(function.node, "a rule can take three details of a move at most")
        given = {"seat": self.vocabulary.seat} | {name: details[name].result for name in wanted}
        code = [f"{self.kernel(details[name].kernel)}(s, t, action)" for name in wanted]
        return self._kernel_of(function, given, ("seat", "a", "b", "c")), code

    def _is_case(self, move: Strategy) -> str:
        is_case = declared(self.vocabulary.rules).is_case
        return f"{self.kernel(is_case)}(s, t, action, {move.case})" if move.case else "True"

    def _at_move(
        self, rule: Rule, move: Strategy, early: bool = False, is_played: bool = False
    ) -> None:
        kernel, details = self._about_move(Function(self, rule, rule.node, Mode.ACT))
        moment = QUEUE + len(self.triggers)
        self._jobs += [
            f"if job == {moment} and {self._is_case(move)}{' and at_rest(s)' if early else ''}:",
            f"    enqueue(h, {moment}, seat, {', '.join([*details, '0', '0', '0'][:3])})",
            "    return 1",
        ]
        self._add_trigger(
            Trigger(rule, kernel, moment, False, list(move.actions), early, is_played)
        )

    def _would_act(self, rule: Rule) -> str:
        """The code that tells whether a rule would do anything for the mover."""
        probing = Function(self, rule, rule.node, Mode.PROBE)
        kernel = self._kernel_of(probing, {"seat": self.vocabulary.seat}, ["seat"])
        return f"({kernel}(s, t, h, fresh(run), s.player, 0, 0, 0) | run.fired) != 0"

    def _action(self, rule: Rule, holds: str = "True") -> None:
        action, index = self._action_named(f"use {rule.name}"), self.rules.index(rule)
        self.played[action] = rule
        self.guarded |= set(range(MAX_ACTIONS))
        unused = f"not has(h.used, {index}) and {holds}"
        self._offers += [f"if {unused} and {self._would_act(rule)}: allow(s, {action})"]
        self._jobs += [f"if job == {QUEUE + len(self.triggers)}: h.used |= {1 << index}"]
        self._at_move(rule, Strategy("", [action]), is_played=True)

    def _ban(self, rule: Rule, move: Strategy) -> None:
        judging = Function(self, rule, rule.node, Mode.JUDGE)
        judging.kind = FLAG
        kernel, details = self._about_move(judging)
        arguments = ", ".join([*details, "0", "0", "0"][:3])
        call = f"{kernel}(s, t, h, fresh(run), s.player, {arguments})"
        self._bar(rule, move, f"{call} != 0", by_action=bool(details or move.case))

    def _bar(self, rule: Rule, move: Strategy, test: str, by_action: bool = False) -> None:
        self.guarded |= set(move.actions)
        index = self.rules.index(rule)
        masks = {word: mask for word, mask in enumerate(mask_of(move.actions)) if mask}
        if not by_action:
            any_legal = " | ".join(f"(s.legal[{word}] & {mask})" for word, mask in masks.items())
            barring = [f"bar(s, h, {index}, {word}, {mask})" for word, mask in masks.items()]
            self._bans += [f"if {any_legal} != 0 and {test}:", *indented(barring)]
            return
        for word, mask in masks.items():
            self._bans += [
                f"for member in each(s.legal[{word}] & {mask}):",
                f"    action = {64 * word} + member",
                f"    if {self._is_case(move)} and {test}: bar(s, h, {index}, {word}, 1 << member)",
            ]

    def _change(
        self, rule: Rule, name: str, number: Quantity, adds: bool = False, only: str = "True"
    ) -> None:
        computing = Function(
            self, rule, rule.node, Mode.POINTS if number.index == Verdict.POINTS else Mode.COMPUTE
        )
        computing.kind, computing.unchanged = number.kind, "0" if adds else "c"
        given = {"seat": self.vocabulary.seat} if number.has_seat else {}
        slots = [*given, *["a", "b"][: len(number.details)], "c"]
        kernel = self._kernel_of(computing, given | number.details | {"value": number.kind}, slots)
        self.changed.add(number.index)
        called = f"{kernel}(s, t, h, fresh(run), seat, a, b, value)"
        body = [f"new = {called} + value" if adds else f"new = {called}"]
        firing = [f"count_firing(s, h, {self.rules.index(rule)}, seat)"]
        if not isinstance(number.kind, Many):
            firing += [f"emit(s, {self.event(rule, f'={name}')}, seat, new, value, 0)"]
        if number.kind is NUMBER:
            fault = f"{rule.place}: {rule.name} makes {name} more than {number.high:,}"
            body += [f"new = max(new, min({number.low}, value))"]
            body += [f"if new > max({number.high}, value): raise RuleError({fault!r})"]
        if number.room is not None:
            fault = f"{rule.place}: {rule.name} gives a seat more than it can hold"
            room = f"{self.kernel(number.room)}(s, t, seat)"
            body += [f"if new > value and new > {room}: raise RuleError({fault!r})"]
        body += ["if is_used and new != value:", *indented(firing), "value = new"]
        self._numbers += [f"if which == {number.index} and {only}:", *indented(body)]

    def _card(self, rule: Rule, card: NewCard) -> None:
        number = list(map(tidy, self.names_of(card.noun))).index(tidy(rule.name))
        if card.pattern is not None:
            self._change(rule, "pattern", card.pattern, only=f"a == {number}")
        elif card.played_by is not None:
            playing = Strategy("", [card.played_by(number)])
            self._bar(rule, playing, f"not {self._would_act(rule)}")
            self._at_move(rule, playing, is_played=True)
        else:
            holder = self.kernel(self.vocabulary.words[card.held_by].kernel)
            self._action(rule, holds=f"{holder}(s, t, s.player) == {number}")

    # What follows from them all.

    def _action_named(self, name: str) -> int:
        if tidy(name) not in map(tidy, self.actions):
            self.actions.append(name)
        return list(map(tidy, self.actions)).index(tidy(name))

    def _answers(self, question: Question) -> dict[int, int]:
        """The action for each option that a question can have."""
        names = dict(enumerate(self.names_of(question.noun)))
        names |= {DECLINE: "nothing"} if question.optional else {}
        taken = len(self.vocabulary.rules.actions)
        answers = {n: self._action_named(f"choose {name}") for n, name in names.items() if name}
        if min(answers.values(), default=taken) < taken or len(set(answers.values())) < len(
            answers
        ):
            question.rule.source.refuse(question.rule.node, "an option has another action's name")
        return answers

    def _entries(self) -> dict[str, str]:
        start = ["h, run = house_of(s, t), fresh(local(Run))"]
        entries = {}
        if self._jobs:
            body = [*start, "action = a", *self._jobs, "return 0"]
            entries["act"] = function("act", "s, t, job, seat, a, b, c", body)
        if self._numbers:
            body = [*start, *self._numbers, "return value"]
            entries["number"] = function("number", "s, t, which, value, seat, a, b, is_used", body)
        entries["amend"] = function("amend", "s, t", [*start, *self._amending()])
        return entries

    def _amending(self) -> list[str]:
        vocabulary, words = self.vocabulary, -(-len(self.actions) // 64)
        body = ["if h.asking: return call(linked(t).offer_answers, s, t)", "h.barring = 0"]
        body += [
            f"s.legal[{word}] = 0" for word in range(-(-len(vocabulary.rules.actions) // 64), words)
        ]
        if self._offers:
            in_turn = f"not s.over and {self.kernel(vocabulary.in_turn)}(s)"
            body += [f"if {in_turn}:", *indented(self._offers)]
        if self._bans:
            body += [
                "for attempt in range(2):",
                *indented(self._bans),
                "    if attempt == 1 or h.barring == 0: break",
                f"    spare = {self.kernel(vocabulary.fallback)}(s, t)",
                "    if spare < 0: break",
                "    allow(s, spare)",
            ]
        body += [f"s.choices = {' + '.join(f'count(s.legal[{word}])' for word in range(words))}"]
        stuck = []
        for index, rule in enumerate(self.rules):
            fault = f"{rule.place}: {rule.name} leaves a seat with no move"
            stuck += [f"if has(h.barring, {index}): raise RuleError({fault!r})"]
        files = ", ".join(dict.fromkeys(rule.source.name for rule in self.rules))
        stuck += [f"raise RuleError({f'{files}: the rules leave a seat with no move'!r})"]
        return [*body, "if s.choices == 0 and not s.over:", *indented(stuck), "return s.choices"]

    @property
    def listeners(self) -> dict[int, int]:
        """By moment, the set of triggers. An action is played once a turn, so needs each start."""
        found = {int(When.TURN_START): 0} if self.played else {}
        for index, trigger in enumerate(self.triggers):
            found[trigger.moment] = found.get(trigger.moment, 0) | 1 << index
        return found


def mask_of(actions: Any) -> list[int]:
    return [bitset(n % 64 for n in actions if n // 64 == word) for word in range(MASK_WORDS)]
