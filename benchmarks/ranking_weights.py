"""Refits the weights that the package ships: `python -m benchmarks.ranking_weights`.

It reads the model-written petitions and claims-train. No corpus that the benchmark scores is used.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.optimize import minimize_scalar

from benchmarks.ranking_data import Document, corpus, examples, whole_table
from classifier.evidence.arrays import Array, softmax
from classifier.evidence.batch import Batch
from classifier.evidence.columns import Columns
from classifier.evidence.profiles import Profiles
from classifier.guide.entries import load_guide
from classifier.ranking.guided import GuidedRanker
from classifier.ranking.index import build_index
from classifier.ranking.weights import WEIGHTS
from classifier.training.fit import Fitter
from classifier.training.listwise import Lists, fit_listwise, joined
from classifier.training.split import Case, in_batches, split
from classifier.training.weighing import fit_weights

# What each signal was expected to be worth. A fit on a hundred petitions may move them only so far.
GUIDE_START = {
    "wording": 5.0,
    "facts": 3.0,
    "requests": 1.5,
    "lead": 1.5,
    "subtree": 2.5,
    "parent": 1.0,
    "root": 2.5,
    "namesake": 5.0,
    "title": 1.0,
    "parent_title": 1.5,
    "citations": 1.5,
    "volume": 0.8,
    "accessory": -0.4,
    "unlisted": -0.5,
    "is_root": -2.0,
    "foreign": -3.0,
}
_HEADER = """\
# What each signal adds to a subject's log-odds. `python -m benchmarks.ranking_weights` writes this file.
# petition, summary: the guide's ranker, for whole petitions and for any other text.
# learned: where a model's own weights start, and stay while the court has few cases.
"""
_LIKELY, _SAMPLED = 100, 50


def guide_lists(ranker: GuidedRanker, documents: Sequence[Document]) -> Iterator[Lists]:
    """Each document's likeliest subjects, and a sample of the others that stands for them all."""
    cases = split(examples(documents), ranker.columns)
    others = len(ranker.columns) - _LIKELY
    places = np.r_[:_LIKELY, _LIKELY + np.linspace(0, others, _SAMPLED, endpoint=False).astype(int)]
    offsets = np.r_[np.zeros(_LIKELY), np.full(_SAMPLED, np.log(others / _SAMPLED))].astype(np.float32)

    def lists(chunk: Sequence[Case], batch: Batch) -> Lists:
        guess, right = ranker.guess(batch), ranker.columns.marked(case.label for case in chunk)
        options = np.argsort(-guess.logits - 1000 * right)[:, places]
        features = [np.take_along_axis(guess.signals[name].scores, options, 1) for name in GUIDE_START]
        return Lists(
            features=np.stack(features, axis=2),
            offsets=np.tile(offsets, (len(chunk), 1)),
            right=np.take_along_axis(right, options, 1),
            weights=np.ones(len(chunk)),
        )

    return in_batches(cases.training + cases.held_out, lists)


def fit_guide(lists: Lists, *, pull: float, mislabelled: float) -> Array:
    """Weights that order subjects well in spite of wrong labels."""
    start = np.array(list(GUIDE_START.values()))
    return fit_listwise(lists, start, pull, mislabelled)


def calibrated(lists: Lists, weights: Array) -> Array:
    """The weights scaled so that the first suggestion is right as often as its confidence says."""
    logits = lists.features @ weights
    right = lists.right[np.arange(len(logits)), logits.argmax(axis=1)]

    def brier(scale: float) -> float:
        return float(np.mean((softmax(scale * logits + lists.offsets)[:, :_LIKELY].max(axis=1) - right) ** 2))

    return weights * float(minimize_scalar(brier, bounds=(0.2, 2)).x)


def fit_learned(ranker: GuidedRanker) -> dict[str, float]:
    """On small histories: a large one soon moves the weights by itself."""
    cases = split(examples(corpus("claims-train")[:7000]), ranker.columns).training
    bounds = pairwise([0, 200, 400, 900, 1400, 2400, 3400, len(cases)])
    unseen = (sample for start, end in bounds for sample in Fitter(cases[start:end], ranker).unseen())
    return fit_weights(unseen, {}, pull=1.0)


def _named(weights: Array) -> dict[str, float]:
    return dict(zip(GUIDE_START, weights.round(2).tolist(), strict=True))


def main() -> None:
    columns = Columns(whole_table())
    ranker = GuidedRanker(columns, build_index(Profiles(columns, load_guide())))
    ranker.weights = {"petition": GUIDE_START, "summary": GUIDE_START}
    petitions = joined(guide_lists(ranker, corpus("written")))
    summaries = joined(guide_lists(ranker, corpus("claims-train")[:4000]))
    # Written petitions are easier than real ones, so their weights are not sharpened to match.
    ranker.weights = tables = {
        "petition": _named(fit_guide(petitions, pull=1.0, mislabelled=0.01)),
        "summary": _named(calibrated(summaries, fit_guide(summaries, pull=10.0, mislabelled=0.05))),
    }
    tables["learned"] = fit_learned(ranker)
    sections = (
        f"\n[{table}]\n" + "".join(f"{name} = {weight}\n" for name, weight in weights.items())
        for table, weights in tables.items()
    )
    WEIGHTS.write_text(_HEADER + "".join(sections), encoding="utf-8")
    print(WEIGHTS.read_text(encoding="utf-8"))


if __name__ == "__main__":
    main()
