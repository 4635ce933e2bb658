"""A study's setups and line-ups, all checked before a game is played."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core.agents import PythonAgent
from pangaia_sim.core.digests import digest
from pangaia_sim.core.errors import InputError, shown, tidy, within
from pangaia_sim.core.game import Game
from pangaia_sim.core.values import as_typed
from pangaia_sim.games import rules_of
from pangaia_sim.lab.nets import NET, is_net
from pangaia_sim.lab.play.arena import Played
from pangaia_sim.lab.play.referee import COUNTS
from pangaia_sim.lab.play.schema import UNCHANGED, plain_data, provenance
from pangaia_sim.lab.play.simulation import Lineup
from pangaia_sim.lab.stats.estimator import critical_value
from pangaia_sim.lab.studies import keys
from pangaia_sim.lab.studies.cells import Case, Cell
from pangaia_sim.lab.studies.design import MAX_STUDY_GAMES, Design
from pangaia_sim.lab.studies.gains import Gains
from pangaia_sim.lab.studies.terms import Terms, terms_of
from pangaia_sim.lab.studies.training import Nets, Training, usual_games

MAX_CELLS = 1000  # Setups times line-ups.
MAX_VARIANT_NAME = 80
TIME_BUDGET = "ms"  # An agent with this option does not play the same way twice.


def deals_for(precision: float) -> int:
    """Enough deals for every seat's 95% interval to be this narrow, whatever the win rates."""
    return math.ceil((critical_value(0.95) / 2 / precision) ** 2)


