"""Revises the guide's ranking with a court's history, as far as that history knows the kind of text."""

from typing import NamedTuple

import numpy as np

from classifier.evidence.arrays import Array, membership, softmax, top_columns
from classifier.evidence.batch import Batch
from classifier.evidence.cases import Linear, Nearest, Neighbours
from classifier.evidence.columns import Columns
from classifier.evidence.source import Signal
from classifier.ranking.guided import Guess
from classifier.ranking.model import Model

_SHORTLIST = 24
_CASES_FOR_HALF_TRUST = 1.0
_FLOOR = 1e-4


class Shortlist(NamedTuple):
    """The labels that a model weighs for each text. One more option, the last, is any other subject."""

    labels: Array
    subjects: Array
    """The column that each label stands for in this text: among namesakes, the one that the guide prefers."""
    open: Array
    features: dict[str, Array]
    signals: dict[str, Signal]
    nearest: Nearest
    kept: Array
    """The probability that each subject keeps from the guide, as the history knows nothing of it."""
    handed: Array
    """The rest, which the model shares out."""
    others: Array
    """How the last option divides among subjects."""


class LearnedRanker:
    def __init__(self, columns: Columns, model: Model) -> None:
        self.model = model
        self._linear, self._neighbours = Linear(model.arrays), Neighbours(model.arrays)
        members = [[columns.of[code] for code in label if code in columns.of] for label in model.labels]
        widest = max(1, *map(len, members))
        self._members = np.array([((group or [0]) * widest)[:widest] for group in members])
        self._alive = np.array([bool(group) for group in members])
        self._membership = membership(members, len(columns))

        places = ([columns.of[code]] if code in columns.of else [] for code in model.read_as)
        self._read_as = membership(places, len(columns))
        # A case whose subject has been retired no longer says what to suggest.
        seen = [self._read_as.T @ (model.arrays[form] @ self._alive) for form in ("summaries", "petitions")]
        self._trust = np.array([cases / (cases + _CASES_FOR_HALF_TRUST) for cases in seen], np.float32)
        weights = model.arrays["label_weights"]
        self._share = np.log((weights + 0.5) / (weights + 0.5).sum()).astype(np.float32)

    def shortlist(self, batch: Batch, guess: Guess) -> Shortlist:
        nearest = self._neighbours.nearest(batch)
        signals = self._linear.signals(batch) | self._neighbours.signals(batch, nearest)
        rows = np.arange(len(batch))[:, None]
        subjects = self._members[np.arange(len(self._members)), guess.logits[:, self._members].argmax(axis=2)]
        is_open = self._alive & guess.allowed[rows, subjects]
        linear = np.log(softmax(signals["linear"].scores) + 1e-9)
        guide = np.log(guess.probabilities @ self._membership.T + _FLOOR)
        rough = linear + 0.6 * self._share + 0.3 * guide + 2 * signals["votes"].scores
        labels = top_columns(np.where(is_open, rough, -np.inf), _SHORTLIST)
        subjects, is_open = subjects[rows, labels], is_open[rows, labels]

        others = guess.probabilities.copy()
        others[rows[:, :, None], self._members[labels]] = 0
        beyond = others.sum(axis=1, keepdims=True)
        of_label = {
            "linear": linear[rows, labels],
            "share": self._share[labels],
            "guide": guide[rows, labels],
            "votes": signals["votes"].scores[rows, labels],
            "closest": signals["closest"].scores[rows, labels],
        }
        of_other = {"other": np.ones_like(beyond), "other_guide": np.log(beyond + _FLOOR)}
        features = {name: np.hstack([values, 0 * beyond]) for name, values in of_label.items()}
        features |= {name: np.hstack([0 * of_label["share"], values]) for name, values in of_other.items()}

        trust = self._trust[[int(reading.whole) for reading in batch.readings]]
        trust *= np.interp(nearest.similarities[:, :1], self.model.arrays["reach"], (0, 1))
        handed = guess.probabilities * trust
        return Shortlist(
            labels=labels,
            subjects=subjects,
            open=np.hstack([is_open, beyond > 0]),
            features=features,
            signals=signals,
            nearest=nearest,
            kept=guess.probabilities - handed,
            handed=handed.sum(axis=1, keepdims=True),
            others=others / (beyond + 1e-30),
        )

    def options(self, shortlist: Shortlist) -> Array:
        """The model's own probability for each option."""
        logits = np.where(shortlist.open, np.float32(0), np.float32(-1e4))
        for name, values in shortlist.features.items():
            logits += self.model.weights.get(name, 0) * values
        return softmax(logits)

    def revise(self, shortlist: Shortlist) -> Array:
        """Texts by subjects: probabilities."""
        shares = shortlist.handed * self.options(shortlist) * shortlist.open
        probabilities: Array = shortlist.kept + shares[:, -1:] * shortlist.others
        np.add.at(probabilities, (np.arange(len(shares))[:, None], shortlist.subjects), shares[:, :-1])
        return probabilities
