"""Games that start from a typed or saved position."""

import json
import pickle
from pathlib import Path

import pytest

import pangaia_sim as ps
from tests.play.games import SETUPS, record_of
from tests.play.test_prompt import play  # noqa: F401  A fixture.


def second_half(label):
    record = record_of(label)
    half = len(record.moves) // 2
    return ps.GameRecord(record.game, 5, record.moves[half:], start=record.until(half).state)


@pytest.mark.parametrize("label", SETUPS)
def test_a_record_from_a_position_is_saved_and_replayed(label, tmp_path):
    record = second_half(label)
    record.save(tmp_path / "game.json")
    loaded = ps.GameRecord.load(tmp_path / "game.json")
    assert loaded == record == pickle.loads(pickle.dumps(record))
    assert loaded.until(0).state == loaded.start == record.start
    assert loaded.steps()[-1].after.text() == record_of(label).state.text()
    assert "the position is set up" in loaded.text() and "deal 5" not in loaded.text()


def test_only_a_record_from_a_position_needs_the_new_format():
    assert record_of("gods").to_dict()["format"] == 1 and record_of("gods").start is None
    assert second_half("gods").to_dict()["format"] == 2
    assert second_half("gods").until(0) != ps.GameRecord(record_of("gods").game, 5)


def test_a_damaged_start_is_refused():
    data = second_half("gods").to_dict()
    with pytest.raises(ps.InputError, match=r"the record: .*seat 5 is to move"):
        ps.GameRecord.from_dict(data | {"start": data["start"] | {"player": 5}})
    with pytest.raises(ps.InputError, match="another game or setup"):
        ps.GameRecord(ps.make("gods"), 1, start=second_half("gods").start)


def written(**changes):
    state = ps.GameRecord(ps.make("gods"), 1, ["claim b1", "pick up", "end turn"]).state
    data = {key: value for key, value in (state.to_dict() | changes).items() if value is not None}
    Path("position.json").write_text(json.dumps(data))
    return state


def test_the_player_takes_the_seat_to_move_and_can_resume(play):  # noqa: F811
    state = written()
    play(["--position", "position.json", "-a", "random"], ["claim h9", "quit"])
    record = ps.GameRecord.load("gods-1.json")
    assert (record.start, record.agents) == (state, ("random", "human"))
    play(["--resume", "gods-1.json", "-a", "heuristic", "-a", "human"], ["undo", "claim i8", "q"])
    record = ps.GameRecord.load("gods-1.json")
    assert (record.start, record.moves) == (state, ("claim i8",))


def test_the_seed_deals_what_a_typed_position_leaves_open(play):  # noqa: F811
    written(chance=None, game=None)
    for seed in "112":
        play(["gods", "--position", "position.json", "--seed", seed, "-a", "random"])
    first, second, third = (ps.GameRecord.load(f"gods-{n}.json").start for n in "123")
    assert first == second != third


@pytest.mark.parametrize(
    ("changes", "more", "cause"),
    [
        ({}, ["forests"], "is a game of gods, not of forests"),
        ({}, ["--set", "turns=3"], "drop --setup and --set"),
        ({}, ["--resume", "position.json"], "drop --seed"),
        ({"game": None}, [], "position.json: it names no game"),
        ({"player": 4}, [], "position.json: impossible position"),
        ({"deal": 1}, [], "give it after --resume"),
    ],
)
def test_a_position_that_cannot_be_played_is_refused(play, changes, more, cause):  # noqa: F811
    written(**changes)
    assert cause in play(["--position", "position.json", *more], code=2)
    assert [path.name for path in Path().iterdir()] == ["position.json"]
