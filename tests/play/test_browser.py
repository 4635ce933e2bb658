"""The replay page in headless Chromium."""

import pytest

import pangaia_sim as ps
from pangaia_sim.games.pictures.shapes import Label
from pangaia_sim.lab.replay import narration, record_from_results
from tests.chromium import headless
from tests.play.games import played, record_of

pytestmark = pytest.mark.ci
PICTURE_TEXTS = "return [...document.querySelectorAll('#picture text')].map(t => t.textContent)"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with headless(tmp_path_factory.mktemp("profile")) as chrome:
        yield chrome


def opened(browser, record, folder):
    record.save(folder / "game.html")
    browser.get((folder / "game.html").as_uri())
    return narration.whole_game(record.game, record.deal, record.moves)


def find(browser, selector):
    return browser.find_element("css selector", selector)


def place(browser):
    return int(find(browser, "#slider").get_property("value"))


def check_shown(browser, steps, index):
    step = steps[index]
    assert place(browser) == index
    assert step.headline(None) in find(browser, "li[aria-current]").text
    texts = [shape.text for shape in step.after.picture().shapes if isinstance(shape, Label)]
    assert browser.execute_script(PICTURE_TEXTS) == texts
    assert find(browser, "#legend b").text == str(step.after.scores()[0])


@pytest.mark.parametrize(("label", "moves"), [("forests", 40), ("gods", 40), ("sprout", 999)])
def test_the_page_steps_through_a_game_with_no_console_error(browser, label, moves, tmp_path):
    from selenium.webdriver import ActionChains, Keys

    record = record_of(label)
    steps = opened(browser, record.until(min(moves, len(record.moves))), tmp_path)
    last, body = len(steps) - 1, find(browser, "body")
    check_shown(browser, steps, 0)
    for keys, index in ((Keys.LEFT, 0), (Keys.RIGHT * 5, 5), (Keys.LEFT, 4), (Keys.END, last)):
        body.send_keys(keys)
        check_shown(browser, steps, index)
    body.send_keys(Keys.HOME, Keys.DOWN)
    check_shown(browser, steps, next(i for i, s in enumerate(steps) if s.round > steps[0].round))

    find(browser, "li:nth-child(9)").click()
    find(browser, "#forward").click()
    check_shown(browser, steps, 9)
    for selector in ("#slider", "#chart"):
        body.send_keys(Keys.HOME)
        ActionChains(browser).click(find(browser, selector)).perform()
        assert 0.4 < place(browser) / last < 0.6
        check_shown(browser, steps, place(browser))

    body.send_keys(Keys.HOME)
    browser.execute_script(f"for (let i = 0; i < {last}; i++) $('forward').click()")
    check_shown(browser, steps, last)
    lines = browser.find_elements("css selector", "#chart .score")
    assert len(lines) == (1 if steps[0].after.game.cooperative else steps[0].after.game.players)
    assert browser.get_log("browser") == []


def test_the_page_plays_by_itself(browser, tmp_path):
    from selenium.webdriver.support.wait import WebDriverWait

    opened(browser, record_of("gods").until(2), tmp_path)
    find(browser, "#play").click()
    WebDriverWait(browser, 60).until(lambda _: find(browser, "#play").text == "Play")
    assert place(browser) >= 2


def test_users_names_stay_text_on_the_page(browser, tmp_path):
    name = "</script><img src=x onerror=a()>{{1}}"
    game = ps.make("sprout", players=1, challenges=1, party=[{"plant": name}])
    opened(browser, played(game, agents=[name]), tmp_path)
    assert any(name in text for text in browser.execute_script(PICTURE_TEXTS))
    assert name in find(browser, "#legend").text
    assert name in find(browser, "#moves").get_property("textContent")
    assert browser.find_elements("css selector", "img") == []
    assert browser.get_log("browser") == []


def test_a_console_error_would_be_seen(browser, tmp_path):
    opened(browser, record_of("gods").until(0), tmp_path)
    assert browser.get_log("browser") == []
    browser.execute_script("$('chart').innerHTML = '<path d=\"MNaN\"/>'")
    assert [entry["level"] for entry in browser.get_log("browser")] == ["SEVERE"]


def test_a_saved_review_leads_to_each_mistake(browser, tmp_path):
    results = ps.simulate("gods", ["random", "net"], 1, seed=1, setup={"turns": 5}, record=True)
    review = ps.review(record_from_results(results, 0))
    review.save(tmp_path / "review.html")
    browser.get((tmp_path / "review.html").as_uri())
    marks = browser.find_elements("css selector", "#graph .mark")
    assert len(marks) == len(review.mistakes) > 0
    find(browser, "body").send_keys("n")
    mistake = next(one for one in review.mistakes if one.move > 1)
    opened = find(browser, ".finding[aria-expanded=true]").text
    assert f"move {mistake.move}," in opened and mistake.better.words in opened
    assert find(browser, "#review td b").text == f"{review.chances[mistake.move - 1][0]:.0%}"
    assert browser.find_elements("css selector", "#picture .advised")
    find(browser, "#graph .mark:has(text)").click()
    assert (
        f"move {max(review.mistakes, key=lambda it: it.cost).move},"
        in find(browser, "[aria-expanded=true]").text
    )
    assert browser.get_log("browser") == []
