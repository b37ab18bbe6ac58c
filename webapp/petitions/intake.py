"""Taking a petition in."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO, NamedTuple

from django.utils.translation import gettext as _

from classifier import case_number
from classifier.reading.limits import MAX_FILE_BYTES
from webapp.accounts.models import Unit, User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.errors import Refused
from webapp.jobs.queues import Queue, wake
from webapp.petitions import originals
from webapp.petitions.changes import mark_sealed, renumber, retry
from webapp.petitions.facts import displayable, typed_number, with_number
from webapp.petitions.models import Content, Petition, Repeat, Step, Turn
from webapp.petitions.selectors import visible_to

SAMPLES = Path(__file__).parent / "samples"


class Received(NamedTuple):
    petition: Petition
    created: bool


def upload(
    *,
    user: User,
    file: IO[bytes],
    name: str,
    unit: Unit | None = None,
    number: str = "",
    sealed: bool = False,
) -> Received:
    """Queues one file, or returns the earlier petition if the sender can see this very file for this case."""
    unit = unit or (None if user.is_admin else user.units.first()) or Unit.default()
    if not user.reachable_units().filter(pk=unit.pk).exists():
        raise Refused(_("You do not belong to this unit."))
    number = typed_number(number) or case_number.find(name) or ""
    with originals.stored(file, limit=MAX_FILE_BYTES) as digest:
        in_sight = visible_to(user).filter(digest=digest, has_original=True)
        if earlier := same_case(in_sight, number) or in_sight.filter(case_number="").first():
            return Received(_link(user, earlier, number, sealed), created=False)
        # A copy of a sealed case that the sender may not see must not make it public.
        sealed |= same_case(Petition.objects.filter(digest=digest, marked_sealed=True), number) is not None
        waiting = Petition.objects.filter(step=Step.READ, turn__lte=Turn.LAST_SINGLE, uploader=user)
        petition = Petition(
            name=displayable(name),
            digest=digest,
            unit=unit,
            uploader=user,
            turn=waiting[: Turn.LAST_SINGLE].count(),
            marked_sealed=sealed,
            sealed=sealed or None,
        )
        with_number(petition, number).save()
        Content.objects.create(petition=petition, name=petition.name)
        record(user, Action.UPLOADED, petition=petition.pk)
        wake(Queue.READ)
    return Received(petition, created=True)


def upload_samples(*, user: User) -> None:
    """A few model-written petitions, to try the product on. Their made-up numbers give their branches."""
    for path in sorted(SAMPLES.glob("*.txt")):
        with path.open("rb") as file:
            name, number = path.stem.split()
            upload(user=user, file=file, name=f"{name}.txt", number=number)


def same_case(same_content: Iterable[Petition], number: str) -> Petition | None:
    """The first of these that is for the case with this number. With no number, any of them is."""
    return min((one for one in same_content if number in ("", one.case_number)), key=_age, default=None)


def _link(user: User, earlier: Petition, number: str, sealed: bool) -> Petition:
    Repeat.objects.create(petition=earlier, sender=user)
    record(user, Action.SENT_AGAIN, petition=earlier.pk)
    if number and not earlier.case_number:
        renumber(user=user, petition=earlier, number=number)
    if sealed:
        mark_sealed(user=user, petition=earlier, sealed=True)
    retry(Petition.objects.filter(pk=earlier.pk))
    earlier.refresh_from_db()
    return earlier


def _age(petition: Petition) -> float:
    return petition.pk or float("inf")
