"""The engine: petitions in, ranked subjects out."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from classifier.evidence.arrays import Array, top_columns
from classifier.evidence.batch import Batch
from classifier.evidence.columns import Columns
from classifier.evidence.reading import Reading, read, read_located
from classifier.ranking.doubt import has_close_second, safe_node
from classifier.ranking.guided import GuidedRanker
from classifier.ranking.index import cached_index
from classifier.ranking.learned import LearnedRanker
from classifier.ranking.model import Model
from classifier.ranking.passages import credit, passages
from classifier.ranking.ranker import BATCH_SIZE, Belief, believe
from classifier.ranking.results import Neighbour, Passage, Query, Ranking, Suggestion
from classifier.taxonomy.tree import Taxonomy

_MOST_COMPLEMENTS = 4
_COMPLEMENT_EVIDENCE = 0.3
_MOST_NEIGHBOURS = 10
_LEAST_SIMILARITY = 0.15


class Engine:
    """Ranks the active subjects of a table. Once built it never changes, so threads may share it."""

    def __init__(self, taxonomy: Taxonomy, *, model: Path | None, cache: Path) -> None:
        """Raises `UnreadableModel` if `model` is damaged or from a later release."""
        self._columns = Columns(taxonomy)
        if not self._columns:
            return
        self._guided = GuidedRanker(self._columns, cached_index(self._columns, cache))
        self._learned = LearnedRanker(self._columns, Model.load(model)) if model else None

    def rank(self, queries: Sequence[Query], top: int = 10) -> list[Ranking]:
        if not self._columns:
            return [Ranking((), None, False, (), ())] * len(queries)
        rankings: list[Ranking] = []
        for start in range(0, len(queries), BATCH_SIZE):
            chunk = queries[start : start + BATCH_SIZE]
            rankings += self._rankings(self._believe(chunk, [read(query.text) for query in chunk]), top)
        return rankings

    def explain(self, query: Query, codes: Sequence[str]) -> dict[str, list[Passage]]:
        """For each code, the spans of the text that raised its score. They do not overlap."""
        found: dict[str, list[Passage]] = {code: [] for code in codes}
        if active := [code for code in codes if code in self._columns.of]:
            reading, places = read_located(query.text)
            belief = self._believe([query], [reading])
            for code in active:
                earned = credit(belief, self._columns.of[code], self._guided, self._learned)
                found[code] = passages(belief, places, earned)
        return found

    def _believe(self, queries: Sequence[Query], readings: list[Reading]) -> Belief:
        batch = Batch(
            [reading.filed_in(query.branch) for query, reading in zip(queries, readings, strict=True)]
        )
        return believe(batch, self._guided.guess(batch, [query.root for query in queries]), self._learned)

    def _rankings(self, belief: Belief, top: int) -> Iterator[Ranking]:
        running = np.zeros((len(belief.batch), len(self._columns) + 1))
        np.cumsum(belief.confidences, axis=1, out=running[:, 1:])
        for row, best in enumerate(top_columns(belief.confidences, max(top, 2))):
            confidences = belief.confidences[row]
            suggestions = [
                self._suggestion(self._columns.codes[column], confidence, running[row])
                for column, confidence in zip(best.tolist(), confidences[best].tolist(), strict=True)
                if confidence > 0
            ]
            yield Ranking(
                suggestions=tuple(suggestions[:top]),
                safe=safe_node(suggestions, self._columns.taxonomy),
                close_second=has_close_second(suggestions),
                complements=self._complements(belief, row, best[0]) if suggestions else (),
                neighbours=self._neighbours(belief, row),
            )

    def _suggestion(self, code: str, confidence: float, running: Array) -> Suggestion:
        subtrees = [self._columns.below[step] for step in self._columns.taxonomy.path(code)]
        sums = (running.item(subtree.stop) - running.item(subtree.start) for subtree in subtrees)
        confidence = min(confidence, 1.0)
        return Suggestion(code, confidence, tuple([min(max(total, confidence), 1.0) for total in sums]))

    def _complements(self, belief: Belief, row: int, first: int) -> tuple[str, ...]:
        """Those that the court usually adds, then those of the guide that the text bears out."""
        codes, listed = self._columns.codes, self._guided.index["complements"]
        evidence = belief.guess.signals["lead"].scores[row]
        offered = sorted(
            listed.indices[listed.indptr[first] : listed.indptr[first + 1]], key=lambda c: -evidence[c]
        )
        usual = self._learned.model.complements.get(codes[first], []) if self._learned else []
        found = [code for code in usual if code in self._columns.of]
        found += [codes[column] for column in offered if evidence[column] >= _COMPLEMENT_EVIDENCE]
        return tuple(dict.fromkeys(found))[:_MOST_COMPLEMENTS]

    def _neighbours(self, belief: Belief, row: int) -> tuple[Neighbour, ...]:
        if not (self._learned and belief.shortlist and (ids := self._learned.model.case_ids)):
            return ()
        cases, similarities = (values[row, :_MOST_NEIGHBOURS].tolist() for values in belief.shortlist.nearest)
        found = zip(cases, similarities, strict=True)
        return tuple(Neighbour(ids[case], alike) for case, alike in found if alike >= _LEAST_SIMILARITY)
