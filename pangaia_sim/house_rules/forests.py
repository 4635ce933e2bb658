"""The words of house rules in Forests of Pangaia. A rule file imports its decorators from here."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pangaia_sim.core.chance import weighted
from pangaia_sim.core.compiled.bits import bit, count, each, has, lowest, members
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import emit
from pangaia_sim.core.hooks import When, ask, house_of
from pangaia_sim.core.records import Array
from pangaia_sim.core.strategies import Strategy
from pangaia_sim.games.forests import RULES, hooks, names
from pangaia_sim.games.forests.hooks import Number
from pangaia_sim.games.forests.names import (
    ACT_OF,
    BLESSING_KINDS,
    CARD_FIRST,
    CARD_KINDS,
    CARD_ROOM,
    CARD_SECOND,
    CARD_SHAPE,
    EVIL,
    NEW_KINDS,
    OPEN_CARDS,
    PLAY_NEW,
    SLOTS,
    Act,
    Ending,
    Happening,
    Phase,
    Source,
    Stage,
)
from pangaia_sim.games.forests.rules import achievements, board, cards, ending, patterns
from pangaia_sim.games.forests.rules.decay import decay as decay_one_level
from pangaia_sim.games.forests.rules.rounds import AT_REST
from pangaia_sim.games.forests.rules.scoring import slot_points
from pangaia_sim.games.forests.rules.treetops import unlock_seeds
from pangaia_sim.games.forests.state import MAX_COST, Position, Table
from pangaia_sim.games.forests.words.descriptions import KEEPING
from pangaia_sim.games.forests.words.titles import titled
from pangaia_sim.house_rules import amendment, common
from pangaia_sim.house_rules.common import SEAT, Seat, bounded, the_one
from pangaia_sim.house_rules.vocabulary import (
    FAULT,
    FLAG,
    NONE,
    NUMBER,
    ORDINAL,
    Many,
    Moment,
    NewCard,
    Noun,
    Quantity,
    Spares,
    Vocabulary,
)

MAX_HELD = 5000  # Of Life, or of one Resource.
FIRST_LAKE = names.LAKE
STAND_IN = names.CARDS.index("star sun")  # For a new Ritual, where only the rulebook's can be.


@inline_kernel
def _every_space(s: Position, t: Table) -> int:
    return t.spaces


@inline_kernel
def _every_lake(s: Position, t: Table) -> int:
    return bit(t.tiles) - 1


SPACE = Noun("space", names.SPACE_NAMES, _every_space)
LAKE = Noun("lake", [f"lake {name}" for name in names.TILE_NAMES], _every_lake)
ELEMENT = Noun("element", names.ELEMENTS, constants=True)
SHAPE = Noun("shape", names.SHAPES, constants=True)
RITUAL = Noun("ritual", names.CARDS)
BLESSING = Noun("blessing", names.BLESSINGS)
ACHIEVEMENT = Noun("achievement", names.ACHIEVEMENTS)
PHASE = Noun("phase", names.STAGES[: Stage.RITUAL])
WEATHER = Noun("weather", names.WEATHERS)
Space = Annotated[int, SPACE]
Spaces = Annotated[int, Many(SPACE)]
Lake = Annotated[int, LAKE]
Lakes = Annotated[int, Many(LAKE)]
Element = Annotated[int, ELEMENT]
Shape = Annotated[int, SHAPE]
Ritual = Annotated[int, RITUAL]

MOMENTS = common.SETUP | common.ROUNDS | common.TURNS
MOMENTS |= {
    ("after", "ritual"): Moment(
        hooks.Moment.RITUAL, "a Ritual, with its decay and planting",
        ritual=RITUAL, life=NUMBER, trees=Many(SPACE),
    ),
    ("after", "growth"): Moment(hooks.Moment.GROWTH, "a Seed has become a Tree", space=SPACE),
    ("after", "planting"): Moment(hooks.Moment.PLANTING, "of each Seed in a turn", space=SPACE),
    ("after", "treetop"): Moment(hooks.Moment.TREETOP, "one is grown", space=SPACE, slot=ORDINAL),
    ("after", "decay"): Moment(hooks.Moment.DECAY, "the seat's Tree has decayed", space=SPACE),
    ("after", "grow_phase"): Moment(hooks.Moment.GROW_PHASE, "the Spirit Action is next"),
    ("after", "end_triggered"): Moment(hooks.Moment.LAST_ROUND, "this is now the last round"),
}  # fmt: skip


@kernel
def _room(s: Position, t: Table, seat: int) -> int:
    most = 0
    for held in s.resources[seat]:
        most = max(most, held)
    return MAX_HELD - most


NUMBERS = common.POINTS | common.RIVALS | common.PARTY
NUMBERS |= {
    "ritual_life": Quantity(
        Number.RITUAL_LIFE, "`size` is a Peak's level, or how many Trees score", 0, 100,
        ritual=RITUAL, size=NUMBER,
    ),
    "tree_scores": Quantity(
        Number.TREE_SCORES, "whether a Tree counts in a Trail or Star", 0, 1, kind=FLAG, space=SPACE
    ),
    "tribute": Quantity(
        Number.TRIBUTE, "Resources for the seat's Tree in a rival's Ritual", 0, 20, room=_room,
        space=SPACE,
    ),
    "decay": Quantity(
        Number.DECAY, "levels that a Tree loses in a Ritual", 0, 100, ritual=RITUAL, space=SPACE
    ),
    "growth_price": Quantity(Number.GROWTH_PRICE, "Life paid to grow a Seed", 0, 100, space=SPACE),
    "harvest": Quantity(
        Number.HARVEST, "Resources for a Seed under a new Tree", 0, 20, room=_room, space=SPACE
    ),
    "tree_limit": Quantity(Number.TREE_LIMIT, "Trees; see `end.trees` too", 0, names.MAX_TREES),
    "spirit_seeds": Quantity(Number.SPIRIT_SEEDS, "the most for a Plant", 1, 4, space=SPACE),
    "rest_gain": Quantity(Number.REST_GAIN, "Resources for a Rest", 0, 20, room=_room),
    "rest_element": Quantity(Number.REST_ELEMENT, "what a Rest yields", 0, 3, kind=ELEMENT),
    "treetop_cost": Quantity(Number.TREETOP_COST, "a slot's cost", 0, MAX_COST, slot=ORDINAL),
    "treetop_seeds": Quantity(
        Number.TREETOP_SEEDS, "the Seeds that a slot plants", 0, 4, slot=ORDINAL, space=SPACE
    ),
    "blessing_price": Quantity(Number.BLESSING_PRICE, "in equal Resources", 1, 100),
    "blessing_draw": Quantity(Number.BLESSING_DRAW, "the Blessings to keep one of", 1, 10),
    "healing_price": Quantity(Number.HEALING_PRICE, "solo: in Life", 1, 100, lake=LAKE),
    "trade_price": Quantity(Number.TRADE_PRICE, "solo: Resources for 1 Life", 1, 100),
}  # fmt: skip


def _pack_ritual(t: Table, card: int, options: Mapping[str, int]) -> None:
    t.rituals[card] = options["copies"]


def _pack_blessing(t: Table, kind: int, options: Mapping[str, int]) -> None:
    t.blessing_deck[kind] = options["copies"] * t.blessings


NEW_CARDS = {
    "blessing": NewCard(
        "A new Blessing, for a setup with `blessings`.", BLESSING, NEW_KINDS, {"copies": 3},
        pack=_pack_blessing, played_by=lambda kind: PLAY_NEW + kind - BLESSING_KINDS,
    ),
    "ritual": NewCard(
        "A new Ritual in the box. Given the `space` of an own Tree, it returns the Ritual's Trees, "
        "that one among them, or nothing. They score, decay and are counted as a Star's.",
        RITUAL, NEW_KINDS, {"copies": 2}, pack=_pack_ritual,
        pattern=Quantity(Number.PATTERN, "", 0, 0, kind=Many(SPACE), ritual=RITUAL, space=SPACE),
    ),
}  # fmt: skip


def _spare_names(new: Mapping[Noun, Sequence[str]], mentioned: set[str]) -> list[str]:
    kinds = [*new.get(BLESSING, ()), *(f"unused {n}" for n in range(NEW_KINDS))][:NEW_KINDS]
    return [f"{verb} {kind}" for verb in ("keep", "play") for kind in kinds if BLESSING in new]


def _spare_words(state: Any, action: int, abouts: Mapping[str, str], is_own: bool) -> str:
    verb, name = state.game.action_names[action].split(" ", 1)
    if action < PLAY_NEW and not is_own:
        return KEEPING
    return f"{verb} the Blessing {titled(name)} ({abouts[name]})"


@kernel
def _score(s: Position, t: Table, seat: int) -> int:
    points = s.life[seat] + slot_points(s, t, seat) + t.extra_points[seat]
    for kind in each(s.achievements):
        points += achievements.award(achievements.leaders(s, t, kind), seat)
    return points


@kernel
def _end(s: Position, t: Table) -> None:
    s.ripe = s.fresh = 0
    ending.end_game(s, Ending.HOUSE_RULE)


@inline_kernel
def _in_turn(s: Position) -> bool:
    return s.phase in (Phase.GROW, Phase.SPIRIT, Phase.TREETOPS)


@inline_kernel
def _fallback(s: Position, t: Table) -> int:
    """A Spirit that may plant nowhere plants nothing."""
    can_plant = s.legal[0] & names.ALL_SPACES != 0
    return Act.DONE if s.phase == Phase.PLANT and not can_plant else NONE


@kernel
def _disguise(s: Position, t: Table, view: Position, table: Table) -> None:
    seat = view.player
    for slot in range(SLOTS):
        table.cost[slot] = ask(s, t, Number.TREETOP_COST, t.cost[slot], seat, slot, 0)
    for means in range(MAX_COST + 1):
        table.within[means] = 0
        for slot in range(SLOTS):
            table.within[means] |= (table.cost[slot] <= means) << slot
    for place in range(OPEN_CARDS + 1):
        if patterns.card_at(s, seat, place) >= CARD_KINDS:
            view.legal[(Act.RITUAL + place) >> 6] &= ~bit((Act.RITUAL + place) & 63)
    if s.ritual >= CARD_KINDS and s.phase == Phase.ANCHOR:
        view.legal[Act.TREE >> 6] = 0
    view.ritual = STAND_IN if s.ritual >= CARD_KINDS else s.ritual
    for cards_held in (view.open[:], view.secret[:]):
        for place in range(len(cards_held)):
            cards_held[place] = STAND_IN if cards_held[place] >= CARD_KINDS else cards_held[place]
    for card in range(CARD_KINDS, CARD_ROOM):
        view.unseen[STAND_IN] += s.unseen[card]
    for second in s.second:  # Only its holder knows it, from the actions that it is offered.
        if second:
            view.unseen[second - 1 if second <= CARD_KINDS else STAND_IN] += 1


@kernel
def _extras(s: Position, t: Table, seat: int, out: Array) -> None:
    for n in range(NEW_KINDS):
        out[n] = s.hand[seat, BLESSING_KINDS + n]
        out[NEW_KINDS + n] = s.offered[BLESSING_KINDS + n] * (seat == s.player)
    for place in range(OPEN_CARDS + 1):
        out[2 * NEW_KINDS + place] = max(patterns.card_at(s, seat, place) + 1 - CARD_KINDS, 0)
    out[2 * NEW_KINDS + OPEN_CARDS + 1] = max(s.ritual + 1 - CARD_KINDS, 0)


def _may_pause(s: Position, t: Table, moment: int) -> bool:
    return moment == 0 or (moment != When.SETUP and s.phase == Phase.TREETOPS)


def _all(*kinds: Act) -> list[int]:
    return [action for action, kind in enumerate(ACT_OF) if kind in kinds]


VOCABULARY = words = Vocabulary(
    rules=RULES,
    seat=SEAT,
    nouns=(SEAT, SPACE, LAKE, ELEMENT, SHAPE, RITUAL, BLESSING, ACHIEVEMENT, PHASE, WEATHER),
    moments=MOMENTS,
    numbers=NUMBERS,
    score=_score,
    rests=members(AT_REST),
    margin=5,
    tie_break="secret",
    end=_end,
    in_turn=_in_turn,
    may_pause=_may_pause,
    fallback=_fallback,
    disguise=_disguise,
    extras=(2 * NEW_KINDS + OPEN_CARDS + 2, _extras),
    cards=NEW_CARDS,
    spares=Spares(
        _spare_names,
        _spare_words,
        dict.fromkeys(("blessing", "play"), range(PLAY_NEW, PLAY_NEW + NEW_KINDS)),
    ),
    about_moves="`grow`, `pay_to_grow`, `spirit`, `plant`, `dispute`, `under_tree`, `rest`, "
    "`ritual`, `trail`, `star`, `peak`, `secret`, `treetop`, `slot_1`, `tree` (choosing one), "
    "`buy_blessing`, `blessing`, `heal`, `trade`.",
    moves={"pray": Strategy("playing any Ritual", _all(Act.RITUAL))},
    later_steps=frozenset(
        _all(Act.PLANT, Act.HEAL, Act.TREE, Act.PAY, Act.SEED, Act.SUPPLY, Act.TAKE)
        + _all(Act.OWNER, Act.GAIN, Act.KEEP)
    ),
)
__getattr__ = VOCABULARY.export
amend = functools.partial(amendment.amend, VOCABULARY)
common.declare(words)
common.declare_turns(words)


# What a move is about.


@words.detail
def move_space(s: Position, t: Table, action: int) -> Space:
    on_space = ACT_OF[action] in (Act.PLANT, Act.GROW, Act.TREE, Act.SEED)
    return action - ACT_OF[action] if on_space else NONE


@words.detail
def move_lake(s: Position, t: Table, action: int) -> Lake:
    return action - ACT_OF[action] if ACT_OF[action] in (Act.SPIRIT, Act.HEAL) else NONE


@words.detail
def move_ritual(s: Position, t: Table, action: int) -> Ritual:
    if ACT_OF[action] == Act.RITUAL:
        return patterns.card_at(s, s.player, action - Act.RITUAL)
    return s.ritual if s.phase in names.PRAYING else NONE


@words.detail
def move_slot(s: Position, t: Table, action: int) -> Annotated[int, ORDINAL]:
    if ACT_OF[action] == Act.SLOT:
        return action - Act.SLOT
    return s.slot if s.phase in (Phase.PAY, Phase.CROWN) else NONE


@words.detail
def move_element(s: Position, t: Table, action: int) -> Element:
    return action - ACT_OF[action] if ACT_OF[action] in (Act.GAIN, Act.BUY, Act.TRADE) else NONE


@words.detail
def move_blessing(s: Position, t: Table, action: int) -> Annotated[int, BLESSING]:
    """Only of one that is played, since the one that is kept is a secret."""
    if PLAY_NEW <= action < PLAY_NEW + NEW_KINDS:
        return BLESSING_KINDS + action - PLAY_NEW
    return action - Act.PLAY if ACT_OF[action] == Act.PLAY else NONE


# Spaces, Lakes and Rituals.


@words.trait
def space_element(s: Position, t: Table, space: Space) -> Element:
    return board.element_of(t, space)


@words.trait
def space_level(s: Position, t: Table, space: Space) -> int:
    """Of its Tree, or 0."""
    return s.level[space]


@words.trait
def space_owner(s: Position, t: Table, space: Space) -> Seat:
    """Of its Tree."""
    for seat in range(s.players):
        if has(s.trees[seat], space):
            return seat
    return NONE


@words.trait
def space_sowers(s: Position, t: Table, space: Space) -> common.Seats:
    """The seats with a Seed on it."""
    found = 0
    for seat in range(s.players):
        found |= has(s.seeded[seat], space) << seat
    return found


@words.trait
def space_neighbours(s: Position, t: Table, space: Space) -> Spaces:
    return t.near[space] & t.spaces


@words.trait
def space_lakes(s: Position, t: Table, space: Space) -> Lakes:
    """Beside it."""
    return (t.near[space] >> FIRST_LAKE) & _every_lake(s, t)


@words.trait
def space_tile(s: Position, t: Table, space: Space) -> Lake:
    """A tile goes by its Lake."""
    return space // 3


@words.trait
def space_on_edge(s: Position, t: Table, space: Space) -> bool:
    return count(t.near[space]) < 6


@words.trait
def lake_neighbours(s: Position, t: Table, lake: Lake) -> Spaces:
    return t.near[FIRST_LAKE + lake] & t.spaces


@words.trait
def lake_spaces(s: Position, t: Table, lake: Lake) -> Spaces:
    """Of its tile."""
    return board.tile_spaces(lake)


@words.trait
def lake_element(s: Position, t: Table, lake: Lake) -> Element:
    return t.element[lake]


@words.trait
def lake_energy(s: Position, t: Table, lake: Lake) -> int:
    """In solo."""
    return s.energy[lake]


@words.trait
def ritual_shape(s: Position, t: Table, ritual: Ritual) -> Shape:
    return CARD_SHAPE[ritual]


@words.trait
def ritual_element(s: Position, t: Table, ritual: Ritual) -> Element:
    return CARD_FIRST[ritual] if ritual < CARD_KINDS else NONE


@words.trait
def ritual_second_element(s: Position, t: Table, ritual: Ritual) -> Element:
    """Of a Trail."""
    return CARD_SECOND[ritual] if ritual < CARD_KINDS else NONE


# Facts.


@words.fact
def life(s: Position, t: Table, seat: Seat) -> int:
    """A seat's Life."""
    return s.life[seat]


