"""How the sparse engine's scores move with the size of its history, and with one of its settings."""

from collections.abc import Sequence
from dataclasses import replace

from classifier.evaluation.bench import Bench
from classifier.evaluation.measures import Bootstrap, Row
from classifier.evaluation.parts import Parts
from classifier.evaluation.plan import MOST_QUIZZED, MOST_STUDIED, Stage
from classifier.ranking.model import Model
from classifier.training.fit import Fitter
from classifier.training.split import Case

_HALVINGS = 5
_LEAST_SIZE = 10
_RECITED = 500
_RARE_BONUSES = (-0.6, -0.3, 0.0, 0.3, 0.6, 1.0)
"""Added to the bonus that the engine gives a subject for being rare. Zero is the engine as it ships."""


def curves(bench: Bench, parts: Parts) -> dict[str, list[Row]]:
    """The learning curve starts from the guide alone. Each of its samples holds the smaller ones."""
    training, testing = parts.training[:MOST_STUDIED], parts.testing[:MOST_QUIZZED]
    sizes = [size for halving in range(_HALVINGS, 0, -1) if (size := len(training) >> halving) >= _LEAST_SIZE]
    bootstrap, steps = Bootstrap([case.family for case in testing]), len(sizes) + 1 + len(_RARE_BONUSES)

    def point(model: Model | None, learned: Sequence[Case]) -> Row:
        scores = bootstrap.scores(bench.answers(testing, model))
        recited = [answer.right_within(1) for answer in bench.answers(learned[:_RECITED], model)]
        on_training = round(sum(recited) / len(recited), 4) if recited else None
        return {name: scores[name] for name in ("top1", "top3", "macro_f1")} | {"training_top1": on_training}

    learning = [{"cases": 0} | point(None, [])]
    for step, size in enumerate([*sizes, len(training)]):
        bench.report(Stage.CURVES, step, steps)
        model = Fitter(training[:size], bench.guided).fit()
        learning.append({"cases": size} | point(model, training[:size]))
    validation = []
    for step, bonus in enumerate(_RARE_BONUSES, len(sizes) + 1):
        bench.report(Stage.CURVES, step, steps)
        tilted = replace(model, weights=model.weights | {"share": model.weights["share"] - bonus})
        validation.append({"rare_bonus": bonus} | point(tilted, training))
    return {"learning": learning, "validation": validation}
