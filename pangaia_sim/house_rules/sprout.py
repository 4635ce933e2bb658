"""The words of house rules in Sprout in Wasteland. A rule file imports its decorators from here."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pangaia_sim.core.compiled.bits import bit, count, has, highest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import MAX_SEATS, allowed
from pangaia_sim.core.hooks import NOBODY, When, ask
from pangaia_sim.core.records import Array
from pangaia_sim.core.strategies import Strategy
from pangaia_sim.games.sprout import RULES, hooks
from pangaia_sim.games.sprout.data.cards import NAMES
from pangaia_sim.games.sprout.hooks import Number
from pangaia_sim.games.sprout.rules import challenges, characters
from pangaia_sim.games.sprout.rules.cards import (
    KING,
    MAX_STAT,
    NO_CARD,
    STATS,
    SUITS,
    of_suit,
    rank_of,
    suit_of,
    value_of,
)
from pangaia_sim.games.sprout.rules.turns import end_campaign
from pangaia_sim.games.sprout.setup import MAX_CHALLENGES, MAX_SCALE
from pangaia_sim.games.sprout.state import (
    CLASSES,
    GROUP,
    KINDS,
    LATER_CARDS,
    MAX_ROUNDS,
    MAX_TOTAL,
    MOST_PLAYED,
    NEW_CLASS,
    NEW_CLASSES,
    RETURN_LATER,
    ROUNDS,
    TARGETS,
    Action,
    Phase,
    Position,
    Role,
    Table,
)
from pangaia_sim.games.sprout.words.descriptions import returning
from pangaia_sim.house_rules import amendment, common
from pangaia_sim.house_rules.common import SEAT, Seat, bounded
from pangaia_sim.house_rules.vocabulary import (
    FAULT,
    FLAG,
    NONE,
    Many,
    Moment,
    NewCard,
    Noun,
    Quantity,
    Spares,
    Vocabulary,
)

CARD = Noun("card", [NAMES.get(card, "") for card in range(64)])
SUIT = Noun("suit", STATS, constants=True)
CLASS = Noun("class", CLASSES, constants=True)
KIND = Noun("kind", KINDS, constants=True)
TARGET = Noun("target", TARGETS)
Card = Annotated[int, CARD]
Cards = Annotated[int, Many(CARD)]
Suit = Annotated[int, SUIT]
Target = Annotated[int, TARGET]
Class = Annotated[int, CLASS]

MOMENTS = common.TURNS | {
    ("after", "setup"): Moment(When.SETUP, "the characters are made", False),
    ("before", "challenge"): Moment(When.ROUND_START, "its cards are dealt", False),
    ("after", "challenge"): Moment(
        When.ROUND_END, "before anyone evolves", False, won=FLAG, kind=KIND, cards=Many(CARD)
    ),
    ("before", "round"): Moment(hooks.Moment.BOUT, "of a challenge", False),
    ("after", "card"): Moment(
        hooks.Moment.CARD, "a card has been played", card=CARD, target=TARGET
    ),
    ("after", "reward"): Moment(
        hooks.Moment.REWARD, "a reward has been drawn", card=CARD, joined=FLAG
    ),
    ("after", "evolve"): Moment(hooks.Moment.EVOLVE, "the heir has sprouted"),
}
NUMBERS = common.POINTS | common.PARTY
NUMBERS |= {
    "goal": Quantity(Number.GOAL, "what a card needs; the seat is the host", 1, 1000, card=CARD),
    "rounds": Quantity(Number.ROUNDS, "of a challenge", 1, MAX_ROUNDS),
    "kind": Quantity(Number.KIND, "of the next challenge", 0, 2, kind=KIND),
    "host": Quantity(Number.HOST, "of the next challenge", 0, MAX_SEATS, False, kind=SEAT),
    "card_value": Quantity(Number.CARD_VALUE, "what a card adds", 0, 100, card=CARD, target=TARGET),
    "card_fells": Quantity(
        Number.CARD_FELLS, "whether it fells its target, as a last ace does", 0, 1, kind=FLAG,
        card=CARD, target=TARGET,
    ),
    "gamble_wins": Quantity(Number.GAMBLE_WINS, "with the card turned", 0, 1, kind=FLAG, card=CARD),
    "answers": Quantity(Number.ANSWERS, "a Book's, in a challenge", 0, MAX_ROUNDS),
    "rewards": Quantity(Number.REWARDS, "cards drawn after a win", 0, 3),
    "reward_joins": Quantity(Number.REWARD_JOINS, "whether it joins", 0, 1, kind=FLAG, card=CARD),
    "must_return": Quantity(Number.MUST_RETURN, "whether a loss costs a card", 0, 1, kind=FLAG),
    "penalties": Quantity(Number.PENALTIES, "for a suit not achieved", 0, 5, suit=SUIT),
    "heir_stat": Quantity(Number.HEIR_STAT, "at 0 the species perishes", 0, MAX_STAT, suit=SUIT),
    "must_evolve": Quantity(Number.MUST_EVOLVE, "between two challenges", 0, 1, kind=FLAG),
    "wins_needed": Quantity(Number.WINS_NEEDED, "by the party", 0, MAX_CHALLENGES, False),
}  # fmt: skip


def _pack_class(t: Table, role: int, options: Mapping[str, int]) -> None:
    t.new_classes |= 1 << role - len(CLASSES)


CHARACTER_CLASS = NewCard(
    "A new class. Its function is an `@action` of that class alone.", CLASS, NEW_CLASSES, {},
    pack=_pack_class, held_by="class_of", column="character_class",
)  # fmt: skip


def _spare_names(new: Mapping[Noun, Sequence[str]], mentioned: set[str]) -> list[str]:
    kinds = [*new.get(CLASS, ()), *(f"unused {n}" for n in range(NEW_CLASSES))][:NEW_CLASSES]
    classes = [f"class {name}" for name in kinds]
    if not mentioned & {"rounds", "restore_magic"}:
        return classes if CLASS in new else []
    later = range(MOST_PLAYED + 1, MOST_PLAYED + LATER_CARDS + 1)
    return classes + [f"return {k} of seat+{n}" for n in range(MAX_SEATS) for k in later]


def _spare_words(state: Any, action: int, abouts: Mapping[str, str], is_own: bool) -> str:
    if action >= RETURN_LATER:
        places, index = divmod(action - RETURN_LATER, LATER_CARDS)
        return returning(state, places, MOST_PLAYED + index)
    name = state.game.action_names[action].split(" ", 1)[1]
    return f"be a {name.replace('_', ' ').title()} ({abouts[name]})"


@inline_kernel
def _score(s: Position, t: Table, seat: int) -> int:
    return s.won


@kernel
def _end(s: Position, t: Table) -> None:
    challenges.clear_challenge(s)
    end_campaign(s)


@inline_kernel
def _in_turn(s: Position) -> bool:
    return s.phase == Phase.TURN


def _may_pause(s: Position, t: Table, moment: int) -> bool:
    if s.phase != Phase.EVOLVE:
        return moment == 0 or (moment == When.TURN_END and s.phase == Phase.TURN)
    if s.round == 0:
        return moment == When.SETUP
    return s.player == 0 if moment == When.ROUND_END else moment == 0 and s.round < t.challenges


@inline_kernel
def _fallback(s: Position, t: Table) -> int:
    """A player who may draw no round card is skipped."""
    return Action.SKIP if s.phase == Phase.TURN and not allowed(s, Action.DRAW, 2) else NONE


@kernel
def _disguise(s: Position, t: Table, view: Position, table: Table) -> None:
    """It keeps what each card still needs and how many rounds are left, as far as it can."""
    for seat in range(s.players):
        is_new = s.role[seat] > Role.SAGE
        view.role[seat] = Role.BOOK if is_new else s.role[seat]
        view.answers[seat] = t.book_uses if is_new else min(s.answers[seat], t.book_uses)
        while count(view.played[seat]) > MOST_PLAYED:
            view.played[seat] ^= bit(highest(view.played[seat]))
        for suit in range(SUITS):
            view.memory[seat, suit] = min(max(s.memory[seat, suit], -KING), KING)
    needed = ask(s, t, Number.WINS_NEEDED, t.wins_needed, NOBODY, 0, 0)
    table.wins_needed = min(needed, t.challenges)
    if s.cards[0] == NO_CARD:
        return
    left = ask(s, t, Number.ROUNDS, ROUNDS, s.host, 0, 0) - s.bout
    view.bout = ROUNDS - min(max(left, 0), ROUNDS - 1)
    for target in range(challenges.targets(s)):
        scale = -(-challenges.goal_of(s, t, target) // value_of(s.cards[target]))
        table.challenge_scale = min(max(scale, table.challenge_scale), MAX_SCALE)
    for target in range(challenges.targets(s)):
        usual = value_of(s.cards[target]) * table.challenge_scale
        lacking = challenges.goal_of(s, t, target) - s.totals[target]
        least = 1 if has(s.standing, target) else -usual
        view.totals[target] = usual - min(max(lacking, least), usual)


@kernel
def _extras(s: Position, t: Table, seat: int, out: Array) -> None:
    for n in range(s.players):
        out[n] = max(s.role[(seat + n) % s.players] - Role.SAGE, 0)
    out[MAX_SEATS] = s.bout
    for target in range(challenges.targets(s) if s.cards[0] != NO_CARD else 0):
        out[MAX_SEATS + 1 + target] = challenges.goal_of(s, t, target)


def _all(*groups: Action) -> list[int]:
    return [action for action, group in enumerate(GROUP) if group in groups]


_AT_REST = _all(Action.DRAW, Action.ANSWER, Action.CHOOSE, Action.GAMBLE, Action.SKIP)
_AT_REST += _all(Action.GIVE_UP, Action.EVOLVE, Action.LIVE_ON)
VOCABULARY = words = Vocabulary(
    rules=RULES,
    seat=SEAT,
    nouns=(SEAT, CARD, SUIT, CLASS, KIND, TARGET),
    moments=MOMENTS,
    numbers=NUMBERS,
    score=_score,
    rests=[Phase.TURN, Phase.EVOLVE],
    margin=6,
    end=_end,
    in_turn=_in_turn,
    may_pause=_may_pause,
    fallback=_fallback,
    disguise=_disguise,
    most_seats=MAX_SEATS,
    extras=(MAX_SEATS + 3, _extras),
    cards={"character_class": CHARACTER_CLASS},
    spares=Spares(
        _spare_names,
        _spare_words,
        {
            "class": range(NEW_CLASS, RETURN_LATER),
            "return": range(RETURN_LATER, RETURN_LATER + MAX_SEATS * LATER_CARDS),
        },
    ),
    about_moves="`class`, `main`, `raise`, `draw`, `answer`, `choose`, `gamble`, `redraw`, "
    "`recall`, `magic`, `give_up`, `return`, `evolve`, `live_on`.",
    moves={"live_on": Strategy("living on", _all(Action.LIVE_ON))},
    later_steps=frozenset(range(len(GROUP))) - frozenset(_AT_REST),
)
__getattr__ = VOCABULARY.export
amend = functools.partial(amendment.amend, VOCABULARY)
common.declare(words)


# What a move is about.


@words.detail
def move_target(s: Position, t: Table, action: int) -> Target:
    group = GROUP[min(action, len(GROUP) - 1)]
    if group == Action.DRAW or group == Action.ANSWER:
        return action - group
    if group == Action.CHOOSE:
        return (action - group) // KING
    return s.target if s.phase in (Phase.CONTROL, Phase.KEEP, Phase.MAGIC) else NONE


@words.detail
def move_role(s: Position, t: Table, action: int) -> Class:
    return characters.class_of(action) if s.phase == Phase.CLASS else NONE


@words.detail
def move_suit(s: Position, t: Table, action: int) -> Suit:
    return action - GROUP[action] if s.phase in (Phase.MAIN, Phase.POINTS) else NONE


@words.detail
def move_card(s: Position, t: Table, action: int) -> Card:
    return challenges.returned_by(s, action)[1] if s.phase == Phase.RETURN else NONE


# Cards.


@words.trait
def card_suit(s: Position, t: Table, card: Card) -> Suit:
    return suit_of(card)


@words.trait
def card_rank(s: Position, t: Table, card: Card) -> int:
    """1 for the ace, 13 for the King."""
    return rank_of(card)


@words.trait
def card_value(s: Position, t: Table, card: Card) -> int:
    """10 at most."""
    return value_of(card)


@words.trait
def target_card(s: Position, t: Table, target: Target) -> Card:
    return s.cards[target] if s.cards[target] != NO_CARD else NONE


@words.trait
def target_total(s: Position, t: Table, target: Target) -> int:
    """Played toward it."""
    return s.totals[target]


# Facts.


@words.fact
def challenge(s: Position, t: Table) -> int:
    """Its number, from 1."""
    return s.round


@words.fact
def challenges_(s: Position, t: Table) -> int:
    """How many the campaign has."""
    return t.challenges


@words.fact
def round_(s: Position, t: Table) -> int:
    """Of the challenge, from 1."""
    return s.bout


@words.fact
def wins(s: Position, t: Table) -> int:
    """The challenges won."""
    return s.won


@words.fact
def host(s: Position, t: Table) -> Seat:
    """Of this challenge, or of the last."""
    return s.host


@words.fact
def kind(s: Position, t: Table) -> Annotated[int, KIND]:
    """Of the challenge."""
    return s.kind if s.cards[0] != NO_CARD else NONE


@words.fact
def targets(s: Position, t: Table) -> Annotated[int, Many(TARGET)]:
    """Its one or two cards, `"first"` and `"second"`."""
    return bit(challenges.targets(s)) - 1 if s.cards[0] != NO_CARD else 0


@words.fact
def standing(s: Position, t: Table) -> Annotated[int, Many(TARGET)]:
    """The targets that have not fallen."""
    return s.standing


@words.word(asks=True)
def goal(s: Position, t: Table, target: Target) -> int:
    """What a target needs."""
    return challenges.goal_of(s, t, target) if s.cards[target] != NO_CARD else 0


@words.fact
def suits(s: Position, t: Table) -> Annotated[int, Many(SUIT)]:
    """All four."""
    return bit(SUITS) - 1


@words.fact
def class_of(s: Position, t: Table, seat: Seat) -> Class:
    """A seat's class."""
    return s.role[seat]


