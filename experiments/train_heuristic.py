"""Which weights make a heuristic strongest, when there are hundreds of them?

    python experiments/train_heuristic.py forests --set slots.1.cost=3 --out dear.toml
    python experiments/train_heuristic.py forests --set players=1 --only 'heal*'

This is natural policy gradient. Every seat draws its moves from the softmax of the ratings. A
move's advantage is its lambda-return over the turns, less what `evaluate` expected when its turn
began. Finite differences tell how each weight changes the move's chance. A step follows the
gradient through the damped Fisher matrix, and its size is a KL divergence. The result is the mean
of the last steps, and it is measured against the start on fresh deals.
"""

from __future__ import annotations

import math
import shlex
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray

import pangaia_sim as ps
from pangaia_agents.agent_files import WeightSet, write_agent_file
from pangaia_agents.heuristics import Ratings, Values, heuristic_of
from pangaia_agents.yardsticks.heuristic import HeuristicAgent
from pangaia_sim.cli import run_script
from pangaia_sim.cli.options import GameName, Seed, Settings, SetupFile, Workers, setup_keys
from pangaia_sim.cli.terminal import print_table, progress_bar
from pangaia_sim.core.agents import spell
from pangaia_sim.core.batch import deals_of
from pangaia_sim.core.chance import key_of, uniform
from pangaia_sim.core.compiled.jit import entry, kernel
from pangaia_sim.core.compiled.memory import address_of, array_at, at, call, clear, local, row
from pangaia_sim.core.contract import MAX_ACTIONS, Header, Outcome
from pangaia_sim.core.engine import Calls, Stream, apply, nth_legal
from pangaia_sim.core.errors import tidy, whole
from pangaia_sim.core.misfits import MisfitWarning, changes
from pangaia_sim.core.paths import check_output
from pangaia_sim.core.records import Array, Record, address, field
from pangaia_sim.core.values import parse_options, real
from pangaia_sim.core.workers import checked_workers
from pangaia_sim.lab.play.matches import match
from pangaia_sim.lab.play.simulation import MAX_GAMES

Floats = NDArray[np.float64]
# A weight's size is its starting value, but no less than the median one.
NUDGE = 0.002  # In sizes. The rounding of float32 ratings is then about 1/1000 of a slope.
UNMOVED, JUMP = 1e-6, 0.1  # Changes of a log chance that are too small, and too large, for a slope.
BLOCK = 8  # Weights that are first nudged together, since a decision reads few of them.
SAMPLING = 2.0  # A move is probed with this chance, times the chance of any other move.
ROOM = 4096  # The most probes of one game.
CHUNK = 32  # Games that a worker takes at once.
DAMPING, FLOOR = 0.01, 0.1  # On the Fisher matrix's diagonal: a share of itself, and a constant.
MAX_STEP = 0.3  # In sizes.


class Policy(Record):
    rate: int = field(np.int64)  # An address, as are the next four.
    evaluate: int = field(np.int64)
    weights: int = field(np.int64)  # All of them, as float32.
    places: int = field(np.int64)  # Where each open weight lies among those.
    settings: int = field(np.int64)  # For each open weight: its value, then nudged up, then down.
    open: int = field(np.int64)
    temperature: float = field(np.float64)
    trace: float = field(np.float64)
    entropy: float = field(np.float64)


class Choice(Record):
    actions: Array = field(np.int64, MAX_ACTIONS)  # The legal ones.
    pulls: Array = field(np.float64, MAX_ACTIONS)  # Of each one's rating on the move's log chance.
    chance: float = field(np.float64)  # Of the move drawn.
    entropy_bonus: float = field(np.float64)  # Its -log(chance), less the mean of that.


class Probe(Record):
    seat: int = field(np.int64)
    stands_for: float = field(np.float64)  # So many moves, given the sampling.
    advantage: float = field(np.float64)
    credit: float = field(np.float64)  # Its share in the next change of its seat's value.


