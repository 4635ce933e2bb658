import math

import pytest

import pangaia_sim as ps
from pangaia_sim.core.features import MAX_AMOUNT, MAX_CANDIDATES, MAX_NOTES, SIZE_BITS, features_of
from tests.forests.scene import scene
from tests.invariants.setups import CASES, SETUPS
from tests.learning.common import described, notes, pig, positions

pytestmark = pytest.mark.rules


@pytest.mark.parametrize(("name", "label"), [*CASES, ("pig", None)])
def test_every_legal_action_has_a_candidate_and_every_input_a_row(name, label):
    game = pig(players=3) if name == "pig" else ps.make(name, **SETUPS[name][label])
    position_inputs, candidate_inputs = features_of(game.rules).sizes
    for state in positions(game, deal=3):
        before, rating = state.copy(), described(state)
        assert state == before
        assert sorted(set(rating.action[: rating.candidates])) == state.legal_actions()
        assert rating.candidates < MAX_CANDIDATES and rating.notes < MAX_NOTES - 1
        first = rating.first[0]
        assert min(rating.input[: rating.notes]) >= 0
        assert max(rating.input[:first]) < position_inputs
        assert max(rating.input[first : rating.notes]) < candidate_inputs
        assert all(abs(amount) <= MAX_AMOUNT for amount in rating.amount[: rating.notes])
        assert all(map(math.isfinite, rating.standing))


def cases(state, action, group):
    """The cases of one group of inputs, for each candidate of an action."""
    rating, group = described(state), features_of(state.game.rules).candidate[group]
    first, size = group >> SIZE_BITS, group & (1 << SIZE_BITS) - 1
    candidates = [
        w for w in range(rating.candidates) if rating.action[w] == state.game.action_index(action)
    ]
    return [
        [i - first for i, _ in notes(rating, candidate) if first <= i < first + size]
        for candidate in candidates
    ]


def test_a_prayer_has_a_candidate_for_each_trail_with_the_life_that_it_scores():
    state = scene("you: trees a1 a3 b2 b3\nrival: life 1\ntable: open trail sun wind")
    lives = sorted(case // 2 for (case,) in cases(state, "ritual 1", "RITUAL"))
    scored = []
    state.apply("ritual 1")
    for start in state.legal_actions():
        begun = state.copy()
        begun.step(start)
        for end in begun.legal_actions():
            done = begun.copy()
            done.apply(end)
            while done.position.life[0] == state.position.life[0]:
                done.apply(done.legal_actions()[0])
            scored.append(done.position.life[0] - state.position.life[0])
    assert lives == sorted(scored) and len(set(lives)) > 1


def test_gods_looks_the_same_from_every_corner():
    seen = set()
    for corners in (["a1", "i9"], ["i1", "a9"], ["i9", "a1"], ["a9", "i1"]):
        rating = described(ps.make("gods", corners=corners).new(1))
        candidates = sorted(
            tuple(notes(rating, candidate)) for candidate in range(rating.candidates)
        )
        seen.add((tuple(sorted(notes(rating))), tuple(candidates)))
    assert len(seen) == 1


def test_a_wall_that_shuts_a_rival_in_says_so():
    from tests.gods.written import rows

    game = ps.make("gods", corners=["a1", "i1"])
    board = rows(
        "." * 81, **dict.fromkeys(["a1", "b1", "c1", "d1", "e1", "f1", "g1"], 0), i1=1, i2="#"
    )
    state = game.from_dict({"board": board, "seats": [{"pawn": "g1", "resources": 3}, {}]})
    cut_off = 5 * (10 + 9)  # The nearest rival, with no way to the top.
    assert any(cut_off <= case < cut_off + 5 for case in cases(state, "wall h1", "STEPS")[0])
    assert not any(case >= cut_off for case in cases(state, "wall f2", "STEPS")[0])
