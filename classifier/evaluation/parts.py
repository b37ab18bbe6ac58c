"""Ways to part cases into those to learn from and those to test on. Near-duplicates are never on both."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from classifier.evaluation.plan import NotMeasurable, Reason
from classifier.training.split import Case

_NEWEST_SHARE = 0.2


class Parts(NamedTuple):
    training: Sequence[Case]
    testing: Sequence[Case]


def stratified(cases: Sequence[Case], folds: int) -> list[Parts]:
    """Each family goes whole to the fold that has the fewest of its subject. No fold is empty."""
    families = defaultdict(list)
    for case in cases:
        families[case.family].append(case)
    counts = [Counter[tuple[str, ...]]() for _ in range(folds)]
    sizes, fold_of = [0] * folds, {}
    for family, members in sorted(families.items(), key=lambda item: -len(item[1])):
        fold = min((count[members[0].label], sizes[fold], fold) for fold, count in enumerate(counts))[-1]
        counts[fold].update(case.label for case in members)
        sizes[fold] += len(members)
        fold_of[family] = fold
    return [
        Parts(
            [case for case in cases if fold_of[case.family] != fold],
            [case for case in cases if fold_of[case.family] == fold],
        )
        for fold in range(folds)
        if sizes[fold]
    ]


def newest_from(days: Sequence[date]) -> date:
    """The day that leaves about a fifth of the cases on it or after, and some before."""
    ordered = sorted(days)
    later = [day for day in ordered[int(len(ordered) * (1 - _NEWEST_SHARE)) :] if day > ordered[0]]
    if not later:
        raise NotMeasurable(Reason.NO_DATES)
    return later[0]


def by_date(cases: Sequence[Case], days: Mapping[str, date], since: date) -> Parts:
    """Learns from what was decided before `since`. A later case that repeats one of those is not tested."""
    earlier = [case for case in cases if days[case.id] < since]
    if len(earlier) in (0, len(cases)):
        raise NotMeasurable(Reason.NO_DATES)
    learned = {case.family for case in earlier}
    return Parts(earlier, [case for case in cases if case.family not in learned])
