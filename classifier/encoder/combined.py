"""The sparse engine's rankings, each revised by the narrowest encoder that covers the petition."""

import json
import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from classifier.encoder.blend import CANDIDATES, SURE, Weights, opinions
from classifier.encoder.contract import BLEND, Predictor, backend
from classifier.evidence.arrays import Array
from classifier.evidence.reading import read
from classifier.legal.structure import structure
from classifier.ranking.doubt import has_close_second, safe_node
from classifier.ranking.engine import Engine
from classifier.ranking.results import Query, Ranking, Suggestion
from classifier.taxonomy.tree import Branch, Taxonomy

logger = logging.getLogger(__name__)


class Scope(NamedTuple):
    """The petitions that an encoder is for. By default, all of them."""

    root: str = ""
    branch: Branch | None = None

    def covers(self, query: Query, code: str, taxonomy: Taxonomy) -> bool:
        """`code` is the petition's subject, or the sparse engine's first suggestion."""
        return (not self.root or self.root in taxonomy.path(code)) and (
            not self.branch or self.branch == (query.branch or structure(query.text).branch)
        )

    def narrowness(self, taxonomy: Taxonomy) -> tuple[int, bool]:
        return len(taxonomy.path(self.root)) if self.root in taxonomy else 0, bool(self.branch)


def form_of(text: str) -> str:
    """An encoder that helps with summaries need not help with whole petitions, so each is judged apart."""
    return "petition" if read(text).whole else "summary"


@dataclass(eq=False)
class Encoder:
    """A trained encoder. It is loaded, and torch with it, when it is first needed."""

    folder: Path
    scope: Scope = field(default_factory=Scope)

    @cached_property
    def weights(self) -> dict[str, Weights]:
        """For each form of text with which it helps."""
        stored = json.loads((self.folder / BLEND).read_bytes())
        return {form: Weights(*map(float, pair)) for form, pair in stored.items()}

    @cached_property
    def predictor(self) -> Predictor:
        return backend().load(self.folder)


class Answered(NamedTuple):
    ranking: Ranking
    encoder: Encoder | None = None
    """None if the sparse engine ranked it alone."""


class Combined:
    """An encoder that fails is logged and left out: the sparse engine's ranking is always there."""

    def __init__(self, engine: Engine, taxonomy: Taxonomy, encoders: Sequence[Encoder]) -> None:
        self._engine, self._taxonomy = engine, taxonomy
        self._encoders = sorted(encoders, key=lambda one: one.scope.narrowness(taxonomy), reverse=True)

    def rank(self, queries: Sequence[Query], top: int) -> list[Answered]:
        rankings = self._engine.rank(queries, max(top, CANDIDATES) if self._encoders else top)
        answers = [Answered(ranking) for ranking in rankings]
        waiting = [row for row, ranking in enumerate(rankings) if ranking.suggestions]
        for encoder in self._encoders:
            try:
                covered = self._covered(encoder, {row: (queries[row], rankings[row]) for row in waiting})
                for weights, rows in covered.items():
                    asked = [
                        row
                        for row in rows
                        if rankings[row].suggestions[0].confidence < SURE or backend().has_gpu()
                    ]
                    revised = self._revise(encoder, weights, [(queries[row], rankings[row]) for row in asked])
                    for row, ranking in zip(asked, revised, strict=True):
                        answers[row] = Answered(ranking, encoder)
                    waiting = sorted(set(waiting) - set(rows))
            except Exception:
                logger.exception("The encoder in %s failed, so it was left out", encoder.folder)
        return [
            Answered(replace(ranking, suggestions=ranking.suggestions[:top]), encoder)
            for ranking, encoder in answers
        ]

    def _covered(self, encoder: Encoder, cases: dict[int, tuple[Query, Ranking]]) -> dict[Weights, list[int]]:
        covered = defaultdict(list)
        for row, (query, ranking) in cases.items() if encoder.weights else ():
            in_scope = encoder.scope.covers(query, ranking.suggestions[0].code, self._taxonomy)
            if in_scope and (weights := encoder.weights.get(form_of(query.text))):
                covered[weights].append(row)
        return covered

    def _revise(
        self, encoder: Encoder, weights: Weights, cases: list[tuple[Query, Ranking]]
    ) -> list[Ranking]:
        if not cases:
            return []
        probabilities = encoder.predictor.probabilities([query.text for query, _ in cases])
        heard = opinions(encoder.predictor, probabilities, [ranking for _, ranking in cases])
        return [self._reranked(*case, row) for case, row in zip(cases, heard.blended(weights), strict=True)]

    def _reranked(self, query: Query, ranking: Ranking, confidences: Array) -> Ranking:
        suggestions = reordered(ranking.suggestions, confidences, self._taxonomy)
        first, complements = suggestions[0], ranking.complements
        if first.code != ranking.suggestions[0].code:
            (under,) = self._engine.rank([replace(query, root=first.code)], 1)
            complements = under.complements if [one.code for one in under.suggestions] == [first.code] else ()
        return replace(
            ranking,
            suggestions=suggestions,
            safe=safe_node(suggestions, self._taxonomy),
            close_second=has_close_second(suggestions),
            complements=complements,
        )


def reordered(old: Sequence[Suggestion], confidences: Array, taxonomy: Taxonomy) -> tuple[Suggestion, ...]:
    """The first candidates take these confidences, and each node above them gains or loses as much."""
    new = [*confidences.tolist()[: len(old)], *(one.confidence for one in old[len(confidences) :])]
    moved: defaultdict[str, float] = defaultdict(float)
    for suggestion, confidence in zip(old, new, strict=True):
        for node in taxonomy.path(suggestion.code):
            moved[node] += confidence - suggestion.confidence

    def revised(suggestion: Suggestion, confidence: float) -> Suggestion:
        levels = zip(taxonomy.path(suggestion.code), suggestion.levels, strict=True)
        shifted = tuple(min(max(level + moved[node], confidence), 1.0) for node, level in levels)
        return replace(suggestion, confidence=min(confidence, 1.0), levels=shifted)

    return tuple(sorted(map(revised, old, new), key=lambda suggestion: -suggestion.confidence))
