"""The source of one generated kernel, which can stop at a question and later go on from there."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

VARIABLE = re.compile(r"\bv\d+\b")
ASKING = 2  # What a rule's kernel returns when it stops at a question.
RESERVED = 2  # The first of `House.saved` hold the question, and whether the rule has fired.


@dataclass
class Branch:
    condition: str
    body: list[Line] = field(default_factory=list)
    otherwise: list[Line] = field(default_factory=list)


@dataclass
class Loop:
    """It runs until a `break`."""

    body: list[Line] = field(default_factory=list)


@dataclass
class Stop:
    question: int


Line: TypeAlias = str | Branch | Loop | Stop


class Code:
    """Lines in blocks. Every variable is an int64 named v0, v1 and so on."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.block = self.lines
        self.variables: list[str] = []
        self.lasting: set[str] = set()  # Those that the next pass of a loop may read.

    def add(self, line: Line) -> None:
        self.block.append(line)

    def variable(self, value: str | None = None, lasting: bool = False) -> str:
        self.variables.append(name := f"v{len(self.variables)}")
        if lasting:
            self.lasting.add(name)
        if value is not None:
            self.add(f"{name} = {value}")
        return name

    @contextlib.contextmanager
    def inside(self, block: list[Line]) -> Iterator[None]:
        outer, self.block = self.block, block
        yield
        self.block = outer

    @contextlib.contextmanager
    def when(self, condition: str) -> Iterator[Branch]:
        self.add(branch := Branch(condition))
        with self.inside(branch.body):
            yield branch

    @contextlib.contextmanager
    def loop(self) -> Iterator[None]:
        self.add(loop := Loop())
        with self.inside(loop.body):
            yield

    def saved(self) -> list[str]:
        """The variables that must outlive a question: those set before one, and read after it."""
        flat, kept = list(_flat(self.lines)), set[str]()
        for index, line in enumerate(flat):
            if isinstance(line, Stop):
                before, after = (
                    {name for it in part if isinstance(it, str) for name in VARIABLE.findall(it)}
                    for part in (flat[:index], flat[index:])
                )
                kept |= before & (after | self.lasting)
        return [name for name in self.variables if name in kept]

    def source(self, name: str, parameters: str) -> str:
        slots = {it: f"h.saved[{n}]" for n, it in enumerate(self.saved(), RESERVED)}
        head = [f"{it} = {slots.get(it, 0)}" for it in self.variables]
        if _questions(self.lines):
            head += ["question, run.fired = h.saved[0], h.saved[1]", "clear(h.saved)"]
        saving = [f"{slot} = {it}" for it, slot in slots.items()]
        return function(name, parameters, [*head, *_written(self.lines, saving), "return 0"])


def function(name: str, parameters: str, body: list[str]) -> str:
    return "\n".join([f"def {name}({parameters}):", *indented(body), ""])


def indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines or ["pass"]]


def _flat(lines: list[Line]) -> Iterator[str | Stop]:
    for line in lines:
        match line:
            case Branch(condition, body, otherwise):
                yield from (condition, *_flat(body), *_flat(otherwise))
            case Loop(body):
                yield from _flat(body)
            case _:
                yield line


def _questions(lines: list[Line]) -> list[int]:
    return [line.question for line in _flat(lines) if isinstance(line, Stop)]


def _going_to(lines: list[Line]) -> str:
    return " or ".join(f"question == {n}" for n in _questions(lines)) or "False"


def _written(lines: list[Line], saving: list[str]) -> list[str]:
    """While `question` is not 0, the kernel is on its way back there, and skips all else."""
    text = []
    groups = [list(it) for _, it in itertools.groupby(lines, lambda it: bool(_questions([it])))]
    for group in groups:
        plain = [part for line in group for part in _line(line, saving)]
        skipped = group is not groups[-1] and not _questions(group)
        text += ["if question == 0:", *indented(plain)] if skipped else plain
    return text


def _line(line: Line, saving: list[str]) -> list[str]:
    asks = bool(_questions([line]))
    match line:
        case Branch(condition, body, otherwise):
            back = f"{_going_to(body)} or (question == 0 and {condition})"
            text = [f"if {back if asks else condition}:", *indented(_written(body, saving))]
            other = f"elif question == 0 or {_going_to(otherwise)}:" if asks else "else:"
            return [*text, other, *indented(_written(otherwise, saving))] if otherwise else text
        case Loop(body):
            condition = f"question == 0 or {_going_to(body)}" if asks else "True"
            return [f"while {condition}:", *indented(_written(body, saving))]
        case Stop(question):
            stop = [f"h.saved[0], h.saved[1] = {question}, run.fired", *saving, f"return {ASKING}"]
            back = f"question = 0 if question == {question} else question"
            return ["if question == 0:", *indented(stop), back]
    return [line]
