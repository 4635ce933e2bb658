"""A game file in headless Chromium."""

import pytest

import pangaia_sim as ps
from pangaia_sim.lab.replay.sitting import HUMAN
from tests.play.test_browser import browser  # noqa: F401  A fixture.
from tests.web.page import Page
from tests.web.serving import new_game, served


@pytest.mark.ci
def test_a_game_with_secrets_is_played_by_clicks(browser, tmp_path):  # noqa: F811
    path = tmp_path / "bluff-1.json"
    with served(new_game("bluff.py", [HUMAN, "random"]), path, adviser="random") as client:
        page = Page(browser, client.address)
        assert "card of the second seat: ?" in page.text("body") and "rolls" not in page.text(
            "#story"
        )
        page.play_out(client.match)
    assert ps.GameRecord.load(path).state.over
