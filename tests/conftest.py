import signal

import pytest


@pytest.fixture(autouse=True, scope="session")
def hear_ctrl_c():
    """A shell's background job ignores SIGINT, and the tests that send it would never end."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
