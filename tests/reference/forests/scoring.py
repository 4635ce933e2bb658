"""Scores, Achievements and who wins."""

from tests.reference.forests import shapes
from tests.reference.forests.board import connected


def measure(t, achievement, seat):
    trees = t.trees_of(seat)
    if achievement == "tallest_tree":
        return max((t.trees[space].level for space in trees), default=0)
    if achievement == "most_tall_trees":
        return sum(t.trees[space].level >= 2 for space in trees)
    if achievement == "most_trees":
        return len(trees)
    if achievement == "most_connected_trees":
        links = {space: [it for it in t.board.beside[space] if it in trees] for space in trees}
        return max((len(connected(space, links.get)) for space in trees), default=0)
    if achievement == "most_rituals":
        return len(t.seats[seat].rituals)
    if achievement == "most_lakes":
        return sum(not set(trees).isdisjoint(t.board.beside[lake]) for lake in t.board.tiles)
    return len(shapes.own_trees_on(t, seat, achievement.split("_")[1]))


def leaders(t, achievement):
    counts = [measure(t, achievement, seat) for seat in range(t.players)]
    return [seat for seat, count in enumerate(counts) if count == max(counts) > 0]


def secret_score(t, seat):
    card = t.seats[seat].secret
    choices = shapes.every_choice(t, seat, card)
    return max((shapes.worth(t, seat, card, spaces) for spaces in choices), default=0)


def scores(t, over):
    totals = [
        seat.life + sum(t.slots[slot]["life"] for slot in seat.empty_slots) for seat in t.seats
    ]
    totals = [total + t.setup["extra_points"][seat] for seat, total in enumerate(totals)]
    for achievement in t.achievements:
        best = leaders(t, achievement)
        for seat in best:
            totals[seat] += 3 if len(best) == 1 else 1
    if over:
        totals = [total + secret_score(t, seat) for seat, total in enumerate(totals)]
    return totals


def wins(t):
    if t.solo:
        return [float(t.ending == "healed")]
    ranks = [(total, secret_score(t, seat)) for seat, total in enumerate(scores(t, over=True))]
    return [(rank == max(ranks)) / ranks.count(max(ranks)) for rank in ranks]


def count_what_decided(t):
    t.saw(f"ending: {'solo ' * t.solo}{t.ending}")
    totals = scores(t, over=True)
    if 0 < max(wins(t)) < 1:
        t.saw("scoring: a shared win")
    elif totals.count(max(totals)) > 1:
        t.saw("scoring: the secret Ritual breaks a tie")
    earned = [total - t.setup["extra_points"][seat] for seat, total in enumerate(totals)]
    if earned[totals.index(max(totals))] < max(earned):
        t.saw("house rules: extra points decide")
    if any(secret_score(t, seat) for seat in range(t.players)):
        t.saw("scoring: a secret Ritual scores")
    for achievement in t.achievements:
        best = leaders(t, achievement)
        if len(best) == 1:
            t.saw(f"achievement: {achievement}")
        elif best:
            t.saw("scoring: a tied Achievement")
        else:
            t.saw("scoring: an Achievement that nobody has")
