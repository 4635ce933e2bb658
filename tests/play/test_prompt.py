import io
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.cli.prompt import CLEAR
from pangaia_sim.lab.replay import GameRecord
from pangaia_sim.lab.review import judge, race
from pangaia_sim.lab.review.race import Heat

GODS = ("gods", "--seed", "1", "-a", "random")


class Screen(io.StringIO):
    def isatty(self):
        return True


class Keyboard:
    """Types each line of a list, or what a function answers to the screen. It may raise."""

    def __init__(self, lines, screen):
        self.screen, self.lines = screen, lines if callable(lines) else iter(lines)

    def isatty(self):
        return False

    def readline(self):
        screen = self.screen.getvalue()[-500:]
        line = self.lines(screen) if callable(self.lines) else next(self.lines, None)
        if isinstance(line, BaseException):
            raise line
        return "" if line is None else f"{line}\n"


@pytest.fixture
def play(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(arguments, lines=(), code=0):
        screen = Screen()
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdin", Keyboard(lines, screen))
            patch.setattr(sys, "stdout", screen)
            patch.setattr(sys, "stderr", screen)
            assert main(["play", *arguments]) == code, screen.getvalue()[-2000:]
        return screen.getvalue()

    return run


def moves(path="gods-1.json"):
    return GameRecord.load(path).moves


def follow_hints(screen):
    hint = re.search(r"would play (\d+): [^\n]*\n\w+ seat> $", screen)
    return hint[1] if hint else "" if "press Enter" in screen.splitlines()[-1] else "hint"


@pytest.mark.parametrize(
    "arguments",
    [
        "forests -a random --set blessings=true",
        "forests --set players=1",
        "gods -a human -a heuristic -a human",
        "sprout -a human",
    ],
)
def test_a_whole_game_is_played_through_the_prompt(play, arguments, monkeypatch):
    for heats in ("HEATS", "CROWDED"):
        monkeypatch.setattr(race, heats, [Heat(lines=2, worlds=1, rounds=0)])
    monkeypatch.setattr(judge, "BLOCK", 2)
    monkeypatch.setattr(judge, "MAX_WORLDS", 2)
    screen = play([*arguments.split(), "--seed", "2", "--hint", "random"], follow_hints)
    path = f"{arguments.split()[0]}-1.json"
    record = GameRecord.load(path)
    assert record.state.over
    assert screen.count(" would play ") > 10
    assert str(record.state) in screen
    assert screen.endswith(f"pangaia replay {path}\n")


def test_by_default_you_have_seat_0_and_mcts_plays_and_hints(play):
    screen = play(["gods", "--seed", "1"], ["hint", "claim b1", "end turn"])
    record = GameRecord.load("gods-1.json")
    assert record.agents == ("human", "mcts")
    assert re.search(r"mcts would play \d+: \w", screen)
    assert record.state.round == 2
    assert "second seat: claim" in screen


@pytest.mark.parametrize(
    ("arguments", "seats"),
    [
        ("-a random --set players=3", "human random random"),
        ("-a random -a heuristic", "human random heuristic"),
        ("-a random -a Human", "random human"),
        ("-a human --set players=3", "human human human"),
    ],
)
def test_agents_take_their_seats(play, arguments, seats):
    play(["gods", *arguments.split()])
    assert GameRecord.load("gods-1.json").agents == tuple(seats.split())


def test_the_position_and_every_legal_move_are_shown(play):
    screen, state = play(GODS), ps.make("gods").new(1)
    assert state.text(0) in screen
    for number, action in enumerate(state.legal_actions(), 1):
        name = state.game.action_names[action]
        assert re.search(rf"\n +{number}  {name} +{state.describe(action)}\n", screen)


@pytest.mark.parametrize("typed", ["2", " 2. ", "claim a2", "CLAIM\tA2\r", "claim a", "'claim a2'"])
def test_a_move_is_understood_as_people_type_it(play, typed):
    play(GODS, [typed])
    assert moves() == ("claim a2",)


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("clam b1", "did you mean 'claim b1'?"),
        ("udno", "did you mean 'undo'?"),
        ("0", "there is no move 0; type 1 to 8"),
        ("99", "there is no move 99"),
        ("-1", "unknown move"),
        ("²", "unknown move"),
        ("claim e5", "'claim e5' is not possible now: the top .e5. does not share a side"),
        ("a2", "could be 'claim a2', 'wall a2'"),
        ("", "Type a move's number or name"),
        ("undo", "no move to take back"),
        ("save x.doc", "did you mean|choose from"),
        ("9" * 5000, "more than 1000 characters"),
        ("\033[2J", r"unknown move or command '\\x1b\[2J'"),
    ],
    ids=lambda text: text[:12],
)
def test_a_typing_mistake_is_explained_and_asked_again(play, typed, answer):
    screen = play(GODS, [typed, "claim b1"])
    assert re.search(answer, screen)
    assert "\033" not in screen
    assert moves() == ("claim b1",)


