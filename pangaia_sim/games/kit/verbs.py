"""What the rules of most games do: roll, draw, shuffle and pass the turn."""

from __future__ import annotations

from pangaia_sim.core.chance import below, weighted
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.contract import MAX_SEATS, emit
from pangaia_sim.core.mistakes import GameError
from pangaia_sim.core.records import Array
from pangaia_sim.games.kit.fields import Position

DIE = 31  # The kind of event of a roll. A game numbers its own from 1.
CARDS = MAX_SEATS  # The stream of chance after those of the seats.


@kernel
def roll(s: Position, sides: int) -> int:
    """Roll a die for the seat to move. In one deal, a seat gets the same rolls whoever plays it."""
    if sides < 1 or not 0 <= s.player < s.players:
        raise GameError("roll needs a die with a side, and a seat to move")
    die = 1 + below(s.chance, s.player, sides)
    emit(s, DIE, s.player, die, 0, 0)
    return die


@kernel
def draw(s: Position, counts: Array) -> int:
    """Take one card from a pile that has `counts[kind]` of each kind, and return its kind."""
    cards, least = 0, 0
    for kind in range(len(counts)):
        cards, least = cards + counts[kind], min(least, counts[kind])
    if cards == 0 or least < 0:
        raise GameError("draw needs a pile with a card in it, and no count below 0")
    kind = weighted(s.chance, CARDS, counts)
    counts[kind] -= 1
    return kind


@kernel
def shuffle(s: Position, items: Array) -> None:
    """Put a row of numbers in a random order."""
    for last in range(len(items) - 1, 0, -1):
        other = below(s.chance, CARDS, last + 1)
        items[last], items[other] = items[other], items[last]


@kernel
def next_turn(s: Position) -> None:
    """Pass the turn on. A round ends with the last seat's."""
    s.player = (s.player + 1) % s.players
    s.round += s.player == 0
