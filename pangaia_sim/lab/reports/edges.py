"""Where a seat's edge comes from: its points by source and round, and what it gets first."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core import topics
from pangaia_sim.core.labels import seat_name, the_seat
from pangaia_sim.core.wording import listing
from pangaia_sim.lab.reports import charts, wording
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Exhibit, Section, Sheet, stacked
from pangaia_sim.lab.reports.sample import Course, Sample
from pangaia_sim.lab.stats.claims import in_report, is_clear
from pangaia_sim.lab.stats.estimator import estimate
from pangaia_sim.lab.stats.rows import KEYS

BY_SOURCE = "Lead by source and seat"
BY_ROUND = "Points by source, seat and round"
SCORE = "whole score"
MAX_PARTS = 2  # Of one kind, in a finding.
_LEAD = "A seat's lead is what it has beyond the mean of the other seats in the same game."


class Edges:
    """`section` is for the page, and `causes` gives by cell a sentence for the verdict."""

    def __init__(
        self, evidence: Evidence, own: Sequence[topics.Topic], sample: Sample, seats: pd.DataFrame
    ) -> None:
        self.evidence, self.sample = evidence, sample
        self.tables = 1 + sum(isinstance(t, topics.Scarce | topics.Firsts) for t in own)
        self.sources = next((t.columns for t in own if isinstance(t, topics.Points)), {})
        # By the cells of contests: the seat that wins most, and whether any is clearly off.
        self.favoured: dict[int, int] = {}
        self.uneven: dict[int, bool] = {}
        for cell, rates in seats.groupby("cell") if len(seats) else ():
            self.favoured[cell] = int(rates["seat"][rates["value"].idxmax()])
            self.uneven[cell] = rates["clear"].any()
        contests = evidence.where(~evidence.cells["cooperative"])
        self.points = self._leads(contests, {SCORE: "score", **self.sources})
        self.rounds = _concat([self._by_round(c, one) for c, one in sample.courses.items()])
        exhibits: list[Exhibit | Sheet] = [
            Exhibit(BY_SOURCE, self.points, "lead in points", signed=True),
            self._course(),
        ]
        scarce, firsts = [], []
        for topic in own:
            if isinstance(topic, topics.Scarce):
                scarce.append(self._leads(self._rows(topic, evidence.rows), topic.columns))
                exhibits.append(
                    Exhibit(topic.title, scarce[-1], "lead", note=topic.note, signed=True)
                )
            elif isinstance(topic, topics.Firsts):
                firsts.append(self._firsts(topic))
                unit = "share of the games in which any seat does"
                exhibits.append(Exhibit(topic.title, firsts[-1], unit, True, topic.note))
        self.scarce, self.firsts = _concat(scarce), _concat(firsts)
        declared = self.sources or scarce or firsts
        cells = [
            cell for cell in evidence.focus if declared and self._seat_to_tell(cell) is not None
        ]
        cells.sort(key=lambda cell: not evidence.cells["final"][cell])
        told = [self._told(cell, brief=cell != cells[0]) for cell in cells]
        found = [finding for finding in told if finding]
        self.causes = {cell: cause for cell in cells if (cause := self._cause(cell))}
        title = "Where an edge comes from" if len(contests) else "How the seats differ"
        lead = " ".join((_LEAD, *sample.notes()))
        self.section = Section(title, lead, exhibits, found, folded=len(evidence.focus) > 2)

    def _rows(self, topic: topics.Topic, rows: pd.DataFrame) -> pd.DataFrame:
        cells = self.evidence.cells
        applies = [bool(topic.when(self.evidence.setup_of(n))) for n in cells["setup_id"]]
        return self.evidence.where((cells["players"] > 1) & np.array(applies), rows)

    def _leads(self, rows: pd.DataFrame, columns: Mapping[str, str]) -> pd.DataFrame:
        frames = {}
        for label, name in columns.items():
            if name in rows and len(rows):
                own, game = rows[name].to_numpy(float), rows["game"].to_numpy()
                others = (np.bincount(game, own)[game] - own) / (rows["players"].to_numpy() - 1)
                if np.nan_to_num(own).any():
                    frame = estimate(rows, own - others, by="seat")
                    frames[label] = frame.assign(mean_count=estimate(rows, own, by="seat")["value"])
        return self._by_seat(stacked(frames), 0.0)

    def _firsts(self, topic: topics.Firsts) -> pd.DataFrame:
        rows, events, frames = self._rows(topic, self.sample.rows), self.sample.events, {}
        for label, happens in topic.moments.items() if len(rows) else ():
            first = events[happens(events) & (events["seat"] >= 0)].drop_duplicates("game")
            seat = rows["game"].map(first.set_index("game")["seat"])
            frames[label] = estimate(rows, seat == rows["seat"], True, seat.notna(), "seat")
        frame = stacked(frames)
        if len(frame):
            frame["fair"] = 1 / self.evidence.of(frame, "players")
        return self._by_seat(frame, frame.get("fair"))

    def _by_seat(self, frame: pd.DataFrame, null: Any) -> pd.DataFrame:
        """Name the seats, and say which of their estimates are clear."""
        if frame.empty:
            return frame
        clear = is_clear(frame, null, in_report("edges", len(frame) * self.tables))
        return frame.assign(clear=clear, of=frame["seat"].map(seat_name))

    def _by_round(self, cell: int, course: Course) -> pd.DataFrame:
        """Return each seat's mean `points` and its lead, by source, after each round."""
        if cell not in self.favoured:
            return pd.DataFrame()
        counts, names = course.counts, [SCORE]
        if self.sample.columns:  # Their sum counts secrets too, and so does not jump at the end.
            counts = np.concatenate([counts[..., 1:].sum(-1, keepdims=True), counts[..., 1:]], -1)
            names += list(self.sources)
        games, _, players, _ = counts.shape
        leads = counts - (counts.sum(2, keepdims=True) - counts) / (players - 1)
        places = pd.MultiIndex.from_product([course.rounds, range(players), names])
        keys = {key: course.rows[key].to_numpy()[::players].repeat(len(places)) for key in KEYS}
        long = pd.DataFrame(keys).assign(place=np.tile(np.arange(len(places)), games))
        frame = estimate(long, leads.ravel(), by="place")
        frame = places.to_frame(index=False, name=["round", "seat", "source"]).join(frame)
        frame["points"] = counts.mean(0).ravel()
        return frame[frame.groupby("source")["points"].transform("any").astype(bool)]

    def _course(self) -> Sheet:
        if self.rounds.empty:
            return Sheet(BY_ROUND, self.rounds)
        kept = ["cell", "round", "seat", "source", "games", "points", "value", "low", "high"]
        frame = self.rounds[kept].rename(columns={"value": "lead"})
        ahead = frame[frame["seat"] == frame["cell"].map(self.favoured)]
        names = self.evidence.cells["name"] if len(self.evidence.cells) > 1 else {}
        panels = {
            ": ".join(filter(None, (names.get(cell), seat_name(self.favoured[cell])))): part
            for cell, part in ahead.groupby("cell", sort=False)
        }
        draw = functools.partial(charts.leads, panels, "The lead of the seat that wins most")
        whole = frame[frame["source"] == SCORE]
        shown = pd.DataFrame({
            "case": self.evidence.of(whole, "name"), "seat": whole["seat"].map(seat_name),
            "after round": whole["round"], "points": whole["points"].map("{:.1f}".format),
            "lead": whole["lead"].map("{:+.1f}".format),
        })  # fmt: skip
        apart = ((ahead["low"] > 0) | (ahead["high"] < 0)).any() and ahead["round"].nunique() > 1
        note = "Points as if the game were scored after each round. A finished game keeps its last."
        return Sheet(BY_ROUND, self.evidence.named(frame), shown, 2, note, draw if apart else None)

    def _clear(self, frame: pd.DataFrame, cell: int, seat: int, above: bool = True) -> list[Any]:
        """Return a seat's rows that are clearly above their mark, or clearly off it."""
        if frame.empty:
            return []
        rows = frame[(frame["cell"] == cell) & (frame["seat"] == seat) & frame["clear"]]
        return [row for _, row in rows.iterrows() if not above or row["value"] > row.get("fair", 0)]

    def _parts(self, cell: int, seat: int) -> tuple[Any, list[Any]]:
        """Return the row of a seat's whole lead, if it is clear, and its sources by their size."""
        rows = self._clear(self.points, cell, seat, above=False)
        whole = next((row for row in rows if row["label"] == SCORE and row["value"] > 0), None)
        parts = [row for row in rows if row["label"] != SCORE and abs(row["value"]) >= 0.05]
        return whole, sorted(parts, key=lambda row: -abs(row["value"]))

    def _told(self, cell: int, brief: bool) -> str:
        """Describe a seat's edge. A `brief` account leaves out its timing and its firsts."""
        seat, told = self._seat_to_tell(cell) or 0, []
        whole, parts = self._parts(cell, seat)
        if whole is not None:
            sources = listing([f"{row['value']:+.1f} in {row['label']}" for row in parts], 6)
            ahead = f"ends {whole['value']:.1f} points ahead"
            told.append(f"{ahead}: {sources}" if parts else ahead)
            told += [] if brief else self._timing(cell, seat)
        if scarce := self._clear(self.scarce, cell, seat):
            others = sorted(scarce[1:], key=lambda row: -row["value"])
            counts = [scarce[0], *others][: 1 if brief else MAX_PARTS]
            told.append(f"has {listing([self._count(row) for row in counts])}")
        shares = [f"{r['label']} in {r['value']:.0%}" for r in self._clear(self.firsts, cell, seat)]
        if shares and not (brief and told):
            told.append(listing([f"{shares[0]} of the games", *shares[1:]], 6))
        opening = f"{wording.setting(self.evidence, cell, phase=True)} {the_seat(seat)}"
        return " ".join(f"{'It' if n else opening} {clause}." for n, clause in enumerate(told))

    def _seat_to_tell(self, cell: int) -> int | None:
        """The seat with a clear edge; in co-operation, the one that is most often first."""
        if not self.evidence.cells["cooperative"][cell]:
            return self.favoured[cell] if self.uneven[cell] else None
        players = range(self.evidence.cells["players"][cell])
        rows = [row for seat in players for row in self._clear(self.firsts, cell, seat)]
        return max(rows, key=lambda row: row["value"])["seat"] if rows else None

    def _count(self, row: Any) -> str:
        same = (self.scarce["cell"] == row["cell"]) & (self.scarce["label"] == row["label"])
        counts = self.scarce.loc[same, "mean_count"]
        other = "the other seat" if len(counts) == 2 else "the others' mean"
        return (
            f"{row['mean_count']:.1f} of the {counts.sum():.1f} {row['label']} "
            f"({row['value']:.1f} more than {other})"
        )

    def _timing(self, cell: int, seat: int) -> Iterator[str]:
        rows = self.rounds
        if len(rows):
            rows = rows[(rows["cell"] == cell) & (rows["seat"] == seat) & (rows["source"] == SCORE)]
        if len(rows) > 1 and rows["low"].iloc[-1] > 0:
            short = rows["value"].to_numpy() < rows["value"].iloc[-1] / 2
            since = rows["round"].iloc[np.flatnonzero(short)[-1] + 1 if short.any() else 0]
            length = self.sample.courses[cell].rows["rounds"].mean()
            yield f"has half of that lead by round {since}, in games of about {length:.0f} rounds"

    def _cause(self, cell: int) -> str:
        if self.evidence.cells["cooperative"][cell] or (seat := self._seat_to_tell(cell)) is None:
            return ""
        _, parts = self._parts(cell, seat)
        parts = [row for row in parts if row["value"] > 0]
        clauses = [f"leads by {row['value']:.1f} points in {row['label']}" for row in parts[:1]]
        scarce = self._clear(self.scarce, cell, seat)[:1]
        clauses += [
            f"has {row['value']:.1f} more {row['label']} than another seat" for row in scarce
        ]
        opening = f"{wording.setting(self.evidence, cell)} {the_seat(seat)}"
        return f"{opening} {listing(clauses)}" if clauses else ""


def _concat(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    listed = [frame for frame in frames if len(frame)]
    return pd.concat(listed, ignore_index=True) if listed else pd.DataFrame()
