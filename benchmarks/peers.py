"""Print the peers' rates as JSON. run.py runs this in their own environment."""

from __future__ import annotations

import json
import os
import random
import sys
from importlib import metadata
from typing import Any

from benchmarks.loops import BATCH, aec_rate, rate, use_one_core

PLAYOUTS = 100  # In one call into C++.


def dealt(game: Any) -> Any:
    return past_chance(game.new_initial_state())


def past_chance(state: Any) -> Any:
    while state.is_chance_node():
        outcomes = dict(state.chance_outcomes())
        state.apply_action(random.choices(list(outcomes), list(outcomes.values()))[0])
    return state


def open_spiel(name: str, seconds: float) -> dict[str, float]:
    """C++ playouts and MCTS. Its forced moves count as decisions, which only favours it."""
    import pyspiel

    game = pyspiel.load_game(name)
    moves, samples = 0, 1000
    for _ in range(samples):
        state = dealt(game)
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            past_chance(state)
            moves += 1
    starts = [dealt(game) for _ in range(20)]

    def searcher(simulations: int, playouts: int) -> Any:
        evaluator = pyspiel.RandomRolloutEvaluator(playouts, 1)
        bot = pyspiel.MCTSBot(game, evaluator, 2.0, simulations, 1000, False, 1, False)
        return lambda: playouts * bot.mcts_search(random.choice(starts)).explore_count

    # Python cannot call the playouts by themselves, but a search of one simulation is just them.
    games = rate(searcher(1, PLAYOUTS), seconds)
    return {
        "games_per_s": games,
        "decisions_per_game": moves / samples,
        "decisions_per_s": games * moves / samples,
        "mcts_sims_per_s": rate(searcher(1000, 1), seconds),
    }


def pgx_hex(seconds: float) -> float:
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
    return rate(step, seconds)


def catan(seconds: float) -> dict[str, float]:
    """Four random players. Every action counts, forced or not."""
    from catanatron import Color, Game, RandomPlayer

    lengths = []

    def one_game() -> int:
        game = Game([RandomPlayer(colour) for colour in Color])
        game.play()
        lengths.append(len(game.state.actions))
        return lengths[-1]

    decisions, length = rate(one_game, seconds), sum(lengths) / len(lengths)
    return {
        "games_per_s": decisions / length,
        "decisions_per_game": length,
        "decisions_per_s": decisions,
    }


def main(seconds: float) -> None:
    os.environ |= {"JAX_PLATFORMS": "cpu", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    use_one_core()
    random.seed(1)
    from pettingzoo.classic import connect_four_v3

    packages = ("open-spiel", "pgx", "jax", "pettingzoo", "catanatron")
    figures = {
        "versions": {name: metadata.version(name) for name in packages},
        "playouts": {
            "OpenSpiel Hex 8x8": open_spiel("hex(board_size=8)", seconds),
            "OpenSpiel Havannah 5": open_spiel("havannah(board_size=5)", seconds),
            "OpenSpiel Havannah 8": open_spiel("havannah(board_size=8)", seconds),
            "OpenSpiel Hearts": open_spiel("hearts", seconds),
            "Catanatron": catan(seconds),
        },
        "aec_steps_per_s": aec_rate(connect_four_v3.env(), seconds),
        "vector_steps_per_s": pgx_hex(seconds),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(float(sys.argv[1]))
