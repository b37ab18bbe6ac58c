"""Takes erased and sealed cases out of every snapshot, and has the models that knew them trained again."""

from collections import Counter
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from webapp.accounts.models import Court
from webapp.petitions.models import Petition
from webapp.training.models import Entry, Model, Run, Snapshot, in_use

PAUSE = timedelta(seconds=15)
"""Retention and withdrawals erase in many short steps, and one run after the last is enough."""


def forget(petitions: Collection[int]) -> None:
    _remove(Entry.objects.filter(petition__in=petitions))


def forget_sealed(among: QuerySet[Petition] | None = None) -> None:
    """A decision or a new table can seal a case too, so the scheduler and every run also call this."""
    entries = Entry.objects.filter(petition__sealed=True)
    if among is not None:
        entries = entries.filter(petition__in=among)
    _remove(entries.filter(masked=False) if Court.current().train_on_sealed else entries)


def outdated() -> QuerySet[Model]:
    """The models in use that learned from a case which has since been erased or sealed."""
    return in_use().filter(Q(snapshot__lost__gt=0) | Q(encoder_snapshot__lost__gt=0))


def retrain_outdated() -> None:
    for root, branch in outdated().values_list("root", "branch"):
        run = Run.queue_routine(root=root, branch=branch, trigger=Run.Trigger.ERASURE)
        Run.objects.filter(pk=run.pk, trigger=Run.Trigger.ERASURE).update(not_before=timezone.now() + PAUSE)


def _remove(entries: QuerySet[Entry]) -> None:
    if not entries.exists():
        return
    with transaction.atomic():
        # Locked, so that two callers do not both count one case.
        spans = Counter(entries.select_for_update(of=["self"]).order_by("pk").values_list("since", "until"))
        for (since, until), count in spans.items():
            snapshots = Snapshot.objects.filter(pk__gte=since, **{"pk__lt": until} if until else {})
            snapshots.update(lost=F("lost") + count)
        entries.delete()
        retrain_outdated()
