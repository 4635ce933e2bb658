"""`TextAgent`: a function from text to text, such as a language model, as an agent."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from pangaia_sim.core.errors import ActionError, InputError, shown
from pangaia_sim.core.labels import seat_name
from pangaia_sim.core.state import State

PROMPT = """\
You play {title}. These are its rules.

{rules}

You are the {seat}. This is the position.

{position}

These are your moves, each with its name before the colon.

{moves}

Think as long as you like. Then end with a line "Move: NAME"."""
REPLIES, UNREADABLE = "replies", "unreadable replies"
_lock = threading.Lock()


def prompt(state: State) -> str:
    """All that the seat to move needs: the rules, the position as it sees it, and its moves."""
    game, seat = state.game, state.player
    moves = (f"{game.action_names[move]}: {state.describe(move)}" for move in state.legal_actions())
    return PROMPT.format(
        title=game.rules.title, rules=game.rules_text(), seat=seat_name(seat),
        position=state.text(seat), moves="\n".join(moves),
    )  # fmt: skip


class TextAgent:
    """Gives `reply` a `prompt` for each decision, and reads a move from what it returns.

    A reply that names no legal move is replaced by a random one, and counted in `tally`.
    """

    def __init__(self, reply: Callable[[str], str]) -> None:
        if not callable(reply):
            raise InputError(f"a TextAgent takes a function from text to text, not {shown(reply)}")
        self.reply, self.name = reply, getattr(reply, "__name__", type(reply).__name__)
        self.tally = Counter({REPLIES: 0, UNREADABLE: 0})

    def act(self, state: State, rng: np.random.Generator) -> int:
        reply = self.reply(prompt(state))
        try:
            action, unreadable = state.parse(reply), 0
        except ActionError:
            action, unreadable = int(rng.choice(state.legal_actions())), 1
        with _lock:
            self.tally.update({REPLIES: 1, UNREADABLE: unreadable})
        return action

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the tally, so that a study does not take it for another version of the agent."""
        return type(self), (self.reply,)
