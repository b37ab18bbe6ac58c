"""What a person's decision on a petition would count as, if they may make one."""

from django.utils.translation import gettext as _

from webapp.accounts.models import User
from webapp.errors import Conflict, Held
from webapp.petitions.models import Petition, Referral, State
from webapp.review.models import Kind
from webapp.review.queue import holder


def kind_of_decision(user: User, petition: Petition, *, knowingly: bool) -> Kind:
    """`knowingly` says that the person is looking at the petition as it is now, its decision included."""
    if petition.state not in (State.READY, State.DECIDED):
        raise Conflict(petition.error or _("This petition has no suggestions yet."))
    if other := holder(petition, other_than=user):
        raise Held(_("%(name)s is reviewing this petition.") % {"name": other})
    if petition.referral in (Referral.ESCALATED, Referral.DISPUTED) and not user.is_reviewer:
        raise Conflict(_("This petition is waiting for a reviewer."))
    if petition.referral == Referral.DISPUTED:
        if not user.is_admin and petition.decisions.filter(user=user).exclude(kind=Kind.REOPENED).exists():
            raise Conflict(_("You made one of the two decisions, so another reviewer settles this one."))
        return Kind.ADJUDICATED
    if petition.decision is None or is_own(user, petition):
        return Kind.REVIEWED
    if user.is_reviewer and petition.referral == Referral.SECOND:
        return Kind.SECOND
    if user.is_reviewer and knowingly:
        return Kind.ADJUDICATED
    raise Conflict(_("This petition has already been decided. A reviewer can reopen it."))


def is_own(user: User, petition: Petition) -> bool:
    """Whether the decision in force is this person's alone, and so theirs to change or undo."""
    decision = petition.decision
    alone = (Kind.REVIEWED, Kind.BULK, Kind.CLOSED)
    return bool(
        decision and decision.user_id == user.pk and decision.kind in alone and not decision.contests_id
    )


def may_undo(user: User, petition: Petition) -> bool:
    """Whether the last thing done to it is this person's own decision, or their request for a reviewer."""
    if petition.referral == Referral.ESCALATED:
        asked = petition.comments.filter(escalates=True).last()
        return asked is not None and asked.author_id == user.pk
    return is_own(user, petition)


def may_reopen(user: User, petition: Petition) -> bool:
    settled = petition.state == State.DECIDED or petition.referral == Referral.ESCALATED
    return may_undo(user, petition) or (settled and user.is_reviewer and not is_blind(user, petition))


def is_blind(user: User, petition: Petition) -> bool:
    """While a second review waits, only whoever made the first decision is shown it."""
    return petition.referral == Referral.SECOND and not is_own(user, petition)
