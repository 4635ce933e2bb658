import dataclasses

import pytest

import pangaia_sim as ps
from pangaia_sim.core.game import Game
from pangaia_sim.lab.replay import GameRecord, narration
from tests.play.games import SETUPS, WITH_SECRETS, record_of
from tests.words import names


def steps_of(record):
    return narration.whole_game(record.game, record.deal, record.moves)


@pytest.mark.parametrize("label", SETUPS)
def test_the_steps_are_the_game_that_apply_plays(label):
    record, log = record_of(label), []
    state = record.game.new(record.deal, log)
    for move in record.moves:
        state.apply(move, log)
    steps = steps_of(record)
    assert steps[-1].after == state
    assert [record.game.action_names[s.action] for s in steps if s.decided] == list(record.moves)
    assert [e for step in steps for e in step.events] == [e for e in log if e.kind != "forced"]
    assert [s.action for s in steps[1:] if not s.decided] == [
        event.a for event in log if event.kind == "forced"
    ]


@pytest.mark.parametrize("label", SETUPS)
def test_every_legal_action_has_words_of_its_own(label):
    for step in steps_of(record_of(label))[::3]:
        words = [step.after.describe(action) for action in step.after.legal_actions()]
        assert all(words)
        assert len(set(words)) == len(words), words


def test_a_game_is_told_with_its_move_numbers_and_what_chance_did():
    record = GameRecord(ps.make("gods"), 1, ["pick up"])
    card = record.state.to_dict()["seats"][0]["hand"][0]
    assert names(record.text(), "1  first seat", "pick up", card)
    assert card in record.text(0)
    assert card not in record.text(1)


def test_one_seat_is_not_told_the_deal():
    record = GameRecord(ps.make("gods"), 987654321)
    assert "987654321" in record.text()
    assert "987654321" not in record.text(0)


def leaks(record):
    """Yield the words for two steps that look the same to a watching seat, where they differ."""
    for step in steps_of(record)[1:]:
        watcher = (step.before.player + 1) % record.game.players
        seen, words = step.after.observe(watcher).tobytes(), step.lines(watcher)
        keeping = "keep" in record.game.action_names[step.action]
        twin = step.before.resample(watcher, seed=step.round)
        for action in twin.legal_actions():
            if action == step.action or keeping:
                other = next(narration.following(twin, action))
                if other.after.observe(watcher).tobytes() == seen:
                    if other.headline(watcher) != words[0]:
                        yield words[0], other.headline(watcher)
                    hidden = {"blessing_drawn", "ritual_drawn", "pickup"}
                    if hidden & {e.kind for e in step.events} and other.lines(watcher) != words:
                        yield words, other.lines(watcher)


@pytest.mark.parametrize("label", WITH_SECRETS)
def test_words_tell_a_watching_seat_no_more_than_it_observes(label):
    assert not list(leaks(record_of(label)))


def test_the_search_for_leaks_finds_a_kept_card_and_a_drawn_one():
    record = record_of("forests")
    rules, setup = record.game.rules, record.game.setup_dict
    faults = (
        {"announce": None},
        {"narrate": lambda state, event, seat: rules.narrate(state, event, None)},
    )
    for fault in faults:
        game = Game(dataclasses.replace(rules, **fault), setup)
        assert any(leaks(GameRecord(game, record.deal, record.moves)))


@pytest.mark.parametrize("most", [2, 7, 10_000])
def test_scenes_keep_every_step_in_order(most):
    steps = list(range(101))
    runs = narration.scenes(steps, most)
    assert len(runs) <= most
    assert [step for run in runs for step in run] == steps
