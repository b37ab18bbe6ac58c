"""Triagem's engines beside the baselines: the same cases to learn from, and the same to be tested on."""

import time
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from classifier.evaluation.baselines import BASELINES
from classifier.evaluation.bench import Bench, Stored
from classifier.evaluation.measures import Bootstrap
from classifier.evaluation.plan import MOST_QUIZZED, MOST_STUDIED, Level, NotMeasurable, Reason, Stage
from classifier.evaluation.summary import at_level, overall
from classifier.ranking.model import Model
from classifier.training.fit import Fitter
from classifier.training.metrics import Answer, firsts
from classifier.training.split import Case

GUIDE, ENGINE, IN_USE = "guide", "engine", "in_use"


def compare(bench: Bench, in_use: Stored) -> dict[str, Any]:
    """Best first. The model in use is not fitted again, so it may have learned from other cases."""
    training = bench.split.training[:MOST_STUDIED]
    subjects = {bench.accepted(case)[0] for case in training}
    if len(subjects) < 2 or not bench.split.held_out or _has_one_word(training):
        raise NotMeasurable(Reason.TOO_FEW_CASES)
    testing = bench.unseen_by(in_use, Model.load(in_use.folder) if in_use.folder else None)[:MOST_QUIZZED]
    answers, seconds, served = {}, {}, [] if in_use.is_guide else bench.served(testing, in_use)
    if served:
        testing, answers[IN_USE] = [trial.case for trial in served], [trial.answer for trial in served]

    names = [GUIDE, ENGINE, *BASELINES]
    for step, name in enumerate(names):
        bench.report(Stage.COMPARING, step, len(names))
        started = time.perf_counter()
        answers[name] = _answers(bench, name, training, testing)
        seconds[name] = round(time.perf_counter() - started, 1)

    bootstrap, engine_right = Bootstrap([case.family for case in testing]), firsts(answers[ENGINE])[0]
    rows = [
        {
            "system": name,
            **overall(bootstrap, found),
            "n1": bootstrap.right_within(at_level(found, Level.N1, bench.taxonomy), 1),
            "against_engine": bootstrap.mean(np.subtract(firsts(found)[0], engine_right, dtype=int)),
            "seconds": seconds.get(name),
        }
        for name, found in answers.items()
    ]
    return {
        "counts": {
            "decided": len(bench.cases),
            "trained": len(training),
            "tested": len(testing),
            "encoded": sum(trial.encoded for trial in served),
        },
        "overall": overall(bootstrap, answers[ENGINE]),
        "systems": sorted(rows, key=lambda row: -row["top1"]["value"]),
    }


def _has_one_word(cases: Sequence[Case]) -> bool:
    return all((case.reading.words == cases[0].reading.words[0]).all() for case in cases)


def _answers(bench: Bench, name: str, training: Sequence[Case], testing: Sequence[Case]) -> list[Answer]:
    if name not in BASELINES:
        return bench.answers(testing, Fitter(training, bench.guided).fit() if name == ENGINE else None)
    texts, labels = [case.reading.words for case in training], [bench.accepted(case)[0] for case in training]
    # On a machine that also serves, OpenMP's threads spend far longer waiting for each other than working.
    with threadpool_limits(1, "openmp"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")  # A young history has many.
        fitted = BASELINES[name](texts, labels)
        confidences = fitted.predict_proba([case.reading.words for case in testing])
    return bench.answers_from(testing, confidences, fitted.classes_.tolist())