def test_a_hint_gives_the_chances_and_several_turns(play):
    screen, found = play(GODS, ["hint"]), ps.analyse(ps.make("gods").new(1))
    assert len(found.turns) == 3
    assert f"{found}\nmcts would play " in screen


def test_a_hint_needs_no_network(play, monkeypatch):
    def missing(*_):
        raise ps.InputError("no network is shipped")

    monkeypatch.setattr("pangaia_agents.net.shipped", missing)
    assert re.search("no network is shipped.*mcts", play(GODS, ["hint"]), re.DOTALL)


def test_the_board_is_shown_once_a_turn_and_when_it_is_asked_for(play):
    def boards(*lines):
        return play(GODS, lines).count("a seat's pawn")

    assert boards("claim b1", "pick up") == 1
    assert boards("claim b1", "pick up", "end turn") == 2
    assert boards("claim b1", "show", "pick up") == 2
    assert boards("claim b1", "pick up", "undo") == 2


def test_undo_takes_back_your_move_and_the_agents_replies(play):
    play(GODS, ["claim b1", "end turn"])
    screen = play(GODS, ["claim b1", "end turn", "undo"])
    play(GODS, ["claim a2", "undo", "claim b1", "end turn", "undo", "end turn"])
    assert "Taken back: first seat: end the turn" in screen
    assert moves("gods-2.json") == ("claim b1",)
    assert len(moves()) > 2
    assert moves("gods-3.json") == moves()


def test_a_resumed_game_goes_on_as_if_it_had_not_stopped(play):
    play(GODS, ["1"] * 12)
    screen = play([*GODS, "--save", "my game.json"], ["1"] * 5 + ["quit", "1"])
    assert screen.endswith("pangaia play --resume 'my game.json'\n")
    play(["--resume", "my game.json"], ["1"] * 7)
    assert GameRecord.load("my game.json") == GameRecord.load("gods-1.json")


@pytest.mark.parametrize("last", ["quit", "save", "end turn"])
def test_an_idle_terminal_undoes_no_move_of_another(play, last):
    play(GODS, ["claim b1"])
    further = GameRecord(ps.make("gods"), 1, ["claim b1", "pick up"], ["human", "random"])
    lines = iter([last])

    def type_after_the_other_has_played(screen):
        if line := next(lines, None):
            further.save("gods-1.json")
        return line

    screen = play(["--resume", "gods-1.json"], type_after_the_other_has_played)
    assert GameRecord.load("gods-1.json") == further
    assert moves("gods-2.json")[0] == "claim b1"
    assert screen.endswith("--resume gods-2.json\n")


def test_save_writes_a_copy_or_a_view_and_replaces_no_other_file(play):
    Path("notes.json").write_text("mine")
    lines = ["claim b1", "save copy", "save view.svg", "save view.svg", "save notes.json", "1"]
    screen = play(GODS, lines)
    assert moves("copy.json") == ("claim b1",)
    assert screen.count("Saved in view.svg") == 2
    assert "as the first seat sees it" in Path("view.svg").read_text(encoding="utf-8")
    assert "notes.json exists already" in screen
    assert Path("notes.json").read_text() == "mine"


