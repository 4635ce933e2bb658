"""Pray: playing a Ritual card."""

from tests.reference.forests import binding, blessings, corruption, shapes
from tests.reference.forests.planting import plant
from tests.reference.forests.table import EVIL, GameOver, offer
from tests.reference.forests.treetops import take_back


def playable(t, seat):
    """The places, 1 to 3 or "secret", of the cards that a seat can fulfil."""
    cards = {**dict(enumerate(t.open_rituals, 1)), "secret": t.seats[seat].secret}
    return [place for place, card in cards.items() if shapes.anchors(t, seat, card)]


def pray(t, place):
    t.spirits[t.player] = None
    if place == "secret":
        card, t.me.secret, t.me.secret_known = t.me.secret, None, False
    else:
        card, t.open_rituals[int(place) - 1] = t.open_rituals[int(place) - 1], None
    spaces = yield from choose_trees(t, card)
    score(t, card, spaces)
    if place == "secret":
        yield from replace_secret(t)
    else:
        refill(t, int(place))
    if len(t.me.rituals) == 1:
        yield from blessings.reward(t)
    if card.startswith("peak"):
        peak = t.trees.pop(spaces[0])
        yield from take_back(t, peak.treetops)
        check_last_ritual(t)
        yield from plant(t, [spaces[0], *t.board.beside[spaces[0]]], peak.level)
    else:
        yield from decay(t, spaces)


def choose_trees(t, card):
    _, anchor = yield "anchor", offer("tree", shapes.anchors(t, t.player, card))
    if card.startswith("peak"):
        return [anchor]
    if card.startswith("star"):
        return [anchor, *t.trees_beside(anchor)]
    _, end = yield "trail_end", offer("tree", shapes.other_ends(t, t.player, card, anchor))
    paths = shapes.shortest_paths(t, anchor, end)
    if len(paths) > 1:
        t.saw("ritual: a choice of shortest paths")
    for index in range(1, len(paths[0]) - 1):
        _, step = yield "trail", offer("tree", [path[index] for path in paths])
        paths = [path for path in paths if path[index] == step]
    return paths[0]


def score(t, card, spaces):
    life = shapes.worth(t, t.player, card, spaces)
    t.me.life += life
    t.me.ritual_life[card.split()[0]] += life
    t.me.rituals.append(card)
    t.saw(f"card: {card}")
    if life != shapes.size(t, t.player, card, spaces) + card.startswith("peak"):
        t.saw(f"house rules: another score for a {card.split()[0]}")
    for space in spaces:
        tree = t.trees[space]
        if tree.owner in (t.player, EVIL):
            continue
        if tree.level == 1:
            t.saw("ritual: an opponent's Tree scores")
        else:
            t.seats[tree.owner].resources[t.element(space)] += 1
            t.saw("ritual: an opponent gains a Resource")


def refill(t, place):
    t.open_rituals[place - 1] = t.draw_ritual(-1)
    left = sum(card is not None for card in t.open_rituals)
    if t.open_rituals[place - 1] is None and left <= t.setup["end"]["cards"] and not t.solo:
        if left and not t.ending:
            t.saw("house rules: the end comes with cards in the row")
        t.ending = t.ending or "cards"


def replace_secret(t):
    places = [place for place, card in enumerate(t.open_rituals, 1) if card]
    if t.deck:
        places.append("deck")
    if not places:
        t.saw("ritual: no card replaces the secret one")
        return
    _, place = yield "replace", offer("take", places)
    if place == "deck":
        t.me.secret = t.draw_ritual(t.player)
        t.saw("ritual: a secret card from the deck")
    else:
        t.me.secret, t.me.secret_known = t.open_rituals[int(place) - 1], True
        refill(t, int(place))
        t.saw("ritual: a secret card from the row")
        if not any(t.open_rituals):
            t.saw("ritual: the last open card becomes a secret one")


def decay(t, spaces):
    """After a Trail or a Star, the player's Trees and Corrupted ones each lose a level."""
    vacated, fallen, returned, loose = [], [], 0, 0
    for space in spaces:
        tree = t.trees[space]
        if tree.corrupted:
            loose += 1
            returned += corruption.remove_treetop(t, space)
        elif tree.owner == EVIL:
            del t.trees[space]
            fallen.append(space)
        elif tree.owner == t.player and tree.treetops:
            tree.treetops -= 1
            returned += 1
        elif tree.owner == t.player:
            del t.trees[space]
            vacated.append(space)
    yield from take_back(t, returned)
    if t.solo:
        yield from binding.bind(t, loose)
        check_last_ritual(t)
        corruption.seed_the_fallen(t, fallen)
    yield from plant(t, vacated, len(vacated), one_each=True)


def check_last_ritual(t):
    if t.solo and not any(t.open_rituals) and t.me.secret is None:
        t.ending = "rituals"
        raise GameOver
