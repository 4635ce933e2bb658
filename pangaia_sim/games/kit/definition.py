"""`define`: a game's `Rules`, from the little that cannot be derived."""

from __future__ import annotations

import dataclasses
import inspect
import itertools
from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from typing import Any

import numpy as np

from pangaia_sim.core.compiled.compiler import Kernel
from pangaia_sim.core.contract import MAX_ACTIONS, Rules
from pangaia_sim.core.errors import InputError, lookup, tidy
from pangaia_sim.core.mistakes import GameError, place_of, running
from pangaia_sim.core.observations import Compact, as_floats
from pangaia_sim.core.records import Record, field
from pangaia_sim.core.setup import Setup
from pangaia_sim.games.kit import kernels, words
from pangaia_sim.games.kit.fields import Key, Part, Position, Seen, key, keys_of, parts_of
from pangaia_sim.games.kit.verbs import DIE

ARGUMENTS = {
    "deal": "s, t", "offer": "s, t", "step": "s, t, action", "resample": "s, t, seat",
    "observe": "s, t, seat, out", "outcome": "s, t, out", "report": "s, t, seat, out",
}  # fmt: skip
FIXED = ("table", "pack", "package")  # What all the rest is derived on.
PAIRS = (("observation", "observe"), ("columns", "report"), ("read", "write"))


class TwoPlayers(Setup):
    players: int = key(2, low=2, high=2, about="How many play.")


def define(
    name: str, *, position: type[Position], actions: Sequence[str], offer: Callable[..., None],
    step: Callable[..., None], setup: type[Setup] = TwoPlayers, **own: Any,
) -> Rules:  # fmt: skip
    """Return a game's rules. Any other field of `Rules` may be given, in place of a derived one.

    The table `t` has the setup's keys. Unless there is an `outcome`, the highest of the position's
    `score` wins. A game with private or hidden fields needs a `resample`.
    """
    parts, keys = parts_of(position), keys_of(setup)
    _check(own | {"offer": offer, "step": step}, parts)
    actions = _checked_actions(actions)
    own = {k: _located(v) if inspect.isfunction(v) else v for k, v in own.items()}
    table = type("Table", (Record,), {k: field(np.int64, *it.shape) for k, it in keys.items()})
    given = _derived(name, parts, keys) | own
    if all(it.kind is np.uint8 for it in given["observation"].fields.values()):
        compact = Compact(given["observation"], given["observe"], _kinds(actions))
        given["observation"], given["observe"] = as_floats(compact)
    if "resample" in own:
        given["resample"] = kernels.blind_resample(own["resample"], parts, position, table)
    given["deal"] = kernels.checked_deal(given["deal"], parts, table)
    events = {event.name: event.value for event in own.get("events", ())}
    given["events"] = IntEnum("Happening", events | {"DIE": DIE})
    return Rules(
        name=name, setup=setup, actions=actions, position=position, table=table,
        offer=kernels.checked_offer(offer, len(actions)),
        step=kernels.checked_step(step, parts, table),
        pack=lambda chosen: table(**{k: getattr(chosen, k) for k in keys}),
        package=position.__module__, **given,
    )  # fmt: skip


def _derived(name: str, parts: Sequence[Part], keys: Mapping[str, Key]) -> dict[str, Any]:
    observation, observe = kernels.observation(parts, keys)
    columns, report = kernels.columns(parts)
    has_secrets = any(part.seen != Seen.BY_ALL for part in parts)
    return {
        "title": str(name).replace("_", " ").title(),
        "version": 1,
        "cooperative": lambda setup: setup.players == 1,
        "deal": kernels.nothing_to_deal,
        "resample": kernels.nothing_to_resample,
        "outcome": kernels.highest_score_wins,
        "observation": observation,
        "observe": observe,
        "columns": columns,
        "report": report,
        "write": words.write,
        "read": words.read,
        "text": words.text,
        "describe": words.describe,
        "announce": words.announce_nothing if has_secrets else None,
        "narrate": words.narrate_to_no_seat if has_secrets else words.narrate,
    }


def _kinds(actions: Sequence[str]) -> dict[str, int]:
    """Actions in a row that begin with the same word are of one kind."""
    kinds: dict[str, int] = {}
    for word, run in itertools.groupby(enumerate(actions), lambda pair: pair[1].split()[0]):
        first, name = next(run)
        kinds[f"{name} ({first})" if word in kinds else word] = first
    return kinds


def _check(own: Mapping[str, Any], parts: Sequence[Part]) -> None:
    known = [it.name for it in dataclasses.fields(Rules) if it.name not in FIXED]
    for name, value in own.items():
        if lookup(name, known, "argument of define:") != name:
            raise GameError(f"write the argument {name} in small letters")
        if name in ARGUMENTS:
            _check_kernel(name, value)
    for one, other in PAIRS:
        if (one in own) != (other in own):
            raise GameError(f"give both {one} and {other}, or neither")
    if any(not 0 < event < DIE or event.name == "DIE" for event in own.get("events", ())):
        raise GameError(f"events are numbered from 1 to {DIE - 1}, and DIE is the event of `roll`")
    secrets = [part.name for part in parts if part.seen != Seen.BY_ALL]
    if secrets and "resample" not in own:
        raise GameError(
            f"`{secrets[0]}` is secret, so the game needs resample(s, t, seat), which deals again "
            "what that seat cannot see"
        )
    scores = [p for p in parts if p.by_seat and p.seen == Seen.BY_ALL and p.width == 1]
    if "outcome" not in own and "score" not in [part.name for part in scores]:
        raise GameError(
            "say who wins: give the position `score = public(SEATS, high=...)`, or the game an "
            "outcome(s, t, out)"
        )


def _check_kernel(name: str, given: Any) -> None:
    if not isinstance(given, Kernel):
        raise GameError(f"{name} must be a function that is marked @kernel")
    if given.py_func.__code__.co_argcount != len(ARGUMENTS[name].split()):
        raise GameError(f"{place_of(given)}: {name} must take ({ARGUMENTS[name]})")


def _checked_actions(actions: Any) -> tuple[str, ...]:
    names = () if isinstance(actions, str) else tuple(actions)
    if not 0 < len(names) <= MAX_ACTIONS or not all(isinstance(n, str) and tidy(n) for n in names):
        raise GameError(f"actions must list from 1 to {MAX_ACTIONS} names")
    if len(set(map(tidy, names))) < len(names):
        raise GameError("two actions have the same name")
    return names


def _located(function: Callable[..., Any]) -> Callable[..., Any]:
    """Give the errors of a game's plain Python their place. Its own refusals pass as they are."""

    def located(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except InputError:
            raise
        except Exception:
            with running(function.__code__.co_filename):
                raise

    return located
