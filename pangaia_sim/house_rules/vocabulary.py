"""How a game declares the words of its house rules: nouns, moments, numbers, facts and verbs."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, TypeVar, get_args

from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.contract import Rules
from pangaia_sim.core.strategies import Strategy

F = TypeVar("F", bound=Callable[..., Any])
NONE = -1  # What `None` is to a kernel.
FAULT = -(2**62)  # A verb returns this if it cannot be carried out, and must not be ignored.
MAX_VALUE = 10**9  # Of any number in a rule, so that a product fits 64 bits.
DECORATORS = ("before", "after", "forbid", "change", "action")
# The decorators that change one number, if the game has it.
NUMBER_OF = {"points": "points", "turn_order": "turn_order", "teams": "team"}


@dataclass(frozen=True, eq=False)
class Noun:
    """A kind of thing that rules speak of. To a kernel each one is a number from 0."""

    name: str
    # By number, with "" for a gap; or a function of the setup that gives them.
    names: Sequence[str] | Callable[[Any], Sequence[str]] = ()
    # Kernel (s, t): the set of those that exist, if the names do not say.
    every: Callable[..., Any] | None = None
    words: int = 1  # How many int64 a set of them takes.
    constants: bool = False  # Whether a rule file can import each by its name in capitals.

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Many:
    """A set of things. To a kernel it is an int64, or a pair of them."""

    of: Noun

    def __str__(self) -> str:
        return f"set of {self.of}s"


Kind: TypeAlias = Noun | Many
NUMBER = Noun("number", tuple(map(str, range(64))))  # The names are those of a set's members.
FLAG = Noun("truth value")
ORDINAL = Noun("number")  # Counted from 0 by the game's kernels, and from 1 by rules.
OPTION = Noun("option")


class Moment:
    """When a rule can act. If it has no seat, a rule that takes one runs for each."""

    def __init__(self, index: int, about: str, has_seat: bool = True, **details: Kind) -> None:
        self.index, self.about, self.has_seat, self.details = index, about, has_seat, details


class Quantity(Moment):
    """A number that a rule can change. A value below `low` counts as `low`."""

    def __init__(
        self, index: int, about: str, low: int, high: int, has_seat: bool = True,
        kind: Kind = NUMBER, room: Callable[..., int] | None = None, **details: Kind,
    ) -> None:  # fmt: skip
        super().__init__(index, about, has_seat, **details)
        # `room` is a kernel (s, t, seat): the most that the position can still take.
        self.low, self.high, self.kind, self.room = low, high, kind, room


class Parameter(NamedTuple):
    name: str
    kind: Kind
    default: int | None


@dataclass(frozen=True, eq=False)
class Word:
    """A kernel (s, t, ...) that rules can call. Its annotations give the nouns."""

    name: str
    kernel: Any
    # A verb's narration. It may name the parameters, and `done`, the verb's result: 0 if nothing.
    tells: str | None = None
    opposite: str = ""  # The name of the same verb with its amount and result negated.
    fault: str = ""  # What has gone wrong if it returns FAULT.
    loud: bool = False  # Whether the game's own events tell of it too.
    ends: bool = False  # Whether it can end the game.
    asks: bool = False  # Whether it reads a number that rules can change.
    # For a choice among cards that only the seat sees: a kernel (s, t, seat) that gives the set of
    # them, and one (s, t, seat, chosen) that ends it. The verb itself prepares the choice.
    secret: tuple[Noun, Any, Any] | None = None

    @functools.cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.kernel.py_func, eval_str=True)

    @functools.cached_property
    def parameters(self) -> list[Parameter]:
        return [
            Parameter(it.name, _kind(it.annotation), None if it.default is it.empty else it.default)
            for it in list(self.signature.parameters.values())[2:]
            if it.name != WITH_POINTS
        ]

    @property
    def result(self) -> Kind:
        return _kind(self.signature.return_annotation)

    @property
    def about(self) -> str:
        return " ".join((self.kernel.__doc__ or "").split())


# A last parameter of this name is not the rule's to give: it is 0 within a `points` rule, else 1.
WITH_POINTS = "with_points"


def _kind(annotation: Any) -> Kind:
    return FLAG if annotation is bool else (get_args(annotation) or (int, NUMBER))[1]


class NewCard(NamedTuple):
    """A decorator that adds a card or a class."""

    about: str
    noun: Noun
    room: int  # How many a setup can add.
    options: Mapping[str, int]  # The decorator's keywords, with their defaults.
    # (setup, name, options): the setup with it, for a kind that setups list themselves.
    enlist: Callable[[Any, str, Mapping[str, int]], Any] | None = None
    # (table, number, options): put any other kind into the table.
    pack: Callable[[Any, int, Mapping[str, int]], None] = lambda table, number, options: None
    # Its function is one of these three: what playing it does, given the action for its number;
    played_by: Callable[[int], int] | None = None
    pattern: Quantity | None = None  # a number whose first detail is the card;
    held_by: str = ""  # or an action for the seats for which this fact gives it.
    column: str = ""  # Of the results, whose labels it adds to.


class Spares(NamedTuple):
    """The actions that a game's kernels have beyond its own, for house rules' cards and numbers."""

    # Given the new cards by noun, and all that the rules mention: all their names, or none.
    names: Callable[[Mapping[Noun, Sequence[str]], set[str]], Sequence[str]] = lambda *_: ()
    # (state, action, what each new card's docstring says, whether the seat sees secrets): in words.
    describe: Callable[[Any, int, Mapping[str, str], bool], str] = lambda *_: ""
    kinds: Mapping[str, Sequence[int]] = {}  # The kinds of move that they belong to.


@kernel
def _no_extras(s: Any, t: Any, seat: int, out: Any) -> None:
    pass


@dataclass(eq=False)
class Vocabulary:
    """All that one game's rule files can say. Its methods are decorators that add a kernel."""

    rules: Rules
    seat: Noun
    nouns: Sequence[Noun]
    moments: dict[tuple[str, str], Moment]  # By "before" or "after", and name.
    numbers: dict[str, Quantity]
    # The kernels that the shared code needs.
    score: Callable[..., int]  # (s, t, seat): without secrets, and asking no rule.
    end: Callable[..., None]  # (s, t): stop the game, from any rest.
    in_turn: Callable[..., bool]  # (s): whether the mover could play an action of a rule's.
    # (s, t, view, table): make copies of both look like the rulebook's game, as nearly as can be.
    disguise: Callable[..., None]
    fallback: Callable[..., int]  # (s, t): an action to allow if rules have forbidden others.
    # In Python, (s, t, moment): whether a typed position can be paused there, or for 0 not at all.
    may_pause: Callable[..., bool]
    rests: Sequence[int]  # The phases in which the game is at rest.
    margin: float  # A usual winning one.
    most_seats: int = 4
    tie_break: str = ""  # The column of the results that decides between equal scores.
    # (s, t, seat, out): write so many numbers that the seat may know and a disguise hides.
    extras: tuple[int, Callable[..., None]] = (0, _no_extras)
    cards: Mapping[str, NewCard] = field(default_factory=dict)
    spares: Spares = field(default_factory=Spares)
    about_moves: str = ""  # For the manual: the most useful kinds, each in backticks.
    moves: Mapping[str, Strategy] = field(default_factory=dict)  # More than `never=` names.
    later_steps: frozenset[int] = frozenset()  # The actions that never begin at a rest.
    words: dict[str, Word] = field(default_factory=dict)
    traits: dict[tuple[Noun, str], Word] = field(default_factory=dict)
    details: dict[str, Word] = field(default_factory=dict)

    def fact(self, function: F) -> F:
        """Declare `game.NAME(...)`, which only reads what every seat knows."""
        return self.word()(function)

    def word(self, tells: str | None = None, **how: Any) -> Callable[[F], F]:
        """Declare a fact or, with what it `tells`, a verb. A verb does as much as it can."""

        def declare(function: F) -> F:
            word = Word(function.__name__.rstrip("_"), kernel(function), tells, **how)
            self.words |= dict.fromkeys(filter(None, (word.name, word.opposite)), word)
            return word.kernel

        return declare

    def trait(self, function: F) -> F:
        """Declare `thing.NAME`, by a function named NOUN_NAME."""
        word = Word(function.__name__.partition("_")[2], kernel(function))
        self.traits[word.parameters[0].kind, word.name] = word  # type: ignore[index]
        return word.kernel

    def detail(self, function: F) -> F:
        """Declare what a legal action is about, or NONE, by a function named move_NAME."""
        word = Word(function.__name__.partition("_")[2], kernel(function))
        self.details[word.name] = word
        return word.kernel

    @functools.cached_property
    def constants(self) -> dict[str, tuple[Noun, int]]:
        return {
            name.upper(): (noun, number)
            for noun in self.nouns
            if noun.constants
            for number, name in enumerate(noun.names)  # type: ignore[arg-type]
        }

    @property
    def decorators(self) -> tuple[str, ...]:
        own = (name for name, number in NUMBER_OF.items() if number in self.numbers)
        return (*DECORATORS, *own, *self.cards)

    def export(self, name: str) -> Any:
        """A module's `__getattr__`, so that an editor or `python` finds a rule file's imports."""
        if name in self.constants:
            return self.constants[name][1]
        if name == "__all__":
            return [*self.constants, *self.decorators, "counter"]
        if name not in (*self.decorators, "counter"):
            raise AttributeError(name)
        return _inert


def _inert(*arguments: Any, **options: Any) -> Any:
    """What a decorator does if a rule file is run as Python, which this package never does."""
    return arguments[0] if arguments and callable(arguments[0]) else _inert
