"""The page in headless Chromium, and once in Firefox."""

import threading

import pytest

import pangaia_sim as ps
from pangaia_sim.lab.replay.sitting import HUMAN
from pangaia_sim.lab.review.outcome import result_of
from tests.firefox import firefox
from tests.house_rules.files import written
from tests.play.games import forced_payment, played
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
        page.wait_for("#graph")
        assert page.flaws() == []
        told = page.text("#result")
        assert all(remark in told for remark in result_of(finished.state).remarks)
        assert name == "sprout" or f"Score{''.join(map(str, finished.state.scores()))}" in told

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
        assert "Not now" in page.text("#notice")
        page.click("#hint")
        advised = client.ask("hint")["turns"][0]["actions"][0]
        assert "%" in page.text("#hints")
        assert advised in page.find(".advised").get_attribute("data-actions")

        page.play("claim b1")
        page.choose("#rival", "heuristic")
        page.slow_down()
        page.offered()["end turn"][0].click()
        page.wait_for("#skip:enabled")
        assert "End the turn" in page.text("#advice") and not page.count(".legal")
        page.click("#skip")
        assert page.text("#standing") == "Your move" and "Claim" in page.text("#story")
        page.click("#undo")
    record = ps.GameRecord.load(path)
    assert (record.moves, record.agents) == (("claim b1",), (HUMAN, "heuristic"))


def test_the_page_shows_how_far_a_new_rival_has_learnt_the_rules(chromium, path, monkeypatch):
    from selenium.webdriver.support.select import Select
    from selenium.webdriver.support.wait import WebDriverWait

    seen = threading.Event()

    def adapted(one, game, bar):
        with bar("training", 200, 20) as advance:
            advance(30)
            seen.wait(60)
        return one

    monkeypatch.setattr("pangaia_sim.web.match.adapted", adapted)
    with served(new_game(), path) as client:
        page = Page(chromium, client.address)
        Select(page.find("#rival")).select_by_value("net")
        WebDriverWait(chromium, 30).until(lambda _: "rules, once: 25%" in page.text("#notice"))
        seen.set()
        assert page.idle() == "ready" and page.text("#notice") == ""
        assert client.ask("training") == {"learnt": None}


def test_a_whole_game_is_played_in_firefox(path):
    with firefox() as browser, served(new_game("forests", ritual_count=6), path) as client:  # noqa: F811
        page = Page(browser, client.address, (1280, 800))
        assert page.flaws() == []
        page.play_out(client.match, ps.agent("heuristic"))
        page.wait_for("#graph")
        assert ps.GameRecord.load(path).state.over and page.flaws() == []


def test_a_game_is_played_by_keys_alone(chromium, path):
    from selenium.webdriver import Keys

    with served(new_game(turns=2), path) as client:
        page = Page(chromium, client.address)
        assert page.press(Keys.RIGHT) == "claim b1|wall b1"
        assert "paying 1 population" in page.text("#tip")
        assert page.press(Keys.RIGHT) == "wall c1"
        assert page.press(Keys.LEFT, Keys.ENTER, Keys.DOWN) == "wall b1"
        assert page.press(Keys.ESCAPE) == "claim b1|wall b1"
        page.press(Keys.SPACE, "1")
        assert ps.GameRecord.load(path).moves == ("claim b1",)
        page.press("u", "h")
        assert ps.GameRecord.load(path).moves == () and "would play" in page.text("#hints")
        for _ in range(40):
            if page.idle() != "over":
                page.press(Keys.RIGHT, Keys.ENTER)
        assert ps.GameRecord.load(path).state.over
        page.wait_for("#graph")


def test_enter_plays_the_hint_and_nothing_after_a_look_back(chromium, path):
    from selenium.webdriver import Keys

    with served(new_game("forests", deal=5), path, adviser="net") as client:
        page = Page(chromium, client.address)
        (advised, *_) = client.ask("hint")["turns"][0]["actions"]
        assert page.press(Keys.RIGHT) != advised
        page.press("h", Keys.ENTER)
        assert ps.GameRecord.load(path).moves == (advised,)
        page.press(",")
        page.wait_for("#play-on")
        page.press(Keys.ENTER)
        assert page.count("#play-on") and list(path.parent.iterdir()) == [path]


def two_people_after_a_turn(page, client):
    page.click("#take")
    for action in ("claim b1", "pick up", "end turn"):
        page.play(action)
    (card,) = client.match.state.to_dict()["seats"][0]["hand"]
    assert card in page.text("main")
    return card


