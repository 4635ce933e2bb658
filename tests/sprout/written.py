"""Positions of Sprout in a few words. Nothing is taken automatically, so a test sees every step."""

import pangaia_sim as ps
from pangaia_sim.core import positions
from pangaia_sim.games.sprout.data.cards import NAMES
from pangaia_sim.games.sprout.rules.cards import STATS

EXAMPLE = (4, 5, 3, 5)  # The rulebook's character, whose main stat is Magic.
LISTS = ("piles", "resources", "played", "set_aside", "discards", "achieved")


def plant(role="warrior", stats=EXAMPLE, main="magic", **fields):
    """One seat. Lists are strings, like `piles="AS 2S"`."""
    lists = {key: fields[key].split() for key in LISTS if key in fields}
    return {"character_class": role, "main_stat": main, "stats": list(stats)} | fields | lists


def target(text):
    """`7S`, or with its total `7S:3`, or fallen `7S:8!`."""
    card, _, total = text.rstrip("!").partition(":")
    return {"card": card, "total": int(total or 0), "fallen": text.endswith("!")}


def data_of(cards, *party, bout=1, kind=None, aim=None, held="", **fields):
    data = {"party": list(party), "phase": "turn" if cards else "evolve"} | fields
    if cards:
        targets = [target(text) for text in cards.split()]
        data["challenge"] = {
            "kind": kind or ("normal", "complex")[len(targets) - 1],
            "round": bout,
            "cards": targets,
            "target": aim,
            "held": held.split(),
        }
    return data


def game_of(party, **setup):
    fixed = [{key: one[key] for key in ("character_class", "main_stat", "stats")} for one in party]
    return ps.make("sprout", players=len(party), party=fixed, **setup)


def position(cards, *party, setup=None, **fields):
    """A challenge of these cards, or with none the choice to evolve."""
    game = game_of(party, **setup or {})
    return positions.read(game, data_of(cards, *party, **fields), settle=False)


def legal(state):
    return {state.game.action_names[action] for action in state.legal_actions()}


def play(state, *actions):
    """Take these steps and no others, and return the events."""
    log = []
    for action in actions:
        state.step(action, log)
    return log


def cards_of(log, kind):
    return [NAMES[event.a] for event in log if event.kind == kind]


def seat(state, number=0):
    return state.to_dict()["party"][number]


def by_stat(*numbers):
    return dict(zip(STATS, numbers, strict=True))


def totals(state):
    """The challenge cards, written as `target` reads them."""
    cards = state.to_dict()["challenge"]["cards"]
    return " ".join(f"{one['card']}:{one['total']}{'!' * one['fallen']}" for one in cards)


def phase(state):
    return state.to_dict()["phase"]
