"""A stored file with a damaged byte gives what was saved, or is refused."""

import dataclasses
import shutil

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import pangaia_sim as ps
from pangaia_sim.lab.store import parquet
from tests.lab.test_results_files import assert_same, in_column, resaved
from tests.release.kept import STORED


@pytest.fixture
def results():
    return ps.simulate("pig", ["random:name=a", "random:name=b"], 4, record=True)


def damaged(path, times):
    """Flip one bit after another, all over a file."""
    whole, rng = path.read_bytes(), np.random.default_rng(0)
    for place in np.linspace(0, len(whole) - 1, times).astype(int):
        data = bytearray(whole)
        data[place] ^= 1 << rng.integers(8)
        path.write_bytes(data)
        yield path


@pytest.mark.parametrize("release", ["today", "542cdb3"])
def test_damaged_results_are_the_same_or_refused(results, tmp_path, release):
    ps.save_results(results, tmp_path / (name := "a.parquet"))
    if release == "542cdb3":
        shutil.copy(STORED.with_name("stored_542cdb3") / "results/forests.parquet", tmp_path / name)
        results = ps.load_results(tmp_path / name)
    for path in damaged(tmp_path / name, 300):
        try:
            loaded = ps.load_results(path)
        except ps.InputError as error:
            assert name in str(error)
        else:
            assert_same(loaded, results)


def test_damage_to_a_parquet_file_without_a_checksum_raises_no_raw_error(results, tmp_path):
    results.to_parquet(whole := tmp_path / "a.parquet")
    assert_same(ps.load_results(whole), results)
    refused = 0
    for path in damaged(whole, 150):
        try:
            ps.load_results(path)
        except ps.InputError:
            refused += 1
    assert refused > 20


def test_frames_that_are_written_in_turn_come_back_as_one(results, tmp_path):
    frames = (results[results["game_id"] == game] for game in range(4))
    parquet.write(frames, path := tmp_path / "a.parquet", results.attrs, {"job": "é"})
    assert_same(parquet.read(path), results)
    assert_same(parquet.read(path, 3, ["agent"]), results[["agent"]].head(6))
    assert parquet.notes(path) == {"job": "é"}
    path.write_bytes(path.read_bytes().replace("é".encode(), "è".encode()))
    with pytest.raises(ps.InputError, match="damaged"):
        parquet.read(path)
    with pytest.raises(FileNotFoundError):
        parquet.read(tmp_path / "gone.parquet")


def test_a_damaged_footer_cannot_give_one_column_the_values_of_another(tmp_path):
    frame = pd.DataFrame({name: [i, i + 1] for i, name in enumerate("abc")})
    parquet.write([frame], path := tmp_path / "a.parquet", {})
    group, data = pq.read_metadata(path).row_group(0), path.read_bytes()

    def offset(column):  # As Thrift writes a number of two bytes.
        high, low = divmod(2 * group.column(column).dictionary_page_offset, 128)
        return bytes([0x26, 128 + low, high])

    path.write_bytes(data.replace(offset(2), offset(1)))
    assert pd.read_parquet(path)["c"].tolist() == frame["b"].tolist()
    with pytest.raises(ps.InputError, match="damaged"):
        parquet.read(path)


def test_other_programs_read_and_rewrite_our_parquet_files(results, tmp_path):
    ps.save_results(results, tmp_path / "a.parquet")
    assert_same(pd.read_parquet(tmp_path / "a.parquet"), results)
    pq.write_table(pq.read_table(tmp_path / "a.parquet").slice(0, 4), tmp_path / "b.parquet")
    assert_same(ps.load_results(tmp_path / "b.parquet"), results.head(4))


def test_a_csv_may_be_edited(results, tmp_path):
    path = resaved(results, tmp_path / "a.csv", in_column("score", lambda cell: "7"))
    assert_same(ps.load_results(path), results.assign(score=np.int32(7)))


def test_damage_to_a_csv_raises_no_raw_error(results, tmp_path):
    ps.save_results(results, tmp_path / "a.csv")
    refused = 0
    for path in damaged(tmp_path / "a.csv", 60):
        try:
            ps.load_results(path)
        except ps.InputError:
            refused += 1
    assert refused > 10


def test_a_csv_may_be_sorted_and_may_gain_or_lose_a_column(results, tmp_path):
    path = resaved(results, tmp_path / "a.csv", lambda rows: [rows[0], *rows[:0:-1]])
    assert_same(ps.load_results(path), results[::-1].reset_index(drop=True))
    resaved(results, path, lambda rows: [[*row, "note"] for row in rows])
    assert_same(ps.load_results(path), results.assign(note="note"))
    resaved(results, path, lambda rows: [[*row[:-2], row[-1]] for row in rows])
    assert_same(ps.load_results(path), results.drop(columns="moves"))


def test_damaged_exports_are_the_same_or_refused(tmp_path):
    data = ps.export_games("pig", games=2)
    data.save(tmp_path / "a.npz")
    assert type(data).load(tmp_path / "a.npz").game == ps.make("pig")
    for path in damaged(tmp_path / "a.npz", 200):
        try:
            loaded = type(data).load(path)
        except ps.InputError as error:
            assert "a.npz" in str(error)
        else:
            np.testing.assert_equal(dataclasses.asdict(loaded), dataclasses.asdict(data))
