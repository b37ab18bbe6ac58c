"""Rate limits. They are counted in the database, so they hold across processes and machines."""

from datetime import timedelta
from enum import StrEnum

from django.db import connection, transaction
from django.utils import timezone
from rest_framework.exceptions import Throttled

from webapp.accounts.models import User
from webapp.api.models import RateLimits, Usage
from webapp.audit.models import Action
from webapp.audit.trail import record

WINDOW = timedelta(minutes=1)


class Kind(StrEnum):
    """Each is a field of `RateLimits`."""

    READS = "reads"
    UPLOADS = "uploads"
    CHANGES = "changes"
    CLASSIFYING = "classifying"
    COSTLY = "costly"


def count(user: User, kind: Kind) -> None:
    """Counts one call, or refuses it. A kind that has no limit writes nothing."""
    if (limit := _limit_of(kind)) is None:
        return
    with transaction.atomic():
        usage, _ = Usage.objects.select_for_update().get_or_create(
            user=user, kind=kind, defaults={"since": timezone.now()}
        )
        now = timezone.now()
        if usage.since + WINDOW <= now:
            usage.since, usage.calls = now, 0
        if usage.calls >= limit:
            raise Throttled(wait=(usage.since + WINDOW - now).total_seconds())
        usage.calls += 1
        usage.save()


@transaction.atomic
def save_limits(*, author: User, limits: RateLimits) -> None:
    limits.save()
    shown = ", ".join(f"{kind}={getattr(limits, kind)}" for kind in Kind)
    record(author, Action.CHANGED_SETTINGS, detail=f"API: {shown}")


def _limit_of(kind: Kind) -> int | None:
    """Every call asks, and building the query would cost far more than running it."""
    with connection.cursor() as cursor:
        cursor.execute(f'select "{kind}" from {RateLimits._meta.db_table}')
        saved = cursor.fetchone()
    limit: int | None = saved[0] if saved else getattr(RateLimits(), kind)
    return limit