@pytest.mark.parametrize("by", ["clicks", "Enter", "1"])
@pytest.mark.parametrize("size", [NARROW, (1366, 720)], ids=str)
def test_a_second_press_leaves_the_screen_blank_between_two_people(chromium, path, by, size):
    from selenium.webdriver import Keys

    with served(new_game(seats=[HUMAN, HUMAN]), path) as client:
        page = Page(chromium, client.address, size)
        card = two_people_after_a_turn(page, client)
        if by == "clicks":
            page.click_twice(page.find("#clear"), patient=True)
        else:
            page.press(*[Keys.RIGHT, Keys.ENTER, Keys.ENTER] if by == "Enter" else "11")
        assert page.count("#take") and not page.count(".pane") and card not in page.text("main")
        page.click("#take")
        assert "claim h9" in page.offered() and card not in page.text("main")


def test_a_stale_tab_is_never_given_the_other_persons_hand(browser, path):  # noqa: F811
    with served(new_game(seats=[HUMAN, HUMAN]), path) as client:
        page = Page(browser, client.address)
        two_people_after_a_turn(page, client)
        client.ask("view", viewer=1)
        client.ask("move", action="pick up")
        page.find("#back").click()
        page.wait_for("#take")
        assert not page.count(".pane") and not page.count("#story li")
        browser.refresh()
        page.idle()
        assert not page.count(".pane")
    browser.get_log("browser")


@pytest.mark.parametrize(
    ("name", "seats", "moves", "action"),
    [
        ("gods", [HUMAN, "random"], ["claim b1"], "pick up"),
        ("sprout", [HUMAN], [], "class warrior"),
        ("forests", [HUMAN], ["spirit a", "plant a1", "grow a1"], "spirit a"),
    ],
)
def test_a_double_click_plays_one_move(chromium, path, name, seats, moves, action):
    game = ps.make(name, players=len(seats))
    with served(ps.GameRecord(game, 1, moves, seats), path) as client:
        page = Page(chromium, client.address)
        page.click_twice(page.offered()[action][0])
        assert ps.GameRecord.load(path).moves == (*moves, action)
        page.idle(patient=True)
        page.offered()[max(page.offered())][0].click()
        page.idle()
        assert len(ps.GameRecord.load(path).moves) > len(moves) + 1


@pytest.mark.parametrize("size", [NARROW, (1366, 720)], ids=str)
def test_a_late_skip_plays_nothing_and_a_change_of_rival_waits(chromium, path, size):
    from selenium.webdriver.support.select import Select

    with served(new_game(), path) as client:
        page = Page(chromium, client.address, size)
        page.play("claim b1")
        page.slow_down()
        page.offered()["end turn"][0].click()
        skip = page.wait_for("#skip:enabled")
        Select(page.find("#rival")).select_by_value("heuristic")
        moves = ps.GameRecord.load(path).moves
        page.click_twice(skip, patient=True)
    record = ps.GameRecord.load(path)
    assert (record.moves, record.agents) == (moves, (HUMAN, "heuristic"))


def test_forced_steps_are_shown_before_the_click(chromium, path):
    from selenium.webdriver import ActionChains

    with served(forced_payment(), path) as client:
        page = Page(chromium, client.address)
        assert "Then: pay 1 Sun, 1 Life" in page.find("#choices [data-actions='slot 2']").text
        page.play("slot 2")
        assert "1 Seed left to plant" in page.text("#advice")
        ActionChains(chromium).move_to_element(page.offered()["plant a2"][0]).perform()
        assert "take the Seed from e3; the turn ends" in page.find("#tip").text


def beats(page, action):
    """Play an action, and return what the panel said and the board drew at each pause."""
    page.browser.execute_script("""
        window.beats = [];
        const [advice, board] = ["advice", "board"].map((id) => document.getElementById(id));
        const note = () => beats.push([advice.textContent, board.innerHTML]);
        new MutationObserver(note).observe(advice, { childList: true });
    """)
    page.slow_down(milliseconds=1)
    page.play(action)
    return page.browser.execute_script("return beats")[:-1]


def test_the_corrupted_spirits_turn_is_played_out(chromium, path):
    record = played(ps.make("forests", players=1))
    steps = record.steps()
    moved = next(s for s in steps[5:] if s.decided and "evil_moved" in [e.kind for e in s.events])
    move = sum(step.decided for step in steps[: steps.index(moved)])
    with served(ps.GameRecord(record.game, 1, record.moves[:move], [HUMAN]), path) as client:
        seen = beats(Page(chromium, client.address), record.moves[move])
    events = moved.consequences(0)
    for (words, _), event in zip(seen[1:], events, strict=False):
        assert words.casefold().endswith(f"{event}.".casefold())
    told = next(n for n, words in enumerate(events, 1) if "moves to Lake" in words)
    assert len(seen) > len(events) and seen[told - 1][1] != seen[told][1]


