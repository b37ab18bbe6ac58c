"""Decides whether a challenger may replace the champion, on cases that neither was trained on."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from classifier.evidence.arrays import Array, top_columns
from classifier.evidence.batch import Batch
from classifier.evidence.columns import Columns
from classifier.ranking.guided import GuidedRanker
from classifier.ranking.learned import LearnedRanker
from classifier.ranking.model import Model
from classifier.ranking.ranker import believe
from classifier.training.metrics import Answer, scores
from classifier.training.split import Case, Split, in_batches

_MOST_JUDGED = 5000
_STANDARD_ERRORS = 2.0
_TOLERANCES = (0.01, 0.01, 0.04)
"""For top-1, for top-3, and for the confidence in the right subject, which moves with calibration."""
_LEAST_FOR_CHANCE = 30
_LEAST_AGREEMENT = 0.1
_MOST_SOURCES = 20


class Verdict(StrEnum):
    BETTER = "better"
    NOT_WORSE = "not_worse"
    WORSE = "worse"
    RANDOM_LABELS = "random_labels"
    """The subjects of the new cases, or of the old ones, have nothing to do with their texts."""
    NO_DATA = "no_data"


class Judgement(NamedTuple):
    verdict: Verdict
    scores: dict[str, dict[str, float]]
    """Each model's, on the held-out cases."""
    report: dict[str, list[dict[str, Any]]]
    """`checks` are the comparisons made, and `sources` say who gave the recent cases their subjects."""


class _Result(NamedTuple):
    """How one model did on one case."""

    answer: Answer
    given_to_right: float

    def merits(self) -> tuple[float, float, float]:
        return self.answer.right_within(1), self.answer.right_within(3), self.given_to_right


class _Duel(NamedTuple):
    case: Case
    challenger: _Result
    champion: _Result


def judge(cases: Split, guided: GuidedRanker, challenger: Model, champion: Model | None) -> Judgement:
    """With no champion, the challenger faces the guide alone."""
    groups = {
        name: _duels(group[:_MOST_JUDGED], guided, [challenger, champion])
        for name, group in _groups(cases, champion, guided.columns).items()
    }
    everything = list(chain.from_iterable(groups.values()))
    checks = [check for name, duels in groups.items() for check in _checks(name, duels)]
    if len(everything) > max(map(len, groups.values())):
        checks += _checks("all", everything)
    failures = {check["failure"] for check in checks}
    verdict = next((one for one in (Verdict.RANDOM_LABELS, Verdict.WORSE) if one in failures), None)
    # The same cases whoever the champion is, so that the scores can be reproduced without it.
    as_they_stand = [duel for duel in groups["earlier"] + groups["recent"] if duel.case.weight]
    scored = sorted(as_they_stand, key=lambda duel: duel.case[:3])[:_MOST_JUDGED]
    return Judgement(
        verdict or (Verdict.BETTER if _clearly_positive(_gains(everything)[:, :2]) else Verdict.NOT_WORSE),
        {
            side: {name: round(value, 4) for name, value in scores(_answers(scored, side)).items()}
            for side in ("challenger", "champion")
        },
        {"checks": checks, "sources": _sources(groups["recent"] + groups["recent_repeats"])},
    )


def _groups(cases: Split, champion: Model | None, columns: Columns) -> dict[str, list[Case]]:
    """Repeats are judged apart, so that one template can neither hide a loss nor be spoilt unseen."""
    authority: defaultdict[int, tuple[float, tuple[str, ...]]] = defaultdict(lambda: (0.0, ()))
    for case in cases.training:
        authority[case.family] = max(authority[case.family], (case.weight, case.label))
    # Where people have corrected a template's imported subject, the new model is right to differ from it.
    repeats = [
        case
        for case in cases.repeats
        if authority[case.family][0] <= case.weight or authority[case.family][1] == case.label
    ]
    groups = {}
    for kind, group in (("", cases.held_out), ("_repeats", repeats)):
        groups[f"earlier{kind}"], groups[f"recent{kind}"] = _by_age(group, champion, columns)
    return groups


def _by_age(cases: Sequence[Case], champion: Model | None, columns: Columns) -> tuple[list[Case], list[Case]]:
    """The cases that judged the champion, and the rest.

    Only a weightier decision changes the subject of the first kind, or a wrong import would be its own judge.
    A case that got another subject from a lesser one counts in both, with the new subject and,
    weighing nothing, with the old.
    """
    if champion is None:
        return [], list(cases)
    before: dict[int, dict[tuple[str, ...], float]] = {key: {} for key in champion.judged_on}
    for key, (label, weight) in zip(champion.judged_on, champion.judged_as, strict=False):
        if all(code in columns.of for code in label):
            before[key][tuple(label)] = weight
    earlier, recent = [], []
    for case in cases:
        had = before.get(case.hash)
        if had is None:
            recent.append(case)
        elif had and case.label not in had and case.weight <= max(had.values()):
            earlier.append(case._replace(label=max(had, key=had.__getitem__), weight=0))
            recent.append(case)
        else:
            earlier.append(case)
    return earlier, recent


