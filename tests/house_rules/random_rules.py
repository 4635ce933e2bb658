"""Rule files made at random from a game's declared words, so that no word goes untried.

Each rule has a keyword that turns it up or off, so one compiled file gives many games.
"""

import random
from importlib import import_module

from pangaia_sim.house_rules.vocabulary import FLAG, NUMBER, Many

VERBS_IN_A_RULE = 4
ENDINGS = ("end", "win", "eliminate", "trigger_end")
MOVES = {
    "forests": ("rest", "ritual", "spirit", "grow", "treetop"),
    "gods": ("wall", "claim", "battle", "power", "walk"),
    "sprout": ("draw", "gamble", "give_up", "evolve"),
}
NEW_CARDS = {
    "forests": """
@blessing(copies=6)
def gift(game, seat):
    game.gain(seat, game.choose(seat, game.elements), 2)

@ritual(copies=4)
def pair(game, seat, space):
    return space.neighbours & game.all_trees | {space}
""",
    "gods": """
@power(resource_price=1)
def gift(game, seat):
    game.take(seat, game.choose(seat, game.pawn(seat).neighbours, optional=True))
""",
    "sprout": """
@character_class
def medic(game, seat):
    game.recover(seat, game.choose(seat, game.discards(seat)))
""",
}


class Writer:
    def __init__(self, game, seed):
        self.game, self.rng = game, random.Random(f"{game} {seed}")
        self.words = import_module(f"pangaia_sim.house_rules.{game}").VOCABULARY

    def all_of(self, noun):
        """The code of a set with some things of a kind."""
        sets = [
            f"game.{name}({', '.join('seat' for _ in word.parameters)})"
            for name, word in self.words.words.items()
            if word.result == Many(noun)
            and all(it.kind is self.words.seat for it in word.parameters)
        ]
        return self.rng.choice(sets) if sets else repr(self.names(noun))

    def names(self, noun):
        return ["harvest", "march"] if callable(noun.names) else list(filter(None, noun.names))

    def argument(self, kind, acts):
        if kind in (NUMBER, FLAG):
            return self.rng.choice(("1", "2", "3", "game.roll(4)") if acts else ("1", "2"))
        if isinstance(kind, Many):
            return self.all_of(kind.of)
        if not acts:
            return "seat" if kind is self.words.seat else repr(self.names(kind)[1])
        if self.rng.random() < 0.15:
            return f"game.choose(game.pick(game.seats), {self.all_of(kind)})"
        return f"game.pick({self.all_of(kind)})"

    def call(self, name, acts):
        word = self.words.words[name]
        return f"game.{name}({', '.join(self.argument(it.kind, acts) for it in word.parameters)})"

    def reading(self, name):
        """A fact as a number."""
        call, kind = self.call(name, False), self.words.words[name].result
        return f"len({call})" if isinstance(kind, Many) else f"int({call})"

    def effects(self, verbs):
        moments = [f'{when}("{name}")' for when, name in self.words.moments]
        moments += [f'{when}("{it}")' for when in ("before", "after") for it in MOVES[self.game]]
        for n in range(0, len(verbs), VERBS_IN_A_RULE):
            yield f"@{self.rng.choice([*moments, 'action'])}"
            yield f"def effect_{n}(game, seat, rate=0):"
            for verb in verbs[n : n + VERBS_IN_A_RULE]:
                rate = "rate // 20" if verb in ENDINGS else "rate"
                yield f"    if game.chance({rate}):"
                yield f"        tally[seat] = int({self.call(verb, True)}) % 7 - 2"

    def numbers(self, names):
        for name in names:
            number = self.words.numbers[name]
            seat = "seat" if number.has_seat else "0"
            low, high = max(number.low, -9), min(number.high, 9)
            wanted = f"{low} + (rate + game.round + tally[{seat}]) % {high - low + 1}"
            yield f'@change("{name}")'
            yield f"def new_{name}(game, {'seat, ' * number.has_seat}value, rate=0):"
            yield f"    if rate: return ({wanted}){' % game.players' * (name == 'host')}"

    def others(self, facts):
        yield f'@forbid("{self.rng.choice(MOVES[self.game][:3])}")'
        yield "def ban(game, seat, rate=0):"
        yield "    return rate and game.round and (game.round + tally[seat]) % 3 == 0"
        yield "@after('turn')\ndef reader(game, seat):"
        yield f"    tally[seat] = ({' + '.join(map(self.reading, facts)) or 0}) % 5"

    def traits(self):
        for noun, name in self.words.traits:
            trait = self.words.traits[noun, name]
            value = f"len(it.{name})" if isinstance(trait.result, Many) else f"int(it.{name})"
            yield f"    tally[seat] = sum({value} for it in {self.all_of(noun)}) % 5"


def rule_file(game, seed, part=0, parts=1):
    """A file with one of so many parts of the game's verbs, numbers and facts."""
    writer = Writer(game, seed)
    words = writer.words.words
    lists = (
        [name for name, word in words.items() if word.tells],
        list(writer.words.numbers),
        [name for name, word in words.items() if not word.tells],
    )
    verbs, numbers, facts = (writer.rng.sample(it, len(it))[part::parts] for it in lists)
    writer.rng.seed(f"{game} {seed} {part}")
    lines = [f"from pangaia_sim.house_rules.{game} import *", 'tally = counter("seat")']
    lines += [*writer.effects(verbs), *writer.numbers(numbers), *writer.others(facts)]
    lines += writer.traits() if part == 1 else [NEW_CARDS[game] if part == 0 else ""]
    return {"name": f"random_{seed}_{part}.py", "text": "\n".join(lines) + "\n"}
