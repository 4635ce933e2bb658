"""The page in a browser, as a player uses it."""

import random

# What can be clicked: the spots or the buttons, and only the menu while one is open.
CLICKABLE = """
const inMenu = !document.getElementById('menu').hidden;
const among = inMenu ? '#menu button' : '.spot.legal, #choices button';
return [...document.querySelectorAll(among)].map(element => [element, element.dataset.actions]);
"""
IDLE = """
const done = arguments[0];
const page = document.body.dataset;
const look = () => (page.state === 'busy' ? setTimeout(look, 25) : done(page.state));
look();
"""


class Page:
    def __init__(self, browser, address, size=(1440, 900)):
        self.browser = browser
        browser.set_script_timeout(600)  # An agent may have to be compiled.
        self.resize(*size)
        browser.get(address)
        self.idle()
        self.choose("#pace", "0")

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def count(self, selector):
        return len(self.browser.find_elements("css selector", selector))

    def text(self, selector):
        return self.find(selector).get_property("textContent")

    def idle(self):
        """Wait for the server's answer, and return "ready" or "over"."""
        return self.browser.execute_async_script(IDLE)

    def wait_for(self, selector):
        from selenium.webdriver.support.wait import WebDriverWait

        WebDriverWait(self.browser, 600, 0.1).until(lambda _: self.count(selector))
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
        # As a player would: the turn's panel may lie over the foot of a narrow window.
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'nearest'})", element)
        element.click()
        if "|" in names:
            self.offered()[action][0].click()
        return self.idle()

    def play_out(self, match):
        """Click any of the legal moves until the game is over."""
        rng, status = random.Random(1), self.idle()
        while status != "over":
            offered, state, revision = self.offered(), match.state, match.revision
            assert set(offered) == {state.game.action_names[a] for a in state.legal_actions()}
            status = self.play(rng.choice(sorted(offered)), offered)
            assert match.revision == revision + 1

    def fits(self):
        """Whether the page is no wider than the window."""
        root = self.find("html")
        return root.get_property("scrollWidth") <= root.get_property("clientWidth")
