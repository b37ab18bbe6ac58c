"""What the workbench's keys send."""

from collections.abc import Callable

from django import forms
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from webapp.accounts.access import SignedIn, View
from webapp.forms import parsed
from webapp.petitions.selectors import petition_for
from webapp.petitions.views import done
from webapp.review import decisions, queue
from webapp.review.forms import Commenting, Deciding, Escalating, Holding, Reopening, Revised


def _on_a_petition(service: Callable[..., object], form: type[forms.Form] = forms.Form) -> View:
    """The view that gives a service the person, the petition and the form's fields."""

    @require_POST
    def view(request: SignedIn, pk: int) -> HttpResponse:
        service(user=request.user, petition=petition_for(request.user, pk), **parsed(form, request.POST))
        return done(request)

    return view


decide = _on_a_petition(decisions.decide, Deciding)
close = _on_a_petition(decisions.close, Revised)
escalate = _on_a_petition(decisions.escalate, Escalating)
reopen = _on_a_petition(decisions.reopen, Reopening)
comment = _on_a_petition(decisions.comment, Commenting)
skip = _on_a_petition(queue.skip)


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
