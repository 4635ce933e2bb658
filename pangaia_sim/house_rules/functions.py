"""One function of a rule file as a kernel: its statements, and its words of the game."""

from __future__ import annotations

import ast
from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from pangaia_sim.core.errors import unknown
from pangaia_sim.core.hooks import MAX_SAVED
from pangaia_sim.house_rules.code import RESERVED, Branch, Stop
from pangaia_sim.house_rules.expressions import (
    BUILT_IN,
    LIST,
    NEVER_NONE,
    NOTHING,
    PLAIN,
    TEXT,
    Expressions,
    Value,
    article,
    literal,
    width,
)
from pangaia_sim.house_rules.reading import MAX_COUNT, Rule
from pangaia_sim.house_rules.runtime import DECLINE
from pangaia_sim.house_rules.vocabulary import (
    FAULT,
    FLAG,
    NONE,
    NUMBER,
    OPTION,
    WITH_POINTS,
    Kind,
    Many,
    Noun,
    Parameter,
    Word,
)

if TYPE_CHECKING:
    from pangaia_sim.house_rules.translation import Translation

CHOOSING = ("choose", "may", "pick")  # The words that take a set of any noun.
PARAMETERS = "s, t, h, run, seat, a, b, c"  # Of a rule's kernel.
MAX_DEPTH = 8  # Of helpers within helpers.


class Mode(Enum):
    ACT = "act"
    PROBE = "probe"  # It only finds out whether it would do anything.
    JUDGE = "judge"  # It may only read,
    COMPUTE = "compute"  # and here no number that rules change, which could lead back to it;
    POINTS = "points"  # and here scores are without the points of such rules.


class Question(NamedTuple):
    """A place in a rule where a seat chooses."""

    rule: Rule
    line: int
    words: str
    noun: Noun
    optional: bool
    secret: str = ""  # The kernel that gives the options, if only the seat may see them.
    trigger: int = 0


