"""Erases petitions once the court's periods for keeping them have passed."""

import time
from datetime import datetime, timedelta
from functools import reduce
from operator import or_

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from webapp.accounts.models import User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.batches.loading import REST_SECONDS
from webapp.batches.models import Rejection, Stage
from webapp.petitions.models import Petition, Referral, State
from webapp.review.models import Kind
from webapp.upkeep.erasing import AT_ONCE, erase_some
from webapp.upkeep.models import RETENTION_FIELDS, Retention
from webapp.upkeep.traces import ask_for_scrub

_SETTLED, _IMPORTED = Q(state=State.DECIDED, referral=Referral.NONE), Q(decision__kind=Kind.IMPORTED)
_KINDS = {
    "decided_days": (_SETTLED & ~_IMPORTED, "decision__created_at"),
    "imported_days": (_SETTLED & _IMPORTED, "decision__created_at"),
    "sealed_days": (_SETTLED & Q(sealed=True), "decision__created_at"),
    "failed_days": (Q(state=State.FAILED), "created_at"),
}
"""The petitions that each period covers, and the moment that it is counted from."""


def preview(rule: Retention) -> dict[str, int]:
    """What the rule would erase today. A sealed case may count under two periods, and once in `total`."""
    counts = _expired(rule).aggregate(
        total=Count("pk"), **{name: Count("pk", filter=past) for name, past in _conditions(rule).items()}
    )
    return dict.fromkeys(RETENTION_FIELDS, 0) | counts | {"rejected_rows": _expired_rejections(rule).count()}


@transaction.atomic
def set_rule(*, user: User | None, rule: Retention) -> None:
    if rule.periods != Retention.current().periods:
        periods = {name: getattr(rule, name) for name in RETENTION_FIELDS}
        Retention.objects.update_or_create(pk=1, defaults=periods | {"applied_on": None})
        detail = ", ".join(f"{name}={days}" for name, days in rule.periods.items())
        record(user, Action.CHANGED_SETTINGS, detail=f"retention: {detail or 'off'}")


def apply_rule() -> None:
    """Once a day. The rule is read anew for each few petitions, so that switching it off stops the work."""
    today, rule = timezone.localdate(), Retention.current()
    if rule.applied_on == today or not rule.periods:
        return
    after = 0
    while (unchanged := Retention.current().periods == rule.periods) and (
        keys := erase_some(_expired(rule).filter(pk__gt=after), Action.EXPIRED)
    ):
        after = keys[-1]
        time.sleep(REST_SECONDS)
    while unchanged and _delete_some(_expired_rejections(rule)):
        time.sleep(REST_SECONDS)
    Retention.objects.filter(**{name: getattr(rule, name) for name in RETENTION_FIELDS}).update(
        applied_on=today
    )


@transaction.atomic
def _delete_some(rejections: QuerySet[Rejection]) -> bool:
    if keys := list(rejections.values_list("pk", flat=True)[: 10 * AT_ONCE]):
        Rejection.objects.filter(pk__in=keys).delete()
        ask_for_scrub()
        record(None, Action.EXPIRED, detail=f"rejected_rows={len(keys)}")
    return bool(keys)


def _expired(rule: Retention) -> QuerySet[Petition]:
    conditions = _conditions(rule).values()
    return Petition.objects.filter(reduce(or_, conditions)) if conditions else Petition.objects.none()


def _expired_rejections(rule: Retention) -> QuerySet[Rejection]:
    if not rule.failed_days:
        return Rejection.objects.none()
    over = Rejection.objects.filter(batch__stage__in=[Stage.LOADED, Stage.CANCELLED])
    return over.filter(batch__created_at__lt=_cut_off(rule.failed_days))


def _conditions(rule: Retention) -> dict[str, Q]:
    return {
        name: _KINDS[name][0] & Q((f"{_KINDS[name][1]}__lt", _cut_off(days)))
        for name, days in rule.periods.items()
    }


def _cut_off(days: int) -> datetime:
    """At midnight, so that the preview holds all day."""
    return timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=days)
