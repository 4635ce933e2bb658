"""Adapting on a real Dask scheduler, with worker processes, all on this machine."""

import dataclasses
import os
import signal

import pytest

import pangaia_sim as ps
from pangaia_sim.lab.studies import training
from tests.lab.test_studies import assert_same

pytestmark = pytest.mark.ci
DESIGN = {
    "game": "gods", "games": 20, "adapt": {"games": 320}, "setup": {"turns": 6},
    "agents": ["net:path=start/net.npz,name=net", "random"],
}  # fmt: skip


@pytest.fixture(autouse=True)
def short_legs(client, tmp_path, monkeypatch):
    """Each step of training is a leg, and no worker can see the network that it starts from."""

    def shorten():
        from pangaia_agents.net.learning import training as trainer
        from pangaia_sim.lab.studies import training

        trainer.CHECKPOINT_SECONDS = training.LEG_SECONDS = -1

    client.wait_for_workers(2, timeout=120)
    client.run(shorten)
    monkeypatch.chdir(tmp_path)
    ps.train("gods", games=1, start="nothing", out="start", curve=False, workers=1)


def on_each_leg(monkeypatch, happen):
    save, files = training.Nets.save, []

    def saving(nets, one, file, data):
        save(nets, one, file, data)
        files.append(file)
        happen(len(files))

    monkeypatch.setattr(training.Nets, "save", saving)
    return files


def test_a_training_that_stopped_on_the_cluster_goes_on_here(client, tmp_path, monkeypatch):
    def stop(legs):
        if legs == 3:
            raise KeyboardInterrupt

    on_each_leg(monkeypatch, stop)
    with pytest.raises(KeyboardInterrupt):
        ps.study(DESIGN, "out", scheduler=client.scheduler.address)
    assert list(tmp_path.glob("out/nets/*/checkpoint.npz"))
    assert_same(ps.study(DESIGN, "out", workers=1), ps.study(DESIGN, workers=1))


def test_a_worker_with_another_learner_is_refused(client):
    def scale_rate(by):
        from pangaia_agents.net.learning import training as trainer

        rate = tuple(by * end for end in trainer.ADAPTING.rate)
        trainer.ADAPTING = dataclasses.replace(trainer.ADAPTING, rate=rate)

    odd = max(client.nthreads())
    client.run(scale_rate, 2, workers=[odd])
    try:
        with pytest.raises(ps.InputError, match=f"{odd} is refused.*version of the learner"):
            ps.study(DESIGN, "out", scheduler=client.scheduler.address)
    finally:
        client.run(scale_rate, 0.5, workers=[odd])


def test_networks_travel_and_a_killed_worker_changes_nothing(client, tmp_path, monkeypatch):
    victim = min(client.run(os.getpid).values())
    files = on_each_leg(monkeypatch, lambda legs: legs == 3 and os.kill(victim, signal.SIGKILL))
    results = ps.study(DESIGN, "there", scheduler=client.scheduler.address)
    assert files.count("net.npz") == 2 < files.count("checkpoint.npz")
    assert_same(results, ps.study(DESIGN, "here", workers=1))
    there, here = (
        [path.read_bytes() for path in sorted(tmp_path.glob(f"{name}/nets/*/[!.]*"))]
        for name in ("there", "here")
    )
    assert there == here
