"""Play a game's kernels and its reference rules side by side, and stop where they differ."""

import functools
import json
import random
import re
from collections import Counter, deque
from dataclasses import dataclass, field
from importlib import import_module
from typing import Protocol

import numpy as np

import pangaia_sim as ps

MAX_FORCED_STEPS = 100_000


class Disagreement(AssertionError):
    """The kernels and the reference differ."""


@dataclass
class Scenario:
    """One game to compare."""

    setup: dict
    # Each is an agent's name, or a function of (state, random.Random) that returns an action.
    # Seats take them in turn, and start again from the first if there are too few.
    agents: tuple = ("random",)
    position: dict | None = None  # For `from_dict`, in place of a deal. It must need no chance.
    warm_up: int = 0  # Decisions to play, uncompared, before looking for a place to resume.


class Reference(Protocol):
    """One game in progress. The driver takes its forced steps for it."""

    player: int
    round: int
    over: bool
    truncated: bool

    def legal(self):
        """The names of the legal actions, in any collection."""

    def apply(self, name):
        """Play one legal action."""

    def to_dict(self):
        """The game's own keys of `State.to_dict`, without `pending`."""

    def scores(self): ...

    def wins(self): ...


class Rulebook(Protocol):
    """The module `tests.reference.GAME`."""

    CHANCE_EVENTS: set  # The kinds of event that `Chance` hands on.
    REQUIRED: set  # All that a run should reach: rules, and kinds of action as "action: KIND".

    def scenario(self, rng):
        """A `Scenario`, chosen with a `random.Random`."""

    def deal(self, setup, dealt, chance, reached):
        """A new `Reference`. Of `dealt`, the kernels' start, it reads only what no event tells."""

    def resume(self, setup, position, chance, reached):
        """A `Reference` in a position from `to_dict`, or None in the middle of a step."""


class Chance:
    """What chance did in the kernels, for the reference to take in the same order."""

    def __init__(self, kinds):
        self.kinds = kinds
        self.waiting = deque()

    def feed(self, events):
        self.waiting.extend(event for event in events if event.kind in self.kinds)

    def next(self, kind, seat=None):
        """Take the next event whole. The caller checks that it was possible, with `require`."""
        require(self.waiting, f"the reference needs a {kind} event, and the kernels logged none")
        event = self.waiting.popleft()
        require(event.kind == kind, f"the reference needs a {kind} event, not {event}")
        require(seat in (None, event.seat), f"{event} should be for seat {seat}")
        return event

    def take(self, kind, possible, seat=None):
        """Take the next event, and return its `a`, which must be among `possible`."""
        event = self.next(kind, seat)
        if event.a not in possible:
            raise Disagreement(f"{event} is impossible: it could only be one of {possible}")
        return event.a


@dataclass
class Tally:
    games: int = 0
    decisions: int = 0
    reached: Counter = field(default_factory=Counter)

    def add(self, other):
        self.games += other.games
        self.decisions += other.decisions
        self.reached.update(other.reached)


def require(condition, fault):
    if not condition:
        raise Disagreement(fault)


def rulebook(name):
    return import_module(f"tests.reference.{name}")


@functools.cache
def kind_of(action):
    """An action's name without its places and numbers: "grow" for "grow c2"."""
    return re.split(r"[ :]", action)[0]