def test_a_partners_last_step_and_the_challenges_result_are_told(chromium, path):
    game = ps.make("sprout", party=[{"character_class": "book", "main_stat": "mind"}] * 2)
    with served(ps.GameRecord(game, 1, agents=[HUMAN, "heuristic"]), path) as client:
        page, match, heard = Page(chromium, client.address), client.match, ""
        page.play_until(lambda: match.state.round, match, ps.agent("heuristic"))
        while match.state.to_dict()["phase"] != "evolve":
            heard += " ".join(words for words, _ in beats(page, min(page.offered())))
        last = match.sitting.steps[-1]
    assert last.before.player == 1 and "he challenge is" in heard
    assert last.consequences(0)[-1].casefold() in heard.casefold()
    assert "he challenge is" in page.find("#latest").text


def test_the_page_explains_the_rules_the_cards_and_the_last_round(chromium, path):
    with served(new_game("forests", achievements=["most_lakes"], end={"round": 1}), path) as client:
        page = Page(chromium, client.address)
        assert "the most Lakes next to" in page.find("#panes").text and not page.text("#alert")
        page.click(".spot[data-stands-for^='ritual 1']")
        assert "Needs a Tree of yours" in page.text("#notice")
        page.play_until(lambda: client.match.state.round, client.match, ps.agent("heuristic"))
        assert "last round" in page.find("#alert").text
        page.click("#rules-button")
        rules = page.wait_for("#rules[open] div").text
        assert rules.split() == client.match.state.game.rules_text().split()


def test_a_click_on_ones_own_card_says_what_it_is(chromium, path):
    party = [{"character_class": "book", "main_stat": "mind", "stats": [3, 3, 3, 3]}]
    with served(new_game("sprout", [HUMAN], party=party), path) as client:
        page = Page(chromium, client.address)
        page.click(".pane:last-child .spot:nth-child(2)")
        assert "A♠ is in the pile" in page.text("#notice") and "only" not in page.text("#notice")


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


def test_a_better_turn_is_marked_and_stays_marked_when_play_goes_on(chromium, path):
    with served(ps.GameRecord(ps.make("gods"), 1, agents=[HUMAN, "heuristic"]), path) as client:
        while not client.view["over"]:
            client.ask("move", action=client.legal[-1])
        own = [it for it in client.ask("review")["mistakes"] if it["seat"] == 0]
        better = max(own, key=lambda it: it["cost"])["better"]
        page = Page(chromium, client.address)
        page.click(".finding")
        page.wait_for("#play-on")
        for _ in range(2):
            marked = page.browser.find_elements("css selector", "#board :is(.advised, .planned)")
            actions = "|".join(it.get_attribute("data-stands-for") for it in marked).split("|")
            assert {it for it in better["actions"] if it.startswith("claim")} <= set(actions)
            assert marked and better["words"][1:] in page.text("#hints")
            if page.count("#play-on"):
                page.click("#play-on")
        for action in better["actions"]:
            page.click("#hints .line")  # Choosing it again goes on where it was.
            assert action in page.find(".advised[data-actions]").get_attribute("data-actions")
            page.play(action)


def test_house_rules_are_shown_played_scored_and_reviewed(chromium, path):
    rules = written("gods", """
        @before("turn")
        def tithe(game, seat):
            '''Pay a resource for <b>9</b> points.'''
            if game.resources(seat) and game.may(seat):
                game.lose_resources(seat)
                game.award(seat, 9)
    """)  # fmt: skip
    with served(new_game(house_rules=[rules], turns=2), path) as client:
        page = Page(chromium, client.address, NARROW)
        assert "Pay a resource for <b>9</b> points." in page.text("#panes")
        page.play("choose yes")
        page.play_out(client.match)
        page.wait_for("#graph")
        assert "House rules" in page.text("#result") and "Other" not in page.text("#result")
        assert not page.count(".caveat") and page.flaws() == []


def test_users_names_stay_text(chromium, tmp_path):
    name = "<img src=x onerror=a()>&amp;"
    seats, party = [HUMAN, f"random:name={name}"], [{"plant": name}, {}]
    with served(new_game("sprout", seats, party=party), tmp_path / f"{name}.json") as client:
        page = Page(chromium, client.address)
        for part in ("#board", "#seats", "#rival", "#file"):
            assert name in page.text(part)
        assert not page.count("img")