@words.fact
def resources(s: Position, t: Table, seat: Seat, element: Element) -> int:
    """Its Resources of one element."""
    return s.resources[seat, element]


@words.fact
def all_resources(s: Position, t: Table, seat: Seat) -> int:
    """Its Resources together."""
    sun, wind, rain, snow = s.resources[seat]
    return sun + wind + rain + snow


@words.fact
def elements_held(s: Position, t: Table, seat: Seat) -> Annotated[int, Many(ELEMENT)]:
    """The elements of which it has a Resource."""
    return board.elements_held(s, seat, 1)


@words.fact
def rest_element(s: Position, t: Table, seat: Seat) -> Element:
    """The element on its board."""
    return t.rest_element[seat]


@words.fact
def trees(s: Position, t: Table, seat: Seat) -> int:
    """How many Trees it has on the map."""
    return count(s.trees[seat])


@words.fact
def forest(s: Position, t: Table, seat: Seat) -> Spaces:
    """Their spaces."""
    return s.trees[seat]


@words.fact
def seeded(s: Position, t: Table, seat: Seat) -> Spaces:
    """The spaces with its Seeds."""
    return s.seeded[seat]


@words.fact
def seeds(s: Position, t: Table, seat: Seat, space: Space) -> int:
    """Its Seeds on a space."""
    return s.seeds[space, seat]


