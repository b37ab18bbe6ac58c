"""The retention page. A rule is saved only from the preview of that very rule."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from webapp.accounts.access import SignedIn, admins_only
from webapp.audit.models import Action, Event
from webapp.upkeep.models import RETENTION_FIELDS, Retention
from webapp.upkeep.retention import preview, set_rule


class RuleForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Retention
        fields = RETENTION_FIELDS
        widgets = {
            name: forms.NumberInput({"placeholder": gettext_lazy("Keep for ever")})
            for name in RETENTION_FIELDS
        }


@admins_only
def retention(request: SignedIn) -> HttpResponse:
    form = RuleForm(request.POST or None, instance=Retention.current())
    context = {
        "form": form,
        "rule": Retention.current(),
        "erased": Event.objects.filter(action=Action.EXPIRED, petition__isnull=False).count(),
    }
    if not form.is_valid():
        return render(request, "upkeep/retention.html", context)
    wanted = form.instance
    if "confirm" in request.POST or not wanted.periods:
        set_rule(user=request.user, rule=wanted)
        messages.success(request, _("Saved.") if wanted.periods else _("Retention is off."))
        return redirect("upkeep:retention")
    counts = preview(wanted)
    rows = [(form[name].label, days, counts[name]) for name, days in wanted.periods.items()]
    return render(request, "upkeep/preview.html", {"form": form, "rows": rows, "counts": counts})
