"""The house rules of a setup, in words."""

from __future__ import annotations

from pangaia_sim.core.wording import counted
from pangaia_sim.games.forests.house_rules import RitualScores
from pangaia_sim.games.forests.names import TREES, Ending
from pangaia_sim.games.forests.setup import ForestsSetup
from pangaia_sim.games.forests.words.descriptions import ENDS


def triggers(setup: ForestsSetup) -> dict[Ending, str]:
    """What makes a round the last, each as what there then is."""
    end = setup.end
    left = f"only {counted(end.cards, 'open Ritual')}" if end.cards else "no open Ritual"
    played = counted(end.rituals_played, "Ritual")
    optional = {
        Ending.TREES: (end.trees, f"a player with {counted(end.trees, 'Tree')} and no Ritual"),
        Ending.RITUALS_PLAYED: (end.rituals_played, f"a player with {played} played"),
        Ending.LIFE: (end.life, f"a player with {end.life} Life"),
        Ending.ROUND: (end.round, f"round {end.round} played"),
    }
    return {Ending.CARDS: f"{left} left"} | {
        it: words for it, (on, words) in optional.items() if on
    }


def _changed_triggers(setup: ForestsSetup) -> dict[Ending, str]:
    usual = {Ending.CARDS: not setup.end.cards, Ending.TREES: setup.end.trees == TREES}
    return {it: words for it, words in triggers(setup).items() if not usual.get(it)}


def cause_of_end(setup: ForestsSetup, ending: int) -> str:
    return _changed_triggers(setup).get(Ending(ending)) or ENDS[Ending(ending)]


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
    return rules + [f"the end: {trigger}" for trigger in _changed_triggers(setup).values()]
