"""The values that the house rules of Forests can have."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from pangaia_sim.core.errors import InputError, lookup, shown, whole
from pangaia_sim.core.setup import Model, between, by_seat
from pangaia_sim.games.forests.names import MAX_RITUALS, MAX_ROUNDS, OPEN_CARDS, SEATS, TREES

MAX_EXTRA = 50
MAX_END_LIFE = 500

Extras = Annotated[tuple[Annotated[int, between(0, MAX_EXTRA)], ...], by_seat(SEATS)]
Plus = Annotated[int, between(-5, 10)]


class Score(Model):
    each: Annotated[int, between(0, 5)] = 1
    plus: Plus = 0


class PeakScore(Score):
    plus: Plus = 1


class RitualScores(Model):
    trail: Score = Field(default_factory=Score)
    star: Score = Field(default_factory=Score)
    peak: PeakScore = Field(default_factory=PeakScore)


class End(Model):
    """What triggers the end. 0 turns a trigger off, but for `cards`."""

    cards: Annotated[int, between(0, OPEN_CARDS - 1)] = 0
    trees: Annotated[int, between(0, TREES)] = TREES
    rituals_played: Annotated[int, between(0, MAX_RITUALS)] = 0
    life: Annotated[int, between(0, MAX_END_LIFE)] = 0
    round: Annotated[int, between(0, MAX_ROUNDS)] = 0


def _order(given: Any) -> str | tuple[int, ...]:
    if isinstance(given, str):
        return lookup(given, ("forward", "reverse"), "order")
    if not isinstance(given, list | tuple):
        raise InputError(f'must be "forward", "reverse" or a list of seats, not {shown(given)}')
    return tuple(whole(seat, "a seat", 0, SEATS - 1) for seat in given)


Order = Annotated[str | tuple[int, ...], BeforeValidator(_order)]


def seats_in(order: str | tuple[int, ...], players: int) -> tuple[int, ...]:
    if isinstance(order, tuple):
        return order
    return tuple(range(players))[:: -1 if order == "reverse" else 1]
