"""The Python that a rule can use, and the plain refusal of all else."""

import re

import pytest

import pangaia_sim as ps
from docs import house_words
from pangaia_sim.core.errors import RuleError
from tests.gods import written as gods
from tests.house_rules.files import house, legal, written
from tests.words import names

pytestmark = pytest.mark.rules


def make(lines, **keys):
    return ps.make("gods", house_rules=[written("gods", lines)], **keys)


def test_the_manual_lists_the_words_as_they_are_declared():
    assert house_words.PAGE.read_text(encoding="utf-8") == house_words.page(), (
        "run python -m docs.house_words"
    )


EXPRESSIONS = (
    "-7 // 2 + -7 % 3 * 100",
    "[10, 20, 30][n - 3] + {3: 1, 4: 2}[n]",
    "(0 or n) + (n and 5) * 10 + (1 < n <= 3) * 100",
    "sum(x * y for x in range(n, 0, -1) for y in (1, 2) if x != y)",
    "len({x % 3 for x in range(9)} - {n - 3}) + len([x % 2 for x in range(n)]) * 10",
    "max(range(9), key=lambda x: -abs(x - n)) + min((x for x in range(0)), default=40)",
    "any(x > n for x in PRICES) + all(x > n for x in PRICES) * 10 + (n in PRICES) * 100",
    "doubled(doubled(n), plus=1) if n not in range(2) else 0",
    "summed([n, n, -70]) + summed(PRICES) * 100",
)
HELPERS = """
PRICES = [2, 3, 5]
def doubled(x, plus=0):
    total = 0
    while True:
        total += 2
        if total >= 2 * x:
            return total + plus
def summed(numbers):
    return sum(numbers) + numbers[0]
"""


def test_expressions_mean_what_they_do_in_python():
    lines = [f"c{i} = counter()" for i in range(len(EXPRESSIONS))]
    lines += ['@after("setup")', "def work(game, n=3):"]
    lines += [f"    c{i} = {text}" for i, text in enumerate(EXPRESSIONS)]
    for n in (3, 4):
        known = {"n": n}
        exec(HELPERS, known)
        state = make(HELPERS + "\n".join(lines), **{"work.n": n}).new(0)
        assert list(house(state)["counters"].values()) == [eval(it, known) for it in EXPRESSIONS]


def test_a_rule_goes_on_from_each_choice_in_its_loops_and_branches():
    state = make("""
        total = counter()
        @after("setup")
        def quiz(game):
            for seat in game.seats:
                for worth in (1, 10):
                    if worth == 1 or game.may(seat, "Again?"):
                        total += worth * game.choose(seat, range(1, 4))
                    else:
                        total += 1000 if game.choose(seat, ["a", "b"], optional=True) else 5000
    """).new(0)
    asked = []
    for answer in ("2", "yes", "3", "1", "no", "nothing"):
        asked.append(state.player)
        state = state.game.from_dict(state.to_dict())
        state.apply(f"choose {answer}")
    assert asked == [0, 0, 0, 1, 1, 1] and house(state)["counters"] == {"total": 5033}
    assert state.player == 0 and "claim b1" in legal(state)


def test_rules_apply_in_the_order_of_their_files():
    files = [
        written("gods", f'\n@change("wall_cost")\ndef {name}(game, value): return {new}', name)
        for name, new in (("plus", "value + 1"), ("times", "value * 3"))
    ]
    state = gods.position(None, {"resources": 9}, setup={"house_rules": files})
    assert names(state.describe("wall b1"), "6 resources")
    state.step("wall b1")
    assert gods.stocks(state)[1] == 3


IDIOMS = """
total = counter()
nobody = counter(start=None)
first = counter(start=None)
truths = counter()
bids = counter("seat")
@after("setup")
def work(game):
    for _ in range(1000):
        total += game.pick([-1, 1, 1, 1])
    first = game.first
    truths = bool(nobody) * 10 + bool(first)
    bids[0] += game.choose(0, range(3))
@change("wall_cost")
def dear(game, seat, value):
    return value + 2 if seat == 1 else None
"""


def test_a_pick_counts_an_item_as_often_as_it_is_listed():
    assert 400 < house(make(IDIOMS).new(0))["counters"]["total"] < 600


def test_a_counter_that_starts_at_none_is_true_once_it_holds_even_seat_0():
    assert house(make(IDIOMS).new(0))["counters"]["truths"] == 1


def test_none_from_a_conditional_leaves_a_number_as_it_is():
    state = gods.position(None, {"resources": 9}, setup={"house_rules": [written("gods", IDIOMS)]})
    state.step("wall b1")
    assert gods.stocks(state)[1] == 8


