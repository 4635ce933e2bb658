import pytest

from pangaia_sim.games import GAMES


@pytest.fixture(autouse=True)
def pig(monkeypatch):
    """The toy game plays in microseconds, and shows that the lab knows no game by name."""
    monkeypatch.setitem(GAMES, "pig", "tests.toy")
