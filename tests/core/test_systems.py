"""Paths as people type them, and disks and systems that behave otherwise than a plain Linux."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.core.locks import locked
from pangaia_sim.games import GAMES


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setitem(GAMES, "pig", "tests.toy")
    ps.simulate("pig", games=1)  # Compiled code is kept under the real home.
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


def test_a_tilde_is_the_home_in_python(home):
    (home / "study.toml").write_text('game = "pig"\ngames = 2\nagents = "random"')
    results = ps.study("~/study.toml", out="~/study", workers=1)
    ps.save_results(results, "~/a.csv")
    ps.GameRecord(ps.make("pig"), 1).save("~/a.json")
    ps.export_games("pig", games=1).save("~/a.npz")
    assert ps.load_results("~/a.csv").equals(ps.load_results("~/study"))
    assert ps.report("~/a.csv").verdict
    assert ps.GameRecord.load("~/a.json").deal == 1
    assert list(Path().iterdir()) == [Path("home")]


def test_a_tilde_is_the_home_in_a_command(home):
    assert main(["simulate", "pig", "--games=2", "--out=~/a.csv"]) == 0
    assert main(["replay", "~/a.csv", "0", "--out=~/a.json", "--out=~draft.txt"]) == 0
    assert {path.name for path in home.glob("a.*")} == {"a.csv", "a.json"}
    assert {path.name for path in Path().iterdir()} == {"home", "~draft.txt"}


@pytest.mark.skipif(os.name != "posix", reason="takes flock away")
@pytest.mark.filterwarnings("ignore:flock")
def test_a_killed_run_leaves_no_lock_on_a_disk_without_flock(monkeypatch):
    code = (
        "import errno, fcntl, os, pathlib\n"
        "def flock(*_): raise OSError(errno.ENOSYS, 'Function not implemented')\n"
        "fcntl.flock = flock\n"
        "from pangaia_sim.core.locks import locked\n"
        "with locked(pathlib.Path('out')): os._exit(0)"
    )
    subprocess.run([sys.executable, "-W", "ignore", "-c", code], check=True)
    assert any(path.stat().st_size for path in Path("out").iterdir())

    def flock(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr("fcntl.flock", flock)
    with locked(Path("out")), pytest.raises(ps.InputError, match="another run"):
        locked(Path("out")).__enter__()


def test_a_closed_folder_is_refused_at_once_on_windows(monkeypatch):
    """There `os.access` knows nothing of access lists, and `tempfile` takes its word."""
    results, tries = ps.simulate("pig", games=1), iter(range(20))

    def mkdir(path, *_, **__):
        assert next(tries, None) is not None, "it tries for ever"
        raise PermissionError(errno.EACCES, "Access is denied", path)

    class Windows:
        name = "nt"

        def __getattr__(self, name):
            return getattr(os, name)

    monkeypatch.setattr("tempfile._os", Windows())
    monkeypatch.setattr(os, "mkdir", mkdir)
    with pytest.raises(ps.InputError, match=r"cannot write a\.csv: Access is denied"):
        ps.save_results(results, "a.csv")


def test_a_scanner_that_holds_a_file_for_a_moment_stops_nothing(monkeypatch):
    results, holds, replace = ps.simulate("pig", games=1), iter([True, True]), os.replace

    def scanned(draft, path):
        if next(holds, False):
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        replace(draft, path)

    monkeypatch.setattr(os, "replace", scanned)
    ps.save_results(results, "a.parquet")
    assert ps.load_results("a.parquet").equals(results)
