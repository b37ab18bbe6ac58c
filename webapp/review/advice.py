"""A ranking as a clerk is shown it: options with their evidence, and doubts said in words."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from classifier.legal.structure import Structure, structure
from classifier.ranking.results import Passage, Query
from webapp.filters import percent
from webapp.petitions.rankings import active_suggestions
from webapp.review.markup import MOST_SHOWN, jumps, marked_up
from webapp.subjects.labels import Label
from webapp.training.serving import Served

SHOWN = 5
MOST_CITATIONS = 3


@dataclass(frozen=True)
class Option:
    label: Label
    confidence: float
    levels: list[tuple[Label, float]]
    """Each ancestor, with the confidence that the subject lies under it."""
    passages: list[Passage]

    @property
    def citations(self) -> list[str]:
        return list(dict.fromkeys(p.citation for p in self.passages if p.citation))[:MOST_CITATIONS]


@dataclass(frozen=True)
class Advice:
    query: Query
    ranking: dict[str, Any]
    served: Served

    @cached_property
    def options(self) -> list[Option]:
        usable = active_suggestions(self.ranking, self.served.table)[:SHOWN]
        passages = self.served.engine.explain(self.query, [s["code"] for s in usable]) if usable else {}
        return [
            Option(
                label := self._label(s["code"]),
                s["confidence"],
                list(zip(label.ancestors, s["levels"], strict=False)),
                passages.get(label.code, []),
            )
            for s in usable
        ]

    @cached_property
    def complements(self) -> list[Label]:
        return [
            label for label in map(self._label, self.ranking.get("complements", [])) if label.subject.active
        ]

    @cached_property
    def doubts(self) -> list[str]:
        if not self.options:
            return []
        first, safe, doubts = self.options[0], self.ranking["safe"], []
        if safe is None:
            doubts.append(_("Triagem is unsure about this petition. Read it before you confirm."))
        doubts += [
            _("No single subject is safe, but it very likely falls under %(name)s (%(confidence)s).")
            % {"name": label.name, "confidence": percent(confidence)}
            for label, confidence in first.levels
            if label.code == safe
        ]
        if self.ranking["close_second"] and len(self.options) > 1:
            doubts.append(_("The second suggestion is close to the first: the case may have both subjects."))
        return doubts

    @cached_property
    def html(self) -> SafeString:
        return marked_up(self.query.text, self._parts, [option.passages for option in self.options])

    @property
    def jumps(self) -> dict[str, int]:
        return jumps(self._parts)

    @property
    def cut_short(self) -> bool:
        return len(self.query.text) > MOST_SHOWN

    @cached_property
    def _parts(self) -> Structure:
        return structure(self.query.text[:MOST_SHOWN])

    def _label(self, code: str) -> Label:
        return Label(self.served.table, code)
