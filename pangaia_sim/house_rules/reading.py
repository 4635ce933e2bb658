"""What a rule file declares: its rules, helpers, counters and constants."""

from __future__ import annotations

import ast
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

from pangaia_sim.core.errors import RuleError, tidy, unknown
from pangaia_sim.core.rule_files import RuleFile, parse, whole_number
from pangaia_sim.house_rules.vocabulary import NONE, Noun, Vocabulary

MAX_COUNT = 30_000  # Either way, in a counter.
NAMED = ("before", "after", "forbid", "change")  # The decorators that take names.


@dataclass(eq=False)
class Source:
    """One file. Its helpers and constants are its own; rules and counters are the setup's."""

    name: str
    helpers: dict[str, ast.FunctionDef] = field(default_factory=dict)
    constants: dict[str, ast.expr] = field(default_factory=dict)
    counters: dict[str, Counter] = field(default_factory=dict)

    def at(self, node: ast.AST) -> str:
        return f"{self.name}, line {getattr(node, 'lineno', 1)}"

    def refuse(self, node: ast.AST, fault: str) -> NoReturn:
        raise RuleError(f"{self.at(node)}: {fault}")


@dataclass(eq=False)
class Counter:
    name: str
    per: tuple[Noun, ...]
    start: int
    of_things: bool  # Whether it starts at None.
    first: int = 0  # Its first cell,
    shape: tuple[int, ...] = ()  # and how many it has for each noun.

    @property
    def size(self) -> int:
        return math.prod(self.shape)


class Use(NamedTuple):
    """A decorator, with one of its names if it takes any."""

    decorator: str
    subject: str
    node: ast.expr


@dataclass(eq=False)
class Rule:
    source: Source
    node: ast.FunctionDef
    uses: list[Use]
    keywords: dict[str, int]  # The values that the setup gives to its own and its decorators'.

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def about(self) -> str:
        """The first paragraph of its docstring, on one line."""
        words = (ast.get_docstring(self.node) or "").split("\n\n")[0].split()
        return "".join(filter(str.isprintable, " ".join(words)))

    @property
    def place(self) -> str:
        return self.source.at(self.node)


def read(files: Sequence[RuleFile], vocabulary: Vocabulary) -> tuple[list[Rule], list[Counter]]:
    """Return the rules in the order in which they apply, and the counters."""
    rules: list[Rule] = []
    counters: list[Counter] = []
    for file in files:
        source, names = Source(file.name), set[str]()
        taken = {tidy(it.name) for it in rules} | {tidy(it.name) for it in counters}
        tree = parse(file.name, file.text)
        for node in tree.body:
            name = _declare(source, node, vocabulary)
            if name is None:
                continue
            is_rule = isinstance(node, ast.FunctionDef) and bool(node.decorator_list)
            if name in names or ((is_rule or name in source.counters) and tidy(name) in taken):
                source.refuse(node, f"the name {name} is used twice")
            names.add(name)
            if isinstance(node, ast.FunctionDef) and is_rule:
                rules.append(_rule(source, node, file, vocabulary))
                taken.add(tidy(name))
        counters += source.counters.values()
        if not any(rule.source is source for rule in rules):
            example = '@after("turn")'
            raise RuleError(f"{file.name} has no rule: a function with a decorator like {example}")
        used = {it.id for it in ast.walk(tree) if isinstance(it, ast.Name)}
        for name, helper in source.helpers.items():
            if name not in used:
                source.refuse(helper, f"nothing calls {name}; to be a rule it needs a decorator")
    return rules, counters


def _declare(source: Source, node: ast.stmt, vocabulary: Vocabulary) -> str | None:
    """Take note of one statement of a file, and return the name that it defines."""
    match node:
        case ast.Expr(ast.Constant(str())) | ast.ImportFrom("__future__"):
            return None
        case ast.Import() | ast.ImportFrom():
            _check_import(source, node, vocabulary)
            return None
        case ast.FunctionDef(name):
            if not node.decorator_list:
                source.helpers[name] = node
            return name
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value) if value:
            match value:
                case ast.Call(ast.Name("counter")):
                    source.counters[name] = _counter(source, name, value, vocabulary)
                case _:
                    source.constants[name] = value
            return name
    source.refuse(node, "a rule file holds only its import, counters, constants and functions")


def _check_import(source: Source, node: ast.stmt, vocabulary: Vocabulary) -> None:
    game = vocabulary.rules.name
    if not (isinstance(node, ast.ImportFrom) and node.module == f"pangaia_sim.house_rules.{game}"):
        fault = f"rules for {game} can only have `from pangaia_sim.house_rules.{game} import ...`"
        source.refuse(node, fault)
    for alias in node.names:
        if alias.asname:
            source.refuse(node, f"{alias.name} cannot be imported under another name")
        if alias.name not in ("*", *vocabulary.export("__all__")):
            source.refuse(node, unknown("import", alias.name, vocabulary.export("__all__")))


def _counter(source: Source, name: str, call: ast.Call, vocabulary: Vocabulary) -> Counter:
    nouns = {noun.name: noun for noun in vocabulary.nouns}
    per = [_text(source, argument, 'like counter("seat")') for argument in call.args]
    for noun in per:
        if noun not in nouns:
            source.refuse(call, unknown("thing to count by:", noun, nouns))
    if len(per) > 2:
        source.refuse(call, "a counter goes by two things at most")
    start: int | None = 0
    is_none = False
    for keyword in call.keywords:
        is_none = isinstance(keyword.value, ast.Constant) and keyword.value.value is None
        start = NONE if is_none else whole_number(keyword.value)
        if keyword.arg != "start" or start is None or abs(start) > MAX_COUNT:
            source.refuse(call, f"a counter's one keyword is start, a number up to {MAX_COUNT:,}")
    return Counter(name, tuple(nouns[noun] for noun in per), int(start or 0), is_none)


def _text(source: Source, node: ast.expr, example: str) -> str:
    if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        source.refuse(node, f"this takes names in quotes, {example}")
    return node.value


def _rule(source: Source, node: ast.FunctionDef, file: RuleFile, vocabulary: Vocabulary) -> Rule:
    if tidy(node.name) in vocabulary.rules.setup.model_fields:
        source.refuse(node, f"{node.name} is a setup key; give the rule another name")
    uses = []
    for decorator in node.decorator_list:
        call = decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], [])
        name = ast.unparse(call.func)
        if name not in vocabulary.decorators:
            source.refuse(decorator, unknown("decorator", name, vocabulary.decorators))
        options = vocabulary.cards[name].options if name in vocabulary.cards else {}
        for keyword in call.keywords:
            if keyword.arg not in options:
                source.refuse(decorator, unknown(f"keyword of @{name}:", keyword.arg, options))
            if whole_number(keyword.value) is None:
                source.refuse(decorator, f"{keyword.arg} must be a whole number")
        subjects = [_text(source, it, f'like @{name}("...")') for it in call.args]
        if bool(subjects) != (name in NAMED):
            fault = "takes no name" if subjects else f'needs a name, like @{name}("...")'
            source.refuse(decorator, f"@{name} {fault}")
        uses += [Use(name, subject, decorator) for subject in subjects or [""]]
    own = f"{node.name}."
    keywords = {k.removeprefix(own): int(v) for k, v in file.keywords.items() if k.startswith(own)}
    return Rule(source, node, uses, keywords)
