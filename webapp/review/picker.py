"""What the subject picker lists for a petition: a search's results, or one level of the tree."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from classifier.legal.folding import fold
from classifier.ranking.results import Query
from webapp.subjects.labels import Label
from webapp.training.serving import Served

RANKED = 400
AREA_SHARE = 0.01


@dataclass(frozen=True)
class Pick:
    label: Label
    fit: float
    """The confidence that the petition's subject is this one or, when browsing, at or under it."""


def picks(served: Served, query: Query, *, words: str, under: str) -> list[Pick]:
    table = served.table
    own, within = _fit(served, query)

    def fit(code: str) -> float:
        """Its area's confidence orders the namesakes that are too unlikely to have been ranked."""
        return own.get(code, 0) + AREA_SHARE * within[table.subjects.path(code)[0]]

    if words:
        return [
            Pick(Label(table, code), own.get(code, 0)) for code in table.search.find(words[:200], fit=fit)
        ]
    level = [
        Label(table, code) for code in table.subjects.children(table.require(under).code if under else None)
    ]
    level.sort(key=lambda label: (not label.subject.active, -round(within[label.code], 3), fold(label.name)))
    return [Pick(label, within[label.code]) for label in level]


@lru_cache(maxsize=64)
def _fit(served: Served, query: Query) -> tuple[dict[str, float], Counter[str]]:
    """Remembered, since the picker asks again at each key."""
    own = {found.code: found.confidence for found in served.engine.rank([query], RANKED)[0].suggestions}
    within = Counter[str]()
    for code, confidence in own.items():
        within.update(dict.fromkeys(served.table.subjects.path(code), confidence))
    return own, within
