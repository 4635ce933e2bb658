"""No piece appears or vanishes, and no count goes negative. Each check reads `to_dict`."""

from collections import Counter


def forests(position, setup):
    seats, solo, phase = position["seats"], position["solo"], position["phase"]
    sides = [*seats, *([solo] if solo else [])]
    spaces = [space for side in sides for space in side["trees"]]
    assert len(spaces) == len(set(spaces))
    lakes = [side["spirit"] for side in sides if side["spirit"]]
    assert len(lakes) == len(set(lakes))
    for number, seat in enumerate(seats):
        assert min(seat["life"], *seat["resources"].values(), *seat["grown"]) >= 0
        assert sum(seat["seeds"].values()) <= 1 + len(seat["unlocked"]) <= 4
        levels = list(seat["trees"].values())
        if solo:
            levels += [solo["trees"][space] - solo["treetops"][space] for space in solo["captive"]]
        assert len(levels) <= 10
        in_the_air = 6 - len(seat["treetops"]) - sum(level - 1 for level in levels)
        if position["ending"] == "corruption":  # It ends the game before any Treetop is returned.
            assert in_the_air >= 0
        elif phase == "return" and number == position["player"]:
            assert in_the_air > 0
        else:
            assert in_the_air == 0

    rituals = [card for seat in seats for card in [seat["secret"], *seat["rituals"]] if card]
    rituals += filter(None, position["open_rituals"])
    being_played = phase in ("anchor", "trail_end", "trail")
    assert len(rituals) + being_played + position["deck"] <= setup["ritual_count"]
    assert Counter(rituals) <= Counter(setup["rituals"])
    blessings = [card for seat in seats for card in seat["blessings"] + seat["blessings_played"]]
    assert Counter(blessings) <= Counter(setup["blessing_deck"] if setup["blessings"] else {})
    if solo:
        corrupted_spirit(solo, phase, setup)
    return len(rituals) + being_played + position["deck"]


def corrupted_spirit(solo, phase, setup):
    assert len(solo["trees"]) - len(solo["captive"]) <= 10
    assert sum(solo["treetops"].values()) + len(solo["bound"]) <= 6
    locking = {slot["locks"] for n, slot in enumerate(setup["slots"], 1) if n not in solo["bound"]}
    assert sum(solo["seeds"].values()) == 1 + len(locking) + (phase == "cleanse")
    assert min(solo["energy"].values()) >= 0
    assert list(solo["energy"].values()).count(0) <= 4
    weather = Counter(solo["weather_deck"]) + Counter([solo["weather"]])
    assert weather <= Counter(setup["weather_deck"])


def gods(position, setup):
    board = position["board"]
    assert [len(row) for row in board] == [9] * 9
    cards = Counter()
    for number, seat in enumerate(position["seats"]):
        column, row = seat["pawn"]
        assert board[int(row) - 1]["abcdefghi".index(column)] == str(number)
        assert min(count for count in seat.values() if isinstance(count, int)) >= 0
        cards.update(seat["hand"] + seat["played"])
    assert cards <= Counter({power["name"]: power["copies"] for power in setup["powers"]})
    assert board[4][4] != "#"
    owned = sum(space.isdigit() for row in board for space in row)
    assert len(position["links"]) == owned - setup["players"]


def sprout(position, setup):
    challenge = position["challenge"] or {"cards": [], "held": []}
    for number, seat in enumerate(position["party"]):
        cards = [
            card
            for place in ("piles", "resources", "played", "set_aside", "discards")
            for card in seat[place]
        ]
        if number == position["player"]:
            cards += challenge["held"]
        if number == (position["round"] - 1) % setup["players"]:
            cards += [faced["card"] for faced in challenge["cards"]]
        assert len(cards) == len(set(cards)) == (52 if position["round"] else 0)
        assert all(0 <= stat <= 12 for stat in seat["stats"].values())
    assert 0 <= position["won"] <= position["round"] <= setup["challenges"]


def count_pieces(state):
    """Check a state. What this returns stays the same for a whole game."""
    check = {"forests": forests, "gods": gods, "sprout": sprout}[state.game.name]
    return check(state.to_dict(), state.game.setup_dict)
