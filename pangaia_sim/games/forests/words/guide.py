"""A setup's rules, for a player."""

from __future__ import annotations

from collections import Counter

from pangaia_sim.core.labels import seat_name, the_seat
from pangaia_sim.core.wording import counted, extras, listed
from pangaia_sim.games.forests.names import (
    ACHIEVEMENTS,
    ELEMENTS,
    MARKERS,
    OPEN_CARDS,
    SEEDS,
    SLOTS,
    TITLES,
    TREES,
)
from pangaia_sim.games.forests.rules.achievements import ALONE, TIED
from pangaia_sim.games.forests.rules.blessings import ON_OFFER, PRICE
from pangaia_sim.games.forests.rules.solo.dealing import STARTING_ENERGY, STARTING_LIFE
from pangaia_sim.games.forests.rules.solo.healing import ENERGY_PRICE, MARKER_PRICE, TRADE_RATE
from pangaia_sim.games.forests.setup import ForestsSetup, Slot
from pangaia_sim.games.forests.words.descriptions import blessing_effect
from pangaia_sim.games.forests.words.house_rules import triggers
from pangaia_sim.games.forests.words.titles import blessing_name, card_title, titled

ASKS = {
    "tallest_tree": "the Tree of the highest level",
    "most_tall_trees": "the most Trees above level 1",
    "most_trees": "the most Trees, of any level",
    "most_connected_trees": "the largest group of own Trees that touch",
    "most_rituals": "the most Rituals played",
    "most_lakes": "the most Lakes next to own Trees",
} | {f"most_{element}_trees": f"the most Trees on {element.title()}" for element in ELEMENTS}


def guide(setup: ForestsSetup) -> dict[str, list[str]]:
    solo = setup.players == 1
    return {
        "The aim": _solo_aim(setup) if solo else _aim(setup),
        "The start": _start(setup),
        "A turn, 1: grow Seeds": _growth(),
        "A turn, 2: one action of your Spirit": _spirit(setup),
        "A turn, 3: grow Treetops": _treetops(setup),
        "Rituals": _rituals(setup),
        "Achievements": _achievements(setup) if setup.achievements else [],
        "Blessings": _blessings(setup) if setup.blessings else [],
        "The Corrupted Spirit": _corruption(setup) if solo else [],
        "Healing and binding": _healing(setup) if solo else [],
        "The end": [] if solo else _end(setup),
    }


def ritual_rule(setup: ForestsSetup, card: str) -> str:
    """What a Ritual asks and gives. `card` is a card's name, or a shape alone."""
    shape, *elements = card.split()
    first, last = (elements[0].title(), elements[-1].title()) if elements else _ANY[shape]
    score = getattr(setup.ritual_scores, shape)
    bonus = f", {'plus' if score.plus > 0 else 'less'} {abs(score.plus)}" if score.plus else ""
    if shape == "peak":
        least = f" of level {setup.min_peak_level} or more" if setup.min_peak_level > 1 else ""
        return (
            f"Needs a Tree of yours{least} on {first}, with only lower Trees next to it. It gives "
            f"{score.each} Life a level{bonus}. The whole Tree then goes, and for each level you "
            "may plant a Seed on or next to its space."
        )
    needs = f"a Tree of yours on {first}, and takes in every Tree next to it: at least one"
    if shape == "trail":
        needs = (
            f"a Tree of yours on {first} and another on {last}, and takes in a shortest chain of "
            "anyone's Trees between them"
        )
    return (
        f"Needs {needs}. It gives {score.each} Life for each that is yours, or a rival's of level "
        f"1{bonus}. Yours then decay by one level."
    )


_ANY = dict.fromkeys(("star", "peak"), ("the card's element",) * 2)
_ANY["trail"] = "the card's first element", "its second"


def slot_rule(slot: Slot) -> str:
    terms = [f"costs {slot.cost}"]
    if slot.plants:
        terms.append(f"plants up to {counted(slot.plants, 'Seed')} next to the Tree")
    if slot.life:
        terms.append(f"is worth {slot.life} Life while it is empty")
    if slot.locks:
        terms.append(f"locks Seed {slot.locks}")
    return listed(terms)


