import functools
import signal

import pytest


@pytest.fixture(autouse=True, scope="session")
def hear_ctrl_c():
    """A shell's background job ignores SIGINT, and the tests that send it would never end."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(autouse=True)
def own_shared_networks(tmp_path_factory, monkeypatch):
    """No test finds the networks of another, or leaves any in the user's cache."""
    folder = functools.cache(lambda: tmp_path_factory.mktemp("nets"))
    monkeypatch.setattr("pangaia_sim.lab.store.trainings.shared_folder", folder)
