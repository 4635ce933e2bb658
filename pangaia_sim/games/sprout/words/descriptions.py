"""Actions in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pangaia_sim.core.compiled.bits import members
from pangaia_sim.core.wording import counted
from pangaia_sim.games.sprout.data.cards import FACES, NAMES
from pangaia_sim.games.sprout.rules.cards import ACE, RANKS, SUITS, Suit
from pangaia_sim.games.sprout.state import ACTIONS, GROUP, MOST_PLAYED, Action, Position
from pangaia_sim.games.sprout.words.text import class_name, points_to_spend, stat_name, who

if TYPE_CHECKING:
    from pangaia_sim.core.state import State


ABILITIES = (
    "who may redraw Strength cards",
    "who may gamble a Speed card on an instant win",
    "who may answer any suit from the Mind pile",
    "who chooses Magic cards",
)
SPADE_ACE, DIAMOND_ACE = 16 * Suit.STRENGTH + ACE, 16 * Suit.MAGIC + ACE

# Actions with a card as the text prints it: `magic K♦` for `magic KD`.
ALIASES = {
    name.replace(f" {NAMES[card]}", f" {face}"): action
    for action, name in enumerate(ACTIONS)
    for card, face in FACES.items()
    if NAMES[card] in name.split()
}


def describe(state: State, action: int) -> str:
    s = state.position
    run = Action(GROUP[action])
    index, aim = action - run, FACES.get(s.cards[s.target])
    holding = f"play the {FACES[s.held[0]]} and " if s.held[0] else ""
    match run:
        case Action.CLASS:
            return f"be a {class_name(state, index)}, {ABILITIES[index]}"
        case Action.MAIN:
            return f"make {stat_name(index)} the main stat, adding its King to the pile"
        case Action.RAISE:
            stat, left = s.stats[s.player][index] + 1, points_to_spend(state, s.player) - 1
            return f"raise {stat_name(index)} to {stat}, with {left} left to spend"
        case Action.DRAW:
            return f"draw a {stat_name(s.cards[index] >> 4)} card {_toward(s, index)}"
        case Action.ANSWER:
            return f"answer with a Mind card {_toward(s, index)}"
        case Action.GAMBLE:
            return "gamble a Speed card on turning over a club"
        case Action.SKIP:
            return "skip the turn, having no card of the challenge's suit"
        case Action.GIVE_UP:
            return "give the challenge up"
        case Action.STAND:
            return f"{holding}end the turn without Magic"
        case Action.MAGIC:
            return f"{holding}add a Magic card toward the {aim}"
        case Action.REDRAW:
            return f"draw a second Strength card, to keep it or the {FACES[s.held[0]]}"
        case Action.KEEP:
            return f"play the {FACES[s.held[index]]} and put the {FACES[s.held[1 - index]]} back"
        case Action.EVOLVE:
            return _evolving(s)
        case Action.LIVE_ON:
            return "live on without evolving"
        case Action.RETURN:
            return returning(state, *divmod(index, MOST_PLAYED))
        case Action.RECALL:
            recalled = FACES[SPADE_ACE + index]
            return f"set the {FACES[s.held[0]]} aside and play the discarded {recalled}"
        case Action.CHOOSE_MAGIC:
            return f"add the {FACES[DIAMOND_ACE + index]} as Magic toward the {aim}"
        case _:
            target, rank = divmod(action - Action.CHOOSE, len(RANKS))
            return f"play the {FACES[DIAMOND_ACE + rank]} {_toward(s, target)}"


def returning(state: State, places: int, index: int) -> str:
    """The return of a played card of the seat so many places on."""
    owner = (state.player + places) % state.game.players
    card = members(state.position.played[owner])[index]
    cost = f"costing the heir 1 {stat_name(card >> 4)}"
    return f"return the {FACES[card]} to the resource deck of {who(state, owner)}, {cost}"


def brief(state: State, action: int) -> str:
    """The same, without the explanations of making a character."""
    run, words = GROUP[action], describe(state, action)
    if run == Action.RAISE:
        return f"raise {stat_name(action - run)} by 1"
    return words.partition(",")[0] if run in (Action.CLASS, Action.MAIN) else words


def _toward(s: Position, target: int) -> str:
    fallen = "" if s.standing >> target & 1 else "fallen "
    return f"toward the {fallen}{FACES[s.cards[target]]}"


def _evolving(s: Position) -> str:
    penalties = SUITS - s.achieved[s.player].bit_count()
    if not penalties:
        return "evolve, with every suit achieved"
    return f"evolve, drawing {counted(penalties, 'penalty card')}"
