"""Traces a subject's score back to the words and citations that gave it."""

import numpy as np

from classifier.evidence.arrays import Array
from classifier.evidence.batch import Sort
from classifier.evidence.reading import Places
from classifier.evidence.source import Signal
from classifier.ranking.guided import GuidedRanker
from classifier.ranking.learned import GUIDE_SIGNALS, LearnedRanker
from classifier.ranking.ranker import Belief
from classifier.ranking.results import Passage

_MOST_PASSAGES = 12
_LEAST_WORD_SHARE = 0.15
_WIDEST_GAP = 8


def credit(belief: Belief, column: int, guided: GuidedRanker, learned: LearnedRanker | None) -> Array:
    """What each occurrence in a batch of one text adds to a subject's log-odds."""
    weights = guided.weights_for(belief.batch.readings[0].whole)
    total = np.zeros(len(belief.batch.places))
    for name, signal in belief.guess.signals.items():
        total += _shared_out(signal, column, weights.get(name, 0))
    if learned and (shortlist := belief.shortlist):
        shares = learned.shares(shortlist)[0][0] * (shortlist.subjects[0] == column)
        if shares.any():
            from_model = shares.sum() / (shares.sum() + shortlist.kept[0, column])
            total *= 1 - from_model
            for name in GUIDE_SIGNALS:
                weight = from_model * learned.model.weights.get(name, 0)
                total += _shared_out(belief.guess.signals[name], column, weight)
            label = shortlist.labels[0, shares.argmax()]
            for name, signal in shortlist.signals.items():
                total += _shared_out(signal, label, from_model * learned.model.weights.get(name, 0))
    return total


def _shared_out(signal: Signal, column: int, weight: float) -> Array | float:
    gain = weight * signal.scores[0, column]
    if signal.support is None or gain <= 0:
        return 0.0
    support = signal.support(column)
    shares: Array = gain * support / (np.maximum(support, 0).sum() + 1e-9)
    return shares


def passages(belief: Belief, places: Places, credit: Array) -> list[Passage]:
    """The heaviest runs of words and citations, in the order of the text."""
    batch = belief.batch
    words, pairs, cited = (batch.sorts == sort for sort in Sort)
    of_word = credit[words]
    for member in (0, 1):
        of_word[batch.places[pairs] + member] += credit[pairs] / 2

    runs: list[Passage] = []
    for index in np.flatnonzero(of_word > _LEAST_WORD_SHARE * of_word.max(initial=0)).tolist():
        _, start, end = places.words[index]
        weight = float(of_word[index])
        if runs and start - runs[-1].end <= _WIDEST_GAP:
            before = runs.pop()
            start, weight = before.start, weight + before.weight
        runs.append(Passage(start, end, weight))
    citations = [
        Passage(citation.start, citation.end, float(weight), citation.display)
        for citation, weight in zip(places.cited, credit[cited], strict=True)
        if weight > 0
    ]

    chosen: list[Passage] = []
    for passage in sorted(citations + runs, key=lambda passage: -passage.weight):
        if all(passage.end <= other.start or other.end <= passage.start for other in chosen):
            chosen.append(passage)
            if len(chosen) == _MOST_PASSAGES:
                break
    return sorted(chosen, key=lambda passage: passage.start)
