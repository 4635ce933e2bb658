"""CSV that is safe to open in a spreadsheet, and that can be read after one has saved it."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core.errors import InputError, shown, tidy
from pangaia_sim.core.files import PathLike, read_text, write_atomically

MAX_CSV_BYTES = 1 << 29
HEADER_LINES = 30  # How far down the header may stand.
# What a spreadsheet would run, trim, or turn into a number, a date or a truth value.
_NOT_TEXT = re.compile(r"[=+\-@'\s]|[\d.,:/%$(][\d.,:/%$()e+-]*\Z|(true|false)\Z", re.IGNORECASE)
_TRUE = ("true", "1", "yes", "y", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro")
_FALSE = ("false", "0", "no", "n", "falsch", "faux", "falso", "onwaar")
_TRUTH = dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)
# 1.000 could be one or a thousand, so it is neither plain nor grouped.
_PLAIN = r"[+-]?\d{1,18}(?:[.,]0{1,2})?"
_GROUPED = r"(?!.?\d{1,3}[.,]000$)[+-]?[1-9]\d{0,2}(?:[.,'\u2019]\d{3}){1,5}(?:[.,]0{1,2})?"


def as_text(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would take for something else."""
    return f"'{value}" if isinstance(value, str) and _NOT_TEXT.match(value) else value


def write_csv(table: pd.DataFrame, path: PathLike) -> None:
    """Write any table atomically, with its text kept as text."""
    safe = table.copy(deep=False)
    for name in table.columns:
        if table[name].dtype.kind not in "biufmM":
            safe[name] = table[name].map(as_text, na_action="ignore")
    safe = safe.rename(columns=as_text)
    # Without the mark Excel misreads all but ASCII, and with it some scripts misread the header.
    text = safe.to_csv(index=False, lineterminator="\n")
    with write_atomically(path) as draft:
        draft.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def read_cells(path: PathLike, landmarks: Collection[str]) -> pd.DataFrame:
    """Return a CSV's cells as text, indexed by row number. Its header holds most `landmarks`."""
    text = read_text(path, MAX_CSV_BYTES)
    skipped, separator = _find_header(text, landmarks, path)
    try:
        cells = pd.read_csv(
            io.StringIO(text.split("\n", skipped)[-1]), sep=separator, header=None, dtype=str,
            na_filter=False, skip_blank_lines=False, skipinitialspace=True,
        )  # fmt: skip
    except ValueError as error:
        raise InputError(f"{path} is not a whole table: {str(error).strip()}") from None
    cells = cells.fillna("").apply(lambda column: column.str.strip())
    cells.index += skipped + 1
    header, cells = cells.iloc[0], cells.iloc[1:]
    cells = cells.loc[(cells != "").any(axis=1), header != ""]
    return cells.set_axis([name.removeprefix("'") for name in header if name], axis=1)


def _find_header(text: str, landmarks: Collection[str], path: PathLike) -> tuple[int, str]:
    for index, line in enumerate(text[:100_000].split("\n")[:HEADER_LINES]):
        for separator in ",;\t|":
            names = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if 2 * sum(tidy(name) in landmarks for name in names) > len(landmarks):
                return index, separator
    raise InputError(f"{path} has no header with the columns {', '.join(landmarks)}")


def texts(cells: pd.Series) -> pd.Series:
    return cells.str.removeprefix("'")


def truths(cells: pd.Series) -> pd.Series:
    values = texts(cells).str.casefold().map(_TRUTH)
    refuse(cells, values.isna(), "is neither true nor false")
    return values.astype(bool)


def whole_numbers(cells: pd.Series) -> pd.Series:
    if cells.str.fullmatch(r"-?[0-9]{1,18}").all():
        return cells.astype(np.int64)
    digits = _without_padding(cells)
    refuse(
        cells,
        digits.str.fullmatch(r"[\d.,]+[eE][+-]?\d+"),
        "has lost digits: a spreadsheet rounded it. Use the original file, or format the column "
        "as a whole number before you save",
    )
    known = digits.map(re.compile(f"{_PLAIN}|{_GROUPED}", re.ASCII).fullmatch).notna()
    refuse(cells, ~known, "is no plain whole number")
    return digits.str.replace(r"[.,]0{1,2}$|[^\d-]", "", regex=True).astype(np.int64)


def fractions(cells: pd.Series) -> pd.Series:
    digits = _without_padding(cells).str.replace(",", ".")
    number = digits.str.removesuffix("%").replace("", "nan")
    refuse(cells, pd.to_numeric(number, errors="coerce").isna() & (cells != ""), "is no number")
    return number.astype(float) / np.where(digits.str.endswith("%"), 100, 1)


def _without_padding(cells: pd.Series) -> pd.Series:
    return texts(cells).str.replace("[ \u00a0\u202f]", "", regex=True).str.replace("\u2212", "-")


def refuse(cells: pd.Series, wrong: pd.Series, cause: str) -> None:
    """Name the first of the cells that are wrong, if any is."""
    if wrong.any():
        row = wrong.idxmax()
        raise InputError(f"row {row}, column {cells.name}: {shown(cells[row])} {cause}")
