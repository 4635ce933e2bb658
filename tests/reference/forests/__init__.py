"""Forests of Pangaia in plain Python. `t` is always the `Table`."""

import re
from pathlib import Path

from tests.reference.forests.game import deal, resume
from tests.reference.forests.scenarios import scenario
from tests.reference.forests.table import ACHIEVEMENTS, BLESSINGS, LOCKED_SEEDS, RITUALS

__all__ = ["CHANCE_EVENTS", "REQUIRED", "deal", "resume", "scenario"]

CHANCE_EVENTS = {"ritual_drawn", "achievement_drawn", "blessing_drawn", "weather_shown"}

PHASES = """start_lake start_seed grow growing spirit plant source anchor trail_end trail replace
    reward return treetops pay crown keep blessed_seed owner blessed_slot blessed_decay gain bind
    cleanse final_growth over"""
ACTIONS = (
    "spirit plant grow done rest ritual seed tree take slot pay keep owner gain play buy trade heal"
)
ENDINGS = (
    "cards,trees,rituals_played,life,round,max_rounds,"
    "solo healed,solo rituals,solo corruption,solo max_rounds"
)

# Every rule that the reference counts by name, and each member of the families that it counts.
REQUIRED = {
    *(
        rule
        for path in Path(__file__).parent.glob("*.py")
        for rule in re.findall(r'\.saw\("(.+)"\)', path.read_text())
    ),
    *(f"phase: {phase}" for phase in PHASES.split()),
    *(f"action: {kind}" for kind in ACTIONS.split()),
    *(f"ending: {ending}" for ending in ENDINGS.split(",")),
    *(f"card: {card}" for card in RITUALS),
    *(f"achievement: {card}" for card in ACHIEVEMENTS),
    *(f"blessing: {card}" for card in BLESSINGS),
    *(f"blessings: played in {phase}" for phase in ("grow", "spirit", "treetops")),
    *(f"treetops: Seed {seed} unlocks" for seed in LOCKED_SEEDS),
    *(f"house rules: another score for a {shape}" for shape in ("trail", "star", "peak")),
    *(f"weather: {action}" for action in ("thrive", "spread")),
}
