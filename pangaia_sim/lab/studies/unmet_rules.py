"""Whether the players ever meet a changed rule: a toll that nobody pays says nothing of tolls.

Comparing the games of two setups cannot tell, since a network plays otherwise under any change. So
the moves of each setup are made again under the rules of the other.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.game import Game
from pangaia_sim.lab.play.moves import actions_in, has_moves
from pangaia_sim.lab.replay.record import GameRecord
from pangaia_sim.lab.stats.claims import LEAST_DEALS
from pangaia_sim.lab.stats.fitness import LEAST_CHANGED
from pangaia_sim.lab.store.shards import StoredGames
from pangaia_sim.lab.studies.plan import Plan

GAMES = 200  # Of each setup and line-up.


def unmet(plan: Plan, played: Sequence[StoredGames]) -> Iterator[int]:
    """Yield the setups whose changes leave nearly all games as they would have gone without."""
    final: list[list[StoredGames]] = [[] for _ in plan.cases]
    for matchup, games in zip(plan.matchups, played, strict=True):
        if matchup.run == plan.runs:
            final[matchup.setup_id].append(games)
    for setup_id, case in enumerate(plan.cases):
        baselines = [n for n in case.baselines if plan.cases[n].game != case.game]
        trials = [(games, plan.cases[n].game) for n in baselines for games in final[setup_id]]
        trials += [(games, case.game) for n in baselines for games in final[n]]
        if trials and all(itertools.starmap(_go_alike, trials)):
            yield setup_id


def _go_alike(games: StoredGames, other: Game) -> bool:
    tried = changed = 0
    for part in games.parts():
        for _, rows in part[has_moves(part)].groupby("game_id"):
            try:
                moves = actions_in(rows["moves"].iloc[0]).tolist()
                end = GameRecord(other, int(rows["deal"].iloc[0]), moves).state
                now: Any = end.over, end.scores().tolist(), end.wins().tolist()
            except InputError:  # A move is not legal there.
                now = None
            changed += now != (True, rows["score"].tolist(), rows["win"].tolist())
            tried += 1
            if changed >= LEAST_CHANGED * GAMES or tried == GAMES:
                return changed < LEAST_CHANGED * tried
    return tried >= LEAST_DEALS and not changed
