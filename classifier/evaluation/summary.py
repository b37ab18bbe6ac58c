"""From an engine's trials to every table of its evaluation."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import product
from typing import Any

from classifier.evaluation.bench import Trial
from classifier.evaluation.measures import Bootstrap, Row, coverage
from classifier.evaluation.plan import TOP, Level
from classifier.taxonomy.tree import Taxonomy
from classifier.training.metrics import Answer, scores

Cells = dict[str, list[tuple[str, str, list[str]]]]
"""For each level: a recorded subject, the one suggested, and the ids of those cases. The fullest first."""


def at_level(answers: Sequence[Answer], level: Level, taxonomy: Taxonomy) -> list[Answer]:
    cut = cache(lambda code: taxonomy.path(code)[: level.depth][-1])
    return [
        Answer(list(map(cut, accepted)), list(map(cut, suggested)), confidence)
        for accepted, suggested, confidence in answers
    ]


def overall(bootstrap: Bootstrap, answers: Sequence[Answer]) -> Row:
    plain = scores(answers)
    return bootstrap.scores(answers) | {
        name: round(plain[name], 4) for name in ("coverage_at_90", "calibration_error")
    }


def summarise(trials: Sequence[Trial], by_guide: Sequence[Answer], taxonomy: Taxonomy) -> dict[str, Any]:
    """`by_guide` is what the guide alone answers for the same cases."""
    bootstrap = Bootstrap([trial.case.family for trial in trials])
    answers = {False: [trial.answer for trial in trials], True: [trial.given_root for trial in trials]}
    views = {
        (given, level): at_level(answers[given], level, taxonomy) for given, level in product(answers, Level)
    }
    rows = [
        {"by": by, "group": group, "level": level.value, "root_given": given} | row
        for by, scored in _groupings(trials, bootstrap, taxonomy).items()
        for (given, level), view in views.items()
        for group, row in scored(view).items()
    ]
    return {
        "overall": overall(bootstrap, answers[False]),
        "guide": overall(bootstrap, by_guide),
        "scores": rows,
        "subjects": [
            {"level": level.value, "root_given": given} | row
            for (given, level), view in views.items()
            for row in sorted(bootstrap.by_subject(view), key=lambda row: (-row["cases"], -row["suggested"]))
        ],
        "top_k": [
            {
                "k": places,
                "right": bootstrap.right_within(answers[False], places),
                "right_given_root": bootstrap.right_within(answers[True], places),
            }
            for places in range(1, TOP + 1)
        ],
        "reliability": bootstrap.reliability(answers[False]),
        "coverage": coverage(answers[False]),
    }


def _groupings(
    trials: Sequence[Trial], bootstrap: Bootstrap, taxonomy: Taxonomy
) -> dict[str, Callable[[Sequence[Answer]], dict[str, Row]]]:
    """How to score all cases, each branch and each root. A branch is some cases, and a root some subjects."""
    members = defaultdict(list)
    for at, trial in enumerate(trials):
        members[str(trial.case.reading.branch or "")].append(at)
    branches = {name: Bootstrap([trials[at].case.family for at in members[name]]) for name in sorted(members)}
    return {
        "all": lambda view: {"": bootstrap.scores(view)},
        "branch": lambda view: {
            name: within.scores([view[at] for at in members[name]]) for name, within in branches.items()
        },
        "root": partial(bootstrap.by_group, group_of=cache(lambda code: taxonomy.path(code)[0])),
    }


def confusion(trials: Sequence[Trial], taxonomy: Taxonomy) -> Cells:
    """Within a cell, the cases that the engine was surest of come first."""
    trials = sorted(trials, key=lambda trial: -trial.answer.confidence)
    found: Cells = {}
    for level in Level:
        cells = defaultdict(list)
        for trial, answer in zip(
            trials, at_level([one.answer for one in trials], level, taxonomy), strict=True
        ):
            cells[answer.classes].append(trial.case.id)
        found[level.value] = sorted(((*pair, ids) for pair, ids in cells.items()), key=lambda c: -len(c[2]))
    return found
