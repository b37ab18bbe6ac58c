"""Keeps a batch's or a person's decisions out of training. The decisions themselves stand."""

from django.db import transaction
from django.utils.translation import gettext as _

from webapp.accounts.models import User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.batches.models import Batch
from webapp.training import runs
from webapp.training.models import Exclusion, Run

Source = Batch | User


@transaction.atomic
def set_excluded(*, user: User | None, source: Source, excluded: bool) -> None:
    """A change also asks for a run."""
    which = {"batch": source} if isinstance(source, Batch) else {"person": source}
    if excluded:
        changed = Exclusion.objects.get_or_create(**which)[1]
    else:
        changed = bool(Exclusion.objects.filter(**which).delete()[0])
    if changed:
        record(user, Action.CHANGED_TRAINING, detail=f"{key_of(source)} excluded={excluded}")
        runs.request_run(trigger=Run.Trigger.BUTTON if user else Run.Trigger.COMMAND, user=user)


def key_of(source: Source) -> str:
    """As in `Example.source`."""
    return f"{'batch' if isinstance(source, Batch) else 'person'}:{source.pk}"


def name_of(source: Source) -> str:
    return _("Batch") + f" {source}" if isinstance(source, Batch) else str(source)


def source_of(key: str) -> Source | None:
    kind, _colon, number = key.partition(":")
    if kind not in ("batch", "person") or not (number.isascii() and number.isdecimal() and len(number) < 19):
        return None
    return (Batch if kind == "batch" else User).objects.filter(pk=int(number)).first()


def excluded() -> list[Source]:
    rows = Exclusion.objects.select_related("batch", "person").order_by("pk")
    return [source for row in rows if (source := row.batch or row.person)]
