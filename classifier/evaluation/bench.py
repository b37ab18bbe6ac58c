"""A court's decided cases, read once, on which engines are fitted and tried."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from classifier.encoder.combined import Answered, Combined, Encoder
from classifier.evaluation.plan import MOST_ENCODED, MOST_SERVED, TOP, NotMeasurable, Reason, Report, Stage
from classifier.evidence.arrays import Array, top_columns
from classifier.evidence.batch import Batch
from classifier.evidence.columns import Columns
from classifier.ranking.engine import Engine
from classifier.ranking.guided import GuidedRanker
from classifier.ranking.index import cached_index
from classifier.ranking.learned import LearnedRanker
from classifier.ranking.model import Model
from classifier.ranking.ranker import BATCH_SIZE, believe
from classifier.ranking.results import Example, Query
from classifier.taxonomy.tree import Taxonomy
from classifier.training.metrics import Answer
from classifier.training.split import Case, in_batches, split


class Stored(NamedTuple):
    """A model as it is served: the folder of its sparse part, and the encoders that revise it."""

    folder: Path | None = None
    encoders: Sequence[Encoder] = ()

    @property
    def is_guide(self) -> bool:
        return not (self.folder or self.encoders)


class Trial(NamedTuple):
    """How an engine did on one case, by itself and when told the case's root."""

    case: Case
    answer: Answer
    given_root: Answer
    encoded: bool = False


class Bench:
    def __init__(
        self,
        examples: Callable[[], Iterable[Example]],
        taxonomy: Taxonomy,
        *,
        cache: Path,
        report: Report = lambda *_: None,
    ) -> None:
        """`examples` is called again for the texts that a stored model ranks, so that none is kept."""
        self.taxonomy, self.report = taxonomy, report
        self._examples, self._cache, self._columns = examples, cache, Columns(taxonomy)
        self._accepted: dict[str, list[str]] = {}
        self.split = split(self._noted(examples()), self._columns)
        self.cases = sorted(self.split.cases, key=lambda case: case.hash)
        """Hashes shuffle them, so any first few are a fair sample."""
        if not self.cases:
            raise NotMeasurable(Reason.TOO_FEW_CASES)

    def _noted(self, examples: Iterable[Example]) -> Iterator[Example]:
        for step, example in enumerate(examples):
            self.report(Stage.READING, step, 0)
            self._accepted[example.id] = [code for code in example.codes if code in self._columns.of]
            yield example

    @cached_property
    def guided(self) -> GuidedRanker:
        return GuidedRanker(self._columns, cached_index(self._columns, self._cache))

    def accepted(self, case: Case) -> list[str]:
        """Its label, with the recorded subject first."""
        return self._accepted[case.id]

    def _root(self, case: Case) -> str:
        return self.taxonomy.path(self.accepted(case)[0])[0]

    def answers_from(self, cases: Sequence[Case], confidences: Array, codes: Sequence[str]) -> list[Answer]:
        """`confidences` has a row for each case and a column for each code."""
        return [
            Answer(self.accepted(case), [codes[at] for at in best[row[best] > 0]], float(row[best[0]]))
            for case, row, best in zip(cases, confidences, top_columns(confidences, TOP), strict=True)
        ]

    def answers(self, cases: Sequence[Case], model: Model | None, given_root: bool = False) -> list[Answer]:
        """Those of the sparse engine, or with no model of the guide alone."""
        guided, learned = self.guided, LearnedRanker(self._columns, model) if model else None

        def on_batch(chunk: Sequence[Case], batch: Batch) -> list[Answer]:
            guess = guided.guess(batch, [self._root(case) if given_root else None for case in chunk])
            return self.answers_from(chunk, believe(batch, guess, learned).confidences, self._columns.codes)

        return list(chain.from_iterable(in_batches(cases, on_batch)))

    def trials(self, cases: Sequence[Case], model: Model) -> list[Trial]:
        return list(map(Trial, cases, self.answers(cases, model), self.answers(cases, model, True)))

    def unseen_by(self, stored: Stored, model: Model | None) -> list[Case]:
        """The held-out cases, less any that the model learned all the same, as when a text has changed."""
        learned = set(model.case_ids if model else ())
        families = {case.family for case in self.cases if case.id in learned}
        unseen = [case for case in self.split.held_out if case.family not in families]
        if not unseen:
            raise NotMeasurable(Reason.NONE_UNSEEN)
        return unseen[: MOST_ENCODED if stored.encoders else MOST_SERVED]

    def served(self, cases: Sequence[Case], stored: Stored) -> list[Trial]:
        """Ranks the texts themselves, exactly as the workers do. A case that has gone since is left out."""
        sparse = Engine(self.taxonomy, model=stored.folder, cache=self._cache)
        engine, wanted = Combined(sparse, self.taxonomy, stored.encoders), {case.id: case for case in cases}
        texts = ((wanted[one.id], one) for one in self._examples() if one.id in wanted)
        trials: list[Trial] = []
        while chunk := list(islice(texts, BATCH_SIZE)):
            self.report(Stage.RANKING, len(trials), len(cases))
            free = engine.rank([Query(one.text, one.branch) for _, one in chunk], TOP)
            told = engine.rank([Query(one.text, one.branch, self._root(case)) for case, one in chunk], TOP)
            for (case, _), alone, rooted in zip(chunk, free, told, strict=True):
                answers = self._answer(case, alone), self._answer(case, rooted)
                trials.append(Trial(case, *answers, encoded=alone.encoder is not None))
        if not trials:
            raise NotMeasurable(Reason.TOO_FEW_CASES)
        return sorted(trials, key=lambda trial: trial.case.hash)

    def _answer(self, case: Case, answered: Answered) -> Answer:
        found = answered.ranking.suggestions
        return Answer(self.accepted(case), [one.code for one in found], found[0].confidence if found else 0.0)
