"""Takes the manual's screenshots: `python -m docs.images.screenshots REPORT.html`."""

import contextlib
import io
import sys
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image

import pangaia_sim as ps
from pangaia_sim.lab.replay import record_from_results
from pangaia_sim.lab.replay.sitting import HUMAN
from tests.chromium import headless
from tests.web.page import Page
from tests.web.serving import new_game, served

HERE = Path(__file__).resolve().parent


def save(browser: Any, name: str) -> None:
    image = Image.open(io.BytesIO(browser.get_screenshot_as_png())).convert("RGB")
    image = image.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    image.save(HERE / f"{name}.png", optimize=True)


def take(browser: Any, report: Path) -> None:
    record, player = new_game("forests", [HUMAN, "net"], deal=3), ps.agent("heuristic")
    with served(record, Path("forests-1.json"), adviser="net") as client:
        page = Page(browser, client.address, (1366, 700))
        while (state := client.match.state).round < 5 or state.to_dict()["phase"] != "spirit":
            page.play(state.game.action_names[player.act(state, 1)])
        page.click("#hint")
        save(browser, "web")
    page.resize(1366, 860)
    results = ps.simulate("forests", ["heuristic:epsilon=0.05", "net"], games=2, seed=3)
    ps.review(record_from_results(results, game_id=0)).save("review.html")
    browser.get(Path("review.html").resolve().as_uri())
    page.find("#graph").click()
    save(browser, "review")
    page.resize(1100, 760)
    browser.get(report.as_uri())
    save(browser, "report")


if __name__ == "__main__":
    given = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as home, contextlib.chdir(home), headless(home) as chromium:
        take(chromium, given)
