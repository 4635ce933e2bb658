"""Compiled code is reused when nothing changed, and never when something did."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType

import pytest

from pangaia_sim.core.compiled import cache

HELPER = """
from pangaia_sim.core.compiled.jit import kernel
from limits import FACTOR

@kernel
def scaled(x):
    return x * FACTOR + {offset}
"""
CALLER = """
import numpy as np
import helper
from pangaia_sim.core.compiled import jit
from pangaia_sim.core.compiled.memory import array_at

@jit.entry
def answer(x: int, numbers: int) -> int:
    return helper.scaled(x) + array_at(np.int64, numbers, 1)[x - 10]

import sys
if sys.argv[2:]:  # A folder whose access list forbids writing, though its mode allows it.
    def forbid(event, details):
        if event == "open" and str(details[0]).startswith(sys.argv[2]) and details[2] & 3:
            raise PermissionError(13, "Access is denied")
    sys.addaudithook(forbid)
print(answer(int(sys.argv[1]), np.zeros(8, np.int64)), len(jit.compiled))
"""


class Project:
    def __init__(self, folder):
        self.folder = folder
        (folder / "caller.py").write_text(CALLER)
        self.edit(factor=2, offset=0)

    def edit(self, factor, offset):
        (self.folder / "limits.py").write_text(f"FACTOR = {factor}")
        (self.folder / "helper.py").write_text(HELPER.format(offset=offset))

    def start(self, x=10, denied=(), **variables):
        env = os.environ | {"PANGAIA_CACHE_DIR": str(self.folder / "cache")}
        env |= {"NUMBA_BOUNDSCHECK": "0"} | variables
        command = [sys.executable, "-B", "caller.py", str(x), *denied]
        return subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True)

    def run(self, **variables):
        """Return the answer, and how many entries were compiled."""
        ended = self.start(**variables)
        assert ended.returncode == 0, ended.stderr
        answer, compiled = map(int, ended.stdout.split())
        assert "compiling" in ended.stderr or compiled == 0
        return answer, compiled


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_a_second_start_compiles_nothing_and_an_edited_helper_recompiles_its_caller(project):
    assert project.run() == (20, 1)
    assert project.run() == (20, 0)
    project.edit(factor=2, offset=1)
    assert project.run() == (21, 1)
    project.edit(factor=3, offset=1)  # A constant that the helper imports from a third file.
    assert project.run() == (31, 1)


def test_bounds_checks_get_their_own_code_which_reports_a_bad_index(project):
    assert project.run() == (20, 1)
    assert project.run(NUMBA_BOUNDSCHECK="1") == (20, 1)
    assert "IndexError" not in project.start(x=13).stderr
    assert "IndexError" in project.start(x=13, NUMBA_BOUNDSCHECK="1").stderr
    assert "IndexError" in project.start(x=9, NUMBA_BOUNDSCHECK="1").stderr  # -1 is no index.


def test_starts_at_once_on_a_cold_cache_agree_and_damage_to_it_is_mended(project):
    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(lambda _: project.run(), range(3))) == [(20, 0), (20, 0), (20, 1)]
    (stored,) = (project.folder / "cache").iterdir()
    stored.write_bytes(stored.read_bytes()[:-100])
    assert project.run() == (20, 1)
    assert project.run() == (20, 0)


def test_without_a_writable_cache_folder_a_private_temporary_one_serves(project):
    blocked = {"PANGAIA_CACHE_DIR": str(project.folder / "caller.py" / "cache")}
    assert project.run(TMPDIR=str(project.folder), **blocked) == (20, 1)
    assert project.run(TMPDIR=str(project.folder), **blocked) == (20, 0)


@pytest.mark.skipif(not hasattr(os, "getuid"), reason="needs POSIX permissions")
def test_a_temporary_folder_that_others_can_write_is_not_trusted(project):
    shared = project.folder / f"pangaia-sim-{os.getuid()}"
    shared.mkdir()
    shared.chmod(0o777)
    blocked = {"PANGAIA_CACHE_DIR": str(project.folder / "caller.py" / "cache")}
    assert project.run(TMPDIR=str(project.folder), **blocked) == (20, 1)
    assert not list(shared.iterdir())


def test_a_folder_that_only_seems_writable_is_passed_over(project):
    denied = [str(project.folder / "cache")]
    assert project.run(denied=denied, TMPDIR=str(project.folder)) == (20, 1)
    assert project.run(denied=denied, TMPDIR=str(project.folder)) == (20, 0)


def test_kernels_compile_where_numbas_jit_is_switched_off(tmp_path):
    script = "import pangaia_sim as ps; print(ps.make('forests', map=1).table.laid)"
    env = os.environ | {"PANGAIA_CACHE_DIR": str(tmp_path), "NUMBA_DISABLE_JIT": "1"}
    ended = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert (ended.stdout, "compiling" in ended.stderr) == ("1\n", True), ended.stderr


def test_numbas_switch_for_profiling_changes_no_answer(project):
    assert project.run(NUMBA_ENABLE_PROFILING="1") == (20, 1)


def test_a_full_cache_drops_the_code_that_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    monkeypatch.setattr(cache, "MAX_BYTES", 3500)
    (tmp_path / "users.code").write_bytes(bytes(10_000))
    first, second, third, fourth = (f"entry_{n:024x}" for n in range(4))
    for age, symbol in enumerate((first, second, third)):
        cache.save(symbol, (bytes(1000), []))
        os.utime(tmp_path / f"{symbol}.code", (age, age))
    assert cache.load(first)
    cache.save(fourth, (bytes(1000), []))
    assert {path.stem for path in tmp_path.iterdir()} == {first, third, fourth, "users"}


def test_a_fingerprint_follows_a_records_layout():
    from pangaia_sim.core.records import Record, field

    narrow, wide, again = (type("R", (Record,), {"x": field(k)}) for k in ("i1", "i2", "i1"))
    assert cache.fingerprint(narrow) == cache.fingerprint(again) != cache.fingerprint(wide)


PRELUDE = """
from collections import namedtuple
from enum import IntEnum, IntFlag
from types import ModuleType
from numba import njit
def adding(n): return lambda x: x + n
ONE, TWO, limits, first, second = 1, 2, ModuleType("limits"), adding(1), adding(2)
"""
# What is defined, with two ways to fill its blank, and what a kernel then reads.
EDITS = {
    "an alias": ("Kind = IntEnum('Kind', dict(A=1, B=2, BEST={}))", 1, 2, "Kind.BEST"),
    "a flag": ("Kind = IntFlag('Kind', dict(A={}))", 1, 2, "Kind.A"),
    "a tuple's fields": ("P = namedtuple('P', '{}')(1, 2)", "a b", "b a", "P.a"),
    "a tuple class's fields": ("P = namedtuple('P', '{}')", "a b", "b a", "P(1, 2).a"),
    "a constant that equals another": ("limits.TOP = {}", 1, 2, "ONE + TWO + limits.TOP"),
    "one of two closures": ("third = {}", "first", "second", "first(1) + second(1) + third(1)"),
    "the arguments' names": ("f = njit(lambda {})", "a, b: a", "b, a: b", "f(a=1, b=2)"),
    "numba's options": ("f = njit(fastmath={})(first)", True, False, "f(1.0)"),
    "a helper's method": ("class Helper:\n def size(): return {}", 1, 2, "Helper.size()"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_fingerprint_follows_all_that_a_kernel_can_read(edit):
    source, before, after, read = EDITS[edit]

    def key(filling):
        module = ModuleType("mine")
        exec(f"{PRELUDE}\n{source.format(filling)}\ndef reader(): return {read}", vars(module))
        return cache.fingerprint(module.reader)

    assert key(before) == key(before) != key(after)


KEYS = """
import gc
from pangaia_agents.search import batched
from pangaia_agents.net.learning import learner
from pangaia_sim.core.compiled.jit import Entry
print(*sorted(it._name for it in gc.get_objects() if type(it) is Entry))
"""


def test_an_entry_has_the_same_key_in_every_process():
    command = [sys.executable, "-c", KEYS]
    first, second = (subprocess.check_output(command, text=True).split() for _ in range(2))
    assert first == second and any(name.startswith("begin_") for name in first)
