"""What a seat cannot know changes nothing that its agent does, in any phase of any game."""

import contextlib
import copy
import functools
import pickle
import random
from collections import defaultdict

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_agents.heuristics import Ratings, heuristic_of
from pangaia_sim.core.errors import PositionError
from pangaia_sim.games import GAMES
from pangaia_sim.games.forests.names import PHASES as FORESTS_PHASES
from pangaia_sim.games.sprout.state import PHASES as SPROUT_PHASES
from tests.invariants.setups import PLAYERS, SETUPS
from tests.learning.common import described, everything
from tests.reference.forests.scenarios import late_position

pytestmark = pytest.mark.rules

PHASES = {"forests": FORESTS_PHASES, "gods": ("act", "earthquake"), "sprout": SPROUT_PHASES}
PER_PHASE = {"forests": 3, "gods": 20, "sprout": 3}


def peeker(state, rng):
    """Its choice depends on every byte that it is given."""
    seed = list(pickle.dumps(state))
    return np.random.default_rng(seed).choice(state.legal_actions())


class BatchPeeker:
    def act_batch(self, observations, masks):
        rng = np.random.default_rng(observations.view(np.uint32).ravel())
        return (rng.random(masks.shape) * masks).argmax(axis=1)


AGENTS = ["random", "heuristic", "heuristic:epsilon=0.5", "uct:sims=20", "mcts:sims=60"]
AGENTS += ["mcts:sims=30,grow=4", "net", "net:sims=8", peeker, BatchPeeker]


@functools.cache
def positions_by_phase(name):
    """Some positions of each phase, from all the setups; the most players first."""
    rng, found = random.Random(1), defaultdict(dict)
    for number in range(6 * len(SETUPS[name])):
        setup = list(SETUPS[name].values())[number % len(SETUPS[name])]
        game = ps.make(name, **setup)
        late = name == "forests" and number >= len(SETUPS[name])
        state = game.from_dict(late_position(rng, setup)) if late else game.new(number)
        for _ in range(300):
            if state.over:
                break
            kept = found[PHASES[name][state.position.phase]]
            if number not in kept or rng.random() < 0.3:
                kept[number] = state.copy()
            state.apply(PLAYERS[name](state, rng))
    return {
        phase: sorted(kept.values(), key=lambda one: -one.game.players)[: PER_PHASE[name]]
        for phase, kept in found.items()
    }


def secrets(name, data):
    """Each (container, key, candidates) in a position's data that the mover cannot see."""
    setup = data["setup"]
    for number, seat in enumerate(data.get("seats", [])):
        if number == data["player"]:
            continue
        if name == "gods":
            hand, kinds = seat["hand"], [power["name"] for power in setup["powers"]]
        else:
            hand, kinds = seat["blessings"], list(setup["blessing_deck"])
            if seat["secret"] and not seat["secret_known"]:
                yield seat, "secret", list(setup["rituals"])
        yield from ((hand, index, list(kinds)) for index in range(len(hand)))


def with_other_secrets(state, rng):
    """Edit the data by hand: other chance to come, and other cards wherever they are hidden."""
    data, swapped = state.to_dict() | {"chance": rng.randrange(10**9)}, 0
    twin = state.game.from_dict(data)
    for container, key, candidates in list(secrets(state.game.name, data)):
        old = container[key]
        for card in rng.sample(candidates, len(candidates)):
            container[key] = card
            with contextlib.suppress(PositionError):
                if card != old:
                    twin, swapped = state.game.from_dict(copy.deepcopy(data)), swapped + 1
                    break
            container[key] = old
    return twin, swapped


@functools.cache
def look_alikes(name):
    """For each position: its phase, itself, a resample, an edit, and the cards that it swapped."""
    rng = random.Random(2)
    return [
        (phase, state, state.resample(state.player, 5), *with_other_secrets(state, rng))
        for phase, states in positions_by_phase(name).items()
        for state in states
    ]


@pytest.mark.parametrize("name", GAMES)
def test_the_positions_cover_every_phase_and_the_edits_change_secrets(name):
    assert set(positions_by_phase(name)) == set(PHASES[name]) - {"over"}
    assert all(state != resampled != edited for _, state, resampled, edited, _ in look_alikes(name))
    swapped = {phase for phase, *_, cards in look_alikes(name) if cards}
    hiding_nothing = {"forests": {"bind", "cleanse"}, "gods": set(), "sprout": set(SPROUT_PHASES)}
    assert swapped == set(positions_by_phase(name)) - hiding_nothing[name]


@pytest.mark.parametrize("name", GAMES)
def test_states_that_a_seat_cannot_tell_apart_give_the_very_same_resample(name):
    for phase, *states, _ in look_alikes(name):
        first, *others = (state.resample(state.player, 11) for state in states)
        for other in others:
            assert other == first and pickle.dumps(other) == pickle.dumps(first), phase


@pytest.mark.parametrize("spec", AGENTS, ids=lambda spec: getattr(spec, "__name__", spec))
@pytest.mark.parametrize("name", GAMES)
def test_a_seeded_choice_does_not_depend_on_secrets(name, spec):
    agent = ps.agent(spec)
    for seed, (phase, *states, _) in enumerate(look_alikes(name)):
        choices = {agent.act(state, np.random.default_rng(seed)) for state in states}
        assert len(choices) == 1 and choices < set(states[0].legal_actions()), phase


@pytest.mark.parametrize("spec", ["uct:sims=20", "mcts:sims=60", "net:sims=8"])
@pytest.mark.parametrize("name", GAMES)
def test_a_whole_analysis_does_not_depend_on_secrets(name, spec):
    agent = ps.agent(spec)
    for phase, *states, _ in look_alikes(name):
        assert len({agent.analyse(state, 3).values.tobytes() for state in states}) == 1, phase


@pytest.mark.parametrize("name", GAMES)
def test_ratings_use_only_what_the_mover_knows(name):
    """Search rates its root once, in one world, whose secrets must not steer it."""
    heuristic = heuristic_of(ps.make(name).rules)
    for phase, *states, _ in look_alikes(name):
        weights, seen = heuristic.weights(**heuristic.defaults(states[0].game.setup)), set()
        for state in states:
            ratings = Ratings()
            heuristic.entries[0](state.position, state.table, weights, ratings)
            seen.add(tuple(ratings.of[action] for action in state.legal_actions()))
        assert len(seen) == 1 and np.isfinite(*seen).all(), phase


@pytest.mark.parametrize("name", GAMES)
def test_features_use_only_what_the_mover_knows(name):
    """Training describes the real position, not a resample."""
    for phase, first, *others, _ in look_alikes(name):
        for other in others:
            assert everything(described(other)) == everything(described(first)), phase


def test_the_arena_shows_a_python_agent_no_real_secret():
    game, shown = ps.make("gods"), []

    def spy(state, rng):
        shown.append(state.to_dict()["chance"])
        return state.legal_actions()[0]

    results = ps.simulate(game, spy, games=1, record=True)
    state = game.new(int(results["deal"][0]))
    for chance, move in zip(shown, results["moves"][0].split(), strict=True):
        assert not set(chance) & set(state.to_dict()["chance"])
        state.apply(int(move))
