"""`pangaia evaluate` and `pangaia compare`."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.core.digests import digest
from pangaia_sim.lab.benchmark import TASKS, scoring, tasks
from pangaia_sim.lab.benchmark.cards import Scorecard

PAGE = (Path(__file__).parents[2] / "docs/benchmark.md").read_text(encoding="utf-8")
OLD_CARD = Path(__file__).parents[1] / "release/stored_542cdb3/scorecard.json"


class OnlyGods:
    observation_version = 1

    def options(self, game):
        if game.name != "gods":
            raise ps.InputError("it knows only Gods")
        return {}

    def act_batch(self, observations, masks):
        return masks.argmax(axis=1)


class Learner:
    def __init__(self):
        self.lessons = []

    def act_batch(self, observations, masks):
        return masks.argmax(axis=1)

    def adapted(self, game, steps):
        self.lessons.append((game, steps))
        return "heuristic"


@pytest.fixture(scope="module")
def cards():
    """Three `seeds` of a careless method, and a careful one."""
    agents = [f"heuristic:epsilon={share},name=careless" for share in (0.45, 0.5, 0.55)]
    tasks = ["gods-2p-v2", "sprout-2p-v1"]
    return [ps.evaluate(one, tasks, quick=True, workers=1) for one in [*agents, "heuristic"]]


def test_the_tasks_rivals_and_deals_stay_as_they_are():
    """A change to any of them needs tasks of a new version, beside these."""
    first = {name: task[:2] for name, task in TASKS.items() if name.endswith("-v1")}
    assert digest([first, tasks.RIVALS, tasks.PARTY_GAMES]) == "d375b65c14e999a2"
    card = ps.evaluate("heuristic", ["forests-2p-v1", "gods-2p-v1", "sprout-2p-v1"], quick=True)
    assert card.ratings["rating"].round(2).tolist() == [65.35, 68.68, 92.5]


def test_version_2_stays_as_it_is():
    """Its ladder too: the rungs' ratings hold only while they make the same moves."""
    second = {name: task._replace(about="") for name, task in TASKS.items() if name.endswith("-v2")}
    assert digest([second, tasks.LADDER]) == "c456297ec17d9e96"
    card = ps.evaluate("heuristic", "*-2p-v2", quick=True)
    assert card.ratings["rating"].round().tolist() == [1750, 1899, 33]


@pytest.mark.parametrize("game", tasks.FROZEN_NETS)
def test_the_frozen_net_is_still_shipped(game):
    assert ps.agent("net:release=1").options(ps.make(game))["checksum"] == tasks.FROZEN_NETS[game]


@pytest.mark.parametrize("name", TASKS)
def test_a_task_is_valid_plays_whole_deals_and_is_in_the_manual(name):
    plan = scoring._plan(name, ps.agent(Learner()), quick=False)
    rivals = tasks.LADDER if TASKS[name].ladder else tasks.RIVALS
    for rival, games in plan.games.items():
        assert games * len(plan.setups) == rivals.get(rival, tasks.PARTY_GAMES)
    assert f"| `{name}` | {TASKS[name].about} |" in PAGE


def test_a_rating_is_the_mean_of_its_win_rates_and_is_the_same_on_any_workers():
    one, two = (ps.evaluate("net:release=1", "gods-setups", quick=True, workers=n) for n in (1, 2))
    assert one.to_dict() == two.to_dict()
    (rating,), rates = one.ratings.to_dict("records"), one.matches.set_index("rival")
    assert rating["rating"] == pytest.approx(100 * rates["win_rate"].mean())
    assert 100 * rates["low"].mean() < rating["low"] < rating["rating"] < rating["high"]
    assert rates["win_rate"]["random"] > 0.95 and rates["win_rate"]["net"] == pytest.approx(0.5)


def test_the_manuals_example_runs():
    exec(PAGE.partition("```python")[2].partition("```")[0], names := {})
    assert len(names["cards"]) == 2


def test_a_rung_is_rated_where_the_ladder_has_it():
    rung = "net:release=1,skill=50"
    (found,) = ps.evaluate(rung, "gods-2p-v2", quick=True).ratings.itertuples()
    assert found.low < TASKS["gods-2p-v2"].ladder[list(tasks.LADDER).index(rung)] < found.high
    assert found.high - found.low < 250


def test_an_agent_adapts_to_each_held_out_setup_and_then_plays_the_same_deals(monkeypatch):
    monkeypatch.setattr(scoring, "LADDER", dict.fromkeys(tasks.LADDER, 64))
    learner, task = Learner(), TASKS["gods-adapted-v2"]
    adapted = ps.evaluate(learner, "gods-adapted", quick=True)
    assert learner.lessons == [(ps.make("gods", **keys), task.steps) for keys in task.setups]
    cold = ps.evaluate("heuristic", "gods-[ar]*-v2", quick=True)
    assert list(cold.skipped) == ["gods-adapted-v2"]
    assert adapted.deals.drop(columns="task").equals(cold.deals.drop(columns="task"))