class Function(Expressions):
    """`kind` is what it returns: None for nothing, and in a helper whatever it first returns."""

    def __init__(
        self, translation: Translation, rule: Rule, node: ast.FunctionDef, mode: Mode,
        callers: tuple[str, ...] = (),
    ) -> None:  # fmt: skip
        super().__init__(translation, rule.source)
        self.rule, self.node, self.mode, self.callers = rule, node, mode, callers
        self.game = ""  # The name of the parameter that stands for the game.
        self.kind: Kind | None = None
        self.unchanged = "0"  # The result of a rule that returns None.
        self.loops = 0
        self.discarded: ast.Call | None = None  # The call that is a statement of its own.
        arguments = node.args
        if arguments.vararg or arguments.kwarg:
            self.refuse(node, "a function takes no *args or **keywords")
        listed = [*arguments.posonlyargs, *arguments.args]
        defaults = [None] * (len(listed) - len(arguments.defaults)) + arguments.defaults
        pairs = zip([*listed, *arguments.kwonlyargs], defaults + arguments.kw_defaults, strict=True)
        self.parameters = {argument.arg: default for argument, default in pairs}

    def wanted(self, offered: list[str]) -> list[str]:
        """Return the parameters that a rule takes from among those that are offered to it."""
        if not self.parameters or next(iter(self.parameters)) in offered:
            self.refuse(self.node, "a rule's first parameter is the game")
        self.game, *others = self.parameters
        for name in others:
            if self.parameters[name] is None and name not in offered:
                listed = ", ".join((self.game, *offered))
                fault = f"{name} is not given here; the rule can take {listed} and keywords"
                self.refuse(self.node, fault)
            if self.parameters[name] is not None and name not in self.rule.keywords:
                self.refuse(
                    self.node, f"the default of {name} must be a whole number, True or False"
                )
        return [name for name in others if self.parameters[name] is None]

    def as_rule(self, given: dict[str, Value]) -> Callable[[str], str]:
        """Translate it. Return what writes its source, under any name."""
        for parameter in self.wanted(list(given)):
            self.assign_name(self.node, parameter, given[parameter])
        for keyword in self.rule.keywords:
            if keyword in self.parameters:
                slot = self.translation.keywords.index((self.rule.name, keyword))
                value = self.new(NUMBER, f"program_of(t).keywords[{slot}]")
                self.assign_name(self.node, keyword, value)
        self.statements(self.node.body)
        answers = any(isinstance(it, ast.Return) and it.value for it in ast.walk(self.node))
        if self.kind is not None and not answers:
            self.refuse(self.node, f"{self.node.name} has no effect, since it returns nothing")
        self.code.add(f"return {self.unchanged}")
        if len(self.code.saved()) > MAX_SAVED - RESERVED:
            self.refuse(self.node, "this rule holds too many values during a choice; split it")
        return lambda name: self.code.source(name, PARAMETERS)

    # Statements.

    def statements(self, body: list[ast.stmt]) -> bool:
        """Return whether what follows them can be reached."""
        return all([self._statement(node) for node in body])  # noqa: C419, as each must be written

    def _statement(self, node: ast.stmt) -> bool:
        match node:
            case ast.Pass() | ast.Global() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(ast.Call() as call):
                self.discarded = call
                self.value(call)
            case ast.Assign(targets, value):
                result = self.copy(self.value(value))
                for target in targets:
                    self._assign(target, result)
            case ast.AnnAssign(target, _, value) if value:
                self._assign(target, self.value(value))
            case ast.AugAssign(
                ast.Name(name) | ast.Subscript(ast.Name(name)) as target, sign, value
            ):
                cell = self.cell(target) if self.counter_named(name) else None
                before = self.counted(name, cell) if cell else self.value(target)
                after = self.combined(node, before, sign, self.value(value))
                self._assign(target, after, cell)
            case ast.If():
                return self._if(node)
            case ast.For(ast.Name(name), among, body, []):
                with self.each(among) as item:
                    self._loop_body(body, name, item)
            case ast.While(test, body, []):
                with self.fuelled_loop(node):
                    self.code.add(f"if not {self.truth(test)}: break")
                    self._loop_body(body)
            case ast.Break() | ast.Continue() if self.loops:
                self.code.add(ast.unparse(node))
                return False
            case ast.Return(ast.IfExp(test, first, second)):  # Either may be None.
                one, other = (ast.copy_location(ast.Return(it), node) for it in (first, second))
                return self._if(ast.If(test, [one], [other]))
            case ast.Return(value):
                self._return(node, self.value(value) if value else literal(NONE, NOTHING))
                return False
            case _:
                self._unsupported(node)
        return True

    def _unsupported(self, node: ast.AST) -> NoReturn:
        self.refuse(
            node, f"a rule cannot have this Python: {ast.unparse(node).splitlines()[0][:60]}"
        )

    def _if(self, node: ast.If) -> bool:
        self.code.add(branch := Branch(self.truth(node.test)))
        before, reached = self.assigned, []
        for block, body in ((branch.body, node.body), (branch.otherwise, node.orelse)):
            self.assigned = before
            with self.code.inside(block):
                if self.statements(body):
                    reached.append(self.assigned)
        self.assigned = set.intersection(*reached) if reached else before
        return bool(reached)

    def _loop_body(self, body: list[ast.stmt], name: str = "", item: Value | None = None) -> None:
        before = self.assigned
        if item is not None:
            if name not in before:
                self.variables.pop(name, None)  # An earlier loop may have used it for another noun.
            self.assign_name(body[0], name, item)
        self.loops += 1
        self.statements(body)
        self.loops -= 1
        self.assigned = before

    def _assign(self, target: ast.expr, value: Value, cell: str | None = None) -> None:
        match target:
            case ast.Name(name) | ast.Subscript(ast.Name(name)) if self.counter_named(name):
                self._count(target, name, cell or self.cell(target), value)
            case ast.Name(name) if name in self.source.constants and name not in self.variables:
                self.refuse(
                    target, f"{name} is a constant; to keep a count, write {name} = counter()"
                )
            case ast.Name(name):
                self.assign_name(target, name, value)
            case ast.Tuple(targets) if len(targets) == len(value.items):
                for one, item in zip(targets, value.items, strict=True):
                    self._assign(one, item)
            case _:
                self.refuse(target, "only variables and counters can be set; verbs change the game")

    def assign_name(self, node: ast.AST, name: str, value: Value) -> None:
        known = self.variables.get(name)
        if name == self.game or (known and LIST in (known.kind, value.kind) and not known.words):
            self.refuse(node, f"{name} cannot be given another value")
        if known is None:
            value = (
                value
                if value.kind is LIST
                else self.converted(node, value, self.shared_kind([value]))
            )
            self.variables[name] = self.copy(value, lasting=True)
        else:
            kind = self.shared_kind([known, value])
            if isinstance(kind, Many) and kind != known.kind:
                self.refuse(
                    node, f"{name} was {article(known.kind)}, and cannot become {article(kind)}"
                )
            if known.kind is NOTHING and kind in PLAIN:
                self.refuse(node, NEVER_NONE)
            self.variables[name] = known._replace(kind=kind)
            self.store(node, self.variables[name], value)
        self.assigned = self.assigned | {name}

    def _count(self, node: ast.AST, name: str, cell: str, value: Value) -> None:
        code = value.code if value.kind is NOTHING else self.converted(node, value, NUMBER).code
        self._check_may_act(node, "change a counter")
        self.fail_if(f"abs({code}) > {MAX_COUNT}", node, f"the counter {name} passes {MAX_COUNT:,}")
        # The place may have outlived a choice, and a typed position could have any variables.
        counter, place = self.source.counters[name], cell[len("h.cells[") : -1]
        within = f"{counter.first} <= {place} < {counter.first + counter.size}"
        self.fail_if(f"not {within}", node, f"the counter {name} has no such place")
        with self.code.when(f"{cell} != {code}"):
            if not self._ends_probe():
                event = self.translation.event(self.rule, "counter")
                self.code.add(f"{cell}, run.fired = {code}, 1")
                self.code.add(f"emit(s, {event}, {NONE}, {place}, {code}, 0)")

    def _return(self, node: ast.Return, value: Value) -> None:
        is_none = value.words == literal(NONE).words and value.kind is NOTHING
        if is_none:
            self.code.add(f"return {self.unchanged}")
        elif self.callers:
            self.kind = self.shared_kind([value, *([Value(self.kind)] if self.kind else [])])
            if self.kind is LIST:
                self.refuse(node, "a helper cannot return a list")
            words = self.converted(node, value, self.kind).words
            self.code.add("; ".join(f"run.result[{n}] = {word}" for n, word in enumerate(words)))
            self.code.add("return 1")
        elif self.kind is None:
            self.refuse(node, "this rule acts, and returns nothing; @change alters a number")
        elif self.kind is FLAG:
            self.code.add(f"return int({self._is_true(node, value)})")
        else:
            if isinstance(value.kind, Noun) and value.kind not in (*PLAIN, TEXT, LIST):
                self.code.add(f"if {value.code} == {NONE}: return {self.unchanged}")
            if self.kind is NUMBER or isinstance(self.kind, Many):
                self.code.add(f"return {self.converted(node, value, self.kind).code}")
            else:
                self.code.add(f"return {self.existing(node, value, self.kind)}")

    # The game's words.

    def word(self, node: ast.expr) -> Value:
        if isinstance(node, ast.NamedExpr):
            self._assign(node.target, value := self.copy(self.value(node.value)))
            return value
        call = node if isinstance(node, ast.Call) else None
        match call.func if call else node:
            case ast.Attribute(ast.Name(owner), name) if owner == self.game:
                return self._game_word(node, name, call or ast.Call(node, [], []))
            case ast.Attribute(owner, name) if not (call and (call.args or call.keywords)):
                return self._trait(node, self.value(owner), name)
            case ast.Name(name) if call and name in self.source.helpers:
                return self._helper(call, self.source.helpers[name])
            case ast.Name(name) if call:
                self.refuse(node, unknown("function", name, (*self.source.helpers, *BUILT_IN)))
        self._unsupported(node)

    def _trait(self, node: ast.expr, thing: Value, name: str) -> Value:
        vague = thing.kind in (NUMBER, NOTHING, TEXT)
        traits = [
            it for (noun, _), it in self.vocabulary.traits.items() if vague or noun == thing.kind
        ]
        found = [trait for trait in traits if trait.name == name]
        if len(found) != 1:
            names = [] if found else [trait.name for trait in traits]
            self.refuse(node, unknown(f"trait of {article(thing.kind)}:", name, names))
        return self._called(node, found[0], [thing])

    def _arguments(
        self, node: ast.AST, call: ast.Call, name: str, names: list[str]
    ) -> dict[str, ast.expr]:
        given = dict(zip(names, call.args, strict=False))
        for keyword in call.keywords:
            if keyword.arg in names and keyword.arg not in given:
                given[keyword.arg] = keyword.value
        if len(given) != len(call.args) + len(call.keywords):
            self.refuse(node, f"this is written {name}({', '.join(names)})")
        return given

    def _game_word(self, node: ast.expr, name: str, call: ast.Call) -> Value:
        if name in CHOOSING:
            return self._choosing(node, name, call)
        word = self.vocabulary.words.get(name)
        if word is None:
            self.refuse(node, unknown("word", name, (*self.vocabulary.words, *CHOOSING)))
        if word.asks and self.mode in (Mode.COMPUTE, Mode.POINTS):
            self.refuse(node, f"game.{name} depends on changed numbers, so it cannot give one")
        names = [parameter.name for parameter in word.parameters]
        given = self._arguments(node, call, f"game.{name}", names)
        if any(it.default is None and it.name not in given for it in word.parameters):
            self.refuse(node, f"this is written game.{name}({', '.join(names)})")
        values = [
            self.value(given[it.name]) if it.name in given else literal(it.default or 0)
            for it in word.parameters
        ]
        if word.tells is None:
            return self._called(node, word, values)
        self._check_may_act(node, f"call game.{name}")
        if name != word.opposite:
            return self._deed(node, word, values)
        values[-1] = self.combined(node, literal(0), ast.Sub(), values[-1])
        return self.combined(node, literal(0), ast.Sub(), self._deed(node, word, values))

    def _argument(self, node: ast.AST, value: Value, parameter: Parameter) -> str:
        if parameter.kind in PLAIN or isinstance(parameter.kind, Many):
            return ", ".join(self.converted(node, value, parameter.kind).words)
        return self.existing(node, value, parameter.kind)

    def _called(self, node: ast.AST, word: Word, values: list[Value]) -> Value:
        arguments = [self._argument(node, *it) for it in zip(values, word.parameters, strict=True)]
        if WITH_POINTS in word.signature.parameters:
            arguments.append(str(int(self.mode is not Mode.POINTS)))
        call = f"{self.translation.kernel(word.kernel)}({', '.join(['s', 't', *arguments])})"
        if width(word.result) == 1:
            return self.new(word.result, f"int64({call})")
        result = Value(word.result, (self.code.variable(), self.code.variable()))
        self.code.add(f"{result.pair} = {call}")
        return result

    def _check_may_act(self, node: ast.AST, deed: str) -> None:
        if self.mode not in (Mode.ACT, Mode.PROBE):
            self.refuse(node, f"this rule only gives an answer, and cannot {deed}; use @after")

    def _ends_probe(self) -> bool:
        """A probe has its answer where the rule would first do something."""
        if self.mode is Mode.PROBE:
            self.code.add("run.fired = 1; return 0")
        return self.mode is Mode.PROBE

    def _deed(self, node: ast.expr, word: Word, values: list[Value]) -> Value:
        """A verb does nothing to None, which is what a choice with no options gives."""
        pairs = list(zip(values, word.parameters, strict=True))
        things = [v for v, it in pairs if v.kind not in (*PLAIN, TEXT) and it.kind not in PLAIN]
        present = [
            f"{it.code} != {NONE}" for it in things if isinstance(it.kind, Noun) and it.words
        ]
        done = self.new(word.result, "0")
        with self.code.when(" and ".join(present) or "True"):
            if self._ends_probe():
                return done
            log = None if word.loud else self.code.variable("s.log")
            self.code.add("pass" if word.loud else "s.log = 0")
            self.store(node, done, self._called(node, word, values))
            self.code.add("pass" if word.loud else f"s.log = {log}")
            if word.fault:
                self.fail_if(f"{done.code} == {FAULT}", node, word.fault)
            with self.code.when(f"{done.code} != 0"):
                told = [
                    self.converted(node, v, it.kind).code for v, it in pairs if it.name != "amount"
                ]
                self._tell(word, told, done)
                if word.secret:
                    self._choose_in_secret(node, word, told[0])
        if word.ends:
            self.code.add("if s.over: return 0")
        return done

    def _tell(self, word: Word, told: list[str], done: Value) -> None:
        details = [*told, "0", "0", "0"][:3]
        event = self.translation.event(self.rule, word.name)
        self.code.add(f"emit(s, {event}, {', '.join(details)}, {done.code})")
        if word.name not in self.translation.DICE:
            self.code.add("run.fired = 1")

    # Choices.

    def _choosing(self, node: ast.expr, name: str, call: ast.Call) -> Value:
        self._check_may_act(node, f"call game.{name}")
        names = {"choose": ["seat", "options", "question", "optional"], "may": ["seat", "question"]}
        wanted = names.get(name, ["options"])
        given = self._arguments(node, call, f"game.{name}", wanted)
        if not all(it in given for it in wanted if it in ("seat", "options")):
            self.refuse(node, f"this is written game.{name}({', '.join(wanted)})")
        if name == "pick":
            return self._pick(node, given["options"])
        seat = self.value(given["seat"])
        words = self.value(given["question"]) if "question" in given else Value(TEXT)
        optional = given.get("optional", ast.Constant(False))
        if (
            words.kind is not TEXT
            or not words.text.isprintable()
            or not isinstance(optional, ast.Constant)
        ):
            self.refuse(node, "a question is one line in quotes, and optional is True or False")
        if name == "may":
            yes, no = (self.converted(node, Value(TEXT, text=it), OPTION) for it in ("yes", "no"))
            options = self.converted(node, Value(LIST, items=(yes, no)), Many(OPTION))
            return self.flag(f"{self._ask(node, seat, options, words.text).code} == {yes.code}")
        return self._ask(
            node, seat, self.gathered(given["options"]), words.text, bool(optional.value)
        )

    def _pick(self, node: ast.expr, among: ast.expr) -> Value:
        """The nth item replaces the pick once in n times, so a repeated item counts as often."""
        seen, pick = (self.code.variable("0", lasting=True) for _ in range(2))
        with self.each(among) as item:
            noun = self.set_of(node, [item]).of
            if not self._ends_probe():
                self.code.add(f"{seen} += 1")
                code = self.converted(node, item, noun).code
                self.code.add(f"if rolled(s, t, {seen}) == 0: {pick} = {code}")
        return self.new(noun, f"{pick} if {seen} else {0 if noun is NUMBER else NONE}")

    def _ask(
        self, node: ast.expr, seat: Value, options: Value, words: str, optional: bool = False,
        secret: str = "",
    ) -> Value:  # fmt: skip
        if self.callers:
            self.refuse(node, "a choice must stand in the rule itself, not in a helper")
        noun = options.kind.of  # type: ignore[union-attr]
        missing = 0 if noun is NUMBER else NONE
        answer = self.new(noun, str(missing))
        asked = self.existing(node, seat, self.vocabulary.seat)
        with self.code.when(self._is_true(node, options)):
            if not self._ends_probe():
                question = Question(self.rule, node.lineno, words, noun, optional, secret)
                number = self.translation.question(question)
                self.code.add(
                    f"open_question(s, h, {number}, {asked}, {options.pair}, {int(optional)})"
                )
                self.code.add(Stop(number))
                self.code.add(
                    f"{answer.code} = {missing} if h.answer == {DECLINE} else int64(h.answer)"
                )
                self.code.add("h.answer = 0")
        return answer

    def _choose_in_secret(self, node: ast.expr, word: Word, seat: str) -> None:
        """The rule never has the options or the answer, and so cannot give them away."""
        noun, options, finish = word.secret  # type: ignore[misc]
        question, offer = word.about.partition(". ")[0], self.translation.kernel(options)
        chooser = Value(NUMBER, (seat,))
        chosen = self._ask(node, chooser, literal(1, Many(noun)), question, secret=offer)
        seat = self.existing(node, chooser, self.vocabulary.seat)
        # A typed position could have any variables, so the answer must be one of the seat's.
        with self.code.when(f"holds({offer}(s, t, {seat}), 0, {chosen.code})"):
            self.code.add(f"{self.translation.kernel(finish)}(s, t, {seat}, {chosen.code})")
        self.code.add(f"{chosen.code} = 0")

    # Helpers.

    def _helper(self, call: ast.Call, node: ast.FunctionDef) -> Value:
        """Each call has a kernel of its own, since the nouns of its arguments may differ."""
        callers = (*self.callers, self.node.name)
        if node.name in callers or len(callers) > MAX_DEPTH:
            self.refuse(call, f"{node.name} cannot call itself, or helpers go {MAX_DEPTH} deep")
        helper = Function(self.translation, self.rule, node, self.mode, callers)
        given = self._arguments(call, call, node.name, list(helper.parameters))
        passed: list[str] = []

        def within(value: Value) -> Value:
            """A value as the helper has it."""
            words = tuple(f"p{len(passed) + n}" for n in range(len(value.words)))
            passed.extend(value.words)
            items, keys = tuple(map(within, value.items)), tuple(map(within, value.keys))
            return value._replace(words=words, items=items, keys=keys)

        for name, default in helper.parameters.items():
            argument = given.get(name, default)
            if argument is None:
                self.refuse(call, f"this is written {node.name}({', '.join(helper.parameters)})")
            if isinstance(argument, ast.Name) and argument.id == self.game:
                helper.game = name
            elif (value := self.value(argument)).kind is TEXT:
                helper.variables[name], helper.assigned = value, helper.assigned | {name}
            else:
                helper.assign_name(node, name, within(value))
        helper.statements(node.body)
        inner = ("s", "t", "h", "run", *(f"p{n}" for n in range(len(passed))))
        kernel = self.translation.add_function(
            lambda it: helper.code.source(it, ", ".join(inner)), self.source.at(call)
        )
        returned = self.code.variable(f"{kernel}({', '.join(('s', 't', 'h', 'run', *passed))})")
        if self.mode in (Mode.ACT, Mode.PROBE):
            self.code.add(f"if {'s.over' if self.mode is Mode.ACT else 'run.fired'}: return 0")
        kind = helper.kind or NOTHING
        if kind is NUMBER and call is not self.discarded:
            self.fail_if(f"{returned} == 0", call, f"{node.name} returns None, but {NEVER_NONE}")
        missing = 0 if kind in PLAIN or isinstance(kind, Many) else NONE
        parts = (f"run.result[{n}] if {returned} else {missing}" for n in range(width(kind)))
        return self.new(kind, *parts)
