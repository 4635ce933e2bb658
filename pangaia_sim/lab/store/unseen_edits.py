"""A user's agent may read what no key can hold, such as a server or a path that it computes."""

from __future__ import annotations

from pangaia_sim.core.digests import digest
from pangaia_sim.lab.store.jobs import Play
from pangaia_sim.lab.store.shards import Shards, StoredGames

REPLAYED_GAMES = 16


def key_after_replay(key: str, job: Play, shards: Shards, threads: int) -> str:
    """If a job's first stored games now go otherwise, those new games become part of its key.

    An agent that never repeats itself gives no such sign.
    """

    def moves(games: int) -> list[str]:
        return job.lineup.play(job.seed, 0, games, workers=threads)["moves"].tolist()

    while games := shards.first_games(key, min(job.games, REPLAYED_GAMES)):
        then, now = StoredGames(shards, key, games).rows()["moves"].tolist(), moves(games)
        if now == then or now != moves(games):
            break
        key = digest([key, now])
    return key
