"""Open a stored file, use it, and say as plain data what it held and did.

The release's readings lie in `expected/`, and the tests take the same readings today. So this
module uses only public names. Paths are relative to the working folder, a copy of `stored/`.
"""

import hashlib
import json
import pickle
import random
from pathlib import Path

import gymnasium
import numpy as np
import pandas as pd
import pettingzoo

import pangaia_sim as ps
from pangaia_sim.lab.replay import record_from_results

LONGEST_TEXT = 60
ENV_STEPS = 300  # Past the end of a game, into the next deal.


def brief(values):
    """Values as a text if that is short, and otherwise as its hash."""
    text = json.dumps(values, default=lambda array: array.tolist())
    return text if len(text) <= LONGEST_TEXT else hashlib.sha256(text.encode()).hexdigest()[:12]


def any_of(mask, rng):
    legal = np.flatnonzero(mask)
    return int(legal[int(rng.random() * len(legal))]) if len(legal) else 0


def of_state(state):
    """What each seat sees, and how a seeded game goes on from here."""
    seen = [state.observe(seat) for seat in range(state.game.players)]
    state, rng, offers = state.copy(), random.Random(1), []
    while not state.over:
        offers.append(state.legal_actions())
        state.apply(any_of(state.mask(), rng))
    return {
        "observations": brief(seen),
        "legal": brief(offers[:1]),
        "legal from then on": brief(offers),
        "final scores": brief(state.scores()),
    }


def of_game(game):
    return of_state(game.new(1))


def of_record(record):
    state, offers = record.game.new(record.deal), []
    for move in record.moves:
        offers.append(state.legal_actions())
        state.apply(move)
    heading = {"agents": list(record.agents), "moves": brief(record.moves)}
    return heading | {"legal on the way": brief(offers), "end": of_state(record.state)}


def of_agent(agent):
    game = ps.make("gods", turns=5)
    results = ps.simulate(game, [agent, "random"], 2, workers=1, record=True)
    return {"name": agent.name, "moves": brief(results["moves"].tolist())}


def of_pettingzoo(env):
    rng, seen = random.Random(1), []
    for _ in range(ENV_STEPS):
        if all(env.terminations.values()):
            seen.append(sorted(env.rewards.items()))
            env.reset()
        observation, reward, *_ = env.last()
        seen.append([env.agent_selection, observation["observation"], reward])
        env.step(any_of(observation["action_mask"], rng))
    return brief(seen)


def of_gymnasium(env):
    rng, seen = random.Random(1), []
    for _ in range(ENV_STEPS):
        seen.append(env.step(any_of(env.action_masks(), rng))[:3])
        if seen[-1][2]:
            seen.append(env.reset()[0])
    return brief(seen)


def of_vector(envs):
    rng, seen = random.Random(1), []
    for _ in range(ENV_STEPS):
        seen.append(envs.step(np.array([any_of(mask, rng) for mask in envs.action_masks()]))[:3])
    return brief(seen)


def of_columns(frame):
    return {name: f"{cells.dtype.kind} {brief(cells.tolist())}" for name, cells in frame.items()}


def of_results(results):
    """Every column, who played, each game's replay, and the win rates of a report."""
    origin = results.attrs["pangaia"]
    own = [name for name in results["agent"].unique() if name.startswith(("tests.", "ppo"))]
    games = sorted(set(results["game_id"].tolist()))
    return {
        "columns": of_columns(results),
        "origin": [origin["game"], origin["seed"]],
        "agents": [brief(sorted(ran["agents"].items())) for ran in origin["setups"]],
        "replays": [brief(record_from_results(results, game, own).moves) for game in games],
        "win rates": ps.report(results).tables["summary"]["win_rate"].tolist(),
    }


def of_object(thing):
    readers = {
        ps.State: of_state,
        ps.Game: of_game,
        ps.Batch: lambda batch: [of_state(state) for state in batch],
        ps.GameRecord: of_record,
        ps.Layout: lambda layout: brief([layout.shapes, layout.low, layout.high]),
        pettingzoo.AECEnv: of_pettingzoo,
        gymnasium.Env: of_gymnasium,
        gymnasium.vector.VectorEnv: of_vector,
        pd.DataFrame: of_columns,
        list: lambda things: [of_object(one) for one in things],
        tuple: brief,
        Exception: str,
    }
    for kind, reader in readers.items():
        if isinstance(thing, kind):
            return reader(thing)
    if hasattr(thing, "act"):
        return of_agent(thing)
    if callable(thing):
        return thing().game.name
    return {name: brief(part) for name, part in vars(thing).items() if isinstance(part, np.ndarray)}


def position(path):
    data = json.loads(path.read_text("utf-8"))
    return of_state(ps.make(data["game"], **data["setup"]).from_dict(data))


def study(path):
    return of_results(ps.study(path, out=path.with_suffix(""), workers=1))


def tuning(path):
    tuned = ps.tune(path, out=path.with_suffix(""), workers=1)
    return {
        "changes": tuned.changes,
        "distances": tuned.trials["distance"].tolist(),
        "checks": tuned.checks["value"].tolist(),
        "game": of_game(tuned.game),
    }


# By a pattern of the paths in `stored/`.
READERS = {
    "positions/*.json": position,
    "pickles/*.pickle": lambda path: of_object(pickle.loads(path.read_bytes())),
    "records/*.json": lambda path: of_record(ps.GameRecord.load(path)),
    "results/*.*": lambda path: of_results(ps.load_results(path)),
    "studies/*.toml": study,
    "tunings/*.toml": tuning,
}


def read(path):
    (reader,) = (reader for pattern, reader in READERS.items() if Path(path).match(pattern))
    return reader(Path(path))
