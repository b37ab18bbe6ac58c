"""Revises the guide's ranking with a court's history, as far as that history knows the kind of text."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from classifier.evidence.arrays import Array, Sparse, membership, softmax, top_columns
from classifier.evidence.batch import Batch
from classifier.evidence.cases import Linear, Nearest, Neighbours, nearest
from classifier.evidence.columns import Columns
from classifier.evidence.source import Signal, Source
from classifier.ranking.guided import Guess
from classifier.ranking.model import Model

MODEL_SOURCES = (Linear, Neighbours)
GUIDE_SIGNALS = ("lead", "title", "subtree")
"""The guide's signals that a model weighs again, for the subject of each label."""
FORMS = ("summaries", "petitions")
CLOSED = np.float32(-1e4)

_SHORTLIST = 24
# The cases on a subject that earn half the trust: if texts of their form are rare, and if they are usual.
_HALF_TRUST = (4.0, 0.2)
_NARROW_SHARE = 0.2
# Similarities, as shares of what most cases have with their next closest.
_FAR, _NEAR = 0.35, 0.7
_MOST_EXPECTED = 0.3
_ALIKE, _TWIN = 0.8, 0.95
_LEAST_FOR_TWINS = 0.65
_FLOOR = 1e-4


class Shortlist(NamedTuple):
    """The labels that a model weighs for each text, and what it knows of them."""

    labels: Array
    subjects: Array
    """The column that each label stands for in this text: among namesakes, the one that the guide prefers."""
    open: Array
    features: dict[str, Array]
    others: Array
    """The guide's probabilities given that the subject is none of these labels."""
    doubts: dict[str, Array]
    """Features of the text, for the chance that the subject is none of these labels."""
    handed: Array
    """The share of each text's probability that the model decides."""
    kept: Array
    """The rest, as the guide divides it among the subjects that the history does not know."""
    signals: dict[str, Signal]
    nearest: Nearest


