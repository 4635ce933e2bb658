"""No text of the page is cut, covered or under 11 px, in any phase and at any width."""

import pytest

import pangaia_sim as ps
from pangaia_sim.games.forests import names as forests
from pangaia_sim.games.gods import state as gods
from pangaia_sim.games.sprout import state as sprout
from pangaia_sim.lab.replay import record_from_results
from pangaia_sim.lab.replay.sitting import HUMAN, Sitting
from tests.play.games import played
from tests.play.test_browser import browser  # noqa: F401  A fixture.
from tests.web.page import Page
from tests.web.serving import served

SIZES = ((390, 780), (800, 900), (1140, 700), (1920, 1080))
LONG = [{"plant": "Welwitschia mirabilis of the Namib dunes"}]
SETUPS = {
    "forests": {
        "players": 4,
        "blessings": True,
        "achievements": True,
        "extra_points": [0, 9, 0, 0],
    },
    "forests solo": {"players": 1},
    "gods": {"players": 4},
    "sprout": {"challenges": 8, "party": LONG},
    "sprout party": {"players": 6, "challenges": 2, "difficulty": "harsh", "party": LONG},
}


def phases(label):
    """For each phase of some games, the position in which a person has the most moves."""
    game, found = ps.make(label.split()[0], **SETUPS[label]), {}
    skilled = record_from_results(ps.simulate(game, "heuristic", 1, seed=1, record=True), 0)
    for record in (skilled, *(played(game, deal) for deal in range(3))):
        for step in record.steps():
            if step.decided:
                found.setdefault(step.before.position.phase, []).append(step.before)
    chosen = {
        phase: max(states, key=lambda it: (it.position.choices, it.round))
        for phase, states in found.items()
    }
    for state in list(chosen.values()):  # The rarest phases are one move further.
        for action in state.legal_actions():
            (after := state.copy()).apply(action)
            if not after.over:
                chosen.setdefault(after.position.phase, after)
    for state in chosen.values():
        seats = [HUMAN if seat == state.player else "random" for seat in range(game.players)]
        yield ps.GameRecord(game, 0, agents=seats, start=state)


def pages(browser, label, path):  # noqa: F811
    first, *_ = records = list(phases(label))
    with served(first, path) as client:
        page = Page(browser, client.address)
        for record in records:
            seated = [None if name == HUMAN else ps.agent(name) for name in record.agents]
            client.match.sitting, client.match.viewer = Sitting(record, seated), record.state.player
            browser.refresh()
            page.idle()
            yield page, record.state


@pytest.mark.ci
@pytest.mark.parametrize("label", SETUPS)
def test_every_phase_fits_every_window(browser, label, tmp_path):  # noqa: F811
    for page, state in pages(browser, label, tmp_path / "game.json"):
        if state.to_dict().get("phase") == "bind":
            assert f"have {state.position.loose} loose Treetop" in page.text("#advice")
        for size in SIZES:
            page.resize(*size)
            assert page.flaws() == [], (size, state.text())


@pytest.mark.parametrize(
    ("name", "kinds"), [("forests", forests.Phase), ("gods", gods.Phase), ("sprout", sprout.Phase)]
)
def test_no_phase_is_left_out(name, kinds):
    records = (it for label in SETUPS if label.startswith(name) for it in phases(label))
    missing = set(kinds) - {it.state.position.phase for it in records}
    assert {phase.name for phase in missing} <= {"CARRY_ON", "OVER"}


@pytest.mark.ci
def test_small_cut_and_covered_text_would_be_found(browser, tmp_path):  # noqa: F811
    with served(next(phases("gods")), tmp_path / "game.json") as client:
        page = Page(browser, client.address, SIZES[0])
        browser.execute_script("""
            const [small, cut, covered, other] = document.querySelectorAll("#map text");
            small.setAttribute("font-size", 12);
            cut.setAttribute("x", 0);
            covered.setAttribute("x", other.getAttribute("x"));
        """)
        assert [flaw.split(":")[0][-2:] for flaw in page.flaws()] == ["px", "ut", "ed"]
