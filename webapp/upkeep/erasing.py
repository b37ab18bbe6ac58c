"""Erasing petitions for good, with a line in the audit trail for each."""

from django.db.models import QuerySet

from webapp.audit.models import Action
from webapp.audit.trail import record_each
from webapp.petitions import changes, originals
from webapp.petitions.models import Petition
from webapp.upkeep.traces import clear_batches

AT_ONCE = 100


def erase_some(petitions: QuerySet[Petition], action: Action) -> list[int]:
    """Erases the first few in one short transaction, and returns their ids."""
    first = list(petitions.order_by("pk").values_list("pk", flat=True)[:AT_ONCE])
    with originals.intake_turn():
        # Asked again once they are locked, as one may have been reopened meanwhile.
        list(Petition.objects.filter(pk__in=first).order_by("pk").select_for_update().values_list("pk"))
        if keys := list(petitions.filter(pk__in=first).order_by("pk").values_list("pk", flat=True)):
            record_each(None, action, petitions=keys)
            clear_batches(keys)
            changes.erase(keys)
    return keys
