"""Write `stored/` and `expected/`. Only the release may do so, and it has:

    git worktree add ../release 30d8c41
    cp -r tests/release ../release/tests/ && cd ../release
    PYTHONPATH=.:agents python -m tests.release.write

It stops runs halfway through private names of that commit.
"""

import contextlib
import itertools
import json
import pickle
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import gymnasium
import numpy as np
import tomlkit

import pangaia_sim as ps
from pangaia_agents.ppo import Layer, write_policy
from pangaia_sim.envs import forests_v0, gods_v0, sprout_v0
from pangaia_sim.lab.replay import record_from_results
from tests.release import readings, yardsticks

HERE = Path(__file__).resolve().parent
OWN_AGENT = "tests.release.own_agent.Hasty"
ERRING = "heuristic:epsilon=0.2"
MIXED = ["heuristic:name=A", "heuristic:name=B", "random"]
PLANTING = {
    "blessings": True,
    "blessing_deck": {"plant_seeds": 12, "decay_tree": 12},
    "max_rounds": 20,
}
HOUSE_RULES = {
    "forests": {"players": 3, "map": 7, "achievements": ["most_lakes"], "slots.1.cost": 2},
    "gods": {"players": 3, "turns": 12, "pickup_uses_move": True, "extra_resources.2": 4},
    "sprout": {"players": 3, "challenges": 12, "party.1.character_class": "sage"},
}
# The game, setup, agents and seed of a run. The first game of each of the first three meets a
# rule of Forests that has been corrected since: see `test_former_rules.py`.
RUNS = {
    "forests-solo": ("forests", {"players": 1}, [ERRING], 145),
    "forests-solo-healing": ("forests", {"players": 1}, [ERRING], 78),
    "forests-blessings": ("forests", PLANTING, ["random"], 1048),
    "forests-3-mixed": ("forests", HOUSE_RULES["forests"], ["uct:sims=4", ERRING, "random"], 1),
    "gods-2": ("gods", {}, ["mcts:sims=8", "random:name==1+1 é"], 1),
    "gods-3-mixed": ("gods", HOUSE_RULES["gods"], MIXED, 1),
    "sprout-3-mixed": ("sprout", HOUSE_RULES["sprout"], MIXED, 1),
}
# After so many moves of a run's first game.
POSITIONS = {
    "forests-solo": (35, 114),
    "forests-blessings": (192, 195),
    "forests-3-mixed": (60,),
    "gods-3-mixed": (41,),
    "sprout-3-mixed": (25,),
}
RESULTS = [
    "forests-solo.parquet", "forests-solo-recorded.csv", "forests-solo-healing-recorded.parquet",
    "forests-blessings.csv", "forests-blessings-recorded.parquet", "forests-3-mixed.csv",
    "gods-2.csv", "gods-2-recorded.parquet", "gods-3-mixed.parquet", "gods-3-mixed-recorded.csv",
    "sprout-3-mixed.parquet",
]  # fmt: skip
# A design, and the shards of four games that it has saved when it stops.
STUDIES = {
    "forests-solo": (
        {"game": "forests", "games": 12, "seed": 145, "agents": [ERRING], "setup": {"players": 1}},
        1,
    ),
    "forests-blessings": (
        {"game": "forests", "games": 4, "seed": 1048, "agents": ["random"], "record": True}
        | {"setup": PLANTING, "variants": {"under no Tree": {"plant_under_trees": False}}},
        1,
    ),
    "forests-base": ({"game": "forests", "games": 8}, 1),
    "gods-3-mixed": ({"game": "gods", "games": 6, "agents": MIXED, "sweep": {"turns": [8, 5]}}, 3),
    "gods-own-agents": (
        {"game": "gods", "games": 8, "agents": [OWN_AGENT, "ppo:path=policies/gods.npz"]}
        | {"setup": {"turns": 5}},
        1,
    ),
    "sprout": ({"game": "sprout", "games": 8, "setup": {"challenges": 12}}, 1),
}
SMALL = {"games": 12, "check_games": 12, "second_agents": ["random"], "second_games": 4}
EVEN_GODS = SMALL | {"game": "gods", "setup": {"turns": 8}, "target": {"even_seats": True}}
# A design, and the trials and then shards that it has finished when it stops.
TUNINGS = {
    "forests-solo": (
        SMALL
        | {"game": "forests", "seed": 145, "agents": [ERRING], "setup": {"players": 1}}
        | {"ranges": {"slots.6.cost": [1, 4]}, "target": {"rounds": 20}},
        2,
    ),
    "gods-3-mixed": (EVEN_GODS | {"agents": MIXED, "ranges": {"extra_resources.2": [0, 3]}}, 2),
    "gods-in-its-check": (EVEN_GODS | {"ranges": {"extra_resources.2": [0, 2]}}, 4),
}
SAMPLED = EVEN_GODS | {"ranges": {"extra_resources.2": [0, 30]}, "trials": 8}


def put(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content if isinstance(content, bytes) else content.encode())


