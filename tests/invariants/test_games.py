"""The checker, over every game, player count and option."""

import functools
import random
from dataclasses import dataclass, field

import pytest

import pangaia_sim as ps
from tests.invariants import checker
from tests.invariants.pieces import count_pieces
from tests.invariants.setups import CASES, PLAYERS, SETUPS

pytestmark = pytest.mark.rules


@dataclass
class Findings:
    events: set = field(default_factory=set)
    secrets_varied: bool = False


def check_game(game, deal, share, masks, findings):
    """Play step by step. Check each position lightly, and a share of them in full."""
    rng, events = random.Random(deal), []
    state = game.new(deal, log=events)
    pieces, phases = count_pieces(state), set()
    while True:
        checker.check_narration(state, events)
        findings.events.update(event.kind for event in events)
        events, legal = [], state.legal_actions()
        if len(legal) == 1:
            assert state.describe(legal[0])
            state.step(legal[0], log=events)
            continue
        checker.check_turn(state)
        checker.check_observations(state)
        assert count_pieces(state) == pieces
        phase = state.to_dict().get("phase")
        if state.over or phase not in phases or rng.random() < share:
            findings.secrets_varied |= checker.check_position(state, rng)
            checker.check_masks(state, masks)
            phases.add(phase)
        if state.over:
            return
        state.step(PLAYERS[game.name](state, rng), log=events)


@functools.cache
def check_setup(name, label, deals=range(1), share=0.05):
    game, masks, findings = ps.make(name, **SETUPS[name][label]), {}, Findings()
    for deal in deals:
        check_game(game, deal, share, masks, findings)
    return findings


def has_secrets(name, label):
    """Sprout hides only the order of cards, which is chance to come. So does a game for one."""
    setup = SETUPS[name][label]
    return name != "sprout" and setup.get("players") != 1 and setup.get("secret_ritual", True)


@pytest.mark.parametrize(("name", "label"), CASES)
def test_a_whole_game_keeps_every_invariant(name, label):
    assert check_setup(name, label).secrets_varied == has_secrets(name, label)


@pytest.mark.ci
@pytest.mark.parametrize("name", SETUPS)
def test_more_games_keep_them_and_narrate_every_kind_of_event(name):
    told = set()
    for label in SETUPS[name]:
        told |= check_setup(name, label, range(1, 7), 0.1).events
    assert told >= {event.name.lower() for event in ps.make(name).rules.events}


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
