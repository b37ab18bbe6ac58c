"""The administrators' page about the API: its addresses and rate limits."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _

from webapp.accounts.access import SignedIn, admins_only
from webapp.api.models import RateLimits
from webapp.api.rates import Kind, save_limits


class LimitsForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = RateLimits
        fields = [kind.value for kind in Kind]


@admins_only
def integrations(request: SignedIn) -> HttpResponse:
    form = LimitsForm(request.POST or None, instance=RateLimits.current())
    if form.is_valid():
        save_limits(author=request.user, limits=form.instance)
        messages.success(request, _("Saved."))
        return redirect("integrations:settings")
    context = {"form": form, "base": request.build_absolute_uri("/api/v1/")}
    return render(request, "api/integrations.html", context)


app_name = "integrations"
urlpatterns = [path("", integrations, name="settings")]