@words.fact
def supply(s: Position, t: Table, seat: Seat) -> int:
    """Its Seeds that are unlocked and off the map."""
    return s.supply[seat]


@words.fact
def empty_slots(s: Position, t: Table, seat: Seat) -> Annotated[int, Many(NUMBER)]:
    """The slots, from 1, whose Treetops are on the map."""
    return board.empty_slots(s, seat) << 1


@words.fact
def spirit(s: Position, t: Table, seat: Seat) -> Lake:
    """Where its Spirit is."""
    return the_one((s.spirits[seat] >> FIRST_LAKE) & _every_lake(s, t))


@words.fact
def rituals(s: Position, t: Table, seat: Seat) -> int:
    """How many Rituals it has played."""
    return s.prayers[seat]


@words.fact
def rituals_of(s: Position, t: Table, seat: Seat, shape: Shape) -> int:
    """How many of one shape."""
    played = 0
    for card in range(CARD_ROOM):
        played += s.rituals[seat, card] * (CARD_SHAPE[card] == shape)
    return played


@words.fact
def blessings(s: Position, t: Table, seat: Seat) -> int:
    """How many Blessings it holds."""
    return s.hand_size[seat]


@words.fact
def measure(s: Position, t: Table, seat: Seat, achievement: Annotated[int, ACHIEVEMENT]) -> int:
    """What an Achievement counts, like `"most_connected_trees"`."""
    return achievements.measure(s, t, seat, achievement)