@words.fact
def main_stat(s: Position, t: Table, seat: Seat) -> Suit:
    """Its main stat."""
    return s.main[seat]


@words.fact
def stat(s: Position, t: Table, seat: Seat, suit: Suit) -> int:
    """One of its stats."""
    return s.stats[seat, suit]


@words.fact
def memory(s: Position, t: Table, seat: Seat, suit: Suit) -> int:
    """What its heir's stat will differ by."""
    return s.memory[seat, suit]


@words.fact
def generation(s: Position, t: Table, seat: Seat) -> int:
    """From 1."""
    return s.generation[seat]


@words.fact
def achieved(s: Position, t: Table, seat: Seat) -> Annotated[int, Many(SUIT)]:
    """The suits, in this life."""
    return s.achieved[seat]


@words.fact
def piles(s: Position, t: Table, seat: Seat) -> Cards:
    """The cards in its piles."""
    return s.piles[seat]


@words.fact
def pile(s: Position, t: Table, seat: Seat, suit: Suit) -> Cards:
    """Those in one pile."""
    return of_suit(s.piles[seat], suit)


@words.fact
def resources(s: Position, t: Table, seat: Seat) -> Cards:
    """Those in its resource deck."""
    return s.resources[seat]


@words.fact
def played(s: Position, t: Table, seat: Seat) -> Cards:
    """Those played in this challenge."""
    return s.played[seat]


