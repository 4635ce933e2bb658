"""`pangaia evaluate`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.core.digests import digest
from pangaia_sim.lab.benchmark import TASKS, scoring, tasks

PAGE = (Path(__file__).parents[2] / "docs/benchmark.md").read_text(encoding="utf-8")


class OnlyGods:
    observation_version = 1

    def options(self, game):
        if game.name != "gods":
            raise ps.InputError("it knows only Gods")
        return {}

    def act_batch(self, observations, masks):
        return masks.argmax(axis=1)


def test_the_tasks_rivals_and_deals_stay_as_they_are():
    """A change to any of them needs tasks of a new version, beside these."""
    first = {name: task[:2] for name, task in TASKS.items() if name.endswith("-v1")}
    assert digest([first, tasks.RIVALS, tasks.PARTY_GAMES]) == "d375b65c14e999a2"
    card = ps.evaluate("heuristic", ["forests-2p-v1", "gods-2p-v1", "sprout-2p-v1"], quick=True)
    assert card.ratings["rating"].round(2).tolist() == [65.35, 68.68, 92.5]


@pytest.mark.parametrize("game", tasks.FROZEN_NETS)
def test_the_frozen_net_is_still_shipped(game):
    """Before shipping another, keep this file in the package and name it in the tasks."""
    assert ps.agent("net").options(ps.make(game))["checksum"] == tasks.FROZEN_NETS[game]


@pytest.mark.parametrize("name", TASKS)
def test_a_task_is_valid_plays_whole_deals_and_is_in_the_manual(name):
    for match in scoring._matches(name, ps.agent("random"), quick=False):
        assert match.games * len(match.setups) == tasks.RIVALS.get(match.rival, tasks.PARTY_GAMES)
    assert f"| `{name}` | {TASKS[name].about} |" in PAGE


def test_a_rating_is_the_mean_of_its_win_rates_and_is_the_same_on_any_workers():
    one, two = (ps.evaluate("net", "gods-setups", quick=True, workers=n) for n in (1, 2))
    assert one.to_dict() == two.to_dict()
    (rating,), rates = one.ratings.to_dict("records"), one.matches.set_index("rival")
    assert rating["rating"] == pytest.approx(100 * rates["win_rate"].mean())
    assert 100 * rates["low"].mean() < rating["low"] < rating["rating"] < rating["high"]
    assert rates["win_rate"]["random"] > 0.95 and rates["win_rate"]["net"] == pytest.approx(0.5)


def test_a_ratings_interval_covers_the_truth():
    rng, truth, covered = np.random.default_rng(1), np.array([0.99, 0.7, 0.5, 0.1]), 0
    games = pd.DataFrame({"game_id": range(384), "deal": range(384), "players": 2})
    games["rival"] = np.repeat(range(4), 96)
    for _ in range(200):
        won = games.assign(win=(rng.random(384) < truth.repeat(96)).astype(float))
        rating = scoring._ratings(ps.win_rates(won, "rival").assign(task="any")).iloc[0]
        covered += rating["low"] <= 100 * truth.mean() <= rating["high"]
    assert 184 <= covered <= 199


def test_tasks_that_an_agent_cannot_play_are_skipped_unless_they_are_named(monkeypatch):
    monkeypatch.setattr(scoring, "RIVALS", {"random": 96})
    card = ps.evaluate(OnlyGods(), quick=True)
    assert list(card.ratings["task"]) == [name for name in TASKS if name.startswith("gods")]
    assert card.skipped["sprout-1p-v1"] == "it knows only Gods"
    assert ps.evaluate("random", quick=True).ratings["task"].iloc[-1] == "all"
    with pytest.raises(ps.InputError, match="forests-2p-v1: it knows only Gods"):
        ps.evaluate(OnlyGods(), "*-2p")


def test_the_command_prints_tables_or_json_and_names_a_slip(capsys):
    words = ["evaluate", "random", "--task", "Sprout-2p", "--quick"]
    assert main(words) == 0
    assert "a quick run" in capsys.readouterr().out
    assert main([*words, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["matches"][0]["games"] == 120
    assert main(["evaluate", "random", "--task", "gods-2p-v7"]) == 2
    assert "gods-2p-v1" in capsys.readouterr().err
