"""Confirming many confident petitions of one subject together."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import sqrt
from textwrap import shorten

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from classifier.legal.structure import structure
from webapp.accounts.models import User
from webapp.errors import Conflict
from webapp.petitions.declared import disagrees
from webapp.petitions.models import Petition
from webapp.petitions.selectors import visible_to
from webapp.review import queue
from webapp.review.decisions import decide
from webapp.review.markup import jumps
from webapp.review.models import Kind
from webapp.subjects.table import current_table

THRESHOLDS = (95, 90, 80, 70)
MOST_AT_ONCE = 50
EXCERPT = 300
FEWEST_TO_MEASURE = 20
MEASURED_ON = 2000


@dataclass(frozen=True)
class Precision:
    right: int
    total: int

    @property
    def known(self) -> bool:
        return self.total >= FEWEST_TO_MEASURE

    @property
    def share(self) -> float:
        return self.right / self.total

    @property
    def at_least(self) -> float:
        """The lower end of Wilson's 95% interval."""
        z, n, p = 1.96, self.total, self.share
        return (p + z * z / (2 * n) - z * sqrt(p * (1 - p) / n + z * z / (4 * n * n))) / (1 + z * z / n)


def confident(user: User, threshold: int) -> QuerySet[Petition]:
    """Those that nobody else holds and that look like petitions, most confident first."""
    waiting = queue.waiting_for(user, queue.Selection(order=queue.Order.CONFIDENT))
    return waiting.filter(queue.free_for(user), confidence__gte=threshold / 100, looks_like="")


def largest_groups(user: User, threshold: int) -> list[tuple[str, int]]:
    groups = confident(user, threshold).values_list("suggested").annotate(size=Count("pk"))
    return list(groups.filter(size__gt=1).order_by("-size", "suggested")[:30])


def members(user: User, threshold: int, code: str) -> list[tuple[Petition, str, bool]]:
    """A group's first petitions, each with an excerpt and whether its cover lets it be ticked."""
    petitions = confident(user, threshold).filter(suggested=code).select_related("content")
    table = current_table()
    return [
        (petition, _excerpt(petition.content.text[:20_000]), not disagrees(petition, table, code))
        for petition in petitions[:MOST_AT_ONCE]
    ]


def _excerpt(text: str) -> str:
    parts = structure(text)
    start = jumps(parts).get("facts", 0)
    start = next((heading.end for heading in parts.headings if heading.start == start), start)
    end = next((heading.start for heading in parts.headings if heading.start >= start), len(text))
    facts = shorten(text[start:end].strip() or text[start:], EXCERPT, placeholder=" …")
    return f"{parts.title.text} — {facts}" if parts.title else facts


def measured_precision(user: User, threshold: int, code: str = "") -> Precision:
    """How often the first suggestion stood, lately, when a person read the petition on its own."""
    read = visible_to(user).filter(
        decision__kind__in=[Kind.REVIEWED, Kind.SECOND, Kind.ADJUDICATED],
        decision__prediction__confidence__gte=threshold / 100,
        referral="",
    )
    recent = (read.filter(decision__prediction__code=code) if code else read).order_by("-pk")[:MEASURED_ON]
    return Precision(**recent.aggregate(right=Count("pk", filter=Q(decision__place=1)), total=Count("pk")))


@transaction.atomic
def confirm_together(*, user: User, code: str, revisions: Mapping[int, int]) -> int:
    """Confirms `code` for these petitions, each at the revision seen. Any that moved on is left alone."""
    still = queue.waiting_for(user, queue.Selection()).filter(pk__in=revisions, suggested=code)
    confirmed = 0
    for petition in still[:MOST_AT_ONCE]:
        try:
            decided = decide(
                user=user, petition=petition, main=code, revision=revisions[petition.pk], in_bulk=True
            )
        except Conflict:
            continue
        confirmed += decided.created
    return confirmed
