"""Planet of the Gods, one rule at a time. `note` counts each case that a comparison reaches."""

from tests.reference.compare import require
from tests.reference.gods.board import ADJACENT, LAYER, SIDES, SPACES, STEPS, TOP
from tests.reference.gods.pieces import Seat, Turn

EFFECTS = ("harvest", "fertility", "march", "earthquake", "plague", "war_cry")


class Gods:
    truncated = False

    def __init__(self, setup, chance, reached):
        self.setup, self.chance, self.reached = setup, chance, reached
        self.players = setup["players"]
        self.cards = {card["name"]: card for card in setup["powers"]}
        self.owner = {corner: seat for seat, corner in enumerate(setup["corners"])}
        self.links = {}
        self.walls = set()
        self.seats = [
            Seat(corner, setup["start_population"], setup["start_resources"] + extra)
            for corner, extra in zip(setup["corners"], setup["extra_resources"], strict=False)
        ]
        self.round, self.player, self.over = 1, 0, False
        self.turn = Turn()

    def load(self, position):
        """Take up a position as `to_dict` gives it."""
        marks = dict(zip(SPACES, "".join(position["board"]), strict=True))
        self.owner = {space: int(mark) for space, mark in marks.items() if mark.isdigit()}
        self.walls = {space for space, mark in marks.items() if mark == "#"}
        self.links = dict(position["links"])
        self.seats = [Seat(**seat) for seat in position["seats"]]
        self.round, self.player = position["round"], position["player"]
        self.turn = Turn(**position["turn"])

    def note(self, case, happened=True):
        if happened:
            self.reached[case] += 1

    def expect(self, kind, seat, *details):
        event = self.chance.next(kind, seat)
        require(event[2:] == details, f"{event} should hold {details}")

    @property
    def me(self):
        return self.seats[self.player]

    @property
    def holder(self):
        return self.owner.get(TOP)

    def is_free(self, space):
        return space not in self.owner and space not in self.walls

    def territory(self, seat):
        return [space for space, owner in self.owner.items() if owner == seat]

    def copies_left(self, name):
        taken = sum(seat.hand.count(name) + seat.played.count(name) for seat in self.seats)
        return self.cards[name]["copies"] - taken

    # What may be done.

    def legal(self):
        if self.turn.phase == "earthquake":
            return [f"break {way}" for way in self.ways_to_walls()]
        actions = self.moves() if self.turn.moves else ["end turn"]
        actions += [f"wall {space}" for space in self.wall_sites()]
        if self.may_pick_up():
            actions.append("pick up")
        if self.holder == self.player and not self.turn.battled:
            actions += [f"battle rival {k}" for k in range(1, self.players)]
        for number, card in enumerate(self.setup["powers"], 1):
            if self.may_play(card):
                actions.append(f"play card {number}")
        return actions

    def moves(self):
        pawn = self.me.pawn
        claims = self.claims()
        moves = [f"claim {space}" for space in claims] or ["pass"]
        ways = [way for way, space in SIDES[pawn].items() if self.owner.get(space) == self.player]
        if ways and self.holder != self.player:
            if self.setup["free_walking"]:
                self.note("walk: though a claim is possible", claims)
            else:
                self.note("walk: barred by a claim" if claims else "walk: only for want of a claim")
            if self.setup["free_walking"] or not claims:
                moves += [f"walk {way}" for way in ways]
        if self.me.resources >= self.setup["break_cost"]:
            moves += [f"break {way}" for way in self.ways_to_walls()]
        if self.holder not in (None, self.player) and TOP in ADJACENT[pawn]:
            self.note("battle: no challenge from below", not self.setup["challenge"])
            if self.setup["challenge"]:
                moves.append("challenge")
        return moves

    def claims(self):
        pawn = self.me.pawn
        if self.holder == self.player:
            reach = {space for own in self.territory(self.player) for space in ADJACENT[own]}
        else:
            reach = {space for space in ADJACENT[pawn] if LAYER[space] - LAYER[pawn] in (0, 1)}
        free = [space for space in reach if self.is_free(space)]
        paid = [space for space in free if self.me.population >= self.by_layer("claim_cost", space)]
        self.note("claim: too dear", len(paid) < len(free))
        return paid

    def by_layer(self, key, space):
        return self.setup[key][LAYER[space] - 1]

    def ways_to_walls(self):
        return [way for way, space in SIDES[self.me.pawn].items() if space in self.walls]

    def wall_sites(self):
        if self.turn.walls >= self.setup["walls_per_turn"]:
            return []
        if self.me.resources < self.setup["wall_cost"]:
            self.note("wall: too dear")
            return []
        steps, limit = STEPS[self.me.pawn], self.setup["wall_range"]
        near = [space for space in SPACES if steps[space] <= limit and self.is_free(space)]
        self.note("wall: not on the free top", TOP in near)
        return [space for space in near if space != TOP]

    def may_pick_up(self):
        if self.turn.picked_up is not None:
            return False
        if self.setup["pickup_uses_move"] and not self.turn.moves:
            return False
        stocked = any(self.copies_left(name) for name in self.cards)
        self.note("pick up: the deck is empty", not stocked)
        return stocked

    def may_play(self, card):
        held = self.me.hand.count(card["name"])
        if self.turn.played or not held:
            return False
        if held == 1 and self.turn.picked_up == card["name"]:
            self.note("card: waits a turn")
            return False
        if self.me.population < card["population_price"]:
            self.note("card: too little population")
            return False
        if self.me.resources < card["resource_price"]:
            self.note("card: too few resources")
            return False
        if card["earthquake"] and not self.ways_to_walls():
            self.note("card: no wall to shake")
            return False
        return True

    # Doing it.

    def apply(self, name):
        match name.split():
            case ["claim", space]:
                self.claim(space)
            case ["wall", space]:
                self.build(space)
            case ["walk", way]:
                self.walk(SIDES[self.me.pawn][way])
            case ["break", way]:
                self.break_wall(SIDES[self.me.pawn][way])
            case ["challenge"]:
                self.turn.moves -= 1
                self.battle(self.player)
            case ["pass"]:
                self.turn.moves -= 1
            case ["pick", "up"]:
                self.pick_up()
            case ["end", "turn"]:
                self.end_turn()
            case ["battle", "rival", k]:
                self.turn.battled = True
                self.battle((self.player + int(k)) % self.players)
            case ["play", "card", number]:
                self.play(self.setup["powers"][int(number) - 1])
            case _:
                raise ValueError(f"no such action: {name}")

    def open_turn(self):
        self.turn = Turn()
        event = self.chance.next("event", self.player)
        require(0 <= event.a < len(self.setup["events"]), f"{event} is no card of the deck")
        card, me = self.setup["events"][event.a], self.me
        people, goods = (
            max(card["population"], -me.population),
            max(card["resources"], -me.resources),
        )
        require((event.b, event.c) == (people, goods), f"{event} should change {people}, {goods}")
        me.population += people
        me.resources += goods
        self.note(f"event {event.a + 1}", event.a < 12)
        self.note("event: population stops at 0", people != card["population"])
        self.note("event: resources stop at 0", goods != card["resources"])

    def end_turn(self):
        if self.holder == self.player:
            self.me.top_turns += 1
        if self.player < self.players - 1:
            self.player += 1
        elif self.round < self.setup["turns"]:
            self.round, self.player = self.round + 1, 0
        else:
            self.over, self.turn = True, Turn(moves=0)
            self.note(f"end: {self.players} players")
            self.note("end: one winner" if 1 in self.wins() else "end: a shared win")
            self.note("end: nobody on the top", self.holder is None)
            self.note("end: cards in hand score", any(seat.hand for seat in self.seats))
            extra, winner = self.setup["extra_points"], self.scores().index(max(self.scores()))
            earned = [score - extra[seat] for seat, score in enumerate(self.scores())]
            self.note("end: extra points decide", earned[winner] < max(earned))
            return
        self.open_turn()

    def claim(self, space):
        me = self.me
        self.turn.moves -= 1
        me.population += self.by_layer("population_gain", space) - self.by_layer(
            "claim_cost", space
        )
        me.resources += self.by_layer("resource_gain", space)
        self.note(f"claim: layer {LAYER[space]}")
        if self.holder == self.player:
            own = [s for s in ADJACENT[space] if self.owner.get(s) == self.player and s != TOP]
            self.links[space] = own[0] if own else None
            self.note(
                f"claim from the top: {('no link', 'one link', 'first link')[min(len(own), 2)]}"
            )
        else:
            self.links[space], me.pawn = me.pawn, space
        self.owner[space] = self.player
        if space == TOP:
            me.top_round = self.round

    def walk(self, space):
        self.turn.moves -= 1
        self.note(f"walk: {('level', 'up', 'down')[LAYER[space] - LAYER[self.me.pawn]]}")
        self.me.pawn = space

    def build(self, space):
        self.me.resources -= self.setup["wall_cost"]
        self.walls.add(space)
        self.me.walls_built += 1
        self.turn.walls += 1
        self.note("wall: a second in one turn", self.turn.walls > 1)
        self.note("wall: after the move", not self.turn.moves)

    def break_wall(self, space):
        if self.turn.phase == "earthquake":
            self.note("break: by an earthquake")
            self.turn.phase = "act"
        else:
            self.note("break: as the move")
            self.turn.moves -= 1
            self.me.resources -= self.setup["break_cost"]
        self.walls.remove(space)
        self.me.walls_broken += 1

    def pick_up(self):
        left = [index for index, name in enumerate(self.cards) if self.copies_left(name)]
        name = list(self.cards)[self.chance.take("pickup", left, self.player)]
        self.me.hand.append(name)
        self.turn.picked_up = name
        if self.setup["pickup_uses_move"]:
            self.note("pick up: as the move")
            self.turn.moves -= 1

    def play(self, card):
        me = self.me
        me.hand.remove(card["name"])
        me.played.append(card["name"])
        self.turn.played = True
        effects = [effect for effect in EFFECTS if card[effect]]
        for effect in effects:
            self.note(f"card: {effect}")
        self.note("card: several effects", len(effects) > 1)
        self.note("card: the older of two", self.turn.picked_up == card["name"])
        self.note("card: march after the move", card["march"] and not self.turn.moves)
        self.note("card: war cries add up", card["war_cry"] and me.war_cry)
        me.population += card["fertility"] - card["population_price"]
        me.resources += card["harvest"] - card["resource_price"]
        me.war_cry += card["war_cry"]
        self.turn.moves += card["march"]
        for rival in self.seats:
            if rival is not me:
                self.note("card: plague stops at 0", card["plague"] > rival.population)
                rival.population = max(rival.population - card["plague"], 0)
        if card["earthquake"]:
            self.turn.phase = "earthquake"

    def spin(self, seat):
        event = self.chance.next("spin", seat)
        require(event.a in self.setup["spinner"], f"{event} is not on the spinner")
        require(event.b == self.seats[seat].war_cry, f"{event} has the wrong War Cry bonus")
        return event.a + self.seats[seat].war_cry

    def battle(self, rival):
        holder = self.holder
        while (above := self.spin(holder)) == (below := self.spin(rival)):
            self.note("battle: a tie is spun again")
        winner, loser = (holder, rival) if above > below else (rival, holder)
        starter = "holder" if self.player == holder else "rival"
        self.note(
            f"battle: the {starter} starts and {'wins' if winner == self.player else 'loses'}"
        )
        for seat in (holder, rival):
            side = "attack" if seat == self.player else "defence"
            self.note(f"battle: war cry in {side}", self.seats[seat].war_cry)
            self.seats[seat].war_cry = 0
            self.seats[seat].battles += 1
        self.seats[winner].battles_won += 1
        self.expect("battle", winner, loser, int(winner == rival), 0)
        self.retreat(loser)
        if winner == rival:
            victor = self.seats[rival]
            self.note("battle: the top is won from afar", TOP not in ADJACENT[victor.pawn])
            self.note("battle: the top is won back", victor.top_round)
            self.owner[TOP], self.links[TOP], victor.pawn = rival, victor.pawn, TOP
            victor.top_round = victor.top_round or self.round

    def retreat(self, seat):
        way = [self.seats[seat].pawn]
        while len(way) <= self.setup["retreat"] and self.links.get(way[-1]):
            way.append(self.links[way[-1]])
        self.seats[seat].pawn = way[-1]
        self.expect("retreat", seat, SPACES.index(way[0]), SPACES.index(way[-1]), 0)
        if len(way) > self.setup["retreat"]:
            self.note("retreat: the whole way")
        elif way[-1] in self.setup["corners"]:
            self.note("retreat: stops at the corner")
        else:
            self.note("retreat: stops on a space with no link")

    # How it stands.

    def holdings(self, seat):
        return {
            "territory": len(self.territory(seat)),
            "resources": self.seats[seat].resources,
            "power_cards": len(self.seats[seat].hand),
            "population": self.seats[seat].population,
        }

    def scores(self):
        points = self.setup["points"]
        return [
            sum(points[what] * amount for what, amount in self.holdings(seat).items())
            + self.setup["extra_points"][seat]
            for seat in range(self.players)
        ]

    def wins(self):
        scores = self.scores()
        return [(score == max(scores)) / scores.count(max(scores)) for score in scores]

    def to_dict(self):
        marks = "".join("#" if s in self.walls else str(self.owner.get(s, ".")) for s in SPACES)
        order = list(self.cards).index
        return {
            "board": [marks[start : start + 9] for start in range(0, 81, 9)],
            "links": dict(self.links),
            "seats": [
                vars(seat)
                | {"hand": sorted(seat.hand, key=order), "played": sorted(seat.played, key=order)}
                for seat in self.seats
            ],
            "turn": dict(vars(self.turn)),
        }
