"""Write the kinds of file that 542cdb3 added, and what they gave there. Only it may do so:

    git worktree add ../release 542cdb3
    cp tests/release/write_542cdb3.py ../release/tests/release/ && cd ../release
    PYTHONPATH=.:agents python -m tests.release.write_542cdb3

It stops runs halfway through private names of that commit.
"""

import contextlib
import json
import os
import pickle
import shutil
from pathlib import Path
from unittest import mock

import tomlkit
from pangaia_agents.learning import training
from pangaia_agents.learning.learner import Learner
from pangaia_sim.lab.studies.shards import Store

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.games import GAMES
from tests.release import readings

HERE = Path(__file__).resolve().parent
PIG = {"game": "pig", "agents": ["net:path=pig/net.npz,name=net"], "setup": {"goal": 20}}
TUNING = PIG | {
    "adapt": {"games": 128}, "games": 20, "second_games": 4, "trials": 2,
    "second_agents": ["random"], "choices": {"goal": [20, 12]}, "target": {"rounds": 2},
}  # fmt: skip
DESIGNS = {
    "studies/adapted": {
        "game": "gods", "games": 6, "seed": 3, "adapt": {"games": 128, "runs": 1},
        "setup": {"turns": 6, "wall_cost": 0},
    },
    "studies/stopped-training": {
        "game": "sprout", "games": 6, "adapt": {"games": 192}, "setup": {"base_stat": 4},
    },
    "studies/stopped-playing": PIG | {
        "games": 30, "adapt": {"games": 128}, "variants": {"short": {"goal": 12}},
    },
    "studies/no-agent-named": {
        "game": "gods", "games": 12, "variants": {"dear": {"wall_cost": 3}},
    },
    "studies/diagnosed": {
        "game": "gods", "games": 8, "setup": {"turns": 5}, "strategies": ["wall"],
    },
    "tunings/adapted": TUNING,
    "tunings/stopped": TUNING | {"seed": 1},
}  # fmt: skip
STOPS = {
    "studies/stopped-training": (Learner, "step", 8),
    "studies/stopped-playing": (Store, "save", 5),
    "studies/no-agent-named": (Store, "save", 2),
    "tunings/stopped": (Learner, "step", 6),
}
NET_MODES = {
    "forests": [{}, {"players": 4, "achievements": True, "blessings": True}, {"players": 1}],
    "gods": [{}, {"players": 3}],
    "sprout": [{}, {"players": 1, "difficulty": "harsh"}],
}


@contextlib.contextmanager
def stopped(owner, name, calls):
    """Press Ctrl-C at a method's nth call, with a checkpoint after every step."""
    method, made = getattr(owner, name), []

    def counted(*given, **named):
        made.append(None)
        if len(made) == calls:
            raise KeyboardInterrupt
        return method(*given, **named)

    with (
        mock.patch.object(owner, name, counted),
        mock.patch.object(training, "CHECKPOINT_SECONDS", -1),
        contextlib.suppress(KeyboardInterrupt),
    ):
        yield
    assert len(made) == calls


def run(name, out):
    if name.startswith("studies"):
        return readings.of_columns(ps.study(f"{name}.toml", out, workers=1))
    tuned = ps.tune(f"{name}.toml", out, workers=1)
    return {"changes": tuned.changes, "distances": tuned.trials["distance"].tolist()}


def moves(game, agent, games=6):
    results = ps.simulate(game, agent, games, seed=2026, workers=1, record=True)
    assert results["rounds"].max() < 25, "a stalled game need not repeat"
    return readings.brief(results["moves"].tolist())


def write():
    found = {}
    ps.train("pig", games=640, start="nothing", out="pig", curve=False, workers=1)
    found["pig/net.npz"] = moves("pig", "net:path=pig/net.npz")
    ps.train("sprout", {"base_stat": 4}, games=128, out="trained", workers=1)
    found["trained/net.npz"] = moves(ps.make("sprout", base_stat=4), "net:path=trained/net.npz")
    with stopped(Learner, "step", 3):
        ps.train("pig", games=320, start="pig/net.npz", seed=4, out="stopped", workers=1)

    for name, design in DESIGNS.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(f"{name}.toml").write_text(tomlkit.dumps(design), "utf-8")
        if name in STOPS:
            with stopped(*STOPS[name]):
                run(name, name)
        found[name] = run(name, "unbroken" if name in STOPS else name)
        shutil.rmtree("unbroken", ignore_errors=True)
    for chart in [*Path("tunings").rglob("*.png")][2:]:
        chart.unlink()

    ps.agent("mcts:sims=12,patience=0.5").save("agent.toml")
    found["agent.toml"] = moves(ps.make("gods", turns=4), "mcts:path=agent.toml", 2)

    state = ps.make("gods", turns=6).new(5)
    for seed in range(12):
        state.apply(ps.agent("heuristic").act(state, seed))
    start, played = state.copy(), []
    while not state.over:
        played.append(ps.agent("heuristic").act(state, len(played)))
        state.apply(played[-1])
    ps.GameRecord(state.game, 0, played, ["heuristic"] * 2, start=start).save("from-position.json")
    found["from-position.json"] = {"moves": played, "scores": state.scores().tolist()}

    Path("results").mkdir()
    for name, agents in (("forests.parquet", ["net", "heuristic"]), ("gods.csv", ["net"])):
        ps.save_results(ps.simulate(Path(name).stem, agents, 4, seed=7), f"results/{name}")
        found[f"results/{name}"] = readings.of_results(ps.load_results(f"results/{name}"))
    lucky = ps.simulate("gods", ["net:sims=4", "net"], 2, luck=True, setup={"turns": 5})
    ps.save_results(lucky, "results/searched.parquet")
    found["results/searched.parquet"] = {"columns": readings.of_columns(lucky)}
    assert main(["report", "results/gods.csv"]) == 0
    for chart in [*Path("results").rglob("*.png")][2:]:
        chart.unlink()

    things = {
        "net": ps.agent("net"), "restricted": ps.agent("heuristic:never=wall"),
        "searching": ps.agent("net:sims=4"), "trained": ps.agent("net:path=pig/net.npz"),
        "standings": ps.tournament("gods", ["random", "heuristic"], 4, setup={"turns": 3}),
        "analysis": ps.analyse(start),
        "review": ps.review(ps.GameRecord.load("from-position.json")),
        "tuned": ps.tune("tunings/adapted.toml", "tunings/adapted", workers=1),
    }  # fmt: skip
    Path("things.pickle").write_bytes(pickle.dumps(things))
    found["things.pickle"] = {
        name: moves(ps.make("gods", turns=5), things[name]) for name in ("net", "restricted")
    }
    found["nets"] = {
        name: [[setup, moves(ps.make(name, **setup), "net")] for setup in setups]
        for name, setups in NET_MODES.items()
    }
    return found


if __name__ == "__main__":
    GAMES["pig"] = "tests.toy"
    shutil.rmtree(folder := HERE / "stored_542cdb3", ignore_errors=True)
    folder.mkdir()
    os.chdir(folder)
    (HERE / "expected" / "542cdb3.json").write_text(json.dumps(write(), indent=1) + "\n", "utf-8")
    for lock in folder.rglob(".lock"):
        lock.unlink()
