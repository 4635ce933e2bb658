"""A game's kernels as entries, and the table through which generic code calls them."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from pangaia_sim.core.chance import below, key_of, rekey, scaled, word
from pangaia_sim.core.compiled.bits import count, nth, spell
from pangaia_sim.core.compiled.jit import Entry, entry, inline_kernel
from pangaia_sim.core.compiled.memory import (
    address_of,
    array_at,
    at,
    call,
    clear,
    copy_bytes,
    local,
)
from pangaia_sim.core.contract import FORCED, MASK_WORDS, MAX_ACTIONS, Header, Outcome, Rules, emit
from pangaia_sim.core.errors import RuleError
from pangaia_sim.core.hooks import (
    Hooks,
    Program,
    by_the_rulebook,
    count_bans,
    house_of,
    housed,
    program_of,
)
from pangaia_sim.core.records import Array, Record, field, offset_of

NO_ACTION = -1
# How far `advance` goes after its action. In its place, `play_out` takes the address of a stream.
TO_DECISION = 0
ONE_STEP = 1
# A seat that watches another decide knows that there was a choice; so many deals look for one.
RESAMPLE_TRIES = 1000


class Calls(Record):
    """A game for generic kernels. Use it through `start`, `apply` and the others below."""

    deal: int = field(np.int64)
    advance: int = field(np.int64)
    resample: int = field(np.int64)
    outcome: int = field(np.int64)
    report: int = field(np.int64)
    position_size: int = field(np.int64)  # In bytes, as are the next four.
    table_size: int = field(np.int64)
    observation_size: int = field(np.int64)
    columns_size: int = field(np.int64)
    chance_offset: int = field(np.int64)
    chance_streams: int = field(np.int64)
    actions: int = field(np.int64)
    words: int = field(np.int64)  # How much of the mask the actions fill.
    narrow: int = field(np.int64)  # For a restricted agent, an entry (limits, position, table).
    limits: int = field(np.int64)


@inline_kernel
def nth_legal(s: Header, words: int, n: int) -> int:
    """The legal action with `n` smaller ones. It has no branch to mispredict."""
    part, total, rest, actions = 0, 0, n, s.legal[0]
    for index in range(1, words):
        total += count(s.legal[index - 1])
        passed, following = total <= n, s.legal[index]
        part += passed
        rest, actions = n - total if passed else rest, following if passed else actions
    return 64 * part + nth(actions, rest)


@inline_kernel
def is_legal(s: Header, action: int) -> bool:
    """Whether an action from 0 to `MAX_ACTIONS - 1` is legal."""
    return (s.legal[action >> 6] >> (action & 63)) & 1 != 0


@inline_kernel
def random_action(game: Calls, s: Header, stream: Array) -> int:
    return nth_legal(s, game.words, below(stream, 0, s.choices))


@inline_kernel
def start(game: Calls, position: int, table: int, players: int, seed: int) -> None:
    """Deal a game, up to its first decision. The table holds the packed setup, and no more."""
    call(game.deal, position, table, players, seed, 0)
    call(game.advance, position, table, NO_ACTION, TO_DECISION, 0)


@inline_kernel
def apply(game: Calls, position: int, table: int, action: int) -> None:
    """Play a legal action and the forced steps after it."""
    call(game.advance, position, table, action, TO_DECISION, 0)
    if game.narrow != 0:
        call(game.narrow, game.limits, position, table)


@inline_kernel
def play_out(entry: int, position: int, table: int, stream: Array) -> int:
    """Play at random to the end with an engine's `play_out`, and return the number of decisions."""
    return call(entry, position, table, NO_ACTION, stream, 0)


@inline_kernel
def determinize(game: Calls, target: int, position: int, table: int, seat: int, seed: int) -> None:
    """Write at `target` a position that `seat` cannot tell from the given one."""
    copy_bytes(target, position, game.position_size)
    call(game.resample, target, table, seat, seed)


