import hashlib
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_agents.net import layers
from pangaia_agents.net.gradients import RESTRAINT, Slopes, backpropagate
from pangaia_agents.net.layers import Rating, Units, Weights, rate
from pangaia_agents.net.releases import shipped, shipped_path
from pangaia_agents.net.weights import DENSE, Network, aligned
from pangaia_sim.core.compiled.jit import entry
from pangaia_sim.core.compiled.memory import at, local
from pangaia_sim.core.compiled.simd import TALLY_UNIT, load, tally
from pangaia_sim.core.features import features_of
from pangaia_sim.games import GAMES, rules_of
from pangaia_sim.lab.replay import record_from_results
from tests.learning.common import described, notes, pig, positions


@entry
def forward(weights: int, inputs: int, mover: int, players: int, party: int, r: Rating) -> int:
    rate(at(Weights, weights), inputs, mover, players, party, r, local(Units))
    return 0


@entry
def backward(weights: int, gradient: int, inputs: int, r: Rating, slopes: Slopes) -> int:
    backpropagate(at(Weights, weights), at(Weights, gradient), inputs, r, slopes)
    return 0


@entry
def tallied(total: int, numbers: int) -> int:
    tally(total, load(numbers, 4))
    return 0


def test_a_slope_too_large_to_tally_keeps_its_sign():
    total = np.ones(4, np.int32)
    tallied(total, np.array([0.3, -0.3, 1e9, -500], np.float32))
    assert (total - 1).tolist() == [round(x / TALLY_UNIT) for x in (0.3, -0.3, 128, -128)]


def in_torch(weights, position_inputs, rating):
    """The network again: its outputs, its candidates' logits, and their hidden units."""
    import torch

    def part(name):
        kind, offset = Weights.dtype.fields[name]
        return weights[offset // 4 : (offset + kind.itemsize) // 4].reshape(-1, kind.shape[-1])

    def summed(rows, pairs):
        return sum(amount * rows[index] for index, amount in pairs)

    candidates = DENSE + layers.TRUNK * position_inputs
    trunk = summed(weights[DENSE:candidates].reshape(-1, layers.TRUNK), notes(rating))
    trunk = (trunk + part("trunk_bias").ravel()).relu()
    critic = (trunk @ part("critic") + part("critic_bias")).relu()
    outputs = (critic @ part("outputs") + part("output_bias"))[0]
    rows = weights[candidates:].reshape(-1, layers.WIDE)
    wide = torch.stack(
        [summed(rows, notes(rating, candidate)) for candidate in range(rating.candidates)]
    )
    wide = (wide + part("wide_bias")).relu()
    gated = wide * (trunk @ part("context") + part("context_bias"))
    narrow = (gated @ part("narrow") + part("narrow_bias")).relu()
    return outputs, narrow @ part("logit")[0], torch.cat([wide, narrow], 1)


@pytest.mark.ci
@pytest.mark.parametrize(("name", "players"), [("forests", 3), ("gods", 2), ("sprout", 6)])
def test_outputs_and_gradients_agree_with_torch(name, players):
    import torch

    game, rng = ps.make(name, players=players), np.random.default_rng(1)
    network, inputs = shipped(game.rules), features_of(game.rules).sizes[0]
    for state in list(positions(game, deal=2, most=60))[::6]:
        rating, gradient = described(state), aligned(len(network.weights)).view(np.int32)
        forward(network.weights, inputs, state.player, players, int(game.cooperative), rating)
        weights = torch.tensor(network.weights, dtype=torch.float64, requires_grad=True)
        outputs, logits, hidden = in_torch(weights, inputs, rating)
        wins = outputs[:1].sigmoid() if game.cooperative else outputs[:players].softmax(0)
        wins = np.roll(np.resize(wins.detach().numpy(), players), state.player)
        assert rating.wins[:players] == pytest.approx(wins, abs=1e-4)
        assert rating.share[: rating.candidates] == pytest.approx(
            logits.softmax(0).tolist(), abs=1e-4
        )

        by_output = rng.normal(size=layers.OUTPUTS)
        by_logit = rng.normal(size=rating.candidates) * (rng.random(rating.candidates) < 0.7)
        slopes = Slopes(outputs=tuple(by_output), logits=tuple(by_logit))
        backward(network.weights, gradient, inputs, rating, slopes)
        objective = outputs @ torch.tensor(by_output) + logits @ torch.tensor(by_logit)
        objective -= RESTRAINT / 2 * torch.tensor(abs(by_logit)) @ hidden.square().sum(1)
        objective.backward()
        wanted = weights.grad.numpy()
        assert np.count_nonzero(wanted) > 1000
        np.testing.assert_allclose(
            gradient * TALLY_UNIT, wanted, rtol=1e-3, atol=1e-4 * abs(wanted).max()
        )


def signature_of_play():
    game = ps.make("sprout", players=3, difficulty="harsh")
    moves = ps.simulate(game, "net", 20, record=True, workers=1).moves.tolist()
    values = ps.agent("net:sims=20").analyse(game.new(1), 1).values
    return hashlib.sha256(repr(moves).encode() + values.tobytes()).hexdigest()


@pytest.mark.ci
def test_a_processor_without_vectors_makes_the_same_moves(tmp_path):
    plain = {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "",
        "PANGAIA_CACHE_DIR": str(tmp_path),
    }
    code = "from tests.learning.test_network import *; print(signature_of_play())"
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | plain, cwd=Path(__file__).parents[2],
        capture_output=True, text=True, check=True,
    )  # fmt: skip
    assert "compiling" in done.stderr and done.stdout.strip() == signature_of_play()


