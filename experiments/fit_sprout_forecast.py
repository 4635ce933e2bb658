"""How likely is a Sprout party to win from a position? This fits the network that says so.

    python experiments/fit_sprout_forecast.py --out forecast.json

The heuristic plays campaigns with many setups. It makes random moves up to a random challenge, so
that the network also meets the positions that a search tries, and plays its best from there on.
Positions from that second part are labelled with how the campaign went. To use the result, copy it
over agents/pangaia_agents/heuristics/sprout/forecast.json.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from numpy.typing import NDArray

import pangaia_sim as ps
from pangaia_agents.heuristics import Ratings
from pangaia_agents.heuristics.sprout import HEURISTIC, rate
from pangaia_agents.heuristics.sprout.features import Features, is_fighting, note_features
from pangaia_agents.heuristics.sprout.forecast import HIDDEN, LOSES_LATER, SURVIVES, WINS_THIS
from pangaia_agents.heuristics.sprout.weights import Weights
from pangaia_agents.yardsticks.heuristic import best_rated
from pangaia_sim.cli import run_script
from pangaia_sim.core.chance import key_of, uniform
from pangaia_sim.core.compiled.jit import entry, kernel
from pangaia_sim.core.compiled.memory import address_of, local, row
from pangaia_sim.core.engine import Calls, Stream, apply, random_action, start
from pangaia_sim.core.errors import whole
from pangaia_sim.core.files import write_atomically
from pangaia_sim.core.records import Array, field
from pangaia_sim.games.sprout.state import CLASSES, Position, Table

Matrix = NDArray[np.float32]
SETUPS = 400
SAMPLES_PER_GAME = 16  # At most, on average.
SAMPLED = 0.08  # Of the decisions.
SLIPS, MAKING_SLIPS = 0.04, 0.1  # The chances of a random move, while there are any.
BATCH = 1024


class Sample(Features):
    """A position, and for each output of the network its hits and its tries."""

    hits: Array = field(np.float32, 3)
    tries: Array = field(np.float32, 3)


@kernel
def label(sample: Sample, s: Position, t: Table, won_at: int, played: int) -> None:
    """`won_at` is the party's wins when the sample's challenge, number `played`, had ended."""
    survived = s.perished == 0
    sample.hits[SURVIVES], sample.tries[SURVIVES] = survived, 1
    sample.hits[WINS_THIS] *= survived
    sample.tries[WINS_THIS] *= survived
    sample.tries[LOSES_LATER] = (t.challenges - played) * survived
    sample.hits[LOSES_LATER] = (t.challenges - played - (s.won - won_at)) * survived


@kernel
def play(
    game: Calls, s: Position, t: Table, w: Weights, stream: Array, samples: int, n: int, room: int
) -> int:
    """Play one campaign, write samples from number `n` on, and return their new number."""
    ratings, first, open_from = local(Ratings).of, n, n
    careless = t.challenges * uniform(stream, 0) ** 3
    while not s.over:
        played, won = s.round, s.won
        if played > careless and n < room and uniform(stream, 0) < SAMPLED:
            sample = row(Sample, samples, n)
            note_features(s, t, w, sample)
            sample.tries[WINS_THIS] = is_fighting(s) and s.standing != 0
            n += 1
        slips = MAKING_SLIPS if played == 0 else SLIPS * (played <= careless)
        rate(s, t, w, ratings)
        action = best_rated(game, s, ratings, stream)
        if uniform(stream, 0) < slips:
            action = random_action(game, s, stream)
        apply(game, address_of(s), address_of(t), action)
        if s.over or s.round != played or s.won != won:
            for index in range(open_from, n):
                sample = row(Sample, samples, index)
                gained = s.won > won
                sample.hits[WINS_THIS] = gained * sample.tries[WINS_THIS]
                # Until the end, these two hold what `label` needs.
                sample.hits[LOSES_LATER], sample.tries[LOSES_LATER] = won + gained, played
            open_from = n
    for index in range(first, n):
        sample = row(Sample, samples, index)
        label(sample, s, t, int(sample.hits[LOSES_LATER]), int(sample.tries[LOSES_LATER]))
    return n


@entry
def collect(
    game: Calls, t: Table, w: Weights, players: int, seed: int, games: int, samples: int, room: int
) -> int:
    s, stream, n = local(Position), local(Stream).key, 0
    for index in range(games):
        stream[0] = key_of(seed, 2 * index)
        start(game, address_of(s), address_of(t), players, key_of(seed, 2 * index + 1))
        n = play(game, s, t, w, stream, samples, n, room)
    return n


def some_setup(rng: np.random.Generator) -> dict[str, Any]:
    """Mostly the rulebook's solo game and harsh parties, where the result is in doubt."""
    players = int(rng.choice([1, 2, 3, 4, 5, 6], p=[0.2, 0.45, 0.12, 0.13, 0.04, 0.06]))
    setup: dict[str, Any] = {"players": players}
    if rng.random() < (0.9 if players > 1 else 0.2):
        setup["difficulty"] = "harsh"
    if rng.random() < 0.4:
        setup["party"] = [{"character_class": rng.choice(CLASSES).item()} for _ in range(players)]
    changes = {
        "challenge_scale": rng.integers(1, players + 3),
        "challenge_mix": rng.permutation([1, *rng.integers(0, 4, 2)]),
        "challenges": rng.integers(6, 41),
        "extra_points": rng.integers(0, 25),
        "book_uses": rng.integers(0, 4),
        "everyone_returns": True,
    }
    return setup | {key: value for key, value in changes.items() if rng.random() < 0.1}


