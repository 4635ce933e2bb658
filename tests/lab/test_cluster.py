"""Studies on a real Dask scheduler, with worker processes, all on this machine."""

import dataclasses
import os
import signal
import socket
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import pangaia_sim as ps
from pangaia_sim.lab.store import cluster, jobs, tasks, trainings
from pangaia_sim.lab.store.shards import Shards
from pangaia_sim.lab.studies import adapting
from tests.lab.test_studies import assert_same

pytestmark = pytest.mark.ci
DESIGN = {"game": "gods", "games": 1500, "agents": ["random"], "sweep": {"players": [2, 3]}}
ADAPTING = {"game": "gods", "games": 20, "adapt": {"games": 320, "runs": 2}, "setup": {"turns": 6}}


def test_a_worker_killed_mid_run_changes_nothing(client, tmp_path, monkeypatch):
    victim, save, saved = min(client.run(os.getpid).values()), Shards.save, []

    def save_and_kill(shards, *given):
        save(shards, *given)
        saved.append(given[0])
        if len(saved) == 8:
            os.kill(victim, signal.SIGKILL)

    monkeypatch.setattr(tasks, "MAX_SHARD_GAMES", 100)
    monkeypatch.setattr(Shards, "save", save_and_kill)
    results = ps.study(DESIGN, tmp_path, scheduler=client.scheduler.address)
    assert len(saved) > 30
    assert_same(results, ps.study(DESIGN))


@pytest.mark.parametrize("name", ["the rules", "the learner"])
def test_a_worker_with_another_version_is_named(client, tmp_path, name):
    def raise_version(by):
        from pangaia_agents.net.learning import training
        from pangaia_sim.games import gods

        if name == "the learner":
            training.VERSION += by
        else:
            gods.RULES = dataclasses.replace(gods.RULES, version=gods.RULES.version + by)

    client.wait_for_workers(2, timeout=120)
    client.run(raise_version, 1)
    try:
        with pytest.raises(ps.InputError, match=f"worker tcp.* has another version of {name}"):
            ps.study(ADAPTING, tmp_path, scheduler=client.scheduler.address)
    finally:
        client.run(raise_version, -1)
    assert not list(tmp_path.rglob("*.npz"))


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
    with pytest.raises(ps.InputError, match=r"another version of stale_agent\.act.*restart"):
        ps.study(design, tmp_path / "out", scheduler=client.scheduler.address)


def test_workers_limits_the_shards_under_way(client, tmp_path, monkeypatch):
    cut, save, under_way = tasks.Pace.cut, Shards.save, [0]

    def counted_cut(*arguments):
        for shard in cut(*arguments):
            under_way.append(under_way[-1] + 1)
            yield shard

    def counted_save(*arguments):
        under_way.append(under_way[-1] - 1)
        save(*arguments)

    monkeypatch.setattr(tasks.Pace, "cut", counted_cut)
    monkeypatch.setattr(Shards, "save", counted_save)
    ps.study(DESIGN, tmp_path, workers=1, scheduler=client.scheduler.address)
    assert max(under_way) == 1


def test_a_large_cluster_gets_longer_shards(client, tmp_path, monkeypatch):
    def shards(out):
        design = DESIGN | {"games": 200, "sweep": {}}
        ps.study(design, out, scheduler=client.scheduler.address)
        return len(list(out.glob("shards/*")))

    monkeypatch.setattr(cluster, "SHARD_SECONDS", 1e-9)
    monkeypatch.setattr(cluster, "SHARDS_A_SECOND", 1e9)
    assert shards(tmp_path / "small") == 200 // tasks.GAMES_PER_THREAD
    monkeypatch.setattr(cluster, "SHARDS_A_SECOND", 0.1)
    assert shards(tmp_path / "large") < 20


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
    save = Shards.save

    def save_and_kill(shards, *given):
        save(shards, *given)
        process.kill()
        process.wait()

    monkeypatch.setattr(Shards, "save", save_and_kill)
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


def test_a_study_whose_workers_all_die_says_so_and_ends(tmp_path, monkeypatch):
    from distributed import LocalCluster

    local = LocalCluster(
        n_workers=0, protocol="tcp", host="127.0.0.1", dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )  # fmt: skip
    flags = (
        "--no-nanny --nthreads 1 --host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
    )
    command = [sys.executable, "-m", "dask", "worker", local.scheduler_address, *flags.split()]
    refused = pytest.raises(ps.InputError, match=r"no worker.*same command goes on")
    with local, subprocess.Popen(command) as worker:
        try:
            local.wait_for_workers(1, timeout=120)
            monkeypatch.setattr(cluster, "WORKER_SECONDS", 1)
            on_each(monkeypatch, Shards, lambda count: worker.kill())
            with pytest.warns(UserWarning, match="no worker"), refused:
                ps.study(DESIGN, tmp_path, scheduler=local.scheduler_address)
        finally:
            worker.kill()
    assert list(tmp_path.glob("shards/*"))


def on_each(monkeypatch, keeper, happen):
    """After each save by a part of the store, call `happen` with their count."""
    save, saved = keeper.save, []

    def saving(self, *given):
        save(self, *given)
        saved.append(given)
        happen(len(saved))

    monkeypatch.setattr(keeper, "save", saving)
    return saved


@pytest.fixture
def short_tasks(tmp_path, monkeypatch):
    """Two runs of two stages of two tasks. No worker can see the network that they start from."""
    monkeypatch.setitem(jobs.USUAL_GAMES, "gods", 64)
    monkeypatch.setattr(adapting, "LONGEST", 1)
    monkeypatch.setattr(adapting, "MATCH_GAMES", 8)
    monkeypatch.setattr(cluster, "CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr(trainings, "shared_folder", lambda: None)
    monkeypatch.chdir(tmp_path)
    ps.train("gods", games=1, start="nothing", out="start", curve=False, workers=1)
    return ADAPTING | {
        "agents": ["net:path=start/net.npz,name=net", "random"],
        "adapt": {"runs": 2},
    }


@pytest.mark.filterwarnings("error:Sending large graph")
def test_a_training_that_stopped_on_the_cluster_goes_on_here(client, monkeypatch, short_tasks):
    def stop(saves):
        if saves == 5:
            raise KeyboardInterrupt

    on_each(monkeypatch, trainings.Trainings, stop)
    with pytest.raises(KeyboardInterrupt):
        ps.study(short_tasks, "out", scheduler=client.scheduler.address)
    assert list(Path("out").glob("nets/*/checkpoint.npz"))
    assert_same(ps.study(short_tasks, "out", workers=1), ps.study(short_tasks, workers=1))


def test_networks_travel_and_a_killed_worker_changes_nothing(client, monkeypatch, short_tasks):
    monkeypatch.setattr(cluster, "SHARDS_A_SECOND", 0.1)  # As on a large cluster.
    client.wait_for_workers(2, timeout=120)
    victim = min(client.run(os.getpid).values())
    saves = on_each(
        monkeypatch,
        trainings.Trainings,
        lambda count: count == 5 and os.kill(victim, signal.SIGKILL),
    )
    results = ps.study(short_tasks, "there", scheduler=client.scheduler.address)
    assert len(saves) == 2 * 2 * 2
    assert_same(results, ps.study(short_tasks, "here", workers=1))
    there, here = (
        [path.read_bytes() for path in sorted(Path(name).glob("nets/*/[!.]*"))]
        for name in ("there", "here")
    )
    assert there == here
