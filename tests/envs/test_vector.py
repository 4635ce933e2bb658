"""The native vector environment."""

import copy
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import NormalizeObservation, RecordEpisodeStatistics

import pangaia_sim as ps
from pangaia_sim.envs.vector import SeatVectorEnv
from tests.envs.common import (
    SHORT,
    Network,
    assert_same,
    by_chance,
    every_game,
    every_version,
    first_illegal,
    midgame,
    refused,
    some_legal_by_row,
)

pytestmark = pytest.mark.rules


def make(name, num_envs=4, version=0, **options):
    env_id = f"pangaia_sim:pangaia/{name}-v{version}"
    return gymnasium.make_vec(env_id, num_envs=num_envs, **SHORT[name] | options)


def play_on(env, steps=40):
    rng = np.random.default_rng(0)
    return [env.step(some_legal_by_row(env.action_masks(), rng)) for _ in range(steps)]


def assert_steps_as_single_envs_do(name, mode, **options):
    native = make(name, autoreset_mode=mode, **options)
    plain = make(name, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options)
    assert isinstance(native, SeatVectorEnv)
    assert native.metadata["autoreset_mode"] is mode
    assert native.observation_space == plain.observation_space
    assert native.action_space == plain.action_space
    assert_same(native.reset(seed=[3, 1, 4, 15]), plain.reset(seed=[3, 1, 4, 15]))
    rng, ends = np.random.default_rng(0), 0
    while ends < 8:
        masks = native.action_masks()
        assert_same(masks, np.array(plain.call("action_masks")))
        actions = some_legal_by_row(masks, rng)
        actions[0] = rng.integers(masks.shape[1])  # Mostly illegal.
        result = native.step(actions)
        assert_same(result, plain.step(actions))
        ended = result[2]
        ends += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            ours, theirs = (env.reset(options={"reset_mask": ended}) for env in (native, plain))
            assert_same(ours[0], theirs[0])
            assert_same(ours[1]["_deal"], theirs[1]["_deal"])
            assert_same(ours[1]["deal"][ended], theirs[1]["deal"][ended])


@every_version
@every_game
@pytest.mark.parametrize("mode", AutoresetMode)
def test_it_matches_single_environments_in_every_autoreset_mode(name, mode, version):
    assert_steps_as_single_envs_do(name, mode, version=version, players=3, reward="score")


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize(
    "opponents",
    [None, "mcts:sims=8", Network(), [by_chance, "heuristic", Network()]],
    ids=["self-play", "search", "network", "mixed"],
)
def test_it_matches_single_environments_against_any_opponents(opponents, mode):
    assert_steps_as_single_envs_do("gods", mode, opponents=opponents)


def test_a_network_is_asked_in_batches():
    network = Network()
    make("gods", 64, opponents=network, seat=1).reset(seed=1)
    assert network.batches[0] == 64 and len(network.batches) < 12


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_the_deal_is_told_only_once_its_game_has_ended(mode):
    env, seeds = make("gods", 3, autoreset_mode=mode), [11, 12, 13]
    assert env.reset(seed=seeds)[1]["deal"].tolist() == [-1] * 3
    told = {}
    for *_, ended, _, info in play_on(env):
        last = info.get("final_info", info)
        assert (info["deal"][~ended if last is info else ...] == -1).all()
        told = {row: last["deal"][row] for row in np.flatnonzero(ended)} | told
    assert [told[row] for row in range(3)] == seeds


def test_one_seed_repeats_and_neighbouring_seeds_share_no_games():
    def deals(seed):
        env = make("gods", 50)
        env.reset(seed=seed)
        return {deal for *_, info in play_on(env) for deal in info["deal"]} - {-1}

    assert deals(1) == deals(1) and len(deals(1)) > 50
    assert not deals(1) & deals(2)
    assert not deals(None) & deals(None)


def test_results_are_new_arrays_unless_copying_is_off():
    fresh, reusing = make("gods"), make("gods", copy=False)
    assert_same(fresh.reset(seed=1), reusing.reset(seed=1))
    before = play_on(fresh, 1)
    kept = copy.deepcopy(before)
    last, reused = play_on(fresh, 3)[-1], play_on(reusing, 1) + play_on(reusing, 3)
    assert_same(before, kept)
    assert_same(reused[-1], last)
    assert reused[0][0] is reused[-1][0]


