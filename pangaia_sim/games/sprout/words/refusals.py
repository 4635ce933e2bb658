"""Why an action is illegal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pangaia_sim.games.sprout.data.cards import FACES
from pangaia_sim.games.sprout.rules.cards import ACE, MAX_STAT, RANKS, Suit, suit_members
from pangaia_sim.games.sprout.state import GROUP, MOST_PLAYED, Action, Kind, Phase, Role
from pangaia_sim.games.sprout.words.text import class_name, stat_name, who

if TYPE_CHECKING:
    from pangaia_sim.core.state import State

_ABILITY_OF = {
    Action.REDRAW: Role.WARRIOR,
    Action.KEEP: Role.WARRIOR,
    Action.RECALL: Role.WARRIOR,
    Action.GAMBLE: Role.RASCAL,
    Action.ANSWER: Role.BOOK,
    Action.CHOOSE: Role.SAGE,
    Action.CHOOSE_MAGIC: Role.SAGE,
}
_TASKS = {
    Phase.CLASS: "pick a class",
    Phase.MAIN: "pick a main stat",
    Phase.POINTS: "spend a point",
    Phase.TURN: "get your round card",
    Phase.CONTROL: "play the card that you hold, or try for another",
    Phase.KEEP: "keep one of your two cards",
    Phase.MAGIC: "add Magic or stand",
    Phase.RETURN: "return a played card",
    Phase.EVOLVE: "evolve or live on",
}


def why_not(state: State, action: int) -> str:
    s, seat = state.position, state.player
    run = Action(GROUP[action])
    index = action - run
    if s.round and _ABILITY_OF.get(run, s.role[seat]) != s.role[seat]:
        return f"only a {class_name(state, _ABILITY_OF[run])} may do that"
    match s.phase, run:
        case Phase.POINTS, Action.RAISE:
            full = s.stats[seat][index] >= MAX_STAT
            return f"{stat_name(index)} is {'at its limit' if full else 'fixed by the setup'}"
        case Phase.TURN, Action.DRAW | Action.ANSWER:
            return _round_card(state, run, index)
        case Phase.TURN, Action.CHOOSE:
            target, rank = divmod(index, len(RANKS))
            if s.cards[target] and s.cards[target] >> 4 == Suit.MAGIC:
                return _not_in_pile(rank)
            return "a Sage chooses the round card only against a Magic card"
        case Phase.TURN, Action.GAMBLE:
            if s.kind == Kind.COMPLEX:
                return "a complex challenge allows no gamble"
            return _empty(state, Suit.SPEED) or "the challenge card has fallen already"
        case Phase.TURN, Action.SKIP:
            return "you have a card of the challenge's suit, and must play"
        case Phase.TURN, Action.GIVE_UP:
            if seat != s.host:
                return f"only the host, {who(state, s.host)}, may give the challenge up"
            return "the first round of a challenge must be played"
        case Phase.MAGIC, Action.MAGIC:
            return "a Sage picks the Magic card out of the pile"
        case Phase.MAGIC, Action.CHOOSE_MAGIC:
            return _not_in_pile(index)
        case Phase.CONTROL, Action.MAGIC:
            return _empty(state, Suit.MAGIC) or "you have added Magic in this challenge already"
        case Phase.CONTROL, Action.REDRAW:
            return _empty(state, Suit.STRENGTH)
        case Phase.CONTROL, Action.RECALL:
            if _empty(state, Suit.STRENGTH):
                return f"the {FACES[16 * Suit.STRENGTH + ACE + index]} is not among your discards"
            return "a discard comes back only in place of the last card of your Strength pile"
        case Phase.RETURN, Action.RETURN:
            if state.table.everyone_returns and index >= MOST_PLAYED:
                return "each player returns a card of their own"
            return "no such card was played in this challenge"
        case Phase.EVOLVE, Action.LIVE_ON:
            lack = "too few resource cards" if s.piles[seat] else "no cards"
            return f"your plant has {lack} left, and must evolve"
    return f"you are to {_TASKS[s.phase]} first"


def _empty(state: State, suit: int) -> str:
    """Say so, if the seat to move has no card of a suit."""
    held = suit_members(state.position.piles[state.player], suit)
    return "" if held else f"your {stat_name(suit)} pile is empty"


def _not_in_pile(rank: int) -> str:
    return f"the {FACES[16 * Suit.MAGIC + ACE + rank]} is not in your Magic pile"


def _round_card(state: State, run: Action, target: int) -> str:
    card = state.position.cards[target]
    if not card:
        return "only a complex challenge has a second card"
    if run == Action.DRAW:
        return _empty(state, card >> 4) or "a Sage picks a Magic card out of the pile"
    if card >> 4 == Suit.MIND:
        return f"the {FACES[card]} asks for Mind, so draw as usual"
    return _empty(state, Suit.MIND) or "you have no answer left in this challenge"
