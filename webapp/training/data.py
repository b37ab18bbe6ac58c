"""What a model learns from: decisions in force, and never a suggestion that nobody confirmed."""

from collections.abc import Iterator

from django.db.models import Count, Max, QuerySet, Sum

from classifier.legal.masking import mask
from classifier.ranking.results import Example
from webapp.accounts.models import Court
from webapp.petitions.models import Petition, Referral, State
from webapp.review.models import Kind
from webapp.subjects.table import Table
from webapp.training.serving import branch_or_courts

WEIGHTS = {Kind.IMPORTED: 1.0, Kind.BULK: 1.0, Kind.REVIEWED: 2.0, Kind.SECOND: 3.0, Kind.ADJUDICATED: 3.0}
PAGE = 500


def decided() -> QuerySet[Petition]:
    """Not one that awaits a blind second review, or the model would give it away."""
    settled = Petition.objects.filter(state=State.DECIDED).exclude(
        referral__in=[Referral.SECOND, Referral.DISPUTED]
    )
    return settled.filter(decision__kind__in=WEIGHTS)


def usable(court: Court) -> QuerySet[Petition]:
    return decided() if court.train_on_sealed else decided().filter(sealed=False)


def sealed_left_out(court: Court) -> int:
    return 0 if court.train_on_sealed else decided().filter(sealed=True).count()


def data_mark(court: Court, table: Table) -> str:
    totals = usable(court).aggregate(Count("pk"), Max("decision"), Sum("decision"))
    return " ".join(map(str, [*totals.values(), table.version, court.branch]))


def examples(court: Court, table: Table) -> Iterator[Example]:
    """Read a page at a time, so that no cursor stays open for as long as the training takes."""
    rows = usable(court).order_by("pk").values_list(
        "pk", "content__text", "branch", "sealed",
        "decision__kind", "decision__main", "decision__namesakes", "decision__complements",
    )  # fmt: skip
    key = 0
    while page := list(rows.filter(pk__gt=key)[:PAGE]):
        for key, text, branch, sealed, kind, main, namesakes, complements in page:
            yield Example(
                id=str(key),
                text=mask(text) if sealed else text,
                codes=tuple(dict.fromkeys(map(table.today, [main, *namesakes]))),
                branch=branch_or_courts(branch, court),
                weight=WEIGHTS[Kind(kind)],
                complements=tuple(map(table.today, complements)),
            )


def unlabelled(court: Court) -> Iterator[str]:
    """The texts that wait for a decision, from which an encoder may learn the court's language."""
    waiting = Petition.objects.filter(state=State.READY)
    waiting = waiting if court.train_on_sealed else waiting.filter(sealed=False)
    rows = waiting.order_by("pk").values_list("pk", "content__text")
    key = 0
    while page := list(rows.filter(pk__gt=key)[:PAGE]):
        key = page[-1][0]
        yield from (text for _, text in page)
