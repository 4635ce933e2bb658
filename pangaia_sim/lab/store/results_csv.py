"""Results as CSV, which comes back as it was saved even after a spreadsheet has had it.

The first cells of the last column, `provenance`, hold a note: JSON in numbered parts, which survive
a sort. It gives the number of `rows`, the `columns` with their types, the full `names` behind short
labels, the `checksums` of columns, and `attrs["pangaia"]`. The next cell has the note's own
checksum. A file without that cell is read unchecked.
"""

from __future__ import annotations

import json
import unicodedata
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from pangaia_sim.core.errors import InputError, shown, tidy
from pangaia_sim.core.labels import short_label
from pangaia_sim.lab.play.schema import COLUMNS, check_format, require_columns
from pangaia_sim.lab.store import spreadsheets

PROVENANCE = "provenance"
PART_SIZE = 30_000  # A spreadsheet's cell takes 32,767 characters.
SHARES = 60  # A win that one to six seats split is a whole number of sixtieths.
LEAST_ROW_BYTES = 40  # A deal, and a digit and a comma for each column that all results have.
_CELL = r"^'?(?:part (?P<number>[0-9]{1,9}) <(?P<part>.*)>)? ?(?:checksum (?P<checksum>\w+))?$"
_STRAY = r"checksum [0-9a-f]{8}$"
_WHOLE = ("int8", "int16", "int32", "int64")
_NAMES = ("agent", "lineup")
_ON_PURPOSE = (
    "Use the original file. If you changed it on purpose, delete the word checksum and the code "
    f"after it from the {PROVENANCE} column"
)


class Note(BaseModel):
    rows: int
    columns: dict[str, str | list[Any]]  # A dtype's name, or the labels of a category.
    names: dict[str, str] = {}
    checksums: dict[str, int] = {}
    pangaia: Any = None


def check_size(rows: int) -> None:
    """Refuse so many rows that no CSV of them could be loaded."""
    if rows * LEAST_ROW_BYTES > spreadsheets.MAX_CSV_BYTES:
        raise InputError(spreadsheets.too_large())


def write(results: pd.DataFrame, path: Path) -> None:
    """Write results whose `attrs` are JSON data, or refuse those that would not come back."""
    check_size(len(results))
    if PROVENANCE in results.columns or not results.columns.is_unique:
        raise InputError(f"its columns need different names, other than {PROVENANCE!r}")
    origin, frame = results.attrs.get("pangaia"), results.reset_index(drop=True).rename(columns=str)
    frame.attrs = {}
    names = _long_names(frame)
    frame = _renamed(frame, {name: label for label, name in names.items()})
    kinds = {
        name: kind.categories.tolist() if kind == "category" else str(kind)
        for name, kind in frame.dtypes.items()
    }
    note = Note(rows=len(frame), columns=kinds, names=names)
    _refuse_unreadable(frame, note)
    note.checksums = _checksums(frame, [name for name in frame if _survives(frame[name])])
    note.pangaia = origin
    frame[PROVENANCE] = _cells_of(note)
    path.write_bytes(spreadsheets.csv_bytes(frame, spreadsheets.MAX_CSV_BYTES))


def _refuse_unreadable(frame: pd.DataFrame, note: Note) -> None:
    """Read back a sample of rows, which has each column's extremes and its first gap."""
    rows = {0}
    for _, column in frame.items():
        rows.add(column.isna().idxmax())
        if column.dtype.kind in "iuf" and column.notna().any():
            rows |= {column.idxmin(), column.idxmax()}
    sample = frame.loc[sorted(rows)]
    text = spreadsheets.csv_bytes(sample).decode("utf-8-sig")
    cells = spreadsheets.cells_of(text, ",").set_axis(sample.index + 2)
    _check_header(cells)
    _typed_frame(cells, note)


def from_cells(cells: pd.DataFrame) -> pd.DataFrame:
    """Return the results in the text of a CSV's cells."""
    header = _check_header(cells)
    if PROVENANCE in header:
        note = _note_in(cells.iloc[:, header.get_loc(PROVENANCE)])
    else:
        note = Note(rows=len(cells), columns={})
    if not note.checksums:  # Damage to the column's name, or to a separator, could hide them.
        for name, column in cells.iloc[:, -2:].items():
            if tidy(name) != PROVENANCE and column.str.contains(_STRAY).any():
                raise InputError(f"its column {shown(name)} holds what belongs in {PROVENANCE!r}")
    results = _typed_frame(cells, note)
    _compare(results, note)
    results = _renamed(results, note.names)
    if note.pangaia:
        results.attrs["pangaia"] = note.pangaia
    return results


def _check_header(cells: pd.DataFrame) -> pd.Index:
    names = pd.Index([tidy(name) for name in cells.columns])
    if names.has_duplicates:
        raise InputError(f"it has two columns named {shown(names[names.duplicated()][0])}")
    return names


def _named_columns(frame: pd.DataFrame) -> list[str]:
    return [name for name in frame if name in _NAMES or frame[name].dtype == "category"]


def _long_names(frame: pd.DataFrame) -> dict[str, str]:
    """The names that a cell cannot hold as they are, by the label that stands for each."""
    columns = (frame[name].astype("category") for name in _named_columns(frame))
    texts = (name for column in columns for name in column.cat.categories if isinstance(name, str))
    return {short_label(name): name for name in texts if short_label(name) != name}


