"""Results as Parquet or CSV files, with the provenance in `attrs["pangaia"]`."""

from __future__ import annotations

import json
import os
import unicodedata
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core.errors import InputError, shown, tidy, whole
from pangaia_sim.core.files import PathLike, write_atomically
from pangaia_sim.lab import spreadsheets
from pangaia_sim.lab.rates import columns_of
from pangaia_sim.lab.simulation import RESULTS_FORMAT

SUFFIXES = (".parquet", ".csv")
STUDY_RESULTS = "results.parquet"
# The columns that all results have, and how a CSV without its provenance is read.
COLUMNS: dict[str, Any] = {
    "game_id": "int64", "setup_id": "int32", "lineup": [], "deal": "int64", "seat": "int32",
    "agent": [], "players": "int32", "score": "int32", "win": "float64", "truncated": "bool",
    "rounds": "int32", "decisions": "int32",
}  # fmt: skip
# A CSV's last column. Its first cells hold JSON in numbered parts, which survive a sort.
PROVENANCE = "provenance"
PART_SIZE = 30_000  # A spreadsheet's cell takes 32,767 characters.
SHARES = 60  # A win that one to six seats split is a whole number of sixtieths.


def check_writable(path: PathLike, suffixes: Collection[str] = SUFFIXES) -> Path:
    """Refuse a path that could not be written, before any work is done for it."""
    path = Path(path)
    if path.suffix.casefold() not in suffixes:
        raise InputError(f"cannot write {path}: its name must end in {' or '.join(suffixes)}")
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir():
        raise InputError(f"cannot write {path}: {folder} is not a folder")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"cannot write {path}: no permission to write in {folder}")
    return path


def save_results(results: pd.DataFrame, path: PathLike) -> None:
    """Write results as `.parquet` or `.csv`. The file is whole or absent."""
    path = check_writable(path)
    columns_of(results, list(COLUMNS))
    if path.suffix.casefold() == ".csv":
        spreadsheets.write_csv(results.assign(**{PROVENANCE: _provenance_cells(results)}), path)
    else:
        with write_atomically(path) as draft:
            results.to_parquet(draft, index=False)


