"""The estimates and verdicts of a diagnosis, on cases whose answers are known."""

import numpy as np
import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.lab.reports.diagnosis import rungs
from pangaia_sim.lab.reports.diagnosis.strategies import verdicts_of
from pangaia_sim.lab.stats.deals import decided
from pangaia_sim.lab.studies.diagnosis.slips import Slipping


def duels(chances, plays, rng):
    first = (rng.random((len(chances), plays)) < chances[:, None]).astype(float)
    return np.stack([first, 1 - first], axis=2)


# Where the deals' chances follow Beta(a, b), the deal decides 1 / (a + b + 1).
@pytest.mark.parametrize(("a", "b"), [(1, 1), (6, 3), (0.2, 0.2)])
def test_the_share_of_the_deal_is_found_even_from_four_plays(a, b):
    rng = np.random.default_rng(1)
    chances = rng.beta(a, b, 3000)
    found = decided(duels(chances, 4, rng))
    assert found["share"] == pytest.approx(1 / (a + b + 1), abs=0.025)
    assert found["spread"] == pytest.approx(chances.std(), abs=0.015)


def test_deals_that_are_all_alike_decide_nothing_and_a_seats_edge_is_not_theirs():
    found = decided(duels(np.full(1000, 0.7), 4, np.random.default_rng(2)))
    assert found["low"] == 0
    assert found["share"] < 0.03  # The spread of the deals' own win rates would give a quarter.


def test_deals_that_name_the_winner_decide_all_and_sure_wins_give_no_answer():
    rng = np.random.default_rng(3)
    assert decided(duels(rng.integers(0, 2, 50), 4, rng))["low"] == 1
    assert decided(duels(np.ones(50), 4, rng)) is None


def moves(agent):
    return ps.simulate("gods", agent, 30, setup={"turns": 8}, record=True, workers=1)["moves"]


def test_plays_of_a_deal_differ_by_their_slips_and_their_streams():
    net, uniform = ps.agent("net"), ps.agent("random")
    assert moves(Slipping(net, 0, 1)).equals(moves(net))
    assert moves(Slipping(net, 0.1, 1)).equals(moves(Slipping(net, 0.1, 1)))
    assert (moves(Slipping(net, 0.1, 1)) != moves(Slipping(net, 0.1, 2))).mean() > 0.9
    assert (moves(Slipping(uniform, 0, 1)) != moves(Slipping(uniform, 0, 2))).all()


def costs(never, always, deals=10_000, run=0, name="move", free=0.5):
    """The summary of a strategy whose deals have a standard deviation of 0.3."""
    about = {"setup_id": 0, "setup": "", "training_run": run, "strategy": name, "free": free}
    about |= {"deals": deals, "squares": 0.09 * deals, "changed": 0.5}
    return pd.DataFrame(
        [about | {"rule": "never", "mean": never}, about | {"rule": "always", "mean": always}]
    )


@pytest.mark.parametrize(
    ("given", "verdict"),
    [
        (costs(0.2, 0), "dominant"),
        (costs(0.2, 0.1), "useful"),
        (costs(0.05, 0), "useful"),
        (costs(0.2, 0, deals=100), "unclear"),
        (costs(0, 0.1), "dead"),
        (costs(0.015, 0.1), "dead"),
        (costs(0, 0.1, deals=100), "unclear"),
        (costs(0, 0, free=0.01), "unclear"),
        (costs(-0.05, 0.1), "harmful"),
        (pd.concat([costs(0.001 * run, 0.1, run=run) for run in range(1, 6)]), "dead"),
        (pd.concat([costs(0, 0.1, run=1), costs(0.04, 0.1, run=2)]), "unclear"),
    ],
)
def test_a_verdict_needs_its_whole_interval(given, verdict):
    assert verdicts_of(given, 0.03)["verdict"].tolist() == [verdict]


def test_a_verdict_allows_for_the_number_of_comparisons():
    alone = costs(0.032, 0.1, deals=1000)
    crowd = pd.concat([alone, *(costs(0.3, 0.3, name=f"other {n}") for n in range(30))])
    one, among = (
        verdicts_of(given, 0.03).set_index("strategy").loc["move"] for given in (alone, crowd)
    )
    assert (one["verdict"], among["verdict"]) == ("useful", "unclear")
    assert one["never_low"] == among["never_low"] > 0


@pytest.mark.parametrize(
    ("clear", "effect", "margin", "status"),
    [
        (True, 0.03, 0.02, "holds"),
        (True, -0.05, 0.02, "reversed"),
        (True, 0, 0.02, "absent"),
        (True, 0, 0.08, "unclear"),
        (False, 0.05, 0.02, "uneven"),
        (False, 0.02, 0.03, "no edge seen"),
    ],
)
@pytest.mark.parametrize("sign", [1, -1])
def test_a_finding_is_judged_by_a_rungs_interval(clear, effect, margin, status, sign):
    rows = pd.DataFrame({"seat": [0, 1], "effect": [sign * effect, -sign * effect]})
    for ends, width in ((("low", "high"), margin), (("least", "most"), 1.4 * margin)):
        rows[ends[0]], rows[ends[1]] = rows["effect"] - width, rows["effect"] + width
    assert rungs._status(rungs.Finding("", 0, 0, sign * 0.1, clear), rows)[0] == status