def test_large_observations_reuse_only_memory_that_nothing_refers_to():
    env = gymnasium.make_vec("pangaia_sim:pangaia/gods-v0", 4096)
    env.reset(seed=1)

    def step():
        return env.step(env.action_masks().argmax(axis=1))[0]

    kept = [step(), step()[5], step().T[::2], memoryview(step())]
    copies = [np.array(one) for one in kept]
    assert len({step().ctypes.data for _ in range(4)}) == 1
    assert all(np.array_equal(one, twin) for one, twin in zip(kept, copies, strict=True))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda actions, masks: actions[:-1], r"shape \(4,\)"),
        (lambda actions, masks: actions + 0.0, "whole numbers"),
        (lambda actions, masks: actions > 0, "whole numbers"),
        (lambda actions, masks: [[1], 2, 3, 4], "whole numbers"),
        (lambda actions, masks: [*actions[:3], -1], "row 3: .* not -1"),
        (lambda actions, masks: [*actions[:3], 2**40], "row 3"),
        (lambda actions, masks: [*actions[:3], first_illegal(masks[3])], "row 3: .* is illegal"),
    ],
)
def test_one_bad_action_changes_no_row(change, message):
    env, twin = make("gods", illegal="raise"), make("gods")
    assert_same(env.reset(seed=1), twin.reset(seed=1))
    masks = env.action_masks()
    with refused(message):
        env.step(change(masks.argmax(axis=1), masks))
    assert_same(play_on(env, 3), play_on(twin, 3))


def test_use_out_of_order_is_explained():
    env = make("gods", autoreset_mode="disabled")
    with pytest.raises(ResetNeeded):
        env.step([0] * 4)
    with pytest.raises(ResetNeeded):
        env.reset(options={"reset_mask": np.arange(4) == 1})
    env.reset(seed=1)
    with pytest.raises(ResetNeeded, match="reset_mask"):
        play_on(env)
    with refused("4 booleans"):
        env.reset(options={"reset_mask": [0, 1, 2, 3]})
    with refused(r"shape \(4,\)"):
        env.reset(seed=[1, 2])


@pytest.mark.parametrize(
    ("options", "message"),
    [({"num_envs": 10**12}, "num_envs"), ({"autoreset_mode": "same"}, "did you mean 'same_step'")],
)
def test_a_bad_option_is_explained(options, message):
    with refused(message):
        make("gods", **options)


def test_chosen_rows_start_from_a_given_position():
    env = make("forests", render_mode="ansi")
    state, rows = midgame(env.game, decisions=8), np.arange(4) >= 2
    before, _ = env.reset(seed=1)
    after, _ = env.reset(options={"state": state, "reset_mask": rows})
    assert [one == state for one in env.game_states] == rows.tolist()
    assert_same(after[:2], before[:2])
    assert env.render()[3] == state.text(state.player)


def test_gymnasiums_wrappers_work_on_it():
    env = make("gods", reward="score")
    wrapped, ends = NormalizeObservation(RecordEpisodeStatistics(env)), 0
    wrapped.reset(seed=1)
    for _ in range(30):
        _, _, ended, _, info = wrapped.step(env.action_masks().argmax(axis=1))
        if ended.any():
            assert_same(info["episode"]["r"][ended], info["final_score"][ended])
            ends += 1
    assert ends


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_alike(clone):
    env = make("gods", opponents="heuristic", autoreset_mode="same_step", reward="score")
    env.reset(seed=1)
    play_on(env, 5)
    assert_same(play_on(clone(env)), play_on(env))


def test_threads_each_with_an_environment_get_what_one_thread_gets():
    def run(seed):
        env = make("gods", 32, opponents=shared)
        env.reset(seed=seed)
        return play_on(env, 20)

    shared = ps.agent("mcts:sims=4")
    with ThreadPoolExecutor(3) as pool:
        assert_same(list(pool.map(run, range(3))), list(map(run, range(3))))


def test_threads_may_share_one_environment():
    env, twin = make("gods", 64), make("gods", 64)
    actions = np.zeros(64, int)
    assert_same(env.reset(seed=1), twin.reset(seed=1))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(env.step, [actions] * 60))
    for _ in range(60):
        twin.step(actions)
    assert list(env.game_states) == list(twin.game_states)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork here")
def test_it_plays_on_after_a_fork():
    env = make("gods", opponents="heuristic")
    env.reset(seed=1)
    play_on(env, 3)
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(play_on(env)), daemon=True)
    child.start()
    assert ours.poll(120)
    assert_same(ours.recv(), play_on(env))
    child.join()
