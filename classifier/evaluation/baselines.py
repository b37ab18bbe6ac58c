"""Textbook classifiers, on the same normalised and masked words that the engine reads."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import Any, Protocol, cast

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from classifier.evidence.arrays import Array

MOST_WORDS = 30_000
MOST_BOOSTED = 120
"""Boosting grows a tree for each subject in each round, so it learns only the commonest subjects."""
_DIMENSIONS = 100
_NEIGHBOURS = 15


class Fitted(Protocol):
    classes_: Array

    def predict_proba(self, texts: Sequence[Array], /) -> Array: ...


Baseline = Callable[[Sequence[Array], Sequence[str]], Fitted]
"""Learns from the word keys of each text, and its subject."""


def _fit(texts: Sequence[Array], labels: Sequence[str], tfidf: bool, *steps: Any) -> Fitted:
    counts = CountVectorizer(analyzer=np.ndarray.tolist, max_features=MOST_WORDS, dtype=np.float32)
    weighing = TfidfTransformer(sublinear_tf=True) if tfidf else "passthrough"
    return cast(Fitted, make_pipeline(counts, weighing, *steps).fit(texts, labels))


def naive_bayes(texts: Sequence[Array], labels: Sequence[str], *, tfidf: bool) -> Fitted:
    return _fit(texts, labels, tfidf, MultinomialNB(alpha=0.01 if tfidf else 0.1))


def neighbours(texts: Sequence[Array], labels: Sequence[str], *, tfidf: bool) -> Fitted:
    voting = KNeighborsClassifier(min(_NEIGHBOURS, len(texts)), weights="distance", metric="cosine")
    return _fit(texts, labels, tfidf, voting)


def boosting(texts: Sequence[Array], labels: Sequence[str], *, tfidf: bool) -> Fitted:
    """The trees need dense input, so the words are first reduced to their main components."""
    common = dict(Counter(labels).most_common(MOST_BOOSTED))
    kept = [at for at, label in enumerate(labels) if label in common]
    texts, labels = [texts[at] for at in kept], [labels[at] for at in kept]
    components = TruncatedSVD(min(_DIMENSIONS, len(np.unique(np.concatenate(texts)))), random_state=0)
    trees = HistGradientBoostingClassifier(
        max_iter=40, max_leaf_nodes=8, max_bins=32, l2_regularization=3, early_stopping=False, random_state=0
    )
    return _fit(texts, labels, tfidf, components, trees)


def lstm(texts: Sequence[Array], labels: Sequence[str]) -> Fitted:
    """Imported by name, so that torch is loaded only when it is asked for."""
    return cast(Fitted, import_module("classifier.evaluation.lstm").Lstm(texts, labels))


BASELINES: dict[str, Baseline] = {
    **{
        f"{fit.__name__}_{features}": partial(fit, tfidf=features == "tfidf")
        for fit in (naive_bayes, neighbours, boosting)
        for features in ("counts", "tfidf")
    },
    "lstm": lstm,
}
