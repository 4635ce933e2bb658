"""Pig, the smallest game that meets the contract: roll for points, and hold before a 1 comes."""

from enum import IntEnum
from typing import Annotated

import numpy as np
from pydantic import Field

from pangaia_sim.core.chance import below
from pangaia_sim.core.contract import Header, Rules, allow, emit
from pangaia_sim.core.errors import PositionError
from pangaia_sim.core.jit import kernel
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.positions import require
from pangaia_sim.core.records import Record, column, feature, field
from pangaia_sim.core.setup import Model, Setup, between, validate

ROLL, HOLD = range(2)
Points = Annotated[int, between(0, 200)]


class Happening(IntEnum):
    ROLLED = 1


class PigSetup(Setup):
    players: Annotated[int, between(2, 4)] = Field(2, description="How many play.")
    goal: Annotated[int, between(1, 100)] = Field(50, description="The points that win.")


class Position(Header):
    chance = field(np.int64, 4)  # One die for each seat.
    banked = field(np.int16, 4)
    stake = field(np.int16)  # This turn's points so far.


class Table(Record):
    goal = field(np.int16)


class Observation(Record):
    banked = feature(4, high=2)  # From the seat onward, in hundreds.
    stake = feature(1, high=2)
    goal = feature(1)
    mover = feature(4)


class Columns(Record):
    short_by = column()


class Written(Model):
    banked: list[Points]
    stake: Points = 0


@kernel
def deal(s, t):
    s.round = 1


@kernel
def offer(s, t):
    if s.banked[s.player] + s.stake < t.goal:
        allow(s, ROLL)
    if s.stake > 0:
        allow(s, HOLD)


@kernel
def step(s, t, action):
    if action == ROLL:
        die = 1 + below(s.chance, s.player, 6)
        emit(s, Happening.ROLLED, s.player, die, 0, 0)
        if die > 1:
            s.stake += die
            return
    else:
        s.banked[s.player] += s.stake
    s.stake = 0
    if s.banked[s.player] >= t.goal:
        s.over = 1
    else:
        s.player = (s.player + 1) % s.players
        s.round += s.player == 0


@kernel
def observe(s, t, seat, out):
    for k in range(s.players):
        out.banked[k] = s.banked[(seat + k) % s.players] / 100
    out.stake[0], out.goal[0] = s.stake / 100, t.goal / 100
    out.mover[(s.player - seat) % s.players] = not s.over


@kernel
def resample(s, t, seat):
    """Only the dice to come are hidden, and the engine replaces those."""


@kernel
def outcome(s, t, out):
    for seat in range(s.players):
        out.scores[seat] = s.banked[seat]
    out.wins[s.player] = s.over


@kernel
def report(s, t, seat, out):
    out.short_by = max(t.goal - s.banked[seat], 0)


def write(state):
    return {"banked": state.position.banked[: state.game.players], "stake": state.position.stake}


def read(state, data):
    given = validate(Written, data, "position", PositionError)
    require(len(given.banked) == state.game.players, "banked needs one number for each seat")
    reached = given.banked[state.player] + given.stake
    require(reached < state.table.goal + 6, "a seat stops rolling once it reaches the goal")
    state.position.banked[: state.game.players] = given.banked
    state.position.stake = given.stake


def text(state, seat):
    banked = state.position.banked[: state.game.players]
    return f"banked {banked}, at stake {state.position.stake}"


def describe(state, action):
    return ("roll the die", f"bank {state.position.stake}")[action]


def narrate(state, event, seat):
    return f"{the_seat(event.seat)} rolls {event.a}"


RULES = Rules(
    name="pig",
    title="Pig",
    version=1,
    setup=PigSetup,
    actions=("roll", "hold"),
    events=Happening,
    position=Position,
    table=Table,
    observation=Observation,
    columns=Columns,
    deal=deal,
    offer=offer,
    step=step,
    observe=observe,
    resample=resample,
    outcome=outcome,
    report=report,
    pack=lambda setup: Table(goal=setup.goal),
    cooperative=lambda setup: False,
    write=write,
    read=read,
    text=text,
    describe=describe,
    narrate=narrate,
    package=__name__,
)
