"""What the seats are paid, in every environment."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.compiled.memory import call, local
from pangaia_sim.core.contract import MAX_SEATS, Header, Outcome
from pangaia_sim.core.engine import Calls
from pangaia_sim.core.errors import lookup
from pangaia_sim.core.game import Game
from pangaia_sim.core.records import Array, Record, field

ZERO_SUM, SHARED, SCORE = range(3)


class Account(Record):
    """The start of an environment's record of one game."""

    opening: Array = field(np.int64, MAX_SEATS)  # The scores at the start, paid at the end.
    scores: Array = field(np.int64, MAX_SEATS)  # As they were at the last payment.
    wins: Array = field(np.float64, MAX_SEATS)
    rewards: Array = field(np.float64, MAX_SEATS)  # The last payment.


def scheme_of(game: Game, reward: str) -> int:
    """Return how a game pays, given the user's `reward` option."""
    if lookup(reward, ("win", "score"), "reward") == "score":
        return SCORE
    return SHARED if game.cooperative or game.players == 1 else ZERO_SUM


def reward_of(scheme: int) -> str:
    """The reverse of `scheme_of`."""
    return "score" if scheme == SCORE else "win"


@kernel
def open_account(game: Calls, account: Account, s: Header, table: int) -> None:
    outcome = local(Outcome)
    call(game.outcome, s, table, outcome)
    for seat in range(s.players):
        account.opening[seat] = account.scores[seat] = outcome.scores[seat]
    account.wins[:] = account.rewards[:] = 0  # Of every seat: the last game may have had more.


@kernel
def pay(game: Calls, account: Account, scheme: int, s: Header, table: int) -> bool:
    """Work out what each seat has earned since the last payment, and say if anything is due."""
    if scheme != SCORE and not s.over:
        return False
    outcome = local(Outcome)
    call(game.outcome, s, table, outcome)
    won, due = 0.0, s.over != 0
    for seat in range(s.players):
        won += outcome.wins[seat]
    for seat in range(s.players):
        score, win = outcome.scores[seat], outcome.wins[seat]
        if scheme == SCORE:
            account.rewards[seat] = score - account.scores[seat] + s.over * account.opening[seat]
        elif scheme == SHARED:
            account.rewards[seat] = 2 * win - 1
        else:
            account.rewards[seat] = (s.players * win - won) / (s.players - 1)
        due |= score != account.scores[seat]
        account.scores[seat], account.wins[seat] = score, win
    return due
