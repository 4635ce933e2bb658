"""Text is read as people save it, and a file is written whole wherever the system allows one."""

import errno
import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pangaia_sim import InputError
from pangaia_sim.core.files import read_text, read_toml, write_atomically

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX paths")
ANY_TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"))


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("text") / "file.txt"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@given(text=ANY_TEXT)
def test_any_text_with_a_byte_order_mark_reads_back(scratch, encoding, text):
    scratch.write_bytes(f"\ufeff{text}".encode(encoding))
    assert read_text(scratch) == text


@given(text=ANY_TEXT)
def test_sound_utf8_is_never_taken_for_windows_text(scratch, text):
    scratch.write_bytes(text.encode())
    assert read_text(scratch) == text


@pytest.mark.parametrize("text", ["é", "€€€ ±§", "x" * 9000 + "déjà", "# coding: utf-8\nß"])
def test_windows_text_reads_back(scratch, text):
    scratch.write_bytes(text.encode("cp1252"))
    assert read_text(scratch) == text


@pytest.mark.parametrize("data", [b"a\0b", b"\x81\x8d"])
def test_what_is_no_text_is_refused(scratch, data):
    scratch.write_bytes(data)
    with pytest.raises(InputError, match="not a text file"):
        read_text(scratch)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a" + ".a" * 40_000 + " = 1", "key nested more than 100 levels"),
        ("a = [" + "1," * 300_000 + "]", "more than the limit of 100,000 items"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("a = " + "1" * 5000, "not valid TOML"),
        ("a.b = 1\na.b = 2", "not valid TOML"),
    ],
    ids=["dots", "list", "brackets", "digits", "twice"],
)
def test_outsize_or_broken_toml_is_refused(scratch, text, message):
    scratch.write_text(text)
    with pytest.raises(InputError, match=message):
        read_toml(scratch)


def test_curly_quotes_inside_a_sound_file_are_kept(scratch):
    scratch.write_text('name = "\u201cx\u201d"', encoding="utf-8")
    assert read_toml(scratch) == {"name": "\u201cx\u201d"}


def write(path, text="new"):
    with write_atomically(path) as draft:
        draft.write_text(text)


def test_a_failed_write_keeps_the_old_file_and_names_it(tmp_path):
    (path := tmp_path / "kept.csv").write_text("old")
    with pytest.raises(OSError, match=r"No space.*kept\.csv"), write_atomically(path) as draft:
        draft.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@posix
@pytest.mark.parametrize("exists", [True, False])
def test_a_link_is_written_through_and_stays_a_link(tmp_path, exists):
    target, link = tmp_path / "target", tmp_path / "link.csv"
    link.symlink_to("target")
    if exists:
        target.write_text("old")
    with write_atomically(link) as draft:
        assert draft.suffix == ".csv"
        draft.write_text("new")
    assert link.is_symlink()
    assert target.read_text() == "new"


@posix
def test_a_link_to_itself_is_named_and_kept(tmp_path):
    (link := tmp_path / "link.csv").symlink_to("link.csv")
    with pytest.raises(OSError, match=r"link\.csv"):
        write(link)
    assert link.is_symlink()


@posix
@pytest.mark.parametrize("name", ["x" * 251 + ".csv", "a." + "x" * 253, "run-17:30/a b\n.csv"])
def test_any_name_that_the_system_takes_is_written(tmp_path, name):
    write(tmp_path / name)
    assert (tmp_path / name).read_text() == "new"


@posix
def test_a_private_file_stays_private(tmp_path):
    (path := tmp_path / "mine.csv").touch(0o600)
    write(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@posix
def test_a_named_pipe_is_refused_and_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    with pytest.raises(OSError, match="it is a pipe"):
        write(pipe)
    assert pipe.is_fifo()


def test_writers_at_once_leave_one_whole_file(tmp_path):
    texts = [letter * 100_000 for letter in "abcd"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, [tmp_path / "new" / "file"] * 4, texts))
    (path,) = (tmp_path / "new").iterdir()
    assert path.read_text() in texts