@words.fact
def achievement_points(s: Position, t: Table, seat: Seat) -> int:
    """What the Achievements in play give it."""
    return _score(s, t, seat) - s.life[seat] - slot_points(s, t, seat) - t.extra_points[seat]


@words.word(asks=True)
def would_score(s: Position, t: Table, seat: Seat, ritual: Ritual) -> int:
    """The most Life that a Ritual would give it now."""
    return patterns.best_score(s, t, seat, ritual)


@words.fact
def spaces(s: Position, t: Table) -> Spaces:
    """Every Land space."""
    return t.spaces


@words.fact
def land(s: Position, t: Table, element: Element) -> Spaces:
    """Those of one element."""
    return t.lands[element]


@words.fact
def all_trees(s: Position, t: Table) -> Spaces:
    """Those with anyone's Tree."""
    return s.forest


@words.fact
def connected(s: Position, t: Table, space: Space, through: Spaces) -> Spaces:
    """A space, and all that a path within a set joins to it."""
    return board.connected(t, bit(space), through & t.spaces)


@words.fact
def lakes(s: Position, t: Table) -> Lakes:
    """Every Lake."""
    return _every_lake(s, t)


@words.fact
def elements(s: Position, t: Table) -> Annotated[int, Many(ELEMENT)]:
    """All four."""
    return names.ALL_ELEMENTS


