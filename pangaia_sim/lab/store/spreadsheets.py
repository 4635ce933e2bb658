"""CSV that is safe to open in a spreadsheet, and that can be read after one has saved it."""

from __future__ import annotations

import codecs
import csv
import io
import math
import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core.errors import InputError, shown, tidy
from pangaia_sim.core.files import PathLike, read_text, write_atomically

MAX_CSV_BYTES = 1 << 29
CHUNK_ROWS = 50_000
HEADER_LINES = 30  # How far down the header may stand.
ROUNDED = r"[\d.,]+[eE][+-]?\d+"  # How a spreadsheet shows a long number, and saves it.
# What a spreadsheet would run, trim, or turn into a number, a date or a truth value.
_NOT_TEXT = re.compile(r"[=+\-@'\s]|[\d.,:/%$(][\d.,:/%$()e+-]*\Z|(true|false)\Z", re.IGNORECASE)
_ENDS_A_ROW = re.compile("\r\n|[\r\0]")  # `csv` puts quotes round a line feed, but not these.
_TRUE = ("true", "1", "yes", "y", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro")
_FALSE = ("false", "0", "no", "n", "falsch", "faux", "falso", "onwaar")
_TRUTH = dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)
# 1.000 could be one or a thousand, so it is neither plain nor grouped.
_PLAIN = r"[+-]?\d{1,18}(?:[.,]0{1,2})?"
_GROUPED = r"(?!.?\d{1,3}[.,]000$)[+-]?[1-9]\d{0,2}(?:[.,'\u2019]\d{3}){1,5}(?:[.,]0{1,2})?"


def as_text(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would take for something else."""
    if not isinstance(value, str):
        return value
    value = _ENDS_A_ROW.sub("\n", value)
    return f"'{value}" if _NOT_TEXT.match(value) else value


def write_csv(frame: pd.DataFrame, path: PathLike) -> None:
    """Write any DataFrame atomically, with its text kept as text."""
    with write_atomically(path) as draft:
        draft.write_bytes(csv_bytes(frame))


def csv_bytes(frame: pd.DataFrame, limit: float = math.inf) -> bytes:
    """Return a CSV file's content, or refuse it as soon as it has passed `limit` bytes."""
    safe = frame.copy(deep=False)
    for name in frame.columns:
        if frame[name].dtype.kind not in "biufmM":
            safe[name] = frame[name].map(as_text, na_action="ignore")
    safe, data = safe.rename(columns=as_text), bytearray()
    for first in range(0, max(len(safe), 1), CHUNK_ROWS):
        chunk = safe.iloc[first : first + CHUNK_ROWS]
        text = chunk.to_csv(index=False, header=not first, lineterminator="\n")
        data += text.encode(errors="backslashreplace")
        if len(data) + len(codecs.BOM_UTF8) > limit:
            raise InputError(too_large())
    # Without the mark Excel misreads all but ASCII, and with it some scripts misread the header.
    return (b"" if data.isascii() else codecs.BOM_UTF8) + data


def too_large() -> str:
    return f"a CSV may have {MAX_CSV_BYTES:,} bytes, and these results need more; use .parquet"


def read_cells(path: PathLike, landmarks: Collection[str]) -> pd.DataFrame:
    """Return a CSV's cells as text, indexed by row number. Its header holds most `landmarks`."""
    text = read_text(path, MAX_CSV_BYTES)
    skipped, separator = _find_header(text, landmarks, path)
    try:
        cells = cells_of(text.split("\n", skipped)[-1], separator)
    except ValueError as error:
        raise InputError(f"{path} is not a whole table: {str(error).strip()}") from None
    return cells.set_axis(cells.index + skipped)


def cells_of(text: str, separator: str) -> pd.DataFrame:
    """Return the cells below a first line of names, without empty rows and unnamed columns."""
    cells = pd.read_csv(
        io.StringIO(text), sep=separator, header=None, dtype=str, na_filter=False,
        skip_blank_lines=False, skipinitialspace=True,
    )  # fmt: skip
    cells = cells.fillna("").apply(lambda column: column.str.strip())
    cells.index += 1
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
        digits.str.fullmatch(ROUNDED),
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
