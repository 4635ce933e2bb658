"""The kernel behind the Gymnasium environments: it plays each game on to the learner's turn."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.chance import MAX_SEED, below, deal_of, uniform
from pangaia_sim.core.compiled.jit import entry, inline_kernel, kernel
from pangaia_sim.core.compiled.memory import (
    address_of,
    array_at,
    at,
    call,
    clear,
    copy_bytes,
    local,
    row,
)
from pangaia_sim.core.compiled.prefetch import CACHE_LINE, prefetch
from pangaia_sim.core.contract import MAX_SEATS, Header
from pangaia_sim.core.engine import Calls, Stream, apply, is_legal, random_action, start, write_mask
from pangaia_sim.core.records import Array, Record, field, offset_of
from pangaia_sim.core.rows import Rows, number, place, prefetch_game
from pangaia_sim.core.seats import IN_PYTHON, PAST_SIZE, Seat, decide_with, stream_of
from pangaia_sim.envs.rewards import Account, open_account, pay

# A row's status. Between steps it is READY or ENDED, or STUCK if the learner never gets a choice.
# If steps do not wait for Python opponents, it may be ANSWERED too.
READY, ENDED, STUCK, TO_DEAL, GIVEN, PLAYING, WAITING, ANSWERED = range(8)
ANY_SEAT = NOBODY = -1
MAX_REDEALS = 1000
UNTOLD = -1  # A report's `deal` while the game goes on, since it gives away every secret.
# In the place of a seat, for the streams of a deal that draw these.
FOR_SEAT, FOR_SETUP, FOR_OPPONENTS = range(MAX_SEATS, MAX_SEATS + 3)


class Episode(Account):
    """One row's game, apart from its position and table."""

    streams: Array = field(np.int64, MAX_SEATS)  # Each seat's own chance, as in the arena.
    seed: int = field(np.int64)
    games: int = field(np.int64)  # Dealt since the seed.
    deal: int = field(np.int64)
    status: int = field(np.int32)
    seat: int = field(np.int32)  # The learner's; in self-play, the last one that was asked.
    answer: int = field(np.int32)  # While `ANSWERED`: the action that a Python opponent chose.
    last_seat: int = field(np.int32)
    last_action: int = field(np.int32)
    opened: int = field(np.int32)  # Whether the learner has seen this game.
    redeals: int = field(np.int32)  # Games in a row that ended before that.
    given: int = field(np.int32)  # Whether the game started from a user's position.
    setup: int = field(np.int32)
    opponents: Array = field(np.int32, MAX_SEATS)  # By seat: a number of the `League`, or NOBODY.
    pasts: Array = field(np.int32, MAX_SEATS, PAST_SIZE // 4)  # A `Past` by seat.


class Report(Record):
    """What a step returns for one row, but for the observation and the mask."""

    rewards: Array = field(np.float64, MAX_SEATS)
    reward: float = field(np.float64)
    win: float = field(np.float64)
    final_score: int = field(np.int64)
    seat: int = field(np.int64)
    deal: int = field(np.int64)
    setup: int = field(np.int32)
    opponents: Array = field(np.int32, MAX_SEATS)
    terminated: int = field(np.int8)
    truncated: int = field(np.int8)
    illegal_action: int = field(np.int8)


EPISODE_SIZE, REPORT_SIZE = Episode.dtype.itemsize, Report.dtype.itemsize
# What every step reads of an episode.
BUSY_FROM = offset_of(Episode, "deal")
BUSY_SIZE = offset_of(Episode, "pasts") - BUSY_FROM + CACHE_LINE


class Setup(Record):
    table: int = field(np.int64)  # Its address, as the setup leaves it.
    players: int = field(np.int64)
    scheme: int = field(np.int64)


class Host(Record):
    """An environment's options, and from `observe` on the addresses of its entry and memory."""

    seat: int = field(np.int64)  # The learner's, or `ANY_SEAT`.
    self_play: int = field(np.int64)
    same_step: int = field(np.int64)  # Whether a game that ends is replaced at once.
    waits: int = field(np.int64)  # Whether a step lasts until Python opponents have moved.
    setup_count: int = field(np.int64)
    pool_size: int = field(np.int64)  # 0 for a line-up.
    observation_size: int = field(np.int64)  # In bytes.
    kept_size: int = field(np.int64)  # 0 unless `observe` is an observer's `keeping`.
    observe: int = field(np.int64)
    kept: int = field(np.int64)
    setups: int = field(np.int64)
    members: int = field(np.int64)  # This and the next two are those of the `League`.
    shares: int = field(np.int64)
    seats: int = field(np.int64)
    episodes: int = field(np.int64)
    reports: int = field(np.int64)
    observations: int = field(np.int64)
    masks: int = field(np.int64)
    final_reports: int = field(np.int64)  # With `same_step`: of the games that were replaced.
    final_observations: int = field(np.int64)


@kernel
def seat_opponents(h: Host, e: Episode) -> None:
    players, stream = row(Setup, h.setups, e.setup).players, local(Stream).key
    stream[0] = stream_of(e.deal, FOR_OPPONENTS)
    e.opponents[:] = NOBODY
    for after in range(0 if h.self_play else players - 1):
        member = after
        if h.pool_size > 0:
            ticket, shares = uniform(stream, 0), array_at(np.float64, h.shares, h.pool_size)
            member = 0
            while member < h.pool_size - 1 and shares[member] <= ticket:
                member += 1
        e.opponents[(e.seat + 1 + after) % players] = number(h.members, member)


@entry
def reseat(h: Host, n: int) -> int:
    """Give the games under way their opponents anew."""
    for i in range(n):
        seat_opponents(h, row(Episode, h.episodes, i))
    return 0


@kernel
def begin(game: Calls, h: Host, e: Episode, s: Header, table: int) -> None:
    """Deal the row's next game, unless a position was given, and fill its seats."""
    e.deal = deal_of(e.seed, e.games) if e.games else e.seed
    e.games += 1
    e.given = e.status == GIVEN
    if not e.given:
        stream = local(Stream).key
        stream[0] = stream_of(e.deal, FOR_SETUP)
        e.setup = below(stream, 0, h.setup_count)
        setup = row(Setup, h.setups, e.setup)
        copy_bytes(table, setup.table, game.table_size)
        start(game, address_of(s), table, setup.players, e.deal)
    for seat in range(s.players):
        e.streams[seat] = stream_of(e.deal, seat)
    drawn = s.player if e.given else (stream_of(e.deal, FOR_SEAT) & MAX_SEED) % s.players
    e.seat = drawn if h.seat == ANY_SEAT else h.seat
    e.status, e.last_seat, e.opened = PLAYING, NOBODY, False
    clear(e.pasts)
    seat_opponents(h, e)


@inline_kernel
def play_opponents(game: Calls, h: Host, e: Episode, s: Header, table: int) -> None:
    """Play to the learner's turn, to the end, or to a decision that waits for Python."""
    while not s.over and s.player != e.seat:
        mover = s.player
        opponent = row(Seat, h.seats, e.opponents[mover] * h.setup_count + e.setup)
        if e.status == ANSWERED:
            e.status, action = PLAYING, e.answer
        elif opponent.choose == IN_PYTHON:
            e.status = WAITING
            return
        else:
            previous = e.last_action if e.last_seat == mover else -1
            stream = e.streams[mover : mover + 1]
            action = decide_with(e.pasts, game, opponent, address_of(s), table, stream, previous)
        e.last_seat, e.last_action = mover, action
        apply(game, address_of(s), table, action)


@inline_kernel
def name_game(e: Episode, s: Header, report: Report) -> None:
    report.seat, report.deal, report.setup = e.seat, e.deal if s.over else UNTOLD, e.setup
    copy_bytes(report.opponents, e.opponents, 4 * MAX_SEATS)


@inline_kernel
def settle(game: Calls, h: Host, e: Episode, s: Header, table: int, report: Report) -> None:
    """Pay for a step, or open the account of a new game."""
    if not e.opened:
        open_account(game, e, s, table)
        e.opened, e.redeals = True, 0
    elif pay(game, e, row(Setup, h.setups, e.setup).scheme, s, table):
        copy_bytes(report.rewards, e.rewards, 8 * MAX_SEATS)
        report.reward = e.rewards[e.seat]
    if s.over:
        report.terminated, report.truncated = True, s.truncated
        report.final_score, report.win = e.scores[e.seat], e.wins[e.seat]
    elif h.self_play:
        e.seat = s.player
    name_game(e, s, report)
    e.status = ENDED if s.over else READY


@inline_kernel
def observe(h: Host, i: int, s: Header, table: int, seat: int, observations: int) -> None:
    """Every byte is written, so that nothing depends on what a caller did to the last array."""
    out = observations + i * h.observation_size
    if h.kept_size:
        call(h.observe, s, table, seat, out, h.kept + i * h.kept_size)
    else:
        call(h.observe, s, table, seat, out)


@kernel
def set_aside(game: Calls, h: Host, i: int, s: Header, table: int) -> None:
    """Keep the end of a game that is about to be replaced."""
    report, final = row(Report, h.reports, i), row(Report, h.final_reports, i)
    copy_bytes(final, report, REPORT_SIZE)
    observe(h, i, s, table, final.seat, h.final_observations)
    clear(report)
    report.reward, report.terminated = final.reward, True


@inline_kernel
def play_on(game: Calls, h: Host, i: int, e: Episode, s: Header, table: int) -> None:
    while e.status >= TO_DEAL:
        if e.status in (TO_DEAL, GIVEN):
            begin(game, h, e, s, table)
            clear(array_at(np.int8, h.kept + i * h.kept_size, h.kept_size))
        if not h.self_play:
            play_opponents(game, h, e, s, table)
        if e.status == WAITING:
            name_game(e, s, row(Report, h.reports, i))
            return
        if s.over and not e.opened:
            e.redeals += 1
            e.status = STUCK if e.given or e.redeals > MAX_REDEALS else TO_DEAL
            continue
        settle(game, h, e, s, table, row(Report, h.reports, i))
        if s.over and h.same_step:
            set_aside(game, h, i, s, table)
            e.status = TO_DEAL


@inline_kernel
def prefetch_ahead(game: Calls, h: Host, rows: Rows, i: int) -> None:
    """Writing the observations drives all else out of the nearest caches between two steps.

    Without this, `run` takes 1.6 times as long for 1,024 games of Forests on a busy machine.
    """
    prefetch_game(game, rows, i + 2)
    prefetch(h.episodes + (i + 2) * EPISODE_SIZE + BUSY_FROM, BUSY_SIZE)
    prefetch(h.kept + (i + 2) * h.kept_size, h.kept_size)
    prefetch(h.masks + (i + 1) * game.actions, game.actions)


@entry
def run(game: Calls, h: Host, rows: Rows, actions: int, first: int, last: int) -> int:
    """Play the learner's actions, if any are given, and then on. Count the rows that need Python.

    Without actions, only the rows that Python has answered or marked for a new game move.
    """
    unsettled = 0
    for i in range(first, last):
        e = row(Episode, h.episodes, i)
        position, table = place(game, rows, i)
        s = at(Header, position)
        if actions != 0:
            prefetch_ahead(game, h, rows, i)
            report = row(Report, h.reports, i)
            clear(report)
            if e.status == READY:
                action = number(actions, i)
                if not is_legal(s, action):
                    action = random_action(game, s, e.streams[e.seat : e.seat + 1])
                    report.illegal_action = True
                apply(game, position, table, action)
            if e.status != ANSWERED:
                e.status, e.last_seat = TO_DEAL if e.status == ENDED else PLAYING, NOBODY
        elif e.status < TO_DEAL:
            continue
        play_on(game, h, i, e, s, table)
        unsettled += e.status > ENDED
        if e.status <= ENDED or not h.waits:
            ahead, half = h.observations + (i + 2) * h.observation_size, h.observation_size >> 1
            prefetch(ahead, half)  # In two parts, since the processor takes only so many at once.
            observe(h, i, s, table, e.seat, h.observations)
            prefetch(ahead + half, half)
            mask = array_at(np.int8, h.masks + i * game.actions, game.actions)
            write_mask(game, s, mask)
            if e.status > ENDED:
                clear(mask)
    return unsettled