@words.fact
def discards(s: Position, t: Table, seat: Seat) -> Cards:
    """Those discarded before it."""
    return s.discards[seat]


@words.fact
def used_magic(s: Position, t: Table, seat: Seat) -> bool:
    """In this challenge."""
    return has(s.magic_used, seat)


# Verbs.


@inline_kernel
def _shift(source: Array, target: Array, seat: int, card: int) -> bool:
    moved = source[seat] & bit(card)
    source[seat] ^= moved
    target[seat] |= moved
    return moved != 0


@words.word("the {card} returns to the piles of {seat}")
def recover(s: Position, t: Table, seat: Seat, card: Card) -> bool:
    """From the discards to its pile."""
    return _shift(s.discards, s.piles, seat, card)


@words.word("{seat} discards the {card}")
def discard(s: Position, t: Table, seat: Seat, card: Card) -> bool:
    """From its pile or the resource deck, which keeps two cards."""
    if count(s.resources[seat]) > 2 and _shift(s.resources, s.discards, seat, card):
        return True
    return _shift(s.piles, s.discards, seat, card)


@words.word("the {card} joins the piles of {seat}")
def learn(s: Position, t: Table, seat: Seat, card: Card) -> bool:
    """From the resource deck, which keeps two, to its pile."""
    return count(s.resources[seat]) > 2 and _shift(s.resources, s.piles, seat, card)


