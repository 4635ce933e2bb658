"""A position as text. Nobody has secrets, so every seat sees the same."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pangaia_sim.core.compiled.bits import members
from pangaia_sim.core.hooks import NOBODY, added, in_force
from pangaia_sim.core.labels import seat_name, the_seat
from pangaia_sim.games.sprout.data.cards import FACES
from pangaia_sim.games.sprout.hooks import Number
from pangaia_sim.games.sprout.rules.cards import RANKS, SYMBOLS, VALUES, Suit, suit_members
from pangaia_sim.games.sprout.state import (
    AIMED,
    CLASSES,
    KINDS,
    ROUNDS,
    UNPICKED,
    Phase,
    Position,
    Role,
)

if TYPE_CHECKING:
    from pangaia_sim.core.state import State

BAR = 20
PILE_WIDTH = 27  # A whole suit, with a space between ranks.
ASKED = {
    Phase.CLASS: "picks a class",
    Phase.MAIN: "picks a main stat",
    Phase.POINTS: "spends a point",
    Phase.TURN: "has the turn",
    Phase.CONTROL: "holds {held}, and may play it or try for another",
    Phase.KEEP: "holds {held}, and keeps one",
    Phase.MAGIC: "may add Magic",
    Phase.RETURN: "returns a played card, as the challenge is lost",
    Phase.EVOLVE: "may evolve",
}


def stat_name(suit: int) -> str:
    return Suit(suit).name.title()


def class_names(state: State) -> tuple[str, ...]:
    return (*CLASSES, *added(state, "class"))


def class_name(state: State, role: int) -> str:
    return class_names(state)[role].replace("_", " ").title()


def goal(state: State, card: int) -> int:
    usual = VALUES[card] * state.table.challenge_scale
    return in_force(state, Number.GOAL, usual, state.position.host, card)


def rounds(state: State) -> int:
    return in_force(state, Number.ROUNDS, ROUNDS, state.position.host)


def wins_needed(state: State) -> int:
    return in_force(state, Number.WINS_NEEDED, state.table.wins_needed, NOBODY)


def who(state: State, seat: int) -> str:
    plant = state.game.setup.character(seat).plant
    return f"{the_seat(seat)} ({plant})" if plant else the_seat(seat)


def points_to_spend(state: State, seat: int) -> int:
    return state.table.stat_sum[seat] - sum(state.position.stats[seat])


def text(state: State, seat: int | None) -> str:
    blocks = [[_heading(state)]]
    if state.position.cards[0]:
        blocks.append(_challenge(state))
    blocks += [_character(state, other, seat) for other in range(state.game.players)]
    blocks.append([_ending(state) if state.over else _question(state)])
    return "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks)


def _heading(state: State) -> str:
    s, t = state.position, state.table
    stage = f"challenge {s.round} of {t.challenges}" if s.round else "making characters"
    return f"Sprout in Wasteland · {stage} · {s.won} won, {wins_needed(state)} needed"


def _challenge(state: State) -> list[str]:
    s = state.position
    kind = KINDS[s.kind].title()
    lines = [f"{kind} challenge of {the_seat(s.host)}, round {s.bout} of {rounds(state)}"]
    for target, card in enumerate(filter(None, s.cards)):
        total, needed = s.totals[target], goal(state, card)
        fallen = not s.standing >> target & 1
        filled = BAR if fallen else min(BAR * total // needed, BAR)
        aimed = AIMED >> s.phase & 1 and target == s.target
        notes = ("  fallen" if fallen else "") + ("  ◂ target" if aimed else "")
        lines.append(f"  {FACES[card]:>3}  {'█' * filled:░<{BAR}}  {total} of {needed}{notes}")
    return lines


def _character(state: State, seat: int, viewer: int | None) -> list[str]:
    s = state.position
    name = who(state, seat).removeprefix("the ")
    facts = [f"{name}, you" if seat == viewer else name]
    facts.append("no class yet" if s.role[seat] == UNPICKED else class_name(state, s.role[seat]))
    if s.round:
        facts.append(f"generation {s.generation[seat]}")
    else:
        facts.append(f"points to spend: {points_to_spend(state, seat)}")
    if s.perished >> seat & 1:
        facts.append("perished")
    marker = "▸" if seat == s.player and not s.over else " "
    lines = [f"{marker} {' · '.join(facts)}"]
    if s.round and not s.over:
        lines.append(f"{'':15}stat  heir  achieved  {'pile':{PILE_WIDTH}}  resources")
    lines += [_suit(s, seat, suit) for suit in Suit]
    if s.played[seat]:
        notes = [" ".join(FACES[card] for card in members(s.played[seat]))]
        if s.magic_used >> seat & 1:
            notes.append("Magic used")
        if s.answers[seat]:
            notes.append(f"answers: {s.answers[seat]} of {state.table.book_uses}")
        lines.append(f"    played {' · '.join(notes)}")
    if s.role[seat] == Role.WARRIOR and not s.over:
        spades = _ranks(s.discards[seat], Suit.STRENGTH)
        lines += [f"    discarded spades {spades}"] if spades != "-" else []
    return lines


def _suit(s: Position, seat: int, suit: int) -> str:
    main = "★" if s.main[seat] == suit else " "
    line = f"    {SYMBOLS[suit]} {stat_name(suit):9}{s.stats[seat][suit]:3}{main}"
    if s.over or not s.round:
        return line
    memory = f"{s.memory[seat][suit]:+}" if s.memory[seat][suit] else ""
    achieved = "yes" if s.achieved[seat] >> suit & 1 else ""
    pile, resources = _ranks(s.piles[seat], suit), _ranks(s.resources[seat], suit)
    return f"{line}  {memory:>4}  {achieved:8}  {pile:{PILE_WIDTH}}  {resources}"


def _ranks(cards: int, suit: int) -> str:
    return " ".join(RANKS[(card & 15) - 1] for card in suit_members(cards, suit)) or "-"


def _question(state: State) -> str:
    s = state.position
    held = " and ".join(FACES[card] for card in s.held if card)
    return f"The {seat_name(s.player)} {ASKED[s.phase].format(held=held)}."


def _ending(state: State) -> str:
    s = state.position
    if s.perished:
        return f"The party loses: the species of {who(state, members(s.perished)[0])} has perished."
    verdict = "wins" if state.wins()[0] else "loses"
    return f"The party {verdict}, with {s.won} of {state.table.challenges} challenges won."
