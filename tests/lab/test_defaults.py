"""With nothing said of the players, a changed rule is judged by players who have adapted to it."""

import pytest

import pangaia_sim as ps

pytestmark = pytest.mark.ci
SHORT = {"game": "gods", "games": 2, "setup": {"turns": 1}}


def test_a_study_of_a_changed_rule_is_played_by_adapted_nets():
    results = ps.study(SHORT, workers=1)
    assert set(results["agent"]) == {"net"}
    assert results["training_run"].max() == 5


def test_a_tuning_ends_with_adapted_players(tmp_path):
    search = {"choices": {"extra_points.2": [0]}, "target": {"even_seats": True}}
    ps.tune(SHORT | search | {"agents": ["net"], "second_games": 2}, tmp_path, workers=1)
    (check,) = tmp_path.glob("check*/results.parquet")
    assert "adapted" in ps.load_results(check)
