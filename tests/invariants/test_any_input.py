"""Whatever a user types is refused with a ValueError, or plays to its end with sound counts.

`PANGAIA_EXAMPLES=3000` tries more than the quick default. With `NUMBA_BOUNDSCHECK=1`, an index
out of range in a kernel fails a test too.
"""

import functools
import os
import random

import pytest
from hypothesis import HealthCheck, event, given, settings
from hypothesis import strategies as st

import pangaia_sim as ps
from tests.invariants.checker import check_to_the_end
from tests.invariants.edits import EDGES, edited, places, redrawn
from tests.invariants.setups import PLAYERS, SETUPS

pytestmark = pytest.mark.rules
seeded = settings(
    max_examples=int(os.environ.get("PANGAIA_EXAMPLES", "25")),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
SEEDS = st.integers(0, 10**9)


def unless_refused(make, *args, **keys):
    try:
        made = make(*args, **keys)
    except ps.InputError as error:
        assert str(error).strip() and "\n" not in str(error)
        event("refused")
        return None
    event("accepted")
    return made


def stubborn(game, rng):
    """A player with one fixed order of liking, who piles up whatever its favourite action gives."""
    liking = [rng.random() for _ in game.action_names]
    return lambda state, rng: max(state.legal_actions(), key=liking.__getitem__)


def play_out(state, seed):
    rng = random.Random(seed)
    choose = stubborn(state.game, rng) if seed % 2 else PLAYERS[state.game.name]
    check_to_the_end(state, choose, rng, looks=1)


@functools.cache
def positions_of(name, label):
    """A game's positions as data, with a few of each phase."""
    game, rng, by_phase = ps.make(name, **SETUPS[name][label]), random.Random(1), {}
    state = game.new(1)
    while True:
        data = {key: value for key, value in state.to_dict().items() if key != "setup"}
        by_phase.setdefault(data.get("phase", state.round % 5), []).append(data)
        if state.over:
            return game, [it for some in by_phase.values() for it in rng.choices(some, k=3)]
        state.apply(PLAYERS[name](state, rng))


@pytest.mark.parametrize("name", SETUPS)
@seeded
@given(data=st.data(), seed=SEEDS)
def test_an_edited_setup_is_refused_or_plays(name, data, seed):
    setup = ps.make(name, **data.draw(st.sampled_from(list(SETUPS[name].values())))).setup_dict
    if game := unless_refused(ps.make, name, **data.draw(edited(setup))):
        play_out(game.new(seed), seed)


def raised_to_limits(accepts, data, keys=None):
    """`data` with each number, one after another, as high as is accepted."""
    for box, key in places(data):
        if type(box[key]) is int and (keys is None or key in keys):
            before = box[key]
            for box[key] in [*(edge for edge in reversed(EDGES) if edge > before), before]:
                try:
                    accepts(data)
                    break
                except ps.InputError:
                    continue
    return data


@pytest.mark.ci
@pytest.mark.parametrize("name", SETUPS)
def test_no_count_overflows_with_every_setup_number_at_its_limit(name):
    start = ps.make(name, **list(SETUPS[name].values())[-1]).setup.model_dump(mode="json")
    game = ps.make(name, **raised_to_limits(lambda setup: ps.make(name, **setup), start))
    for seed in range(6):
        play_out(game.new(seed), seed)


@pytest.mark.parametrize("name", SETUPS)
@seeded
@given(data=st.data(), seed=SEEDS)
def test_an_edited_position_is_refused_or_plays(name, data, seed):
    game, positions = positions_of(name, data.draw(st.sampled_from(list(SETUPS[name]))))
    position, *others = random.Random(seed).sample(positions, 3)
    if state := unless_refused(game.from_dict, data.draw(edited(position, others))):
        play_out(state, seed)


@seeded
@given(data=st.data(), label=st.sampled_from(["4-advanced", "solo-cheap"]), seed=SEEDS)
def test_an_edited_step_under_way_is_refused_or_plays(data, label, seed):
    game, positions = positions_of("forests", label)
    position, *others = random.Random(seed).sample(positions, 12)
    ours, *theirs = ({key: it[key] for key in ("phase", "pending")} for it in [position, *others])
    step = data.draw(edited(ours, theirs))
    if seed % 3 == 0:
        step["pending"] = theirs[0]["pending"]
    if state := unless_refused(game.from_dict, position | step):
        play_out(state, seed)


@pytest.mark.parametrize(("name", "label"), [("forests", "2"), ("forests", "solo"), ("gods", "2")])
def test_no_count_overflows_from_a_position_with_stocks_at_their_limits(name, label):
    game, positions = positions_of(name, label)
    stocks = {"life", "sun", "wind", "rain", "snow", "population", "resources", "war_cry"}
    middle = next(position for position in positions if position["round"] > 2)
    rich = raised_to_limits(
        game.from_dict, game.from_dict(middle).to_dict() | {"setup": None}, stocks
    )
    for seed in range(4):
        play_out(game.from_dict(rich), seed)


@seeded
@given(data=st.data(), players=st.integers(1, 4), seed=SEEDS)
def test_an_edited_map_is_refused_or_plays(data, players, seed):
    drawing = data.draw(redrawn(ps.make("forests", players=players).new(seed).to_dict()["map"]))
    if game := unless_refused(ps.make, "forests", players=players, map=drawing, max_rounds=30):
        play_out(game.new(seed), seed)


OPTIONS = st.builds(
    "{}={}".format,
    st.sampled_from(["epsilon", "sims", "c", "name", "Epsilon ", "epsilom", ""]),
    st.sampled_from(["0", "1", "-1", "2", "0.5", "1e99", "nan", "inf", "true", "x", "", "2" * 30]),
)
# With no dot or inner colon, as those name a module to import.
AGENTS = st.builds(
    lambda name, options: f"{name}:{','.join(options)}" if options else name,
    st.sampled_from(["random", "heuristic", " Heuristic", "heuristik", "", "uct", "mcts"]),
    st.lists(OPTIONS, max_size=2),
)
SHORT = {"forests": {"max_rounds": 2}, "gods": {"turns": 1}, "sprout": {"challenges": 1}}


@pytest.mark.ci
@seeded
@given(name=st.sampled_from(list(SETUPS)), agent=AGENTS, seed=SEEDS)
def test_an_agents_name_is_refused_or_plays(name, agent, seed):
    state = ps.make(name, **SHORT[name]).new(seed)
    player = unless_refused(ps.agent, agent)
    if player and unless_refused(player.options, state.game) is not None:
        check_to_the_end(state, player.act, random.Random(seed), looks=0)
