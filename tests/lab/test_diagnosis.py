"""Studies with `strategies`, `ladder` and `maps`."""

import re
import tomllib
from pathlib import Path

import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.lab.store import tasks
from pangaia_sim.lab.studies.diagnosis.probes import own_seed
from pangaia_sim.lab.studies.running import diagnoses_of, plan_of
from tests.lab.test_studies import assert_same

PAGE = (Path(__file__).parents[2] / "docs/diagnosis.md").read_text(encoding="utf-8")
PIG = {"game": "pig", "games": 64, "seed": 1, "agents": ["random"], "setup": {"goal": 20}}
GODS = {"game": "gods", "games": 60, "agents": ["heuristic"], "setup": {"turns": 6}}
ADAPTING = GODS | {
    "games": 20,
    "agents": ["net"],
    "adapt": {"games": 64, "runs": 1},
    "strategies": ["battle"],
}


def study(design, out=None, **how):
    return ps.study(design, out, **{"workers": 1} | how)


def costs(plan):
    return [f"{key}: {part.cost()}" for key, part in diagnoses_of(plan).items()]


def tables(design):
    return ps.report(study(design)).tables


@pytest.fixture
def played(monkeypatch):
    """The line-up and the number of games of each shard that is played."""
    seen, run = [], tasks.Playing.run

    def note(task, *how):
        result = run(task, *how)
        seen.append((task.job.lineup.label, task.shard.games))
        return result

    monkeypatch.setattr(tasks.Playing, "run", note)
    return seen


@pytest.mark.parametrize("players", [2, 3])
def test_a_cost_is_what_a_restricted_seat_loses_of_its_share(players):
    setup = {"turns": 12, "players": players}
    (row,) = tables(GODS | {"setup": setup, "strategies": ["Top"]})["strategies"].to_dict("records")
    for rule in ("never", "always"):
        held = f"heuristic:{rule}=top"
        rows = ps.simulate("gods", [held, *["heuristic"] * (players - 1)], 60, setup=setup)
        assert row[rule] == pytest.approx(1 / players - rows[rows["agent"] == held]["win"].mean())
    assert row["never"] > 0.05
    assert 0 < row["games_changed"] <= 1


def test_a_party_is_restricted_as_a_whole_and_compared_on_the_same_deals():
    design = {
        "game": "forests",
        "agents": "heuristic",
        "games": 40,
        "setup": {"players": 1},
        "strategies": ["heal"],
    }
    (row,) = tables(design)["strategies"].to_dict("records")
    free, held = (
        ps.simulate("forests", spec, 40, setup={"players": 1})["win"].mean()
        for spec in ("heuristic", "heuristic:never=heal")
    )
    assert row["never"] == pytest.approx(free - held)
    assert row["never"] > 0


def test_a_move_that_is_never_on_offer_is_dead():
    setup = {"turns": 3, "wall_cost": 50}
    report = ps.report(study(GODS | {"games": 800, "setup": setup, "strategies": ["wall"]}))
    assert any("Dead" in told and "wall (hardly ever played)" in told for told in report.findings)


def test_a_restricted_agent_keeps_its_own_restriction():
    design = GODS | {"agents": ["heuristic:never=wall"], "strategies": ["wall", "top"]}
    (row,) = tables(design)["strategies"].to_dict("records")
    agents = ["heuristic:never=wall+top,name=held", "heuristic:never=wall"]
    rows = ps.simulate("gods", agents, 60, setup={"turns": 6})
    assert row["never"] == pytest.approx(0.5 - rows[rows["agent"] == "held"]["win"].mean())


def test_variants_are_diagnosed_on_request():
    design = PIG | {"sweep": {"players": [2, 3]}, "variants": {"long": {"goal": 30}}}
    for variants, setup_ids in ((False, {0, 2}), (True, {0, 1, 2, 3})):
        found = tables(design | {"strategies": {"names": ["hold"], "variants": variants}})
        assert set(found["strategies"]["setup_id"]) == setup_ids
        assert found["strategies_by_setup"].shape == (1, 1 + len(setup_ids))


