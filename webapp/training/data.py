"""What a model learns from: decisions in force, and never a suggestion that nobody confirmed."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Q, QuerySet

from classifier.legal.masking import mask
from classifier.ranking.results import Example
from webapp.accounts.models import Court
from webapp.petitions.models import Petition, Referral, State
from webapp.review.models import Kind
from webapp.subjects.table import Table
from webapp.training.models import Exclusion, Policy
from webapp.training.serving import branch_or_courts

WEIGHTS = {Kind.IMPORTED: 1.0, Kind.BULK: 1.5, Kind.REVIEWED: 2.0, Kind.SECOND: 3.0, Kind.ADJUDICATED: 3.0}
LABEL = [f"decision__{name}" for name in ("kind", "main", "namesakes", "complements", "batch", "user")]
PAGE = 500


def decided() -> QuerySet[Petition]:
    """Not one that awaits a blind second review, or the model would give it away."""
    settled = Petition.objects.filter(state=State.DECIDED).exclude(
        referral__in=[Referral.SECOND, Referral.DISPUTED]
    )
    return settled.filter(decision__kind__in=WEIGHTS)


def usable(court: Court) -> QuerySet[Petition]:
    """Past the policy's limit, the oldest imported decisions give way first, and then people's oldest."""
    allowed, room = _allowed(court), Policy.current().most_cases
    if not Petition.objects.filter(pk__gt=room).exists():
        return allowed
    imported = Q(decision__kind=Kind.IMPORTED)
    if too_old := _first_past(allowed.exclude(imported), room):
        return allowed.exclude(imported).filter(decision__gt=too_old)
    too_old = _first_past(allowed.filter(imported), room - allowed.exclude(imported).count())
    return allowed.filter(~imported | Q(decision__gt=too_old)) if too_old else allowed


def _first_past(petitions: QuerySet[Petition], most: int) -> int | None:
    """The decision that comes just before the latest `most`."""
    return next(
        iter(petitions.order_by("-decision_id").values_list("decision", flat=True)[most : most + 1]), None
    )


def _allowed(court: Court) -> QuerySet[Petition]:
    allowed = decided() if court.train_on_sealed else decided().filter(sealed=False)
    for batch, person in Exclusion.objects.values_list("batch", "person"):
        allowed = allowed.exclude(decision__batch=batch) if batch else allowed.exclude(decision__user=person)
    return allowed


def sealed_left_out(court: Court) -> int:
    return 0 if court.train_on_sealed else decided().filter(sealed=True).count()


def examples(court: Court, table: Table) -> Iterator[Example]:
    """The cases as they stand now."""
    rows = usable(court).values_list("pk", "content__text", "branch", "sealed", *LABEL)
    return (example(row, table, court) for page in pages(rows, "pk") for row in page)


def example(row: Sequence[Any], table: Table, court: Court) -> Example:
    """From a petition's id, text, branch and whether to mask it, and then the `LABEL` of its decision."""
    key, text, branch, masked, kind, main, namesakes, complements, batch, person = row
    return Example(
        id=str(key),
        text=mask(text) if masked else text,
        codes=tuple(dict.fromkeys(map(table.today, [main, *namesakes]))),
        branch=branch_or_courts(branch, court),
        weight=WEIGHTS[kind],
        complements=tuple(map(table.today, complements)),
        source=f"batch:{batch}" if batch else f"person:{person}",
    )


def unlabelled(court: Court) -> Iterator[str]:
    """The texts that wait for a decision, from which an encoder may learn the court's language."""
    waiting = Petition.objects.filter(state=State.READY)
    waiting = waiting if court.train_on_sealed else waiting.filter(sealed=False)
    return (text for page in pages(waiting.values_list("pk", "content__text"), "pk") for _, text in page)


def pages(rows: QuerySet[Any, Any], key: str) -> Iterator[list[Any]]:
    """In the order of their first column, `key`. No cursor stays open for as long as a training takes."""
    last = 0
    while page := list(rows.filter(**{f"{key}__gt": last}).order_by(key)[:PAGE]):
        last = page[-1][0]
        yield page
