"""How a game describes a position and its actions to a learner: by sparse inputs.

A game's package may have a module `features` with a `Features` named `FEATURES`. Its kernel first
notes the inputs of the position, as the seat to move knows it. Then it begins one *candidate* move
after another, and notes the inputs of each. Every legal action needs a candidate. An action that
only starts a move may have one for each way to finish it, and is then about as good as the best.

A network stores its rows by the name of their group, so every stored one plays as it did if:

- a group is added, anywhere. Its rows start at zero.
- a group gets more cases at its end. They start as copies of its last, for which they counted.

Rename a group whose cases change their meaning. Networks that read the old one are then refused.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from pangaia_sim.core.compiled.bits import each
from pangaia_sim.core.compiled.jit import Entry, inline_kernel, kernel
from pangaia_sim.core.compiled.memory import address_of, array_at, clear, local
from pangaia_sim.core.contract import (
    MASK_WORDS,
    MAX_ACTIONS,
    MAX_SEATS,
    Outcome,
    Rules,
    optional_part,
)
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.hooks import by_the_rulebook
from pangaia_sim.core.records import Array, Record, field

MAX_CANDIDATES = MAX_ACTIONS
MAX_NOTES = 8192
MAX_AMOUNT = 8.0  # So that no setup drives a network far from what it knows.
SIZE_BITS = 16  # A group of inputs is one number: its first input, and below that its size.
HOUSE = "HOUSE_"  # So begin the names of the groups that house rules add after a game's own.
SIZES = (1 << SIZE_BITS) - 1


class Inputs(Record):
    """One position, described. Past either limit, each one more replaces the last."""

    # Each seat's visible progress, or its final one, in units of a usual winning margin.
    standing: Array = field(np.float32, MAX_SEATS)
    notes: int = field(np.int32)
    candidates: int = field(np.int32)
    action: Array = field(np.int16, MAX_CANDIDATES)  # By candidate.
    # Each candidate's first note. The position's notes come before them all.
    first: Array = field(np.int16, MAX_CANDIDATES + 1)
    input: Array = field(np.int16, MAX_NOTES)  # By note, as is the next.
    amount: Array = field(np.float32, MAX_NOTES)


def groups(name: str, /, **sizes: int) -> Any:
    """Declare groups of inputs, each with its number of cases, as constants for `note`."""
    firsts = np.cumsum([0, *sizes.values()]).tolist()
    packed = (first << SIZE_BITS | size for first, size in zip(firsts, sizes.values()))  # noqa: B905
    return IntEnum(name, dict(zip(sizes, packed, strict=True)))


@inline_kernel
def clip(number: int, low: int, high: int) -> int:
    """A number held to a range, and counted from its low end: one of `high - low + 1` cases."""
    return min(max(number, low), high) - low


@inline_kernel
def _append(out: Inputs, group: int, case: int, amount: float) -> None:
    at = out.notes
    out.input[at] = (group >> SIZE_BITS) + clip(case, 0, (group & SIZES) - 1)
    out.amount[at] = amount
    out.notes = min(at + 1, MAX_NOTES - 1)


@inline_kernel
def note(out: Inputs, group: int, case: int) -> None:
    """Turn on one input of a group. A case beyond either end of the group counts as that end."""
    _append(out, group, case, np.float32(1))  # type: ignore[arg-type]


@inline_kernel
def note_amount(out: Inputs, group: int, case: int, amount: float) -> None:
    """Give one input of a group an amount, which should seldom be far beyond 1 either way."""
    _append(out, group, case, min(max(amount, -MAX_AMOUNT), MAX_AMOUNT))


@inline_kernel
def begin_candidate(out: Inputs, action: int) -> None:
    candidate = min(out.candidates, MAX_CANDIDATES - 1)
    out.action[candidate], out.first[candidate], out.candidates = action, out.notes, candidate + 1


class Groups(NamedTuple):
    """The size of each group of inputs by its name, in the order of the inputs."""

    position: dict[str, int]
    candidate: dict[str, int]


@dataclass(frozen=True, eq=False)
class Features:
    rules: Rules
    position: type[IntEnum]  # From `groups`: the inputs of a position,
    candidate: type[IntEnum]  # and those of a candidate move.
    # Kernel (s, t, out): fill `Inputs`; for a finished game, `standing` alone.
    describe: Callable[..., None]
    # The actions whose draws decide so much that training should measure their luck.
    gambles: Collection[int] = ()
    # Whether seats can repeat their turns for ever, so that `net` has to look out for it.
    can_stall: bool = False
    # Whether moves pay some turns later, in ways that the inputs show too little of. Training then
    # trusts the next position's value less, and a search the priors.
    far_sighted: bool = False
    # The `sims` from which a search is so slow that taking the luck out of its results saves time.
    luck_pays_from: float = np.inf

    @functools.cached_property
    def groups(self) -> Groups:
        kinds = self.position, self.candidate
        return Groups(*({group.name: group & SIZES for group in kind} for kind in kinds))

    @property
    def sizes(self) -> tuple[int, int]:
        """How many inputs a position has, and how many a candidate."""
        return sum(self.groups.position.values()), sum(self.groups.candidate.values())

    @functools.cached_property
    def entry(self) -> Entry:
        """`describe` as a C function."""
        describe_game = self.describe

        def describe(s: Any, t: Any, out: Inputs) -> int:
            by_the_rulebook()
            out.notes = out.candidates = 0
            describe_game(s, t, out)
            out.first[out.candidates] = out.notes
            return 0

        rules, label = self.rules, f"the {self.rules.name} features"
        return Entry(describe, label, [rules.position, rules.table, Inputs], short_loops=True)


@functools.cache
def features_of(rules: Rules) -> Features:
    """Return a game's own features, or else those that its observation gives."""
    return optional_part(rules, "FEATURES") or _observed(rules)


def _observed(rules: Rules) -> Features:
    observe, outcome_of, observation = rules.observe, rules.outcome, rules.observation
    size = observation.dtype.itemsize // 4
    if size + len(rules.actions) >= MAX_NOTES:
        raise InputError(
            f"the observation of {rules.name} is too large to learn from: add features"
        )
    # Each field and each action is a group. The kernel counts through them all as through one.
    fields = {f"{name} {it.shape}": math.prod(it.shape) for name, it in observation.fields.items()}
    position = groups("Position", **fields)
    candidate = groups("Candidate", **{f"action {name}": 1 for name in rules.actions})
    actions = len(rules.actions)

    @kernel
    def describe(s: Any, t: Any, out: Inputs) -> None:
        outcome, unit = local(Outcome), 10
        clear(outcome)
        outcome_of(s, t, outcome)
        for seat in range(s.players):  # Nothing says what a point is worth, so all stay within 1.
            unit = max(unit, 10 + abs(outcome.scores[seat]))
        for seat in range(s.players):
            out.standing[seat] = outcome.scores[seat] / unit
        if s.over:
            return
        seen: Any = local(observation)
        clear(seen)
        observe(s, t, s.player, seen)
        numbers = array_at(np.float32, address_of(seen), size)
        for index in range(size):
            if numbers[index] != 0:
                note_amount(out, size, index, numbers[index])
        for word in range(MASK_WORDS):
            for member in each(s.legal[word]):
                begin_candidate(out, 64 * word + member)
                note(out, actions, 64 * word + member)

    return Features(rules, position, candidate, describe)