def _checks(name: str, duels: Sequence[_Duel]) -> Iterator[dict[str, Any]]:
    """One for the whole group and, if it spans branches, one for each."""
    by_branch: defaultdict[str, list[_Duel]] = defaultdict(list)
    for duel in duels:
        by_branch[duel.case.reading.branch or ""].append(duel)
    parts = {**(by_branch if len(by_branch) > 1 else {}), "": duels}
    for branch, part in sorted(parts.items()):
        # Confidence counts only on the earlier cases: on wrong labels, the model that knows least would win.
        losses = -_gains(part)[:, : 3 if name.startswith("earlier") else 2]
        if not branch and _is_chance(_answers(part, "challenger")):
            failure = Verdict.RANDOM_LABELS.value
        else:
            failure = Verdict.WORSE.value if _clearly_positive(losses) else ""
        if part:
            yield {"group": name, "branch": str(branch), "failure": failure} | _means(part)


def _sources(duels: Sequence[_Duel]) -> list[dict[str, Any]]:
    """First those with the most subjects that the champion disagrees with."""
    by_source: defaultdict[str, list[_Duel]] = defaultdict(list)
    for duel in duels:
        by_source[duel.case.source].append(duel)
    rows: list[dict[str, Any]] = [
        {"source": source, "random": _is_chance(_answers(part, "challenger"))} | _means(part)
        for source, part in by_source.items()
    ]
    rows.sort(key=lambda row: (not row["random"], -row["cases"] * (1 - row["champion"]["top3"])))
    return rows[:_MOST_SOURCES]


def _means(duels: Sequence[_Duel]) -> dict[str, Any]:
    means = np.mean([(duel.challenger.merits(), duel.champion.merits()) for duel in duels], axis=0).round(4)
    challenger, champion = (dict(zip(("top1", "top3", "belief"), row, strict=True)) for row in means.tolist())
    return {"cases": len(duels), "challenger": challenger, "champion": champion}


def _answers(duels: Sequence[_Duel], side: str) -> list[Answer]:
    return [getattr(duel, side).answer for duel in duels]


def _gains(duels: Sequence[_Duel]) -> Array:
    gains = [np.subtract(duel.challenger.merits(), duel.champion.merits()) for duel in duels]
    return np.array(gains).reshape(-1, 3)


def _duels(cases: Sequence[Case], guided: GuidedRanker, models: list[Model | None]) -> list[_Duel]:
    columns = guided.columns
    rankers = [LearnedRanker(columns, model) if model and cases else None for model in models]

    def result(case: Case, confidences: Array) -> _Result:
        best = top_columns(confidences[None], 3)[0]
        answer = Answer(case.label, [columns.codes[column] for column in best], confidences[best[0]])
        return _Result(answer, sum(confidences[columns.of[code]] for code in case.label))

    def on_batch(chunk: Sequence[Case], batch: Batch) -> list[_Duel]:
        guess = guided.guess(batch)
        ours, theirs = (believe(batch, guess, ranker).confidences for ranker in rankers)
        return [_Duel(case, result(case, ours[n]), result(case, theirs[n])) for n, case in enumerate(chunk)]

    return list(chain.from_iterable(in_batches(cases, on_batch)))


def _clearly_positive(gains: Array) -> bool:
    """Whether any measure's mean gain is past both the tolerance and what luck explains."""
    if len(gains) < 2:
        return False
    # The added term stands for one more case that went the other way: a handful proves nothing.
    errors = np.sqrt(gains.var(axis=0) / len(gains) + 1 / len(gains) ** 2)
    return bool((gains.mean(axis=0) > _STANDARD_ERRORS * errors + _TOLERANCES[: gains.shape[1]]).any())


def _is_chance(answers: Sequence[Answer]) -> bool:
    """Whether the first suggestions are right little more often than they would be if shuffled."""
    if len(answers) < _LEAST_FOR_CHANCE:
        return False
    labels = Counter(code for answer in answers for code in answer.accepted)
    chance = sum(labels[answer.suggested[0]] for answer in answers) / len(answers) ** 2
    accuracy = sum(answer.right_within(1) for answer in answers) / len(answers)
    return bool(chance < 0.5 and accuracy - chance < _LEAST_AGREEMENT)