@words.fact
def open_rituals(s: Position, t: Table) -> Annotated[int, Many(RITUAL)]:
    """The open row."""
    found = 0
    for card in s.open:
        found |= bit(card) if card != NONE else 0
    return found


@words.fact
def deck(s: Position, t: Table) -> int:
    """How many Rituals lie face down."""
    return s.deck


@words.fact
def phase(s: Position, t: Table) -> Annotated[int, PHASE]:
    """`"grow"`, `"spirit"` or `"treetops"`."""
    return min(s.stage, Stage.TREETOPS)


@words.fact
def is_last_round(s: Position, t: Table) -> bool:
    """Whether the end has been triggered."""
    return s.ending != Ending.NONE


@words.fact
def corrupted_trees(s: Position, t: Table) -> Spaces:
    """In solo, their spaces."""
    return s.trees[EVIL] if t.solo else 0


@words.fact
def bound_treetops(s: Position, t: Table) -> int:
    """In solo, how many."""
    return count(s.treetops[EVIL]) if t.solo else 0


@words.fact
def weather(s: Position, t: Table) -> Annotated[int, WEATHER]:
    """In solo, the card on top."""
    return s.weather if t.solo else NONE


# Verbs.

TOO_MUCH = f"a seat would hold more than {MAX_HELD:,}"