@pytest.mark.parametrize(("ending", "code"), [(None, 0), (KeyboardInterrupt(), 130)])
def test_leaving_loses_no_move(play, ending, code):
    screen = play(GODS, ["claim b1", "pick up", ending], code)
    assert moves() == ("claim b1", "pick up")
    assert screen.endswith("pangaia play --resume gods-1.json\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_real_ctrl_c_leaves_cleanly(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-m", "pangaia_sim", "play", *GODS], cwd=tmp_path, text=True,
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:  # fmt: skip
        process.stdin.write("claim b1\n")
        process.stdin.flush()
        assert any(line.startswith("first seat: claim b1") for line in process.stdout)
        process.send_signal(signal.SIGINT)
        assert "--resume gods-1.json" in process.stdout.read()
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert moves(tmp_path / "gods-1.json") == ("claim b1",)


def test_a_game_that_cannot_be_saved_is_printed(play, monkeypatch):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(GameRecord, "save", refuse)
    screen = play(GODS, ["claim b1"])
    assert screen.count("No space left on device") == 1
    assert GameRecord(ps.make("gods"), 1, ["claim b1"], ["human", "random"]).to_json() in screen


def test_an_agent_that_fails_loses_no_game(play, monkeypatch):
    Path("clumsy_agent.py").write_text("def act(state, rng):\n    return 'claim e5'\n")
    monkeypatch.syspath_prepend(Path.cwd())
    screen = play(["gods", "--seed", "1", "-a", "clumsy_agent.act"], ["1", "end turn"], code=2)
    assert "error: agent 'clumsy_agent.act' failed" in screen
    assert moves() == ("claim b1", "end turn")


def test_an_agents_card_is_not_shown(play):
    screen = play(["gods", "--seed", "1", "-a", "heuristic"], ["claim b1", "end turn", "log"])
    (card,) = GameRecord.load("gods-1.json").state.to_dict()["seats"][1]["hand"]
    assert "second seat: pick up a Power card" in screen
    assert card not in screen


def test_people_at_one_keyboard_never_share_a_screen_with_anothers_secret(play):
    game = ps.make("forests")
    secrets = [re.search("secret Ritual: (?!hidden)(.*)", game.new(4).text(s))[1] for s in (0, 1)]
    lines = ["", "1", "1", "", "", "log", "undo", "", ""]
    screens = play(["forests", "--seed", "4", "-a", "human"], lines).split(CLEAR)
    shown = [[seat for seat in (0, 1) if secrets[seat] in screen] for screen in screens]
    assert shown == [[0], [1], [0], []]
    assert screens[1].startswith("Second seat")


def test_a_saved_game_cannot_have_code_run(play):
    agents = ["human", "subprocess.Popen:args=false"]
    GameRecord(ps.make("gods"), 1, [], agents).save("theirs.json")
    assert "is not built in" in play(["--resume", "theirs.json"], code=2)
    play(["--resume", "theirs.json", "-a", "random"])
    assert GameRecord.load("theirs.json").agents == ("human", "random")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "name a game"),
        ("old.json", "after --resume"),
        ("gods -a mtcs", "did you mean 'mcts'"),
        ("gods -a human -a random --set players=3", "2 seats are filled"),
        ("forests -a random --set players=1", "but the game has 1"),
        ("gods --save old.json", "exists already"),
        ("gods --save new.txt", "must end in .json"),
        ("--resume old.json --seed 1", "keeps its deal"),
        ("sprout --resume old.json", "a game of gods"),
        ("--resume none.json", "cannot read"),
    ],
)
def test_a_bad_start_gets_one_line_and_writes_nothing(play, arguments, cause):
    GameRecord(ps.make("gods"), 1).save("old.json")
    screen = play(arguments.split(), code=2)
    assert cause in screen
    assert screen.count("\n") == 1
    assert [path.name for path in Path().iterdir()] == ["old.json"]