def test_a_card_keeps_each_deals_result_through_its_file(cards, tmp_path):
    cards[0].save(tmp_path / "card.json")
    card = Scorecard.load(tmp_path / "card.json")
    assert card.to_dict() == cards[0].to_dict() and card.deals.equals(cards[0].deals)
    rates = card.deals.groupby(["task", "rival"], sort=False)["win"].mean()
    assert rates.tolist() == pytest.approx(card.matches["win_rate"].tolist())


def test_methods_are_compared_over_their_seeds(cards):
    found = ps.compare(cards)
    assert found.methods[["method", "seeds"]].to_numpy().tolist() == [
        ["heuristic", 1],
        ["careless", 3],
    ]
    assert found.improvement.iloc[0].tolist()[:3] == ["heuristic", "careless", 1]
    ratings = found.ratings.set_index(["method", "task"])
    own = cards[3].ratings.set_index("task")
    assert ratings.loc["heuristic"].to_numpy() == pytest.approx(own.to_numpy(), abs=0.01)
    seeds = [card.ratings["rating"][0] for card in cards[:3]]
    rating, low, high = ratings.loc["careless", "gods-2p-v2"]
    assert low < min(seeds) < rating < max(seeds) < high
    with pytest.raises(ps.InputError, match="quick"):
        ps.compare([cards[0], replace(cards[1], quick=False)])


def test_a_folder_is_a_method_and_a_card_counts_once(cards, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, card in enumerate(cards[:3]):
        card.save(f"ours/{seed}.json")
    assert main(["evaluate", "random", "--task", "sprout-2p", "--quick", "--out", "a.json"]) == 0
    assert main(["compare", "ours", "a.json", "ours/1.json", "--plot", "a.png"]) == 0
    assert "lacks them: gods-2p-v2" in capsys.readouterr().out and Path("a.png").stat().st_size
    assert main(["compare", "ours/1.json", "ours", "a.json", "./a.json", "--json"]) == 0
    methods = json.loads(capsys.readouterr().out)["methods"]
    assert {row["method"]: row["seeds"] for row in methods} == {"ours": 3, "random": 1}


def test_a_card_of_542cdb3_opens_whole_and_is_compared(cards):
    card, stored = Scorecard.load(OLD_CARD), json.loads(OLD_CARD.read_text())
    assert card.ratings.to_dict("records") == stored["ratings"]
    assert card.matches.drop(columns="weight").to_dict("records") == stored["matches"]
    unpickled, tables = object.__new__(Scorecard), ("matches", "ratings")
    unpickled.__setstate__(stored | {name: pd.DataFrame(stored[name]) for name in tables})
    assert unpickled.to_dict() == card.to_dict()
    old = ps.compare(OLD_CARD).ratings.drop(columns="method")
    pd.testing.assert_series_equal(old["rating"], card.ratings["rating"])
    widths = [table["high"] - table["low"] for table in (old, card.ratings)]
    assert (widths[0] / widths[1]).between(1, 1.5).all()
    assert ps.compare({"old": OLD_CARD, "new": cards[3]}).improvement["probability"][0] == 0.5


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"format": 3}, "upgrade"),
        ({"format": "one"}, "no scorecard"),
        ({"matches": []}, "matches: List should have at least 1"),
        ({"deals": [{"task": "a", "rival": "", "wins": {"1": 2}}]}, "less than or equal to 1"),
    ],
)
def test_a_file_that_is_no_card_is_refused(cards, tmp_path, change, fault):
    (tmp_path / "a.json").write_text(json.dumps(cards[0].to_dict() | change))
    with pytest.raises(ps.InputError, match=fault):
        ps.compare(tmp_path)


def test_tasks_that_an_agent_cannot_play_are_skipped_unless_they_are_named(monkeypatch):
    monkeypatch.setattr(scoring, "RIVALS", {"random": 96})
    card = ps.evaluate(OnlyGods(), quick=True)
    assert list(card.ratings["task"]) == [
        f"gods-{kind}-v1" for kind in ("2p", "3p", "4p", "setups")
    ]
    assert card.skipped["sprout-1p-v1"] == "it knows only Gods"
    assert ps.evaluate("random", quick=True).ratings["task"].iloc[-1] == "all"
    with pytest.raises(ps.InputError, match="forests-2p-v1: it knows only Gods"):
        ps.evaluate(OnlyGods(), ["gods-2p", "forests-2p"])


def test_the_command_prints_tables_or_json_and_names_a_slip(capsys):
    words = ["evaluate", "random", "--task", "Sprout-2p", "--quick"]
    assert main(words) == 0
    assert "a quick run" in capsys.readouterr().out
    assert main([*words, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["matches"][0]["games"] == 120
    assert main(["evaluate", "random", "--task", "gods-2p-v7"]) == 2
    assert "gods-2p-v2" in capsys.readouterr().err
