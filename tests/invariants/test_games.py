"""The checker, over every game, player count and option."""

import itertools
import random

import pytest

import pangaia_sim as ps
from tests.invariants import checker
from tests.invariants.pieces import count_pieces
from tests.invariants.setups import CASES, PLAYERS, SETUPS

pytestmark = pytest.mark.rules


def steps(game, deal):
    """Each position of a game, those before forced steps too, with the events that led to it."""
    rng, events = random.Random(deal), []
    state = game.new(deal, log=events)
    yield state, events
    while not state.over:
        state.step(PLAYERS[game.name](state, rng), log=(events := []))
        yield state, events


def check_game(game, deal, masks):
    """Check each decision lightly, and some in full. Return whether a resample changed a secret."""
    rng, pieces, phases, varied = random.Random(deal), count_pieces(game.new(deal)), set(), False
    for state, _ in steps(game, deal):
        if len(state.legal_actions()) == 1:
            assert state.describe(*state.legal_actions())
            continue
        checker.check_turn(state)
        checker.check_observations(state)
        assert count_pieces(state) == pieces
        phase = state.to_dict().get("phase")
        if state.over or phase not in phases or rng.random() < 0.03:
            varied |= checker.check_position(state, rng)
            checker.check_masks(state, masks)
            phases.add(phase)
    return varied


def has_secrets(name, label):
    """Sprout hides only the order of cards, which is chance to come. So does a game for one."""
    setup = SETUPS[name][label]
    return name != "sprout" and setup.get("players") != 1 and setup.get("secret_ritual", True)


@pytest.mark.parametrize(("name", "label"), CASES)
def test_a_whole_game_keeps_every_invariant(name, label):
    assert check_game(ps.make(name, **SETUPS[name][label]), 0, {}) == has_secrets(name, label)


@pytest.mark.ci
@pytest.mark.parametrize("name", SETUPS)
def test_more_games_keep_them(name):
    masks = {}
    for setup in SETUPS[name].values():
        for deal in (1, 2):
            check_game(ps.make(name, **setup), deal, masks)


@pytest.mark.parametrize("name", SETUPS)
def test_every_kind_of_event_is_narrated(name):
    untold = {event.name.lower() for event in ps.make(name).rules.events}
    for deal, setup in itertools.product(range(20), SETUPS[name].values()):
        for state, events in steps(ps.make(name, **setup), deal):
            checker.check_narration(state, events)
            untold -= {event.kind for event in events}
        if deal and not untold:
            break
    assert not untold


@pytest.mark.parametrize("name", SETUPS)
def test_a_deal_depends_on_its_seed_alone(name):
    game = ps.make(name)
    assert game.new(5) == ps.make(name).new(5)
    assert game.new(5) != game.new(6)


@pytest.mark.parametrize("name", SETUPS)
def test_resampling_varies_the_chance_to_come(name):
    state, endings = ps.make(name).new(1), set()
    for seed in range(8):
        twin, rng = state.resample(0, seed), random.Random(1)
        while not twin.over:
            twin.apply(PLAYERS[name](twin, rng))
        endings.add(twin.text())
    assert len(endings) == 8


@pytest.mark.parametrize("name", SETUPS)
def test_the_spaces_are_the_same_for_every_setup(name):
    games = [ps.make(name, **setup) for setup in SETUPS[name].values()]
    assert len({(game.action_names, game.new(1).observe(0).shape) for game in games}) == 1
