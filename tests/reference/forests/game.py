"""A game in progress, as the driver sees it."""

from tests.reference.forests import scoring, turns, written
from tests.reference.forests.board import Board, check_legal
from tests.reference.forests.table import GameOver, Table


class Forests:
    def __init__(self, table, script):
        """`script` is a generator that yields (phase, actions) and is sent each choice."""
        self.table, self.script = table, script
        self._play(None)

    def _play(self, choice):
        try:
            self.phase, self.actions = self.script.send(choice)
        except GameOver:
            self.phase, self.actions = "over", []
            scoring.count_what_decided(self.table)
        self.table.saw(f"phase: {self.phase}")
        self.player, self.round = self.table.player, self.table.round
        self.over = self.phase == "over"
        self.truncated = self.table.ending == "max_rounds"

    def legal(self):
        return self.actions

    def apply(self, name):
        verb, _, what = name.partition(" ")
        self._play((verb, what))

    def to_dict(self):
        return written.write(self.table, self.phase)

    def scores(self):
        return scoring.scores(self.table, self.over)

    def wins(self):
        return scoring.wins(self.table)


def lay_table(setup, position, chance, reached):
    board = Board(position["map"])
    check_legal(board, setup["players"])
    return Table(setup, board, chance, reached)


def deal(setup, dealt, chance, reached):
    table = lay_table(setup, dealt, chance, reached)
    turns.deal(table)
    return Forests(table, turns.whole_game(table))


def resume(setup, position, chance, reached):
    """Take up a typed position, which is always at the start of a phase."""
    assert position["phase"] in turns.PHASES
    table = lay_table(setup, position, chance, reached)
    written.read(table, position)
    return Forests(table, turns.play_on(table, position["phase"]))
