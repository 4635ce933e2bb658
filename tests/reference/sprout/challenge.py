"""One challenge, from its deal to its last round."""

from dataclasses import dataclass

from tests.reference.compare import require
from tests.reference.sprout.cards import ACE, MAGIC, MIND, SPEED, STRENGTH, Card

KINDS = ("easy", "normal", "complex")
BY_TOTAL, BY_LAST_ACE, BY_GAMBLE = range(3)


@dataclass
class Target:
    card: Card
    goal: int
    total: int = 0
    fallen: bool = False


class Challenge:
    def __init__(self, table, host, number):
        self.table, self.host, self.note = table, host, table.note
        self.round, self.target, self.held = 1, None, []
        event = table.chance.next("challenge", host)
        require(event.a in range(3) and event.b == number, f"{event} is not challenge {number}")
        self.kind = KINDS[event.a]
        require(table.setup["challenge_mix"][self.kind], f"the mix has no {self.kind} challenge")
        scale = table.setup["challenge_scale"]
        self.targets = [Target(card, card.value * scale) for card in self.deal()]
        for target in self.targets:
            table.tell("faced", host, target.card.number, target.goal)

    def deal(self):
        host = self.table.party[self.host]
        first = self.table.draw("dealt", self.host, host.resources)
        if self.kind == "normal":
            return [first]
        second = self.table.draw("dealt", self.host, host.resources)
        if self.kind == "complex":
            self.note("complex: both of one suit", first.suit == second.suit)
            return [first, second]
        self.note("easy: equal values", first.value == second.value)
        self.note("easy: the second is lower", second.value < first.value)
        lower, other = (second, first) if second.value < first.value else (first, second)
        host.set_aside.append(other)
        return [lower]

    def play(self):
        """Play up to three rounds, and return whether the party won."""
        for number in (1, 2, 3):
            self.round = number
            for seat in self.table.round_the_table(self.host):
                options = self.options(seat)
                if seat == self.host and number > 1:
                    options["give up"] = None
                turn = yield from self.table.ask(seat, "turn", options)
                if turn is None:
                    self.round -= 1
                    self.note(f"lost: given up after round {self.round}")
                    return False
                yield from turn[0](seat, *turn[1:])
                self.target = None
            if all(target.fallen for target in self.targets):
                self.note(f"won: in round {number}")
                return True
        self.note("lost: after three rounds")
        self.note("lost: with one of two fallen", any(target.fallen for target in self.targets))
        return False

    def options(self, seat):
        """Each way to take a turn, as a method and its arguments."""
        me, draws, abilities = self.table.party[seat], {}, {}
        for which, target in zip(("first", "second"), self.targets, strict=False):
            suit = target.card.suit
            if me.character_class == "sage" and suit == MAGIC:
                for card in me.piles[MAGIC]:
                    draws[f"choose {card.name} {which}"] = (self.choose, target, card)
            elif me.piles[suit]:
                draws[f"draw {which}"] = (self.draw, target)
            if me.character_class == "book" and suit != MIND and me.piles[MIND]:
                if me.answers < self.table.setup["book_uses"]:
                    abilities[f"answer {which}"] = (self.answer, target)
                else:
                    self.note("book: no use left")
        if me.character_class == "rascal" and me.piles[SPEED] and self.kind != "complex":
            if not self.targets[0].fallen:
                abilities["gamble"] = (self.gamble,)
            else:
                self.note("rascal: no gamble once it is won")
        self.note("skip: or use an ability", abilities and not draws)
        return (draws or {"skip": (self.skip,)}) | abilities

    # Turns.

    def skip(self, seat):
        yield from ()

    def draw(self, seat, target):
        me, suit = self.table.party[seat], target.card.suit
        self.target = target
        card = self.table.draw("drew", seat, me.piles[suit])
        self.note("draw: toward a fallen card", target.fallen)
        self.note("draw: from the Magic pile", suit == MAGIC)
        if me.character_class == "warrior" and suit == STRENGTH:
            yield from self.control(seat, card)
        else:
            yield from self.finish(seat, card, "round card")

    def choose(self, seat, target, card):
        me = self.table.party[seat]
        self.target = target
        me.ability_uses += 1
        me.piles[MAGIC].remove(card)
        yield from self.finish(seat, card, "choice")

    def answer(self, seat, target):
        me = self.table.party[seat]
        self.target = target
        me.answers += 1
        me.ability_uses += 1
        yield from self.finish(seat, self.table.draw("drew", seat, me.piles[MIND]), "answer")

    def gamble(self, seat):
        me, host = self.table.party[seat], self.table.party[self.host]
        card = self.table.draw("drew", seat, me.piles[SPEED])
        me.played.append(card)
        me.ability_uses += 1
        self.note("rascal: a last ace adds nothing", card.rank == ACE and not me.piles[SPEED])
        if not host.resources:
            self.note("rascal: no card to turn")
            return
        turned = self.table.draw("turned", self.host, host.resources)
        host.set_aside.append(turned)
        self.note("rascal: a club wins" if turned.suit == SPEED else "rascal: no club")
        if turned.suit == SPEED:
            self.fell(seat, self.targets[0], BY_GAMBLE)
        yield from ()

    def control(self, seat, card):
        """A Warrior has seen a Strength card."""
        me, pile = self.table.party[seat], self.table.party[seat].piles[STRENGTH]
        if pile:
            changes = {"redraw": "redraw"}
        else:
            changes = {f"recall {old.name}": old for old in me.discards if old.suit == STRENGTH}
        if not changes:
            self.note("warrior: nothing to recall")
            yield from self.finish(seat, card, "round card")
            return
        self.held = [card]
        endings = self.endings(me)
        choice = yield from self.table.ask(seat, "control", changes | {n: n for n in endings})
        me.ability_uses += choice not in endings
        if choice == "redraw":
            self.held.append(self.table.draw("redrew", seat, pile))
            kept = yield from self.table.ask(seat, "keep", {"keep old": 0, "keep new": 1})
            self.note(f"warrior: keeps the {('old', 'new')[kept]} card")
            card = self.held.pop(kept)
            self.note("warrior: a kept ace is not the last", card.rank == ACE and not pile)
            pile.append(self.held.pop())
            yield from self.finish(seat, card, "round card")
        elif choice in endings:
            self.add(seat, self.held.pop(), "round card")
            self.note(f"warrior: {choice} on the first card")
            self.end_turn(seat, endings[choice])
        else:
            me.set_aside.append(self.held.pop())
            me.discards.remove(choice)
            yield from self.finish(seat, choice, "recall")

    def endings(self, me):
        """The ways to end a turn: without Magic, with a random card of it, or with a chosen one."""
        endings = {"stand": None}
        if me.magic_used or not me.piles[MAGIC]:
            self.note("magic: once in a challenge" if me.magic_used else "magic: none left")
        elif me.character_class == "sage":
            endings |= {f"magic {card.name}": card for card in me.piles[MAGIC]}
        else:
            endings["magic"] = "random"
        return endings

    def finish(self, seat, card, how):
        """Play the round card, and then perhaps Magic."""
        self.add(seat, card, how)
        ending = None
        if len(endings := self.endings(self.table.party[seat])) > 1:
            ending = yield from self.table.ask(seat, "magic", endings)
        self.end_turn(seat, ending)

    def end_turn(self, seat, magic):
        if magic is None:
            return
        me = self.table.party[seat]
        me.magic_used = True
        me.magic_uses += 1
        if magic == "random":
            magic = self.table.draw("conjured", seat, me.piles[MAGIC])
        else:
            self.note("magic: chosen by a Sage")
            me.ability_uses += 1
            me.piles[MAGIC].remove(magic)
        self.add(seat, magic, "Magic")

    def add(self, seat, card, how):
        me, target = self.table.party[seat], self.target
        me.played.append(card)
        target.total += card.value
        self.table.tell("added", seat, target.card.number, target.total, target.goal)
        self.note("played: a face card is worth 10", card.rank > 10)
        if target.fallen:
            return
        if target.total >= target.goal:
            self.note("played: the goal exactly", target.total == target.goal)
            self.fell(seat, target, BY_TOTAL)
        elif card.rank == ACE and not me.piles[card.suit]:
            self.note(f"last ace: {how}")
            self.fell(seat, target, BY_LAST_ACE)
        else:
            self.note("played: an ace that is not the last", card.rank == ACE)

    def fell(self, seat, target, cause):
        target.fallen = True
        self.table.tell("fell", seat, target.card.number, cause)

    def to_dict(self):
        aimed = [index for index, target in enumerate(self.targets) if target is self.target]
        return {
            "kind": self.kind,
            "round": self.round,
            "cards": [
                {"card": target.card.name, "total": target.total, "fallen": target.fallen}
                for target in self.targets
            ],
            "target": aimed[0] if aimed else None,
            "held": [card.name for card in self.held],
        }
