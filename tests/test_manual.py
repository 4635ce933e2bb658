"""The generated reference, and the games' pages."""

import re
from pathlib import Path

import pytest

import pangaia_sim as ps
from docs import reference

DOCS = Path(__file__).parents[1] / "docs"
every_game = pytest.mark.parametrize("name", ["forests", "gods", "sprout"])


def test_the_reference_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), (
        "run python -m docs.reference"
    )


@every_game
def test_the_examples_of_a_games_page_run(name):
    page, names = (DOCS / f"{name}.md").read_text(encoding="utf-8"), {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["state"].game.name == name


@every_game
def test_a_games_page_names_every_setup_key(name):
    page = (DOCS / f"{name}.md").read_text(encoding="utf-8")
    assert set(ps.make(name).setup_dict) <= set(re.findall(r"`(\w+)(?:`| = )", page))
