"""A report: its verdict, findings and tables, and the files that it writes."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd
from matplotlib.figure import Figure

from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.errors import InputError, lookup
from pangaia_sim.core.files import PathLike
from pangaia_sim.core.locks import locked
from pangaia_sim.core.paths import STUDY_RESULTS, check_writable, checked_path, is_study
from pangaia_sim.lab.plots import as_svg, laid_out, save_plot
from pangaia_sim.lab.reports import caveats, joining, notable, page
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Exhibit
from pangaia_sim.lab.reports.outline import Outline
from pangaia_sim.lab.store import outputs, parquet
from pangaia_sim.lab.store.old_results import upgraded
from pangaia_sim.lab.store.results import load_results
from pangaia_sim.lab.store.spreadsheets import write_csv

PAGE, SUMMARY, GAMES_TO_WATCH = "report.html", "summary", "games_to_watch"
MAX_ROWS = 12_000_000
GAMES_WITH_MOVES = 200_000  # Of a file. Moves take more memory than all the rest.
Results: TypeAlias = pd.DataFrame | PathLike


class Report:
    """`verdict` and `findings` are lists of sentences. `tables` holds DataFrames by file name."""

    def __init__(self, results: pd.DataFrame) -> None:
        self.evidence = evidence = Evidence(upgraded(results))
        self.title: str = evidence.provenance.get("title") or f"A study of {evidence.rules.title}"
        outline = Outline(evidence)
        self.verdict, self.sections = outline.verdict, outline.sections
        bias, cautions = caveats.bias(results), list(caveats.cautions(evidence))
        self.caveats = bias + cautions
        self.findings = [
            *bias,
            *(one for part in self.sections for one in part.findings),
            *cautions,
        ]
        self._exhibits = {e.name: e for section in self.sections for e in section.exhibits}
        self.tables = {SUMMARY: self._summary(outline.wins)} | {
            name: evidence.named(e.frame) if isinstance(e, Exhibit) else e.frame
            for name, e in self._exhibits.items()
        }

    def _summary(self, wins: dict[str, Exhibit]) -> pd.DataFrame:
        """Every win rate in one DataFrame, beside the swept values and the cell's length."""
        evidence = self.evidence
        parts = [e.frame.assign(by="all" if by == "shared" else by) for by, e in wins.items()]
        frame = pd.concat(parts).sort_values("cell", kind="stable", ignore_index=True)
        frame = frame.rename(columns={"value": "win_rate"})
        frame.insert(1, "by", frame.pop("by"))
        swept = [c for c in evidence.rows if str(c).startswith("setup.") or c == "variant"]
        values = evidence.rows.groupby("cell")[[*swept, "players"]].first()
        lengths = evidence.games.groupby("cell").agg(
            rounds=("usual_rounds", "mean"), truncated=("truncated", "mean")
        )
        frame = frame[["cell"]].join(values, on="cell").join(frame.drop(columns="cell"))
        return evidence.named(frame.join(lengths, on="cell"))

    def plot(self, name: str) -> Figure:
        """Return the plot of one of `tables`, even if the page leaves it out."""
        return self._exhibits[lookup(name, self._exhibits, "plot")].figure(self.evidence)

    def save(self, out: PathLike) -> Path:
        """Write the page, and beside it the plots, the tables and the notable games' records."""
        out = check_writable(checked_path(out) / PAGE, [".html"]).parent
        with (
            locked(out) if is_study(out) else contextlib.nullcontext(),
            outputs.writing(out) as stage,
        ):
            for name, frame in self.tables.items():
                write_csv(frame, stage / f"{name}.csv")
            charts = {}
            for name, exhibit in self._exhibits.items():
                if exhibit.tells_apart(self.evidence):
                    save_plot(figure := laid_out(self.plot(name)), stage / f"{name}.png")
                    charts[name] = as_svg(figure)
            games = notable.notable_games(self.evidence)
            games[["command", "page"]] = list(notable.store_records(self.evidence, games, stage))
            write_csv(self.evidence.named(games), stage / f"{GAMES_TO_WATCH}.csv")
            (stage / PAGE).write_text(page.render(self, charts, games), "utf-8")
        return out / PAGE


def report(results: Results | Sequence[Results], out: PathLike | None = None) -> Report:
    """Analyse results: a DataFrame, a file or a study's folder. With `out`, save the report.

    Of a list of these, each is compared with the first.
    """
    sources = list(results) if isinstance(results, list | tuple) else [results]
    if not sources:
        raise InputError("a report needs results, and the list is empty")
    sources = [checked_path(s) if isinstance(s, str | os.PathLike) else s for s in sources]
    names, paths = joining.names_of(sources), [one for one in sources if isinstance(one, Path)]
    out = None if out is None else checked_path(out)
    if out and is_study(out):
        if len(sources) > 1:
            raise InputError(f"{out} holds a study; choose another folder for a comparison")
        if paths and out.resolve() != report_folder(*paths).resolve():
            raise InputError(f"{out} holds another study; choose another folder")
    most = MAX_ROWS // len(sources)
    parts = [_first_games(one, most) if isinstance(one, Path) else one for one in sources]
    made = Report(joining.joined([*map(upgraded, parts)], names) if parts[1:] else parts[0])
    if out is not None:
        for table in (Path(out, f"{name}.csv") for name in (*made.tables, GAMES_TO_WATCH)):
            if table.exists() and any(map(table.samefile, paths)):
                raise InputError(f"the report would replace {table}; choose another folder")
        made.save(out)
    return made


def report_folder(path: Path, *others: Path) -> Path:
    """Return the folder that a report on these results goes to, unless another is given."""
    if others:
        names = (name.replace("/", "-")[-40:] for name in joining.names_of([path, *others])[:3])
        beside = report_folder(path)
        beside = beside if beside.name not in ("", "..") else beside.resolve()
        ending = "-and-more-report" if len(others) > 2 else "-report"
        return beside.parent / ("-vs-".join(names) + ending)
    if path.is_dir():
        return path
    in_study = path.name == STUDY_RESULTS and is_study(path.parent)
    return path.parent if in_study else path.parent / f"{path.stem}-report"


def _first_games(path: Path, most: int) -> pd.DataFrame:
    """Load results. Of a large Parquet file, load only `most` rows, and fewer still of moves."""
    file, stored, columns = path / STUDY_RESULTS if path.is_dir() else path, 0, list[str]()
    with contextlib.suppress(OSError, InputError):  # It is a CSV, or `load_results` will say.
        stored, columns = parquet.shape(file)
    # Cells take turns at the ids, so the lowest ids are the first deals of every setup.
    before = most // MAX_SEATS if stored > most else None
    if stored <= GAMES_WITH_MOVES * MAX_SEATS or "moves" not in columns:
        results = load_results(path, before=before)
    else:
        results = load_results(path, before=before, columns=[c for c in columns if c != "moves"])
        first = min(GAMES_WITH_MOVES, before or GAMES_WITH_MOVES)
        moves = parquet.read(file, first, ["moves"])["moves"]
        moves.index = results.index[results["game_id"] < first]
        results["moves"] = moves.reindex(results.index, fill_value="")
    if before:
        results.attrs.get("pangaia", {})["stored_rows"] = stored
    return results