@inline_kernel
def write_mask(game: Calls, s: Header, mask: Array) -> None:
    """Spell the legal actions out as one 0 or 1 each."""
    last = game.actions - 64
    for action in range(game.actions if last < 0 else 0):
        mask[action] = is_legal(s, action)
    if last >= 0:
        for part in range(game.words - 1):
            spell(address_of(mask) + 64 * part, s.legal[part], 64)
        low, high, past = s.legal[last >> 6], s.legal[game.words - 1], last & 63
        ending = (low >> past) & ~(-2 << (63 - past)) | (high << 1 << (63 - past))
        spell(address_of(mask) + last, ending, 64)  # It overlaps the part before it.


@entry
def advance_if_legal(advance: int, s: Header, table: int, action: int, until: int, log: int) -> int:
    """Check and play in one call, so that no other thread comes between. Say if it was played."""
    if not is_legal(s, action):
        return 0
    call(advance, s, table, action, until, log)
    return 1


class Stream(Record):
    key: Array = field(np.int64, 1)


@entry
def rollouts(
    game: Calls, player: int, origin: int, table: int, scratch: int, seed: int, first: int, n: int,
    scores: int, wins: int, decisions: int,
) -> int:  # fmt: skip
    """Play rollouts `first` to `first + n - 1`, each from a deal that the mover could be in."""
    s = at(Header, origin)
    stream, outcome = local(Stream).key, local(Outcome)
    for i in range(first, first + n):
        stream[0] = key_of(seed, 2 * i)
        if s.over:
            copy_bytes(scratch, origin, game.position_size)
        else:
            determinize(game, scratch, origin, table, s.player, key_of(seed, 2 * i + 1))
        array_at(np.int64, decisions, i + 1)[i] = play_out(player, scratch, table, stream)
        call(game.outcome, scratch, table, outcome)
        copy_bytes(scores + 8 * s.players * i, outcome.scores, 8 * s.players)
        copy_bytes(wins + 8 * s.players * i, outcome.wins, 8 * s.players)
    return 0


def _house_loop(hooks: Hooks, step: Any, refresh: Any, words: int) -> Any:
    """Return `advance` for a table with house rules. It is their `play_out` too."""
    at_rest, resume = hooks.at_rest, hooks.resume

    @inline_kernel
    def is_guarded(s: Any, program: Program) -> bool:
        guarded = 0
        for index in range(words):
            guarded |= s.legal[index] & program.guarded[index]
        return guarded != 0

    def advance(s: Any, t: Any, action: int, until: int, log: int) -> int:
        program, h, decisions = program_of(t), house_of(s, t), 0
        if h.playing:
            raise RuleError("a house rule's error has cut this game off: it cannot go on")
        s.log, h.playing = log, 1
        while True:
            if action != NO_ACTION:
                if h.barring:
                    count_bans(s, h)
                if program.watched[action >> 6] >> (action & 63) & 1:
                    action = call(program.intercept, s, t, action)
                if action != NO_ACTION:
                    step(s, t, action)
            while h.queued and not h.asking and (h.paused or s.over or at_rest(s)):
                moment = call(program.settle, s, t)
                if moment != 0:
                    resume(s, t, moment)
            choices, n = 0 if h.asking else refresh(s, t), 0
            if choices == 0 or is_guarded(s, program):
                choices = call(program.amend, s, t)
            if h.postponed and not h.asking:
                action = h.postponed - 1
                continue
            if until not in (TO_DECISION, ONE_STEP) and choices != 0:
                n = below(array_at(np.int64, until, 1), 0, choices)
                decisions += choices > 1
            elif choices != 1 or until == ONE_STEP:
                break
            fits = program.words == words
            action = nth_legal(s, words, n) if fits else nth_legal(s, MASK_WORDS, n)
            emit(s, FORCED, s.player, action, 0, 0)
        s.log = h.playing = 0
        return decisions

    return advance


