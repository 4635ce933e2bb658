"""The page in a browser, as a player uses it."""

import random
from pathlib import Path

# What can be clicked: the spots or the buttons, and only the menu while one is open.
CLICKABLE = """
const inMenu = !document.getElementById('menu').hidden;
const among = inMenu ? '#menu button' : '.legal, #choices [data-actions]';
return [...document.querySelectorAll(among)].map(element => [element, element.dataset.actions]);
"""
IDLE = """
const [patient, done] = arguments;
const page = document.body.dataset;
const waits = () => page.state === 'busy' || (patient && 'settling' in page);
const look = () => (waits() ? setTimeout(look, 25) : done(page.state));
look();
"""
# What the page would do by itself after a moment.
TRUST = "import('./presses.js').then(({trust}) => arguments[0](trust()))"
HOLD = """
const [usual, held] = [setTimeout, []];
window.setTimeout = (act, delay) => (act.name === 'trust' ? -held.push(act) : usual(act, delay));
window.release = () => (window.setTimeout = usual) && held.forEach((act) => usual(act));
"""
FLAWS = (Path(__file__).parent / "flaws.js").read_text(encoding="utf-8")


class Page:
    def __init__(self, browser, address, size=(1440, 900)):
        self.browser = browser
        browser.set_script_timeout(600)  # An agent may have to be compiled.
        self.resize(*size)
        browser.get(address)
        self.idle()
        self.choose("#pace", "0")
        browser.execute_script("document.activeElement.blur()")

    def resize(self, width, height):
        if self.browser.name == "firefox":
            return self.browser.set_window_size(width, height)
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        return self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def count(self, selector):
        return len(self.browser.find_elements("css selector", selector))

    def text(self, selector):
        return self.find(selector).get_property("textContent")

    def idle(self, patient=False):
        """Wait for the server's answer, and return "ready" or "over".

        Only a `patient` player waits until the page takes presses again; the others skip that.
        """
        state = self.browser.execute_async_script(IDLE, patient)
        if not patient:
            self.browser.execute_async_script(TRUST)
        return state

    def wait_for(self, selector):
        from selenium.webdriver.support.wait import WebDriverWait

        WebDriverWait(self.browser, 180, 0.1).until(lambda _: self.count(selector))
        return self.find(selector)

    def click(self, selector):
        self.wait_for(selector).click()
        return self.idle()

    def choose(self, selector, value):
        from selenium.webdriver.support.select import Select

        Select(self.find(selector)).select_by_value(value)
        self.idle()

    def offered(self):
        """Each action's element. A spot comes before a button."""
        pairs = reversed(self.browser.execute_script(CLICKABLE))
        return {name: (element, names) for element, names in pairs for name in names.split("|")}

    def play(self, action, offered=None):
        element, names = (offered or self.offered())[action]
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()
        if "|" in names:
            self.offered()[action][0].click()
        return self.idle()

    def play_until(self, is_done, match, agent=None):
        """Click an agent's moves, or else any of the legal ones."""
        rng = random.Random(1)
        while not is_done():
            offered, state, revision = self.offered(), match.state, match.revision
            names = state.game.action_names
            assert set(offered) == {names[action] for action in state.legal_actions()}
            self.play(names[agent.act(state, 1)] if agent else rng.choice(sorted(offered)), offered)
            assert match.revision == revision + 1

    def play_out(self, match, agent=None):
        self.play_until(lambda: match.state.over, match, agent)

    def press(self, *keys):
        """Return the actions that then have the focus."""
        from selenium.webdriver import ActionChains

        for key in keys:
            ActionChains(self.browser).send_keys(key).perform()
            self.idle()
        return self.browser.switch_to.active_element.get_attribute("data-actions")

    def click_twice(self, element, patient=False):
        """The second click comes in the same place, as soon as the first has changed the page."""
        from selenium.webdriver import ActionChains

        # However slow this machine is, the click is within the moment that the page waits for.
        self.browser.execute_script(HOLD if not patient else "")
        ActionChains(self.browser, duration=0).click(element).perform()
        self.browser.execute_async_script(IDLE, patient)
        ActionChains(self.browser, duration=0).click().perform()
        self.browser.execute_async_script(IDLE, False)
        self.browser.execute_script("window.release?.()")

    def slow_down(self, milliseconds=1e6):
        pace = self.find("#pace option")
        self.browser.execute_script("arguments[0].value = arguments[1]", pace, int(milliseconds))
        self.choose("#pace", str(int(milliseconds)))

    def flaws(self):
        """Each text that is too small, cut off, or covered by another."""
        return self.browser.execute_script(FLAWS)
