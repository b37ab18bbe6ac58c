"""People, and the units that they belong to."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework.fields import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    IntegerField,
    ListField,
    URLField,
)

from webapp.accounts import services
from webapp.accounts.models import Role, Unit, User
from webapp.api import paging
from webapp.api.access import Caller
from webapp.api.fields import Id, Shape, changed
from webapp.api.routing import admin_call, call
from webapp.errors import Refused


class UnitName(Shape):
    name = CharField(max_length=120)


class CourtUnit(UnitName):
    id = IntegerField()
    is_default = BooleanField(help_text="It takes whoever and whatever names no unit.")


class Rights(Shape):
    username = CharField(max_length=150, help_text="Letters, digits and `@.+-_`.")
    full_name = CharField(max_length=150, required=False, allow_blank=True)
    role = ChoiceField(Role.values, required=False)
    units = ListField(child=Id(), required=False, max_length=10_000, help_text="With none, the default unit.")
    cleared = BooleanField(default=False, help_text="May see sealed cases, as administrators always do.")
    is_active = BooleanField(default=True, help_text="Switching it off also revokes the token.")


class Account(Rights):
    id = IntegerField()
    units = CourtUnit(many=True)  # type: ignore[assignment]
    signs_on = BooleanField(help_text="It is tied to the court's single sign-on.")
    token_issued_at = DateTimeField(source="apitoken.issued_at", allow_null=True)


class PasswordLink(Shape):
    link = URLField(help_text="It works once, for three days.")


@admin_call("GET people/", takes=paging.InOrder, gives=paging.page_of(Account))
def person_list(request: Caller, **wanted: int) -> paging.Page:
    """List the people, by user name."""
    everyone = User.objects.select_related("identity", "apitoken").prefetch_related("units")
    return paging.in_order(request, everyone, **wanted)


@admin_call(
    "POST people/", takes=Rights, example={"username": "pje", "role": "clerk"}, gives=Account, statuses=[201]
)
def person_add(request: Caller, **fields: Any) -> User:
    """Add a person.

    They have no password until they follow a password link."""
    return _save(request, User(), **fields)


@admin_call("GET people/<int:pk>/", gives=Account)
def person_detail(request: Caller, pk: int) -> User:
    """Get a person."""
    return get_object_or_404(User, pk=pk)


@admin_call("PATCH people/<int:pk>/", takes=Rights, gives=Account)
def person_change(request: Caller, pk: int, **fields: Any) -> User:
    """Change a person, or deactivate them."""
    person = get_object_or_404(User, pk=pk)
    return _save(request, person, **{"units": [unit.pk for unit in person.units.all()], **fields})


@admin_call("POST people/<int:pk>/password-link/", gives=PasswordLink, statuses=[201])
def person_link(request: Caller, pk: int) -> dict[str, str]:
    """Make the link at which a person sets a password."""
    link = services.password_link(get_object_or_404(User, pk=pk), author=request.user)
    return {"link": request.build_absolute_uri(link)}


@admin_call("DELETE people/<int:pk>/token/")
def person_revoke(request: Caller, pk: int) -> None:
    """Revoke a person's token."""
    services.revoke_token(get_object_or_404(User, pk=pk), author=request.user)


@call("GET units/", takes=paging.InOrder, gives=paging.page_of(CourtUnit))
def unit_list(request: Caller, **wanted: int) -> paging.Page:
    """List the caller's units or, for an administrator, all."""
    return paging.in_order(request, request.user.reachable_units(), **wanted)


@admin_call("POST units/", takes=UnitName, gives=CourtUnit, statuses=[201])
def unit_add(request: Caller, *, name: str) -> Unit:
    """Add a unit."""
    return services.save_unit(unit=Unit(name=name), author=request.user)


@admin_call("PATCH units/<int:pk>/", takes=UnitName, gives=CourtUnit)
def unit_rename(request: Caller, pk: int, **fields: str) -> Unit:
    """Rename a unit."""
    return services.save_unit(unit=changed(get_object_or_404(Unit, pk=pk), fields), author=request.user)


def _save(request: Caller, person: User, *, units: list[int] | None = None, **fields: Any) -> User:
    found = Unit.objects.in_bulk(units or [])
    if found.keys() != set(units or []):
        raise Refused(_("There is no such unit."))
    return services.save_user(user=changed(person, fields), units=found.values(), author=request.user)