def _aim(setup: ForestsSetup) -> list[str]:
    sources = ["the Life that you hold", "the Life of your empty slots"]
    if setup.achievements:
        sources.append("your Achievements")
    if setup.secret_ritual:
        sources.append("what your secret Ritual would give at the end")
    tie = "Between equal scores the better secret Ritual wins. " if setup.secret_ritual else ""
    return [
        "Seeds become Trees, Trees fulfil Rituals, and Rituals give Life. The best score wins.",
        f"Your score adds up {listed(sources)}.",
        f"{tie}Players who stay level share the win.",
        *extras(setup.extra_points, setup.players, "points at the end"),
    ]


def _solo_aim(setup: ForestsSetup) -> list[str]:
    return [
        f"You win by binding a Corrupted Treetop in each of the Corrupted Spirit's {SLOTS} slots.",
        f"You lose when {MARKERS} tiles are corrupted, when the Rituals run out, or after round "
        f"{setup.max_rounds}. The score decides nothing.",
        f"With 0 to {MARKERS - 1} tiles corrupted, a win earns the title {listed(TITLES, 'or')}.",
    ]


def _start(setup: ForestsSetup) -> list[str]:
    order = setup.opening_order
    if isinstance(order, str):
        who = {"forward": "Each seat in turn", "reverse": "Each seat, the last one first,"}[order]
    else:
        who = f"In the order {listed(map(seat_name, order))}, each"
    return [
        "The map is made of tiles. Each has a Lake and three spaces of one element: "
        f"{listed(map(str.title, ELEMENTS), 'or')}. The tiles' shape is assumed.",
        f"You have {TREES} Trees, {SLOTS} Treetops in their slots, {SEEDS} Seeds of which "
        f"{SEEDS - 1} are locked, and {STARTING_LIFE if setup.players == 1 else 1} Life.",
        f"{who} picks a free Lake for its Spirit, and plants a Seed next to it.",
        *extras(setup.extra_life, setup.players, "more Life"),
        *extras(setup.extra_resources, setup.players, "Resources"),
    ]


def _growth() -> list[str]:
    return [
        "A Seed from an earlier turn may become a Tree of level 1, if its space has no Tree.",
        "It is free where you have more Seeds than any rival. With equally many, it is free if you "
        "have more Trees next to the space; your Spirit counts as one. Otherwise pay 1 Life for "
        "each Seed that you lack.",
        "Everyone with Seeds there gets them back, with 1 Resource of the space's element.",
    ]


def _spirit(setup: ForestsSetup) -> list[str]:
    yields = [
        f"{element.title()} for {the_seat(n)}" for n, element in enumerate(setup.rest_resources)
    ]
    under = "may wait under a Tree" if setup.plant_under_trees else "cannot go where a Tree stands"
    return [
        "Plant: go to a free Lake, or stay on yours, and put one or more Seeds on one space next "
        f"to it. In any planting a Seed comes from your supply or from the map. It {under}.",
        "Rest: gain a Resource for each of your empty slots. Its element is assumed: "
        f"{listed(yields[: setup.players])}.",
        "Pray: play a Ritual that your Trees fulfil.",
    ]


def _treetops(setup: ForestsSetup) -> list[str]:
    return [
        "Pay for a slot, and its Treetop raises one of your Trees by a level. Do so as often as "
        "you can pay. The Resources in one payment must all differ; Life may stand in for any.",
        "A locked Seed is yours for good once all the slots that lock it are empty.",
        "The slots' values are assumed:",
        *(f"Slot {n} {slot_rule(slot)}." for n, slot in enumerate(setup.slots, 1)),
    ]


