"""A whole game of Sprout in Wasteland: making characters, the challenges, and evolving."""

import contextlib

from tests.reference.compare import require
from tests.reference.sprout.cards import CLASSES, DECK, MAX_STAT, STATS
from tests.reference.sprout.challenge import KINDS, Challenge
from tests.reference.sprout.table import Table

TALLIED = ("first_stats", "ability_uses", "magic_uses")


class Campaign(Table):
    truncated = False

    def __init__(self, setup, chance, reached):
        super().__init__(setup, chance, reached)
        self.round, self.won, self.over, self.challenge = 0, 0, False, None
        self.kinds_played, self.kinds_won = dict.fromkeys(KINDS, 0), dict.fromkeys(KINDS, 0)
        self.course = self.play()
        self.apply(None)

    def legal(self):
        return self.offered

    def apply(self, name):
        with contextlib.suppress(StopIteration):
            self.course.send(name)

    def play(self):
        for seat in range(self.players):
            yield from self.make_character(seat)
        for character in self.party:
            character.build_piles()
            character.first_stats = dict(character.stats)
        while self.round < self.setup["challenges"] and not self.perished():
            self.round += 1
            yield from self.face_challenge(host=(self.round - 1) % self.players)
            for seat in range(self.players):
                if not self.perished():
                    yield from self.pause(seat)
        self.over, self.phase = True, "over"
        self.note_ending()

    def make_character(self, seat):
        me = self.party[seat]
        self.note("making: a fixed class", me.character_class)
        self.note("making: a fixed main stat", me.main_stat)
        self.note("making: some stats fixed", 0 < len(me.open_stats) < 4)
        self.note("making: all stats fixed", not me.open_stats)
        if me.character_class is None:
            classes = {f"class {name}": name for name in CLASSES}
            me.character_class = yield from self.ask(seat, "class", classes)
        if me.main_stat is None:
            me.main_stat = yield from self.ask(seat, "main", {f"main {s}": s for s in STATS})
        while me.raisable():
            stat = yield from self.ask(seat, "points", {f"raise {s}": s for s in me.raisable()})
            me.stats[stat] += 1
            me.points -= 1
        self.note("making: spare points", me.points > 0 and me.open_stats)
        self.note(f"class: {me.character_class}")
        self.note(f"main: {me.main_stat}")

    def face_challenge(self, host):
        self.challenge = challenge = Challenge(self, host, self.round)
        self.kinds_played[challenge.kind] += 1
        won = yield from challenge.play()
        self.won += won
        self.kinds_won[challenge.kind] += won
        self.tell("won" if won else "lost", host, self.won, self.round)
        self.note(f"{'won' if won else 'lost'}: {challenge.kind}")
        if won:
            for seat in self.round_the_table(host):
                self.reward(seat, {target.card.suit for target in challenge.targets})
        elif self.setup["everyone_returns"]:
            for seat in self.round_the_table(host):
                yield from self.return_a_card(seat, [seat])
        else:
            yield from self.return_a_card(host, self.round_the_table(host))
        self.party[host].discards += [target.card for target in challenge.targets]
        for me in self.party:
            me.discards += me.played + me.set_aside
            me.played, me.set_aside, me.magic_used, me.answers = [], [], False, 0
        self.challenge = None

    def reward(self, seat, suits):
        me = self.party[seat]
        me.achieved |= suits
        if not me.resources:
            self.note("reward: the deck is empty")
            return
        event = self.chance.waiting[0] if self.chance.waiting else None
        card = self.draw("reward", seat, me.resources)
        require(event.b == (card.suit in suits), f"{event} is wrong about joining a pile")
        if card.suit in suits:
            self.note("reward: joins its pile")
            me.piles[card.suit].append(card)
            me.memory[card.suit] += 1
        else:
            self.note("reward: is discarded")
            me.discards.append(card)

    def return_a_card(self, chooser, owners):
        options = {
            f"return {k} of seat+{places}": (seat, card)
            for places, seat in enumerate(owners)
            for k, card in enumerate(sorted(self.party[seat].played), 1)
        }
        if not options:
            self.note("return: nothing was played")
            return
        seat, card = yield from self.ask(chooser, "return", options)
        owner = self.party[seat]
        owner.played.remove(card)
        owner.resources.append(card)
        owner.memory[card.suit] -= 1
        self.note("return: another player's card", seat != chooser)
        self.note("return: by one who is not the host", chooser != self.challenge.host)
        suits = [target.card.suit for target in self.challenge.targets]
        self.note("return: of no challenge card's suit", card.suit not in suits)

    def pause(self, seat):
        """A player's one chance to evolve after a challenge."""
        me = self.party[seat]
        if self.round == self.setup["challenges"]:
            self.note("evolve: after the last challenge")
        elif not any(me.piles.values()):
            self.note("evolve: all piles are empty")
        elif len(me.resources) < self.setup["evolve_below"]:
            self.note("evolve: too few resource cards")
        elif not (yield from self.ask(seat, "evolve", {"evolve": True, "live on": False})):
            return
        self.evolve(seat)

    def evolve(self, seat):
        me = self.party[seat]
        missing = [suit for suit in STATS if suit not in me.achieved]
        self.note(f"evolve: {len(missing)} suits missing")
        for suit in missing:
            if me.resources:
                me.memory[self.draw("penalty", seat, me.resources).suit] -= 1
            else:
                self.note("evolve: a penalty cannot be drawn")
                self.tell("weakened", seat, STATS.index(suit))
                me.memory[suit] -= 1
        for stat in STATS:
            inherited = me.stats[stat] + me.memory[stat]
            self.note("evolve: a stat rises", me.memory[stat] > 0)
            self.note("evolve: a stat stops at 12", inherited > MAX_STAT)
            self.note("evolve: a stat stops at 0", inherited < 0)
            me.stats[stat], me.memory[stat] = min(max(inherited, 0), MAX_STAT), 0
        me.achieved = set()
        stats = list(me.stats.values())
        if 0 in stats:
            me.perished = True
            me.gather_cards()
            me.discards = list(DECK)
            self.tell("perished", seat, stats.index(0))
        else:
            me.generation += 1
            me.build_piles()
            self.tell("evolved", seat, me.generation, int.from_bytes(bytes(stats), "little"))

    def perished(self):
        return any(character.perished for character in self.party)

    def note_ending(self):
        enough = self.won >= self.setup["wins_needed"]
        self.note(f"end: party of {self.players}")
        self.note(f"end: {self.setup['difficulty']}")
        if not self.perished():
            self.note("end: victory" if enough else "end: too few wins")
            self.note("end: just enough wins", self.won == self.setup["wins_needed"])
        else:
            last = self.round == self.setup["challenges"]
            self.note("end: perished at the last" if last else "end: perished on the way")
            self.note("end: perished with enough wins", enough)

    def scores(self):
        return [self.won] * self.players

    def wins(self):
        return [int(self.won >= self.setup["wins_needed"] and not self.perished())] * self.players

    def to_dict(self):
        return {
            "phase": self.phase,
            "won": self.won,
            "challenge": self.challenge and self.challenge.to_dict(),
            "party": [character.to_dict() for character in self.party],
            "tally": {
                "played": dict(self.kinds_played),
                "won": dict(self.kinds_won),
                "party": [{key: getattr(me, key) for key in TALLIED} for me in self.party],
            },
        }