def differences(ours, theirs, path=""):
    """Each place where the kernels' plain data is not the reference's."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in [*ours, *(key for key in theirs if key not in ours)]:
            yield from differences(
                ours.get(key, "(missing)"), theirs.get(key, "(missing)"), f"{path}.{key}"
            )
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    elif ours != theirs:
        yield f"{path.lstrip('.')}: kernels {ours!r}, reference {theirs!r}"


def take_forced_steps(reference, kind, reached):
    """Play on to the next decision, and return its legal actions."""
    for _ in range(MAX_FORCED_STEPS):
        legal = set() if reference.over else set(reference.legal())
        if len(legal) != 1:
            return legal
        (action,) = legal
        reached[f"action: {kind(action)}"] += 1
        reference.apply(action)
    raise Disagreement("the reference never comes to a decision")


def check_agreement(state, reference, legal, chance):
    names = state.game.action_names
    # The game's own part of `to_dict`, which spares a copy of the setup at every decision.
    ours = state.game.rules.write(state)
    ours.pop("pending", None)
    theirs = dict(reference.to_dict())
    for key in ("round", "over", "truncated") + (() if state.over else ("player",)):
        ours[key], theirs[key] = getattr(state, key), getattr(reference, key)
    ours["scores"], theirs["scores"] = state.scores().tolist(), list(reference.scores())
    if state.over:
        ours["wins"] = [round(share, 9) for share in state.wins().tolist()]
        theirs["wins"] = [round(share, 9) for share in reference.wins()]
    offered = {names[action] for action in state.legal_actions()}
    if ours == theirs and offered == legal and not chance.waiting:
        return
    faults = list(differences(ours, theirs))
    if offered != legal:
        faults.append(f"legal only in the kernels: {sorted(offered - legal)}")
        faults.append(f"legal only in the reference: {sorted(legal - offered)}")
    if chance.waiting:
        faults.append(f"chance that the reference did not need: {list(chance.waiting)}")
    raise Disagreement("\n".join(faults))


@functools.cache
def _agent(name):
    return ps.agent(name)


def choosers(scenario, players, seed):
    """For each seat, a function from a state to the name of an action."""
    plain, generator = random.Random(seed), np.random.default_rng(seed)

    def chooser(agent):
        def choose(state):
            if agent == "random":
                action = plain.choice(state.legal_actions())
            elif callable(agent):
                action = agent(state, plain)
            else:
                action = _agent(agent).act(state, generator)
            return state.game.action_names[state.game.action_index(action)]

        return choose

    return [chooser(scenario.agents[seat % len(scenario.agents)]) for seat in range(players)]


def compare(name, scenario, deal):
    """Play one scenario to its end. Return a `Tally`, or raise `Disagreement`."""
    book, game = rulebook(name), ps.make(name, **scenario.setup)
    kind = getattr(book, "kind_of", kind_of)
    seats = choosers(scenario, game.players, deal)
    tally, chance, events, moves = Tally(games=1), Chance(book.CHANCE_EVENTS), [], []
    if scenario.position is None:
        state = game.new(deal, log=events)
    else:
        state = game.from_dict({"chance": deal} | scenario.position)
    before = state.copy()
    try:
        if scenario.position is None and not scenario.warm_up:
            chance.feed(events)
            reference = book.deal(game.setup_dict, state.to_dict(), chance, tally.reached)
        else:
            reference = None
            while reference is None and not state.over:
                if len(moves) >= scenario.warm_up:
                    reference = book.resume(game.setup_dict, state.to_dict(), chance, tally.reached)
                if reference is None:
                    moves.append(seats[state.player](state))
                    state.apply(moves[-1])
            if reference is None:
                return Tally()
        while True:
            legal = take_forced_steps(reference, kind, tally.reached)
            check_agreement(state, reference, legal, chance)
            if state.over:
                return tally
            before, events = state.copy(), []
            moves.append(seats[state.player](state))
            state.apply(moves[-1], log=events)
            chance.feed(events)
            reference.apply(moves[-1])
            tally.decisions += 1
            tally.reached[f"action: {kind(moves[-1])}"] += 1
    except Exception as error:
        story = _story(name, scenario, deal, moves, before, events)
        if not isinstance(error, Disagreement):
            error.add_note(story)
            raise
        raise Disagreement(f"{story}\nthe difference:\n{error}") from None


def _story(name, scenario, deal, moves, before, events):
    names = before.game.action_names
    told = [f"forced {names[e.a]}" if e.kind == "forced" else tuple(e) for e in events]
    position = {k: v for k, v in before.to_dict().items() if k != "setup"}
    lines = [
        f"game: {name}",
        f"setup: {scenario.setup!r}",
        f"deal: {deal}",
        *([f"from: {scenario.position!r}"] if scenario.position else []),
        f"moves: {json.dumps(moves)}",
        f"before the last move: {json.dumps(position)}",
        f"last move: {moves[-1] if moves else None}, then: {told}",
    ]
    return "\n".join(lines)


def compare_numbered(name, seed, numbers):
    """Compare some games of a run. Each depends only on the seed and on its number."""
    tally = Tally()
    for number in numbers:
        rng = random.Random(f"{name} {seed} {number}")
        try:
            tally.add(compare(name, rulebook(name).scenario(rng), rng.randrange(10**9)))
        except Exception as error:
            error.add_note(
                f"again: python -m tests.reference {name} --seed {seed} --first {number} --games 1"
            )
            raise
    return tally


def unreached(name, tally):
    return sorted(rule for rule in rulebook(name).REQUIRED if not tally.reached[rule])