def load_results(path: PathLike, *, before: int | None = None) -> pd.DataFrame:
    """Read a results file, or a study's folder. A spreadsheet may have saved the CSV again.

    `before` keeps only the games with a lower `game_id`, for a file that is too large to load.
    """
    path = Path(path) / STUDY_RESULTS if Path(path).is_dir() else Path(path)
    try:
        with path.open("rb") as file:
            start = file.read(4)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if start in (b"PK\3\4", b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is a workbook or an archive; save the table as CSV")
    parquet = start == b"PAR1" or path.suffix.casefold() == ".parquet"
    source = path if parquet else spreadsheets.read_cells(path, COLUMNS)
    try:
        results = _from_parquet(path, before) if parquet else _from_cells(source)
        _require_columns(results)
        if before is not None and not parquet:
            results = results[results["game_id"] < before].reset_index(drop=True)
        if results.empty:
            raise InputError("it holds no games")
        _check_format(results.attrs.get("pangaia"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return results


def _require_columns(table: pd.DataFrame) -> None:
    if missing := [name for name in COLUMNS if name not in table.columns]:
        raise InputError(f"it lacks the column {missing[0]!r}, which all results have")


def _check_format(provenance: Any) -> None:
    if provenance is not None:
        given = provenance.get("format") if isinstance(provenance, dict) else None
        if whole(given, "its format", 1, 2**31) > RESULTS_FORMAT:
            raise InputError(f"it has format {given}; upgrade pangaia-sim to read it")


def _from_parquet(path: Path, before: int | None) -> pd.DataFrame:
    try:
        return pd.read_parquet(path, filters=None if before is None else [("game_id", "<", before)])
    except (ValueError, OSError) as error:
        raise InputError(f"it is damaged, or is no Parquet file ({error})") from None


def _provenance_cells(results: pd.DataFrame) -> list[str]:
    if results.empty:
        return []
    kinds = {
        str(name): kind.categories.tolist() if kind == "category" else str(kind)
        for name, kind in results.dtypes.items()
    }
    note = {"rows": len(results), "columns": kinds, "pangaia": results.attrs.get("pangaia")}
    text = json.dumps(note, separators=(",", ":"), default=str)
    size = max(PART_SIZE, -(-len(text) // len(results)))
    parts = [f"part {i // size + 1} <{text[i : i + size]}>" for i in range(0, len(text), size)]
    return parts + [""] * (len(results) - len(parts))


def _note_in(cells: pd.Series) -> dict[str, Any]:
    parts = cells[cells != ""].str.extract(r"^'?part (\d{1,9}) <(.*)>$").dropna()
    try:
        note = json.loads("".join(parts[1].loc[parts[0].astype(int).sort_values().index]))
        note = {"rows": int(note["rows"]), "columns": dict(note["columns"]), **note}
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError(
            f"its {PROVENANCE} column is damaged or cut short. Use the original file, or delete "
            "that column to read the table alone"
        ) from None
    _check_format(note.get("pangaia"))
    if note["rows"] != len(cells):
        raise InputError(
            f"it has {len(cells):,} rows and was saved with {note['rows']:,}: rows were added or "
            "lost (a spreadsheet keeps about a million). Use the original file"
        )
    return note


def _from_cells(cells: pd.DataFrame) -> pd.DataFrame:
    names = pd.Index([tidy(name) for name in cells.columns])
    if names.has_duplicates:
        raise InputError(f"it has two columns named {shown(names[names.duplicated()][0])}")
    noted = PROVENANCE in names
    note = _note_in(cells.iloc[:, names.get_loc(PROVENANCE)]) if noted else {"columns": {}}
    kinds = COLUMNS | note["columns"]
    spelt = {tidy(name): name for name in (*kinds, PROVENANCE)}
    cells = cells.rename(columns=lambda name: spelt.get(tidy(name), name))
    _require_columns(cells)
    order = [name for name in dict.fromkeys((*kinds, *cells)) if name in cells.columns]
    results = pd.DataFrame(
        {name: _typed(cells[name], kinds.get(name)) for name in order if name != PROVENANCE}
    )
    win = results["win"]
    spreadsheets.refuse(cells["win"], ~win.between(0, 1), "is no share from 0 to 1")
    share = (win * SHARES).round() / SHARES
    rounded = ((win - share).abs() < 0.004) & (win == win.round(15))
    results = results.assign(win=win.mask(rounded, share)).reset_index(drop=True)
    if note.get("pangaia"):
        results.attrs["pangaia"] = note["pangaia"]
    return results


def _typed(cells: pd.Series, kind: Any) -> pd.Series:
    """Read a column as it was saved. `kind` is a dtype's name, a list of labels, or None."""
    if isinstance(kind, list):
        return _labelled(cells, kind)
    if kind == "bool":
        return spreadsheets.truths(cells)
    if kind in ("int8", "int16", "int32", "int64"):
        numbers, limits = spreadsheets.whole_numbers(cells), np.iinfo(kind)
        spreadsheets.refuse(cells, ~numbers.between(limits.min, limits.max), "is too large")
        return numbers.astype(kind)
    if kind in ("float32", "float64"):
        return spreadsheets.fractions(cells).astype(kind)
    if kind is None and cells.str.fullmatch(r"-?[0-9]{1,18}").all():
        return spreadsheets.whole_numbers(cells)
    return spreadsheets.texts(cells)


def _loosely(name: str) -> str:
    return tidy(unicodedata.normalize("NFKC", name))


def _labelled(cells: pd.Series, labels: list[Any]) -> pd.Series:
    texts = spreadsheets.texts(cells)
    if not labels:
        return texts.astype("category")
    exact = {str(label): code for code, label in enumerate(labels)}
    loose = {_loosely(label): code for label, code in exact.items()}
    if cells.name not in COLUMNS:
        loose.setdefault("", -1)  # A column that the user added may have gaps.
    codes = texts.map({text: exact.get(text, loose.get(_loosely(text))) for text in texts.unique()})
    spreadsheets.refuse(cells, codes.isna(), f"is none of the saved names, {shown(labels)}")
    return pd.Series(pd.Categorical.from_codes(codes.astype(int), labels), index=cells.index)