def simulate(run, games=1, record=True):
    game, setup, agents, seed = RUNS[run]
    return ps.simulate(game, agents, games, seed=seed, workers=1, setup=setup, record=record)


def first_game(run):
    return record_from_results(simulate(run), 0)


def write_setups():
    defaults = {name: (name, {}) for name in HOUSE_RULES} | {"solo": ("forests", {"players": 1})}
    changed = {f"{name}-house-rules": (name, keys) for name, keys in HOUSE_RULES.items()}
    for label, (name, keys) in (defaults | changed).items():
        flags = [f"--set={key}={json.dumps(value)}" for key, value in keys.items()]
        command = [sys.executable, "-m", "pangaia_sim", "setup", name, *flags]
        put(f"setups/{label}.toml", subprocess.check_output(command, cwd=HERE.parents[1]))
        yield f"setups/{label}.toml", {"game": name, "setup": ps.make(name, **keys).setup_dict}


def write_pig():
    """The code of the guide to adding a game. It is text, so that no tool updates it."""
    from tests.toy.test_guide import code

    for step, name in enumerate(("game", "registry", "heuristic", "use"), 1):
        put(f"pig/{name}.txt", code(step))


def write_games():
    for run in RUNS:
        record = first_game(run)
        put(f"records/{run}.json", record.to_json())
        for move in POSITIONS.get(run, ()):
            put(f"positions/{run}-{move}.json", json.dumps(record.until(move).state.to_dict()))
    stopped = first_game("forests-solo").until(70)
    unfinished = ps.GameRecord(stopped.game, stopped.deal, stopped.moves, ["human"])
    put("records/forests-solo-unfinished.json", unfinished.to_json())
    Path("results").mkdir()
    for name in RESULTS:
        run = Path(name).stem.removesuffix("-recorded")
        ps.save_results(simulate(run, 3, record="-recorded" in name), f"results/{name}")


def write_arrays():
    rng = np.random.default_rng(1)
    games = {"gods": ps.make("gods", turns=5), "forests-solo": ps.make("forests", players=1)}
    for label, game in games.items():
        hidden = Layer(rng.normal(size=(game.observation_size, 2)) / 8, np.zeros(2), "Tanh")
        last = Layer(rng.normal(size=(2, game.num_actions)), rng.normal(size=game.num_actions))
        write_policy([hidden, last], game, f"policies/{label}.npz")
        results = ps.simulate(game, f"ppo:path=policies/{label}.npz", 3, workers=1, record=True)
        yield f"policies/{label}.npz", readings.of_columns(results)
    for run in ("forests-solo", "gods-2"):
        game, setup, agents, seed = RUNS[run]
        ps.export_games(game, agents, 1, seed, 1, setup).save(f"exports/{run}.npz")


def one_of_each_phase(game, deals):
    """A batch with a state of each phase that `heuristic` comes to, the end among them."""
    agent, states = ps.agent(ERRING), {}
    for deal in range(deals):
        state = game.new(deal)
        for seed in itertools.count():
            states[state.to_dict().get("phase"), state.over] = state.copy()
            if state.over:
                break
            state.apply(agent.act(state, seed))
    return ps.Batch(states.values())


def in_mid_game(env):
    rng = random.Random(1)
    env.reset(seed=1)
    for _ in range(9):
        if isinstance(env, gymnasium.vector.VectorEnv):
            env.step(np.array([readings.any_of(mask, rng) for mask in env.action_masks()]))
        elif isinstance(env, gymnasium.Env):
            env.step(readings.any_of(env.action_masks(), rng))
        else:
            env.step(readings.any_of(env.last()[0]["action_mask"], rng))
    return env


def raised(call, *arguments):
    try:
        call(*arguments)
    except ps.InputError as error:
        return error
    raise AssertionError("nothing was refused")