@words.word("the {card} goes to the resource deck of {seat}")
def restock(s: Position, t: Table, seat: Seat, card: Card) -> bool:
    """From the discards or its pile to the resource deck."""
    return _shift(s.discards, s.resources, seat, card) or _shift(s.piles, s.resources, seat, card)


@words.word("the heir of {seat} {done:gain} {suit}", opposite="weaken_heir")
def strengthen_heir(s: Position, t: Table, seat: Seat, suit: Suit, amount: int = 1) -> int:
    """Add to the memory, up to 13 either way."""
    held = s.memory[seat, suit]
    done = min(max(amount, min(-KING - held, 0)), max(KING - held, 0))
    s.memory[seat, suit] += done
    return done


@words.word("{seat} {done:gain} {suit}", opposite="lower_stat")
def raise_stat(s: Position, t: Table, seat: Seat, suit: Suit, amount: int = 1) -> int:
    """Within 1 to 12. The pile stays as it is."""
    done = min(max(amount, 1 - s.stats[seat, suit]), MAX_STAT - s.stats[seat, suit])
    s.stats[seat, suit] += done
    return done


@words.word("{seat} achieves {suit}")
def achieve(s: Position, t: Table, seat: Seat, suit: Suit) -> bool:
    """Count a suit as achieved."""
    is_new = not has(s.achieved[seat], suit)
    s.achieved[seat] |= bit(suit)
    return is_new


