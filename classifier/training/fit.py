"""Fits a model to the training cases."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import compress

import numpy as np
from scipy.sparse import vstack

from classifier.evidence.arrays import Array, Sparse, at_least, membership, sparse
from classifier.evidence.batch import Batch
from classifier.evidence.cases import case_vectors, for_comparing, nearest_to
from classifier.ranking.guided import GuidedRanker
from classifier.ranking.learned import FORMS, LearnedRanker
from classifier.ranking.model import Model
from classifier.training.linear import fit_linear
from classifier.training.split import Case, in_batches
from classifier.training.vocabulary import vocabulary
from classifier.training.weighing import Sample, fit_weights, samples

_FOLDS = 5
_ENOUGH_TO_CALIBRATE = 2000
_MOST_TO_CALIBRATE = 4000
_PULL = 3.0
# Tips near ties towards the rarer label: overall accuracy stays, and that of rare subjects rises.
_RARE_LABEL_BONUS = 0.1
_LEAST_GIST = 0.005
_MOST_GISTS = 30_000
_PROBES = 200
_USUAL_COMPLEMENT = 0.5


class Fitter:
    """Holds the cases as vectors, so that models on different parts of them are cheap."""

    def __init__(self, cases: Sequence[Case], guided: GuidedRanker) -> None:
        self._cases, self._guided = cases, guided
        self._labels = sorted({case.label for case in cases})
        position = {label: index for index, label in enumerate(self._labels)}
        self._case_labels = np.array([position[case.label] for case in cases], np.int32)
        self._weights = np.array([case.weight for case in cases], np.float32)
        self._forms = np.array([case.reading.whole for case in cases], int)
        self._vocabulary = vocabulary(cases, len(self._labels), guided.index["common"])
        parts = zip(*in_batches(cases, self._vectorise), strict=True)
        self._vectors, self._comparable = (vstack(part, "csr") for part in parts)
        self._gists = self._guide_readings()

    def _vectorise(self, _: Sequence[Case], batch: Batch) -> tuple[Sparse, Sparse]:
        vectors = case_vectors(batch, self._vocabulary)
        return vectors, for_comparing(vectors)

    def _guide_readings(self) -> Sparse:
        """Cases by subjects. Of a vast history a sample will do, with the cases that outweigh the rest."""
        is_read = (np.arange(len(self._cases)) < _MOST_GISTS) | (self._weights > np.median(self._weights))
        cases = list(compress(self._cases, is_read))
        gists = in_batches(cases, lambda _, batch: at_least(self._guided.guess(batch).gist, _LEAST_GIST))
        rows = membership(([row] for row in np.flatnonzero(is_read).tolist()), len(self._cases)).T
        return (rows @ vstack(list(gists), "csr")).tocsr()

    def fit(self) -> Model:
        """The sources learn from every case. Their weights come from cases that trial sources did not see."""
        with ThreadPoolExecutor(1) as pool:
            model = pool.submit(self.trial, np.arange(len(self._cases)))
            weights = fit_weights(self.unseen(), self._guided.weights["learned"], _PULL)
        weights["share"] = round(weights["share"] - _RARE_LABEL_BONUS, 3)
        ids = [case.id for case in self._cases]
        return replace(model.result(), weights=weights, complements=self._complements(), case_ids=ids)

    def unseen(self) -> Iterator[Sample]:
        """Cross-validation, for only as many folds as it takes to have enough cases."""
        everything = np.arange(len(self._cases))
        done = 0
        for fold in range(min(_FOLDS, len(everything))):
            unseen = everything[fold::_FOLDS][:_MOST_TO_CALIBRATE]
            trial = LearnedRanker(self._guided.columns, self.trial(np.setdiff1d(everything, unseen)))
            yield from samples([self._cases[index] for index in unseen], self._guided, trial)
            done += len(unseen)
            if done >= _ENOUGH_TO_CALIBRATE:
                return

    def trial(self, chosen: Array) -> Model:
        """The sources fitted on the cases at these positions, with no weights yet."""
        labels, weights, count = self._case_labels[chosen], self._weights[chosen], len(self._labels)
        read_as = np.unique(self._gists.indices)
        gists = self._gists[chosen][:, read_as].T.tocsr()
        cases = self._comparable[chosen].T.tocsr()
        arrays = {
            **self._vocabulary,
            "linear": fit_linear(self._vectors, chosen, labels, weights, count),
            "label_weights": np.bincount(labels, weights, count),
            "cases": cases,
            "case_labels": labels,
            "case_weights": weights,
            "usual_similarity": np.array([self._usual(chosen, form, cases) for form in range(len(FORMS))]),
        }
        for form, name in enumerate(FORMS):
            of_form = weights * (self._forms[chosen] == form)
            arrays[name] = gists @ sparse(of_form, np.arange(len(chosen)), labels, (len(chosen), count))
        return Model(
            labels=[list(label) for label in self._labels],
            read_as=[self._guided.columns.codes[column] for column in read_as],
            weights={},
            arrays=arrays,
        )

    def _usual(self, chosen: Array, form: int, cases: Sparse) -> float:
        """A similarity that most cases of this form have with their next closest. The closest is itself."""
        probes = self._vectors[chosen[self._forms[chosen] == form][:_PROBES]]
        closest = nearest_to(probes, cases).similarities[:, 1:2]
        return max(float(np.quantile(closest, 0.1)), 0.05) if closest.size else 1.0

    def _complements(self) -> dict[str, list[str]]:
        """For each subject, the complements that most of its cases have."""
        cases = Counter(code for case in self._cases for code in case.label)
        added: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for case in self._cases:
            for code in case.label if case.complements else ():
                added[code].update(sorted(set(case.complements) - {code}))
        return {
            code: [
                other
                for other, times in tally.most_common()
                if times > max(_USUAL_COMPLEMENT * cases[code], 1)
            ]
            for code, tally in added.items()
        }
