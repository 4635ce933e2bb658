import shutil

import pytest

from tests.release.kept import STORED


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """Work in a copy of the release's files."""
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))
