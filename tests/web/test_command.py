"""`pangaia play --web` as a user starts and stops it."""

import contextlib
import queue
import re
import signal
import subprocess
import sys
import threading
import time
from subprocess import PIPE

import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.web.serving import Server, listen
from tests.web.serving import Client, new_game, served


@contextlib.contextmanager
def running(folder, *arguments):
    command = [sys.executable, "-m", "pangaia_sim", "play", "--web", "--no-browser", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=PIPE, stderr=PIPE, text=True) as process:
        try:
            yield process, Client(re.search(r"http\S+", process.stdout.readline())[0])
        finally:
            process.kill()


@pytest.mark.ci
def test_neither_a_kill_nor_ctrl_c_loses_a_move_and_the_terminal_goes_on(tmp_path):
    with running(tmp_path, "gods", "--seed", "1", "-a", "random") as (_, client):
        client.ask("move", action="claim b1")
    with running(tmp_path, "--resume", "gods-1.json") as (process, client):
        client.ask("move", action="pick up")
        process.send_signal(signal.SIGINT)
        assert "pangaia play --web --resume gods-1.json" in process.stdout.read()
        assert process.wait() == 0
    command = [sys.executable, "-m", "pangaia_sim", "play", "--resume", "gods-1.json"]
    subprocess.run(command, cwd=tmp_path, input=b"end turn\n", check=True, capture_output=True)
    moves = ps.GameRecord.load(tmp_path / "gods-1.json").moves
    assert moves[:3] == ("claim b1", "pick up", "end turn")


@pytest.mark.ci
def test_ctrl_c_while_the_rival_thinks_ends_the_process_quietly(tmp_path):
    with running(tmp_path, "gods", "--seed", "1", "-a", "uct:ms=600000") as (process, client):
        client.ask("move", action="claim b1")
        answers = queue.Queue()
        threading.Thread(target=lambda: answers.put(client.post("move", action="end turn"))).start()
        while "end turn" not in (saved := (tmp_path / "gods-1.json").read_text()):
            time.sleep(0.05)
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        printed, errors = process.communicate(timeout=60)
        assert (process.returncode, errors, answers.get()[0]) == (0, "", 503)
    assert "--resume" in printed and (tmp_path / "gods-1.json").read_text() == saved


@pytest.fixture
def folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_address_is_printed_and_opened_and_net_is_the_rival(folder, monkeypatch, capsys):
    opened = queue.Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr(Server, "serve_until_stopped", lambda server: None)
    assert main(["play", "gods", "--web"]) == 0
    assert opened.get(timeout=60) in capsys.readouterr().out
    assert ps.GameRecord.load("gods-1.json").agents == ("human", "net")


def test_a_finished_game_opens_in_the_browser_and_stays_as_it_is(folder, monkeypatch, capsys):
    with served(new_game(turns=1), folder / "game.json") as client:
        client.finish()
    (folder / "game.json").write_text(text := (folder / "game.json").read_text() + "\n")
    monkeypatch.setattr(Server, "serve_until_stopped", lambda server: None)
    assert main(["play", "--web", "--no-browser", "--resume", "game.json"]) == 0
    assert "To see its review" in capsys.readouterr().out
    assert (folder / "game.json").read_text() == text


def test_a_port_in_use_is_refused_before_a_file_is_made(folder, capsys):
    with listen(0) as taken:
        assert main(["play", "gods", "--web", "--port", str(taken.getsockname()[1])]) == 2
    assert "try another --port" in capsys.readouterr().err
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("--port 8000", "go with --web"), ("--no-browser", "--web"), ("--web --port 70000", "65535")],
)
def test_flags_that_do_not_fit_are_refused(folder, capsys, flags, cause):
    assert main(["play", "gods", *flags.split()]) == 2
    assert cause in capsys.readouterr().err


def test_without_the_extra_the_error_says_what_to_install(folder, monkeypatch, capsys):
    for name in ("pangaia_sim.cli.browsing", "pangaia_sim.web.serving"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert main(["play", "gods", "--web"]) == 2
    assert "uvicorn is missing: pip install '.[web]'" in capsys.readouterr().err
    assert not list(folder.iterdir())