def _renamed(frame: pd.DataFrame, names: dict[str, str]) -> pd.DataFrame:
    for name in _named_columns(frame) if names else ():
        column = frame[name]
        if column.dtype == "category":
            frame[name] = column.cat.rename_categories(names)
        else:
            frame[name] = column.replace(names)
    return frame


def _cells_of(note: Note) -> list[str]:
    text = json.dumps(dict(note), separators=(",", ":"), default=str)
    size = max(PART_SIZE, -(-len(text) // note.rows))
    cells = [f"part {i // size + 1} <{text[i : i + size]}>" for i in range(0, len(text), size)]
    checksum = f"checksum {_crc(text):08x}"
    if len(cells) == note.rows:
        return [*cells[:-1], f"{cells[-1]} {checksum}"]
    return [*cells, checksum] + [""] * (note.rows - len(cells) - 1)


def _note_in(cells: pd.Series) -> Note:
    found = cells[cells != ""].str.extract(_CELL)
    parts = found.dropna(subset="number").astype({"number": int}).sort_values("number")
    text = "".join(parts["part"])
    try:
        note = Note.model_validate(json.loads(text))
    except (ValueError, RecursionError):
        raise InputError(
            f"its {PROVENANCE} column is damaged or cut short. Use the original file, or delete "
            "that column to read the table alone"
        ) from None
    check_format(note.pangaia)
    if note.rows != len(cells):
        raise InputError(
            f"it has {len(cells):,} rows and was saved with {note.rows:,}: rows were added or "
            "lost (a spreadsheet keeps about a million). Use the original file"
        )
    checksums = set(found["checksum"].dropna())
    if not checksums:
        note.checksums = {}
    elif checksums != {f"{_crc(text):08x}"}:
        raise InputError(f"its {PROVENANCE} column is damaged or was changed. {_ON_PURPOSE}")
    return note


def _survives(column: pd.Series) -> bool:
    """Whether a spreadsheet leaves a column's values alone. It may round or reword a user's own."""
    if column.name in (*_NAMES, "moves", "win"):
        return column.notna().all()
    if column.dtype == "float64":
        return column.equals(column.round(6)) and column.abs().max() < 1000
    return str(column.dtype) in ("bool", "category", *_WHOLE)


def _checksums(frame: pd.DataFrame, names: list[str]) -> dict[str, int]:
    """A CRC of each column's values, in an order that sorting the rows does not change."""
    place = frame.groupby(["game_id", "seat"], dropna=False, observed=True).ngroup().to_numpy()
    checksums = {}
    for name in names:
        values = _as_numbers(frame[name]).astype("<f8") + 0.0
        checksums[name] = zlib.crc32(values[np.lexsort((values, place))].tobytes())
    return checksums


def _as_numbers(column: pd.Series) -> Any:
    if column.dtype == "category":
        return column.cat.codes.to_numpy()
    if str(column.dtype) in ("bool", "float32", "float64", *_WHOLE):
        return (_exact_shares(column) if column.name == "win" else column).to_numpy()
    codes, texts = column.astype(str).factorize()
    return np.array([_crc(text) for text in texts])[codes]


def _crc(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def _compare(results: pd.DataFrame, note: Note) -> None:
    """Refuse values that are not those saved. Whole columns may have been deleted, or added."""
    gone = [name for name in note.checksums if name not in results]
    added = [name for name in results if name not in note.columns]
    if gone and added:
        raise InputError(
            f"it was saved with a column {shown(gone[0])}, not {shown(added[0])}. {_ON_PURPOSE}"
        )
    kept = [name for name in note.checksums if name in results]
    for name, checksum in _checksums(results, kept).items():
        if checksum != note.checksums[name]:
            raise InputError(f"its column {shown(name)} is damaged or was changed. {_ON_PURPOSE}")


def _typed_frame(cells: pd.DataFrame, note: Note) -> pd.DataFrame:
    kinds = COLUMNS | note.columns
    spelt = {tidy(name): name for name in (*kinds, PROVENANCE)}
    cells = cells.rename(columns=lambda name: spelt.get(tidy(name), name))
    require_columns(cells)
    order = [name for name in dict.fromkeys((*kinds, *cells)) if name in cells.columns]
    results = pd.DataFrame(
        {name: _typed(cells[name], kinds.get(name)) for name in order if name != PROVENANCE}
    )
    win = results["win"]
    if win.dtype.kind not in "bif":
        raise InputError("its column 'win' must hold plain numbers")
    spreadsheets.refuse(cells["win"], ~win.between(0, 1), "is no share from 0 to 1")
    return results.assign(win=_exact_shares(win)).reset_index(drop=True)


def _exact_shares(win: pd.Series) -> pd.Series:
    """Undo a spreadsheet's rounding of split wins."""
    if win.dtype.kind != "f":
        return win
    share = (win * SHARES).round() / SHARES
    return win.mask(((win - share).abs() < 0.004) & (win == win.round(15)), share)


def _typed(cells: pd.Series, kind: Any) -> pd.Series:
    """Read a column as it was saved. `kind` is a dtype's name, a list of labels, or None."""
    if isinstance(kind, list):
        return _labelled(cells, kind)
    if kind == "bool":
        return spreadsheets.truths(cells)
    if kind in _WHOLE:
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