def write_pickles():
    solo, gods = ps.make("forests", players=1), ps.make("gods", turns=5)
    events, specs = [], ["random", ERRING, "uct:sims=8", "mcts:sims=8,name=searcher", OWN_AGENT]
    start = solo.new(1, log=events)
    things = {
        "games": [solo, *(ps.make(name, **keys) for name, keys in HOUSE_RULES.items())],
        **{
            f"states-{run}": [first_game(run).until(move).state for move in moves]
            for run, moves in POSITIONS.items()
        },
        "batch-forests-solo": one_of_each_phase(solo, 6),
        "batch-forests-blessings": one_of_each_phase(ps.make("forests", blessings=True), 6),
        "batch-gods": one_of_each_phase(ps.make("gods", players=4), 2),
        "batch-sprout": one_of_each_phase(ps.make("sprout", players=3, challenges=12), 4),
        "batch-empty": ps.Batch.new(gods, 1, 1)[:0],
        "record": first_game("forests-solo-healing"),
        "agents": [ps.agent(spec) for spec in specs],
        "agent-ppo": ps.agent("ppo:path=policies/gods.npz"),
        "env-pettingzoo-solo": in_mid_game(forests_v0.env(players=1, render_mode="ansi")),
        "env-pettingzoo-gods": in_mid_game(gods_v0.env(players=3, turns=12, reward="score")),
        "env-seat": in_mid_game(
            gymnasium.make("pangaia/gods-v0", opponents="heuristic", turns=12).unwrapped
        ),
        "env-vector": in_mid_game(gymnasium.make_vec("pangaia/sprout-v0", 2, challenges=12)),
        "env-makers": [forests_v0.env, gods_v0.raw_env, sprout_v0.env],
        "layout": ps.Layout(gods),
        "events": events,
        "rollouts": gods.rollouts(gods.new(1), 3, 1),
        "analyses": [
            ps.agent(f"{name}:sims=8").analyse(gods.new(1), 1) for name in ("uct", "mcts")
        ],
        "errors": [
            raised(ps.make, "chess"),
            raised(lambda: ps.make("gods", turns=-1)),
            raised(start.apply, "rest"),
            raised(solo.from_dict, {}),
            raised(ps.GameRecord, solo, 1, ["rest"]),
        ],
    }
    for name, thing in things.items():
        put(f"pickles/{name}.pickle", pickle.dumps(thing))


@contextlib.contextmanager
def stopped_after(steps):
    """Press Ctrl-C once so many shards of four games, or trials, are on disk."""
    from pangaia_sim.lab.tuning import search

    from pangaia_sim.lab.studies import shards

    done = itertools.count(1)

    def counted(save):
        def stopping(*arguments):
            save(*arguments)
            if next(done) == steps:
                raise KeyboardInterrupt

        return stopping

    with (
        mock.patch.object(shards, "MAX_SHARD_GAMES", 4),
        mock.patch.object(shards.Store, "save", counted(shards.Store.save)),
        mock.patch.object(search, "write_json", counted(search.write_json)),
        contextlib.suppress(KeyboardInterrupt),
    ):
        yield
        raise AssertionError("the run ended before it was stopped")


def write_designs():
    for folder, designs in (("studies", STUDIES), ("tunings", TUNINGS)):
        for name, (design, _) in designs.items():
            put(f"{folder}/{name}.toml", tomlkit.dumps(design))


def write_stopped_runs():
    for folder, run, designs in (("studies", ps.study, STUDIES), ("tunings", ps.tune, TUNINGS)):
        for name, (_, steps) in designs.items():
            with stopped_after(steps):
                run(f"{folder}/{name}.toml", out=f"{folder}/{name}", workers=1)
    put("sampled/tuning.toml", tomlkit.dumps(SAMPLED))
    with stopped_after(4):
        ps.tune("sampled/tuning.toml", out="sampled/tuning", workers=1)


def write_finished_runs():
    """Folders with a report in them. Its plots are drawn tiny, to keep the files small."""
    from pangaia_sim.lab.reports import document

    design = {"game": "gods", "games": 4, "agents": ["heuristic", "random"], "setup": {"turns": 5}}
    put("finished/study.toml", tomlkit.dumps(design))
    results = ps.study(design, out="finished/study", workers=1)
    ps.save_results(results, "finished/games.csv")
    with mock.patch.object(document, "save_plot", lambda plot, path: plot.savefig(path, dpi=4)):
        ps.report("finished/study", "finished/study")
        ps.report("finished/games.csv", "finished/games-report")
    yield "finished/study.toml", readings.of_columns(ps.study(design | {"games": 8}, workers=1))


def take_readings():
    """Read a copy in which no run has begun, so that each study and tuning is an unbroken one."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(".", copy, dirs_exist_ok=True)
        with contextlib.chdir(copy):
            paths = [path for pattern in readings.READERS for path in Path().glob(pattern)]
            return {path.as_posix(): readings.read(path) for path in sorted(paths)}


def signatures():
    for mode, (name, keys) in yardsticks.MODES.items():
        keys = {key: value for key, value in keys.items() if key not in yardsticks.FORMER_RULES}
        game = ps.make(name, **keys)
        yield mode, {spec: yardsticks.signature(game, spec) for spec in yardsticks.GAMES}


def put_lines(path, entries):
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in entries.items())
    put(path, "{\n" + ",\n".join(lines) + "\n}\n")


def main():
    if "fresh_seeds_grow" in ps.make("forests").setup_dict:
        sys.exit(__doc__)
    shutil.rmtree(HERE / "stored", ignore_errors=True)
    (HERE / "stored").mkdir()
    with contextlib.chdir(HERE / "stored"):
        expected = dict(write_setups()) | dict(write_arrays())
        write_pig()
        write_games()
        write_pickles()
        write_designs()
        expected |= take_readings()
        write_stopped_runs()
        expected |= dict(write_finished_runs())
        for lock in list(Path().rglob(".lock")):
            lock.unlink()
    put_lines(HERE / "expected/readings.json", expected)
    put_lines(HERE / "expected/yardsticks.json", dict(signatures()))


if __name__ == "__main__":
    main()
