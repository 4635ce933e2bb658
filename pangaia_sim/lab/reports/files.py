"""The files that a report may write, and how one from before the ledger is recognised."""

from __future__ import annotations

from pathlib import Path

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.files import PathLike
from pangaia_sim.lab.reports import diagnosis as diagnosis
from pangaia_sim.lab.reports.exhibits import file_stem
from pangaia_sim.lab.reports.notable import KINDS, record_path
from pangaia_sim.lab.reports.topics import topics_of
from pangaia_sim.lab.store.outputs import Outputs

PAGE = "report.html"
SUMMARY = "summary"
GAMES_TO_WATCH = "games_to_watch"
# The exhibits that any game may have, listed so that a folder can be checked before play.
_EXHIBITS = (
    "win_rate_by_seat", "win_rate_by_agent", "shared_win_rate", "change_in_win_rate_by_seat",
    "change_in_win_rate_by_agent", "change_in_shared_win_rate", "change_in_mean_score",
    "change_in_length", "scores", "margins", "game_length", "truncated_games", "comebacks",
    "lead_changes_and_deficits", "change_in_comebacks", "fairness", "gain_from_adapting",
    "effect_of_adapting_on_win_rate_by_seat", "effect_of_adapting_on_shared_win_rate",
    "effect_of_adapting_on_length", "lead_by_source_and_seat", "points_by_source_seat_and_round",
)  # fmt: skip
_HEADER = b"setup_id,setup,lineup,"


def report_files(out: PathLike, rules: Rules) -> Outputs:
    """Return all that a report on a game may write, with its page last."""
    titles = [*(topic.title for topic in topics_of(rules)), *diagnosis.TITLES]
    stems = (*_EXHIBITS, *map(file_stem, titles))
    names = [
        *(f"{stem}.csv" for stem in (SUMMARY, *stems, GAMES_TO_WATCH)),
        *(f"{stem}.png" for stem in stems),
        *map(record_path, KINDS),
    ]
    return Outputs(out, [*names, PAGE], _looks_ours)


def _start(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(1 << 14)


def _looks_ours(out: Path, name: str) -> bool:
    """A page and a table are known by their start, and a plot or a record by its table."""
    if name == PAGE:
        return b".findings li { margin: .4rem 0; }" in _start(out / name)
    frame = f"{SUMMARY}.csv" if name.endswith(".json") else Path(name).with_suffix(".csv")
    return _start(out / frame).removeprefix(b"\xef\xbb\xbf").startswith(_HEADER)
