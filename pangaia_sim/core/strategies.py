"""The kinds of move that a game names, which `never=` and `always=` hold an agent from or to.

A game's package may have a module `strategies` with a `Strategies` named `STRATEGIES`. Without one,
each word that begins the name of an action is a kind of move.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from pangaia_sim.core.compiled.jit import Entry
from pangaia_sim.core.contract import Rules, optional_module
from pangaia_sim.core.errors import InputError, shown, tidy

if TYPE_CHECKING:
    from pangaia_sim.core.game import Game


class Strategy(NamedTuple):
    words: str  # Such as "building a wall".
    actions: Collection[int]
    case: int = 0  # Unless it is 0, an action counts only where the game's `is_case` says so.
    group: str = ""  # Such as "cards": a study can rank those of a group by their worth,
    title: str = ""  # and then calls this one so.
    exclusive: bool = False  # Whether a seat takes just one of its group, as it does a class.


@dataclass(frozen=True, eq=False)
class Strategies:
    rules: Rules
    named: Callable[[Any], Mapping[str, Strategy]]  # Those that can occur in a setup.
    is_case: Callable[..., bool] | None = None  # Kernel (s, t, action, case), for a legal action.

    @functools.cached_property
    def address(self) -> int:
        """Of `is_case` as an entry, or 0."""
        is_case, rules = self.is_case, self.rules
        if is_case is None:
            return 0

        def matches(s: Any, t: Any, action: int, case: int) -> int:
            return int(is_case(s, t, action, case))

        kinds = [rules.position, rules.table, int, int]
        return Entry(matches, f"the {rules.name} strategies", kinds).address


@functools.cache
def declared(rules: Rules) -> Strategies:
    if module := optional_module(rules, "strategies"):
        return module.STRATEGIES
    return Strategies(rules, lambda setup: by_first_word(rules.actions))


def by_first_word(actions: Sequence[str]) -> dict[str, Strategy]:
    verbs = [name.split()[0] for name in actions]
    return {
        verb: Strategy(f"playing {verb}", [n for n, other in enumerate(verbs) if other == verb])
        for verb in verbs
    }


def kind_named(name: str, kinds: Collection[str]) -> str:
    """Return one of a setup's kinds of move. What looks like a slip may be another setup's."""
    for kind in kinds:
        if tidy(kind) == tidy(name):
            return kind
    raise InputError(f"this setup has no kind of move {shown(name)}; it has {', '.join(kinds)}")


def strategies_of(game: Game) -> dict[str, str]:
    """Return the kinds of move in a game's setup, each with a few words on it."""
    return {name: one.words for name, one in declared(game.rules).named(game.setup).items()}
