"""Studies on a real Dask scheduler, with worker processes, all on this machine."""

import dataclasses
import os
import signal
import socket
import subprocess
import sys
import textwrap

import pytest

import pangaia_sim as ps
from pangaia_sim.lab.studies import cluster, shards
from tests.lab.test_studies import assert_same

pytestmark = pytest.mark.ci
DESIGN = {"game": "gods", "games": 1500, "agents": ["random"], "sweep": {"players": [2, 3]}}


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


SCRIPT = """
import sys

import pangaia_sim as ps

LAST = {"index": -1}


def pick(state):
    return state.legal_actions()[LAST["index"]]


class Mine:
    def act(self, state, rng):
        return pick(state)


def plain(state, rng):
    return pick(state)


agents = [Mine(), plain, "__main__.Mine:name=named"]
design = {"game": "gods", "games": 6, "agents": agents, "setup": {"turns": 3}}
assert ps.study(design, "out", scheduler=sys.argv[1]).equals(ps.study(design))
"""


def test_agents_of_the_calling_script_play_on_the_cluster(client, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, "script.py", client.scheduler.address]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


def test_a_worker_that_imported_an_agent_before_its_edit_is_refused(client, tmp_path, monkeypatch):
    source = "def act(state, rng):\n    return state.legal_actions()[{}]\n"
    (tmp_path / "stale_agent.py").write_text(source.format(0))
    client.run(
        lambda path: sys.path.append(path) or __import__("stale_agent").__name__, str(tmp_path)
    )
    (tmp_path / "stale_agent.py").write_text(source.format(-1))
    monkeypatch.syspath_prepend(tmp_path)
    design = {"game": "gods", "games": 2, "agents": "stale_agent.act"}
    with pytest.raises(ps.InputError, match=r"is refused.*stale_agent\.act.*restart"):
        ps.study(design, tmp_path / "out", scheduler=client.scheduler.address)


def test_workers_limits_the_shards_under_way(client, tmp_path, monkeypatch):
    cut, save, under_way = shards.Store.cut, shards.Store.save, [0]

    def counted_cut(*arguments):
        for shard in cut(*arguments):
            under_way.append(under_way[-1] + 1)
            yield shard

    def counted_save(*arguments):
        under_way.append(under_way[-1] - 1)
        save(*arguments)

    monkeypatch.setattr(shards.Store, "cut", counted_cut)
    monkeypatch.setattr(shards.Store, "save", counted_save)
    ps.study(DESIGN, tmp_path, workers=1, scheduler=client.scheduler.address)
    assert max(under_way) == 1


def test_a_scheduler_killed_mid_run_is_named_and_the_study_goes_on(tmp_path, monkeypatch):
    script = """
        import time
        from distributed import LocalCluster
        local = LocalCluster(
            n_workers=1, threads_per_worker=1, processes=False, protocol="tcp", host="127.0.0.1",
            dashboard_address="127.0.0.1:0", scheduler_kwargs={"dashboard": False},
        )
        print(local.scheduler_address, flush=True)
        time.sleep(600)
    """
    save = shards.Store.save

    def save_and_kill(store, played):
        save(store, played)
        process.kill()
        process.wait()

    monkeypatch.setattr(shards.Store, "save", save_and_kill)
    command = [sys.executable, "-c", textwrap.dedent(script)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            with pytest.raises(ps.InputError, match=r"scheduler was lost.*same command goes on"):
                ps.study(DESIGN, tmp_path, scheduler=process.stdout.readline().strip())
        finally:
            process.kill()
    assert list(tmp_path.glob("shards/*"))
    assert_same(ps.study(DESIGN, tmp_path), ps.study(DESIGN))


def test_a_scheduler_that_does_not_answer_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ps.InputError, match="cannot reach the scheduler"):
            ps.study(DESIGN, tmp_path, scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
