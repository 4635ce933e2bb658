"""Reading a move, foretelling what it sets off, a setup's rules, and a game's result."""

import pytest

import pangaia_sim as ps
from pangaia_sim.games.forests.names import TITLES
from pangaia_sim.lab.replay.narration import following
from pangaia_sim.lab.review.outcome import result_of, result_text
from pangaia_sim.lab.review.preview import GAME_ENDS, OPEN, TURN_ENDS, same_turn, sequel
from tests.play.games import SETUPS, forced_payment, played, record_of


def decisions(label, apart):
    return [step for step in record_of(label).steps() if step.decided][::apart]


@pytest.mark.parametrize("label", SETUPS)
def test_a_moves_own_words_play_it(label):
    for step in decisions(label, 9):
        state, name = step.before.copy(), step.before.game.action_names[step.action]
        words = state.describe(step.action)
        assert state.parse(words) == state.parse(f"I play **{name.upper()}**.") == step.action
        state.step(words)
        assert state == step.after


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("claim", "could be 'claim b1', 'claim a2'"),
        ("claim b1, or else claim a2", "could be"),
        ("I claim e5", "'claim e5' is not possible now"),
        ("clam e5", "did you mean 'claim (b1|a2)'|choose from"),
        ("", "unknown action"),
        ("b1 " * 40_000, "characters at most"),
        (None, "is text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_text_that_is_no_one_legal_move_is_refused(text, cause):
    with pytest.raises(ps.InputError, match=cause):
        ps.make("gods").new(1).parse(text)


def test_only_a_legal_move_is_suggested():
    with pytest.raises(ps.InputError) as refusal:
        ps.make("gods").new(1).apply("clam e5")
    assert "claim e5" not in str(refusal.value)


def test_forced_payments_moves_and_the_turns_end_are_foretold():
    state = forced_payment().state
    assert sequel(state, state.parse("slot 2"))[0] == "pay 1 Sun, 1 Life"
    state.apply("slot 2")
    assert sequel(state, state.parse("plant a2")) == ["take the Seed from e3", TURN_ENDS]


@pytest.mark.parametrize("label", SETUPS)
def test_whatever_a_move_sets_off_in_its_turn_is_foretold_or_left_to_chance(label):
    for step in decisions(label, 5):
        told, state = sequel(step.before, step.action), step.before
        assert told == sequel(state.resample(state.player, seed=1), step.action)
        for one in following(state, step.action):
            words = one.before.describe(one.action)
            assert one.before is state or words in told or OPEN in told
            if not same_turn(state, one.after):
                assert "end the turn" in words or {TURN_ENDS, GAME_ENDS, OPEN} & set(told)
                break


@pytest.mark.parametrize(
    ("name", "key", "value", "words"),
    [
        ("forests", "slots.6.cost", 7, "Slot 6 costs 7"),
        ("forests", "ritual_scores.peak.each", 3, "3 Life a level"),
        ("forests", "end.life", 17, "17 Life"),
        ("forests", "achievements", ["most_lakes"], "Most Lakes"),
        ("forests", "blessings", True, "Grow a Seed (3)"),
        ("forests", "players", 1, "Corrupted Spirit"),
        ("forests", "extra_points", [0, 4, 0, 0], "second seat gets 4"),
        ("gods", "points.resources", 9, "9 for each resource"),
        ("gods", "powers", [{"name": "Flood", "plague": 6}], "Flood (4)"),
        ("sprout", "difficulty", "harsh", "2 times its value"),
    ],
)
def test_the_rules_are_those_of_the_setup(name, key, value, words):
    usual = ps.make(name).rules_text()
    assert "assumed" in usual and words not in usual
    assert words in ps.make(name, **{key: value}).rules_text()


@pytest.mark.parametrize("label", ["forests", "forests-4", "solo", "gods"])
def test_the_parts_of_a_score_add_up_with_nothing_left_over(label):
    state = record_of(label).state
    *parts, total = result_of(state).parts.values()
    assert [sum(points) for points in zip(*parts, strict=True)] == total == list(state.scores())
    assert len(parts) > 1 or label == "solo"
    assert "Other" not in result_text(state)


def test_the_end_names_the_awards_the_title_and_the_cause_of_a_loss():
    assert result_text(record_of("forests").state).count(" goes to ") == 2
    assert "You lost, as " in result_text(record_of("solo").state)
    state, agent = ps.make("forests", players=1).new(1), ps.agent("net:release=1")
    while not state.over:
        state.apply(agent.act(state, 1))
    title = TITLES[list(state.to_dict()["solo"]["energy"].values()).count(0)]
    assert state.wins()[0] and title in result_text(state)
    party = [{"stats": [1, 1, 1, 1]}]
    lost = played(ps.make("sprout", players=1, party=party)).state
    assert "first seat perished: it had no " in result_text(lost)
