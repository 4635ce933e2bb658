from pathlib import Path

import pytest

from tests.golden.playthrough import path_of, playthrough
from tests.invariants.setups import CASES

pytestmark = pytest.mark.rules


@pytest.mark.parametrize(("name", "label"), CASES)
def test_the_game_plays_as_it_did(name, label):
    golden = path_of(name, label).read_text(encoding="utf-8")
    assert playthrough(name, label).splitlines() == golden.splitlines(), (
        "if the change is meant, raise the rules version and run `python -m tests.golden`"
    )


def test_every_golden_file_has_its_setup():
    assert set(Path(__file__).parent.glob("*/*.txt")) == {path_of(*case) for case in CASES}
