"""What a report holds, and in what order."""

from __future__ import annotations

from typing import TypeVar

import pandas as pd

from pangaia_sim.core import topics
from pangaia_sim.lab.reports import (
    after_adapting,
    balance,
    caveats,
    course,
    fairness,
    findings,
    house_rules,
    joining,
    moved,
    usage,
    verdict,
)
from pangaia_sim.lab.reports.answer import Answer
from pangaia_sim.lab.reports.diagnosis import sections as diagnosis
from pangaia_sim.lab.reports.edges import Edges
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import Exhibit, Section, Sheet
from pangaia_sim.lab.reports.sample import Sample
from pangaia_sim.lab.reports.topics import topic_exhibit, topics_of

T = TypeVar("T")
_CHANGES = (
    "Each setup against the one that lacks a single change, on the same deals. Nothing else "
    "differs, so these are effects of the change, for these agents."
)
_JOINED = (
    "Each setup against its match in the first results, and against any of its own results that "
    "lacks a single change. They are compared deal by deal where they share deals."
)
_LEADS = (
    "The lead is read after each round, from the scores that all seats can see. Any points that "
    "the setup gives a seat count only at the end."
)


class Outline:
    """Works out the `verdict` and the `sections`. `wins` holds the exhibits of win rates."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.topics = evidence, topics_of(evidence.rules)
        self.wins, changes = balance.win_exhibits(evidence), balance.change_exhibits(evidence)
        rates = {key: exhibit.estimates for key, exhibit in self.wins.items()}
        measures = asked = evidence.provenance.get("measures")
        if not asked and "seat" in rates:
            measures = fairness.as_measures(evidence, rates["seat"])
        answer = Answer(evidence, measures) if measures else None
        evidence.focus = fairness.focus(evidence, rates, answer.best_variant if answer else None)
        followed = [t for t in self.topics if isinstance(t, topics.Firsts | topics.Uses)]
        running = [t for t in self._of(topics.Points)[:1] if t.running]
        self.sample = Sample(
            evidence,
            kinds=[kind for topic in followed for kind in topic.events],
            columns=[name for topic in running for name in topic.columns.values()],
        )
        edges = Edges(evidence, self.topics, self.sample, rates.get("seat", pd.DataFrame()))
        changed = {key: exhibit.estimates for key, exhibit in changes.items()}
        diagnosed, most_moved = (
            diagnosis.sections(evidence, rates, changed),
            moved.sentences(evidence),
        )
        self.verdict = [
            *evidence.fitness.faults,
            *verdict.sentences(evidence, answer, rates, changed, edges.causes),
            *([] if asked else most_moved[:1]),
            *(section.findings[0] for section in diagnosed if section.findings),
            *caveats.assumptions(
                evidence.rules, [evidence.setup_of(n) for n in evidence.cells["setup_id"].unique()]
            ),
        ]
        self.ranking = [fairness.sheet(evidence, rates["seat"])] if "seat" in rates else []
        sections = (
            *([answer.section()] if answer and asked else ()),
            Section(
                "Win rates",
                "",
                [*self.ranking, *self.wins.values()],
                list(findings.on_wins(evidence, self.wins)),
            ),
            Section(
                "What the changes do",
                _JOINED if "sources" in evidence.provenance else _CHANGES,
                list(changes.values()),
                [*joining.findings(evidence), *findings.on_changes(evidence, changes), *most_moved],
                folded=len(evidence.cells) > len(evidence.focus),
            ),
            after_adapting.section(evidence),
            house_rules.section(evidence),
            edges.section,
            *diagnosed,
            self._uses(),
            *self._details(),
        )
        self.sections = [section for section in sections if section.exhibits or section.findings]

    def _of(self, kind: type[T]) -> list[T]:
        return [topic for topic in self.topics if isinstance(topic, kind)]

    def _uses(self) -> Section:
        exhibits: list[Exhibit | Sheet] = []
        found: list[str] = []
        for topic in (uses := self._of(topics.Uses)):
            exhibits.append(exhibit := usage.exhibit(self.evidence, topic, self.sample))
            found += usage.findings(self.evidence, topic, exhibit.estimates, len(uses))
        return Section("Cards and other parts", "", exhibits, found, folded=bool(found))

    def _details(self) -> list[Section]:
        evidence = self.evidence
        told = topics.Points | topics.Scarce | topics.Firsts | topics.Uses
        points = [topic_exhibit(evidence, topic) for topic in self._of(topics.Points)]
        others = [topic_exhibit(evidence, t) for t in self.topics if not isinstance(t, told)]
        return [
            Section("Scores", "", [*course.score_exhibits(evidence), *points], folded=True),
            Section("Length", "", [*course.length_exhibits(evidence)], folded=True),
            Section("Leads and comebacks", _LEADS, [*course.lead_exhibits(evidence)], folded=True),
            Section(evidence.rules.title, "", [*others], folded=True),
        ]