def test_a_finished_study_plays_only_what_is_new_and_ends_as_a_fresh_one(tmp_path, played):
    study(PIG, tmp_path)
    played.clear()
    study(PIG | {"strategies": ["hold"]}, tmp_path)
    assert {name for name, _ in played} == {"free", "never=hold vs free", "always=hold vs free"}
    assert (
        f"{sum(games for _, games in played)} games"
        in costs(plan_of(PIG | {"strategies": ["hold"]}))[0]
    )
    played.clear()
    grown = study(PIG | {"strategies": True}, tmp_path)
    assert {name for name, _ in played} == {"never=roll vs free", "always=roll vs free"}
    assert_same(grown, study(PIG | {"strategies": True}))
    assert "diagnosis" not in study(PIG, tmp_path).attrs["pangaia"]


def test_a_stopped_diagnosis_goes_on(tmp_path, played, monkeypatch):
    design, run = PIG | {"strategies": True}, tasks.Playing.run

    def stop(task, *how):
        if "always=roll" in task.job.lineup.label:
            raise KeyboardInterrupt
        return run(task, *how)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(tasks.Playing, "run", stop)
        study(design, tmp_path)
    resumed = study(design, tmp_path)
    assert sum(games for _, games in played) == 64 * 6
    assert_same(resumed, study(design))


def test_restricted_nets_and_their_control_train_alike_against_the_adapted_net(tmp_path, trained):
    assert "3 trainings of 16 games" in costs(plan_of(ADAPTING))[0]
    results = study(ADAPTING, tmp_path / "first")
    adapting, *others = trained
    adapted = results.attrs["pangaia"]["setups"][0]["adapted"][0]["net"]["checksum"]
    starts, rivals = (
        [getattr(t, part).options(t.game) for t in others] for part in ("start", "against")
    )
    assert {options["checksum"] for options in starts + rivals} == {adapted}
    held = [(options.get("never"), options.get("always")) for options in starts + rivals]
    assert held == [(None, None), ("battle", None), (None, "battle"), *[(None, None)] * 3]
    assert len({(t.games, t.seed) for t in others}) == 1
    assert adapting.against is None
    assert ps.report(results).tables["strategies"]["adapted"].tolist() == [False, True]
    moved = (tmp_path / "first").rename(tmp_path / "moved")
    assert_same(study(ADAPTING, moved), results)
    assert len(trained) == 4


def test_a_ladder_gives_the_games_that_simulate_gives():
    agents = ["random", "heuristic"]
    variants = {"head start": {"extra_points": [0, 500, 0, 0]}}
    report = ps.report(study(GODS | {"games": 96, "variants": variants, "ladder": agents}))
    (step,) = report.tables["ladder"].to_dict("records")
    rows = ps.simulate("gods", agents, 96, setup={"turns": 6})
    assert step["win_rate"] == pytest.approx(rows[rows["agent"] == "heuristic"]["win"].mean())
    assert step["step"] == "up"
    rates = report.tables["win_rates_by_rung"].set_index(["setup_id", "rung", "seat"])["win_rate"]
    rows = ps.simulate("gods", "random", 96, setup={"turns": 6})
    assert rates[0, "random", "first seat"] == pytest.approx(rows.query("seat == 0")["win"].mean())
    checks = report.tables["findings_on_every_rung"].query("setup_id == 1")
    assert set(checks["status"]) == {"holds"}
    assert set(checks["finding"]) == {
        "the second seat is favoured",
        "the second seat wins more than with 2 players",
    }
    assert len(checks) == 4


def test_the_deal_does_not_decide_all_for_an_agent_without_chance():
    luck = tables(GODS | {"games": 320, "ladder": ["random", "net"]})["luck_of_the_deal"]
    careful, careless = luck[luck["rung"] == "net"]["share"]
    assert 0.95 > careful > careless > 0


def test_parties_climb_the_ladder_on_the_same_deals():
    design = {"game": "forests", "games": 32, "setup": {"players": 1}}
    (step,) = tables(design | {"ladder": ["random", "heuristic"]})["ladder"].to_dict("records")
    for spec, column in (("heuristic", "win_rate"), ("random", "level")):
        rows = ps.simulate("forests", spec, 32, setup={"players": 1})
        assert step[column] == pytest.approx(rows["win"].mean())


