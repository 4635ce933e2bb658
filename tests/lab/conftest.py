import pytest

import pangaia_sim as ps
from pangaia_sim.games import GAMES
from pangaia_sim.lab import nets
from pangaia_sim.lab.store import tasks


@pytest.fixture(autouse=True)
def pig(monkeypatch):
    """The toy game plays in microseconds, and shows that the lab knows no game by name."""
    monkeypatch.setitem(GAMES, "pig", "tests.toy")


@pytest.fixture
def played(monkeypatch):
    """Small shards, and the list of the tasks that play them."""
    seen, run = [], tasks.Playing.run
    monkeypatch.setattr(tasks, "MAX_SHARD_GAMES", 25)
    monkeypatch.setattr(tasks.Playing, "run", lambda t, *how: seen.append(t) or run(t, *how))
    return seen


def design_for(game, key, values, games, out):
    """A study of two setups, whose agent `net` starts from a network that knows nothing."""
    ps.train(game, games=1, start="nothing", out=out, curve=False, workers=1)
    return {
        "game": game.name, "games": 20, "seed": 1, "adapt": {"games": games, "runs": 2},
        "agents": [f"net:path={out / 'net.npz'},name=net"],
        "setup": {key: values[0]}, "variants": {"short": {key: values[1]}},
    }  # fmt: skip


@pytest.fixture
def adapting_pig(pig, tmp_path_factory):
    return design_for(ps.make("pig"), "goal", (30, 20), 640, tmp_path_factory.mktemp("start"))


@pytest.fixture
def adapting_gods(tmp_path_factory):
    """Here a little training changes the moves, as in Pig it does not."""
    return design_for(ps.make("gods"), "turns", (8, 6), 256, tmp_path_factory.mktemp("start"))


@pytest.fixture
def trained(monkeypatch):
    """The jobs that are trained. No network is left from another test."""
    seen, run = [], tasks.Learning.run

    def noted(task, *how):
        checkpoint = run(task, *how)
        seen.extend([task.job] if checkpoint.finished else [])
        return checkpoint

    monkeypatch.setattr(nets, "_roots", {})
    monkeypatch.setattr(tasks.Learning, "run", noted)
    nets._scratch.cache_clear()
    return seen


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    local = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )  # fmt: skip
    with local, Client(local, set_as_default=False) as client:
        yield client