@words.word("{seat} becomes a {role}")
def set_class(s: Position, t: Table, seat: Seat, role: Class) -> bool:
    """Change a class."""
    before, s.role[seat] = s.role[seat], role
    return before != role


@words.word("{seat} makes {suit} the main stat")
def set_main_stat(s: Position, t: Table, seat: Seat, suit: Suit) -> bool:
    """For the heirs."""
    before, s.main[seat] = s.main[seat], suit
    return before != suit


@words.word("{seat} may add Magic again")
def restore_magic(s: Position, t: Table, seat: Seat) -> bool:
    """Allow another Magic card in this challenge."""
    was_used = has(s.magic_used, seat)
    s.magic_used &= ~bit(seat)
    return was_used


@words.word("the {target} card falls")
def fell(s: Position, t: Table, target: Target) -> bool:
    """Make a challenge card fall."""
    stood = has(s.standing, target)
    s.standing &= ~bit(target)
    return stood


@words.word(
    "the total against the {target} card {done:gain}",
    opposite="subtract",
    fault="a total passes 1,000",
)
def add(s: Position, t: Table, target: Target, amount: int = 1) -> int:
    """To a total. The card falls at its goal."""
    done = bounded(s.totals[target], amount, MAX_TOTAL // 10) if s.cards[target] != NO_CARD else 0
    if done != 0 and done != FAULT:
        s.totals[target] += done
        if s.totals[target] >= goal(s, t, target):
            fell(s, t, target)
    return done


@words.word("the {target} card is replaced", loud=True)
def redeal(s: Position, t: Table, target: Target) -> bool:
    """Replace a standing card from the host's resource deck. Its total begins again."""
    if not has(s.standing, target) or s.resources[s.host] == 0:
        return False
    s.cards[target], s.totals[target] = challenges.deal_card(s), 0
    return True
