"""When the periodic task trains."""

from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from webapp.accounts.models import Court, User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.errors import Refused
from webapp.jobs.queues import celery_app
from webapp.subjects.table import current_table
from webapp.training import runs, snapshots, verdicts
from webapp.training.models import Policy, Run, Snapshot

NEVER = "never"
MOST_THRESHOLD = 1_000_000
CASES = range(1000, 10_000_001)
"""What `Policy.most_cases` may be."""


def expression(policy: Policy) -> str:
    return policy.schedule or str(settings.TRAINING_SCHEDULE)


def next_time(policy: Policy) -> datetime | None:
    """It is in the past while a time that was missed, as when Triagem was stopped, is still owed."""
    return None if expression(policy) == NEVER else _following(expression(policy), policy.considered_at)


@transaction.atomic
def save_policy(*, user: User | None, schedule: str, threshold: int, most_cases: int | None = None) -> Policy:
    """`schedule` is a cron expression, `NEVER`, or blank for the installation's setting."""
    policy = Policy.current()
    policy.schedule, policy.threshold, policy.considered_at = schedule, threshold, timezone.now()
    policy.most_cases = most_cases or policy.most_cases
    require_valid(policy)
    policy.save()
    record(
        user,
        Action.CHANGED_TRAINING,
        detail=f"schedule={expression(policy)}, threshold={threshold}, most_cases={policy.most_cases}",
    )
    return policy


def require_valid(policy: Policy) -> None:
    try:
        next_time(policy)
    except (ValueError, TypeError, RuntimeError) as error:
        advice = _("Give the schedule as a cron expression, such as 0 2 * * *.")
        raise Refused(advice if policy.schedule else f"TRIAGEM_TRAINING_SCHEDULE: {advice}") from error


def train_if_due() -> None:
    policy = Policy.current()
    if (due := next_time(policy)) and due <= timezone.now():
        train_if_changed()
        Policy.objects.filter(pk=policy.pk).update(considered_at=timezone.now())


def last_snapshot() -> Snapshot | None:
    """Of the last court-wide run that came to a verdict on its data."""
    judged = Run.objects.filter(state=Run.State.FINISHED, root="", branch="").exclude(snapshot=None)
    last = judged.exclude(verdict__in=verdicts.FAILURES).first()
    return last.snapshot if last else None


def train_if_changed() -> None:
    """A run that ended for want of data, or was refused, is not repeated on the same data."""
    court, last = Court.current(), last_snapshot()
    moved_on = last and last.cases and (last.table_id, last.branch) != (current_table().version, court.branch)
    if moved_on or snapshots.changes_since(last, court) >= Policy.current().threshold:
        runs.request_run(trigger=Run.Trigger.SCHEDULE)


def _following(expression: str, moment: datetime) -> datetime:
    from celery.schedules import ParseException, crontab

    minute, hour, day, month, weekday = expression.split()
    try:
        start, wait, _now = crontab(minute, hour, weekday, day, month, app=celery_app()).remaining_delta(
            timezone.localtime(moment)
        )
    except ParseException as error:
        raise ValueError(expression) from error
    following: datetime = start + wait
    return following