class Engine:
    """The entries of one game. Each is compiled or loaded when it is first used."""

    def __init__(self, rules: Rules) -> None:
        if len(rules.actions) > MAX_ACTIONS:
            raise ValueError(f"{rules.name} has more than {MAX_ACTIONS} actions")
        self.rules = rules
        self.words = words = -(-len(rules.actions) // 64)
        deal_game, offer, step = rules.deal, rules.offer, rules.step
        observe_game, resample_game = rules.observe, rules.resample
        outcome_of, report_on = rules.outcome, rules.report

        @inline_kernel
        def refresh(s: Any, t: Any) -> int:
            for index in range(words):
                s.legal[index] = 0
            if not s.over:
                offer(s, t)
            choices = 0
            for index in range(words):
                choices += count(s.legal[index])
            s.choices = choices
            return choices

        amendable = rules.hooks is not None

        def deal(s: Any, t: Any, players: int, seed: int, log: int) -> int:
            clear(s)
            if amendable and housed(t):
                copy_bytes(house_of(s, t), program_of(t).blank, program_of(t).size)
            s.players, s.log = players, log
            rekey(s.chance, seed)
            deal_game(s, t)
            s.log = 0
            return 0

        def play_at_random(s: Any, t: Any, action: int, stream_at: int, log: int) -> int:
            by_the_rulebook()
            stream = array_at(np.int64, stream_at, 1)
            decisions, choices = 0, refresh(s, t)
            key = local(Stream).key
            key[0] = drawn = stream[0]
            roll = word(key, 0)
            while choices != 0:
                action = nth_legal(s, words, scaled(roll, choices))
                decisions += choices > 1
                # Drawn early, so that it is ready when the processor finds that it guessed wrong.
                # Storing it keeps LLVM from putting that off.
                drawn = key[0]
                stream[0] = roll = word(key, 0)
                step(s, t, action)
                choices = refresh(s, t)
            stream[0] = drawn
            return decisions

        def advance(s: Any, t: Any, action: int, until: int, log: int) -> int:
            by_the_rulebook()
            s.log = log
            while True:
                if action != NO_ACTION:
                    step(s, t, action)
                if refresh(s, t) != 1 or until == ONE_STEP:
                    break
                action = nth_legal(s, words, 0)
                emit(s, FORCED, s.player, action, 0, 0)
            s.log = 0
            return 0

        def observe(s: Any, t: Any, seat: int, out: Any) -> int:
            by_the_rulebook()
            clear(out)
            observe_game(s, t, seat, out)
            return 0

        def resample(s: Any, t: Any, seat: int, seed: int) -> int:
            for attempt in range(RESAMPLE_TRIES):
                # Not the streams of the deal with this seed, which would foretell that game.
                rekey(s.chance, key_of(seed, -2 - attempt))
                if s.over:
                    break
                resample_game(s, t, seat)
                if amendable and housed(t):
                    break  # Only the caller knows what house rules offer.
                if seat == s.player or refresh(s, t) > 1:
                    break
            return 0

        def outcome(s: Any, t: Any, out: Outcome) -> int:
            clear(out)
            outcome_of(s, t, out)
            return 0

        def report(s: Any, t: Any, seat: int, out: Any) -> int:
            clear(out)
            report_on(s, t, seat, out)
            return 0

        def export(function: Any, *others: type) -> Entry:
            return Entry(
                function, rules.name, [rules.position, rules.table, *others], short_loops=True
            )

        self.deal = export(deal, int, int, int)
        self.advance = export(advance, int, int, int)
        self.play_out = export(play_at_random, int, int, int)  # Not in `calls`: few need it.
        if rules.hooks:
            in_house = _house_loop(rules.hooks, step, refresh, words)
            self.advance_in_house = export(in_house, int, int, int)
        self.observe = Entry(
            observe, rules.name, [rules.position, rules.table, int, rules.observation]
        )
        self.resample = export(resample, int, int)
        self.outcome = export(outcome, Outcome)
        self.report = export(report, int, rules.columns)

    @functools.cached_property
    def calls(self) -> Calls:
        rules = self.rules
        return Calls(
            deal=self.deal.address,
            advance=self.advance.address,
            resample=self.resample.address,
            outcome=self.outcome.address,
            report=self.report.address,
            position_size=rules.position.dtype.itemsize,
            table_size=rules.table.dtype.itemsize,
            observation_size=rules.observation.dtype.itemsize,
            columns_size=rules.columns.dtype.itemsize,
            chance_offset=offset_of(rules.position, "chance"),
            chance_streams=rules.position.dtype["chance"].itemsize // 8,
            actions=len(rules.actions),
            words=self.words,
        )


@functools.cache
def engine_of(rules: Rules) -> Engine:
    return rules.house.engine(rules) if rules.house else Engine(rules)
