"""Reading a move as a person or a language model writes it."""

from __future__ import annotations

import contextlib
import re
from typing import TYPE_CHECKING

from pangaia_sim.core.errors import ActionError, shown, tidy, unknown

if TYPE_CHECKING:
    from pangaia_sim.core.state import State

MAX_TEXT = 100_000
_PUNCTUATION = re.compile(r"[\"'`*.,;:!?()\[\]{}<>“”‘’\ufeff]")  # noqa: RUF001
# After "Move:", past any emphasis or fence of Markdown: a string of JSON, or the rest of the line.
_ANSWER = re.compile(
    r'\b(?:move|answer|action)["*_ ]{0,4}:(?:[*_\s]|```\w{0,9}\r?\n){0,9}("[^"\n]+"|\S.*)',
    re.IGNORECASE,
)


def _plain(text: str) -> str:
    """The words of a text, with `_` before and after each."""
    return f"_{tidy(_PUNCTUATION.sub(' ', text))}_"


def named(state: State, move: int | str) -> int:
    """Return the action that has this index, name or description. It may be illegal."""
    if not isinstance(move, str) or tidy(move) in state.game.actions_by_name:
        return state.game.action_index(move)
    for action in state.legal_actions():
        if tidy(state.describe(action)) == tidy(move):
            return action
    raise _unknown(state, move)


def meant(state: State, text: str) -> int | None:
    """Return the legal action with this name or description, or whose name starts or ends so."""
    words, spellings, names = _plain(text), _spellings(state), state.game.action_names
    if words in spellings:
        return _legal(state, spellings[words])
    legal = {action: _plain(names[action]) for action in state.legal_actions() if words != "__"}
    fitting = [
        a for a, name in legal.items() if name.startswith(words[:-1]) or name.endswith(words)
    ]
    return _only(state, text, fitting)


def parse(state: State, text: str) -> int:
    """Return the action that is `meant`, or else the one that a sentence quotes.

    A reply that weighs several is read by its last line like "Move: ...", or else its last line.
    """
    if not isinstance(text, str) or len(text) > MAX_TEXT:
        raise ActionError(f"a move is text of {MAX_TEXT:,} characters at most, not {shown(text)}")
    if marked := _ANSWER.findall(text):
        return _quoted(state, marked[-1])
    with contextlib.suppress(ActionError):
        return _quoted(state, text)
    return _quoted(state, text.strip().rpartition("\n")[2])


def _quoted(state: State, text: str) -> int:
    if (action := meant(state, text)) is not None:
        return action
    words, legal = _plain(text), state.legal_actions()
    quoted = {name: action for name, action in _spellings(state).items() if name in words}
    # "magic KD" quotes "magic" too, and means only the longer one.
    whole = {a for name, a in quoted.items() if sum(name in other for other in quoted) == 1}
    if (action := _only(state, text, sorted(whole.intersection(legal) or whole))) is None:
        raise _unknown(state, text)
    return _legal(state, action)


def _spellings(state: State) -> dict[str, int]:
    described = {_plain(state.describe(action)): action for action in state.legal_actions()}
    return described | {_plain(name): it for name, it in state.game.actions_by_name.items()}


def _legal(state: State, action: int) -> int:
    if reason := state.why_not(action):
        raise ActionError(f"{state.game.action_names[action]!r} is not possible now: {reason}")
    return action


def _only(state: State, text: str, fitting: list[int]) -> int | None:
    if len(fitting) > 1:
        options = ", ".join(repr(state.game.action_names[action]) for action in fitting)
        raise ActionError(f"{shown(text)} could be {options}")
    return fitting[0] if fitting else None


def _unknown(state: State, text: str) -> ActionError:
    legal = [state.game.action_names[action] for action in state.legal_actions()]
    return ActionError(unknown("action", text, legal) if legal else "the game is over")
