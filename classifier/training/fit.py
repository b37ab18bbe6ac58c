"""Fits a model to the training cases."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, vstack

from classifier.evidence.arrays import Array, Sparse, Stored, sparse, unit_rows
from classifier.evidence.cases import case_vectors, case_view, comparable
from classifier.ranking.guided import GuidedRanker
from classifier.ranking.learned import LearnedRanker
from classifier.ranking.model import Model
from classifier.training.linear import fit_linear
from classifier.training.listwise import Lists, fit_listwise
from classifier.training.split import Case, batches
from classifier.training.vocabulary import vocabulary

_FOLDS = 5
_ENOUGH_TO_CALIBRATE = 2000
_MOST_TO_CALIBRATE = 4000
_PULL = 3.0
_LEAST_GUESS = 0.005
_USUAL_COMPLEMENT = 0.5


class Fitter:
    """Holds the cases as vectors, so that models on different parts of them are cheap."""

    def __init__(self, cases: Sequence[Case], guided: GuidedRanker) -> None:
        self._cases, self._guided = cases, guided
        self._labels = sorted({case.label for case in cases})
        position = {label: index for index, label in enumerate(self._labels)}
        self._case_labels = np.array([position[case.label] for case in cases], np.int32)
        self._weights = np.array([case.weight for case in cases], np.float32)
        self._whole = np.array([case.reading.whole for case in cases])
        self._vocabulary = vocabulary(cases, len(self._labels), guided.index)
        vectors, guesses = [], []
        for _, batch in batches(cases):
            vectors.append(case_vectors(case_view(batch, self._vocabulary), len(self._vocabulary["terms"])))
            guess = guided.guess(batch).probabilities
            guesses.append(csr_array(guess * (guess >= _LEAST_GUESS)))
        self._vectors: Sparse = vstack(vectors, format="csr")
        self._guesses: Sparse = vstack(guesses, format="csr")

    def fit(self) -> Model:
        """The sources learn from every case. Their weights come from cases that trial sources did not see."""
        prior = self._guided.weights["learned"]
        parts = zip(*self.unseen_lists(list(prior)), strict=True)
        weights = fit_listwise(Lists(*map(np.concatenate, parts)), np.array(list(prior.values())), _PULL)
        return replace(
            self._model(np.arange(len(self._cases))),
            weights=dict(zip(prior, weights.round(4).tolist(), strict=True)),
            complements=self._complements(),
            case_ids=[case.id for case in self._cases],
        )

    def unseen_lists(self, names: list[str]) -> Iterator[Lists]:
        """Shortlists by cross-validation, for as many folds as it takes to have enough."""
        everything = np.arange(len(self._cases))
        done = 0
        for fold in range(min(_FOLDS, len(everything))):
            unseen = everything[fold::_FOLDS][:_MOST_TO_CALIBRATE]
            ranker = LearnedRanker(self._guided.columns, self._model(np.setdiff1d(everything, unseen)))
            for cases, batch in batches([self._cases[index] for index in unseen]):
                shortlist = ranker.shortlist(batch, self._guided.guess(batch))
                right = self._guided.columns.marked(case.label for case in cases)
                other = (shortlist.others * right).sum(axis=1, keepdims=True)
                yield Lists(
                    features=np.stack([shortlist.features[name] for name in names], axis=2),
                    offsets=np.where(shortlist.open, np.float32(0), np.float32(-1e4)),
                    right=shortlist.handed
                    * np.hstack([np.take_along_axis(right, shortlist.subjects, 1), other]),
                    weights=np.array([case.weight for case in cases]),
                    elsewhere=(shortlist.kept * right).sum(axis=1),
                )
            done += len(unseen)
            if done >= _ENOUGH_TO_CALIBRATE:
                return

    def _model(self, chosen: Array) -> Model:
        vectors, labels, weights = self._vectors[chosen], self._case_labels[chosen], self._weights[chosen]
        count = len(self._labels)
        read_as = np.unique(self._guesses.indices)
        guesses = self._guesses[chosen][:, read_as].T.tocsr()

        def tally(of_form: Array) -> Sparse:
            return guesses @ sparse(weights * of_form, np.arange(len(chosen)), labels, (len(chosen), count))

        arrays: Stored = {
            **self._vocabulary,
            "linear": fit_linear(unit_rows(vectors, slack=0.1), labels, weights, count),
            "label_weights": np.bincount(labels, weights, count),
            "cases": unit_rows(comparable(vectors)).T.tocsr(),
            "case_labels": labels,
            "case_weights": weights,
            "petitions": tally(self._whole[chosen]),
            "summaries": tally(~self._whole[chosen]),
            "reach": np.array([0.0, 0.1]),
        }
        return Model(
            labels=[list(label) for label in self._labels],
            read_as=[self._guided.columns.codes[column] for column in read_as],
            weights={},
            arrays=arrays,
        )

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
