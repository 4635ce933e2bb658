import shutil
from pathlib import Path

import pytest

from pangaia_sim.core.game_files import FILES

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    """A folder with the example games, and a process that has loaded none of them."""
    for path in EXAMPLES.glob("*.py"):
        shutil.copy(path, tmp_path)
    monkeypatch.chdir(tmp_path)
    FILES.clear()
    yield
    FILES.clear()


@pytest.fixture
def edited(tmp_path):
    def edit(name, *changes, to=None):
        text = (tmp_path / name).read_text()
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        (tmp_path / (to or name)).write_text(text)
        return to or name

    return edit
