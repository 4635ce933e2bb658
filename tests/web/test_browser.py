"""The page in headless Chromium."""

import pytest

import pangaia_sim as ps
from pangaia_sim.lab.replay.sitting import HUMAN
from tests.play.test_browser import browser  # noqa: F401  A fixture.
from tests.web.page import Page
from tests.web.serving import new_game, served

pytestmark = pytest.mark.ci
NARROW = (390, 780)


@pytest.fixture
def chromium(browser):  # noqa: F811
    yield browser
    assert browser.get_log("browser") == []


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game-1.json"


@pytest.mark.parametrize(
    ("name", "seats", "setup", "size"),
    [
        ("forests", [HUMAN, "heuristic"], {"blessings": True}, (1366, 720)),
        ("forests", [HUMAN], {}, NARROW),
        ("gods", ["heuristic", HUMAN], {}, (1366, 720)),
        ("sprout", [HUMAN, "heuristic"], {}, NARROW),
    ],
    ids=["forests", "solo", "gods", "sprout"],
)
def test_a_whole_game_is_played_by_clicks_and_reviewed(chromium, path, name, seats, setup, size):
    with served(new_game(name, seats, **setup), path) as client:
        page = Page(chromium, client.address, size)
        page.play_out(client.match)
        finished = ps.GameRecord.load(path)
        assert finished.state.over and page.count("#story li") == len(finished.steps())
        assert page.fits()

        page.click("#graph")
        page.wait_for("#play-on")
        step = int(page.find("#slider").get_property("value"))
        assert 0.3 < step / len(finished.steps()) < 0.6
        assert page.click("#play-on") == "ready" and "game-2.json" in page.text("#file")
        assert ps.GameRecord.load(path) == finished


def test_a_reload_in_mid_turn_goes_on_where_it_was(chromium, path):
    with served(new_game("forests"), path) as client:
        page = Page(chromium, client.address)
        while client.match.state.to_dict()["phase"] != "plant":
            page.play(max(page.offered()))
        before = page.text("main"), set(page.offered())
        chromium.refresh()
        page.idle()
        assert (page.text("main"), set(page.offered())) == before
        page.play(action := max(page.offered()))
        assert ps.GameRecord.load(path).moves[-1] == action


def test_hint_refusal_narration_undo_and_another_rival(chromium, path):
    with served(new_game(), path, adviser="net") as client:
        page = Page(chromium, client.address)
        page.click(".spot.space:not(.legal)")
        assert "You cannot play" in page.text("#notice")
        page.click("#hint")
        advised = client.ask("hint")["turns"][0]["actions"][0]
        assert "%" in page.text("#hints")
        assert advised in page.find(".advised").get_attribute("data-actions")

        page.play("claim b1")
        page.choose("#rival", "heuristic")
        chromium.execute_script("document.querySelector('#pace option').value = 1e6")
        page.choose("#pace", "1000000")
        page.offered()["end turn"][0].click()
        page.wait_for("#skip")
        assert "End the turn" in page.text("#advice") and not page.count(".spot.legal")
        page.click("#skip")
        assert page.text("#standing") == "Your move" and "Claim" in page.text("#story")
        page.click("#undo")
    record = ps.GameRecord.load(path)
    assert (record.moves, record.agents) == (("claim b1",), (HUMAN, "heuristic"))


def test_a_game_is_played_by_keys_alone(chromium, path):
    from selenium.webdriver import ActionChains, Keys

    def press(*keys):
        for key in keys:
            ActionChains(chromium).send_keys(key).perform()
            page.idle()
        return chromium.switch_to.active_element.get_attribute("data-actions")

    with served(new_game(turns=2), path) as client:
        page = Page(chromium, client.address)
        chromium.execute_script("document.activeElement.blur()")
        assert press(Keys.RIGHT) == "claim b1|wall b1"
        assert "paying 1 population" in page.text("#tip")
        assert press(Keys.RIGHT) == "wall c1"
        assert press(Keys.LEFT, Keys.ENTER, Keys.DOWN) == "wall b1"
        assert press(Keys.ESCAPE) == "claim b1|wall b1"
        press(Keys.SPACE, "1")
        assert ps.GameRecord.load(path).moves == ("claim b1",)
        press("u", "h")
        assert ps.GameRecord.load(path).moves == () and "would play" in page.text("#hints")
        for _ in range(40):
            if page.idle() != "over":
                press(Keys.ENTER)
        assert ps.GameRecord.load(path).state.over
        page.wait_for("#graph")


def test_the_screen_is_blank_between_two_people(chromium, path):
    with served(new_game(seats=[HUMAN, HUMAN]), path) as client:
        page = Page(chromium, client.address)
        page.click("#hand-over")
        for action in ("claim b1", "pick up", "end turn"):
            page.play(action)
        (card,) = client.match.state.to_dict()["seats"][0]["hand"]
        assert card in page.text("body")
        for _ in range(2):
            page.click("#hand-over")
            assert card not in page.text("body")
        assert "claim h9" in page.offered()


def test_a_stale_page_catches_up_and_one_without_a_server_says_so(browser, path):  # noqa: F811
    with served(new_game(), path) as client:
        page = Page(browser, client.address)
        client.ask("move", action="claim b1")
        page.play("pick up")
        assert "has gone on since" in page.text("#notice") and "end turn" in page.offered()
    page.play("end turn")
    assert "game-1.json" in page.text("#trouble")
    assert ps.GameRecord.load(path).moves == ("claim b1",)
    assert {entry["source"] for entry in browser.get_log("browser")} == {"network"}


def test_users_names_stay_text(chromium, tmp_path):
    name = "<img src=x onerror=a()>&amp;"
    seats, party = [HUMAN, f"random:name={name}"], [{"plant": name}, {}]
    with served(new_game("sprout", seats, party=party), tmp_path / f"{name}.json") as client:
        page = Page(chromium, client.address)
        for part in ("#picture", "#seats", "#rival", "#file"):
            assert name in page.text(part)
        assert not page.count("img")
