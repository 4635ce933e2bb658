"""The expressions of a rule: each is checked, and becomes lines of a kernel and a `Value`.

Nothing that the user wrote reaches the kernel's source but whole numbers, and the quoted messages
of its errors. Every index is checked where it is used, and every sum and product where it is made.
"""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from pangaia_sim.core.compiled.bits import bitset
from pangaia_sim.core.errors import shown, tidy, unknown
from pangaia_sim.house_rules.code import Code
from pangaia_sim.house_rules.reading import Counter, Source
from pangaia_sim.house_rules.vocabulary import (
    FLAG,
    MAX_VALUE,
    NONE,
    NUMBER,
    OPTION,
    Kind,
    Many,
    Noun,
)

if TYPE_CHECKING:
    from pangaia_sim.house_rules.translation import Translation

FUEL = 100_000  # Passes of loops, in one call of a rule.
MAX_ITEMS = 100  # In a list.
MAX_SPELT = 1000  # Constants in one function, with those within them.
NOTHING, TEXT, LIST = Noun("None"), Noun("name in quotes"), Noun("list")
PLAIN = (NUMBER, FLAG)
NEVER_NONE = "a number cannot also be None: write 0, or another number, in its place"
BUILT_IN = ("abs", "all", "any", "bool", "int", "len", "list", "max", "min", "range", "set", "sum")
ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%"}
OF_SETS = {ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.Sub: "& ~"}
COMPARISONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


class Value(NamedTuple):
    kind: Kind
    words: tuple[str, ...] = ()  # Variables or literals: one, or two for a set of over 64 things.
    text: str = ""  # Of a TEXT.
    items: tuple[Value, ...] = ()  # Of a LIST, which may have keys as a dict has.
    keys: tuple[Value, ...] = ()

    @property
    def code(self) -> str:
        return self.words[0]

    @property
    def pair(self) -> str:
        """A set as the two arguments that the kernels of sets take."""
        return ", ".join((*self.words, "0")[:2])


def literal(number: int, kind: Kind = NUMBER) -> Value:
    return Value(kind, (f"({number})",))


def article(kind: Kind) -> str:
    return f"{'an' if str(kind)[0] in 'aeiou' else 'a'} {kind}"


def width(kind: Kind) -> int:
    return kind.of.words if isinstance(kind, Many) else 1


