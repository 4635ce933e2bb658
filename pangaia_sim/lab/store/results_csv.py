"""Results as CSV, which comes back as it was saved even after a spreadsheet has had it.

All that a spreadsheet would lose travels in the last column, `provenance`, as text. Each cell there
has its row's deal, which Excel would round. The first cells also have a `Note`, as JSON in numbered
parts, so that the rows may be sorted. A CSV is there to be edited, and has no checksum.
"""

from __future__ import annotations

import json
import unicodedata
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
LEAST_ROW_BYTES = 60  # A deal twice, and a digit and a comma for each column that all results have.
_PART = r"part (?P<number>[0-9]{1,9}) <(?P<text>.*)>"
_WHOLE = ("int8", "int16", "int32", "int64")
_NAMES = ("agent", "lineup")


class Note(BaseModel):
    rows: int
    columns: dict[str, str | list[Any]]  # A dtype's name, or the labels of a category.
    names: dict[str, str] = {}  # The full name behind each short label.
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
    note.pangaia = origin
    frame[PROVENANCE] = "deal " + frame["deal"].astype(str) + _parts_of(note)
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
    _typed_frame(_respelt(spreadsheets.cells_of(text, ",").set_axis(sample.index + 2), note), note)


def from_cells(cells: pd.DataFrame) -> pd.DataFrame:
    """Return the results in the text of a CSV's cells."""
    note = Note(rows=len(cells), columns={})
    cells = _respelt(cells, note)
    if PROVENANCE in cells:
        note = _note_in(provenance := cells.pop(PROVENANCE))
        cells = _respelt(cells, note).assign(deal=_unrounded(cells["deal"], provenance))
    results = _renamed(_typed_frame(cells, note), note.names)
    if note.pangaia:
        results.attrs["pangaia"] = note.pangaia
    return results


def _respelt(cells: pd.DataFrame, note: Note) -> pd.DataFrame:
    """Give the columns their own names, whatever was done to their letter case and spaces."""
    names = pd.Index([tidy(name) for name in cells.columns])
    if names.has_duplicates:
        raise InputError(f"it has two columns named {shown(names[names.duplicated()][0])}")
    spelt = {tidy(name): name for name in (*COLUMNS, *note.columns, PROVENANCE)}
    cells = cells.rename(columns=lambda name: spelt.get(tidy(name), name))
    require_columns(cells)
    return cells


def _unrounded(deals: pd.Series, provenance: pd.Series) -> pd.Series:
    """Give each deal that was saved like 8.46929E+14 its digits back."""
    rounded = deals[deals.str.fullmatch(spreadsheets.ROUNDED)]
    whole = provenance[rounded.index].str.extract("^deal ([0-9]+)", expand=False)
    shown_as = pd.to_numeric(rounded.str.replace(",", "."), errors="coerce")
    fits = np.isclose(shown_as, whole.astype(float), rtol=0.05)
    return deals.mask(deals.index.isin(whole.index[fits]), whole)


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


def _parts_of(note: Note) -> list[str]:
    text = json.dumps(dict(note), separators=(",", ":"), default=str)
    size = max(PART_SIZE, -(-len(text) // note.rows))
    parts = [f" part {i // size + 1} <{text[i : i + size]}>" for i in range(0, len(text), size)]
    return parts + [""] * (note.rows - len(parts))


def _note_in(cells: pd.Series) -> Note:
    parts = cells[cells.str.contains("part ")].str.extract(_PART).dropna()
    text = "".join(parts.astype({"number": int}).sort_values("number")["text"])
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
    return note


def _typed_frame(cells: pd.DataFrame, note: Note) -> pd.DataFrame:
    kinds = COLUMNS | note.columns
    order = [name for name in dict.fromkeys((*kinds, *cells)) if name in cells.columns]
    results = pd.DataFrame({name: _typed(cells[name], kinds.get(name)) for name in order})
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
