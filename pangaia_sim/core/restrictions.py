"""Holding a seat from some kinds of move, or to them, by taking legal actions from its view."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from pangaia_sim.core.compiled.bits import bit, count, each
from pangaia_sim.core.compiled.jit import entry, kernel
from pangaia_sim.core.compiled.memory import address_of, array_at, at, call, copy_bytes, local
from pangaia_sim.core.contract import MASK_WORDS, Header
from pangaia_sim.core.engine import Calls, nth_legal, random_action
from pangaia_sim.core.errors import InputError, shown, tidy
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.core.seats import AT_RANDOM, Player
from pangaia_sim.core.strategies import declared, kind_named

if TYPE_CHECKING:
    from pangaia_sim.core.game import Game

OPTIONS = ("never", "always")
NEVER, ALWAYS = range(2)
JOIN = "+"
MAX_KINDS = 32  # For each option.
CALLS_SIZE = Calls.dtype.itemsize


class Limits(Record):
    """A `Restriction` in one game. The arrays go by option, and then by kind of move."""

    actions: Array = field(np.int64, 2, MAX_KINDS, MASK_WORDS)
    cases: Array = field(np.int64, 2, MAX_KINDS)
    kinds: Array = field(np.int64, 2)
    is_case: int = field(np.int64)


class Held(Limits):
    """The memory of a restricted agent."""

    choose: int = field(np.int64)  # As in the free agent's `Seat`.
    memory: int = field(np.int64)
    narrow: int = field(np.int64)  # The address of `narrow_own`.
    seat: int = field(np.int64)
    asked: int = field(np.int64)  # Whether the free agent made the last decision.


class Mask(Record):
    words: Array = field(np.int64, MASK_WORDS)


@kernel
def _keep(limits: Limits, option: int, s: Header, table: int) -> None:
    """Keep the legal actions that meet one option, if there are any."""
    kept, choices = local(Mask).words, 0
    for word in range(MASK_WORDS):
        named = 0
        for kind in range(limits.kinds[option]):
            case = limits.cases[option, kind]
            for member in each(s.legal[word] & limits.actions[option, kind, word]):
                if case == 0 or call(limits.is_case, s, table, 64 * word + member, case):
                    named |= bit(member)
        kept[word] = named if option == ALWAYS else s.legal[word] & ~named
        choices += count(kept[word])
    if choices > 0:
        copy_bytes(s.legal, kept, 8 * MASK_WORDS)
        s.choices = choices


@kernel
def narrow(limits: Limits, s: Header, table: int) -> None:
    _keep(limits, NEVER, s, table)
    _keep(limits, ALWAYS, s, table)


@entry
def narrow_own(m: Held, position: int, table: int) -> int:
    s = at(Header, position)
    if s.player == m.seat and not s.over:
        narrow(m, s, table)
    return 0


@entry
def choose(m: Held, game: Calls, s: Header, table: int, stream: int, previous: int) -> int:
    """The free agent chooses, in a game that narrows each later decision of its seat too."""
    narrow(m, s, table)
    previous, m.asked = previous if m.asked else -1, s.choices > 1
    if s.choices == 1:
        return nth_legal(s, game.words, 0)
    if m.choose == AT_RANDOM:
        return random_action(game, s, array_at(np.int64, stream, 1))
    held = local(Calls)
    copy_bytes(held, game, CALLS_SIZE)
    m.seat, held.narrow, held.limits = s.player, m.narrow, address_of(m)
    return call(m.choose, m.memory, held, s, table, stream, previous)


def _names(option: str, given: Any) -> tuple[str, ...]:
    if given is None:
        return ()
    names = given.split(JOIN) if isinstance(given, str) else given
    if not (isinstance(names, list | tuple) and all(isinstance(n, str) and tidy(n) for n in names)):
        raise InputError(f"{option} must name kinds of move, like wall+battle, not {shown(given)}")
    if len(names) > MAX_KINDS:
        raise InputError(f"{option} may name {MAX_KINDS} kinds of move at most")
    return tuple(dict.fromkeys(map(tidy, names)))


@dataclass(frozen=True)
class Restriction:
    """Kinds of move by name. It is false if there are none."""

    never: tuple[str, ...] = ()
    always: tuple[str, ...] = ()

    @classmethod
    def of(cls, never: Any = None, always: Any = None) -> Restriction:
        """Each is None, a list of names, or names joined by a plus."""
        made = cls(_names("never", never), _names("always", always))
        if both := [name for name in made.never if name in made.always]:
            raise InputError(f"{shown(both[0])} cannot be both never and always")
        return made

    def __bool__(self) -> bool:
        return bool(self.never or self.always)

    @property
    def options(self) -> dict[str, str]:
        """As an agent's name gives them."""
        return {key: JOIN.join(names) for key in OPTIONS if (names := getattr(self, key))}

    def fill(self, limits: Limits, game: Game) -> Limits:
        """Write it into a zeroed record, or raise `InputError` for a name that the game lacks."""
        strategies = declared(game.rules)
        named = strategies.named(game.setup)
        for option, names in enumerate((self.never, self.always)):
            limits.kinds[option] = len(names)
            for kind, name in enumerate(names):
                one = named[kind_named(name, named)]
                limits.cases[option][kind] = one.case
                for action in one.actions:
                    limits.actions[option][kind][action >> 6] |= 1 << (action & 63)
        limits.is_case = strategies.address
        return limits

    def hold(self, free: Player, game: Game) -> Player:
        memory = Held(choose=free.seat.choose, memory=free.seat.memory, narrow=narrow_own.address)
        # It gives no visits: where one action is left, the free agent is not asked.
        player = Player(game, choose, self.fill(memory, game), keep=free)
        player.halt, player.seat.pasts = free.halt, free.seat.pasts
        return player
