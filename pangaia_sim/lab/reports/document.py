"""A report: its findings and tables, and the files that it writes."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet as pq
from matplotlib.figure import Figure

from pangaia_sim.core import topics
from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.errors import InputError, lookup
from pangaia_sim.core.files import PathLike
from pangaia_sim.lab.locks import locked
from pangaia_sim.lab.plots import save_plot
from pangaia_sim.lab.reports import balance, course, notable, page
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Exhibit, Section
from pangaia_sim.lab.reports.extras import extras
from pangaia_sim.lab.reports.files import GAMES_TO_WATCH, PAGE, SUMMARY, report_files
from pangaia_sim.lab.reports.findings import findings
from pangaia_sim.lab.reports.topics import topic_exhibit, topics_of
from pangaia_sim.lab.results import STUDY_RESULTS, check_writable, load_results
from pangaia_sim.lab.spreadsheets import write_csv
from pangaia_sim.lab.studies.folder import MANIFEST, read_json

MAX_ROWS = 12_000_000
_PAIRED = (
    "Each setup against the one that lacks a single change, on the same deals. Nothing else "
    "differs, so these are effects of the change, for these agents."
)
_LEADS = "The lead is read after each round, from the scores that all seats can see."


class Report:
    """`findings` is a list of sentences, and `tables` holds DataFrames by their files' names."""

    def __init__(self, results: pd.DataFrame) -> None:
        self.evidence = evidence = Evidence(results)
        self.title: str = evidence.provenance.get("title") or f"A study of {evidence.rules.title}"
        wins, changes = balance.win_exhibits(evidence), balance.change_exhibits(evidence)
        added = [section for extra in extras() for section in extra.sections(evidence)]
        self.findings = findings(evidence, wins, changes)
        self.findings += [finding for section in added for finding in section.findings]
        own = [(t, topic_exhibit(evidence, t)) for t in topics_of(evidence.rules)]
        points = [exhibit for topic, exhibit in own if isinstance(topic, topics.Points)]
        others = [exhibit for topic, exhibit in own if not isinstance(topic, topics.Points)]
        sections = (
            Section("Win rates", "", list(wins.values())),
            Section("What the changes do", _PAIRED, list(changes.values())),
            *added,
            Section("Scores", "", [*course.score_exhibits(evidence), *points]),
            Section("Length", "", course.length_exhibits(evidence)),
            Section("Leads and comebacks", _LEADS, course.lead_exhibits(evidence)),
            Section(evidence.rules.title, "", others),
        )
        self.sections = [section for section in sections if section.exhibits or section.findings]
        self._exhibits = {e.name: e for section in self.sections for e in section.exhibits}
        self.tables = {SUMMARY: self._summary(wins)} | {
            name: evidence.named(e.frame) if isinstance(e, Exhibit) else e.frame
            for name, e in self._exhibits.items()
        }

    def _summary(self, wins: dict[str | None, Exhibit]) -> pd.DataFrame:
        """Every win rate in one DataFrame, beside the swept values and the cell's length."""
        evidence = self.evidence
        parts = [exhibit.frame.assign(by=by or "all") for by, exhibit in wins.items()]
        frame = pd.concat(parts).sort_values("cell", kind="stable", ignore_index=True)
        frame = frame.rename(columns={"value": "win_rate"})
        frame.insert(1, "by", frame.pop("by"))
        swept = [c for c in evidence.rows if str(c).startswith("setup.") or c == "variant"]
        values = evidence.rows.groupby("cell")[[*swept, "players"]].first()
        lengths = evidence.games.groupby("cell")[["rounds", "truncated"]].mean()
        frame = frame[["cell"]].join(values, on="cell").join(frame.drop(columns="cell"))
        return evidence.named(frame.join(lengths, on="cell"))

    def plot(self, name: str) -> Figure:
        """Return the plot of one of `tables`."""
        return self._exhibits[lookup(name, self._exhibits, "plot")].figure(self.evidence)

    def save(self, out: PathLike, agents: Sequence[Any] = ()) -> Path:
        """Write the page, and beside it the plots, the tables and the notable games' records.

        `agents` are those of your own that have to play a game again for its record.
        """
        out = check_writable(Path(out, PAGE), [".html"]).parent
        files = report_files(out, self.evidence.rules)
        files.check(f"{name}.csv" for name in self.tables)  # Before the plots, which take a while.
        with (
            locked(out) if (out / MANIFEST).exists() else contextlib.nullcontext(),
            files.writing() as stage,
        ):
            for name, frame in self.tables.items():
                write_csv(frame, stage / f"{name}.csv")
            for name, exhibit in self._exhibits.items():
                if exhibit.plotted:
                    save_plot(self.plot(name), stage / f"{name}.png")
            games = notable.notable_games(self.evidence)
            games["command"] = list(notable.store_records(self.evidence, games, stage, agents))
            write_csv(self.evidence.named(games), stage / f"{GAMES_TO_WATCH}.csv")
            (stage / PAGE).write_text(page.render(self, stage, games), "utf-8")
        return out / PAGE


def report(results: pd.DataFrame | PathLike, out: PathLike | None = None) -> Report:
    """Analyse results: a DataFrame, a file or a study's folder. With `out`, save the report."""
    source = Path(results) if isinstance(results, str | os.PathLike) else None
    made = Report(results if source is None else _load(source, out))
    if out is not None:
        made.save(out)
    return made


def home_of(path: Path) -> Path:
    """Return the folder that a report on these results goes to, unless another is given."""
    if path.is_dir():
        return path
    in_study = path.name == STUDY_RESULTS and (path.parent / MANIFEST).exists()
    return path.parent if in_study else path.parent / f"{path.stem}-report"


def _load(path: Path, out: PathLike | None) -> pd.DataFrame:
    if (path / MANIFEST).exists() and not (path / STUDY_RESULTS).exists():
        if read_json(path / MANIFEST).get("kind") == "tuning":
            raise InputError(f"{path} holds a tuning; give the folder of one of its checks")
        raise InputError(f"{path} holds no finished study; run its command again to go on")
    if out and Path(out, MANIFEST).exists() and Path(out).resolve() != home_of(path).resolve():
        raise InputError(f"{out} holds another study; choose another folder")
    return _first_games(path / STUDY_RESULTS if path.is_dir() else path)


def _first_games(path: Path) -> pd.DataFrame:
    """Load results, or the first games of a Parquet file that would fill the memory."""
    try:
        with path.open("rb") as file:  # pyarrow would take some paths for addresses.
            stored = pq.read_metadata(file).num_rows
    except (OSError, ValueError):
        stored = 0
    if stored <= MAX_ROWS:
        return load_results(path)
    # Cells take turns at the ids, so the lowest ids are the first deals of every setup.
    results = load_results(path, before=MAX_ROWS // MAX_SEATS)
    results.attrs.get("pangaia", {})["stored_rows"] = stored
    return results
