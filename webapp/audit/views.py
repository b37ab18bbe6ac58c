from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from webapp.accounts.access import SignedIn, admins_only
from webapp.accounts.models import User
from webapp.audit.models import Action, Event
from webapp.forms import Id, parsed

PAGE = 100


class Filters(forms.Form):
    actor = Id()
    action = forms.ChoiceField(choices=Action.choices, required=False)
    petition = Id()
    before = Id()


@admins_only
def trail(request: SignedIn) -> HttpResponse:
    wanted = parsed(Filters, request.GET)
    lookups = {"pk__lt" if name == "before" else name: value for name, value in wanted.items() if value}
    events = list(Event.objects.filter(**lookups).select_related("actor").order_by("-pk")[: PAGE + 1])
    context = {
        "events": events[:PAGE],
        "next_before": events[PAGE - 1].pk if len(events) > PAGE else None,
        "wanted": wanted,
        "people": User.objects.all(),
        "actions": Action,
    }
    return render(request, "audit/trail.html", context)
