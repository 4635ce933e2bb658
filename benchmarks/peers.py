"""The peers' side of the benchmark. run.py runs this in their own environment."""

from __future__ import annotations

import os
import random
import statistics
from importlib import metadata
from typing import Any

import numpy as np

from benchmarks.loops import BATCH, Learner, Work, aec_stepper, serve, use_one_core

PLAYOUTS = 100  # In one call into C++.
OPEN_SPIEL = {
    "OpenSpiel Hex 8x8": "hex(board_size=8)",
    "OpenSpiel Havannah 5": "havannah(board_size=5)",
    "OpenSpiel Havannah 8": "havannah(board_size=8)",
    "OpenSpiel Hearts": "hearts",
}


def dealt(game: Any) -> Any:
    return past_chance(game.new_initial_state())


def past_chance(state: Any) -> Any:
    while state.is_chance_node():
        outcomes = dict(state.chance_outcomes())
        state.apply_action(random.choices(list(outcomes), list(outcomes.values()))[0])
    return state


def mean_length(game: Any, samples: int = 1000) -> float:
    """The moves of a random game. Forced ones count too, which only favours the peer."""
    moves = 0
    for _ in range(samples):
        state = dealt(game)
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            past_chance(state)
            moves += 1
    return moves / samples


def searcher(game: Any, simulations: int, playouts: int, units: float = 1) -> Work:
    """C++ MCTS, which counts so many units for each playout."""
    import pyspiel

    starts = [dealt(game) for _ in range(20)]
    evaluator = pyspiel.RandomRolloutEvaluator(playouts, 1)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, simulations, 1000, False, 1, False)
    return lambda: round(units * playouts * bot.mcts_search(random.choice(starts)).explore_count)


def pgx_hex() -> Work:
    """One jitted call picks random legal moves, steps, observes and resets a whole batch."""
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make("hex")
    step_all = jax.vmap(auto_reset(env.step, env.init))

    @jax.jit
    def play(states: Any, key: Any) -> Any:
        keys = jax.random.split(key, BATCH + 2)
        return step_all(states, act_randomly(keys[0], states.legal_action_mask), keys[2:]), keys[1]

    key = jax.random.PRNGKey(1)
    now = [jax.vmap(env.init)(jax.random.split(key, BATCH)), key]

    def step() -> int:
        now[:] = jax.block_until_ready(play(*now))
        return BATCH

    for _ in range(50):
        step()
    return step


def catan(lengths: list[int]) -> Work:
    """Four random players. Every action counts, forced or not."""
    from catanatron import Color, Game, RandomPlayer

    def one_game() -> int:
        game = Game([RandomPlayer(colour) for colour in Color])
        game.play()
        lengths.append(len(game.state.actions))
        return lengths[-1]

    return one_game


def fastcatan_batch() -> Work:
    """A batch that steps, starts new games and writes its masks as bits."""
    import fastcatan

    games = fastcatan.BatchedEnv(BATCH, 1)
    masks, ended = np.zeros((BATCH, fastcatan.MASK_WORDS), np.uint64), np.zeros(BATCH, np.uint8)

    def after(call: Any, *arguments: Any) -> Any:
        call(*arguments)
        games.write_masks(masks)
        return masks

    return Learner(
        lambda: after(games.reset),
        lambda actions: after(games.step_autoreset, actions.astype(np.uint32), ended),
    )


def envpool_hex() -> Work:
    """It observes for both players."""
    import envpool

    envs = envpool.make("Hex-v1", env_type="gymnasium", num_envs=BATCH, num_threads=1)
    return Learner(
        lambda: envs.reset()[-1]["legal_action_mask"],
        lambda actions: envs.step(actions.astype(np.int32))[-1]["legal_action_mask"],
    )


def main() -> None:
    os.environ |= {"JAX_PLATFORMS": "cpu", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    use_one_core()
    random.seed(1)
    import pyspiel
    from pettingzoo.classic import connect_four_v3

    games = {name: pyspiel.load_game(text) for name, text in OPEN_SPIEL.items()}
    lengths = {name: mean_length(game) for name, game in games.items()}
    catan_lengths: list[int] = []
    # Python cannot call the playouts by themselves, but a search of one simulation is just them.
    playouts = {name: searcher(game, 1, PLAYOUTS, lengths[name]) for name, game in games.items()}
    works = {
        "decisions": playouts | {"Catanatron": catan(catan_lengths)},
        "simulations": {name: searcher(game, 1000, 1) for name, game in games.items()},
        "batch_steps": {"fastcatan": fastcatan_batch()},
        "learner_steps": {"EnvPool Hex": envpool_hex()},
        "vector_steps": {"Pgx Hex": pgx_hex()},
        "aec_steps": {"PettingZoo connect_four_v3": aec_stepper(connect_four_v3.env())},
    }
    packages = ("open-spiel", "pgx", "jax", "pettingzoo", "catanatron", "fastcatan", "envpool")
    serve(
        works,
        lambda: {
            "versions": {name: metadata.version(name) for name in packages},
            "decisions_per_game": lengths | {"Catanatron": statistics.mean(catan_lengths)},
        },
    )


if __name__ == "__main__":
    main()
