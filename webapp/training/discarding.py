"""Deletes the files of models that are not in use, so that nightly training does not fill the disk."""

import shutil

from django.db import transaction
from django.utils.translation import gettext as _

from webapp.accounts.models import Court, User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.errors import Conflict
from webapp.training.models import Model, Run, in_use

KEPT = 30


def discard(*, model: Model, user: User | None = None) -> None:
    with transaction.atomic():
        list(Court.objects.select_for_update())  # So that nobody puts it in use meanwhile.
        if in_use().filter(pk=model.pk).exists():
            raise Conflict(_("This model is in use. Choose another one first."))
        if Model.objects.filter(pk=model.pk, discarded=False).update(discarded=True):
            record(user, Action.DISCARDED_MODEL, detail=f"#{model.pk}")
    shutil.rmtree(model.path, ignore_errors=True)


def discard_surplus() -> None:
    """Only models that nobody asked for and that have a snapshot, and never the one to roll back to."""
    automatic = Model.objects.filter(
        run__trigger__in=[Run.Trigger.SCHEDULE, Run.Trigger.ERASURE], discarded=False
    )
    needed = {key for pair in in_use().values_list("pk", "champion") for key in pair}
    for model in automatic.filter(snapshot__table__isnull=False).order_by("-pk").only("folder")[KEPT:]:
        if model.pk not in needed:
            discard(model=model)
