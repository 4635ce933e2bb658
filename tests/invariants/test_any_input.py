"""Whatever a user types is refused with a ValueError, or plays to its end with sound counts.

Most single edits are refused, so an example makes several in a row and undoes those that are. What
it plays has all the others in it. A test fails if too few of its examples get that far.

`PANGAIA_EXAMPLES=3000` tries more than the quick default. With `NUMBA_BOUNDSCHECK=1`, an index
out of range in a kernel fails a test too.
"""

import functools
import os
import random
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import pangaia_sim as ps
from tests.invariants.checker import check_to_the_end
from tests.invariants.edits import EDGES, edited, places, redrawn
from tests.invariants.setups import PLAYERS, SETUPS

pytestmark = [pytest.mark.rules, pytest.mark.filterwarnings("ignore:position")]
seeded = settings(
    max_examples=int(os.environ.get("PANGAIA_EXAMPLES", "25")),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
SEEDS = st.integers(0, 10**9)
MOST_TRIES = 120  # In one example,
ENOUGH_CHANGES = 2  # which ends sooner once so many edits are accepted.
FLOOR = 0.5  # The share of examples that must play an edited input.


def refused_or_plays(start, play):
    """Check the property, and that enough inputs were played and enough were refused.

    `start(rng)` gives a valid input, `edit(input, rng)` that is a strategy for editing it, and the
    function that reads an input. An edit counts only if it changes what is read.
    """
    tally = Counter()

    @seeded
    @given(data=st.data(), seed=SEEDS)
    def example(data, seed):
        rng, changes = random.Random(seed), 0
        typed, edit, read = start(rng)
        original = made = read(typed)
        for _ in range(MOST_TRIES):
            attempt = data.draw(edit(typed, rng))
            try:
                new = read(attempt)
            except ps.InputError as error:
                assert str(error).strip() and "\n" not in str(error)
                tally["refused"] += 1
                continue
            if essence(new) != essence(made):
                typed, made, changes = attempt, new, changes + 1
            if changes == ENOUGH_CHANGES:
                break
        tally["examples"] += 1
        if essence(made) != essence(original):
            play(made, seed)
            tally["played"] += 1

    example()
    assert tally["played"] >= FLOOR * tally["examples"], f"too few inputs were played: {tally}"
    assert tally["refused"] >= tally["examples"], f"too few inputs were refused: {tally}"


def essence(made):
    """Other chance alone makes no new position."""
    return made.to_dict() | {"chance": None} if isinstance(made, ps.State) else made


def stubborn(game, rng):
    """A player with one fixed order of liking, who piles up whatever its favourite action gives."""
    liking = [rng.random() for _ in game.action_names]
    return lambda state, rng: max(state.legal_actions(), key=liking.__getitem__)


def play_out(state, seed):
    rng = random.Random(seed)
    choose = stubborn(state.game, rng) if seed % 2 else PLAYERS[state.game.name]
    check_to_the_end(state, choose, rng, looks=1)


def deal_and_play(game, seed):
    play_out(game.new(seed), seed)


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
def test_an_edited_setup_is_refused_or_plays(name):
    def start(rng):
        setup = ps.make(name, **rng.choice(list(SETUPS[name].values()))).setup_dict
        return setup, edited, lambda keys: ps.make(name, **keys)

    refused_or_plays(start, deal_and_play)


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
        deal_and_play(game, seed)


@pytest.mark.parametrize("name", SETUPS)
def test_an_edited_position_is_refused_or_plays(name):
    def start(rng):
        game, positions = positions_of(name, rng.choice(list(SETUPS[name])))
        position, *others = rng.sample(positions, 3)
        return position, lambda data, rng: edited(data, rng, others), game.from_dict

    refused_or_plays(start, play_out)


def test_an_edited_step_under_way_is_refused_or_plays():
    def start(rng):
        game, positions = positions_of("forests", rng.choice(["4-advanced", "solo-cheap"]))
        position, *others = rng.sample([it for it in positions if len(it["pending"]) > 1], 12)
        step, *theirs = (
            {key: it[key] for key in ("phase", "pending")} for it in [position, *others]
        )

        def edit(ours, rng):
            if rng.random() < 0.2:
                return st.just(ours | {"pending": rng.choice(theirs)["pending"]})
            return edited(ours, rng, theirs)

        return step, edit, lambda ours: game.from_dict(position | ours)

    refused_or_plays(start, play_out)


def test_the_floor_fails_a_test_whose_edits_change_nothing():
    def start(rng):
        edits = st.sampled_from([{"turns": 20}, {"turns": -1}])
        return {}, lambda setup, rng: edits, lambda keys: ps.make("gods", **keys)

    with pytest.raises(AssertionError, match="too few inputs were played"):
        refused_or_plays(start, deal_and_play)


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


def test_an_edited_map_is_refused_or_plays():
    def start(rng):
        players = rng.randint(1, 4)
        lines = ps.make("forests", players=players).new(rng.randrange(10**9)).to_dict()["map"]

        def read(drawing):
            return ps.make("forests", players=players, map=drawing, max_rounds=30).new(1)

        return "\n".join(lines), redrawn, read

    refused_or_plays(start, play_out)


OPTIONS = st.builds(
    "{}={}".format,
    st.sampled_from(["epsilon", "sims", "exploration", "c", "name", "Epsilon ", "epsilom", ""]),
    st.sampled_from(["0", "1", "-1", "2", "0.5", "1e99", "nan", "inf", "true", "x", "", "2" * 30]),
)
# With no dot or inner colon, as those name a module to import.
AGENTS = st.builds(
    lambda name, options: f"{name}:{','.join(options)}" if options else name,
    st.sampled_from(["heuristic", "random", " Heuristic", "heuristik", "", "uct", "mcts"]),
    st.lists(OPTIONS, max_size=2),
)
SHORT = {"forests": {"max_rounds": 2}, "gods": {"turns": 1}, "sprout": {"challenges": 1}}


@pytest.mark.ci
def test_an_agents_name_is_refused_or_plays():
    def start(rng):
        name = rng.choice(list(SETUPS))
        game = ps.make(name, **SHORT[name])

        def read(spec):
            agent = ps.agent(spec)
            return game, agent.spec, agent.options(game)

        return "random", lambda spec, rng: AGENTS, read

    def play(made, seed):
        game, spec, _ = made
        check_to_the_end(game.new(seed), ps.agent(spec).act, random.Random(seed), looks=0)

    refused_or_plays(start, play)
