import pytest

import pangaia_sim as ps
from pangaia_sim.games import GAMES
from pangaia_sim.lab import nets
from pangaia_sim.lab.studies import running, shards, training


@pytest.fixture(autouse=True)
def pig(monkeypatch):
    """The toy game plays in microseconds, and shows that the lab knows no game by name."""
    monkeypatch.setitem(GAMES, "pig", "tests.toy")


@pytest.fixture
def played(monkeypatch):
    """Small shards, and the list of those that get played."""
    seen = []

    def play(plan, shard, **how):
        seen.append(shard)
        return shards.play_shard(plan, shard, **how)

    monkeypatch.setattr(shards, "MAX_SHARD_GAMES", 25)
    monkeypatch.setattr(running, "play_shard", play)
    return seen


def design_for(game, key, values, games, out):
    """A study of two setups, whose agent `net` starts from a network that knows nothing."""
    ps.train(game, games=1, start="nothing", out=out, curve=False, workers=1)
    return {
        "game": game.name, "games": 20, "seed": 1, "adapt": {"games": games},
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
    """The keys of the trainings that are run. No network is left from another test."""
    seen, run = [], training.Training.run
    monkeypatch.setattr(nets, "_homes", {})
    monkeypatch.setattr(
        training.Training, "run", lambda t, *how: seen.append(t.key) or run(t, *how)
    )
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
