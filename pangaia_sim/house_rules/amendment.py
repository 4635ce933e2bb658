"""The `Rules` of a game under some house rules, and the compiling of those."""

from __future__ import annotations

import dataclasses
import functools
import threading
from collections.abc import Sequence
from enum import IntEnum
from types import SimpleNamespace
from typing import Any

import numpy as np

from pangaia_sim.core import rule_files
from pangaia_sim.core.compiled.bits import bitset, count, each, has
from pangaia_sim.core.compiled.jit import Entry
from pangaia_sim.core.compiled.memory import call, clear, local
from pangaia_sim.core.contract import MAX_SEATS, Rules, allow, emit
from pangaia_sim.core.engine import Engine, engine_of
from pangaia_sim.core.errors import RuleError, tidy, whole
from pangaia_sim.core.features import Features, features_of, groups
from pangaia_sim.core.hooks import MAX_SAVED, OWN, House, Verdict, enqueue, house_of, program_of
from pangaia_sim.core.observations import Compact, Observer, compact_of, observer_of
from pangaia_sim.core.records import Field, Record, address, byte, column, feature, field
from pangaia_sim.core.state import State
from pangaia_sim.core.strategies import Strategies, Strategy, declared
from pangaia_sim.house_rules import engine, learning, positions, reading, runtime
from pangaia_sim.house_rules.code import RESERVED
from pangaia_sim.house_rules.common import SEAT
from pangaia_sim.house_rules.learning import Display
from pangaia_sim.house_rules.reading import Rule
from pangaia_sim.house_rules.runtime import MAX_COLUMNS, Linked, Stock
from pangaia_sim.house_rules.translation import Translation, mask_of
from pangaia_sim.house_rules.vocabulary import NewCard, Vocabulary
from pangaia_sim.house_rules.words import Words, as_for_mover

# All that generated code can name, but for the game's words.
NAMES = {
    "__name__": __name__, "int64": np.int64, "RuleError": RuleError, "count": count, "each": each,
    "has": has, "call": call, "clear": clear, "local": local, "allow": allow, "emit": emit,
    "enqueue": enqueue, "house_of": house_of, "program_of": program_of, **vars(runtime),
}  # fmt: skip
ENTRY_ARGUMENTS = {"act": 5, "number": 6, "amend": 0}  # After the position and the table.
_lock = threading.RLock()
_amendments: dict[Any, Amendment] = {}


def amend(vocabulary: Vocabulary, setup: Any) -> tuple[Rules, Any]:
    """Check a setup's rule files. Return the rules that they make, and the setup with their cards.

    Nothing is compiled until a table is packed.
    """
    try:
        found, counters = reading.read(setup.house_rules, vocabulary)
        for rule, card in _cards(vocabulary, found):
            if card.enlist:
                setup = card.enlist(setup, rule.name, _options(card, rule.keywords))
        plan = Translation(vocabulary, setup, found, counters)
    except RecursionError:
        names = ", ".join(file.name for file in setup.house_rules)
        raise RuleError(f"{names}: an expression is nested too deeply") from None
    files = tuple((file.name, file.hash) for file in setup.house_rules)
    nouns = tuple(tuple(plan.names_of(noun)) for noun in vocabulary.nouns)
    key = (vocabulary, files, nouns, plan.source, tuple(tuple(it.actions) for it in plan.triggers))
    with _lock:
        if key not in _amendments:
            _amendments[key] = Amendment(plan, files)
        return _amendments[key].rules, setup


def _cards(vocabulary: Vocabulary, rules: list[Rule]) -> list[tuple[Rule, NewCard]]:
    uses = [(rule, use.decorator) for rule in rules for use in rule.uses]
    return [(rule, vocabulary.cards[name]) for rule, name in uses if name in vocabulary.cards]


def _options(card: NewCard, keywords: dict[str, int]) -> dict[str, int]:
    return {name: keywords.get(name, default) for name, default in card.options.items()}


def _record(parent: type[Record], fields: dict[str, Field]) -> Any:
    return type(parent.__name__, (parent,), fields)