@words.word("{seat} {done:gain} {element}", opposite="lose", fault=TOO_MUCH)
def gain(s: Position, t: Table, seat: Seat, element: Element, amount: int = 1) -> int:
    """Add Resources, or take them."""
    done = bounded(s.resources[seat, element], amount, MAX_HELD)
    s.resources[seat, element] += 0 if done == FAULT else done
    return done


@words.word("{seat} {done:gain} Life", opposite="lose_life", fault=TOO_MUCH)
def gain_life(s: Position, t: Table, seat: Seat, amount: int = 1) -> int:
    """Add Life, or take it."""
    done = bounded(s.life[seat], amount, MAX_HELD)
    s.life[seat] += 0 if done == FAULT else done
    return done


@words.word("{seat} plants a Seed on {space}")
def plant(s: Position, t: Table, seat: Seat, space: Space) -> bool:
    """Plant a Seed from the supply, from round 1 on."""
    # Before the first round, a seat needs its one Seed for the setup.
    if s.round == 0 or s.supply[seat] == 0 or not has(board.plantable(s, t), space):
        return False
    s.supply[seat] -= 1
    board.put_seeds(s, seat, space, 1)
    return True


@words.word("{seat} takes a Seed back from {space}")
def unplant(s: Position, t: Table, seat: Seat, space: Space) -> bool:
    """Return a Seed to the supply."""
    if s.seeds[space, seat] == 0:
        return False
    board.take_seeds(s, seat, space, 1)
    s.supply[seat] += 1
    return True


