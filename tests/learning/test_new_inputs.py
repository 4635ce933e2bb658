"""A game's features may grow, and every stored network still loads and plays as it did."""

import dataclasses
import pickle

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_agents.net import NetAgent
from pangaia_agents.net.layers import TRUNK
from pangaia_agents.net.learning.optimiser import Optimiser, fitted_checkpoint
from pangaia_agents.net.releases import shipped, shipped_path
from pangaia_agents.net.weights import Network, read_arrays
from pangaia_sim.core import features
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.features import Features, begin_candidate, features_of, groups, note
from pangaia_sim.games import rules_of
from tests.learning.common import pig, positions

PIG = pig().rules


def pig_features(position, candidate):
    """The kernel notes `BANKED` and `RISK` if there are such groups."""
    seen, move = groups("Seen", **position), groups("Candidate", **candidate)
    banked, risk = int(seen.__members__.get("BANKED", 0)), int(move.__members__.get("RISK", 0))

    @kernel
    def describe(s, t, out):
        out.standing[0] = out.standing[1] = 0
        if not s.over:
            note(out, seen.STAKE, s.stake)
            if banked:
                note(out, banked, s.banked[s.player])
            note(out, seen.SEAT, s.player)
            for action in range(2):
                if s.legal[0] >> action & 1:
                    begin_candidate(out, action)
                    note(out, move.ACTION, action)
                    if risk:
                        note(out, risk, s.stake)

    return Features(PIG, seen, move, describe)


BEFORE = pig_features({"STAKE": 6, "SEAT": 2}, {"ACTION": 2})
AFTER = pig_features({"SEAT": 2, "BANKED": 9, "STAKE": 30}, {"RISK": 5, "ACTION": 2})


@pytest.fixture
def use(monkeypatch):
    def use(chosen):
        monkeypatch.setattr(features, "optional_part", lambda *_: chosen)
        features_of.cache_clear()

    yield use
    features_of.cache_clear()


def views(agent):
    states = [state for deal in range(3) for state in positions(pig(), deal, 40)]
    assert max(state.position.stake for state in states) > 6
    return [np.concatenate(agent.assess(state)).tolist() for state in states]


def test_a_network_plays_as_it_did_with_more_groups_and_longer_ones(use, tmp_path):
    use(BEFORE)
    Network.untrained(PIG, 1).save(path := tmp_path / "net.npz")
    old = ps.agent(f"net:path={path}")
    seen, options, pickled = views(old), old.options(pig()), pickle.dumps(old)
    use(AFTER)
    for new in (ps.agent(f"net:path={path},checksum={options['checksum']}"), pickle.loads(pickled)):
        assert (views(new), new.options(pig())) == (seen, options)
    assert len(new.network.weights) > len(old.network.weights)

    new.network.save(path)
    assert Network.load(path).checksum == options["checksum"]
    trained = ps.train(pig(), games=64, start=path, workers=1)
    assert trained.options(pig())["checksum"] != options["checksum"]


def test_a_network_that_reads_a_lost_group_is_refused(use):
    use(AFTER)
    agent = NetAgent.of(Network.untrained(PIG, 1), "later")
    use(BEFORE)
    with pytest.raises(ps.InputError, match="other features of pig, such as 'BANKED'"):
        agent.options(pig())


def test_the_moments_of_a_checkpoint_follow_their_weights(use):
    use(BEFORE)
    old = Network.untrained(PIG, 1)
    centres = np.arange(1, 1 + 8 + TRUNK, dtype=np.float32)
    use(AFTER)
    new, memory = fitted_checkpoint(
        old, np.concatenate([2 * old.weights, 4 * old.weights, centres]), PIG
    )
    moved = [7, 8, *[0] * 9, 1, 2, 3, 4, 5, *[6] * 25, *centres[8:]]
    assert np.array_equal(memory, np.concatenate([2 * new.weights, 4 * new.weights, moved]))
    assert len(memory) == len(Optimiser(new, AFTER.groups, 1.0, 1).memory)


def test_a_file_of_format_1_gets_rows_for_a_new_group(use):
    rules = rules_of("sprout")
    today, stored = features_of(rules), Network.load(shipped_path(rules, 1))
    checksum = shipped(rules, 1).checksum
    assert '"format": 1' in str(read_arrays(shipped_path(rules, 1))["about"])
    use(dataclasses.replace(today, position=groups("Seen", NEWEST=3, **today.groups.position)))
    grown = stored.fitted(rules)
    assert len(grown.weights) >= len(stored.weights) + 3 * TRUNK
    assert grown.checksum == stored.checksum == checksum