@kernel
def draw(p: Policy, game: Calls, s: Header, ratings: Array, stream: Array, out: Choice) -> int:
    """Draw a move from the softmax of the ratings."""
    top, total, mean, drawn = -math.inf, 0.0, 0.0, 0
    for i in range(s.choices):
        out.actions[i] = nth_legal(s, game.words, i)
        top = max(top, ratings[out.actions[i]])
    for i in range(s.choices):
        logit = (ratings[out.actions[i]] - top) / p.temperature
        odds = out.pulls[i] = math.exp(logit)
        total, mean = total + odds, mean + odds * logit
        drawn = i if uniform(stream, 0) * total < odds else drawn
    out.chance = out.pulls[drawn] / total
    out.entropy_bonus = mean / total - math.log(out.pulls[drawn])
    for i in range(s.choices):
        out.pulls[i] = ((i == drawn) - out.pulls[i] / total) / p.temperature
    return out.actions[drawn]


@kernel
def nudged(p: Policy, s: Header, table: int, c: Choice, first: int, last: int, side: int) -> float:
    """The move's log chance, to first order and but for a constant, with some weights nudged."""
    places, ratings, total = array_at(np.int64, p.places, p.open), local(Ratings), 0.0
    settings = array_at(np.float32, p.settings, 3 * p.open)
    weights = array_at(np.float32, p.weights, places[p.open - 1] + 1)
    for k in range(first, last):
        weights[places[k]] = settings[3 * k + side]
    call(p.rate, s, table, weights, ratings)
    for k in range(first, last):
        weights[places[k]] = settings[3 * k]
    for i in range(s.choices):
        total += c.pulls[i] * ratings.of[c.actions[i]]
    return total


@kernel
def note_slopes(p: Policy, s: Header, table: int, c: Choice, slopes: Array) -> None:
    """Write what each open weight's nudge adds to the move's log chance."""
    clear(slopes)
    base = nudged(p, s, table, c, 0, 0, 0)
    for first in range(0, p.open, BLOCK):
        last = min(first + BLOCK, p.open)
        if abs(nudged(p, s, table, c, first, last, 1) - base) > UNMOVED:
            for k in range(first, last):
                up = down = nudged(p, s, table, c, k, k + 1, 1) - base
                if abs(up) > JUMP:  # The nudge may have flipped a choice inside `rate`.
                    down = base - nudged(p, s, table, c, k, k + 1, 2)
                slopes[k] = up if abs(up) < abs(down) else down


@kernel
def give_credit(p: Policy, probes: int, n: int, before: Array, after: Array) -> None:
    for i in range(n):
        probe = row(Probe, probes, i)
        probe.advantage += probe.credit * (after[probe.seat] - before[probe.seat])
        probe.credit *= p.trace


@entry
def play(
    p: Policy, game: Calls, position: int, table: int, deal: int, probes: int, out: int
) -> int:
    """Play a game to its end. Write its probes, and their slopes at `out`; return how many."""
    s, stream = at(Header, position), local(Stream).key
    choice, ratings = local(Choice), local(Ratings)
    before, after, outcome, n = local(Values), local(Values), local(Outcome), 0
    stream[0] = key_of(deal, -1)  # The game's own streams count from 0.
    call(p.evaluate, s, table, p.weights, before)
    while not s.over:
        seat, round_before = s.player, s.round
        call(p.rate, s, table, p.weights, ratings)
        action = draw(p, game, s, ratings.of, stream, choice)
        share = min(SAMPLING * (1 - choice.chance), 1.0)
        if uniform(stream, 0) < share and n < ROOM:
            note_slopes(p, s, table, choice, array_at(np.float32, out + 4 * p.open * n, p.open))
            probe, n = row(Probe, probes, n), n + 1
            probe.seat, probe.stands_for, probe.credit = seat, 1 / share, 1.0
            probe.advantage = p.entropy * choice.entropy_bonus
        apply(game, address_of(s), table, action)
        if not s.over and (s.player != seat or s.round != round_before):
            call(p.evaluate, s, table, p.weights, after)
            give_credit(p, probes, n, before.of, after.of)
            before, after = after, before
    call(game.outcome, s, table, outcome)
    give_credit(p, probes, n, before.of, outcome.wins)
    return n


