"""What the workbench's keys send."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from webapp.accounts.access import SignedIn
from webapp.forms import parsed
from webapp.petitions.selectors import petition_for
from webapp.petitions.views import done
from webapp.review import decisions, queue
from webapp.review.forms import Deciding, Holding, Remarking, Reopening, Revised


@require_POST
def decide(request: SignedIn, pk: int) -> HttpResponse:
    decisions.decide(
        user=request.user, petition=petition_for(request.user, pk), **parsed(Deciding, request.POST)
    )
    return done(request)


@require_POST
def close(request: SignedIn, pk: int) -> HttpResponse:
    decisions.close(
        user=request.user, petition=petition_for(request.user, pk), **parsed(Revised, request.POST)
    )
    return done(request)


@require_POST
def escalate(request: SignedIn, pk: int) -> HttpResponse:
    decisions.escalate(
        user=request.user, petition=petition_for(request.user, pk), **parsed(Remarking, request.POST)
    )
    return done(request)


@require_POST
def reopen(request: SignedIn, pk: int) -> HttpResponse:
    decisions.reopen(
        user=request.user, petition=petition_for(request.user, pk), **parsed(Reopening, request.POST)
    )
    return done(request)


@require_POST
def comment(request: SignedIn, pk: int) -> HttpResponse:
    text = parsed(Remarking, request.POST)["text"]
    decisions.comment(user=request.user, petition=petition_for(request.user, pk), text=text)
    return done(request)


@require_POST
def skip(request: SignedIn, pk: int) -> HttpResponse:
    queue.skip(user=request.user, petition=petition_for(request.user, pk))
    return done(request)


@require_POST
def unskip(request: SignedIn) -> HttpResponse:
    queue.forget_skips(user=request.user)
    return done(request)


@require_POST
def hold(request: SignedIn) -> HttpResponse:
    fields = parsed(Holding, request.POST)
    queue.release(user=request.user, keys=fields["release"])
    queue.hold(user=request.user, keys=fields["hold"])
    return done(request)
