import dataclasses
import re
import shlex
import shutil
from collections.abc import Mapping

import numpy as np
import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.core import topics
from pangaia_sim.games import rules_of
from pangaia_sim.lab.reports import document
from pangaia_sim.lab.reports.topics import topics_of
from tests.release.kept import STORED

SHIPPED = ("forests", "gods", "sprout")


def pig_study(**keys):
    return ps.study({"game": "pig", "games": 400, "agents": ["random"], **keys})


def test_a_true_advantage_is_stated_with_its_interval():
    results = pig_study(setup={"goal": 1, "players": 3})
    first = ps.win_rates(results, "seat", confidence=1 - 0.05 / 3).iloc[0]  # The best of three.
    (finding,) = ps.report(results).findings
    rate = f"{first['win_rate']:.1%} ({100 * first['low']:.1f} to {100 * first['high']:.1f})"
    assert finding.startswith(f"With 3 players the first seat wins {rate} and the third seat")
    assert finding.endswith("fair is 33.3%. The difference is clear.")


def test_fair_seats_in_many_setups_yield_no_claim():
    results = pig_study(games=100, sweep={"goal": range(1, 81)})
    winners = np.random.default_rng(1).integers(2, size=len(results) // 2).repeat(2)
    report = ps.report(results.assign(win=(results["seat"] == winners).astype(float)))
    rates = report.tables["win_rate_by_seat"]
    assert ((rates["low"] > 0.5) | (rates["high"] < 0.5)).any()
    assert report.findings[0].startswith("In 0 of 80 cases")
    assert report.findings[1].endswith("The data cannot tell any seat from fair.")
    assert not report.tables["change_in_win_rate_by_seat"]["clear"].any()


def test_a_variant_is_compared_with_its_own_unchanged_setup():
    results = pig_study(sweep={"players": [2, 3]}, variants={"sprint": {"goal": 1}, "same": {}})
    report = ps.report(results)
    changes = report.tables["change_in_win_rate_by_seat"].set_index(["setup", "label"])
    wins = results[results["seat"] == 0].groupby(["players", "variant"])["win"].mean()
    row = changes.loc["players=3, sprint", "first seat"]
    assert (row["baseline"], row["clear"]) == ("players=3", True)
    assert row["value"] == pytest.approx(wins[3, "sprint"] - wins[3, "unchanged"])
    assert "players=3" not in changes.index  # A third seat changes what is fair.
    told = " ".join(report.findings)
    assert "With 3 players, the variant sprint changes the first seat's win rate by +" in told
    assert "With 2 players, the variant same has no clear effect. The data cannot tell" in told
    assert "Going from players=2 to players=3 changes" in told


def test_margins_and_comebacks_match_a_plain_count():
    results = pig_study(setup={"players": 3})
    tables = ps.report(results).tables
    scores = np.sort(results["score"].to_numpy().reshape(-1, 3))
    assert tables["margins"]["value"][0] == pytest.approx((scores[:, 2] - scores[:, 1]).mean())
    comebacks = tables["comebacks"].set_index("label")["value"]
    trailed = results.loc[results["win"] == 1, "deficit"] > 0
    assert comebacks["the winner had trailed"] == pytest.approx(trailed.mean())


def test_the_page_stands_alone_keeps_names_as_text_and_its_games_replay(tmp_path, monkeypatch):
    name = "=<script>$\\x$"
    agents = [f"random:name='{name}'", "uct:sims=2"]
    results = pig_study(games=20, title=name, agents=agents, variants={name: {"goal": 9}})
    ps.report(results, tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "<script" not in page
    assert "=&lt;script&gt;$\\x$" in page
    assert set(re.findall(r'(?:src|href)="(#|.{5})', page)) == {"#", "data:", "games"}
    assert page.count("<img") == len(list(tmp_path.glob("*.png"))) > 5
    assert f"'{name}" in set(pd.read_csv(tmp_path / "summary.csv")["setup"])

    games = pd.read_csv(tmp_path / "games_to_watch.csv").set_index("kind")
    assert games.loc["longest", "rounds"] == results["rounds"].max()
    margins = results.groupby("game_id")["score"].agg(np.ptp)
    assert margins[games.loc["closest", "game_id"]] == margins.min()
    assert margins[games.loc["most one-sided", "game_id"]] == margins.max()
    monkeypatch.chdir(tmp_path)
    for game in games.itertuples():
        *command, path = shlex.split(game.command)
        assert command == ["pangaia", "replay"]
        assert ", ".join(map(str, ps.GameRecord.load(path).state.scores())) == game.scores


def test_a_report_on_a_file_goes_beside_it_and_never_into_another_study(tmp_path, capsys):
    ps.save_results(ps.simulate("pig", "random", 1), tmp_path / "one.csv")
    assert main(["report", str(tmp_path / "one.csv")]) == 0
    assert (tmp_path / "one-report" / "report.html").exists()
    ps.study({"game": "pig", "games": 1, "agents": "random"}, tmp_path / "study")
    assert main(["report", str(tmp_path / "one.csv"), "--out", str(tmp_path / "study")]) == 2
    assert "holds another study" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["scores.csv", "summary.csv", "games_to_watch.csv"])
def test_a_report_never_replaces_the_results_that_it_is_made_from(tmp_path, name):
    ps.save_results(ps.simulate("pig", "random", 3), tmp_path / name)
    with pytest.raises(ps.InputError, match="would replace"):
        ps.report(tmp_path / name, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert len(ps.load_results(tmp_path / name)) == 6


@pytest.mark.parametrize("plot", ["win_rate_by_seat", "change_in_length", "game_length"])
def test_long_names_that_differ_at_their_end_are_told_apart_in_a_plot(plot):
    stem = "the race to the goal is made shorter than the rules have it, by a matter of "
    variants = {f"{stem}{cut}": {"goal": 50 - cut} for cut in (10, 20)}
    (axes,) = ps.report(pig_study(games=30, variants=variants)).plot(plot).axes
    texts = [text.get_text() for text in (*axes.get_yticklabels(), *axes.get_legend().texts)]
    assert {text.replace("\n", " ") for text in texts} >= set(variants)


def test_a_long_name_gets_a_short_label_everywhere(tmp_path):
    name = "w" * 5000
    report = ps.report(ps.simulate("pig", [f"random:name={name}", "uct:sims=2"], 4), tmp_path)
    texts = [path.read_text() for path in (*tmp_path.glob("*.csv"), tmp_path / "report.html")]
    assert not any("w" * 100 in text for text in (*texts, *report.findings))
    assert report.tables["win_rate_by_agent"]["label"][0].startswith("www")
    assert name in ps.GameRecord.load(tmp_path / "games" / "longest.json").agents


def test_a_report_says_first_that_cyclic_seatings_are_biased(tmp_path):
    folder = shutil.copytree(STORED / "studies" / "gods-3-mixed", tmp_path / "old")
    design = STORED / "studies" / "gods-3-mixed.toml"
    assert "biased" in ps.report(ps.study(design, folder)).findings[0]
    assert "biased" not in " ".join(ps.report(ps.study(design)).findings)


@pytest.mark.parametrize(
    ("game", "setup", "marked"),
    [
        ("forests", {}, []),
        ("forests", {"players": 1}, ["own_lake_empty = true"]),
        ("forests", {"blessings": True, "heal_across_lakes": False}, []),
        ("gods", {}, ["challenge = true", "free_walking = true"]),
        ("gods", {"challenge": False}, ["free_walking = true"]),
    ],
)
def test_assumed_readings_are_marked_where_they_apply(game, setup, marked):
    findings = ps.report(ps.simulate(game, "random", 2, setup=setup)).findings
    notes = [finding for finding in findings if finding.startswith(("Assumed", "Played under"))]
    assert re.findall(r"\w+ = \w+", " ".join(notes)) == marked


def test_a_report_says_when_results_were_played_under_former_rules():
    findings = ps.report(STORED / "results" / "forests-solo.parquet").findings
    (note,) = [finding for finding in findings if "former rules" in finding]
    assert "heal_across_lakes = false" in note


def test_results_too_large_for_memory_are_reported_in_part(tmp_path, monkeypatch):
    monkeypatch.setattr(document, "MAX_ROWS", 120)
    ps.save_results(pig_study(sweep={"players": [2, 3]}), tmp_path / "a.parquet")
    report = ps.report(tmp_path / "a.parquet")
    assert set(report.tables["summary"]["games"]) == {10}
    assert "it uses the first 20 games" in report.findings[-1]


def test_results_that_lack_seats_or_their_provenance_are_refused():
    results = pig_study(games=5)
    with pytest.raises(ps.InputError, match="one row for each seat"):
        ps.report(results[results["seat"] == 0])
    with pytest.raises(ps.InputError, match="seats from 0"):
        ps.report(results.assign(seat=results["seat"] + 1))
    results.attrs.clear()
    with pytest.raises(ps.InputError, match="lost their provenance"):
        ps.report(results)


def names_in(value):
    if isinstance(value, Mapping):
        return [name for part in value.values() for name in names_in(part)]
    return [value] if isinstance(value, str) else list(value)


@pytest.mark.parametrize("game", SHIPPED)
def test_topics_name_real_columns_and_their_points_add_up(game):
    results = ps.simulate(game, "random", 20)
    for topic in topics_of(rules_of(game)):
        fields = {f.name for f in dataclasses.fields(topic)} & {"columns", "column", "stage", "end"}
        assert {n for field in fields for n in names_in(getattr(topic, field))} <= set(results)
        if isinstance(topic, topics.Points):
            assert (
                results[names_in(topic.columns)].sum(axis=1).tolist() == results["score"].tolist()
            )


@pytest.mark.ci
@pytest.mark.parametrize("game", SHIPPED)
def test_every_topic_of_a_game_reaches_its_page(game, tmp_path):
    players = [2, 3] if game == "gods" else [1, 3]
    design = {"game": game, "games": 100, "agents": ["heuristic"], "sweep": {"players": players}}
    if game == "gods":
        design["setup"] = {"powers.1.march": 1}  # A card with two effects.
    if game == "forests":
        design = {
            "game": game,
            "games": 100,
            "agents": ["heuristic"],
            "setup": {"blessings": True, "achievements": True},
        }
        design["variants"] = {"solo": {"players": 1, "achievements": False}}
    ps.report(ps.study(design), tmp_path)
    page = (tmp_path / "report.html").read_text()
    for topic in topics_of(rules_of(game)):
        assert f"{topic.title}: the table" in page
    assert set(re.findall(r"also in (\w+\.csv)", page)) < {path.name for path in tmp_path.iterdir()}
