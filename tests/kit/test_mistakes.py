"""A mistake in a game file gets one line, with its place."""

from pathlib import Path

import pytest

import pangaia_sim as ps
from pangaia_sim.core.mistakes import GameError

HERE = "  # here"
ROLLED = "die = kit.roll(s, 6)"
DEFINED = "RULES = kit.define("


def refusal(edited, old, new, file="pig.py"):
    """Make a mistake, play, and return the message, with "HERE" for the marked line's place."""
    text = Path(edited(file, old, new)).read_text()
    with pytest.raises(GameError) as caught:
        game = ps.make(file)
        ps.simulate(game, "random", 50, seed=1, workers=1)
        game.new(1).resample(0).text()
    assert "\n" not in str(caught.value)
    line = text[: text.find(HERE if HERE in text else DEFINED)].count("\n") + 1
    return str(caught.value).replace(f"{file}, line {line}:", "HERE:")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def offer(s, t):", f"def offer(s, t){HERE}", "HERE: expected ':'"),
        ("range(2)", f"rang(2){HERE}", "HERE: NameError"),
        ("import kit", f"import kit\nimport helpers{HERE}", "HERE: a game file holds the whole"),
        ("public(high=105)", f"private(high=105){HERE}", "HERE: a private field"),
        ("key(50, low=1", "key(0, low=1", "from 1 to 100, not 0"),
        ("stake = kit.public", "stake = kit.hidden", "HERE: `stake` is secret"),
        ("stake = kit.public", "round = kit.public", "HERE: every position has `round`"),
        ("score = kit.public", "points = kit.public", "HERE: say who wins"),
        ("@kit.kernel\ndef step", "def step", "HERE: step must be a function that is marked"),
        ("@kit.kernel\ndef step(s, t,", f"@kit.kernel{HERE}\ndef step(s,", "HERE: step must take"),
        ("step=step", "step=step, txt=str", "did you mean 'text'"),
        ('"roll", "hold"', '"roll", "Roll"', "HERE: two actions"),
        (DEFINED, "GAME = kit.define(", "holds no game"),
    ],
)
def test_a_mistake_in_a_declaration(edited, old, new, message):
    assert message in refusal(edited, old, new)


def test_a_kernel_that_cannot_be_compiled(edited):
    assert refusal(edited, ROLLED, f"die = dice{HERE}") == "HERE: the name dice is not defined"


@pytest.mark.ci
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (ROLLED, f"die = s.steak{HERE}", "HERE: steak is no field"),
        (ROLLED, f"die = s.steak = 2{HERE}", "HERE: steak is no field"),
        (ROLLED, f"die = [2, 3][s.player]{HERE}", "HERE: this cannot be compiled"),
        (ROLLED, f"die = kit.roll(6){HERE}", "calls another with the wrong number"),
        (ROLLED, f"die = kit.throw(s, 6){HERE}", "HERE: that module has no throw"),
        (ROLLED, f"die = s.score[s.player - 1]{HERE}", "HERE: the index is outside s.score"),
        (ROLLED, f"die = s.score[s.players * 3]{HERE}", "HERE: the index is outside s.score"),
        (ROLLED, f"die = s.score[6] = 2{HERE}", "HERE: the index is outside s.score"),
        (ROLLED, f"die = 6 // s.stake{HERE}", "HERE: division by zero"),
        (ROLLED, f"die = 1\n        while die:{HERE}\n            die = 2", "HERE: this loop"),
        (ROLLED, f"die = kit.draw(s, s.score){HERE}", "HERE: the pile is empty"),
        (ROLLED, "die = 2\n        step(s, t, action)", "a kernel cannot call itself"),
        (ROLLED, "die = 200", "step left `stake` outside its bounds, 0 to 105"),
        (ROLLED, "die = t.goal = 2", "step changed the setup"),
        ("kit.next_turn(s)", "s.player += 1", "step gave the turn to a seat that"),
        ("s.stake > 0", "s.stake > 200", "offer allowed no action"),
        ("allow(s, HOLD)", "allow(s, 2)", "offer allowed an action without a name"),
        ("allow(s, HOLD)", f"allow(s, -1){HERE}", "HERE: the game has no such action"),
        (
            "step=step",
            "step=step, text=lambda state, seat: seat.x  # here\n",
            "HERE: AttributeError",
        ),
    ],
)
def test_a_mistake_in_the_rules(edited, old, new, message):
    assert message in refusal(edited, old, new)


@pytest.mark.ci
def test_a_resample_that_changes_what_the_seat_knows(edited):
    message = refusal(
        edited, "s.card[1 - seat] =", "s.card[seat] = s.card[seat] % 9 + 1; _ =", "bluff.py"
    )
    assert "resample changed `card`" in message
