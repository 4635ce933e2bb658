import csv
import io
import subprocess
import sys
import unicodedata

import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main

NAMES = ['=HYPERLINK("x")', "007", "Zoë"]


@pytest.fixture
def results():
    table = ps.simulate("pig", [f"random:name='{name}'" for name in NAMES], 6, record=True)
    table.loc[:2, "win"] = 1 / 3
    return table


def resaved(results, path, change=lambda rows: rows, encoding="utf-8", **dialect):
    """Save results, and then again as a spreadsheet would, with a change to its rows."""
    ps.save_results(results, path)
    rows = list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows(change(rows))
    return path


def in_column(name, change):
    def changed(rows):
        at = rows[0].index(name)
        return [rows[0], *([*row[:at], change(row[at]), *row[at + 1 :]] for row in rows[1:])]

    return changed


def assert_same(loaded, results):
    pd.testing.assert_frame_equal(loaded, results, check_exact=True)
    assert loaded.attrs == results.attrs


@pytest.mark.parametrize("name", ["a.parquet", "a.csv", "new/A.CSV"])
def test_results_and_their_provenance_come_back_as_saved(results, tmp_path, name):
    ps.save_results(results, tmp_path / name)
    assert_same(ps.load_results(tmp_path / name), results)
    assert len(ps.load_results(tmp_path / name, before=2)) == 6


def test_a_long_provenance_fits_a_spreadsheets_cells(results, tmp_path):
    results.attrs["pangaia"]["title"] = "long " * 20_000
    ps.save_results(results, tmp_path / "a.csv")
    assert pd.read_csv(tmp_path / "a.csv")["provenance"].str.len().max() < 32_767
    assert_same(ps.load_results(tmp_path / "a.csv"), results)


def test_names_stay_text_in_a_spreadsheet(results, tmp_path):
    ps.save_results(results, tmp_path / "a.csv")
    cells = pd.read_csv(tmp_path / "a.csv", dtype=str)
    assert set(cells["agent"]) == {f"'{NAMES[0]}", "'007", "Zoë"}
    assert cells["lineup"].str.startswith("'=").all()


@pytest.mark.parametrize(
    "how",
    [
        {"encoding": "cp1252"},
        {"encoding": "utf-16", "delimiter": "\t"},
        {"delimiter": ";", "change": in_column("win", lambda cell: cell[:11].replace(".", ","))},
        {"change": in_column("win", lambda cell: f"{float(cell):.2%}")},
        {"change": in_column("truncated", lambda cell: "FALSCH")},
        {"change": in_column("deal", lambda cell: f"{int(cell):,}")},
        {"change": in_column("deal", lambda cell: f"{int(cell):.5E}")},
        {"change": in_column("deal", lambda cell: f"{int(cell):.2E}".replace(".", ","))},
        {"change": in_column("score", lambda cell: f" {cell}.00 ")},
        {"change": in_column("agent", lambda cell: cell.upper().removeprefix("'"))},
        {"change": in_column("agent", lambda cell: unicodedata.normalize("NFD", cell))},
        {"change": lambda rows: [["My run"], [], *([*row, ""] for row in rows), [""] * 5]},
        {"change": lambda rows: [[f" {n.title().replace('_', ' ')}" for n in rows[0]], *rows[1:]]},
    ],
)
def test_a_csv_saved_again_gives_the_same_table(results, tmp_path, how):
    assert_same(ps.load_results(resaved(results, tmp_path / "a.csv", **how)), results)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (in_column("deal", lambda cell: "1.23457E+15"), "row 2, column deal.*lost digits"),
        (in_column("agent", lambda cell: cell.replace("'007", "7")), "none of the saved names"),
        (in_column("lineup", lambda cell: ""), "none of the saved names"),
        (in_column("win", lambda cell: "50"), "no share from 0 to 1"),
        (in_column("score", lambda cell: "1.000"), "no plain whole number"),
        (in_column("provenance", lambda cell: cell[:255]), "provenance column is damaged"),
        (lambda rows: rows[:-3], "has 15 rows and was saved with 18"),
        (lambda rows: [row[1:] for row in rows], "lacks the column 'game_id'"),
        (lambda rows: rows[1:], "no header"),
    ],
)
def test_damage_to_a_csv_is_named(results, tmp_path, change, cause):
    with pytest.raises(ps.InputError, match=cause):
        ps.load_results(resaved(results, tmp_path / "a.csv", change))


@pytest.mark.parametrize("name", ["a.parquet", "a.csv"])
def test_a_later_format_is_refused(results, tmp_path, name):
    results.attrs["pangaia"]["format"] = 99
    ps.save_results(results, tmp_path / name)
    with pytest.raises(ps.InputError, match="format 99; upgrade"):
        ps.load_results(tmp_path / name)


def test_a_parquet_file_that_was_cut_short_is_named(results, tmp_path):
    ps.save_results(results, path := tmp_path / "a.parquet")
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(ps.InputError, match="damaged"):
        ps.load_results(path)


def test_simulate_prints_the_rates_of_the_results_that_it_saves(tmp_path, capsys):
    out, plot = tmp_path / "a.csv", tmp_path / "a.png"
    agents = ["-a", "random:name='[red]$\\x$'", "-a", "uct:sims=5"]
    assert main(["simulate", "pig", *agents, "--games=9", f"--out={out}", f"--plot={plot}"]) == 0
    printed, results = capsys.readouterr().out, ps.load_results(out)
    assert "10 games" in printed
    assert "[red]$\\x$" in printed
    for row in (*ps.win_rates(results).itertuples(), *ps.win_rates(results, "seat").itertuples()):
        assert f"{row.low:.1%} to {row.high:.1%}" in printed
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_simulate_tells_of_a_shared_rate_and_of_truncated_games(capsys):
    assert main(["simulate", "forests", "--games=4", "--set=players=1", "--set=max_rounds=1"]) == 0
    printed = capsys.readouterr().out
    assert "all seats share" in printed
    assert "4 of the games (100.0%) were truncated" in printed


@pytest.mark.parametrize("flag", ["--out=a.xlsx", "--out=file/a.csv", "--plot=a.csv", "--record"])
def test_simulate_checks_its_outputs_before_it_plays(flag, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "pangaia_sim.lab.play.arena.play", lambda *_, **__: pytest.fail("it played")
    )
    (tmp_path / "file").touch()
    assert main(["simulate", "pig", flag]) == 2
    assert capsys.readouterr().err.startswith("error: ")


@pytest.mark.ci
def test_a_small_simulate_loads_no_plotting_or_statistics_library():
    code = (
        "import sys; from pangaia_sim.cli import main; main(['simulate', 'gods', '--games=2']);"
        "assert not {'scipy.stats', 'matplotlib', 'optuna'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