class _Stock:
    """Keeps a game's `Stock`, and what that points to."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        rules, own = vocabulary.rules, engine_of(vocabulary.rules)
        self.vocabulary, self.bounds, calls = vocabulary, list[Any](), own.calls
        names = list(rules.columns.fields)
        self.record = Stock(
            advance=own.advance_in_house.address, resample=calls.resample, outcome=calls.outcome,
            report=calls.report, actions=calls.actions, columns=len(names),
            tie_break=names.index(vocabulary.tie_break) if vocabulary.tie_break else -1,
            table_size=calls.table_size, margin=vocabulary.margin,
            dice=calls.chance_offset + 8 * (calls.chance_streams - 1),
        )  # fmt: skip

    def load_disguise(self) -> None:
        rules, change, add = (
            self.vocabulary.rules,
            self.vocabulary.disguise,
            self.vocabulary.extras[1],
        )

        def disguise(s: Any, t: Any, view: Any, table: Any, seat: int, out: Any) -> int:
            """For a seat, write its extras; for -1, disguise the view."""
            if seat < 0:
                change(s, t, view, table)
            else:
                add(s, t, seat, out.numbers)
            return 0

        kinds = [rules.position, rules.table] * 2 + [int, learning.Shown]
        self.record.disguise = self.record.disguise or Entry(disguise, _label(rules), kinds).address

    def load_observer(self, version: int) -> None:
        self.load_disguise()
        if not self.record.observe[version]:
            observer = observer_of(self.vocabulary.rules, version)
            fields = observer.record.fields.values()
            sizes = [int(np.prod(it.shape)) for it in fields]
            low, high = (
                np.repeat([getattr(it, end) for it in fields], sizes).astype(observer.dtype)
                for end in ("low", "high")
            )
            self.bounds += [low, high]
            self.record.low[version], self.record.high[version] = address(low), address(high)
            self.record.observed[version] = observer.size
            self.record.observe[version] = observer.entry.address


_stock_of = functools.cache(_Stock)


def _label(rules: Rules) -> str:
    return f"what {rules.name} needs for house rules"


class _Engine(Engine):
    """The game's own `deal` and its loop know house rules. The other entries wrap the game's."""

    def __init__(self, rules: Rules) -> None:
        own = engine_of(rules.base)
        self.rules, self.words = rules, -(-len(rules.actions) // 64)
        self.deal = own.deal
        self.advance = self.play_out = own.advance_in_house
        self.resample, self.outcome, self.report = engine.resample, engine.outcome, engine.report

    @property
    def observe(self) -> Entry:  # type: ignore[override]
        return observer_of(self.rules, 0).entry


class _Features(Features):
    @functools.cached_property
    def entry(self) -> Entry:
        stock, own = self.rules.house.stock, features_of(self.rules.base)
        stock.load_disguise()
        stock.record.inputs[:], stock.record.describe = own.sizes, own.entry.address
        return learning.describe


class Amendment:
    """Some rule files, for all the setups in which they come to the same code."""

    PARTS = ("features", "strategies", "observation_v1", "picture")  # In place of the game's.

    def __init__(self, plan: Translation, files: Sequence[tuple[str, str]]) -> None:
        self.files = files  # The name and the hash of each.
        self.plan, self.base = plan, plan.vocabulary.rules
        self.picture = words = Words(plan)
        self.columns = self._columns()
        self._programs: dict[str, tuple[Linked, Any]] = {}
        base, shown = self.base, len(self._display(MAX_SEATS)[0])
        self.record = _record(House, {"cells": field(np.int16, plan.cells)})
        bound = learning.MOST / learning.UNIT
        events = [f"{rule.name}:{what}" for rule, what in plan.events]
        words_taken = self.record.dtype.itemsize // 8
        display = feature(shown, low=-bound, high=bound)
        counts = dict.fromkeys(["house_points", *self.columns], column())
        self.rules = dataclasses.replace(
            base,
            house=self,
            actions=tuple(plan.actions),
            events=IntEnum("Happening", [*(event.name for event in base.events), *events]),  # type: ignore[arg-type]
            position=_record(base.position, {"house": field(np.int64, words_taken)}),
            observation=_record(base.observation, {"house": display}),
            columns=_record(base.columns, self._labelled() | counts),
            pack=self.pack, write=self.write, read=self.read, text=words.text,
            describe=words.describe, announce=words.announce, brief=words.brief,
            narrate=words.narrate, why_not=words.why_not, guide=words.guide, result=words.result,
        )  # fmt: skip

    def _columns(self) -> dict[str, tuple[int, int]]:
        plan = self.plan
        found = {f"fired_{rule.name}": (MAX_SEATS * n, 1) for n, rule in enumerate(plan.rules)}
        simple = (it for it in plan.counters if it.per in ((), (SEAT,)))
        found |= {f"counter_{it.name}": (it.first, len(it.per)) for it in simple}
        if len(found) > MAX_COLUMNS:
            raise RuleError(
                f"{plan.rules[-1].source.name}: {MAX_COLUMNS} rules and counters is the most"
            )
        return found

    def _labelled(self) -> dict[str, Field]:
        """The game's columns whose labels grow."""
        more = {"ending": ["house_rule"]}
        more |= {
            it.column: self.plan.new_cards.get(it.noun, [])
            for it in self.plan.vocabulary.cards.values()
        }
        fields = self.base.columns.fields
        return {name: column(*fields[name].labels, *more[name]) for name in more if name in fields}

    def _display(self, players: int) -> list[list[int]]:
        """By seat, the places in a `Display` that these rules can fill, own counts first."""
        plan, uses = self.plan, self.plan.mentioned
        first = {name: offset // 4 for name, (_, offset, *_) in Display.dtype.fields.items()}  # type: ignore[union-attr]
        seats = plan.vocabulary.most_seats
        sizes = {
            "question": len(plan.questions),
            "asked": seats if plan.questions else 0,
            "place": seats if self._reorders else 0,
            "turns": seats if uses & {"extra_turn", "skip_turn"} else 0,
            "fate": seats if "eliminate" in uses else 0,
            "points": seats if uses & {"award", "deduct"} or Verdict.POINTS in plan.changed else 0,
            "ally": seats if Verdict.TEAM in plan.changed else 0,
            "used": len(plan.rules) if plan.played else 0,
            "extras": plan.vocabulary.extras[0]
            if plan.new_cards or uses & {"goal", "rounds"}
            else 0,
        }
        fixed = [first[name] + n for name, size in sizes.items() for n in range(size)]
        fixed += [
            first["saved"] + n for n in range(RESERVED, min(RESERVED + plan.saved, MAX_SAVED))
        ]
        rows = []
        for seat in range(players):
            order = [(seat + n) % players if n < players else -1 for n in range(seats)]
            small, large = list[int](), list[int]()
            for counter in plan.counters:
                cells = (
                    first["cells"] + counter.first + np.arange(counter.size).reshape(counter.shape)
                )
                for axis in (axis for axis, noun in enumerate(counter.per) if noun is SEAT):
                    cells = np.insert(cells, MAX_SEATS, first["nothing"], axis).take(order, axis)
                (small if cells.size <= MAX_SEATS else large).extend(np.ravel(cells).tolist())
            rows.append(small + fixed + large or [first["nothing"]])
        return rows

    @property
    def _reorders(self) -> bool:
        words = self.plan.mentioned & {"extra_turn", "skip_turn", "eliminate"}
        return bool(words) or Verdict.TURN_ORDER in self.plan.changed

    # Compiling.

    @property
    def stock(self) -> _Stock:
        return _stock_of(self.plan.vocabulary)

    @functools.cached_property
    def entries(self) -> dict[str, Entry]:
        plan, base = self.plan, self.base
        names = NAMES | plan.kernels | {"at_rest": base.hooks.at_rest}  # type: ignore[union-attr]
        # This is our own text, in which the user's file has left only numbers and messages.
        exec(compile(plan.source, "<house rules>", "exec"), names)
        for name in plan.functions:
            names[name] = runtime.kernel(names[name])
        label = ", ".join(dict.fromkeys(rule.source.name for rule in plan.rules))
        kinds = [base.position, base.table]
        return {
            name: Entry(names[name], label, kinds + [int] * ENTRY_ARGUMENTS[name])
            for name in plan.entries
        }

    def _blank(self) -> Any:
        house = self.record()
        house.order[:] = range(MAX_SEATS)
        for counter in self.plan.counters:
            house.cells[counter.first : counter.first + counter.size] = [
                counter.start
            ] * counter.size
        return house

    def _link(self, setup: Any, keywords: dict[str, int]) -> tuple[Linked, Any]:
        plan, blank = self.plan, self._blank()
        display = np.array(self._display(setup.players), np.int16)
        triggers = list(enumerate(plan.triggers))
        verdicts = plan.mentioned & {"award", "deduct", "win", "eliminate"}
        program = Linked(
            watched=tuple(mask_of([
                *(action for it in plan.triggers for action in it.actions),
                *range(plan.first_action, len(plan.actions)),
            ])),
            guarded=tuple(mask_of(plan.guarded)),
            listens=bitset(moment for moment in plan.listeners if moment < runtime.QUEUE),
            changes=bitset(plan.changed), reorders=self._reorders,
            words=engine_of(self.rules).words,
            offset=self.base.position.dtype.itemsize, size=self.record.dtype.itemsize,
            blank=address(blank), stock=address(self.stock.record),
            keywords=tuple(keywords[f"{rule}.{name}"] for rule, name in plan.keywords),
            rules=len(plan.rules), cooperative=self.base.cooperative(setup),
            judges=bool(verdicts) or any(Verdict.TURN_ORDER < n < OWN for n in plan.changed),
            first_action=plan.first_action,
            for_each_seat=bitset(n for n, it in triggers if it.for_each_seat),
            befores=bitset(n for n, it in triggers if it.actions and it.early),
            afters=bitset(n for n, it in triggers if it.actions and not it.early),
            secret=bitset(n for n, it in enumerate(plan.questions, 1) if it.secret),
            column_count=len(self.columns), display=address(display), shown=display.shape[1],
            settle=engine.settle.address, intercept=engine.intercept.address,
            offer_answers=engine.offer_answers.address, outcome=engine.outcome.address,
            resample=engine.resample.address,
            **{name: entry.address for name, entry in self.entries.items()},
        )  # fmt: skip
        for moment, listeners in plan.listeners.items():
            program.listeners[moment] = listeners
        for n, trigger in triggers:
            program.moves[n][:] = mask_of(trigger.actions)
        for n, answers in enumerate(plan.answers, 1):
            for option, action in answers.items():
                program.answers[n][option] = action
        for n, place in enumerate(self.columns.values()):
            program.columns[n][:] = place
        return program, (blank, display)

    def pack(self, setup: Any) -> Any:
        """Equal setups share a `Program` for good, so their tables are equal and stay valid."""
        table: Any = self.base.pack(setup)
        values: dict[str, int] = {}
        for file in setup.house_rules:
            values |= file.keywords
            rule_files.GIVEN.setdefault(file.hash, file.name)
        for rule, card in _cards(self.plan.vocabulary, self.plan.rules):
            if not card.enlist:
                own = {name: values[f"{rule.name}.{name}"] for name in rule.keywords}
                options = {
                    k: whole(n, f"{rule.name}.{k}", 0, 12, RuleError)
                    for k, n in _options(card, own).items()
                }
                card.pack(table, self.plan.names_of(card.noun).index(rule.name), options)
        with _lock:
            key = repr((setup.players, values))
            if key not in self._programs:
                self._programs[key] = self._link(setup, values)
            table.house = address(self._programs[key][0])
        return table

    def write(self, state: State) -> dict[str, Any]:
        return self.base.write(as_for_mover(state)) | {
            positions.KEY: positions.write(self.plan, state)
        }

    def read(self, state: State, data: dict[str, Any]) -> None:
        state.position.house[:] = np.frombuffer(self._blank(), np.int64).tolist()
        positions.read(self.plan, state, data)

    # What stands in for the game's optional parts.

    engine = staticmethod(_Engine)

    def about(self, card: str) -> str:
        """What a card does that a rule has added."""
        rule = next((it for it in self.plan.rules if tidy(it.name) == tidy(card)), None)
        return f"follow its house rule ({rule.about or rule.name})" if rule else ""

    def added(self, noun: str) -> list[str]:
        return [
            name for it, names in self.plan.new_cards.items() if it.name == noun for name in names
        ]

    def observer(self, version: int) -> Observer:
        self.stock.load_observer(version)
        if version == 0:
            record = self.rules.observation
            return Observer(learning.observe_floats, record, np.float32, record.dtype.itemsize // 4)
        record = self.observation_v1.V1.record
        return Observer(learning.observe_bytes, record, np.uint8, record.dtype.itemsize)

    @functools.cached_property
    def observation_v1(self) -> Any:
        """It has no symmetries, since a rule can tell any two things apart."""
        own: Compact = compact_of(self.base)
        shown, more = (
            len(self._display(MAX_SEATS)[0]),
            len(self.plan.actions) - len(self.base.actions),
        )
        fields = {
            "house": byte("What house rules count, where it is above 0,", 255, 4, house=shown),
            "house_below": byte("and how far below.", 255, 4, house=shown),
        }
        spaces = [name.split()[-1] for name in self.plan.actions[len(self.base.actions) :]]
        named = [own.spaces.index(it) if it in own.spaces else -1 for it in spaces]
        compact = dataclasses.replace(
            own,
            record=_record(own.record, fields),
            kinds={**own.kinds, **({"house": len(self.base.actions)} if more else {})},
            space_of=[*own.space_of, *named] if own.space_of else (),
            symmetries=lambda setup: (),
        )
        return SimpleNamespace(V1=compact)

    @functools.cached_property
    def features(self) -> Any:
        own = features_of(self.base)
        position, candidate = own.groups
        fields: dict[str, Any] = {it.name: getattr(own, it.name) for it in dataclasses.fields(own)}
        fields |= {
            "rules": self.rules,
            "position": groups("Seen", **position, **learning.SEEN),
            "candidate": groups("Candidate", **candidate, **learning.CANDIDATE),
        }
        return SimpleNamespace(FEATURES=_Features(**fields))

    @functools.cached_property
    def strategies(self) -> Any:
        """An action or a card of a rule's is a kind of move too."""
        own, plan = declared(self.base), self.plan
        played = {
            tidy(it.rule.name): Strategy(f"playing {it.rule.name}", it.actions)
            for it in plan.triggers
            if it.is_played
        }

        def named(setup: Any) -> dict[str, Strategy]:
            return plan.with_spares(own.named(setup)) | played

        strategies = Strategies(self.base, named, own.is_case)
        return SimpleNamespace(STRATEGIES=strategies)
