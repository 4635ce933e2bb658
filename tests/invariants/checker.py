"""One checker for all games."""

import functools
import itertools
import json
import pickle

import numpy as np

import pangaia_sim as ps
from pangaia_sim.core.contract import optional_module
from tests.invariants.pieces import count_pieces

MAX_DECISIONS = 1_000_000


@functools.cache
def layouts(rules):
    versions = (0, 1) if optional_module(rules, "observation_v1") else (0,)
    return [ps.Layout(ps.Game(rules, {}), version) for version in versions]


def seen_by(state, seat):
    """Each version of a seat's observation."""
    return [state.observe(seat, layout.version).tobytes() for layout in layouts(state.game.rules)]


def seats(state):
    return range(state.game.players)


def check_turn(state):
    legal, wins = state.legal_actions(), state.wins()
    assert np.flatnonzero(state.mask()).tolist() == legal
    assert state.scores().min() >= 0
    if not state.over:
        assert len(legal) >= 2, "a live state has a choice, as forced steps are taken"
        assert state.player in seats(state)
        assert not state.truncated and not wins.any()
    elif state.game.cooperative:
        assert not legal and set(wins) in ({0}, {1})
    else:
        assert not legal and np.isclose(wins.sum(), 1)
        assert (state.scores()[wins > 0] == state.scores().max()).all()


def check_observations(state):
    for layout, seat in itertools.product(layouts(state.game.rules), seats(state)):
        seen = state.observe(seat, layout.version)
        outside = ~((layout.low <= seen) & (seen <= layout.high))
        if outside.any():
            names = [name for name, part in layout.split(outside).items() if part.any()]
            raise AssertionError(f"out of bounds in version {layout.version}: {names}")


def check_words(state):
    descriptions = [state.describe(action) for action in state.legal_actions()]
    assert all(isinstance(words, str) and words.strip() for words in descriptions)
    assert all(state.text(seat).strip() for seat in [None, *seats(state)])


def check_narration(state, events):
    for event in events:
        if event.kind != "forced":
            for seat in [None, *seats(state)]:
                assert isinstance(state.game.rules.narrate(state, event, seat), str)


def check_twins(state, rng):
    """A copy, a pickle and plain data each go on exactly as the state itself does."""
    data = state.to_dict()
    twins = [
        state.copy(),
        pickle.loads(pickle.dumps(state)),
        state.game.from_dict(json.loads(json.dumps(data))),
    ]
    for twin in twins:
        assert twin.to_dict() == data
        assert twin.text() == state.text()
        assert all(seen_by(twin, seat) == seen_by(state, seat) for seat in seats(state))
    first = twins[0]
    for _ in range(60):
        legal = first.legal_actions()
        assert all(twin.legal_actions() == legal for twin in twins)
        if first.over:
            break
        action = rng.choice(legal)
        for twin in twins:
            twin.apply(action)
    assert all(twin.to_dict() == first.to_dict() for twin in twins)
    assert all((twin.wins() == first.wins()).all() for twin in twins)
    assert state.to_dict() == data, "playing a twin changed the state"


def check_resample(state, seat, seed):
    """Return whether the resample changed a secret, beside the chance to come."""
    data, twin = state.to_dict(), state.resample(seat, seed)
    assert state.to_dict() == data
    assert seen_by(twin, seat) == seen_by(state, seat)
    assert twin.text(seat) == state.text(seat)
    assert (twin.scores() == state.scores()).all()
    assert twin.player == state.player
    assert seat != state.player or twin.legal_actions() == state.legal_actions()
    assert count_pieces(twin) == count_pieces(state)
    check_turn(twin)
    theirs = twin.to_dict()
    assert state.game.from_dict(theirs).to_dict() == theirs
    assert not set(theirs["chance"]) & set(data["chance"])
    # Two states that the seat cannot tell apart give one result, so it holds nothing of either.
    ours, again = state.resample(seat, seed + 1), twin.resample(seat, seed + 1)
    assert pickle.dumps(ours) == pickle.dumps(again)
    assert ours == again
    return theirs | {"chance": None} != data | {"chance": None}


def check_masks(state, masks):
    """What the mover observes settles its legal actions. `masks` remembers all that was met."""
    for action in state.legal_actions():
        child = state.copy()
        child.apply(action)
        if not child.over:
            legal = child.legal_actions()
            for seen in map(hash, seen_by(child, child.player)):
                assert masks.setdefault(seen, legal) == legal, f"after {state.describe(action)}"


def check_position(state, rng):
    """All that can be checked of one position. Return whether a resample changed a secret."""
    check_turn(state)
    check_observations(state)
    check_words(state)
    check_twins(state, rng)
    return check_resample(state, rng.choice(seats(state)), rng.randrange(10**9))


def check_to_the_end(state, choose, rng, looks=3):
    """Play out at speed, and check the first position, the last and a few between."""
    pieces, line = count_pieces(state), [state.copy()]
    while not state.over:
        assert len(line) < MAX_DECISIONS, "the game does not end"
        state.apply(choose(state, rng))
        line.append(state.copy())
    for position in [line[0], *rng.choices(line, k=looks), line[-1]]:
        assert count_pieces(position) == pieces
        check_position(position, rng)
