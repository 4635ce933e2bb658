"""Studies on a real Dask scheduler, with worker processes, all on this machine."""

import dataclasses
import os
import signal
import socket

import pytest

import pangaia_sim as ps
from pangaia_sim.lab.studies import cluster, shards
from tests.lab.test_studies import assert_same

pytestmark = pytest.mark.ci
DESIGN = {"game": "gods", "games": 1500, "agents": ["random"], "sweep": {"players": [2, 3]}}


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    local = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )  # fmt: skip
    with local, Client(local, set_as_default=False) as client:
        yield client


def test_a_worker_killed_mid_run_changes_nothing(client, tmp_path, monkeypatch):
    victim, save, saved = min(client.run(os.getpid).values()), shards.Store.save, []

    def save_and_kill(store, played):
        save(store, played)
        saved.append(played.shard)
        if len(saved) == 8:
            os.kill(victim, signal.SIGKILL)

    monkeypatch.setattr(shards, "MAX_SHARD_GAMES", 100)
    monkeypatch.setattr(shards.Store, "save", save_and_kill)
    results = ps.study(DESIGN, tmp_path, scheduler=client.scheduler.address)
    assert len(saved) > 30
    assert_same(results, ps.study(DESIGN))


def test_a_worker_with_other_rules_is_refused(client, tmp_path):
    def raise_version(by):
        from pangaia_sim.games import gods

        gods.RULES = dataclasses.replace(gods.RULES, version=gods.RULES.version + by)

    client.wait_for_workers(2, timeout=120)
    odd = max(client.nthreads())
    client.run(raise_version, 1, workers=[odd])
    try:
        with pytest.raises(ps.InputError, match=f"{odd} is refused.*another version of the rules"):
            ps.study(DESIGN, tmp_path / "out", scheduler=client.scheduler.address)
    finally:
        client.run(raise_version, -1, workers=[odd])
    assert not (tmp_path / "out").exists()


def test_a_scheduler_that_does_not_answer_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ps.InputError, match="cannot reach the scheduler"):
            ps.study(DESIGN, tmp_path, scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
