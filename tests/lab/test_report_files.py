"""A report replaces its own files, and loses no others."""

import hashlib
import json
import os
from pathlib import Path

import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.lab.reports import document
from tests.lab.test_studies import contents


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, pig):
    """Two results files to report on, with plots that take no time to draw."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(document.Report, "plot", lambda report, name: name)
    monkeypatch.setattr(document, "laid_out", lambda figure: figure)
    monkeypatch.setattr(document, "as_svg", lambda figure: b"")
    monkeypatch.setattr(document, "save_plot", lambda name, path: path.write_text(name))
    ps.save_results(ps.simulate("pig", ["random", "uct:sims=2"], 4), "first.csv")
    ps.save_results(ps.simulate("pig", "random", 9), "second.csv")


@pytest.mark.parametrize(
    "name", ["scores.csv", "win_rate_by_seat.png", "report.html", "games/longest.json"]
)
@pytest.mark.parametrize("after_a_report", [False, True])
def test_a_file_of_the_users_is_moved_aside_with_a_warning(name, after_a_report):
    if after_a_report:
        ps.report("first.csv", "mine")
    Path("mine/games").mkdir(parents=True, exist_ok=True)
    with Path("mine", name).open("a") as file:
        file.write("mine")
    before = Path("mine", name).read_bytes()
    with pytest.warns(UserWarning, match=f"^{name}: .*moved to .*kept-1$"):
        ps.report("second.csv", "mine")
    assert contents(Path("mine/kept-1")) == {Path("mine/kept-1", name): before}
    assert not Path("mine", name).read_bytes().endswith(b"mine")


def test_a_new_report_takes_the_place_of_the_whole_of_an_old_one():
    ps.report("first.csv", "both")
    assert Path("both/win_rate_by_agent.csv").exists()
    for out in ("both", "fresh"):
        Path(out).mkdir(exist_ok=True)
        Path(out, "notes.csv").write_text("mine")
        ps.report("second.csv", out)
    both, fresh = (
        {p.name: data for p, data in contents(Path(out)).items()} for out in ("both", "fresh")
    )
    assert both == fresh
    assert both["notes.csv"] == b"mine"


def test_a_report_that_was_stopped_is_still_ours(monkeypatch):
    ps.report("first.csv", "out")
    faults = iter([None] * 4 + [KeyboardInterrupt()])
    replace = os.replace

    def stop(draft, path):
        if Path(path).parent.name == "out" and (fault := next(faults, None)):
            raise fault
        replace(draft, path)

    monkeypatch.setattr(os, "replace", stop)
    with pytest.raises(KeyboardInterrupt):
        ps.report("second.csv", "out")
    ps.report("second.csv", "out")
    assert not Path("out/kept-1").exists()
    assert set(pd.read_csv("out/margins.csv")["games"]) == {9}


def test_a_table_that_a_spreadsheet_holds_open_does_not_stop_the_report(monkeypatch, capsys):
    ps.report("first.csv", "out")
    replace = os.replace

    def as_on_windows(draft, path):
        if Path(path).parts[-2:] == ("out", "summary.csv"):
            raise PermissionError(13, "Access is denied")
        replace(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", as_on_windows)
        patch.setattr("pangaia_sim.core.files.WAITS", [0])
        assert main(["report", "second.csv", "--out", "out"]) == 0
    assert "summary.csv is open in another program" in capsys.readouterr().err
    assert "9 games of" in Path("out/report.html").read_text()
    ps.report("second.csv", "out")
    assert set(pd.read_csv("out/summary.csv")["games"]) == {9}


def test_a_file_with_the_name_of_a_reports_folder_is_moved_aside():
    Path("out").mkdir()
    Path("out/games").write_text("mine")
    with pytest.warns(UserWarning, match="moved to"):
        ps.report("first.csv", "out")
    assert Path("out/kept-1/games").read_text() == "mine"


def test_the_list_of_our_files_cannot_have_one_outside_its_folder_deleted():
    Path("out").mkdir()
    listed = {"../first.csv": [hashlib.sha256(Path("first.csv").read_bytes()).hexdigest()[:16]]}
    Path("out/.pangaia-files").write_text(json.dumps({"format": 1, "files": listed}))
    ps.report("second.csv", "out")
    assert Path("first.csv").exists()