def test_an_edited_position_cannot_make_a_rule_write_outside_its_counter():
    game = make(IDIOMS)
    data = game.new(0).to_dict()
    question = data["house"]["question"]
    question["variables"] = [900] * len(question["variables"])
    with pytest.raises(RuleError, match="no such place"):
        game.from_dict(data).apply("choose 1")


BODY = '\n@after("turn")\ndef rule(game, seat):\n    '
REFUSED = {
    "\nimport os": "can only have",
    "\nfrom pangaia_sim.house_rules.forests import after": "gods",
    "\nprint(1)": "holds only",
    "\ndef broken(:": "not Python",
    '\n@after("tern")\ndef rule(game): pass': "turn",
    '\n@change("wall_costs")\ndef rule(game): pass': "wall_cost",
    '\n@after("turn")\ndef rule(game, space): pass': "space",
    '\n@after("turn")\ndef rule(game, odds=0.5): pass': "odds",
    '\n@after("turn")\ndef turns(game): pass': "setup key",
    '\n@forbid("wall")\ndef rule(game, seat):\n    game.award(seat)': "award",
    "\ndef f(x): return f(x)" + BODY + "f(1)": "itself",
    BODY + "game.populaton(seat)": "population",
    BODY + "game.gain_population(game.top)": "seat",
    BODY + "game.gain_population()": "gain_population",
    BODY + "game.award(seat, 1 / 2)": "divides",
    BODY + "game.award(seat, 1.5)": "whole numbers",
    BODY + "game.release('z9')": "z9",
    BODY + "game.round = 3": "verbs",
    BODY + "open('x')": "open",
    BODY + "game.top.__class__": "__class__",
    BODY + "with seat: pass": "with",
    BODY + "return 3": "change",
    BODY + "x = None\n    x = 3": "None",
    BODY + "game.award(seat, 3 if seat else None)": "None",
    "\npot = 0" + BODY + "pot += 1": "counter",
    "\ndef forgotten(game): pass" + BODY + "pass": "decorator",
    '\n@change("wall_cost")\ndef rule(game, value):\n    value += 1': "returns nothing",
    "".join(f"\nC{n} = [C{n + 1}, C{n + 1}]" for n in range(40)) + "\nC40 = 0" + BODY + "len(C0)": (
        "constants"
    ),
    BODY + "if seat: x = 1\n    game.award(seat, x)": "x",
}


@pytest.mark.parametrize(("lines", "fact"), REFUSED.items())
def test_what_cannot_be_compiled_is_refused_with_its_line(lines, fact):
    with pytest.raises(RuleError, match=r"^mine\.py, line \d+: [^\n]+$") as refusal:
        make(lines)
    assert names(str(refusal.value), fact)


MISTAKES = """
big = counter()
@before("turn")
def mistakes(game, seat, which=0):
    if which == 1: game.award(seat, 1 // seat)
    if which == 2: game.population(game.holder)
    if which == 3: game.award(seat + 2)
    if which == 4: big += 20000
    while which == 5: pass
    if which == 6: game.gain_resources(seat, 90000)
    if which == 7: game.award(seat, 100000 * 100000)
    if which == 8: game.choose(seat, range(100))
    if which == 9: game.award(seat, [1][seat])
    if which == 10: game.award(seat, sometimes(seat))
    if which == 11: kept = [n for n in (1, 1)]
    while which == 12: game.choose(seat, [1])
@after("turn")
def for_ever(game, seat, which=0):
    if which == 16: game.extra_turn(seat)
@forbid("end")
def no_way_out(game, which=0): return which == 18
@change("moves")
def too_many(game, which=0): return 99 if which == 20 else 1
def sometimes(n):
    if n == 1: return 5
"""


@pytest.mark.parametrize(
    ("rule", "which", "line"),
    [
        *(("mistakes", which, which + 4) for which in range(1, 12)),
        ("mistakes", 12, 4),
        ("for_ever", 16, 18),
        ("no_way_out", 18, 21),
        ("too_many", 20, 23),
    ],
)
def test_a_mistake_in_play_stops_the_game_and_names_its_line(rule, which, line):
    game = make(MISTAKES, **{f"{rule}.which": which})
    with pytest.raises(RuleError, match=re.escape(f"mine.py, line {line}: ")):
        ps.simulate(game, games=1, workers=1)


def test_a_game_that_a_mistake_has_cut_off_cannot_go_on():
    state = make(MISTAKES, **{"mistakes.which": 9}).new(0)
    with pytest.raises(RuleError, match="line 13"):
        while True:
            state.apply(state.legal_actions()[-1])
    with pytest.raises(ps.InputError):
        state.apply("end turn")
