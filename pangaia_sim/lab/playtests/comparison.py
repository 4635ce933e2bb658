"""`playtests`: which skills of `net` play like a table, and where none does."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core.chance import checked_seed
from pangaia_sim.core.errors import InputError, whole, within
from pangaia_sim.core.files import PathLike
from pangaia_sim.core.game import Game
from pangaia_sim.core.misfits import misfits_in, warn_of_misfits
from pangaia_sim.core.paths import checked_path
from pangaia_sim.core.wording import counted, listing
from pangaia_sim.core.workers import checked_workers
from pangaia_sim.games import make
from pangaia_sim.lab.nets import NET
from pangaia_sim.lab.play.simulation import Lineup
from pangaia_sim.lab.playtests import notes
from pangaia_sim.lab.playtests.notes import Playtest
from pangaia_sim.lab.reports.caveats import assumptions
from pangaia_sim.lab.stats import likeness

LEVELS = range(0, 101, 5)
SCORE, GAP, ROUNDS, FIRST = (
    "the mean score", "the gap from the best score to the worst", "the length in rounds",
    "the first seat's share of the top scores",
)  # fmt: skip
TELLING = [SCORE, GAP, ROUNDS]  # Those from which a skill is read.


@dataclass(frozen=True)
class Playtests:
    """The nearest `skill`, and its 95% `interval`, which is None if no skill fits the table."""

    skill: int
    interval: tuple[int, int] | None
    figures: pd.DataFrame
    verdict: list[str]


def figures_of(games: Sequence[Playtest]) -> pd.DataFrame:
    """Return a row for each game. What was not noted is missing."""
    return pd.DataFrame(
        [_figures(*game) for game in games], columns=["players", *TELLING, FIRST], dtype=float
    )


def _figures(scores: tuple[int, ...], rounds: int | None, in_order: bool) -> tuple[Any, ...]:
    players, best = len(scores), max(scores)
    gap = best - min(scores) if players > 1 else None
    first = (scores[0] == best) / scores.count(best) if in_order and players > 1 else None
    return players, sum(scores) / players, gap, rounds, first


def simulated(game: Game, games: int, seed: int, workers: int) -> pd.DataFrame:
    """Return the figures of so many games at each of the `LEVELS`, all on different deals."""
    found = []
    for number, skill in enumerate(LEVELS):
        rows = Lineup(game, f"{NET}:skill={skill}").play(
            seed, number * games, games, workers=workers
        )
        scores = rows["score"].to_numpy().reshape(games, -1).tolist()
        lengths = rows["rounds"].iloc[:: game.players]
        found += [Playtest(tuple(s), n, True) for s, n in zip(scores, lengths, strict=True)]
    figures = figures_of(found)
    return figures.assign(**dict.fromkeys([GAP, FIRST], np.nan)) if game.cooperative else figures


def _samples(
    table: pd.DataFrame, agents: Mapping[int, pd.DataFrame], names: list[str]
) -> Iterator[likeness.Sample]:
    """Games are of one kind if they have as many players, and the same figures were noted."""
    for (players, *noted), games in table.groupby(
        [table["players"], *(table[n].notna() for n in names)]
    ):
        theirs = agents[int(players)]
        if used := [
            n for n, has in zip(names, noted, strict=True) if has and theirs[n].nunique() > 0
        ]:
            by_skill = theirs[used].to_numpy().reshape(len(LEVELS), -1, len(used))
            yield likeness.Sample(games[used].to_numpy(), by_skill)


def _compared(table: pd.DataFrame, agents: Mapping[int, pd.DataFrame]) -> pd.DataFrame:
    """Return for each figure its means, and the least and the most skill that it leaves open."""
    by_name = {name: list(_samples(table, agents, [name])) for name in (*TELLING, FIRST)}
    by_name = {name: samples for name, samples in by_name.items() if samples}
    rows = []
    for name, samples in by_name.items():
        own = np.concatenate([one.table[:, 0] for one in samples])
        means = sum(len(one.table) * one.simulated.mean(axis=(1, 2)) for one in samples) / len(own)
        low, high = likeness.skills_by(samples, len(by_name)) or (None, None)
        at = {f"skill {skill}": mean for skill, mean in zip(LEVELS, means, strict=True)}  # type: ignore[arg-type]
        rows.append(
            {"figure": name, "games": len(own), "yours": own.mean(), "low": low, "high": high} | at
        )
    return pd.DataFrame(rows).astype({"low": "Int64", "high": "Int64"})


def compare(games: Sequence[Playtest], agents: Mapping[int, pd.DataFrame]) -> Playtests:
    """`agents` has the `simulated` games for each number of players."""
    table = figures_of(games)
    samples = list(_samples(table, agents, TELLING))
    skill, interval = likeness.skill_of(samples)
    figures = _compared(table, agents)
    if figures["low"][figures["figure"].isin(TELLING)].isna().any():
        interval = None
    needed = likeness.games_needed(max(samples, key=lambda one: len(one.table)))
    verdict = [_on_skill(games, skill, interval), *_on_differences(figures)]
    if len(games) < needed:
        enough = (
            f"about {math.ceil(needed / 10) * 10:,} games" if needed < 1e4 else "more than scores"
        )
        verdict.append(
            f"So few games show little: to know the skill to within {likeness.FINE} points either "
            f"way would take {enough}."
        )
    skills = sorted({skill, *(interval or ())})
    verdict.append(f"To judge a rule for this table, put `skills = {skills}` in its study.")
    return Playtests(skill, interval, figures, verdict)


def _on_skill(games: Sequence[Playtest], skill: int, interval: tuple[int, int] | None) -> str:
    sizes = [counted(n, "player") for n in sorted({len(one.scores) for one in games})]
    played = f"By its {counted(len(games), 'game')} for {listing(sizes)}, this table plays"
    if interval is None:
        return f"{played} like no skill from 0 to 100. The nearest is `{NET}:skill={skill}`."
    low, high = interval
    return f"{played} most like `{NET}:skill={skill}`; any skill from {low} to {high} fits (95%)."


def _on_differences(figures: pd.DataFrame) -> Iterator[str]:
    fits, theirs = figures["low"].notna(), figures.filter(like="skill ")
    for number, row in figures[~fits].iterrows():
        spec = ".0%" if row["figure"] == FIRST else ".1f"
        own, least, most = (
            format(x, spec) for x in (row["yours"], *theirs.loc[number].agg(["min", "max"]))
        )
        yield f"It differs from every skill in {row['figure']}: {own}, against {least} to {most}."
    if fits.any() and figures["low"].max() > figures["high"].min():
        upper, lower = (
            figures["figure"][n] for n in (figures["low"].idxmax(), figures["high"].idxmin())
        )
        yield (
            f"No one skill fits it all: {upper} needs {figures['low'].max()} or more, and {lower} "
            f"{figures['high'].min()} or less."
        )
    elif fits.all():
        yield f"It does not clearly differ from them in {listing(list(figures['figure']))}."


def playtests(
    files: PathLike | Sequence[PathLike],
    game: Game | str,
    *,
    games: int = 500,
    seed: int = 0,
    workers: int | None = None,
) -> Playtests:
    """Compare a table's notes (.csv) or saved games (.json) with `games` games of each fifth skill.

    It returns the nearest `skill`, its `interval`, the `figures` and a `verdict`.
    """
    game, games = (
        game if isinstance(game, Game) else make(game),
        whole(games, "games", 100, 100_000),
    )
    seed, workers = checked_seed(seed), checked_workers(workers)
    paths = [files] if isinstance(files, str | os.PathLike) else files
    noted = notes.read([checked_path(path) for path in paths], game)
    setups = {n: _for_players(game, n) for n in sorted({len(one.scores) for one in noted})}
    warn_of_misfits(misfits_in(list(setups.values()), Lineup(game, NET).agents))
    found = compare(noted, {n: simulated(one, games, seed, workers) for n, one in setups.items()})
    found.verdict.extend(assumptions(game.rules, [one.setup_dict for one in setups.values()]))
    return found


def _for_players(game: Game, players: int) -> Game:
    given: dict[str, Any] = {key: game.setup_dict[key] for key in game.setup.model_fields_set}
    with within(f"a game with {counted(players, 'score')}"):
        if given.get("players", players) != players:
            raise InputError(f"the setup has {counted(given['players'], 'player')}")
        return Game(game.rules, given | {"players": players})
