"""What may be done to a petition, other than deciding it."""

from functools import partial

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from webapp.accounts.models import User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.jobs.leases import RELEASED
from webapp.jobs.queues import Queue, wake
from webapp.petitions import originals
from webapp.petitions.facts import typed_number, with_number
from webapp.petitions.models import Petition, State, Step, Turn
from webapp.petitions.sealing import sealed_state
from webapp.subjects.table import current_table
from webapp.training.forgetting import forget, forget_sealed
from webapp.upkeep.traces import ask_for_scrub, clear_batches


def locked(petition: Petition) -> Petition:
    """A fresh copy that nobody else can change until the transaction ends."""
    return get_object_or_404(Petition.objects.select_for_update(no_key=True), pk=petition.pk)


@transaction.atomic
def renumber(*, user: User, petition: Petition, number: str) -> Petition:
    petition = locked(petition)
    branch, petition.branch = petition.branch, ""
    with_number(petition, typed_number(number)).save(update_fields=["case_number", "branch"])
    record(user, Action.RENUMBERED, petition=petition.pk)
    if petition.branch != branch:
        rank_again(Petition.objects.filter(pk=petition.pk), turn=0)
    return petition


@transaction.atomic
def mark_sealed(*, user: User | None, petition: Petition, sealed: bool) -> Petition:
    """Anyone who sees a case may seal it. Only a cleared reviewer may take the mark off."""
    if not sealed and not (user and may_unseal(user)):
        raise PermissionDenied
    petition = locked(petition)
    if petition.marked_sealed != sealed:
        petition.marked_sealed = sealed
        petition.sealed = sealed_state(petition, current_table())
        petition.save(update_fields=["marked_sealed", "sealed"])
        record(user, Action.SEALED if sealed else Action.UNSEALED, petition=petition.pk)
    if sealed:  # Other copies of this very case would give it away.
        twins = Petition.objects.filter(digest=petition.digest, case_number=petition.case_number)
        twins.update(marked_sealed=True, sealed=True)
        forget_sealed(twins)
    return petition


def may_unseal(user: User) -> bool:
    return user.is_reviewer and user.sees_sealed


def retry(petitions: QuerySet[Petition]) -> int:
    """Queues the failed ones among these again."""
    failed = petitions.filter(state=State.FAILED)
    count = failed.filter(content__text="").update(state=State.QUEUED, step=Step.READ, reason="", **RELEASED)
    count += failed.update(state=State.QUEUED, step=Step.CLASSIFY, reason="", **RELEASED)
    if count:
        wake(Queue.READ)
        wake(Queue.CLASSIFY)
    return count


def rank_again(petitions: QuerySet[Petition] | None = None, *, turn: int = Turn.AGAIN) -> None:
    """For when the model, the table or a branch has changed. Rankings under way are thrown away."""
    petitions = Petition.objects.all() if petitions is None else petitions
    petitions.filter(step=Step.CLASSIFY).exclude(lease_token=None).update(**RELEASED)
    if petitions.filter(state=State.READY).update(step=Step.CLASSIFY, turn=turn, **RELEASED):
        wake(Queue.CLASSIFY)


def may_delete(user: User, petition: Petition) -> bool:
    own = petition.uploader_id == user.pk and petition.decision_id is None
    return user.is_admin or (own and not petition.repeats.exclude(sender=user).exists())


@transaction.atomic
def delete(*, user: User, petition: Petition) -> None:
    """Removes a mistaken upload: one's own while it is undecided, or any, for an administrator."""
    if not may_delete(user, locked(petition)):
        raise PermissionDenied
    record(user, Action.DELETED, petition=petition.pk)
    clear_batches([petition.pk])
    erase([petition.pk])


def erase(keys: list[int]) -> None:
    """Removes these petitions with all that hangs on them, and the originals that nothing else uses."""
    doomed = Petition.objects.filter(pk__in=keys)
    digests = list(doomed.filter(has_original=True).values_list("digest", flat=True))
    forget(keys)
    doomed.only("pk").delete()
    ask_for_scrub(digests)
    transaction.on_commit(partial(originals.discard_unused, digests))