@words.word("{seat} unlocks a Seed")
def unlock_seed(s: Position, t: Table, seat: Seat) -> bool:
    """Unlock its next Seed."""
    lock = lowest(~s.unlocked[seat])
    if lock >= len(t.lock):
        return False
    s.unlocked[seat] |= bit(lock)
    s.supply[seat] += 1
    return True


@inline_kernel
def _is_bare(s: Position, t: Table, space: int) -> bool:
    return not has(s.forest | s.corrupted, space)


@words.word("a Tree of {seat} grows on {space}")
def grow(s: Position, t: Table, seat: Seat, space: Space) -> bool:
    """Put a Tree on a space that has none. Seeds there return, for no Resource."""
    if not (_is_bare(s, t, space) and board.can_add_tree(s, t, seat)):
        return False
    board.put_tree(s, t, seat, space)
    for sower in range(s.players):
        board.recall_seeds(s, sower, space)
    return True


@words.word("the Tree on {space} gets a Treetop")
def add_treetop(s: Position, t: Table, space: Space) -> bool:
    """From its owner's first filled slot, for nothing and with no planting."""
    seat = space_owner(s, t, space)
    if seat == NONE or s.treetops[seat] == 0:
        return False
    s.treetops[seat] &= s.treetops[seat] - 1
    s.level[space] += 1
    unlock_seeds(s, t, seat)
    return True


@words.word("the Tree on {space} decays by {done}")
def decay(s: Position, t: Table, space: Space, amount: int = 1) -> int:
    """By so many levels. Each Treetop returns to the first empty slot."""
    seat = space_owner(s, t, space)
    levels = max(min(amount, s.level[space]), 0) if seat != NONE else 0
    for _ in range(levels):
        if not decay_one_level(s, t, seat, space):
            s.returning -= 1
            s.treetops[seat] |= bit(lowest(board.empty_slots(s, seat)))
    return levels


@words.word("the Tree on {space} moves to {to}")
def move_tree(s: Position, t: Table, space: Space, to: Space) -> bool:
    """With its Treetops, to a space that has no Tree."""
    seat, level = space_owner(s, t, space), s.level[space]
    if seat == NONE or not _is_bare(s, t, to):
        return False
    s.trees[seat] ^= bit(space) | bit(to)
    s.forest ^= bit(space) | bit(to)
    s.beside_trees = board.around(t, s.forest)
    s.level[space], s.level[to] = 0, level
    return True


@words.word("the Spirit of {seat} moves to {lake}")
def move_spirit(s: Position, t: Table, seat: Seat, lake: Lake) -> bool:
    """To a free Lake."""
    for spirit_at in s.spirits:
        if has(spirit_at, FIRST_LAKE + lake):
            return False
    s.spirits[seat] = bit(FIRST_LAKE + lake)
    return True


@words.word("the Spirit of {seat} leaves the map")
def lift_spirit(s: Position, t: Table, seat: Seat) -> bool:
    """Take it off the map."""
    was_there, s.spirits[seat] = s.spirits[seat] != 0, 0
    return was_there


