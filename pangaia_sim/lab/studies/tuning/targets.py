"""What tuning aims at, and how far some results are from it."""

from __future__ import annotations

import math
from typing import Annotated, Self

import pandas as pd
from pydantic import model_validator

from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.game import Game
from pangaia_sim.core.setup import Flag, Model, between
from pangaia_sim.lab.estimates import Groups
from pangaia_sim.lab.reports.evidence import seat_name
from pangaia_sim.lab.stats.claims import OUTSIDE, TOLERANCE, WITHIN, standing
from pangaia_sim.lab.stats.estimator import estimate
from pangaia_sim.lab.stats.fitness import stalled
from pangaia_sim.lab.stats.rows import by_case
from pangaia_sim.lab.studies.design import number


class Target(Model):
    even_seats: Flag = False
    win_rate: Annotated[float, number(0, 1)] | None = None
    seat: Annotated[int, between(0, MAX_SEATS - 1)] | None = None  # Whose `win_rate`.
    rounds: Annotated[float, number(1, 1e6)] | None = None
    tolerance: Annotated[float, number(0.001, 0.5)] | None = None  # The miss that counts as none.

    @model_validator(mode="after")
    def _aims_at_something(self) -> Self:
        if not self.even_seats and self.win_rate is None and self.rounds is None:
            raise ValueError("give even_seats = true, win_rate = 0.5 or rounds = 15, or several")
        if self.seat is not None and self.win_rate is None:
            raise ValueError("seat says whose win_rate is meant, so it needs a win_rate")
        return self

    def check(self, game: Game) -> None:
        """Refuse a game in which the target means nothing."""
        if game.cooperative and self.even_seats:
            raise InputError("all seats win together here, so they are even; aim at a win_rate")
        if not game.cooperative and self.win_rate is not None and self.seat is None:
            raise InputError("say whose win_rate is meant, like seat = 0 for the first")
        if (self.seat or 0) >= game.players:
            raise InputError(f"seat must be from 0 to {game.players - 1}, not {self.seat}")

    def measure(self, results: pd.DataFrame, tries: int = 1) -> pd.DataFrame:
        """Return a row for each `measure`: its `goal`, `value`, interval, and if it is `off`.

        `off` and `met` say that it is clearly outside the tolerance, or clearly within it, even
        if so many `tries` are made.
        """
        parts = []
        by_seat = Groups(results, "seat")
        seats = by_seat.estimate("win").join(by_seat.names)
        seats["measure"] = [f"the {seat_name(seat)}'s win rate" for seat in seats["seat"]]
        if self.even_seats:
            parts.append(seats.assign(aim="even_seats", goal=1 / len(seats)))
        if self.win_rate is not None:
            row = seats.iloc[[self.seat or 0]].assign(aim="win_rate", goal=self.win_rate)
            parts.append(row.assign(measure="the win rate") if self.seat is None else row)
        if self.rounds is not None:
            rows = by_case(results)
            rounds = rows["rounds"].mask(stalled(rows))
            length = estimate(Groups(results, []).keys, rounds).assign(
                measure="the length in rounds"
            )
            parts.append(length.assign(aim="rounds", goal=self.rounds))
        frame = pd.concat(parts, ignore_index=True)
        room = (self.tolerance or TOLERANCE) * frame["goal"].where(frame["aim"] == "rounds", 1)
        frame["off"] = standing(frame, frame["goal"], room, len(frame)) == OUTSIDE
        frame["met"] = standing(frame, frame["goal"], room, tries) == WITHIN
        return frame[["aim", "measure", "goal", "value", "low", "high", "off", "met", "games"]]


def misses(measured: pd.DataFrame) -> pd.Series:
    """Return how far each measure lies above its goal. A miss in length is a share of the goal."""
    gaps = measured["value"] - measured["goal"]
    return gaps.mask(measured["aim"] == "rounds", gaps / measured["goal"])


def distance(measured: pd.DataFrame, tolerance: float | None = None) -> float:
    """Add up each aim's root mean square miss, beyond the tolerance."""
    beyond = (misses(measured).abs() - (tolerance or 0)).clip(lower=0)
    return sum(math.sqrt(mean) for mean in (beyond**2).groupby(measured["aim"]).mean())