def test_searches_play_fewer_games_and_any_game_has_a_ladder():
    # Alone: 4,000 + 1,000 + 125. Steps: 1,000 + 126. Luck: twice 4,000.
    assert costs(plan_of(PIG | {"games": 9000, "ladder": True})) == [
        "ladder: 3 rungs, 14,251 games"
    ]


def test_maps_are_ranked_and_their_ends_are_measured_on_other_deals(tmp_path, played):
    design = {"game": "forests", "agents": "heuristic", "games": 30, "maps": 4}
    found = ps.report(study(design, tmp_path)).tables
    ranked, ends = found["maps_ranked"].query("seat == 0"), found["best_and_worst_maps"]
    assert ranked["gap"].is_monotonic_increasing
    for row in ranked.itertuples():
        rows = ps.simulate("forests", "heuristic", 30, setup={"map": row.map})
        assert row.win_rate == pytest.approx(rows.query("seat == 0")["win"].mean())
    picked = ends.query("seat == 0 and map > 0")
    assert picked["map"].tolist() == ranked["map"].tolist()
    assert picked["picked"].tolist() == ["fairest"] * 2 + ["least fair"] * 2
    best = picked.iloc[0]
    seed, setup = own_seed(0, "maps"), {"map": best["drawing"]}
    rows = ps.simulate("forests", "heuristic", 120, seed, setup=setup)
    assert best["win_rate"] == pytest.approx(rows.query("seat == 0")["win"].mean())
    played.clear()
    study(design | {"maps": 5}, tmp_path)
    assert sum(games for _, games in played) in (30, 30 + 120)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"strategies": "wall"}, "strategies must be true, a list of names or a table"),
        ({"strategies": []}, "at least 1"),
        ({"strategies": ["wal"]}, "strategies: .*kind of move.*wall"),
        ({"strategies": {"margin": 3}}, "strategies.margin"),
        ({"strategies": {"training": 100}}, "only to a study with adapt"),
        ({"strategies": True, "agents": [lambda state, rng: 0]}, "only a compiled agent"),
        ({"strategies": ["wall"], "agents": ["random:never=wall"]}, "already held"),
        ({"ladder": ["net"]}, "at least 2"),
        ({"ladder": ["net", "net"]}, "two rungs are named"),
        ({"ladder": ["net", "nett"]}, "ladder: .*nett"),
        ({"maps": 10}, "no random maps"),
        ({"maps": 10**9}, "maps.count"),
        ({"game": "forests", "setup": {"map": 3}, "maps": 10}, "no fixed map"),
        ({"game": "forests", "setup": {}, "maps": {"count": 999, "games": 99_999}}, "the limit"),
    ],
)
def test_a_bad_request_is_refused_before_a_game_is_played(keys, cause, tmp_path):
    with pytest.raises(ps.InputError, match=cause):
        study(GODS | keys, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_examples_of_the_manual_work(capsys):
    (file,), (code,) = (
        re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL) for language in ("toml", "python")
    )
    assert len(costs(plan_of(tomllib.loads(file)))) == 3
    exec(code, {})
    assert "battle" in capsys.readouterr().out


@pytest.mark.ci
def test_the_command_says_the_cost_and_the_results_alone_give_the_report(tmp_path, capsys):
    file = tmp_path / "study.toml"
    file.write_text(
        'game = "forests"\ngames = 48\nstrategies = ["peak"]\nmaps = 2\n'
        'ladder = ["random:name=<b>$x$", "heuristic"]\n'
    )
    assert not main(["study", str(file), "--out", str(tmp_path / "out"), "--workers", "1"])
    assert "strategies: 1 kind of move, 144 games" in capsys.readouterr().out
    ps.save_results(ps.load_results(tmp_path / "out"), tmp_path / "alone.csv")
    alone = ps.report(tmp_path / "alone.csv")
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "<b>$x$" not in page
    assert alone.findings == ps.report(tmp_path / "out").findings
    for name in ("strategies", "ladder", "luck_of_the_deal", "best_and_worst_maps", "maps_ranked"):
        assert (tmp_path / f"out/{name}.png").exists()
        assert f"{name}.csv" in page


@pytest.mark.ci
def test_a_cluster_gives_the_diagnosis_of_a_local_run(client, tmp_path):
    design = ADAPTING | {"ladder": ["random", "net"]}
    assert_same(study(design, tmp_path, scheduler=client.scheduler.address), study(design))
