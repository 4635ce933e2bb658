"""A game from its deal to its end."""

from collections import Counter

from tests.reference.forests import binding, blessings, corruption, growth, rituals, treetops
from tests.reference.forests.board import ELEMENTS
from tests.reference.forests.planting import Planting, plantable
from tests.reference.forests.table import ACHIEVEMENTS, GameOver, offer

PHASES = ("grow", "spirit", "treetops")


def deal(t):
    t.open_rituals = [t.draw_ritual(-1) for _ in range(3)]
    if t.setup["secret_ritual"]:
        for number, seat in enumerate(t.seats):
            seat.secret = t.draw_ritual(number)
    if t.setup["achievements"] is True:
        pile = Counter(ACHIEVEMENTS)
        t.achievements = [t.draw("achievement_drawn", ACHIEVEMENTS, pile, -1) for _ in range(2)]
    else:
        t.achievements = list(t.setup["achievements"] or [])
    if t.solo:
        corruption.set_up(t)
    for number, seat in enumerate(t.seats):
        give_extras(t, number, seat)


def give_extras(t, number, seat):
    if t.setup["extra_life"][number]:
        t.saw("house rules: extra Life")
    seat.life += t.setup["extra_life"][number]
    first = ELEMENTS.index(t.setup["rest_resources"][number])
    for taken in range(t.setup["extra_resources"][number]):
        seat.resources[ELEMENTS[(first + taken) % 4]] += 1
        if first + taken == 4:
            t.saw("house rules: extra Resources go on from snow to sun")


def opening_order(t):
    seats, order = list(range(t.players)), t.setup["opening_order"]
    if order == "forward":
        return seats
    if order == "reverse":
        t.saw("house rules: the opening is reversed")
        return seats[::-1]
    t.saw("house rules: the opening follows a list")
    return order


def whole_game(t):
    for seat in opening_order(t):
        t.player = seat
        _, lake = yield "start_lake", offer("spirit", lakes_to_plant_from(t))
        t.spirits[t.player] = lake
        _, space = yield "start_seed", offer("plant", plantable(t, t.board.beside[lake]))
        t.seeds[t.player].append(space)
    yield from next_round(t)
    yield from play_on(t, "grow")


def next_round(t):
    t.round, t.player = t.round + 1, 0
    if t.solo:
        yield from corruption.take_turn(t)


def play_on(t, phase):
    """Play from the start of a phase of the current turn."""
    while True:
        if phase == "grow":
            yield from grow_seeds(t)
        if phase != "treetops":
            yield from spirit_action(t)
        yield from grow_treetops(t)
        if not t.solo:
            check_triggers(t)
        phase = "grow"
        if t.player < t.players - 1:
            t.player += 1
        elif t.ending:
            yield from final_growth(t)
            raise GameOver
        elif t.round == t.setup["max_rounds"]:
            t.ending = "max_rounds"
            raise GameOver
        else:
            yield from next_round(t)


def between_actions(t, phase, actions, with_blessings=True):
    """Ask for one of `actions()`. Before that the player may trade, and buy or play Blessings."""
    while True:
        extras = blessings.plays(t) + blessings.purchases(t) if with_blessings else []
        verb, what = yield phase, [*actions(), *extras, *binding.trades(t)]
        if verb == "play":
            t.saw(f"blessings: played in {phase}")
            yield from blessings.play(t, what)
        elif verb == "buy":
            yield from blessings.buy(t, what)
        elif verb == "trade":
            binding.trade(t, what)
        else:
            return verb, what


def grow_seeds(t):
    growth.begin_phase(t)
    grown = []

    def actions():
        return [*offer("grow", growth.growable(t, t.me.life)), "done"]

    verb, space = yield from between_actions(t, "grow", actions)
    while verb == "grow":
        growth.grow_own_seed(t, space)
        grown.append(space)
        verb, space = yield from between_actions(t, "growing", actions, with_blessings=False)
    if t.trees_in_supply(t.player) == 0 and set(t.old_seeds) - set(t.trees):
        t.saw("growth: no Tree is left")
    t.old_seeds = []
    if t.solo:
        for space in grown:
            corruption.move_seeds_on(t, space)


def lakes_to_plant_from(t):
    return [lake for lake in t.free_lakes(t.player) if plantable(t, t.board.beside[lake])]


def spirit_action(t):
    def actions():
        # Alone, a visit may be only to heal.
        lakes = t.free_lakes(t.player) if t.solo else lakes_to_plant_from(t)
        return [*offer("spirit", lakes), "rest", *offer("ritual", rituals.playable(t, t.player))]

    verb, what = yield from between_actions(t, "spirit", actions)
    if verb == "spirit":
        yield from plant_and_heal(t, what)
    elif verb == "ritual":
        yield from rituals.pray(t, what)
    else:
        t.spirits[t.player] = None
        t.me.resources[t.setup["rest_resources"][t.player]] += len(t.me.empty_slots)


def plant_and_heal(t, lake):
    t.spirits[t.player] = lake
    planting = Planting(t)
    while True:
        targets = planting.targets(planting.placed[:1] or t.board.beside[lake])
        actions = [*offer("plant", targets), *binding.healings(t), *binding.trades(t)]
        if planting.placed or not targets:
            actions.append("done")
        verb, what = yield "plant", actions
        if verb == "plant":
            yield from planting.place(what)
        elif verb == "heal":
            binding.heal(t, what)
        elif verb == "trade":
            binding.trade(t, what)
        else:
            if not planting.placed:
                t.saw("solo: no space allows planting")
            return


def grow_treetops(t):
    while True:
        verb, slot = yield from between_actions(
            t, "treetops", lambda: [*offer("slot", treetops.affordable_slots(t)), "done"]
        )
        if verb == "done":
            return
        yield from treetops.grow_treetop(t, int(slot))


def check_triggers(t):
    """After a turn. The first cause stays."""
    end = t.setup["end"]
    for seat in range(t.players):
        if end["trees"] and len(t.trees_of(seat)) >= end["trees"]:
            if rituals.playable(t, seat):
                t.saw("end: enough Trees, but a Ritual to fulfil")
            else:
                if not t.ending and len(t.trees_of(seat)) < 10:
                    t.saw("house rules: fewer than ten Trees end the game")
                t.ending = t.ending or "trees"
        elif t.trees_in_supply(seat) == 0 and not rituals.playable(t, seat):
            t.saw("house rules: ten Trees do not end the game")
    for seat in t.seats:
        if end["rituals_played"] and len(seat.rituals) >= end["rituals_played"]:
            t.ending = t.ending or "rituals_played"
    for seat in t.seats:
        if end["life"] and seat.life >= end["life"]:
            t.ending = t.ending or "life"
    if end["round"] and t.round >= end["round"] and t.player == t.players - 1:
        t.ending = t.ending or "round"


def final_growth(t):
    for seat in range(t.players):
        t.player = seat
        growth.begin_phase(t)
        while True:
            verb, space = yield "final_growth", [*offer("grow", growth.growable(t, 0)), "done"]
            if verb == "done":
                break
            growth.grow_own_seed(t, space, resources=False)
            t.saw("end: a Seed grows in final growth")