class Trainer:
    """Trains the weights `names` of a heuristic, whose values at the start are all in `start`."""

    def __init__(self, game: ps.Game, spec: str, only: list[str], skip: list[str]) -> None:
        options = ps.agent(spec).options(game)
        self.game = game
        self.start = {name: options[name] for name in heuristic_of(game.rules).weights.fields}
        self.keep([name for name in self.start if matches(name, only) and not matches(name, skip)])

    def keep(self, names: list[str]) -> None:
        if not names:
            known = ", ".join(self.start)
            raise ps.InputError(f"no weight that changes play was chosen from {known}")
        self.names = names

    def sums(self, style: dict[str, float], settings: Floats, deals: NDArray[np.int64]) -> Floats:
        """Play some deals. Return their Fisher matrix with their gradient below it, in nudges."""
        values, (rate, evaluate) = (
            settings.astype(np.float32),
            heuristic_of(self.game.rules).entries,
        )
        weights = np.array(list(self.start.values()), np.float32)
        places = np.flatnonzero(np.isin(list(self.start), self.names))
        weights[places] = values[:, 0]
        policy = Policy(
            rate=rate.address, evaluate=evaluate.address, weights=address(weights),
            places=address(places), settings=address(values), open=len(places), **style,
        )  # fmt: skip
        probes, slopes = np.empty(ROOM, Probe.dtype), np.empty((ROOM, len(places)), np.float32)
        calls, rows = self.game.engine.calls, []
        for deal in deals.tolist():
            state = self.game.new(deal)
            n = play(policy, calls, state.position, state.table, deal, probes, slopes)
            row_weights = np.sqrt(probes["stands_for"][:n, None])
            rows.append(np.column_stack([slopes[:n], probes["advantage"][:n]]) * row_weights)
        table = np.concatenate(rows)
        return (table.T @ table)[:, :-1]

    def train(
        self, games: int, steps: int, kl: float, style: dict[str, float], seed: int, workers: int
    ) -> dict[str, float]:
        point = np.array([self.start[name] for name in self.names])
        typical = np.median([abs(value) for value in self.start.values() if value] or [1])
        sizes = np.maximum(abs(point), typical)
        # Unequal, so that the nudges of a block do not cancel.
        nudges = NUDGE * np.random.default_rng(seed).uniform(1, 2, len(point))
        batch, trail, fisher = max(games // steps, 1), [], np.zeros((len(point), len(point)))
        with ThreadPoolExecutor(workers) as pool, progress_bar("training", steps) as advance:
            for step in range(steps):
                settings = point[:, None] + np.outer(nudges * sizes, [0, 1, -1])
                deals = deals_of(seed, step * batch, batch)
                chunks = np.array_split(deals, math.ceil(batch / CHUNK))
                sums = sum(pool.map(partial(self.sums, style, settings), chunks)) / nudges / batch
                fisher += (sums[:-1] / nudges[:, None] - fisher) / min(step + 1, 4)
                move = natural_step(fisher, sums[-1], kl * (1 - 0.8 * step / steps))
                point = point + sizes * move
                trail.append(point)
                advance(1)
        result = dict(zip(self.names, np.mean(trail[steps * 4 // 5 :], axis=0), strict=True))
        self.keep([name for name, read in zip(self.names, np.diag(fisher), strict=True) if read])
        return {name: float(f"{result[name]:.3g}") for name in self.names}


def matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def natural_step(fisher: Floats, gradient: Floats, kl: float) -> Floats:
    """The step that gains most for a KL divergence of one game's moves."""
    damped = fisher + np.diag(DAMPING * np.diag(fisher) + FLOOR)
    direction = np.linalg.solve(damped, gradient)
    length = direction @ gradient
    return np.clip(direction * np.sqrt(2 * kl / length if length > 0 else 0), -MAX_STEP, MAX_STEP)


def respelt(spec: str, weights: dict[str, float]) -> str:
    kind, _, text = spec.partition(":")
    given = {tidy(key): value for key, value in parse_options(text, spec).items()}
    return spell(kind, given | weights)


def save(start: HeuristicAgent, weights: dict[str, float], game: ps.Game, out: Path) -> None:
    origin = f"Made by {shlex.join([Path(sys.argv[0]).name, *sys.argv[1:]])}"
    made = WeightSet(
        players=(game.players,), origin=origin, tuned_for=changes(game), values=weights
    )
    write_agent_file(start.as_file().with_weights(made).model_copy(update={"game": game.name}), out)


def main(
    game: GameName,
    agent: Annotated[str, typer.Option(help="The start, like heuristic:a=1.")] = "heuristic",
    only: Annotated[list[str] | None, typer.Option(help="Tune these; * is a wildcard.")] = None,
    skip: Annotated[list[str] | None, typer.Option(help="Leave these as they are.")] = None,
    games: Annotated[int, typer.Option(help="For training; one a step at least.")] = 100_000,
    check: Annotated[int, typer.Option(help="Fresh games that measure the result.")] = 10_000,
    steps: int = 100,
    kl: Annotated[float, typer.Option(help="The first step, by game; the last is a fifth.")] = 0.5,
    temperature: Annotated[float, typer.Option(help="Of the softmax, in ratings.")] = 1.0,
    trace: Annotated[float, typer.Option(help="Lambda; less trusts `evaluate` more.")] = 0.7,
    entropy: Annotated[float, typer.Option(help="Wins for a nat; it keeps play varied.")] = 0.002,
    seed: Seed = 1,
    workers: Workers = None,
    setup: SetupFile = None,
    settings: Settings = None,
    out: Annotated[Path | None, typer.Option(help="Save an agent file, NAME.toml.")] = None,
) -> None:
    """Train the weights of a heuristic's ratings by self-play, and print or save them."""
    games, check = whole(games, "games", 1, MAX_GAMES), whole(check, "check", 1, MAX_GAMES)
    steps, seed = whole(steps, "steps", 1, 100_000), whole(seed, "seed", 0, 2**62)
    style = {
        "temperature": real(temperature, "temperature", 0.001, 1000),
        "trace": real(trace, "trace", 0, 1),
        "entropy": real(entropy, "entropy", 0, 1),
    }
    kl, workers = real(kl, "kl", 1e-6, 100), checked_workers(workers)
    made, start = ps.make(game, **setup_keys(setup, settings)), ps.agent(agent)
    out = out and check_output(out, (".toml",))
    if not isinstance(start, HeuristicAgent):
        raise ps.InputError(f"the start must be a heuristic, not {agent}")
    trainer = Trainer(made, agent, only or ["*"], skip or [])
    weights = trainer.train(games, steps, kl, style, seed, workers)
    rows = [(name, f"{trainer.start[name]:g}", f"{value:g}") for name, value in weights.items()]
    print_table("Weights", ("weight", "start", "tuned"), rows)

    tuned = ps.agent(respelt(agent, weights))  # Before `out` can replace the start's own file.
    tuned.name, start.name = "tuned", "start"
    if out:
        save(start, weights, made, out)
    with warnings.catch_warnings(action="ignore", category=MisfitWarning):
        played = match(made, tuned, start, check, seed + 1, workers=workers)
    print(
        f"In {played.games:,} fresh games it wins {played.wins}, and the start {played.rival_wins}"
    )
    print(spell("heuristic", {"path": str(out)}) if out else respelt(agent, weights))


if __name__ == "__main__":
    run_script(main)
