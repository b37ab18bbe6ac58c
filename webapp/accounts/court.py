from django.db import transaction

from webapp.accounts.models import Court, User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.petitions.changes import rank_again
from webapp.petitions.models import Petition


@transaction.atomic
def save_court(*, author: User | None, court: Court) -> None:
    before = Court.current()
    names = [
        field.name
        for field in Court._meta.fields
        if getattr(court, field.name) != getattr(before, field.name)
    ]
    court.save(update_fields=names)
    if names:
        record(
            author,
            Action.CHANGED_SETTINGS,
            detail=", ".join(f"{name}={getattr(court, name)}" for name in names),
        )
    if "branch" in names:
        rank_again(Petition.objects.filter(branch=""))