class Expressions:
    """The part of translating a function that knows Python, but no word of the game."""

    def __init__(self, translation: Translation, source: Source) -> None:
        self.translation, self.source, self.code = translation, source, Code()
        self.vocabulary = translation.vocabulary
        self.variables: dict[str, Value] = {}
        self.assigned: set[str] = set()  # The variables that are sure to have a value here.
        self.opened: list[str] = []  # The constants that are being spelt out,
        self.spelt = 0  # and how many have been.

    def refuse(self, node: ast.AST, fault: str) -> NoReturn:
        self.source.refuse(node, fault)

    def fail_if(self, condition: str, node: ast.AST, fault: str) -> None:
        self.code.add(f"if {condition}: raise RuleError({f'{self.source.at(node)}: {fault}'!r})")

    def new(self, kind: Kind, *words: str, lasting: bool = False) -> Value:
        return Value(kind, tuple(self.code.variable(word, lasting) for word in words))

    def copy(self, value: Value, lasting: bool = False) -> Value:
        items = tuple(self.copy(item, lasting) for item in value.items)
        keys = tuple(self.copy(key, lasting) for key in value.keys)
        words = self.new(value.kind, *value.words, lasting=lasting).words
        return value._replace(words=words, items=items, keys=keys)

    def flag(self, condition: str) -> Value:
        return self.new(FLAG, f"int({condition})")

    def value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(constant):
                return self._constant(node, constant)
            case ast.Name(name):
                return self._name(node, name)
            case ast.UnaryOp(ast.Not(), operand):
                return self.flag(f"not {self.truth(operand)}")
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                minus = "-" if isinstance(sign, ast.USub) else ""
                return self.new(NUMBER, minus + self.number(operand))
            case ast.BinOp(left, operator, right):
                return self.combined(node, self.value(left), operator, self.value(right))
            case ast.BoolOp(operator, operands):
                return self._either(operator, operands)
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp():
                return self._conditional(node)
            case ast.List(items) | ast.Tuple(items) if len(items) <= MAX_ITEMS:
                return Value(LIST, items=tuple(map(self.value, items)))
            case ast.Dict(keys, items) if all(keys) and len(items) <= MAX_ITEMS:
                listed = tuple(self.value(key) for key in keys if key)
                return Value(LIST, items=tuple(map(self.value, items)), keys=listed)
            case ast.Set() | ast.SetComp():
                return self.gathered(node)
            case ast.ListComp(ast.Name(one), [ast.comprehension(ast.Name(other))]) if one == other:
                return self.gathered(node, repeats=False)
            case ast.ListComp() | ast.GeneratorExp():
                self.refuse(
                    node, "such a list can only go straight into a loop, sum, max or the like"
                )
            case ast.Subscript(ast.Name(name)) if self.counter_named(name):
                return self.counted(name, self.cell(node))
            case ast.Subscript(listed, index):
                return self._item(node, self.value(listed), self.value(index))
            case ast.Call(ast.Name(name)) if name in BUILT_IN and name not in self.source.helpers:
                return self._built_in(node, name)
        return self.word(node)

    def word(self, node: ast.expr) -> Value:
        """Any other expression, which must be a word of the game or a helper."""
        raise NotImplementedError

    def _constant(self, node: ast.expr, constant: object) -> Value:
        if constant is None:
            return literal(NONE, NOTHING)
        if isinstance(constant, str):
            return Value(TEXT, text=constant)
        if not isinstance(constant, int) or constant > MAX_VALUE:
            self.refuse(node, f"rules count in whole numbers, up to {MAX_VALUE:,}")
        return literal(int(constant), FLAG if isinstance(constant, bool) else NUMBER)

    def _name(self, node: ast.expr, name: str) -> Value:
        if name in self.variables:
            if name not in self.assigned:
                self.refuse(node, f"{name} may have no value here: give it one first")
            return self.variables[name]
        if name in self.source.counters:
            return self.counted(name, self.cell(node))
        if name in self.source.constants and name not in self.opened:
            self.spelt += 1
            if self.spelt > MAX_SPELT:
                self.refuse(node, f"a function can use constants {MAX_SPELT:,} times at most")
            outer, self.variables = self.variables, {}
            self.opened.append(name)
            value = self.value(self.source.constants[name])
            self.variables, self.opened = outer, self.opened[:-1]
            return value
        if name in self.vocabulary.constants:
            noun, number = self.vocabulary.constants[name]
            return literal(number, noun)
        known = (*self.variables, *self.source.counters, *self.vocabulary.constants)
        self.refuse(node, unknown("name", name, known))

    # Kinds.

    def converted(self, node: ast.AST, value: Value, kind: Kind) -> Value:
        """Take a value as one of a kind. A number or None can stand for any thing."""
        if value.kind == kind:
            return value
        if isinstance(kind, Many):
            if value.kind is LIST or value.kind is NOTHING:
                found = self.new(kind, *["0"] * width(kind))
                for item in value.items:
                    self._add(node, found, item)
                return found
        elif value.kind is TEXT and kind not in PLAIN:
            return literal(self._number_of(node, value.text, kind), kind)
        elif value.kind is OPTION and kind.names and kind not in PLAIN:
            # As in `game.choose(seat, ["sun", "snow"])`. Any other option becomes None.
            names = list(map(tidy, self.translation.names_of(kind)))
            options = enumerate(map(tidy, self.translation.options))
            cases = [
                f"{names.index(it)} if {value.code} == {n}" for n, it in options if it in names
            ]
            if cases:
                return self.new(kind, " else ".join([*cases, str(NONE)]))
        elif isinstance(value.kind, Noun) and value.words:
            if kind in PLAIN:
                fits = value.kind is not NOTHING or not value.code.startswith("(")
            else:
                fits = value.kind in (NUMBER, NOTHING)
            if fits:
                return value._replace(kind=kind)
        self.refuse(node, f"this must be {article(kind)}, not {article(value.kind)}")

    def _number_of(self, node: ast.AST, text: str, noun: Noun) -> int:
        if noun in (OPTION, NOTHING):
            if not (tidy(text) and text.isprintable() and len(text) <= 60):
                self.refuse(node, f"an option needs 1 to 60 printable characters: {shown(text)}")
            return self.translation.option(text, self.source.at(node))
        names = self.translation.names_of(noun)
        if tidy(text) not in filter(None, map(tidy, names)):
            self.refuse(node, unknown(noun.name, text, filter(None, names)))
        return list(map(tidy, names)).index(tidy(text))

    def shared_kind(self, values: Sequence[Value]) -> Kind:
        """The kind that says most about some values, which `converted` then holds them to."""
        vague = (NUMBER, FLAG, TEXT, NOTHING, LIST)
        kinds = [value.kind for value in values]
        kind = min(kinds, key=lambda it: vague.index(it) if it in vague else -1, default=NUMBER)
        things = [it for it in kinds if it not in (*vague, OPTION)]
        return things[0] if things else OPTION if kind is TEXT else kind

    def number(self, node: ast.expr) -> str:
        return self.converted(node, self.value(node), NUMBER).code

    def truth(self, node: ast.expr) -> str:
        return self._is_true(node, self.value(node))

    def _is_true(self, node: ast.AST, value: Value) -> str:
        if not value.words:
            self.refuse(node, f"{article(value.kind)} is neither true nor false")
        if isinstance(value.kind, Many) or value.kind in PLAIN:
            return f"({' | '.join(value.words)} != 0)"
        return f"({value.code} != {NONE})"

    def every(self, noun: Noun) -> Value:
        """The set of all that exist."""
        if noun.every is not None:
            return self.new(Many(noun), f"int64({self.translation.kernel(noun.every)}(s, t))")
        named = [n for n, name in enumerate(self.translation.names_of(noun)) if name]
        parts = (bitset(n % 64 for n in named if n // 64 == word) for word in range(noun.words))
        return Value(Many(noun), tuple(f"({part})" for part in parts))

    def existing(self, node: ast.AST, value: Value, noun: Noun) -> str:
        """Return the code of a thing, after a check that there is such a one."""
        code = self.converted(node, value, noun).code
        fault = "a set or a choice holds numbers from 0 to 63; limit them with min()"
        fault = fault if noun is NUMBER else f"there is no such {noun} (it may be None)"
        every = "-1, 0" if noun is OPTION else self.every(noun).pair
        self.fail_if(f"not holds({every}, {code})", node, fault)
        return code

    # Operators.

    def combined(self, node: ast.AST, left: Value, operator: ast.operator, right: Value) -> Value:
        kind, sign = self.shared_kind([left, right]), type(operator)
        if sign in OF_SETS and (isinstance(kind, Many) or (kind is FLAG and sign is not ast.Sub)):
            one, other = (self.converted(node, side, kind).words for side in (left, right))
            parts = (f"{a} {OF_SETS[sign]} {b}" for a, b in zip(one, other, strict=True))
            return self.new(kind, *parts)
        if sign not in ARITHMETIC:
            self.refuse(node, "numbers take +, -, *, % and //, which divides and rounds down")
        a, b = (self.converted(node, side, NUMBER).code for side in (left, right))
        if sign in (ast.FloorDiv, ast.Mod):
            self.fail_if(f"{b} == 0", node, "it divides by 0")
            return self.new(NUMBER, f"{a} {ARITHMETIC[sign]} {b}")
        result = self.new(NUMBER, f"{a} {ARITHMETIC[sign]} {b}")
        self.fail_if(f"abs({result.code}) > {MAX_VALUE}", node, f"a number passes {MAX_VALUE:,}")
        return result

    def _either(self, operator: ast.boolop, operands: list[ast.expr]) -> Value:
        result, kinds = self.code.variable(), set()
        with contextlib.ExitStack() as nested:
            for operand in operands:
                value = self.value(operand)
                value = value if value.kind in PLAIN else self.flag(self._is_true(operand, value))
                kinds.add(value.kind)
                self.code.add(f"{result} = {value.code}")
                if operand is not operands[-1]:
                    goes_on = "!=" if isinstance(operator, ast.And) else "=="
                    nested.enter_context(self.code.when(f"{result} {goes_on} 0"))
        return Value(FLAG if FLAG in kinds else NUMBER, (result,))

    def _comparison(self, node: ast.Compare) -> Value:
        result, left = self.code.variable(), self.value(node.left)
        with contextlib.ExitStack() as nested:
            for operator, operand in zip(node.ops, node.comparators, strict=True):
                if isinstance(operator, ast.In | ast.NotIn):
                    holds = self._is_among(node, left, operand)
                else:
                    right = self.value(operand)
                    holds, left = self._compared(node, left, operator, right), right
                denied = isinstance(operator, ast.NotIn | ast.NotEq | ast.IsNot)
                self.code.add(f"{result} = int({'not ' if denied else ''}({holds}))")
                if operand is not node.comparators[-1]:
                    nested.enter_context(self.code.when(f"{result} != 0"))
        return Value(FLAG, (result,))

    def _compared(self, node: ast.AST, left: Value, operator: ast.cmpop, right: Value) -> str:
        """For `!=` it is `==`, which the caller denies."""
        if type(operator) in COMPARISONS:
            a, b = (self.converted(node, side, NUMBER).code for side in (left, right))
            return f"{a} {COMPARISONS[type(operator)]} {b}"
        kind = self.shared_kind([left, right])
        if kind is LIST:
            self.refuse(node, "lists cannot be compared")
        kind = NOTHING if kind is NUMBER and NOTHING in (left.kind, right.kind) else kind
        one, other = (self.converted(node, side, kind).words for side in (left, right))
        return " and ".join(f"{a} == {b}" for a, b in zip(one, other, strict=True))

    def _is_among(self, node: ast.AST, one: Value, among: ast.expr) -> str:
        if not self._is_lazy(among):
            many = self.value(among)
            if isinstance(many.kind, Many):
                return f"holds({many.pair}, {self.converted(node, one, many.kind.of).code})"
            if many.kind is not LIST:
                self.refuse(among, f"`in` needs a set or a list, not {article(many.kind)}")
            items = many.keys or many.items
            return " or ".join(self._compared(node, one, ast.Eq(), it) for it in items) or "False"
        found = self.code.variable("0")
        with self.each(among) as item:
            self.code.add(f"{found} |= int({self._compared(node, one, ast.Eq(), item)})")
        return f"{found} != 0"

    def _conditional(self, node: ast.IfExp) -> Value:
        with self.code.when(self.truth(node.test)) as branch:
            first = self.value(node.body)
        with self.code.inside(branch.otherwise):
            second = self.value(node.orelse)
        kind = self.shared_kind([first, second])
        if kind is LIST:
            self.refuse(node, "`if` cannot choose between lists; write sets, like {1, 2}")
        result = Value(kind, tuple(self.code.variable() for _ in range(width(kind))))
        for block, value in ((branch.body, first), (branch.otherwise, second)):
            with self.code.inside(block):
                self.store(node, result, value)
        return result

    def store(self, node: ast.AST, target: Value, value: Value) -> None:
        if value.kind is NOTHING and target.kind in PLAIN:
            self.refuse(node, NEVER_NONE)
        value = self.converted(node, value, target.kind)
        self.code.add(f"{', '.join(target.words)} = {', '.join(value.words)}")

    def _item(self, node: ast.AST, listed: Value, index: Value) -> Value:
        if listed.kind is not LIST or self.shared_kind(listed.items) is LIST:
            self.refuse(node, "only a counter, or a list or dict of single things, takes an index")
        kind, found = self.shared_kind(listed.items), self.code.variable("0")
        result = Value(kind, tuple(self.code.variable() for _ in range(width(kind))))
        for place, item in enumerate(listed.items):
            key = listed.keys[place] if listed.keys else literal(place)
            with self.code.when(self._compared(node, index, ast.Eq(), key)):
                self.store(node, result, item)
                self.code.add(f"{found} = 1")
        self.fail_if(f"{found} == 0", node, "the list or dict has no such item")
        return result

    # Counters.

    def counter_named(self, name: str) -> Counter | None:
        return None if name in self.variables else self.source.counters.get(name)

    def counted(self, name: str, cell: str) -> Value:
        """A counter that starts at None holds a thing, so it is true even if that is seat 0."""
        return self.new(
            NOTHING if self.source.counters[name].of_things else NUMBER, f"int64({cell})"
        )

    def cell(self, node: ast.expr) -> str:
        """The place that `name` or `name[index]` stands for."""
        name, index = (node.value, node.slice) if isinstance(node, ast.Subscript) else (node, None)
        counter = self.source.counters[ast.unparse(name)]
        indices = index.elts if isinstance(index, ast.Tuple) else [index] if index else []
        if len(indices) != len(counter.per):
            form = f"[{', '.join(map(str, counter.per))}]" if counter.per else ", with no index"
            self.refuse(node, f"this counter is written {counter.name}{form}")
        place, values = "0", list(map(self.value, indices))  # No choice may follow a check.
        for value, noun, size in zip(values, counter.per, counter.shape, strict=True):
            place = f"({place}) * {size} + {self.existing(node, value, noun)}"
        return f"h.cells[{self.code.variable(f'{counter.first} + {place}')}]"

    # Collections.

    def _is_lazy(self, node: ast.expr) -> bool:
        """Whether this can be gone through, but may be no set."""
        match node:
            case ast.Call(ast.Name("range")) | ast.GeneratorExp() | ast.ListComp():
                return True
            case ast.Name(name) if counter := self.counter_named(name):
                return len(counter.per) == 1
        return False

    @contextlib.contextmanager
    def fuelled_loop(self, node: ast.AST) -> Iterator[None]:
        with self.code.loop():
            self.code.add("run.fuel += 1")
            self.fail_if(f"run.fuel > {FUEL}", node, f"this loop has not ended in {FUEL:,} passes")
            yield

    @contextlib.contextmanager
    def each(self, node: ast.expr) -> Iterator[Value]:
        """Write what follows into a loop over the items of a collection."""
        match node:
            case ast.Call(ast.Name("range")):
                with self._counting(node) as item:
                    yield item
            case ast.GeneratorExp() | ast.ListComp():
                with self._comprehending(node) as item:
                    yield item
            case ast.Name(name) if self._is_lazy(node):
                counter = self.source.counters[name]
                with self._members(node, self.every(counter.per[0])) as item:
                    place = self.existing(node, item, counter.per[0])
                    yield self.counted(name, f"h.cells[{counter.first} + {place}]")
            case _:
                with self._members(node, self.value(node)) as item:
                    yield item

    @contextlib.contextmanager
    def _counting(self, node: ast.Call) -> Iterator[Value]:
        if node.keywords or not 1 <= len(node.args) <= 3:
            self.refuse(node, "range takes one, two or three numbers")
        given = [self.number(argument) for argument in node.args]
        given = ["0", *given, "1"] if len(given) == 1 else [*given, "1"]
        now, end, step = (self.code.variable(part, lasting=True) for part in given[:3])
        self.fail_if(f"{step} == 0", node, "a range's step is 0")
        with self.fuelled_loop(node):
            self.code.add(f"if ({end} - {now}) * {step} <= 0: break")
            item = self.new(NUMBER, now)
            self.code.add(f"{now} += {step}")
            yield item

    @contextlib.contextmanager
    def _members(self, node: ast.expr, many: Value) -> Iterator[Value]:
        if many.kind is LIST:
            listed = self.copy(Value(LIST, items=many.keys or many.items), lasting=True)
            place = self.new(NUMBER, "-1", lasting=True)
            with self.fuelled_loop(node):
                self.code.add(f"{place.code} += 1")
                self.code.add(f"if {place.code} >= {len(listed.items)}: break")
                yield self._item(node, listed, place)
            return
        if not isinstance(many.kind, Many):
            self.refuse(node, f"{article(many.kind)} has no items to go through")
        low, high = (self.code.variable(word, lasting=True) for word in (*many.words, "0")[:2])
        with self.fuelled_loop(node):
            self.code.add(f"if {low} | {high} == 0: break")
            item = self.new(many.kind.of, f"first_of({low}, {high})")
            self.code.add(f"{low}, {high} = but_first({low}, {high})")
            yield item

    @contextlib.contextmanager
    def bound(self, name: str, value: Value) -> Iterator[None]:
        """Give a name a meaning within a comprehension or a lambda."""
        variables, assigned = self.variables, self.assigned
        self.variables, self.assigned = variables | {name: value}, assigned | {name}
        yield
        self.variables, self.assigned = variables, assigned

    @contextlib.contextmanager
    def _comprehending(
        self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp
    ) -> Iterator[Value]:
        with contextlib.ExitStack() as nested:
            for clause in node.generators:
                if not isinstance(clause.target, ast.Name):
                    self.refuse(node, "a loop has one variable")
                item = self.copy(nested.enter_context(self.each(clause.iter)), lasting=True)
                nested.enter_context(self.bound(clause.target.id, item))
                for condition in clause.ifs:
                    nested.enter_context(self.code.when(self.truth(condition)))
            yield self.value(node.elt)

    def _add(self, node: ast.AST, found: Value, item: Value) -> None:
        code = self.existing(node, item, found.kind.of)  # type: ignore[union-attr]
        for word, variable in enumerate(found.words):
            self.code.add(f"{variable} |= only({code} - {64 * word})")

    def gathered(self, node: ast.expr, repeats: bool = True) -> Value:
        """Any collection as a set. Without `repeats`, it is a fault to lose an item by that."""
        if isinstance(node, ast.SetComp) or self._is_lazy(node):
            words = tuple(self.code.variable("0", lasting=True) for _ in range(2))
            with (
                self._comprehending(node)
                if isinstance(node, ast.SetComp)
                else self.each(node) as it
            ):
                kind = self.set_of(node, [it])
                if not repeats:
                    again = f"holds({', '.join(words)}, {self.converted(node, it, kind.of).code})"
                    self.fail_if(again, node, "a list with repeats cannot be kept; use it at once")
                self._add(node, Value(kind, words[: width(kind)]), it)
            return Value(kind, words[: width(kind)])
        many = self.value(ast.List(node.elts) if isinstance(node, ast.Set) else node)
        if isinstance(many.kind, Many):
            return many
        if many.kind is not LIST:
            self.refuse(node, f"this must be a set, a range or a list, not {article(many.kind)}")
        return self.converted(node, many, self.set_of(node, many.items))

    def set_of(self, node: ast.AST, items: Sequence[Value]) -> Many:
        kind = self.shared_kind(items)
        if kind is NOTHING and not any(it.code.startswith("(") for it in items):
            return Many(NUMBER)
        if isinstance(kind, Many) or kind in (LIST, NOTHING):
            self.refuse(node, f"a set cannot hold {article(kind)}")
        return Many(NUMBER if kind is FLAG else kind)

    def _built_in(self, node: ast.Call, name: str) -> Value:
        if name in ("min", "max") and node.args:
            return self._extreme(node, ">" if name == "max" else "<")
        if name == "range":
            return self.gathered(node)
        if node.keywords or len(node.args) != 1:
            self.refuse(node, f"{name} takes one argument here")
        (argument,) = node.args
        match name:
            case "abs":
                return self.new(NUMBER, f"abs({self.number(argument)})")
            case "int":
                return self.new(NUMBER, self.number(argument))
            case "bool":
                return self.flag(self.truth(argument))
            case "set":
                return self.gathered(argument)
            case "list":
                return self.value(argument)
            case "len" if not self._is_lazy(argument):
                many = self.value(argument)
                if isinstance(many.kind, Many):
                    return self.new(NUMBER, " + ".join(f"count({word})" for word in many.words))
                if many.kind is not LIST:
                    self.refuse(node, f"len needs a set or a list, not {article(many.kind)}")
                return literal(len(many.items))
        total = self.new(NUMBER, "1" if name == "all" else "0", lasting=True)
        with self.each(argument) as item:
            if name in ("any", "all"):
                decides = f"{'not ' if name == 'all' else ''}{self._is_true(node, item)}"
                self.code.add(f"if {decides}: {total.code} = {int(name == 'any')}; break")
            else:
                part = item if name == "sum" else literal(1)
                self.store(node, total, self.combined(node, total, ast.Add(), part))
        return total._replace(kind=FLAG if name in ("any", "all") else NUMBER)

    def _extreme(self, node: ast.Call, better: str) -> Value:
        """`min` or `max`. With a key, it is None if there is nothing to choose from."""
        options = {keyword.arg: keyword.value for keyword in node.keywords}
        key, default = options.pop("key", None), options.pop("default", None)
        if options:
            self.refuse(node, "min and max take the keywords key and default")
        if len(node.args) > 1 and key is None:
            numbers = ", ".join(map(self.number, node.args))
            return self.new(NUMBER, f"{'max' if better == '>' else 'min'}({numbers})")
        best, top, found = (self.code.variable(it, lasting=True) for it in (str(NONE), "0", "0"))
        among = (
            node.args[0] if len(node.args) == 1 else ast.copy_location(ast.List(node.args), node)
        )
        with self.each(among) as item:
            worth = self._key(key, item) if key else self.converted(node, item, NUMBER).code
            item = self.converted(node, item, self.set_of(node, [item]).of)
            better = f"{found} == 0 or {worth} {better} {top}"
            self.code.add(f"if {better}: {best}, {top}, {found} = {item.code}, {worth}, 1")
        result = Value(item.kind, (best,))
        if default is not None:
            with self.code.when(f"{found} == 0"):
                self.store(node, result, self.value(default))
        elif item.kind is NUMBER:
            self.fail_if(f"{found} == 0", node, "min or max has no items: give it a default")
        return result

    def _key(self, key: ast.expr, item: Value) -> str:
        match key:
            case ast.Lambda(ast.arguments(args=[ast.arg(name)]), body):
                pass
            case _:  # Such as `game.life`.
                name = "the item"
                body = ast.copy_location(ast.Call(key, [ast.Name(name)], []), key)
        with self.bound(name, item):
            return self.number(ast.fix_missing_locations(body))
