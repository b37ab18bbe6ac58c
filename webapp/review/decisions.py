"""Recording what people decide. `revision` is the petition's as the person saw it, where the caller knows."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from webapp.accounts.models import Court, User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.errors import Conflict, Refused
from webapp.jobs.queues import Queue, wake
from webapp.petitions.changes import locked
from webapp.petitions.models import Petition, Referral, State, Step
from webapp.petitions.sealing import sealed_state
from webapp.review.models import Comment, Decision, Kind
from webapp.review.rules import kind_of_decision, may_reopen, may_undo
from webapp.review.tally import tally_of
from webapp.subjects.table import Table, current_table

MOST_COMPLEMENTS = 50


class Decided(NamedTuple):
    decision: Decision
    created: bool


@transaction.atomic
def decide(
    *,
    user: User,
    petition: Petition,
    main: str,
    complements: Sequence[str] = (),
    revision: int | None = None,
    prediction: int | None = None,
    seconds: float | None = None,
    in_bulk: bool = False,
) -> Decided:
    """Sending the same decision again changes nothing, so a caller may safely repeat it."""
    table, petition = current_table(), locked(petition)
    complements = [code for code in dict.fromkeys(complements) if code != main]
    last = petition.decisions.last()
    if last and _repeats(last, user, main, complements) and revision != petition.revision:
        return Decided(last, created=False)
    if len(complements) > MOST_COMPLEMENTS:
        raise Refused(_("A case takes at most %(count)s further subjects.") % {"count": MOST_COMPLEMENTS})
    for code in (main, *complements):
        table.require(code, active=True)
    kind = _checked_kind(user, petition, revision)
    seen = petition.predictions.filter(pk=prediction or petition.prediction_id or 0).first()
    codes = [suggestion["code"] for suggestion in seen.ranking["suggestions"]] if seen else []
    decision = Decision(
        kind=Kind.BULK if in_bulk else kind,
        user=user,
        main=main,
        complements=complements,
        prediction=seen,
        place=codes.index(main) + 1 if main in codes else None,
        contests=petition.decision if kind == Kind.SECOND else None,
        seconds=seconds,
    )
    if decision.contests and decision.contests.main != main:
        petition.referral = Referral.DISPUTED
    elif decision.contests:
        decision.complements = list(dict.fromkeys([*complements, *decision.contests.complements]))
        petition.referral = Referral.NONE
    elif kind != Kind.REVIEWED:
        petition.referral = Referral.NONE
    elif petition.referral != Referral.SECOND:
        sampled = random.random() * 100 < Court.current().second_review_percent
        petition.referral = Referral.SECOND if sampled else Referral.NONE
    _append(petition, decision, table)
    record(user, Action.DECIDED, petition=petition.pk, detail=f"#{decision.pk}")
    return Decided(decision, created=True)


@transaction.atomic
def close(*, user: User, petition: Petition, revision: int | None = None) -> None:
    """Closes an item that is not an initial petition. It teaches the model nothing."""
    petition = locked(petition)
    if petition.decision and (petition.decision.kind, petition.decision.user_id) == (Kind.CLOSED, user.pk):
        return
    contested = petition.decision if _checked_kind(user, petition, revision) == Kind.SECOND else None
    petition.referral = Referral.DISPUTED if contested else Referral.NONE
    _append(petition, Decision(kind=Kind.CLOSED, user=user, contests=contested), current_table())
    record(user, Action.CLOSED, petition=petition.pk)


@transaction.atomic
def reopen(*, user: User, petition: Petition, revision: int | None = None, only_own: bool = False) -> None:
    """Undoes a decision, or takes back a request for a reviewer. The undo key asks for `only_own`."""
    petition = locked(petition)
    _require_current(petition, revision)
    if petition.state == State.READY and not petition.referral:
        return
    if only_own and not may_undo(user, petition):
        raise _stale()
    if not may_reopen(user, petition):
        raise PermissionDenied
    petition.referral = Referral.NONE
    _append(petition, Decision(kind=Kind.REOPENED, user=user), current_table())
    record(user, Action.REOPENED, petition=petition.pk)


@transaction.atomic
def escalate(*, user: User, petition: Petition, text: str = "", revision: int | None = None) -> None:
    petition = locked(petition)
    if petition.referral == Referral.ESCALATED:
        return
    _checked_kind(user, petition, revision)
    if petition.state != State.READY:
        raise Conflict(_("This petition has already been decided. A reviewer can reopen it."))
    Comment.objects.create(petition=petition, author=user, text=text, escalates=True)
    petition.referral = Referral.ESCALATED
    _move_on(petition)
    petition.save()
    record(user, Action.ESCALATED, petition=petition.pk)


@transaction.atomic
def comment(*, user: User, petition: Petition, text: str) -> Comment:
    if not text.strip():
        raise Refused(_("Write the comment first."))
    record(user, Action.COMMENTED, petition=petition.pk)
    return Comment.objects.create(petition=petition, author=user, text=text)


def put_in_force(petition: Petition, decision: Decision | None, table: Table) -> None:
    """Sets the fields that follow from a saved decision, or from having none. The caller saves them."""
    petition.decision, petition.tally = decision, decision.tally if decision else None
    if petition.state == State.FAILED or petition.step in (Step.READ, Step.AWAIT_TOOL):
        pass  # An imported decision takes effect when its file has been read.
    elif decision:
        petition.state, petition.step = State.DECIDED, Step.NONE
        petition.release()
    else:
        petition.state = State.READY if petition.prediction_id else State.QUEUED
        seen = petition.prediction
        if seen is None or seen.table_id != table.version:
            petition.step = Step.CLASSIFY
            wake(Queue.CLASSIFY)
    petition.sealed = sealed_state(petition, table)
    _move_on(petition)


def _append(petition: Petition, decision: Decision, table: Table) -> None:
    decision.petition, decision.table_id = petition, table.version
    decision.tally = tally_of(decision, petition, petition.decision, table)
    decision.save()
    put_in_force(petition, None if decision.kind == Kind.REOPENED else decision, table)
    petition.save()


def _move_on(petition: Petition) -> None:
    petition.revision += 1
    petition.claimed_by = petition.claimed_until = None


def _checked_kind(user: User, petition: Petition, revision: int | None) -> Kind:
    _require_current(petition, revision)
    return kind_of_decision(user, petition, knowingly=revision is not None)


def _require_current(petition: Petition, revision: int | None) -> None:
    if revision is not None and revision != petition.revision:
        raise _stale()


def _stale() -> Conflict:
    return Conflict(_("This petition changed while it was on your screen, so nothing was overwritten."))


def _repeats(last: Decision, user: User, main: str, complements: list[str]) -> bool:
    """A second review was stored with the first decision's complements after its own."""
    theirs = last.complements[: len(complements)] if last.contests_id else last.complements
    return bool(main) and (last.user_id, last.main, theirs) == (user.pk, main, complements)
