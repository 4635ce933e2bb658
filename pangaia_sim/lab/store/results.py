"""Results as Parquet or CSV files, with the provenance in `attrs["pangaia"]`."""

from __future__ import annotations

import pandas as pd

from pangaia_sim.core.errors import InputError, whole
from pangaia_sim.core.files import PathLike, write_atomically
from pangaia_sim.core.paths import STUDY_RESULTS, check_output, checked_path, is_study
from pangaia_sim.lab import nets
from pangaia_sim.lab.play.schema import COLUMNS, check_format, plain_data, require_columns
from pangaia_sim.lab.stats.rows import columns_of
from pangaia_sim.lab.store import parquet, results_csv, spreadsheets


def save_results(results: pd.DataFrame, path: PathLike) -> None:
    """Write results as `.parquet` or `.csv`. The file is whole or absent, and can be loaded."""
    path = check_output(path)
    columns_of(results, list(COLUMNS))
    try:
        if results.empty:
            raise InputError("the results hold no games")
        stored = results.copy(deep=False)
        stored.attrs = plain_data(results.attrs)
        if path.suffix.casefold() == ".csv":
            with write_atomically(path) as draft:
                results_csv.write(stored, draft)
        else:
            parquet.write([stored], path, stored.attrs)
    except InputError as error:
        raise InputError(f"cannot write {path}: {error}") from None
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


def load_results(
    path: PathLike, *, before: int | None = None, columns: list[str] | None = None
) -> pd.DataFrame:
    """Read a results file, or a study's folder. A spreadsheet may have saved the CSV again.

    For a Parquet file that is too large to load, `before` keeps only the games with a lower
    `game_id`, and `columns` only some columns, among them those that all results have.
    """
    path = checked_path(path)
    before = None if before is None else whole(before, "before", 1, 2**63 - 1)
    if is_study(path) and not (path / STUDY_RESULTS).exists():
        raise InputError(
            f"{path} holds no finished study: run its command again to go on, or if it is a "
            "tuning, give the folder of one of its checks"
        )
    try:
        path = path / STUDY_RESULTS if path.is_dir() else path
        with path.open("rb") as file:
            start = file.read(4)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    nets.remember(path.parent)
    if start in (b"PK\3\4", b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is a workbook or an archive; save the table as CSV")
    is_parquet = start == parquet.MAGIC or path.suffix.casefold() == ".parquet"
    cells = None if is_parquet else spreadsheets.read_cells(path, COLUMNS)
    try:
        results = (
            parquet.read(path, before, columns) if cells is None else results_csv.from_cells(cells)
        )
        require_columns(results)
        if before is not None and not is_parquet:
            results = results[results["game_id"] < before].reset_index(drop=True)
        if results.empty:
            raise InputError("it holds no games")
        check_format(results.attrs.get("pangaia"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return results
