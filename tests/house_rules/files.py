"""Rule files for tests: from the cookbook's page, or from a few lines."""

import re
import textwrap
from pathlib import Path

COOKBOOK = (Path(__file__).parents[2] / "docs" / "cookbook.md").read_text(encoding="utf-8")
RECIPES = re.findall(r"```python\n(.*?)```", COOKBOOK, re.DOTALL)


def recipe(rule):
    """The cookbook's file that has a rule of this name."""
    (text,) = (text for text in RECIPES if f"def {rule}(" in text)
    return {"name": f"{rule}.py", "text": text}


def written(game, lines, name="mine.py"):
    """A file whose second line is the first of `lines`."""
    start = f"from pangaia_sim.house_rules.{game} import *"
    return {"name": name, "text": start + textwrap.dedent(lines)}


def legal(state):
    return {state.game.action_names[action] for action in state.legal_actions()}


def house(state):
    return state.to_dict()["house"]
