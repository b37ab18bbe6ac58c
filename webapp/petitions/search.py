"""Pages of petitions, newest first, by words of the name or text (whatever the accents) or by case number."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from unicodedata import normalize

from django.db import connection
from django.db.models import QuerySet

from classifier import case_number
from classifier.legal.folding import fold
from webapp.petitions.models import Petition

NEWEST = 2**63 - 1
MOST_WORDS = 20
_MATCHES = {
    "sqlite": "select rowid from petitions_search where petitions_search match %s and rowid < %s "
    "order by rowid desc limit %s",
    "postgresql": "select petition_id from petitions_content where words @@ plainto_tsquery('simple', %s) "
    "and petition_id < %s order by petition_id desc limit %s",
}
_START_OF_A_NUMBER = re.compile(r"\d{7}(-[\d.]*)?")


@dataclass(frozen=True)
class Page:
    petitions: list[Petition]
    next_before: int | None
    """Where the following page starts. There is no total, which would cost a pass over every row."""


def page_of(petitions: QuerySet[Petition], *, query: str = "", before: int | None = None, size: int) -> Page:
    before = before or NEWEST
    newest = petitions.filter(pk__lt=before).order_by("-pk")
    if not query.strip():
        found = list(newest[: size + 1])
    else:
        found = list(_by_number(newest, query.strip())[: size + 1])
        by_words: list[Petition] = []
        for keys in _matching(query, before=before, window=size + 1):
            by_words += newest.filter(pk__in=keys)[: size + 1]
            if len(by_words) > size:
                break
        found = sorted({*found, *by_words}, key=lambda petition: -petition.pk)
    return Page(found[:size], found[size - 1].pk if len(found) > size else None)


def _by_number(petitions: QuerySet[Petition], query: str) -> QuerySet[Petition]:
    with suppress(ValueError):
        return petitions.filter(case_number=case_number.parse(query))
    if _START_OF_A_NUMBER.fullmatch(query):
        return petitions.filter(case_number__range=(query, query + "0000000-99.9999.9.99.9999"[len(query) :]))
    return petitions.none()


def _matching(query: str, *, before: int, window: int) -> Iterator[list[int]]:
    """The ids with all the words, in growing windows, so that a common word is as quick as a rare one."""
    # SQLite's index folds the query as it folded the text, and unlike us keeps the ª of 1ª.
    plain = normalize("NFC", query) if connection.vendor == "sqlite" else fold(query)
    # Only letters and digits reach the index's own query language.
    words = [re.findall(r"[^\W_]+", part) for part in plain.split()[:MOST_WORDS]]
    expression = " ".join(f'"{" ".join(part)}"' for part in words if part)
    while expression:
        with connection.cursor() as cursor:
            cursor.execute(_MATCHES[connection.vendor], [expression, before, window])
            keys = [row[0] for row in cursor.fetchall()]
        if keys:
            yield keys
        if len(keys) < window:
            return
        before, window = keys[-1], min(window * 4, 10_000)
