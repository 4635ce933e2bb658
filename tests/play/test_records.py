import json
import shlex

import pytest

import pangaia_sim as ps
from pangaia_sim.lab.replay import GameRecord
from pangaia_sim.lab.replay.record import MAX_BYTES, RecordError
from pangaia_sim.lab.replay.shells import replay_command
from tests.play.games import SETUPS, record_of


@pytest.mark.parametrize("label", SETUPS)
def test_a_saved_game_comes_back_the_same(label, tmp_path):
    record = record_of(label)
    record.save(tmp_path / "game.json")
    loaded = GameRecord.load(tmp_path / "game.json")
    assert loaded == record
    assert loaded.state == record.state
    assert loaded.state.over
    assert (tmp_path / "game.json").stat().st_size < 30_000


def test_a_record_of_format_1_stays_readable():
    text = """{"format": 1, "game": "gods", "rules": 1, "deal": 1, "agents": ["human", "mcts"],
               "scores": null, "setup": {"turns": 3}, "moves": ["claim b1", "pick up"]}"""
    record = GameRecord.from_dict(json.loads(text))
    state = ps.make("gods", turns=3).new(1)
    state.apply("claim b1")
    state.apply("pick up")
    assert record.state == state
    assert record.agents == ("human", "mcts")


def test_a_cut_record_is_the_game_so_far():
    record = record_of("gods")
    state = record.game.new(record.deal)
    for move in record.moves[:7]:
        state.apply(move)
    assert record.until(7).state == state
    with pytest.raises(ValueError, match=f"from 0 to {len(record.moves)}"):
        record.until(10_000)


def test_playing_on_from_a_records_state_leaves_the_record_alone():
    record = record_of("gods").until(0)
    record.state.apply(record.state.legal_actions()[0])
    assert record.state == record.game.new(record.deal)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 4, "novelty": 1}, "format 4; upgrade"),
        ({"rules": 99}, "version 99 of the gods rules.*upgrade"),
        ({"game": "gdos"}, "did you mean 'gods'"),
        ({"deal": -1}, "deal must be a whole number"),
        ({"deal": 1.0}, "deal must be a whole number"),
        ({"setup": {"turn": 3}}, "did you mean 'turns'"),
        ({"moves": ["claim b1", "clam b2"]}, "move 2: unknown action 'clam b2'"),
        ({"moves": ["claim e5"]}, "move 1: .*'claim e5'.* is illegal here"),
        ({"moves": "claim b1"}, "moves must be a valid list"),
        ({"moves": [1]}, "moves.1 must be a valid string"),
        ({"moves": []}, "damaged.*do not finish the game"),
        ({"scores": [1, 2, 3]}, r"damaged.*scores \[1, 2, 3\], but its moves lead to"),
        ({"agents": ["human"]}, "1 agents are named for 3 players"),
        ({"move": []}, "did you mean 'moves'"),
    ],
)
def test_a_damaged_record_is_refused_with_the_cause(change, cause):
    with pytest.raises(RecordError, match=cause):
        GameRecord.from_dict(record_of("gods").to_dict() | change)


def test_a_move_after_the_end_is_refused():
    record = record_of("gods")
    with pytest.raises(RecordError, match=f"move {len(record.moves) + 1}: .*game is over"):
        GameRecord(record.game, record.deal, [*record.moves, "pass"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b'{"game": "gods", "moves": ["cla', "not valid JSON"),
        (b'{"deal": 1, "deal": 2}', "'deal' is given twice"),
        (b"[1, 2]", "no game record"),
        (b'{"chance": [], "game": "gods"}', "but a position"),
        (b'{"deal": 1, "game": "gods", "moves": []}', "rules is missing"),
        (b"[" * 100_000, "not valid JSON"),
        (b"\x89PNG\0\0", "not a text file"),
        (b" " * (MAX_BYTES + 1), "larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_record_is_refused_with_the_cause(content, cause, tmp_path):
    (tmp_path / "game.json").write_bytes(content)
    with pytest.raises(ps.InputError, match=cause):
        GameRecord.load(tmp_path / "game.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_that_a_windows_editor_saved_is_the_same(encoding, tmp_path):
    record = record_of("sprout")
    text = record.to_json().replace("\n", "\r\n").replace('"moves"', '"Moves"')
    (tmp_path / "game.json").write_bytes(text.encode(encoding))
    assert GameRecord.load(tmp_path / "game.json") == record


def test_a_record_is_not_saved_as_if_it_kept_secrets(tmp_path):
    with pytest.raises(ps.InputError, match="every secret"):
        record_of("gods").save(tmp_path / "game.json", seat=0)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("path", "word"), [("a b;$(c).json",) * 2, ("-x.json", "./-x.json")])
def test_a_path_stays_one_word_in_the_replay_command(path, word):
    assert shlex.split(replay_command(path)) == ["pangaia", "replay", word]


@pytest.mark.parametrize(
    ("path", "word"),
    [
        ("games/one.json", "games/one.json"),
        ("Zoe's game & more.json", '"Zoe\'s game & more.json"'),
        ("%TEMP%.json", "PATH"),
        ("$(a).json", "PATH"),
    ],
)
def test_on_windows_no_shell_acts_on_a_path_in_a_command(path, word, monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    command = replay_command(path)
    monkeypatch.undo()
    assert command == f"pangaia replay {word}"
