"""Trains an encoder on the sparse model's side of the split, and judges it on the other side."""

import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from classifier.encoder.blend import CANDIDATES, clearly_positive, fit_weights, opinions
from classifier.encoder.combined import Combined, Encoder, Scope, form_of, reordered
from classifier.encoder.contract import BLEND, SHAPE, TOKENIZER, WEIGHTS, Lesson, Progress
from classifier.encoder.problems import EncoderProblem, Reason
from classifier.ranking.engine import Engine
from classifier.ranking.results import Example, Query, Suggestion
from classifier.taxonomy.tree import Taxonomy
from classifier.training.metrics import Answer, scores
from classifier.training.split import is_held_out, text_hash

Found = TypeVar("Found")

_MOST_JUDGED = 2000
_MOST_CHECKED = 500
_AT_ONCE = 64


class Study:
    def __init__(
        self,
        examples: Iterable[Example],
        taxonomy: Taxonomy,
        scope: Scope,
        report: Callable[[Progress], None] = lambda _: None,
    ) -> None:
        self._taxonomy, self._scope, self._report = taxonomy, scope, report
        self._training: list[Example] = []
        self._held_out: list[Example] = []
        for example in examples:
            if example.weight > 0 and example.text.strip() and any(map(self._active, example.codes)):
                (self._held_out if is_held_out(text_hash(example.text)) else self._training).append(example)
        self._held_out.sort(key=lambda example: text_hash(example.text))

    def lessons(self) -> list[Lesson]:
        lessons = self._lessons(self._training)
        if len({lesson.label for lesson in lessons}) < 2:
            raise EncoderProblem(Reason.TOO_FEW_CASES)
        return lessons

    def checks(self) -> list[Lesson]:
        return self._lessons(self._held_out)[:_MOST_CHECKED]

    def judge(self, folder: Path, engine: Engine, rival: Combined | None = None) -> dict[str, Any]:
        """Writes the encoder's blend with `engine`, and returns the scores behind it.

        `against_rival` is 1 if the two together are clearly right more often than `rival`, and -1 if less.
        """
        cases, rankings = [], []
        for case in self._held_out:
            (ranking,) = engine.rank([_query(case)], CANDIDATES)
            # As in use, where the true subject is unknown, the first suggestion decides what is in scope.
            if any(self._scope.covers(_query(case), s.code, self._taxonomy) for s in ranking.suggestions[:1]):
                cases.append(case)
                rankings.append(ranking)
            if len(cases) == _MOST_JUDGED:
                break
        predictor = Encoder(folder).predictor
        rows = self._in_chunks(cases, lambda chunk: predictor.probabilities([query.text for query in chunk]))
        heard = opinions(predictor, np.array(list(rows)), rankings)
        right = np.zeros(heard.sparse.shape, bool)
        for marks, case, ranking in zip(right, cases, rankings, strict=True):
            marks[: len(ranking.suggestions)] = [one.code in case.codes for one in ranking.suggestions]

        forms, blend, confidences = np.array([form_of(case.text) for case in cases]), {}, heard.sparse.copy()
        for form in sorted(set(forms.tolist())):
            alike = forms == form
            if weights := fit_weights(heard.rows(alike), right[alike]):
                blend[form], confidences[alike] = weights, heard.rows(alike).blended(weights)
        (folder / BLEND).write_text(json.dumps(blend), encoding="utf-8")

        suggested = {
            "sparse": [ranking.suggestions for ranking in rankings],
            "combined": [
                reordered(ranking.suggestions, row, self._taxonomy)
                for ranking, row in zip(rankings, confidences, strict=True)
            ],
        }
        if rival:
            found = self._in_chunks(cases, lambda chunk: rival.rank(chunk, 3))
            suggested["previous"] = [answered.ranking.suggestions for answered in found]
        answers = {name: list(map(_answer, cases, lists)) for name, lists in suggested.items()}
        hits = {
            name: np.array([one.right_within(1) for one in found], int) for name, found in answers.items()
        }
        gains = hits["combined"] - hits.get("previous", hits["combined"])
        return {
            "blend": blend,
            "judged": len(cases),
            "scores": {
                name: {measure: round(value, 4) for measure, value in scores(found).items()}
                for name, found in answers.items()
            },
            "against_rival": clearly_positive(gains) - clearly_positive(-gains),
        }

    def _in_chunks(
        self, cases: Sequence[Example], work: Callable[[list[Query]], Iterable[Found]]
    ) -> Iterator[Found]:
        for start in range(0, len(cases), _AT_ONCE):
            self._report(Progress("judging", len(cases), start))
            yield from work([_query(case) for case in cases[start : start + _AT_ONCE]])

    def _lessons(self, examples: Iterable[Example]) -> list[Lesson]:
        lessons = []
        for example in examples:
            codes = sorted(set(filter(self._active, example.codes)))
            if any(self._scope.covers(_query(example), code, self._taxonomy) for code in codes):
                label = tuple(tuple(self._taxonomy.path(code)) for code in codes)
                lessons.append(Lesson(example.text, label, example.weight))
        return lessons

    def _active(self, code: str) -> bool:
        return code in self._taxonomy and self._taxonomy[code].active


def carry_over(source: Path, into: Path) -> None:
    """Gives a new model the encoder of an older one, to be judged anew. It takes no space where it can."""
    into.mkdir(parents=True)
    for name in (WEIGHTS, TOKENIZER, SHAPE):
        with suppress(OSError):
            os.link(source / name, into / name)
        if not (into / name).exists():
            shutil.copyfile(source / name, into / name)


def _query(example: Example) -> Query:
    return Query(example.text, example.branch)


def _answer(case: Example, suggestions: Sequence[Suggestion]) -> Answer:
    first = suggestions[0].confidence if suggestions else 0
    return Answer(case.codes, [suggestion.code for suggestion in suggestions[:3]], first)
