"""The names of cards as they are printed, and the way back from those to the setup's names."""

from __future__ import annotations

from typing import Any

from pangaia_sim.core.errors import lookup, tidy
from pangaia_sim.core.hooks import added
from pangaia_sim.core.state import State
from pangaia_sim.games.forests.names import (
    BLESSING_ROOM,
    BLESSINGS,
    CARD_ROOM,
    CARDS,
    ELEMENTS,
    NEW_KINDS,
    SHAPES,
)

_BLESSING_NAMES = ("Grow a Seed", "Grow a Treetop", "Decay a Tree")


class NewCard(str):
    """The name of a house rule's card, which is taken as it is."""

    __slots__ = ()


def ritual_names(state: State) -> tuple[str, ...]:
    """By kind, with those of house rules, and with "" for each kind that is not in use."""
    return (*CARDS, *added(state, "ritual"), *[""] * NEW_KINDS)[:CARD_ROOM]


def blessing_names(state: State) -> tuple[str, ...]:
    return (*BLESSINGS, *added(state, "blessing"), *[""] * NEW_KINDS)[:BLESSING_ROOM]


def titled(name: str) -> str:
    return name.replace("_", " ").title()


def blessing_name(kind: str) -> str:
    if kind not in BLESSINGS:
        return titled(kind)
    index = BLESSINGS.index(kind)
    if index < len(_BLESSING_NAMES):
        return _BLESSING_NAMES[index]
    return titled(kind).replace("Lord", "Lord of")


def card_title(card: str) -> str:
    shape, *elements = card.title().split()
    return f"{'-'.join(elements)} {shape}" if elements else titled(card)


_BLESSING_OF = {tidy(blessing_name(kind)): kind for kind in BLESSINGS}
_CARD_WORDS = (*SHAPES, *ELEMENTS)


def blessing_named(name: Any) -> str:
    """The Blessing that `lord_sun` and "Lord of Sun" both stand for."""
    if isinstance(name, NewCard):
        return name
    printed = _BLESSING_OF.get(tidy(name)) if isinstance(name, str) else None
    return printed or lookup(name, BLESSINGS, "Blessing")


def card_named(name: Any) -> str:
    """The Ritual of these words, in any order: "trail sun rain" and "Rain-Sun Trail" are one."""
    if isinstance(name, NewCard):
        return name
    words = tidy(name).split("_") if isinstance(name, str) else []
    if words and all(word in _CARD_WORDS for word in words):
        name = " ".join(sorted(words, key=_CARD_WORDS.index))
    return lookup(name, CARDS, "Ritual")
