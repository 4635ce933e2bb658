"""What a campaign and its challenges share: the party, the draws and the counting of cases.

The rules are generators. Each `yield from table.ask(...)` waits for one player's choice, so they
read from top to bottom in the order of play.
"""

from tests.reference.compare import require
from tests.reference.sprout.cards import Character


class Table:
    def __init__(self, setup, chance, reached):
        self.setup, self.chance, self.reached = setup, chance, reached
        self.players = setup["players"]
        self.party = [Character.from_setup(setup, seat) for seat in range(self.players)]
        self.player, self.phase, self.offered = 0, None, []

    def ask(self, seat, phase, options):
        """Offer a seat the keys of `options`, and return the value of the one that it takes."""
        self.player, self.phase, self.offered = seat, phase, list(options)
        return options[(yield)]

    def round_the_table(self, first):
        return [(first + k) % self.players for k in range(self.players)]

    def draw(self, event, seat, cards):
        """Remove and return the card that chance took from `cards`."""
        by_number = {card.number: card for card in cards}
        card = by_number[self.chance.take(event, by_number, seat)]
        cards.remove(card)
        return card

    def tell(self, kind, seat, a, b=0, c=0):
        """Check that the kernels logged something that narration reads."""
        event = (kind, seat, a, b, c)
        require(event in self.chance.waiting, f"the log lacks {event}")
        self.chance.waiting.remove(event)

    def note(self, case, happened=True):
        if happened:
            self.reached[case] += 1