@pytest.mark.parametrize("name", GAMES)
def test_a_shipped_network_is_small_and_records_its_one_command(name):
    runs = shipped(rules_of(name)).history
    assert shipped_path(rules_of(name)).stat().st_size <= 4_000_000
    stages = "".join(f" --games {run['games']}" for run in runs)
    assert runs[-1]["command"] == f"python experiments/net/ship.py {name}{stages}"
    assert runs[0]["start"] == "nothing"
    assert not any(run.get("against") or run.get("rival") for run in runs)


@pytest.fixture
def saved(tmp_path):
    Network.untrained(pig().rules, 1).save(tmp_path / "pig.npz")
    return tmp_path / "pig.npz"


def test_a_flipped_bit_gives_the_same_network_or_a_refusal(saved):
    data, original, refused = saved.read_bytes(), Network.load(saved), 0
    for place in [
        *range(0, 900, 7),
        *range(900, len(data), 2003),
        *range(len(data) - 150, len(data)),
    ]:
        saved.write_bytes(data[:place] + bytes([data[place] ^ 4]) + data[place + 1 :])
        try:
            loaded = Network.load(saved)
        except ps.InputError as error:
            assert "pig.npz" in str(error)
            refused += 1
        else:
            assert (loaded.game, loaded.checksum) == (original.game, original.checksum)
    assert refused > 150


def rewritten(path, weights=None, **about):
    with np.load(path) as old:
        arrays = dict(old) | {"about": json.dumps(json.loads(str(old["about"])) | about)}
    np.savez(path, **arrays | ({} if weights is None else {"weights": weights}))


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "is damaged"),
        (lambda path: path.write_bytes(b""), "is damaged"),
        (lambda path: path.unlink(), "cannot read"),
        (lambda path: np.savez(path, other=[1]), "is not a network"),
        (lambda path: rewritten(path, format=3), "has format 3; upgrade"),
        (lambda path: rewritten(path, weights=np.ones(3, np.float32)), "match their checksum"),
        (lambda path: rewritten(path, inputs="0" * 16), "other features of pig"),
        (lambda path: rewritten(path, inputs={"position": 3}), "is not a network"),
        (lambda path: rewritten(path, history=[1]), "is not a network"),
        (lambda path: rewritten(path, game="gods"), "a network for 'gods', not 'pig'"),
        (lambda path: rewritten(path, weights=np.array([Trap(path.with_name("ran"))])), "damaged"),
        (lambda path: path.write_bytes(pickle.dumps(Trap(path.with_name("ran")))), "damaged"),
    ],
)
def test_a_bad_file_is_refused_and_runs_no_code(saved, spoil, message):
    spoil(saved)
    with pytest.raises(ps.InputError, match=message):
        ps.agent(f"net:path={saved}").options(pig())
    assert not saved.with_name("ran").exists()


def test_a_game_with_no_shipped_network_is_told_how_to_get_one():
    with pytest.raises(ps.InputError, match="pangaia train pig --from nothing"):
        ps.agent("net").options(pig())


def test_a_pickled_agent_needs_no_file_and_plays_the_same(saved):
    agent, state = ps.agent(f"net:path={saved},sims=30"), pig().new(3)
    before = agent.analyse(state, 1)
    saved.unlink()
    after = pickle.loads(pickle.dumps(agent)).analyse(state, 1)
    assert np.array_equal(before.values, after.values, equal_nan=True)


def test_results_replay_with_the_weights_that_played_and_no_others(tmp_path):
    path, weights = tmp_path / "mine.npz", Network.untrained(rules_of("gods"), 1)
    weights.save(path)
    results = ps.simulate("gods", [f"net:path={path}", "net"], 2, seed=3)
    assert record_from_results(results, 1).state.scores().tolist() == results.score[2:].tolist()
    Network.untrained(rules_of("gods"), 2).save(path)
    assert record_from_results(results, 1).state.over  # From the moves that it kept.
    with pytest.raises(ps.InputError, match="has other weights"):
        record_from_results(results.drop(columns="moves"), 1)