def _rituals(setup: ForestsSetup) -> list[str]:
    mix = Counter(map(card_title, setup.rituals))
    secret = (
        " You also hold a secret one, which you replace from the open ones or the deck."
        if setup.secret_ritual
        else ""
    )
    rivals = ["A rival's higher Tree in your Trail or Star earns its owner a Resource."]
    return [
        f"{setup.ritual_count} cards are in play. {OPEN_CARDS} lie open for anyone.{secret}",
        *(f"{shape.title()}. {ritual_rule(setup, shape)}" for shape in ("trail", "star", "peak")),
        *(rivals if setup.players > 1 else []),
        "A Tree that decays gives a Treetop back to a slot of your choice. At level 1 it leaves "
        "the map, and you may plant a Seed in its place.",
        f"The mix in the box is assumed: {listed(f'{n} {card}' for card, n in mix.items())}.",
    ]


def _achievements(setup: ForestsSetup) -> list[str]:
    named = setup.achievements if isinstance(setup.achievements, tuple) else ()
    which = "These are in play." if named else "Two of these are drawn."
    return [
        f"{which} At the end each gives its leader {ALONE} Life, or tied leaders {TIED} each.",
        *(f"{titled(name)}: {ASKS[name]}." for name in named or ACHIEVEMENTS),
    ]


def _blessings(setup: ForestsSetup) -> list[str]:
    source = (
        "You get them by binding."
        if setup.players == 1
        else f"Your first Ritual earns one. For {PRICE} Resources of one element you may look at "
        f"{ON_OFFER} and keep one."
    )
    kinds = [(kind, copies) for kind, copies in setup.blessing_deck.items() if copies]
    return [
        f"Blessings are secret cards, to play once between the actions of your turn. {source} "
        "One that you keep to the end is worth nothing. The copies are assumed.",
        *(f"{blessing_name(kind)} ({n}): {blessing_effect(kind)}." for kind, n in kinds),
    ]


def _corruption(setup: ForestsSetup) -> list[str]:
    deck = listed(f"{n} {name.title()}" for name, n in setup.weather_deck.items() if n)
    own = "may be its own (assumed)" if setup.own_lake_empty else "is never its own"
    both = "2 if both hold" if setup.drain_stacks else "still 1 if both hold"
    return [
        "It plays before you in each round. The Weather on top names its next action. That card is "
        f"turned over, and the one below names where it goes first. The deck is assumed: {deck}.",
        f"It goes to the fullest tile of that element with a free Lake, which {own}. In a Storm it "
        "stays, and the deck is shuffled afterwards.",
        f"Its tile loses 1 Land Energy if it stayed, or if Corrupted Trees outnumber yours there; "
        f"{both}. A tile starts with {STARTING_ENERGY}. At 0 it is corrupted: your Trees and Seeds "
        "there go, and it has no element.",
        "Sun, Thrive: its nearest Corrupted Tree gets a Treetop. Wind, Spread: your nearest Tree "
        "gets one, and is Corrupted while it bears it. Rain, Sprout: Seeds of Evil grow as yours "
        "would, and move on. Snow, Decay: your nearest Tree loses a level.",
    ]


def _healing(setup: ForestsSetup) -> list[str]:
    reward = " It earns as many Blessings as the slot shows Life." if setup.blessings else ""
    return [
        f"In your turn you may trade {TRADE_RATE} Resources of one element for 1 Life.",
        f"While your Spirit plants, you may heal the tiles at its Lake: {ENERGY_PRICE} Life adds 1 "
        f"Land Energy, and {MARKER_PRICE} Life lifts a corruption.",
        "A Corrupted Tree in your Trail or Star gives no Life, and loses a level. You may bind "
        f"each Corrupted Treetop that comes off so: pay for a free slot of the Spirit's.{reward}",
        "When all the slots of a letter are bound, you take a Seed of Evil off the map.",
    ]


def _end(setup: ForestsSetup) -> list[str]:
    return [
        f"A round is the last once there is {listed(triggers(setup).values(), 'or')}.",
        "Having no Ritual means that none, open or secret, can be fulfilled.",
        "After that round everyone grows Seeds once more, gaining no Resources and paying no Life.",
        f"A game that reaches round {setup.max_rounds} is scored as it stands after that round.",
    ]