class Plan:
    """All that a design asks for. Making one raises `InputError` at the design's first fault."""

    def __init__(self, design: Design, terms: Terms | None = None) -> None:
        self.design, self.rules = design, rules_of(design.game)
        self.terms = terms or terms_of(self.rules)
        self.lineups = design.lineups or [design.agents]
        with within("setup"):
            self.base = self.terms.former(self.rules) | keys.changed(self.rules, {}, design.setup)
        with within("sweep"):
            swept = keys.dotted(self.rules, design.sweep).items()
            self.sweep = {key: keys.checked_values(key, values, MAX_CELLS) for key, values in swept}
        self._seat_the_lineups()
        size = math.prod(map(len, self.sweep.values())) * (1 + len(design.variants))
        if size * len(self.lineups) > MAX_CELLS:
            raise InputError(
                f"it has {size:,} setups for {len(self.lineups)} line-up(s); the limit is "
                f"{MAX_CELLS:,} setups times line-ups"
            )
        self.cases = self._cases()
        naming = self.rules.named_columns
        self.naming = set(naming.fields) <= set(self.terms.rules)  # Not in the shards of format 1.
        self.named = naming.of([case.game.setup for case in self.cases]) if self.naming else []
        self.runs = design.adapt.runs if design.adapt else 0
        self.training_games = (design.adapt.games or usual_games(self.rules)) if design.adapt else 0
        self.cells = self._cells()
        self.games = sum(cell.games for cell in self.cells)
        if self.games > MAX_STUDY_GAMES:
            raise InputError(f"it has {self.games:,} games; the limit is {MAX_STUDY_GAMES:,}")
        self.agents = self.agents_by_setup()
        self.labels = self._labels()
        self.gains = Gains(self.cells)
        self.work = self.cells + self.gains.cells  # All that is played, by number.
        trainings = {one.key: one for cell in self.cells for one in cell.nets.values()}
        self.trainings = list(trainings.values())

    def _seat_the_lineups(self) -> None:
        """Unless the design gives `players`, there is a seat for each agent of a line-up."""
        sizes = sorted({len(agents) for agents in self.lineups if len(agents) > 1})
        if sizes and "players" not in self.base | self.sweep:
            if len(sizes) > 1:
                self.sweep = {"players": sizes} | self.sweep
            else:
                self.base["players"] = sizes[0]

    def _variants(self) -> dict[str, dict[str, Any]]:
        variants: dict[str, dict[str, Any]] = {UNCHANGED: {}}
        for name, changes in self.design.variants.items():
            with within(f"variant {shown(name)}"):
                if not tidy(name) or len(name) > MAX_VARIANT_NAME:
                    raise InputError(f"its name must have 1 to {MAX_VARIANT_NAME} characters")
                if tidy(name) in map(tidy, variants):
                    raise InputError("that name is taken")
                for key, swept in itertools.product(keys.dotted(self.rules, changes), self.sweep):
                    if f"{swept}.".startswith(f"{key}."):
                        raise InputError(f"it sets {key}, which would undo the sweep of {swept}")
            variants[name.strip()] = changes
        return variants

    def _cases(self) -> list[Case]:
        labels = {key: keys.labels_of(key, values) for key, values in self.sweep.items()}
        variants = list(self._variants().items())
        points = itertools.product(*(range(len(v)) for v in (*self.sweep.values(), variants)))
        numbers = {point: number for number, point in enumerate(points)}
        cases = []
        for point in numbers:
            picked = dict(zip(self.sweep, point, strict=False))
            name, changes = variants[point[-1]]
            columns = {f"setup.{key}": labels[key][i] for key, i in picked.items()}
            words = [f"{key}={as_typed(labels[key][i])}" for key, i in picked.items()]
            if len(variants) > 1:
                columns["variant"] = name
                words += [name] if point[-1] or not words else []
            label = ", ".join(words)
            with within(label or "setup"):
                values = {key: self.sweep[key][i] for key, i in picked.items()}
                setup = keys.changed(self.rules, self.base, values)
                game = Game(self.rules, keys.changed(self.rules, setup, changes))
            # A variant is compared with its unchanged setup, and a swept value with the first one.
            axes = [len(point) - 1] if point[-1] else [a for a, i in enumerate(point) if i]
            baselines = [numbers[*point[:axis], 0, *point[axis + 1 :]] for axis in axes]
            key = digest(self.terms.as_stored(game))
            cases.append(Case(game, key, label, words, columns, baselines))
        return cases

    def _cells(self) -> list[Cell]:
        """Give each setup the line-ups that fit its seats. None may be left over."""
        cells: list[Cell] = []
        counts = {case.game.players for case in self.cases}
        for setup_id, case in enumerate(self.cases):
            others = counts - {1, case.game.players}
            fitting = [agents for agents in self.lineups if len(agents) not in others]
            with within(case.label or "agents"):
                seating = self.terms.seating
                lineups = [Lineup(case.game, agents, seating) for agents in fitting or self.lineups]
                if self.runs and not any(is_net(a) for one in lineups for a in one.agents):
                    lineups.append(Lineup(case.game, NET, seating))
                if len({lineup.label for lineup in lineups}) < len(lineups):
                    raise InputError("two line-ups are the same; tell agents apart with name=...")
            for lineup in lineups:
                # A shard has the named columns of its own setup, whatever the others will need.
                lineup.named = self.rules.named_columns.names(case.game.setup) * self.naming
                deals = deals_for(self.design.precision) if self.design.precision else 0
                games = lineup.rounded(self.design.games or deals * len(lineup.seatings))
                for run in range(1 + self.runs * any(map(is_net, lineup.agents))):
                    nets = self._trainings(case, lineup, run) if run else {}
                    cells.append(Cell(len(cells), setup_id, case.key, lineup, games, run, nets))
        return cells

    def _trainings(self, case: Case, lineup: Lineup, run: int) -> dict[str, Training]:
        how = self.training_games, self.design.seed, run
        nets = filter(is_net, lineup.agents)
        return {net.name: Training.of(case.game, case.key, net, *how) for net in nets}

    def agents_by_setup(self) -> list[dict[str, Any]]:
        """Return the options of each setup's agents, by name."""
        agents: list[dict[str, Any]] = [{} for _ in self.cases]
        for cell in self.cells:
            for name, options in cell.lineup.options.items():
                known = agents[cell.setup_id].setdefault(name, options)
                if known is not options and plain_data(known) != plain_data(options):
                    raise InputError(f"two different agents have the name {shown(name)}")
        return agents

    def _labels(self) -> dict[str, list[str]]:
        """Return all that each column of text can hold, so that every shard has the same types."""
        labels = {
            "lineup": [cell.lineup.label for cell in self.cells],
            "agent": [name for agents in self.agents for name in agents],
        }
        for name, value in self.cases[0].columns.items():
            if isinstance(value, str):
                labels[name] = [case.columns[name] for case in self.cases]
        return {name: list(dict.fromkeys(texts)) for name, texts in labels.items()}

    def play(
        self, cell: Cell, first: int, last: int, nets: Nets | None = None, **how: Any
    ) -> pd.DataFrame:
        """Return the rows of a cell's games from number `first` up to `last`, not yet `placed`."""
        design = self.design
        lineup = nets.seated(cell.lineup, cell.nets) if nets and cell.run else cell.lineup
        return self._bare(
            lineup.play(design.seed, first, last - first, record=design.record, **how)
        )

    def blank(self, cell: Cell) -> pd.DataFrame:
        """Return the rows of a game that was not played, with the columns that `play` gives."""
        counts = len(COUNTS) + len(self.rules.columns.fields)
        deals, seatings = cell.lineup.schedule(0, 0, 1)
        wins, zeros = np.zeros(seatings.shape), np.zeros((counts, *seatings.shape), np.int32)
        played = Played(np.arange(1), deals, seatings, wins, zeros)
        played.moves = [np.zeros(0, np.int16)] if self.design.record else None
        return self._bare(cell.lineup.results_of(played, None))

    def _bare(self, rows: pd.DataFrame) -> pd.DataFrame:
        rows.attrs = {}
        for name in (self.rules.columns.fields.keys() & rows.columns) - set(self.terms.rules):
            del rows[name]  # The folder's earlier shards lack it.
        return rows

    def placed(self, rows: pd.DataFrame, cell: Cell) -> pd.DataFrame:
        """Give a cell's rows their place in the study, which alone depends on the other cells."""
        usual = [name for name in rows if name not in (*cell.lineup.named, "moves")]
        columns = [*usual, *self.named, "moves"]
        rows = rows.assign(moves=rows.get("moves", "")).reindex(columns=columns, fill_value=0)
        rows = rows.astype(dict.fromkeys(self.named, np.int32)).copy()
        # Cells take turns at the ids, so that a game keeps its id when `games` is raised.
        rows["game_id"] = rows["game_id"] * len(self.cells) + cell.number
        rows["setup_id"] = np.int32(cell.setup_id)
        own = self.cases[cell.setup_id].columns
        if self.runs:
            own = own | {"adapted": cell.run > 0, "training_run": np.int32(cell.run)}
        place = rows.columns.get_loc("decisions") + 1
        for name, value in reversed(own.items()):
            rows.insert(place, name, value)
        for name, labels in self.labels.items():
            rows[name] = rows[name].astype("category").cat.set_categories(labels)
        return rows

    def checked_by_replay(self, cell: Cell) -> bool:
        """Whether Python plays a seat of a cell, and no agent in it has a budget in time."""
        timed = any(options.get(TIME_BUDGET) for options in cell.lineup.options.values())
        return not timed and any(isinstance(agent, PythonAgent) for agent in cell.lineup.agents)

    def provenance(self, nets: Nets, rows_of: Callable[[Cell], pd.DataFrame]) -> dict[str, Any]:
        """`rows_of` gives the games of one of the matches that measure the gains."""
        setups: list[dict[str, Any]] = [
            {
                "setup": case.game.setup_dict,
                "agents": plain_data(agents),
                "specs": {},
                "misfits": {},
                "label": case.label,
                "words": case.words,
                "baselines": case.baselines,
            }
            for case, agents in zip(self.cases, self.agents, strict=True)
        ]
        for cell in self.cells:
            setup = setups[cell.setup_id]
            setup["specs"].update(cell.lineup.specs)
            setup["misfits"].update(cell.lineup.misfits)
            if cell.run:
                runs = setup.setdefault("adapted", [{} for _ in range(self.runs)])
                runs[cell.run - 1].update(plain_data(nets.options(cell.lineup, cell.nets)))
        shared = provenance(self.cases[0].game, self.design.seed, {}, seating=self.terms.seating)
        if self.runs:
            gains = self.gains.summary(rows_of)
            shared["adaptation"] = {"games": self.training_games, "runs": self.runs, "gains": gains}
        return shared | {"title": self.design.title, "setups": setups}
