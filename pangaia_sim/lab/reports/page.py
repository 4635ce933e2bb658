"""A report as one HTML file, with its pictures inside it. The template escapes all text."""

from __future__ import annotations

import base64
import json
import re
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from markupsafe import Markup, escape

from pangaia_sim.core.labels import short_label
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Exhibit, Sheet

MAX_ROWS = 200  # Of a table on the page. Its CSV file has them all.
MAX_OPEN_ROWS = 10
MAX_SETUPS = 30


def _figure(exhibit: Exhibit, value: float, signed: bool) -> str:
    sign = "+" if signed else ""
    if not np.isfinite(value):
        return "?"
    if exhibit.share:
        return f"{100 * value:{sign}.1f}" + ("" if signed else "%")
    return f"{value:{sign},.2f}"


def _sheet(sheet: Sheet) -> dict[str, Any]:
    frame = sheet.frame if sheet.shown is None else sheet.shown
    return {
        "header": list(frame.columns),
        "names": sheet.names,
        "rows": list(frame.head(MAX_ROWS).itertuples(index=False)),
        "left_out": max(len(frame) - MAX_ROWS, 0),
        "open": sheet.open or sheet.draw is None,
    }


def _table(evidence: Evidence, exhibit: Exhibit | Sheet) -> dict[str, Any]:
    """Return an exhibit's columns as text: `names` to the left and `figures` to the right."""
    if isinstance(exhibit, Sheet):
        return _sheet(exhibit)
    frame = exhibit.frame.head(MAX_ROWS)

    def column(name: str, signed: bool = exhibit.signed) -> list[str]:
        return ["" if pd.isna(v) else _figure(exhibit, v, signed) for v in frame[name]]

    names = {"case": evidence.of(frame, "name")} if len(evidence.cells) > 1 else {}
    figures: dict[str, Any] = {}
    if "baseline" in frame:
        if (frame["cell"].map(evidence.cells["earlier"]) != frame["baseline"]).any():
            names["against"] = evidence.against(frame)
        figures["before"] = column("before", signed=False)
    names[""] = frame["label"] + ", " + frame["of"] if "of" in frame else frame["label"]
    figures[exhibit.unit] = column("value")
    figures["95% interval"] = map(" to ".join, zip(column("low"), column("high"), strict=True))
    if "fair" in frame and frame["fair"].notna().any():
        figures["fair"] = column("fair")
    if "runs" in frame and "baseline" not in frame and (frame["runs"] > 1).any():
        ends = zip(column("lowest_run"), column("highest_run"), frame["runs"], strict=True)
        figures["runs"] = [f"{low} to {high}" if runs > 1 else "" for low, high, runs in ends]
    for name in frame.columns.intersection(["clear", "paired"]):
        figures[name] = ["yes" if holds else "no" for holds in frame[name]]
    figures["deals"] = [f"{deals:,}" for deals in frame["deals"]]
    return {
        "header": [*names, *figures],
        "names": len(names),
        "rows": list(zip(*names.values(), *figures.values(), strict=True)),
        "left_out": len(exhibit.frame) - len(frame),
        "open": len(frame) <= MAX_OPEN_ROWS and (exhibit.main or exhibit.measures),
    }


def _inline(image: bytes, kind: str = "png") -> str:
    return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"


def _with_code(text: str) -> Markup:
    """Escape a sentence, and set what it has between backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def render(report: Any, charts: dict[str, bytes], games: pd.DataFrame) -> str:
    """Return a `Report`'s page. `charts` are SVG, by the names of their tables."""
    evidence = report.evidence
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    setup_ids = evidence.cells["setup_id"].unique()
    return environment.get_template("report.html.jinja").render(
        report=report,
        rules=evidence.rules,
        provenance=evidence.provenance,
        cells=evidence.cells,
        table_of=lambda exhibit: _table(evidence, exhibit),
        plots={name: _inline(svg, "svg+xml") for name, svg in charts.items()},
        inline=_inline,
        with_code=_with_code,
        origins=[source["attrs"]["pangaia"] for source in evidence.provenance.get("sources", ())]
        or [evidence.provenance],
        focus=list(evidence.cells["name"][evidence.focus]),
        games=games.assign(case=evidence.of(games, "name")).to_dict("records"),
        setups=[
            evidence.setups[setup_id] | {"setup": evidence.setup_of(setup_id)}
            for setup_id in setup_ids[:MAX_SETUPS]
        ],
        short_label=short_label,
        more_setups=max(len(setup_ids) - MAX_SETUPS, 0),
        as_json=lambda value: json.dumps(value, ensure_ascii=False, default=str),
    )