class LearnedRanker:
    def __init__(self, columns: Columns, model: Model) -> None:
        self.model = model
        self.sources: list[Source] = [source(model.arrays) for source in MODEL_SOURCES]
        members = [[columns.of[code] for code in label if code in columns.of] for label in model.labels]
        widest = max(1, *map(len, members))
        self._members = np.array([((group or [0]) * widest)[:widest] for group in members])
        self._alive = np.array([bool(group) for group in members])
        self._membership = membership(members, len(columns))
        weights = model.arrays["label_weights"] + 0.5
        self._share = np.log(weights / weights.sum()).astype(np.float32)

        places = ([columns.of[code]] if code in columns.of else [] for code in model.read_as)
        read_as = membership(places, len(columns)).T
        tallies = [read_as @ model.arrays[form] for form in FORMS]
        both = tallies[0] + tallies[1]
        self._habits = (both / (both.sum(axis=1)[:, None] + 1)).tocsr().astype(np.float32)
        self._trust = np.array(
            [_trust(tally, self._alive, both.sum() + 1e-9) for tally in tallies], np.float32
        )

    def shortlist(self, batch: Batch, guess: Guess) -> Shortlist:
        signals = {name: signal for source in self.sources for name, signal in source.signals(batch).items()}
        features = {name: signal.scores for name, signal in signals.items()} | {
            "share": np.broadcast_to(self._share, signals["linear"].scores.shape),
            "guide": np.log(guess.probabilities @ self._membership.T + _FLOOR),
            "habit": np.log(guess.gist @ self._habits + 0.002),
            # With a negative weight it flattens the top of the list, as noisy labels require.
            "favourite": np.sqrt(softmax(signals["linear"].scores + 0.6 * self._share)),
        }
        rows = np.arange(len(batch))[:, None]
        subjects = self._members[np.arange(len(self._members)), guess.logits[:, self._members].argmax(axis=2)]
        is_open = self._alive & guess.allowed[rows, subjects]
        rough = features["linear"] + 0.4 * (features["share"] + features["guide"] + features["votes"])
        labels = top_columns(rough + CLOSED * ~is_open, _SHORTLIST)
        subjects, is_open = subjects[rows, labels], is_open[rows, labels]

        others = guess.probabilities.copy()
        listed_rows, listed = np.nonzero(is_open)
        others[listed_rows[:, None], self._members[labels[listed_rows, listed]]] = 0
        beyond = others.sum(axis=1)
        closest = (features["closest"][rows, labels] * is_open).max(axis=1)
        handed, kept = self._divide(batch, guess, closest)
        return Shortlist(
            labels=labels,
            subjects=subjects,
            open=is_open,
            features={name: values[rows, labels] for name, values in features.items()}
            | {name: guess.signals[name].scores[rows, subjects] for name in GUIDE_SIGNALS},
            others=others / (beyond[:, None] + 1e-30),
            doubts={
                "doubt": np.ones_like(beyond),
                "doubt_guide": np.log(beyond + _FLOOR),
                "doubt_closest": closest,
            },
            handed=handed,
            kept=kept,
            signals=signals,
            nearest=nearest(batch, self.model.arrays),
        )

    def _divide(self, batch: Batch, guess: Guess, similarities: Array) -> tuple[Array, Array]:
        """History counts if it has texts of the same form, that the guide read alike, and that are close.

        It also counts for a near twin of a case, however the guide reads it.
        """
        forms = [int(reading.whole) for reading in batch.readings]
        usual = self.model.arrays["usual_similarity"][forms]
        near = np.interp(similarities / np.minimum(usual, _MOST_EXPECTED), (_FAR, _NEAR), (0, 1))
        twin = np.interp(similarities / np.maximum(usual, _LEAST_FOR_TWINS), (_ALIKE, _TWIN), (0, 1))
        near, twin = np.array([near, twin], np.float32)[:, :, None]
        trust = np.maximum(self._trust[forms] * near, twin)
        handed = np.minimum((guess.gist * trust).sum(axis=1, keepdims=True), 1)
        kept = guess.probabilities * (1 - trust)
        return handed, kept * ((1 - handed) / (kept.sum(axis=1, keepdims=True) + 1e-12))

    def shares(self, shortlist: Shortlist) -> tuple[Array, Array]:
        """The probability that the model gives to each label, and to all other subjects."""
        weights = self.model.weights
        doubt = 1 / (1 + np.exp(-_weighed(shortlist.doubts, weights)))[:, None]
        doubt *= shortlist.others.any(axis=1, keepdims=True)
        labels = softmax(_weighed(shortlist.features, weights) + CLOSED * ~shortlist.open)
        return shortlist.handed * (1 - doubt) * labels, shortlist.handed * doubt

    def revise(self, shortlist: Shortlist) -> Array:
        """Texts by subjects: probabilities."""
        of_labels, of_others = self.shares(shortlist)
        probabilities: Array = shortlist.kept + of_others * shortlist.others
        np.add.at(probabilities, (np.arange(len(of_labels))[:, None], shortlist.subjects), of_labels)
        return probabilities


def _trust(tally: Sparse, alive: Array, history: float) -> Array:
    """For each subject, how well the history knows the texts of one form that the guide reads as it."""
    # A case whose label has been retired no longer says what to suggest.
    seen, by_label = tally @ alive, tally.sum(axis=0)
    total = by_label.sum() + 1e-9
    # With one or two labels a model has learnt no contrast, and would claim whatever comes near.
    narrowness = np.sum((by_label / total) ** 2)
    half = np.interp(total / history, (0, 0.3), _HALF_TRUST) + _NARROW_SHARE * total * narrowness**2
    trust: Array = seen**2 / (seen**2 + half**2)
    return trust


def _weighed(features: Mapping[str, Array], weights: Mapping[str, float]) -> Array:
    """A feature newer than the model counts for nothing."""
    total: Array = np.sum([weights.get(name, 0) * values for name, values in features.items()], axis=0)
    return total
