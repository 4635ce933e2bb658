"""The house rules of a setup, in words."""

from __future__ import annotations

from pangaia_sim.games.forests.house_rules import RitualScores
from pangaia_sim.games.forests.names import TREES, Ending
from pangaia_sim.games.forests.setup import ForestsSetup
from pangaia_sim.games.forests.words.descriptions import ENDS


def _so_many(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"


def _triggers(setup: ForestsSetup) -> dict[Ending, str]:
    """The endings that a house rule has changed or added, each as what is then the case."""
    end, triggers = setup.end, {}
    if end.cards:
        triggers[Ending.CARDS] = f"only {_so_many(end.cards, 'open Ritual')} left"
    if 0 < end.trees < TREES:
        triggers[Ending.TREES] = f"a player with {_so_many(end.trees, 'Tree')} and no Ritual"
    if end.rituals_played:
        played = _so_many(end.rituals_played, "Ritual")
        triggers[Ending.RITUALS_PLAYED] = f"a player with {played} played"
    if end.life:
        triggers[Ending.LIFE] = f"a player with {end.life} Life"
    if end.round:
        triggers[Ending.ROUND] = f"round {end.round} played"
    return triggers


def cause_of_end(setup: ForestsSetup, ending: int) -> str:
    return _triggers(setup).get(Ending(ending)) or ENDS[Ending(ending)]


def house_rules(setup: ForestsSetup) -> list[str]:
    """The rules that a player must know in the course of a game, where the rulebook's differ."""
    rules = []
    for (shape, score), (_, usual) in zip(setup.ritual_scores, RitualScores(), strict=True):
        if dict(score) != dict(usual):
            plus = f" {'+-'[score.plus < 0]} {abs(score.plus)}" if score.plus else ""
            size = "level" if shape == "peak" else "Trees"
            rules.append(f"a {shape.title()} gives {score.each} x {size}{plus} Life")
    if setup.min_peak_level > 1:
        rules.append(f"a Peak needs level {setup.min_peak_level}")
    if not setup.end.trees:
        rules.append("ten Trees do not end the game")
    return rules + [f"the end: {trigger}" for trigger in _triggers(setup).values()]
