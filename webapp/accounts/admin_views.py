"""The administrators' pages for people, units and settings."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from webapp.accounts import services
from webapp.accounts.access import SignedIn, admins_only
from webapp.accounts.court import save_court
from webapp.accounts.forms import CourtForm, PersonForm, UnitForm
from webapp.accounts.models import Court, Unit, User
from webapp.accounts.views import revoke_token
from webapp.errors import Refused


@admins_only
def people(request: SignedIn) -> HttpResponse:
    everyone = User.objects.select_related("identity", "apitoken").prefetch_related("units")
    waiting_first = sorted(everyone, key=lambda one: not (hasattr(one, "identity") and one.identity.waiting))
    return render(request, "accounts/people.html", {"people": waiting_first})


@admins_only
def person(request: SignedIn, pk: int | None = None) -> HttpResponse:
    someone = get_object_or_404(User, pk=pk) if pk else User()
    if "link" in request.POST and pk:
        return _show_link(request, someone)
    if "revoke" in request.POST and pk:
        return revoke_token(request, someone)
    form = PersonForm(request.POST or None, instance=someone)
    if not form.is_valid():
        context = {"form": form, "issued_at": services.token_issued_at(someone)}
        return render(request, "accounts/person.html", context)
    services.save_user(user=someone, units=form.cleaned_data["units"], author=request.user)
    if not pk and someone.is_active:
        return _show_link(request, someone)
    messages.success(request, _("Saved."))
    return redirect("accounts:people")


@admins_only
def court(request: SignedIn) -> HttpResponse:
    form = CourtForm(request.POST or None, instance=Court.current())
    if form.is_valid():
        save_court(author=request.user, court=form.instance)
        messages.success(request, _("Saved."))
        return redirect("accounts:court")
    units = Unit.objects.annotate(people=Count("members")).order_by("-is_default", "name")
    return render(request, "accounts/court.html", {"form": form, "units": units})


@admins_only
@require_POST
def unit(request: SignedIn, pk: int | None = None) -> HttpResponse:
    form = UnitForm(request.POST, instance=get_object_or_404(Unit, pk=pk) if pk else None)
    if not form.is_valid():
        raise Refused(form.errors["name"][0])
    services.save_unit(unit=form.instance, author=request.user)
    messages.success(request, _("Saved."))
    return redirect("accounts:court")


def _show_link(request: SignedIn, someone: User) -> HttpResponse:
    link = request.build_absolute_uri(services.password_link(someone, author=request.user))
    return render(request, "accounts/password_link.html", {"person": someone, "link": link})