def gather(games: int, rng: np.random.Generator) -> Matrix:
    parts = []
    for _ in range(SETUPS):
        game = ps.make("sprout", **some_setup(rng))
        weights = Weights(**HEURISTIC.defaults(game.setup))
        share = max(1, 2 * games // SETUPS // max(game.players, 2))
        samples = np.zeros(share * SAMPLES_PER_GAME * game.players, Sample.dtype)
        seed = int(rng.integers(2**62))
        given = (game.engine.calls, game.table, weights, game.players, seed, share)
        parts.append(samples[: collect(*given, samples, len(samples))])
    return np.concatenate(parts).view(np.float32).reshape(-1, Sample.dtype.itemsize // 4)


def gradients(layers: list[Matrix], batch: Matrix) -> tuple[float, list[Matrix]]:
    """The cross-entropy of a batch, and its slopes. A campaign's later challenges count less."""
    inner, outer = layers
    inputs, hits, tries = batch[:, :-6], batch[:, -6:-3], batch[:, -3:]
    hidden = np.maximum(inputs @ inner[:-1] + inner[-1], 0)
    odds = hidden @ outer[:-1] + outer[-1]
    weight = 1 / np.sqrt(np.maximum(tries, 1)) / len(batch)
    loss = np.sum(weight * (tries * np.logaddexp(0, odds) - hits * odds))
    at_odds = weight * (tries * (1 + np.tanh(odds / 2)) / 2 - hits)
    at_hidden = at_odds @ outer[:-1].T * (hidden > 0)
    pairs = ((inputs, at_hidden), (hidden, at_odds))
    return float(loss), [np.vstack([below.T @ slope, slope.sum(axis=0)]) for below, slope in pairs]


def fit(samples: Matrix, epochs: int, rng: np.random.Generator) -> list[Matrix]:
    """Adam, with a rate that falls to 0, on centred features."""
    centre = samples[:, :-6].mean(axis=0)
    spread = np.maximum(samples[:, :-6].std(axis=0), 0.05)
    samples[:, :-6] = (samples[:, :-6] - centre) / spread
    shapes = ((len(centre) + 1, HIDDEN), (HIDDEN + 1, 3))
    layers = [rng.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    batches = max(len(samples) // BATCH, 1)
    for epoch in range(epochs):
        losses = []
        for step, rows in enumerate(np.array_split(rng.permutation(len(samples)), batches)):
            loss, slopes = gradients(layers, samples[rows])
            speed = 0.004 * (1 - (epoch + step / batches) / epochs)
            for layer, slope, mean, square in zip(layers, slopes, means, squares, strict=True):
                mean += 0.1 * (slope - mean)
                square += 0.01 * (slope**2 - square)
                layer -= speed * (mean / (np.sqrt(square) + 1e-8) + 0.03 * layer)
            losses.append(loss)
        print(f"epoch {epoch + 1}: loss {np.mean(losses):.4f}")
    layers[0][:-1] /= spread[:, None]
    layers[0][-1] -= centre @ layers[0][:-1]
    return layers


def main(
    out: Annotated[Path, typer.Option(help="Where the network goes.")],
    games: Annotated[int, typer.Option(help="Of two players; fewer of more.")] = 200_000,
    epochs: int = 8,
    seed: int = 1,
) -> None:
    """Fit the network behind the Sprout heuristic's `evaluate`."""
    rng = np.random.default_rng(whole(seed, "seed", 0, 2**62))
    games, epochs = whole(games, "games", 1, 2_000_000), whole(epochs, "epochs", 1, 1000)
    samples = gather(games, rng)
    print(f"{len(samples)} positions")
    layers = [np.round(layer.astype(float), 4).tolist() for layer in fit(samples, epochs, rng)]
    text = json.dumps({"format": 1, "inner": layers[0], "outer": layers[1]})
    with write_atomically(out) as draft:
        draft.write_text(text.replace("], ", "],\n") + "\n", encoding="utf-8")


if __name__ == "__main__":
    run_script(main)
