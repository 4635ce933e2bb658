"""How deep the game is, and whether the study's findings hold for weak and strong players alike."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pangaia_sim.core.labels import seat_name, short_label
from pangaia_sim.core.wording import counted, listing
from pangaia_sim.lab import plots
from pangaia_sim.lab.estimates import percent
from pangaia_sim.lab.reports.diagnosis import rungs, wording
from pangaia_sim.lab.reports.diagnosis.stored import PARTY, STORED
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import MAX_PLOT_ROWS, Section, Sheet, in_part
from pangaia_sim.lab.stats.claims import in_report, is_clear
from pangaia_sim.lab.stats.estimator import SHARE, SHARE_CHANGE, interval, with_interval

STEPS, FINDINGS, RATES = "Ladder", "Findings on every rung", "Win rates by rung"
MAX_EXCEPTIONS = 4
_FAILS = {
    rungs.REVERSED: "it is the other way round for {}",
    rungs.ABSENT: "it does not show for {}",
    rungs.UNEVEN: "the seats are clearly uneven for {}",
}


def _steps(frame: pd.DataFrame, rates: pd.DataFrame) -> pd.DataFrame:
    """`win_rate` is the upper rung's, and `level` what it would be if the rungs were equal.

    A party's step is stored as a difference, so its win rate is that of its own games.
    """
    party = frame["party"].astype(bool)
    frame = frame.assign(lower_bound=np.where(party, SHARE_CHANGE, SHARE))
    null = frame["before"].mask(party, 0)
    clear = is_clear(frame, null, in_report("steps", len(frame)))
    step = np.select([~clear, frame["mean"] > null], ["unclear", "up"], "down")
    parties = rates[rates["seat"] == PARTY].rename(columns={"rung": "upper"})
    own = frame[["setup_id", "upper"]].merge(parties, "left")[list(STORED)]
    wins = with_interval(frame[list(STORED)].mask(party, own, axis=0).assign(lower_bound=SHARE))
    return frame[["setup_id", "setup", "upper", "lower", "deals"]].assign(
        win_rate=wins["value"], low=wins["low"], high=wins["high"], level=frame["before"], step=step
    )


def _rate(row: Any) -> str:
    return percent(row["win_rate"], row["low"], row["high"])


def _depth(rows: pd.DataFrame) -> str:
    top, ups = rows.iloc[-1], (rows["step"] == "up").sum()
    told = [
        f"With {top['setup']}, {ups} of the ladder's {counted(len(rows), 'step')} "
        f"clearly {'leads' if ups == 1 else 'lead'} up. At the top, {top['upper']} wins "
        f"{_rate(top)} where {top['lower']} would win {top['level']:.1%}"
        + (", so skill still pays there." if top["step"] == "up" else ".")
    ]
    down = rows[rows["step"] == "down"]
    told += [f"{one.upper} is weaker than {one.lower}." for one in down.itertuples()]
    return " ".join(told)


def _draw_steps(steps: pd.DataFrame) -> Figure:
    panels = {
        f"Each rung against the one below, with {rows['setup'].iloc[0]}": rows.assign(
            label=rows["upper"] + " over " + rows["lower"],
            value=rows["win_rate"],
            mark=rows["level"],
        )
        for rows in wording.first_setups(steps)
    }
    return plots.interval_plot(
        panels, "the upper rung's win rate, with 95% intervals", mark="equal"
    )


def _holding(checks: pd.DataFrame) -> Iterator[str]:
    findings = [rows for _, rows in checks.groupby(["setup_id", "finding"], sort=False)]
    failed = [rows for rows in findings if rows["status"].isin(rungs.FAILURES).any()]
    # To see no edge is no finding, so it cannot hold; but a rung that sees one is worth telling.
    real = [rows["status"] for rows in findings if rows["status"].isin(rungs.OF_FINDINGS).all()]
    held = sum((statuses == rungs.HOLDS).all() for statuses in real)
    broken = sum(statuses.isin(rungs.FAILURES).any() for statuses in real)
    if not real:
        yield "The study shows no clear edge or change, so there is none to check on the ladder."
    elif held == len(real):
        yield "Every finding on seats and changes holds on every rung of the ladder."
    else:
        told = [f"{held} of {len(real)} stood on every rung of the ladder"]
        if broken:
            told.append(f"{broken} failed on some")
        if undecided := len(real) - held - broken:
            told.append(f"for {undecided} some rung has too few games to tell")
        advice = " The table says how many it would take." if undecided else ""
        yield f"Of the findings on seats and changes, {listing(told)}.{advice}"
    # Failures on the highest rungs say most about real players.
    failed.sort(key=lambda rows: -np.flatnonzero(rows["status"].isin(rungs.FAILURES))[-1])
    for rows in failed[:MAX_EXCEPTIONS]:
        by_status = rows.groupby("status")["rung"].agg(list)
        fails = [text.format(listing(by_status[s])) for s, text in _FAILS.items() if s in by_status]
        holds = (
            f"; it holds for {listing(by_status[rungs.HOLDS])}" if rungs.HOLDS in by_status else ""
        )
        first = rows.iloc[0]
        yield f"With {first['setup']}, {first['finding']}, but {' and '.join(fails)}{holds}."


def _checks(checks: pd.DataFrame) -> Sheet:
    texts = checks["status"] + [f" ({100 * effect:+z.1f})" for effect in checks["effect"]]
    texts = texts.mask(checks["would_take"] != "", texts + ": takes " + checks["would_take"])
    checks = checks.sort_values("setup_id", kind="stable")
    rows = checks.assign(text=texts, study=checks["in_study"].map(lambda e: f"{100 * e:+z.1f}"))
    grid = rows.pivot_table("text", ["setup", "finding", "study"], "rung", "first", "", sort=False)
    shown = wording.without_setup(grid.rename_axis(columns=None).reset_index())
    note = (
        "Figures are percentage points of win rate above the fair share, or above the other setup. "
        "A finding "
        "holds where the rung clearly shows it too. It is absent where the rung clearly "
        "shows less than half of it, and unclear where the rung's games are too few."
    )
    return Sheet(FINDINGS, checks, shown, list(shown).index("study"), note)


def _rates(rates: pd.DataFrame) -> Sheet:
    low, high = interval(rates.assign(lower_bound=SHARE))
    frame = rates[["setup_id", "setup", "rung", "seat", "games", "deals"]].assign(
        win_rate=rates["mean"], low=low, high=high
    )
    frame = frame.sort_values("setup_id", kind="stable", ignore_index=True)
    seats = frame.groupby("setup_id")["seat"].transform("nunique")
    frame["fair"] = (1 / seats).mask(frame["seat"] == PARTY)
    frame["seat"] = ["all seats" if seat == PARTY else seat_name(seat) for seat in frame["seat"]]
    rows = frame.assign(text=[_rate(row) for _, row in frame.iterrows()])
    grid = rows.pivot_table("text", ["setup", "seat"], "rung", "first", "", sort=False)
    shown = wording.without_setup(grid.rename_axis(columns=None).reset_index())
    note = "Each rung plays all seats. The plot shows the seat that wins most in each setup."
    return Sheet(
        RATES, frame, shown, list(shown).index("seat") + 1, note, partial(_draw_rates, frame)
    )


def _draw_rates(frame: pd.DataFrame) -> Figure:
    means = frame.groupby(["setup_id", "seat"])["win_rate"].mean()
    best = frame.merge(
        pd.DataFrame(means.groupby("setup_id").idxmax().tolist(), columns=["setup_id", "seat"])
    )
    drawn = best[pd.factorize(best["setup_id"])[0] < MAX_PLOT_ROWS]
    title = in_part(RATES, len(drawn), len(best))
    drawn = drawn.assign(
        label=drawn["setup"] + ": " + drawn["seat"], series=drawn["rung"], value=drawn["win_rate"]
    )
    drawn = drawn.assign(mark=drawn["fair"]) if drawn["fair"].notna().any() else drawn
    return plots.interval_plot({title: drawn}, "win rate, with 95% intervals")


def section(
    evidence: Evidence, summary: Mapping[str, Any], to_check: Iterable[rungs.Finding]
) -> Section | None:
    names = {name: short_label(name) for name in summary["rungs"]}
    names |= {name: f"{names[name]} (adapted)" for name in summary["adapted"]}
    rates, changes, steps = (
        wording.frame_of(evidence, summary[name]).replace(
            dict.fromkeys(("rung", "upper", "lower"), names)
        )
        for name in ("rates", "changes", "steps")
    )
    if rates.empty:
        return None
    sheets: list[Any] = []
    findings: list[str] = []
    if len(steps):
        steps = _steps(steps, rates)
        steps["height"] = steps["upper"].map(list(names.values()).index)
        steps = steps.sort_values(["setup_id", "height"], ignore_index=True).drop(columns="height")
        shown = wording.without_setup(steps[["setup", "upper", "lower", "step"]].assign(**{
            "the upper rung wins": [_rate(row) for _, row in steps.iterrows()],
            "if equal": steps["level"].map("{:.1%}".format),
            "deals": steps["deals"].map("{:,}".format),
        }))  # fmt: skip
        note = (
            "One seat has the upper rung, and the others the lower. A party is compared with the "
            "lower rung's party on the same deals."
        )
        sheets.append(
            Sheet(STEPS, steps, shown, shown.shape[1] - 3, note, partial(_draw_steps, steps))
        )
        findings += map(_depth, wording.first_setups(steps))
    if len(checks := rungs.checked(to_check, rates, changes)):
        sheets.append(_checks(checks))
        findings += _holding(checks)
    lead = (
        f"From the weakest up: {listing(list(names.values()), len(names))}. The more steps lead "
        "clearly up, the deeper the game. A finding that holds on every rung is more likely to "
        "hold for people too."
    )
    return Section("Ladder of skill", lead, [*sheets, _rates(rates)], findings)