@words.word("the mover's Spirit Action is over")
def use_spirit_action(s: Position, t: Table) -> bool:
    """In the phase `"spirit"`: go on to the Treetops."""
    if s.phase != Phase.SPIRIT:
        return False
    s.stage, s.phase = Stage.TREETOPS, Phase.TREETOPS
    return True


@words.word("the mover has another Spirit Action")
def extra_spirit_action(s: Position, t: Table) -> bool:
    """In the phase `"treetops"`: go back to it."""
    if s.phase != Phase.TREETOPS or house_of(s, t).paused:
        return False
    s.stage, s.phase = Stage.SPIRIT, Phase.SPIRIT
    return True


@words.word("{seat} gets a Blessing", loud=True)
def draw_blessing(s: Position, t: Table, seat: Seat) -> bool:
    """From the deck."""
    mover, s.player, held = s.player, seat, s.hand_size[seat]
    cards.bless(s, 1)
    s.player = mover
    return s.hand_size[seat] > held


@words.word("{seat} takes a Blessing from {rival}")
def steal_blessing(s: Position, t: Table, seat: Seat, rival: Seat) -> bool:
    """One at random."""
    if s.hand_size[rival] == 0:
        return False
    kind = weighted(s.chance, Source.BLESSINGS, s.hand[rival])
    for holder, change in ((rival, -1), (seat, 1)):
        s.hand[holder, kind] += change
        s.hand_size[holder] += change
    return True


@words.word("the open {ritual} is discarded", loud=True)
def discard_ritual(s: Position, t: Table, ritual: Ritual) -> bool:
    """Discard an open Ritual. The deck refills the row."""
    for place in range(OPEN_CARDS):
        if s.open[place] == ritual and (s.deck > 0 or not t.solo):
            s.open[place] = cards.draw_ritual(s, NONE)
            ending.end_by_cards(s, t)
            return True
    return False


@words.word("{seat} shows its secret Ritual")
def reveal_secret(s: Position, t: Table, seat: Seat) -> bool:
    """Show a secret Ritual to all."""
    if s.secret[seat] == NONE or s.known[seat]:
        return False
    s.known[seat] = 1
    return True


@kernel
def _secrets(s: Position, t: Table, seat: int) -> int:
    return bit(s.secret[seat]) | bit(s.second[seat] - 1) if s.second[seat] else 0


@kernel
def _keep_secret(s: Position, t: Table, seat: int, kept: int) -> None:
    s.unseen[s.secret[seat] + s.second[seat] - 1 - kept] += 1
    s.secret[seat], s.second[seat], s.known[seat] = kept, 0, 0


@words.word("{seat} has two secret Rituals", loud=True, secret=(RITUAL, _secrets, _keep_secret))
def draft_secret(s: Position, t: Table, seat: Seat) -> bool:
    """Keep one of two secret Rituals. The seat draws the second, and shuffles one back."""
    if s.deck == 0 or s.secret[seat] == NONE:
        return False
    s.second[seat] = 1 + cards.draw_from(s, Source.RITUALS, s.unseen)
    emit(s, Happening.RITUAL_DRAWN, seat, s.second[seat] - 1, 0, 0)
    return True


@words.word("this is the last round")
def trigger_end(s: Position, t: Table) -> bool:
    """Make this round the last. Not in solo."""
    if t.solo or s.ending != Ending.NONE:
        return False
    ending.trigger_end(s, t, Ending.HOUSE_RULE)
    return True


@words.word("the tile of {lake} {done:gain} Land Energy", opposite="drain")
def energize(s: Position, t: Table, lake: Lake, amount: int = 1) -> int:
    """In solo, a tile that is not corrupted. It keeps 1 at least."""
    if s.energy[lake] == 0:
        return 0
    done = min(max(amount, 1 - s.energy[lake]), names.MAX_ENERGY - s.energy[lake])
    s.energy[lake] += done
    return done
